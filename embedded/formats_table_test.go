package embedded_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// formatCase is a text, some steps, and the exact text or message that follows.
// Steps are joined by " ;; ", and each reads "a/b = YAML" to set, "a/0 + YAML"
// to insert, "a/b -" to remove every copy, "a/0 > 2" or "a/b > c" to move, or
// "a/b & c" to copy.
type formatCase struct{ name, text, steps, want string }

// fileKind is a format, and a file's name where that picks a dialect.
type fileKind struct {
	format embedded.Format
	name   string
}

var (
	tomlFile       = fileKind{embedded.TOML, "toml"}
	iniFile        = fileKind{embedded.INI, "ini"}
	mysqlFile      = fileKind{embedded.INI, "my.cnf"}
	grafanaFile    = fileKind{embedded.INI, "grafana.ini"}
	pythonFile     = fileKind{embedded.INI, "airflow.cfg"}
	unitFile       = fileKind{embedded.INI, "a.service"}
	commasFile     = fileKind{"commas", "commas"}
	propertiesFile = fileKind{embedded.Properties, "properties"}
	envFile        = fileKind{embedded.Env, "env"}
	textFile       = fileKind{embedded.Text, "text"}
)

func (k fileKind) open(text string) (*embedded.Document, error) {
	return embedded.Open(text, embedded.Options{Format: k.format, Name: k.name})
}

func (c formatCase) run(t *testing.T, kind fileKind) (string, error) {
	t.Helper()
	doc, err := kind.open(c.text)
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
	i := childIndex(n, path[0])
	switch {
	case len(path) > 1:
		return n.Replace(i, takeStep(n.Child(i).Value, path[1:], op, value))
	case op == "-" && n.Kind() == tree.Mapping:
		return withoutKey(n, path[0])
	case op == "-":
		return n.Remove(i)
	case op == "+":
		return n.Insert(i, tree.Child{Value: value})
	case op == "&":
		return n.Set(value.Text(), n.Child(i).Value.WithComments(tree.Comments{}))
	case op == ">" && n.Kind() == tree.Mapping:
		return n.Remove(i).Set(value.Text(), n.Child(i).Value)
	case op == ">":
		to, _ := strconv.Atoi(value.Text())
		return n.Remove(i).Insert(to, n.Child(i))
	case i < 0:
		return n.Set(path[0], value)
	}
	return n.Replace(i, value)
}

func childIndex(n *tree.Node, keyOrIndex string) int {
	i, _ := n.Find(keyOrIndex)
	if n.Kind() == tree.List {
		i, _ = strconv.Atoi(keyOrIndex)
	}
	return i
}

func withoutKey(n *tree.Node, key string) *tree.Node {
	return n.WithChildren(slices.DeleteFunc(n.Children(), func(c tree.Child) bool { return c.Key == key }))
}

var formatEdits = map[fileKind][]formatCase{
	tomlFile: tomlEdits, iniFile: iniEdits, mysqlFile: mysqlEdits, grafanaFile: grafanaEdits, pythonFile: pythonEdits,
	propertiesFile: propertiesEdits, envFile: envEdits, textFile: textEdits, unitFile: unitEdits, commasFile: commasEdits,
}

var formatFaults = map[fileKind][]formatCase{
	tomlFile: tomlFaults, iniFile: iniFaults, mysqlFile: mysqlFaults, propertiesFile: propertiesFaults, envFile: envFaults, textFile: textFaults,
	unitFile: unitFaults, commasFile: commasFaults,
}

// Each case is also run as Windows saves it, and without its last line break.
func TestFormatsEditExactly(t *testing.T) {
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for kind, cases := range formatEdits {
		for _, c := range cases {
			all := []formatCase{c}
			if strings.HasSuffix(c.text, "\n") && !strings.Contains(c.text, "\r") {
				all = append(all, formatCase{c.name + ", Windows", windows(c.text), c.steps, windows(c.want)})
				if !strings.HasSuffix(c.text, "\n\n") {
					all = append(all, formatCase{c.name + ", open", strings.TrimSuffix(c.text, "\n"), c.steps, strings.TrimSuffix(c.want, "\n")})
				}
			}
			for _, c := range all {
				t.Run(kind.name+"/"+c.name, func(t *testing.T) {
					if got, err := c.run(t, kind); err != nil || got != c.want {
						t.Errorf("got  %q, %v\nwant %q", got, err, c.want)
					}
				})
			}
		}
	}
}

// Every value in these cases that a message could show holds "s3".
func TestFormatsNameTheirFaults(t *testing.T) {
	for kind, cases := range formatFaults {
		for _, c := range cases {
			t.Run(kind.name+"/"+c.name, func(t *testing.T) {
				got, err := c.run(t, kind)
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
