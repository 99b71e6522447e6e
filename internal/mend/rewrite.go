package mend

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// rewriter changes the names in one entry, so that it leads along its trails. It does
// what it can and judges nothing: a name that it cannot change stays, and the entry then fails its trial.
type rewriter struct {
	*search
	entry *config.Entry
	edit  *configfile.Entry
	// now is what the entry does to the new render as it is written.
	now *upgrade.Outcome
	// trails are those of its places, and then those of what it checks.
	trails []*trail
	// bases has, for each place that into has selected, the one that it is to select.
	bases map[*view.Node]*view.Node
	// notes tell of the changes that no leap explains.
	notes []string
	// editsPatch means that the text of the patch has changed.
	editsPatch bool
}

func (r *rewriter) rewrite() {
	r.findBases()
	if r.entry.Target != nil {
		r.target()
	}
	r.into()
	var places, checks, tests []stretch
	for _, t := range r.trails {
		switch along := r.below(t); {
		case !t.isCheck:
			places = append(places, along)
		case t.Part.Path == nil:
			checks = append(checks, along)
		default:
			tests = append(tests, along)
		}
	}
	r.assignments("expect", checks)
	switch r.entry.Action {
	case config.Set:
		r.assignments("set", places)
	case config.Patch:
		r.patch(slices.Concat(places, tests))
		r.mergeKeys(places)
	}
}

// base returns the value that the entry's into has selected on the way to a place.
func (t *trail) base() *view.Node {
	base := t.NodeAfter(t.Into)
	if next := slices.Index(t.Way, base) + 1; next < len(t.Way) && t.Way[next].IsItem() && standsOnce(base) {
		return t.Way[next]
	}
	return base
}

// findBases decides where into is to end. All places below one base must be below one base again.
func (r *rewriter) findBases() {
	r.bases = map[*view.Node]*view.Node{}
	for _, t := range r.trails {
		way := upgrade.WayTo(t.end())
		base, isKnown := r.bases[t.base()]
		if !isKnown {
			base = t.likelyBase(way)
		}
		for base.Parent() != nil && !slices.Contains(way, base) {
			base = base.Parent()
		}
		if base.IsDocumentRoot() {
			base = base.Parent()
		}
		r.bases[t.base()] = base
	}
}

// likelyBase returns the value on the new way that best stands for the old base.
func (t *trail) likelyBase(way upgrade.Way) *view.Node {
	old := t.base()
	depth := slices.Index(t.Way, old)
	if at := slices.Index(way, t.versions[depth]); at >= 0 {
		if standsOnce(old) && at+1 < len(way) && way[at+1].IsItem() {
			return way[at+1] // The block has siblings of its name now.
		}
		return way[at]
	}
	if depth == 0 {
		return way[0]
	}
	// A document stays a document, and else the steps below the base stay as many.
	for _, node := range slices.Backward(way) {
		if node.IsDocumentRoot() && t.Way[depth+1].IsDocumentRoot() {
			return node.Parent()
		}
	}
	return way[max(len(way)-(len(t.Way)-depth), 0)]
}

// restOfInto counts the steps of into that lead through what the render lacks.
func (t *trail) restOfInto() int { return max(t.Into-(len(t.Path)-len(t.Rest)), 0) }

// below returns the part of a trail that comes after into.
func (r *rewriter) below(t *trail) stretch {
	way := upgrade.WayTo(t.end())
	rest := t.Rest[t.restOfInto():]
	return stretch{
		trail: t,
		old:   stopsOf(t.Way[slices.Index(t.Way, t.base()):], rest),
		now:   stopsOf(way[max(slices.Index(way, r.bases[t.base()]), 0):], rest),
	}
}

func (r *rewriter) into() {
	if r.entry.Into == "" {
		return
	}
	text := r.entry.Into
	isDone := map[*view.Node]bool{}
	for _, t := range r.trails {
		if isDone[t.base()] {
			continue
		}
		isDone[t.base()] = true
		rest := t.Rest[:t.restOfInto()]
		old, now := upgrade.WayTo(t.base()), upgrade.WayTo(r.bases[t.base()])
		text = r.again(text, r.entry.Into, stretch{t, stopsOf(withDocument(old, t.Way), rest), stopsOf(withDocument(now, upgrade.WayTo(t.end())), rest)})
	}
	if text != r.entry.Into {
		r.edit.SetNode(r.edit.Node().Set("into", tree.NewString(text)))
	}
}

// withDocument adds to the way to a string the root of its document, if the whole way has that. A filter at the end of into may pick it.
func withDocument(way, whole upgrade.Way) upgrade.Way {
	if len(whole) > len(way) && whole[len(way)].IsDocumentRoot() {
		return whole[:len(way)+1]
	}
	return way
}

// again rewrites a selector for one more of its places. If an earlier place has changed it
// so that it no longer spells the old way, all must agree on the change, which the trial tests.
func (r *rewriter) again(text, written string, along stretch) string {
	if text == written {
		return r.selector(text, along)
	}
	if own := r.selector(written, along); own == text || own == written {
		return text
	}
	return r.selector(text, along)
}

