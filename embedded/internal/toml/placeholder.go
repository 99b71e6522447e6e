package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// A text that is no valid TOML may be a template of it. The parser then gets a
// copy in which the placeholders are masked, and all offsets stay the same:
//
//	port = {{ .port }}              port = '_________'
//	user = "{{ index . "a" }}"      user = "_________________"

// masks is that copy, and what was masked in it.
type masks struct {
	text   string
	masked []byte
	// bare holds the starts of the keys and values that have a placeholder and no quotes.
	bare map[int]bool
	// raw has the raw actions of a string under its start.
	raw map[int][]placeholder.Span
	// actionLine is the start of the first line that is only an action, or -1.
	actionLine int
}

// mask goes through a text that ends in a line break.
func mask(text string) *masks {
	m := &masks{text: text, masked: []byte(text), bare: map[int]bool{}, raw: map[int][]placeholder.Span{}, actionLine: -1}
	finder := placeholder.Finder{Text: text}
	// open holds the brackets of the value that pos is in.
	var open []byte
	inValue := false
	for pos := 0; pos < len(text); {
		end := pos + 1
		switch c := text[pos]; {
		case c == '#':
			end = splice.LineEnd(text, pos)
		case strings.HasPrefix(text[pos:], `"""`) || strings.HasPrefix(text[pos:], "'''"):
			end = longStringEnd(text, pos)
		case c == '"' || c == '\'':
			end = m.maskString(&finder, pos)
		case c == '=':
			inValue = true
		case c == '\n' && len(open) == 0:
			inValue = false
		case inValue && (c == '[' || c == '{' && finder.EndOf(pos) == 0):
			open = append(open, c)
			inValue = c == '['
		case (c == ']' || c == '}') && len(open) > 0:
			open = open[:len(open)-1]
			inValue = true
		case c == ',' && len(open) > 0:
			inValue = open[len(open)-1] == '['
		default:
			end = max(end, m.maskWord(pos, inValue))
		}
		pos = end
	}
	return m
}

// longStringEnd returns the offset after the string whose three quotes are at start.
func longStringEnd(text string, start int) int {
	quotes := text[start : start+3]
	for pos := start + len(quotes); pos < len(text); pos++ {
		if text[pos] == '\\' && quotes[0] == '"' {
			pos++
		} else if strings.HasPrefix(text[pos:], quotes) {
			return len(text) - len(strings.TrimLeft(text[pos:], quotes[:1]))
		}
	}
	return len(text)
}

func (m *masks) maskString(finder *placeholder.Finder, start int) (end int) {
	end, raw := finder.StringEnd(start)
	for _, action := range raw {
		m.raw[start] = raw
		copy(m.masked[action.Start:], strings.Repeat("_", action.End-action.Start))
	}
	return end
}

// maskWord makes a string of the bare key or value at start, if it has a placeholder.
func (m *masks) maskWord(start int, inValue bool) (end int) {
	end, hasPlaceholder := wordEnd(m.text, start, inValue)
	if !hasPlaceholder {
		return end
	}
	if isAlone := splice.StartsLine(m.text, start) && splice.AtLineEnd(m.text, splice.SkipBlanks(m.text, end)); isAlone && !inValue && m.actionLine < 0 {
		m.actionLine = start
	}
	m.bare[start] = true
	copy(m.masked[start:], "'"+strings.Repeat("_", end-start-len("''"))+"'")
	return end
}

// wordEnd returns the end of the bare key or value at start, such as {{ .host }}:80.
func wordEnd(text string, start int, inValue bool) (end int, hasPlaceholder bool) {
	stops := " \t\r\n#,=[]{}\"'"
	if !inValue {
		stops += "."
	}
	for end = start; end < len(text); {
		// A key such as __a__ is plain TOML.
		if length := placeholder.Len(text[end:]); length > 0 && (inValue || text[end] != '_') {
			hasPlaceholder = true
			end += length
		} else if strings.IndexByte(stops, text[end]) < 0 {
			end++
		} else {
			break
		}
	}
	return end, hasPlaceholder
}

// textAt returns the key or string between two offsets, and whether it was masked.
// Nil masks have masked nothing.
func (m *masks) textAt(start, end int) (spec tree.Spec, isMasked bool) {
	switch {
	case m == nil:
		return spec, false
	case m.bare[start]:
		return tree.Spec{Kind: tree.String, Text: m.text[start:end], Bare: true}, true
	case m.raw[start] == nil:
		return spec, false
	}
	text := placeholder.Unquote(m.text, placeholder.Span{Start: start, End: end}, m.raw[start], func(quoted string) string {
		part, _ := parseScalar(quoted) // The parser has checked the whole string.
		return part.Text
	})
	return tree.Spec{Kind: tree.String, Text: text}, true
}

// isPlaceholder reports whether text can stand as a value without quotes, because it has a placeholder.
func isPlaceholder(text string) bool {
	end, hasPlaceholder := wordEnd(text, 0, true)
	return hasPlaceholder && end == len(text)
}

// staysBare reports whether want is a placeholder that gets no quotes in the place of
// old. What is filled in for it must then be TOML, as it was for old.
func staysBare(want, old *tree.Node) bool {
	switch {
	case want.Kind() != tree.String || want.Tag() != "" || !isPlaceholder(want.Text()):
		return false
	case old.Kind() == tree.String:
		return old.Bare() && isPlaceholder(old.Text()) && placeholder.MeantBare(want.Text(), want.Bare())
	}
	return want.Bare() && placeholder.IsVariable(want.Text())
}

// spellTemplate spells a string so that no action in it gets a backslash, and
// reports whether double quotes would have given it one.
func spellTemplate(text string) (string, bool) {
	if !placeholder.ActionsHold(text, `"\`) {
		return "", false
	}
	for _, spelled := range []string{"'" + text + "'", "'''" + text + "'''", "'''\n" + text + "'''"} {
		if spec, ok := parseScalar(spelled); ok && spec.Text == text {
			return spelled, true
		}
	}
	return "", false
}
