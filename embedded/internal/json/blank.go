package json

import (
	"strings"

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

	comments, placeholders bool
}

// blank also holds the text to the limits, before anything is built from it.
func blank(text string) (blanked, error) {
	b := blanked{text: text, strict: text, trailing: map[int]int{}}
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
			end = splice.QuotedEnd(text, pos+1)
		case '/':
			if length := commentLen(text[pos:]); length > 0 {
				b.comments = true
				fill(pos, pos+length, ' ')
				pos += length
				continue
			}
		case '{', '$', '_', '%', '@':
			if length := placeholderLen(text[pos:]); length > 0 {
				b.placeholders = true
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

// placeholderLen returns the length of the placeholder that starts text, or 0.
// The forms are __NAME__, $NAME, ${…}, $(…), {{…}}, %NAME% and @NAME@. Other
// bare words are not taken, so that a misspelt true stays an error.
func placeholderLen(text string) int {
	switch c := text[0]; {
	case strings.HasPrefix(text, "{{"):
		return enclosedLen(text, "}}")
	case strings.HasPrefix(text, "${"):
		return enclosedLen(text, "}")
	case strings.HasPrefix(text, "$("):
		return enclosedLen(text, ")")
	case c == '_':
		if length := nameLen(text); length > 4 && text[1] == '_' && text[length-2:length] == "__" {
			return length
		}
	case c == '$' || c == '%' || c == '@':
		length := 1 + nameLen(text[1:])
		if length > 1 && c == '$' {
			return length
		}
		if length > 1 && length < len(text) && text[length] == c {
			return length + 1
		}
	}
	return 0
}

func enclosedLen(text, closer string) int {
	const longest = 256
	text = text[:min(len(text), longest)]
	if end := strings.Index(text[:splice.LineEnd(text, 0)], closer); end >= 0 {
		return end + len(closer)
	}
	return 0
}

func nameLen(text string) int {
	const longest = 256
	text = text[:min(len(text), longest)]
	return len(text) - len(strings.TrimLeft(text, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
}
