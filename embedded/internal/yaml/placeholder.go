package yaml

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// An embedded document is often a template that another program fills in, so a
// {{ … }} within one line is text. The parser would take some of those for
// syntax. It gets a text in which they are masked by plain words of the same
// length, and the reader puts them back into the values.

// maskStart starts a mask. It is a noncharacter, and shorter than {{}}.
const maskStart = "\uFDD1"

// skimTemplate outlines a document in which placeholders are text, if it has any.
func skimTemplate(text string) outline {
	if !strings.Contains(text, "{{") || canSpell(text, maskStart) {
		return outline{}
	}
	return skim(text, true)
}

// canSpell reports whether text may hold a character, as it is or as an escape.
func canSpell(text, char string) bool {
	code := strings.Trim(strconv.QuoteToASCII(char), `"\u`)
	return strings.Contains(text, char) || strings.Contains(text, `\`) && strings.Contains(strings.ToLower(text), code)
}

func mask(text string, placeholders []span) string {
	edits := make([]splice.Edit, len(placeholders))
	for i, p := range placeholders {
		edits[i] = splice.Edit{Start: p.start, End: p.end, Text: maskStart + strings.Repeat("_", p.end-p.start-len(maskStart))}
	}
	masked, _ := splice.Apply(text, edits) // Placeholders do not overlap.
	return masked
}

// placeholdersIn returns the masked placeholders between two offsets.
func (d *document) placeholdersIn(start, end int) []span {
	from := func(pos int) int {
		i, _ := slices.BinarySearchFunc(d.placeholders, pos, func(p span, pos int) int { return p.start - pos })
		return i
	}
	return d.placeholders[from(start):from(end)]
}

// unmask puts the placeholders back into the value of the scalar between two offsets.
func (d *document) unmask(value string, start, end int) string {
	placeholders := d.placeholdersIn(start, end)
	if len(placeholders) == 0 {
		return value
	}
	var out strings.Builder
	for _, p := range placeholders {
		at := strings.Index(value, maskStart)
		if at < 0 || len(value) < at+p.end-p.start {
			break
		}
		out.WriteString(value[:at])
		out.WriteString(d.text[p.start:p.end])
		value = value[at+p.end-p.start:]
	}
	return out.String() + value
}

// action matches a line that is only a template's action, such as {{ if .x }},
// or that prints whole lines. What the document holds then depends on the
// template's input.
var action = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\{[-~]?\s*(?:(?:if|else|end|range|with|define|block|template|include|break|continue)\b|` +
		`[/#^]|\$\w+\s*:?=|.*\b(?:toYaml|n?indent)\b).*\}\}\s*(?:#.*)?$`)
})

