package embedded_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// BenchmarkDense puts an item at the start of a very long list.
func BenchmarkDense(b *testing.B) {
	zeros := "[" + strings.Repeat("0,", 500_000) + "0]"
	items := "\n" + strings.Repeat("- name: n\n  v: 1\n", 100_000)
	for _, c := range []struct{ name, text string }{
		{"JSON", `{"l":` + zeros + "}"},
		{"flow", "l: " + zeros + "\n"},
		{"block", "l:" + items},
		{"anchor", "l: &a" + items},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				doc, err := embedded.Open(c.text, embedded.Options{})
				if err != nil {
					b.Fatal(err)
				}
				list := doc.Root().Get("l").Insert(0, tree.Child{Value: tree.NewString("x")})
				if _, err := doc.Rewrite(doc.Root().Set("l", list)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
