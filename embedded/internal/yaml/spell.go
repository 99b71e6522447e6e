package yaml

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// longestKey is well within the 1,024 characters that a key without ? may have.
const longestKey = 1000

// inline spells a scalar or an empty collection on one line.
func (w *writer) inline(value *tree.Node, at place, inFlow bool) string {
	text := value.Text()
	switch value.Kind() {
	case tree.List, tree.Mapping:
		text = bracket(value.Kind(), "")
	case tree.String:
		if staysBare(value) && canBePlain(text, inFlow) || value.Tag() == "" && w.staysTemplate(text, w.quoteModel(value, at), inFlow) {
			return text
		}
		bare := value.Bare() && isString(text) || value.Tag() != ""
		quote := w.quoteFor(value, at)
		if !bare && !quote.isQuoted() && placeholder.IsVariable(text) {
			quote = double
		}
		text = spellString(text, quote, bare, inFlow)
	case tree.Null:
		if text == "" {
			text = "null"
		}
	case tree.Bool, tree.Number:
	}
	return w.tagged(value, text)
}

// quoteFor returns the quoting for a string: that of the string it replaces,
// its own if it was read from this document, or else its neighbours'.
func (w *writer) quoteFor(value *tree.Node, at place) form {
	if model := w.quoteModel(value, at); model != nil {
		return model.form
	}
	if suitsLiteral(value.Text()) {
		return literal
	}
	return at.look.quote
}

// quoteModel returns the string that value replaces, or else the node that it was read from, or nil.
func (w *writer) quoteModel(value *tree.Node, at place) *node {
	if old := at.replaces; old != nil && old.form != alias && old.value.Kind() == tree.String {
		return old
	}
	return w.source(value.Origin())
}

// spellKey spells a new key. From is the value's old node, if it was moved.
func (w *writer) spellKey(child tree.Child, from *node, l look, inFlow bool) string {
	if child.BareKey && isTypedWord(child.Key) {
		return child.Key
	}
	quote := l.keyQuote
	if from != nil && from.parent != nil && from.entry().key != nil && from.entry().name() == child.Key {
		if w.staysTemplate(child.Key, from.entry().key, inFlow) {
			return child.Key
		}
		quote = from.entry().key.form
	}
	return spellString(child.Key, quote, child.BareKey && child.Key != "<<", inFlow)
}

// spellString quotes text as asked where it can, and else with double quotes.
// A bare word may stay bare although some reader would not take it for a string.
func spellString(text string, quote form, bare, inFlow bool) string {
	fitsSingle := isPrintable(text) && !strings.Contains(text, "\n")
	switch {
	case !quote.isQuoted() && canBePlain(text, inFlow) && (bare || !isAmbiguous(text)):
		return text
	case fitsSingle && (breaksAction(text, double) || quote == single && !breaksAction(text, single)):
		return "'" + escapeSingle(text) + "'"
	}
	return `"` + escapeDouble(text) + `"`
}

func (w *writer) tagged(value *tree.Node, text string) string {
	if value.Tag() == "" {
		return text
	}
	return w.spellTag(value.Tag()) + " " + text
}

func (w *writer) spellTag(tag string) string {
	verbatim := tag != "" && (tag[0] != '!' || hasDirective(w.text)) // %TAG may have redefined ! and !!.
	if name, ok := strings.CutPrefix(tag, "!!"); ok && verbatim {
		tag = "tag:yaml.org,2002:" + name
	}
	var out strings.Builder
	for i, c := range []byte(tag) {
		shorthand := c == '!' && (i == 0 || i == 1 && tag[0] == '!')
		if shorthand || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.IndexByte("-_;/?:@&=+$,.~*'()", c) >= 0 {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	if !verbatim {
		return out.String()
	}
	return "!<" + out.String() + ">"
}

func canBePlain(text string, inFlow bool) bool {
	switch {
	case text == "" || !isPrintable(text) || strings.ContainsAny(text, "\n\t"),
		strings.IndexByte(" ,[]{}#&*!|>'\"%@`", text[0]) >= 0,
		strings.IndexByte("-?:", text[0]) >= 0 && endsToken(text, 1),
		strings.HasSuffix(text, " ") || strings.HasSuffix(text, ":"),
		strings.Contains(text, ": ") || strings.Contains(text, " #"),
		strings.LastIndex(text, "{{") > strings.LastIndex(text, "}}"), // A }} later in the line would make a placeholder of it.
		isMarker(text, "---") || isMarker(text, "..."):
		return false
	}
	return !inFlow || !strings.ContainsAny(text, ",[]{}?") && text[0] != ':'
}

// isRefused reports whether the parser refuses a character wherever it stands.
func isRefused(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || 0x7F <= r && r < 0xA0 && r != 0x85 || r == 0xFFFE || r == 0xFFFF
}

func needsEscape(r rune) bool {
	return r < ' ' || r >= 0x7F && (isRefused(r) || r == 0x85 || r == 0x2028 || r == 0x2029 || r == 0xFEFF)
}

// isPrintable reports whether text can be written without escapes.
func isPrintable(text string) bool {
	for part := range strings.SplitSeq(text, "\t") {
		if !isPrintableWithoutTabs(part) {
			return false
		}
	}
	return true
}

// isPrintableWithoutTabs also means that the only line break is the line feed.
func isPrintableWithoutTabs(text string) bool {
	for pos := skipPrintableASCII(text, 0); pos < len(text); pos = skipPrintableASCII(text, pos) {
		r, size := utf8.DecodeRuneInString(text[pos:])
		if r != '\n' && (size == 1 || needsEscape(r)) {
			return false
		}
		pos += size
	}
	return true
}

// suitsLiteral reports whether a new text is best written as a | block, and
// can be with no further indicator.
func suitsLiteral(text string) bool {
	if !strings.Contains(text, "\n") || strings.HasSuffix(text, "\n\n") {
		return false
	}
	return !endsToken(text, 0) && isPrintable(text)
}

func escapeSingle(text string) string { return strings.ReplaceAll(text, "'", "''") }

func escapeDouble(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt`[i:i+1])
		case needsEscape(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// checkNumbers refuses a number past the range of a float, which parsers read as a string.
func checkNumbers(value *tree.Node) error {
	if text := value.Text(); value.Kind() == tree.Number && (len(text) > 16 || strings.ContainsAny(text, "eEn")) && isString(text) {
		return problem.New("YAML cannot hold the number %s", problem.Value(problem.Shorten(text)))
	}
	for i, child := range value.All() {
		if err := checkNumbers(child.Value); err != nil {
			return problem.UnderChild(err, value, i)
		}
	}
	return nil
}
