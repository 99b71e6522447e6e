package hcl_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/internal/hcl"
	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows/rowstest"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var rounds = flag.Uint64("rounds", 400, "how many generated documents each property test takes")

// formatOf returns the format of a file with that name.
func formatOf(name string) rowstest.Format {
	return rowstest.Format{
		Read: func(text string) (splice.Source, error) { return hcl.Read(text, name) },
		Keys: []string{"a", "b", "long_name", "rule", "stage", "for", "@", "a-b", "${a}", "$"},
		Refusals: []string{
			"an HCL document cannot be", "an HCL block cannot be", "one of several HCL blocks cannot be", "a block's labels cannot be",
			"only a block has labels", "the key is not a name that", "Alloy does not allow the label",
			"a heredoc that holds a template cannot be moved", "only dotted block names tell Alloy from HCL", "the name stands", "is there more than once",
			"this is an expression, and a change to a part of it",
		},
	}
}

var (
	plainHCL = formatOf("a.hcl")
	alloy    = formatOf("a.alloy")
)

// author writes valid documents in mixed layouts, with LF line ends and a last one.
type author struct {
	treetest.Generator
	alloy bool
}

func (a author) pick(choices ...string) string { return treetest.Pick(a.Generator, choices...) }

func (a author) comment() string {
	if a.alloy {
		return a.pick("// c", "/* c */")
	}
	return a.pick("// c", "# c, }", "/* c */")
}

func (a author) above(indent string) string {
	return a.pick("", "", "", "", "\n", indent+a.comment()+"\n", indent+"/* one\n two */\n") + indent
}

func (a author) lineEnd() string { return a.pick("", "", "", " "+a.comment()) + "\n" }

func (a author) body(indent string, depth int) string {
	var out strings.Builder
	names := []string{"a", "b", "long_name", "c", "d"}
	for _, i := range a.Perm(len(names))[:a.IntN(len(names))] {
		out.WriteString(a.above(indent))
		if depth > 0 && a.OneIn(2) {
			out.WriteString(a.block(indent, depth) + a.lineEnd())
		} else {
			out.WriteString(names[i] + a.pick(" = ", " = ", "   = ", "=") + a.lineValue(indent, 2, ""))
		}
	}
	return out.String()
}

func (a author) block(indent string, depth int) string {
	header := a.pick("rule", "rule", "stage") + a.pick("", ` "x"`, ` "y"`)
	if a.alloy {
		header = a.pick("", "", "loki.") + header
	} else {
		header += a.pick("", "", "", " bare", ` "a b"`)
	}
	inside := "\n" + a.body(indent+a.pick("  ", "\t"), depth-1) + indent
	return header + " {" + a.pick(inside, inside, inside, " // c"+inside, "", " ", " a = 1 ", "a = [1]", " /* c */ ") + "}"
}

// lineValue returns a value with the end of its line.
func (a author) lineValue(indent string, depth int, comma string) string {
	if !a.alloy && a.OneIn(8) {
		return a.pick("<<EOT\none\n  $${two}\nEOT", "<<-EOT\n"+indent+"  one\n\n"+indent+"    two\n"+indent+"EOT", "<<E\n${a}\nE", "<<E\nE") + "\n"
	}
	return a.value(indent, depth) + comma + a.lineEnd()
}

func (a author) value(indent string, depth int) string {
	switch {
	case depth > 0 && a.OneIn(2):
		return a.collection(indent, depth)
	case a.OneIn(3) && a.alloy:
		return a.pick("`raw \\ ${`", "`two\n  lines`", `"\x41${"`, `sys.env("A")`, "2 ^ 8", "a +\n"+indent+"  b", ".5")
	case a.OneIn(3) && !a.alloy:
		return a.pick(`"$${a} %%{b} $"`, `"${f("}")}-x"`, "[for x in y : x]", "a ? b : c", "p::f(1)", "a[*].b")
	}
	return a.pick("1", "-2.50", "true", "null", `""`, `"text"`, `"a\tb \u00e9 \"c\" // d"`, "a.b.c", "f(1,\n"+indent+"  2)")
}

