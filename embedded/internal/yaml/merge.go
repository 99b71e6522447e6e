package yaml

import (
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// unpairedKey stands in for << while keys are aligned, so that no wanted key pairs with it.
const unpairedKey = "<<\x00"

// sources returns the mappings that the value of a << key names.
func sources(value *tree.Node) []*tree.Node {
	if value.Kind() != tree.List {
		return []*tree.Node{value}
	}
	all := make([]*tree.Node, value.Len())
	for i, child := range value.All() {
		all[i] = child.Value
	}
	return all
}

func canMerge(value *tree.Node) bool {
	for _, source := range sources(value) {
		if source.Kind() != tree.Mapping {
			return false
		}
	}
	return true
}

// resolveMerges puts in the place of each << the entries that it brings. The
// mapping's own keys win, and then the earlier source.
func resolveMerges(entries []entry, written []tree.Child) []tree.Child {
	taken := map[string]bool{}
	for i := range entries {
		if !entries[i].merge {
			taken[written[i].Key] = true
		}
	}
	var children []tree.Child
	for i, child := range written {
		if !entries[i].merge {
			children = append(children, child)
			continue
		}
		for _, source := range sources(child.Value) {
			for _, inherited := range source.All() {
				if !taken[inherited.Key] {
					taken[inherited.Key] = true
					children = append(children, inherited)
				}
			}
		}
	}
	return children
}

// alignMerged aligns a mapping that has a << key, as it is written. The key
// stays, and own keys override what it brings, unless it would bring a key
// that is not wanted. Then its entries are written out in its place.
func (w *writer) alignMerged(n *node, want *tree.Node) []splice.Pair {
	var written, brought []tree.Child
	var merges []int
	own := map[string]bool{}
	for i := range n.entries {
		e := &n.entries[i]
		written = append(written, e.child())
		if e.merge {
			merges = append(merges, i)
			brought = append(brought, tree.Child{Key: "<<", Value: w.mergedNow(e.value)})
		} else {
			own[e.name()] = true
		}
	}
	wanted := map[string]bool{}
	for _, child := range want.All() {
		wanted[child.Key] = true
	}
	inherited, stays := map[string]*tree.Node{}, !wanted["<<"] && !own["<<"]
	for _, merge := range brought {
		stays = stays && merge.Value != nil && canMerge(merge.Value)
		if !stays {
			break
		}
		for _, source := range sources(merge.Value) {
			for _, child := range source.All() {
				stays = stays && wanted[child.Key]
				if inherited[child.Key] == nil {
					inherited[child.Key] = child.Value
				}
			}
		}
	}
	var children []tree.Child
	if stays {
		children = brought
	}
	for _, child := range want.All() {
		if !stays || own[child.Key] || !same(inherited[child.Key], child.Value) {
			children = append(children, child)
		}
	}
	if !stays {
		for _, i := range merges {
			written[i].Key = unpairedKey
		}
	}
	pairs := splice.Align(tree.NewMapping(written...), tree.NewMapping(children...))
	if stays {
		return pairs
	}
	return writeOutAt(pairs, merges[0], n.value)
}

// writeOutAt moves the new pairs whose keys were inherited to the place of the
// entry at index merge.
func writeOutAt(pairs []splice.Pair, merge int, old *tree.Node) []splice.Pair {
	var before, inherited, after []splice.Pair
	for _, pair := range pairs {
		switch {
		case pair.Old >= 0 && pair.Old < merge:
			before = append(before, pair)
		case pair.Old < 0 && old.Get(pair.Child.Key) != nil:
			inherited = append(inherited, pair)
		default:
			after = append(after, pair)
		}
	}
	return append(append(before, inherited...), after...)
}

// mergedNow returns what the value of a << key holds after the edits if its
// aliases stay, or nil if one of their anchors is gone.
func (w *writer) mergedNow(n *node) *tree.Node {
	if n.form == alias {
		return w.aliased(n)
	}
	if n.value.Kind() != tree.List {
		return n.value
	}
	children := n.value.Children()
	for i := range n.entries {
		now := w.mergedNow(n.entries[i].value)
		if now == nil {
			return nil
		}
		children[i] = children[i].With(now)
	}
	return n.value.WithChildren(children)
}
