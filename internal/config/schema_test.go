package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/kube"
)

// schemaPart is as much of a JSON Schema as is held to the code.
type schemaPart struct {
	Description             string
	Enum                    []string
	Properties, Definitions map[string]schemaPart
}

func TestSchemaHasTheFieldsOfTheConfig(t *testing.T) {
	var top schemaPart
	if err := json.Unmarshal([]byte(Schema()), &top); err != nil {
		t.Fatal(err)
	}
	entry := top.Definitions["entry"]
	for _, c := range []struct {
		part schemaPart
		want []string
	}{{top, topFields}, {entry, entryFields}, {entry.Properties["target"], kube.TargetFields}, {top.Definitions["options"], optionFields}} {
		if got := slices.Sorted(maps.Keys(c.part.Properties)); !slices.Equal(got, slices.Sorted(slices.Values(c.want))) {
			t.Errorf("the schema has the fields %v, and the config %v", got, c.want)
		}
		for name, field := range c.part.Properties {
			if field.Description == "" {
				t.Errorf("%s has no description", name)
			}
		}
	}
	got := fmt.Sprint(top.Properties["apiVersion"].Enum, top.Properties["kind"].Enum,
		entry.Properties["type"].Enum, entry.Properties["format"].Enum, entry.Properties["encoding"].Enum)
	if want := fmt.Sprint([]string{kube.ConfigAPIVersion}, []string{kube.ConfigKind}, types, embedded.Formats(), []string{"base64"}); got != want {
		t.Errorf("the schema has the choices %s, and the config %s", got, want)
	}
}

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(Schema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", doc); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

const configHead = "apiVersion: inlay.fn/v1\nkind: Inlay\n"

func TestSchemaAgreesWithTheDecoder(t *testing.T) {
	compiled := compileSchema(t)
	for entry, valid := range map[string]bool{
		`{patch: "kind: A"}`:                                                                    true,
		`{target: {name: 7}, patch: [], type: json6902}`:                                        true,
		`{target: {kind: A}, set: "a: 1", template: true}`:                                      true,
		`{target: {kind: A}, patch: {}, mergeKeys: {a: ., b: [c, d]}}`:                          true,
		`{target: {kind: A}, into: a, set: {}, format: ini, encoding: base64}`:                  true,
		`{target: {kind: A}}`:                                                                   false,
		`{target: {kind: A}, patch: {}, set: {}}`:                                               false,
		`{target: {kind: A}, set: {}, type: merge}`:                                             false,
		`{target: {kind: A}, set: {}, mergeKeys: {a: b}}`:                                       false,
		`{target: {kind: A}, patch: {}, format: csv}`:                                           false,
		`{target: {kind: A}, patch: {}, into: [a]}`:                                             false,
		`{target: {kind: A}, patch: {}, into: ""}`:                                              false,
		`{target: {kind: A}, patch: {}, create: true}`:                                          false,
		`{target: {kind: A}, patch: {}, options: {create: "yes"}}`:                              false,
		`{target: {kind: A}, into: a, replace: {text: a, with: b}, expect: {.: a}}`:             true,
		`{target: {kind: A}, into: a, replace: [{regex: a, with: b}], options: {strict: true}}`: true,
		`{target: {kind: A}, into: a, replace: {text: a, with: b}, type: merge}`:                false,
		`{target: {kind: A}, into: a, replace: {text: a, with: b}, set: {}}`:                    false,
		`{target: {apiVersion: v1}, patch: {}}`:                                                 false,
	} {
		text := configHead + "patches: [" + entry + "]\n"
		var doc any
		if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
			t.Fatal(err)
		}
		_, decodeErr := Parse(text, Origin{})
		if schemaErr := compiled.Validate(doc); (schemaErr == nil) != valid || (decodeErr == nil) != valid {
			t.Errorf("%s: valid is %v, but the schema says %v and the decoder %v", entry, valid, schemaErr, decodeErr)
		}
	}
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	compiled, count := compileSchema(t), 0
	for name, text := range examples(t) {
		for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
			var doc map[string]any
			if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Errorf("%s: %v", name, err)
				break
			}
			if doc["kind"] != kube.ConfigKind {
				continue
			}
			count++
			if err := compiled.Validate(doc); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	if count < 10 {
		t.Errorf("found only %d configs", count)
	}
}

// examples returns the YAML files and the code blocks that hold a config, by
// their places. A block that starts at patches or at an entry gets the lines above.
func examples(t *testing.T) map[string]string {
	t.Helper()
	found, repository := map[string]string{}, os.DirFS("../..")
	fence := regexp.MustCompile("(?ms)^```ya?ml[^\n]*\n(.*?)^```")
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if top, _, _ := strings.Cut(name, "/"); err != nil || !slices.Contains([]string{".", "README.md", "docs", "examples"}, top) {
			if err == nil && entry.IsDir() {
				return fs.SkipDir
			}
			return err
		}
		if !slices.Contains([]string{".md", ".yaml", ".yml"}, filepath.Ext(name)) {
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		blocks := [][]string{{"", string(data)}}
		if filepath.Ext(name) == ".md" {
			blocks = fence.FindAllStringSubmatch(string(data), -1)
		}
		for i, block := range blocks {
			text := block[1]
			if strings.HasPrefix(text, "- target:") {
				text = "patches:\n" + text
			}
			if strings.HasPrefix(text, "patches:\n- target:") {
				text = configHead + text
			}
			if strings.Contains(text, "\nkind: Inlay\n") {
				found[fmt.Sprintf("%s, block %d", name, i+1)] = text
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
