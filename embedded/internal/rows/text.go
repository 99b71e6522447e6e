// Package rows knows which lines belong to an entry, and adds, removes and moves
// entries with those lines. It serves every format but YAML and JSON.
//
// A [Text] knows where a document's comments are, and gives each entry its
// [Row]. An [Editor] turns changes of rows into edits. One rule says who owns a
// comment, which then goes or moves with its entry, and stays behind in a copy:
//
//	# Nobody's, since it heads the document.
//	a = 1
//
//	# Nobody's, since a blank line follows.
//
//	# b's, directly above it.
//	b = 2 # b's, beside it.
//	      # b's, below it and deeper than both b and c.
//	# c's.
//	c = 3
package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// Text is a document's text and the places of its comments.
type Text struct {
	lines.NormalizedText
	// Comments are in order. One that runs to the end of its line excludes the line break.
	Comments []Span
	// marks takes the place of Comments in a text from NewLineText.
	marks string
	// newline is the line break if all lines end alike. Looking for the nearest
	// one at each edit would take quadratic time on a very long line.
	newline string
}

// NewText returns a text whose comments are not known yet.
func NewText(text string) *Text {
	t := &Text{NormalizedText: lines.Normalize(text)}
	returns := strings.Count(t.Text, "\r")
	switch {
	case returns == 0:
		t.newline = "\n"
	case returns == strings.Count(t.Text, "\r\n") && returns == strings.Count(t.Text, "\n"):
		t.newline = "\r\n"
	}
	return t
}

// NewLineText returns a text whose comments all run from one of the characters
// in marks to the end of the line, so that a reader need not record them.
func NewLineText(text, marks string) *Text {
	t := NewText(text)
	t.marks = marks
	return t
}

// Source returns the bytes of a span.
func (t *Text) Source(span Span) string { return t.Text[span.Start:span.End] }

// Indent returns the blanks before pos, and whether they start the line.
func (t *Text) Indent(pos int) (string, bool) {
	return t.Text[splice.BackOverBlanks(t.Text, pos):pos], splice.StartsLine(t.Text, pos)
}

// Multiline reports whether a span holds a line break.
func (t *Text) Multiline(span Span) bool { return strings.ContainsAny(t.Source(span), "\r\n") }

// WithLineEnds gives a text whose lines end in \n the line breaks that are used at pos.
func (t *Text) WithLineEnds(text string, pos int) string {
	switch {
	case !strings.Contains(text, "\n"):
		return text
	case t.newline != "":
		return strings.ReplaceAll(text, "\n", t.newline)
	}
	return t.Insert(pos, text).Text
}

// Fault returns a syntax error at pos, with the text around it.
func (t *Text) Fault(format string, pos int, cause problem.Text) error {
	pos = min(pos, len(strings.TrimRight(t.Text, " \t\r\n")))
	start := max(splice.LineStart(t.Text, pos), pos-50)
	end := min(splice.LineEnd(t.Text, pos), pos+30)
	excerpt := strings.TrimSpace(strings.ToValidUTF8(t.Text[start:end], ""))
	return problem.AtLine(format, splice.LineNumber(t.Text, pos), cause).
		Hint("%s", problem.Either("the text there reads: "+excerpt, ""))
}

// Row is an entry's place among the lines.
type Row struct {
	Span
	// Starts and Ends report that only blanks and comments stand before the
	// entry on its first line, and after it on its last.
	Starts, Ends bool
	// Top and Bottom bound the lines that the entry owns. Top is Start unless
	// the entry starts its line, and Bottom is End unless it ends it.
	Top, Bottom int
	// Indent is the indentation, or the blanks before an entry within a line.
	Indent string
	// Wraps means that a new neighbour gets a line of its own.
	Wraps bool
	// Spaced means that a blank line parts the entry from the one above it.
	Spaced bool
}

// OwnLines reports whether no other entry or bracket shares a line with the entry.
func (r Row) OwnLines() bool { return r.Starts && r.Ends }

