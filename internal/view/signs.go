package view

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Signs returns the keys to each value that a guard tests, to notice when another item
// comes to stand at this one's index. Those are the fields that name the item. Without a
// name they are the whole item, which has no keys, or else its small fields. There may be none.
func (n *Node) Signs() [][]string {
	var signs [][]string
	for name := range n.Names() {
		for _, field := range name.Match {
			signs = append(signs, field.Keys)
		}
		return signs
	}
	if isSmall(n.stored) {
		return [][]string{nil}
	}
	for _, field := range n.stored.All() {
		if _, isRepeated := n.stored.Find(field.Key); n.stored.Kind() == tree.Mapping && !isRepeated && isSmall(field.Value) {
			signs = append(signs, []string{field.Key})
		}
	}
	return signs
}

// isSmall reports whether a value is short enough to repeat in a config.
func isSmall(value *tree.Node) bool {
	const mostNodes = 12
	return value.Size() <= mostNodes && !HasLines(value.Text())
}

// IsNamedByChance reports whether the item goes by a field that is not meant as a name,
// as the only port of a list may go by its protocol. A new item could well have the same.
func (n *Node) IsNamedByChance() bool {
	for name := range n.Names() {
		keys := name.Match[0].Keys
		isUsual := slices.ContainsFunc(n.parent.usualFields(), func(usual []string) bool { return slices.Equal(usual, keys) })
		return len(keys) > 0 && !isUsual && !isLikely(keys)
	}
	return false
}
