package transformer_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/transformer"
)

func read(t *testing.T, text string) *tree.Node {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc.Root()
}

func execute(input string) (string, error) {
	var out bytes.Buffer
	err := framework.Execute(transformer.Processor{}, &kio.ByteReadWriter{Reader: strings.NewReader(input), Writer: &out})
	return out.String(), err
}

const list = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1 # kept
  kind: X
  metadata: {name: a, labels: &l {k: v}}
  flow: {empty: }
  folded: >
    one
      two
    three
  tab: |2
    	x
  doc: 'k: 1'
- apiVersion: v1
  kind: Y
  metadata: {name: b, labels: *l}
functionConfig:
  apiVersion: inlay.fn/v1
  kind: Inlay
  metadata: {name: prod}
  patches:
  - {target: {kind: X}, set: {doc.k: 2, word: "no"}}
`

func TestProcessorUnderTheFramework(t *testing.T) {
	got, err := execute(list)
	want := read(t, strings.Replace(list, "'k: 1'", "'k: 2'\n  word: 'no'", 1))
	if err != nil || !tree.Equal(read(t, got), want) || !strings.Contains(got, "# kept") || !strings.Contains(got, `word: "no"`) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestProcessorReportsAndChangesNothing(t *testing.T) {
	got, err := execute(list + "  - {target: {kind: Y}, into: spec, patch: 'a: 1'}\n")
	results := read(t, got).Get("results")
	if err == nil || !tree.Equal(read(t, got).Get("items"), read(t, list).Get("items")) ||
		results.Len() != 1 || results.Child(0).Value.Get("resourceRef", "name").Text() != "b" {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestFilterCarriesAnyStringInAnyStyle(t *testing.T) {
	filter, err := transformer.New([]byte("{apiVersion: inlay.fn/v1, kind: Inlay, patches: [{target: {kind: X}, set: {n: 2}}]}"))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(2000) {
		d := treetest.New(seed)
		text := d.Text() + d.Text()
		node := yaml.MustParse("apiVersion: v1\nkind: X\ns: " + strconv.QuoteToASCII(text) + "\nn: 1\n")
		node.Field("s").Value.YNode().Style = treetest.Pick(d, yaml.LiteralStyle, yaml.FoldedStyle, yaml.SingleQuotedStyle, 0)
		patched, err := filter.Filter([]*yaml.RNode{node})
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if got := read(t, patched[0].MustString()); got.Get("s").Text() != text || got.Get("n").Text() != "2" {
			t.Fatalf("%q became %q", text, got.Get("s").Text())
		}
		if node.Field("n").Value.YNode().Value != "1" {
			t.Fatal("the argument was changed")
		}
	}
}
