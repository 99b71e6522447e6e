package flat

import (
	"maps"
	"regexp"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/internal/problem"
)

func (Env) spellKey(key string, _ habits) (string, error) {
	if key == "" || skipAny(key, 0, nameChars+".-") < len(key) {
		return "", problem.New("an env key is made of letters, digits, _, . and -")
	}
	return key, nil
}

// spellValue prefers single quotes to escapes between double quotes, since every
// reader has a set of its own: Node knows only \n, which shells do not know.
func (Env) spellValue(value string, like entry, _ habits) (string, error) {
	if strings.Contains(value, "\x00") {
		return "", problem.New("an env value cannot hold a NUL")
	}
	references, err := like.referencesFor(value)
	if err != nil {
		return "", err
	}
	literal := withoutReferences(value, references)
	if like.quote == "" && standsUnquoted(value, literal, like) {
		return value, nil
	}
	// Quotes around the whole would make text of what a shell acts on in the old value.
	if like.isEdited && like.quote == "" && strings.ContainsAny(withoutReferences(like.raw, variablesIn(like.raw)), `"'\$`) {
		return "", problem.New("the value has a shell's quotes or escapes, and after the edit it would need quotes around them").
			Hint("end into at the file to change its source, or use type: diff")
	}
	// A file that has \n for a line break may have a reader that needs it.
	escapeBreaks := strings.Contains(like.value, "\n") && !strings.Contains(like.raw, "\n")
	double := `"` + escapeEnv(value, references, escapeBreaks) + `"`
	switch {
	case literal != value, strings.ContainsAny(value, "'\r"):
		return double, nil
	case like.quote == `"` && !strings.ContainsAny(value, "\"\\$`"):
		return double, nil
	}
	return "'" + value + "'", nil
}

// standsUnquoted reports whether a value needs no quotes. Literal is the value
// without the references that stay.
func standsUnquoted(value, literal string, like entry) bool {
	risky := " \t\"'\\#;&|<>()~"
	if strings.Contains(like.prefix, "export") && (strings.Contains(literal, ",") || strings.Contains(literal, "..")) {
		risky += "{" // There bash expands {a,b} and {1..3}.
	}
	switch {
	case value != strings.TrimSpace(value), strings.IndexAny(value, `"'#`) == 0, strings.HasSuffix(value, `\`):
		return false
	case contentEnd(value, 0, "#") < len(value), strings.ContainsAny(literal, "$`"):
		return false
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
		return false
	}
	return !gainsAny(literal, risky, exposed(like.raw))
}

// shielded matches the parts of an unquoted value in which a shell takes blanks
// and operators for text: an escape, a quoted part or a substitution. The
// end of a command is not looked for.
var shielded = regexp.MustCompile(`\\.|"(?:\\.|[^"\\])*"?|'[^']*'?|\$\{[^}]*|\$\(.*|` + "`.*")

// exposed returns an unquoted value with each shielded part cut to its first character.
// So the blank in $(date +%s) is no proof that the file's reader takes a bare one.
func exposed(raw string) string {
	return shielded.ReplaceAllStringFunc(raw, func(part string) string { return part[:1] })
}

// escapeEnv spells the inside of double quotes. It leaves out the backslashes
// that no shell needs, since Node would keep them.
func escapeEnv(value string, references map[string]bool, escapeBreaks bool) string {
	var out strings.Builder
	for pos := 0; pos < len(value); pos++ {
		if reference := referenceAt(value, pos); references[reference] {
			out.WriteString(reference)
			pos += len(reference) - 1
			continue
		}
		c := value[pos]
		next := byte('"')
		if pos+1 < len(value) {
			next = value[pos+1]
		}
		escaped := strings.IndexByte(envMeant, c)
		switch {
		case escaped < 0,
			c == '\n' && !escapeBreaks,
			c == '$' && (next == ' ' || pos+1 == len(value)),
			c == '\\' && strings.IndexByte(envMeant+"'abfnrtv", next) < 0: // The letters are python-dotenv's escapes.
			out.WriteByte(c)
		default:
			out.WriteString(`\` + envEscaped[escaped:escaped+1])
		}
	}
	return out.String()
}

// referencesFor returns the variables that stay references in a new value for the
// entry: those that a reader expands in the old one. An edit of the old value may
// also have renamed some, as from ${OLD_HOST} to ${NEW_HOST}.
func (e *entry) referencesFor(value string) (map[string]bool, error) {
	references := map[string]bool{}
	for pos := 0; pos < len(e.raw) && e.quote != "'"; pos++ {
		if e.raw[pos] == '\\' {
			pos++
		} else if reference := referenceAt(e.raw, pos); reference != "" {
			references[reference] = true
			pos += len(reference) - 1
		}
	}
	if !e.isEdited {
		return references, nil
	}
	before, after := variablesIn(e.value), variablesIn(value)
	gone, goneText := 0, 0
	for variable := range before {
		switch {
		case after[variable]:
			delete(after, variable)
		case references[variable]:
			gone++
		default:
			goneText++
		}
	}
	switch {
	case gone == 0 || len(after) == 0:
	case goneText > 0 || len(after) > gone:
		return nil, problem.New("the edit changes a reference, and it is unclear which $ in the new value starts one").
			Hint("end into at the file to change its source, or use type: diff")
	default:
		maps.Copy(references, after)
	}
	return references, nil
}

// variablesIn returns all that is written like a reference in a value.
func variablesIn(value string) map[string]bool {
	found := map[string]bool{}
	for pos := 0; pos < len(value); pos++ {
		if variable := referenceAt(value, pos); variable != "" {
			found[variable] = true
			pos += len(variable) - 1
		}
	}
	return found
}

func withoutReferences(value string, references map[string]bool) string {
	var literal strings.Builder
	for pos := 0; pos < len(value); pos++ {
		if reference := referenceAt(value, pos); references[reference] {
			pos += len(reference) - 1
		} else {
			literal.WriteByte(value[pos])
		}
	}
	return literal.String()
}

// referenceAt returns what a shell expands at pos, if anything: $NAME, ${…}, or a
// command in $(…) or between backticks.
func referenceAt(text string, pos int) string {
	const longest = 1000
	rest := text[pos:min(len(text), pos+longest)]
	switch {
	case strings.HasPrefix(rest, "${"):
		return enclosed(rest, '{', '}')
	case strings.HasPrefix(rest, "$("):
		return enclosed(rest, '(', ')')
	case rest[0] == '`':
		if length := strings.IndexAny(rest[1:], "`\r\n"); length > 0 && rest[1+length] == '`' {
			return rest[:length+len("``")]
		}
	case rest[0] == '$':
		if end := skipAny(rest, 1, nameChars); end > 1 {
			return rest[:end]
		}
	}
	return ""
}

// enclosed returns the start of text up to the bracket that closes its first one, or "".
func enclosed(text string, opener, closer byte) string {
	depth := 0
	for pos := 1; pos < len(text) && text[pos] != '\n' && text[pos] != '\r'; pos++ {
		switch text[pos] {
		case opener:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return text[:pos+1]
		}
	}
	return ""
}
