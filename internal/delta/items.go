package delta

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/sequence"
	"github.com/inlay-krm/inlay/internal/view"
)

// naming returns an item's name, or "" if it has none of this sort.
type naming func(item *tree.Node) string

// namingsOf returns the ways to name the items of two lists, the surest first. An item that
// keeps its name is the same item, even if the field by which Kubernetes merges the list has changed.
func namingsOf(before, after *view.Node) []naming {
	fields := [][]string{{"name"}}
	for _, keys := range [][]string{before.NameField(), after.NameField(), MergeKeyOf(before)} {
		isKnown := slices.ContainsFunc(fields, func(field []string) bool { return slices.Equal(field, keys) })
		if keys != nil && !isKnown {
			fields = append(fields, keys)
		}
	}
	var namings []naming
	for _, keys := range fields {
		namings = append(namings, func(item *tree.Node) string { return view.NameIn(item, keys) })
	}
	namings = append(namings, func(item *tree.Node) string { return view.FlagOf(item.Text()) })
	if TraitsAt(before).WordKeys {
		namings = append(namings, firstArgument)
	}
	return namings
}

// firstArgument names a directive that stands several times, as server does in "timeout server 1s".
func firstArgument(item *tree.Node) string {
	if word, _, hasMore := strings.Cut(item.Text(), " "); hasMore {
		return word
	}
	return ""
}

// MergeKeyOf returns the field by which Kubernetes merges a list, or nil.
func MergeKeyOf(list *view.Node) []string {
	if schema := list.Schema(); schema != nil {
		if key, ok := schema.ListKey(); ok && len(key.Fields) == 1 {
			return key.Fields[0]
		}
	}
	return nil
}

// matcher decides which items of two lists are versions of each other. Items pair by their
// names, by equal value and by what a path calls them, and those left between the same neighbours by likeness.
type matcher struct {
	before, after []*view.Node
	// namings are tried in order.
	namings []naming
	// source has for each new item the index of the old one that it came from, or -1.
	source []int
	// isTaken marks the old items that are in source.
	isTaken []bool
}

func matchItems(before, after []*view.Node, namings []naming) []int {
	m := matcher{before: before, after: after, namings: namings, source: slices.Repeat([]int{-1}, len(after)), isTaken: make([]bool, len(before))}
	for _, name := range namings {
		m.pairByName(name)
	}
	gaps := m.pairByValue()
	m.pairByStep()
	for _, gap := range gaps {
		m.pairByLikeness(gap)
	}
	return m.source
}

func (m *matcher) pair(i, j int) {
	m.source[j] = i
	m.isTaken[i] = true
}

// isDone reports whether one of the lists has no item left to pair.
func (m *matcher) isDone() bool {
	return !slices.Contains(m.source, -1) || !slices.Contains(m.isTaken, false)
}

// pairByName pairs the items whose name stands once in each list.
func (m *matcher) pairByName(name naming) {
	if m.isDone() {
		return
	}
	oldIndex := indexByName(m.before, name)
	for text, j := range indexByName(m.after, name) {
		if i, ok := oldIndex[text]; ok && i >= 0 && j >= 0 && !m.isTaken[i] && m.source[j] < 0 {
			m.pair(i, j)
		}
	}
}

// indexByName returns the index of the item with each name, which is -1 if several have it.
func indexByName(items []*view.Node, name naming) map[string]int {
	index := map[string]int{}
	for i, item := range items {
		text := name(item.Stored())
		if _, isRepeated := index[text]; isRepeated {
			index[text] = -1
		} else if text != "" {
			index[text] = i
		}
	}
	return index
}

// mark is equal for two items that are paired already, or that hold the same data.
type mark struct {
	isPaired bool
	// number is the old item's index if they are paired, and else a hash.
	number uint64
}

func (m *matcher) marks() (before, after []mark) {
	for i, item := range m.before {
		if m.isTaken[i] {
			before = append(before, mark{true, uint64(i)})
		} else {
			before = append(before, mark{false, tree.Hash(item.Stored())})
		}
	}
	for j, item := range m.after {
		if i := m.source[j]; i >= 0 {
			after = append(after, mark{true, uint64(i)})
		} else {
			after = append(after, mark{false, tree.Hash(item.Stored())})
		}
	}
	return before, after
}

