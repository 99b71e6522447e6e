package transformer_test

import (
	"bytes"
	"fmt"
	"slices"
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

const drifted = `- apiVersion: v1
  kind: X
  metadata:
    name: a
    annotations: {internal.config.kubernetes.io/path: x.yaml, internal.config.kubernetes.io/index: '2'}
  spec: {k: 1}
`

func TestAResultNamesTheFileAndTheDocument(t *testing.T) {
	// The namesake in another file has what the entry expects.
	namesake := strings.NewReplacer("x.yaml", "y.yaml", "k: 1", "k: 2").Replace(drifted)
	got, err := execute("kind: ResourceList\nitems:\n" + namesake + drifted +
		"functionConfig: {apiVersion: inlay.fn/v1, kind: Inlay, patches: [{target: {kind: X}, expect: {spec.k: 2}, set: {spec.k: 3}}]}\n")
	file := read(t, got).Get("results").Child(0).Value.Get("file")
	if err == nil || !tree.Equal(file, read(t, "{path: x.yaml, index: 2}")) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAListAmongTheItemsIsPatched(t *testing.T) {
	const input = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: List
  items:
  - {apiVersion: v1, kind: X, metadata: {name: a}, k: 1}
functionConfig: {apiVersion: inlay.fn/v1, kind: Inlay, patches: [{target: {name: a}, set: {k: 2}}]}
`
	if got, err := execute(input); err != nil || got != strings.Replace(input, "k: 1", "k: 2", 1) {
		t.Errorf("%v\n%s", err, got)
	}
}

// Aliases that fan out are refused when an item is converted, and only then.
func TestOnlyItemsThatAnEntryCanMatchAreConverted(t *testing.T) {
	bomb := "apiVersion: v1\nkind: Bomb\nl0: &l0 [x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("l%d: &l%d [*l%d%s]\n", i, i, i-1, strings.Repeat(fmt.Sprintf(", *l%d", i-1), 8))
	}
	filter := func(kind string) ([]*yaml.RNode, error) {
		return compile(t, "{target: {kind: "+kind+"}, set: {k: 2}}").Filter([]*yaml.RNode{yaml.MustParse(bomb), yaml.MustParse("apiVersion: v1\nkind: X\n")})
	}
	if patched, err := filter("X"); err != nil || patched[0].MustString() != bomb || patched[1].MustString() != "apiVersion: v1\nkind: X\nk: 2\n" {
		t.Errorf("%v %v", patched, err)
	}
	if _, err := filter("Bomb"); fmt.Sprint(err) != "item 1\n  aliases would produce more than the limit of 1,000,000 nodes" {
		t.Error(err)
	}
}

func compile(t *testing.T, entry string) *transformer.Transformer {
	t.Helper()
	compiled, err := transformer.New([]byte("{apiVersion: inlay.fn/v1, kind: Inlay, patches: [" + entry + "]}"))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestWarningsOfPatchAndFilter(t *testing.T) {
	const resource = "apiVersion: v1\nkind: X\nmetadata: {name: a}\nspec: {k: 1}\n"
	var got []string
	quiet := compile(t, "{target: {kind: X}, type: merge, patch: {spec: {gone: null}}}")
	warning := quiet.WithWarnings(func(results framework.Results) { got = append(got, results.Error()) })
	for _, one := range []*transformer.Transformer{quiet, warning} {
		if _, err := one.Patch([]byte(resource)); err != nil {
			t.Fatal(err)
		}
		if _, err := one.Filter([]*yaml.RNode{yaml.MustParse(resource)}); err != nil {
			t.Fatal(err)
		}
	}
	const want = "[warning] v1/X/a spec: config:1: X a: spec\n  the patch removes gone, and there is no such key\n" +
		"  the keys are: k\n  if that is as it should be, set options.allowMissing"
	if !slices.Equal(got, []string{want, want}) {
		t.Errorf("%q", got)
	}
}

func TestAnErrorOfKyamlShowsNoValue(t *testing.T) {
	secret := yaml.MustParse("apiVersion: v1\nkind: Secret\nstringData: {a: b}\n")
	secret.YNode().Anchor = "swordfish!"
	_, err := compile(t, "{target: {kind: Secret}, set: {type: Opaque}}").Filter([]*yaml.RNode{secret})
	const want = "item 1\n  kyaml, the library that carries resources to and from a function, cannot read or write this YAML\n" +
		"  its own message is left out, since it may quote a Secret; inlay patch does not go through kyaml"
	if fmt.Sprint(err) != want {
		t.Error(err)
	}
}

func TestTheConfigAmongTheItemsIsNoTarget(t *testing.T) {
	const (
		own      = "apiVersion: v1\n  kind: ConfigMap\n  data: {kind: ConfigMap, set: 'metadata.labels.k: v'}\n  metadata:\n    name: a\n"
		namesake = "apiVersion: v1\n  kind: ConfigMap\n  data: {other: data}\n  metadata:\n    name: a\n"
		start    = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" +
			"- " + own + "    annotations: {config.kubernetes.io/path: inlay.yaml}\n" +
			"- " + namesake + "    annotations: {config.kubernetes.io/path: app.yaml}\n"
		end = "functionConfig:\n  " + own
	)
	if got, err := execute(start + end); err != nil || got != start+"    labels: {k: v}\n"+end {
		t.Errorf("%v\n%s", err, got)
	}
}
