package directive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// BenchmarkManyEdits reads a file, replaces a third of its statements, removes
// a third, and adds as many. Ten times the size should take ten times as long.
func BenchmarkManyEdits(b *testing.B) {
	for _, c := range []struct {
		name    string
		dialect *Dialect
		// statement holds a number, and may be a block with the key k.
		statement string
	}{
		{"names", Nginx, "n%d 1;\n"},
		{"one line", Nginx, "n %d; "},
		{"blocks on one line", Nginx, "l %d { k 1; } "},
		{"comments", Conf, "# about\n  # it\nn %d\n"},
		{"zones", Corefile, "z%d {\n  k 1\n}\n"},
		{"sections", HAProxy, ".if x\nbackend b%d\n  k 1\n.endif\n"},
		{"commands", FluentBit, "@SET a=%d\n"},
		{"tags", Fluentd, "<match %d>\n  k 1\n</match>\n"},
		{"joined lines", Apache, "N \\\n %d\n"},
		{"parameters", PostgreSQL, "n%d = 'a'\n"},
	} {
		for _, size := range []int{10_000, 100_000} {
			var text strings.Builder
			if c.dialect == FluentBit {
				text.WriteString("[A]\n")
			}
			for i := range size {
				fmt.Fprintf(&text, c.statement, i)
			}
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				for b.Loop() {
					doc, err := Read(text.String(), c.dialect)
					if err == nil {
						_, err = rewrite(text.String(), doc, editThirds(doc.Root()))
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func editThirds(n *tree.Node) *tree.Node {
	if n.Len() < 3 {
		return n.Replace(n.Len()-1, editThirds(n.Child(n.Len()-1).Value))
	}
	var children []tree.Child
	for i, child := range n.All() {
		changed := tree.NewString("x")
		if child.Value.Kind() == tree.Mapping {
			changed = child.Value.Set("k", changed).Set("j", changed)
		}
		switch {
		case i%3 == 0:
			children = append(children, child.With(changed))
		case i%3 == 1 && n.Kind() == tree.List:
			children = append(children, child, tree.Child{Value: changed})
		case i%3 == 1:
			children = append(children, child, tree.Child{Key: child.Key + "x", Value: changed})
		}
	}
	return n.WithChildren(children)
}
