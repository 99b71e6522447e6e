package engine

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// expectAction is that of an entry which only has expect.
type expectAction struct{}

func parseExpect(source) (action, error) { return expectAction{}, nil }

func (expectAction) reach() reach { return reach{} }

func (expectAction) find(s *step, into selector.Selector) ([]*selector.Place, error) {
	return s.selectInto(into, selector.Options{Last: s.reading(), OpenEnd: true})
}

func (expectAction) apply(*step, []*selector.Place) error { return nil }

// unmet is an expectation that upstream does not meet below one of the places that into selects.
type unmet struct {
	// base is that place, and index says which one it is.
	base  *selector.Place
	index int
	// path leads to the value that differs, or to the key that is missing. With
	// lacksItem, it leads to a list in which the selector finds no item.
	path                selector.Path
	lacksKey, lacksItem bool
	explain             func() *problem.Error
}

// unmetExpectations tries expect below each place, before the entry writes anything.
func (s *step) unmetExpectations(bases []*selector.Place) []unmet {
	var all []unmet
	for i, base := range bases {
		for part, one := range s.expect {
			for _, failed := range s.tryExpectation(base, part, one) {
				failed.base = base
				failed.index = i
				all = append(all, failed)
			}
		}
	}
	// In place, the entry may have removed what a filter lists.
	if len(bases) > 0 && !s.inPlace {
		for _, one := range s.expect {
			s.searchAlternatives("expect "+one.name, bases, one.selector, func(base *selector.Place) selector.Options {
				return selector.Options{Last: s.readingBelow(base)}
			})
		}
	}
	if len(all) > 0 {
		s.tracksPlaces = true
		s.touches = map[*selector.Place][]touch{}
	}
	return all
}

func (s *step) tryExpectation(base *selector.Place, part int, one assignment) []unmet {
	places, miss, err := base.Look(one.selector, selector.Options{Last: s.readingBelow(base)})
	if err != nil {
		return []unmet{{path: base.Location(), explain: explainAs(err)}}
	}
	if len(places) == 0 {
		path, wanted := miss.At()
		if wanted.Key != "" {
			path = path.Append(wanted)
		}
		return []unmet{{path: path, lacksKey: wanted.Key != "", lacksItem: wanted.Key == "", explain: func() *problem.Error { return unmetBecause(one, miss) }}}
	}
	var all []unmet
	for _, place := range places {
		have, err := place.Value()
		want := s.schemas.At(place).Stringify(asStored(place, one.value))
		if s.trace != nil {
			seen := touch{base: base, at: place, before: have, after: want, part: Part{Index: part}}
			s.trace.Checked = append(s.trace.Checked, seen.place())
		}
		switch {
		case err != nil:
			all = append(all, unmet{path: place.Location(), explain: explainAs(err)})
		case !tree.Equal(have, want) && !tree.Equal(have.AsList(), want):
			all = append(all, unmet{path: place.Location(), explain: func() *problem.Error {
				return problem.New("expect wants %s here, and upstream has %s", show(want, have), show(have, want)).
					Hint("see whether the entry still suits the new value, and then change expect").Under(place.Path())
			}})
		}
	}
	return all
}

// unmetBecause words an expectation that a selector cannot get to.
func unmetBecause(one assignment, miss selector.Miss) *problem.Error {
	failure := *miss.Err()
	failure.Cause = problem.Textf("expect wants %s to be %s, and %s", one.selector.Text(), show(one.value, nil), failure.Cause)
	return &failure
}

// overlaps reports whether the entry's own work at a place could be why the expectation is unmet.
func (u *unmet) overlaps(t touch) bool {
	path := t.path()
	switch {
	case t.removesOthers:
		return u.lacksKey && len(u.path) == len(path)+1 && u.path.HasPrefix(path)
	case u.lacksItem && len(path) > len(u.path)+1:
		return false // It is inside another item.
	}
	return path.HasPrefix(u.path) || u.path.HasPrefix(path)
}

// judgeExpectations returns an error for an unmet expectation, once the action has told of
// its places. There are two excuses. The entry may pass over the place that into has selected.
// Or its work there may be done: the expectation is about what it writes, and it changes nothing.
func (s *step) judgeExpectations(all []unmet, hasFailed bool) error {
	var maybeDone []unmet
	for _, one := range all {
		touches := s.touches[one.base]
		isPassedOver := s.Action == config.Set && len(touches) == 0 ||
			s.Action == config.Replace && !slices.ContainsFunc(touches, func(t touch) bool { return t.isPlace() })
		switch overlaps := slices.ContainsFunc(touches, one.overlaps); {
		case hasFailed || !overlaps && !isPassedOver:
			return one.explain()
		case !overlaps && s.unchecked == nil:
			s.unchecked = one.explain
		case overlaps && !isPassedOver:
			maybeDone = append(maybeDone, one)
		}
	}
	if len(maybeDone) == 0 || !s.wouldChange(maybeDone) {
		return nil
	}
	// Halving finds one of the places that would change.
	for len(maybeDone) > 1 {
		if half := len(maybeDone) / 2; s.wouldChange(maybeDone[:half]) {
			maybeDone = maybeDone[:half]
		} else {
			maybeDone = maybeDone[half:]
		}
	}
	return maybeDone[0].explain()
}

// wouldChange tries the action on some of the places that into selects.
func (s *step) wouldChange(at []unmet) bool {
	result := *s.resource
	trial := &step{entry: s.entry, task: s.task, run: s.run, reader: s.reader, inPlace: s.inPlace, resource: &result, root: result.place(), schemas: s.schemas}
	all, err := s.action.find(trial, s.into)
	if err != nil {
		return true
	}
	places := make([]*selector.Place, len(at))
	for i, one := range at {
		places[i] = all[one.index]
	}
	places = slices.Compact(places)
	if s.action.apply(trial, places) != nil {
		return true
	}
	// Only the written result tells for sure, since a format may read two values alike.
	return trial.root.Changed() && (result.become(trial.root.Result(), s.Options) != nil || !tree.Equal(result.Root, s.resource.Root))
}

// show words a value on one line. If it is long, it shows the part where it starts to differ from the other.
func show(value, other *tree.Node) problem.Text {
	text, otherText := oneLine(value), oneLine(other)
	same := 0
	for same < min(len(text), len(otherText)) && text[same] == otherText[same] {
		same++
	}
	const margin = 30
	if same > 2*margin {
		text = "…" + strings.ToValidUTF8(text[same-margin:], "")
	}
	return problem.Textf("%s", problem.Value(problem.Shorten(text)))
}

func oneLine(value *tree.Node) string {
	if value == nil {
		return ""
	}
	text, err := embedded.Render(tree.NewList(value), embedded.JSON)
	if err != nil {
		return problem.Describe(value).Words(tree.Public)
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	text = strings.Join(lines, " ")
	return strings.TrimSpace(text[1 : len(text)-1]) // Without the list around it.
}
