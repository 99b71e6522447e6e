package flat

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// replace gives an entry another value, or another key, which is already spelled. The rest of its line stays.
func (w *writer) replace(e entry, key string, want *tree.Node, style style) error {
	text := w.layout.Text
	if from := w.sourceOf(want); want.Text() == e.value && (from == nil || from.raw == e.raw) {
		if key == e.rawKey {
			return nil
		}
		return w.rewrite(e, e.prefix+key+text[e.valueStart()-len(e.separator):e.end])
	}
	start := e.valueStart()
	lineEnd := splice.LineEnd(text, e.valueEnd())
	tail := text[e.valueEnd():lineEnd]
	switch {
	case e.separator == "":
		e.separator = style.separator(e.rawKey)
	case splice.AtLineEnd(text, start) && !strings.HasPrefix(want.Text(), "\n"):
		e.separator = balanced(e.separator)
	}
	if e.raw == "" {
		tail = afterBlank(tail)
	}
	spelled, err := w.spell(want, e, tail)
	if err != nil {
		return err
	}
	return w.rewrite(e, e.prefix+key+e.separator+w.withLineBreaks(spelled, start)+text[lineEnd:e.end])
}

// rewrite puts other lines in the place of an entry's own.
func (w *writer) rewrite(e entry, edited string) error {
	w.edits = append(w.edits, splice.Edit{Start: e.start, End: e.end, Text: edited})
	return w.checkLength(edited)
}

// newEntry writes a key, which is already spelled, with one value.
func (w *writer) newEntry(pos int, key string, value *tree.Node, style style) error {
	place := entry{prefix: style.prefix, rawKey: key, separator: style.separator(key), quote: style.quote}
	above, beside, below := w.movedComments(value)
	rest := beside
	if !w.standsBare(key, value, style) {
		spelled, err := w.spell(value, place, beside)
		if err != nil {
			return err
		}
		rest = place.separator + spelled
		if splice.AtLineEnd(spelled, 0) {
			rest = strings.TrimRight(place.separator, " \t") + spelled
		}
	}
	line := place.prefix + key + w.withLineBreaks(rest, pos) + splice.Newline(w.layout.Text, pos)
	edit := w.layout.Insert(pos, above)
	edit.Text += line
	w.edits = append(w.edits, edit)
	if below != "" {
		w.insert(pos, below)
	}
	return w.checkLength(line)
}

// withLineBreaks gives a value CRLF if the lines at pos have it. A lone CR would not do, since it is text between quotes.
func (w *writer) withLineBreaks(spelled string, pos int) string {
	if splice.Newline(w.layout.Text, pos) != "\r\n" {
		return spelled
	}
	return strings.ReplaceAll(spelled, "\n", "\r\n")
}

// standsBare reports whether a new key is written without a separator, as MySQL's switches are.
func (w *writer) standsBare(key string, value *tree.Node, style style) bool {
	if value.Text() != "" || !w.traits.sections {
		return false
	}
	if from := w.sourceOf(value); from != nil {
		return from.separator == ""
	}
	if dialect, ok := w.dialect.(switcher); ok {
		return dialect.standsBare(key, style.bare)
	}
	return style.bare
}

// spell returns the rest of a line from its value on. Tail is the blanks and
// the comment that end the line. Line breaks in the result are \n.
func (w *writer) spell(value *tree.Node, place entry, tail string) (string, error) {
	commented := strings.TrimLeft(tail, " \t") != ""
	// A value that was moved or copied keeps its spelling, if that means the same here.
	if from := w.sourceOf(value); from != nil {
		kept := unixLines(from.raw) + afterBlank(tail)
		if (from.raw != "" || !commented) && w.readsAs(place, kept, value.Text()) {
			return kept, nil
		}
		place.hanging = cmp.Or(place.hanging, from.hanging)
	}
	place.isEdited = value.IsEdited()
	spelled, err := w.dialect.spellValue(value.Text(), place, w.habits)
	if spelled == "" && commented {
		spelled = `""` // Some readers would take the comment for the value.
	}
	return spelled + tail, err
}

// readsAs reports whether the text after the separator of place is one whole entry with the value.
func (w *writer) readsAs(place entry, rest, value string) bool {
	line := place.prefix + place.rawKey + place.separator + rest + "\n"
	e, err := w.dialect.scan(line, skipAny(line, 0, indentChars))
	return err == nil && e.rawKey == place.rawKey && e.value == value && e.end == len(line) && !e.dangling
}

// afterBlank makes the tail of a line start with a blank, which a comment needs before it.
func afterBlank(tail string) string {
	if tail == "" || tail[0] == ' ' || tail[0] == '\t' {
		return tail
	}
	return " " + tail
}

// movedComments returns the comments that a moved value or section brings along.
// Those of a copy stay with the original.
func (w *writer) movedComments(n *tree.Node) (above, beside, below string) {
	from := w.sourceOf(n)
	if from == nil || n.IsCopy() {
		return "", "", ""
	}
	text := w.layout.Text
	end := from.valueEnd()
	if from.role == header {
		end += len("]")
	}
	if !splice.AtLineEnd(text, splice.SkipBlanks(text, end)) {
		beside = afterBlank(text[end:splice.LineEnd(text, end)])
	}
	return rows.WithLineFeeds(text[from.top:from.start]), beside, rows.WithLineFeeds(text[from.end:from.bottom])
}

// checkLength refuses a line whose end the file's reader would take for another line.
func (w *writer) checkLength(line string) error {
	length := splice.LineEnd(line, 0)
	if w.traits.longestLine == 0 || length <= w.traits.longestLine {
		return nil
	}
	return problem.New("the line would have %d bytes, and MySQL splits one of more than %d in two", length, w.traits.longestLine)
}
