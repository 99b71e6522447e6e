package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"pgregory.net/rapid"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// layer is one step on the way from a resource to a value.
type layer struct {
	name string
	wrap func(inner *tree.Node) *tree.Node
	// step is how the commands must spell it, and inSecret how they must if it is in a Secret.
	step, inSecret       string
	isDocument, isSecret bool
}

func mappingOf(pairs ...any) *tree.Node {
	mapping := tree.NewMapping()
	for pair := range slices.Chunk(pairs, 2) {
		value, isNode := pair[1].(*tree.Node)
		if !isNode {
			value = tree.NewString(fmt.Sprint(pair[1]))
		}
		mapping = mapping.Set(fmt.Sprint(pair[0]), value)
	}
	return mapping
}

func layers() []layer {
	item := func(field string) layer {
		wrap := func(inner *tree.Node) *tree.Node {
			return tree.NewList(mappingOf(field, "up", "v", "x"), mappingOf(field, "down", "v", inner))
		}
		return layer{name: field, wrap: wrap, step: ".[" + field + "=down].v", inSecret: ".1.v"}
	}
	document := func(format embedded.Format) layer {
		wrap := func(inner *tree.Node) *tree.Node {
			text, _ := embedded.Render(mappingOf("in", inner, "also", "x"), format) // Both formats hold any tree.
			return tree.NewString(text)
		}
		return layer{name: string(format), wrap: wrap, step: ".in", inSecret: ".in", isDocument: true}
	}
	secret := func(inner *tree.Node) *tree.Node {
		return mappingOf("kind", "Secret", "stringData", mappingOf("p", inner))
	}
	return []layer{
		{name: "key", wrap: func(inner *tree.Node) *tree.Node { return mappingOf("a.b", inner) }, step: ".[a.b]", inSecret: ".[a.b]"},
		{name: "Secret", wrap: secret, step: ".stringData.p", inSecret: ".stringData.p", isSecret: true},
		item("name"), item("alert"), item("title"), item("mountPath"), document(embedded.YAML), document(embedded.JSON),
	}
}

// execute runs a command in this process.
func execute(cmd *cobra.Command, args ...string) (string, error) {
	var out strings.Builder
	cmd.SetOut(&out)
	cmd.SetErr(io.Discard)
	cmd.SetArgs(args)
	cmd.SilenceUsage = true
	err := cmd.Execute()
	return out.String(), err
}

// One value changes, somewhere below keys, items, documents and Secrets. All the
// commands must agree on the documents on the way, on its path, and on whether it is secret.
func TestOneAnswer(t *testing.T) {
	dir := t.TempDir()
	old, fork, config := filepath.Join(dir, "old.json"), filepath.Join(dir, "new.json"), filepath.Join(dir, "inlay.yaml")
	rapid.Check(t, func(t *rapid.T) {
		way := rapid.SliceOfN(rapid.SampledFrom(layers()), 1, 4).Draw(t, "way")
		path, isSecret := "spec", false
		var documents []string
		for _, l := range way {
			if l.isDocument {
				documents = append(documents, path)
			}
			if isSecret {
				path += l.inSecret
			} else {
				path += l.step
			}
			isSecret = isSecret || l.isSecret
		}
		write := func(name, text string) {
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		for name, text := range map[string]string{old: "one", fork: "two"} {
			value := tree.NewString(text)
			for _, l := range slices.Backward(way) {
				value = l.wrap(value)
			}
			manifest, _ := embedded.Render(mappingOf("apiVersion", "example.com/v1", "kind", "Widget", "metadata", mappingOf("name", "a"), "spec", value), embedded.JSON)
			write(name, manifest)
		}
		run := func(cmd *cobra.Command, args ...string) string {
			out, err := execute(cmd, args...)
			if err != nil {
				t.Fatalf("%s: %v", cmd.Name(), err)
			}
			return out
		}
		type row struct{ Selector, Old, New string }
		rows := func(cmd *cobra.Command, args ...string) (all []row) {
			if err := json.Unmarshal([]byte(run(cmd, append(args, "-o", "json")...)), &all); err != nil {
				t.Fatal(err)
			}
			return all
		}

		if got := rows(lsCommand(), old); !slices.EqualFunc(got, documents, func(r row, path string) bool { return r.Selector == path }) {
			t.Fatalf("ls lists %v, want %v", got, documents)
		}
		if _, err := execute(deriveCommand(), old, fork); (err != nil) != isSecret {
			t.Fatalf("derive gives the error %v, and secrecy is %t", err, isSecret)
		}
		derived := run(deriveCommand(), old, fork, "--show-secrets")
		if got := placesSet(t, derived); !slices.Equal(got, []string{path}) {
			t.Fatalf("derive changes %v, want %s:\n%s", got, path, derived)
		}
		write(config, derived)
		want := []row{{path, "one", "two"}}
		if isSecret {
			want = []row{{path, "*** (before)", "*** (after)"}}
		}
		for _, got := range [][]row{rows(compareCommand(), old, fork), rows(diffCommand(), "-c", config, old)} {
			if !slices.Equal(got, want) {
				t.Fatalf("got the changes %v, want %v", got, want)
			}
		}
		if text := run(compareCommand(), old, fork); len(documents) > 0 && !strings.Contains(text, ": "+documents[len(documents)-1]+"\n") {
			t.Fatalf("the diff has no file for the innermost document:\n%s", text)
		}
	})
}

// placesSet returns the whole selector of each value that a config sets.
func placesSet(t *rapid.T, config string) []string {
	doc, err := embedded.Open(config, embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var places []string
	for _, entry := range doc.Root().Get("patches").All() {
		for _, key := range entry.Value.Get("set").Keys() {
			places = append(places, strings.Trim(entry.Value.Get("into").Text()+"."+strings.TrimPrefix(key, "."), "."))
		}
	}
	return places
}
