package splice

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// Pair is one child of the wanted container, and the old child whose bytes it
// takes over.
type Pair struct {
	// Old is the index of the old child, or -1 if the child is to be inserted.
	// An inserted child that was moved has its old node as Child.Origin().
	Old   int
	Child tree.Child
}

// Align pairs the children of two lists or two mappings, in the order to write
// them. Old indexes only ever rise, and old children in no pair are removed.
//
// A mapping's keys keep their old order, and new ones go last. A list's items
// pair by origin, then by equal value. If the list was restated and not edited,
// the rest pair by their first entry, which mostly names an item, and then by
// position.
func Align(old, want *tree.Node) []Pair { return AlignFunc(old, want, nil) }

// AlignFunc is Align for a [Speller]. Align gives a pair the old item if the
// wanted one is equal to it; here their scalars must also be alike.
func AlignFunc(old, want *tree.Node, alike func(have, want *tree.Node) bool) []Pair {
	if old.Kind() == tree.Mapping {
		return alignKeys(old, want)
	}
	a := aligner{old: old, want: want, alike: alike, from: make([]int, want.Len()), taken: make([]bool, old.Len())}
	for i := range a.from {
		a.from[i] = -1
	}
	edited := want.Origin() == old.Origin()
	if edited {
		a.byOrigin()
	} else {
		a.inOrder()
	}
	match(&a, func(c tree.Child) (uint64, bool) { return tree.Hash(c.Value), true })
	if !edited {
		match(&a, firstEntry)
	}
	pairs := a.pairs()
	if !edited {
		a.byPosition(pairs)
	}
	return pairs
}

// Kept reports for each of count old children whether a pair holds it.
func Kept(pairs []Pair, count int) []bool {
	kept := make([]bool, count)
	for _, pair := range pairs {
		if pair.Old >= 0 {
			kept[pair.Old] = true
		}
	}
	return kept
}

func alignKeys(old, want *tree.Node) []Pair {
	pairs := make([]Pair, 0, want.Len())
	same := 0
	for ; same < min(old.Len(), want.Len()) && old.Child(same).Key == want.Child(same).Key; same++ {
		pairs = append(pairs, Pair{same, want.Child(same)})
	}
	if same == want.Len() {
		return pairs
	}
	// A key may repeat, so the old ones queue up under their names.
	left := newQueues[string](old.Len(), old.Len()-same)
	for i := old.Len() - 1; i >= same; i-- {
		left.pushFront(old.Child(i).Key, i)
	}
	var added []Pair
	for i := same; i < want.Len(); i++ {
		child := want.Child(i)
		if place, ok := left.pop(child.Key); ok {
			pairs = append(pairs, Pair{place, child})
		} else {
			added = append(added, Pair{-1, child})
		}
	}
	slices.SortFunc(pairs[same:], func(a, b Pair) int { return a.Old - b.Old })
	return append(pairs, added...)
}

type aligner struct {
	old, want *tree.Node
	alike     func(have, want *tree.Node) bool
	from      []int // for each wanted item, an old index or -1
	taken     []bool
}

func (a *aligner) pair(i, old int) {
	a.from[i] = old
	a.taken[old] = true
}

// byOrigin pairs the items that an edit kept or changed in their place.
func (a *aligner) byOrigin() {
	// A copy shares its origin with the item it was copied from, and must not take its place.
	origin := func(c tree.Child) (*tree.Node, bool) {
		return c.Origin(), !c.Value.IsCopy() || c.Origin() != c.Value.Origin()
	}
	isFrom := func(i, old int) bool {
		want, ok := origin(a.want.Child(i))
		return ok && a.from[i] < 0 && !a.taken[old] && want == a.old.Child(old).Origin()
	}
	// Most edits leave both ends of a list, and those need no table.
	shorter := min(len(a.from), len(a.taken))
	for i := 0; i < shorter && isFrom(i, i); i++ {
		a.pair(i, i)
	}
	for back := 1; back <= shorter && isFrom(len(a.from)-back, len(a.taken)-back); back++ {
		a.pair(len(a.from)-back, len(a.taken)-back)
	}
	match(a, origin)
}

// match pairs the items that are still free and have the same key, first come first.
func match[K comparable](a *aligner, key func(tree.Child) (K, bool)) {
	if !slices.Contains(a.from, -1) || !slices.Contains(a.taken, false) {
		return
	}
	free := newQueues[K](len(a.taken), 0)
	for i, taken := range slices.Backward(a.taken) {
		if taken {
			continue
		}
		if k, ok := key(a.old.Child(i)); ok {
			free.pushFront(k, i)
		}
	}
	for i, child := range a.want.All() {
		if a.from[i] >= 0 {
			continue
		}
		k, hasKey := key(child)
		if !hasKey {
			continue
		}
		if old, ok := free.pop(k); ok {
			a.pair(i, old)
		}
	}
}

// queues holds a queue of indexes for each key, as linked lists in one slice.
// Indexes are stored plus one, so that zero means none.
type queues[K comparable] struct {
	first map[K]int32
	next  []int32
}

func newQueues[K comparable](indexes, keys int) queues[K] {
	return queues[K]{first: make(map[K]int32, keys), next: make([]int32, indexes)}
}

func (q queues[K]) pushFront(key K, index int) {
	q.next[index] = q.first[key]
	q.first[key] = int32(index + 1)
}

func (q queues[K]) pop(key K) (index int, ok bool) {
	index = int(q.first[key]) - 1
	if index < 0 {
		return 0, false
	}
	q.first[key] = q.next[index]
	return index, true
}

func firstEntry(c tree.Child) (uint64, bool) {
	if c.Value.Kind() != tree.Mapping || c.Value.Len() == 0 {
		return 0, false
	}
	return tree.Hash(tree.NewMapping(c.Value.Child(0))), true
}

// inOrder pairs the longest run of equal items, which match alone would get
// wrong among repeated values.
func (a *aligner) inOrder() {
	hashes := func(list *tree.Node) []uint64 {
		all := make([]uint64, list.Len())
		for i, child := range list.All() {
			all[i] = tree.Hash(child.Value)
		}
		return all
	}
	old, i := 0, 0
	for _, hunk := range append(sequence.Diff(hashes(a.old), hashes(a.want)), sequence.Hunk{OldStart: a.old.Len()}) {
		for ; old < hunk.OldStart; old, i = old+1, i+1 {
			a.pair(i, old)
		}
		old, i = hunk.OldEnd, hunk.NewEnd
	}
}

// pairs leaves in place as many items as keep their order. The others move.
func (a *aligner) pairs() []Pair {
	pairs := make([]Pair, len(a.from))
	for i, old := range a.from {
		pairs[i] = Pair{-1, a.want.Child(i)}
		if old < 0 {
			continue
		}
		if was := a.old.Child(old); tree.EqualFunc(was.Value, pairs[i].Child.Value, a.alike) {
			pairs[i].Child = was
		} else {
			pairs[i].Child = was.With(pairs[i].Child.Value)
		}
	}
	for _, i := range sequence.Rising(a.from) {
		pairs[i].Old = a.from[i]
	}
	return pairs
}

// byPosition pairs what is left between two items that stay.
func (a *aligner) byPosition(pairs []Pair) {
	stays := Kept(pairs, len(a.taken))
	next := 0
	for i := range pairs {
		if pairs[i].Old >= 0 {
			next = pairs[i].Old + 1
			continue
		}
		for next < len(stays) && a.taken[next] && !stays[next] {
			next++
		}
		if a.from[i] < 0 && next < len(stays) && !a.taken[next] {
			pairs[i].Old = next
			next++
		}
	}
}
