package json

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// escape spells the inside of a string with no more escapes than JSON needs.
func escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, c := range []byte(text) {
		switch i := strings.IndexByte("\"\\\n\r\t", c); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt`[i:i+1])
		case c < ' ':
			fmt.Fprintf(&out, `\u%04x`, c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// escapes finds the escapes inside a valid string.
func escapes(source string) []splice.Escape {
	var all []splice.Escape
	for pos := 0; ; {
		at := strings.IndexByte(source[pos:], '\\')
		if at < 0 {
			return all
		}
		e := splice.Escape{Start: pos + at, End: pos + at + 2, Len: 1}
		if r, ok := codeAt(source, e.Start); ok {
			e.End += 4
			if utf16.IsSurrogate(r) {
				low, _ := codeAt(source, e.End)
				r = utf16.DecodeRune(r, low)
				if r != unicode.ReplacementChar {
					e.End += 6
				}
			}
			e.Len = utf8.RuneLen(r)
		}
		all = append(all, e)
		pos = e.End
	}
}

// codeAt reads a \u escape.
func codeAt(source string, pos int) (rune, bool) {
	if !strings.HasPrefix(source[pos:], `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(source[pos+2:pos+6], 16, 16)
	return rune(code), err == nil
}
