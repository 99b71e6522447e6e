package embedded_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// rowFormat says how to write a small document in one format, so that one set of laws holds for all.
type rowFormat struct {
	format embedded.Format
	// entry takes a key, and comment a word. With beside, a comment can follow an entry on its line.
	entry, comment string
	beside         bool
	// opener takes the name of a block. Without one the format is flat.
	opener, closer, indent string
	// blocks are the names of two blocks, if those cannot be any.
	blocks [2]string
	// The document is within head and tail, which the keys of root lead into.
	head, tail string
	root       []string
}

var rowFormats = []rowFormat{
	{format: "yaml", entry: "%s: v", comment: "# %s", beside: true, opener: "%s:", indent: "  "},
	{format: "toml", entry: `%s = "v"`, comment: "# %s", beside: true, opener: "[%s]"},
	{format: "ini", entry: "%s = v", comment: "; %s", beside: true, opener: "[%s]"},
	{format: "properties", entry: "%s=v", comment: "# %s"},
	{format: "env", entry: "%s=v", comment: "# %s", beside: true},
	{format: "nginx", entry: "%s v;", comment: "# %s", beside: true, opener: "%s {", closer: "}", indent: "  "},
	{format: "corefile", entry: "%s v", comment: "# %s", beside: true, opener: "%s {", closer: "}", indent: "  "},
	{format: "haproxy", entry: "%s v", comment: "# %s", beside: true, opener: "%s", indent: "  ", blocks: [2]string{"global", "defaults"}},
	{format: "fluentbit", entry: "%s v", comment: "# %s", opener: "[%s]", indent: "  "},
	{format: "fluentd", entry: "%s v", comment: "# %s", beside: true, opener: "<%s>", closer: "</%s>", indent: "  "},
	{format: "apache", entry: "%s v", comment: "# %s", opener: "<%s>", closer: "</%s>", indent: "  "},
	{format: "conf", entry: "%s v", comment: "# %s"},
	{format: "postgresql", entry: "%s = v", comment: "# %s", beside: true},
	{format: "hcl", entry: `%s = "v"`, comment: "# %s", beside: true, opener: "%s {", closer: "}", indent: "  "},
	{
		format: "xml", entry: "<%[1]s>v</%[1]s>", comment: "<!-- %s -->", beside: true, opener: "<%s>", closer: "</%s>", indent: "  ",
		head: "<r>\n", tail: "</r>\n", root: []string{"r"},
	},
}

func (f rowFormat) block(i int) string {
	if f.blocks[i] != "" {
		return f.blocks[i]
	}
	return []string{"one", "two"}[i]
}

// line spells an entry. A key with a + has all the comments that an entry can own.
func (f rowFormat) line(key string) string {
	key, commented := strings.CutSuffix(key, "+")
	entry := fmt.Sprintf(f.entry, key)
	if !commented {
		return f.indent + entry + "\n"
	}
	if f.beside {
		entry += " " + fmt.Sprintf(f.comment, "beside")
	}
	return f.indent + fmt.Sprintf(f.comment, "above") + "\n" + f.indent + entry + "\n" + f.indent + "    " + fmt.Sprintf(f.comment, "below") + "\n"
}

// text spells a document of two blocks with those keys. A flat one has only the first.
func (f rowFormat) text(first, second string) string {
	text := f.head
	for i, keys := range []string{first, second} {
		if f.opener == "" && i > 0 {
			break
		}
		if f.opener != "" {
			text += fmt.Sprintf(f.opener, f.block(i)) + "\n"
		}
		for key := range strings.FieldsSeq(keys) {
			text += f.line(key)
		}
		if f.closer != "" {
			text += strings.ReplaceAll(f.closer, "%s", f.block(i)) + "\n"
		}
	}
	return text + f.tail
}

// path leads to a key of a block.
func (f rowFormat) path(block int, key string) []string {
	if f.opener == "" {
		return []string{key}
	}
	return append(slices.Clone(f.root), f.block(block), key)
}

func setAt(n *tree.Node, path []string, value *tree.Node) *tree.Node {
	if len(path) == 0 {
		return value
	}
	return n.Set(path[0], setAt(n.Get(path[0]), path[1:], value))
}

// TestWhoOwnsAComment holds every format to one rule: an entry's comments go and move with it, and a copy has none.
func TestWhoOwnsAComment(t *testing.T) {
	for _, f := range rowFormats {
		b := f.path(0, "b")
		move := func(to []string) func(*tree.Node) *tree.Node {
			return func(root *tree.Node) *tree.Node { return setAt(setAt(root, b, nil), to, root.Get(b...)) }
		}
		for _, law := range []struct {
			name          string
			needsBlocks   bool
			edit          func(*tree.Node) *tree.Node
			first, second string
		}{
			{"removed", false, func(root *tree.Node) *tree.Node { return setAt(root, b, nil) }, "a c", "x"},
			{"renamed", false, move(f.path(0, "z")), "a z+ c", "x"},
			{"moved", true, move(f.path(1, "z")), "a c", "x z+"},
			{"copied", false, func(root *tree.Node) *tree.Node { return setAt(root, f.path(0, "z"), root.Get(b...).AsCopy()) }, "a b+ c z", "x"},
			{"followed", false, func(root *tree.Node) *tree.Node {
				return setAt(setAt(root, f.path(0, "c"), nil), f.path(0, "z"), root.Get(f.path(0, "a")...).AsCopy())
			}, "a b+ z", "x"},
		} {
			if law.needsBlocks && f.opener == "" {
				continue
			}
			t.Run(string(f.format)+"/"+law.name, func(t *testing.T) {
				for _, newline := range []string{"\n", "\r\n"} {
					saved := strings.NewReplacer("\n", newline).Replace
					doc, err := embedded.Open(saved(f.text("a b+ c", "x")), embedded.Options{Format: f.format})
					if err != nil {
						t.Fatal(treetest.Unmasked(err))
					}
					got, err := doc.Rewrite(law.edit(doc.Root()))
					if want := saved(f.text(law.first, law.second)); got != want {
						t.Errorf("got\n%s%s\nwant\n%s", got, treetest.Unmasked(err), want)
					}
				}
			})
		}
	}
}

