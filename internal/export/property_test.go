package export_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/inlay-krm/inlay/internal/export"
)

var rounds = flag.Int("rounds", 200, "how many random edits to export")

// pieces make up the random strings: what YAML, JSON, a JSON Pointer or Flux treats specially.
var pieces = []string{
	"a", "b: c", "\n", "\n", " ", "\t", "\r\n", "${X}", "$$", "$x", "<&>", `\`, `"`, "'", "#", "- ", "é", "😀", "\u00a0", "\x01",
	"yes", "null", "1", "0755", "2024-01-01", "~", "/", "---", "{{ x }}", "<<", "%", "|",
}

// generator makes random data, as encoding/json holds it.
type generator struct{ *rand.Rand }

func (g generator) text() string {
	var text strings.Builder
	for range g.IntN(5) {
		text.WriteString(pieces[g.IntN(len(pieces))])
	}
	return text.String()
}

func (g generator) value(depth int) any {
	switch g.IntN(3 + 3*min(depth, 1)) {
	case 0:
		return []any{true, false, 0.0, 1.5, 1e7, -3.0}[g.IntN(6)]
	case 1, 2:
		return g.text()
	case 3:
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.value(depth-1))
		}
		return items
	case 4:
		items := []any{}
		for i := range g.IntN(4) {
			items = append(items, map[string]any{"name": fmt.Sprint("n", i), "v": g.value(depth - 1)})
		}
		return items
	}
	return g.mapping(depth)
}

func (g generator) mapping(depth int) map[string]any {
	entries := map[string]any{}
	for range 1 + g.IntN(3) {
		entries["k"+g.text()] = g.value(depth - 1)
	}
	return entries
}

// edit returns a copy of a value in which some parts are replaced, removed, added or moved.
func (g generator) edit(value any) any {
	switch value := value.(type) {
	case map[string]any:
		entries := map[string]any{}
		for _, key := range sortedKeys(value) {
			if g.IntN(8) > 0 {
				entries[key] = g.edit(value[key])
			}
		}
		if g.IntN(4) == 0 {
			entries["new"+g.text()] = g.value(1)
		}
		return entries
	case []any:
		items := []any{}
		for _, item := range value {
			if g.IntN(6) > 0 {
				items = append(items, g.edit(item))
			}
		}
		if g.IntN(3) == 0 {
			items = slices.Insert(items, g.IntN(len(items)+1), g.value(1))
		}
		if g.IntN(6) == 0 {
			slices.Reverse(items)
		}
		return items
	}
	if g.IntN(4) == 0 {
		return g.value(1)
	}
	return value
}

func sortedKeys(entries map[string]any) []string {
	return slices.Sorted(maps.Keys(entries))
}

// spoil returns a copy of before in which one value that the edit overwrites or removes
// has changed, or one key that it adds is there. It looks only through mappings.
func spoil(before, after map[string]any) (map[string]any, bool) {
	with := func(key string, value any) map[string]any {
		spoiled := maps.Clone(before)
		spoiled[key] = value
		return spoiled
	}
	for _, key := range slices.Concat(sortedKeys(before), sortedKeys(after)) {
		oldMapping, wasMapping := before[key].(map[string]any)
		newMapping, isMapping := after[key].(map[string]any)
		if wasMapping && isMapping {
			if spoiled, ok := spoil(oldMapping, newMapping); ok {
				return with(key, spoiled), true
			}
		} else if !reflect.DeepEqual(before[key], after[key]) {
			return with(key, "upstream's"), true
		}
	}
	return nil, false
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func resourceWith(spec any, label string) string {
	return "apiVersion: x.io/v1\nkind: X\nmetadata: {name: x, labels: {version: " + label + "}}\nspec: " + encode(spec) + "\n"
}

// builtSpec runs kustomize as a library, and returns the spec of the one resource.
func builtSpec(t *testing.T, resource, patches string) (any, error) {
	t.Helper()
	files := filesys.MakeFsInMemory()
	check(t, files.WriteFile("/m.yaml", []byte(resource)))
	check(t, files.WriteFile("/kustomization.yaml", []byte("resources: [m.yaml]\n"+patches)))
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/")
	if err != nil {
		return nil, err
	}
	text, err := built.Resources()[0].MarshalJSON()
	if err != nil {
		return nil, err
	}
	var result struct{ Spec any }
	return result.Spec, json.Unmarshal(text, &result)
}

func TestRandomEditsGiveInlaysResultAndFailClosed(t *testing.T) {
	variable := regexp.MustCompile(`\$[{$]`)
	exports := 0
	for seed := range *rounds {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}
		before := g.mapping(4)
		after := g.edit(before).(map[string]any)
		spoiled, differs := spoil(before, after)
		if !differs {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			e := compile(t, "- target: {name: x}\n  options: {strict: false}\n  patch: [{op: replace, path: /spec, value: "+encode(after)+"}]\n")
			x, err := export.Patches(e, input(resourceWith(before, "a")), export.Options{})
			if err != nil && strings.Contains(err.Error(), "would damage this string") {
				// The refusal must be right: a plain patch does not give the result either.
				plain := "patches:\n- target: {name: x}\n  patch: " + encode("- {op: replace, path: /spec, value: "+encode(after)+"}")
				if got, _ := builtSpec(t, resourceWith(before, "a"), plain); reflect.DeepEqual(got, any(after)) {
					t.Errorf("%v\nbut kustomize can write %s", err, encode(after))
				}
				return
			}
			if err != nil {
				t.Fatalf("%v\nfrom %s\nto %s", err, encode(before), encode(after))
			}
			exports++
			patches := textOf(x)
			if variable.MatchString(patches) {
				t.Errorf("Flux would find a variable in:\n%s", patches)
			}
			if got, err := builtSpec(t, resourceWith(before, "b"), patches); !reflect.DeepEqual(got, any(after)) {
				t.Errorf("got %s, %v\nwant %s\nfrom:\n%s", encode(got), err, encode(after), patches)
			}
			if got, err := builtSpec(t, resourceWith(spoiled, "a"), patches); err == nil {
				t.Errorf("got %s\nwant an error, since upstream is now %s\nfrom:\n%s", encode(got), encode(spoiled), patches)
			}
		})
	}
	if exports < *rounds/2 {
		t.Errorf("only %d of %d rounds gave an export", exports, *rounds)
	}
}
