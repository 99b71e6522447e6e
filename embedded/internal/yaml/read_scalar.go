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
		n.form = single
		r.pos = quotedEnd(r.text, r.pos)
	case y.Style&goyaml.DoubleQuotedStyle != 0:
		n.form = double
		r.pos = quotedEnd(r.text, r.pos)
	case y.Style&goyaml.LiteralStyle != 0:
		n.form = literal
		r.blockScalar(n)
	case y.Style&goyaml.FoldedStyle != 0:
		n.form = folded
		r.blockScalar(n)
	default:
		r.pos = plainEnd(r.text, r.pos, y.Value)
		if strings.HasPrefix(y.Value, splice.BOM) {
			r.failAt(y, "a byte order mark stands inside the document")
		}
	}
	spec := tree.Spec{Kind: kindOf(y), Text: r.doc.unmask(y.Value, n.body, r.pos), Tag: customTag(y), Line: r.linesBefore + y.Line}
	spec.Bare = n.form == plain && (y.Style&goyaml.TaggedStyle == 0 || spec.Tag != "")
	n.value = tree.New(spec)
}

func kindOf(y *goyaml.Node) tree.Kind {
	if customTag(y) != "" {
		return tree.String
	}
	return kindOfTag(y.Tag)
}

func kindOfTag(tag string) tree.Kind {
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
	return closingQuoteEnd(text, start+1, text[start])
}

// closingQuoteEnd returns the offset after the quote that closes the scalar in
// which pos is, or one past the end of the text if there is none.
func closingQuoteEnd(text string, pos int, quote byte) int {
	if quote == '"' {
		return splice.QuotedEnd(text, pos)
	}
	for ; ; pos++ {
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

// keepsBlankLines reports whether the block scalar at start has the + indicator.
func keepsBlankLines(text string, start int) bool {
	return strings.Contains(text[start:headerEnd(text, start)], "+")
}

func (r *reader) blockScalar(n *node) {
	r.blocks = append(r.blocks, n)
	if r.pos >= len(r.text) {
		r.pos++
		return
	}
	r.pos, n.indent = blockScalarEnd(r.text, n.body, n.outerIndent())
}

// blockScalarEnd finds the end and the indentation of the | or > scalar at
// start, in a collection at column outer. It ends before the break of its last
// line. Blank lines at the end are its own only with +.
func blockScalarEnd(text string, start, outer int) (last, indent int) {
	last = headerEnd(text, start)
	if at := strings.IndexAny(text[start:last], "123456789"); at >= 0 {
		indent = outer + int(text[start+at]-'0')
	}
	keep, least := keepsBlankLines(text, start), outer+1
	for line := parserLineEnd(text, last); line < len(text); {
		if strings.HasPrefix(text[line:], "\r\n") {
			line++
		}
		line += breakLen(text, line)
		if line == len(text) {
			break
		}
		first := line
		for first < len(text) && text[first] == ' ' {
			first++
		}
		end := parserLineEnd(text, first)
		if indent == 0 {
			least = max(least, first-line)
			if first < end {
				indent = least
			}
		}
		if first < end && first-line < indent {
			break
		}
		if first < end || indent > 0 && first-line > indent || keep && end < len(text) {
			last = end
		}
		line = end
	}
	if indent == 0 || last < splice.LineEnd(text, start) {
		indent = max(indent, least)
	}
	return last, indent
}
