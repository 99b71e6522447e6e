package selector

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Written is one step of a selector as its author has spelled it, for a program that edits selectors.
type Written struct {
	// Start and End are its bytes in the selector's text, without the dot before it.
	Start, End int
	step       step
}

// Cut returns the steps of a selector, and whether it parses.
func Cut(text string) ([]Written, bool) {
	parsed, err := Parse(text)
	if err != nil {
		return nil, false
	}
	p := parser{text: text, brackets: new(int)}
	all := make([]Written, len(parsed.steps))
	for i, one := range parsed.steps {
		p.take('.')
		start := p.pos
		p.step("")
		all[i] = Written{Start: start, End: p.pos, step: one}
	}
	return all, true
}

// Key returns the key that the step names, if it names one.
func (w Written) Key() (string, bool) { return w.step.text, w.step.kind == keyStep }

// Index returns the index that the step is in a list, if it can be one.
func (w Written) Index() (int, bool) { return w.step.index() }

// IsDeep reports whether the step is **, which stands for any number of steps.
func (w Written) IsDeep() bool { return w.step.kind == deepStep }

// IsCondition reports whether the step only tests the place where it stands.
func (w Written) IsCondition() bool { return w.step.isCondition() }

// PicksKey reports whether the step is a wildcard or a pattern that takes a key.
func (w Written) PicksKey(key string) bool {
	return w.step.kind == allStep || w.step.kind == itemsStep || w.step.kind == patternStep && w.step.fits(key)
}

// PicksItem reports whether the step is a wildcard or a filter that takes an item.
func (w Written) PicksItem(item *tree.Node) bool {
	if !w.step.picksItems() {
		return w.step.kind == allStep || w.step.kind == itemsStep
	}
	holds, err := w.step.filter.holds(Root(item, Layout{}, nil))
	return holds && err == nil
}

// IsFilter reports whether the step is a filter of items.
func (w Written) IsFilter() bool { return w.step.picksItems() }

// Field returns the field that a filter of items asks for, and whether its value is a regular
// expression. It is not ok for a filter that is negated, or whose field is more than keys.
func (w Written) Field() (field Field, isRegex, ok bool) {
	if !w.step.picksItems() || w.step.filter.negated {
		return Field{}, false, false
	}
	keys, ok := w.step.filter.directKeys()
	return Field{Keys: slices.Clip(keys), Value: w.step.filter.value}, w.step.filter.isRegex, ok
}

// WithValue spells a filter of items with another value. Text is how the step is written.
func (w Written) WithValue(text, value string) string {
	// Where the old value stands as it is, all else keeps its spelling.
	head, isPlain := strings.CutSuffix(text, "="+w.step.filter.value+"]")
	if isPlain && (w.step.filter.isRegex || spellValue(value) == value) {
		return head + "=" + value + "]"
	}
	changed := *w.step.filter
	changed.value = value
	return changed.spell().Words(tree.Public)
}
