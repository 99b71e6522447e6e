package view

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
)

func resourceOf(t *testing.T, kind, rest string) *tree.Node {
	t.Helper()
	doc, err := embedded.Open("apiVersion: v1\nkind: "+kind+"\nmetadata: {name: a}\n"+rest+"\n", embedded.Options{Manifest: true})
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root()
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// leaves returns the path of each scalar below the identity, with a ! if it is secret.
func leaves(root *tree.Node) []string {
	var all []string
	for n := range Of(root).All() {
		if _, opens := n.Document(); n.Kind().IsScalar() && !opens {
			all = append(all, n.Path().String()+strings.Repeat("!", int(n.SecrecyWithin())))
		}
	}
	return all[3:]
}

func TestWhatIsADocument(t *testing.T) {
	for text, want := range map[string]embedded.Format{
		`{"a": 1}`:                       embedded.JSON,
		`["a"]`:                          embedded.JSON,
		"replicas: 2\n":                  embedded.YAML,
		"- op: add\n  path: /a":          embedded.YAML,
		"a: 1\n---\nb: 2\n":              embedded.YAML,
		"[a]\nb = \"c\"\n":               embedded.TOML,
		"[a]\nb = c d\n":                 embedded.INI,
		"A=1\nB=2\n":                     embedded.Env,
		"a.b=1\nc.d=2\n":                 embedded.Properties,
		encode(`{"a": "in base64"}`):     embedded.JSON,
		"data:,%7B%22a%22:1%7D":          embedded.JSON,
		"server {\n  listen 80;\n}\n":    "nginx",
		"a = 1\nb = [1, 2]\n":            embedded.TOML,
		"#!/bin/sh\nA=1\nB=2\n":          "",
		"{}":                             "",
		"[deprecated]":                   "",
		"{{ .Values.name }}\n":           "",
		"note: one line":                 "",
		"Warning: do not edit\n":         "",
		"It has two uses: this\nOr: not": "",
		"- one point\n- another\n":       "",
		"set -e\nA=1\nB=2\n":             "",
		"QUJDRA==\nRUZHSA==\n":           "",
		encode("two lines\nof text\n"):   "",
	} {
		root, _ := Of(resourceOf(t, "Widget", "spec: "+strconv.Quote(text))).Get("spec").Document()
		var got embedded.Format
		if root != nil {
			got = root.Within().Format()
		}
		if got != want {
			t.Errorf("%q opens as %q, want %q", text, got, want)
		}
	}
}

func TestPathsAndSecrecy(t *testing.T) {
	file := func(key, text string) string { return "stringData: {" + key + ": " + strconv.Quote(text) + "}" }
	secret := "kind: Secret\nmetadata: {name: s}\ndata: {p: Yg==}\n"
	for _, c := range []struct{ name, kind, rest, want string }{
		{"a usual field", "Rules", "rules: [{alert: Up}, {alert: Down, for: 1m}]", "rules.[alert=Up].alert rules.[alert=Down].alert rules.[alert=Down].for"},
		{"two fields", "Rules", "r: [{alert: A, s: x}, {alert: A, s: y}]", "r.[alert=A].[?s=x].alert r.[alert=A].[?s=x].s r.[alert=A].[?s=y].alert r.[alert=A].[?s=y].s"},
		{"no field tells them apart", "Rules", "r: [{a: 1}, {a: 1}]", "r.0.a r.1.a"},
		{"flags and words", "Pod", "args: [run, --v=2, --x=1, --x=2]", "args.[=run] args.[~=--v=.*] args.[=--x=1] args.[=--x=2]"},
		{"a port's name wins", "Service", "spec: {ports: [{port: 1, name: a}, {port: 2}]}", "spec.ports.[name=a].port spec.ports.[name=a].name spec.ports.[port=2].port"},
		{"a document is no name", "Widget", `l: ['{"a": 1}']`, "l.0.a"},
		{"one labelled block", "ConfigMap", `data: {nginx.conf: "location /a {\n  content_by_lua_block {\n  ngx.exit(204)\n}\n}\n"}`,
			"data.[nginx.conf].location.[@=/a].@ data.[nginx.conf].location.[@=/a].content_by_lua_block"},
		{"stringData hides data", "Secret", "data: {a: Yg==, b: Yg==}\nstringData: {a: c}", "data.b! stringData.a!"},
		{"an item of a Secret", "Secret", file("a.json", `{"users": [{"name": "swordfish"}]}`), "stringData.[a.json].users.0.name!"},
		{"a SecretList", "SecretList", "items: [{stringData: {p: x}}]", "items.0.stringData.p!"},
		{"a Secret in a list", "Bundle", "items: [{kind: Secret, type: t, metadata: {name: s}, data: {p: x}}]",
			"items.[metadata.name=s].kind items.[metadata.name=s].type! items.[metadata.name=s].metadata.name items.[metadata.name=s].data.p!"},
		{"a reference", "Widget", "ref: {kind: Secret, name: s}", "ref.kind ref.name"},
		{"a Secret in a string", "Widget", "v: " + encode(secret), "v.kind v.metadata.name v.data.p!"},
		{"a Secret in a script", "Widget", "v: " + strconv.Quote("#!/bin/sh\ncat <<EOF\n"+secret+"EOF\n"), "v!"},
		{"no --- before a Secret", "Widget", "v: " + strconv.Quote("kind: A\nkind: Secret\ndata: {p: x}\n"), "v.kind v.kind v.data.p!"},
		{"a piece of a value", "Secret", file("a.yaml", `{p: a,b, empty: ""}`), "stringData.[a.yaml].p! stringData.[a.yaml].___! stringData.[a.yaml].empty!"},
		{"the end of some base64", "Secret", file("a.properties", "c=AAAA\nQUJD==\n"), "stringData.[a.properties].c! stringData.[a.properties].___!"},
		{"directives", "Secret", file("redis.conf", "requirepass swordfish\n"), "stringData.[redis.conf].requirepass!"},
		{"words that are no directives", "Secret", file("words.conf", "correct horse\nbattery staple\n"), "stringData.[words.conf].___!! stringData.[words.conf].___!!"},
		{"a table", "Secret", file("nginx.conf", "map $a $b {\n  swordfish 1;\n}\n"), "stringData.[nginx.conf].___.0.___!! stringData.[nginx.conf].___.0.___!!"},
	} {
		if got := strings.Join(leaves(resourceOf(t, c.kind, c.rest)), " "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestASecretHasOneStore(t *testing.T) {
	encoded := Of(resourceOf(t, "Secret", "data: {a: "+encode("1")+", b: "+encode("2")+"}"))
	mixed := Of(resourceOf(t, "Secret", "stringData: {b: '2'}\ndata: {a: "+encode("1")+", b: Yg==}"))
	if !tree.Equal(encoded.Value(), mixed.Value()) || mixed.Get("stringData").Get("a").Value().Text() != "1" {
		t.Error("the same files in other stores read differently")
	}
}

func TestFindGoesByName(t *testing.T) {
	jobs := func(list string) *Node { return Of(resourceOf(t, "ConfigMap", "data: {a.yaml: '"+list+"'}")) }
	raw := selector.KeyPath("data", "a.yaml").Append(selector.ItemStep(1), selector.KeyStep("port"))
	named := jobs("[{name: a}, {name: b}]").Name(raw)
	if want := "data.[a.yaml].[name=b].port"; named.String() != want {
		t.Fatalf("got %s, want %s", named, want)
	}
	if found, rest := jobs("[{name: b, port: 1}]").Find(named); len(rest) > 0 || found.Value().Text() != "1" {
		t.Errorf("got %s, and %s is left", found.Path(), rest)
	}
}

// Each node's path, spelled and parsed again, selects that node alone. And the place that it selects is named by that path.
func TestPathsFindTheirNodes(t *testing.T) {
	word := rapid.OneOf(rapid.SampledFrom([]string{"name", "id", "a", "--a=1", "--a=2"}), rapid.StringMatching(`[a0.*\[\]"'\\= /?!~-]{0,4}`))
	var value func(t *rapid.T, depth int) *tree.Node
	value = func(t *rapid.T, depth int) *tree.Node {
		kind := rapid.IntRange(0, min(3, 3*depth)).Draw(t, "kind")
		if kind == 0 {
			return tree.NewString(word.Draw(t, "text"))
		}
		var items []*tree.Node
		mapping := tree.NewMapping()
		for range rapid.IntRange(1, 3).Draw(t, "children") {
			items = append(items, value(t, depth-1))
			mapping = mapping.Set(word.Draw(t, "key"), items[len(items)-1])
		}
		text, _ := embedded.Render(mapping, embedded.JSON)
		return []*tree.Node{mapping, tree.NewList(items...), tree.NewString(text)}[kind-1]
	}
	rapid.Check(t, func(t *rapid.T) {
		root := tree.NewMapping().Set("spec", value(t, 4))
		id, _ := kube.Identify(root)
		for _, n := range slices.Collect(Of(root).All()) {
			if n.IsDocumentRoot() {
				continue
			}
			parsed, err := selector.Parse(n.Path().String())
			if err != nil {
				t.Fatal(err)
			}
			places, _, err := selector.Root(root, id.Layout(), nil).Select(parsed, selector.Options{})
			if err != nil || len(places) != 1 || !tree.Equal(places[0].Node(), n.Stored()) {
				t.Fatalf("%s finds %d places, %v", n.Path(), len(places), err)
			}
			if got := Of(root).NameOf(places[0]); got.String() != n.Path().String() {
				t.Fatalf("%s is named %s", n.Path(), got)
			}
		}
	})
}

func TestMayHideSecret(t *testing.T) {
	manifest := "kind: Secret\ndata: {a: Yg==}\n"
	for text, want := range map[string]bool{
		manifest: true, `{"kind":"Secret"}`: true, `"{\"kind\":\"Secret\"}"`: true, "kind: !!str Secret": true,
		"kind: >-\n  Secret\n": true, "kind: # its kind is\n  Secret\n": true, "kind: SecretList": true, `kind: "S\u0065cret"`: true,
		"a: " + encode(manifest): true, "a: " + encode("# ééééééééééééééé\n"+manifest): true, "a: H4sIAAAAAAAAA8vOzEuxUghOTS5KLeEC": true,
		"a: data:,kind:%20Secret%0A": true, `{"a": "{\"kind\": \"\u005cu0053ecret\"}"}`: true,
		"reads the Secret\n": false, "kind: SealedSecret": false, "description: Secret to read": false, `a: "\u003c\u0060"`: false,
		"preferredDuringSchedulingIgnoredDuringExecution: []": false, "path: /var/run/secrets/k8s/serviceaccount": false,
	} {
		if got := MayHideSecret(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
