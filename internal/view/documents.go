package view

import (
	"cmp"
	"iter"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Content is what a string turns out to hold.
type Content struct {
	// Text is decoded.
	Text string
	// Encoded means that the string is not Text itself, but holds it in base64 or in a data: URL.
	Encoded bool
	// URL means that it is a data: URL, and Gzip that the text is compressed.
	URL, Gzip bool
	// Binary means that the decoded bytes are no text.
	Binary bool
	// Document is nil unless the text has a structure.
	Document *embedded.Document
	// Needs is what an entry must say to read the string so.
	Needs selector.Reading
	// Invalid is the format that the key names, if the text does not parse in it.
	Invalid embedded.Format
}

// document is a string that has been opened.
type document struct {
	*embedded.Document
	// holder is the string.
	holder  *Node
	reading selector.Reading
	// depth counts the open strings, with this one.
	depth int
	// isLast means that no selector leads into a string in this document. An entry gives
	// a format or an encoding for one string only, and this one or one around it needs it.
	isLast bool
}

// Content returns what a string holds. It is zero for any other value.
func (n *Node) Content() Content {
	if n.Kind() != tree.String {
		return Content{}
	}
	if n.content == nil {
		content := Content{Text: n.Value().Text()}
		if n.MayOpen() {
			content = recognise(n.stored.Text(), n.setting())
		}
		n.content = &content
	}
	return *n.content
}

func (n *Node) setting() setting {
	return setting{key: n.key, isFile: n.IsFile(), isBase64: n.IsBase64(), isSecret: n.Secrecy() > tree.Public, parsed: n.resource.parsed}
}

// MayOpen reports whether a selector could lead into a string at this place, or give it a format or an encoding.
func (n *Node) MayOpen() bool {
	return !n.resource.isRaw && (n.within == nil || !n.within.isLast && n.within.depth < problem.MaxStrings)
}

// Document returns the root of the document in a string, if someone is likely to have meant it as one.
func (n *Node) Document() (*Node, bool) {
	content := n.Content()
	if content.Document == nil {
		return nil, false
	}
	return n.open(content.Needs, content.Document, content.Document.Root()), true
}

// ContentAs returns what a string holds for an entry that gives a reading, whatever the text looks like.
// With it a new version of a string is read as the old one was.
func (n *Node) ContentAs(reading selector.Reading) Content {
	own := n.Content()
	if n.Kind() != tree.String || !n.MayOpen() || own.Document != nil && own.Needs == reading {
		return own
	}
	content := decode(n.stored.Text(), n.IsBase64() || reading.Base64)
	content.Needs = reading
	if !content.Binary && (content.Encoded || !reading.Base64) {
		content.Document = n.setting().open(content.Text, cmp.Or(reading.Format, embedded.FormatOf(n.key)))
	}
	return content
}

// DocumentAs returns the root of the document that [Node.ContentAs] finds.
func (n *Node) DocumentAs(reading selector.Reading) (*Node, bool) {
	if n != nil && n.documents[reading] != nil {
		return n.documents[reading], true
	}
	doc := n.ContentAs(reading).Document
	if doc == nil {
		return nil, false
	}
	return n.open(reading, doc, doc.Root()), true
}

func (n *Node) open(reading selector.Reading, doc *embedded.Document, root *tree.Node) *Node {
	if known := n.documents[reading]; known != nil {
		return known
	}
	within := &document{Document: doc, holder: n, reading: reading, depth: 1, isLast: reading != selector.Reading{}}
	if n.within != nil {
		within.depth += n.within.depth
	}
	if n.documents == nil {
		n.documents = map[selector.Reading]*Node{}
	}
	n.documents[reading] = &Node{resource: n.resource, parent: n, role: documentRoot, stored: root, within: within}
	return n.documents[reading]
}

// text returns the decoded text that the document was read from.
func (d *document) text() string {
	return decode(d.holder.stored.Text(), d.holder.IsBase64() || d.reading.Base64).Text
}

// Within returns the innermost document that the node is in, or nil in the resource itself.
func (n *Node) Within() *embedded.Document {
	if n == nil || n.within == nil {
		return nil
	}
	return n.within.Document
}

// IsDocumentRoot reports whether the node is all that a string holds.
func (n *Node) IsDocumentRoot() bool { return n != nil && n.role == documentRoot }

// IsTextFile reports whether the node is a file of a store or a data: URL, and holds text that is no document.
// One line is a file only if its key looks like a file's name, since a password may end in a newline too.
func (n *Node) IsTextFile() bool {
	c := n.Content()
	isNamedLine := strings.HasSuffix(c.Text, "\n") && strings.Contains(n.key, ".")
	isFile := c.URL || n.IsFile() && (HasLines(c.Text) || isNamedLine || c.Invalid != "" || c.Gzip)
	return isFile && c.Document == nil && !c.Binary
}

// All yields the node and all below it, each before what it holds, also in documents.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	// A document that is one string, such as a YAML file of one word, holds nothing more.
	if root, ok := n.Document(); ok && root.stored.Len() > 0 {
		return root.walk(yield)
	}
	for child := range n.Children() {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
