package derive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// guarded adds the expectations for the leaves that an entry changes. A scalar behind
// an index always gets one, since the index may come to mean another item.
func (p planner) guarded(e entry, all []*delta.Change) entry {
	for _, leaf := range all {
		e.namesSecret = e.namesSecret || hasSecretKey(leaf)
		isScalar := leaf.Old != nil && leaf.Old.Kind().IsScalar()
		isOverridden := leaf.Kind == delta.Replaced || isScalar && !leaf.Old.IsItem()
		if !isOverridden || leaf.Old.IsRepeated() || !isText(leaf.Old.Value().Text()) {
			continue
		}
		end := e.at
		if len(e.selected) > 0 {
			end = leaf
		}
		// The step to an item that is a scalar tests it already, unless it is an index too.
		isTested := leaf.Old.IsItem() && !goesByIndex(leaf)
		if p.Expect || isScalar && !isTested && slices.ContainsFunc(wayTo(end), goesByIndex) {
			e.expect = append(e.expect, expectation(leaf, e.at))
		}
	}
	return e
}

func expectation(c, into *delta.Change) tree.Child {
	if c != into && c.Old.IsDocumentRoot() {
		c = c.Parent // A selector that ends at a string does not open it.
	}
	return tree.Child{Key: selectorOf(pathTo(c, into.Old)), Value: spell(c.Old)}
}

// wayTo returns a change and all those above it.
func wayTo(c *delta.Change) []*delta.Change {
	var way []*delta.Change
	for ; c != nil; c = c.Parent {
		way = append(way, c)
	}
	return way
}

func goesByIndex(c *delta.Change) bool {
	return c.Old != nil && c.Old.IsItem() && len(c.Step().Match) == 0
}

func hasSecretKey(c *delta.Change) bool {
	return slices.ContainsFunc(wayTo(c), func(c *delta.Change) bool { return cmp.Or(c.Old, c.New).HasSecretKey() })
}

// withIndexGuards puts an expect before the entries of a document, if they pick an item by its index.
func withIndexGuards(root *delta.Change, entries []entry) []entry {
	guard := entry{at: root}
	for _, item := range indexedItems(root, entries) {
		for _, sign := range signsOf(item) {
			guard.expect = append(guard.expect, expectation(sign, root))
			guard.namesSecret = guard.namesSecret || hasSecretKey(sign)
		}
	}
	if len(guard.expect) == 0 {
		return entries
	}
	if first := entries[0]; first.at != nil && first.at.Old == root.Old {
		isThere := func(one tree.Child) bool {
			return slices.ContainsFunc(first.expect, func(other tree.Child) bool { return other.Key == one.Key })
		}
		first.expect = slices.Concat(slices.DeleteFunc(guard.expect, isThere), first.expect)
		first.namesSecret = first.namesSecret || guard.namesSecret
		return slices.Concat([]entry{first}, entries[1:])
	}
	return slices.Concat([]entry{guard}, entries)
}

// indexedItems returns the items of a document that entries pick by their index, and change only in part.
// A diff or a replace says itself which text it is for.
func indexedItems(root *delta.Change, entries []entry) []*delta.Change {
	var way []*delta.Change
	for _, e := range entries {
		for _, end := range append(slices.Clip(e.selected), e.at) {
			if end != nil && end.Parent != nil && end.Kind == delta.InDocument {
				end = end.Parent
			}
			way = append(way, wayTo(end)...)
		}
	}
	var items []*delta.Change
	seen := map[*view.Node]bool{}
	for _, c := range way {
		if !seen[c.Old] && len(c.Children) > 0 && c.Old.Within() == root.Old.Within() && goesByIndex(c) {
			items = append(items, c)
		}
		seen[c.Old] = true
	}
	return items
}

// signsOf returns the values by which a guard knows an item. If it can, it leaves out
// those that the fork changes, so that the guard also holds for the entries' own result.
func signsOf(item *delta.Change) []*delta.Change {
	nameable := withoutSecrecy(item.Old.Parent()).Item(item.Old.Index())
	if item.Kind == delta.InDocument {
		nameable = documentsIn(item.Old.Parent()).Item(item.Old.Index())
		item = item.Children[0]
	}
	var all, unchanged []*delta.Change
	for _, keys := range nameable.Signs() {
		sign, _ := item.Follow(selector.KeyPath(keys...))
		all = append(all, sign)
		unchanged = append(unchanged, unchangedIn(sign)...)
	}
	switch {
	case len(unchanged) > 0:
		return unchanged
	case len(all) > 0:
		return all
	}
	return []*delta.Change{item}
}

// documentsIn returns a list in which each string that holds a document is that document.
func documentsIn(list *view.Node) *view.Node {
	var roots []*tree.Node
	for _, item := range list.Items() {
		root, _ := item.Document()
		roots = append(roots, cmp.Or(root, item).Stored())
	}
	return view.Raw(tree.NewList(roots...))
}

// unchangedIn returns a value if the fork leaves it as it is, and else such values of its keys.
func unchangedIn(c *delta.Change) []*delta.Change {
	switch {
	case c.Kind == delta.Same && !c.Old.IsRepeated():
		return []*delta.Change{c}
	case c.Kind != delta.InMapping:
		return nil
	}
	var all []*delta.Change
	for old := range c.Old.Children() {
		child, _ := c.Follow(selector.KeyPath(old.Key()))
		all = append(all, unchangedIn(child)...)
	}
	return all
}
