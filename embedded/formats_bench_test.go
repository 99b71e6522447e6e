package embedded_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// The time for each key must not grow with the number of keys.
func BenchmarkFormatsWithManyKeys(b *testing.B) {
	for _, c := range []struct {
		name             string
		kind             fileKind
		head, each, tail string
	}{
		{"keys", tomlFile, "[t]\n", "k%d = 'v'\n", ""},
		{"tables", tomlFile, "", "[t.k%d]\nv = 1\n", ""},
		{"dotted", tomlFile, "", "t.k%d.v = 1\n", ""},
		{"items", tomlFile, "", "[[t]]\nv = %d\n", ""},
		{"array", tomlFile, "t = [", "[%d], ", "]\n"},
		{"inline", tomlFile, "t = {", "k%d = 'v', ", "z = 1}\n"},
		{"keys", iniFile, "[t]\n", "# why\nk%d = v\n", ""},
		{"sections", iniFile, "", "[k%d]\nv = 1\n", ""},
		{"repeated", iniFile, "[t]\n", "k = %d\n", ""},
		{"indented", iniFile, "[t]\n", "k%d = v\n  w\n", ""},
		{"words", iniFile, "[t]\nk = 1\n", "k %d=v\n", ""},
		{"keys", mysqlFile, "[t]\n", "k%d = 'v' # why\n", ""},
		{"keys", propertiesFile, "", "k%d=v\n", ""},
		{"documents", propertiesFile, "", "k%d=v\n#---\n", ""},
		{"keys", envFile, "", "K%d='v'\n", ""},
		{"lines", textFile, "", "line %d\n", ""},
	} {
		for _, count := range []int{30_000, 300_000} {
			b.Run(fmt.Sprintf("%s/%s/%d", c.kind.name, c.name, count), func(b *testing.B) {
				var text strings.Builder
				for i := range count {
					fmt.Fprintf(&text, c.each, i)
				}
				for b.Loop() {
					doc, err := c.kind.open(c.head + text.String() + c.tail)
					if err != nil {
						b.Fatal(err)
					}
					if _, err := doc.Rewrite(changeEveryChild(doc.Root())); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/key")
			})
		}
	}
}

// changeEveryChild renames a third of the children of a large container, and changes the others.
func changeEveryChild(n *tree.Node) *tree.Node {
	if n.Kind().IsScalar() {
		return tree.NewString(n.Text() + "x")
	}
	children := n.Children()
	for i, child := range children {
		if i%3 == 2 && n.Kind() == tree.Mapping {
			children[i].Key += "x"
		} else {
			children[i] = child.With(changeEveryChild(child.Value))
		}
	}
	return n.WithChildren(children)
}
