package selector

import (
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// literalPattern is a piece of an expression that spells a name. A dot counts, since
// people seldom escape the dots of a name.
const literalPattern = `(?:[^\\|()\[\]{}*+?^$]|\\[^\pL\pN])*`

var (
	literalPiece = lazy.Regexp(literalPattern)
	listOfNames  = lazy.Regexp(`^\^?(?:(` + literalPattern + `)\((?:\?:)?(` + namesPattern + `)\)(` + literalPattern + `)|(` + namesPattern + `))\$?$`)
)

const namesPattern = literalPattern + `(?:\|` + literalPattern + `)+`

// Alternatives returns an expression for each name that a regular expression lists,
// as a|b and db-(a|b) do. It returns nil for any other expression.
func Alternatives(expression string) []string {
	if !strings.Contains(expression, "|") {
		return nil
	}
	match := listOfNames().FindStringSubmatch(expression)
	if match == nil {
		return nil
	}
	prefix, names, suffix := match[1], match[2]+match[4], match[3]
	var all []string
	for _, name := range literalPiece().FindAllString(names, -1) {
		if whole := prefix + name + suffix; whole != "" {
			all = append(all, whole)
		}
	}
	return all
}

// Alternative is a selector in which a filter that lists several names has only one of them.
type Alternative struct {
	Selector Selector
	// Name is that name, and Filter spells the filter that lists it.
	Name   string
	Filter problem.Text
	// step is the index of the filter.
	step int
}

// Alternatives returns one for each name that a filter lists with ~=.
func (s Selector) Alternatives() []Alternative {
	var all []Alternative
	for i, one := range s.steps {
		if one.kind != filterStep || !one.filter.isRegex || one.filter.negated {
			continue
		}
		for _, name := range Alternatives(one.filter.value) {
			single := *one.filter
			single.value = name
			single.regex = regexp.MustCompile(`^(?s:` + name + `)$`) // A name is always an expression.
			if literal, isWhole := regexp.MustCompile(name).LiteralPrefix(); isWhole {
				single.value = literal
				single.isRegex = false
			}
			steps := slices.Clone(s.steps)
			steps[i].filter = &single
			all = append(all, Alternative{Selector{steps}, name, one.filter.spell(), i})
		}
	}
	return all
}

// Passed reports whether a walk of the alternative that found nothing got past its filter.
func (a Alternative) Passed(miss Miss) bool { return miss.Steps() > a.step+1 }

// Indexes returns each start of the selector that ends with a step which may be an index.
func (s Selector) Indexes() []Selector {
	var all []Selector
	for i := range s.steps {
		if _, isIndex := s.steps[i].index(); isIndex {
			all = append(all, Selector{s.steps[:i+1]})
		}
	}
	return all
}

// Len counts the steps.
func (s Selector) Len() int { return len(s.steps) }

// EndsWithOtherKey reports whether the last step is not the given key.
func (s Selector) EndsWithOtherKey(key string) bool { return s.steps[len(s.steps)-1].text != key }

// Then returns the selector that goes on with the steps of another.
func (s Selector) Then(next Selector) Selector { return Selector{slices.Concat(s.steps, next.steps)} }
