package hcl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// decode returns the value of what is inside a valid string, and reports whether
// it is a literal text. A heredoc has no backslashes, and Alloy has no templates.
func decode(source string, f form, alloy bool) (splice.Quoted, bool) {
	q := splice.Quoted{Source: source, Value: source}
	if !strings.ContainsAny(source, `\{`) {
		return q, true
	}
	templates := f == heredoc || !alloy
	var value strings.Builder
	for pos := 0; pos < len(source); {
		rest := source[pos:]
		meaning, size := rest[:1], 1
		switch {
		case rest[0] == '\\' && f == quoted:
			meaning, size = unescape(rest, alloy)
		case templates && startsEscapedTemplate(rest):
			meaning, size = rest[1:3], 3
		case templates && startsTemplate(rest):
			return q, false
		}
		if size == 0 {
			return q, false
		}
		if size > 1 {
			q.Escapes = append(q.Escapes, splice.Escape{Start: pos, End: pos + size, Len: len(meaning)})
		}
		value.WriteString(meaning)
		pos += size
	}
	q.Value = value.String()
	return q, utf8.ValidString(q.Value)
}

func escapeTemplates(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "${", "$${"), "%{", "%%{")
}

// isSpecial reports whether a character is written as an escape. The others can also stand in a heredoc.
func isSpecial(c rune) bool {
	return c != '\n' && c != '\t' && unicode.IsControl(c) || c == '\uFEFF' || c == '\u2028' || c == '\u2029'
}

// escape spells the inside of a string in double quotes.
func escape(text string, alloy bool) string {
	var out strings.Builder
	for _, c := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", c); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt`[i:i+1])
		case isSpecial(c):
			fmt.Fprintf(&out, `\u%04X`, c)
		default:
			out.WriteRune(c)
		}
	}
	if alloy {
		return out.String()
	}
	return escapeTemplates(out.String())
}

func quote(text string, alloy bool) string { return `"` + escape(text, alloy) + `"` }

// requote returns text in double quotes. What it shares with the old string keeps its escapes.
func requote(source, text string, alloy bool) string {
	old, _ := decode(source[1:len(source)-1], quoted, alloy)
	inside := old.Splice(text, func(part string) string { return escape(part, alloy) }, false)
	if again, literal := decode(inside, quoted, alloy); !literal || again.Value != text {
		return quote(text, alloy) // An old $ has met a new {, or the like.
	}
	return `"` + inside + `"`
}

// heredocParts is a heredoc in which every line break is \n.
type heredocParts struct {
	// header is the first line with its break, and footer the last without.
	header, footer string
	lines          []string
	// indent is what <<- takes from each line that is not blank.
	indent string
}

func splitHeredoc(source string) heredocParts {
	all := strings.SplitAfter(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	h := heredocParts{header: all[0], footer: all[len(all)-1], lines: all[1 : len(all)-1]}
	if !strings.HasPrefix(source, "<<-") {
		return h
	}
	found := false
	for _, line := range h.lines {
		rest := strings.TrimLeftFunc(line, unicode.IsSpace)
		indent := line[:len(line)-len(rest)]
		if rest != "" && (!found || utf8.RuneCountInString(indent) < utf8.RuneCountInString(h.indent)) {
			h.indent = indent
			found = true
		}
	}
	return h
}

// unindented returns a line without as many characters as the indent has.
func (h heredocParts) unindented(line string) string {
	if strings.TrimSpace(line) == "" {
		return line
	}
	for range h.indent {
		_, size := utf8.DecodeRuneInString(line)
		line = line[size:]
	}
	return line
}

// heredocValue returns the value of a heredoc, and reports whether it is a literal text.
func heredocValue(source string) (string, bool) {
	h := splitHeredoc(source)
	var text strings.Builder
	for _, line := range h.lines {
		text.WriteString(h.unindented(line))
	}
	q, literal := decode(text.String(), heredoc, false)
	return q.Value, literal
}

// rewriteHeredoc returns a heredoc like source that holds text, and reports whether one can.
func rewriteHeredoc(source, text string) (string, bool) {
	h := splitHeredoc(source)
	if text != "" && !strings.HasSuffix(text, "\n") || strings.ContainsFunc(text, isSpecial) {
		return "", false
	}
	var out strings.Builder
	out.WriteString(h.header)
	for line := range strings.Lines(escapeTemplates(text)) {
		switch strings.TrimSpace(line) {
		case strings.TrimSpace(h.footer):
			return "", false
		case "":
			out.WriteString(line)
		default:
			out.WriteString(h.indent + line)
		}
	}
	out.WriteString(h.footer)
	again, literal := heredocValue(out.String())
	return out.String(), literal && again == text
}
