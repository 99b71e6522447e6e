package flat

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Properties is the format of java.util.Properties.
type Properties struct{}

var _ Dialect = Properties{}

const (
	javaBlanks  = " \t\f"
	javaEscaped = `tnrf\`
	javaMeant   = "\t\n\r\f\\"
)

func (Properties) traits() traits {
	return traits{name: "properties", a: "a properties", marks: "#!", separator: "=", springDocuments: true}
}

func (Properties) scan(text string, pos int) (entry, error) {
	var e entry
	if text[pos] == '\\' && splice.AtLineEnd(text, pos+1) {
		e.role = directive // It continues nothing, so Java starts afresh below.
		e.divide(text, pos, pos, pos, pos)
		return e, nil
	}
	key, err := unescapeJava(text, pos, javaBlanks+"=:")
	if err != nil {
		return e, err
	}
	keyEnd := pos + len(key.Source)
	start := keyEnd
	marked := false // whether the = or : has been passed
	for next := joinLines(text, start); ; next = joinLines(text, start) {
		if c := text[next]; (c == '=' || c == ':') && !marked {
			marked = true
		} else if strings.IndexByte(javaBlanks, c) < 0 {
			break
		}
		start = next + 1
	}
	if next := joinLines(text, start); !splice.AtLineEnd(text, next) && !dangles(text, next) {
		start = next // A value that starts on a line of its own stays there.
	}
	value, err := unescapeJava(text, start, "")
	end := start + len(value.Source)
	if next := joinLines(text, end); dangles(text, next) {
		e.dangling = true
		end = next + 1
	} else {
		end = next
	}
	e.key = key.Value
	e.value = value.Value
	e.divide(text, pos, keyEnd, start, end)
	return e, err
}

// dangles reports whether pos holds a backslash that ends the last line.
func dangles(text string, pos int) bool {
	return text[pos] == '\\' && splice.AtLineEnd(text, pos+1) && splice.NextLine(text, pos) == len(text)
}

// joinLines skips the backslashes at pos that join lines, and the indentation after each.
func joinLines(text string, pos int) int {
	for text[pos] == '\\' && splice.AtLineEnd(text, pos+1) && !dangles(text, pos) {
		pos = skipAny(text, splice.NextLine(text, pos), javaBlanks)
	}
	return pos
}

// unescapeJava reads up to the end of the joined line or one of the characters
// in stop. The text must end with a line break.
func unescapeJava(text string, start int, stop string) (splice.Quoted, error) {
	var q splice.Quoted
	var value strings.Builder
	pos := start
	for {
		next := joinLines(text, pos)
		if splice.AtLineEnd(text, next) || dangles(text, next) || strings.IndexByte(stop, text[next]) >= 0 {
			break
		}
		if next > pos {
			q.Escapes = append(q.Escapes, splice.Escape{Start: pos - start, End: next - start})
		}
		if text[next] != '\\' {
			value.WriteByte(text[next])
			pos = next + 1
			continue
		}
		r, end := javaEscape(text, next)
		if end < 0 {
			return q, problem.New(`\u must be followed by four hexadecimal digits`)
		}
		size, _ := value.WriteRune(r)
		q.Escapes = append(q.Escapes, splice.Escape{Start: next - start, End: end - start, Len: size})
		pos = end
	}
	q.Source = text[start:pos]
	q.Value = value.String()
	return q, nil
}

// javaEscape returns the character of the escape at pos and its end, or -1.
func javaEscape(text string, pos int) (rune, int) {
	r, size := utf8.DecodeRuneInString(text[pos+1:])
	if i := strings.IndexRune(javaEscaped, r); i >= 0 {
		return rune(javaMeant[i]), pos + 2
	} else if r != 'u' {
		return r, pos + 1 + size
	}
	r, end := codeUnit(text, pos)
	if end >= 0 && utf16.IsSurrogate(r) {
		low, after := codeUnit(text, joinLines(text, end))
		r = utf16.DecodeRune(r, low)
		if r != unicode.ReplacementChar {
			end = after
		}
	}
	return r, end
}

// codeUnit reads \uXXXX. Java joins lines first, so the digits may be on two.
func codeUnit(text string, pos int) (rune, int) {
	if !strings.HasPrefix(text[pos:], `\u`) {
		return 0, -1
	}
	var unit rune
	pos += len(`\u`)
	for range 4 {
		pos = joinLines(text, pos)
		digit, err := strconv.ParseUint(text[pos:pos+1], 16, 4)
		if err != nil {
			return 0, -1
		}
		unit = unit<<4 | rune(digit)
		pos++
	}
	return unit, pos
}

// escapeJava also puts a backslash before the characters in special. Java may
// read a file as Latin-1, so one that is ASCII stays so.
func escapeJava(text, special string, in habits) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune(javaMeant, r); {
		case i >= 0:
			out.WriteString(`\` + javaEscaped[i:i+1])
		case strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		case !unicode.IsPrint(r) || r > unicode.MaxASCII && !in.unicode:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04X`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (Properties) spellKey(key string, in habits) (string, error) {
	return escapeJava(key, " =:#!", in), nil
}

func (Properties) spellValue(value string, like entry, in habits) (string, error) {
	escape := func(text string) string { return escapeJava(text, "", in) }
	protect := func(source string) string {
		if strings.IndexAny(source, javaBlanks) == 0 || strings.IndexAny(source, "=:") == 0 && !strings.ContainsAny(like.separator, "=:") {
			return `\` + source
		}
		return source
	}
	// What the old value shares keeps its escapes and lines, if that reads back.
	if old, err := unescapeJava(unixLines(like.raw)+"\n", 0, ""); err == nil && len(old.Escapes) > 0 {
		source := protect(old.Splice(value, escape, false))
		if again, err := unescapeJava(source+"\n", 0, ""); err == nil && again.Source == source && again.Value == value && joinLines(source+"\n", 0) == 0 {
			return source, nil
		}
	}
	return protect(escape(value)), nil
}