// Rows returns the rows of a body's entries, which are in order. The body starts at floor.
func (t *Text) Rows(floor int, entries []Span) []Row {
	rows := make([]Row, len(entries))
	for i, entry := range entries {
		rows[i] = t.Row(floor, entry)
		rows[i].Spaced = rows[i].Spaced && i > 0
		floor = rows[i].Bottom
	}
	return rows
}

// Row returns the row of an entry. No comment above floor belongs to it.
func (t *Text) Row(floor int, entry Span) Row {
	row := Row{Span: entry, Top: entry.Start}
	row.Indent, _ = t.Indent(entry.Start)
	if start, ok := t.lineStart(entry.Start); ok {
		row.Starts = true
		row.Wraps = true
		row.Indent = t.Text[start:splice.SkipBlanks(t.Text, start)]
		row.Top = t.top(floor, start)
		row.Spaced = t.BlankAbove(row.Top)
	}
	return t.EndingAt(row, entry.End)
}

// EndingAt returns the row with another end, which is how a block's row grows when the block is closed.
func (t *Text) EndingAt(row Row, end int) Row {
	row.End = end
	row.Bottom, row.Ends = t.lineEnd(end)
	if row.OwnLines() {
		row.Bottom = t.bottom(row.Bottom, len(row.Indent))
	}
	return row
}

// lineStart returns the start of the line, if only blanks and comments lead from there to pos.
func (t *Text) lineStart(pos int) (int, bool) {
	for !splice.StartsLine(t.Text, pos) {
		i, found := slices.BinarySearchFunc(t.Comments, splice.BackOverBlanks(t.Text, pos),
			func(comment Span, end int) int { return cmp.Compare(comment.End, end) })
		if !found {
			return 0, false
		}
		pos = t.Comments[i].Start
	}
	return splice.BackOverBlanks(t.Text, pos), true
}

// lineEnd returns the start of the next line, if only blanks and comments lead
// from start to there. Otherwise it returns start.
func (t *Text) lineEnd(start int) (int, bool) {
	for pos := start; ; {
		pos = splice.SkipBlanks(t.Text, pos)
		if splice.AtLineEnd(t.Text, pos) || t.isMark(pos) {
			return splice.NextLine(t.Text, pos), true
		}
		i, found := slices.BinarySearchFunc(t.Comments, pos,
			func(comment Span, start int) int { return cmp.Compare(comment.Start, start) })
		if !found {
			return start, false
		}
		pos = t.Comments[i].End
	}
}

func (t *Text) isMark(pos int) bool { return strings.IndexByte(t.marks, t.Text[pos]) >= 0 }

// top returns the start of the comment lines directly above the line that starts at start.
func (t *Text) top(floor, start int) int {
	top := start
	for top > floor {
		above, ok := t.commentAbove(top)
		if !ok || above < floor {
			break
		}
		top = above
	}
	if floor == 0 && strings.TrimSpace(t.Text[:top]) == "" {
		return start
	}
	return top
}

// commentAbove returns the start of the comment whose lines end where another line starts.
func (t *Text) commentAbove(start int) (int, bool) {
	if t.marks != "" {
		above := splice.PreviousLine(t.Text, start)
		return above, t.isMark(splice.SkipBlanks(t.Text, above))
	}
	end := start - len(splice.BreakBefore(t.Text, start))
	above, ok := t.lineStart(end)
	return above, ok && !splice.StartsLine(t.Text, end)
}

// bottom returns the end of the comment lines from start on that are indented by
// more than depth, and by more than a line that directly follows them.
func (t *Text) bottom(start, depth int) int {
	end := t.endOfDeeper(start, depth)
	next := splice.SkipBlanks(t.Text, end)
	if next-end > depth && !splice.AtLineEnd(t.Text, next) {
		return t.endOfDeeper(start, next-end)
	}
	return end
}

func (t *Text) endOfDeeper(pos, depth int) int {
	for {
		first := splice.SkipBlanks(t.Text, pos)
		next, ok := t.lineEnd(first)
		if !ok || first-pos <= depth || splice.AtLineEnd(t.Text, first) {
			return pos
		}
		pos = next
	}
}
