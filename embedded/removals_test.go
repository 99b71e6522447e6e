package embedded_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// withoutOne removes a random value at any depth.
func withoutOne(g treetest.Generator, n *tree.Node) *tree.Node {
	i := g.IntN(n.Len())
	if value := n.Child(i).Value; value.Len() > 0 && g.IntN(8) > 0 {
		return n.Replace(i, withoutOne(g, value))
	}
	return n.Remove(i)
}

// TestReadsBackWithout removes values one after another, and compares what is foreseen with what is read.
func TestReadsBackWithout(t *testing.T) {
	var wide strings.Builder
	for i := range 300 {
		fmt.Fprintf(&wide, "k%d ", i)
	}
	for _, f := range rowFormats[1:] {
		t.Run(string(f.format), func(t *testing.T) {
			options := embedded.Options{Format: f.format}
			foreseen := 0
			const rounds = 40
			for seed := range uint64(rounds) {
				g := treetest.New(seed)
				doc, err := embedded.Open(f.text(treetest.Pick(g, "a b+ c", "a b+ c", "a b c d+ e", wide.String()), "x y"), options)
				if err != nil {
					t.Fatal(err)
				}
				for root, step := doc.Root(), 0; step < 4; step++ {
					next := withoutOne(g, root)
					if doc.ReadsBackWithout(root, setAt(next, f.path(0, "new"), tree.NewString("w"))) {
						t.Fatal("an added key passes for a removal")
					}
					if !doc.ReadsBackWithout(root, next) {
						break
					}
					root = next
					foreseen++
					text, err := doc.Rewrite(root)
					if err != nil {
						t.Fatal(treetest.Unmasked(err))
					}
					if again, _ := embedded.Open(text, options); marksOf(again.Root()) != marksOf(root) {
						t.Fatalf("for\n%s\nread     %s\nforeseen %s", text, marksOf(again.Root()), marksOf(root))
					}
				}
			}
			if foreseen < rounds {
				t.Errorf("only %d removals were foreseen", foreseen)
			}
		})
	}
}