var (
	opener = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[-~]?\s*(?:(?:if|range|with|define|block)\b|[#^])`)
	})
	closer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[-~]?\s*(?:end\b|/\w)`) })
)

// isWholeTemplate reports whether text opens blocks, such as {{ if }}, and ends as many.
func isWholeTemplate(text string) bool {
	opened := len(opener().FindAllStringIndex(text, -1))
	return opened > 0 && opened == len(closer().FindAllStringIndex(text, -1))
}

// isLoneAction reports whether a line is only an action, and no value.
func isLoneAction(line string) bool {
	return strings.HasPrefix(line, "{{") && action().MatchString(line) && !strings.Contains(line, "}}: ") && !isWholeTemplate(line)
}

// checkActions refuses a line that is only an action, although the parser would
// take it for text. It is text indeed where it continues a string, if the
// template's blocks also end within that string.
//
//   - a
//     {{ if .x }}    refused, since removing a would take this line along
//   - b
//     {{ end }}
func checkActions(text string, scalars []span, linesBefore int) error {
	for _, scalar := range scalars {
		whole := isWholeTemplate(text[scalar.start:scalar.end])
		for pos := scalar.start; pos < scalar.end; pos = splice.SkipBlanks(text, splice.NextLine(text, pos)) {
			line := text[pos:splice.LineEnd(text, pos)]
			if splice.StartsLine(text, pos) && isLoneAction(line) && (pos == scalar.start || !whole) {
				return actionError(text, pos, linesBefore)
			}
		}
	}
	return nil
}

// blameActions explains why a document does not parse, if it does without the
// lines that are only a placeholder. Otherwise it returns nil.
func blameActions(text, masked string, linesBefore int) error {
	var edits []splice.Edit
	for pos := 0; pos < len(text); pos = splice.NextLine(text, pos) {
		start, end := splice.SkipBlanks(text, pos), splice.LineEnd(text, pos)
		if line := strings.TrimSpace(text[start:end]); strings.HasPrefix(line, "{{") && strings.HasSuffix(line, "}}") && !strings.Contains(line, "}}: ") {
			edits = append(edits, splice.Edit{Start: start, End: end})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	without, _ := splice.Apply(masked, edits) // Lines do not overlap.
	if _, err := parse(without); err != nil {
		return nil
	}
	return actionError(text, edits[0].Start, linesBefore)
}

func actionError(text string, pos, linesBefore int) error {
	line := strings.TrimSpace(text[pos:splice.LineEnd(text, pos)])
	return problem.AtLine("YAML", linesBefore+splice.LineNumber(text, pos), problem.Plain("the line is only a template's action")).
		Hint("%s", problem.Either("the line reads: "+problem.Shorten(line), "")).
		Hint("edit a template as text, with type: diff or with replace")
}

// staysTemplate reports whether text can stand without quotes where the plain
// scalar model does only because placeholders are text.
func (w *writer) staysTemplate(text string, model *node, inFlow bool) bool {
	if model == nil || model.form != plain || len(w.doc.placeholdersIn(model.body, model.end)) == 0 || !isPrintable(text) {
		return false
	}
	words := placeholder.Replace(text, func(outside string) string { return outside }, func(string) string { return "x" })
	return words != text && canBePlain(words, inFlow)
}

// requote changes a quoted string whose placeholders hold its kind of quotes.
// Those stay without escapes, as the template needs them.
func (w *writer) requote(n *node, want string) bool {
	quote, escape := `"`, escapeDouble
	if n.form == single {
		quote, escape = "'", escapeSingle
	}
	if !isPrintable(want) || n.form == single && strings.Contains(want, "\n") {
		return false
	}
	source := quote + placeholder.Replace(want, escape, func(action string) string {
		if strings.Contains(action, quote) {
			return action
		}
		return escape(action)
	}) + quote
	list := "- " + source
	if n.inFlow() {
		list = "[" + source + "]"
	}
	if again, err := Read(list, Options{}); err != nil || again.root.Len() != 1 || again.root.Child(0).Value.Text() != want {
		return false
	}
	w.put(n.body, n.end, source, nil)
	return true
}

// breaksAction reports whether a kind of quotes would put an escape into an action of text.
func breaksAction(text string, quote form) bool {
	if quote == single {
		return placeholder.ActionsHold(text, "'")
	}
	return quote == double && placeholder.ActionsHold(text, `"\`)
}

// needsBlock reports whether a line of text keeps its actions as they are only in a | block.
func needsBlock(text string) bool {
	return breaksAction(text, double) && breaksAction(text, single) && isPrintable(text) && !strings.Contains(text, "\n") && !endsToken(text, 0)
}

// takesLiteral reports whether a new string is written as a | block.
func (w *writer) takesLiteral(value *tree.Node, at place) bool {
	text := value.Text()
	if suitsLiteral(text) {
		quote := w.quoteFor(value, at)
		return !quote.isQuoted() || breaksAction(text, quote)
	}
	return needsBlock(text) && !w.staysTemplate(text, w.quoteModel(value, at), false)
}

// changesQuotes reports whether the quoted string n needs another style for want,
// whose actions would get escapes. A string that holds a file keeps its style,
// since that is read only after the YAML around it.
func (w *writer) changesQuotes(n *node, want *tree.Node) bool {
	old := n.value.Text()
	switch {
	case !breaksAction(want.Text(), n.form) || want.IsEditedDocument() || w.doc.options.Manifest && strings.Contains(old, "\n"):
		return false
	case !breaksAction(old, n.form):
		return true
	}
	// The old actions are raw, or have escapes already. Only a new one in a whole new value ends the escapes.
	isRaw := len(w.doc.placeholdersIn(n.body, n.end)) > 0
	return !isRaw && !want.IsEdited() && placeholder.NewSource(old).Lacks(want.Text())
}
