package xml

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

const (
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// predefined returns what one of XML's five own entities stands for, or "".
func predefined(reference string) string {
	switch reference {
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	case "&amp;":
		return "&"
	case "&apos;":
		return "'"
	case "&quot;":
		return `"`
	}
	return ""
}

// referenceAt returns the reference that text starts with, such as &amp;, or "".
func referenceAt(text string) string {
	end := 1 + strings.IndexAny(text[1:], ";&<>\"'"+whiteSpace)
	if end < 2 || text[end] != ';' {
		return ""
	}
	return text[:end+1]
}

// entitiesIn returns the references in source that only a DTD can explain.
func entitiesIn(source string) []string {
	var all []string
	for {
		start := strings.IndexByte(source, '&')
		if start < 0 {
			return all
		}
		reference := referenceAt(source[start:])
		if reference != "" && reference[1] != '#' && predefined(reference) == "" {
			all = append(all, reference)
		}
		source = source[start+1:]
	}
}

// decode returns the value of valid text or of an attribute. A line break reads
// as \n, and in an attribute it and a tab read as a space.
func decode(source string, inAttribute bool) splice.Quoted {
	special := "&\r"
	if inAttribute {
		special = "&\r\n\t"
	}
	q := splice.Quoted{Source: source, Value: source}
	if !strings.ContainsAny(source, special) {
		return q
	}
	var value strings.Builder
	for pos := 0; ; {
		plain := strings.IndexAny(source[pos:], special)
		if plain < 0 {
			q.Value = value.String() + source[pos:]
			return q
		}
		start := pos + plain
		meaning, size := decodeEscape(source[start:], inAttribute)
		value.WriteString(source[pos:start])
		value.WriteString(meaning)
		pos = start + size
		q.Escapes = append(q.Escapes, splice.Escape{Start: start, End: pos, Len: len(meaning)})
	}
}

func decodeEscape(source string, inAttribute bool) (meaning string, size int) {
	if source[0] != '&' {
		size = 1
		if strings.HasPrefix(source, "\r\n") {
			size = 2
		}
		if inAttribute {
			return " ", size
		}
		return "\n", size
	}
	reference := referenceAt(source)
	if digits, numeric := strings.CutPrefix(strings.TrimSuffix(reference, ";"), "&#"); numeric {
		base := 10
		if strings.HasPrefix(digits, "x") {
			base = 16
		}
		code, _ := strconv.ParseInt(strings.TrimPrefix(digits, "x"), base, 32) // The decoder has checked it.
		return string(rune(code)), len(reference)
	}
	if character := predefined(reference); character != "" {
		return character, len(reference)
	}
	size = max(len(reference), 1)
	return source[:size], size
}

// valueOf returns the text that a run stands for.
func (d *Document) valueOf(r run) string {
	source := d.text.Source(r.span)
	if r.cdata {
		return rows.WithLineFeeds(source[len(cdataStart) : len(source)-len(cdataEnd)])
	}
	return decode(source, false).Value
}

// textOf returns all text that stands directly in an element.
func (d *Document) textOf(e *element) string {
	if len(e.runs) == 1 {
		return d.valueOf(e.runs[0])
	}
	var text strings.Builder
	for _, r := range e.runs {
		text.WriteString(d.valueOf(r))
	}
	return text.String()
}

// onlyWhiteSpace reports whether an element's text is white space, with no escape or CDATA.
func (d *Document) onlyWhiteSpace(e *element) bool {
	for _, r := range e.runs {
		if !isBlank(d.text.Source(r.span)) {
			return false
		}
	}
	return true
}

// isForbidden reports whether XML has no way to write a character.
func isForbidden(c rune) bool {
	return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xFFFE || c == 0xFFFF
}

// checkCharacters returns an error if XML cannot hold a text.
func checkCharacters(text string) error {
	if !utf8.ValidString(text) {
		return problem.New("XML cannot hold bytes that are not UTF-8 text")
	}
	for _, c := range text {
		if isForbidden(c) {
			return problem.New("XML cannot hold the character %s", problem.Value(fmt.Sprintf("%U", c)))
		}
	}
	return nil
}

// checkName returns an error unless name can be that of an element or attribute.
func (d *Document) checkName(name string) error {
	token, err := xml.NewDecoder(strings.NewReader("<" + name + ">")).RawToken()
	if start, ok := token.(xml.StartElement); err != nil || !ok || fullName(start.Name) != name || strings.Trim(name, ":") != name {
		return problem.New("the key is not a name that XML allows").
			Hint("a name starts with a letter or _, and goes on with letters, digits and _ - . or one :")
	}
	if d.ascii && utf8.RuneCountInString(name) < len(name) {
		return problem.New("a new name must be ASCII, since the declaration names an encoding other than UTF-8")
	}
	return nil
}

// encoder spells text for one place.
type encoder struct {
	// quote is the quote around an attribute, and 0 in an element.
	quote rune
	ascii bool
	// entities are the references that stay references.
	entities map[string]bool
}

// encoderFor returns the encoder for a place. An entity stays one if any of the
// values, which are the old and the new one, was read with it.
func (d *Document) encoderFor(quote rune, values ...*tree.Node) encoder {
	enc := encoder{quote: quote, ascii: d.ascii, entities: map[string]bool{}}
	for _, value := range values {
		if value != nil {
			for _, reference := range d.entities[value.Origin()] {
				enc.entities[reference] = true
			}
		}
	}
	return enc
}

// needsNumber reports whether a reader would not get a character back if it stood for itself.
func (enc encoder) needsNumber(c rune) bool {
	return c == '\r' || c == '\u0085' || c == '\u2028' || enc.ascii && c >= utf8.RuneSelf || enc.quote != 0 && (c == '\n' || c == '\t')
}

func (enc encoder) encode(text string) string {
	var out strings.Builder
	for pos, c := range text {
		switch {
		case c == '&' && !enc.entities[referenceAt(text[pos:])]:
			out.WriteString("&amp;")
		case c == '<':
			out.WriteString("&lt;")
		case c == '>':
			out.WriteString("&gt;")
		case c == '"' && enc.quote == '"':
			out.WriteString("&quot;")
		case c == '\'' && enc.quote == '\'':
			out.WriteString("&apos;")
		case enc.needsNumber(c):
			fmt.Fprintf(&out, "&#%d;", c)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// respell returns the source for text, in which what it shares with the old
// source keeps its spelling. Line breaks in the result are \n.
func (enc encoder) respell(source, text string) string {
	inAttribute := enc.quote != 0
	old := decode(rows.WithLineFeeds(source), inAttribute)
	// A bare > is legal, and would come back as &gt; if it did not count as a spelling.
	if len(old.Escapes) == 0 && strings.Contains(source, ">") {
		old.Escapes = []splice.Escape{{}}
	}
	spelled := old.Splice(text, enc.encode, false)
	if strings.Contains(spelled, cdataEnd) || decode(spelled, inAttribute).Value != text {
		return enc.encode(text)
	}
	return spelled
}

// cdata spells text as a CDATA section, which is interrupted for what it cannot hold.
func (enc encoder) cdata(text string) string {
	var out strings.Builder
	out.WriteString(cdataStart)
	for pos, c := range text {
		switch {
		case enc.needsNumber(c):
			fmt.Fprintf(&out, "%s&#%d;%s", cdataEnd, c, cdataStart)
		case c == '>' && strings.HasSuffix(text[:pos], "]]"):
			out.WriteString(cdataEnd + cdataStart + ">")
		default:
			out.WriteRune(c)
		}
	}
	return out.String() + cdataEnd
}

// content spells the whole text of an element. White space that a reader would
// take for layout starts with a reference.
func (enc encoder) content(text string, commented bool) string {
	if text != "" && isBlank(text) && (commented || strings.Contains(text, "\n")) {
		return fmt.Sprintf("&#%d;", text[0]) + enc.encode(text[1:])
	}
	return enc.encode(text)
}
