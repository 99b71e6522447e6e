package upgrade

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/selector"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reviewed reviews entries for the resource R a, given its two specs. It returns the findings without their titles.
func reviewed(t *testing.T, old, now string, options preview.Options, entries ...string) string {
	t.Helper()
	text := "apiVersion: inlay.fn/v1\nkind: Inlay\npatches:\n"
	for _, entry := range entries {
		text += "- {target: {name: a}, " + entry + "}\n"
	}
	input := func(spec string) Input {
		file := manifest.File{Name: "render.yaml", Text: "{apiVersion: x/v1, kind: R, metadata: {name: a}, spec: " + spec + "}\n"}
		return Input{must(delta.NewSide([]manifest.File{file})), must(config.Parse(text, config.Origin{Name: "c"}))}
	}
	out, _, err := Review(input(old), input(now), options)
	if err != nil {
		t.Fatal(err)
	}
	var findings string
	for line := range strings.Lines(out.Text) {
		if line != "\n" && !strings.HasSuffix(line, ":\n") {
			findings += line
		}
	}
	return findings
}

func overrides(place, old, now, entry string) string {
	return "c:4: R a: " + place + "\n  old:   " + old + "\n  new:   " + now + "\n  entry: " + entry + "\n"
}

func TestReview(t *testing.T) {
	const ab, ba = "[{name: a, v: 1}, {name: b, v: 2}]", "[{name: b, v: 2}, {name: a, v: 1}]"
	for name, c := range map[string]struct{ old, now, entry, want string }{
		"a neighbour changes":                     {"{a: 1, b: 1}", "{a: 1, b: 2}", "set: {spec.a: 5}", ""},
		"the entry held upstream's old value":     {"{a: 1}", "{a: 2}", "set: {spec.a: 1}", overrides("spec.a", "1", "2", "1")},
		"only the type changes":                   {"{a: 1}", `{a: "1"}`, "set: {spec.a: 5}", overrides("spec.a", "1", `"1"`, "5")},
		"upstream adds the entry's key":           {"{}", "{a: 2}", "set: {spec.a: 5}", overrides("spec.a", "(absent)", "2", "5")},
		"upstream drops the entry's key":          {"{a: 2}", "{}", "set: {spec.a: 5}", overrides("spec.a", "2", "(absent)", "5")},
		"both add the parent":                     {"{}", "{a: {y: 1}}", "patch: {spec: {a: {$patch: add, x: 1}}}", ""},
		"upstream changes what the entry removes": {"{a: 1}", "{a: 2}", "patch: {spec: {a: null}}", overrides("spec.a", "1", "2", "(absent)")},
		"items move":                              {ab, ba, "set: {'spec.[name=a].v': 5}", ""},
		"an appended item is about no other":      {ab, "[x]", "patch: [{op: add, path: /spec/-, value: y}]", ""},
		"a wildcard reaches a new item":           {"[{name: a, v: 1}]", ab, "set: {spec.*.v: 5}", ""},
		"a flag changes": {
			"[--a=1, --b=1]", "[--c, --a=2, --b=2]", "mergeKeys: {spec: '='}, patch: {spec: [--b=5]}",
			overrides("spec.[~=--b=.*]", `"--b=1"`, `"--b=2"`, `"--b=5"`),
		},
		"a replaced list drops upstream's new item": {"[a]", "[a, b]", "set: {spec: [a]}", overrides("spec.[=b]", "(absent)", `"b"`, "(absent)")},
		"a line of a replaced text changes": {
			`"a b\nc d\n"`, `"a b\nc e\n"`, "set: {spec: x}", "c:4: R a: spec\n  at line 2\n  old:   \"c d\"\n  new:   \"c e\"\n  entry: \"x\"\n",
		},
		"a value becomes a Secret": {"1", "{kind: Secret, data: {a: b}}", "set: {spec: 5}", overrides("spec", "***", `{"kind":"Secret","data":{"a":"***"}}`, "***")},
		"an index lands on another item": {
			ab, ba, "set: {spec.0.v: 5}",
			"c:4: R a: spec.0\n  the index lands on another item: it was [name=a], and is [name=b]\n",
		},
		"an index lands on a new flag": {
			"[--a=1]", "[--b=1]", "set: {spec.0: x}",
			"c:4: R a: spec.0\n  the index lands on another item: it was [~=--a=.*], and is [~=--b=.*]\n",
		},
		"an index lands on an item without a name": {
			"[[1], [2]]", "[[0], [1], [2]]", "set: {spec.0: x}", "c:4: R a: spec.0\n  the index lands on another item\n  old:   [1]\n  new:   [0]\n",
		},
		"a flag is made again":     {"[--a=1]", "[]", "mergeKeys: {spec: '='}, patch: {spec: [--a=5]}", "c:4: R a: spec.[~=--a=.*]\n  upstream has removed or renamed it\n"},
		"a wildcard loses an item": {ab, "[{name: a, v: 1}]", "set: {spec.*.v: 5}", "c:4: R a: spec.[name=b]\n  upstream has removed or renamed it\n"},
		"a filter loses an item that stays": {
			ab, "[{name: a, v: 1}, {name: b, v: 9}]", "into: 'spec.[v~=1|2|.*2]', set: {w: 5}",
			"c:4: R a: spec.[name=b]\n  it is still there, and the entry no longer selects it\n",
		},
		"a replacement still works": {"{a: x=1}", "{a: x=2}", "into: spec.*, replace: {text: x=, with: y=}", ""},
		"a replacement loses a match": {
			"{a: x=1 x=2}", "{a: x=1 x~2}", "into: spec.*, replace: {text: x=, with: y=}",
			"c:4: R a: spec.a\n  the matches of the replacement fall from 2 to 1\n  old:   \"x=1 x=2\"\n  new:   \"x=1 x~2\"\n",
		},
		"an entry that fits only the new render": {"{a: 1}", "{a: 2, b: {}}", "set: {spec.a: 5, spec.b.c: 5}", overrides("spec.a", "1", "2", "5")},
		"an entry becomes needless":              {"{a: 1}", "{a: 5}", "set: {spec.a: 5}", "c:4\n  the entry changes the old render, and nothing in the new one\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := reviewed(t, c.old, c.now, preview.Options{}, c.entry); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestAnIndexCountsWhatEarlierEntriesRemove(t *testing.T) {
	got := reviewed(t, "[{name: a}, {name: b, v: 1}]", "[{name: b, v: 2}, {name: a}]", preview.Options{},
		"into: 'spec.[name=a]', patch: '$patch: delete'", "set: {spec.0.v: 5}")
	if want := strings.Replace(overrides("spec.[name=b].v", "1", "2", "5"), "c:4", "c:5", 1); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestIgnoredPlacesAreNoFindings(t *testing.T) {
	options := preview.Options{Ignore: []selector.Selector{must(selector.Parse("spec.a")), must(selector.Parse("spec.l.*.v"))}}
	got := reviewed(t, "{a: 1, b: 1, l: [{name: x, v: 1}, {name: y, v: 1}]}", "{a: 2, b: 2, l: [{name: x, v: 1}]}", options, "set: {spec.a: 5, spec.b: 5, spec.l.*.v: 5}")
	if want := overrides("spec.b", "1", "2", "5"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
