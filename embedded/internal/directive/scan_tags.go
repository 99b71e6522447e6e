package directive

import (
	"encoding/json"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// scanFluentd follows Fluentd's V1Parser. A value is one quoted string, one
// JSON array or object, or else the text up to a # that follows a blank.
func scanFluentd(s *scanner, pos int) (token, *syntaxError) {
	if s.text[pos] == '<' {
		return s.fluentdTag(pos)
	}
	end, err := fluentdStringEnd(s.text, pos)
	if err != nil {
		return token{}, err
	}
	if end == pos {
		end = wordEnd(s.text, pos)
	}
	t := s.named(pos, end)
	pos = splice.SkipBlanks(s.text, end)
	if end, err = s.fluentdValueEnd(pos); err != nil {
		return token{}, err
	}
	t.extend(pos, end)
	if !endsLine(s.text, t.end) {
		return token{}, fault(t.end, "text follows the value on its line")
	}
	return s.finish(t, directive), nil
}

var fluentdTagName = lazy.Regexp(`^</?(\w+)`)

func (s *scanner) fluentdTag(start int) (token, *syntaxError) {
	match := fluentdTagName().FindStringSubmatchIndex(s.text[start:])
	if match == nil {
		return token{}, fault(start, "the tag has no name")
	}
	t := s.named(start+match[2], start+match[3])
	t.start = start
	pos := splice.SkipBlanks(s.text, t.nameEnd)
	end, err := fluentdStringEnd(s.text, pos)
	if err != nil {
		return token{}, err
	}
	if end == pos {
		end += strings.IndexAny(s.text[pos:], ">\r\n")
	}
	t.extend(pos, splice.BackOverBlanks(s.text, end))
	t.end = splice.SkipBlanks(s.text, end) + 1
	isCloser := s.text[start+1] == '/'
	switch {
	case s.text[t.end-1] != '>' || isCloser && end > pos:
		return token{}, fault(start, "the tag does not end with >")
	case !endsLine(s.text, t.end):
		return token{}, fault(t.end, "text follows the tag on its line")
	case isCloser:
		return s.finish(t, closer), nil
	}
	return s.finish(t, opener), nil
}

func (s *scanner) fluentdValueEnd(pos int) (int, *syntaxError) {
	text := s.text
	if length, _ := s.actionAt(pos); length == 0 && (text[pos] == '[' || text[pos] == '{') {
		return s.fluentdJSONEnd(pos)
	}
	if end, err := fluentdStringEnd(text, pos); end != pos {
		return end, err
	}
	// A # that starts the value is part of it, as in "channel #general".
	end := wordEnd(text, pos)
	for !endsLine(text, end) {
		end = wordEnd(text, splice.SkipBlanks(text, end))
	}
	return end, nil
}

// fluentdStringEnd returns the end of the quoted string at pos, or pos if none
// starts there. In double quotes, #{ … } holds Ruby with strings of its own.
func fluentdStringEnd(text string, start int) (int, *syntaxError) {
	if text[start] != '"' && text[start] != '\'' {
		return start, nil
	}
	closers := []byte{text[start]}
	for pos := start + 1; pos < len(text); pos++ {
		switch c, awaited := text[pos], closers[len(closers)-1]; {
		case c == '\\':
			pos++
		case c == awaited && len(closers) == 1:
			return pos + 1, nil
		case c == awaited:
			closers = closers[:len(closers)-1]
		case awaited == '"' && strings.HasPrefix(text[pos:], "#{"):
			closers = append(closers, '}')
			pos++
		case awaited == '}' && c == '{':
			closers = append(closers, '}')
		case awaited == '}' && (c == '"' || c == '\''):
			closers = append(closers, c)
		}
	}
	return -1, unclosedQuote(start)
}

// fluentdJSONEnd returns the end of the array or object at start, which may
// run over several lines and hold comments.
func (s *scanner) fluentdJSONEnd(start int) (int, *syntaxError) {
	// Ruby takes any escape in a string, so the strings are left out of what is validated.
	var skeleton []byte
	depth := 0
	for pos := start; 0 <= pos && pos < len(s.text); {
		c := s.text[pos]
		switch c {
		case '"':
			skeleton = append(skeleton, `""`...)
			pos = quoteEnd(s.text, pos)
			continue
		case '#':
			pos = splice.LineEnd(s.text, pos)
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		skeleton = append(skeleton, c)
		pos++
		if depth == 0 && s.strict && !json.Valid(skeleton) {
			return 0, fault(start, "the value is not valid JSON")
		}
		if depth == 0 {
			return pos, nil
		}
	}
	return 0, fault(start, "the JSON value is not closed")
}

// tagPatterns returns the patterns of a Fluentd filter or match. None at all take every tag.
func tagPatterns(l line) []string {
	if l.value == "" {
		return []string{"**"}
	}
	var patterns []string
	for _, word := range l.words() {
		patterns = appendChoices(patterns, word)
	}
	return patterns
}

// appendChoices appends the patterns that one stands for: {a,b}.** is a.** and b.**.
func appendChoices(patterns []string, pattern string) []string {
	const mostPairs, mostPatterns = 8, 256
	start := strings.LastIndexByte(pattern, '{')
	choices, rest, isClosed := strings.Cut(pattern[start+1:], "}")
	if start < 0 || !isClosed || strings.Count(pattern, "{") > mostPairs || len(patterns) > mostPatterns {
		return append(patterns, pattern)
	}
	for choice := range strings.SplitSeq(choices, ",") {
		if len(patterns) <= mostPatterns {
			patterns = appendChoices(patterns, pattern[:start]+choice+rest)
		}
	}
	return patterns
}

// widerTagPatterns returns the usual patterns that take all the tags which one of a line's does.
func widerTagPatterns(l line) []string {
	const mostParts = 16
	wider := []string{"**", "*.**", "**.*", "**.**"}
	for _, pattern := range tagPatterns(l) {
		wider = append(wider, pattern)
		parts := strings.SplitN(pattern, ".", mostParts)
		for i := range parts {
			wider = append(wider, strings.Join(parts[:i+1], ".")+".**")
		}
		if last := strings.LastIndexByte(pattern, '.') + 1; !strings.Contains(pattern[last:], "**") {
			wider = append(wider, pattern[:last]+"*")
		}
	}
	return wider
}

// apacheWord matches an argument or a blank. A quote counts only where an argument starts.
const apacheWord = ` |"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^ "'][^ ]*(?: |$)`

// scanApache follows httpd, for which a backslash at the end of any line joins
// the next, only a whole line is a comment, and a tag ends at its line's last >.
func scanApache(s *scanner, pos int) (token, *syntaxError) {
	end := joinedLineEnd(s.text, pos)
	if end == len(s.text) {
		return token{}, fault(pos, "the last line ends with a backslash")
	}
	start, last, kind := pos, end, directive
	switch {
	case s.text[pos] == '#':
		return token{role: inert, start: pos, end: end}, nil
	case strings.HasPrefix(s.text[pos:], "</"):
		kind = closer
		start += 2
		last = pos + strings.IndexByte(s.text[pos:end], '>')
	case s.text[pos] == '<':
		kind = opener
		start++
		last = pos + strings.LastIndexByte(s.text[pos:end], '>')
	}
	if last < pos {
		return token{}, fault(pos, "the tag does not end with >")
	}
	var t token
	for at := start; at < last; at = skipJoins(s.text, t.end) {
		wordStop := wordEnd(s.text[:last], at)
		if joinsNext(s.text, wordStop) {
			wordStop--
		}
		if at == start {
			t = s.named(at, wordStop)
		} else {
			t.extend(at, wordStop)
		}
		if t.name == "" {
			break
		}
	}
	if t.name == "" || kind == opener && strings.Contains(t.name, ">") {
		return token{}, fault(pos, "the line does not start with a name")
	}
	t.start = pos
	t.end = splice.BackOverBlanks(s.text, end)
	return s.finish(t, kind), nil
}

// joinsNext reports whether a line ends at pos, and with a backslash.
func joinsNext(text string, pos int) bool {
	return pos < len(text) && splice.AtLineEnd(text, pos) && text[pos-1] == '\\'
}

// joinedLineEnd returns the end of the last of the lines that are joined from pos on.
func joinedLineEnd(text string, pos int) int {
	end := splice.LineEnd(text, pos)
	for joinsNext(text, end) {
		end = splice.LineEnd(text, splice.NextLine(text, end))
	}
	return end
}

// skipJoins skips blanks, and the backslashes and line breaks that join lines.
func skipJoins(text string, pos int) int {
	for pos = splice.SkipBlanks(text, pos); text[pos] == '\\' && joinsNext(text, pos+1); {
		pos = splice.SkipBlanks(text, splice.NextLine(text, pos))
	}
	return pos
}

// commentHidesLine reports whether the comment at pos is joined with a line
// that does not look like one.
func commentHidesLine(text string, pos int) bool {
	end := splice.LineEnd(text, pos)
	return joinsNext(text, end) && !strings.HasPrefix(text[splice.SkipBlanks(text, splice.NextLine(text, end)):], "#")
}
