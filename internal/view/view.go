// Package view presents a resource as users see it. It alone decides which
// strings are documents, what is secret and what an item of a list is called,
// so that every command and every message gives the same answer.
//
// [Of] returns the root [Node] of a resource. Below it, files in base64 are
// decoded, a Secret's data and stringData are one mapping, and a string that
// holds a document leads on to the root of that document. Each node knows its
// [selector.Path].
//
// All of it is worked out on demand and then kept, so a walk costs only what it
// visits. For the same reason a view is not safe for concurrent use.
package view

import (
	"iter"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Node is one value of a resource, in its place. A nil *Node is a missing value:
// it has no value, no children and no secrecy.
type Node struct {
	resource *resource
	parent   *Node
	role     role
	// key is empty for an item and for a root.
	key string
	// index is the position in the parent's value.
	index  int
	stored *tree.Node
	// within is the innermost document around the node, or nil in the resource itself.
	within *document

	// The rest is filled in on demand.
	shape, value   *tree.Node
	entries, items []*Node
	positions      map[string]int
	names          names
	content        *Content
	documents      map[selector.Reading]*Node
	schema         patch.Schema
	secrecy        tree.Secrecy
	knowsSecrecy   bool
}

// role says how a node hangs from its parent.
type role uint8

const (
	resourceRoot role = iota
	documentRoot
	entry
	item
)

// resource is what all nodes of one view share.
type resource struct {
	root   *tree.Node
	layout selector.Layout
	// isRaw means that no string is decoded or opened.
	isRaw bool
	// parsed may be nil.
	parsed *parsed.Documents
}

// Of returns the root of a resource, or nil for nil.
func Of(root *tree.Node) *Node { return OfParsed(root, nil) }

// OfParsed is [Of] for a resource of which some documents have been parsed already.
func OfParsed(root *tree.Node, documents *parsed.Documents) *Node {
	if root == nil {
		return nil
	}
	id, _ := kube.Identify(root)
	return &Node{resource: &resource{root: root, layout: id.Layout(), parsed: documents}, stored: root}
}

// Raw returns the root of a resource as a tool sees it that knows nothing of files
// and documents. Names and secrecy are as for [Of].
func Raw(root *tree.Node) *Node {
	if root == nil {
		return nil
	}
	return &Node{resource: &resource{root: root, isRaw: true}, stored: root}
}

// Stored returns the value as its resource or document has it, which costs nothing.
// If two nodes store the same, their values are the same too, unless [Node.IsBase64] differs.
func (n *Node) Stored() *tree.Node {
	if n == nil {
		return nil
	}
	return n.stored
}

// Value returns the value as users see it. It differs from [Node.Stored] in two ways. The
// files of a ConfigMap or a Secret are decoded, and a Secret has them all under data.
// And a block with a label, such as nginx's location /api, is a list even if it stands once.
func (n *Node) Value() *tree.Node {
	if n == nil {
		return nil
	}
	if n.value == nil {
		n.value = n.decoded()
	}
	return n.value
}

// Kind returns the kind of the value, without decoding it.
func (n *Node) Kind() tree.Kind { return n.shaped().Kind() }

// shaped returns the value with the children that users see, which are not yet decoded.
func (n *Node) shaped() *tree.Node {
	switch {
	case n == nil:
		return nil
	case n.shape != nil:
	case n.role == resourceRoot:
		n.shape = n.resource.withOneStore()
	case n.role == entry && isLabelledBlock(n.stored):
		n.shape = n.stored.AsList()
	default:
		n.shape = n.stored
	}
	return n.shape
}

// Parent returns the collection that holds the node, or for the root of a document
// the string. It is nil for the root of the resource.
func (n *Node) Parent() *Node { return n.parent }

// Key returns the node's key in its mapping. It is empty for an item and for a root.
func (n *Node) Key() string { return n.key }

// Index returns the node's position in its list or mapping.
func (n *Node) Index() int { return n.index }

// IsItem reports whether the node is an item of a list.
func (n *Node) IsItem() bool { return n.role == item }

// Children yields the items of a list, or the entries of a mapping with every copy of a repeated key.
func (n *Node) Children() iter.Seq[*Node] {
	child := n.entry
	if n.Kind() == tree.List {
		child = n.Item
	}
	return func(yield func(*Node) bool) {
		for i := range n.shaped().Len() {
			if !yield(child(i)) {
				return
			}
		}
	}
}

// Get returns the value of a key, or nil. Of a repeated key the last copy counts.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if n.role == resourceRoot && n.resource.mergesStore(key) {
		key = mergedStore
	}
	if i := n.indexOfKey(key); i >= 0 {
		return n.entry(i)
	}
	return nil
}

