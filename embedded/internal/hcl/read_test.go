package hcl_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/internal/hcl"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var readings = []struct{ name, key, text, want string }{
	{"nothing but a comment", "", "# later", `{}`},
	{"blocks and labels", "", "a \"x\" y {}\nb = 1\na {\n}\nc { d = null }", `{"a":[{"@":"x y"},{}],"b":1,"c":{"d":null}}`},
	{"lists and objects", "", "a = [1, { b: true, \"c.d\" = []\n(e) = 2 }]", `{"a":[1,{"b":true,"c.d":[],"(e)":2}]}`},
	{"numbers", "", "a = [0644, -1.50, 1e3, 12345678901234567890123]", `{"a":[644,-1.50,1e3,12345678901234567890123]}`},
	{"escapes", "", `a = "\u0065\u0301\t$${b} %%{c} $ //"`, "{\"a\":\"e\u0301\\t${b} %{c} $ //\"}"},
	{"expressions", "", "a = [b.c[0], -d, 1 + 1, \"${f(\"}\")}\", [for x in y : x], p::f(\r\n)]", `{"a":["b.c[0]","-d","1 + 1","\"${f(\"}\")}\"","[for x in y : x]","p::f(\n)"]}`},
	{"heredocs", "", "a = <<E\r\n  x \\n\r\nE\r\nb = <<-E\n    y\n\n  $${z}\n  E", `{"a":"  x \\n\n","b":"  y\n\n${z}\n"}`},
	{"Alloy within a heredoc", "", "a = <<E\nb.c {\n}\nE\nd = \"$${\"", `{"a":"b.c {\n}\n","d":"${"}`},
	{"blocks within one line", "", `a { b { c = 1 } }`, `{"a":{"b":{"c":1}}}`},
	{"a brace after a value of several lines", "", "a { b = {\n  c = 1\n}}", `{"a":{"b":{"c":1}}}`},
	{"an attribute and a block of one name", "", "a = 1\na {}", `{"a":1,"a":{}}`},
	{"Alloy by its key", "c.alloy", `a = "${1} $${ \x41\101"`, `{"a":"${1} $${ AA"}`},
	{"Alloy by a dotted name", "", "a = \"${\"\nb.c.d \"e\" {}", `{"a":"${","b.c.d":{"@":"e"}}`},
	{"Alloy by a raw string", "", "a = `\\d\r\n\"`", `{"a":"\\d\n\""}`},
	{"Alloy's expressions", "c.alloy", "a = [2 ^ 8, .5, 5., sys.env(\"A\"), {for = 1}]\nb = c +\n  d", `{"a":["2 ^ 8",0.5,5.0,"sys.env(\"A\")",{"for":1}],"b":"c +\n  d"}`},
}

