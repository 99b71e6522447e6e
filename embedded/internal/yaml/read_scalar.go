package yaml

import (
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
)

func (r *reader) scalar(n *node, y *goyaml.Node) {
	switch {
	case y.Style&goyaml.SingleQuotedStyle != 0:
		n.form, r.pos = single, quotedEnd(r.text, r.pos)
	case y.Style&goyaml.DoubleQuotedStyle != 0:
		n.form, r.pos = double, quotedEnd(r.text, r.pos)
	case y.Style&goyaml.LiteralStyle != 0:
		n.form = literal
		r.blockScalar(n)
	case y.Style&goyaml.FoldedStyle != 0:
		n.form = folded
		r.blockScalar(n)
	default:
		if r.pos = plainEnd(r.text, r.pos, y.Value); strings.HasPrefix(y.Value, splice.BOM) {
			r.failAt(y, "a byte order mark stands inside the document")
		}
	}
	spec := tree.Spec{Kind: kindOf(y), Text: y.Value, Tag: customTag(y), Line: r.linesBefore + y.Line}
	spec.Bare = n.form == plain && (y.Style&goyaml.TaggedStyle == 0 || spec.Tag != "")
	n.value = tree.New(spec)
}

func kindOf(y *goyaml.Node) tree.Kind {
	tag := y.Tag
	if y.Style&goyaml.TaggedStyle != 0 && customTag(y) != "" {
		return tree.String
	}
	switch tag {
	case "!!null":
		return tree.Null
	case "!!bool":
		return tree.Bool
	case "!!int", "!!float":
		return tree.Number
	}
	return tree.String
}

// customTag returns a written tag, unless the node's kind says as much.
func customTag(y *goyaml.Node) string {
	if y.Style&goyaml.TaggedStyle == 0 {
		return ""
	}
	switch y.Tag {
	case "!!str", "!!map", "!!seq":
		return ""
	case "!!null", "!!bool":
		if y.Kind == goyaml.ScalarNode && plainTag(y.Value) == y.Tag {
			return ""
		}
	case "!!int", "!!float":
		_, isNumber := number.Decimal(y.Value)
		if tag := plainTag(y.Value); y.Kind == goyaml.ScalarNode && (tag == "!!float" || isNumber && tag == "!!int") {
			return ""
		}
	}
	return y.Tag
}

// plainTag returns what the parser takes text for when it has no quotes.
func plainTag(text string) string {
	return (&goyaml.Node{Kind: goyaml.ScalarNode, Value: text}).ShortTag()
}

func quotedEnd(text string, start int) int {
	if start >= len(text) {
		return start + 1
	}
	if text[start] == '"' {
		return splice.QuotedEnd(text, start)
	}
	for pos := start + 1; ; pos++ {
		length := strings.IndexByte(text[pos:], '\'')
		if length < 0 {
			return len(text) + 1
		}
		pos += length + 1
		if !strings.HasPrefix(text[pos:], "'") {
			return pos
		}
	}
}

// plainEnd walks the source along the bytes of the value that are not white space.
func plainEnd(text string, pos int, value string) int {
	if strings.HasPrefix(text[pos:], value) {
		return pos + len(value)
	}
	for i := skipWhite(value, 0); i < len(value); i = skipWhite(value, i+1) {
		pos = skipWhite(text, pos) + 1
	}
	return pos
}

// headerEnd returns the offset after the indicators of the block scalar at start.
func headerEnd(text string, start int) int {
	pos := start + 1
	for pos < len(text) && strings.IndexByte("+-123456789", text[pos]) >= 0 {
		pos++
	}
	return pos
}

func keepsBlankLines(text string, n *node) bool {
	return strings.Contains(text[n.body:headerEnd(text, n.body)], "+")
}

// blockScalar finds the indentation and the last line of a | or > scalar. It
// ends before that line's break. Blank lines at the end are its own only with +.
func (r *reader) blockScalar(n *node) {
	text, outer := r.text, n.outerIndent()
	r.doc.blocks = append(r.doc.blocks, n)
	if r.pos >= len(text) {
		r.pos++
		return
	}
	r.pos = headerEnd(text, n.body)
	if at := strings.IndexAny(text[n.body:r.pos], "123456789"); at >= 0 {
		n.indent = outer + int(text[n.body+at]-'0')
	}
	keep, least := keepsBlankLines(text, n), outer+1
	for line := parserLineEnd(text, r.pos); line < len(text); {
		if strings.HasPrefix(text[line:], "\r\n") {
			line++
		}
		if line += breakLen(text, line); line == len(text) {
			break
		}
		first := line
		for first < len(text) && text[first] == ' ' {
			first++
		}
		end := parserLineEnd(text, first)
		if n.indent == 0 {
			if least = max(least, first-line); first < end {
				n.indent = least
			}
		}
		if first < end && first-line < n.indent {
			break
		}
		if first < end || n.indent > 0 && first-line > n.indent || keep && end < len(text) {
			r.pos = end
		}
		line = end
	}
	if n.indent == 0 || r.pos < splice.LineEnd(text, n.body) {
		n.indent = max(n.indent, least)
	}
}
