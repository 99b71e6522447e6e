package embedded_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// change is an edit of child i of a collection.
type change func(parent *tree.Node, i int) *tree.Node

// at makes the change at the end of a path of indexes.
func (c change) at(n *tree.Node, path []int) *tree.Node {
	if len(path) == 1 {
		return c(n, path[0])
	}
	return n.Replace(path[0], c.at(n.Child(path[0]).Value, path[1:]))
}

// checkUndo holds that an edit, and its undoing in the text read anew, give the
// same bytes. It adds and removes an entry, and changes a scalar and changes it
// back. It reports false for a document in which the manual lets an edit leave a trace.
func checkUndo(t *testing.T, d treetest.Generator, text string, doc *embedded.Document, same func(a, b string) bool) bool {
	t.Helper()
	root := doc.Root()
	if root.Len() == 0 || doc.Documents() != 1 || root.Depth() > 400 || mayKeepTrace(text, doc.Format()) {
		return false
	}
	var path []int
	parent, old := root, root
	for old.Len() > 0 && (path == nil || !d.OneIn(3)) {
		path = append(path, d.IntN(old.Len()))
		parent, old = old, old.Child(path[len(path)-1]).Value
	}
	roundTrip := func(edit, undo change) {
		edited := mustRewrite(t, text, doc, edit.at(root, path))
		again, err := embedded.Open(edited, embedded.Options{Format: doc.Format()})
		if err != nil {
			t.Fatalf("%q became %q: %v", text, edited, err)
		}
		if undone := mustRewrite(t, edited, again, undo.at(again.Root(), path)); edited == text || !same(undone, text) {
			t.Fatalf("at %v\n  text %q\nedited %q\nundone %q", path, text, edited, undone)
		}
	}
	word := tree.NewString("XYZ")
	switch {
	case parent.Kind() == tree.List:
		index := path[len(path)-1]
		if doc.Format() == embedded.YAML && indentedComment.MatchString(text) {
			index = max(index, 1) // A new first item would own a deeper comment below it, and take it along.
		}
		roundTrip(
			func(n *tree.Node, _ int) *tree.Node { return n.Insert(index, tree.Child{Value: word}) },
			func(n *tree.Node, _ int) *tree.Node { return n.Remove(index) })
	case parent.Get("NEW") == nil:
		roundTrip(
			func(n *tree.Node, _ int) *tree.Node { return n.Set("NEW", word) },
			func(n *tree.Node, _ int) *tree.Node { return n.Set("NEW", nil) })
	}
	if old.Kind() == tree.Number && old.Text() == "7" {
		other := tree.New(tree.Spec{Kind: tree.Number, Text: "1234"})
		roundTrip(
			func(n *tree.Node, i int) *tree.Node { return n.Replace(i, other) },
			func(n *tree.Node, i int) *tree.Node { return n.Replace(i, old) })
	}
	return true
}

func sameBytes(a, b string) bool { return a == b }

// sameButForBrackets is for texts that no tidy author wrote. They may differ in one
// stretch between brackets, and there only by the white space next to a comma or
// a bracket, and by what an odd YAML entry gains with a neighbour: braces in
// [a: 1], quotes in [a:].
func sameButForBrackets(undone, text string) bool {
	start, tail := 0, 0
	for start < min(len(undone), len(text)) && undone[start] == text[start] {
		start++
	}
	for tail < min(len(undone), len(text))-start && undone[len(undone)-1-tail] == text[len(text)-1-tail] {
		tail++
	}
	// The stretch reaches to the nearest brackets around the difference.
	from, length := strings.LastIndexAny(text[:start], "[{"), strings.IndexAny(text[len(text)-tail:], "]}")
	if from < 0 || length < 0 {
		return undone == text
	}
	tail -= length + 1
	tidy := func(text string) string {
		stretch := spaceAtPunctuation.ReplaceAllString(text[from:len(text)-tail], "$1")
		return strings.NewReplacer("{", "", "}", "", `"`, "").Replace(stretch)
	}
	return tidy(undone) == tidy(text)
}

var spaceAtPunctuation = regexp.MustCompile(`\s*([,\[\]{}])\s*`)

var indentedComment = regexp.MustCompile(`(?m)^ +#`)

// blanksAfterBlock matches a line of blanks that may follow a block scalar.
var blanksAfterBlock = regexp.MustCompile(`(?s)[|>].*\n +\r?\n`)

// mayKeepTrace reports whether text may have what an edit changes for good:
// mixed line breaks, an alias that is written out, a tab that goes, a block
// scalar at the very end, whose header changes when a line comes after it, or
// blanks that go so as not to become part of one.
func mayKeepTrace(text string, format embedded.Format) bool {
	returns := strings.Count(text, "\r")
	if returns != strings.Count(text, "\r\n") || returns > 0 && returns != strings.Count(text, "\n") {
		return true
	}
	return format == embedded.YAML && (strings.ContainsAny(text, "*\t\u0085\u2028\u2029") ||
		blanksAfterBlock.MatchString(text) || strings.ContainsAny(text, "|>") && !strings.HasSuffix(text, "\n"))
}

func TestAnEditAndItsUndoingGiveTheSameBytes(t *testing.T) {
	checked := uint64(0)
	generated(t, false, func(d treetest.Generator, text string, doc *embedded.Document) {
		if checkUndo(t, d, text, doc, sameBytes) {
			checked++
		}
		soup := d.Soup()
		if doc, err := embedded.Open(soup, embedded.Options{Format: embedded.YAML}); err == nil {
			checkUndo(t, d, soup, doc, sameButForBrackets)
		}
	})
	if checked < *rounds/2 {
		t.Errorf("only %d documents were checked", checked)
	}
}
