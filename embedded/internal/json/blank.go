package json

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

const whiteSpace = " \t\r\n"

// blanked is a text, and the same made strict JSON at the same offsets:
// comments and trailing commas are spaces, and placeholders are strings.
type blanked struct {
	text, strict string
	// trailing maps a closing bracket to the comma before it.
	trailing map[int]int

	// raw has the raw actions of a string under its start. They are blanked too.
	raw map[int][]placeholder.Span

	comments, placeholders bool
	// bareActions means that some {{ … }} stands without quotes.
	bareActions bool
}

// blank returns the blanked text, and whether that is valid JSON. Raw actions
// are looked for only if it is not, so that valid JSON always reads as itself.
func blank(text string) (b blanked, valid bool, err error) {
	b, err = blankWith(text, nil)
	valid = err == nil && gjson.Valid(b.strict)
	if valid || err != nil || !strings.Contains(text, "{{") {
		return b, valid, err
	}
	b, err = blankWith(text, &placeholder.Finder{Text: text})
	return b, err == nil && gjson.Valid(b.strict), err
}

// blankWith also holds the text to the limits, before anything is built from it.
// With a finder, strings may hold raw actions.
func blankWith(text string, actions *placeholder.Finder) (blanked, error) {
	b := blanked{text: text, strict: text, trailing: map[int]int{}}
	if actions != nil {
		b.raw = map[int][]placeholder.Span{}
	}
	var changed []byte // Most texts are strict already, and need no copy.
	fill := func(start, end int, with byte) {
		if changed == nil {
			changed = []byte(text)
		}
		for i := start; i < end; i++ {
			changed[i] = with
		}
	}
	pos := 0
	if strings.HasPrefix(text, splice.BOM) {
		pos = len(splice.BOM)
		fill(0, pos, ' ')
	}
	depth, values := 0, 1
	comma := -1 // the offset of the last token, if that is a comma after a value
	afterValue := false
	for pos < len(text) {
		c, end := text[pos], pos+1
		lastComma := comma
		switch c {
		case ' ', '\n', '\t', '\r':
			pos++
			continue
		case '"':
			if actions == nil {
				end = splice.QuotedEnd(text, pos+1)
				break
			}
			var raw []placeholder.Span
			end, raw = actions.StringEnd(pos)
			for _, action := range raw {
				b.raw[pos] = raw
				b.placeholders = true
				fill(action.Start, action.End, '_')
			}
		case '/':
			if length := commentLen(text[pos:]); length > 0 {
				b.comments = true
				fill(pos, pos+length, ' ')
				pos += length
				continue
			}
		case '{', '$', '_', '%', '@':
			if length := placeholder.Len(text[pos:]); length > 0 {
				b.placeholders = true
				b.bareActions = b.bareActions || c == '{'
				end = pos + length
				fill(pos, end, '_')
				changed[pos], changed[end-1] = '"', '"'
				c = '"'
			}
		}
		comma = -1
		switch c {
		case '{', '[':
			depth++
			values++
			if depth > problem.MaxDepth {
				return b, problem.TooDeep()
			}
		case '}', ']':
			depth--
			if lastComma >= 0 {
				fill(lastComma, lastComma+1, ' ')
				b.trailing[pos] = lastComma
			}
		case ',':
			values++
			if afterValue {
				comma = pos
			}
		}
		afterValue = c != '{' && c != '[' && c != ',' && c != ':'
		pos = end
	}
	if changed != nil {
		b.strict = string(changed)
	}
	return b, splice.CheckValues(values, maxValues)
}

// maxValues is how many values a text may have, for an edit of it to fit in 4 GiB.
const maxValues = 9_000_000

// commaAfter returns the offset of the comma after the value that ends at pos, or -1.
func (b *blanked) commaAfter(pos int) int {
	next := len(b.strict) - len(strings.TrimLeft(b.strict[pos:], whiteSpace))
	if b.strict[next] == ',' {
		return next
	}
	if comma, ok := b.trailing[next]; ok {
		return comma
	}
	return -1
}

func commentLen(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		return splice.LineEnd(text, 0)
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + 4
		}
	}
	return 0
}
