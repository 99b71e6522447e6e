package xml_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/internal/rows/rowstest"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/xml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var rounds = flag.Uint64("rounds", 600, "how many generated documents the property test takes")

var format = rowstest.Format{
	Read: func(text string) (splice.Source, error) { return xml.Read(text) },
	Keys: []string{"a", "b", "c", "n:d", "é", "@x", "@y", "@n:z", "#text"},
	Refusals: []string{
		"an XML document has one root element", "an XML document cannot be",
		"an XML element cannot be", "an XML attribute cannot be", "the text of an XML element cannot be",
		"an XML element cannot get both text and elements", "text that is mixed with elements cannot be edited",
		"the key is not a name that XML allows", "a new name must be ASCII", "XML cannot hold the character",
		"the name stands", "nothing declares the prefix",
	},
}

// document returns XML in mixed layouts, with LF line ends and a last one.
func document(g treetest.Generator) string {
	head := treetest.Pick(g, "", "", "<?xml version=\"1.0\"?>\n", "<?xml version='1.0' encoding='ISO-8859-1'?>", "<!-- head -->\n\n")
	texts := []string{"", "x", "one two", "1 &#38; 2 &lt; 3", "a > b", "\n  text\n", " ", "]]", "&#10;", "${x}"}
	if g.OneIn(4) {
		head += "<!DOCTYPE r [\n  <!ENTITY e 'it'> <!-- > -->\n]>\n"
		texts = append(texts, "&e;", "&e;/path")
	}
	return head + "<r xmlns:n='urn:n'>" + content(g, texts, "", 3) + "</r>\n" + treetest.Pick(g, "", "", "<!-- foot -->\n")
}

func content(g treetest.Generator, texts []string, indent string, depth int) string {
	var out strings.Builder
	if depth == 0 || depth < 3 && g.OneIn(3) {
		for range treetest.Pick(g, 1, 1, 1, 2, 3) {
			text := treetest.Pick(g, texts...)
			out.WriteString(treetest.Pick(g, text, text, text, "<![CDATA[<&]]>", "<!-- c -->", "<?pi x?>"))
		}
		return out.String()
	}
	inner := indent + treetest.Pick(g, "  ", "\t")
	gap := treetest.Pick(g, "\n"+inner, "\n"+inner, "\n"+inner, "", " ")
	for range g.IntN(5) {
		out.WriteString(treetest.Pick(g, gap, gap, gap, gap, gap, gap, "\n"+gap, gap+"<!-- above -->"+gap, "", gap+treetest.Pick(g, texts...)))
		name := treetest.Pick(g, "a", "a", "b", "n:d")
		out.WriteString("<" + name)
		for _, attribute := range []string{"x", "y", "n:z"}[:g.IntN(4)] {
			quote := treetest.Pick(g, `"`, `'`)
			out.WriteString(treetest.Pick(g, " ", " ", "  ", "\n"+inner+"   ") + attribute + treetest.Pick(g, "=", "=", " = ") + quote + treetest.Pick(g, texts...) + quote)
		}
		if g.OneIn(3) {
			out.WriteString(treetest.Pick(g, "/>", " />", "\n"+inner+"/>"))
		} else {
			out.WriteString(">" + content(g, texts, inner, depth-1) + treetest.Pick(g, "</"+name+">", "</"+name+" >"))
		}
		out.WriteString(treetest.Pick(g, "", "", "", "", " <!-- beside -->", "\n"+inner+"  <!-- below\n -->"))
	}
	return out.String() + treetest.Pick(g, strings.TrimSuffix(gap, inner[len(indent):]), strings.TrimSuffix(gap, inner[len(indent):]), "")
}

func TestGeneratedDocumentsKeepTheLaws(t *testing.T) {
	edits := 0
	for seed := range *rounds {
		text := document(treetest.New(seed))
		edits += len(format.CheckLaws(t, text, seed))
		format.CheckVariants(t, text, seed)
	}
	if edits < 3*int(*rounds) {
		t.Errorf("only %d edits were not refused", edits)
	}
}

