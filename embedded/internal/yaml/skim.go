package yaml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// outline is what can be learnt about a document before it is parsed.
type outline struct {
	// values is about how many nodes the parser would make. Keys count, and so
	// does each run of comment lines, which takes as much memory.
	values int
	// margin holds the offsets of the tokens in column 0, but for dashes and for
	// what is inside a scalar or a flow collection.
	margin []int
	// unclosed means that the text ends inside quotes or brackets.
	unclosed bool
	// placeholders are those that the parser would not take for text.
	placeholders []span
	// templates are the plain scalars in which a placeholder starts a line.
	templates []span
	offsets   offsets
}

// span is the bytes from start up to end.
type span struct{ start, end int }

// skimmer steps over the tokens of a document as the parser's scanner does. It
// builds nothing and finds no errors, so it only says where to look.
type skimmer struct {
	outline
	text           string
	pos, lineStart int
	// indents holds the columns of the open block collections, and brackets the
	// opening brackets of the open flow collections.
	indents  []int
	brackets []byte
	// keyColumn is where a key starts if a colon comes next, or -1.
	keyColumn int
	// afterKey means that the last indicator was a key's, in a mapping at column keyIndent.
	afterKey  bool
	keyIndent int
	// braces is nil unless {{ … }} is text.
	braces *placeholder.Finder
}

// skim outlines one document.
func skim(text string, placeholders bool) outline {
	s := skimmer{text: text, indents: []int{-1}, keyColumn: -1}
	s.skipHead()
	if placeholders {
		s.braces = &placeholder.Finder{Text: text}
	}
	for s.skipSpace(); s.pos < len(text); s.skipSpace() {
		s.token()
	}
	s.unclosed = s.pos > len(text) || s.inFlow()
	return s.outline
}

// skipHead moves past the directives and the ---.
func (s *skimmer) skipHead() {
	content := ContentStart(s.text)
	for s.skipSpace(); s.pos < content; s.skipSpace() {
		if isMarker(s.text[s.pos:], "---") {
			s.pos += len("---")
		} else {
			s.pos = min(content, splice.LineEnd(s.text, s.pos))
		}
	}
}

func (s *skimmer) inFlow() bool { return len(s.brackets) > 0 }

func (s *skimmer) indent() int { return s.indents[len(s.indents)-1] }

// skipSpace moves past blanks, line breaks and comments.
func (s *skimmer) skipSpace() {
	belowComment := -1 // the start of the line after the last comment
	for s.pos < len(s.text) {
		switch s.text[s.pos] {
		case ' ', '\t':
			s.pos++
		case '\n', '\r':
			s.pos++
			s.lineStart = s.pos
			s.keyColumn = -1
		case '#':
			if s.lineStart != belowComment {
				s.values++
			}
			s.pos = splice.LineEnd(s.text, s.pos)
			belowComment = splice.NextLine(s.text, s.pos)
		default:
			return
		}
	}
}

func (s *skimmer) token() {
	c, column := s.text[s.pos], s.pos-s.lineStart
	isIndicator := (c == '-' || c == '?' || c == ':') && (endsToken(s.text, s.pos+1) || c != '-' && s.inFlow())
	if !s.inFlow() {
		for s.indent() > column {
			s.indents = s.indents[:len(s.indents)-1]
		}
		if column == 0 && (c != '-' || !isIndicator) {
			s.margin = append(s.margin, s.pos)
		}
	}
	if isIndicator {
		s.indicator(c, column)
		return
	}
	if s.keyColumn < 0 {
		s.keyColumn = column
	}
	switch c {
	case '[', '{', ',', ']', '}':
		s.punctuation(c)
	case '&', '*':
		s.pos++
		for s.pos < len(s.text) && isWordByte(s.text[s.pos]) {
			s.pos++
		}
	case '!':
		for !endsToken(s.text, s.pos) {
			s.pos++
		}
	case '|', '>':
		s.pos, _ = blockScalarEnd(s.text, s.pos, max(s.indent(), 0))
	case '"', '\'':
		s.quoted()
	default:
		s.plain()
	}
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '-'
}

// indicator steps over a dash, a question mark or a colon, which may open a block collection.
func (s *skimmer) indicator(c byte, column int) {
	s.pos++
	switch {
	case c == '-':
		s.values++
	case !s.inFlow() || s.brackets[len(s.brackets)-1] == '[':
		s.values += 2
	}
	if s.inFlow() {
		return
	}
	if c == ':' && s.keyColumn >= 0 {
		column = s.keyColumn
	}
	if column > s.indent() {
		s.indents = append(s.indents, column)
	}
	s.keyColumn = -1
	s.countOffsets(c == '-', column)
}

