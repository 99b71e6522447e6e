package placeholder

import (
	"iter"
	"strings"
)

// A template is filled in before its format is parsed, so an action inside a
// string may hold that string's own kind of quotes, without escapes:
//
//	"user": "{{ index . "db-user" }}"
//
// Such an action is raw. All of it is text as it stands, backslashes too.

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// isRaw reports whether an action holds pairs of a quote that have no backslash.
func isRaw(action string, quote byte) bool {
	inside := action[len("{{"):]
	if inside[0] == quote || strings.Contains(inside, "{{") {
		return false // The braces are only the last text of their string.
	}
	quotes := 0
	for pos := 0; pos < len(inside); pos++ {
		switch inside[pos] {
		case '\\':
			pos++
		case quote:
			quotes++
		}
	}
	return quotes > 0 && quotes%2 == 0
}

// StringEnd returns the offset after the one-line string whose quote is at start,
// and the raw actions in it. Only between double quotes is a backslash an escape.
// A string that is not closed ends with its line.
func (f *Finder) StringEnd(start int) (end int, raw []Span) {
	text, quote := f.Text, f.Text[start]
	for pos := start + 1; pos < len(text); pos++ {
		switch c := text[pos]; {
		case c == quote:
			return pos + 1, raw
		case c == '\n':
			return pos, raw
		case c == '\\' && quote == '"':
			pos++
		case c == '{':
			if end := f.EndOf(pos); end > 0 && isRaw(text[pos:end], quote) {
				raw = append(raw, Span{pos, end})
				pos = end - 1
			}
		}
	}
	return len(text), raw
}

// Unquote returns the value of the string in text that has raw actions. Decode
// is given each stretch between them in the string's quotes.
func Unquote(text string, whole Span, raw []Span, decode func(quoted string) string) string {
	quote := text[whole.Start : whole.Start+1]
	var value strings.Builder
	done := whole.Start + 1
	for _, action := range raw {
		value.WriteString(decode(quote+text[done:action.Start]+quote) + text[action.Start:action.End])
		done = action.End
	}
	return value.String() + decode(quote+text[done:whole.End])
}

// Quote spells a string in which each action that holds the quote is raw. Escape spells the rest.
func Quote(text string, quote byte, escape func(string) string) string {
	inside := Replace(text, escape, func(action string) string {
		if isRaw(action, quote) {
			return action
		}
		return escape(action)
	})
	return string(quote) + inside + string(quote)
}

// actionsOf yields the actions of text.
func actionsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		finder := Finder{Text: text}
		for pos := 0; ; {
			at := strings.Index(text[pos:], "{{")
			if at < 0 {
				return
			}
			start := pos + at
			end := finder.EndOf(start)
			if end > 0 && !yield(text[start:end]) {
				return
			}
			pos = max(end, start+1)
		}
	}
}

// HasEscapes reports whether some action in a document's text may hold an escaped quote.
func HasEscapes(text string) bool {
	for action := range actionsOf(text) {
		if strings.Contains(action, `\"`) || strings.Contains(action, "''") {
			return true
		}
	}
	return false
}

// Source is a text, with its actions at hand.
type Source struct {
	text    string
	actions map[string]bool
}

// NewSource finds the actions of text.
func NewSource(text string) *Source {
	s := &Source{text: text, actions: map[string]bool{}}
	for action := range actionsOf(text) {
		s.actions[action] = true
	}
	return s
}

// Lacks reports whether a value has an action with double quotes that the source does not have in that spelling.
func (s *Source) Lacks(value string) bool {
	for action := range actionsOf(value) {
		// A stray {{ before an action hides it from the table.
		if isRaw(action, '"') && !s.actions[action] && !strings.Contains(s.text, action) {
			return true
		}
	}
	return false
}
