// Package lines reads plain text as a list of lines, and holds what the
// formats that are made of lines share.
package lines

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// NormalizedText is a text without its byte order mark, in which every line ends. Readers
// and writers work on that, so that neither end of a file is a special case.
type NormalizedText struct {
	Text string
	// bom counts the bytes left out, and added is the line break put at the end.
	bom   int
	added string
}

// Normalize returns the normalized form of a text.
func Normalize(text string) NormalizedText {
	p := NormalizedText{Text: strings.TrimPrefix(text, splice.BOM)}
	p.bom = len(text) - len(p.Text)
	if end := len(p.Text); end > 0 && splice.BreakBefore(p.Text, end) == "" {
		p.added = splice.Newline(p.Text, end)
		p.Text += p.added
	}
	return p
}

// Restore turns edits of the normalized text into edits of the original.
// With keep, the result ends in a line break even if that text did not.
func (p NormalizedText) Restore(edits []splice.Edit, keep bool) []splice.Edit {
	slices.SortStableFunc(edits, splice.Compare)
	edits = p.keepApart(edits)
	if p.added != "" {
		edits = splice.Unterminate(p.Text[:len(p.Text)-len(p.added)], p.added, edits, keep)
	}
	for i := range edits {
		edits[i].Start += p.bom
		edits[i].End += p.bom
	}
	return edits
}

// Insert returns the edit that puts whole lines, each ended by \n, at the start of a line.
func (p NormalizedText) Insert(pos int, lines string) splice.Edit {
	return splice.Edit{Start: pos, End: pos, Text: strings.ReplaceAll(lines, "\n", splice.Newline(p.Text, pos))}
}

// BlankAbove reports whether a blank line comes before the one that starts at start.
func (p NormalizedText) BlankAbove(start int) bool {
	return start > 0 && splice.AtLineEnd(p.Text, splice.SkipBlanks(p.Text, splice.PreviousLine(p.Text, start)))
}

// End returns the offset after the last line that is not blank, and at least floor.
func (p NormalizedText) End(floor int) int {
	end := len(p.Text)
	for end > floor && p.BlankAbove(end) {
		end = splice.PreviousLine(p.Text, end)
	}
	return end
}

// Counter numbers the lines of offsets that only rise.
type Counter struct{ pos, breaks int }

// Line returns the line of text that holds pos, counting from 1.
func (c *Counter) Line(text string, pos int) int {
	c.breaks += strings.Count(text[c.pos:pos], "\n")
	c.pos = pos
	return c.breaks + 1
}

// Lead is how an entry starts: its key as written, and what follows up to the value.
type Lead struct{ Key, Separator string }

// Separator returns what follows a new key below the last of two entries. If
// they pad their keys to one column, so does it. The first may be missing.
func Separator(key string, first, last Lead) string {
	mark := strings.TrimLeft(last.Separator, " ")
	if padding := len(last.Separator) - len(mark); padding == 0 ||
		padding == 1 && (first.column() != last.column() || first.Separator == last.Separator) {
		return last.Separator
	}
	if first.Separator == last.Separator && first.column() != last.column() {
		return last.Separator // Wide, but not a column.
	}
	return strings.Repeat(" ", max(1, last.column()-utf8.RuneCountInString(key))) + mark
}

func (l Lead) column() int {
	return utf8.RuneCountInString(l.Key) + len(l.Separator) - len(strings.TrimLeft(l.Separator, " "))
}
