package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// haproxySections are the words that start a section, however they are indented.
var haproxySections = []string{
	"global", "defaults", "frontend", "backend", "listen", "acme", "cache", "crt-store", "fcgi-app", "http-errors",
	"log-forward", "log-profile", "mailers", "peers", "program", "resolvers", "ring", "traces", "userlist",
	"spoe-agent", "spoe-group", "spoe-message",
}

// scanHAProxy follows section 2 of HAProxy's configuration manual. A # starts a
// comment anywhere outside quotes, and a backslash hides a character anywhere
// outside single quotes.
func scanHAProxy(s *scanner, pos int) (token, *syntaxError) {
	line := s.text[:splice.LineEnd(s.text, pos)]
	var t token
	for start := pos; pos < len(line) && line[pos] != '#'; pos = splice.SkipBlanks(line, t.end) {
		end, err := haproxyWordEnd(line, pos)
		if err != nil {
			return token{}, err
		}
		if pos == start {
			t = s.named(pos, end)
		} else {
			t.extend(pos, end)
		}
	}
	switch {
	case strings.HasSuffix(t.name, `\`):
		return token{}, &syntaxError{t.start, "the name ends with a backslash"}
	case slices.Contains(haproxySections, t.name):
		return s.finish(t, opener), nil
	case t.name == ".if":
		t.nesting = 1
	case t.name == ".endif":
		t.nesting = -1
	case t.name[0] != '.':
		return s.finish(t, directive), nil
	}
	return s.finish(t, inert), nil
}

func haproxyWordEnd(line string, pos int) (int, *syntaxError) {
	for pos < len(line) && !isSpace(line[pos]) && line[pos] != '#' {
		end := pos + 1
		switch line[pos] {
		case '\\':
			end = min(pos+2, len(line))
		case '"':
			end = quoteEnd(line, pos)
		case '\'':
			end = pos + 2 + strings.IndexByte(line[pos+1:], '\'')
			if end == pos+1 {
				end = -1
			}
		}
		if end < 0 {
			return 0, unclosedQuote(pos)
		}
		pos = end
	}
	return pos, nil
}

// scanFluentBit follows the reader of Fluent Bit's classic format. Sections and
// commands such as @INCLUDE start in the first column. A value is the rest of
// its line, in which neither a quote nor a # means anything.
func scanFluentBit(s *scanner, pos int) (token, *syntaxError) {
	lineEnd := splice.LineEnd(s.text, pos)
	if s.text[pos] == '[' {
		length := strings.IndexByte(s.text[pos:lineEnd], ']')
		if length < 2 {
			return token{}, &syntaxError{pos, "a section's name must stand between [ and ]"}
		}
		t := s.named(pos+1, pos+length)
		t.start = pos
		t.end = splice.BackOverBlanks(s.text, lineEnd)
		return s.finish(t, opener), nil
	}
	t := s.wordAndRest(pos, lineEnd)
	isIndented := splice.BackOverBlanks(s.text, pos) < pos
	switch {
	case s.strict && t.value == "":
		return token{}, &syntaxError{pos, "the key has no value"}
	case isIndented:
	case s.text[pos] != '@':
		return token{}, &syntaxError{pos, "a key must be indented below a [SECTION]"}
	case !s.atRoot && s.sectionGoesOn(pos):
		t.role = inert
		t.foreign = true
	}
	return t, nil
}

// sectionGoesOn reports whether an indented line follows the commands from pos on.
func (s *scanner) sectionGoesOn(pos int) bool {
	for s.nextKey <= pos {
		s.nextKey = s.skipComments(splice.LineEnd(s.text, pos))
		if s.nextKey == len(s.text) {
			break
		}
		_, isTemplate := s.templateLine(s.nextKey)
		if isTemplate || strings.HasPrefix(s.text[s.nextKey-1:], "\n@") {
			pos = s.nextKey
		}
	}
	return s.nextKey < len(s.text) && s.text[s.nextKey-1] != '\n'
}

// scanConf follows Redis, for which only a whole line is a comment: in
// "user ann on #5e88…" the # marks the hash of a password.
func scanConf(s *scanner, pos int) (token, *syntaxError) {
	line := s.text[:splice.LineEnd(s.text, pos)]
	t := s.wordAndRest(pos, len(line))
	for i := t.valueStart; s.strict && i < len(line); i++ {
		if line[i] != '"' && line[i] != '\'' {
			continue
		}
		end := redisQuoteEnd(line, i)
		if end < 0 || end < len(line) && !isSpace(line[end]) {
			return token{}, unclosedQuote(i)
		}
		i = end
	}
	return t, nil
}

// redisQuoteEnd is quoteEnd, where in single quotes a backslash hides only a quote.
func redisQuoteEnd(line string, pos int) int {
	if line[pos] == '"' {
		return quoteEnd(line, pos)
	}
	for i := pos + 1; i < len(line); i++ {
		if line[i] == '\'' && line[i-1] != '\\' {
			return i + 1
		}
	}
	return -1
}
