package engine

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// setAction writes values at selectors.
type setAction []assignment

// assignment is a selector and a value, in set or in expect.
type assignment struct {
	// name is the same for all targets, also where a template makes the selectors differ.
	name     string
	selector selector.Selector
	value    *tree.Node
}

func parseSet(s source) (action, error) {
	assignments, err := s.assignments("set", s.Body)
	return setAction(assignments), err
}

// assignments reads a field that is a mapping of selectors to values, or a string that holds one.
func (s source) assignments(field string, body *tree.Node) ([]assignment, error) {
	docs, err := documents(body)
	if err != nil || len(docs) == 0 {
		return nil, within(field, err)
	}
	mapping := docs[0]
	if mapping.Kind() == tree.String && s.fill(mapping, nil).Kind() == tree.Mapping {
		return nil, problem.New("%s is a printed mapping, whose keys cannot be selectors", problem.Fixed(field)).Hint("use it as the patch, or range over it")
	}
	if len(docs) > 1 || mapping.Kind() != tree.Mapping {
		return nil, problem.New("%s must be one mapping of selectors to values", problem.Fixed(field))
	}
	var all []assignment
	seen := map[string]int{}
	for _, child := range mapping.All() {
		name := template.Outline(child.Key)
		seen[name]++
		one := assignment{name: name + " " + strconv.Itoa(seen[name]), value: s.fill(child.Value, nil)}
		if one.selector, err = s.selector(child.Key); err == nil {
			err = problem.NoRepeats(one.value)
		}
		if err != nil {
			return nil, within(field, err)
		}
		all = append(all, one)
	}
	return all, nil
}

func reachOfAssignments(all []assignment) reach {
	var sum reach
	for _, one := range all {
		key, ok := one.selector.FirstKey()
		sum = sum.with(reachOf([]string{key}, ok))
	}
	return sum
}

func (a setAction) reach() reach { return reachOfAssignments(a) }

func (setAction) find(s *step, into selector.Selector) ([]*selector.Place, error) {
	return s.selectInto(into, selector.Options{Last: s.reading(), OpenEnd: true})
}

// readingBelow returns the entry's reading for a selector that starts at base, unless into has used it.
func (s *step) readingBelow(base *selector.Place) selector.Reading {
	if base.InString() {
		return selector.Reading{}
	}
	return s.reading()
}

func (a setAction) apply(s *step, bases []*selector.Place) error {
	optionsAt := func(base *selector.Place) selector.Options {
		return selector.Options{Create: s.creation(selector.CreateLast), Last: s.readingBelow(base), Overwrites: true}
	}
	groups := make([][]*selector.Place, len(a))
	// starts has, for each place of groups, the base at which its selector started.
	starts := make([][]*selector.Place, len(a))
	for i, one := range a {
		var furthest selector.Miss
		for _, base := range bases {
			places, miss, err := base.Select(one.selector, optionsAt(base))
			if err != nil {
				return err
			}
			groups[i] = append(groups[i], places...)
			starts[i] = append(starts[i], slices.Repeat([]*selector.Place{base}, len(places))...)
			furthest.Keep(miss)
			s.noteIndexes(base, one.selector, s.readingBelow(base), false)
		}
		s.mustFind(s.searchOf(one.name, one.selector, len(groups[i]) > 0, furthest, true))
		s.searchAlternatives(one.name, bases, one.selector, optionsAt)
		if !s.into.HasWildcard() {
			s.passedOver(furthest.Unparsed)
		}
	}
	s.reached = slices.ContainsFunc(groups, func(places []*selector.Place) bool { return len(places) > 0 })
	if first, second, at := selector.Overlap(groups); at != nil {
		return problem.New("the selectors %s and %s of set overlap here", a[first].selector.Text(), a[second].selector.Text()).
			Hint("give each an entry of its own, in the order that is meant").Under(at.Path())
	}
	for i, places := range groups {
		for j, place := range places {
			if err := a.write(s, starts[i][j], place, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// write gives a place the value of the assignment with an index.
func (a setAction) write(s *step, base, place *selector.Place, index int) error {
	if s.Options.IfAbsent && (place.Node() != nil || s.isExcluded(place)) {
		there, _ := place.Value() // What does not decode stays as it is too.
		s.touchedWhole(base, place, cmp.Or(there, tree.NewNull()), index)
		return nil
	}
	value, err := s.vetted(place, place.Node(), s.schemas.At(place).Stringify(asStored(place, a[index].value)))
	if err != nil {
		return problem.From(err).Under(place.Path())
	}
	s.touchedWhole(base, place, value, index)
	return place.Set(value)
}

// isExcluded reports whether a missing place would bring a key that cannot stand beside one that is there.
func (s *step) isExcluded(place *selector.Place) bool {
	for place.Parent().Node() == nil {
		place = place.Parent()
	}
	return s.schemas.At(place.Parent()).Excludes(place.Key(), place.Parent().Node())
}
