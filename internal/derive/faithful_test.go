package derive

import (
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// deriveFile returns the config for a fork of one file, and what that makes of the file.
func deriveFile(t *testing.T, name, upstream, fork string) (config, got string) {
	t.Helper()
	manifest := holding("ConfigMap", name, upstream)
	result, err := FromResources(sideOf(t, "upstream", manifest), sideOf(t, "fork", holding("ConfigMap", name, fork)), Options{})
	if err != nil {
		t.Fatalf("%v\nupstream:\n%s\nfork:\n%s", err, upstream, fork)
	}
	root, err := sideOf(t, "result", patched(t, result.Config, manifest)).Resources[0].Open()
	if err != nil {
		t.Fatal(err)
	}
	return result.Config, root.Get("data", name).Text()
}

// Each of these forks has data that a patch could give in a way that its real reader takes differently.
func TestResultIsTheForksText(t *testing.T) {
	for _, test := range []struct{ why, name, upstream, fork string }{
		{"a new reference", "a.env", "A=1\nURL=x\n", "A=1\nURL=${A}/x\n"},
		{"quotes that allow a reference", "a.env", "URL='${A}/x'\n", "URL=\"${A}/x\"\n"},
		{"a variable above its use", "a.env", "A=1\nURL=http://${HOST}/\n", "A=1\nHOST=h\nURL=http://${HOST}/\n"},
		{"export", "a.env", "A=1\nB=1\n", "export A=1\nB=2\n"},
		{"a key in Spring's second document", "a.properties", "a=1\n#---\nb=2\n", "a=1\n#---\nb=2\nc=3\n"},
		{"a new separator of Spring's", "a.properties", "a=1\nb=2\n", "a=1\n#---\nb=2\n"},
		{"a separator that moves", "a.properties", "a=1\n!---\nb=2\nc=3\n", "a=1\nb=2\n!---\nc=3\n"},
		{"a key without a value", "my.cnf", "[mysqld]\na=1\n", "[mysqld]\na=1\nlog-bin\n"},
		{"an empty value", "my.cnf", "[mysqld]\na=1\nlog-bin\n", "[mysqld]\na=1\nlog-bin=\n"},
		{"a new include", "my.cnf", "[mysqld]\na=1\n", "[mysqld]\na=2\n!includedir /etc/x\n"},
		{"quotes that configparser keeps", "a.ini", "[s]\na = x\n", "[s]\na = \"x\"\n"},
		{"a line above an include", "postgresql.conf", "a = 1\ninclude 'x'\n", "a = 1\nb = 2\ninclude 'x'\n"},
		{"a line above an include", "redis.conf", "include /x\nport 1\n", "port 1\ninclude /x\n"},
		{"an element in the middle", "a.xml", "<r>\n  <a>1</a>\n  <z>1</z>\n</r>\n", "<r>\n  <a>1</a>\n  <m>1</m>\n  <z>1</z>\n</r>\n"},
		{"an order behind a #", "a.xml", "<r><c>a #1</c><m/><z/></r>\n<!-- end -->\n", "<r><c>a #1</c><z/><m/></r>\n<!-- end -->\n"},
		{"an entity", "a.xml", "<r>\n  <a>x</a>\n</r>\n", "<r>\n  <a>&base;</a>\n</r>\n"},
		{"a DOCTYPE", "a.xml", "<!DOCTYPE r SYSTEM \"a\">\n<r/>\n", "<!DOCTYPE r SYSTEM \"b\">\n<r/>\n"},
		{"an object, not a block", "a.hcl", "a = 1\n", "a = 1\ntags = {\n  b = 1\n}\n"},
		{"a block, not an object", "a.hcl", "t = {\n  b = 1\n}\n", "t {\n  b = 1\n}\n"},
		{"a reference", "a.hcl", "a = \"var.x\"\nb = 1\n", "a = var.x\nb = 1\n"},
		{"two labels, not one", "a.hcl", "x \"a b\" {\n}\n", "x \"a\" \"b\" {\n}\n"},
		{"a rule between two", "nginx.conf", "allow a;\ndeny b;\nallow c;\n", "allow a;\nallow c;\ndeny b;\n"},
		{"a template's condition", "nginx.conf", "a 1;\nb 2;\n", "a 1;\n{{ if .b }}\nb 2;\n{{ end }}\n"},
		{"a condition", "haproxy.cfg", "global\n  a 1\n  b 2\n", "global\n  a 1\n.if defined(B)\n  b 2\n.endif\n"},
		{"a filter's place", "fluent.conf", "<match a>\n</match>\n<filter a>\n</filter>\n", "<filter a>\n</filter>\n<match a>\n</match>\n"},
		{"a variable above its use", "fluent-bit.conf", "[INPUT]\n    Name ${N}\n", "@SET N=x\n[INPUT]\n    Name ${N}\n"},
		{"a condition of a rule", "httpd.conf", "RewriteCond a b\nRewriteRule a b\nRewriteRule c d\n", "RewriteRule a b\nRewriteCond a b\nRewriteRule c d\n"},
		{"a second zone", "Corefile", "a:53 {\n    errors\n}\n", "a:53 b:53 {\n    errors\n}\n"},
		{"a placeholder in quotes", "a.yaml", "a: ${PW}\nb: 1\n", "a: \"${PW}\"\nb: 2\n"},
		{"a placeholder without quotes", "a.yaml", "a: \"${N}\"\n", "a: ${N}\n"},
		{"an action in quotes", "a.yaml", "a: {{ .n }}\n", "a: \"{{ .n }}\"\n"},
		{"an action without quotes", "a.yaml", "a: \"{{ .n }}\"\n", "a: {{ .n }}\n"},
		{"a new action", "a.yaml", "a: 1\n", "a: 1\nb: {{ .n }}\n"},
		{"a key that is no boolean", "a.yaml", "on: 1\nb: 1\n", "\"on\": 1\nb: 1\n"},
		{"a tag", "a.yaml", "a: x\n", "a: !secret x\n"},
		{"a float", "a.yaml", "a: 1\nb: 1\n", "a: 1.0\nb: 2\n"},
		{"an integer", "a.json", "{\n\"a\": 1.0,\n\"b\": 1\n}\n", "{\n\"a\": 1,\n\"b\": 1\n}\n"},
		{"a list, not documents", "a.yaml", "a: 1\n---\nb: 1\n", "- a: 1\n- b: 1\n"},
		{"a second document", "a.yaml", "a: 1\n", "a: 1\n---\nb: 1\n"},
		{"a bare placeholder", "a.json", "{\"a\": 1}\n", "{\"a\": ${N}}\n"},
		{"a placeholder in quotes", "a.json", "{\"a\": __N__}\n", "{\"a\": \"__N__\"}\n"},
		{"a date", "a.toml", "a = \"2020-01-02\"\n", "a = 2020-01-02\n"},
		{"no date", "a.toml", "a = 2020-01-02\n", "a = \"2020-01-02\"\n"},
		{"variables that look like TOML", "vars", "A='x'\nN=1\nB='$A'\n", "A='x'\nN=1\nB=\"$A\"\n"},
		{"quotes in an action", "a.json", "{\"a\": \"x\"}\n", "{\"a\": \"{{ env \"A\" }}\"}\n"},
		{"escapes in an action", "a.json", "{\"a\": \"{{ env \"A\" }}\"}\n", "{\"a\": \"{{ env \\\"A\\\" }}\"}\n"},
		{"a blank in a condition", "nginx.conf", "{{ if eq .a \"x -\" }}\nb 2;\n{{ end }}\n", "{{ if eq .a \"x-\" }}\nb 2;\n{{ end }}\n"},
		{"a blank in an entity", "a.xml", "<!DOCTYPE r [<!ENTITY e 'a b'>]>\n<r/>\n", "<!DOCTYPE r [<!ENTITY e 'ab'>]>\n<r/>\n"},
		{"a line that is no comment", "a.ini", "[s]\na = 1\n", "[s]\na = 1\n!import x\n"},
		{"a number that is octal to some", "a.yaml", "a: 010\nb: 1\n", "a: 8\nb: 1\n"},
		{"a script's comment", "run.sh", "#!/bin/sh\nrun\n", "#!/bin/bash\nrun\n"},
	} {
		config, got := deriveFile(t, test.name, test.upstream, test.fork)
		if got != test.fork {
			t.Errorf("%s in %s: got\n%s\nwant\n%s\nfrom\n%s", test.why, test.name, got, test.fork, config)
		}
	}
}

// A patch outlasts more of upstream's changes than a diff does, so comments and spelling must not force a diff.
func TestCommentsAndSpellingNeedNoDiff(t *testing.T) {
	for _, test := range []struct{ name, upstream, fork, want string }{
		{"a.yaml", "a: &x 'v'\nb: *x\nc: [1]\n", "---\n# why\nc:\n- 2\nb: v\na: \"v\"\n", "a: &x 'v'\nb: *x\nc: [2]\n"},
		{"a.toml", "[t]\na = 'x'\nb = 1\n", "t = { b = 2, a = \"x\" }\n", "[t]\na = 'x'\nb = 2\n"},
		{"values", "{\"a\": \"x\", \"b\": 2}\n", "b: 3\na: x\n", "{\"a\": \"x\", \"b\": 3}\n"},
		{"values", "a: x\nb: 2\n", "{\"b\": 3, \"a\": \"x\"}", "a: x\nb: 3\n"},
		{"a.ini", "[s]\na=1\n", "; why\r\n[s]\r\n\r\na = 2 ; ours\r\n", "[s]\na=2\n"},
		{"a.properties", "a=x #1\nb=1\n", "\uFEFF# why\n! and\na = x #1\nb=2", "a=x #1\nb=2\n"},
		{"a.env", "A=1\n", "# why\nA=2 # ours\n", "A=2\n"},
		{"nginx.conf", "include a/*.conf;\nb { c 1; }\n", "include a/*.conf; # all\nb {\n  # */\n  c 2;\n}\n", "include a/*.conf;\nb { c 2; }\n"},
		{"a.xml", "<r><a>1</a></r>\n", "<r>\n  <!-- why,\n  at length -->\n  <a>2</a>\n</r>\n", "<r><a>2</a></r>\n"},
		{"a.hcl", "u = \"http://x\"\na = 1\n", "/* why */\nu = \"http://x\" // ours\na = 2\n", "u = \"http://x\"\na = 2\n"},
	} {
		config, got := deriveFile(t, test.name, test.upstream, test.fork)
		if got != test.want || strings.Contains(config, "type: diff") {
			t.Errorf("%s: got\n%s\nwant\n%s\nfrom\n%s", test.name, got, test.want, config)
		}
	}
}

// Operations go by index, so they must stop when upstream puts another item there.
func TestOperationsTestTheItemsOnTheirWay(t *testing.T) {
	open := func(text string) *tree.Node {
		root, err := sideOf(t, "side", "kind: Thing\nmetadata: {name: a}\nspec: "+text).Resources[0].Open()
		if err != nil {
			t.Fatal(err)
		}
		return root
	}
	old := open("[{name: a, l: [{name: b}]}]")
	var p planner
	entries := place(p.operations(p.compare(old, open("[{name: a, l: [{name: b, v: 1}]}]")).root), nil, nil)
	for text, fits := range map[string]bool{
		"[{name: a, l: [{name: b}, {name: c}]}]": true,
		"[{name: a, l: [{name: c}, {name: b}]}]": false,
		"[{name: c, l: [{name: b}]}]":            false,
	} {
		if _, err := apply("{kind: Thing}", entries, open(text)); (err == nil) != fits {
			t.Errorf("%s: got the error %v", text, err)
		}
	}
}

// A pin does not notice that an index lands on another item, so each index needs a guard.
func TestIndexesStopWhenAnotherItemStandsThere(t *testing.T) {
	const head = "apiVersion: x.io/v1\nkind: Thing\nmetadata: {name: a}\nspec:\n  l: "
	const long = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]"
	for _, test := range []struct{ why, upstream, fork, inserted string }{
		{"a field that is unique by chance", "[{g: [''], r: [pods]}, {g: [apps], r: [x]}]", "[{g: [''], r: [pods], n: 1}, {g: [apps], r: [x]}]", "{g: [''], r: [secrets]}"},
		{"no field of its own", "[{a: [1], b: [1]}, {a: [1], b: [2]}, {a: [2], b: [1]}]", "[{a: [1], b: [1], n: 1}, {a: [1], b: [2]}, {a: [2], b: [1]}]", "{a: [3], b: [3]}"},
		{"only large fields", "[{a: " + long + "}, {}]", "[{a: " + long + ", n: 1}, {}]", "{a: [1]}"},
		{"a list in a list", "[" + long + ", []]", "[" + strings.Replace(long, "]", ", 13]", 1) + ", []]", "[0]"},
		{"documents", `["kind: A\nv: 1\n", "kind: B\nv: 1\n"]`, `["kind: A\nv: 2\n", "kind: B\nv: 1\n"]`, `"kind: C\nv: 1\n"`},
		{"a new item between two", "[1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]", "[1, 1, 2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]", "0"},
	} {
		derived := checkRoundTrip(t, head+test.upstream+"\n", head+test.fork+"\n", Options{})
		e, err := engine.Compile(config.Parse(derived, config.Origin{Name: "derived"}))
		if err != nil {
			t.Fatal(err)
		}
		run := func(list string) error {
			_, err := e.PatchFiles([]manifest.File{{Name: "later", Text: head + list + "\n"}}, engine.Options{})
			return err
		}
		if run("["+test.inserted+", "+test.upstream[1:]) == nil {
			t.Errorf("%s: a new first item passes under\n%s", test.why, derived)
		}
		if err := run(strings.TrimSuffix(test.upstream, "]") + ", " + test.inserted + "]"); err != nil {
			t.Errorf("%s: a new last item gives %v\nunder\n%s", test.why, err, derived)
		}
	}
}

