// Package xml reads and edits XML 1.0.
//
// The root mapping holds the root element. An element with nothing but text is
// that text. Any other is a mapping of its attributes as @name, its text as
// #text, and its child elements by name.
//
// encoding/xml decides the structure and gives the offsets of tags and text.
// The text is decoded here, because an edit needs to know where each escape
// is. No DTD is read, and a reference to one of its entities stays as it is.
package xml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
)

const (
	attributeMark = "@"
	textKey       = "#text"
	whiteSpace    = " \t\r\n"
)

type span = rows.Span

// Document is an XML text that has been read.
type Document struct {
	text *rows.Text
	root *tree.Node
	// top stands for the document, and has the root element as its child if there is one.
	top *element
	// ascii means that the declaration names an encoding other than UTF-8, in
	// which only ASCII is sure to be read as we write it.
	ascii bool
	// entities has the references to a DTD's entities that a value holds.
	entities map[*tree.Node][]string
	// mixed has the element of each #text that is mixed with elements.
	mixed map[*tree.Node]*element
}

type element struct {
	span
	name string
	// content lies between the tags. It is empty and at End for <a/>.
	content    span
	attributes []attribute
	children   []*element
	// runs are the stretches of text between tags and comments.
	runs []run
	// comments are those among the runs, and include processing instructions.
	comments []span

	parent *element
	// index is the element's place among its parent's children.
	index int
	value *tree.Node
	// names is the mapping of the child elements, and members has the children of each name.
	names   *tree.Node
	members [][]int
	// text is the value of the text, or nil if there is only white space for layout.
	text *tree.Node
}

type attribute struct {
	span
	name string
	// quoted lies between the quotes.
	quoted span
	value  *tree.Node
}

type run struct {
	span
	cdata bool
}

func (e *element) selfClosing() bool { return e.content.Start == e.End }

func (e *element) commented() bool { return len(e.comments) > 0 }

// isMixed reports whether the element has both text and child elements.
func (e *element) isMixed() bool { return e.text != nil && len(e.children) > 0 }

// attributesEnd returns the offset after the last attribute, or else after the name.
func (e *element) attributesEnd() int {
	if len(e.attributes) > 0 {
		return e.attributes[len(e.attributes)-1].End
	}
	return e.Start + len("<") + len(e.name)
}

// walk visits the element and those below it in order, until visit returns false.
func (e *element) walk(visit func(*element) bool) bool {
	if !visit(e) {
		return false
	}
	for _, child := range e.children {
		if !child.walk(visit) {
			return false
		}
	}
	return true
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root }

// Normalize returns want as it reads back. All scalars are text, a list of one
// is its item, and an element with nothing but text is that text.
func (d *Document) Normalize(want *tree.Node) *tree.Node {
	want = lines.CollapseAll(want.AsText())
	if want.Kind() != tree.Mapping || want.Len() != 1 {
		return want
	}
	return want.Replace(0, d.normalize(want.Child(0).Value))
}

func (d *Document) normalize(n *tree.Node) *tree.Node {
	if n.Kind().IsScalar() {
		return n
	}
	children := n.Children()
	hasElements := false
	for i, child := range children {
		children[i] = child.With(d.normalize(child.Value))
		hasElements = hasElements || isElementKey(child.Key)
	}
	n = n.WithChildren(children)
	if n.Kind() == tree.List {
		return n
	}
	text := n.Get(textKey)
	switch {
	case text == nil:
	case text.Text() == "":
		n = n.Set(textKey, nil)
	case !hasElements:
		text = tree.NewString(d.plainText(text))
		n = n.Set(textKey, text)
	}
	if n.Len() == 0 || n.Len() == 1 && n.Child(0).Key == textKey {
		return tree.NewString(text.Text())
	}
	return n
}

// plainText returns a #text as it reads with no elements beside it. One that
// was mixed with elements then shows its white space again.
func (d *Document) plainText(text *tree.Node) string {
	if e := d.mixed[text.Origin()]; e != nil {
		return d.textOf(e)
	}
	return text.Text()
}

func isElementKey(key string) bool { return key != textKey && !strings.HasPrefix(key, attributeMark) }

func isBlank(text string) bool { return strings.TrimLeft(text, whiteSpace) == "" }
