package manifest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

const identity = "apiVersion: v1\nkind: K\nmetadata:\n  name: a\n"

// editNamed makes random edits below the named keys, or adds or removes one of
// them. The same seed edits a whole and a partial root alike.
func editNamed(seed uint64, root *tree.Node, keys []string) *tree.Node {
	d := treetest.New(seed)
	for range 1 + d.IntN(3) {
		key := treetest.Pick(d, keys...)
		switch old, choice := root.Get(key), d.IntN(12); {
		case choice == 0:
			root = root.Set(key, nil)
		case choice == 1:
			root = root.Set(key, root.Get(treetest.Pick(d, keys...)))
		case old == nil:
			root = root.Set(key, d.Value(2))
		default:
			root = root.Set(key, d.Edit(old))
		}
	}
	return root
}

// lines lists the line of each value.
func lines(n *tree.Node) []int {
	all := []int{n.Line()}
	for _, child := range n.All() {
		all = append(all, lines(child.Value)...)
	}
	return all
}

// comparePaths holds OpenOnly to what Open gives, and reports whether it skipped anything.
func comparePaths(t *testing.T, text string, keys []string, seed uint64) bool {
	t.Helper()
	part := manifest.Part{Text: text, LinesBefore: 7}
	whole, err := part.Open()
	if err != nil || whole.Root().Size() > 100_000 {
		_, _ = part.OpenOnly(keys) // It need not see an error in what it skips, but must not panic.
		return false
	}
	partial, err := part.OpenOnly(keys)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	if !partial.IsPartial() {
		return false
	}
	keys = append([]string{"metadata"}, keys...)
	named := tree.NewMapping(slices.DeleteFunc(whole.Root().Children(), func(c tree.Child) bool {
		return c.Key != "apiVersion" && c.Key != "kind" && !slices.Contains(keys, c.Key)
	})...)
	if !tree.Equal(partial.Root(), named) || !slices.Equal(lines(partial.Root())[1:], lines(named)[1:]) {
		t.Fatalf("%q reads as %s, and not %s", text, treetest.JSON(partial.Root()), treetest.JSON(named))
	}
	want, wantErr := whole.Rewrite(editNamed(seed, whole.Root(), keys))
	got, gotErr := partial.Rewrite(editNamed(seed, partial.Root(), keys))
	if got != want || treetest.Unmasked(gotErr) != treetest.Unmasked(wantErr) {
		t.Fatalf("seed %d, keys %q of %q\n got %q, %v\nwant %q, %v", seed, keys, text, got, gotErr, want, wantErr)
	}
	return true
}

func TestOpenOnlyAgreesWithOpenOnGeneratedDocuments(t *testing.T) {
	skipped := 0
	for seed := range uint64(6000) {
		d := treetest.New(seed)
		text := d.Resource(seed%3 == 0)
		if seed%3 == 1 {
			text = "spec: " + d.Soup() + "\n" + identity + "data: " + d.Soup() + "\n"
		}
		if comparePaths(t, text, []string{"spec", "data", "absent"}[d.IntN(3):][:1], seed) {
			skipped++
		}
	}
	if skipped < 2000 {
		t.Errorf("only %d documents were read in part, so little was compared", skipped)
	}
}

func corpusParts(tb testing.TB) []manifest.Part {
	tb.Helper()
	files, _ := filepath.Glob(filepath.Join(hosttest.Corpus(tb), "manifests", "*.yaml"))
	var all []manifest.Part
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		parts, err := manifest.Split(manifest.File{Name: file, Text: string(text)})
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, parts...)
	}
	return all
}

func TestOpenOnlyAgreesWithOpenOnTheCorpus(t *testing.T) {
	skipped := uint64(0)
	for _, part := range corpusParts(t) {
		for _, keys := range [][]string{nil, {"spec"}, {"data", "status"}} {
			if comparePaths(t, part.Text, keys, skipped) {
				skipped++
			}
		}
	}
	if skipped < 100 {
		t.Errorf("only %d documents were read in part", skipped)
	}
}

var partialCases = []struct {
	name, text string
	partial    bool
}{
	{"a spec", identity + "spec:\n  a: 1\n", true},
	{"Windows line ends and a byte order mark", "\uFEFF" + strings.ReplaceAll("---\ndata:\n  a: |\n    it's\n"+identity, "\n", "\r\n"), true},
	{"a key inside quotes", "data: \"x\nmetadata: {name: b}\"\n" + identity, true},
	{"a key inside brackets", identity + "data: {a: 1,\nmetadata: {name: b}}\n", true},
	{"a quote in a bare string", "data: x\n  'y\n" + identity + "spec: z'\n", true},
	{"a repeated key", identity + "spec: 1\nmetadata: {}\n", true},
	{"anchors in what is skipped", identity + "spec: &a 1\nstatus: *a\n", true},
	{"nothing to skip", identity, false},
	{"an anchor", identity + "  uid: &a x\nspec: *a\n", false},
	{"an alias", "spec: &a x\n" + identity + "  uid: *a\n", false},
	{"a merge key", identity + "<<: {spec: 1}\nstatus: 1\n", false},
	{"a quoted key", identity + "\"spec\": 1\n", false},
	{"a directive", "%YAML 1.1\n---\n" + identity + "spec: 1\n", false},
	{"a list of resources", "apiVersion: v1\nkind: List\nmetadata: {name: a}\nitems: []\n", false},
	{"JSON", `{"apiVersion": "v1", "kind": "K", "metadata": {"name": "a"}, "spec": 1}`, false},
}

func TestWhatOpenOnlySkips(t *testing.T) {
	for _, c := range partialCases {
		for seed := range uint64(20) {
			if partial := comparePaths(t, c.text, nil, seed); partial != c.partial {
				t.Fatalf("%s: partial is %v", c.name, partial)
			}
		}
	}
}

func TestOpenOnlyNamesTheLineOfAnError(t *testing.T) {
	_, err := manifest.Part{Text: "spec:\n  a: 1\n" + identity + "  b: c: d\n", File: "f.yaml", LinesBefore: 10}.OpenOnly(nil)
	want := "f.yaml\n  not valid YAML at line 17: mapping values are not allowed in this context\n  the line reads: b: c: d"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAKeyThatWasNotNamedCannotBeAdded(t *testing.T) {
	doc, err := manifest.Part{Text: identity + "spec: 1\n"}.OpenOnly(nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = doc.Rewrite(doc.Root().Set("spec", tree.NewString("x")))
	if want := "K a\n  the key spec is not among those of the document that were read"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAFileOfTooManyDocumentsIsRefused(t *testing.T) {
	_, err := manifest.Split(manifest.File{Name: "f.yaml", Text: strings.Repeat("---\n", 5_000_002)})
	if want := "f.yaml\n  the file has more than the limit of 5 million documents"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func FuzzOpenOnly(f *testing.F) {
	for i, c := range partialCases {
		f.Add(c.text, uint64(i))
		f.Add(treetest.New(uint64(i)).Resource(false), uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) { comparePaths(t, text, []string{"spec"}, seed) })
}
