package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

const (
	patchDirective  = "$patch"
	retainDirective = "$retainKeys"
	deletePrefix    = "$deleteFromPrimitiveList/"
	orderPrefix     = "$setElementOrder/"
)

// Schema tells what is known of the place that a patch has come to.
type Schema interface {
	// Below returns the schema of a child, given its value in the document. A
	// list's item has an empty key.
	Below(key string, value *tree.Node) Schema
	// ListKey returns the key of the list here, if it has one.
	ListKey() (Key, bool)
	// Atomic reports whether the mapping or list here is replaced as a whole.
	Atomic() bool
	// Declares reports whether the mapping here has the key by its type, so that it is no typo.
	Declares(key string) bool
	// DeclaresAll reports whether the mapping here can have no other keys than those that it declares.
	DeclaresAll() bool
	// Excludes reports whether the mapping here has another key that cannot stand beside this one.
	Excludes(key string, mapping *tree.Node) bool
	// Arrange returns the list here with its last few items, which are new, where they take effect.
	Arrange(list *tree.Node, added int) (*tree.Node, error)
}

// Strategic applies strategic merge patches.
type Strategic struct {
	Options
	// Keys gives lists of the patch their keys, ahead of the schema. Each list is known by its Origin.
	Keys map[*tree.Node]Key
	// InferNames makes name the key of a list that has no other, if it tells the items apart.
	InferNames bool
	// Lines means that the list is the lines of a text.
	Lines bool
}

// Deletes reports whether a strategic patch removes its root.
func Deletes(patch *tree.Node) bool { return patch.Get(patchDirective).Text() == "delete" }

// Apply returns the patched document, or nil if the patch deletes it. Doc may be nil.
func (s Strategic) Apply(doc, patch *tree.Node, schema Schema) (*tree.Node, error) {
	return s.apply(doc, rootOf(patch), schema)
}

func (s Strategic) apply(doc *tree.Node, at *position, schema Schema) (*tree.Node, error) {
	switch patch := at.patch; {
	case patch.Kind() == tree.List:
		return s.list(doc, at, schema)
	case s.keeps(doc, patch):
		return s.write(at, doc, doc), nil
	case patch.Kind() == tree.Mapping:
		return s.mapping(doc, at, schema)
	case doc.Kind() == tree.List && patch.Kind() != tree.Null:
		s.checkDropped(doc, tree.NewList(patch), at, false)
	}
	return s.write(at, doc, at.patch), nil
}

// IsDirective reports whether a key of a strategic patch is an instruction.
func IsDirective(key string) bool {
	return key == patchDirective || key == retainDirective || strings.HasPrefix(key, deletePrefix) || strings.HasPrefix(key, orderPrefix)
}

// directive returns the $patch of a mapping, or "".
func directive(patch *tree.Node) (string, error) {
	value := patch.Get(patchDirective)
	if value == nil || slices.Contains([]string{"add", "delete", "replace", "merge"}, value.Text()) {
		return value.Text(), nil
	}
	return "", problem.New("$patch is %s, and must be add, delete, replace or merge", problem.Describe(value))
}

// CheckDirectives returns an error if a $patch anywhere in a strategic patch is unknown.
func CheckDirectives(patch *tree.Node) error {
	_, err := literal(patch)
	return err
}

func (s Strategic) mapping(doc *tree.Node, at *position, schema Schema) (*tree.Node, error) {
	patch := at.patch
	how, err := directive(patch)
	replaces := how == "replace" || how != "merge" && schema.Atomic()
	switch {
	case err != nil:
		return nil, err
	case s.IfAbsent && (how == "delete" || replaces && doc.Kind() != tree.Null):
		return s.write(at, doc, doc), nil
	case how == "delete":
		return s.write(at, doc, nil), nil
	case replaces:
		value, err := literal(patch)
		return s.write(at, doc, value), err
	}
	m := s.newMapping(doc, at, schema)
	for _, child := range patch.All() {
		if IsDirective(child.Key) {
			m.hasContent = m.hasContent || child.Key != patchDirective
			continue
		}
		removes := child.Value.Kind() == tree.Null || Deletes(child.Value)
		err := m.update(child, removes, func(old *tree.Node, at *position) (*tree.Node, error) {
			return s.apply(old, at, schema.Below(child.Key, old))
		})
		if err != nil {
			return nil, err
		}
	}
	return s.followDirectives(doc, m.finish(), patch, at)
}

