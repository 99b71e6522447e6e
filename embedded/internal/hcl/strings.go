package hcl

import (
	"fmt"
	"slices"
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

// escapeTemplates keeps ${ and %{ from starting a template. HCL 2 also has $${ for
// that, but HCL 1, which Vault and SPIRE use, would keep both of its dollars.
func escapeTemplates(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "${", escapeMark("$")+"{"), "%{", escapeMark("%")+"{")
}

func escapeMark(mark string) string { return fmt.Sprintf(`\u%04X`, mark[0]) }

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

// isPortable reports whether HCL 1 and 2 take the same indentation from the lines.
// HCL 1 takes that of the closing word, and only if every line has it.
func (h heredocParts) isPortable() bool {
	if !strings.HasPrefix(h.header, "<<-") {
		return true
	}
	closing := splice.Indentation(h.footer, 0)
	for _, line := range h.lines {
		if !strings.HasPrefix(line, closing) {
			return h.indent == ""
		}
	}
	// HCL 2 leaves a blank line as it is.
	hasBlankLine := slices.ContainsFunc(h.lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return len(h.lines) == 0 || closing == h.indent && (closing == "" || !hasBlankLine)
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
	// A heredoc has only HCL 2's escapes, so it gets one only if it has shown that its reader knows them.
	doubled := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text)
	if doubled != text && !strings.Contains(source, "$${") && !strings.Contains(source, "%%{") {
		return "", false
	}
	var out strings.Builder
	out.WriteString(h.header)
	for line := range strings.Lines(doubled) {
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
	staysPortable := splitHeredoc(out.String()).isPortable() || !h.isPortable()
	return out.String(), literal && again == text && staysPortable
}
