package engine

import (
	"strconv"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// A target or a filter that lists names, as a|b does, means each of them. So each is
// a search of its own, which must find something in some target.

// searchTargetNames notes which of the names that the target lists is that of this resource.
func (s *step) searchTargetNames(matcher *kube.Matcher) {
	if !lostTarget.applies(s.Options) {
		return
	}
	for i, alternative := range matcher.Alternatives {
		name := problem.Plain(alternative.Name)
		if s.matcher == nil {
			name = problem.Textf("%s", problem.Value(alternative.Name)) // It may come from a lookup.
		}
		brief := func() *problem.Error {
			return problem.New("the target lists the name %s, which matches no resource", name).WithClass(problem.NoTarget)
		}
		explain := func() *problem.Error {
			err := brief()
			err.Hints = s.run.replay.noMatch(alternative).Hints
			return err
		}
		s.searches = append(s.searches, search{
			name: "target " + strconv.Itoa(i), found: s.resource.matches(alternative),
			explain: explain, brief: brief, rule: lostTarget,
		})
	}
}

// searchAlternatives notes which of the names that a selector's filters list are found
// below some places. Name tells the selector from the entry's others.
func (s *step) searchAlternatives(name string, bases []*selector.Place, whole selector.Selector, optionsAt func(*selector.Place) selector.Options) {
	if !nothingFound.applies(s.Options) {
		return
	}
	for i, alternative := range whole.Alternatives() {
		var furthest selector.Miss
		isFound := false
		for _, base := range bases {
			places, miss, err := base.Look(alternative.Selector, optionsAt(base))
			isFound = isFound || err != nil || len(places) > 0 || alternative.Passed(miss)
			furthest.Keep(miss)
		}
		one := s.searchOf(name+" alternative "+strconv.Itoa(i), alternative.Selector, isFound, furthest, !bases[0].IsRoot())
		one.rule = nothingFound
		one.what = "this alternative"
		if explain := one.explain; !isFound {
			one.explain = func() *problem.Error {
				err := *explain()
				err.Cause = problem.Textf("the filter %s lists %s, and %s", alternative.Filter, problem.Value(alternative.Name), err.Cause)
				return &err
			}
		}
		s.searches = append(s.searches, one)
	}
}
