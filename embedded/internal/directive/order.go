package directive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// precedence says that an upper line takes effect only above the lower lines
// that share a topic with it. Only new statements are moved to meet it.
type precedence struct {
	upper, lower topics
	// deep means that a block counts as lower if any line in it does.
	deep   bool
	reason reason
}

// reason is why the order matters, which decides what becomes of a new lower line.
type reason uint8

const (
	// prepares means that the upper line changes what follows. A new lower line stays where it is.
	prepares reason = iota
	// catches means that nothing gets past the lower line. A new one that is the
	// last of its name goes below the upper lines.
	catches
	// declares means that the lower line uses a name which the upper one makes.
	// A new one that is the last of its name goes below that. Any other that
	// comes to use the name above it is an error.
	declares
)

// guards are directives that apply only to the next statement of another name.
type guards struct{ name, guarded string }

// lowerTopics returns what a statement is about as the lower one.
func (p precedence) lowerTopics(name string, value *tree.Node) []string {
	found := p.lower(lineOf("", name, value))
	if !p.deep {
		return found
	}
	for _, child := range value.All() {
		for _, inner := range lines.Items(child.Value) {
			found = append(found, p.lowerTopics(child.Key, inner)...)
		}
	}
	return found
}

// arrange moves the new statements of a block to where they take effect.
func (w *writer) arrange(block *statement, slots []*slot) error {
	hasNew := slices.ContainsFunc(slots, (*slot).isNew)
	for _, rule := range w.dialect.order {
		if hasNew {
			w.sink(rule, block, slots)
			w.raise(rule, block, slots)
		}
		if err := checkDeclared(rule, slots); err != nil {
			return err
		}
	}
	if w.dialect.guards == nil {
		return nil
	}
	return w.attachGuards(slots)
}

// rank numbers the slots in their order, with room between them. To move a
// slot, give it a rank next to that of another, and sort them.
func rank(slots []*slot) {
	for i, s := range slots {
		s.rank = int64(i) * int64(len(slots)+2)
	}
}

func sortByRank(slots []*slot) {
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.rank, b.rank) })
}

// raise moves each new upper line above the first lower line of its topics.
func (w *writer) raise(rule precedence, block *statement, slots []*slot) {
	if !slices.ContainsFunc(slots, func(s *slot) bool { return s.isNew() && rule.upper(s.asLine("")) != nil }) {
		return
	}
	rank(slots)
	first := map[string]*slot{}
	heads := map[*conditional]*slot{}
	for _, s := range slots {
		// What is raised above a line in a conditional goes above the whole conditional.
		head := s
		if c := s.old.outermostIn(block); c != nil {
			heads[c] = cmp.Or(heads[c], s)
			head = heads[c]
		}
		if s.isRemoved() {
			continue
		}
		if s.isNew() {
			for _, topic := range rule.upper(s.asLine("")) {
				if lower := first[topic]; lower != nil && lower.rank <= s.rank {
					w.putAbove(s, lower)
				}
			}
		}
		for _, topic := range rule.lowerTopics(s.name, s.value) {
			if first[topic] == nil || head.rank < first[topic].rank {
				first[topic] = head
			}
		}
	}
	sortByRank(slots)
}

func (w *writer) putAbove(s, other *slot) {
	s.rank = other.rank - 1
	s.position = other.position
	if other.old != nil {
		s.position = w.above(other.old)
	}
}

