package yaml

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// describe spells all that a writer can learn from a node.
func describe(n *node) string {
	text := fmt.Sprintf("(%v %q %q bare %v form %d indent %d slot %d at %d %d %d %d",
		n.value.Kind(), n.value.Tag(), n.value.Text(), n.value.Bare(), n.form, n.indent, n.slot, n.start, n.props, n.body, n.end)
	for i, e := range n.entries {
		child := n.value.Child(i)
		text += fmt.Sprintf(" %q %v line %d at %d %d %d", child.Key, child.BareKey, child.Value.Line(), e.start, e.mark, e.comma)
		if e.key != nil {
			text += describe(e.key)
		}
		text += describe(e.value)
	}
	return text + ")"
}

// agree compares the fast path with the parser, and counts the documents that it took.
func agree(t *testing.T, stream string, d treetest.Generator) (taken int) {
	t.Helper()
	for _, text := range Split(stream) {
		text = strings.TrimPrefix(text, splice.BOM)
		var fast builder
		if !hasContent(text) || !utf8.ValidString(text) || !takeFastPath(text, 0, 1, &fast) {
			continue
		}
		taken++
		doc := &document{text: text, options: Options{Manifest: true}}
		want, err := doc.parseSpan(span{0, len(text)}, 0)
		if err != nil {
			t.Fatalf("%q was taken, and the parser says: %v", text, err)
		}
		if describe(fast.root) != describe(want) || len(fast.blocks) != len(doc.blocks) {
			t.Fatalf("%q\n got %s\nwant %s", text, describe(fast.root), describe(want))
		}
		if !takeFastPath(text, 0, 1, &matcher{next: want.value}) {
			t.Fatalf("%q does not match its own data", text)
		}
		if other := d.Edit(want.value); !tree.Equal(other, want.value) && takeFastPath(text, 0, 1, &matcher{next: other}) {
			t.Fatalf("%q matches %s", text, treetest.JSON(other))
		}
	}
	return taken
}

var plainTexts = []string{
	"---\n# head\na: 1 # one\nb:\n  c: [x, 'y', {k: \"v\"},]\n  d:\n  - e: null\n    f: -1.5\n  - - true\n  -\n\ng: a#b:c d\n",
	"- |\n  one\n\n     \n   # two\n\n # comment\n- k: |-\n    x\n  'l': 2020-01-02\n",
	"a: >\n  one \n  # two\n\nb:\n- >-\n  x\n  y\n-\n  [z]\nc: # none\n  {}\n",
	"  é: ~\n  b:",
}

func TestTheFastPathAgreesWithTheParser(t *testing.T) {
	for _, text := range plainTexts {
		if agree(t, text, treetest.New(0)) != 1 {
			t.Errorf("%q was not taken", text)
		}
	}
	taken := 0
	for seed := range uint64(100_000) {
		d := treetest.New(seed)
		text := treetest.Pick(d, plainTexts...)
		at := d.IntN(len(text))
		soup := d.Soup()
		taken += agree(t, treetest.Pick(d, soup, "k: "+soup, text[:at]+soup[:min(len(soup), d.IntN(4))]+text[min(len(text), at+d.IntN(4)):]), d)
	}
	if taken < 5000 {
		t.Errorf("only %d texts were taken, so little was compared", taken)
	}
}

func TestPlainKindAgreesWithTheParser(t *testing.T) {
	pieces := []string{"", "0", "1", "9", ".", "_", "-", "+", "e", "E", "x", "X", "o", "b", "f", "F", "s", ":", "inf", "INF", "nan", "NaN", "~", "null", "true"}
	for _, a := range pieces[1:] {
		for _, b := range pieces {
			for _, c := range pieces {
				for _, d := range pieces {
					text := a + b + c + d
					if got, want := plainKind(text), kindOfTag(plainTag(text)); got != want {
						t.Fatalf("%s is taken for %s, and is %s", text, got, want)
					}
				}
			}
		}
	}
}

func FuzzFastPath(f *testing.F) {
	for _, text := range plainTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text, treetest.New(0)) })
}
