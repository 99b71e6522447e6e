package preview

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

func TestWhatIsADocument(t *testing.T) {
	for text, want := range map[string]embedded.Format{
		`{"a": 1}`:                       embedded.JSON,
		`["a"]`:                          embedded.JSON,
		"replicas: 2\n":                  embedded.YAML,
		"- op: add\n  path: /a":          embedded.YAML,
		"a: 1\n---\nb: 2\n":              embedded.YAML,
		"[a]\nb = \"c\"\n":               embedded.TOML,
		"[a]\nb = c d\n":                 embedded.INI,
		"A=1\nB=2\n":                     embedded.Env,
		"a.b=1\nc.d=2\n":                 embedded.Properties,
		encode(`{"a": "in base64"}`):     embedded.JSON,
		"server {\n  listen 80;\n}\n":    "nginx",
		"a = 1\nb = [1, 2]\n":            embedded.TOML,
		"#!/bin/sh\nA=1\nB=2\n":          "",
		"{}":                             "",
		"[deprecated]":                   "",
		"{{ .Values.name }}\n":           "",
		"note: one line":                 "",
		"Warning: do not edit\n":         "",
		"It has two uses: this\nOr: not": "",
		"- one point\n- another\n":       "",
		"set -e\nA=1\nB=2\n":             "",
		"QUJDRA==\nRUZHSA==\n":           "",
		encode("two lines\nof text\n"):   "",
	} {
		var got embedded.Format
		for _, d := range Documents(parse(t, holding("Widget", "spec: "+strconv.Quote(text)))) {
			got += d.Format
		}
		if got != want {
			t.Errorf("%q is listed as %q, want %q", text, got, want)
		}
	}
}

func TestLuaIsNoDocument(t *testing.T) {
	text := "content_by_lua_block {\n  ngx.exit(204)\n}\n"
	got := Documents(parse(t, holding("ConfigMap", "data: {nginx.conf: "+strconv.Quote(text)+"}")))
	if want := []Document{{Selector: "data.[nginx.conf]", Format: "nginx", Size: len(text)}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKeysThatMayBeSecret(t *testing.T) {
	for _, c := range []struct {
		key, text string
		showsKeys bool
	}{
		{"nginx.conf", "location /a {\n  gzip on;\n}\n", true},
		{"Corefile", ".:53 {\n  errors\n}\n", true},
		{"redis.conf", "requirepass swordfish\n", true},
		{"nginx.conf", "http {\n  map $http_token $ok {\n    swordfish 1;\n  }\n}\n", false},
		{"redis.conf", "sword+fish= 1\n", false},
		{"redis.conf", "swordfish\nswordfish\n", false},
		{"words.conf", "correct horse\nbattery staple\n", false},
	} {
		at := location{key: c.key, isFile: true, secret: true}
		if identify(at, c.text).doc == nil {
			t.Errorf("%q is not listed", c.text)
		}
		if got := recognise(at, c.text).doc != nil; got != c.showsKeys {
			t.Errorf("%q shows its keys: %t, want %t", c.text, got, c.showsKeys)
		}
	}
}

func TestSelectorsOfASecret(t *testing.T) {
	inner := `{"users": [{"name": "swordfish", "rules": "[1]"}]}`
	var got []string
	for _, d := range Documents(parse(t, holding("Secret", "data: {a.json: e30=, b.json: e30=}\nstringData: {a.json: '"+inner+"'}"))) {
		got = append(got, d.Selector)
	}
	// The first a.json is hidden by the second, and a name would be a value.
	if want := []string{"data.[b.json]", "stringData.[a.json]", "stringData.[a.json].users.0.rules"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSelectorsFindTheirDocuments(t *testing.T) {
	word := rapid.OneOf(rapid.StringMatching(`[a0.*\[\]"'\\= /-]{0,4}`), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		root, path := tree.NewString("[1]"), rapid.SliceOfN(word, 1, 4).Draw(t, "path")
		for _, key := range path {
			if key != "name" && rapid.Bool().Draw(t, "in a list") {
				root = tree.NewList(tree.NewNull(), tree.NewMapping().Set("name", tree.NewString(strings.TrimLeft(key, "[{"))).Set("v", root))
			}
			root = tree.NewMapping().Set(key, root)
		}
		listed := Documents(root)
		if len(listed) != 1 {
			t.Fatalf("got %v", listed)
		}
		parsed, err := selector.Parse(listed[0].Selector)
		if err != nil {
			t.Fatal(err)
		}
		places, _, err := selector.Root(root, selector.Layout{}, nil).Select(parsed, selector.Options{})
		if err != nil || len(places) != 1 || places[0].Node().Text() != "[1]" {
			t.Fatalf("%s finds %d places, %v", listed[0].Selector, len(places), err)
		}
	})
}
