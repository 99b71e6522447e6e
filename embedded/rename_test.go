package embedded_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// someEntry returns the indexes that lead to a random entry of a mapping, or nil.
func someEntry(d treetest.Generator, n *tree.Node) (found []int) {
	var path []int
	for n.Len() > 0 && (found == nil || !d.OneIn(3)) {
		i := d.IntN(n.Len())
		path = append(path, i)
		if n.Kind() == tree.Mapping {
			found = path
		}
		n = n.Child(i).Value
	}
	return found
}

func renamed(key string) change {
	return func(n *tree.Node, i int) *tree.Node { return n.Remove(i).Set(key, n.Child(i).Value) }
}

// Any key can be renamed. Unless an alias or a merge key is written out, the entry
// keeps its place, and a second rename changes nothing but the key.
func TestARenameChangesOnlyTheKey(t *testing.T) {
	checked := uint64(0)
	generated(t, false, func(d treetest.Generator, text string, doc *embedded.Document) {
		soup := d.Soup()
		if odd, err := embedded.Open(soup, embedded.Options{Format: embedded.YAML}); err == nil && !strings.ContainsAny(soup, "\r\u0085\u2028\u2029") {
			if path := someEntry(d, odd.Root()); path != nil {
				mustRewrite(t, soup, odd, renamed(d.Text()).at(odd.Root(), path))
			}
		}
		path := someEntry(d, doc.Root())
		if path == nil {
			return
		}
		mustRewrite(t, text, doc, renamed(d.Text()).at(doc.Root(), path))
		if mayKeepTrace(text, doc.Format()) || strings.ContainsAny(text, "&?") {
			return
		}
		first := mustRewrite(t, text, doc, renamed("QQ").at(doc.Root(), path))
		again, err := embedded.Open(first, embedded.Options{Format: doc.Format()})
		if err != nil {
			t.Fatal(err)
		}
		second := mustRewrite(t, first, again, renamed("ZZZ").at(again.Root(), path))
		if _, come := treetest.Difference(text, first); come != "QQ" || second != strings.Replace(first, "QQ", "ZZZ", 1) {
			t.Fatalf("at %v\n  text %q\n first %q\nsecond %q", path, text, first, second)
		}
		checked++
	})
	if checked < *rounds/4 {
		t.Errorf("only %d documents were checked", checked)
	}
}
