// Package tree is the data of a document, apart from its format.
//
// A Node never changes. An edit returns a new node that shares the children it
// did not touch and remembers the parsed node it came from, which is how a
// writer later finds the few bytes to change. Scalars keep their spelling, and
// numbers never pass through a float.
//
// A nil *Node is a missing value, as [Node.Get] returns it. It reads as a null
// without children, so lookups can be chained without checks.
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
	edited     bool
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
	textKey  string
	items    *Node
	anyCase  bool
	comments *Comments
	deferred func() string
	// wide takes the place of children in a wide list or mapping.
	wide *wide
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
	// LooseKey means that the key is only the first word of its line, without the
	// separator that its format mostly has. Such a line may be a piece of a value.
	LooseKey bool

	replaced *Node
}

// Spec describes a node in full, as a reader finds it.
type Spec struct {
	Kind Kind
	// Text is a string's value, or the spelling of another scalar.
	Text string
	// Bare means that a string was written without quotes.
	Bare bool
	// Edited means that a string was made by changing a part of the one that it
	// replaces, so what was a reference there still is one.
	Edited bool
	// Tag is a YAML tag that says more than the kind does.
	Tag string
	// Repeatable marks the value of a name that may stand several times; see [Node.Repeatable].
	Repeatable bool
	// TextKey is the key that a string's text gets if it gains other keys; see [Node.AsMapping].
	TextKey string
	// Items is the list that a string spells, as a Fluentd array does; see [Node.AsList].
	Items *Node
	// IgnoresCase marks a mapping whose keys match in any letter case; see [Node.IgnoresCase].
	IgnoresCase bool
	// Line counts from 1, and is 0 if unknown.
	Line int
	// Children belongs to the node from here on.
	Children []Child
}

// New returns the node that spec describes.
func New(spec Spec) *Node {
	n := &Node{kind: spec.Kind, bare: spec.Bare, edited: spec.Edited, repeatable: spec.Repeatable, line: int32(spec.Line), text: spec.Text}
	if spec.Tag != "" || spec.TextKey != "" || spec.Items != nil || spec.IgnoresCase {
		n.rare = &rare{tag: spec.Tag, textKey: spec.TextKey, items: spec.Items, anyCase: spec.IgnoresCase}
	}
	n.setChildren(spec.Children)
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

// totals are what a node knows of all its descendants.
type totals struct {
	size    int
	depth   uint16
	secrecy Secrecy
}

func (t *totals) add(other totals) {
	t.size += other.size
	t.depth = max(t.depth, other.depth)
	t.secrecy = max(t.secrecy, other.secrecy)
}

func totalsOf(children []Child) totals {
	var sum totals
	for _, child := range children {
		sum.add(totals{child.Value.Size() + len(child.Key)/256, uint16(child.Value.Depth()), child.Value.SecrecyWithin()})
	}
	return sum
}

// setChildren is for a node that nobody has seen yet.
func (n *Node) setChildren(children []Child) {
	if len(children) > wideLen {
		n.setWide(newWide(appendChunks(nil, children), &indexes{}))
		return
	}
	if n.wide() != nil {
		n.ownRare().wide = nil
	}
	n.children = children
	n.setTotals(totalsOf(children))
}

func (n *Node) setWide(w *wide) {
	n.children = nil
	n.ownRare().wide = w
	n.setTotals(w.totals())
}

func (n *Node) setTotals(below totals) {
	depth := int(below.depth)
	if !n.kind.IsScalar() {
		depth++
	}
	n.size = int32(min(1+len(n.text)/256+below.size, math.MaxInt32))
	n.depth = uint16(min(depth, math.MaxUint16))
	n.secrecyBelow = below.secrecy
}

// ownRare gives a new node its own copy of the rare fields, to change.
func (n *Node) ownRare() *rare {
	own := &rare{}
	if n.rare != nil {
		*own = *n.rare
	}
	n.rare = own
	return own
}

func (n *Node) wide() *wide {
	if n == nil || n.rare == nil {
		return nil
	}
	return n.rare.wide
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
func (n *Node) Bare() bool { return n != nil && n.bare }

// IsEdited reports whether a string was made by changing a part of another; see [Spec.Edited].
func (n *Node) IsEdited() bool { return n != nil && n.edited }

// Tag returns a YAML tag that says more than the kind does, such as "!secret".
func (n *Node) Tag() string {
	if n == nil || n.rare == nil {
		return ""
	}
	return n.rare.tag
}

// Comments returns the comments set by WithComments, and whether it was used.
func (n *Node) Comments() (Comments, bool) {
	if n == nil || n.rare == nil || n.rare.comments == nil {
		return Comments{}, false
	}
	return *n.rare.comments, true
}

// Line returns the line that the node was read from, or 0.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return int(n.line)
}

// Size counts the nodes that writing this one out would take. Shared children
// count each time, and long text counts once more for each 256 bytes.
func (n *Node) Size() int {
	if n == nil {
		return 0
	}
	return int(n.size)
}

// Depth counts the levels of lists and mappings, which is 0 for a scalar.
func (n *Node) Depth() int {
	if n == nil {
		return 0
	}
	return int(n.depth)
}

// Len counts the children.
func (n *Node) Len() int {
	switch {
	case n == nil:
		return 0
	case n.rare != nil && n.rare.wide != nil:
		return n.rare.wide.len()
	}
	return len(n.children)
}

// Child returns the child at index i. Like a slice, it panics if there is none.
func (n *Node) Child(i int) Child {
	if w := n.wide(); w != nil {
		position, offset := w.locate(i)
		return w.chunks[position].children[offset]
	}
	return n.children[i]
}

// All yields the children with their indexes. A mapping may repeat a key.
func (n *Node) All() iter.Seq2[int, Child] {
	return func(yield func(int, Child) bool) {
		i := 0
		for part := range n.parts() {
			for _, child := range n.part(part) {
				if !yield(i, child) {
					return
				}
				i++
			}
		}
	}
}

// parts counts the slices that the children are kept in.
func (n *Node) parts() int {
	if w := n.wide(); w != nil {
		return len(w.chunks)
	}
	return min(n.Len(), 1)
}

func (n *Node) part(i int) []Child {
	if w := n.wide(); w != nil {
		return w.chunks[i].children
	}
	return n.children
}

// Keys returns a mapping's keys in order.
func (n *Node) Keys() []string {
	keys := make([]string, n.Len())
	for i, child := range n.All() {
		keys[i] = child.Key
	}
	return keys
}

// IsDeferred reports whether the node came from Defer, so that its text may be costly to ask for.
func (n *Node) IsDeferred() bool { return n != nil && n.rare != nil && n.rare.deferred != nil }

// IsEditedDocument reports whether a string was opened as a document and edited,
// as opposed to being replaced. Only such a string has its text deferred.
func (n *Node) IsEditedDocument() bool { return n.IsDeferred() }
