package delta

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/view"
)

// Fact is one value below a node. Keys holds the keys that lead to it from there, each after
// a zero byte. So neither the node's own name nor the position of an item counts.
type Fact struct{ Keys, Value string }

// Content is the set of facts below a node. A document counts by its values, and any
// other text by its lines. An empty list or mapping counts for nothing.
type Content map[Fact]bool

// ContentOf returns the content of a node. Keep it, to compare one node with many.
func ContentOf(n *view.Node) Content {
	content := Content{}
	content.collect(n, "")
	return content
}

func (c Content) collect(n *view.Node, keys string) {
	if root, ok := n.Document(); ok && root.Stored().Len() > 0 {
		n = root
	}
	switch n.Kind() {
	case tree.List:
		for item := range n.Children() {
			c.collect(item, keys)
		}
	case tree.Mapping:
		for entry := range n.Children() {
			c.collect(entry, keys+"\x00"+entry.Key())
		}
	default:
		for line := range strings.SplitSeq(strings.TrimSuffix(n.Value().Text(), "\n"), "\n") {
			c[Fact{keys, strings.TrimSpace(line)}] = true
		}
	}
}

// shared counts the facts that both contents have.
func (c Content) shared(other Content) int {
	if len(other) < len(c) {
		return other.shared(c)
	}
	count := 0
	for fact := range c {
		if other[fact] {
			count++
		}
	}
	return count
}

// likeness returns the share of their facts that two contents have in common, from 0 to 1.
func (c Content) likeness(other Content) float64 {
	return 2 * float64(c.shared(other)) / float64(max(len(c)+len(other), 1))
}
