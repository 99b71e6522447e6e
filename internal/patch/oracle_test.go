package patch_test

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func fromJSON(t *testing.T, text string) *tree.Node {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.JSON})
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root()
}

// tame leaves out where the library departs from the RFCs: the empty key, and
// null, which it takes for a missing key and strips from a merge patch's lists.
func tame(n *tree.Node, nulls bool) *tree.Node {
	if n.Kind() == tree.Null && !nulls {
		return tree.NewString("none")
	}
	children := n.Children()
	for i, child := range children {
		children[i] = child.With(tame(child.Value, nulls && n.Kind() == tree.Mapping))
	}
	if n = n.WithChildren(children); n.Kind() == tree.Mapping {
		return n.Set("", nil)
	}
	return n
}

func randomMapping(d treetest.Generator, nulls bool) *tree.Node {
	mapping := tree.NewMapping()
	for range 4 {
		mapping = mapping.Set(d.Word(), d.Value(3))
	}
	return tame(mapping, nulls)
}

func randomPointer(d treetest.Generator, doc *tree.Node) *tree.Node {
	path := d.Path(doc)
	if path == nil || d.OneIn(3) {
		path = append(path[:max(0, len(path)-d.IntN(2))], treetest.Pick(d, d.Word(), "-", "0", "1", "9"))
	}
	for i, token := range path {
		path[i] = patch.EscapeToken(token)
	}
	return tree.NewString("/" + strings.Join(path, "/"))
}

func TestOperationsAgreeWithEvanphx(t *testing.T) {
	applied := 0
	for seed := range uint64(5000) {
		d := treetest.New(seed)
		doc, list := randomMapping(d, false), tree.NewList()
		for i := range 1 + d.IntN(2) {
			op := tree.NewMapping().Set("op", tree.NewString(treetest.Pick(d, "add", "remove", "replace", "move", "copy", "test"))).
				Set("path", randomPointer(d, doc)).Set("from", randomPointer(d, doc)).Set("value", tame(d.Value(2), false))
			list = list.Insert(i, tree.Child{Value: op})
		}
		ops, err := patch.ParseOperations(list)
		if err != nil {
			t.Fatal(err)
		}
		got, err := ops.Apply(doc, patch.OperationOptions{})
		if err != nil && strings.Contains(err.Error(), "moved into itself") {
			continue // The library allows it within a list.
		}
		theirs, decodeErr := jsonpatch.DecodePatch([]byte(treetest.JSON(list)))
		if decodeErr != nil {
			t.Fatal(decodeErr)
		}
		options := jsonpatch.NewApplyOptions()
		options.SupportNegativeIndices = false
		want, theirErr := theirs.ApplyWithOptions([]byte(treetest.JSON(doc)), options)
		if (err == nil) != (theirErr == nil) || err == nil && !tree.Equal(got, fromJSON(t, string(want))) {
			t.Fatalf("seed %d: %s on %s\n got %s, %v\nwant %s, %v", seed, treetest.JSON(list), treetest.JSON(doc), treetest.JSON(got), err, want, theirErr)
		}
		if err == nil {
			applied++
		}
	}
	if applied < 1000 {
		t.Errorf("only %d patches fitted, so little was compared", applied)
	}
}

func TestMergeAgreesWithEvanphx(t *testing.T) {
	for seed := range uint64(3000) {
		d := treetest.New(seed)
		doc := randomMapping(d, false)
		changes := tame(d.Edit(d.Edit(doc)), true)
		if d.OneIn(2) || changes.Kind() != tree.Mapping {
			changes = randomMapping(d, true)
		}
		got, err := patch.Options{}.Merge(doc, changes, kube.Schema{})
		want, theirErr := jsonpatch.MergePatch([]byte(treetest.JSON(doc)), []byte(treetest.JSON(changes)))
		if err != nil || theirErr != nil || !tree.Equal(got, fromJSON(t, string(want))) {
			t.Fatalf("seed %d: %s on %s\n got %s, %v\nwant %s, %v", seed, treetest.JSON(changes), treetest.JSON(doc), treetest.JSON(got), err, want, theirErr)
		}
	}
}
