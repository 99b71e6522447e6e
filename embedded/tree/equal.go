package tree

import (
	"hash/maphash"
	"slices"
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
	if a == nil || b == nil || a.kind != b.kind || a.Len() != b.Len() || a.Tag() != b.Tag() {
		return false
	}
	if a.kind.IsScalar() {
		sameData := a.Text() == b.Text() || a.canonical() == b.canonical()
		return sameData && (alike == nil || alike(a, b))
	}
	if (a.IgnoresCase() || b.IgnoresCase()) && !slices.Equal(a.Keys(), b.Keys()) {
		return equalChildren(withFoldedKeys(a), withFoldedKeys(b), alike)
	}
	if !sameLayout(a, b) {
		return equalChildren(a.Children(), b.Children(), alike)
	}
	for part := range a.parts() {
		first, second := a.part(part), b.part(part)
		if len(first) == 0 || &first[0] == &second[0] {
			continue // The two share this chunk.
		}
		if a.parts() > 1 && !slices.EqualFunc(first, second, func(x, y Child) bool { return x.Key == y.Key }) {
			return equalChildren(a.Children(), b.Children(), alike)
		}
		if !equalChildren(first, second, alike) {
			return false
		}
	}
	return true
}

func withFoldedKeys(mapping *Node) []Child {
	children := mapping.Children()
	for i := range children {
		children[i].Key = FoldKey(children[i].Key)
	}
	return children
}

// sameLayout reports whether two containers of one length divide their children alike.
func sameLayout(a, b *Node) bool {
	if a.wide() == nil || b.wide() == nil {
		return a.wide() == b.wide()
	}
	return slices.Equal(a.wide().ends, b.wide().ends)
}

func equalChildren(a, b []Child, alike func(a, b *Node) bool) bool {
	for i, child := range a {
		if child.Key != b[i].Key {
			return equalInAnyOrder(a[i:], b[i:], alike)
		}
		if !EqualFunc(child.Value, b[i].Value, alike) {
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

// Hash returns a number that equal nodes share within one process, provided
// that their keys have the same letter case.
func Hash(n *Node) uint64 {
	if n == nil {
		return 0
	}
	if n.kind.IsScalar() {
		return maphash.String(seed, n.canonical()) + uint64(n.kind)
	}
	sum := uint64(n.kind)
	for i, child := range n.All() {
		place := uint64(i)
		if n.kind == Mapping {
			place = maphash.String(seed, child.Key)
		}
		sum += maphash.Comparable(seed, [2]uint64{place, Hash(child.Value)})
	}
	return sum
}