// People edit lines, not data. Whatever they do to the lines, the result has the fork's words in the fork's order.
func TestRandomEditsOfLines(t *testing.T) {
	words := func(text string) string {
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.IndexAny(line, "#;") == 0 })
		return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(lines, "\n"), "# why", "")), "")
	}
	for format, sample := range samples {
		if traits := format.Traits(); !traits.OnlyText && !traits.Expressions || traits.Pieces {
			continue
		}
		for seed := range *seeds {
			random := treetest.New(seed)
			lines := slices.Collect(strings.Lines(sample[1]))
			for range 1 + random.IntN(3) {
				i := random.IntN(len(lines))
				line := lines[i]
				if random.OneIn(2) {
					lines = slices.Delete(lines, i, i+1)
				}
				line = strings.Replace(line, treetest.Pick(random, "1", "a", "e"), treetest.Pick(random, "2", "${X}", "'q'", "A"), random.IntN(2))
				lines = slices.Insert(lines, min(treetest.Pick(random, i, random.IntN(len(lines)+1)), len(lines)), line)
			}
			fork := strings.Join(lines, "")
			if config, got := deriveFile(t, sample[0], sample[1], fork); words(got) != words(fork) {
				t.Errorf("%s, seed %d: got\n%s\nwant\n%s\nfrom\n%s", format, seed, got, fork, config)
			}
		}
	}
}
