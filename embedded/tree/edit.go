package tree

import "slices"

// Origin returns the node that this one was first edited from, or itself.
func (n *Node) Origin() *Node {
	if n != nil && n.origin != nil {
		return n.origin
	}
	return n
}

// With returns the child with another value in the same place, so that a
// writer keeps what surrounds the old one.
func (c Child) With(value *Node) Child {
	if value != c.Value {
		c.replaced = c.Origin()
		c.Value = value
	}
	return c
}

// Origin returns the node that first stood in the child's place.
func (c Child) Origin() *Node {
	if c.replaced != nil {
		return c.replaced
	}
	return c.Value.Origin()
}

// Children returns a copy of the children, to change and give to WithChildren.
func (n *Node) Children() []Child {
	if n.Len() == 0 {
		return nil
	}
	children := make([]Child, 0, n.Len())
	for part := range n.parts() {
		children = append(children, n.part(part)...)
	}
	return children
}

// successor returns a copy of the node that remembers where it came from.
func (n *Node) successor() *Node {
	next := *n
	next.origin = n.Origin()
	return &next
}

// WithChildren returns the list or mapping with other children, and the node
// itself if they are the same. The slice belongs to the result. A nil node
// counts as an empty mapping.
func (n *Node) WithChildren(children []Child) *Node {
	if n.hasChildren(children) {
		return n
	}
	if n == nil {
		n = NewMapping()
	}
	next := n.successor()
	next.setChildren(children)
	return next
}

func (n *Node) hasChildren(children []Child) bool {
	if n.Len() != len(children) {
		return false
	}
	for i, child := range n.All() {
		if child != children[i] {
			return false
		}
	}
	return true
}

// Edit returns the list or mapping with other values at some indexes, where nil
// removes the child, and with more children at the end. It is the node itself
// if nothing changes. In a wide container it costs far less than WithChildren.
func (n *Node) Edit(values map[int]*Node, added []Child) *Node {
	changes := len(added) > 0
	for i, value := range values {
		changes = changes || value != n.Child(i).Value
	}
	switch w := n.wide(); {
	case !changes:
		return n
	case n == nil:
		return NewMapping(added...)
	case w != nil:
		next := n.successor()
		next.setWide(w.edit(values, added))
		return next
	}
	return n.WithChildren(edited(n.children, 0, values, added))
}

// edited returns a copy of children, of which the first has the index start, after an Edit.
func edited(children []Child, start int, values map[int]*Node, added []Child) []Child {
	result := make([]Child, 0, len(children)+len(added))
	for i, child := range children {
		if value, ok := values[start+i]; ok {
			child = child.With(value)
		}
		if child.Value != nil {
			result = append(result, child)
		}
	}
	return append(result, added...)
}

// Replace returns the list or mapping with another value at index i.
func (n *Node) Replace(i int, value *Node) *Node { return n.Edit(map[int]*Node{i: value}, nil) }

// Remove returns the list or mapping without the child at index i.
func (n *Node) Remove(i int) *Node { return n.Replace(i, nil) }

// Insert returns the list or mapping with one more child, at index i.
func (n *Node) Insert(i int, child Child) *Node {
	switch w := n.wide(); {
	case i == n.Len():
		return n.Edit(nil, []Child{child})
	case w != nil:
		next := n.successor()
		next.setWide(w.insert(i, child))
		return next
	}
	return n.WithChildren(slices.Insert(n.Children(), i, child))
}

// Set returns the mapping with key set to value. A new key goes last, and a
// nil value removes the key. A nil or null node counts as an empty mapping.
func (n *Node) Set(key string, value *Node) *Node {
	i, _ := n.Find(key)
	switch {
	case i >= 0 && value == nil:
		return n.Remove(i)
	case i >= 0:
		return n.Replace(i, value)
	case value == nil:
		return n
	case n.Kind() == Null:
		n = NewMapping()
	}
	return n.Insert(n.Len(), Child{Key: key, Value: value})
}

// WithComments returns the node with the comments that a YAML writer puts
// around it when it is new.
func (n *Node) WithComments(comments Comments) *Node {
	if n == nil {
		return nil
	}
	next := n.successor()
	next.ownRare().comments = &comments
	return next
}

// AsCopy returns the node for a second place in its document. A writer spells a
// copy like its original, and leaves the comments and the place to the original.
func (n *Node) AsCopy() *Node { return n.WithComments(Comments{}) }

// IsCopy reports whether the node came from AsCopy, and so has no comments to bring along.
func (n *Node) IsCopy() bool {
	comments, given := n.Comments()
	return given && len(comments.Above) == 0 && comments.Beside == ""
}

// AsText returns the tree with its numbers and booleans as the strings that
// spell them, for a format in which every value is text. The origin of each
// such string is the number or boolean.
func (n *Node) AsText() *Node {
	if kind := n.Kind(); kind == Number || kind == Bool {
		text := n.successor()
		text.kind = String
		text.bare = false
		return text
	}
	var values map[int]*Node
	for i, child := range n.All() {
		if text := child.Value.AsText(); text != child.Value {
			if values == nil {
				values = map[int]*Node{}
			}
			values[i] = text
		}
	}
	return n.Edit(values, nil)
}
