package manifest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// BenchmarkLabel puts a label on each resource of the corpus.
func BenchmarkLabel(b *testing.B) {
	parts := corpusParts(b)
	b.ReportAllocs()
	for b.Loop() {
		rewriteAll(b, parts, nil, func(resource *tree.Node) *tree.Node {
			labels := resource.Get("metadata", "labels").Set("new", tree.NewString("here"))
			return resource.Set("metadata", resource.Get("metadata").Set("labels", labels))
		})
	}
}

// BenchmarkDashboards sets the title in each JSON file that a ConfigMap of the corpus holds.
func BenchmarkDashboards(b *testing.B) {
	parts := slices.DeleteFunc(corpusParts(b), func(p manifest.Part) bool { return !strings.Contains(p.Text, "schemaVersion") })
	b.ReportAllocs()
	for b.Loop() {
		rewriteAll(b, parts, []string{"data"}, func(resource *tree.Node) *tree.Node {
			data := resource.Get("data")
			for _, file := range data.All() {
				if doc, err := embedded.Open(file.Value.Text(), embedded.Options{Format: embedded.JSON}); err == nil {
					text, err := doc.Rewrite(doc.Root().Set("title", tree.NewString("new")))
					if err != nil {
						b.Fatal(err)
					}
					data = data.Set(file.Key, tree.NewString(text))
				}
			}
			return resource.Set("data", data)
		})
	}
}

func rewriteAll(b *testing.B, parts []manifest.Part, keys []string, edit func(resource *tree.Node) *tree.Node) {
	b.Helper()
	for _, part := range parts {
		doc, err := part.OpenOnly(keys)
		if err != nil {
			b.Fatal(err)
		}
		edited := make([]*tree.Node, len(doc.Resources))
		for i, resource := range doc.Resources {
			edited[i] = edit(resource)
		}
		if _, err := doc.Rewrite(doc.With(edited)); err != nil {
			b.Fatal(err)
		}
	}
}
