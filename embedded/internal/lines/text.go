package lines

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Document is a text read as a list of lines, without their line ends.
type Document struct {
	normalized NormalizedText
	root       *tree.Node
	// starts has the offset of each line, and then that of the end.
	starts []int
}

// maxLines bounds the memory that a text takes.
const maxLines = 2_000_000

// Read divides text into lines.
func Read(text string) (*Document, error) {
	d := &Document{normalized: Normalize(text), starts: []int{0}}
	text = d.normalized.Text
	var children []tree.Child
	for pos := 0; pos < len(text); {
		if err := splice.CheckValues(len(d.starts), maxLines); err != nil {
			return nil, err
		}
		end := splice.LineEnd(text, pos)
		children = append(children, tree.Child{Value: tree.New(tree.Spec{Kind: tree.String, Text: text[pos:end], Line: len(d.starts)})})
		pos = splice.NextLine(text, end)
		d.starts = append(d.starts, pos)
	}
	d.root = tree.New(tree.Spec{Kind: tree.List, Line: 1, Children: children})
	return d, nil
}

// Root returns the lines.
func (d *Document) Root() *tree.Node { return d.root }

// Normalize returns want with every line as a string.
func (*Document) Normalize(want *tree.Node) *tree.Node { return want.AsText() }

// Edits returns what makes the text hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	want = want.AsText()
	if err := check(want); err != nil {
		return nil, err
	}
	var edits []splice.Edit
	next := 0 // the first old line that is neither kept nor removed yet
	removeUpTo := func(line int) {
		if next < line {
			edits = append(edits, splice.Edit{Start: d.starts[next], End: d.starts[line]})
		}
	}
	for _, pair := range splice.Align(d.root, want) {
		line := pair.Child.Value.Text()
		if pair.Old < 0 {
			edits = append(edits, d.normalized.Insert(d.starts[next], line+"\n"))
			continue
		}
		removeUpTo(pair.Old)
		if old := d.root.Child(pair.Old).Value.Text(); line != old {
			start := d.starts[pair.Old]
			edits = append(edits, splice.Edit{Start: start, End: start + len(old), Text: line})
		}
		next = pair.Old + 1
	}
	removeUpTo(d.root.Len())
	// An empty last line is nothing but its line break.
	return d.normalized.Restore(edits, want.Len() > 0 && want.Child(want.Len()-1).Value.Text() == ""), nil
}

func check(want *tree.Node) error {
	if err := Require("a text, which is a list of lines,", want, tree.List); err != nil {
		return err
	}
	for i, child := range want.All() {
		err := Require("a line of text", child.Value, tree.String)
		switch {
		case child.Value.Kind() == tree.Mapping:
			err = problem.From(err).Hint("quote a line that holds a colon or braces")
		case err == nil && strings.ContainsAny(child.Value.Text(), "\r\n"):
			err = problem.New("a line of text cannot hold a line break").Hint("make each line an item of the list")
		}
		if err != nil {
			return problem.UnderIndex(err, i)
		}
	}
	return nil
}