func (a author) collection(indent string, depth int) string {
	open, closing := "[", "]"
	keys := []string{"", "", ""}
	if a.OneIn(2) {
		open, closing = "{", "}"
		keys = []string{"a = ", `"b.c" = `, "long_name   = "}
	}
	keys = keys[:a.IntN(4)]
	var out strings.Builder
	if a.OneIn(2) {
		for i, key := range keys {
			out.WriteString(strings.Repeat(a.pick(", ", ","), min(i, 1)) + key + a.value(indent, depth-1))
		}
		padding := a.pick("", " ")
		return open + padding + out.String() + padding + closing
	}
	inner := indent + "  "
	for i, key := range keys {
		out.WriteString(a.above(inner) + key)
		switch {
		case !a.alloy && open == "{":
			out.WriteString(a.lineValue(inner, depth-1, a.pick("", ",")))
		case !a.alloy && i == len(keys)-1:
			out.WriteString(a.lineValue(inner, depth-1, a.pick("", ",")))
		default:
			out.WriteString(a.value(inner, depth-1) + "," + a.lineEnd())
		}
	}
	return open + a.lineEnd() + out.String() + indent + closing
}

func document(seed uint64, alloy bool) string {
	return "first = 1\n" + author{treetest.New(seed), alloy}.body("", 2)
}

func TestGeneratedHCLKeepsTheLawsAndItsValues(t *testing.T) {
	edits := 0
	for seed := range *rounds {
		text := document(seed, false)
		for _, result := range plainHCL.CheckLaws(t, text, seed) {
			judge(t, result)
			edits++
		}
		plainHCL.CheckVariants(t, text, seed)
	}
	if edits < 3*int(*rounds) {
		t.Errorf("only %d edits were not refused", edits)
	}
}

func TestGeneratedAlloyKeepsTheLawsAndItsCommas(t *testing.T) {
	// In Alloy the last item of a list needs a comma if the line ends there.
	commentOrString := regexp.MustCompile("(?s)//[^\n]*|/\\*.*?\\*/|`[^`]*`|\"(\\\\.|[^\"\\\\])*\"")
	noComma := regexp.MustCompile(`[^,\[\s][ \t]*\n\s*\]`)
	for seed := range *rounds {
		text := document(seed, true)
		for _, result := range alloy.CheckLaws(t, text, seed) {
			bare := commentOrString.ReplaceAllStringFunc(result, func(part string) string { return strings.Trim(part[:1], "/") })
			if noComma.MatchString(bare) {
				t.Fatalf("%q became %q", text, result)
			}
		}
		alloy.CheckVariants(t, text, seed)
	}
}

// judge fails unless the library parses a text as it is, and evaluates each literal to what we read.
func judge(t *testing.T, text string) {
	t.Helper()
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hashicorp.InitialPos)
	if diagnostics.HasErrors() {
		if !regexp.MustCompile(`(?m)^\w+\.\w`).MatchString(text) { // A new dotted name makes it Alloy.
			t.Fatalf("%v in %q", diagnostics, text)
		}
		return
	}
	if !sameBody(text, file.Body.(*hclsyntax.Body), plainHCL.Open(t, text).Root()) {
		t.Fatalf("the library does not read %q as %s", text, treetest.JSON(plainHCL.Open(t, text).Root()))
	}
}

func sameBody(text string, body *hclsyntax.Body, n *tree.Node) bool {
	blocks := map[string][]*tree.Node{}
	attributes := 0
	for _, child := range n.All() {
		switch {
		case child.Key == "@":
		case child.Value.Repeatable():
			blocks[child.Key] = lines.Items(child.Value)
		case body.Attributes[child.Key] == nil || !sameValue(text, body.Attributes[child.Key].Expr, child.Value):
			return false
		default:
			attributes++
		}
	}
	for _, block := range body.Blocks {
		items := blocks[block.Type]
		if len(items) == 0 || items[0].Get("@").Text() != strings.Join(block.Labels, " ") || !sameBody(text, block.Body, items[0]) {
			return false
		}
		blocks[block.Type] = items[1:]
	}
	return attributes == len(body.Attributes)
}

