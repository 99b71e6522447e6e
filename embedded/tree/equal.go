package tree

import (
	"hash/maphash"
	"strings"

	"github.com/inlay-krm/inlay/internal/number"
)

// Equal reports whether two nodes hold the same data. The order of keys and
// the spelling of scalars do not count, and numbers compare by exact value.
func Equal(a, b *Node) bool { return EqualFunc(a, b, nil) }

// EqualFunc is Equal, where scalars that hold the same data must also pass
// alike, if that is not nil. With it a format tells apart two spellings that
// its readers would.
func EqualFunc(a, b *Node, alike func(a, b *Node) bool) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.kind != b.kind || len(a.children) != len(b.children) || a.Tag() != b.Tag() {
		return false
	}
	if a.kind.IsScalar() {
		sameData := a.Text() == b.Text() || a.canonical() == b.canonical()
		return sameData && (alike == nil || alike(a, b))
	}
	for i, child := range a.children {
		if child.Key != b.children[i].Key {
			return equalInAnyOrder(a.children[i:], b.children[i:], alike)
		}
		if !EqualFunc(child.Value, b.children[i].Value, alike) {
			return false
		}
	}
	return true
}

func equalInAnyOrder(a, b []Child, alike func(a, b *Node) bool) bool {
	values := make(map[string][]*Node, len(b))
	for _, child := range b {
		values[child.Key] = append(values[child.Key], child.Value)
	}
	for _, child := range a {
		left := values[child.Key]
		if len(left) == 0 || !EqualFunc(child.Value, left[0], alike) {
			return false
		}
		values[child.Key] = left[1:]
	}
	return true
}

func (n *Node) canonical() string {
	switch n.kind {
	case Null:
		return ""
	case Bool:
		return strings.ToLower(n.text)
	case Number:
		return number.Canonical(n.text)
	default:
		return n.Text()
	}
}

var seed = maphash.MakeSeed()

// Hash returns a number that equal nodes share, within one process.
func Hash(n *Node) uint64 {
	if n == nil {
		return 0
	}
	if n.kind.IsScalar() {
		return maphash.String(seed, n.canonical()) + uint64(n.kind)
	}
	sum := uint64(n.kind)
	for i, child := range n.children {
		place := uint64(i)
		if n.kind == Mapping {
			place = maphash.String(seed, child.Key)
		}
		sum += maphash.Comparable(seed, [2]uint64{place, Hash(child.Value)})
	}
	return sum
}
