package embedded_test

import (
	"encoding/json"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	otheryaml "go.yaml.in/yaml/v2"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var rounds = flag.Uint64("rounds", 1500, "how many generated documents each property test takes")

// generated calls check with documents of mixed styles, in both formats.
func generated(t *testing.T, aliases bool, check func(d treetest.Generator, text string, doc *embedded.Document)) {
	t.Helper()
	for seed := range *rounds {
		d := treetest.New(seed)
		text, format := d.YAML(aliases && seed%2 == 0), embedded.YAML
		if seed%4 == 3 {
			text, format = d.JSON(seed%8 == 3), embedded.JSON
		}
		doc, err := embedded.Open(text, embedded.Options{Format: format})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if check(d, text, doc); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func mustRewrite(t *testing.T, text string, doc *embedded.Document, want *tree.Node) string {
	t.Helper()
	got, err := doc.Rewrite(want)
	if err != nil {
		t.Errorf("%v\ntext %q\nmade %q\nwant %s", err, text, doc.Unchecked(want), treetest.JSON(want))
	}
	return got
}

func TestNoChangeMeansTheSameBytes(t *testing.T) {
	generated(t, true, func(_ treetest.Generator, text string, doc *embedded.Document) {
		if got := mustRewrite(t, text, doc, treetest.Clone(doc.Root())); got != text {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// otherParser reads text with a library that the readers do not use, into the
// types of encoding/json. It reports false for JSON with allowances.
func otherParser(text string, format embedded.Format) (any, bool) {
	var data any
	text = strings.TrimPrefix(text, "\uFEFF")
	if format == embedded.JSON {
		err := json.Unmarshal([]byte(text), &data)
		return data, err == nil
	}
	err := otheryaml.Unmarshal([]byte(text), &data)
	return asJSONTypes(data), err == nil
}

func asJSONTypes(data any) any {
	switch data := data.(type) {
	case int:
		return float64(data)
	case []any:
		for i, item := range data {
			data[i] = asJSONTypes(item)
		}
	case map[any]any:
		entries := map[string]any{}
		for key, value := range data {
			name, _ := key.(string) // A key that was read as something else shows as a difference.
			entries[name] = asJSONTypes(value)
		}
		return entries
	}
	return data
}

func TestAnotherParserReadsTheIntendedData(t *testing.T) {
	generated(t, true, func(d treetest.Generator, text string, doc *embedded.Document) {
		want := doc.Root()
		for range 1 + d.IntN(4) {
			want = d.Edit(want)
		}
		result := mustRewrite(t, text, doc, want)
		if _, readable := otherParser(text, doc.Format()); !readable || t.Failed() {
			return
		}
		intended, _ := otherParser(treetest.JSON(want), embedded.JSON)
		if got, ok := otherParser(result, doc.Format()); !ok || !reflect.DeepEqual(got, intended) {
			t.Errorf("text %q\nresult %q\nreads as %#v\nwant %#v", text, result, got, intended)
		}
	})
}

func editAt(n *tree.Node, path []string, change func(parent *tree.Node, i int) *tree.Node) *tree.Node {
	i := slices.Index(n.Keys(), path[0])
	if n.Kind() == tree.List {
		i = int(path[0][0] - '0')
	}
	if len(path) == 1 {
		return change(n, i)
	}
	return n.Replace(i, editAt(n.Child(i).Value, path[1:], change))
}

func TestBytesOutsideTheEditStay(t *testing.T) {
	word := tree.NewString("XYZ")
	generated(t, false, func(d treetest.Generator, text string, doc *embedded.Document) {
		path := d.Path(doc.Root())
		if path == nil {
			return
		}
		var old *tree.Node
		siblings := 0
		replaced := mustRewrite(t, text, doc, editAt(doc.Root(), path, func(parent *tree.Node, i int) *tree.Node {
			old, siblings = parent.Child(i).Value, parent.Len()-1
			return parent.Replace(i, word)
		}))
		if gone, come := treetest.Difference(text, replaced); old.Kind().IsScalar() && !strings.ContainsAny(old.Text(), " \n") &&
			(strings.Trim(come, ` "'`) != "XYZ" || strings.ContainsAny(gone, "#\n,:")) {
			t.Errorf("replacing %v in %q made %q of %q", path, text, come, gone)
		}

		added := mustRewrite(t, text, doc, editAt(doc.Root(), path, func(parent *tree.Node, i int) *tree.Node {
			return parent.Insert(i, tree.Child{Key: map[tree.Kind]string{tree.Mapping: "NEW"}[parent.Kind()], Value: word})
		}))
		if !treetest.IsWithin(strings.ReplaceAll(text, "+", ""), added) || len(added) > len(text)+40 {
			t.Errorf("adding at %v in %q gave %q", path, text, added)
		}

		removed := mustRewrite(t, text, doc, editAt(doc.Root(), path, (*tree.Node).Remove))
		if siblings > 0 && !treetest.IsWithin(removed, text) {
			t.Errorf("removing %v from %q gave %q", path, text, removed)
		}
	})
}

func TestAnyTextThatParsesTakesAnyEdit(t *testing.T) {
	parsed := uint64(0)
	for seed := range 20 * *rounds {
		d := treetest.New(seed)
		text := d.Soup()
		if doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML}); err == nil {
			parsed++
			if mustRewrite(t, text, doc, d.Edit(doc.Root())); t.Failed() {
				t.Fatalf("seed %d", seed)
			}
		}
	}
	if parsed < *rounds {
		t.Errorf("only %d texts parsed", parsed)
	}
}