// xmllint runs the real parser, which never reads the network, and returns its output.
func xmllint(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command(hosttest.Require(t, "xmllint"), append([]string{"--nonet"}, args...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	// An error about a namespace does not change its exit code.
	if err != nil || strings.Contains(complaints.String(), "Namespace prefix n ") {
		t.Fatalf("xmllint: %v\n%s", err, complaints.String())
	}
	return string(out)
}

func save(t *testing.T, texts ...string) []string {
	t.Helper()
	dir := t.TempDir()
	paths := make([]string, len(texts))
	for i, text := range texts {
		paths[i] = filepath.Join(dir, fmt.Sprint(i, ".xml"))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestXmllintAcceptsWhatIsWritten(t *testing.T) {
	var results []string
	for seed := range uint64(150) {
		results = append(results, format.CheckLaws(t, document(treetest.New(seed)), seed)...)
	}
	xmllint(t, append([]string{"--noout"}, save(t, results...)...)...)
}

func TestXmllintReadsBackEveryText(t *testing.T) {
	const body = "<r><text>a &amp; b</text><cdata><![CDATA[x]]></cdata><empty/><q v='1'/><qq v=\"1\"/></r>\n"
	for _, head := range []string{"", "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n"} {
		for _, text := range []string{`</r><x a="1" b='2'>`, "]]>", "]]]>&amp;&e;<!--", "a\r\nb\rc\n\td", " ", "\n", "é€😀\u0085\u2028"} {
			value := tree.NewString(text)
			result, err := format.Rewrite(t, head+body, func(root *tree.Node) *tree.Node {
				r := root.Get("r").Set("text", value).Set("cdata", value).Set("empty", value).Set("new", value)
				for _, name := range []string{"q", "qq"} {
					r = r.Set(name, r.Get(name).Set("@v", value))
				}
				return root.Set("r", r.Set("@new", value))
			})
			if err != nil {
				t.Fatal(treetest.Unmasked(err))
			}
			got := xmllint(t, "--xpath", `concat(//text, "|", //cdata, "|", //empty, "|", //new, "|", //q/@v, "|", //qq/@v, "|", /r/@new, "|")`, save(t, result)[0])
			if want := strings.Repeat(text+"|", 7); strings.TrimSuffix(got, "\n") != want {
				t.Errorf("xmllint reads %q from %q, want %q", got, result, want)
			}
		}
	}
}

func TestXmllintReadsBackRandomTexts(t *testing.T) {
	const places = `<e a='1' b="1"><text>a &amp; b</text><cdata><![CDATA[x]]></cdata><empty/></e>`
	var elements []*tree.Node
	var paths []string
	var want strings.Builder
	const count = 150
	doc := format.Open(t, "<r>"+strings.Repeat(places, count)+"</r>")
	for i, item := range doc.Root().Get("r", "e").All() {
		g := treetest.New(uint64(i))
		var text strings.Builder
		for range 1 + g.IntN(5) {
			text.WriteString(treetest.Pick(g, "a", " ", "\t", "\n", "\r", "<", ">", "&", "&amp;", `"`, "'", "]]", "<!--", "é", "😀", "\u0085"))
		}
		element := item.Value
		for _, key := range []string{"@a", "@b", "@new", "text", "cdata", "empty", "new"} {
			element = element.Set(key, tree.NewString(text.String()))
			paths = append(paths, fmt.Sprintf(`/r/e[%d]/%s, "|"`, i+1, key))
			want.WriteString(text.String() + "|")
		}
		elements = append(elements, element)
	}
	result, err := format.Rewrite(t, "<r>"+strings.Repeat(places, count)+"</r>", func(root *tree.Node) *tree.Node {
		return root.Set("r", root.Get("r").Set("e", tree.NewList(elements...)))
	})
	if err != nil {
		t.Fatal(treetest.Unmasked(err))
	}
	got := xmllint(t, "--xpath", "concat("+strings.Join(paths, ", ")+")", save(t, result)[0])
	if gone, come := treetest.Difference(want.String()+"\n", got); gone+come != "" {
		t.Errorf("xmllint reads %q for %q", come, gone)
	}
}

func TestRealFilesKeepTheLaws(t *testing.T) {
	var results []string
	for _, text := range rowstest.Samples(t, "xml") {
		for seed := range uint64(15) {
			results = append(results, format.CheckLaws(t, text, seed)...)
		}
	}
	xmllint(t, append([]string{"--noout"}, save(t, results...)...)...)
}

func addSeeds(f *testing.F, add func(text string, seed uint64)) {
	f.Helper()
	for seed := range uint64(30) {
		add(document(treetest.New(seed)), seed)
	}
	for _, c := range readings {
		add(c.text, 1)
	}
	for _, c := range faults {
		add(c.text, 1)
	}
}

// Any text is read or gets a syntax error, and restating its data changes no byte.
func FuzzReadXML(f *testing.F) {
	addSeeds(f, func(text string, _ uint64) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		if embedded.CheckText(text) != nil {
			return
		}
		doc, err := xml.Read(text)
		if err != nil {
			if class := problem.From(err).Class; class != problem.Syntax && class != problem.Limit {
				t.Fatalf("not a syntax error: %v", err)
			}
			return
		}
		if doc.Root().Len() == 0 {
			return
		}
		edits, err := doc.Edits(treetest.Clone(doc.Root()))
		if result, _ := splice.Apply(text, edits); err != nil || result != text {
			t.Fatalf("restating the data gives %q, %v", result, err)
		}
		// The data, written into an empty document, reads back.
		_, err = format.Rewrite(t, "", func(*tree.Node) *tree.Node { return doc.Root() })
		if err != nil && !regexp.MustCompile("both text and elements|the prefix|not a name").MatchString(err.Error()) {
			t.Fatal(treetest.Unmasked(err))
		}
	})
}

func FuzzWriteXML(f *testing.F) {
	addSeeds(f, func(text string, seed uint64) { f.Add(text, seed) })
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if _, err := xml.Read(text); err == nil && embedded.CheckText(text) == nil {
			format.CheckLaws(t, text, seed)
		}
	})
}
