// Package siblings adds, removes and moves the entries of a body, for formats
// whose entries may span lines or share one: XML's elements, and HCL's
// attributes and blocks.
//
// A reader records the comments in a [Text]. A writer asks it for the [Row] of
// each entry, which says what lines the entry owns, and gives the rows to an
// [Editor].
package siblings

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

// Rows returns the rows of a body's entries, which are in order. The body
// starts at floor. An entry owns the comments beside it, the deeper ones below
// it, and those directly above it unless they head the document.
func (t *Text) Rows(floor int, entries []Span) []Row {
	rows := make([]Row, len(entries))
	for i, entry := range entries {
		row := Row{Span: entry, Top: entry.Start, Bottom: entry.End}
		row.Indent, _ = t.Indent(entry.Start)
		if start, ok := t.lineStart(entry.Start); ok {
			row.Starts = true
			row.Wraps = true
			row.Indent = t.Text[start:splice.SkipBlanks(t.Text, start)]
			row.Top = t.top(floor, start)
			row.Spaced = i > 0 && t.BlankAbove(row.Top)
		}
		if end, ok := t.lineEnd(entry.End); ok {
			row.Ends = true
			row.Bottom = end
		}
		if row.OwnLines() {
			row.Bottom = t.bottom(row.Bottom, len(row.Indent))
		}
		rows[i] = row
		floor = row.Bottom
	}
	return rows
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

// lineEnd returns the start of the next line, if only blanks and comments lead from pos to there.
func (t *Text) lineEnd(pos int) (int, bool) {
	for {
		pos = splice.SkipBlanks(t.Text, pos)
		if splice.AtLineEnd(t.Text, pos) {
			return splice.NextLine(t.Text, pos), true
		}
		i, found := slices.BinarySearchFunc(t.Comments, pos,
			func(comment Span, start int) int { return cmp.Compare(comment.Start, start) })
		if !found {
			return 0, false
		}
		pos = t.Comments[i].End
	}
}

// top returns the start of the comment lines directly above the line that starts at start.
func (t *Text) top(floor, start int) int {
	top := start
	for top > floor {
		end := top - len(splice.BreakBefore(t.Text, top))
		above, ok := t.lineStart(end)
		if !ok || above < floor || splice.StartsLine(t.Text, end) {
			break
		}
		top = above
	}
	if floor == 0 && strings.TrimSpace(t.Text[:top]) == "" {
		return start
	}
	return top
}

// bottom returns the end of the comment lines from pos on that are indented by more than depth.
func (t *Text) bottom(pos, depth int) int {
	for {
		first := splice.SkipBlanks(t.Text, pos)
		next, ok := t.lineEnd(first)
		if !ok || first-pos <= depth || splice.AtLineEnd(t.Text, first) {
			return pos
		}
		pos = next
	}
}
