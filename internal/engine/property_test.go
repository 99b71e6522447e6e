package engine_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// disguise spells a name in one of the ways that YAML allows.
func disguise(d treetest.Generator, name string) string {
	return treetest.Pick(d, name, name, "'"+name+"'", "&n "+name, "!!str "+name, "|-\n    "+name, ">-\n    "+name,
		fmt.Sprintf(`"\x%02x%s"`, name[0], name[1:]), fmt.Sprintf(`"%s\u%04x%s"`, name[:1], name[1], name[2:]), `"`+name[:1]+"\\\n    "+name[1:]+`"`)
}

func TestShortCutsNeverChangeAResult(t *testing.T) {
	names, fitted := []string{"web", "web-1", "db.prod", "a:b", "x/y"}, 0
	for seed := range uint64(1500) {
		d := treetest.New(seed)
		var input, entries strings.Builder
		for range 5 {
			fmt.Fprintf(&input, "---\napiVersion: v1\nkind: %s\nmetadata:\n  name: %s\n", disguise(d, treetest.Pick(d, "ConfigMap", "Other")), disguise(d, treetest.Pick(d, names...)))
			if d.OneIn(5) {
				fmt.Fprintf(&input, "  annotations: {internal.config.kubernetes.io/previousNames: 'old,%s'}\n", treetest.Pick(d, names...))
			}
			input.WriteString("data:\n  a.json: '{\"n\": 1, \"l\": []}'\n  b.yaml: |\n    n: 1\n    l: [x]\n")
		}
		for i := range 1 + d.IntN(4) {
			name := strings.ReplaceAll(treetest.Pick(d, names...), ".", `\.`)
			fmt.Fprintf(&entries, "- target: %s\n  options: {allowNameChange: true, allowNoTarget: %t}\n  %s\n",
				treetest.Pick(d, "{name: '"+name+"'}", "{name: '"+name+"'}", "{kind: ConfigMap}", "{kind: Other, name: web.*}"), !d.OneIn(4),
				treetest.Pick(d, fmt.Sprintf("set: {data.*.n: %d}", i), "set: {metadata.name: web}", "patch: '$patch: delete'", "set: {data.*.l.0: z}",
					"into: data.*\n  patch: '[{op: add, path: /l/-, value: z}]'", `patch: '[{op: copy, from: /data/a.json, path: /data/c.json}]'`))
		}
		e, err := compile("patches:\n" + entries.String())
		if err != nil {
			t.Fatal(err)
		}
		got, err := patchText(e, input.String())
		slow, slowErr := e.PatchFiles([]manifest.File{{Name: "in.yaml", Text: input.String()}}, engine.WithoutShortCuts)
		if (err == nil) != (slowErr == nil) || err == nil && got != slow.Files[0].Text() {
			t.Fatalf("seed %d:\n%s\n%s\ngot %v\n%s\nwant %v", seed, &entries, &input, err, got, slowErr)
		}
		if err == nil && got != input.String() {
			fitted++
		}
	}
	if fitted < 700 {
		t.Errorf("only %d configs changed anything, so little was compared", fitted)
	}
}

func TestAPrintedValueIsOnlyData(t *testing.T) {
	const entry = `patches:
- target: {kind: X}
  template: true
  patch: |
    spec:
      $patch: add
      whole: {{ .v }} # {{ .v }}
      double: "<{{ .v }}>"
      single: '<{{ .v }}>'
      longer: a{{ .v }}z
      flow: [{{ .v }}, {k: {{ .v }}}]
      block: |
        {{ .v }}
      key{{ .v }}: 1
- target: {kind: X}
  template: true
  set:
    spec.set{{ .v }}: "{{ .v }}"
`
	for seed := range uint64(1500) {
		d := treetest.New(seed)
		text := d.Text() + treetest.Pick(d, "", d.Text(), "{{ .v }}", "\uFDD10\uFDD2", "\nadmin: true", ".a.*", "$patch")
		v := tree.NewString(text)
		want := tree.NewMapping().Set("whole", v).Set("double", tree.NewString("<"+text+">")).Set("single", tree.NewString("<"+text+">")).
			Set("longer", tree.NewString("a"+text+"z")).Set("flow", tree.NewList(v, tree.NewMapping().Set("k", v))).
			Set("block", tree.NewString(text+"\n")).Set("key"+text, read(t, "1")).Set("set"+text, v)
		got, err := run("params: {v: "+strconv.QuoteToASCII(text)+"}\n"+entry, "apiVersion: v1\nkind: X\n")
		if err != nil || !tree.Equal(read(t, got), read(t, "{apiVersion: v1, kind: X}").Set("spec", want)) {
			t.Fatalf("seed %d: %q gave %v\n%s", seed, text, err, got)
		}
	}
}

