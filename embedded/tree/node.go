// Package tree is the data of a document, apart from its format.
//
// A Node never changes. An edit returns a new node that shares the children it
// did not touch and remembers the parsed node it came from, which is how a
// writer later finds the few bytes to change. Scalars keep their spelling, and
// numbers never pass through a float.
package tree

import (
	"iter"
	"math"
	"slices"
	"sync"
)

// Kind is the type of a node's value.
type Kind uint8

// The kinds, which are those of JSON.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Mapping
)

// String names the kind as a message would: "a list".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a mapping"}[k]
}

// IsScalar reports whether nodes of the kind have no children.
func (k Kind) IsScalar() bool { return k < List }

// Node is one value: a scalar, a list or a mapping.
type Node struct {
	kind       Kind
	bare       bool
	repeatable bool
	// secrecy is the node's own mark, and secrecyBelow the highest among its descendants.
	secrecy, secrecyBelow Secrecy

	depth    uint16
	line     int32
	size     int32
	text     string
	children []Child
	origin   *Node
	rare     *rare
}

// rare holds what few nodes have, to keep the rest small.
type rare struct {
	tag      string
	comments *Comments
	deferred func() string
}

// Comments are those of an entry in a patch, each with its leading #.
type Comments struct {
	Above  []string
	Beside string
}

// Child is an entry of a mapping, or an item of a list, which has no key.
type Child struct {
	Key   string
	Value *Node
	// BareKey means that the key was written without quotes.
	BareKey bool

	replaced *Node
}

// Spec describes a node in full, as a reader finds it.
type Spec struct {
	Kind Kind
	// Text is a string's value, or the spelling of another scalar.
	Text string
	// Bare means that a string was written without quotes.
	Bare bool
	// Tag is a YAML tag that says more than the kind does.
	Tag string
	// Repeatable marks the value of a name that may stand several times; see [Node.Repeatable].
	Repeatable bool
	// Line counts from 1, and is 0 if unknown.
	Line int
	// Children belongs to the node from here on.
	Children []Child
}

// New returns the node that spec describes.
func New(spec Spec) *Node {
	n := &Node{kind: spec.Kind, bare: spec.Bare, repeatable: spec.Repeatable, line: int32(spec.Line), text: spec.Text, children: spec.Children}
	if spec.Tag != "" {
		n.rare = &rare{tag: spec.Tag}
	}
	n.measure()
	return n
}

// NewString returns a string, which a writer quotes wherever it could be taken
// for something else.
func NewString(text string) *Node { return New(Spec{Kind: String, Text: text}) }

// NewNull returns null.
func NewNull() *Node { return New(Spec{Kind: Null, Text: "null"}) }

// NewList returns a list of the items.
func NewList(items ...*Node) *Node {
	children := make([]Child, len(items))
	for i, item := range items {
		children[i].Value = item
	}
	return New(Spec{Kind: List, Children: children})
}

// NewMapping returns a mapping of the entries.
func NewMapping(entries ...Child) *Node {
	return New(Spec{Kind: Mapping, Children: slices.Clone(entries)})
}

// Defer returns a string whose text is worked out once, when first needed.
func Defer(text func() string) *Node {
	return &Node{kind: String, size: 1, rare: &rare{deferred: sync.OnceValue(text)}}
}

func (n *Node) measure() {
	size, depth := 1+len(n.text)/256, 0
	n.secrecyBelow = Public
	for _, child := range n.children {
		n.secrecyBelow = max(n.secrecyBelow, child.Value.SecrecyWithin())
		size += int(child.Value.size) + len(child.Key)/256
		depth = max(depth, int(child.Value.depth))
	}
	if !n.kind.IsScalar() {
		depth++
	}
	n.size, n.depth = int32(min(size, math.MaxInt32)), uint16(min(depth, math.MaxUint16))
}

// Kind returns the node's kind. A nil node is null.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// Text returns a string's value, or the spelling of another scalar. It is
// empty for a list, a mapping and a nil node.
func (n *Node) Text() string {
	switch {
	case n == nil:
		return ""
	case n.rare != nil && n.rare.deferred != nil:
		return n.rare.deferred()
	}
	return n.text
}

// Bare reports whether a string was written without quotes.
func (n *Node) Bare() bool { return n.bare }

// Tag returns a YAML tag that says more than the kind does, such as "!secret".
func (n *Node) Tag() string {
	if n.rare == nil {
		return ""
	}
	return n.rare.tag
}

// Comments returns the comments set by WithComments, and whether it was used.
func (n *Node) Comments() (Comments, bool) {
	if n.rare == nil || n.rare.comments == nil {
		return Comments{}, false
	}
	return *n.rare.comments, true
}

// Line returns the line that the node was read from, or 0.
func (n *Node) Line() int { return int(n.line) }

// Size counts the nodes that writing this one out would take. Shared children
// count each time, and long text counts once more for each 256 bytes.
func (n *Node) Size() int { return int(n.size) }

// Depth counts the levels of lists and mappings, which is 0 for a scalar.
func (n *Node) Depth() int { return int(n.depth) }

// Len counts the children.
func (n *Node) Len() int {
	if n == nil {
		return 0
	}
	return len(n.children)
}

// Child returns the child at index i.
func (n *Node) Child(i int) Child { return n.children[i] }

// All yields the children with their indexes. A mapping may repeat a key.
func (n *Node) All() iter.Seq2[int, Child] {
	return func(yield func(int, Child) bool) {
		for i := range n.Len() {
			if !yield(i, n.children[i]) {
				return
			}
		}
	}
}

// Keys returns a mapping's keys in order.
func (n *Node) Keys() []string {
	keys := make([]string, n.Len())
	for i := range keys {
		keys[i] = n.children[i].Key
	}
	return keys
}

// Find returns the index of a mapping's key, or -1, and whether the key is
// there more than once.
func (n *Node) Find(key string) (index int, repeated bool) {
	index = -1
	if n.Kind() != Mapping {
		return index, false
	}
	for i := range n.children {
		if n.children[i].Key == key {
			if index >= 0 {
				return index, true
			}
			index = i
		}
	}
	return index, false
}

// Get follows keys through mappings, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i, _ := n.Find(key)
		if i < 0 {
			return nil
		}
		n = n.children[i].Value
	}
	return n
}

// IsDeferred reports whether the node came from Defer.
func (n *Node) IsDeferred() bool { return n.rare != nil && n.rare.deferred != nil }
