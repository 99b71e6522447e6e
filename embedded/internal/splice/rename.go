package splice

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// PairRenames finds the values that have moved to a new key within the mapping
// old, and pairs each with its former entry. Such a pair has another key than
// its old child, and the writer changes only that key, so the entry keeps its
// place and its comments. Can says whether the writer is able to.
func PairRenames(old *tree.Node, pairs []Pair, can func(old int, child tree.Child) bool) []Pair {
	firstNew := slices.IndexFunc(pairs, func(p Pair) bool { return p.Old < 0 })
	if old.Kind() != tree.Mapping || firstNew < 0 || firstNew == old.Len() {
		return pairs
	}
	gone := map[*tree.Node]int{}
	for i, kept := range slices.Backward(Kept(pairs, old.Len())) {
		if !kept {
			gone[old.Child(i).Origin()] = i
		}
	}
	staying := slices.Clone(pairs[:firstNew])
	var added []Pair
	for _, pair := range pairs[firstNew:] {
		from, isMoved := gone[pair.Child.Origin()]
		if !isMoved || pair.Child.Value.IsCopy() || !can(from, pair.Child) {
			added = append(added, pair)
			continue
		}
		delete(gone, pair.Child.Origin())
		staying = append(staying, Pair{from, pair.Child})
	}
	slices.SortFunc(staying, func(a, b Pair) int { return a.Old - b.Old })
	return append(staying, added...)
}
