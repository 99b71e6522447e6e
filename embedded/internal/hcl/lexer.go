package hcl

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/internal/problem"
)

// lexer finds where strings and comments end. Its text ends in a line break, so
// there is always a character after a token.
type lexer struct {
	*rows.Text
	alloy bool
}

func (l lexer) fault(pos int, cause problem.Text) error { return l.Fault("HCL", pos, cause) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isLetter reports whether c can start a name. The library judges what is not ASCII.
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }

func identifierEnd(text string, pos int) int {
	for pos < len(text) && (isLetter(text[pos]) || isDigit(text[pos]) || text[pos] == '-') {
		pos++
	}
	return pos
}

// numberEnd returns the end of the number at pos. Alloy also has .5 and 5.
func numberEnd(text string, pos int, alloy bool) int {
	digitsEnd := func(pos int) int {
		for isDigit(text[pos]) {
			pos++
		}
		return pos
	}
	pos = digitsEnd(pos)
	if text[pos] == '.' && (alloy || isDigit(text[pos+1])) {
		pos = digitsEnd(pos + 1)
	}
	if text[pos]|0x20 != 'e' {
		return pos
	}
	power := pos + 1
	if text[power] == '+' || text[power] == '-' {
		power++
	}
	if isDigit(text[power]) {
		return digitsEnd(power)
	}
	return pos
}

func startsComment(text string) bool {
	return text[0] == '#' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

func (l lexer) commentEnd(pos int) (int, error) {
	rest := l.Text.Text[pos:]
	if !strings.HasPrefix(rest, "/*") {
		line, _, _ := strings.Cut(rest, "\n")
		return pos + len(strings.TrimSuffix(line, "\r")), nil
	}
	length := strings.Index(rest[len("/*"):], "*/")
	if length < 0 {
		return pos, l.fault(pos, problem.Fixed("the comment is never closed"))
	}
	return pos + len("/*") + length + len("*/"), nil
}

func startsString(text string) bool {
	return text[0] == '"' || text[0] == '`' || heredocMarker(text) != ""
}

// heredocMarker returns the word that will end the heredoc that text starts with, or "".
func heredocMarker(text string) string {
	rest, ok := strings.CutPrefix(text, "<<")
	if !ok {
		return ""
	}
	rest = strings.TrimPrefix(rest, "-")
	end := identifierEnd(rest, 0)
	if end == 0 || !isLetter(rest[0]) || !strings.HasPrefix(strings.TrimPrefix(rest[end:], "\r"), "\n") {
		return ""
	}
	return rest[:end]
}

// stringEnd returns the end of the string of any kind that starts at start.
// Depth counts what it is nested in.
func (l lexer) stringEnd(start, depth int) (int, error) {
	text := l.Text.Text
	switch {
	case depth > problem.MaxDepth:
		return 0, problem.TooDeep()
	case text[start] == '"':
		return l.quotedEnd(start, depth)
	case text[start] == '<':
		return l.heredocEnd(start, depth)
	}
	length := strings.IndexByte(text[start+1:], '`')
	if length < 0 {
		return 0, l.fault(start, problem.Fixed("the string is never closed"))
	}
	return start + length + len("``"), nil
}

func (l lexer) quotedEnd(start, depth int) (int, error) {
	text := l.Text.Text
	for pos := start + 1; ; {
		var err error
		switch text[pos] {
		case '"':
			return pos + 1, nil
		case '\r', '\n':
			return 0, l.fault(start, problem.Fixed("the string is not closed on its line"))
		case '\\':
			_, size := unescape(text[pos:], l.alloy)
			if size == 0 {
				return 0, l.fault(pos, problem.Fixed(`the backslash starts no escape; write \\ for the character itself`))
			}
			pos += size
		default:
			pos, err = l.pastTemplate(pos, depth, l.alloy)
		}
		if err != nil {
			return 0, err
		}
	}
}

// heredocEnd returns the end of the line that closes a heredoc, before its line break.
func (l lexer) heredocEnd(start, depth int) (int, error) {
	text := l.Text.Text
	marker := heredocMarker(text[start:])
	pos := start + strings.IndexByte(text[start:], '\n') + 1
	for pos < len(text) {
		line, _, _ := strings.Cut(text[pos:], "\n")
		if strings.TrimSpace(line) == marker {
			return pos + len(strings.TrimSuffix(line, "\r")), nil
		}
		for pos < len(text) && text[pos] != '\n' {
			var err error
			if pos, err = l.pastTemplate(pos, depth, false); err != nil {
				return 0, err
			}
		}
		pos++
	}
	return 0, l.fault(start, problem.Fixed("the heredoc is never closed"))
}

// pastTemplate returns the offset after the ${…} or %{…} at pos, after an escaped
// start of one, or else after one byte. With plain, the string has no templates.
func (l lexer) pastTemplate(start, depth int, plain bool) (int, error) {
	text := l.Text.Text
	switch {
	case plain:
		return start + 1, nil
	case startsEscapedTemplate(text[start:]):
		return start + len("$${"), nil
	case !startsTemplate(text[start:]):
		return start + 1, nil
	}
	braces := 0
	for pos := start + 1; pos < len(text); {
		end := pos + 1
		var err error
		switch rest := text[pos:]; {
		case startsComment(rest):
			end, err = l.commentEnd(pos)
		case startsString(rest):
			end, err = l.stringEnd(pos, depth+1)
		case rest[0] == '{':
			braces++
		case rest[0] == '}':
			braces--
		}
		if err != nil || braces == 0 {
			return end, err
		}
		pos = end
	}
	return 0, l.fault(start, problem.Fixed("the template's { is never closed"))
}

func startsTemplate(text string) bool {
	return strings.HasPrefix(text, "${") || strings.HasPrefix(text, "%{")
}

func startsEscapedTemplate(text string) bool {
	return strings.HasPrefix(text, "$${") || strings.HasPrefix(text, "%%{")
}

// unescape returns the meaning and the size of the backslash escape that text
// starts with. The size is 0 if there is none. Alloy has all of Go's escapes.
func unescape(text string, alloy bool) (meaning string, size int) {
	if len(text) < 2 || !alloy && strings.IndexByte(`nrt"\uU`, text[1]) < 0 {
		return "", 0
	}
	c, multibyte, rest, err := strconv.UnquoteChar(text, '"')
	switch {
	case err != nil:
		return "", 0
	case multibyte:
		return string(c), len(text) - len(rest)
	}
	return string([]byte{byte(c)}), len(text) - len(rest)
}
