package lines

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Group turns the entries of a body, in the file's order, into the children of
// its mapping: one for each name, in the order in which the names first stand.
// A name that stands once holds its value, and one that stands several times a
// list of them. Either is marked repeatable. For each child, members has the
// indexes of its entries.
func Group(entries []tree.Child) (children []tree.Child, members [][]int) {
	childOf := make(map[string]int, len(entries))
	for i, entry := range entries {
		at, seen := childOf[entry.Key]
		if !seen {
			at = len(children)
			childOf[entry.Key] = at
			children = append(children, entry)
			members = append(members, nil)
		}
		members[at] = append(members[at], i)
	}
	for at, indexes := range members {
		first := children[at].Value
		if len(indexes) == 1 {
			children[at].Value = first.AsRepeatable()
			continue
		}
		items := make([]tree.Child, len(indexes))
		for item, i := range indexes {
			items[item].Value = entries[i].Value
		}
		children[at].Value = tree.New(tree.Spec{Kind: tree.List, Line: first.Line(), Repeatable: true, Children: items})
	}
	return children, members
}

// Items returns the values that a name is to stand with: the items of a list,
// or else the one value. The items of a copy are copies.
func Items(value *tree.Node) []*tree.Node {
	if value.Kind() != tree.List {
		return []*tree.Node{value}
	}
	items := make([]*tree.Node, value.Len())
	for i, item := range value.All() {
		items[i] = item.Value
		if value.IsCopy() {
			items[i] = item.Value.AsCopy()
		}
	}
	return items
}

// AlignItems is [splice.Align] for the values of a repeatable name, where
// either side may be a list or one value. An old index counts among Items(old).
//
// It is an error if a patch has put one value in the place of several, since
// its author most likely knew of only one.
func AlignItems(old *tree.Node, want tree.Child) ([]splice.Pair, error) {
	if want.Value.Kind() != tree.List {
		if old.Kind() != tree.List {
			return []splice.Pair{{Old: 0, Child: want}}, nil
		}
		if want.Origin() == old.Origin() {
			return nil, oneOverSeveral(old)
		}
		return splice.Align(old, tree.NewList(want.Value)), nil
	}
	if old.Kind() == tree.List {
		return splice.Align(old, want.Value), nil
	}
	// The list of one was made for the patch, so only its item tells an edit from a restatement.
	list := tree.NewList(old)
	items := want.Value.Children()
	if slices.ContainsFunc(items, func(item tree.Child) bool { return item.Origin() == old.Origin() }) {
		return splice.Align(list, list.WithChildren(items)), nil
	}
	return splice.Align(list, want.Value), nil
}

func oneOverSeveral(old *tree.Node) error {
	const most = 12
	err := problem.New("the name stands %d times, and one value would replace them all", old.Len())
	for _, item := range Items(old)[:min(old.Len(), most)] {
		if item.Line() == 0 {
			err = err.Hint("from an earlier entry: %s", describeItem(item))
		} else {
			err = err.Hint("line %d: %s", item.Line(), describeItem(item))
		}
	}
	if old.Len() > most {
		err = err.Hint("and %d more", old.Len()-most)
	}
	return err.Hint("select one by its index or with a filter, or give a list to replace them all")
}

// describeItem words a value, or a block by its first entry, which mostly names it.
func describeItem(item *tree.Node) problem.Text {
	if item.Kind() != tree.Mapping || item.Len() == 0 || !item.Child(0).Value.Kind().IsScalar() {
		return problem.Describe(item)
	}
	first := item.Child(0)
	shown := problem.Textf("a mapping with %s=%s", problem.Shorten(first.Key), problem.Shorten(first.Value.Text()))
	return problem.Either(shown.Words(tree.Public), tree.Mapping.String())
}

// Collapse returns a repeatable name's value as it reads back: a list of one is
// its item, and an empty list is nil, since the name is gone.
func Collapse(value *tree.Node) *tree.Node {
	switch {
	case value.Kind() != tree.List || value.Len() > 1:
		return value
	case value.Len() == 1:
		return value.Child(0).Value
	}
	return nil
}

// CollapseAll applies [Collapse] to every name at every depth. It is for a
// format's Normalize; its Edits needs the lists as the patch left them.
func CollapseAll(n *tree.Node) *tree.Node {
	if n.Kind().IsScalar() {
		return n
	}
	children := make([]tree.Child, 0, n.Len())
	for _, child := range n.All() {
		value := CollapseAll(child.Value)
		if n.Kind() == tree.Mapping {
			value = Collapse(value)
		}
		if value != nil {
			children = append(children, child.With(value))
		}
	}
	return n.WithChildren(children)
}
