// Package splice holds what all formats share: the alignment of old and new
// children, the edits that follow from it, and the one function that applies
// edits and checks the result.
package splice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Edit puts Text in place of the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Source is a text that a format has read. It never returns whole text, so
// the bytes outside its edits cannot change.
type Source interface {
	Root() *tree.Node
	// Edits returns what turns the text into one that holds want. Insertions
	// at one offset are made in the order given.
	Edits(want *tree.Node) ([]Edit, error)
}

// Normalizer is a Source whose format does not read back all that it writes
// in the same shape, as when a number becomes text.
type Normalizer interface {
	// Normalize returns want as a reader will find it once it is written.
	Normalize(want *tree.Node) *tree.Node
}

// Speller is a Source whose format's readers tell apart two spellings of what
// is the same data to [tree.Equal], as TOML's do with 1 and 1.0.
type Speller interface {
	// Alike reports whether the scalar have, which was read from a text, may
	// stand for the scalar want. The two hold the same data.
	Alike(have, want *tree.Node) bool
}

// Checker is a Source that can compare a text with a tree without building a
// second tree, which would double the memory that a large document takes.
type Checker interface {
	// Holds reports whether text reads as want. It may say no when in doubt.
	Holds(text string, want *tree.Node) bool
}

// Explainer is a Source that learns of some things that its format cannot hold
// only by reading the result.
type Explainer interface {
	// Explain returns why the result reads as have and not as want, or nil if it cannot tell.
	Explain(have, want *tree.Node) error
}

// CheckValues refuses a text that has more values than the limit of its format.
func CheckValues(values, limit int) error {
	if values <= limit {
		return nil
	}
	if limit < 1_000_000 {
		return problem.New("the document has more than the limit of %d,000 values", limit/1000).WithClass(problem.Limit)
	}
	return problem.New("the document has more than the limit of %d million values", limit/1_000_000).WithClass(problem.Limit)
}

// CheckGain refuses an edit that adds more values than a text may have. Reading
// the result would refuse it too, but only after the time that writing it takes.
func CheckGain(old, want *tree.Node, limit int) error {
	return CheckValues(want.Size()-old.Size(), limit)
}

// Reader parses a text in one format.
type Reader func(text string) (Source, error)

// Rewrite returns text, which read gave source for, changed to hold want. The
// result is read again and compared with want, so a writer's mistake is an
// error and never output.
func Rewrite(text string, source Source, read Reader, want *tree.Node) (result string, err error) {
	defer func() {
		if recover() != nil { // An offset out of range is one more such mistake.
			result = ""
			err = mismatch(text)
		}
	}()
	var alike func(have, want *tree.Node) bool
	if speller, ok := source.(Speller); ok {
		alike = speller.Alike
	}
	if tree.EqualFunc(source.Root(), want, alike) {
		return text, nil
	}
	if err := problem.CheckGrowth(source.Root(), want); err != nil {
		return "", err
	}
	edits, err := source.Edits(want)
	if err != nil {
		return "", err
	}
	result, ok := Apply(text, edits)
	if !ok {
		return "", mismatch(text)
	}
	if checker, ok := source.(Checker); ok && checker.Holds(result, want) {
		return result, nil
	}
	again, err := read(result)
	if err != nil {
		if problem.From(err).Class == problem.Limit {
			return "", err
		}
		return "", mismatch(text)
	}
	if normalizer, ok := source.(Normalizer); ok {
		want = normalizer.Normalize(want)
	}
	if tree.EqualFunc(again.Root(), want, alike) {
		return result, nil
	}
	if explainer, ok := source.(Explainer); ok {
		err = explainer.Explain(again.Root(), want)
	}
	return "", cmp.Or(err, mismatch(text))
}

// mismatch words a failed comparison. Writers see a line end at LF, CRLF or CR
// throughout, so a text that mixes in other breaks can defeat them.
func mismatch(text string) error {
	for pos, r := range text {
		mixed := r == '\r' && !strings.HasPrefix(text[pos:], "\r\n") && strings.Contains(text, "\n")
		if mixed || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			return problem.New("line %d holds %U, which only some readers take for a line break, so the edit cannot be made safely",
				LineNumber(text, pos), r).Hint("remove it first, with type: diff").WithClass(problem.Syntax)
		}
	}
	return problem.New("the rewritten text does not read back as the patched data, so it was not used").
		Hint("this is a bug in Inlay; a patch with type: diff can edit the text directly")
}

// Compare orders edits by place. An insertion comes before a replacement that
// starts at its offset.
func Compare(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// Apply sorts the edits and makes them. It reports false if two overlap.
func Apply(text string, edits []Edit) (string, bool) {
	slices.SortStableFunc(edits, Compare)
	size := len(text)
	for _, edit := range edits {
		size += len(edit.Text) - (edit.End - edit.Start)
	}
	var out strings.Builder
	out.Grow(max(size, 0))
	done := 0
	for _, edit := range edits {
		if edit.Start < done || edit.End < edit.Start || edit.End > len(text) {
			return "", false
		}
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String(), true
}
