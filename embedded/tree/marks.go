package tree

// Secrecy says how much of a value must stay out of messages and previews.
type Secrecy uint8

// The degrees of secrecy, from the least to the most.
const (
	// Public data may be shown.
	Public Secrecy = iota
	// SecretValues hides the scalars, and shows the keys around them.
	SecretValues
	// SecretKeys hides the keys too, since one of them was made from a secret value.
	SecretKeys
)

// Secrecy returns the node's own mark. It holds for all that is below the node,
// and for the document inside a string.
func (n *Node) Secrecy() Secrecy {
	if n == nil {
		return Public
	}
	return n.secrecy
}

// SecrecyWithin returns the highest mark on the node or on any node below it.
func (n *Node) SecrecyWithin() Secrecy {
	if n == nil {
		return Public
	}
	return max(n.secrecy, n.secrecyBelow)
}

// WithSecrecy returns the node with at least the given mark. Edits keep the
// mark, and [Equal] ignores it.
func (n *Node) WithSecrecy(secrecy Secrecy) *Node {
	if n == nil || secrecy <= n.secrecy {
		return n
	}
	marked := n.successor()
	marked.secrecy = secrecy
	return marked
}

// Repeatable reports whether the node is the value of a name that its format
// lets stand several times, as nginx does with location. Such a name holds a
// list if it stands several times, and else its one value.
func (n *Node) Repeatable() bool { return n != nil && n.repeatable }

// AsRepeatable returns a node like this one that is marked as [Node.Repeatable].
// It is for a reader, which learns only later that a name stands once, so the
// result is a node of its own and no edit of this one.
func (n *Node) AsRepeatable() *Node {
	marked := *n
	marked.repeatable = true
	return &marked
}

// AsList returns the node as an index, a filter or a patch's list sees it: a
// repeatable name that stands once counts as a list of one, and a string that
// spells a list counts as that list. Any other node is returned as it is.
func (n *Node) AsList() *Node {
	if n != nil && n.rare != nil && n.rare.items != nil {
		return n.rare.items.WithSecrecy(n.secrecy)
	}
	if !n.Repeatable() || n.kind == List {
		return n
	}
	item := n.successor()
	item.repeatable = false
	return New(Spec{Kind: List, Line: n.Line(), Repeatable: true, Children: []Child{{Value: item}}})
}

// TextKey returns the key that a string's text gets if the string gains other
// keys. It is "" for a node that cannot gain any; see [Node.AsMapping].
func (n *Node) TextKey() string {
	if n.Kind() != String || n.rare == nil {
		return ""
	}
	return n.rare.textKey
}

// AsMapping returns the node as a key or a patch's mapping sees it. An XML
// element with only text is a string until it gets an attribute, and then has
// its text under the key #text. So a string whose format gave it such a key
// counts as that mapping. Any other node is returned as it is.
func (n *Node) AsMapping() *Node {
	if n.TextKey() == "" {
		return n
	}
	spec := Spec{Kind: Mapping, Line: n.Line(), Repeatable: n.repeatable}
	if n.text != "" {
		spec.Children = []Child{{Key: n.rare.textKey, Value: New(Spec{Kind: String, Text: n.text, Line: n.Line()})}}
	}
	mapping := New(spec)
	mapping.origin = n.Origin()
	return mapping
}

// IgnoresCase reports whether the node is a mapping whose keys match in any
// letter case, as PostgreSQL's parameters do. Find, Get, Set and Equal heed
// that, and a key that is there keeps its spelling. Only ASCII letters fold.
func (n *Node) IgnoresCase() bool { return n != nil && n.rare != nil && n.rare.anyCase }

// FoldKey returns the spelling that a key shares with all that match it in a
// mapping that ignores case.
func FoldKey(key string) string {
	folded := []byte(key)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}
