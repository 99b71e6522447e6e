package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// role is what a token does.
type role uint8

const (
	// directive is a whole statement without a body.
	directive role = iota
	// opener starts a block, and closer ends one that is no section.
	opener
	closer
	// inert is neither data nor a comment, and stays as it is.
	inert
	// endOfText follows the last token.
	endOfText
)

// token is a directive, the first or last line of a block, or an inert line.
// Without a value, valueStart and valueEnd are at nameEnd.
type token struct {
	role                 role
	start, end           int
	nameStart, nameEnd   int
	valueStart, valueEnd int
	name, value          string
	// nesting is above 0 for an inert line that starts a conditional, and below 0 for one that ends it.
	nesting int
	// foreign marks an inert line that is no part of the section around it.
	foreign bool
}

// syntaxError is a cause in fixed words, and the offset that it is about.
type syntaxError struct {
	pos   int
	cause string
	// hint says what to do about it, and is mostly empty.
	hint string
}

func fault(pos int, cause string) *syntaxError { return &syntaxError{pos: pos, cause: cause} }

func unclosedQuote(pos int) *syntaxError { return fault(pos, "a quote is not closed") }

// scanner cuts a text in which every line ends into tokens.
type scanner struct {
	dialect *Dialect
	text    string
	// atRoot means that no block is open.
	atRoot bool
	// strict is for a new value. It refuses what the program would, where a
	// file that is only read gets the benefit of the doubt.
	strict bool
	// templates lets {{ … }} stand in a word.
	templates bool
	// nextKey caches the look ahead of [scanner.sectionGoesOn].
	nextKey int
}

// next returns the first token at or after pos.
func (s *scanner) next(pos int) (token, *syntaxError) {
	pos = s.skipComments(pos)
	if pos == len(s.text) {
		return token{role: endOfText, start: pos, end: pos}, nil
	}
	// After a removal, such a placeholder could follow a block's brace, and read as a part of it.
	if s.dialect.terminator != "" && pos > 0 && s.text[pos] == '{' && !isSpace(s.text[pos-1]) {
		return token{}, fault(pos, "a { has no name before it")
	}
	if t, ok := s.templateLine(pos); ok {
		return t, nil
	}
	return s.dialect.scan(s, pos)
}

// skipComments returns the first offset from pos on that is in no white space and no comment.
func (s *scanner) skipComments(pos int) int {
	for pos < len(s.text) {
		switch c := s.text[pos]; {
		case isSpace(c):
			pos++
		case c == '#' && (!s.dialect.joinsLines || !commentHidesLine(s.text, pos)):
			pos = splice.LineEnd(s.text, pos)
		default:
			return pos
		}
	}
	return pos
}

// named returns a token with the name between two offsets, and no value yet.
func (s *scanner) named(start, end int) token {
	return token{
		start: start, end: end,
		nameStart: start, nameEnd: end,
		valueStart: end, valueEnd: end,
		name: s.text[start:end],
	}
}

// extend makes the token's value reach over the text between two offsets.
func (t *token) extend(start, end int) {
	if start >= end {
		return
	}
	if t.valueStart == t.valueEnd {
		t.valueStart = start
	}
	t.valueEnd = end
	t.end = end
}

// finish gives a token its role, and its value as written. The line breaks in
// its name and value do not depend on the file's.
func (s *scanner) finish(t token, r role) token {
	t.role = r
	t.name = strings.ReplaceAll(t.name, "\r\n", "\n")
	t.value = strings.ReplaceAll(s.text[t.valueStart:t.valueEnd], "\r\n", "\n")
	return t
}

// wordAndRest returns the first word of the text between two offsets as the
// name, and the rest without the blanks around it as the value.
func (s *scanner) wordAndRest(start, end int) token {
	t := s.named(start, wordEnd(s.text[:end], start))
	t.extend(splice.SkipBlanks(s.text, t.nameEnd), splice.BackOverBlanks(s.text, end))
	return s.finish(t, directive)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func wordEnd(text string, pos int) int {
	for pos < len(text) && !isSpace(text[pos]) {
		pos++
	}
	return pos
}

// endsLine reports whether only blanks and a comment follow pos on its line.
func endsLine(text string, pos int) bool {
	pos = splice.SkipBlanks(text, pos)
	return splice.AtLineEnd(text, pos) || text[pos] == '#'
}

// quoteEnd returns the offset after the string whose quote is at pos, or -1 if
// it is not closed. A backslash hides the character after it.
func quoteEnd(text string, pos int) int {
	for i := pos + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[pos]:
			return i + 1
		}
	}
	return -1
}

var (
	// action is one instruction of a Go or Jinja template. Its length is bounded, so
	// that the search for an end that is missing takes no time.
	action        = lazy.Regexp(`^(?:\{\{[-+ ]*(\w*).*?\}\}|\{%[-+ ]*(\w*).*?%\}|\$\{\w+\})`)
	actionNesting = map[string]int{
		"if": 1, "range": 1, "with": 1, "define": 1, "block": 1, "for": 1,
		"end": -1, "endif": -1, "endfor": -1, "endblock": -1, "endwith": -1,
	}
)

const longestAction = 500

// actionAt returns the length and the first word of a template's action or a
// ${NAME} at pos. The length is 0 if there is none.
func (s *scanner) actionAt(pos int) (length int, word string) {
	text := s.text[pos:min(pos+longestAction, len(s.text))]
	isTemplate := s.templates && (strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "{%"))
	if !isTemplate && !strings.HasPrefix(text, "${") {
		return 0, ""
	}
	match := action().FindStringSubmatch(text)
	if match == nil {
		return 0, ""
	}
	return len(match[0]), match[1] + match[2]
}

// templateLine reads a line of nothing but placeholders, which a container
// fills in with whole statements when it starts.
func (s *scanner) templateLine(pos int) (token, bool) {
	t := token{role: inert, start: pos}
	for !splice.AtLineEnd(s.text, pos) {
		length, word := s.actionAt(pos)
		if length == 0 {
			return token{}, false
		}
		t.nesting += actionNesting[word]
		t.end = pos + length
		pos = splice.SkipBlanks(s.text, t.end)
	}
	return t, true
}
