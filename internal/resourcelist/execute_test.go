package resourcelist_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/resourcelist"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/transformer"
)

const (
	head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	item = `- apiVersion: v1 # a comment
  kind: ConfigMap
  metadata:
    name: a
    namespace: "n"
  data:
    a.yaml: 'k: 1'
`
	config = `functionConfig:
  apiVersion: inlay.fn/v1
  kind: Inlay
  metadata: {name: prod}
  patches:
  - target: {name: a}
    set:
      data.[a.yaml].k: 2
`
	list = head + item + config
)

func execute(input string) (string, error) {
	return resourcelist.Execute(transformer.Processor{}, manifest.File{Name: manifest.Stdin, Text: input})
}

func patched(input string) string { return strings.Replace(input, "k: 1", "k: 2", 1) }

func wantAnswer(t *testing.T, input, want string) {
	t.Helper()
	if got, err := execute(input); err != nil || got != want {
		t.Errorf("%v\n got %q\nwant %q", err, got, want)
	}
}

func read(t *testing.T, text string) *tree.Node {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML, Manifest: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc.Root()
}

func TestAListAsPeopleSaveIt(t *testing.T) {
	for name, input := range map[string]string{
		"clean":               list,
		"a trailing ---":      list + "---\n",
		"markers all around":  "---\n---\n" + list + "...\n---\n# the end\n",
		"CRLF":                strings.ReplaceAll("---\n"+list+"---\n", "\n", "\r\n"),
		"a BOM":               "\uFEFF" + list,
		"a BOM and a marker":  "\uFEFF---\n" + list,
		"no last newline":     strings.TrimSuffix(list, "\n"),
		"blank lines":         "\n\n" + list + "\n\n",
		"a marker on line 2":  "\n---\n" + list,
		"a directive for 1.1": "%YAML 1.1\n---\n" + list,
	} {
		t.Run(name, func(t *testing.T) { wantAnswer(t, input, patched(list)) })
	}
}

// Each of these the framework would change or refuse.
func TestItemsComeBackByteForByte(t *testing.T) {
	for name, other := range map[string]string{
		"empty annotations":       "- {kind: X, metadata: {name: b, annotations: {}}}\n",
		"null annotations":        "- {kind: X, metadata: {name: b, annotations: null}}\n",
		"empty metadata":          "- {kind: X, metadata: {}}\n",
		"metadata that is a list": "- {kind: Secret, metadata: [swordfish]}\n",
		"no mappings":             "- swordfish\n- [1, 2, 3]\n- null\n",
		"twins that differ":       "- {kind: X, metadata: {annotations: {config.kubernetes.io/path: a, internal.config.kubernetes.io/path: b}}}\n",
		"twins that are missing": "- {kind: X, metadata: {annotations: {config.kubernetes.io/index: '1'}}}\n" +
			"- {kind: X, metadata: {annotations: {internal.config.kubernetes.io/id: '2'}}}\n",
		"shared annotations":       "- {kind: X, metadata: {name: b, annotations: &a {k: v}}, spec: {annotations: *a}}\n",
		"metadata that's an alias": "- {kind: X, spec: &m {name: b}, metadata: *m}\n",
		"a merge key":              "- kind: X\n  <<: {metadata: {name: b}}\n",
	} {
		t.Run(name, func(t *testing.T) { wantAnswer(t, head+item+other+config, patched(head+item+other+config)) })
	}
}

func TestAPatchMaySetAHostsAnnotation(t *testing.T) {
	const entry = "  - target: {name: a}\n    patch: |\n      metadata:\n        annotations:\n          config.kubernetes.io/path: b.yaml\n"
	want := strings.Replace(patched(list), "  data:\n", "    annotations:\n      config.kubernetes.io/path: b.yaml\n  data:\n", 1)
	wantAnswer(t, list+entry, want+entry)
}

