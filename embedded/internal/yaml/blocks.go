package yaml

import (
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// spliceBlock changes the lines of a | or > scalar, and its header only if the
// new value needs another.
func (w *writer) spliceBlock(n *node, want string) bool {
	start, end := splice.NextLine(w.text, n.body), splice.NextLine(w.text, n.end)
	if !isPrintable(want) || hasUnicodeBreak(w.text[n.body:end]) {
		return false
	}
	old, t := w.text[start:end], w.tailOf(n)
	t.indent = n.indent
	if strings.Trim(n.value.Text(), "\n") == "" {
		old = ""
		t.indent = n.outerIndent() + w.habit().mapping
	}
	header, ok := w.headerFor(n, want, t)
	if !ok {
		return false
	}
	var body string
	if n.form == literal {
		body = literalLines(old, n.value.Text(), want, spaces(t.indent), splice.Newline(w.text, start))
	} else {
		body = w.foldedLines(n, old, want, t)
	}
	w.gone[n] = true
	if headEnd := headerEnd(w.text, n.body); t.unended {
		t.strip = splice.Edit{Start: headEnd, End: headEnd, Text: "-"}
	}
	w.put(n.body, headerEnd(w.text, n.body), header, nil)
	w.edits = append(w.edits, edit{splice.Edit{Start: start, End: end, Text: body}, t})
	return true
}

// headerFor returns the header for want, and makes t describe it.
func (w *writer) headerFor(n *node, want string, t *tail) (string, bool) {
	old := w.text[n.body:headerEnd(w.text, n.body)]
	chomping, content := strings.Trim(old, "|>123456789"), strings.TrimRight(want, "\n")
	t.ended = len(content) < len(want)
	t.unended = t.unended && !t.ended && !t.keep && want != ""
	wanted := chomping
	switch breaks := len(want) - len(content); {
	case want == "" || t.unended:
	case breaks == 0:
		wanted = "-"
	case breaks > 1 || content == "":
		wanted = "+"
	case chomping == "-":
		wanted = ""
	}
	t.keep = wanted == "+"
	indicator := ""
	first := strings.TrimLeft(content, "\n")
	if strings.ContainsAny(old, "123456789") || first != "" && endsToken(first, 0) {
		if t.indent-n.outerIndent() > 9 {
			return "", false
		}
		indicator = strconv.Itoa(t.indent - n.outerIndent())
	}
	if content == "" {
		t.indent = n.outerIndent() + 1
	}
	if wanted == chomping && indicator == strings.Trim(old, "|>+-") {
		return old, true
	}
	return old[:1] + indicator + wanted, true
}

func valueLines(value string) []string {
	if value == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(value, "\n"), "\n")
}

// literalLines returns the source of a | block for want. The lines of its
// source map one to one onto those of its value, so equal ones are copied.
func literalLines(source, old, want, margin, newline string) string {
	before, after := valueLines(old), valueLines(want)
	if source == "" {
		before = nil
	}
	var out strings.Builder
	out.Grow(len(source) + max(0, len(want)-len(old)))
	pos, line := 0, 0
	advance := func(to int) {
		for ; line < to; line++ {
			pos = splice.NextLine(source, pos)
		}
	}
	for _, hunk := range sequence.Diff(before, after) {
		from := pos
		advance(hunk.OldStart)
		out.WriteString(source[from:pos])
		advance(hunk.OldEnd)
		for _, text := range after[hunk.NewStart:hunk.NewEnd] {
			if text != "" {
				out.WriteString(margin)
			}
			out.WriteString(text)
			out.WriteString(newline)
		}
	}
	out.WriteString(source[pos:])
	return out.String()
}

// foldedLines returns the source of a > block for want: spliced if the parser
// agrees, and else with one line of source for each line of the value.
func (w *writer) foldedLines(n *node, source, want string, t *tail) string {
	newline, margin := splice.Newline(w.text, n.end), spaces(t.indent)
	content := strings.TrimRight(want, "\n")
	breaks := max(len(want)-len(content), min(1, len(want)))
	ending := strings.Repeat(newline, breaks)
	if content == "" {
		return ending
	}
	check := func(body string) bool {
		return t.indent <= 9 && readsAs(">-"+strconv.Itoa(t.indent)+"\n"+body, content) ||
			!endsToken(strings.TrimLeft(content, "\n"), 0) && readsAs(">-\n"+body, content)
	}
	source, old := strings.TrimRight(source, "\r\n"), strings.TrimRight(n.value.Text(), "\n")
	if rest, ok := strings.CutPrefix(source, margin); ok && !endsToken(rest, 0) && !endsToken(source, len(source)-1) {
		quoted := splice.Quoted{Source: rest, Value: old, Escapes: foldEscapes(rest, old, false)}
		for _, wide := range []bool{false, true} {
			body := margin + quoted.Splice(content, func(text string) string { return w.foldBreaks(n, text) }, wide)
			if check(body) {
				return body + ending
			}
		}
	}
	var out strings.Builder
	folds := false // whether a break after the last line with text would read as a space
	for i, line := range strings.Split(content, "\n") {
		if i > 0 {
			out.WriteString(newline)
		}
		if line != "" {
			if folds && !endsToken(line, 0) {
				out.WriteString(newline)
			}
			out.WriteString(margin + line)
			folds = !endsToken(line, 0)
		}
	}
	return out.String() + ending
}
