package patch

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

// report tells of the places of an operation, which has turned one document into another.
func (a *applier) report(index int, op operation, before, after *tree.Node) {
	if a.Placed == nil {
		return
	}
	tell := func(field string, place Place) {
		place.InPatch = selector.Path{selector.ItemStep(index), selector.KeyStep(field)}
		switch {
		case op.op != "test":
			a.Placed(place)
		case a.Tested != nil:
			a.Tested(place)
		}
	}
	written := op.value
	if op.transfers() {
		source := a.locate(op.from, before)
		written = source.Before
		if op.op == "move" {
			tell("from", source)
		}
	}
	place := a.locate(op.path, before)
	inserts := (op.op == "add" || op.transfers()) && len(op.path) > 0 && op.path.endsInList(before)
	if inserts {
		place.Before = nil
	}
	if op.op == "remove" && place.Before == nil && before != after {
		place.Before = tree.NewNull() // It was in a Secret's other store.
	}
	place.After = written
	tell("path", place)
}

// endsInList reports whether the last token of the pointer is an index in doc.
func (p pointer) endsInList(doc *tree.Node) bool {
	last := len(p) - 1
	if p[:last].leadsNowhere(doc) {
		return false
	}
	parent, _ := p[:last].get(doc, 0) // Nil is no list.
	return p.view(parent, last).Kind() == tree.List
}

// locate follows a pointer through the document as it is by now. Earlier operations
// may have shifted items, so each gets the index that it had before the first one.
func (a *applier) locate(p pointer, node *tree.Node) Place {
	var place Place
	first := a.start
	for i, token := range p {
		standsOnce := node.Repeatable() && node.Kind() != tree.List
		node = p.view(node, i)
		if node.Kind() != tree.List {
			place.Path = append(place.Path, selector.KeyStep(token))
			place.Way = append(place.Way, node)
			node = node.Get(token)
			first = first.AsMapping().Get(token)
			continue
		}
		list := first.AsList()
		index, _ := indexIn(node, token)
		item := itemAt(node, index)
		index = firstIndex(list, item, index)
		node = item.Value
		first = itemAt(list, index).Value
		if first != nil && a.Indexed != nil {
			a.Indexed(place.Path.Append(selector.ItemStep(index)), list)
		}
		if !standsOnce || index > 0 {
			place.Path = append(place.Path, selector.ItemStep(index))
			place.Way = append(place.Way, list)
		}
	}
	place.Before = node
	return place
}

// itemAt returns the item at an index, or the zero Child if there is none.
func itemAt(list *tree.Node, index int) tree.Child {
	if list.Kind() != tree.List || index >= list.Len() {
		return tree.Child{}
	}
	return list.Child(index)
}

// firstIndex returns the index that an item had in the list as it was at first, or
// the end of that list if it is new. Most items are still at the index that they have now.
func firstIndex(list *tree.Node, item tree.Child, now int) int {
	if item.Value == nil {
		return list.Len()
	}
	if itemAt(list, now).Origin() == item.Origin() {
		return now
	}
	for i, old := range list.All() {
		if old.Origin() == item.Origin() {
			return i
		}
	}
	return list.Len()
}
