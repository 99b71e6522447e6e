package derive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/view"
)

// guarded adds the expectations for the leaves that an entry changes. A scalar behind
// an index always gets one, since the index may come to mean another item.
func (p planner) guarded(e entry, all []*delta.Change) entry {
	for _, leaf := range all {
		e.namesSecret = e.namesSecret || hasSecretKey(leaf)
		isScalar := leaf.Old != nil && leaf.Old.Kind().IsScalar()
		isOverridden := leaf.Kind == delta.Replaced || isScalar && !leaf.Old.IsItem()
		if !isOverridden || delta.IsRepeated(leaf.Old) || !isText(leaf.Old.Value().Text()) {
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

// withIndexGuards puts an expect before the entries of a document, if they pick a mapping by its
// index. Such an item has no name, but it may have a value that no other has, such as a list of labels.
func withIndexGuards(root *delta.Change, entries []entry) []entry {
	guard := entry{at: root}
	counted := map[*view.Node]map[keyAndValue]int{}
	for _, item := range indexedItems(root, entries) {
		list := item.Old.Parent()
		if counted[list] == nil {
			counted[list] = countValues(list)
		}
		if value := ownValue(item, counted[list]); value != nil {
			guard.expect = append(guard.expect, expectation(value, root))
			guard.namesSecret = guard.namesSecret || hasSecretKey(value)
		}
	}
	if len(guard.expect) == 0 {
		return entries
	}
	if first := entries[0]; first.at != nil && first.at.Old == root.Old {
		first.expect = slices.Concat(guard.expect, first.expect)
		first.namesSecret = first.namesSecret || guard.namesSecret
		return slices.Concat([]entry{first}, entries[1:])
	}
	return slices.Concat([]entry{guard}, entries)
}

// indexedItems returns the mappings of a document that entries pick by their index.
func indexedItems(root *delta.Change, entries []entry) []*delta.Change {
	var way []*delta.Change
	for _, e := range entries {
		for _, end := range append(slices.Clip(e.selected), e.at) {
			way = append(way, wayTo(end)...)
		}
	}
	var items []*delta.Change
	seen := map[*view.Node]bool{}
	for _, c := range way {
		if !seen[c.Old] && c.Kind == delta.InMapping && c.Old.Within() == root.Old.Within() && goesByIndex(c) {
			items = append(items, c)
		}
		seen[c.Old] = true
	}
	return items
}

type keyAndValue struct {
	key  string
	hash uint64
}

// countValues counts how many items of a list have each value under each key.
func countValues(list *view.Node) map[keyAndValue]int {
	counts := map[keyAndValue]int{}
	for _, item := range list.Items() {
		for _, child := range item.Stored().All() {
			counts[keyAndValue{child.Key, tree.Hash(child.Value)}]++
		}
	}
	return counts
}

// ownValue returns a small value of an item that no other item has, or nil. It is one that the
// fork leaves as it is, so that the guard also holds for the entries' own result.
func ownValue(item *delta.Change, counts map[keyAndValue]int) *delta.Change {
	const small = 8
	for old := range item.Old.Children() {
		value := old.Stored()
		isOwn := value.Size() <= small && !view.HasLines(value.Text()) && counts[keyAndValue{old.Key(), tree.Hash(value)}] == 1
		if isOwn && !delta.IsRepeated(old) && tree.Equal(value, item.New.Get(old.Key()).Stored()) {
			return &delta.Change{Kind: delta.Same, Old: old, Parent: item}
		}
	}
	return nil
}
