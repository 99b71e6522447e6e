package toml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// spellString returns a string on one line, in single quotes if they are wanted and will do.
func spellString(text string, literal bool) string {
	if literal && !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || isControl(r) }) {
		return "'" + text + "'"
	}
	return `"` + escape(text, "") + `"`
}

func spellKey(key string, literal bool) string {
	if key != "" && strings.Trim(key, "-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") == "" {
		return key
	}
	return spellString(key, literal)
}

func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7F }

// escape spells the inside of a basic string. The characters in keep stand for themselves.
func escape(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case strings.ContainsRune(keep, r):
			out.WriteRune(r)
		case i >= 0:
			out.WriteString(`\` + `"\nrtbf`[i:i+1])
		case isControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// respell returns text in the manner of the string raw, whose value is old.
// Line breaks in the result are \n.
func respell(raw, old, text string) string {
	raw = strings.ReplaceAll(raw, "\r\n", "\n")
	quote, keeps := raw[:1], []string{""}
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(raw, triple) {
		quote = triple
		keeps = []string{"\n\t\"", "\n\t"}
	}
	source, lead := raw[len(quote):len(raw)-len(quote)], ""
	// A line break after the opening quotes is no part of the value.
	if len(quote) > 1 && (strings.HasPrefix(source, "\n") || strings.HasPrefix(text, "\n")) {
		source = strings.TrimPrefix(source, "\n")
		lead = "\n"
	}
	readsBack := func(spelled string) bool {
		spec, ok := parseScalar(spelled)
		return ok && spec.Text == text
	}
	if quote[0] == '\'' {
		if spelled := quote + lead + text + quote; readsBack(spelled) {
			return spelled
		}
		quote = strings.Repeat(`"`, len(quote))
		source, old = "", "" // A literal string has no escapes to keep.
	}
	// What the old value shares keeps its escapes, if that reads back.
	for _, like := range []splice.Quoted{{Source: source, Value: old, Escapes: escapes(source)}, {}} {
		for _, keep := range keeps {
			inside := like.Splice(text, func(part string) string { return escape(part, keep) }, false)
			if spelled := quote + lead + inside + quote; readsBack(spelled) {
				return spelled
			}
		}
	}
	return spellString(text, false)
}

// escapes finds the escapes inside a valid basic string.
func escapes(source string) []splice.Escape {
	var all []splice.Escape
	for pos := 0; pos < len(source); {
		if source[pos] != '\\' {
			pos++
			continue
		}
		e := splice.Escape{Start: pos, End: pos + 2, Len: 1}
		if i := strings.IndexByte("xuU", source[pos+1]); i >= 0 {
			e.End += 2 << i
			code, _ := strconv.ParseInt(source[pos+2:e.End], 16, 32) // It has been validated.
			e.Len = utf8.RuneLen(rune(code))
		} else if rest := strings.TrimLeft(source[pos+1:], " \t\n"); len(rest) < len(source)-pos-1 {
			e.End = len(source) - len(rest)
			e.Len = 0
		}
		all = append(all, e)
		pos = e.End
	}
	return all
}
