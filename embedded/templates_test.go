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

// Any mix of placeholders and a format's own marks is either refused, or takes a
// value that is such a mix too.
func TestOddTemplatesAreReadOrRefused(t *testing.T) {
	pieces := []string{"}}", "{{ .a }}", `{{ f "a" }}`, `{{ 'a' }}`, "${A}", "$A", "__A__", `"`, `"`, "'", `\`, " ", "x", ",", "#"}
	soup := func(g treetest.Generator) string {
		var text strings.Builder
		for range 1 + g.IntN(4) {
			text.WriteString(treetest.Pick(g, pieces...))
		}
		return text.String()
	}
	for format, layouts := range map[embedded.Format][]string{
		embedded.YAML: {"a: ?\nb: ?\n", "a: \"?\"\nb: '?'\n", "a: [?]\nb: 1\n"},
		embedded.JSON: {`{"a": "?", "b": "?"}`, `{"a": ?, "b": "?"}`},
		embedded.TOML: {"a = \"?\"\nb = '?'\n", "a = ?\nb = [?]\n", "a = { k = ? }\nb = 1\n"},
	} {
		opened := 0
		for seed := range *rounds * 2 {
			g := treetest.New(seed)
			text := treetest.Pick(g, layouts...)
			for strings.Contains(text, "?") {
				text = strings.Replace(text, "?", soup(g), 1)
			}
			doc, err := embedded.Open(text, embedded.Options{Format: format})
			if err != nil {
				continue
			}
			opened++
			mustRewrite(t, text, doc, doc.Root().Set(treetest.Pick(g, "a", "b", "c"), tree.NewString(soup(g))))
		}
		if opened < int(*rounds)/10 {
			t.Errorf("only %d texts opened as %s", opened, format)
		}
	}
}
