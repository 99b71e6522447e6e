package embedded_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// An exactCase patches text, with operations if the patch is a list of them
// and else with a merge patch.
type exactCase struct{ name, text, patch, want string }

var yamlCases = []exactCase{
	// Scalars.
	{"a padded comment", "a:   1    # one\nb: 2", "a: 10", "a:   10    # one\nb: 2"},
	{"an empty value", "a:  # why\nb:\n", "{a: 1, b: x}", "a: 1  # why\nb: x\n"},
	{"a value on the next line", "a:\n  old\n", "a: new", "a:\n  new\n"},
	{"quotes stay", "s: 'a'\nd: \"a\"\n", "{s: it's, d: b}", "s: 'it''s'\nd: \"b\"\n"},
	{"single quotes cannot hold a break", "s: 'a'\n", `s: "a\nb"`, "s: \"a\\nb\"\n"},
	{"a number drops the quotes", "a: \"1\"\n", "a: 2", "a: 2\n"},
	{"spellings", "a: 1\nb: 1\nc: x\n", "{a: 1.10, b: 0644, c: yes}", "a: 1.10\nb: 0644\nc: yes\n"},
	{"strings that look like more", "k: x\n", `{a: "y", b: "1_000", c: "1e3", d: "2020-01-02", e: "=", f: "1.2.3", "on": "0o7"}`,
		"k: x\na: \"y\"\nb: \"1_000\"\nc: \"1e3\"\nd: \"2020-01-02\"\ne: \"=\"\nf: 1.2.3\n\"on\": \"0o7\"\n"},
	{"a tag goes with its value", "a: !secret db\nb: !!str 5\nc: 1\n", "{a: x, b: 6, c: !env HOME}", "a: x\nb: 6\nc: !env HOME\n"},
	{"an anchor stays", "a: &x 1\n", "a: 2", "a: &x 2\n"},
	{"a key with no colon", "? a\nm: {b, c: 1}\n", "{a: 1, m: {b: 2}}", "? a\n: 1\nm: {b: 2, c: 1}\n"},
	{"a pair in a flow list", "l: [a: 1, b: 1]\n", "[{op: replace, path: /l/0/a, value: 2}, {op: add, path: /l/1/c, value: 2}]", "l: [a: 2, {b: 1, c: 2}]\n"},
	{"braces of another tool", "a: {{name}}\nb: 1\n", "b: 2", "a: {{name}}\nb: 2\n"},
	{"a directive", "%YAML 1.2\n---\na: 1\n...\n", "b: 2", "%YAML 1.2\n---\na: 1\nb: 2\n...\n"},
	{"a U+FEFF inside", "a: \"\uFEFF\"\nb: 1\n", "b: 2", "a: \"\uFEFF\"\nb: 2\n"},

	// Bare and quoted.
	{"a bare word over a quoted string", "a: \"on\"\nb: 'x'\nc: |\n  x\n", "{a: on, b: 12:30, c: 2020-01-02}", "a: on\nb: 12:30\nc: 2020-01-02\n"},
	{"a bare key among quoted ones", "m: {\"a\":1}\n", "m: {on: off, b: c}", "m: {\"a\":1,on: off,\"b\":\"c\"}\n"},
	{"quotes through an alias", "a: &x no\nb: *x\n", "b: 'no'", "a: &x no\nb: \"no\"\n"},
	{"quotes at an anchor", "a: &x no\nb: *x\n", "a: 'no'", "a: &x \"no\"\nb: no\n"},
	{"quotes over a merged key", "a: &x {p: no}\nb:\n  <<: *x\n", "b: {p: 'no'}", "a: &x {p: no}\nb:\n  <<: *x\n  p: \"no\"\n"},
	{"quotes in a restated list", "l: [se, no]\n", "l: ['se', 'no']", "l: [se, \"no\"]\n"},
	{"quotes in a later document", "a: 1\n---\nb: no\n", "[{op: replace, path: /1/b, value: 'no'}]", "a: 1\n---\nb: \"no\"\n"},
	{"a sign keeps its quotes", "a: '='\nb: =\n", "{a: =, b: '='}", "a: '='\nb: \"=\"\n"},

	// Placeholders.
	{"placeholders everywhere", "{{ k }}: {{ a: b }} # c\nl:\n- {{ x }}/y\nf: [{{ a, b }}, ${{ c }}, {k: {{{d}}}}]\n",
		"[{op: test, path: '/{{ k }}', value: '{{ a: b }}'}, {op: test, path: /f, value: ['{{ a, b }}', '${{ c }}', {k: '{{{d}}}'}]}, {op: add, path: /f/-, value: z}]",
		"{{ k }}: {{ a: b }} # c\nl:\n- {{ x }}/y\nf: [{{ a, b }}, ${{ c }}, {k: {{{d}}}}, z]\n"},
	{"a placeholder over another stays bare", "a: {{ .x }}\nb: x\n", "{a: '{{ .y }}:80', b: '{{ .y }}'}", "a: {{ .y }}:80\nb: \"{{ .y }}\"\n"},
	{"a restated placeholder", "l: [{{ .x }}]\n", "l: ['{{ .x }}', b]", "l: [{{ .x }}, b]\n"},
	{"a moved placeholder", "a: {{ .x }}\nl: [b]\n", "[{op: move, from: /a, path: /l/-}]", "l: [b, {{ .x }}]\n"},
	{"a placeholder with the string's quotes", "a: \"{{ or .x \"y\" }} one\"\n", `a: '{{ or .x "y" }} "two"'`, `a: "{{ or .x "y" }} \"two\""` + "\n"},
	{"braces in strings are no placeholder", "l: ['{{', '}}']\na: \"{{ \\\"x\\\" }}\"\n", `[{op: test, path: /a, value: '{{ "x" }}'}, {op: remove, path: /l/1}]`,
		"l: ['{{']\na: \"{{ \\\"x\\\" }}\"\n"},
	{"an action in a block is text", "a: |\n  {{ if .x }}\n  {{ end }}\nb: 1\n", "b: 2", "a: |\n  {{ if .x }}\n  {{ end }}\nb: 2\n"},
	{"a new action moves up to its key", "a: # c\n  {{ .x }}\nb: 1\n", "a: '{{ include .x }}'", "a: {{ include .x }} # c\nb: 1\n"},
	{"a template within one string is text", "a: down {{ if .x }}\n  again\n  {{ end }}\nc:\n  {{ if .y }}y{{ end }}\nb: 1\n", "b: 2",
		"a: down {{ if .x }}\n  again\n  {{ end }}\nc:\n  {{ if .y }}y{{ end }}\nb: 2\n"},
	{"a placeholder on the next line", "a:\n  {{ .x }}\nb: 1\n", "b: 2", "a:\n  {{ .x }}\nb: 2\n"},

	// Repeated keys.
	{"a repeated key beside an edit", "a: 1\nb: 1\na: 2\n", "b: 2", "a: 1\nb: 2\na: 2\n"},

	// Strings keep their style.
	{"a folded double-quoted string", "a: \"one \\u00e9\n  two\\\n  \\ three\"\n", "a: uno é two tres", "a: \"uno \\u00e9\n  two\\\n  \\ tres\"\n"},
	{"a blank next to a fold", "a: 'one two\n  three four'\n", "a: one two  three four", "a: 'one two  three four'\n"},
	{"a literal block", "a: | # c\n    x\n  \n    y\nb: 1\n", `a: "x\n\nz\n"`, "a: | # c\n    x\n  \n    z\nb: 1\n"},
	{"a block that needs an indicator", "a: |\n  x\n", `a: " x"`, "a: |2-\n   x\n"},
	{"a block that needs to keep", "a: |\n  x\n\nb: 1\n", `a: "x\n\n\n"`, "a: |+\n  x\n\n\nb: 1\n"},
	{"a block that cannot hold it", "a: | # c\n  x\nb: 1\n", `a: "x\r\n"`, "a: \"x\\r\\n\" # c\nb: 1\n"},
	{"a folded block", "a: >\n  one two\n  three\n\n  four\n", `a: "one 2 three\nfour\n"`, "a: >\n  one 2\n  three\n\n  four\n"},
	{"a block at the very end", "a: |\n  x", "a: z", "a: |\n  z"},
	{"a key after such a block", "a: |\n  x", "b: 1", "a: |-\n  x\nb: 1"},
	{"a block that comes to end the text", "a: |\n  x\nb: 1", "b: null", "a: |\n  x\n"},
	{"a kept block and the blank line of another", "a: |+\n  x\nb: 1\n\nc: 2\n", "b: null", "a: |+\n  x\nc: 2\n"},
	{"new lines of text", "a:\n    b: 1\n", `c: "x\ny\n"`, "a:\n    b: 1\nc: |\n    x\n    y\n"},

	// New content.
	{"a scalar becomes a mapping", "a: 1 # c\nb: 2\n", "a: {k: v}", "a: # c\n  k: v\nb: 2\n"},
	{"a mapping becomes a scalar", "a: # c\n  # k\n  k: v\nb: 2\n", "a: 1", "a: 1 # c\nb: 2\n"},
	{"an item becomes a mapping", "- x\n- y # c\n", "[{op: replace, path: /0, value: {a: 1, b: 2}}, {op: replace, path: /1, value: {a: 1}}]", "- a: 1\n  b: 2\n- # c\n  a: 1\n"},
	{"an item like its neighbours", "-   job: a\n    to: [x]\n    opts:\n        k: 1\n", "[{op: add, path: /-, value: {job: b, to: [z], opts: {k: 2}}}]",
		"-   job: a\n    to: [x]\n    opts:\n        k: 1\n-   job: b\n    to: [z]\n    opts:\n        k: 2\n"},
	{"flow like its neighbours", "a: { x: 1 }\n", "b:\n  y: 2\n", "a: { x: 1 }\nb: { y: 2 }\n"},
	{"an empty collection", "a: []\nb: {}\nc: [] # c\n", "{a: [x], b: {k: v}, c: [{k: v}]}", "a: [x]\nb: {k: v}\nc: # c\n- k: v\n"},
	{"a flow list of many lines", "l: [\n  a, # one\n  b # two\n]\n", "l: [a, b, c]", "l: [\n  a, # one\n  b, # two\n  c\n]\n"},
	{"an item after a comment", "l: [a, # one\n    b]\n", "l: [a, x, b]", "l: [a, # one\n    x,\n    b]\n"},
	{"a first item", "l:\n# about a\n- a\n", "[{op: add, path: /l/0, value: z}]", "l:\n- z\n# about a\n- a\n"},
	{"a first item on a dash's line", "- - a\n", "[{op: add, path: /0/0, value: z}]", "- - z\n  - a\n"},
	{"comments come along", "a: 1\n", "# why\nb: 2 # two\nc: # list\n# first\n- x\n", "a: 1\n# why\nb: 2 # two\nc: # list\n# first\n- x\n"},
	{"below a deeper comment", "a:\n  b: 1\n  # c: 2\n# end\n", "d: 1", "a:\n  b: 1\n  # c: 2\nd: 1\n# end\n"},
	{"an empty file", "{}\n", "a: [{b: 1}]", "a:\n- b: 1\n"},
	{"Windows line ends", "a:\r\n  b: 1", `{a: {c: "x\ny"}}`, "a:\r\n  b: 1\r\n  c: |-\r\n    x\r\n    y"},

	// Removals and moves.
	{"a comment below the head", "# head\n\n# about a\na: 1\nb: 2\n", "a: null", "# head\n\nb: 2\n"},
	{"a deeper comment is not above", "a:\n  x: 1\n  # y: 2\nb: 1\n", "b: null", "a:\n  x: 1\n  # y: 2\n"},
	{"a block's line is no comment", "a: |\n  # x\nb: 1\n", "b: null", "a: |\n  # x\n"},
	{"the last line", "a: 1\r\nb: 2", "b: null", "a: 1"},
	{"from a flow mapping", "m: {a: 1, b: 2, c: 3}\n", "m: {a: null, c: null}", "m: {b: 2}\n"},
	{"after an empty flow value", "m: {a:\n  }\n", "m: {b: 1}", "m: {a: , b: 1\n  }\n"},
	{"a word that ends in a colon", "[a:,b ]", "[{op: remove, path: /1}]", `["a:" ]`},
	{"a comment right after a comma", "[\n a,# c\n b]", "[{op: remove, path: /1}]", "[\n a # c\n ]"},
	{"a blank line with a tab", "a: x\n \t\nb: 1\n", "a: '1'", "a: \"1\"\n\nb: 1\n"},
	{"a bracket indented with a tab", "k:\n  m: {a: 'x'\n\t}\n", "k: {m: {a: 1}}", "k:\n  m: {a: 1\n }\n"},
	{"the only key", "# head\na: 1\n", "a: null", "# head\n{}\n"},
	{"removing one and adding another", "# head\n- a\n# about b\n- b # bee\n", "[{op: remove, path: /1}, {op: add, path: /-, value: c}]", "# head\n- a\n- c\n"},
	{"a moved item", "l:\n# one\n- a:   1 # x\n\n  b: 2\n- c\n- d\n", "[{op: move, from: /l/0, path: /l/-}]", "l:\n- c\n- d\n# one\n- a:   1 # x\n\n  b: 2\n"},
	{"a move to another depth", "k: 1\n# about a\na: # c\n  x: |\n    t\nb:\n  y: 1\n", "[{op: move, from: /a, path: /b/a}]", "k: 1\nb:\n  y: 1\n  # about a\n  a: # c\n    x: |\n      t\n"},
	{"a copy leaves the comments", "k: 1\n# about a\na: 'x' # c\n", "[{op: copy, from: /a, path: /b}]", "k: 1\n# about a\na: 'x' # c\nb: 'x'\n"},
	{"a restated list in another order", "l:\n- a # 1\n- b # 2\n", "l: [b, a]", "l:\n- b # 2\n- a # 1\n"},
	{"a restated list pairs items by name", "- name: a\n  v: 1 # one\n", "[{op: replace, path: '', value: [{name: z}, {name: a, v: 2}]}]", "- name: z\n- name: a\n  v: 2 # one\n"},

	// Anchors.
	{"an edit through an alias", "a: &x\n  p: 1 # one\n  q: 'q'\nb: *x\n", "b: {p: 2}", "a: &x\n  p: 1 # one\n  q: 'q'\nb:\n  p: 2 # one\n  q: 'q'\n"},
	{"an edit at an anchor", "a: &x [1]\nb: *x\n", "a: [2]", "a: &x [2]\nb: [1]\n"},
	{"the same edit at both", "a: &x 1\nb: *x\n", "{a: 2, b: 2}", "a: &x 2\nb: *x\n"},
	{"an edit at a merged anchor", "a: &x {p: 1}\nb:\n  <<: *x\n", "a: {p: 2}", "a: &x {p: 2}\nb:\n  <<: *x\n  p: 1\n"},
	{"a new key at a merged anchor", "a: &x {p: 1}\nb:\n  <<: *x\n  z: 1\n", "a: {q: 2}", "a: &x {p: 1, q: 2}\nb:\n  p: 1\n  z: 1\n"},
	{"removing a merged key", "a: &x {p: 1, q: 1}\nb: {<<: [*x], z: 1}\n", "b: {p: null}", "a: &x {p: 1, q: 1}\nb: {q: 1, z: 1}\n"},
	{"an alias as a key", "a: &k key\n*k : 1\n", "a: other", "a: &k other\nkey : 1\n"},

	// Several documents.
	{"a document more", "a: 1\n---\nb: 2", "[{op: add, path: /0, value: {z: 1}}, {op: add, path: /-, value: {c: 3}}]", "z: 1\n---\na: 1\n---\nb: 2\n---\nc: 3\n"},
	{"a document less", "a: 1\n---\n# b\nb: 2\n---\n", "[{op: remove, path: /1}]", "a: 1\n---\n"},
	{"files put end to end", "\uFEFFa: 1\n---\n\uFEFFb: 2\n", "[{op: replace, path: /1/b, value: 3}]", "\uFEFFa: 1\n---\n\uFEFFb: 3\n"},
}

