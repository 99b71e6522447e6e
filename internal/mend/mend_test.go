package mend

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

var (
	update = flag.Bool("update", false, "write what mend says into the cases")
	rounds = flag.Int("rounds", 120, "how many upgrades the property test makes up")
)

const head = "apiVersion: inlay.fn/v1\nkind: Inlay\npatches:\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(tb testing.TB, name, text string) {
	tb.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func read(name string) string { return string(must(os.ReadFile(name))) }

func filesOf(text string) []manifest.File { return []manifest.File{{Name: "render.yaml", Text: text}} }

// holding returns the resource app, with one file.
func holding(kind, key, text string) string {
	store := map[string]string{"ConfigMap": "data", "Secret": "stringData"}[kind]
	return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: app}\n" + store + ":\n  " + key + ": |\n    " +
		strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n    ") + "\n"
}

// mended mends c.yaml in the working folder, and writes nothing.
func mended(old, now string) *Result {
	entries := must(config.Load("c.yaml"))
	if err := (config.Overrides{Pairs: []string{"app=app", "job.name=node", "every=5s"}}).Apply(entries); err != nil {
		panic(err)
	}
	input := func(text string) upgrade.Input {
		return upgrade.Input{Side: must(delta.NewSide(filesOf(text))), Entries: entries}
	}
	return must(Mend(input(old), input(now)))
}

func (r *Result) says() string {
	lines := r.Changes
	if len(r.Left) > 0 {
		lines = append(lines, r.Left.Error())
	}
	return strings.Join(append(lines, ""), "\n")
}

func replacerOf(pairs *tree.Node) *strings.Replacer {
	var texts []string
	for _, one := range pairs.All() {
		texts = append(texts, one.Value.Text())
	}
	return strings.NewReplacer(texts...)
}

func TestCases(t *testing.T) {
	path := must(filepath.Abs("testdata/cases.yaml"))
	doc := must(embedded.Open(read(path), embedded.Options{Format: embedded.YAML, Manifest: true}))
	updated := doc.Root()
	for i, child := range doc.Root().All() {
		field := func(name string) string { return child.Value.Get(name).Text() }
		t.Run(field("name"), func(t *testing.T) {
			t.Chdir(t.TempDir())
			old := field("old")
			now := cmp.Or(field("new"), replacerOf(child.Value.Get("upstream")).Replace(old))
			if !strings.Contains(old, "kind: ") {
				kind, key := cmp.Or(field("kind"), "ConfigMap"), cmp.Or(field("key"), "app.yaml")
				old = holding(kind, key, old)
				now = holding(kind, key, now)
			}
			files := map[string]string{"c.yaml": head + field("entries"), "p.yaml": field("file")}
			for name, text := range files {
				write(t, name, text)
			}
			result := mended(old, now)
			if err := result.Write(); err != nil {
				t.Fatal(err)
			}
			for name, text := range files {
				if got, want := read(name), replacerOf(child.Value.Get("edits")).Replace(text); got != want {
					t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
				}
			}
			switch says := result.says(); {
			case says == field("says"):
			case *update:
				updated = updated.Replace(i, child.Value.Set("says", tree.NewString(says)))
			default:
				t.Errorf("it says\n%s\nwant\n%s", says, field("says"))
			}
		})
	}
	if updated != doc.Root() {
		write(t, path, must(doc.Rewrite(updated)))
	}
}
