// Package json reads JSON into a tree and writes changes back as edits. It
// accepts comments, trailing commas and bare placeholders such as __MTU__.
//
// Those are first blanked out, keeping their length. gjson then validates what
// is left, and gives the spans of the values. It scans a collection once for
// each level around it, so the depth is checked first. Keys never pass through
// its query syntax.
package json

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Document is a JSON text. One with nothing but comments has a null root.
type Document struct {
	blanked
	value *tree.Node
}

// Read parses text. LinesBefore is added to all line numbers.
func Read(text string, linesBefore int) (*Document, error) {
	b, valid, err := blank(text)
	if err != nil {
		return nil, err
	}
	d := &Document{blanked: b, value: tree.NewNull()}
	if d.IsEmpty() {
		return d, nil
	}
	if !valid {
		return nil, syntaxError(text, []byte(b.strict), linesBefore)
	}
	r := reader{blanked: b, line: 1 + linesBefore}
	d.value = r.value(b.top())
	return d, nil
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.value }

// IsEmpty reports whether the text holds no value.
func (d *Document) IsEmpty() bool { return strings.TrimLeft(d.strict, whiteSpace) == "" }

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

// reader builds the tree of valid JSON.
type reader struct {
	blanked
	// line is that of the offset counted.
	line, counted int
	// open holds the children of the collections being read.
	open splice.Stack[tree.Child]
}

func (r *reader) value(found gjson.Result) *tree.Node {
	r.line += strings.Count(r.text[r.counted:found.Index], "\n")
	r.counted = found.Index
	spec := tree.Spec{Kind: kindOf(found), Line: r.line}
	if spec.Kind.IsScalar() {
		spec.Text = r.textOf(found)
		spec.Bare = r.isPlaceholder(found)
		return tree.New(spec)
	}
	first := r.open.Len()
	found.ForEach(func(key, value gjson.Result) bool {
		child := tree.Child{Key: r.textOf(key), Value: r.value(value)}
		r.open.Push(child)
		return true
	})
	spec.Children = r.open.PopFrom(first)
	return tree.New(spec)
}

func kindOf(found gjson.Result) tree.Kind {
	switch found.Raw[0] {
	case '{':
		return tree.Mapping
	case '[':
		return tree.List
	case '"':
		return tree.String
	case 't', 'f':
		return tree.Bool
	case 'n':
		return tree.Null
	}
	return tree.Number
}

// top returns the outermost value. It is trimmed first, since gjson takes a
// collection to reach to the end of the text.
func (b *blanked) top() gjson.Result { return gjson.Parse(strings.TrimRight(b.strict, whiteSpace)) }

func (b *blanked) isPlaceholder(found gjson.Result) bool {
	return found.Type == gjson.String && b.text[found.Index] != '"'
}

// textOf returns a string's value, or the spelling of another scalar. It is
// empty for the key that gjson gives to a list's item.
func (b *blanked) textOf(found gjson.Result) string {
	if found.Type != gjson.String || b.isPlaceholder(found) {
		return b.text[found.Index : found.Index+len(found.Raw)]
	}
	if raw := b.raw[found.Index]; raw != nil {
		whole := placeholder.Span{Start: found.Index, End: found.Index + len(found.Raw)}
		return placeholder.Unquote(b.text, whole, raw, func(quoted string) string { return gjson.Parse(quoted).Str })
	}
	return found.Str
}

// Holds reports whether text reads as want, with its keys in the same order.
func (*Document) Holds(text string, want *tree.Node) bool {
	b, valid, _ := blank(text)
	return valid && b.holds(b.top(), want)
}

func (b *blanked) holds(found gjson.Result, want *tree.Node) bool {
	if kindOf(found) != want.Kind() || want.Tag() != "" {
		return false
	}
	if want.Kind().IsScalar() {
		return b.textOf(found) == want.Text()
	}
	same, count := true, 0
	found.ForEach(func(key, value gjson.Result) bool {
		same = count < want.Len() && b.textOf(key) == want.Child(count).Key && b.holds(value, want.Child(count).Value)
		count++
		return same
	})
	return same && count == want.Len()
}
