package patch

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// reorder follows $setElementOrder in a list that was old before the merge.
//
// The old items that order names trade places among themselves, unless keepOld
// is set. A new item that it names goes directly before the next old one that is
// named, else directly after the item named before it, else first. So with the
// order [new, b], the list [a, b, c] becomes [a, new, b, c].
func reorder(list, old, order *tree.Node, keepOld bool) *tree.Node {
	if list.Len() == 0 {
		return list
	}
	wasThere := map[*tree.Node]bool{}
	for _, item := range old.All() {
		wasThere[item.Origin()] = true
	}
	children := list.Children()
	named := findNamed(children, order)
	oldNamed := slices.DeleteFunc(slices.Clone(named), func(i int) bool { return !wasThere[children[i].Origin()] })
	places := slices.Clone(oldNamed)
	if !keepOld {
		slices.Sort(places)
	}

	// Each index of the list gets the items that are to stand in its place.
	groups := make([][]tree.Child, len(children))
	for i, child := range children {
		groups[i] = []tree.Child{child}
	}
	var waiting []tree.Child
	last := -1
	for _, i := range named {
		waiting = append(waiting, children[i])
		if !wasThere[children[i].Origin()] {
			groups[i] = nil
			continue
		}
		last, places = places[0], places[1:]
		groups[last] = waiting
		waiting = nil
	}
	if last < 0 {
		return list.WithChildren(append(waiting, slices.Concat(groups...)...))
	}
	groups[last] = append(groups[last], waiting...)
	return list.WithChildren(slices.Concat(groups...))
}

// findNamed returns the index of the item that each name of order describes.
// A name that describes none is passed over.
func findNamed(items []tree.Child, order *tree.Node) []int {
	// A name is a value, or some fields of an item. Items are looked up by the name's first field.
	firstField := func(name *tree.Node) []string {
		if name.Kind() == tree.Mapping && name.Len() > 0 && name.Child(0).Value.Kind().IsScalar() {
			return []string{name.Child(0).Key}
		}
		return nil
	}
	hash := func(value *tree.Node, field []string) uint64 {
		if value = value.Get(field...); value.Kind() == tree.Mapping {
			return 0
		}
		return tree.Hash(value)
	}
	indexes := map[string]map[uint64][]int{}
	taken := make([]bool, len(items))
	var named []int
	for _, name := range order.All() {
		field := firstField(name.Value)
		indexName := Key{Fields: [][]string{field}}.name()
		if indexes[indexName] == nil {
			indexes[indexName] = map[uint64][]int{}
			for i, item := range items {
				indexes[indexName][hash(item.Value, field)] = append(indexes[indexName][hash(item.Value, field)], i)
			}
		}
		for _, i := range indexes[indexName][hash(name.Value, field)] {
			if !taken[i] && describes(name.Value, items[i].Value) {
				taken[i] = true
				named = append(named, i)
				break
			}
		}
	}
	return named
}

// describes reports whether the item is name, or has all of its fields.
func describes(name, item *tree.Node) bool {
	if name.Kind() != tree.Mapping || item.Kind() != tree.Mapping {
		return tree.Equal(name, item)
	}
	for _, field := range name.All() {
		if !describes(field.Value, item.Get(field.Key)) {
			return false
		}
	}
	return true
}
