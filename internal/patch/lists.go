package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Key says what identifies an item of a list.
type Key struct {
	// Fields are the paths to the identifying fields. With none, it is the item itself.
	Fields [][]string
	// Further is a field that tells items with the same Fields apart, and that a
	// patch may leave out if only one fits or one has the value Default.
	Further, Default string
	// Defaults holds, by its name, the value of a field that an item may leave out.
	Defaults map[string]*tree.Node
	// Required means that each item of a patch must have the key.
	Required bool
}

// of returns the identity of an item. An item without the key has only itself.
func (k Key) of(item *tree.Node) (id *tree.Node, keyed bool) {
	var values []tree.Child
	for _, field := range k.Fields {
		name, value := strings.Join(field, "."), item.Get(field...)
		if value.Kind() == tree.Null {
			value = k.Defaults[name]
		}
		if value.Kind() != tree.Null {
			values = append(values, tree.Child{Key: name, Value: value})
		}
	}
	if len(values) == 0 {
		return tree.NewList(item), false
	}
	return tree.NewMapping(values...), true
}

func (k Key) further(item *tree.Node) string {
	if value := item.Get(k.Further); value.Kind() != tree.Null {
		return value.Text()
	}
	return k.Default
}

// listDirective returns the $patch of an item that has nothing else, and so
// speaks for its whole list.
func listDirective(item *tree.Node) string {
	if item.Kind() == tree.Mapping && item.Len() == 1 {
		return item.Get(patchDirective).Text()
	}
	return ""
}

func (s Strategic) list(doc, patch *tree.Node, schema Schema) (*tree.Node, error) {
	key, keyed := s.Keys[patch]
	if !keyed {
		key, keyed = schema.ListKey()
	}
	replaces, deletes, merges := false, false, false
	for i, item := range patch.All() {
		how, err := directive(item.Value)
		if err != nil {
			return nil, problem.UnderIndex(err, i)
		}
		replaces = replaces || listDirective(item.Value) == "replace"
		merges = merges || listDirective(item.Value) == "merge"
		if deletes = deletes || how == "delete"; keyed && listDirective(item.Value) == "delete" {
			return nil, problem.New("an item of the patch is only $patch: delete, and does not say which item to delete").
				Hint("give it the list's key, or set the whole list to null")
		}
	}
	switch {
	case replaces:
		return literal(patch)
	case keyed:
		return s.mergeItems(doc, patch, key, schema)
	case deletes || merges:
		return nil, problem.New("the patch has a $patch directive for items of a list that has no key").Hint("%s", suggestKeys(doc, patch))
	}
	result, err := literal(patch)
	if err != nil || !s.InString || doc.Kind() != tree.List {
		return result, err
	}
	if dropped := countDropped(doc, result); dropped > 0 {
		return nil, problem.New("this list has no key, so the patch would replace it and drop %d of its %s",
			dropped, problem.Count(doc.Len(), "item")).Hint("%s", suggestKeys(doc, patch)).
			Hint("to replace it on purpose, add the item {$patch: replace} or use type: merge")
	}
	return result, nil
}

// countDropped counts the mappings of old that are not in result.
func countDropped(old, result *tree.Node) int {
	kept, dropped := map[uint64]bool{}, 0
	for _, item := range result.All() {
		kept[tree.Hash(item.Value)] = true
	}
	for _, item := range old.All() {
		if item.Value.Kind() == tree.Mapping && !kept[tree.Hash(item.Value)] {
			dropped++
		}
	}
	return dropped
}

// suggestKeys names a field of the patch's items that tells the old items apart.
func suggestKeys(doc, patch *tree.Node) string {
	const advice = "to merge it item by item, give its key in mergeKeys"
	for _, item := range patch.All() {
		for _, field := range item.Value.All() {
			seen := map[string]bool{}
			for _, old := range doc.All() {
				if value := old.Value.Get(field.Key); value != nil && value.Kind().IsScalar() {
					seen[value.Text()] = true
				}
			}
			if len(seen) > 0 && len(seen) == doc.Len() {
				return advice + "; " + problem.Key(field.Key) + " tells its items apart"
			}
		}
		if item.Value.Len() > 0 {
			break
		}
	}
	return advice
}

// items is a keyed list in the course of a merge.
type items struct {
	key Key
	// children has a nil value where an item is removed.
	children []tree.Child
	byID     map[uint64][]int
}

func (l *items) add(child tree.Child) {
	id, _ := l.key.of(child.Value)
	l.byID[tree.Hash(id)] = append(l.byID[tree.Hash(id)], len(l.children))
	l.children = append(l.children, child)
}

// find returns the indexes of the items that an item of the patch fits.
func (l *items) find(item, id *tree.Node) []int {
	var fits []int
	for _, i := range l.byID[tree.Hash(id)] {
		if old := l.children[i].Value; old != nil {
			if oldID, _ := l.key.of(old); tree.Equal(oldID, id) {
				fits = append(fits, i)
			}
		}
	}
	if l.key.Further == "" || len(fits) == 1 && item.Get(l.key.Further) == nil {
		return fits
	}
	exact := slices.DeleteFunc(slices.Clone(fits), func(i int) bool {
		return l.key.further(l.children[i].Value) != l.key.further(item)
	})
	if len(exact) == 0 && item.Get(l.key.Further) == nil && l.key.Default == "" {
		return fits
	}
	return exact
}

func (s Strategic) mergeItems(doc, patch *tree.Node, key Key, schema Schema) (*tree.Node, error) {
	l := items{key: key, byID: map[uint64][]int{}}
	if doc.Kind() != tree.List {
		doc = patch.WithChildren(nil)
	}
	for _, child := range doc.All() {
		l.add(child)
	}
	for _, child := range patch.All() {
		item := child.Value
		if listDirective(item) != "" {
			continue
		}
		bare, err := literal(item.Set(patchDirective, nil))
		if err != nil {
			return nil, err
		}
		id, keyed := key.of(bare)
		fits := l.find(item, id)
		switch {
		case !keyed && Deletes(item):
			for _, i := range fits {
				l.children[i].Value = nil
			}
		case !keyed:
			if len(fits) == 0 {
				l.add(tree.Child{Value: bare})
			}
		case len(fits) > 1:
			return nil, problem.New("the patch's item with %s fits %d items of the list", describeID(id), len(fits)).
				Hint("give mergeKeys a list of fields that tells them apart, or pick one in into")
		default:
			if err := s.mergeItem(&l, fits, item, schema); err != nil {
				return nil, problem.From(err).Under(problem.Textf("[%s]", describeID(id)))
			}
		}
	}
	return doc.WithChildren(present(l.children)), nil
}

// mergeItem patches the item that fits, or appends one if none does.
func (s Strategic) mergeItem(l *items, fits []int, item *tree.Node, schema Schema) error {
	var old *tree.Node
	if len(fits) > 0 {
		old = l.children[fits[0]].Value
	}
	value, err := s.Apply(old, item, schema.Below("", old))
	switch {
	case err != nil:
		return err
	case old != nil:
		l.children[fits[0]] = l.children[fits[0]].With(value)
	case value != nil:
		l.add(tree.Child{Value: value})
	}
	return nil
}

func describeID(id *tree.Node) problem.Text {
	var text problem.Text
	for i, field := range id.All() {
		one := problem.Textf("%s=%s", field.Key, problem.Value(problem.Shorten(field.Value.Text())))
		if i > 0 {
			one = problem.Textf("%s, %s", text, one)
		}
		text = one
	}
	return text
}
