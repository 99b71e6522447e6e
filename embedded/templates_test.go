package embedded_test

import (
	"encoding/json"
	"strings"
	"testing"
	"text/template"

	burntsushi "github.com/BurntSushi/toml"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// A template runs first, and only its output is parsed, as External Secrets does it.
func TestEditedTemplatesStillRun(t *testing.T) {
	// Each piece of a value, and what the template makes of it.
	pieces := [][2]string{
		{"{{ .a }}", "A"}, {`{{ index . "b-c" }}`, "B"}, {`{{ printf "%s" "\x43" }}`, "C"}, {`{{ len "'" }}`, "1"}, {`{{ print "," "" }}`, ","},
		{"x", "x"}, {" y", " y"}, {`"`, `"`}, {"'", "'"}, {`\`, `\`}, {" #", " #"}, {": ", ": "},
	}
	for _, c := range []struct {
		format embedded.Format
		text   string
		parse  func([]byte, any) error
	}{
		{embedded.YAML, "kept: {{ .a }}\nk0: old\nk1: 'old'\nk2: \"old\"\nk3: \"{{ index . \"a\" }}\"\nk4: |\n  old\n", yaml.Unmarshal},
		{embedded.JSON, `{"kept": "{{ index . "a" }}", "k0": "old", "k1": "a\n", "k2": 1, "k3": "{{ .a }}", "k4": "{{ index . "a" }}"}`, json.Unmarshal},
		{embedded.TOML, "kept = {{ .a | printf \"%q\" }}\nk0 = \"old\"\nk1 = 'old'\nk2 = 1\nk3 = \"{{ index . \"a\" }}\"\nk4 = '''\nold'''\n", burntsushi.Unmarshal},
	} {
		doc, err := embedded.Open(c.text, embedded.Options{Format: c.format})
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(1000) {
			g := treetest.New(seed)
			value, want := "v", "v"
			for range 1 + g.IntN(4) {
				piece := treetest.Pick(g, pieces...)
				value += piece[0]
				want += piece[1]
			}
			key := treetest.Pick(g, "k0", "k1", "k2", "k3", "k4", "new")
			result, err := doc.Rewrite(doc.Root().Set(key, tree.NewString(value)))
			if err != nil {
				t.Fatalf("%s cannot take %s under %s: %v", c.format, value, key, err)
			}
			var out strings.Builder
			parsed, err := template.New("").Parse(result)
			if err == nil {
				err = parsed.Execute(&out, map[string]string{"a": "A", "b-c": "B"})
			}
			var got map[string]any
			if err == nil {
				err = c.parse([]byte(out.String()), &got)
			}
			if err != nil || got[key] != want || got["kept"] != "A" {
				t.Fatalf("%s under %s gives %q, %v from\n%s", value, key, got[key], err, result)
			}
		}
	}
}
