package engine_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// TestSweep replaces, adds and removes at random places in each YAML or JSON
// document that the corpus's resources embed, and in the resources themselves.
func TestSweep(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(hosttest.Corpus(t), "manifests", "*.yaml"))
	d, edits := treetest.New(1), 0
	for _, file := range files {
		parts, err := manifest.Split(manifest.File{Name: file, Text: readFile(t, file)})
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range parts {
			doc, err := part.Open()
			if err != nil {
				t.Fatal(err)
			}
			for i := range doc.Resources {
				edits += sweep(t, d, doc, i)
			}
		}
	}
	if t.Logf("%d edits in %d files", edits, len(files)); edits == 0 {
		t.Error("the corpus gave nothing to edit")
	}
}

func sweep(t *testing.T, d treetest.Generator, doc *manifest.Document, index int) (edits int) {
	t.Helper()
	id, _ := kube.Identify(doc.Resources[index])
	for _, into := range append(documentsIn(t, doc.Resources[index]), "spec") {
		old, root := placeAt(t, doc, index, into)
		path := d.Path(root)
		if path == nil || problem.NoRepeats(root) != nil {
			continue
		}
		for _, op := range []string{"replace", "add", "remove"} {
			pointer := ""
			for i, token := range path {
				if _, notIndex := strconv.Atoi(token); op == "add" && i == len(path)-1 && notIndex != nil {
					token = "swept"
				}
				pointer += "/" + patch.EscapeToken(token)
			}
			ops := tree.NewList(tree.NewMapping().Set("op", tree.NewString(op)).Set("path", tree.NewString(pointer)).Set("value", tree.NewString("swept")))
			parsed, _ := patch.ParseOperations(ops)
			want, err := parsed.Apply(root, patch.OperationOptions{})
			if err != nil {
				t.Fatal(err)
			}
			e, _ := engine.Compile([]config.Entry{{Target: &kube.Target{Kind: id.Kind, Name: regexp.QuoteMeta(id.Name)}, Into: into, Action: config.Patch, Body: ops}}, nil)
			text, err := patchText(e, doc.Text)
			if err != nil && op == "replace" && strings.Contains(err.Error(), "takes only a mapping") {
				continue
			} else if err != nil {
				t.Fatalf("%s: %s %s: %v", doc.File, op, pointer, err)
			}
			after, err := manifest.Part{Text: text}.Open()
			if err != nil {
				t.Fatal(err)
			}
			result, got := placeAt(t, after, index, into)
			gone, come := treetest.Difference(old, result)
			exact := map[string]bool{
				"replace": treetest.IsWithin(strings.Join(strings.Fields(come), ""), `|-"'swept'"`+gone) && len(result) <= len(old)+len(` "swept"`),
				"add":     treetest.IsWithin(gone, come) && len(result) < len(old)+120,
				"remove":  treetest.IsWithin(strings.NewReplacer("{}", "", "[]", "").Replace(come), " "+gone) && len(result) < len(old),
			}[op]
			// An edit of a key that << brings in rightly adds or writes out other keys.
			if !tree.Equal(got, want) || !exact && !strings.Contains(old, "<<:") {
				t.Errorf("%s: %s %s in %s: %q became %q", doc.File, op, pointer, into, gone, come)
			}
			edits++
		}
	}
	return edits
}

func selectAll(t *testing.T, resource *tree.Node, text string, options selector.Options) []*selector.Place {
	t.Helper()
	parsed, err := selector.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	id, _ := kube.Identify(resource)
	places, _, err := selector.Root(resource, id.Layout(), nil).Select(parsed, options)
	if err != nil {
		t.Fatal(err)
	}
	return places
}

// documentsIn returns the selectors of the strings that are surely one YAML or JSON document.
func documentsIn(t *testing.T, resource *tree.Node) []string {
	t.Helper()
	var found []string
	for _, place := range selectAll(t, resource, "**", selector.Options{}) {
		if place.Node().Kind() != tree.String || place.Key() == "description" {
			continue
		}
		if inner, err := place.Open(selector.Reading{}); err == nil && inner.Document().Documents() == 1 {
			if format := inner.Document().Format(); format == embedded.JSON || format == embedded.YAML && inner.Node().Size() > 3 {
				found = append(found, place.Path().Words(tree.Public))
			}
		}
	}
	return found
}

// placeAt returns the data at a selector, and the text that holds it.
func placeAt(t *testing.T, doc *manifest.Document, index int, into string) (string, *tree.Node) {
	t.Helper()
	places := selectAll(t, doc.Resources[index], into, selector.Options{OpenEnd: true})
	if len(places) == 0 {
		return "", nil
	}
	if !places[0].InString() {
		return doc.Text, places[0].Node()
	}
	text, err := places[0].Parent().Value()
	if err != nil {
		t.Fatal(err)
	}
	return text.Text(), places[0].Node()
}

func TestJSONPatchSuite(t *testing.T) {
	ran := 0
	for _, file := range []string{"tests.json", "spec_tests.json"} {
		for _, item := range read(t, readFile(t, hosttest.Corpus(t), "suites", file)).All() {
			c := item.Value
			if c.Get("disabled") != nil {
				continue
			}
			// One test adds FOO beside foo, which is a twin to strict.
			entry := "patches:\n- {target: {kind: X}, into: doc, format: json, type: json6902, options: {strict: false}, patch: " + strconv.Quote(treetest.JSON(c.Get("patch"))) + "}"
			got, err := run(entry, "apiVersion: v1\nkind: X\ndoc: "+strconv.Quote(treetest.JSON(c.Get("doc"))))
			want := c.Get("expected")
			if want == nil {
				want = c.Get("doc")
			}
			if (err != nil) != (c.Get("error") != nil) || err == nil && !tree.Equal(read(t, read(t, got).Get("doc").Text()), want) {
				t.Errorf("%s: got %s, %v", treetest.JSON(c), got, err)
			}
			ran++
		}
	}
	if ran == 0 {
		t.Error("the suite is empty")
	}
}

// TestYAMLSuite edits each document of the yaml-test-suite that the parser reads.
func TestYAMLSuite(t *testing.T) {
	ran := 0
	for line := range strings.Lines(readFile(t, hosttest.Corpus(t), "suites", "yaml-test-suite.jsonl")) {
		text := read(t, line).Get("yaml").Text()
		doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
		if err != nil {
			continue
		}
		for seed := range uint64(50) {
			want := treetest.New(seed).Edit(doc.Root())
			if _, err := doc.Rewrite(want); err != nil {
				t.Fatalf("seed %d: %v\ntext %q\nwant %s", seed, err, text, treetest.JSON(want))
			}
		}
		ran++
	}
	if ran < 200 {
		t.Errorf("only %d documents were read", ran)
	}
}
