package flat

import (
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// INI has no standard, so this is what Grafana's and MySQL's files need.
// Quotes are taken off a value, and there are no escapes.
type INI struct {
	// Grafana means that the file is known to be for Grafana, which sees comments inside double quotes.
	Grafana bool
}

const (
	iniMarks    = "#;"
	tripleQuote = `"""`
	// iniBlanks may surround a separator. Text pasted from a web page has no-break spaces.
	iniBlanks = " \t\u00A0"
)

func (INI) traits() traits {
	return traits{name: "INI", a: "an INI", marks: iniMarks, separator: " = ", sections: true}
}

func (INI) scan(text string, pos int) (entry, error) {
	if text[pos] == '[' {
		return scanHeader(text, pos)
	}
	var e entry
	end := contentEnd(text, pos, iniMarks)
	mark := pos + strings.IndexAny(text[pos:end], "=:")
	if include := text[pos] == '!'; include || mark < pos {
		e.divide(text, pos, end, end, end)
		if e.key = strings.TrimRight(e.rawKey, iniBlanks); include || e.key == "" {
			e.role = directive // MySQL's !include, or a line that only looks blank
		}
		return e, nil
	}
	if e.key = strings.TrimRight(text[pos:mark], iniBlanks); e.key == "" {
		return e, problem.New("the value has no key")
	}
	start := len(text) - len(strings.TrimLeft(text[mark+1:], iniBlanks))
	end, err := e.scanINIValue(text, start)
	e.divide(text, pos, pos+len(e.key), start, end)
	return e, err
}

func scanHeader(text string, pos int) (entry, error) {
	e := entry{role: header}
	for end := pos; !splice.AtLineEnd(text, end); end++ {
		if text[end] == ']' && onlyComment(text, end+1, iniMarks) {
			e.divide(text, pos, end, end, end)
			e.key = strings.Trim(text[pos+1:end], " \t")
			return e, nil
		}
	}
	return e, problem.New("a section's header must end with ]")
}

// scanINIValue sets the value and its quote, and returns the end of its source.
func (e *entry) scanINIValue(text string, start int) (int, error) {
	if rest, ok := strings.CutPrefix(text[start:], tripleQuote); ok {
		length := strings.Index(rest, tripleQuote)
		if length < 0 {
			return start, problem.New("the quotes are never closed")
		}
		length = skipAny(rest, length, `"`) - len(tripleQuote)
		e.quote, e.value = tripleQuote, unixLines(rest[:length])
		return start + length + 2*len(tripleQuote), nil
	}
	if quote := text[start]; strings.IndexByte("\"'`", quote) >= 0 {
		for end := start + 1; !splice.AtLineEnd(text, end); end++ {
			if text[end] != quote {
				continue
			}
			if onlyComment(text, end+1, iniMarks) {
				e.quote, e.value = text[start:start+1], text[start+1:end]
				return end + 1, nil
			}
			if text[end-1] != '\\' {
				break // Only a part is quoted, so the quotes are text.
			}
		}
	}
	var joined strings.Builder
	indent, end := len(splice.Indentation(text, start)), contentEnd(text, start, iniMarks)
	for end > start && text[end-1] == '\\' && continues(text, end, indent) {
		joined.WriteString(text[start : end-1])
		start = splice.SkipBlanks(text, splice.NextLine(text, end))
		end = contentEnd(text, start, iniMarks)
	}
	e.value = joined.String() + text[start:end]
	return end, nil
}

// continues reports whether the backslash before pos joins two lines, as it does
// for Grafana. For MySQL it may end a path, so a line that looks like a key is one.
func continues(text string, pos, indent int) bool {
	line := splice.NextLine(text, pos)
	first := splice.SkipBlanks(text, line)
	if !splice.AtLineEnd(text, splice.SkipBlanks(text, pos)) || onlyComment(text, first, iniMarks+"[") {
		return false
	}
	return first-line > indent || !strings.ContainsAny(text[first:splice.LineEnd(text, first)], "=:")
}

func (INI) spellKey(key string, _ habits) (string, error) {
	if strings.IndexAny(key, "[!") == 0 {
		return "", problem.New("an INI key cannot start with %q", key[:1])
	}
	return key, checkININame("key", key, "=:")
}

// checkININame refuses a name that would not read back. INI cannot quote one.
func checkININame(what, name, reserved string) error {
	if name == "" || strings.TrimSpace(name) != name {
		return problem.New("an INI %s cannot be empty, or start or end with a blank", what)
	}
	for _, r := range name {
		if !unicode.IsGraphic(r) || strings.ContainsRune(reserved+iniMarks, r) {
			return problem.New("an INI %s cannot hold %q", what, string(r))
		}
	}
	return nil
}

func (ini INI) spellValue(value string, like entry, in habits) (string, error) {
	if strings.ContainsAny(value, "\r\n\x00") {
		return "", problem.New("an INI value cannot hold a line break or a NUL")
	}
	if like.quote == "" && value == strings.TrimSpace(value) && strings.IndexAny(value, "\"'`"+iniMarks) != 0 &&
		!strings.HasSuffix(value, `\`) && contentEnd(value, 0, iniMarks) == len(value) && !needsQuotes(value, iniMarks, like) {
		return value, nil
	}
	quotes := []string{like.quote, `"`, "'", tripleQuote, "`"}
	if (ini.Grafana || in.tripleQuotes) && strings.ContainsAny(value, iniMarks) && like.quote != "`" {
		quotes = []string{tripleQuote, "`", `"`, "'"}
	}
	for _, quote := range quotes {
		if !strings.Contains(value, quote) {
			return quote + value + quote, nil
		}
	}
	return "", problem.New("an INI value that needs quotes cannot hold every kind of them")
}

// INIFor returns the dialect of the INI file that has this name.
func INIFor(name string) INI {
	return INI{Grafana: strings.Contains(strings.ToLower(name), "grafana")}
}
