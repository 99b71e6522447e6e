package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// mostSuggestedFrom bounds the documents that are parsed only to suggest a name.
// Without it, a typo in a large input would take many times as long as the run.
const mostSuggestedFrom = 1000

// noMatch says that a target selects nothing, and what in the input comes closest.
func (o *replay) noMatch(matcher *kube.Matcher) *problem.Error {
	isSample := len(o.run.inputs) > mostSuggestedFrom
	if o.all == nil || isSample {
		likeliest := o.likeliest(matcher)
		resources, _ := o.identities(func(i int) bool { return likeliest[i] }) // What no entry can match need not parse.
		o.all = nil
		for _, r := range slices.Concat(resources...) {
			o.all = append(o.all, &r.Candidate)
		}
	}
	if at := slices.IndexFunc(o.all, matcher.Matches); at >= 0 {
		return problem.New("no resource matches the target %s", matcher.Target).WithClass(problem.NoTarget).
			Hint("%s did, until an earlier entry changed or deleted it", o.all[at].ID)
	}
	err := matcher.NoMatchSince(o.all, o.run.options.WasThere)
	if isSample {
		return err.Hint("that is among the %d likeliest of %d documents", mostSuggestedFrom, len(o.run.inputs))
	}
	return err
}

// likeliest marks the inputs whose text holds most of a target's kind and name.
// A typo leaves one half of the name as it was.
func (o *replay) likeliest(matcher *kube.Matcher) []bool {
	name := cmp.Or(matcher.Needs(), matcher.Name)
	parts := []string{name, name[:len(name)/2], name[len(name)/2:], matcher.Kind}
	inputs := o.run.inputs
	scores, order := make([]int, len(inputs)), make([]int, len(inputs))
	parallel.For(len(inputs), func(i int) {
		order[i] = i
		for _, part := range parts {
			if inputs[i].holds(part) {
				scores[i]++
			}
		}
	})
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	likeliest := make([]bool, len(inputs))
	for _, i := range order[:min(len(order), mostSuggestedFrom)] {
		likeliest[i] = true
	}
	return likeliest
}

// holds reports whether a text stands in an input's source, or in the identity of one that came parsed.
func (in input) holds(part string) bool {
	for _, node := range in.resources {
		if id, _ := kube.Identify(node); strings.Contains(id.String(), part) {
			return true
		}
	}
	return slices.ContainsFunc(in.Texts, func(text string) bool { return strings.Contains(text, part) })
}