// pairByValue pairs equal items, at first those that keep their order and then those that
// have moved. It returns the gaps between the items that keep their order.
func (m *matcher) pairByValue() []sequence.Hunk {
	if m.isDone() {
		return nil
	}
	oldMarks, newMarks := m.marks()
	gaps := sequence.Diff(oldMarks, newMarks)
	end := sequence.Hunk{OldStart: len(m.before), OldEnd: len(m.before), NewStart: len(m.after), NewEnd: len(m.after)}
	left := map[mark][]int{}
	i, j := 0, 0
	for _, gap := range append(gaps, end) {
		for ; j < gap.NewStart; j++ {
			m.pair(i, j)
			i++
		}
		for ; i < gap.OldEnd; i++ {
			left[oldMarks[i]] = append(left[oldMarks[i]], i)
		}
		j = gap.NewEnd
	}
	for j, mark := range newMarks {
		if m.source[j] < 0 && len(left[mark]) > 0 {
			m.pair(left[mark][0], j)
			left[mark] = left[mark][1:]
		}
	}
	return gaps
}

// pairByStep pairs the mappings that are left and that a path calls the same, as it
// calls two alerts of one name by their severity.
func (m *matcher) pairByStep() {
	if m.isDone() {
		return
	}
	left := map[string]int{}
	for i, item := range m.before {
		if !m.isTaken[i] {
			left[stepName(item)] = i
		}
	}
	delete(left, "")
	for j, item := range m.after {
		if m.source[j] >= 0 {
			continue
		}
		if i, ok := left[stepName(item)]; ok {
			m.pair(i, j)
		}
	}
}

func stepName(item *view.Node) string {
	if step := item.Step(); item.Kind() == tree.Mapping && len(step.Match) > 0 {
		return step.String()
	}
	return ""
}

// pairByLikeness pairs the items that are left in a gap, and keeps their order.
func (m *matcher) pairByLikeness(gap sequence.Hunk) {
	// reach bounds the search, which would else be quadratic.
	const reach = 16
	var removed, added []*candidate
	for i := gap.OldStart; i < gap.OldEnd; i++ {
		if !m.isTaken[i] {
			removed = append(removed, &candidate{index: i, item: m.before[i]})
		}
	}
	for j := gap.NewStart; j < gap.NewEnd; j++ {
		if m.source[j] < 0 {
			added = append(added, &candidate{index: j, item: m.after[j]})
		}
	}
	score := func(before, after *candidate) float64 { return m.score(before, after, len(removed), len(added)) }
	next := 0
	for n, item := range added {
		best, most := -1, 0.0
		for o := next; o < min(len(removed), next+reach); o++ {
			if share := score(removed[o], item); share > most {
				best = o
				most = share
			}
		}
		suitsBetter := func(later *candidate) bool { return score(removed[best], later) > most }
		if best >= 0 && !slices.ContainsFunc(added[n+1:min(len(added), n+reach)], suitsBetter) {
			m.pair(removed[best].index, item.index)
			next = best + 1
		}
	}
}

// candidate is an item without a partner.
type candidate struct {
	index int
	item  *view.Node
	// known is nil until the content is first needed.
	known Content
}

func (c *candidate) content() Content {
	if c.known == nil {
		c.known = ContentOf(c.item)
	}
	return c.known
}

// The share of their values that two items must have in common to count as one.
const (
	// leastIfRenamed is high, since an item under another name is usually another item.
	leastIfRenamed = 0.85
	// leastIfLikely is for two items of one name, and for the only two in their gap.
	leastIfLikely = 0.25
	leastIfOther  = 0.5
)

// score returns the likeness of two items, or 0 if they are too unlike to pair.
// The counts are those of the items that are left in their gap.
func (m *matcher) score(before, after *candidate, removed, added int) float64 {
	oldValue, newValue := before.item.Stored(), after.item.Stored()
	oldName, newName := m.firstNames(oldValue, newValue)
	least := leastIfOther
	switch {
	case oldName != newName:
		least = leastIfRenamed
	case oldValue.Kind().IsScalar() && newValue.Kind().IsScalar() && removed == added:
		return 1
	case oldName != "" || removed+added == 2:
		least = leastIfLikely
	}
	if oldValue.Kind() != newValue.Kind() {
		return 0
	}
	if share := before.content().likeness(after.content()); share >= least {
		return share
	}
	return 0
}

// firstNames returns the names of two items by the first naming that names the old one.
func (m *matcher) firstNames(before, after *tree.Node) (oldName, newName string) {
	for _, name := range m.namings {
		if text := name(before); text != "" {
			return text, name(after)
		}
	}
	return "", ""
}