// assignments rewrites the selectors of set or expect.
func (r *rewriter) assignments(field string, all []stretch) {
	if len(all) == 0 {
		return
	}
	// What does not parse is a template, and stays as it is.
	_ = r.edit.EditDocuments(field, func(_ int, doc *tree.Node) *tree.Node {
		children := doc.Children()
		if r.entry.Template && slices.ContainsFunc(all, func(along stretch) bool { return along.Part.Index >= len(children) }) {
			return doc
		}
		for _, along := range all {
			written := doc.Child(along.Part.Index)
			child := &children[along.Part.Index]
			child.Key = r.again(child.Key, written.Key, along)
			*child = child.With(r.named(child.Value, along.trail))
		}
		return doc.WithChildren(children)
	})
}

// named returns a value of the entry with the names in it that upstream has changed. Those are
// the name of a flag, the field that names an item, and in a check the value that is such a name.
func (r *rewriter) named(value *tree.Node, t *trail) *tree.Node {
	old, now := t.Value(), t.end()
	if old == nil || now.SecrecyWithin() > tree.Public || r.hasAction(value.Text()) {
		return value
	}
	was, is := old.Value().Text(), now.Value().Text()
	switch {
	case old.IsItem() && view.FlagOf(was) != "":
		return withFlag(value, was, is)
	case old.IsItem() && t.isLeap(now) && r.NameField(old) != nil:
		return withField(value, r.NameField(old), old, now)
	case t.isCheck && t.isIdentity(old) && value.Text() == was && was != is && now.Kind().IsScalar():
		return scalarLike(now)
	}
	return value
}

// withFlag gives a value that sets the old flag the name of the new one.
func withFlag(value *tree.Node, was, is string) *tree.Node {
	old, now := view.FlagOf(was), view.FlagOf(is)
	if now == "" || now == old || view.FlagOf(value.Text()) != old {
		return value
	}
	return tree.NewString(now + strings.TrimPrefix(value.Text(), old))
}

// withField returns an item of the entry with the new item's value in a field, if it has the old item's there.
func withField(item *tree.Node, keys []string, old, now *view.Node) *tree.Node {
	if len(keys) > 0 {
		if item.Get(keys[0]) == nil {
			return item
		}
		return item.Set(keys[0], withField(item.Get(keys[0]), keys[1:], old.Get(keys[0]), now.Get(keys[0])))
	}
	was, is := old.Value().Text(), now.Value().Text()
	if now == nil || !now.Kind().IsScalar() || now.SecrecyWithin() > tree.Public || item.Text() != was || was == is {
		return item
	}
	return scalarLike(now)
}

// scalarLike returns a scalar of a render as a new node, which takes the quotes of the one that it replaces.
func scalarLike(node *view.Node) *tree.Node {
	return tree.New(tree.Spec{Kind: node.Kind(), Text: node.Value().Text()})
}

// isIdentity reports whether an old value names the item or the resource around it, which upstream has renamed.
func (t *trail) isIdentity(value *view.Node) bool {
	for _, l := range t.leaps {
		fields := identity
		if l.gone.Parent() != nil {
			fields = nil
			for _, field := range l.gone.Step().Match {
				fields = append(fields, field.Keys)
			}
		}
		for _, keys := range fields {
			if field, rest := l.gone.Find(selector.KeyPath(keys...)); len(keys) > 0 && len(rest) == 0 && field == value {
				return true
			}
		}
	}
	return false
}

// patch rewrites each document of the patch.
func (r *rewriter) patch(all []stretch) {
	// What does not parse is a template, and stays as it is.
	_ = r.edit.EditDocuments("patch", func(index int, doc *tree.Node) *tree.Node {
		own := slices.DeleteFunc(slices.Clone(all), func(along stretch) bool { return along.Part.Index != index })
		edited := doc
		switch {
		case len(own) == 0:
		case r.entry.Type == config.JSON6902 || r.entry.Type == "" && patch.IsOperations(doc):
			edited = r.operations(doc, own)
		case r.entry.Target == nil:
			edited = r.ownIdentity(r.merge(doc, own), r.retargetOf(own[0].trail))
		default:
			edited = r.merge(doc, own)
		}
		r.editsPatch = r.editsPatch || edited != doc
		return edited
	})
}

func (r *rewriter) operations(doc *tree.Node, all []stretch) *tree.Node {
	edited := doc
	for _, along := range all {
		index, field := along.Part.Path[0].Index, along.Part.Path[1].Key
		if index >= doc.Len() {
			continue
		}
		written, operation := doc.Child(index).Value, edited.Child(index).Value
		if text := r.pointer(written.Get(field).Text(), along); text != written.Get(field).Text() {
			operation = operation.Set(field, tree.NewString(text))
		}
		if value := operation.Get("value"); value != nil {
			operation = operation.Set("value", r.named(value, along.trail))
		}
		edited = edited.Replace(index, operation)
	}
	return edited
}
