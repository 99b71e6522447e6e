// Package hcl reads and edits HCL 2, and the dialect of Grafana Alloy.
//
// A body is a mapping of its attributes and blocks, and a block's labels are
// under @. A literal, a list or an object is data. Any other expression reads
// as its source text, and nothing is ever evaluated.
//
// hashicorp/hcl decides the structure, but it parses a blanked copy of the text
// in which all offsets stay the same. That copy hides what is particular to
// Alloy. It also hides the strings, which are decoded here: the library changes
// their Unicode form, and takes quadratic time on a long heredoc.
package hcl

import (
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
)

const labelsKey = "@"

type span = rows.Span

// Document is an HCL text that has been read.
type Document struct {
	text *rows.Text
	root *body
	// alloy means that the text is in Alloy's dialect, and guessed that its name does not say so.
	alloy, guessed bool
	heredocAtEnd   bool
	// templates has the strings that hold a reference, under their data.
	templates map[*tree.Node]*value
}

// body is the whole file, or what is between a block's braces.
type body struct {
	span
	entries []*entry
	// names is the mapping of the attributes and blocks, and members has the entries of each name.
	names   *tree.Node
	members [][]int
	// doubled has the names that both an attribute and a block have, sorted.
	doubled []string
	// block is nil for the file.
	block *entry
}

// entry is an attribute, a block, or an item of a list or an object.
type entry struct {
	// span leaves out a comma.
	span
	// key is the name as it is written, which is empty in a list.
	key  span
	name string
	// value is set for all but a block, and labels and body for a block.
	value  *value
	labels []label
	body   *body
	// data is what the entry holds.
	data *tree.Node
	// comma is the offset of the comma after an item, or -1.
	comma int
}

type label struct {
	span
	text string
}

// form is the way in which a value is written.
type form uint8

const (
	// expression is anything that is no data, and reads as its source.
	expression form = iota
	// word is a number, a boolean or null.
	word
	quoted
	// raw is a string between Alloy's backticks.
	raw
	heredoc
	list
	object
)

type value struct {
	span
	form  form
	items []*entry
	data  *tree.Node
}

// inside returns what is between a list's or an object's brackets.
func (v *value) inside() span { return span{Start: v.Start + 1, End: v.End - 1} }

// walk visits all attributes, blocks and items below a body, with the entries that each is among.
func walk(entries []*entry, visit func(among []*entry, i int)) {
	for i, e := range entries {
		visit(entries, i)
		if e.body != nil {
			walk(e.body.entries, visit)
		} else {
			walk(e.value.items, visit)
		}
	}
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root.names }