var jsonCases = []exactCase{
	{"minified", `{"a":[1],"b":{}}`, "{a: [1, {c: d}], b: {e: 1, f: 2}}", `{"a":[1,{"c":"d"}],"b":{"e":1,"f":2}}`},
	{"numbers as JSON spells them", `{"a": 0}`, "{a: 0x10, b: 0644, c: +.5, d: 1_000, e: 1.10, f: True}", `{"a": 16, "b": 420, "c": 0.5, "d": 1000, "e": 1.10, "f": true}`},
	{"escapes stay", `{"a": "\u00e9\/\ud83d\ude80 one"}`, "a: é/🚀 <two>", `{"a": "\u00e9\/\ud83d\ude80 <two>"}`},
	{"an empty array in a file of many lines", "{\n    \"a\": [\n\n    ]\n}\n", "a: [1]", "{\n    \"a\": [\n        1\n    ]\n}\n"},
	{"one line like its neighbours", "[\n  { \"a\": 1 }\n]", "[{op: add, path: /-, value: {a: 2}}]", "[\n  { \"a\": 1 },\n  { \"a\": 2 }\n]"},
	{"after a comment", "{\r\n  \"a\": 1 // one\r\n}", "b: 2", "{\r\n  \"a\": 1, // one\r\n  \"b\": 2\r\n}"},
	{"a removed key takes its comments", "{\n  \"a\": 1,\n\n  /* two\n     lines */\n  // more\n  \"b\": 2 // bee\n}", "b: null", "{\n  \"a\": 1\n\n}"},
	{"the first of a line", `{"a": 1, "b": 2, "c": 3}`, "a: null", `{"b": 2, "c": 3}`},
	{"commas first", "{ \"a\": 1\n, \"b\": 2\n}", "b: null", "{ \"a\": 1\n}"},
	{"the only child", "{\n  \"a\": [\n    1\n  ]\n}", "a: []", "{\n  \"a\": []\n}"},
	{"placeholders", `{"a": __MTU__, "b": ${PORT}, "c": {{ .x }}, "d": 1}`, "{a: 1500, d: 2}", `{"a": 1500, "b": ${PORT}, "c": {{ .x }}, "d": 2}`},
	{"a moved placeholder", `{"a": $X, "b": 1}`, "[{op: move, from: /a, path: /c}]", `{"c": $X, "b": 1}`},
	{"a moved object", "{\n  \"a\": {\n    \"x\":  1.0\n  },\n  \"b\": {\n    \"y\": 1\n  }\n}", "[{op: move, from: /a, path: /b/a}]",
		"{\n  \"b\": {\n    \"y\": 1,\n    \"a\": {\n      \"x\":  1.0\n    }\n  }\n}"},
	{"a byte order mark", "\uFEFF{\"a\": 1}", "a: 2", "\uFEFF{\"a\": 2}"},
	{"an empty text", "// nothing", "a: [1]", "// nothing\n{\n  \"a\": [\n    1\n  ]\n}\n"},
}

