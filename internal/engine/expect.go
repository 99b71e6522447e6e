package engine

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// checkExpectations returns an error if the entry would change a place where
// upstream does not have what expect says. A place that it would not change
// passes, so that a second run does.
func (s *step) checkExpectations(places []*selector.Place) error {
	var unmet []int
	var explanations []func() error
	for i, place := range places {
		if explain := s.unmetAt(place); explain != nil {
			unmet = append(unmet, i)
			explanations = append(explanations, explain)
		}
	}
	if len(unmet) == 0 || !s.wouldChange(unmet) {
		return nil
	}
	// Halving finds one of the places that would change.
	for len(unmet) > 1 {
		if half := len(unmet) / 2; s.wouldChange(unmet[:half]) {
			unmet = unmet[:half]
		} else {
			unmet = unmet[half:]
			explanations = explanations[half:]
		}
	}
	return explanations[0]()
}

// unmetAt returns what words the first expectation that a place does not meet, or nil.
func (s *step) unmetAt(base *selector.Place) func() error {
	for _, one := range s.expect {
		places, miss, err := base.Look(one.selector, selector.Options{Last: s.readingBelow(base)})
		switch {
		case err != nil:
			return func() error { return err }
		case len(places) == 0:
			return func() error {
				failure := *miss.Err()
				failure.Cause = problem.Textf("expect wants %s to be %s, and %s", one.selector.Text(), show(one.value, nil), failure.Cause)
				return &failure
			}
		}
		for _, place := range places {
			have, err := place.Value()
			if err != nil {
				return func() error { return err }
			}
			want := s.schemas.At(place).Stringify(asStored(place, one.value))
			if !tree.Equal(have, want) && !tree.Equal(have.AsList(), want) {
				return func() error {
					return problem.New("expect wants %s here, and upstream has %s", show(want, have), show(have, want)).
						Hint("see whether the entry still suits the new value, and then change expect").Under(place.Path())
				}
			}
		}
	}
	return nil
}

// wouldChange tries the action on some of the places that into selects, by their indexes.
func (s *step) wouldChange(indexes []int) bool {
	result := *s.resource
	trial := &step{entry: s.entry, task: s.task, inPlace: s.inPlace, resource: &result, root: result.place(), schemas: s.schemas}
	all, err := s.action.find(trial, s.into)
	if err != nil {
		return true
	}
	places := make([]*selector.Place, len(indexes))
	for i, index := range indexes {
		places[i] = all[index]
	}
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