// Here the layout may change, both in the item that is patched and in one that is not.
func TestNoValueChanges(t *testing.T) {
	for name, fields := range map[string]string{
		"a folded block":      "  s: >\n    one\n      two\n    three\n",
		"a leading tab":       "  s: |2\n    \tx\n",
		"a leading line":      "  s: |\n\n    x\n",
		"a leading space":     "  s:\n  - |2\n     x\n",
		"kept line breaks":    "  s: |+\n    x\n\n",
		"a null in brackets":  "  s: {a: , b: [{c: }]}\n",
		"a null brought in":   "  s: &s\n    a:\n  t: [*s]\n",
		"words and numbers":   "  s: [no, 'no', 0644, 1.10, 1e3, 0x1F, ~, '', 2001-01-01, !x y, !!binary aGk=]\n",
		"colons in brackets":  "  s: [22:22, 'a:b', http://x]\n",
		"escapes":             `  s: "\e\0\x85\u2028\uFEFF\U0001F600\r\n \t"` + "\n",
		"a raw U+FEFF":        "  s: \"" + strings.Repeat("\uFEFF", 2000) + "\"\n  t: no\n",
		"comments in the way": "  s: # one\n    []\n  t: # two\n    {a: 1}\n  u: &u # three\n    v: 1\n  w: [ # four\n    1, # five\n    2]\n  x: # six\n    &x\n    y: 1\n",
		"a long key":          "  ? " + strings.Repeat("k", 2000) + "\n  : 1\n",
	} {
		t.Run(name, func(t *testing.T) {
			input := head + item + fields + "- kind: X\n  metadata: {name: b}\n" + fields + config
			if got, err := execute(input); err != nil || !tree.Equal(read(t, got), read(t, patched(input))) {
				t.Errorf("%v\n%s", err, got)
			}
		})
	}
}

func TestAliasesAcrossItems(t *testing.T) {
	for name, input := range map[string]string{
		"of a value that is patched": head + strings.Replace(item, "data:\n    a", "data: &d\n    a", 1) + "- {kind: X, s: *d}\n" + config,
		"of the config":              "kind: ResourceList\n" + config + "  params: &p {a: b}\nitems:\n" + item + "  s: *p\n",
		"in the config":              head + item + "  s: &p {a: b}\n" + config + "  params: *p\n",
		"with a namesake":            head + item + "  s: &outer [&a 1]\n- {kind: X, s: [&a 2, *outer, *a]}\n" + config,
	} {
		t.Run(name, func(t *testing.T) {
			want := read(t, input).Get("items")
			first := want.Child(0)
			first.Value = first.Value.Set("data", read(t, "a.yaml: 'k: 2'"))
			want = want.WithChildren(append([]tree.Child{first}, want.Children()[1:]...))
			if got, err := execute(input); err != nil || !tree.Equal(read(t, got).Get("items"), want) {
				t.Errorf("%v\n%s", err, got)
			}
		})
	}
}

func TestRealManifestsKeepTheirData(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(hosttest.Corpus(t), "manifests", "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no manifests: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		input := head + item
		for _, doc := range embedded.Split(strings.TrimPrefix(string(text), "\uFEFF")) {
			input += "-\n"
			for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(doc, "---"), "\n") + "\n") {
				input += "  " + line
			}
		}
		input += config
		if got, err := execute(input); err != nil || !tree.Equal(read(t, got), read(t, patched(input))) {
			t.Errorf("%s changes, or gives the error %v", file, err)
		}
	}
}

