package json

import (
	"github.com/tidwall/gjson"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// node is a value with its place in the source. A writer makes nodes only for
// the collections that it looks into.
type node struct {
	value      *tree.Node
	start, end int
	parent     *node
	slot       int // the index of its entry in the parent
	entries    []entry
}

// entry is a key with its value, or a list's item, which has an empty key span.
type entry struct {
	start, keyEnd int
	value         *node
}

// rootNode returns the node of the outermost value, or nil if there is none.
func (d *Document) rootNode() *node {
	if d.IsEmpty() {
		return nil
	}
	top := d.top()
	return &node{value: d.value, start: top.Index, end: top.Index + len(top.Raw)}
}

// entries returns the entries of n, and finds them when first asked.
func (w *writer) entries(n *node) []entry {
	if len(n.entries) == n.value.Len() {
		return n.entries
	}
	nodes := make([]node, n.value.Len())
	n.entries = make([]entry, 0, len(nodes))
	collection := gjson.Result{Type: gjson.JSON, Raw: w.strict[n.start:n.end], Index: n.start}
	collection.ForEach(func(key, value gjson.Result) bool {
		i := len(n.entries)
		nodes[i] = node{value: n.value.Child(i).Value, start: value.Index, end: value.Index + len(value.Raw), parent: n, slot: i}
		e := entry{start: value.Index, keyEnd: value.Index, value: &nodes[i]}
		if n.value.Kind() == tree.Mapping {
			e.start, e.keyEnd = key.Index, key.Index+len(key.Raw)
		}
		n.entries = append(n.entries, e)
		return true
	})
	return n.entries
}

// walk visits n and all below it, in order, until visit returns false.
func (w *writer) walk(n *node, visit func(*node) bool) bool {
	if n == nil {
		return true
	}
	if !visit(n) {
		return false
	}
	for _, e := range w.entries(n) {
		if !w.walk(e.value, visit) {
			return false
		}
	}
	return true
}

// source returns the node that a parsed value of this document was read from.
func (w *writer) source(value *tree.Node) *node {
	if w.root != nil && value == w.root.value {
		return w.root
	}
	in, ok := w.sources.Find(value)
	if !ok {
		return nil
	}
	return w.entries(w.source(in.value))[in.slot].value
}

// parent is the collection that holds a value, and the value's index in it.
type parent struct {
	value *tree.Node
	slot  int
}

func visitChildren(value *tree.Node, visit func(*tree.Node, parent)) {
	for i, child := range value.All() {
		visit(child.Value, parent{value, i})
		if child.Value.Len() > 0 {
			visitChildren(child.Value, visit)
		}
	}
}
