package engine

import (
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Match is a place that Get has found, and the resource that it is in.
type Match struct {
	ID    kube.ID
	Place *selector.Place
}

// Get returns what a selector finds in the resources that fit a target. It fails
// as an entry with that target and that selector would.
func Get(resources []*kube.Candidate, target *kube.Matcher, s selector.Selector, reading selector.Reading) ([]Match, error) {
	var matches []Match
	var f fit
	for i, r := range resources {
		if !target.Matches(r) {
			continue
		}
		cache := &selector.Cache{}
		places, miss, err := selector.Root(r.Root, r.ID.Layout(), cache).Select(s, selector.Options{Last: reading})
		for _, place := range places {
			matches = append(matches, Match{r.ID, place})
		}
		in := subject{at: position{input: i}, id: r.ID, secrecy: problem.SecretIf(r.ID.IsSecret()), original: r.Root, cache: cache}
		f.add(&in, &outcome{failure: err, searches: []search{searchOf("", s, len(places) > 0, miss.Err, miss.Steps())}})
	}
	v := verdict{noMatch: func(m *kube.Matcher) *problem.Error { return m.NoMatch(resources) }}
	report := EntryReport{Entry: &config.Entry{}}
	v.judge(&report, &f, target)
	if len(report.Problems) > 0 {
		return nil, report.Problems
	}
	return matches, nil
}
