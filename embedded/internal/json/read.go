// Package json reads JSON into a tree and writes changes back as edits. It
// accepts comments, trailing commas and bare placeholders such as __MTU__.
//
// Those are first blanked out, keeping their length, and the standard library
// validates what is left. Dividing valid JSON into spans then takes one pass.
package json

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Document is a JSON text. One with nothing but comments has a null root.
type Document struct {
	text  string
	root  *node
	value *tree.Node

	comments, placeholders bool
}

// node is a value with its place in the source.
type node struct {
	value      *tree.Node
	start, end int
	entries    []entry
	parent     *node
	slot       int // the index of its entry in the parent
}

// entry is a key with its value, or a list's item, which has an empty key span.
type entry struct {
	start, keyEnd int
	comma         int // the offset of the comma after it, or -1
	value         *node
}

// Read parses text. LinesBefore is added to all line numbers.
func Read(text string, linesBefore int) (*Document, error) {
	clean, err := blank(text)
	if err != nil {
		return nil, err
	}
	d := &Document{text: text, value: tree.NewNull(), comments: clean.comments, placeholders: clean.placeholders}
	r := reader{text: text, clean: clean, line: 1 + linesBefore}
	if r.skip(); r.pos == len(text) {
		return d, nil
	}
	if !json.Valid(clean.bytes) {
		return nil, syntaxError(text, clean.bytes, linesBefore)
	}
	d.root = r.node(nil, 0)
	d.value = d.root.value
	return d, nil
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.value }

// IsEmpty reports whether the text holds no value.
func (d *Document) IsEmpty() bool { return d.root == nil }

// HasComments reports whether the text has a comment.
func (d *Document) HasComments() bool { return d.comments }

// HasPlaceholders reports whether the text has a bare placeholder.
func (d *Document) HasPlaceholders() bool { return d.placeholders }

func syntaxError(text string, clean []byte, linesBefore int) error {
	pos, cause := len(text), problem.Plain("the text ends too early")
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(clean, new(json.RawMessage))); ok {
		if rest, ok := strings.CutPrefix(err.Error(), "invalid character '"); ok && err.Offset <= int64(len(text)) {
			pos = int(err.Offset) - 1
			_, where, _ := strings.Cut(rest[1:], "' ")
			if strings.HasPrefix(where, "in literal") {
				where = "in a bare word" // The library's wording gives away the word's first letters.
			}
			char := string([]rune(text[pos:min(pos+4, len(text))])[:1])
			cause = problem.Textf("unexpected %s %s", problem.Either(problem.Quoted(char).Words(tree.Public), "character"), where)
		}
	}
	pos = min(pos, len(strings.TrimRight(text, " \t\r\n")))
	start, end := max(splice.LineStart(text, pos), pos-50), min(splice.LineEnd(text, pos), pos+30)
	excerpt := strings.TrimSpace(strings.ToValidUTF8(text[start:end], ""))
	return problem.AtLine("JSON", linesBefore+splice.LineNumber(text, pos), cause).
		Hint("%s", problem.Either("the text there reads: "+excerpt, ""))
}

// reader divides valid JSON into spans.
type reader struct {
	text  string
	clean blanked
	pos   int
	line  int
	spare []node
}

func (r *reader) skip() {
	for ; r.pos < len(r.text) && r.clean.bytes[r.pos] <= ' '; r.pos++ {
		if c := r.clean.bytes[r.pos]; c == '\n' {
			r.line++
		} else if c != ' ' && c != '\t' && c != '\r' {
			return
		}
	}
}

func (r *reader) node(parent *node, slot int) *node {
	if len(r.spare) == 0 {
		r.spare = make([]node, min(256, 2+(len(r.text)-r.pos)/32))
	}
	n := &r.spare[0]
	r.spare = r.spare[1:]
	n.start, n.parent, n.slot = r.pos, parent, slot
	spec := tree.Spec{Line: r.line}
	switch c := r.clean.bytes[r.pos]; c {
	case '{':
		spec.Kind, spec.Children = tree.Mapping, r.entries(n, '}')
	case '[':
		spec.Kind, spec.Children = tree.List, r.entries(n, ']')
	case '"':
		spec.Kind, spec.Bare, spec.Text = tree.String, r.text[n.start] != '"', r.string()
	default:
		for r.pos < len(r.text) && strings.IndexByte(" \t\r\n,]}", r.clean.bytes[r.pos]) < 0 {
			r.pos++
		}
		spec.Kind, spec.Text = tree.Number, r.text[n.start:r.pos]
		switch c {
		case 'n':
			spec.Kind = tree.Null
		case 't', 'f':
			spec.Kind = tree.Bool
		}
	}
	n.value, n.end = tree.New(spec), r.pos
	return n
}

func (r *reader) entries(n *node, closer byte) []tree.Child {
	var children []tree.Child
	r.pos++
	for r.skip(); r.clean.bytes[r.pos] != closer; r.skip() {
		e, key := entry{start: r.pos, keyEnd: r.pos, comma: -1}, ""
		if closer == '}' {
			key = r.string()
			e.keyEnd = r.pos
			r.skip()
			r.pos++
			r.skip()
		}
		e.value = r.node(n, len(n.entries))
		if r.skip(); r.clean.bytes[r.pos] == ',' {
			e.comma = r.pos
			r.pos++
		} else if comma, ok := r.clean.trailing[r.pos]; ok {
			e.comma = comma
		}
		n.entries, children = append(n.entries, e), append(children, tree.Child{Key: key, Value: e.value.value})
	}
	r.pos++
	return children
}

// string consumes a string or a placeholder and returns its value.
func (r *reader) string() string {
	start, escaped := r.pos, false
	for r.pos++; r.clean.bytes[r.pos] != '"'; r.pos++ {
		if r.clean.bytes[r.pos] == '\\' {
			r.pos, escaped = r.pos+1, true
		}
	}
	r.pos++
	switch {
	case r.text[start] != '"':
		return r.text[start:r.pos]
	case !escaped:
		return r.text[start+1 : r.pos-1]
	}
	var value string
	_ = json.Unmarshal(r.clean.bytes[start:r.pos], &value) // It has been validated.
	return value
}
