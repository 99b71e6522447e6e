package delta

import (
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/internal/view"
)

func parse(tb testing.TB, text string) *tree.Node {
	tb.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		tb.Fatal(err)
	}
	return doc.Root()
}

func compareTexts(tb testing.TB, before, after string) *Change {
	tb.Helper()
	return Compare(view.Of(parse(tb, before)), view.Of(parse(tb, after)))
}

// summary names each change that is not divided further.
func summary(c *Change) []string {
	var all []string
	switch {
	case c.Kind == Added:
		all = append(all, "+"+c.New.Path().String())
	case c.Kind == Removed:
		all = append(all, "-"+c.Old.Path().String())
	case c.Kind == Replaced:
		all = append(all, "~"+c.Old.Path().String())
	case c.IsReordered():
		all = append(all, "order "+c.Old.Path().String())
	case c.Kind == InDocument && c.Children[0].Kind == Same:
		all = append(all, "layout "+c.Old.Path().String())
	}
	for _, child := range c.Children {
		all = append(all, summary(child)...)
	}
	return all
}

const (
	service   = "apiVersion: v1\nkind: Service\nspec:\n  ports: "
	configMap = "apiVersion: v1\nkind: ConfigMap\ndata:\n  "
	secret    = "apiVersion: v1\nkind: Secret\n"
)

