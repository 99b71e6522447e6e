package patch

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Options adjust a merge patch or a strategic one, and say whom it tells what it does.
// A patcher only notices drift. Whether that stops anything is for its caller to decide.
type Options struct {
	// IfAbsent adds what is missing, and changes nothing that is there.
	IfAbsent bool
	// PicksBlocks means that a mapping of the patch says by its arguments which block it is
	// about. Otherwise they are one more key, as they are to RFC 7396.
	PicksBlocks bool
	// Layout is nil if no mapping is special.
	Layout Layout
	// HoldsDocument reports whether the string under a key is a document. It may be nil.
	HoldsDocument func(key, text string) bool

	// Placed, if not nil, is told of each value that the patch writes or removes.
	Placed func(Place)
	// Removed, if not nil, is told of each removal that the patch asks for.
	Removed func(Removal)
	// Drifted, if not nil, is told of each sign that has no mark in the patch. If it
	// answers that the sign counts, it hears nothing of what is new below that place.
	Drifted func(Sign) (counts bool)
}

// Layout tells of the mappings that a resource treats in a way of their own.
// The keys lead there from the root of the patch.
type Layout interface {
	// IsImplicit reports whether the mapping counts as empty when it is absent.
	IsImplicit(keys []string) bool
	// HoldsLabels reports whether a key that the mapping repeats may be set, which leaves one.
	HoldsLabels(keys []string) bool
}

// Place is one value that a patch writes or removes, whether or not that changes it.
type Place struct {
	// Path leads to it in the document as the patch found it. A new item has an index
	// past the old ones. If a removal finds no item, the path leads to the list.
	Path selector.Path
	// Way holds the mapping or list in which each step of Path is taken.
	Way []*tree.Node
	// Before is nil if the value is new, and After if it is removed. If both are, the patch
	// is about the place and writes no value there, as a removal that finds nothing is.
	Before, After *tree.Node
	// RemovesOthers means that it is a mapping from which the patch removes all keys that it does not name.
	RemovesOthers bool
	// MayBeNew means that it stands under $patch: add or IfAbsent.
	MayBeNew bool
	// By is the part of the patch that is about it, and InPatch leads there from the patch's root.
	By      *tree.Node
	InPatch selector.Path
}

// explainer says what is there, and what may have been meant. Former, if not nil, is an
// older version of the mapping or list. What that had too is not offered as what was meant.
type explainer = func(former *tree.Node) *problem.Error

// Removal is one thing that a patch removes.
type Removal struct {
	// Path leads to it, and is the same for every document that the patch is applied to.
	Path problem.Text
	// In leads to the mapping or list in the document.
	In selector.Path
	// Explain says what is there in its place. It is nil if the thing was found.
	Explain explainer
}

// SignKind is a way in which a document is not the one that a patch seems to be written for.
type SignKind uint8

// The kinds of sign.
const (
	// NewItem is an item of a keyed list that fits no item.
	NewItem SignKind = iota
	// OtherBlock is a block whose arguments are not those of the only block of its name.
	OtherBlock
	// NewMapping is a mapping with nothing to merge into.
	NewMapping
	// ChangedKind is a mapping that would take the place of a list or a scalar.
	ChangedKind
	// DroppedItems is a list without a key that loses items by being replaced.
	DroppedItems
)

// Sign is one sign of drift.
type Sign struct {
	Kind SignKind
	// Path leads to the place in the document, and InPatch to the part of the patch.
	Path, InPatch selector.Path
	// TakesMark means that the part of the patch has room for the mark that says it is meant.
	TakesMark bool
	// Explain names no mark.
	Explain explainer
}

// drift reports a sign about the part of the patch at a position. Explain words it, with its path.
func (o Options) drift(kind SignKind, at *position, explain explainer) {
	isWaived := kind != DroppedItems && (at.mayBeNew || at.isReported || o.IfAbsent)
	if o.Drifted == nil || isWaived {
		return
	}
	takesMark := at.patch.Kind() == tree.Mapping && at.patch.Get(patchDirective) == nil
	if kind == DroppedItems {
		takesMark = at.patch.Kind() == tree.List
	}
	path, _ := at.way()
	at.isReported = o.Drifted(Sign{Kind: kind, Path: path, InPatch: at.inPatch(), TakesMark: takesMark, Explain: explain})
}

