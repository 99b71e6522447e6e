package patch

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Merge applies a JSON Merge Patch (RFC 7396). Doc may be nil. Of the directives it knows only $patch: add.
func (o Options) Merge(doc, patch *tree.Node) (*tree.Node, error) {
	return o.merge(doc, patch, &position{})
}

// IsMark reports whether an entry of a mapping is $patch: add.
func IsMark(entry tree.Child) bool { return entry.Key == patchDirective && entry.Value.Text() == "add" }

func isMarked(patch *tree.Node) bool { return patch.Get(patchDirective).Text() == "add" }

func (o Options) merge(doc, patch *tree.Node, at *position) (*tree.Node, error) {
	switch {
	case o.keeps(doc, patch):
		return doc, nil
	case patch.Kind() != tree.Mapping:
		return withoutMarks(patch), nil
	}
	at.isOurs = at.isOurs || isMarked(patch)
	m := o.newMapping(doc, patch, at)
	for _, child := range patch.All() {
		if IsMark(child) {
			continue
		}
		err := m.update(child, child.Value.Kind() == tree.Null, func(old *tree.Node, at *position) (*tree.Node, error) {
			return o.merge(old, child.Value, at)
		})
		if err != nil {
			return nil, err
		}
	}
	return m.node(), nil
}

// keeps reports whether IfAbsent leaves a value as it is, because it is there
// and the patch cannot go into it.
func (o Options) keeps(doc, patch *tree.Node) bool {
	if !o.IfAbsent || doc == nil {
		return false
	}
	isMapping := doc.Kind() == tree.Null || doc.AsMapping().Kind() == tree.Mapping
	return patch.Kind() != tree.Mapping || !isMapping
}

func withoutMarks(patch *tree.Node) *tree.Node {
	values := map[int]*tree.Node{}
	for i, child := range patch.All() {
		if IsMark(child) {
			values[i] = nil
		} else if child.Value.Len() > 0 {
			values[i] = withoutMarks(child.Value)
		}
	}
	return patch.Edit(values, nil)
}

// mapping is a mapping in the course of a merge.
type mapping struct {
	Options
	at *position
	// doc is the value that was there, and base the mapping that it counts as.
	doc, base *tree.Node
	// values has the new value at each index of base that changes, or nil to remove it.
	values map[int]*tree.Node
	added  []tree.Child
}

// newMapping starts from doc, or if that is no mapping from an empty one that
// has the patch's tag and comments.
func (o Options) newMapping(doc, patch *tree.Node, at *position) *mapping {
	m := &mapping{Options: o, at: at, doc: doc, base: doc.AsMapping(), values: map[int]*tree.Node{}}
	if m.base.Kind() != tree.Mapping {
		m.base = patch.WithChildren(nil)
	}
	return m
}

// update removes the key of the patch's child, or gives it what change makes of
// its value. Nil stands for a missing key, both ways.
func (m *mapping) update(child tree.Child, removes bool, change func(old *tree.Node, at *position) (*tree.Node, error)) error {
	at, copies := m.at.below(child.Key, nil), m.base.FindAll(child.Key)
	switch {
	case m.IfAbsent && (removes || len(copies) > 1):
		return nil
	case len(copies) > 1 && !removes && (m.Layout == nil || !m.Layout.HoldsLabels(m.at.keys())):
		return problem.RepeatedKey(m.base, child.Key)
	}
	for _, i := range copies {
		m.values[i] = nil
	}
	if removes {
		m.removeKey(m.base, at)
		return nil
	}
	if err := m.checkMapping(m.base, at, child.Value); err != nil {
		return err
	}
	value, err := change(m.base.Get(child.Key), at)
	switch {
	case err != nil:
		return problem.UnderKey(err, child.Key)
	case len(copies) > 0:
		m.values[copies[0]] = value
	case value != nil:
		m.added = append(m.added, tree.Child{Key: child.Key, BareKey: child.BareKey, Value: value})
	}
	return nil
}

func (m *mapping) node() *tree.Node {
	result := m.base.Edit(m.values, m.added)
	if result == m.base && m.doc.AsMapping().Kind() == tree.Mapping {
		return m.doc
	}
	return result
}

// AsText returns a patch with its numbers and booleans as the strings that spell
// them, for a document in which every value is text.
func AsText(patch *tree.Node) *tree.Node {
	if kind := patch.Kind(); kind == tree.Number || kind == tree.Bool {
		return tree.New(tree.Spec{Kind: tree.String, Text: patch.Text(), Tag: patch.Tag()}).WithSecrecy(patch.Secrecy())
	}
	if patch.Len() == 0 {
		return patch
	}
	children := patch.Children()
	for i, child := range children {
		children[i] = child.With(AsText(child.Value))
	}
	return patch.WithChildren(children)
}
