package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// touch is what an action tells its step of one place. Its path is spelled out only on demand.
type touch struct {
	// base is the place that into has selected, and at is one at or below it.
	base, at *selector.Place
	// below and way lead on from at, through the value that a patcher was given.
	below selector.Path
	way   []*tree.Node
	// Both are nil if a removal finds nothing, or a replacement no match.
	before, after *tree.Node
	// matches counts the matches or hunks in a string. It is 0 for a value that is written whole.
	matches int
	// mayBeNew means that the entry says that the value may be missing.
	mayBeNew bool
	// removesOthers means that it is a mapping, of which the entry keeps only some keys.
	removesOthers bool
	part          Part
}

func touchOf(base *selector.Place, document int, place patch.Place) touch {
	return touch{
		base: base, at: base, below: place.Path, way: place.Way, before: place.Before, after: place.After,
		mayBeNew: place.MayBeNew, removesOthers: place.RemovesOthers, part: Part{document, place.InPatch},
	}
}

func (t *touch) isPlace() bool { return t.before != nil || t.after != nil }

func (t *touch) path() selector.Path { return append(t.at.Location(), t.below...) }

func (t *touch) text() problem.Text { return problem.Join(t.at.Path(), t.below.Text()) }

// count says how the place counts for a pin. One that may be missing counts as added
// either way, so that upstream is free to gain it and to lose it again.
func (t *touch) count() config.Count {
	switch {
	case t.matches > 0 && t.before == nil:
		return config.Count{Added: t.matches}
	case t.matches > 0:
		return config.Count{Found: t.matches}
	case t.before == nil || t.mayBeNew && t.after != nil:
		return config.Count{Added: 1}
	}
	return config.Count{Found: 1}
}

func (t *touch) place() Place {
	var way []*tree.Node
	for at := t.at; !at.IsRoot(); at = at.Parent() {
		if at.Document() == nil {
			way = append(way, at.Parent().Node())
		}
	}
	slices.Reverse(way)
	return Place{
		Path: t.path(), Into: len(t.base.Location()), Way: append(way, t.way...),
		Before: t.before, After: t.after, InText: t.matches > 0, Count: t.count(), Part: t.part,
	}
}

// touched notes a place. An action calls it only if the step tracks places.
func (s *step) touched(t touch) {
	t.mayBeNew = t.mayBeNew || s.Options.Create || s.Options.IfAbsent && s.Action == config.Set
	if s.touches != nil {
		s.touches[t.base] = append(s.touches[t.base], t)
	}
	if !t.isPlace() {
		return
	}
	s.count = s.count.Plus(t.count())
	if t.before == nil && s.Pin != nil && len(s.additions) < mostAlike {
		s.additions = append(s.additions, t.text)
	}
	if s.trace != nil {
		s.trace.Places = append(s.trace.Places, t.place())
	}
}

// touchedWhole notes a place whose value the entry writes or removes. Call it before the write.
func (s *step) touchedWhole(base, at *selector.Place, value *tree.Node, part int) {
	if !s.tracksPlaces {
		return
	}
	before, err := at.Value()
	if err != nil {
		before = at.Node() // Base64 that does not decode can still be overwritten.
	}
	s.touched(touch{base: base, at: at, before: before, after: value, part: Part{Index: part}})
}

// noteIndexes notes the items that a selector picks by their index, starting at a place.
func (s *step) noteIndexes(start *selector.Place, whole selector.Selector, reading selector.Reading, isInto bool) {
	if s.trace == nil {
		return
	}
	for _, toItem := range whole.Indexes() {
		items, _, _ := start.Look(toItem, selector.Options{Last: reading}) // The step's own walk reports an error.
		for _, item := range items {
			index := Index{Selector: toItem, InInto: isInto, Path: item.Location()}
			switch last := len(index.Path) - 1; {
			case last >= 0 && index.Path[last].IsItem:
				index.List = item.Parent().Node()
				index.Item = index.Path[last].Index
			case item.Node().Repeatable() && toItem.EndsWithOtherKey(item.Key()):
				index.List = item.Node().AsList()
			default:
				continue // The step is a key that looks like a number.
			}
			if isInto && toItem.Len() == whole.Len() {
				index.Selector = selector.Selector{}
				index.InInto = false
			}
			s.trace.Indexes = append(s.trace.Indexes, index)
		}
	}
}
