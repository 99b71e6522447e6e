package derive

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// items are the two versions of a list, and which of their items belong together.
type items struct {
	old, new []*tree.Node
	// source has for each new item the index of the old one that it came from, or -1.
	source []int
	// usual is the usual name of the field that tells the items apart, or nil.
	usual field
	// counts caches how often each value of a field stands in each version.
	counts map[string]*counts
}

func (l *items) isReordered() bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(l.source), func(i int) bool { return i < 0 }))
}

// isNamedBlock reports whether a name that may repeat holds one block with a label, or
// one element with a name. It is then treated as an item, so that the entry still
// fits when upstream adds another, and fails when upstream renames it.
func isNamedBlock(old, want *tree.Node) bool {
	label := func(block *tree.Node) string {
		if !block.Repeatable() {
			return ""
		}
		return cmp.Or(block.Get("@").Text(), block.Get("Name").Text(), block.Get("@name").Text(), block.Get("@id").Text())
	}
	return label(old) != "" && (want == nil || label(old) == label(want)) || old == nil && label(want) != ""
}

func valuesOf(list *tree.Node) []*tree.Node {
	var values []*tree.Node
	for _, item := range list.AsList().All() {
		values = append(values, item.Value)
	}
	return values
}

func (c *comparer) lists(old, want *tree.Node, at scope) *change {
	l := &items{old: valuesOf(old), new: valuesOf(want), counts: map[string]*counts{}}
	l.usual = l.usualField(at.schema)
	l.pair()
	result := &change{kind: inList, old: old, new: want, at: at, items: l}
	isKept := make([]bool, len(l.old))
	shared := 0
	for j, i := range l.source {
		if i < 0 {
			result.children = append(result.children, &change{new: l.new[j], at: at.below("", nil), oldIndex: -1, newIndex: j})
			continue
		}
		isKept[i] = true
		item := c.compare(asItem(l.old[i]), asItem(l.new[j]), at.below("", l.old[i]))
		if item == nil || item.kind != whole && item.kind != inText || isSameFlag(item) || strings.Contains(item.old.Text(), "\n") {
			shared++
		}
		if item != nil {
			item.oldIndex = i
			item.newIndex = j
			item.step, item.byIndex = l.step(i, l.new[j])
			result.children = append(result.children, item)
		}
	}
	for i, item := range l.old {
		if !isKept[i] {
			result.children = append(result.children, &change{old: item, at: at.below("", item), oldIndex: i, newIndex: -1})
		}
	}
	switch {
	case len(result.children) == 0 && !l.isReordered():
		return nil
	case c.wholeValues, shared == 0 && (l.usual == nil || len(l.new) == 0 && want != nil):
		// One value over several is an error, and a list of one is not.
		return &change{old: old, new: want.AsList(), at: at}
	}
	return result
}

// asItem takes the mark of a repeatable name off an item, which is no list of one itself.
func asItem(item *tree.Node) *tree.Node {
	if item.Repeatable() && item.Kind() != tree.List {
		return item.AsList().Child(0).Value
	}
	return item
}

// flagOf returns the part of a text such as --flag=value up to the =, or "".
func flagOf(item *tree.Node) string {
	name, _, found := strings.Cut(item.Text(), "=")
	if !found || name == "" || strings.ContainsAny(name, " \n") || strings.Contains(item.Text(), "\n") {
		return ""
	}
	return name
}

func isSameFlag(c *change) bool { return flagOf(c.old) != "" && flagOf(c.old) == flagOf(c.new) }

// pair fills in source. Items pair by their names, then by equal value, and those
// left between such pairs by likeness.
func (l *items) pair() {
	oldMarks, newMarks := l.marks()
	l.source = slices.Repeat([]int{-1}, len(l.new))
	hunks := sequence.Diff(oldMarks, newMarks)
	left := map[string][]int{}
	i, j := 0, 0
	for _, h := range append(hunks, sequence.Hunk{OldStart: len(l.old), OldEnd: len(l.old), NewStart: len(l.new), NewEnd: len(l.new)}) {
		for ; j < h.NewStart; j++ {
			l.source[j] = i
			i++
		}
		for ; i < h.OldEnd; i++ {
			left[oldMarks[i]] = append(left[oldMarks[i]], i)
		}
		j = h.NewEnd
	}
	hasMoved := map[int]bool{}
	for j, mark := range newMarks {
		if l.source[j] < 0 && len(left[mark]) > 0 {
			l.source[j] = left[mark][0]
			left[mark] = left[mark][1:]
			hasMoved[l.source[j]] = true
		}
	}
	for _, h := range hunks {
		olds := slices.DeleteFunc(indexes(h.OldStart, h.OldEnd), func(i int) bool { return hasMoved[i] })
		news := slices.DeleteFunc(indexes(h.NewStart, h.NewEnd), func(j int) bool { return l.source[j] >= 0 })
		l.pairByLikeness(olds, news)
	}
}

