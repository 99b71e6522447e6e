package flat

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// INI has no standard, so this is what the files of Grafana, PHP and Python's
// configparser need. Quotes are taken off a value, and there are no escapes.
type INI struct {
	// Grafana means that the file is known to be for Grafana, which sees comments
	// inside double quotes, and joins lines after every backslash.
	Grafana bool
	// Python means that it is taken to be for configparser, which keeps quotes as text.
	Python bool
}

// INIFor returns the dialect of an INI file.
func INIFor(name, text string) Dialect {
	switch {
	case extensionOf(name) == ".cnf":
		return MySQL{}
	case hasUnitExtension(name) || IsUnit(name, text):
		return Systemd{}
	}
	return INI{Grafana: strings.Contains(strings.ToLower(name), "grafana"), Python: extensionOf(name) == ".cfg"}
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

func (ini INI) scan(text string, pos int) (entry, error) {
	if text[pos] == '[' {
		return scanHeader(text, pos)
	}
	var e entry
	end := contentEnd(text, pos, iniMarks)
	mark := pos + strings.IndexAny(text[pos:end], "=:")
	if include := text[pos] == '!'; include || mark < pos {
		e.divide(text, pos, end, end, end)
		e.key = strings.TrimRight(e.rawKey, iniBlanks)
		if include || e.key == "" {
			e.role = directive // MySQL's !include, or a line that only looks blank
		}
		return e, nil
	}
	e.key = strings.TrimRight(text[pos:mark], iniBlanks)
	if e.key == "" {
		return e, problem.New("the value has no key")
	}
	start := len(text) - len(strings.TrimLeft(text[mark+1:], iniBlanks))
	end, err := e.scanINIValue(text, start, pos-splice.LineStart(text, pos))
	e.divide(text, pos, pos+len(e.key), start, end)
	e.dangling = ini.Grafana && strings.HasSuffix(e.raw, `\`)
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
// Depth is the length of the key's indentation.
func (e *entry) scanINIValue(text string, start, depth int) (int, error) {
	if strings.HasPrefix(text[start:], tripleQuote) {
		return e.scanTripleQuotes(text, start)
	}
	if end := quotedEnd(text, start); end >= 0 && hangingLine(text, end, depth) < 0 {
		e.quote = text[start : start+1]
		e.value = text[start+1 : end-1]
		return end, nil
	}
	var value strings.Builder
	for {
		end := contentEnd(text, start, iniMarks)
		if end > start && text[end-1] == '\\' && backslashJoins(text, end, depth) {
			value.WriteString(text[start : end-1])
			start = splice.SkipBlanks(text, splice.NextLine(text, end))
			continue
		}
		value.WriteString(text[start:end])
		start = hangingLine(text, end, depth)
		if start < 0 {
			e.value = value.String()
			return end, nil
		}
		value.WriteByte('\n')
		e.hanging = cmp.Or(e.hanging, splice.Indentation(text, start))
	}
}

func (e *entry) scanTripleQuotes(text string, start int) (int, error) {
	rest := text[start+len(tripleQuote):]
	length := strings.Index(rest, tripleQuote)
	if length < 0 {
		return start, problem.New("the quotes are never closed")
	}
	length = skipAny(rest, length, `"`) - len(tripleQuote)
	e.quote = tripleQuote
	e.value = unixLines(rest[:length])
	end := start + length + 2*len(tripleQuote)
	if !onlyComment(text, end, iniMarks) {
		end = contentEnd(text, end, iniMarks) // Grafana ignores this text, but would not after other quotes.
	}
	return end, nil
}

// quotedEnd returns the offset after a value that is quoted as a whole, or -1.
func quotedEnd(text string, start int) int {
	quote := text[start]
	if strings.IndexByte("\"'`", quote) < 0 {
		return -1
	}
	for end := start + 1; !splice.AtLineEnd(text, end); end++ {
		if text[end] != quote {
			continue
		}
		if onlyComment(text, end+1, iniMarks) {
			return end + 1
		}
		if text[end-1] != '\\' {
			break // Only a part is quoted, so the quotes are text.
		}
	}
	return -1
}

// backslashJoins reports whether the backslash before pos joins two lines, as it does
// for Grafana. Elsewhere it may end a path, so a line that looks like a key is one.
func backslashJoins(text string, pos, depth int) bool {
	line := splice.NextLine(text, pos)
	first := splice.SkipBlanks(text, line)
	if !splice.AtLineEnd(text, splice.SkipBlanks(text, pos)) || onlyComment(text, first, iniMarks+"[") {
		return false
	}
	return first-line > depth || !strings.ContainsAny(text[first:splice.LineEnd(text, first)], "=:")
}

// hangingLine returns where the value on the line of pos goes on, or -1. It goes
// on in a line that is deeper than its key and has no separator. As for
// configparser, deeper comments may come between:
//
//	hosts = one
//	  # two
//	  https://three
func hangingLine(text string, pos, depth int) int {
	for line := splice.NextLine(text, pos); ; line = splice.NextLine(text, line) {
		first := splice.SkipBlanks(text, line)
		if first-line <= depth || splice.AtLineEnd(text, first) {
			return -1
		}
		if strings.IndexByte(iniMarks, text[first]) >= 0 {
			continue
		}
		content := text[first:contentEnd(text, first, iniMarks)]
		mark := strings.IndexAny(content, "=:")
		switch {
		case strings.TrimSpace(content) == "", content[0] == '[', content[0] == '\f', strings.HasPrefix(content, "!include"):
			return -1
		case mark >= 0 && !strings.HasPrefix(content[mark:], "://"):
			return -1
		}
		return first
	}
}

func (INI) spellKey(key string, _ habits) (string, error) { return spellINIKey(key, "=:") }

func spellINIKey(key, reserved string) (string, error) {
	if strings.IndexAny(key, "[!") == 0 {
		return "", problem.New("an INI key cannot start with %q", key[:1])
	}
	return key, checkININame("key", key, reserved)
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
	if like.hanging != "" && strings.Contains(value, "\n") {
		return ini.spellLines(value, like)
	}
	if strings.ContainsAny(value, "\r\n\x00") {
		return "", problem.New("an INI value cannot hold a line break or a NUL")
	}
	if like.quote == "" && ini.standsUnquoted(value, like) {
		return value, nil
	}
	if like.quote == "" && ini.Python {
		return "", problem.New("the value needs quotes in INI, and Python's configparser would keep them as text").
			Hint("write the line with type: diff")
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

func (ini INI) standsUnquoted(value string, like entry) bool {
	switch {
	case value != strings.TrimSpace(value), strings.IndexAny(value, iniMarks) == 0, contentEnd(value, 0, iniMarks) < len(value):
		return false
	case strings.HasPrefix(value, tripleQuote):
		return false
	case ini.Python || like.hanging != "":
		// To configparser quotes are text, so a value gets them only if it would not read back here.
		return value == "" || quotedEnd(value+" # "+value[:1], 0) < 0
	}
	return strings.IndexAny(value, "\"'`") != 0 && !strings.HasSuffix(value, `\`) && !gainsAny(value, iniMarks, like.raw)
}

// spellLines spells a value of several lines in the place of one that had indented lines.
func (ini INI) spellLines(value string, like entry) (string, error) {
	hanging := like.hanging
	if len(hanging) <= len(like.prefix) {
		hanging = like.prefix + hanging
	}
	spelled := strings.ReplaceAll(value, "\n", "\n"+hanging)
	line := like.prefix + "key" + like.separator + spelled + "\n"
	if e, err := ini.scan(line, len(like.prefix)); err != nil || e.value != value || strings.Contains(value, "\x00") {
		return "", problem.New("a line of the value would not read as a part of it").
			Hint("no line after the first can be empty, hold = or :, or start with [, and none can hold a comment or have blanks around it")
	}
	return spelled, nil
}
