package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// position is how far a merge has gone, in the document and in the patch.
type position struct {
	parent *position
	// step leads here from in, which is a mapping or a list of the document.
	step selector.Step
	in   *tree.Node
	// patchSteps lead from the parent's part of the patch to patch, which is this one's.
	patchSteps selector.Path
	patch      *tree.Node
	// key is that of the list, if the position is an item.
	key Key
	// takesNoStep means that the document's path ends at the parent: the item is
	// missing, or is the value of a name that stands once.
	takesNoStep bool
	// mayBeNew means that $patch: add stands here or above.
	mayBeNew bool
	// isReported means that a sign here or above has said that all this is new.
	isReported bool
}

func (p *position) below(step selector.Step, in, patch *tree.Node, patchSteps ...selector.Step) *position {
	return &position{
		parent: p, step: step, in: in, patch: patch, patchSteps: patchSteps,
		mayBeNew: p.mayBeNew || isMarked(patch), isReported: p.isReported,
	}
}

// atKey returns the position of an entry of the patch's mapping. In is the document's.
func (p *position) atKey(in *tree.Node, entry tree.Child) *position {
	step := selector.KeyStep(entry.Key)
	if in.IgnoresCase() && in.Get(entry.Key) != nil {
		step.Key = in.Child(in.FindAll(entry.Key)[0]).Key
	}
	return p.below(step, in, entry.Value, selector.KeyStep(entry.Key))
}

// atItem returns the position of an item of the patch, which is about the item of
// the list at an index, or about none if that is negative.
func (p *position) atItem(l *items, index int, id, item *tree.Node, patchSteps ...selector.Step) *position {
	at := p.below(selector.ItemStep(index, nameOf(id)...), l.old, item, patchSteps...)
	at.key = l.key
	at.takesNoStep = index < 0 || index == 0 && l.standsOnce
	return at
}

// nameOf returns an item's identity as the fields of a path.
func nameOf(id *tree.Node) []selector.Field {
	var name []selector.Field
	for _, field := range id.All() {
		one := selector.Field{Value: field.Value.Text()}
		if !field.Value.Kind().IsScalar() {
			return nil
		}
		if hasFields(id) {
			one.Keys = strings.Split(field.Key, ".")
		}
		name = append(name, one)
	}
	return name
}

// isIdentity reports whether a key of the item at the position only says which item is meant.
func (p *position) isIdentity(key string) bool {
	isField := func(field []string) bool { return len(field) == 1 && field[0] == key }
	return slices.ContainsFunc(p.key.Fields, isField) || key != "" && key == p.key.Further
}

// fromRoot returns the positions that lead here, without the root.
func (p *position) fromRoot() []*position {
	var all []*position
	for ; p.parent != nil; p = p.parent {
		all = append(all, p)
	}
	slices.Reverse(all)
	return all
}

// keys returns the keys that lead here. That of an item is empty.
func (p *position) keys() []string {
	var keys []string
	for _, at := range p.fromRoot() {
		keys = append(keys, at.step.Key)
	}
	return keys
}

// way returns the path in the document, and the collection in which each step is taken.
func (p *position) way() (selector.Path, []*tree.Node) {
	var path selector.Path
	var way []*tree.Node
	for _, at := range p.fromRoot() {
		if !at.takesNoStep {
			path = append(path, at.step)
			way = append(way, at.in)
		}
	}
	return path, way
}

func (p *position) inPatch() selector.Path {
	var path selector.Path
	for _, at := range p.fromRoot() {
		path = append(path, at.patchSteps...)
	}
	return path
}

// text spells the position as the patch names it, which is the same for every document.
func (p *position) text() problem.Text {
	var path selector.Path
	for _, at := range p.fromRoot() {
		step := at.step
		if step.IsItem && len(at.patchSteps) > 0 {
			step.Index = at.patchSteps[len(at.patchSteps)-1].Index
		}
		path = append(path, step)
	}
	return path.Text()
}
