package flat

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// MySQL is the INI of MySQL's and MariaDB's option files. Only = separates, a
// value has escapes and never continues, and # starts a comment anywhere outside quotes.
type MySQL struct{}

const (
	// mysqlEscaped holds the characters that may follow a backslash, and
	// mysqlMeant what each then stands for. Before any other the backslash is text.
	mysqlEscaped = `ntrbs"'\`
	mysqlMeant   = "\n\t\r\b \"'\\"
	mysqlBlanks  = " \t\v\f"
	// mysqlLongestLine is what fits the buffer that MySQL reads a line into.
	mysqlLongestLine = 4094
)

func (MySQL) traits() traits {
	t := INI{}.traits()
	t.program = "MySQL"
	t.needsSection = "mysqld"
	t.sameName = mysqlName
	t.longestLine = mysqlLongestLine
	return t
}

func (MySQL) scan(text string, pos int) (entry, error) {
	if text[pos] == '[' {
		return scanHeader(text, pos)
	}
	var e entry
	content := mysqlContent(text[pos:splice.LineEnd(text, pos)])
	name, rest, separated := strings.Cut(content, "=")
	e.key = strings.TrimRight(name, mysqlBlanks+"\u00A0")
	keyEnd := pos + len(e.key)
	switch {
	case separated && e.key == "":
		return e, problem.New("the value has no key")
	case e.key == "" || text[pos] == '!' || strings.ContainsAny(name, `"'`):
		e.role = directive // !include, or a line that names no option
		e.divide(text, pos, pos, pos, pos)
		return e, nil
	case !separated:
		end := pos + len(strings.TrimRight(name, " \t"))
		e.divide(text, pos, end, end, end)
		return e, nil
	}
	start := pos + len(content) - len(strings.TrimLeft(rest, mysqlBlanks))
	e.divide(text, pos, keyEnd, start, start+len(strings.Trim(rest, mysqlBlanks)))
	inside := e.raw
	if last := len(inside) - 1; last > 0 && inside[0] == inside[last] && (inside[0] == '"' || inside[0] == '\'') {
		e.quote = inside[:1]
		inside = inside[1:last]
	}
	e.value = unescapeMySQL(inside)
	return e, nil
}

// mysqlContent returns a line without its comment.
func mysqlContent(line string) string {
	var open byte // the quote that is open, if any
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case open == 0 && c == '#':
			return line[:i]
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open != 0 && c == '\\':
			i++
		case c == open:
			open = 0
		}
	}
	return line
}

func unescapeMySQL(text string) string {
	var value strings.Builder
	for pos := 0; pos < len(text); pos++ {
		c := text[pos]
		if c == '\\' && pos+1 < len(text) {
			if i := strings.IndexByte(mysqlEscaped, text[pos+1]); i >= 0 {
				c = mysqlMeant[i]
				pos++
			}
		}
		value.WriteByte(c)
	}
	return value.String()
}

func (MySQL) spellKey(key string, _ habits) (string, error) { return spellINIKey(key, `="'`) }

// mysqlName returns the option that a key sets.
func mysqlName(key string) string {
	return strings.TrimPrefix(strings.ReplaceAll(key, "_", "-"), "loose-")
}

// standsBare reports whether an option with an empty value is a switch, which
// "name=" would turn off. Where the name does not tell, it returns the guess.
func (MySQL) standsBare(key string, guess bool) bool {
	name := mysqlName(key)
	switch word, _, _ := strings.Cut(name, "-"); {
	case word == "skip" || word == "disable" || word == "enable":
		return true
	case name == "sql-mode": // It is often set to nothing, and is an error without its =.
		return false
	}
	return guess
}

var mysqlEscaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\b", `\b`)

func (MySQL) spellValue(value string, like entry, _ habits) (string, error) {
	if strings.Contains(value, "\x00") {
		return "", problem.New("an INI value cannot hold a NUL")
	}
	escaped := mysqlEscaper.Replace(value)
	if like.quote == "" && standsUnquotedInMySQL(escaped) {
		return escaped, nil
	}
	for _, quote := range []string{like.quote, `"`, "'"} {
		if !strings.Contains(value, quote) {
			return quote + escaped + quote, nil
		}
	}
	return `"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`, nil
}

func standsUnquotedInMySQL(escaped string) bool {
	switch {
	case escaped != strings.TrimSpace(escaped), strings.IndexAny(escaped, `"'`) == 0:
		return false
	case strings.HasSuffix(escaped, "\xA0"):
		return false // MySQL trims a value as Latin-1, in which the last byte of à is a blank.
	}
	// The value must hold no comment, and leave no quote open that would hide one.
	return mysqlContent(escaped+"#") == escaped
}
