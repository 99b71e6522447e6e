package embedded_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// formatCase is a text, some steps, and the exact text or message that follows.
// Steps are joined by " ;; ", and each reads "a/b = YAML" to set, "a/0 + YAML"
// to insert, "a/b -" to remove or "a/0 > 2" to move.
type formatCase struct{ name, text, steps, want string }

func (c formatCase) run(t *testing.T, format embedded.Format) (string, error) {
	t.Helper()
	doc, err := embedded.Open(c.text, embedded.Options{Format: format})
	if err != nil {
		return "", err
	}
	root := doc.Root()
	for step := range strings.SplitSeq(c.steps, " ;; ") {
		parts := append(strings.SplitN(step, " ", 3), "", "")
		value, err := embedded.Open("- "+parts[2], embedded.Options{Format: embedded.YAML})
		if err != nil {
			t.Fatal(err)
		}
		path := strings.Split(strings.NewReplacer("␣", " ", "⏎", "\n").Replace(parts[0]), "/")
		root = takeStep(root, path, parts[1], value.Root().Child(0).Value)
	}
	return doc.Rewrite(root)
}

func takeStep(n *tree.Node, path []string, op string, value *tree.Node) *tree.Node {
	if path[0] == "." {
		return value
	}
	i, _ := n.Find(path[0])
	if n.Kind() == tree.List {
		i, _ = strconv.Atoi(path[0])
	}
	switch {
	case len(path) > 1:
		return n.Replace(i, takeStep(n.Child(i).Value, path[1:], op, value))
	case op == "-":
		return n.Remove(i)
	case op == "+":
		return n.Insert(i, tree.Child{Value: value})
	case op == ">":
		to, _ := strconv.Atoi(value.Text())
		return n.Remove(i).Insert(to, n.Child(i))
	case i < 0:
		return n.Set(path[0], value)
	}
	return n.Replace(i, value)
}

var formatEdits = map[embedded.Format][]formatCase{
	embedded.TOML: tomlEdits, embedded.INI: iniEdits, embedded.Properties: propertiesEdits, embedded.Env: envEdits, embedded.Text: textEdits,
}

var formatFaults = map[embedded.Format][]formatCase{
	embedded.TOML: tomlFaults, embedded.INI: iniFaults, embedded.Properties: propertiesFaults, embedded.Env: envFaults, embedded.Text: textFaults,
}

// Each case is also run as Windows saves it, and without its last line break.
func TestFormatsEditExactly(t *testing.T) {
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for format, cases := range formatEdits {
		for _, c := range cases {
			all := []formatCase{c}
			if strings.HasSuffix(c.text, "\n") && !strings.Contains(c.text, "\r") {
				all = append(all, formatCase{c.name + ", Windows", windows(c.text), c.steps, windows(c.want)})
				if !strings.HasSuffix(c.text, "\n\n") {
					all = append(all, formatCase{c.name + ", open", strings.TrimSuffix(c.text, "\n"), c.steps, strings.TrimSuffix(c.want, "\n")})
				}
			}
			for _, c := range all {
				t.Run(string(format)+"/"+c.name, func(t *testing.T) {
					if got, err := c.run(t, format); err != nil || got != c.want {
						t.Errorf("got  %q, %v\nwant %q", got, err, c.want)
					}
				})
			}
		}
	}
}

// Every value in these cases that a message could show holds "s3".
func TestFormatsNameTheirFaults(t *testing.T) {
	for format, cases := range formatFaults {
		for _, c := range cases {
			t.Run(string(format)+"/"+c.name, func(t *testing.T) {
				got, err := c.run(t, format)
				if message := treetest.Unmasked(err); message != c.want {
					t.Fatalf("got  %q, %q\nwant %q", got, message, c.want)
				}
				if message := err.Error(); strings.Contains(message, "s3") || strings.Contains(message, "U+") {
					t.Errorf("a Secret's message shows a value: %s", message)
				}
			})
		}
	}
}
