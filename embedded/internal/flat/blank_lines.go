package flat

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// withBlankLines returns the edits, with a blank line between any two lines that
// they bring together and that a reader would then take for one. Here b is removed:
//
//	a = C:\        a = C:\
//	b = 1      →
//	verbose        verbose
func (w *writer) withBlankLines() []splice.Edit {
	slices.SortStableFunc(w.edits, splice.Compare)
	text := w.layout.Text
	starts := w.startsByEnd()
	all := make([]splice.Edit, 0, len(w.edits))
	above := "" // the last entry or line of the result so far
	place := func(pos int, below string, isNew bool) {
		if w.runTogether(above, below, isNew) {
			all = append(all, w.layout.Insert(pos, "\n"))
		}
	}
	done := 0
	for _, edit := range w.edits {
		if edit.Start > done {
			place(done, text[done:], false)
			start, isKey := starts[edit.Start]
			if !isKey {
				start = splice.PreviousLine(text, edit.Start)
			}
			above = text[start:edit.Start]
		}
		if edit.Text != "" {
			place(edit.Start, edit.Text, edit.Start == edit.End)
			above = edit.Text[w.afterComments(edit.Text):]
		}
		all = append(all, edit)
		done = edit.End
	}
	place(done, text[done:], false)
	return all
}

// startsByEnd maps the end of each key's lines to their start.
func (d *Document) startsByEnd() map[int]int {
	starts := map[int]int{}
	for _, s := range d.sections {
		for _, e := range s.keys {
			starts[e.end] = e.start
		}
	}
	return starts
}

// afterComments returns the start of the first line of text that is no comment.
func (d *Document) afterComments(text string) int {
	pos := 0
	for {
		first := skipAny(text, pos, indentChars)
		if splice.AtLineEnd(text, first) || !onlyComment(text, first, d.traits.marks) {
			return pos
		}
		pos = splice.NextLine(text, pos)
	}
}

// runTogether reports whether the entry or line above changes what the start of
// below means. With isNew, below is a line that the file did not have there.
func (d *Document) runTogether(above, below string, isNew bool) bool {
	if above == "" || splice.AtLineEnd(below, 0) {
		return false
	}
	first := skipAny(above, 0, indentChars)
	if onlyComment(above, first, d.traits.marks) {
		return d.hidesDivider(above, below)
	}
	both := above + below[:splice.NextLine(below, d.afterComments(below))]
	e, err := d.dialect.scan(both, first)
	return err != nil || e.end > len(above) || isNew && e.dangling
}