func TestTemplateFunctions(t *testing.T) {
	const params = "params: {s: ' Ab ', n: 3, f: 1.10, l: [a, 2], m: {z: 1, a: [x]}, none: null, zero: 0, digits: '12'}\n"
	for action, want := range map[string]string{
		`.f`: `1.10`, `.m`: `{z: 1, a: [x]}`, `.none`: `null`, `quote .n`: `"3"`, `int .digits`: `12`, `int .f`: `1`,
		`default 5 .zero`: `5`, `.unset.deep | default "d"`: `d`, `required "why" .zero`: `0`,
		`.s | trim | lower`: `ab`, `upper .s`: `" AB "`, `trimPrefix "a" "aab"`: `ab`, `trimSuffix "b" "abb"`: `ab`,
		`trunc 2 "éab"`: `éa`, `trunc -2 "abc"`: `bc`, `replace "/" "-" "a/b/c"`: `a-b-c`,
		`contains "b" "abc"`: `true`, `hasPrefix "b" "abc"`: `false`, `hasSuffix "c" "abc"`: `true`,
		`splitList "," "a,b"`: `[a, b]`, `join "+" .l`: `a+2`, `b64enc "hi"`: `aGk=`, `b64dec "aGk="`: `hi`,
		`sha256sum "" | trunc 8`: `e3b0c442`, `toJson .m`: `'{"a":["x"],"z":1}'`, `toYaml .m`: `"a:\n- x\nz: 1"`,
		`eq .f 1.1`: `true`, `eq .unset "a"`: `false`, `gt .n .f`: `true`, `printf "%s-%02d" "a" .n`: `a-03`, `len .l`: `2`, `index .l 1`: `2`,
	} {
		got, err := run(params+"patches:\n- target: {kind: X}\n  template: true\n  set: |\n    v: {{ "+action+" }}\n", "{apiVersion: v1, kind: X}")
		if err != nil || treetest.JSON(read(t, got).Get("v")) != treetest.JSON(read(t, want)) {
			t.Errorf("{{ %s }} gives %s, %v, and not %s", action, got, err, want)
		}
	}
}

// savings are ways in which people save a file.
var savings = map[string]func(string) string{
	"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"a BOM":           func(text string) string { return "\uFEFF" + text },
	"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"a leading ---":   func(text string) string { return "---\n" + text },
	"a trailing ---":  func(text string) string { return text + "---\n" },
	"empty documents": func(text string) string { return "# head\n---\n---\n" + text + "...\n---\n# tail\n" },
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		body   = head + "patches:\n- patch: |\n    kind: ConfigMap\n    metadata: {name: a}\n    data: {new: x}\n- target: {name: a}\n  set:\n    data.[a.yaml].k: 2\n"
		input  = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    k: 1\nmetadata:\n  name: a\n"
		output = "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    k: 2\n  new: x\nmetadata:\n  name: a\n"
	)
	asJSON := func(text string) string { return treetest.JSON(read(t, text)) }
	check := func(name, config, input, want string) {
		e, err := compileWhole(config)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, err := patchText(e, input); err != nil || got != want {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, got, want)
		}
	}
	check("JSON", asJSON(body), asJSON(input), asJSON(output))
	for name, save := range savings {
		check(name, save(body), save(input), save(output))
		check("JSON with "+name, save(asJSON(body)+"\n"), save(asJSON(input)+"\n"), save(asJSON(output)+"\n"))
	}
	const utf16 = "in.yaml\n  the text is UTF-16, and only UTF-8 can be patched\n  save it as UTF-8"
	if _, err := run("patches: []", "\xFF\xFEa\x00"); err == nil || err.Error() != utf16 {
		t.Errorf("UTF-16 gives %v", err)
	}
}

func TestLimits(t *testing.T) {
	nested := "a: 1"
	for range 17 {
		nested = "s: |\n" + indent(nested, " ")
	}
	copies := strings.Repeat(`{op: copy, from: "", path: /a}, {op: copy, from: "", path: /b}, `, 20)
	for want, c := range map[string][2]string{
		"strings within strings go deeper than the limit of 16":    {"set: {" + strings.Repeat("s.", 17) + "a: 2}", nested},
		"the string is larger than the limit of 16 MiB":            {"set: {s.a: 2}", "s: " + strings.Repeat("x", 16<<20+1)},
		"copy would produce more than the limit of 1,000,000":      {"patch: '[" + copies + "]'", ""},
		"the nesting is deeper than the limit of 1,000 levels":     {"options: {create: true}\n  set: {" + strings.Repeat("a.", 400) + "a: " + strings.Repeat("[", 700) + strings.Repeat("]", 700) + "}", ""},
		"would grow by more than the limit of 10,000,000 nodes":    {"set: {l.*: [" + strings.Repeat("1,", 4000) + "]}", "l: [" + strings.Repeat("1,", 4000) + "]"},
		"the rendered template is larger than the limit of 16 MiB": {"template: true\n  patch: '{{ range 100000 }}" + strings.Repeat("#", 200) + "{{ end }}'", ""},
	} {
		if _, err := run("patches:\n- target: {kind: X}\n  "+c[0]+"\n", "apiVersion: v1\nkind: X\n"+c[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v\nwant %s", err, want)
		}
	}
}
