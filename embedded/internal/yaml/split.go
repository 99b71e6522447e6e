package yaml

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// Split cuts a stream into its documents without parsing them: a marker at the
// start of a line is one wherever it stands. Each part begins with its own
// directives and ---, and the parts add up to the text.
func Split(text string) []string {
	var parts []string
	start := 0
	// A --- starts a part unless directives lead up to it. So does a byte order
	// mark before any content, which comes from files put end to end.
	content, directive := false, false
	cut := func(pos int) {
		if pos > start {
			parts = append(parts, text[start:pos])
			start = pos
		}
	}
	loneReturns := hasLoneReturn(text)
	for pos := 0; pos < len(text); {
		next := len(text)
		if loneReturns {
			next = splice.NextLine(text, pos)
		} else if i := strings.IndexByte(text[pos:], '\n'); i >= 0 {
			next = pos + i + 1
		}
		if c := text[pos]; !content || c == '-' || c == '.' || c == splice.BOM[0] {
			line, marked := strings.CutPrefix(text[pos:next], splice.BOM)
			if marked && !content {
				cut(pos)
			}
			switch {
			case isMarker(line, "---"):
				if !directive {
					cut(pos)
				}
				content, directive = !isBlankOrComment(line[len("---"):]), false
			case isMarker(line, "...") && (!marked || !content):
				cut(next)
				content, directive = false, false
			case content:
			case strings.HasPrefix(line, "%"):
				if !directive {
					cut(pos)
				}
				directive = true
			default:
				content = !isBlankOrComment(line)
			}
		}
		pos = next
	}
	cut(len(text))
	return parts
}

func hasLoneReturn(text string) bool {
	returns := strings.Count(text, "\r")
	return returns > 0 && returns != strings.Count(text, "\r\n")
}

// hasUnicodeBreak reports whether text has NEL, LS or PS.
func hasUnicodeBreak(text string) bool {
	return strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

func isMarker(line, marker string) bool {
	return strings.HasPrefix(line, marker) && endsToken(line, len(marker))
}

// endsToken reports whether white space or the end of the text is at pos.
func endsToken(text string, pos int) bool {
	return pos >= len(text) || text[pos] == ' ' || text[pos] == '\t' || breakLen(text, pos) > 0
}

func isBlankOrComment(line string) bool {
	pos := splice.SkipBlanks(line, 0)
	return splice.AtLineEnd(line, pos) || line[pos] == '#'
}

// ContentStart returns the offset in one document of what follows its
// directives, its --- and its leading comments.
func ContentStart(text string) int {
	first := skipSpace(text, 0)
	pos := first
	for strings.HasPrefix(text[pos:], "%") && splice.LineStart(text, pos) == pos {
		pos = skipSpace(text, splice.LineEnd(text, pos))
	}
	if isMarker(text[pos:], "---") && splice.LineStart(text, pos) == pos {
		return skipSpace(text, pos+len("---"))
	}
	return first
}

// hasContent reports whether a document is more than markers and comments.
func hasContent(text string) bool {
	pos := ContentStart(text)
	if isMarker(text[pos:], "...") && splice.LineStart(text, pos) == pos {
		pos = skipSpace(text, pos+len("..."))
	}
	return pos < len(text)
}

// breakLen returns the length of the line break at pos, or 0. The parser
// follows YAML 1.1, where NEL, LS and PS end lines too.
func breakLen(text string, pos int) int {
	switch c := text[pos]; {
	case c == '\n' || c == '\r':
		return 1
	case c == 0xC2 && strings.HasPrefix(text[pos:], "\u0085"):
		return 2
	case c == 0xE2 && (strings.HasPrefix(text[pos:], "\u2028") || strings.HasPrefix(text[pos:], "\u2029")):
		return 3
	}
	return 0
}

// skipWhite skips blanks and line breaks.
func skipWhite(text string, pos int) int {
	for pos < len(text) {
		switch c := text[pos]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			pos++
		case c >= utf8.RuneSelf && breakLen(text, pos) > 0:
			pos += breakLen(text, pos)
		default:
			return pos
		}
	}
	return pos
}

// skipSpace skips blanks, line breaks and comments.
func skipSpace(text string, pos int) int {
	for {
		pos = skipWhite(text, pos)
		if pos == len(text) || text[pos] != '#' {
			return pos
		}
		pos = parserLineEnd(text, pos)
	}
}

// parserLineEnd returns the first line break from pos on, as the parser sees them.
func parserLineEnd(text string, pos int) int {
	for {
		pos = skipPrintableASCII(text, pos)
		if pos == len(text) || breakLen(text, pos) > 0 {
			return pos
		}
		pos++
	}
}
