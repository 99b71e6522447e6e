package delta

import (
	"hash/maphash"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/view"
)

// Content is the set of (path, value) pairs below a node, as hashes. A path has only the keys
// below the node, so neither its own name nor the position of an item counts. A document counts
// by its values, and any other text by its lines. An empty list or mapping counts for nothing.
type Content map[uint64]bool

// ContentOf returns the content of a node. Keep it, to compare one node with many.
func ContentOf(n *view.Node) Content {
	content := Content{}
	content.collect(n, 0)
	return content
}

var seed = maphash.MakeSeed()

func extend(path uint64, text string) uint64 {
	return maphash.Comparable(seed, [2]uint64{path, maphash.String(seed, text)})
}

func (c Content) collect(n *view.Node, path uint64) {
	if root, ok := n.Document(); ok && root.Stored().Len() > 0 {
		n = root
	}
	switch n.Kind() {
	case tree.List:
		for item := range n.Children() {
			c.collect(item, path)
		}
	case tree.Mapping:
		for entry := range n.Children() {
			c.collect(entry, extend(path, entry.Key()))
		}
	default:
		for line := range strings.SplitSeq(strings.TrimSuffix(n.Value().Text(), "\n"), "\n") {
			c[extend(path, line)] = true
		}
	}
}

// Shared counts the pairs that both contents have.
func (c Content) Shared(other Content) int {
	if len(other) < len(c) {
		return other.Shared(c)
	}
	count := 0
	for pair := range c {
		if other[pair] {
			count++
		}
	}
	return count
}

// Likeness returns the share of their pairs that two contents have in common, from 0 to 1.
func (c Content) Likeness(other Content) float64 {
	return 2 * float64(c.Shared(other)) / float64(max(len(c)+len(other), 1))
}
