package derive

import (
	"encoding/base64"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var seeds = flag.Uint64("seeds", 30, "how many random forks to derive for each format")

// samples has a file's name and text for each format.
var samples = map[embedded.Format][2]string{
	"yaml": {"a.yaml", "# head\nglobal: {interval: 1m}\njobs:\n- name: a\n  args: [--x=1, -v, --y=2]\n  rules:\n  - {action: keep, regex: a}\n" +
		"  - {action: keep, regex: b}\n  - {action: drop, regex: b}\n- name: b\n  inner: |\n    k: v\n    l: [1, 2]\n- name: c\n"},
	"json":       {"a.json", `{"panels": [{"title": "a", "at": {"x": 1}}, {"title": "b", "tags": ["x", "y", "x"]}], "v": 1.50, "n": null}`},
	"toml":       {"a.toml", "top = 1\nlist = [\"a\", \"b\"]\n\n[t]\nx = 1.0\n\n[[run]]\nname = \"a\"\nn = 1\n\n[[run]]\nname = \"b\"\n"},
	"ini":        {"a.ini", "top = 1\n[a]\nx = 1\nplugin = p\nplugin = q\n; why\n[b]\ny = two\n"},
	"properties": {"a.properties", "# why\na.b=1\nc=two words\nd=\n"},
	"env":        {"a.env", "A=1\nB='two words'\nexport C=x\n"},
	"nginx": {"nginx.conf", "user a;\nhttp {\n  server {\n    listen 80;\n    listen 443;\n    location / {\n      allow 10.0.0.0/8;\n      deny all;\n    }\n" +
		"    location /api {\n      gzip on;\n    }\n  }\n}\n"},
	"corefile":   {"Corefile", ".:53 {\n    errors\n    kubernetes cluster.local {\n        pods insecure\n    }\n    cache 30\n}\n"},
	"haproxy":    {"haproxy.cfg", "global\n  maxconn 10\ndefaults\n  timeout connect 5s\n  timeout client 5s\nbackend a\n  server s1 a:1\nbackend b\n  mode tcp\n"},
	"fluentbit":  {"fluent-bit.conf", "[SERVICE]\n    Flush 1\n[INPUT]\n    Name tail\n    Tag a\n[INPUT]\n    Name tail\n    Tag b\n[OUTPUT]\n    Name es\n"},
	"fluentd":    {"fluent.conf", "<source>\n  @type forward\n  port 1\n</source>\n<filter a>\n  @type grep\n</filter>\n<match **>\n  @type stdout\n</match>\n"},
	"apache":     {"httpd.conf", "Listen 80\nListen 443\n<VirtualHost *:80>\n  ServerName a\n  <Directory /x>\n    Require all granted\n  </Directory>\n</VirtualHost>\n"},
	"conf":       {"redis.conf", "port 6379\nsave 900 1\nsave 300 10\n# why\ndir /data\n"},
	"postgresql": {"postgresql.conf", "port = 5432\nlisten_addresses = '*' # why\nwork_mem = 4MB\n"},
	"xml":        {"a.xml", "<a>\n  <level>info</level>\n  <host name=\"x\">\n    <port>1</port>\n  </host>\n  <host name=\"y\"/>\n  <ip>1</ip>\n  <ip>2</ip>\n</a>\n"},
	"hcl":        {"a.hcl", "ui = true\nlist = [\"a\", \"b\"]\nto = var.x\nlistener \"tcp\" {\n  port = 1\n}\nlistener \"udp\" {\n  tags = { a = 1 }\n}\n"},
	"commas":     {"hosts", "a.example,b.example,c.example"},
	"text":       {"run.sh", "#!/bin/sh\nset -e\nfor a in b; do\n  echo $a\ndone\nfor a in c; do\n  echo $a\ndone\nexit 0\n"},
}

// holding returns the manifest of a ConfigMap or a Secret with one file.
func holding(kind, name, text string) string {
	if kind == "Secret" {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: a}\ndata:\n  " + name + ": " + strconv.QuoteToASCII(text) + "\n"
}

// changed returns a text after a few random edits of its data, of those that the format can hold.
func changed(t *testing.T, random treetest.Generator, text string, options embedded.Options) string {
	t.Helper()
	for edits, tries := 1+random.IntN(4), 0; edits > 0 && tries < 100; tries++ {
		doc, err := embedded.Open(text, options)
		if err != nil {
			t.Fatal(err)
		}
		if next, err := doc.Rewrite(random.Edit(doc.Root())); err == nil && next != text {
			text = next
			edits--
		}
	}
	return text
}

// opened returns data with each string that may be a document replaced by that document's data.
func opened(node *tree.Node, key string) *tree.Node {
	if node.Kind() == tree.String {
		for _, format := range []embedded.Format{embedded.FormatOf(key), embedded.Guess(key, node.Text())} {
			doc, err := embedded.Open(node.Text(), embedded.Options{Format: format, Name: key})
			if err == nil && (doc.Root().Len() > 0 || format != "") {
				return tree.NewList(tree.NewString("a document"), opened(doc.Root(), ""))
			}
		}
	}
	children := node.Children()
	for i, child := range children {
		children[i] = child.With(opened(child.Value, child.Key))
	}
	return tree.New(tree.Spec{Kind: node.Kind(), Text: node.Text(), Tag: node.Tag(), Children: children})
}

// dataOf returns the data of each resource of a manifest, by means that do not depend on this package.
func dataOf(t *testing.T, text string) map[string]*tree.Node {
	t.Helper()
	all := map[string]*tree.Node{}
	for _, r := range sideOf(t, "result", text).Resources {
		root, err := r.Open()
		if err != nil {
			t.Fatal(err)
		}
		if r.ID.IsSecret() {
			files := tree.NewMapping()
			for _, file := range root.Get("data").All() {
				decoded, _ := embedded.Decode(file.Value.Text())
				files = files.Set(file.Key, tree.NewString(decoded.Text()))
			}
			for _, file := range root.Get("stringData").All() {
				files = files.Set(file.Key, file.Value)
			}
			root = root.Set("stringData", nil).Set("data", files)
		}
		all[kube.ID{Kind: r.ID.Kind, Namespace: r.ID.Namespace, Name: r.Name}.String()] = opened(root, "")
	}
	return all
}

// checkRoundTrip derives a config, applies it, and wants the fork's data.
func checkRoundTrip(t *testing.T, upstream, fork string, options Options) (config string) {
	t.Helper()
	options.ShowSecrets = true
	result, err := FromResources(sideOf(t, "upstream", upstream), sideOf(t, "fork", fork), options)
	if err != nil {
		t.Fatalf("%v\nupstream:\n%s\nfork:\n%s", err, upstream, fork)
	}
	got := dataOf(t, patched(t, result.Config, upstream))
	for id, want := range dataOf(t, fork) {
		if !tree.Equal(got[id], want) {
			t.Fatalf("%s is\n%s\nwant\n%s\nupstream:\n%s\nconfig:\n%s", id, treetest.JSON(got[id]), treetest.JSON(want), upstream, result.Config)
		}
	}
	return result.Config
}

func sideOf(tb testing.TB, name, text string) *delta.Side {
	tb.Helper()
	side, err := delta.NewSide([]manifest.File{{Name: name, Text: text}})
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return side
}

func patched(t *testing.T, entries, text string) string {
	t.Helper()
	e, err := engine.Compile(config.Parse(entries, config.Origin{Name: "derived"}))
	if err != nil {
		t.Fatalf("%v\n%s", err, entries)
	}
	outcome, err := e.PatchFiles([]manifest.File{{Name: "upstream", Text: text}}, engine.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, entries)
	}
	return strings.Join(outcome.Files[0].Texts, "")
}

