package patch

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Options adjust a merge patch or a strategic one. Most are about drift: signs
// that the document is no longer the one that the patch was written for.
type Options struct {
	// Strict makes it an error to add a mapping or an item that is not marked with $patch: add.
	Strict bool
	// Create lets a strict patch add mappings without the mark.
	Create bool
	// IfAbsent adds what is missing, and changes nothing that is there.
	IfAbsent bool
	// Layout is nil if no mapping is special.
	Layout Layout
	// Removed, if not nil, is told of each removal that the patch asks for.
	Removed func(Removal)
}

// Layout tells of the mappings that a resource treats in a way of their own.
// The keys lead there from the root of the patch.
type Layout interface {
	// IsImplicit reports whether the mapping counts as empty when it is absent.
	IsImplicit(keys []string) bool
	// HoldsLabels reports whether a key that the mapping repeats may be set, which leaves one.
	HoldsLabels(keys []string) bool
}

// Removal is one thing that a patch removes.
type Removal struct {
	// Path leads to it, and is the same for every document that the patch is applied to.
	Path problem.Text
	// Explain says what is there in its place. It is nil if the thing was found.
	Explain func() *problem.Error
}

// position is how far a merge has gone into the patch.
type position struct {
	parent *position
	// Either key leads here from a mapping, or id from a list.
	key string
	id  *tree.Node
	// isOurs means that $patch: add stands here or above, so that nothing is checked.
	isOurs bool
	// isNew means that a new list stands above, whose items need no mark.
	isNew bool
}

func (p *position) below(key string, id *tree.Node) *position {
	return &position{parent: p, key: key, id: id, isOurs: p.isOurs, isNew: p.isNew}
}

func (p *position) keys() []string {
	var keys []string
	for ; p.parent != nil; p = p.parent {
		keys = append(keys, p.key)
	}
	slices.Reverse(keys)
	return keys
}

func (p *position) path() problem.Text {
	switch {
	case p.parent == nil:
		return problem.Text{}
	case p.id != nil:
		return problem.Join(p.parent.path(), problem.Textf("[%s]", describeID(p.id)))
	}
	return problem.Join(p.parent.path(), problem.Plain(problem.Key(p.key)))
}

// needsMark reports whether what is added at a position must have $patch: add.
func (o Options) needsMark(at *position) bool { return o.Strict && !at.isOurs && !at.isNew }

// checkMapping returns an error if a strict patch has no mapping to merge into.
// At is the position of the patch's mapping, and in is the mapping around it.
func (o Options) checkMapping(in *tree.Node, at *position, patch *tree.Node) error {
	old := in.Get(at.key)
	switch {
	case isMarked(patch) && isAnotherBlock(old, patch):
		return problem.New("the patch adds a %s, and would merge it into another one that is there", problem.Key(at.key)).Hint(hintRepeats)
	case !o.needsMark(at) || o.Create || patch.Kind() != tree.Mapping || isMarked(patch):
		return nil
	case old != nil && (old.Kind() == tree.Null || old.AsMapping().Kind() == tree.Mapping || o.IfAbsent):
		return nil
	case old == nil && o.Layout != nil && o.Layout.IsImplicit(at.keys()):
		return nil
	}
	err := problem.New("the patch merges into %s, which is %s and not a mapping", problem.Key(at.key), old.Kind())
	if old == nil {
		err = problem.NoKey(at.key, problem.Key, in)
		err.Cause = problem.Textf("the patch merges into %s, and there is no such key", problem.Shorten(problem.Key(at.key)))
	}
	if old.Repeatable() && old.Kind() == tree.List {
		return err.Hint(hintRepeats)
	}
	if patch.Get(patchDirective) != nil {
		return err.Hint("if the mapping is new, set options.create")
	}
	return err.Hint("if the mapping is new, put $patch: add in it, or set options.create")
}

const hintRepeats = `for a name that can stand several times, make the patch a list and give its key in mergeKeys, such as "@"`

// isAnotherBlock reports whether a block that stands once goes by other
// arguments, or another name or id, than the patch's mapping.
func isAnotherBlock(old, patch *tree.Node) bool {
	return old.Repeatable() && slices.ContainsFunc([]string{"@", "@name", "@id"}, func(key string) bool {
		have := old.AsMapping().Get(key)
		return have != nil && patch.Get(key) != nil && have.Text() != patch.Get(key).Text()
	})
}

// removal reports a removal at a position. Explain is nil if it found something.
func (o Options) removal(at *position, explain func() *problem.Error) {
	if o.Removed == nil || at.isOurs {
		return
	}
	removal := Removal{Path: at.path()}
	if explain != nil {
		removal.Explain = func() *problem.Error { return explain().Under(at.parent.path()) }
	}
	o.Removed(removal)
}

// removeKey reports the removal of a key from a mapping.
func (o Options) removeKey(in *tree.Node, at *position) {
	if in.Get(at.key) != nil {
		o.removal(at, nil)
		return
	}
	o.removal(at, func() *problem.Error {
		err := problem.NoKey(at.key, problem.Key, in)
		err.Cause = problem.Textf("the patch removes %s, and there is no such key", problem.Shorten(problem.Key(at.key)))
		return err
	})
}
