package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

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
		return token{}, fault(t.start, "the name ends with a backslash")
	case slices.Contains(s.dialect.sections, t.name):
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

// These match a line whose variables, or whose escapes, are all valid to HAProxy.
const (
	haproxyName          = `(?:[A-Za-z_]\w*|\.(?:FILE|LINE|SECTION)\b)`
	haproxyVariable      = `\$(?:` + haproxyName + `|\{` + haproxyName + `(?:-[^}]*|\[\*\])?\})`
	haproxyWithVariables = `^(?:[^"'\\]|\\.|\\$|'[^']*'|"(?:[^"\\$]|\\.|` + haproxyVariable + `)*")*$`
	haproxyEscape        = `\\x[[:xdigit:]]{2}|\\[^x]`
	haproxyWithEscapes   = `^(?:[^"'\\]|` + haproxyEscape + `|\\$|'[^']*'|"(?:[^"\\]|` + haproxyEscape + `)*")*$`
)

// haproxyWords returns the arguments of a line as they are written.
func haproxyWords(l line) []string {
	var words []string
	for pos := 0; pos < len(l.value); {
		end, err := haproxyWordEnd(l.value, pos)
		if err != nil || end == pos {
			break
		}
		words = append(words, l.value[pos:end])
		pos = splice.SkipBlanks(l.value, end)
	}
	return words
}

var emptyQuotes = lazy.Regexp(`^(?:""|'')+$`)

func hasEmptyHAProxyWord(l line) bool {
	return slices.ContainsFunc(haproxyWords(l), emptyQuotes().MatchString)
}

func hasManyHAProxyWords(l line) bool { return 1+len(haproxyWords(l)) > 64 }

// scanFluentBit follows the reader of Fluent Bit's classic format. Sections and
// commands such as @INCLUDE start in the first column. A value is the rest of
// its line, in which neither a quote nor a # means anything.
func scanFluentBit(s *scanner, pos int) (token, *syntaxError) {
	lineEnd := splice.LineEnd(s.text, pos)
	if s.text[pos] == '[' {
		length := strings.IndexByte(s.text[pos:lineEnd], ']')
		if length < 2 {
			return token{}, fault(pos, "a section's name must stand between [ and ]")
		}
		t := s.named(pos+1, pos+length)
		t.start = pos
		t.end = splice.BackOverBlanks(s.text, lineEnd)
		return s.finish(t, opener), nil
	}
	t := s.wordAndRest(pos, lineEnd)
	isIndented := splice.BackOverBlanks(s.text, pos) < pos
	switch {
	case isIndented:
	case s.text[pos] != '@':
		return token{}, fault(pos, "a key must be indented below a [SECTION]")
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
	if assignment().MatchString(line[pos:]) && !password().MatchString(line[pos:]) {
		return token{}, &syntaxError{pos, "the line is a key, = and a value, and not a name with its arguments", "for such a file give format: ini"}
	}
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

var (
	assignment = lazy.Regexp(`^[^\s=]+\s*=`)
	// password is a line whose only argument may start with = all the same.
	password = lazy.Regexp(`(?i)^[\w-]*(?:auth|pass)\s+=\S`)
)

// redisText matches the start of a line that does not end within quotes.
const redisText = `(?:[^"']|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\+[^\\])*')*`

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
