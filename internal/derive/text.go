package derive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// entrySize is about how many bytes an entry takes besides its body.
const entrySize = 150

// textEntries returns the entries that change a part of a string's text, the best
// first. There is none if it reads better to set the whole string.
func textEntries(c *delta.Change) []entry {
	old, want, isEncodedAlike := c.Contents()
	if !isEncodedAlike || !c.Old.MayOpen() || !isText(old.Text) || !isText(want.Text) {
		return nil
	}
	secrecy := max(c.Old.SecrecyWithin(), c.New.SecrecyWithin())
	reading := selector.Reading{Base64: old.Needs.Base64}
	var entries []entry
	diff, keepsLines := unifiedDiff(old.Text, want.Text)
	// A replace sees a data: URL, and not what is in it.
	if text, with := changedWords(old.Text, want.Text); text != "" && !old.URL && 4*(len(text)+len(with)+entrySize) < min(len(want.Text), len(diff)) {
		body := tree.NewMapping().Set("text", tree.NewString(text)).Set("with", tree.NewString(with))
		entries = append(entries, entry{at: c, reading: reading, field: "replace", body: body.WithSecrecy(secrecy)})
	}
	// Setting a whole file would hide all that upstream changes in it later.
	if keepsLines && (c.Old.IsFile() || old.Encoded || old.Document != nil || len(diff)+entrySize < len(want.Text)) {
		entries = append(entries, entry{at: c, reading: reading, kind: "diff", field: "patch", body: tree.NewString(diff).WithSecrecy(secrecy)})
	}
	for _, e := range entries {
		e.reading.Format = embedded.Text // For a text that parses only upstream.
		entries = append(entries, e)
	}
	return entries
}

// isText reports whether a config can hold a string, and an entry can edit it.
func isText(text string) bool {
	return len(text) <= problem.MaxString && utf8.ValidString(text) && !strings.Contains(text, "\x00")
}

// linesOf leaves out what a diff takes from the text that it is applied to.
func linesOf(text string) []string {
	return slices.Collect(strings.Lines(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")))
}

// unifiedDiff returns a diff with the least context that lets each hunk fit in one
// place only. It also reports whether the two texts have a line in common.
func unifiedDiff(oldText, newText string) (diff string, keepsLines bool) {
	old, want := linesOf(oldText), linesOf(newText)
	hunks := sequence.Diff(old, want)
	starts := make([]int, len(old)+1)
	for i, line := range old {
		starts[i+1] = starts[i] + len(line)
	}
	kept := len(old)
	edits := make([]udiff.Edit, len(hunks))
	for i, h := range hunks {
		edits[i] = udiff.Edit{Start: starts[h.OldStart], End: starts[h.OldEnd], New: strings.Join(want[h.NewStart:h.NewEnd], "")}
		kept -= h.OldEnd - h.OldStart
	}
	diff, err := udiff.ToUnified("a", "b", strings.Join(old, ""), edits, contextFor(old, hunks))
	return strings.TrimPrefix(diff, "--- a\n+++ b\n"), err == nil && kept > 0 && len(hunks) > 0
}

// contextFor returns how many lines of context the hunks need. If no amount helps,
// the line numbers decide.
func contextFor(old []string, hunks []sequence.Hunk) int {
	places := map[string][]int{}
	for i, line := range old {
		places[line] = append(places[line], i)
	}
	for _, context := range []int{2, 3, 5, 8} {
		isAmbiguous := func(h sequence.Hunk) bool {
			return !isUnique(old, max(0, h.OldStart-context), min(len(old), h.OldEnd+context), places)
		}
		if !slices.ContainsFunc(hunks, isAmbiguous) {
			return context
		}
	}
	return udiff.DefaultContextLines
}

// isUnique reports whether a run of lines stands only once. It tries the places of its rarest line.
func isUnique(lines []string, start, end int, places map[string][]int) bool {
	const mostPlaces = 100
	run := lines[start:end]
	if len(run) == 0 {
		return true
	}
	rarest := slices.MinFunc(run, func(a, b string) int { return len(places[a]) - len(places[b]) })
	offset := slices.Index(run, rarest)
	return len(places[rarest]) <= mostPlaces && !slices.ContainsFunc(places[rarest], func(at int) bool {
		from := at - offset
		return from != start && from >= 0 && from+len(run) <= len(lines) && slices.Equal(lines[from:from+len(run)], run)
	})
}

// changedWords returns the stretch of old that differs, with enough words around it
// that it stands only once, and what takes its place. It is for very long lines.
func changedWords(old, want string) (text, with string) {
	const separators = " ,;\n"
	head, tail := 0, 0
	for head < min(len(old), len(want)) && old[head] == want[head] {
		head++
	}
	for head+tail < min(len(old), len(want)) && old[len(old)-1-tail] == want[len(want)-1-tail] {
		tail++
	}
	for range 8 {
		head = strings.LastIndexAny(old[:max(head-2, 0)], separators) + 1
		after := old[min(len(old), len(old)-tail+2):]
		tail = 0
		if i := strings.IndexAny(after, separators); i >= 0 {
			tail = len(after) - i
		}
		text, with = old[head:len(old)-tail], want[head:len(want)-tail]
		if strings.Count(old, text) == 1 && !strings.Contains(with, text) {
			return text, with
		}
	}
	return "", ""
}