// sink moves each new lower line below the last upper line of its topics.
func (w *writer) sink(rule precedence, block *statement, slots []*slot) {
	isLower := func(s *slot) bool { return s.isNew() && rule.lowerTopics(s.name, s.value) != nil }
	if rule.reason == prepares || !slices.ContainsFunc(slots, isLower) {
		return
	}
	rank(slots)
	// A new upper line is raised afterwards, so only the old ones count here.
	upper := map[string]*slot{}
	ends := map[*conditional]*slot{}
	for _, s := range slots {
		if s.old == nil {
			continue
		}
		ends[s.old.outermostIn(block)] = s
		if s.isRemoved() {
			continue
		}
		for _, topic := range rule.upper(s.asLine("")) {
			// One declaration is enough.
			if upper[topic] == nil || rule.reason == catches {
				upper[topic] = s
			}
		}
	}
	// sunk has the last slot of each name that went down, which the later ones of that name follow.
	sunk := map[string]*slot{}
	for _, s := range slots {
		if !s.isNew() {
			continue
		}
		if leader := sunk[s.name]; leader != nil && leader.rank > s.rank {
			s.rank = leader.rank
			s.position = leader.position
		}
		for _, topic := range rule.lowerTopics(s.name, s.value) {
			other := upper[topic]
			if other == nil || other.rank < s.rank || !s.endsName {
				continue
			}
			s.position = w.below(other.old)
			if s.side == apart {
				other = ends[other.old.outermostIn(block)]
			}
			s.rank = other.rank + 1
			sunk[s.name] = s
		}
	}
	sortByRank(slots)
}

// checkDeclared returns an error if a statement comes to use a name that only a later one declares.
func checkDeclared(rule precedence, slots []*slot) error {
	if rule.reason != declares {
		return nil
	}
	first := map[string]int{}
	last := -1
	for i, s := range slices.Backward(slots) {
		if s.isRemoved() {
			continue
		}
		for _, topic := range rule.upper(s.asLine("")) {
			first[topic] = i
			last = max(last, i)
		}
	}
	for i, s := range slots[:last+1] {
		if s.isRemoved() || s.old != nil && s.value == s.old.node {
			continue
		}
		for _, topic := range rule.lowerTopics(s.name, s.value) {
			at, isDeclared := first[topic]
			if !isDeclared || at <= i || slots[at].old == nil || s.old != nil && slices.Contains(rule.lowerTopics(s.name, s.old.node), topic) {
				continue
			}
			return s.locate(problem.New("this would stand above the %s of line %d, which it needs", problem.Shorten(slots[at].name), slots[at].old.line).
				Hint("move one of the two, with type: diff"))
		}
	}
	return nil
}

// attachGuards puts the guards that were added last directly above the statement
// that they are meant for, and makes sure that each old guard keeps its own.
func (w *writer) attachGuards(slots []*slot) error {
	g := w.dialect.guards
	isNamed := func(name, want string) bool { return w.dialect.key(name) == w.dialect.key(want) }
	var added, guarded, addedGuarded []*slot
	for _, s := range slots {
		switch {
		case s.isRemoved():
		case isNamed(s.name, g.name) && s.isNew() && s.endsName:
			added = append(added, s)
		case isNamed(s.name, g.guarded):
			guarded = append(guarded, s)
			if s.isNew() {
				addedGuarded = append(addedGuarded, s)
			}
		}
	}
	if len(addedGuarded) > 0 {
		guarded = addedGuarded
	}
	switch {
	case len(added) == 0:
	case len(guarded) != 1:
		return added[0].locate(problem.New("a %s applies only to the next %s, and it is unclear which one is meant", problem.Fixed(g.name), problem.Fixed(g.guarded)).
			Hint("add it in one entry with its new %s, or use type: diff", problem.Fixed(g.guarded)))
	default:
		rank(slots)
		for _, s := range added {
			w.putAbove(s, guarded[0])
		}
		sortByRank(slots)
	}
	// Walking up, these are the next guarded statement as it was and as it will be.
	var was, will *statement
	hasNext := false
	for _, s := range slices.Backward(slots) {
		if s.old != nil && isNamed(s.old.name, g.guarded) {
			was = s.old
		}
		switch {
		case s.isRemoved():
		case isNamed(s.name, g.guarded):
			will = s.old
			hasNext = true
		case s.old != nil && isNamed(s.name, g.name) && was != nil && was != will && hasNext:
			return problem.New("the %s of line %d is for the %s of line %d, and would come to apply to another",
				problem.Fixed(g.name), s.old.line, problem.Fixed(g.guarded), was.line).Hint("remove it with its %s, or use type: diff", problem.Fixed(g.guarded))
		}
	}
	return nil
}