func TestRandomForkOfEachFormat(t *testing.T) {
	for _, format := range embedded.Formats() {
		t.Run(string(format), func(t *testing.T) {
			name, sample := samples[format][0], samples[format][1]
			if name == "" {
				t.Fatal("the format has no sample")
			}
			plain := uint64(0)
			for seed := range *seeds {
				random := treetest.New(seed)
				old := sample
				if format == embedded.YAML && random.OneIn(3) {
					old = random.YAML(true)
				}
				want := changed(t, random, old, embedded.Options{Format: format, Name: name})
				kind := treetest.Pick(random, "ConfigMap", "ConfigMap", "Secret")
				options := Options{Expect: random.OneIn(3), Merge: random.OneIn(6)}
				config := checkRoundTrip(t, holding(kind, name, old), holding(kind, name, want), options)
				if !format.Traits().Pieces && strings.Contains(config, "type: diff") {
					plain++
					t.Logf("seed %d:\n%s", seed, config)
				}
			}
			if plain > *seeds/5 {
				t.Errorf("%d of %d configs fall back to a diff", plain, *seeds)
			}
		})
	}
}

func TestRandomForkOfAResource(t *testing.T) {
	const head = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\nspec: "
	sample, err := embedded.Open(samples[embedded.YAML][1], embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range 5 * *seeds {
		random := treetest.New(seed)
		old := treetest.Pick(random, sample.Root(), random.Value(4))
		want := old
		for range 1 + random.IntN(5) {
			want = random.Edit(want)
		}
		texts := []string{treetest.JSON(old), treetest.JSON(want)}
		// YAML takes these characters only as escapes, which JSON does not use for them.
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.ContainsAny(text, "\x7F\u0085\uFEFF") }) {
			checkRoundTrip(t, head+texts[0]+"\n", head+texts[1]+"\n", Options{Expect: random.OneIn(3)})
		}
	}
}

func TestCorpus(t *testing.T) {
	folders, err := filepath.Glob(filepath.Join(hosttest.Corpus(t), "pairs", "*", "before.yaml"))
	if err != nil || len(folders) == 0 {
		t.Skip("skipped: INLAY_CORPUS has no pairs/*/before.yaml")
	}
	for _, first := range folders {
		t.Run(filepath.Base(filepath.Dir(first)), func(t *testing.T) {
			var texts []string
			for _, path := range []string{first, filepath.Join(filepath.Dir(first), "after.yaml")} {
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				texts = append(texts, string(text))
			}
			checkRoundTrip(t, texts[0], texts[1], Options{})
			checkRoundTrip(t, texts[1], texts[0], Options{Expect: true})
			checkRoundTrip(t, texts[0], texts[1], Options{Merge: true})
		})
	}
}