// manyKeys is the size from which a mapping gets an index of its keys. A comparison asks for every one of them.
const manyKeys = 64

// indexOfKey returns the position of the last copy of a key, or -1.
func (n *Node) indexOfKey(key string) int {
	mapping := n.shaped().AsMapping()
	if mapping.Kind() != tree.Mapping || mapping.Len() < manyKeys || mapping.IgnoresCase() {
		i, isRepeated := mapping.Find(key)
		if isRepeated {
			return slices.Max(mapping.FindAll(key))
		}
		return i
	}
	if n.positions == nil {
		n.positions = make(map[string]int, mapping.Len())
		for i, child := range mapping.All() {
			n.positions[child.Key] = i
		}
	}
	if i, found := n.positions[key]; found {
		return i
	}
	return -1
}

// IsRepeated reports whether the node is the value of a key that stands several times in its mapping.
func (n *Node) IsRepeated() bool {
	if n == nil || n.role != entry {
		return false
	}
	mapping := n.parent.stored
	if mapping == n.parent.shaped() && len(n.parent.positions) == mapping.Len() {
		return false
	}
	_, isRepeated := mapping.Find(n.key)
	return isRepeated
}

func (n *Node) entry(i int) *Node {
	mapping := n.shaped().AsMapping()
	if n.entries == nil {
		n.entries = make([]*Node, mapping.Len())
	}
	if n.entries[i] == nil {
		n.entries[i] = n.newChild(entry, i, mapping.Child(i))
	}
	return n.entries[i]
}

// list returns the node as a list, or nil if it is none. A name that may stand
// several times, and stands once, is a list of one.
func (n *Node) list() *tree.Node {
	if n == nil || n.role == item && n.stored.Kind() != tree.List {
		return nil
	}
	if list := n.shaped().AsList(); list.Kind() == tree.List {
		return list
	}
	return nil
}

// Item returns the item at an index, or nil. A name that may stand several times,
// and stands once, is a list of one here.
func (n *Node) Item(i int) *Node {
	list := n.list()
	if i < 0 || i >= list.Len() {
		return nil
	}
	if n.items == nil {
		n.items = make([]*Node, list.Len())
	}
	if n.items[i] == nil {
		n.items[i] = n.newChild(item, i, list.Child(i))
	}
	return n.items[i]
}

// Items returns all that [Node.Item] finds.
func (n *Node) Items() []*Node {
	items := make([]*Node, n.list().Len())
	for i := range items {
		items[i] = n.Item(i)
	}
	return items
}

func (n *Node) newChild(role role, index int, child tree.Child) *Node {
	return &Node{resource: n.resource, parent: n, role: role, key: child.Key, index: index, stored: child.Value, within: n.within}
}

// Schema returns what Kubernetes says of the node, or nil. In a document, only
// the manifest of a built-in kind has one.
func (n *Node) Schema() patch.Schema {
	if n == nil {
		return nil
	}
	if n.schema != nil {
		return n.schema
	}
	switch id, isResource := kube.Identify(n.stored); {
	case n.role == resourceRoot, n.within != nil && isResource && id.IsBuiltIn():
		schemas := kube.Schemas{ID: id}
		n.schema = schemas.At(selector.Root(n.stored, id.Layout(), nil))
	case n.role != documentRoot && n.parent.Schema() != nil:
		n.schema = n.parent.schema.Below(n.key, n.stored)
	}
	return n.schema
}
