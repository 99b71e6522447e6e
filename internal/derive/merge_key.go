package derive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// mergeKey has the keys to each of the fields that together identify an item. With none, its whole value does.
type mergeKey [][]string

// withoutSecrecy returns a list whose items have names even if it is in a Secret. A path never
// names such an item, but a patch that merges by its fields is safer than one that goes by index.
func withoutSecrecy(list *view.Node) *view.Node {
	if list.Secrecy() == tree.Public {
		return list
	}
	return view.Raw(list.Stored().AsList())
}

// keysOf returns the merge keys that tell an item from the others of its list, the best first.
func keysOf(item *view.Node) []mergeKey {
	var all []mergeKey
	for step := range item.Names() {
		var k mergeKey
		for _, field := range step.Match {
			k = append(k, field.Keys)
		}
		if item.Kind() == tree.Mapping {
			all = append(all, k)
		}
	}
	return all
}

// bestKeyOf returns the first of them, or no key if there is none.
func bestKeyOf(item *view.Node) mergeKey {
	if keys := keysOf(item); len(keys) > 0 {
		return keys[0]
	}
	return nil
}

// orWhole returns no key for an item that has none of the fields. A patch finds that one by its whole value.
func (k mergeKey) orWhole(item *view.Node) mergeKey {
	if slices.ContainsFunc(k, func(keys []string) bool { return item.Stored().Get(keys...) != nil }) {
		return k
	}
	return nil
}

// textIn returns an item's identity, or "" if it lacks one of the fields.
func (k mergeKey) textIn(item *view.Node) string {
	if len(k) == 0 {
		return strconv.FormatUint(tree.Hash(item.Stored()), 36)
	}
	texts := make([]string, len(k))
	for i, keys := range k {
		if texts[i] = view.NameIn(item.Stored(), keys); texts[i] == "" {
			return ""
		}
	}
	return strings.Join(texts, "\n")
}

func (k mergeKey) stepTo(item *view.Node) selector.Step {
	step := selector.ItemStep(item.Index())
	for _, keys := range k {
		step.Match = append(step.Match, selector.Field{Keys: keys, Value: view.NameIn(item.Stored(), keys)})
	}
	return step
}

// nameOf returns as much of an item as identifies it in a patch.
func (k mergeKey) nameOf(item *view.Node) *tree.Node {
	if len(k) == 0 {
		return spell(item)
	}
	return k.withName(nil, item)
}

// withName returns the patch of an item with the fields that identify it in front.
func (k mergeKey) withName(fields *tree.Node, item *view.Node) *tree.Node {
	named := tree.NewMapping()
	for _, keys := range k {
		field, _ := item.Find(selector.KeyPath(keys...))
		if named.Get(keys[0]) == nil {
			named = named.Set(keys[0], fields.Get(keys[0]))
		}
		named = setPath(named, keys, spell(field))
	}
	others := slices.DeleteFunc(fields.Children(), func(child tree.Child) bool { return named.Get(child.Key) != nil })
	return named.Edit(nil, others)
}

// marked puts $patch into an item that is a mapping: right after the key if the item starts with that, and else first.
func (k mergeKey) marked(item *tree.Node, how string) *tree.Node {
	if item.Kind() != tree.Mapping {
		return item
	}
	position := 0
	for position < item.Len() && slices.ContainsFunc(k, func(keys []string) bool { return keys[0] == item.Child(position).Key }) {
		position++
	}
	return item.Insert(position, directive(how))
}

func (k mergeKey) names() []string {
	if len(k) == 0 {
		return []string{"."}
	}
	names := make([]string, len(k))
	for i, keys := range k {
		names[i] = selector.KeyPath(keys...).String()
	}
	return names
}

// spell returns the key as mergeKeys takes it.
func (k mergeKey) spell() *tree.Node {
	var fields []*tree.Node
	for _, name := range k.names() {
		fields = append(fields, tree.NewString(name))
	}
	if len(fields) == 1 {
		return fields[0]
	}
	return tree.NewList(fields...)
}