// TestASectionMovesWithItsComments is for the formats in which a block ends where the next one starts.
func TestASectionMovesWithItsComments(t *testing.T) {
	for _, c := range []struct {
		format     embedded.Format
		text, want string
		edit       func(root *tree.Node) *tree.Node
	}{
		{
			embedded.TOML, "a = 1\n# on t\n[t] # h\n# on x\nx = [\n  0x1, # one\n]\n\n[s]\nk = 1\n",
			"a = 1\n\n[s]\nk = 1\n\n# on t\n[s.t] # h\n# on x\nx = [\n  0x1, # one\n]\n",
			func(root *tree.Node) *tree.Node { return setAt(root.Set("t", nil), []string{"s", "t"}, root.Get("t")) },
		},
		{
			embedded.INI, "a = 1\n# on t\n[t] ; h\nx = 1\n", "a = 1\n# on t\n[t] ; h\nx = 1\n[c]\nx = 1\n",
			func(root *tree.Node) *tree.Node { return root.Set("c", root.Get("t").AsCopy()) },
		},
		{
			"haproxy", "global\n# on a\nbackend a\n  x 1\n  # off\nbackend b\n", "global\nbackend b\n# on a\nbackend a\n  x 1\n  y 2\n  # off\n",
			func(root *tree.Node) *tree.Node {
				list := root.Get("backend")
				return root.Set("backend", list.Remove(0).Insert(1, tree.Child{Value: list.Child(0).Value.Set("y", tree.NewString("2"))}))
			},
		},
	} {
		doc, err := embedded.Open(c.text, embedded.Options{Format: c.format})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := doc.Rewrite(c.edit(doc.Root())); got != c.want {
			t.Errorf("%s: got %q, %v, want %q", c.format, got, err, c.want)
		}
	}
}

// marksOf spells a tree with the marks that selectors and patchers go by, and its keys in no order.
func marksOf(n *tree.Node) string {
	var children []string
	for _, child := range n.All() {
		children = append(children, child.Key+"="+marksOf(child.Value))
	}
	if n.Kind() == tree.Mapping {
		slices.Sort(children)
	}
	return fmt.Sprintf("%s %q %t %t %t %q %s%v", n.Kind(), n.Text(), n.Bare(), n.Repeatable(), n.IgnoresCase(), n.TextKey(), n.AsList().Kind(), children)
}

// TestReadBack makes edits one after another, and compares what is foreseen with what is read.
func TestReadBack(t *testing.T) {
	for _, f := range rowFormats[1:] { // In YAML the tree is the patch's own.
		t.Run(string(f.format), func(t *testing.T) {
			options := embedded.Options{Format: f.format}
			foreseen := 0
			const rounds = 150
			for seed := range uint64(rounds) {
				g := treetest.New(seed)
				doc, err := embedded.Open(f.text("a b+ c", "x"), options)
				if err != nil {
					t.Fatal(err)
				}
				for root, step := doc.Root(), 0; root != nil && step < 3; step++ {
					word := tree.NewString(treetest.Pick(g, "w", "w", "w", "all", "", " ", "[1]", "1979-05-27", "${A}", "a b"))
					number := tree.New(tree.Spec{Kind: tree.Number, Text: "5"})
					value := treetest.Pick(g, word, word, word, number, tree.NewList(word, word), tree.NewList(word), tree.NewMapping().Set("k", word), tree.NewMapping())
					key := treetest.Pick(g, "a", "A", "n", "m", "o", "deny", "allow", "@", "@k", "#text")
					if root = doc.ReadBack(root, setAt(root, f.path(0, key), value)); root == nil {
						break
					}
					text, err := doc.Rewrite(root)
					if err != nil {
						break
					}
					foreseen++
					if again, _ := embedded.Open(text, options); marksOf(again.Root()) != marksOf(root) {
						t.Fatalf("for\n%s\nread     %s\nforeseen %s", text, marksOf(again.Root()), marksOf(root))
					}
				}
			}
			if foreseen < rounds/4 {
				t.Errorf("only %d edits were foreseen", foreseen)
			}
		})
	}
}

// BenchmarkAddedKeys adds keys one at a time, as a config's entries do. Ten times as many should take ten times as long.
func BenchmarkAddedKeys(b *testing.B) {
	for _, f := range rowFormats {
		for _, count := range []int{500, 5000} {
			var keys strings.Builder
			for i := range count {
				fmt.Fprintf(&keys, "k%d ", i)
			}
			text := f.text(keys.String(), "x")
			b.Run(fmt.Sprintf("%s/%d", f.format, count), func(b *testing.B) {
				for b.Loop() {
					doc, err := embedded.Open(text, embedded.Options{Format: f.format})
					if err != nil {
						b.Fatal(err)
					}
					root := doc.Root()
					for i := range count {
						if root = doc.ReadBack(root, setAt(root, f.path(0, fmt.Sprint("new", i)), tree.NewString("w"))); root == nil {
							b.Fatal("the document would have to be read again")
						}
					}
					if _, err := doc.Rewrite(root); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
