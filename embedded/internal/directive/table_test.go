package directive

import (
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// editCase is a text, edits of it, and the result or the whole error. Edits are
// joined by " ;; ", and have paths of keys and indexes that are joined by "|":
//
//	path = YAML   sets a value
//	path + YAML   inserts an item at the path's last index
//	path -        removes
//	path > path   moves
//
// With the edit "?" the result is the data as JSON.
type editCase struct{ name, text, edits, want string }

var editCases = map[*Dialect][]editCase{
	Nginx: nginxCases, Corefile: corefileCases, HAProxy: haproxyCases, FluentBit: fluentBitCases,
	Fluentd: fluentdCases, Apache: apacheCases, Conf: confCases, PostgreSQL: postgresqlCases,
}

func rewrite(text string, doc *Document, want *tree.Node) (string, error) {
	read := func(text string) (splice.Source, error) { return Read(text, doc.dialect) }
	return splice.Rewrite(text, doc, read, want)
}

// edited returns the text after the edits, which are written as in an editCase.
func edited(tb testing.TB, dialect *Dialect, text, edits string) (string, error) {
	tb.Helper()
	doc, err := Read(text, dialect)
	if err != nil {
		return "", err
	}
	if edits == "?" {
		return treetest.JSON(doc.Root()), nil
	}
	root := doc.Root()
	for edit := range strings.SplitSeq(edits, " ;; ") {
		path, rest, _ := strings.Cut(edit, " ")
		verb, operand, _ := strings.Cut(rest, " ")
		steps := strings.Split(strings.ReplaceAll(path, "␣", " "), "|")
		switch verb {
		case "=", "+":
			value, err := yaml.Read(operand, yaml.Options{})
			if err != nil {
				tb.Fatal(err)
			}
			root = put(root, steps, value.Root(), verb == "+")
		case "-":
			root = put(root, steps, nil, false)
		case ">":
			moved := get(root, steps)
			root = put(put(root, steps, nil, false), strings.Split(operand, "|"), moved, true)
		default:
			tb.Fatalf("%q is no edit", edit)
		}
	}
	return rewrite(text, doc, root)
}

func get(n *tree.Node, path []string) *tree.Node {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil {
			n = n.AsList().Child(i).Value
		} else {
			n = n.Get(step)
		}
	}
	return n
}

// put sets or inserts the value at a path, or removes what is there if the value is nil.
func put(n *tree.Node, path []string, value *tree.Node, insert bool) *tree.Node {
	if len(path) == 0 {
		return value
	}
	i, err := strconv.Atoi(path[0])
	switch {
	case err != nil:
		return n.AsMapping().Set(path[0], put(n.AsMapping().Get(path[0]), path[1:], value, insert))
	case len(path) == 1 && value == nil:
		return n.AsList().Remove(i)
	case len(path) == 1 && insert:
		return n.AsList().Insert(i, tree.Child{Value: value})
	}
	list := n.AsList()
	return list.Replace(i, put(list.Child(i).Value, path[1:], value, insert))
}

func TestEdits(t *testing.T) { checkCases(t, editCases) }

func checkCases(t *testing.T, all map[*Dialect][]editCase) {
	t.Helper()
	for dialect, cases := range all {
		for _, c := range cases {
			t.Run(dialect.name+"/"+c.name, func(t *testing.T) {
				check := func(text, want string) {
					t.Helper()
					got, err := edited(t, dialect, text, c.edits)
					if got += treetest.Unmasked(err); got != want {
						t.Errorf("from %q\ngot  %q\nwant %q", text, got, want)
					}
					if err != nil && strings.Contains(err.Error(), "s3") {
						t.Errorf("the masked error shows a value: %v", err)
					}
				}
				check(c.text, c.want)
				if strings.Contains(c.text, "\r") || !strings.HasSuffix(c.text, "\n") {
					return
				}
				// The same file as people save it. Data and errors stay as they are.
				for _, save := range []func(string) string{
					func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
					func(text string) string { return splice.BOM + text },
					func(text string) string { return strings.TrimSuffix(text, "\n") },
				} {
					if strings.HasSuffix(c.want, "\n") {
						check(save(c.text), save(c.want))
					} else {
						check(save(c.text), c.want)
					}
				}
			})
		}
	}
}

func TestLimits(t *testing.T) {
	const want = "the nesting is deeper than the limit of 1,000 levels"
	nested := func(open, shut string, depth int) string {
		return strings.Repeat(open, depth) + strings.Repeat(shut, depth)
	}
	for _, c := range []struct {
		dialect    *Dialect
		text, want string
	}{
		{Nginx, nested("a {", "}", 999), ""},
		{Nginx, nested("a {", "}", 1000), want},
		{Nginx, nested("a {", "}", 1_000_000), want},
		{Nginx, nested("a; a {", "}", 500), want},
		{Nginx, strings.Repeat("a;", 250_001), "the document has more than the limit of 250,000 values"},
		{Corefile, nested("a {\n", "}\n", 100_000), want},
		{Fluentd, nested("<a>\n", "</a>\n", 100_000), want},
		{Apache, nested("<a>\n", "</a>\n", 100_000), want},
		{HAProxy, nested(".if 1\n", ".endif\n", 100_000), want},
	} {
		if _, err := Read(c.text, c.dialect); treetest.Unmasked(err) != c.want {
			t.Errorf("%s, %d bytes: got %v, want %q", c.dialect.name, len(c.text), err, c.want)
		}
	}
}
