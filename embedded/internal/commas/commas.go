// Package commas reads a text as the list of the items between its commas, as
// annotations and flags hold lists. There are no quotes and no escapes.
package commas

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// whiteSpace may stand around an item, and is no part of it.
const whiteSpace = " \t\r\n"

// maxItems bounds the memory that a text takes.
const maxItems = 1_000_000

// Document is a text that has been divided at its commas.
type Document struct {
	text  string
	root  *tree.Node
	items []span
}

type span struct{ start, end int }

// Read divides text. A last comma ends the list, and starts no empty item.
func Read(text string) (*Document, error) {
	if err := splice.CheckValues(strings.Count(text, ","), maxItems); err != nil {
		return nil, err
	}
	d := &Document{text: text}
	var children []tree.Child
	pos, line := len(text)-len(strings.TrimPrefix(text, splice.BOM)), 1
	for part := range strings.SplitSeq(text[pos:], ",") {
		item := strings.Trim(part, whiteSpace)
		if item == "" && pos+len(part) == len(text) {
			break
		}
		lead := part[:len(part)-len(strings.TrimLeft(part, whiteSpace))]
		start := pos + len(lead)
		d.items = append(d.items, span{start, start + len(item)})
		spec := tree.Spec{Kind: tree.String, Text: item, Line: line + strings.Count(lead, "\n")}
		children = append(children, tree.Child{Value: tree.New(spec)})
		line += strings.Count(part, "\n")
		pos += len(part) + len(",")
	}
	d.root = tree.New(tree.Spec{Kind: tree.List, Line: 1, Children: children})
	return d, nil
}

// Root returns the items.
func (d *Document) Root() *tree.Node { return d.root }

// Normalize returns want with every item as a string.
func (*Document) Normalize(want *tree.Node) *tree.Node { return want.AsText() }

// Edits returns what makes the text hold want. An item that stays keeps the
// separator before it, and a new one copies the last separator.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	want = want.AsText()
	if want.Kind() != tree.List || want.Tag() != "" {
		return nil, problem.New("a list between commas cannot be %s", want.Kind())
	}
	var out strings.Builder
	for i, pair := range splice.Align(d.root, want) {
		item := pair.Child.Value
		if pair.Old < 0 || !tree.Equal(d.root.Child(pair.Old).Value, item) {
			if err := check(item); err != nil {
				return nil, problem.UnderIndex(err, i)
			}
		}
		if i > 0 {
			out.WriteString(d.separatorBefore(pair.Old))
		}
		out.WriteString(item.Text())
	}
	whole := d.whole()
	rest := strings.TrimLeft(d.text[whole.end:], whiteSpace)
	hasLastComma := strings.HasPrefix(rest, ",")
	switch {
	case want.Len() == 0 && hasLastComma:
		whole.end = len(d.text) - len(rest) + len(",")
	case want.Len() > 0 && want.Child(want.Len()-1).Value.Text() == "" && !hasLastComma:
		out.WriteString(",") // An empty item that comes to be last would vanish without it.
	}
	return []splice.Edit{{Start: whole.start, End: whole.end, Text: out.String()}}, nil
}

// whole returns the text from the first item to the last.
func (d *Document) whole() span {
	if len(d.items) == 0 {
		start := len(d.text) - len(strings.TrimPrefix(d.text, splice.BOM))
		return span{start, start}
	}
	return span{d.items[0].start, d.items[len(d.items)-1].end}
}

// separatorBefore returns what stands before the old item at an index. For the
// first item and for a new one, that is the last separator.
func (d *Document) separatorBefore(index int) string {
	if len(d.items) < 2 {
		return ","
	}
	if index <= 0 {
		index = len(d.items) - 1
	}
	return d.text[d.items[index-1].end:d.items[index].start]
}

// check refuses what would not read back as one item.
func check(item *tree.Node) error {
	switch text := item.Text(); {
	case item.Kind() != tree.String:
		return problem.New("an item between commas cannot be %s", item.Kind())
	case item.Tag() != "":
		return problem.New("an item between commas cannot have the tag %s", problem.Value(item.Tag()))
	case strings.ContainsAny(text, ",\r\n"):
		return problem.New("an item between commas cannot hold a comma or a line break").Hint("make each part an item of the list")
	case text == "" || strings.Trim(text, whiteSpace) != text:
		return problem.New("an item between commas cannot be empty, or start or end with a blank")
	}
	return nil
}
