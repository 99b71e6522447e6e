package derive

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// planner turns changes into entries. For each document it has several forms, from
// the most readable to the plainest, and takes the first that is accepted.
type planner struct {
	Options
	// triesStrings means that the entries for each string are tried on it alone. Else the first form is taken on trust.
	triesStrings bool
	// needsCreate means that some entry for the resource needs that option, and so more guards.
	needsCreate bool
	// renamed has upstream's name for each name that differs only in a generator's hash.
	renamed map[string]string
}

// form returns the entries for the changes of one document, or none if it cannot express them.
type form func(*delta.Change) []entry

// document returns the entries for a resource, a store or the root of an opened string.
func (p planner) document(root *delta.Change, accept func([]entry) bool) ([]entry, bool) {
	// The inner entries go first, since their selectors lead through lists as upstream has them.
	inner, own := p.splitChildren(root)
	if own == nil {
		entries := withIndexGuards(root, inner)
		return entries, accept(entries)
	}
	for _, form := range p.forms(own) {
		outer := form(own)
		if entries := withIndexGuards(root, slices.Concat(inner, outer)); len(outer) > 0 && accept(entries) {
			return entries, true
		}
	}
	return nil, false
}

func (p planner) forms(c *delta.Change) []form {
	switch {
	case p.Merge:
		return []form{p.merge}
	case prefersSet(c), isSettable(c) && len(p.strategic(c)) > 1:
		return []form{p.set, p.strategic, p.operations}
	}
	return []form{p.strategic, p.set, p.operations}
}

// split returns the entries for the strings and stores at and below a change, and the rest of the change or nil.
func (p planner) split(c *delta.Change) (entries []entry, rest *delta.Change) {
	switch {
	case c.New.IsStore() && isDecoded(c.New):
		return p.store(c), nil
	case c.Kind == delta.InMapping || c.Kind == delta.InList:
		return p.splitChildren(c)
	case c.Old.Kind() != tree.String || c.New.Kind() != tree.String:
		return nil, c
	}
	if entries, ok := p.string(c); ok {
		return entries, nil
	}
	return nil, whole(c)
}

func (p planner) splitChildren(c *delta.Change) (entries []entry, rest *delta.Change) {
	var children []*delta.Change
	for _, child := range c.Children {
		inner, left := p.split(child)
		entries = append(entries, inner...)
		if left != nil {
			children = append(children, left)
		}
	}
	if len(children) == 0 && !c.IsReordered() {
		return entries, nil
	}
	return entries, withChildren(c, children)
}

func withChildren(c *delta.Change, children []*delta.Change) *delta.Change {
	other := *c
	other.Children = children
	return &other
}

// string returns the entries that change a part of a string, if there are any that do.
func (p planner) string(c *delta.Change) ([]entry, bool) {
	if c.Old.IsRepeated() || kube.IsHashedFile(c.Parent.Old.Stored(), c.Old.Key()) {
		return nil, false
	}
	accept := func(entries []entry) bool { return !p.triesStrings || p.fitsString(c, entries) }
	if c.Kind == delta.InDocument {
		if entries, ok := p.document(c.Children[0], accept); ok {
			return entries, true
		}
	}
	if p.Merge {
		return nil, false
	}
	for _, e := range textEntries(c) {
		if accept([]entry{e}) {
			return []entry{e}, true
		}
	}
	return nil, false
}

// fitsString reports whether entries make a string read like the fork's. It tries them on
// a resource that holds nothing else, so the cost does not depend on what is around it.
func (p planner) fitsString(c *delta.Change, entries []entry) bool {
	keys := []string{"spec", c.Old.Key()}
	if c.Old.IsFile() {
		keys[0] = "data"
	}
	trial := func(value *view.Node) *tree.Node {
		resource := tree.NewMapping().Set("apiVersion", tree.NewString("v1")).Set("kind", tree.NewString("ConfigMap"))
		if !c.Old.IsFile() {
			resource = resource.Set("kind", tree.NewString("Trial"))
		}
		return setPath(resource, keys, tree.NewString(value.Value().Text()))
	}
	patched, err := apply("{version: v1}", place(entries, c.Old, selector.KeyPath(keys...)), trial(c.Old))
	return err == nil && p.compare(patched, trial(c.New)).root == nil
}

// leaves returns the changes at and below c that are not divided further.
func leaves(c *delta.Change) []*delta.Change {
	if isWhole(c) {
		return []*delta.Change{c}
	}
	var all []*delta.Change
	for _, child := range c.Children {
		all = append(all, leaves(child)...)
	}
	return all
}

func isWhole(c *delta.Change) bool { return c.Kind != delta.InMapping && c.Kind != delta.InList }

// isSettable reports whether set can express a change, which it cannot if anything
// is removed, or a list gains or moves an item.
func isSettable(c *delta.Change) bool {
	if isWhole(c) {
		return c.Kind == delta.Replaced || c.Kind == delta.Added && !c.New.IsItem()
	}
	return !c.IsReordered() && !slices.ContainsFunc(c.Children, func(child *delta.Change) bool { return !isSettable(child) })
}

// prefersSet reports whether set reads better than a patch: for a few values, or for scattered
// ones. But set would overwrite a new mapping that upstream adds too, where a patch merges.
func prefersSet(c *delta.Change) bool {
	const few = 4
	if !isSettable(c) {
		return false
	}
	all := leaves(c)
	addsMapping := func(leaf *delta.Change) bool {
		return leaf.Old.Kind() == tree.Null && leaf.New.Stored().Kind() == tree.Mapping && leaf.New.Stored().Len() > 0
	}
	replacesList := func(leaf *delta.Change) bool { return leaf.Old.Kind() == tree.List }
	// A patch has a line for each mapping on the way, which pays once values share them.
	isShorter := len(all) <= few || branches(c) > len(all) || slices.ContainsFunc(all, replacesList)
	return isShorter && !slices.ContainsFunc(all, addsMapping)
}

func branches(c *delta.Change) int {
	count := min(len(c.Children), 1)
	for _, child := range c.Children {
		count += branches(child)
	}
	return count
}

func (p planner) set(c *delta.Change) []entry {
	if !isSettable(c) {
		return nil
	}
	return []entry{p.setEntry(c, leaves(c))}
}

// setEntry sets some leaves below root. A long way that several of them share goes into into.
func (p planner) setEntry(root *delta.Change, all []*delta.Change) entry {
	const long = 30
	shared := all[0].Parent
	for _, leaf := range all {
		for !isBelow(leaf, shared) {
			shared = shared.Parent
		}
	}
	if len(all) == 1 || len(selectorOf(pathTo(shared, root.Old))) < long {
		shared = root
	}
	values := make([]tree.Child, len(all))
	for i, leaf := range all {
		values[i] = tree.Child{Key: selectorOf(pathTo(leaf, shared.Old)), Value: spellNew(leaf)}
	}
	return p.guarded(entry{at: shared, selected: all, field: "set", body: tree.NewMapping(values...)}, all)
}

func isBelow(c, ancestor *delta.Change) bool {
	return c.Parent != nil && (c.Parent.Old == ancestor.Old || isBelow(c.Parent, ancestor))
}