func TestRead(t *testing.T) {
	for _, c := range readings {
		if got := treetest.JSON(formatOf(c.key).Open(t, c.text).Root()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// No masked message may show hunter2.
var faults = []struct{ text, want string }{
	{"a {\n  b = 1\n", "line 1: the { is never closed\n  the text there reads: a {"},
	{"a = 1\n}", "line 2: the } closes nothing\n  the text there reads: }"},
	{"a {\n  b = [1\n}", "line 3: the } does not close the [ of line 2\n  the text there reads: }"},
	{"a {\n  b = 1}", "line 2: the } of a block with several lines must start a line\n  the text there reads: b = 1}"},
	{"\na = \"hunter2\n", "line 2: the string is not closed on its line\n  the text there reads: a = \"hunter2"},
	{`a = "\hunter2"`, `line 1: the backslash starts no escape; write \\ for the character itself` + "\n  the text there reads: " + `a = "\hunter2"`},
	{"a = <<hunter2\nb\n", "line 1: the heredoc is never closed\n  the text there reads: a = <<hunter2"},
	{"a = \"${hunter2\n", "line 1: the template's { is never closed\n  the text there reads: a = \"${hunter2"},
	{"a = `hunter2", "line 1: the string is never closed\n  the text there reads: a = `hunter2"},
	{"a = 1\rb = 2\r", "line 1: a line ends in a carriage return without a line feed\n  the text there reads: a = 1"},
	{"/* hunter2", "line 1: the comment is never closed\n  the text there reads: /* hunter2"},
	{"a = <<E\n\nE\nb = c hunter2", "line 4: missing newline after argument\n  the text there reads: b = c hunter2"},
	{"a = 1\nhunter2", "line 2: argument or block definition required\n  the text there reads: hunter2"},
	{"a = 1\na = 2", "line 2: attribute redefined\n  the text there reads: a = 2"},
	{"a = 'hunter2'", "line 1: invalid character\n  the text there reads: a = 'hunter2'"},
	{"a = 10.0.1", "line 1: this is no number, and a string needs quotes\n  the text there reads: a = 10.0.1"},
	{"a.b = 1", "line 1: an attribute's name cannot have a dot or a colon\n  the text there reads: a.b = 1"},
	{"a \"${hunter2}\" {}", "line 1: a label must be a plain string in double quotes\n  the text there reads: a \"${hunter2}\" {}"},
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range faults {
		_, err := hcl.Read(c.text, "")
		if got := treetest.Unmasked(err); got != "not valid HCL at "+c.want {
			t.Errorf("%q: got %s", c.text, got)
		} else if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: the masked message is %v", c.text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	const tooDeep = "the nesting is deeper than the limit of 1,000 levels"
	const many = 500_000
	for name, c := range map[string]struct{ text, want string }{
		"blocks at the limit": {strings.Repeat("a {\n", 999) + strings.Repeat("}\n", 999), ""},
		"blocks past it":      {strings.Repeat("a {\n", 1000) + strings.Repeat("}\n", 1000), tooDeep},
		"lists":               {"a = " + strings.Repeat("[", many), tooDeep},
		"parentheses":         {"a = " + strings.Repeat("(", many), tooDeep},
		"negations":           {"a = (" + strings.Repeat("!\n-", many), tooDeep},
		"conditions":          {"a = " + strings.Repeat("b == 1 ? c : ", many), tooDeep},
		"splats":              {"a = b" + strings.Repeat("[*]", many), tooDeep},
		"templates":           {"a = " + strings.Repeat(`"${`, many), tooDeep},
		"negative numbers":    {"a = [" + strings.Repeat("-1, ", 5000) + "]", ""},
		"a huge power":        {"a = 1e999999999999999999999", ""},
		"too many tokens":     {"a = [" + strings.Repeat("1,", 500_000), "the document has more than the limit of 1 million tokens"},
	} {
		if _, err := hcl.Read(c.text, ""); treetest.Unmasked(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Each item changes or goes, and as many are added. The time for each must not grow with their count.
func BenchmarkEditAll(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		for shape, text := range map[string]string{
			"blocks":   strings.Repeat("a {\n  x = 1\n}\n", count),
			"list":     "a = [\n" + strings.Repeat("  { x = 1 }, // c\n", count) + "]\n",
			"one line": "a = [" + strings.Repeat("{ x = 1 }, ", count) + "]\r\n",
		} {
			b.Run(shape+"/"+strconv.Itoa(count), func(b *testing.B) {
				for b.Loop() {
					_, err := plainHCL.Rewrite(b, text, func(root *tree.Node) *tree.Node {
						var items []tree.Child
						for i, item := range root.Get("a").All() {
							if value := tree.NewString(strconv.Itoa(i)); i%2 == 0 {
								items = append(items, item.With(item.Value.Set("y", value)), tree.Child{Value: tree.NewMapping().Set("z", value)})
							}
						}
						return root.Set("a", root.Get("a").WithChildren(items))
					})
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkReadHeredoc(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		text := "a = <<-E\n" + strings.Repeat("  a line with $ and %\n", count) + "E\n"
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				plainHCL.Open(b, text)
			}
		})
	}
}
