// Package rowstest holds the laws that the tests of XML and HCL share.
package rowstest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// Format is a format under test.
type Format struct {
	Read splice.Reader
	// Refusals are phrases from the causes for which the writer may refuse an edit.
	Refusals []string
	// Keys are keys that mean something in the format.
	Keys []string
}

// Open reads a text that must parse.
func (f Format) Open(tb testing.TB, text string) splice.Source {
	tb.Helper()
	source, err := f.Read(text)
	if err != nil {
		tb.Fatalf("%s\nin %q", treetest.Unmasked(err), text)
	}
	return source
}

// Rewrite returns text after a change to its data.
func (f Format) Rewrite(tb testing.TB, text string, change func(root *tree.Node) *tree.Node) (string, error) {
	tb.Helper()
	source := f.Open(tb, text)
	return splice.Rewrite(text, source, f.Read, change(source.Root()))
}

// try is Rewrite that fails the test for any error but a declared refusal, and reports whether there was none.
func (f Format) try(tb testing.TB, text string, change func(root *tree.Node) *tree.Node) (string, bool) {
	tb.Helper()
	source := f.Open(tb, text)
	want := change(source.Root())
	result, err := splice.Rewrite(text, source, f.Read, want)
	if err == nil {
		return result, true
	}
	cause := problem.From(err).Cause.Words(tree.Public)
	// A line break that readers disagree on is a refusal of all formats.
	declared := strings.Contains(cause, "which only some readers take for a line break") && HasLoneReturn(text) ||
		problem.From(err).Class == problem.Limit ||
		slices.ContainsFunc(f.Refusals, func(phrase string) bool { return strings.Contains(cause, phrase) })
	if !declared {
		edits, _ := source.Edits(want)
		written, _ := splice.Apply(text, edits)
		tb.Fatalf("%s\ntext    %q\nwritten %q\nfrom %s\nwant %s", treetest.Unmasked(err), text, written, treetest.JSON(source.Root()), treetest.JSON(want))
	}
	return "", false
}

// HasLoneReturn reports whether a text has a carriage return without a line feed.
func HasLoneReturn(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r")
}

// CheckLaws edits a text at random, and returns the results for a judge. It fails if
//   - an edit gives an error that is no declared refusal,
//   - a value that is changed and changed back leaves other bytes,
//   - an entry that is added and removed leaves more than white space, or more
//     than an empty line the second time, or
//   - a removal adds a byte.
func (f Format) CheckLaws(tb testing.TB, text string, seed uint64) (results []string) {
	tb.Helper()
	g := treetest.New(seed)
	result, ok := f.try(tb, text, func(root *tree.Node) *tree.Node {
		for range 1 + g.IntN(3) {
			root = f.edit(g, root)
		}
		return root
	})
	if ok {
		results = append(results, result)
	}
	if paths := scalarPaths(f.Open(tb, text).Root(), nil); len(paths) > 0 {
		path := treetest.Pick(g, paths...)
		results = append(results, f.checkReplacing(tb, text, path)...)
		results = append(results, f.checkAdding(tb, text, path[:len(path)-1])...)
		results = append(results, f.checkRemoving(tb, text, path[:1+g.IntN(len(path))])...)
	}
	return results
}

func (f Format) checkReplacing(tb testing.TB, text string, path []int) []string {
	tb.Helper()
	set := func(text, word string) (string, bool) {
		return f.try(tb, text, func(root *tree.Node) *tree.Node {
			return at(root, path, func(*tree.Node) *tree.Node { return tree.NewString(word) })
		})
	}
	first, ok := set(text, "QQ")
	if !ok {
		return nil
	}
	second, _ := set(first, "ZZZ")
	if gone, come := treetest.Difference(first, second); gone != "QQ" || come != "ZZZ" {
		tb.Fatalf("a change of one word turned %q into %q", first, second)
	}
	if undone, _ := set(second, "QQ"); undone != first {
		tb.Fatalf("a change and its undoing turned %q into %q", first, undone)
	}
	return []string{first}
}

func (f Format) checkAdding(tb testing.TB, text string, path []int) []string {
	tb.Helper()
	const key = "added_by_test"
	isEntry := func(key string) bool { return !strings.HasPrefix(key, "@") && key != "#text" }
	hasSibling := false
	set := func(text string, value *tree.Node) (string, bool) {
		return f.try(tb, text, func(root *tree.Node) *tree.Node {
			return at(root, path, func(n *tree.Node) *tree.Node {
				if n.Kind() != tree.Mapping {
					return n
				}
				hasSibling = hasSibling || value != nil && slices.ContainsFunc(n.Keys(), isEntry)
				return n.Set(key, value)
			})
		})
	}
	added, ok := set(text, tree.NewString("QQ"))
	if !ok || strings.Contains(text, key) {
		return nil
	}
	undone, ok := set(added, nil)
	if !ok {
		return nil
	}
	// The first round may have spread a line out or given a last item a comma, and
	// without a sibling the parent itself may have changed, as from <a/> to <a></a>.
	bare := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ",", "")
	if hasSibling && bare.Replace(undone) != bare.Replace(text) {
		tb.Fatalf("adding and removing turned %q into %q", text, undone)
	}
	round := func(text string) (string, bool) {
		again, _ := set(text, tree.NewString("QQ"))
		return set(again, nil)
	}
	// An empty CDATA goes with the last child, which leaves a parent that is yet to be spread out.
	settled := undone
	if !hasSibling && strings.Count(undone, "<![CDATA[") < strings.Count(text, "<![CDATA[") {
		settled, _ = round(undone)
	}
	if undoneAgain, ok := round(settled); ok && !slices.Equal(filledLines(undoneAgain), filledLines(settled)) {
		tb.Fatalf("adding and removing once more turned %q into %q", settled, undoneAgain)
	}
	return []string{added, undone}
}

