package embedded_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var commasEdits = []formatCase{
	{"an item", "a , b,c\n", "1 = 80", "a , 80,c\n"},
	{"new items", "a,b, c\n", "3 + d ;; 0 + z", "z, a,b, c, d\n"},
	{"a second item", "a\n", "1 + b", "a,b\n"},
	{"a first item", "", "0 + a", "a"},
	{"items on lines", "a,\n  b,\n", "2 + c", "a,\n  b,\n  c,\n"},
	{"removals", " a, b, c, d\n", "3 - ;; 0 -", " b, c\n"},
	{"the last item", "a,", "0 -", ""},
	{"an empty item stays", "a,,b\n", "2 -", "a,,\n"},
}

var commasFaults = []formatCase{
	{"a comma", "a", `0 = "s3,b"`, "0\n  an item between commas cannot hold a comma or a line break\n  make each part an item of the list"},
	{"a blank", "a", `0 = "s3 "`, "0\n  an item between commas cannot be empty, or start or end with a blank"},
	{"a mapping", "a", "0 = {s3: 1}", "0\n  an item between commas cannot be a mapping"},
	{"no list", "a", ". = s3", "a list between commas cannot be a string"},
}

// Programs read such a list by splitting and trimming, and mostly drop empty items.
func TestSplittingAtCommasGivesTheItems(t *testing.T) {
	for seed := range uint64(500) {
		g := treetest.New(seed)
		var text strings.Builder
		for range g.IntN(8) {
			text.WriteString(treetest.Pick(g, "a", "b c", "1", ",", ", ", ",\n", " ", "\r\n"))
		}
		doc, err := commasFile.open(text.String())
		if err != nil {
			t.Fatal(err)
		}
		root := doc.Root()
		if root.Len() > 0 && g.OneIn(2) {
			root = root.Remove(g.IntN(root.Len()))
		}
		for range g.IntN(3) {
			root = root.Insert(g.IntN(root.Len()+1), tree.Child{Value: tree.NewString(treetest.Pick(g, "a", "x=1", `"q"`))})
		}
		result, err := doc.Rewrite(root)
		var got, want []string
		for part := range strings.SplitSeq(result, ",") {
			got = append(got, strings.TrimSpace(part))
		}
		for _, item := range root.All() {
			want = append(want, item.Value.Text())
		}
		isEmpty := func(item string) bool { return item == "" }
		if err != nil || !slices.Equal(slices.DeleteFunc(got, isEmpty), slices.DeleteFunc(want, isEmpty)) {
			t.Fatalf("%q became %q for %s: %v", &text, result, treetest.JSON(root), err)
		}
	}
}
