// Package yaml reads YAML into a tree and writes changes back as edits.
//
// The real parser decides the structure, and the reader walks the source beside
// its nodes only to divide the bytes among them. The parser's own positions are
// not used for that: they give no ends, count code points, and mislead for
// empty values. For the plainest documents a fast path does the work of both.
package yaml

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// form is how a node is written.
type form uint8

const (
	plain form = iota
	single
	double
	literal
	folded
	alias
	block
	flow
	pair // the mapping in [a: 1], which has no braces
)

func (f form) isQuoted() bool      { return f == single || f == double }
func (f form) isBlockScalar() bool { return f == literal || f == folded }
func (f form) isFlow() bool        { return f == flow || f == pair }

// node is a value with its place in the source:
//
//	key: &anchor !tag  value
//	     ^start      ^props
//	                   ^body^end
type node struct {
	value                   *tree.Node
	start, props, body, end int
	// indent is the column of a block collection's entries, or of a block scalar's lines.
	indent int
	form   form
	// refs means that the node or one below it has an anchor or is an alias.
	refs     bool
	anchored bool
	parent   *node
	slot     int // the index of its entry in the parent
	entries  []entry
}

// entry is a key with its value, or a list's item.
type entry struct {
	key, value *node
	// start is at the dash, the question mark or the key.
	start int
	// mark is the offset after the dash or the colon, or -1 if there is none.
	mark int
	// comma is the offset of the comma after a flow entry, or -1.
	comma int
	merge bool // the key is <<
}

func (e *entry) name() string {
	if e.key == nil {
		return ""
	}
	return e.key.value.Text()
}

func (n *node) entry() *entry { return &n.parent.entries[n.slot] }

func (n *node) hasMergeKey() bool {
	return slices.ContainsFunc(n.entries, func(e entry) bool { return e.merge })
}

func (n *node) isEmpty() bool { return n.form == plain && n.body == n.end }

func (n *node) inFlow() bool { return n.parent != nil && n.parent.form.isFlow() }

// outerIndent returns the column of the block collection around the node.
func (n *node) outerIndent() int {
	for p := n.parent; p != nil; p = p.parent {
		if p.form == block {
			return p.indent
		}
	}
	return 0
}

// walk visits the node and all below it, in order, and follows no alias.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for i := range n.entries {
		if key := n.entries[i].key; key != nil {
			key.walk(visit)
		}
		n.entries[i].value.walk(visit)
	}
}

// lastLeaf returns the node whose text ends this one's.
func (n *node) lastLeaf() *node {
	for n.form == block {
		last := &n.entries[len(n.entries)-1]
		n = last.value
		if last.mark < 0 {
			n = last.key
		}
	}
	return n
}

// document is one document of a stream, with its markers and comments.
type document struct {
	text    string
	offset  int   // of text in the stream
	root    *node // nil if there are only comments
	options Options
	// blocks are the block scalars.
	blocks []*node
	// anchors holds the names of the anchored nodes, and targets what each alias stands for.
	anchors map[*node]string
	targets map[*node]*node
	// placeholders are those that were masked for the parser.
	placeholders []span
}

// lastLine returns the start of the line after an entry of a block collection.
// Comment lines that follow it and are indented deeper are still its own.
func lastLine(text string, in *node, e *entry) int {
	pos := splice.NextLine(text, e.value.end)
	for {
		first := splice.SkipBlanks(text, pos)
		if first == len(text) || text[first] != '#' || first-pos <= in.indent {
			return pos
		}
		pos = splice.NextLine(text, first)
	}
}

// commentsAbove returns the start of the comment lines directly above entry i
// of a block collection, which must start its line.
//
//	a: 1
//	  # belongs to a, being deeper
//	# belongs to b
//	b: 2
func commentsAbove(text string, in *node, i int) int {
	floor := 0
	if i > 0 {
		floor = lastLine(text, in, &in.entries[i-1])
	}
	top := splice.LineStart(text, in.entries[i].start)
	for top > floor {
		line := splice.PreviousLine(text, top)
		if text[splice.SkipBlanks(text, line)] != '#' {
			break
		}
		top = line
	}
	return top
}

// firstLine is commentsAbove, but for comments that head the document.
func firstLine(text string, in *node, i int) int {
	top := commentsAbove(text, in, i)
	if i > 0 || in.parent != nil {
		return top
	}
	for line := top; line > 0; {
		line = splice.PreviousLine(text, line)
		if isMarker(text[line:], "---") {
			break
		}
		if !splice.AtLineEnd(text, splice.SkipBlanks(text, line)) {
			return top
		}
	}
	return splice.LineStart(text, in.entries[0].start)
}
