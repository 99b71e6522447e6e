package directive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// item is one statement that is wanted.
type item struct {
	name  string
	value *tree.Node
	// origin is the node that first stood in its place.
	origin *tree.Node
	// index is its place in the name's list, or -1 if the name holds no list.
	index  int
	isCopy bool
}

// newItem returns item i of a name, for which child stands.
func newItem(name tree.Child, i int, child tree.Child) item {
	if name.Value.Kind() != tree.List {
		i = -1
	}
	return item{name: name.Key, value: child.Value, origin: child.Origin(), index: i, isCopy: name.Value.IsCopy() || child.Value.IsCopy()}
}

func (it item) isBlock() bool { return it.value.Kind() == tree.Mapping }

func (it item) asLine(parent string) line { return lineOf(parent, it.name, it.value) }

// locate puts the item's name and index in front of the path of err, which may be nil.
func (it item) locate(err error) error {
	if err == nil {
		return nil
	}
	if it.index >= 0 {
		err = problem.UnderIndex(err, it.index)
	}
	return problem.UnderKey(err, it.name)
}

// slot is one statement of a block: an old one that stays or goes, or one to insert.
type slot struct {
	// item has no value if the old statement is removed.
	item
	// old is nil for a statement to insert, and only that has the other fields.
	old *statement
	position
	// endsName means that no old statement of its name comes later in the name's list.
	endsName bool
	// isReordered means that it is an old item, which the patch has put elsewhere in its list.
	isReordered bool
	rank        int64
}

func (s *slot) isRemoved() bool { return s.value == nil }

func (s *slot) isNew() bool { return s.old == nil && !s.isReordered }

// planner lays out the statements of one block.
type planner struct {
	*writer
	block *statement
	// olds has a slot for each statement, and before and after the new slots around it.
	olds          []*slot
	before, after [][]*slot
	// last has the slots of the new names.
	last []*slot
}

// plan returns the statements of a block in the order in which they are to
// stand, with those that are removed among them.
func (w *writer) plan(block *statement, want *tree.Node) ([]*slot, error) {
	if err := w.checkKeys(want); err != nil {
		return nil, err
	}
	count := len(block.body.statements)
	p := planner{writer: w, block: block, olds: make([]*slot, count), before: make([][]*slot, count), after: make([][]*slot, count)}
	for i, s := range block.body.statements {
		p.olds[i] = &slot{old: s}
		if s.name == argumentsKey {
			p.olds[i].item = item{name: s.name, value: s.node}
		}
	}
	names := want.Children()
	var added []tree.Child
	for i, name := range names {
		if name.Key == argumentsKey {
			continue
		}
		members := block.body.members[w.dialect.key(name.Key)]
		value, err := w.asParameter(block, members, name)
		names[i] = name.With(value)
		if err == nil && members != nil {
			err = p.oldName(members, names[i])
		}
		if err != nil {
			return nil, problem.UnderKey(err, name.Key)
		}
		if members == nil {
			added = append(added, names[i])
		}
	}
	for _, name := range added {
		if err := p.newName(name); err != nil {
			return nil, problem.UnderKey(err, name.Key)
		}
	}
	var slots []*slot
	for i, old := range p.olds {
		slots = append(append(append(slots, p.before[i]...), old), p.after[i]...)
	}
	slots = append(slots, p.last...)
	if err := w.arrange(block, slots); err != nil {
		return nil, err
	}
	w.asWritten[want] = want.WithChildren(w.inOrderOf(slots, names))
	return slots, nil
}

// oldName places the items of a name that the block has. A new item takes the
// place of a removed one, or else goes directly after the item before it.
func (p *planner) oldName(members []int, name tree.Child) error {
	statements := p.block.body.statements
	pairs, err := lines.AlignItems(p.block.node.Get(name.Key), name)
	if err != nil {
		return p.explainSeveral(err, members)
	}
	name.Key = statements[members[0]].name
	var waiting []*slot
	next := 0 // The first old item that is neither kept nor passed.
	for i, pair := range pairs {
		it := newItem(name, i, pair.Child)
		if pair.Old < 0 {
			from := p.sourceOf(it)
			isReordered := !it.isCopy && from != nil && from.parent == p.block && p.dialect.key(from.name) == p.dialect.key(it.name)
			waiting = append(waiting, &slot{item: it, isReordered: isReordered})
			continue
		}
		switch {
		case next < pair.Old:
			p.addAfter(members[next], waiting, position{})
		case next > 0:
			p.addAfter(members[next-1], waiting, position{})
		default:
			for _, s := range waiting {
				s.side = leads
			}
			p.before[members[0]] = waiting
		}
		p.olds[members[pair.Old]].item = it
		waiting = nil
		next = pair.Old + 1
	}
	for _, s := range waiting {
		s.endsName = true
	}
	last := members[len(members)-1]
	var at position
	if next == len(members) {
		at = p.below(statements[last])
	}
	if at.side == apart {
		last = p.block.body.lastBefore(at.offset)
	}
	p.addAfter(last, waiting, at)
	return p.checkOverrides(members, pairs)
}

