// Package toml reads TOML into a tree and writes changes back as edits.
//
// The data of a table may be spread over the file, so the text is kept in two
// shapes: nodes, which mirror the tree, and sections of pairs, which are in the
// order of the text. The writer decides by nodes and edits by sections.
package toml

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Document is a TOML text.
type Document struct {
	layout *rows.Text
	root   *node
	// sections starts with the one above all headers.
	sections []*section
	// masks is nil unless the text is a template, and placeholders holds its bare values.
	masks        *masks
	placeholders map[*tree.Node]bool
}

// form is how a node is written.
type form uint8

const (
	scalar   form = iota
	array         // [1, 2]
	inline        // { a = 1 }
	dotted        // the a of a.b = 1
	implicit      // the a of [a.b]
	headed        // [a], one [[a]], or the root
	tables        // all of [[a]]
)

// isValue reports whether a node of the form has a span of its own.
func (f form) isValue() bool { return f <= inline }

type node struct {
	form  form
	value *tree.Node
	// key names it in a table, and rawKey is how that was first written.
	key, rawKey string
	// keyStart is where that is, and repeats are the key's later places in headers and dotted keys.
	keyStart    int
	repeats     []rows.Span
	parent      *node
	children    []*node
	byKey       map[string]*node
	depth, line int
	start, end  int
	// pair is the one that a value is written in. Every item of an array has one, with no key.
	pair *pair
	// body holds the pairs of an array or of a table, unless that is implicit.
	// A dotted table's are among those of its parent.
	body *body
	// latest is the last pair that is part of a dotted table.
	latest *pair
	// section is a headed table's own. First and last span it and all below it.
	section, first, last *section
}

// body is the pairs below one header, or between one pair of brackets.
type body struct{ pairs []*pair }

type pair struct {
	start, keyEnd int
	value         *node
	// In a section, top and end bound its lines with their comments.
	top, end int
	// Between brackets, comma is the offset of the one after it, or -1.
	comma int
}

// section is a header with the pairs below it.
type section struct {
	body
	table *node
	// top is the start of its comments, start of its line and below of the next.
	top, start, below int
	// header is the span of its name with the brackets.
	header rows.Span
}

func (s *section) end() int {
	if len(s.pairs) == 0 {
		return s.below
	}
	return s.pairs[len(s.pairs)-1].end
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root.value }

// Predict reports whether a new value will read back as it is, with no marks. A date and a placeholder get one.
func (*Document) Predict(_ string, value *tree.Node) (tree.Spec, bool) {
	return tree.Spec{}, value.Kind() != tree.Null && !isDate(value.Text()) && !strings.ContainsAny(value.Text(), "${")
}

// keysWhile spells the dotted key of n, back to the first table that is not inside.
func (n *node) keysWhile(inside func(*node) bool) string {
	var keys []string
	for ; n.parent != nil && inside(n); n = n.parent {
		if n.rawKey != "" {
			keys = append(keys, n.rawKey+".")
		}
	}
	slices.Reverse(keys)
	return strings.Join(keys, "")
}

// path returns what the header of one of the table's children starts with.
func (n *node) path() string { return n.keysWhile(func(*node) bool { return true }) }

// prefix returns what the key of one of the table's pairs starts with.
func (n *node) prefix() string { return n.keysWhile(func(n *node) bool { return n.form == dotted }) }

// owner returns the table whose body holds the pairs of n.
func (n *node) owner() *node {
	for n.form == dotted {
		n = n.parent
	}
	return n
}
