// Package placeholder finds the parts of a document that another program fills in
// before the document is parsed.
//
// An action is a template's {{ … }} within one line. A variable is a name in one
// of the spellings that tools such as envsubst and sed scripts replace.
package placeholder

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// Finder finds the ends of actions, from the start of a text onwards.
type Finder struct {
	Text string
	// closer and lineEnd are the next }} and the next line break. They are kept,
	// so that a long line is searched once.
	closer, lineEnd int
}

// EndOf returns the end of the action that starts at pos, or 0. A nil finder finds none.
func (f *Finder) EndOf(pos int) int {
	if f == nil || !strings.HasPrefix(f.Text[pos:], "{{") {
		return 0
	}
	if f.lineEnd <= pos {
		f.lineEnd = splice.LineEnd(f.Text, pos)
	}
	if f.closer <= pos {
		f.closer = f.lineEnd
		if length := strings.Index(f.Text[pos:f.lineEnd], "}}"); length >= 0 {
			f.closer = pos + length
		}
	}
	switch {
	case f.closer == f.lineEnd:
		return 0
	case f.Text[pos+2] == '{' && strings.HasPrefix(f.Text[f.closer:], "}}}"):
		return f.closer + len("}}}")
	}
	return f.closer + len("}}")
}

// Replace passes the actions of text through inside, and the rest through outside.
func Replace(text string, outside, inside func(string) string) string {
	var out strings.Builder
	finder, done := Finder{Text: text}, 0
	for pos := 0; pos < len(text); pos++ {
		if end := finder.EndOf(pos); end > 0 {
			out.WriteString(outside(text[done:pos]) + inside(text[pos:end]))
			done = end
			pos = end - 1
		}
	}
	return out.String() + outside(text[done:])
}

// ActionsHold reports whether an action in text holds one of the characters. A
// template cannot parse an action in which a format has escaped them.
func ActionsHold(text, chars string) bool {
	if !strings.Contains(text, "{{") {
		return false
	}
	drop := func(string) string { return "" }
	keep := func(action string) string { return action }
	return strings.ContainsAny(Replace(text, drop, keep), chars)
}

// longest bounds the search for the end of a placeholder that stands without quotes.
const longest = 256

// Len returns the length of the placeholder that starts text, or 0. The forms are
// __NAME__, $NAME, ${…}, $(…), {{…}}, %NAME% and @NAME@. Other bare words are not
// taken, so that a misspelt true stays an error.
func Len(text string) int {
	text = text[:min(len(text), longest)]
	switch {
	case text == "":
	case strings.HasPrefix(text, "{{"):
		return enclosedLen(text, "}}")
	case strings.HasPrefix(text, "${"):
		return enclosedLen(text, "}")
	case strings.HasPrefix(text, "$("):
		return enclosedLen(text, ")")
	case text[0] == '_':
		if length := nameLen(text); length > 4 && text[1] == '_' && text[length-2:length] == "__" {
			return length
		}
	case text[0] == '$':
		if length := nameLen(text[1:]); length > 0 {
			return 1 + length
		}
	case text[0] == '%' || text[0] == '@':
		if end := 1 + nameLen(text[1:]); end > 1 && end < len(text) && text[end] == text[0] {
			return end + 1
		}
	}
	return 0
}

func enclosedLen(text, closer string) int {
	if end := strings.Index(text[:splice.LineEnd(text, 0)], closer); end >= 0 {
		return end + len(closer)
	}
	return 0
}

func nameLen(text string) int {
	return len(text) - len(strings.TrimLeft(text, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
}

// IsVariable reports whether all of text is one ${…}.
func IsVariable(text string) bool { return strings.HasPrefix(text, "${") && Len(text) == len(text) }

// MeantBare reports whether the author of a placeholder meant it to stand without
// quotes, given whether the patch has it so. A patch is YAML, which needs quotes
// around a value that starts with {, % or @, so those tell nothing.
func MeantBare(text string, isBare bool) bool { return isBare || strings.IndexAny(text, "{%@") == 0 }