func TestCompare(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"order of keys and spelling", "{a: 1, b: x}", `{b: "x", a: 0x1}`, ""},
		{"keys", "{a: 1, b: 1}", "{b: 2, c: 1}", "~b; +c; -a"},
		{"quotes that change a type", "{a: no}", `{a: "no"}`, "~a"},
		{"named items", "l: [{name: a, v: 1}, {name: b}]", "l: [{name: b}, {name: c}, {name: a, v: 2}]", "order l; +l.[name=c]; ~l.[name=a].v"},
		{"a port keeps its name", service + "[{name: web, port: 80}]", service + "[{name: web, port: 81}]", "~spec.ports.[name=web].port"},
		{"a port keeps its number", service + "[{name: web, port: 80}]", service + "[{name: www, port: 80}]", "~spec.ports.[name=web].name"},
		{"flags", "l: [--a=1, --b=1]", "l: [--c=1, --b=2]", "+l.[~=--c=.*]; ~l.[~=--b=.*]; -l.[~=--a=.*]"},
		{"one name twice", "l: [{alert: a, level: page, x: 1}, {alert: a, level: mail}]", "l: [{alert: a, level: mail}, {alert: a, level: page, x: 2}]", "order l; ~l.[alert=a].[?level=page].x"},
		{"like items", "l: [{a: x, b: 1, c: 1}]", "l: [{d: y}, {a: x, b: 1, c: 2}]", "+l.[d=y]; ~l.[a=x].c"},
		{"a document", configMap + `a.yaml: "k: 1"`, configMap + `a.yaml: "k: 2"`, "~data.[a.yaml].k"},
		{"a comment", configMap + `a.yaml: "k: 1"`, configMap + `a.yaml: "k: 1 # why"`, "layout data.[a.yaml]"},
		{"JSON against YAML", configMap + `v: '{"a": "x", "b": 2}'`, configMap + `v: "a: x\nb: 3\n"`, "~data.v.b"},
		{"a document that breaks", configMap + `a.yaml: "k: 1"`, configMap + `a.yaml: "k: ["`, "~data.[a.yaml]"},
		{"an empty document", configMap + `a.yaml: ""`, configMap + `a.yaml: "k: 1"`, "+data.[a.yaml].k"},
		{"a repeated key", configMap + `a.yaml: "{k: 1, k: 2}"`, configMap + `a.yaml: "k: 2"`, "~data.[a.yaml].k"},
		{"a name that comes to repeat", configMap + `nginx.conf: "listen 80;"`, configMap + `nginx.conf: "listen 80; listen 81;"`, "+data.[nginx.conf].listen.[=81]"},
		{"a data: URL", `u: 'data:,{"k":1}'`, `u: 'data:,{"k":2}'`, "~u.k"},
		{"its media type", `u: 'data:text/plain,{"k":1}'`, `u: 'data:text/html,{"k":1}'`, "~u"},
		{"another store", secret + "data: {a: b2xk}", secret + "stringData: {a: old}", ""},
		{"the same letters in another store", secret + "data: {a: b2xk}", secret + "stringData: {a: b2xk}", "~data.a"},
	} {
		if got := strings.Join(summary(compareTexts(t, test.before, test.after)), "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// pathOf makes a path of keys and indexes.
func pathOf(steps ...any) selector.Path {
	var path selector.Path
	for _, step := range steps {
		switch step := step.(type) {
		case int:
			path = append(path, selector.ItemStep(step))
		case string:
			path = append(path, selector.KeyStep(step))
		case embedded.Format:
			path[len(path)-1].Opens.Format = step
		}
	}
	return path
}

func TestFollow(t *testing.T) {
	c := compareTexts(t, configMap+`a.yaml: "{jobs: [{name: a, v: 1}, {name: b}], same: {l: [x]}, m: {k: 1}}"
  nginx.conf: "server { listen 80; } location /a { root x; }"
  text: "one\ntwo\n"
  b.json: '{"k": 1}'`, configMap+`a.yaml: "{jobs: [{name: c}, {name: d}, {name: a, v: 2}], same: {l: [x]}, m: 1}"
  nginx.conf: "server { root y; } server { listen 80; } location /b { root y; } location /a { root x; }"
  text: "zero\none\ntwo\n"
  b.json: '{"k": '`)
	for _, test := range []struct {
		path selector.Path
		want string
	}{
		{pathOf("data", "a.yaml", "jobs", 0, "v"), "data.[a.yaml].jobs.[name=a].v at 1, then ."},
		{pathOf("data", "a.yaml", "jobs", 0, "added", "k"), "data.[a.yaml].jobs.[name=a] at 2, then added.k"},
		{pathOf("data", "a.yaml", "jobs", 1, "name"), "lost data.[a.yaml].jobs.[name=b], then name"},
		{pathOf("data", "a.yaml", "same", "l", 0), "data.[a.yaml].same.l.[=x] at 0, then ."},
		{pathOf("data", "a.yaml", "m", "k"), "lost data.[a.yaml].m.k, then ."},
		{pathOf("data", "nginx.conf", "server", "listen"), "data.[nginx.conf].server.[listen=80].listen at 0, then ."},
		{pathOf("data", "nginx.conf", "location", "root"), "data.[nginx.conf].location.[@=/a].root at 1, then ."},
		{pathOf("data", "text", embedded.Text, 1), "data.text.[=two] at 2, then ."},
		{pathOf("data", "b.json", "k"), "lost data.[b.json], then k"},
	} {
		last, rest := c.Follow(test.path)
		var got string
		if last.Kind == Removed {
			got = fmt.Sprintf("lost %s, then %s", last.Old.Path(), rest)
		} else {
			got = fmt.Sprintf("%s at %d, then %s", last.New.Path(), last.New.Index(), rest)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.path, got, test.want)
		}
	}
}

func TestLikeness(t *testing.T) {
	before := ContentOf(view.Of(parse(t, `{name: a, l: [x, y], json: '{"k": 1}', empty: {}}`)))
	after := ContentOf(view.Of(parse(t, `{name: b, l: [y, x], json: '{ "k" : 1 }', empty: {}}`)))
	if shared, likeness := before.shared(after), before.likeness(after); shared != 3 || likeness != 0.75 {
		t.Errorf("got %d shared and a likeness of %v, want 3 and 0.75", shared, likeness)
	}
}

// An independent library must get the new version from the operations, and each Old must be where its Path says.
func TestOperationsGiveTheNewVersion(t *testing.T) {
	sample := parse(t, "{l: [{name: a, args: [--x=1, -v]}, {name: b}, {k: 1, j: 2}, {k: 1, j: 2}], n: [[1, 2], [3], 4, 4]}")
	for seed := range uint64(500) {
		random := treetest.New(seed)
		value := sample
		for range 1 + random.IntN(6) {
			value = random.Edit(value)
		}
		before, after := tree.NewMapping().Set("spec", sample), tree.NewMapping().Set("spec", value)
		var tests, edits []*tree.Node
		for _, op := range Compare(view.Raw(before), view.Raw(after)).Operations() {
			fields := tree.NewMapping().Set("path", tree.NewString(op.Path))
			if op.Old != nil && !strings.Contains(treetest.JSON(op.Old.Value()), "null") {
				tests = append(tests, fields.Set("op", tree.NewString("test")).Set("value", op.Old.Value()))
			}
			edits = append(edits, fields.Set("op", tree.NewString(op.Op)).Set("value", op.New.Value()))
		}
		text := treetest.JSON(tree.NewList(append(tests, edits...)...))
		operations, err := jsonpatch.DecodePatch([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := operations.Apply([]byte(treetest.JSON(before)))
		if err != nil || !tree.Equal(parse(t, string(got)), after) {
			t.Fatalf("seed %d: got %s, %v\nwant %s\nfrom %s", seed, got, err, treetest.JSON(after), text)
		}
	}
}

// Ten times the items should take about ten times as long.
func BenchmarkCompareLongList(b *testing.B) {
	for _, item := range []string{"- {name: n%d, v: %d}\n", "- {a: 1, b: x%d, v: %d}\n"} {
		for _, count := range []int{2_000, 20_000} {
			var before, after strings.Builder
			for i := range count {
				fmt.Fprintf(&before, item, i, 1)
				fmt.Fprintf(&after, item, i, 2)
			}
			first, second := parse(b, before.String()), parse(b, after.String())
			b.Run(fmt.Sprintf("named=%t/%d", strings.Contains(item, "name"), count), func(b *testing.B) {
				for b.Loop() {
					Compare(view.Of(first), view.Of(second))
				}
			})
		}
	}
}