// followDirectives carries out the directives whose values are lists, on the
// merged mapping. Old is what was there before the merge.
func (s Strategic) followDirectives(old, merged, patch *tree.Node, at *position) (*tree.Node, error) {
	// Deletions come before the order, which need not name what they remove.
	for _, prefix := range []string{deletePrefix, orderPrefix, retainDirective} {
		for _, child := range patch.All() {
			key, ok := strings.CutPrefix(child.Key, prefix)
			if !ok || !IsDirective(child.Key) {
				continue
			}
			var err error
			switch {
			case child.Value.Kind() != tree.List:
				err = problem.New("%s is %s, and must be a list", child.Key, child.Value.Kind())
			case s.IfAbsent && prefix != orderPrefix:
			case prefix == retainDirective:
				merged, err = s.retain(merged, child, at)
			case prefix == deletePrefix:
				merged, err = editList(merged, key, child.Key, func(list *tree.Node) *tree.Node {
					return s.deleteValues(list, at.below(selector.KeyStep(key), merged, child.Value, selector.KeyStep(child.Key)))
				})
			default:
				merged, err = editList(merged, key, child.Key, func(list *tree.Node) *tree.Node {
					s.place(at.below(selector.KeyStep(key), merged, child.Value, selector.KeyStep(child.Key)), nil, nil)
					return reorder(list, old.Get(key).AsList(), child.Value, s.IfAbsent)
				})
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return merged, nil
}

// editList gives the list under a key what change makes of it. The list may be missing.
func editList(mapping *tree.Node, key, directive string, change func(list *tree.Node) *tree.Node) (*tree.Node, error) {
	list := mapping.Get(key).AsList()
	if _, repeated := mapping.Find(key); repeated {
		return nil, problem.RepeatedKey(mapping, key)
	}
	if kind := list.Kind(); kind != tree.List && kind != tree.Null {
		return nil, problem.UnderKey(problem.New("%s needs a list, and this is %s", directive, kind), key)
	}
	if changed := change(list); changed != list {
		return mapping.Set(key, changed), nil
	}
	return mapping, nil
}

// deleteValues removes from a list the values that the patch has at a position.
func (s Strategic) deleteValues(list *tree.Node, at *position) *tree.Node {
	l := newItems(list, Key{})
	for i, value := range at.patch.All() {
		s.removeItems(l, l.key.idOf(value.Value), l.find(value.Value), at, value.Value, selector.ItemStep(i))
	}
	return l.node()
}

// retain follows the $retainKeys of the patch's mapping at a position.
func (s Strategic) retain(merged *tree.Node, directive tree.Child, at *position) (*tree.Node, error) {
	keys, patch := directive.Value, at.patch
	retained := map[int]bool{}
	for _, key := range keys.All() {
		for _, i := range merged.FindAll(key.Value.Text()) {
			retained[i] = true
		}
	}
	removed := map[int]*tree.Node{}
	for i, child := range merged.All() {
		if retained[i] {
			continue
		}
		if patch.Get(child.Key) != nil {
			return nil, problem.New("the patch sets %s, and its $retainKeys leaves that key out", problem.Key(child.Key))
		}
		removed[i] = nil
		s.place(at.below(selector.KeyStep(child.Key), merged, keys, selector.KeyStep(directive.Key)), child.Value, nil)
	}
	if s.Placed != nil {
		path, way := at.way()
		s.Placed(Place{Path: path, Way: way, RemovesOthers: true})
	}
	return merged.Edit(removed, nil), nil
}

// literal returns a part of the patch that replaces, without its directives.
// It is nil if that part is to be deleted.
func literal(patch *tree.Node) (*tree.Node, error) {
	if how, err := directive(patch); err != nil || how == "delete" {
		return nil, err
	}
	if patch.Len() == 0 {
		return patch, nil
	}
	values := map[int]*tree.Node{}
	for i, child := range patch.All() {
		value, err := literal(child.Value)
		if err != nil {
			return nil, problem.UnderChild(err, patch, i)
		}
		if IsDirective(child.Key) || patch.Kind() == tree.List && listDirective(child.Value) != "" {
			value = nil
		}
		values[i] = value
	}
	return patch.Edit(values, nil), nil
}