// countOffsets notes the indentation that an entry at column shows.
func (s *skimmer) countOffsets(isItem bool, column int) {
	switch {
	case !s.afterKey:
	case isItem && column >= s.keyIndent:
		s.offsets.lists.add(column - s.keyIndent)
	case column > s.keyIndent:
		s.offsets.mappings.add(column - s.keyIndent)
	}
	s.afterKey = !isItem
	s.keyIndent = column
	if !isItem {
		return
	}
	if value := splice.SkipBlanks(s.text, s.pos); !splice.AtLineEnd(s.text, value) && s.text[value] != '#' {
		s.offsets.dashes.add(1 + value - s.pos)
	}
}

func (s *skimmer) punctuation(c byte) {
	if s.braces.EndOf(s.pos) > 0 {
		s.plain()
		return
	}
	s.pos++
	if c == '[' || c == '{' {
		s.brackets = append(s.brackets, c)
	}
	switch last := len(s.brackets) - 1; {
	case last < 0:
	case c == ']' || c == '}':
		s.brackets = s.brackets[:last]
	case s.brackets[last] == '{':
		s.values += 2
	default:
		s.values++
	}
}

// quoted steps over a quoted scalar. A quote within a placeholder, as in
// "{{ default "a" .x }}", does not end it if what follows would be an error.
func (s *skimmer) quoted() {
	quote, from := s.text[s.pos], s.pos
	s.pos = quotedEnd(s.text, from)
	for s.braces != nil && s.pos < len(s.text) && !s.mayFollowScalar(s.pos) {
		open := strings.LastIndex(s.text[from:s.pos], "{{")
		if open < 0 || s.braces.EndOf(from+open) < s.pos {
			return
		}
		action := span{from + open, s.braces.EndOf(from + open)}
		s.placeholders = append(s.placeholders, action)
		from = action.end
		s.pos = closingQuoteEnd(s.text, from, quote)
	}
}

func (s *skimmer) mayFollowScalar(pos int) bool {
	pos = splice.SkipBlanks(s.text, pos)
	if endsToken(s.text, pos) {
		return true
	}
	c := s.text[pos]
	return c == '#' || c == ':' || s.inFlow() && (c == ',' || c == ']' || c == '}')
}

// mayEndPlain marks the bytes at which a plain scalar needs a closer look.
var mayEndPlain = [256]bool{'\n': true, '\r': true, ':': true, '#': true, ',': true, '?': true, '[': true, ']': true, '{': true, '}': true}

// plain steps over a scalar without quotes, with all its lines.
func (s *skimmer) plain() {
	start, lines := s.pos, 0
	s.skipPlain(func(placeholder span) {
		inside := s.text[placeholder.start:placeholder.end]
		if placeholder.start == start || s.inFlow() || strings.ContainsAny(inside, ":#") {
			s.placeholders = append(s.placeholders, placeholder)
		}
		if splice.StartsLine(s.text, placeholder.start) {
			lines++
		}
	})
	if lines > 0 {
		s.templates = append(s.templates, span{start, s.pos})
	}
}

func (s *skimmer) skipPlain(found func(placeholder span)) {
	text, start := s.text, s.pos
	for s.pos < len(text) {
		c := text[s.pos]
		if !mayEndPlain[c] {
			s.pos++
			continue
		}
		switch end := s.braces.EndOf(s.pos); {
		case end > 0:
			found(span{s.pos, end})
			s.pos = end
		case c == '\n' || c == '\r':
			s.skipLineBreaks()
			if s.pos == len(text) || text[s.pos] == '#' || !s.inFlow() && s.pos-s.lineStart <= s.indent() {
				return
			}
		case s.pos > start && s.endsPlain(c):
			return
		default:
			s.pos++
		}
	}
}

func (s *skimmer) skipLineBreaks() {
	s.keyColumn = -1
	for s.pos < len(s.text) && splice.AtLineEnd(s.text, s.pos) {
		s.lineStart = s.pos + 1
		s.pos = splice.SkipBlanks(s.text, s.lineStart)
	}
}

func (s *skimmer) endsPlain(c byte) bool {
	switch c {
	case ':':
		return endsToken(s.text, s.pos+1)
	case '#':
		return endsToken(s.text, s.pos-1)
	}
	return s.inFlow()
}