func indexes(start, end int) []int {
	all := make([]int, end-start)
	for i := range all {
		all[i] = start + i
	}
	return all
}

// marks gives items that are versions of each other the same text.
func (l *items) marks() (oldMarks, newMarks []string) {
	name := func(item *tree.Node) string {
		if l.usual != nil {
			return l.usual.textIn(item)
		}
		return flagOf(item)
	}
	names := l.countBy(name)
	mark := func(all []*tree.Node) []string {
		marks := make([]string, len(all))
		for i, item := range all {
			if text := name(item); text != "" && names.old[text] == 1 && names.new[text] == 1 {
				marks[i] = "name " + text
			} else {
				marks[i] = strconv.FormatUint(tree.Hash(item), 36)
			}
		}
		return marks
	}
	return mark(l.old), mark(l.new)
}

// pairByLikeness pairs old and new items that stand between the same neighbours, and keeps their order.
func (l *items) pairByLikeness(olds, news []int) {
	// reach bounds the search, which would else be quadratic.
	const reach = 16
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	leaves := map[*tree.Node]map[uint64]bool{}
	likeness := func(i, j int) float64 {
		old, want := l.old[i], l.new[j]
		if old.Kind().IsScalar() && want.Kind().IsScalar() && len(olds) == len(news) {
			return 1
		}
		for _, item := range []*tree.Node{old, want} {
			if leaves[item] == nil {
				leaves[item] = map[uint64]bool{}
				collectLeaves(item, 0, leaves[item])
			}
		}
		share := shareOf(leaves[old], leaves[want])
		if old.Kind() != want.Kind() || share < l.leastLikeness(old, want, len(olds)+len(news) == 2) {
			return 0
		}
		return share
	}
	next := 0
	for n, j := range news {
		best, most := -1, 0.0
		for o := next; o < min(len(olds), next+reach); o++ {
			if share := likeness(olds[o], j); share > most {
				best = o
				most = share
			}
		}
		suitsBetter := func(other int) bool { return likeness(olds[best], other) > most }
		if best >= 0 && !slices.ContainsFunc(news[n+1:min(len(news), n+reach)], suitsBetter) {
			l.source[j] = olds[best]
			next = best + 1
		}
	}
}

// leastLikeness is the share of their values that two items must have in common to count as one.
func (l *items) leastLikeness(old, want *tree.Node, isOnlyChoice bool) float64 {
	hasName := l.usual != nil && l.usual.textIn(old) != ""
	switch {
	case hasName && l.usual.textIn(old) != l.usual.textIn(want):
		return 0.85 // Under another name it is another item, unless it is large and all else is equal.
	case hasName || isOnlyChoice:
		return 0.25
	}
	return 0.5
}

var seed = maphash.MakeSeed()

// collectLeaves notes a hash of each line of each scalar, along with the keys above it.
func collectLeaves(node *tree.Node, path uint64, leaves map[uint64]bool) {
	type step struct {
		path uint64
		text string
	}
	if node.Len() == 0 {
		for line := range strings.SplitSeq(node.Text(), "\n") {
			leaves[maphash.Comparable(seed, step{path, line})] = true
		}
	}
	for _, child := range node.All() {
		collectLeaves(child.Value, maphash.Comparable(seed, step{path, child.Key}), leaves)
	}
}

func shareOf(a, b map[uint64]bool) float64 {
	common := 0
	for leaf := range a {
		if b[leaf] {
			common++
		}
	}
	return 2 * float64(common) / float64(len(a)+len(b))
}