func (p *planner) addAfter(i int, slots []*slot, at position) {
	for _, s := range slots {
		s.position = at
	}
	p.after[i] = append(p.after[i], slots...)
	// Those that go below a conditional come after those that stay in it.
	slices.SortStableFunc(p.after[i], func(a, b *slot) int { return cmp.Compare(a.side, b.side) })
}

// newName places the items of a name that the block lacks. They go last, unless
// they are those of a name that is gone, which is then renamed in its place.
func (p *planner) newName(name tree.Child) error {
	// An earlier entry may have added several items, which this one would replace.
	if was := name.Origin(); was.Repeatable() && was.Kind() == tree.List {
		if _, err := lines.AlignItems(was, name); err != nil {
			return err
		}
	}
	var items []item
	var renamed []int
	for i, value := range lines.Items(name.Value) {
		it := newItem(name, i, tree.Child{Value: value})
		items = append(items, it)
		if from := p.sourceOf(it); from != nil && from.parent == p.block && !it.isCopy {
			at := p.block.body.lastBefore(from.start + 1)
			if p.olds[at].isRemoved() && (renamed == nil || at > renamed[len(renamed)-1]) {
				renamed = append(renamed, at)
			}
		}
	}
	for i, it := range items {
		if len(renamed) == len(items) {
			p.olds[renamed[i]].item = it
		} else {
			p.last = append(p.last, &slot{item: it, position: p.end(p.block), endsName: true})
		}
	}
	return nil
}

// inOrderOf returns the names with their items in the order of the slots.
func (w *writer) inOrderOf(slots []*slot, names []tree.Child) []tree.Child {
	indexes := map[string][]int{}
	for _, s := range slots {
		if !s.isRemoved() && s.index >= 0 {
			key := w.dialect.key(s.name)
			indexes[key] = append(indexes[key], s.index)
		}
	}
	for i, name := range names {
		order := indexes[w.dialect.key(name.Key)]
		if len(order) != name.Value.Len() || slices.IsSorted(order) {
			continue
		}
		items := make([]tree.Child, len(order))
		for at, index := range order {
			items[at] = name.Value.Child(index)
		}
		names[i] = name.With(name.Value.WithChildren(items))
	}
	return names
}

// explainSeveral adds to the error for one value over several what only the dialect knows.
func (p *planner) explainSeveral(err error, members []int) error {
	failure := problem.From(err)
	first := p.block.body.statements[members[0]]
	for _, i := range members {
		if s := p.block.body.statements[i]; s.name != first.name {
			failure = failure.Hint("line %d spells the name %s, which is the same to %s", s.line, problem.Shorten(s.name), p.dialect.programName())
			break
		}
	}
	if p.dialect.countsOnce(first.name) && first.body == nil {
		return failure.Hint("only the last line counts, and the index -1 selects it")
	}
	return failure
}

// checkOverrides returns an error if a directive is changed in vain, because a later one overrides it.
func (p *planner) checkOverrides(members []int, pairs []splice.Pair) error {
	if len(pairs) < 2 || pairs[len(pairs)-1].Old < 0 {
		return nil
	}
	last := p.olds[members[pairs[len(pairs)-1].Old]]
	isUnchanged := last.old.body == nil && !last.isBlock() && last.value.Text() == last.old.value
	if !p.dialect.countsOnce(last.name) || !isUnchanged || last.old.outermostIn(p.block) != nil {
		return nil
	}
	for i, pair := range pairs {
		value := pair.Child.Value
		isOld := pair.Old >= 0 && value.Text() == p.olds[members[pair.Old]].old.value
		if value.Kind() == tree.String && !isOld && value.Text() != last.old.value {
			return problem.UnderIndex(problem.New("line %d sets %s again, and only the last line counts", last.old.line, problem.Shorten(last.old.name)).
				Hint("select that line, with the index -1"), i)
		}
	}
	return nil
}