// checkKind looks at the value that the part of the patch at a position is to be merged
// into. It reports a sign if the two differ in kind, and an error if a document would be lost.
func (o Options) checkKind(at *position, schema Schema) error {
	in, key, patch := at.in, at.step.Key, at.patch
	old := in.Get(key)
	isCollection := !patch.Kind().IsScalar()
	switch {
	case old != nil && (old.Kind() == tree.Null || o.IfAbsent || replacesWhole(patch)):
	case patch.Kind() == old.AsMapping().Kind() || patch.Kind() == old.AsList().Kind():
	case isCollection && old.Kind() == tree.String && o.HoldsDocument != nil && o.HoldsDocument(key, old.Text()):
		err := problem.New("this string holds a document, and the patch would put %s in its place", patch.Kind())
		return problem.UnderKey(err.Hint("to patch the document, name the string in into"), key)
	case patch.Kind() != tree.Mapping || isMarked(patch):
	case old != nil:
		o.drift(ChangedKind, at, func(*tree.Node) *problem.Error {
			err := problem.New("the patch merges into %s, which is %s and not a mapping", problem.Key(key), old.Kind())
			if old.Repeatable() && old.Kind() == tree.List {
				err = err.Hint(hintRepeats)
			}
			return err.Under(at.parent.text())
		})
	case schema.Declares(key) || o.Layout != nil && o.Layout.IsImplicit(at.keys()):
	case schema.DeclaresAll():
		at.isReported = true // That the type has no such field says more, and is for the caller to notice.
	default:
		o.drift(NewMapping, at, func(former *tree.Node) *problem.Error {
			err := problem.NoKey(problem.Meant(key, in.Keys(), former.Keys()), problem.Key, in)
			err.Cause = problem.Textf("the patch merges into %s, and there is no such key", problem.Shorten(problem.Key(key)))
			return err.Under(at.parent.text())
		})
	}
	return nil
}

// replacesWhole reports whether a mapping or a list of a patch has the directive to replace.
func replacesWhole(patch *tree.Node) bool {
	if patch.Kind() != tree.List {
		return patch.Get(patchDirective).Text() == "replace"
	}
	for _, item := range patch.All() {
		if listDirective(item.Value) == "replace" {
			return true
		}
	}
	return false
}

const hintRepeats = `for a name that can stand several times, make the patch a list and give its key in mergeKeys, such as "@"`

// place reports that the part of the patch at a position turns one value into another.
func (o Options) place(at *position, before, after *tree.Node) {
	if o.Placed == nil {
		return
	}
	path, way := at.way()
	o.Placed(Place{Path: path, Way: way, Before: before, After: after, MayBeNew: at.mayBeNew || o.IfAbsent, By: at.patch, InPatch: at.inPatch()})
}

// removal reports a removal at a position. Explain is nil if it found something.
func (o Options) removal(at *position, explain explainer) {
	if o.Removed == nil {
		return
	}
	removal := Removal{Path: at.text()}
	if explain != nil {
		removal.In, _ = at.parent.way()
		removal.Explain = func(former *tree.Node) *problem.Error { return explain(former).Under(at.parent.text()) }
	}
	o.Removed(removal)
}

// removeKey reports the removal of a key from its mapping.
func (o Options) removeKey(at *position) {
	in, key := at.in, at.step.Key
	o.place(at, in.Get(key), nil)
	if in.Get(key) != nil {
		o.removal(at, nil)
		return
	}
	o.removal(at, func(former *tree.Node) *problem.Error {
		err := problem.NoKey(problem.Meant(key, in.Keys(), former.Keys()), problem.Key, in)
		err.Cause = problem.Textf("the patch removes %s, and there is no such key", problem.Shorten(problem.Key(key)))
		return err
	})
}
