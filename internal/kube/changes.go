package kube

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// A rule returns the value that is to stand where a patch has turned old into
// value. Old is nil if the place is new.
type rule func(s Schema, old, value *tree.Node) (*tree.Node, error)

// applyToChanges applies the rule to each node that differs from old, outermost
// first, and quotes the keys that need it. It runs after every entry, so it
// skips a child that is the very same node, and copies only what it changes.
func (s Schema) applyToChanges(old, value *tree.Node, apply rule) (*tree.Node, error) {
	if old == value || value == nil {
		return value, nil
	}
	value, err := apply(s, old, value)
	if err != nil {
		return nil, err
	}
	results := map[int]*tree.Node{}
	var keysToQuote []int
	before := oldChildren{parent: old}
	for i, child := range value.ChangedSince(old) {
		was := before.find(i, child)
		if was == child.Value {
			continue
		}
		result, err := s.below(child.Key, child.Value).applyToChanges(was, child.Value, apply)
		if err != nil {
			return nil, problem.UnderChild(err, value, i)
		}
		if result != child.Value {
			results[i] = result
		}
		// Every key of a resource is a string, whatever its kind.
		if child.BareKey && s.field.typ != "" && mayBeRetyped(child.Key) {
			keysToQuote = append(keysToQuote, i)
		}
	}
	return quoteKeys(value.Edit(results, nil), keysToQuote), nil
}

// Edit is a value before and after a patch, and where it stands.
type Edit struct {
	Schema Schema
	// Old is nil if the value is new.
	Old, New *tree.Node
	// Step leads here from Above, which is nil at the root of a document.
	Step  selector.Step
	Above *Edit
}

// EachMapping calls visit with each mapping at or below e that the patch has changed
// or added, outermost first, and with the keys that it has gained.
func (e *Edit) EachMapping(visit func(mapping *Edit, added []tree.Child)) {
	if e.Old == e.New || e.New.Len() == 0 && e.Old.Len() == 0 {
		return
	}
	var added []tree.Child
	var below []*Edit
	before := oldChildren{parent: e.Old.AsMapping()}
	if e.New.Kind() == tree.List {
		before.parent = e.Old.AsList()
	}
	for i, child := range e.New.ChangedSince(e.Old) {
		was, step := before.find(i, child), selector.ItemStep(i)
		if e.New.Kind() == tree.Mapping {
			step = selector.KeyStep(child.Key)
			if was == nil {
				added = append(added, child)
			}
		}
		if was != child.Value && !child.Value.Kind().IsScalar() {
			below = append(below, &Edit{e.Schema.below(child.Key, child.Value), was, child.Value, step, e})
		}
	}
	if e.New.Kind() == tree.Mapping {
		visit(e, added)
	}
	for _, child := range below {
		child.EachMapping(visit)
	}
}

func quoteKeys(mapping *tree.Node, indexes []int) *tree.Node {
	if len(indexes) == 0 {
		return mapping
	}
	children := mapping.Children()
	for _, i := range indexes {
		children[i].BareKey = false
	}
	return mapping.WithChildren(children)
}

// oldChildren finds what the children of a patched list or mapping were before.
// Patches mostly keep the order, so it first tries the place that follows from
// the last child that it found.
type oldChildren struct {
	parent *tree.Node
	// shift is how much further on that last child stood.
	shift int
	// scans counts the searches through a whole list. After a few, byOrigin takes over.
	scans    int
	byOrigin map[*tree.Node]int
}

// find returns the old value of the child at index i, or nil.
func (o *oldChildren) find(i int, child tree.Child) *tree.Node {
	at := i + o.shift
	if at >= o.parent.Len() || !o.isSame(o.parent.Child(at), child) {
		at = o.search(i, child)
	}
	switch {
	case at >= 0:
		o.shift = at - i
		return o.parent.Child(at).Value
	case o.parent.Kind() == tree.List && i < o.parent.Len():
		return o.parent.Child(i).Value // A patch that restates a list has all new items.
	}
	return nil
}

// isSame tells a mapping's entry by its key, and a list's item by its origin,
// which holds across insertions.
func (o *oldChildren) isSame(old, child tree.Child) bool {
	if o.parent.Kind() == tree.List {
		return old.Value == child.Value || old.Origin() == child.Origin()
	}
	return old.Key == child.Key
}

// search returns the old index of the child at index i, or -1.
func (o *oldChildren) search(i int, child tree.Child) int {
	const mostScans = 4
	switch {
	case o.parent.Kind() != tree.List:
		at, _ := o.parent.Find(child.Key)
		return at
	case o.scans == 0 && i >= o.parent.Len():
		return -1 // All old items were in their places, so this one was appended.
	case o.scans < mostScans:
		o.scans++
		for at, old := range o.parent.All() {
			if o.isSame(old, child) {
				return at
			}
		}
		return -1
	case o.byOrigin == nil:
		o.byOrigin = make(map[*tree.Node]int, o.parent.Len())
		for at, old := range o.parent.All() {
			o.byOrigin[old.Origin()] = at
		}
	}
	if at, ok := o.byOrigin[child.Origin()]; ok {
		return at
	}
	return -1
}
