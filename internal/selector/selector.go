// Package selector parses the one language that addresses a resource and all
// that is inside its strings, and walks trees with it.
//
// A [Selector] is a list of steps. Walking it from the [Root] of a tree gives
// the [Place] of each value that it finds, or a [Miss] that says where it
// stopped. Values are written through their places, and the root's Result is
// the new tree. A [Cache] keeps parsed strings from one walk to the next.
package selector

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Selector is a parsed selector. The zero value selects the root.
type Selector struct{ steps []step }

type stepKind uint8

const (
	keyStep     stepKind = iota // a key, or an index
	patternStep                 // [*.json]
	filterStep                  // [name=web]
	allStep                     // *
	itemsStep                   // [*]
	deepStep                    // **
)

type step struct {
	kind stepKind
	// text is the key.
	text string
	// quoted means that the key is never an index.
	quoted bool
	// pattern holds the pieces of a pattern between its stars.
	pattern []string
	filter  *filter
}

// IsRoot reports whether the selector has no steps.
func (s Selector) IsRoot() bool { return len(s.steps) == 0 }

// Keys returns the steps as keys, and whether they all are keys.
func (s Selector) Keys() ([]string, bool) {
	keys := make([]string, len(s.steps))
	for i, step := range s.steps {
		if step.kind != keyStep {
			return nil, false
		}
		keys[i] = step.text
	}
	return keys, true
}

// FirstKey returns the key that the selector starts with, if it starts with one.
func (s Selector) FirstKey() (string, bool) {
	if s.IsRoot() || s.steps[0].kind != keyStep {
		return "", false
	}
	return s.steps[0].text, true
}

// HasWildcard reports whether the selector picks places that it does not name.
func (s Selector) HasWildcard() bool {
	return slices.ContainsFunc(s.steps, func(s step) bool {
		return s.kind != keyStep && (s.kind != filterStep || s.filter.isWildcard())
	})
}

// Filler puts the values that a template has printed into the parts of a selector.
type Filler interface {
	// Key fills a key.
	Key(text string) string
	// Escaped fills any other text, and passes each value through escape if that is not nil.
	Escaped(text string, escape func(value, before string) string) string
}

// Fill returns the selector with printed values filled in. They are literal,
// whatever dots, stars or brackets they hold.
func (s Selector) Fill(from Filler) (Selector, error) {
	steps := slices.Clone(s.steps)
	for i := range steps {
		step := &steps[i]
		step.text = from.Key(step.text)
		step.pattern = slices.Clone(step.pattern)
		for j, part := range step.pattern {
			step.pattern[j] = from.Key(part)
		}
		if step.filter != nil {
			var err error
			if step.filter, err = step.filter.fill(from); err != nil {
				return Selector{}, err
			}
		}
	}
	return Selector{steps}, nil
}

func (f filter) fill(from Filler) (*filter, error) {
	field, err := Selector{f.field}.Fill(from)
	if err != nil {
		return nil, err
	}
	f.field = field.steps
	var escape func(value, before string) string
	if f.isRegex {
		escape = LiteralRegex
	}
	f.value = from.Escaped(f.value, escape)
	return &f, f.compile()
}

// LiteralRegex spells a printed value as a part of a regular expression that matches only that value.
func LiteralRegex(value, _ string) string {
	// QuoteMeta leaves a dash alone, which would make a range inside brackets.
	return strings.ReplaceAll(regexp.QuoteMeta(value), "-", `\-`)
}

// Text spells the selector for a message. A filter's value is a value.
func (s Selector) Text() problem.Text {
	if s.IsRoot() {
		return problem.Fixed(".")
	}
	return spell(s.steps)
}

func spell(steps []step) problem.Text {
	var text problem.Text
	for _, step := range steps {
		text = problem.Join(text, step.spell())
	}
	return text
}

func (s *step) spell() problem.Text {
	switch s.kind {
	case patternStep:
		escaper := strings.NewReplacer(`\`, `\\`, "*", `\*`, "]", `\]`, "[", `\[`, "=", `\=`, `"`, `\"`)
		parts := make([]string, len(s.pattern))
		for i, part := range s.pattern {
			parts[i] = escaper.Replace(part)
		}
		return problem.Plain("[" + strings.Join(parts, "*") + "]")
	case filterStep:
		return s.filter.spell()
	case allStep:
		return problem.Fixed("*")
	case itemsStep:
		return problem.Fixed("[*]")
	case deepStep:
		return problem.Fixed("**")
	default:
		if _, isIndex := index(s.text); isIndex && s.quoted {
			return problem.Plain(strconv.Quote(s.text))
		}
		return problem.Plain(problem.Key(s.text))
	}
}

// index reads a key as a list's index.
func index(key string) (int, bool) {
	if key == "" || key[0] != '-' && (key[0] < '0' || key[0] > '9') {
		return 0, false
	}
	i, err := strconv.Atoi(key)
	return i, err == nil && strconv.Itoa(i) == key
}

// index returns the step as a list's index, if it can be one.
func (s *step) index() (int, bool) {
	if s.kind != keyStep || s.quoted {
		return 0, false
	}
	return index(s.text)
}

func (s *step) isCondition() bool { return s.kind == filterStep && s.filter.self }

// picksItems reports whether the step is a filter of the items of a list.
func (s *step) picksItems() bool { return s.kind == filterStep && !s.filter.self }

// fits reports whether a key fits the step's pattern.
func (s *step) fits(key string) bool {
	key, ok := strings.CutPrefix(key, s.pattern[0])
	for _, part := range s.pattern[1 : len(s.pattern)-1] {
		if !ok {
			break
		}
		_, key, ok = strings.Cut(key, part)
	}
	return ok && strings.HasSuffix(key, s.pattern[len(s.pattern)-1])
}
