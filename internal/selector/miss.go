package selector

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Miss is the branch of a walk that got furthest without finding anything. It
// is only data, since most misses are no error. [Miss.Err] words it.
type Miss struct {
	// Unparsed tells of each string that the selector names without a wildcard, and
	// that was passed over because it does not parse.
	Unparsed problem.List

	why reason
	// place is where the walk stood, and nil if nothing was missed.
	place *Place
	// steps is the whole selector, and taken counts the steps that led to place.
	steps   []step
	taken   int
	options Options
	// cause says why the string at place is no document.
	cause *problem.Error
	// oldNames are never offered as what was meant.
	oldNames map[string]bool
}

// reason is why a step found nothing.
type reason uint8

const (
	noKey       reason = iota // The mapping lacks the key.
	noItem                    // The list lacks the index, or the step is none.
	noChildren                // The value is a scalar.
	noMatch                   // A wildcard, a pattern or a filter picks no child.
	failsFilter               // The value itself does not meet the filter.
	atNoDepth                 // The step after ** finds nothing at or below the place.
	noDocument                // The string does not open.
)

// Keep takes over the other miss if it got further.
func (m *Miss) Keep(other Miss) {
	unparsed := append(m.Unparsed, other.Unparsed...) //nolint:gocritic // It is put back below.
	if other.Steps() > m.Steps() {
		*m = other
	}
	m.Unparsed = unparsed
}

// Steps counts the steps up to the one that found nothing. It is 0 if nothing was missed.
func (m Miss) Steps() int {
	if m.place == nil {
		return 0
	}
	return m.taken + 1
}

// At returns the path that the walk got to, and the step that found nothing
// there. An item that a filter names has the index -1. Wanted is zero if that
// step names no one value, as a wildcard does, or if the selector ends at a
// string that does not open.
func (m Miss) At() (reached Path, wanted Step) {
	if m.place == nil {
		return nil, Step{}
	}
	reached = m.place.Location()
	if m.taken == len(m.steps) {
		return reached, Step{}
	}
	s := &m.steps[m.taken]
	if n, isIndex := s.index(); isIndex && m.why == noItem {
		return reached, ItemStep(n)
	}
	if name := s.filter.name(); name != nil {
		return reached, ItemStep(-1, name...)
	}
	return reached, KeyStep(s.text)
}

// Since returns the miss for a caller that knows an older version of the tree.
// Old is where the same selector starts in that one. A name that was already
// there is not what upstream renamed something to, so it is never offered.
func (m Miss) Since(old *Place) Miss {
	if m.place == nil || m.taken == len(m.steps) {
		return m
	}
	options := Options{Last: m.options.Last, OpenEnd: m.place.opened != nil}
	if !options.OpenEnd && !m.place.InString() {
		options.Last = Reading{}
	}
	taken := m.taken
	if m.why == atNoDepth {
		taken-- // The names at every depth are collected below.
	}
	places, _, _ := old.Look(Selector{m.steps[:taken]}, options) // What cannot be read had no names.
	m.oldNames = map[string]bool{}
	for _, place := range places {
		for _, name := range m.namesAt(place) {
			m.oldNames[name] = true
		}
	}
	return m
}

// namesAt returns the keys or the texts at a place among which the missed step looks.
func (m Miss) namesAt(p *Place) []string {
	switch f := m.steps[m.taken].filter; {
	case m.why == atNoDepth:
		return keysBelow(p.node)
	case f == nil:
		return p.keys()
	case f.self || p.node.Kind() != tree.List:
		return f.textsOf([]*Place{p})
	default:
		return f.textsOf(p.all())
	}
}

// LacksOnlyEnd reports whether the selector found all but the thing that it ends
// with, as it does after that thing was removed. With its last item, a name that
// may stand several times goes too.
func (s Selector) LacksOnlyEnd(m Miss) bool {
	return m.Steps() > 0 && !slices.ContainsFunc(s.steps[min(m.Steps(), len(s.steps)):], func(s step) bool { return s.kind != filterStep })
}
