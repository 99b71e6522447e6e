package selector

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Path is the way from a root to one value. Unlike a [Selector] it has no
// wildcard. It is the only speller of paths: build steps, and never glue strings.
// The empty path is the root.
//
// Opening a string takes no step. The step after that of a string leads into
// the document that the string holds.
type Path []Step

// Step leads from a mapping to one of its values, or from a list to one of its items.
type Step struct {
	// Key is the key in a mapping.
	Key string
	// Masked means that the key may be a piece of a secret value, so it is spelled as [MaskedKey].
	Masked bool

	// IsItem means that the step is in a list.
	IsItem bool
	// Index is the item's position in the list, also if the item has a name.
	Index int
	// Match holds the fields that name the item. Without any, its index does.
	Match []Field

	// Opens is what an entry must say to read the string that the step leads to.
	// It is zero if the key or the text tells, and it is never spelled.
	Opens Reading
}

// Field is a scalar that tells an item from the others in its list.
type Field struct {
	// Keys lead from the item to the scalar. There are none if the item is that scalar.
	Keys  []string
	Value string
	// IsFlag means that the scalar is such as --flag=value, and Value is only the part before the =.
	IsFlag bool
}

// TextsIn returns what a filter by the field compares with Value in an item.
func (f Field) TextsIn(item *tree.Node) []string {
	var texts []string
	eachText(item, f.Keys, func(text string) {
		if !f.IsFlag {
			texts = append(texts, text)
		} else if flag, _, hasValue := strings.Cut(text, "="); hasValue {
			texts = append(texts, flag)
		}
	})
	return texts
}

func (f Field) filter(self bool) *filter {
	condition := &filter{self: self, field: KeyPath(f.Keys...).Selector().steps, value: f.Value}
	if f.IsFlag {
		condition.isRegex = true
		condition.value = regexp.QuoteMeta(f.Value) + "=.*"
		_ = condition.compile() // Quoted text always compiles.
	}
	return condition
}

// MaskedKey stands in for a key that must not be shown. Every format takes it for a key.
const MaskedKey = "___"

// KeyStep returns the step to a key of a mapping.
func KeyStep(key string) Step { return Step{Key: key} }

// ItemStep returns the step to the item at an index, which the fields name if there are any.
func ItemStep(index int, match ...Field) Step { return Step{IsItem: true, Index: index, Match: match} }

// KeyPath returns the path through some mappings.
func KeyPath(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = KeyStep(key)
	}
	return path
}

// Append returns a longer path, and leaves p as it is.
func (p Path) Append(steps ...Step) Path { return append(slices.Clip(p), steps...) }

// Equal reports whether two paths of one tree lead to the same value.
func (p Path) Equal(other Path) bool { return len(p) == len(other) && p.HasPrefix(other) }

// HasPrefix reports whether p leads to the value at prefix, or to one below it, in one tree.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.EqualFunc(p[:len(prefix)], prefix, Step.SamePosition)
}

// SamePosition reports whether two steps have the same key or the same index, whatever they call the item.
func (s Step) SamePosition(other Step) bool {
	return s.IsItem == other.IsItem && s.Index == other.Index && s.Key == other.Key
}

// Selector returns the selector that finds the value at the path. It has the real keys, also those that are masked.
func (p Path) Selector() Selector {
	var steps []step
	for _, s := range p {
		steps = append(steps, s.steps()...)
	}
	return Selector{steps}
}

// steps has one step for each field of a name: a filter of the items, and then conditions.
func (s Step) steps() []step {
	switch {
	case !s.IsItem:
		return []step{{text: s.Key}}
	case len(s.Match) == 0:
		return []step{{text: strconv.Itoa(s.Index)}}
	}
	steps := make([]step, len(s.Match))
	for i, field := range s.Match {
		steps[i] = step{kind: filterStep, filter: field.filter(i > 0)}
	}
	return steps
}

// Text spells the path for a message, in which the name of an item counts as a value.
// It is empty for the root.
func (p Path) Text() problem.Text {
	shown := slices.Clone(p)
	for i := range shown {
		if shown[i].Masked {
			shown[i].Key = MaskedKey
		}
	}
	return spell(shown.Selector().steps)
}

// Revealed returns the path with no key masked, for a user who has asked to see secrets.
func (p Path) Revealed() Path {
	revealed := slices.Clone(p)
	for i := range revealed {
		revealed[i].Masked = false
	}
	return revealed
}

// String spells the path as a selector, ready to paste. The root is a single dot.
func (p Path) String() string {
	if len(p) == 0 {
		return "."
	}
	return p.Text().Words(tree.Public)
}

// String spells the step as it stands in a selector.
func (s Step) String() string { return Path{s}.String() }