func TestJSONIsAnsweredInJSON(t *testing.T) {
	const (
		start  = `{"apiVersion":"config.kubernetes.io\/v1","kind":"ResourceList","items":[`
		first  = `{"apiVersion":"v1","kind":"X","metadata":{"name":"x","annotations":{}},"s":"k: 1\/ # \ud83d\ude00 \u00e9"}`
		second = `{"apiVersion":"v1","kind":"Y","metadata":{"name":"y"},"n":[1e3,1E+2,-0,1.10,1e400,123456789012345678901234567890,"no","\ud83d","\u007f\u0085",null,{}],"<<":{"a":"\/"}}`
	)
	with := func(fields string) string {
		return `],"functionConfig":{"apiVersion":"v1","kind":"ConfigMap","data":{` + fields + `}}}`
	}
	set, remove := with(`"kind":"X","set":"s.k: 2/"`), with(`"kind":"X","patch":"$patch: delete"`)
	for _, before := range []string{"", "\uFEFF", "\r\n\t"} {
		input := before + start + first + ",\r\n\t" + second + set + "\r\n"
		wantAnswer(t, input, patched(input))
	}
	wantAnswer(t, start+first+","+second+remove, start+second+remove)

	input := start + second + set
	const message = `ConfigMap\n  no resource matches the target {kind: X}\n  the kinds in the input are: Y`
	want := strings.TrimSuffix(input, "}") + `,"results":[{"message":"` + message + `","severity":"error"}]}`
	if got, err := execute(input); err == nil || got != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

const earlier = "results:\n- message: from an earlier function\n  file: {path: a.yaml, index: 0}\n  unknown: field\n"

func TestResultsThatCameInGoOutAgain(t *testing.T) {
	wantAnswer(t, list+earlier, patched(list)+earlier)
}

func TestAFailureReturnsTheItemsAsTheyCame(t *testing.T) {
	const (
		misfit  = list + "  - {target: {name: a}, into: 'data.[a.yaml].x', patch: 'k: 2'}\n"
		message = "Inlay prod, entry 2: ConfigMap n/a: data.[a.yaml]\n  there is no key x\n  the keys are: k"
		result  = `- message: |-
    Inlay prod, entry 2: ConfigMap n/a: data.[a.yaml]
      there is no key x
      the keys are: k
  severity: error
  resourceRef:
    apiVersion: v1
    kind: ConfigMap
    name: a
    namespace: "n"
  field:
    path: data.[a.yaml]
`
	)
	for input, want := range map[string]string{
		misfit:                     misfit + "results:\n" + result,
		misfit + "results: null\n": misfit + "results:\n" + result,
		misfit + earlier:           misfit + earlier + result,
	} {
		if got, err := execute(input); err == nil || err.Error() != message || got != want {
			t.Errorf("%v\n got %s\nwant %s", err, got, want)
		}
	}
}

func TestInputThatIsRefused(t *testing.T) {
	const hint = "\n  to patch plain manifests, use: inlay patch -c CONFIG"
	bomb := "  l0: &l0 [x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("  l%d: &l%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	for input, want := range map[string]string{
		"":                             "the function takes a ResourceList on stdin, and the input is empty" + hint,
		"# nothing\n---\n":             "the function takes a ResourceList on stdin, and the input is empty" + hint,
		"apiVersion: v1\nkind: Pod\n":  "the function takes one ResourceList, and the input is something else" + hint,
		"kind: List\nitems: []\n":      "the function takes one ResourceList, and the input is something else" + hint,
		list + "---\n" + list:          "the function takes one ResourceList, and the input is something else" + hint,
		"kind: ResourceList\nitems: 1": "the ResourceList's items are a number, and must be a list",
		"kind: ResourceList\n":         "the ResourceList has no items",
		head + item + bomb + config:    "stdin\n  aliases would produce more than the limit of 1,000,000 nodes",

		head + "- kind: Secret\n  stringData: {a: *swordfish}\n": "stdin\n  not valid YAML at line 5: an alias of an unknown anchor",
	} {
		if got, err := execute(input); err == nil || err.Error() != want || got != "" {
			t.Errorf("%q gives %q and %v", input, got, err)
		}
	}
}

// The framework visits these two mappings in quadratic time, so they must go in envelopes.
func TestWideMappings(t *testing.T) {
	var keys strings.Builder
	for i := range 2_000 {
		fmt.Fprintf(&keys, "      k%d: v\n", i)
	}
	for _, field := range []string{"labels", "annotations"} {
		input := head + item + "- kind: X\n  metadata:\n    " + field + ":\n" + keys.String() + config
		if got, err := execute(input); err != nil || got != patched(input) {
			t.Errorf("wide %s change, or give the error %v", field, err)
		}
	}
}

func TestAnyStringSurvives(t *testing.T) {
	for seed := range uint64(300) {
		d := treetest.New(seed)
		value := strconv.QuoteToASCII(d.Text() + d.Text())
		input := head + item + "  s: " + value + "\n" + config + treetest.Pick(d, "", earlier)
		if got, err := execute(input); err != nil || !tree.Equal(read(t, got), read(t, patched(input))) {
			t.Fatalf("%s: %v\n%s", value, err, got)
		}
	}
}

func TestAListThatWouldExhaustMemoryIsRefused(t *testing.T) {
	input := `{"kind": "ResourceList", "items": [` + strings.Repeat("[],", 750_000) + "[]]}"
	const want = "the ResourceList is larger than the function's limit of 1,500,000 values, which is about 20 MB of manifests\n" +
		"  inlay patch -c CONFIG takes plain manifests of up to 256 MiB"
	if got, err := execute(input); fmt.Sprint(err) != want || got != "" {
		t.Errorf("%d bytes of output, and the error %v", len(got), err)
	}
}