func sameValue(text string, expr hclsyntax.Expression, n *tree.Node) bool {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		same := n.Kind() == tree.List && n.Len() == len(expr.Exprs)
		for i, item := range expr.Exprs {
			same = same && sameValue(text, item, n.Child(i).Value)
		}
		return same
	case *hclsyntax.ObjectConsExpr:
		same := n.Kind() == tree.Mapping && n.Len() == len(expr.Items)
		for i, item := range expr.Items {
			same = same && sameValue(text, item.KeyExpr, tree.NewString(n.Child(i).Key)) && sameValue(text, item.ValueExpr, n.Child(i).Value)
		}
		return same
	}
	if source := string(expr.Range().SliceBytes([]byte(text))); n.Kind() == tree.String && n.Text() == source {
		return true
	}
	value, diagnostics := expr.Value(nil)
	switch {
	case diagnostics.HasErrors():
		return false
	case n.Kind() == tree.Null:
		return value.IsNull()
	case n.Kind() == tree.Bool:
		return value.RawEquals(cty.BoolVal(n.Text() == "true"))
	case n.Kind() == tree.Number:
		return value.RawEquals(cty.MustParseNumberVal(n.Text()))
	}
	return value.RawEquals(cty.StringVal(n.Text()))
}

// Every short mix of the characters that matter reads back from each kind of string.
func TestTheLibraryReadsBackEveryText(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, c := range []string{"$", "%", "{", "~", `\`, `"`, "\n"} {
			texts = append(texts, texts[i]+c)
		}
	}
	for _, text := range append(texts, "E\n", "  E\n", "a\r\n", "\x00\x7f\u2028\uFEFF", "  a\n", "\"\n}\nb {") {
		result, err := plainHCL.Rewrite(t, "a = \"$\\t\"\nb = <<E\nx\nE\nc = <<-E\n  x\n  E\nd \"x\" {}\n", func(root *tree.Node) *tree.Node {
			value := tree.NewString(text)
			line := tree.NewString(text + "\n")
			object := tree.NewList(tree.NewMapping(tree.Child{Key: text, Value: value}))
			return root.Set("a", value).Set("b", line).Set("c", line).Set("d", root.Get("d").Set("@", value)).Set("e", tree.NewList(object))
		})
		if err != nil {
			t.Fatalf("%q: %s", text, treetest.Unmasked(err))
		}
		judge(t, result)
	}
}

func TestRealFilesKeepTheLaws(t *testing.T) {
	for name, text := range rowstest.Samples(t, "hcl") {
		for seed := range uint64(8) {
			for _, result := range formatOf(name).CheckLaws(t, text, seed) {
				if !strings.HasSuffix(name, ".alloy") {
					judge(t, result)
				}
			}
		}
	}
}

func addSeeds(f *testing.F, add func(text, name string, seed uint64)) {
	f.Helper()
	for seed := range uint64(20) {
		add(document(seed, false), "", seed)
		add(document(seed, true), ".alloy", seed)
	}
	for _, c := range readings {
		add(c.text, c.key, 1)
	}
	for _, c := range faults {
		add(c.text, "", 1)
	}
}

// Any text is read or gets a syntax error, what the library accepts is read, and
// restating the data changes no byte.
func FuzzReadHCL(f *testing.F) {
	addSeeds(f, func(text, name string, _ uint64) { f.Add(text, name) })
	f.Fuzz(func(t *testing.T, text, name string) {
		if embedded.CheckText(text) != nil {
			return
		}
		doc, err := hcl.Read(text, name)
		if err != nil {
			class := problem.From(err).Class
			if class != problem.Syntax && class != problem.Limit {
				t.Fatalf("not a syntax error: %v", err)
			}
			if name == "" && class == problem.Syntax && !rowstest.HasLoneReturn(text) {
				if _, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hashicorp.InitialPos); !diagnostics.HasErrors() {
					t.Fatalf("the library accepts it, but we say: %s", treetest.Unmasked(err))
				}
			}
			return
		}
		edits, err := doc.Edits(treetest.Clone(doc.Root()))
		if result, _ := splice.Apply(text, edits); err != nil || result != text {
			t.Fatalf("restating the data gives %q, %v", result, err)
		}
	})
}

func FuzzWriteHCL(f *testing.F) {
	addSeeds(f, func(text, name string, seed uint64) { f.Add(text, name, seed) })
	f.Fuzz(func(t *testing.T, text, name string, seed uint64) {
		if _, err := hcl.Read(text, name); err == nil && embedded.CheckText(text) == nil {
			formatOf(name).CheckLaws(t, text, seed)
		}
	})
}
