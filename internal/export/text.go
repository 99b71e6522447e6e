package export

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// A patch's text has a writer of its own, because two readers constrain it. It must
// be YAML, since in JSON kustomize fails a test of an equal string that holds < or &.
// And Flux substitutes variables in it, so ${ and $$ must be escapes, which no YAML
// library writes.

// marker starts the text of each exported patch. Flux allows no other field that could carry it.
const marker = "# Written by inlay export."

// step is one operation of a JSON 6902 patch. From and value may be missing.
type step struct {
	op, from, path string
	value          *tree.Node
}

func header(purpose string) string { return strings.TrimSpace(marker+" "+purpose) + "\n" }

func patchText(purpose string, steps []step) string {
	var out strings.Builder
	out.WriteString(header(purpose))
	for i, s := range steps {
		out.WriteString("- op: " + s.op + "\n")
		if s.from != "" {
			out.WriteString("  from: " + oneLine(s.from) + "\n")
		}
		// kustomize trims the text, which would cost a block that comes last its newline.
		isLast := i == len(steps)-1
		path := "  path: " + oneLine(s.path) + "\n"
		if !isLast {
			out.WriteString(path)
		}
		if s.value != nil {
			out.WriteString("  ")
			writeBlock(&out, tree.NewMapping().Set("value", s.value), "  ")
		}
		if isLast {
			out.WriteString(path)
		}
	}
	return out.String()
}

// blockText writes a list or a mapping whose scalars are spelled as in JSON.
func blockText(node *tree.Node) string {
	var out strings.Builder
	writeBlock(&out, node, "")
	return out.String()
}

// writeBlock writes a collection that is not empty. The indent of its first line is there already.
func writeBlock(out *strings.Builder, node *tree.Node, indent string) {
	inner := indent + "  "
	for i, child := range node.All() {
		if i > 0 {
			out.WriteString(indent)
		}
		if node.Kind() == tree.List {
			out.WriteString("-")
		} else {
			out.WriteString(oneLine(child.Key) + ":")
		}
		switch {
		case child.Value.Len() == 0:
			out.WriteString(" ")
			out.WriteString(leaf(child.Value, inner))
			out.WriteString("\n")
			continue
		case node.Kind() == tree.List:
			out.WriteString(" ")
		default:
			out.WriteString("\n" + inner)
		}
		writeBlock(out, child.Value, inner)
	}
}

// leaf spells a value without children. Its lines after the first get the indent.
func leaf(node *tree.Node, indent string) string {
	text := node.Text()
	switch {
	case node.Kind() == tree.Mapping:
		return "{}"
	case node.Kind() == tree.List:
		return "[]"
	case node.Kind() == tree.Null:
		return "null"
	case node.Kind() != tree.String:
		return text
	case !strings.Contains(text, "\n"):
		return oneLine(text)
	case fitsLiteral(text):
		return literal(text, indent)
	}
	return quotedLines(text, indent)
}

// typedWords are the words that some YAML reader takes for a boolean or null.
var typedWords = []string{"y", "yes", "n", "no", "true", "false", "on", "off", "null"}

func oneLine(text string) string {
	if isWord(text) && !slices.ContainsFunc(typedWords, func(word string) bool { return strings.EqualFold(word, text) }) {
		return text
	}
	return `"` + escaped(text) + `"`
}

// isWord reports whether a text is a plain name or path, which cannot be a number or a date.
func isWord(text string) bool {
	for i, c := range []byte(text) {
		mayStart := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '/' || c == '$' && i == 0
		if !mayStart && (i == 0 || strings.IndexByte("0123456789_.~-", c) < 0) {
			return false
		}
	}
	return text != ""
}

// escaped spells a text for double quotes. Each of Go's escapes is one of YAML's too.
func escaped(text string) string {
	quoted := text
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted = strconv.Quote(text)
		quoted = quoted[1 : len(quoted)-1]
	}
	if hasVariable(text) {
		return strings.ReplaceAll(quoted, "$", `\x24`)
	}
	return quoted
}

// hasVariable reports whether Flux would change a text.
func hasVariable(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$$")
}

// fitsLiteral reports whether a text can stand as it is in a block, and survive
// an editor that strips white space from the ends of lines.
func fitsLiteral(text string) bool {
	isOdd := func(r rune) bool { return r != '\n' && r != '\t' && (r < ' ' || r > '~' && !strconv.IsPrint(r)) }
	return strings.TrimSpace(text) == strings.TrimSuffix(text, "\n") && text != "\n" &&
		!strings.Contains(text, " \n") && !strings.Contains(text, "\t\n") &&
		!strings.ContainsFunc(text, isOdd) && !hasVariable(text)
}

func literal(text, indent string) string {
	var out strings.Builder
	out.Grow(len(text) + len(indent)*strings.Count(text, "\n") + len(indent) + len("|-\n"))
	out.WriteString("|")
	if !strings.HasSuffix(text, "\n") {
		out.WriteString("-")
	}
	for line := range strings.Lines(text) {
		out.WriteString("\n")
		if line != "\n" {
			out.WriteString(indent)
			out.WriteString(strings.TrimSuffix(line, "\n"))
		}
	}
	return out.String()
}

// quotedLines keeps a line for each of the text's, so that a diff of two exports can be read:
//
//	value: "\
//	  db:\n\
//	  \  host: \x24{HOST}\n"
func quotedLines(text, indent string) string {
	var out strings.Builder
	out.WriteString(`"`)
	for line := range strings.Lines(text) {
		out.WriteString("\\\n" + indent)
		if line[0] == ' ' {
			out.WriteString(`\`)
		}
		out.WriteString(escaped(line))
	}
	return out.String() + `"`
}