func filledLines(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == '\r' || c == '\n' })
}

func (f Format) checkRemoving(tb testing.TB, text string, path []int) []string {
	tb.Helper()
	last := len(path) - 1
	result, ok := f.try(tb, text, func(root *tree.Node) *tree.Node {
		return at(root, path[:last], func(n *tree.Node) *tree.Node { return n.Remove(path[last]) })
	})
	if !ok {
		return nil
	}
	if !treetest.IsWithin(strings.TrimRight(result, "\r\n"), text) {
		tb.Fatalf("a removal turned %q into %q", text, result)
	}
	return []string{result}
}

// edit makes one change of the kinds that all formats get, or one that needs repeatable names or the format's keys.
func (f Format) edit(g treetest.Generator, root *tree.Node) *tree.Node {
	paths := scalarPaths(root, nil)
	if len(paths) == 0 || g.OneIn(3) {
		return g.Edit(root)
	}
	somewhere := func() []int {
		path := treetest.Pick(g, paths...)
		return path[:len(path)-g.IntN(min(len(path), 3))]
	}
	value := f.value(g, 2)
	if g.OneIn(3) {
		at(root, somewhere(), func(n *tree.Node) *tree.Node {
			value = treetest.Pick(g, n, n.WithComments(tree.Comments{}), treetest.Clone(n))
			return n
		})
	}
	return at(root, somewhere(), func(n *tree.Node) *tree.Node {
		list := n.AsList()
		switch {
		case list.Kind() == tree.List && g.OneIn(2):
			if list.Len() > 0 && g.OneIn(2) {
				i := g.IntN(list.Len())
				value = treetest.Pick(g, list.Child(i).Value, g.Edit(list.Child(i).Value))
				list = list.Remove(i)
			}
			return list.Insert(g.IntN(list.Len()+1), tree.Child{Value: value})
		case n.AsMapping().Kind() == tree.Mapping && !g.OneIn(4):
			return n.AsMapping().Set(treetest.Pick(g, f.Keys...), value)
		}
		return value
	})
}

// value returns data that the format can mostly hold.
func (f Format) value(g treetest.Generator, depth int) *tree.Node {
	switch n := g.IntN(6); {
	case depth == 0 || n < 3:
		return treetest.Pick(g, g.Value(0), tree.NewString(g.Text()), tree.NewString(treetest.Pick(g, f.Keys...)))
	case n == 3:
		return tree.NewList([]*tree.Node{f.value(g, depth-1), f.value(g, depth-1)}[:g.IntN(3)]...)
	}
	mapping := tree.NewMapping()
	for range g.IntN(4) {
		mapping = mapping.Set(treetest.Pick(g, f.Keys...), f.value(g, depth-1))
	}
	return mapping
}

// scalarPaths returns the indexes that lead to each node without children below n.
func scalarPaths(n *tree.Node, path []int) (paths [][]int) {
	if n.Len() == 0 && len(path) > 0 {
		return [][]int{slices.Clone(path)}
	}
	for i, child := range n.All() {
		paths = append(paths, scalarPaths(child.Value, append(path, i))...)
	}
	return paths
}

func at(n *tree.Node, path []int, change func(*tree.Node) *tree.Node) *tree.Node {
	if len(path) == 0 {
		return change(n)
	}
	return n.Replace(path[0], at(n.Child(path[0]).Value, path[1:], change))
}

// CheckVariants fails unless a text with LF line ends and a last one takes an
// edit alike with CRLF, with a byte order mark, and without its last line break.
func (f Format) CheckVariants(tb testing.TB, text string, seed uint64) {
	tb.Helper()
	edit := func(text string) (string, bool) {
		return f.try(tb, text, func(root *tree.Node) *tree.Node { return f.edit(treetest.New(seed), root) })
	}
	plain, ok := edit(text)
	if !ok || plain == "" {
		return
	}
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	if got, _ := edit(splice.BOM + crlf(text)); got != splice.BOM+crlf(plain) {
		tb.Fatalf("%q became %q, but with CRLF and a BOM %q", text, plain, got)
	}
	if got, _ := edit(strings.TrimSuffix(text, "\n")); strings.TrimRight(got, "\n") != strings.TrimRight(plain, "\n") {
		tb.Fatalf("%q became %q, but without its last line break %q", text, plain, got)
	}
}

// Samples returns the real files of a format by their names, or skips the test.
func Samples(tb testing.TB, format string) map[string]string {
	tb.Helper()
	paths, _ := filepath.Glob(filepath.Join(hosttest.Corpus(tb), "samples", format, "*")) // The pattern is valid.
	if len(paths) == 0 {
		tb.Skipf("skipped: INLAY_CORPUS has no samples/%s", format)
	}
	samples := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		samples[filepath.Base(path)] = string(text)
	}
	return samples
}