func (c exactCase) apply(t *testing.T, format embedded.Format) (string, error) {
	t.Helper()
	doc, err := embedded.Open(c.text, embedded.Options{Format: format})
	if err != nil {
		return "", err
	}
	changes, err := embedded.Open(c.patch, embedded.Options{Format: embedded.YAML, Patch: true})
	if err != nil {
		t.Fatal(err)
	}
	var want *tree.Node
	if ops, notOps := patch.ParseOperations(changes.Root()); notOps == nil {
		want, err = ops.Apply(doc.Root(), patch.OperationOptions{})
	} else {
		want, err = patch.Options{}.Merge(doc.Root(), changes.Root(), kube.Schema{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return doc.Rewrite(want)
}

func TestExactEdits(t *testing.T) {
	for format, cases := range map[embedded.Format][]exactCase{embedded.YAML: yamlCases, embedded.JSON: jsonCases} {
		for _, c := range cases {
			t.Run(string(format)+"/"+c.name, func(t *testing.T) {
				if got, err := c.apply(t, format); err != nil || got != c.want {
					t.Errorf("error %v\n got %q\nwant %q", err, got, c.want)
				}
			})
		}
	}
}

func TestFaults(t *testing.T) {
	const (
		action = "the line is only a template's action\n  the line reads: "
		asText = "\n  edit a template as text, with type: diff or with replace"
	)
	fan := "l0: &l0 [x, x]\n"
	for _, step := range []string{"10", "21", "32", "43", "54", "65", "76"} {
		fan += "l" + step[:1] + ": &l" + step[:1] + " [" + strings.Repeat("*l"+step[1:]+", ", 9) + "]\n"
	}
	for format, cases := range map[embedded.Format][]exactCase{
		embedded.YAML: {
			{"the line of the fault", "a:\n  b: 1\n  c: 2\n s3: 3\n", "", "not valid YAML at line 4: did not find expected key\n  the line reads: s3: 3"},
			{"in a later document", "a: 1\n---\nb: 1\nc: s3: x\n", "", "not valid YAML at line 4: mapping values are not allowed in this context\n  the line reads: c: s3: x"},
			{"a tab", "a:\n\tb: s3\n", "", "not valid YAML at line 2: the line is indented with a tab, and YAML allows only spaces\n  the line reads: b: s3"},
			{"an unknown anchor", "a: 1\nb: *s3\n", "", "not valid YAML at line 2: unknown anchor 's3' referenced\n  the line reads: b: *s3"},
			{"a disputed line break", "a: 1\nb: s3\u2028c: 2\n", "b: null", "line 2 holds U+2028, which only some readers take for a line break, so the edit cannot be made safely\n" +
				"  remove it first, with type: diff"},
			{"an action", "a: 1\n{{- if .s3 }}\nb: 1\n{{- end }}\n", "", "not valid YAML at line 2: " + action + "{{- if .s3 }}" + asText},
			{"an action that would parse", "a:\n  {{ range .s3 }}\n  x\n  {{ end }}\n", "", "not valid YAML at line 2: " + action + "{{ range .s3 }}" + asText},
			{"an action that would continue a word", "- a\n  {{- if .s3 }}\n- b\n  {{- end }}\n", "", "not valid YAML at line 2: " + action + "{{- if .s3 }}" + asText},
			{"a placeholder that breaks the structure", "a:\n  b: x\n  {{ s3 }}\n", "", "not valid YAML at line 3: " + action + "{{ s3 }}" + asText},
			{"a fault beside a placeholder", "a: {{ x }}\nb: {{ s3 }}: c\n", "", "not valid YAML at line 2: mapping values are not allowed in this context\n  the line reads: b: {{ s3 }}: c"},
			{"too many values", "a: [s3" + strings.Repeat(",0", 5_000_000) + "]", "", "the document has more than the limit of 5 million values"},
			{"a ? with no key", "[? ,]", "", "not valid YAML at line 1: a ? in a flow list has no key"},
			{"a byte order mark inside", "a: 1\n\uFEFFb: s3\n", "", "not valid YAML at line 2: a byte order mark stands inside the document"},
			{"a cycle", "a: &x [*x]\n", "", "not valid YAML at line 1: an alias stands inside the value of its own anchor"},
			{"a merge of a scalar", "<<: s3\n", "", "not valid YAML at line 1: the value of << is not a mapping or a list of mappings"},
			{"aliases that fan out", fan, "", "aliases would produce more than the limit of 1,000,000 nodes"},
			{"nesting", "a: " + strings.Repeat("[", 1001) + strings.Repeat("]", 1001), "", "the nesting is deeper than the limit of 1,000 levels"},
			{"UTF-16", "\xFF\xFEa\x00:\x00", "", "the text is UTF-16, and only UTF-8 can be patched\n  save it as UTF-8"},
			{"UTF-16 with no mark", "a\x00:\x00", "", "the text is UTF-16, and only UTF-8 can be patched\n  save it as UTF-8"},
			{"Latin-1", "a: 1\nb: \xE9\n", "", "line 2 holds bytes that are not UTF-8 text"},
		},
		embedded.JSON: {
			{"a missing value", "{\n\"s3\": }\n", "", "not valid JSON at line 2: unexpected \"}\" looking for beginning of value\n  the text there reads: \"s3\": }"},
			{"a misspelt word", `{"a": trs3}`, "", "not valid JSON at line 1: unexpected \"s\" in a bare word\n  the text there reads: {\"a\": trs3}"},
			{"cut short", "{\"a\": [\"s3\"\n", "", "not valid JSON at line 1: the text ends too early\n  the text there reads: {\"a\": [\"s3\""},
			{"nesting", strings.Repeat("[", 1001), "", "the nesting is deeper than the limit of 1,000 levels"},
			{"too many values", `["s3"` + strings.Repeat(",0", 9_000_000) + "]", "", "the document has more than the limit of 9 million values"},
			{"infinity", `{"a": [1]}`, "a: [.inf]", "a.0\n  JSON cannot hold the number .inf"},
			{"a tag", `{"a": 1}`, "b: !s3 x", "b\n  JSON cannot hold the tag !s3"},
		},
		"": {
			{"prose", "s3 is text\n", "", "the string is not a YAML or JSON document, and its key names no format\n" +
				"  give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff"},
		},
	} {
		for _, c := range cases {
			t.Run(string(format)+"/"+c.name, func(t *testing.T) {
				_, err := c.apply(t, format)
				if got := treetest.Unmasked(err); got != c.want {
					t.Fatalf("got %s\nwant %s", got, c.want)
				}
				if strings.Contains(err.Error(), "s3") {
					t.Errorf("a Secret's error shows its value: %v", err)
				}
			})
		}
	}
}

func TestDetection(t *testing.T) {
	for _, c := range []struct {
		text        string
		given, want embedded.Format
	}{
		{`{"a": 1}`, "", embedded.JSON},
		{"// why\n[1,]", "", embedded.JSON},
		{`{"a": 1}`, embedded.YAML, embedded.JSON},
		{"{}", embedded.YAML, embedded.YAML},
		{"{}", "", embedded.JSON},
		{"{a: 1}", "", embedded.YAML},
		{"[GET, POST]", "", embedded.YAML},
		{"# nothing\n", "", embedded.YAML},
	} {
		if doc, err := embedded.Open(c.text, embedded.Options{Format: c.given}); err != nil || doc.Format() != c.want {
			t.Errorf("%q as %q is not read as %s: %v", c.text, c.given, c.want, err)
		}
	}
}
