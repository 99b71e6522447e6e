package pin

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// An entry's expect starts at its into, and so cannot see an item that into only passes
// through. Such an index is guarded by an entry of its own, which stands directly above.

// addTo returns an expect, which may be nil, with the guard's fields.
func (g *guard) addTo(expect *tree.Node) *tree.Node {
	start := g.Selector
	if g.InInto {
		start = selector.Selector{}
	}
	for _, one := range g.fields {
		key := start.Then(selector.KeyPath(one.keys...).Selector()).Text().Words(tree.Public)
		expect = expect.Set(key, one.value)
	}
	return expect
}

// ownEntry returns the entry that guards an index within the into of e.
func (g *guard) ownEntry(e config.Entry) config.Entry {
	own := config.Entry{
		Source: e.Source, At: e.At, Target: e.Target, Action: config.Expect,
		Into: g.Selector.Text().Words(tree.Public), Expect: g.addTo(nil), Options: e.Options,
	}
	// The entry's reading is for the last string of its into, which may lie past the item.
	if slices.ContainsFunc(g.Path, func(step selector.Step) bool { return step.Opens != selector.Reading{} }) {
		own.Format = e.Format
		own.Base64 = e.Base64
	}
	return own
}

// tryGuards runs the entries with their guards, and refuses those of an entry that then
// fails. That happens where a target has the entry's places, but no item at the index.
func (p *pinner) tryGuards(guards map[config.Location][]*guard) error {
	reports, err := p.runAll(engine.Options{}, func(e config.Entry) []config.Entry {
		var entries []config.Entry
		var expect *tree.Node
		for _, g := range guards[e.At] {
			switch {
			case !g.isToBeWritten():
			case g.InInto:
				entries = append(entries, g.ownEntry(e))
			default:
				expect = g.addTo(expect)
			}
		}
		e.Pin = nil
		e.Expect = expect // The one that it has is met, as the first run has shown.
		return append(entries, e)
	})
	if reports == nil {
		return err
	}
	for _, report := range reports {
		for _, one := range report.Entries {
			for _, g := range guards[one.Entry.At] {
				if len(one.Problems) > 0 && g.isToBeWritten() {
					g.refusal = targetsDiffer
				}
			}
		}
	}
	return nil
}

// write puts a guard into the config, or warns that there is none.
func (p *pinner) write(e *config.Entry, g *guard) {
	entry := p.files.Entry(e.At)
	switch {
	case g.isThere:
	case g.refusal != "":
		p.warnOfIndex(e, g)
	case g.InInto:
		entry.InsertBefore(g.ownNode(e))
	default:
		if err := entry.EditDocuments("expect", func(_ int, expect *tree.Node) *tree.Node { return g.addTo(expect) }); err != nil {
			g.refusal = expectIsNoYAML
			p.warnOfIndex(e, g)
		}
	}
}

// ownNode returns ownEntry as it is to be written.
func (g *guard) ownNode(e *config.Entry) *tree.Node {
	own := g.ownEntry(*e)
	node := tree.NewMapping().Set("target", plain(e.Node.Get("target"))).Set("into", tree.NewString(own.Into))
	if own.Format != "" || own.Base64 {
		node = node.Set("format", e.Node.Get("format")).Set("encoding", e.Node.Get("encoding"))
	}
	if e.OwnOptions.AllowNoTarget {
		node = node.Set("options", tree.NewMapping().Set("allowNoTarget", e.Node.Get("options", "allowNoTarget")))
	}
	return node.Set("expect", own.Expect)
}

func (p *pinner) warnOfIndex(e *config.Entry, g *guard) {
	index := g.Selector.Text()
	if g.Selector.IsRoot() {
		index = problem.Fixed("the end of into")
	}
	err := problem.New("the index at %s has no guard, because %s", index, problem.Fixed(g.refusal)).
		Hint("a pin does not notice if another item comes to stand there; pick the item with a filter, or add an expect")
	p.Warnings = append(p.Warnings, problem.About(err, problem.Resource{}, problem.SecretIf(g.isSecret)).In(e.Source))
}
