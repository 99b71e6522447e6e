package manifest_test

import (
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// BenchmarkLabel puts a label on each resource of the corpus.
func BenchmarkLabel(b *testing.B) {
	parts := corpusParts(b)
	b.ReportAllocs()
	for b.Loop() {
		for _, part := range parts {
			doc, err := part.OpenOnly(nil)
			if err != nil {
				b.Fatal(err)
			}
			labelled := make([]*tree.Node, len(doc.Resources))
			for i, resource := range doc.Resources {
				labels := resource.Get("metadata", "labels").Set("new", tree.NewString("here"))
				labelled[i] = resource.Set("metadata", resource.Get("metadata").Set("labels", labels))
			}
			if _, err := doc.Rewrite(doc.With(labelled)); err != nil {
				b.Fatal(err)
			}
		}
	}
}
