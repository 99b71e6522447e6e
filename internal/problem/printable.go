package problem

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns one line with escapes for all that a terminal would obey
// or hide: control characters but the tab, marks that reorder text, and bytes
// that are not UTF-8.
func Printable(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
		return line
	}
	var out strings.Builder
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		switch {
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\n':
			out.WriteString(`\n`)
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r) && r != '\t'):
			fmt.Fprintf(&out, `\x%02x`, line[0])
		case size > 1 && (r == '\uFEFF' || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(line[:size])
		}
		line = line[size:]
	}
	return out.String()
}
