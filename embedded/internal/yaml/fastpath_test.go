package yaml

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// outline spells all that the reader takes from a node.
func outline(n *goyaml.Node) string {
	text := fmt.Sprintf("(%d %d %s %q %q line %d", n.Kind, n.Style, n.Tag, n.Anchor, n.Value, n.Line)
	for _, child := range n.Content {
		text += outline(child)
		if n.Style == goyaml.FlowStyle {
			text += fmt.Sprint(n.Column == child.Column)
		}
	}
	return text + ")"
}

// agree compares the short cut with the parser, and counts the documents that it took.
func agree(t *testing.T, stream string) (taken int) {
	t.Helper()
	for _, text := range Split(stream) {
		if text = strings.TrimPrefix(text, splice.BOM); !hasContent(text) || !utf8.ValidString(text) {
			continue
		}
		got := parseCommon(text)
		if got == nil {
			continue
		}
		want, err := parse(text)
		if err != nil {
			t.Fatalf("%q was taken, and the parser says: %v", text, err)
		}
		if _, err := Read(text, Options{}); err != nil {
			t.Fatalf("%q was taken, and does not read: %v", text, err)
		}
		if taken++; outline(got) != outline(want) {
			t.Fatalf("%q\n got %s\nwant %s", text, outline(got), outline(want))
		}
	}
	return taken
}

var commonTexts = []string{
	"---\n# head\na: 1 # one\nb:\n  c: [x, 'y', {k: \"v\"},]\n  d:\n  - e: null\n    f: -1.5\n  - - true\n  -\n\ng: a#b:c d\n",
	"- |\n  one\n\n     \n   # two\n\n # comment\n- k: |-\n    x\n  'l': 2020-01-02\n",
	"  é: ~\n  b:",
}

func TestTheShortCutAgreesWithTheParser(t *testing.T) {
	for _, text := range commonTexts {
		if agree(t, text) != 1 {
			t.Errorf("%q was not taken", text)
		}
	}
	taken := 0
	for seed := range uint64(100_000) {
		d := treetest.New(seed)
		text := treetest.Pick(d, commonTexts...)
		at := d.IntN(len(text))
		soup := d.Soup()
		taken += agree(t, treetest.Pick(d, soup, "k: "+soup, text[:at]+soup[:min(len(soup), d.IntN(4))]+text[min(len(text), at+d.IntN(4)):]))
	}
	if taken < 5000 {
		t.Errorf("only %d texts were taken, so little was compared", taken)
	}
}

func FuzzShortCut(f *testing.F) {
	for _, text := range commonTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}
