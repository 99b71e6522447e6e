package view

import (
	"slices"

	"github.com/inlay-krm/inlay/internal/selector"
)

// Step returns the step that leads to the node from its parent. An item goes by
// its best name, and by its index only if it has none. A root has no step.
func (n *Node) Step() selector.Step {
	if n.role != item {
		return selector.Step{Key: n.storedKey(), Masked: n.HasSecretKey()}
	}
	for step := range n.Names() {
		return step
	}
	return selector.ItemStep(n.index)
}

// Path returns the way to the node from the root of its resource. A Secret's file is in the store that holds it.
func (n *Node) Path() selector.Path {
	var path selector.Path
	var opens selector.Reading
	for at := n; at.parent != nil; at = at.parent {
		if at.role == documentRoot {
			opens = at.within.reading
			continue
		}
		step := at.Step()
		step.Opens = opens
		opens = selector.Reading{}
		path = append(path, step)
		if store, isFile := at.Store(); isFile {
			path = append(path, selector.KeyStep(store.Field))
			break
		}
	}
	slices.Reverse(path)
	return path
}

// Find follows a path as far as it leads, and returns the node that it reached and the
// steps that are left. An item is found by its name if the step has one, and else by its
// index. So the path may come from another version of the resource. Strings are opened
// on the way, as a selector would open them.
func (n *Node) Find(path selector.Path) (reached *Node, rest selector.Path) {
	var opens selector.Reading
	for i, step := range path {
		next := n.child(step)
		if next == nil && n != nil && n.Kind().IsScalar() {
			root, _ := n.DocumentAs(opens)
			next = root.child(step)
		}
		if next == nil {
			return n, path[i:]
		}
		n = next
		opens = step.Opens
	}
	return n, nil
}

func (n *Node) child(step selector.Step) *Node {
	switch {
	case n == nil:
		return nil
	case !step.IsItem && n.role == entry && isLabelledBlock(n.stored):
		return n.Item(0).Get(step.Key) // A selector need not name the only block.
	case !step.IsItem:
		return n.Get(step.Key)
	case len(step.Match) == 0:
		return n.Item(step.Index)
	}
	switch indexes := n.indexesOf(step.Match); {
	case len(indexes) == 1:
		return n.Item(indexes[0])
	case slices.Contains(indexes, step.Index):
		return n.Item(step.Index)
	}
	return nil
}

// At is [Node.Find] for a place that a selector has reached in the resource whose root is n.
// It takes over the documents that the selector has opened, and so parses nothing.
func (n *Node) At(place *selector.Place) (reached *Node, rest selector.Path) {
	n.adoptDocuments(place)
	return n.Find(place.Location())
}

func (n *Node) adoptDocuments(place *selector.Place) {
	var opened []*selector.Place
	for at := place; at != nil; at = at.Parent() {
		if at.Document() != nil {
			opened = append(opened, at)
		}
	}
	for _, root := range slices.Backward(opened) {
		toString := root.Location()
		if holder, rest := n.Find(toString); len(rest) == 0 && len(toString) > 0 {
			holder.open(toString[len(toString)-1].Opens, root.Document(), root.Node())
		}
	}
}

// NameOf returns the path of a place as users see it. See [Node.At] and [Node.Name].
func (n *Node) NameOf(place *selector.Place) selector.Path {
	n.adoptDocuments(place)
	return n.Name(place.Location())
}

// Name returns a path below the root n as users see it, with its items named and its
// secret keys masked. The steps past the last value that is there stay as they are.
func (n *Node) Name(path selector.Path) selector.Path {
	reached, rest := n.Find(path)
	if reached == nil {
		return path
	}
	named := reached.Path()
	if found := len(path) - len(rest); found > 0 && len(named) > 0 {
		named[len(named)-1].Opens = path[found-1].Opens
	}
	return append(named, rest...)
}
