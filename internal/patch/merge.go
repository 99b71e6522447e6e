package patch

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Merge applies a JSON Merge Patch (RFC 7396). Doc may be nil. Of the directives it knows only $patch: add.
func (o Options) Merge(doc, patch *tree.Node, schema Schema) (*tree.Node, error) {
	return o.merge(doc, rootOf(patch), schema)
}

func rootOf(patch *tree.Node) *position { return &position{patch: patch, mayBeNew: isMarked(patch)} }

// IsMark reports whether an entry of a mapping is $patch: add.
func IsMark(entry tree.Child) bool { return entry.Key == patchDirective && entry.Value.Text() == "add" }

func isMarked(patch *tree.Node) bool { return patch.Get(patchDirective).Text() == "add" }

func (o Options) merge(doc *tree.Node, at *position, schema Schema) (*tree.Node, error) {
	patch := at.patch
	switch {
	case o.keeps(doc, patch):
		return o.write(at, doc, doc), nil
	case patch.Kind() != tree.Mapping:
		return o.write(at, doc, withoutMarks(patch)), nil
	}
	m := o.newMapping(doc, at, schema)
	for _, child := range patch.All() {
		if IsMark(child) {
			continue
		}
		err := m.update(child, child.Value.Kind() == tree.Null, func(old *tree.Node, at *position) (*tree.Node, error) {
			return o.merge(old, at, schema.Below(child.Key, old))
		})
		if err != nil {
			return nil, err
		}
	}
	return m.finish(), nil
}

// write reports a value that is written whole, and returns it.
func (o Options) write(at *position, old, value *tree.Node) *tree.Node {
	if at.parent == nil || !at.parent.isIdentity(at.step.Key) {
		o.place(at, old, value)
	}
	return value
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

// changer returns what the part of the patch at a position makes of a value.
// Nil stands for a missing value, both ways.
type changer func(old *tree.Node, at *position) (*tree.Node, error)

// mapping is a mapping in the course of a merge.
type mapping struct {
	Options
	at     *position
	schema Schema
	// doc is the value that was there, and base the mapping that it counts as.
	doc, base *tree.Node
	// values has the new value at each index of base that changes, or nil to remove it.
	values map[int]*tree.Node
	added  []tree.Child
	// hasContent means that the patch has a key which does more than name an item.
	hasContent bool
}

// newMapping starts from doc, or if that is no mapping from an empty one that
// has the patch's tag and comments.
func (o Options) newMapping(doc *tree.Node, at *position, schema Schema) *mapping {
	m := &mapping{Options: o, at: at, schema: schema, doc: doc, base: doc.AsMapping(), values: map[int]*tree.Node{}}
	if m.base.Kind() != tree.Mapping {
		m.base = at.patch.WithChildren(nil)
	}
	return m
}

// update removes the key of the patch's child, or gives it what change makes of its value.
func (m *mapping) update(child tree.Child, removes bool, change changer) error {
	at, copies := m.at.atKey(m.base, child), m.base.FindAll(child.Key)
	old := m.base.Get(child.Key)
	m.hasContent = m.hasContent || !m.at.isIdentity(child.Key)
	switch {
	case m.IfAbsent && removes:
		return nil
	case m.IfAbsent && (len(copies) > 1 || old == nil && m.schema.Excludes(child.Key, m.base)):
		m.place(at, m.base, m.base)
		return nil
	case len(copies) > 1 && !removes && (m.Layout == nil || !m.Layout.HoldsLabels(m.at.keys())):
		return problem.RepeatedKey(m.base, child.Key)
	}
	for _, i := range copies {
		if _, isDone := m.values[i]; isDone {
			return problem.New("the patch has %s twice, in two spellings that this format reads alike", problem.Key(child.Key))
		}
		m.values[i] = nil
	}
	var value *tree.Node
	var err error
	switch key := blockKey(old, child.Value); {
	case key != "" && (m.PicksBlocks || isMarked(child.Value)):
		value, err = m.mergeBlock(old, key, at, removes, change)
	case removes:
		m.removeKey(at)
	default:
		if err := m.checkKind(at, m.schema); err != nil {
			return err
		}
		value, err = change(old, at)
	}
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

// finish returns the merged mapping. One of the patch that holds no value is a place itself.
func (m *mapping) finish() *tree.Node {
	result := m.base.Edit(m.values, m.added)
	if result == m.base && m.doc.AsMapping().Kind() == tree.Mapping {
		result = m.doc
	}
	if !m.hasContent && m.at.parent != nil {
		m.place(m.at, m.doc, result)
	}
	return result
}
