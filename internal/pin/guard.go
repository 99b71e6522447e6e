package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
	"github.com/inlay-krm/inlay/internal/view"
)

// An index that lands on another item still counts as one place, so a pin cannot notice
// it. A guard does: an expect on the field that names the item, or else on its value.

// guard is what an entry is to expect of the item at one of its indexes.
type guard struct {
	engine.Index
	// fields lead from the item to each value that is expected.
	fields []field
	// refusal says why the index cannot be guarded, and is empty if it can.
	refusal string
	// isThere means that the config checks as much already, in every target so far.
	isThere  bool
	isSecret bool
}

type field struct {
	keys  []string
	value *tree.Node
}

// The reasons why an index cannot be guarded.
const (
	inSecret       = "its item is in a Secret, or near one"
	byParameter    = "which item it means may depend on a parameter"
	targetsDiffer  = "it means different items in different places"
	hasNoName      = "its item has no name, and is too large to repeat"
	readsAsAction  = "the entry is a template, in which its item's name would read as an action"
	expectIsNoYAML = "the entry's expect is a template that cannot be added to"
)

// guard gives each entry that is to be pinned an expect for each of its indexes, or warns of that index.
func (p *pinner) guard(uses []*use, reports []*engine.Report) error {
	guards := map[config.Location][]*guard{}
	isNeeded := false
	for _, one := range uses {
		if p.isToBePinned(one) {
			guards[one.entry.At] = p.guardsOf(one, reports)
			isNeeded = isNeeded || slices.ContainsFunc(guards[one.entry.At], (*guard).isToBeWritten)
		}
	}
	if isNeeded {
		if err := p.tryGuards(guards); err != nil {
			return err
		}
	}
	for _, one := range uses {
		for _, g := range guards[one.entry.At] {
			p.write(one.entry, g)
		}
	}
	return nil
}

func (g *guard) isToBeWritten() bool { return g.refusal == "" && !g.isThere }

// guardsOf returns one guard for each selector by which the entry picks an item.
func (p *pinner) guardsOf(u *use, reports []*engine.Report) []*guard {
	type key struct {
		selector string
		inInto   bool
	}
	var all []*guard
	byKey := map[key]*guard{}
	for i, report := range u.reports {
		earlier := before(reports[u.runs[i]].Entries, report)
		for _, step := range report.Steps {
			for _, index := range step.Indexes {
				g := p.newGuard(u.runs[i], step, index, earlier)
				k := key{index.Selector.Text().Words(tree.Public), index.InInto}
				if byKey[k] == nil {
					byKey[k] = g
					all = append(all, g)
				}
				byKey[k].merge(g)
			}
		}
	}
	picksByParameter := len(all) > 0 && p.picksByParameter(u.entry)
	for _, g := range all {
		switch {
		case picksByParameter:
			g.refusal = byParameter
		case u.entry.Template && g.refusal == "" && template.HoldsAction(g.addTo(nil)):
			g.refusal = readsAsAction
		}
	}
	return all
}

// before returns the reports of the entries that ran before one of them.
func before(all []engine.EntryReport, one *engine.EntryReport) []engine.EntryReport {
	for i := range all {
		if &all[i] == one {
			return all[:i]
		}
	}
	return nil
}

func (p *pinner) newGuard(run int, step engine.Step, index engine.Index, earlier []engine.EntryReport) *guard {
	g := &guard{Index: index, fields: nameOf(step.Before, index), isSecret: p.isSecretStep(run, step)}
	checked := step.Checked
	for _, report := range slices.Backward(earlier) {
		if report.Entry.Action != config.Expect {
			break
		}
		for _, other := range stepsOn(report, step) {
			checked = slices.Concat(checked, other.Checked)
		}
	}
	g.isThere = slices.ContainsFunc(checked, g.isCheckedAt)
	switch {
	case g.isSecret:
		g.refusal = inSecret
	case g.fields == nil:
		g.refusal = hasNoName
	case slices.ContainsFunc(earlier, func(report engine.EntryReport) bool { return g.mayBePrintedBy(report, step) }):
		g.refusal = byParameter
	}
	return g
}

