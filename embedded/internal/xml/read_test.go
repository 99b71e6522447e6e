package xml_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/internal/xml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

var readings = []struct{ name, text, want string }{
	{"nothing but a comment", "<!-- later -->\n", `{}`},
	{"names in any order", `<a x="1"><b>1</b><c/><b y='2'>2</b></a>`, `{"a":{"@x":"1","b":["1",{"@y":"2","#text":"2"}],"c":""}}`},
	{"prefixes", `<s:a xmlns:s="urn:s" xml:lang="en"><s:b/></s:a>`, `{"s:a":{"@xmlns:s":"urn:s","@xml:lang":"en","s:b":""}}`},
	{"text is not trimmed", "<a><b> x\r\n</b><c> </c></a>", `{"a":{"b":" x\n","c":" "}}`},
	{"layout is no text", "<a><b>\n</b><c> <!-- d --> </c></a>", `{"a":{"b":"","c":""}}`},
	{"CDATA and comments within text", "<a>x<!-- c --><![CDATA[y;]]>&#x7A;&quot;</a>", `{"a":"xy;z\""}`},
	{"white space in an attribute", "<a x='1\r\n\t2&#10;'/>", `{"a":{"@x":"1  2\n"}}`},
	{"mixed text", "<p>Say\n  <b>it</b> twice</p>", `{"p":{"#text":"Say twice","b":"it"}}`},
	{"version 1.1", "<?xml version='1.1' encoding='UTF-8'?>\n<a/>", `{"a":""}`},
	{"another encoding", "\uFEFF\n<?xml version=\"1.0\" encoding=\"windows-1252\"?><a>é</a>", `{"a":"é"}`},
	{"a declaration within CDATA", "<a><![CDATA[?<?xml]]></a>", `{"a":"?\u003c?xml"}`},
	{"entities", "<!DOCTYPE a [<!ENTITY e '>'><!ENTITY f '&e;&e;'>]><a x='&e;'>&f;</a>", `{"a":{"@x":"\u0026e;","#text":"\u0026f;"}}`},
}

func TestRead(t *testing.T) {
	for _, c := range readings {
		if got := treetest.JSON(format.Open(t, c.text).Root()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// No masked message may show hunter2.
var faults = []struct{ text, want string }{
	{"<a>\n<b>\n</hunter2>", "line 3: </hunter2> does not close <b> of line 2\n  the text there reads: </hunter2>"},
	{"<a>\n<hunter2>", "line 2: <hunter2> is never closed\n  the text there reads: <hunter2>"},
	{"<a/>\n</hunter2>", "line 2: </hunter2> closes no element\n  the text there reads: </hunter2>"},
	{"<a/>\n<b/>", "line 2: there is a second root element\n  the text there reads: <b/>"},
	{"<a/>\n\nhunter2", "line 3: there is text outside the root element\n  the text there reads: hunter2"},
	{"<a>\nx&hunter2</a>", "line 2: & starts no known reference; write &amp; for the character itself\n  the text there reads: x&hunter2</a>"},
	{"<a>&hunter2;</a>", "line 1: & starts no known reference; write &amp; for the character itself\n  the text there reads: <a>&hunter2;</a>"},
	{"<a>x<2hunter2></a>", "line 1: invalid XML name: 2hunter2\n  the text there reads: <a>x<2hunter2></a>"},
	{"<a></hunter2 x>", "line 1: invalid characters between </hunter2 and >\n  the text there reads: <a></hunter2 x>"},
	{"<a\n x=hunter2/>", "line 2: unquoted or missing attribute value in element\n  the text there reads: x=hunter2/>"},
	{"<a hunter2='1'\n hunter2='2'/>", "line 2: the attribute hunter2 is there twice\n  the text there reads: hunter2='2'/>"},
	{"<a x='1'y='2'/>", "line 1: a blank must come between two attributes\n  the text there reads: <a x='1'y='2'/>"},
	{"<a>\n<!-- x\n\n", "line 2: the text ends within the tag, comment or CDATA that starts here\n  the text there reads: <!-- x"},
	{"<a>\n\x01\n\n</a>", "line 2: illegal character code U+0001\n  the text there reads: \\x01"},
	{"<a><!DOCTYPE a></a>", "line 1: <! must start a comment, CDATA, or the one DOCTYPE above the root element\n  the text there reads: <a><!DOCTYPE a></a>"},
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range faults {
		_, err := xml.Read(c.text)
		if got := treetest.Unmasked(err); got != "not valid XML at "+c.want {
			t.Errorf("%q: got %s", c.text, got)
		} else if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: the masked message is %v", c.text, err)
		}
	}
}

func TestAnExternalEntityIsNeitherReadNorLost(t *testing.T) {
	head := "<!DOCTYPE a [<!ENTITY file SYSTEM '" + save(t, "its content")[0] + "'>]>\n"
	result, err := format.Rewrite(t, head+"<a><b>&file;</b><c>x</c></a>", func(root *tree.Node) *tree.Node {
		b := root.Get("a", "b")
		return root.Set("a", root.Get("a").Set("b", tree.NewString(b.Text()+" & more")).Set("c", tree.NewString(b.Text())).Set("@copy", b))
	})
	if want := head + `<a copy="&file;"><b>&file; &amp; more</b><c>&amp;file;</c></a>`; result != want {
		t.Errorf("got %q, %v, want %q", result, err, want)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("<a>", depth) + "x" + strings.Repeat("</a>", depth) }
	const tooDeep = "the nesting is deeper than the limit of 1,000 levels"
	for name, c := range map[string]struct{ text, want string }{
		"at the limit":    {nested(1000), ""},
		"past the limit":  {nested(1001), tooDeep},
		"far past it":     {strings.Repeat("<a>", 1_000_000), tooDeep},
		"lists count too": {strings.Repeat("<a>", 600) + strings.Repeat("<a/></a>", 600), tooDeep},
		"too many values": {"<a>" + strings.Repeat("<b/>", 250_000), "the document has more than the limit of 250,000 values"},
	} {
		if _, err := xml.Read(c.text); treetest.Unmasked(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Each item changes or goes, and as many are added. The time for each must not grow with their count.
func BenchmarkEditAll(b *testing.B) {
	for layout, gap := range map[string]string{"lines": "\n  ", "one line": ""} {
		for _, count := range []int{10_000, 100_000} {
			text := "<r>" + strings.Repeat(gap+`<a x="1">text</a>`, count) + "</r>\r\n"
			b.Run(layout+"/"+strconv.Itoa(count), func(b *testing.B) {
				for b.Loop() {
					_, err := format.Rewrite(b, text, func(root *tree.Node) *tree.Node {
						var items []tree.Child
						for i, item := range root.Get("r", "a").All() {
							if i%2 == 0 {
								changed := item.Value.Set("@y", tree.NewString("2")).Set("#text", tree.NewString("new\ntext"))
								items = append(items, item.With(changed), tree.Child{Value: tree.NewString(strconv.Itoa(i))})
							}
						}
						return root.Set("r", root.Get("r").Set("a", root.Get("r", "a").WithChildren(items)))
					})
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
