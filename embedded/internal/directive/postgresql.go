package directive

import (
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// These are the tokens of PostgreSQL's guc-file.l.
const (
	pgLetter     = `[A-Za-z_[:^ascii:]]`
	pgIdentifier = pgLetter + `[\w[:^ascii:]]*`
	pgWord       = pgLetter + `[-.:/\w[:^ascii:]]*`
	pgNumber     = `[-+]?(?:(?:\d+|0x[[:xdigit:]]+)[A-Za-z]*|\d*\.\d*(?:[Ee][-+]?\d+)?)`
)

var (
	pgName   = lazy.Regexp(`^` + pgIdentifier + `(?:\.` + pgIdentifier + `)?$`)
	pgBare   = lazy.Regexp(`^(?:` + pgWord + `|` + pgNumber + `)$`)
	pgString = lazy.Regexp(`^'(?:[^'\\\n]|\\.|'')*'`)
	pgEscape = lazy.Regexp(`''|\\[0-7]{1,3}|\\.`)
	// pgPlain is what nobody quotes unless they quote everything.
	pgPlain = lazy.Regexp(`^(?:\d+|on|off)$`)
)

// scanPostgreSQL reads "name = value", where the = is optional. The token's
// value is the data, without quotes and escapes.
func scanPostgreSQL(s *scanner, pos int) (token, *syntaxError) {
	line := s.text[:splice.LineEnd(s.text, pos)]
	t := s.named(pos, pos+strings.IndexAny(s.text[pos:], " \t\r\n='#"))
	if !pgName().MatchString(t.name) {
		return token{}, fault(pos, "the line does not start with a parameter's name")
	}
	pos = splice.SkipBlanks(line, t.nameEnd)
	if strings.HasPrefix(line[pos:], "=") {
		pos = splice.SkipBlanks(line, pos+1)
	}
	if strings.HasPrefix(line[pos:], "'") {
		quoted := pgString().FindString(line[pos:])
		if quoted == "" {
			return token{}, unclosedQuote(pos)
		}
		t.extend(pos, pos+len(quoted))
		if !endsLine(line, t.end) {
			return token{}, fault(pos, "text follows the value on its line")
		}
		t.value = pgUnquote(quoted)
		return t, nil
	}
	bare, _, _ := strings.Cut(line[pos:], "#")
	t.value = strings.TrimRight(bare, " \t")
	t.extend(pos, pos+len(t.value))
	switch {
	case t.value == "":
		return token{}, fault(pos, "the parameter has no value")
	case pgNeedsQuotes(t.value) && strings.IndexByte("${%@", t.value[0]) < 0: // Those start a placeholder.
		return token{}, fault(pos, "the value needs single quotes")
	}
	return t, nil
}

// pgNeedsQuotes knows that a.b is a name to PostgreSQL, though a.b.c is a value.
func pgNeedsQuotes(value string) bool {
	return !pgBare().MatchString(value) || strings.Contains(value, ".") && pgName().MatchString(value)
}

func pgUnquote(quoted string) string {
	value := pgEscape().ReplaceAllStringFunc(quoted[1:len(quoted)-1], func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 16); err == nil {
			return string([]byte{byte(code)})
		}
		if i := strings.IndexByte("bfnrt", escape[1]); i >= 0 {
			return "\b\f\n\r\t"[i : i+1]
		}
		return escape[1:]
	})
	return strings.ToValidUTF8(value, "\uFFFD")
}

var pgEscaper = strings.NewReplacer(`'`, `''`, `\`, `\\`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`)

// pgSpell writes a value, in quotes if it needs them or if quoted is set.
func pgSpell(value string, quoted bool) string {
	if !quoted && !pgNeedsQuotes(value) {
		return value
	}
	return "'" + pgEscaper.Replace(value) + "'"
}