// stepsOn returns the steps that an entry took on the resource of another step.
func stepsOn(report engine.EntryReport, step engine.Step) []engine.Step {
	first, _ := slices.BinarySearchFunc(report.Steps, step.Input, func(one engine.Step, input int) int { return one.Input - input })
	var steps []engine.Step
	for _, one := range report.Steps[first:] {
		if one.Input != step.Input {
			break
		}
		if one.ID == step.ID {
			steps = append(steps, one)
		}
	}
	return steps
}

// merge takes in the guard for the same selector in another place.
func (g *guard) merge(other *guard) {
	isSame := func(a, b field) bool { return slices.Equal(a.keys, b.keys) && tree.Equal(a.value, b.value) }
	g.isThere = g.isThere && other.isThere
	g.isSecret = g.isSecret || other.isSecret
	g.refusal = cmp.Or(g.refusal, other.refusal)
	if g.refusal == "" && !slices.EqualFunc(g.fields, other.fields, isSame) {
		g.refusal = targetsDiffer
	}
}

// nameOf returns the values by which a guard knows the item at an index, or nil.
func nameOf(resource *tree.Node, index engine.Index) []field {
	// Only outside strings does the resource say more than the list does, and opening one is costly.
	item, rest := view.Raw(resource).Find(index.Path)
	if len(rest) > 0 || !item.IsItem() {
		item = view.Raw(tree.NewMapping().Set("items", index.List)).Get("items").Item(index.Item)
	}
	value := index.List.Child(index.Item).Value
	var fields []field
	for _, keys := range item.Signs() {
		fields = append(fields, field{keys, plain(value.Get(keys...))})
	}
	return fields
}

// plain returns a value without what ties it to the document that it was read from.
func plain(value *tree.Node) *tree.Node {
	children := value.Children()
	for i, child := range children {
		children[i] = tree.Child{Key: child.Key, Value: plain(child.Value)}
	}
	return tree.New(tree.Spec{Kind: value.Kind(), Text: value.Text(), Tag: value.Tag(), Children: children})
}

// isCheckedAt reports whether an expect or a test at a place already tells which item stands at the index.
func (g *guard) isCheckedAt(place engine.Place) bool {
	if g.fields == nil || g.isSecret {
		return place.Path.HasPrefix(g.Path) // Whatever the author has chosen is the best to be had.
	}
	return g.Path.Append(selector.KeyPath(g.fields[0].keys...)...).HasPrefix(place.Path)
}

// mayBePrintedBy reports whether a template may have written the item or its name, or have shifted it.
func (g *guard) mayBePrintedBy(report engine.EntryReport, step engine.Step) bool {
	if !report.Entry.Template {
		return false
	}
	list := g.Path[:max(len(g.Path)-1, 0)]
	concerns := func(place engine.Place) bool {
		isName := func(f field) bool {
			return len(f.keys) == 0 || f.keys[len(f.keys)-1] == place.Path[len(place.Path)-1].Key
		}
		return list.HasPrefix(place.Path) ||
			place.Path.HasPrefix(list) && (place.Before == nil || len(place.Path) == len(g.Path) || slices.ContainsFunc(g.fields, isName))
	}
	return slices.ContainsFunc(stepsOn(report, step), func(one engine.Step) bool { return slices.ContainsFunc(one.Places, concerns) })
}

// picksByParameter reports whether a template has a say in which resources and places an entry picks.
func (p *pinner) picksByParameter(e *config.Entry) bool {
	if !e.Template {
		return false
	}
	texts := []string{e.Into}
	for _, name := range kube.TargetFields {
		texts = append(texts, *e.Target.Field(name))
	}
	if e.Action == config.Set || e.Action == config.Patch {
		docs, err := p.files.Entry(e.At).Documents(string(e.Action))
		if err != nil {
			return true
		}
		for _, doc := range docs {
			texts = append(texts, doc.Text())
			for _, child := range doc.All() {
				texts = append(texts, child.Key, child.Value.Get("path").Text(), child.Value.Get("from").Text())
			}
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "{{") })
}
