package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Key says what identifies an item of a list. The zero value makes that the item itself.
type Key struct {
	// Fields are the paths to the identifying fields.
	Fields [][]string
	// Further is a field that tells items with the same Fields apart, and that a
	// patch may leave out if only one fits or one has the value Default.
	Further, Default string
	// Defaults holds, by its name, the value of a field that an item may leave out.
	Defaults map[string]*tree.Node
	// Required means that each item of a patch must have the key.
	Required bool
	// Flag means that an item goes by its text up to the first =, as --flag=value does.
	Flag bool
}

// name is the same for two keys that give items the same identities.
func (k Key) name() string {
	name := fmt.Sprintf("key %q %t", k.Fields, k.Flag)
	for _, field := range k.Fields {
		name += " " + k.Defaults[strings.Join(field, ".")].Text()
	}
	return name
}

// idOf returns the identity of an item: a mapping of its key's fields, or else a
// list of the one value that stands for it.
func (k Key) idOf(item *tree.Node) *tree.Node {
	if k.Flag && item.Kind().IsScalar() {
		flag, _, _ := strings.Cut(item.Text(), "=")
		return tree.NewList(tree.NewString(flag))
	}
	var values []tree.Child
	for _, field := range k.Fields {
		name, value := strings.Join(field, "."), item.AsMapping().Get(field...)
		if value.Kind() == tree.Null {
			value = k.Defaults[name]
		}
		if value.Kind() != tree.Null {
			values = append(values, tree.Child{Key: name, Value: value})
		}
	}
	if len(values) == 0 {
		return tree.NewList(item)
	}
	return tree.NewMapping(values...)
}

func hasFields(id *tree.Node) bool { return id.Kind() == tree.Mapping }

// lacking returns the first field of the key that an identity does not have, or "".
func (k Key) lacking(id *tree.Node) string {
	for _, field := range k.Fields {
		if name := strings.Join(field, "."); id.Get(name) == nil {
			return name
		}
	}
	return ""
}

func (k Key) further(item *tree.Node) string {
	if value := item.Get(k.Further); value.Kind() != tree.Null {
		return value.Text()
	}
	return k.Default
}

// describeID spells an identity as a filter would: name=web, or =-v for an item without fields.
func describeID(id *tree.Node) problem.Text {
	var text problem.Text
	for i, field := range id.All() {
		value := problem.Textf("%s", problem.Value(problem.Shorten(field.Value.Text())))
		if !field.Value.Kind().IsScalar() {
			value = problem.Fixed("(" + field.Value.Kind().String() + ")")
		}
		one := problem.Textf("%s=%s", field.Key, value)
		if i > 0 {
			one = problem.Textf("%s, %s", text, one)
		}
		text = one
	}
	return text
}

// items is a keyed list in the course of a merge. Its indexes go on past the old
// items into the added ones.
type items struct {
	key   Key
	old   *tree.Node
	index tree.Index
	// values has the new value of each old item that changes, or nil to remove it.
	values    map[int]*tree.Node
	added     []*tree.Node
	addedByID map[string][]int
	// standsOnce means that the list is the one value of a name that may stand several times.
	standsOnce bool
}

func newItems(old *tree.Node, key Key) *items {
	l := &items{key: key, old: old.AsList(), standsOnce: old.Repeatable() && old.Kind() != tree.List, values: map[int]*tree.Node{}, addedByID: map[string][]int{}}
	l.index = tree.Index{Name: key.name(), Texts: func(item tree.Child, found func(string)) { found(hashText(key.idOf(item.Value))) }}
	return l
}

func hashText(id *tree.Node) string { return strconv.FormatUint(tree.Hash(id), 36) }

// get returns the item at an index as it is by now, or nil if it was removed.
func (l *items) get(i int) *tree.Node {
	if i >= l.old.Len() {
		return l.added[i-l.old.Len()]
	}
	if value, changed := l.values[i]; changed {
		return value
	}
	return l.old.Child(i).Value
}

func (l *items) set(i int, item *tree.Node) {
	if i >= l.old.Len() {
		l.added[i-l.old.Len()] = item
	} else {
		l.values[i] = item
	}
}

func (l *items) add(item *tree.Node) {
	id := hashText(l.key.idOf(item))
	l.addedByID[id] = append(l.addedByID[id], l.old.Len()+len(l.added))
	l.added = append(l.added, item)
}

// find returns the indexes of the items that an item of the patch fits.
func (l *items) find(item *tree.Node) []int {
	id := l.key.idOf(item)
	hash := hashText(id)
	fits := slices.DeleteFunc(append(l.old.Search(l.index, hash), l.addedByID[hash]...), func(i int) bool {
		return l.get(i) == nil || !tree.Equal(l.key.idOf(l.get(i)), id)
	})
	namesFurther := item.Get(l.key.Further) != nil
	if l.key.Further == "" || len(fits) == 1 && !namesFurther {
		return fits
	}
	exact := slices.DeleteFunc(slices.Clone(fits), func(i int) bool { return l.key.further(l.get(i)) != l.key.further(item) })
	if len(exact) == 0 && !namesFurther && l.key.Default == "" {
		return fits
	}
	return exact
}

// indexFor returns the index of the first item that fits, or else that of the next new one.
func (l *items) indexFor(fits []int) int {
	if len(fits) > 0 {
		return fits[0]
	}
	return l.old.Len() + len(l.added)
}

// countAdded counts the new items that have not been removed again.
func (l *items) countAdded() int {
	return len(slices.DeleteFunc(slices.Clone(l.added), func(item *tree.Node) bool { return item == nil }))
}

func (l *items) node() *tree.Node {
	var added []tree.Child
	for _, item := range l.added {
		if item != nil {
			added = append(added, tree.Child{Value: item})
		}
	}
	return l.old.Edit(l.values, added)
}

// inFull returns the old items with the further field as a part of their key, if an item of the patch gives it.
func (l *items) inFull(item *tree.Node) *items {
	if item.Get(l.key.Further) == nil {
		return l
	}
	fields := append(slices.Clip(l.key.Fields), []string{l.key.Further})
	return newItems(l.old, Key{Fields: fields, Defaults: map[string]*tree.Node{l.key.Further: tree.NewString(l.key.Default)}})
}

// hintChoices adds to err the identities that the old items have, nearest to id first.
func (l *items) hintChoices(err *problem.Error, id, former *tree.Node) *problem.Error {
	if l.old.Len() == 0 {
		return err.Hint("the list is empty or missing")
	}
	spell := func(id *tree.Node) string { return strings.TrimPrefix(describeID(id).Words(tree.Public), "=") }
	// Nearness goes by the values alone, since all items share the names of the fields.
	values := func(id *tree.Node) string {
		var texts []string
		for _, field := range id.All() {
			texts = append(texts, field.Value.Text())
		}
		return strings.Join(texts, " ")
	}
	var there []string
	spelled := map[string]string{}
	for _, item := range l.old.All() {
		if other := l.key.idOf(item.Value); hasFields(other) == hasFields(id) && values(other) != "" {
			there = append(there, values(other))
			spelled[values(other)] = spell(other)
		}
	}
	if len(there) == 0 && hasFields(id) {
		return err.Hint("no item has that field at all")
	}
	var before []string
	for _, item := range former.AsList().All() {
		before = append(before, values(l.key.idOf(item.Value)))
	}
	choices := problem.Choices(problem.Meant(values(id), there, before), there, "the items are", func(choice string) string { return spelled[choice] })
	return err.Hint("%s", problem.Either(choices, ""))
}
