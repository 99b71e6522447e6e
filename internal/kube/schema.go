package kube

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
)

//go:generate go run ../../tools/tables builtin.go

// field is a field of a built-in type that matters to a patch, or leads to one.
// A kind is the field of the empty type that is named by its apiVersion and kind.
type field struct {
	owner, name string
	// of names its type, or for a list its items'.
	of string
	// key is a list's merge key, or "." for a set.
	key   string
	trait trait
}

type trait uint8

const (
	ordinary trait = iota
	atomic         // a mapping that is replaced as a whole
	texts          // a mapping of strings
	bytes          // a mapping of base64 strings
	text           // a value of texts
	base64         // a value of bytes
)

// The types of kinds that are not built in, of which only labels and annotations are known.
const (
	unknown         = "?"
	unknownTemplate = "?template"
	unknownMetadata = "?metadata"
)

func lookUp(owner, name string) (field, bool) {
	i, found := slices.BinarySearchFunc(builtin[:], owner, func(f field, owner string) int {
		if order := strings.Compare(f.owner, owner); order != 0 {
			return order
		}
		return strings.Compare(f.name, name)
	})
	if !found {
		return field{}, false
	}
	return builtin[i], true
}

// Schema is what is known of one place in a resource. The zero value knows nothing.
type Schema struct {
	field field
	// inString means that a resource met here is known by its own kind.
	inString bool
}

func schemaOf(id ID) field {
	if kind, ok := lookUp("", id.APIVersion+" "+id.Kind); ok {
		return kind
	}
	return field{of: unknownTemplate}
}

// Schemas finds the schemas of places in one resource. It remembers those on
// the way, which many places share.
type Schemas struct {
	ID    ID
	known map[*selector.Place]Schema
}

// At returns the schema of a place.
func (all *Schemas) At(place *selector.Place) Schema {
	parent := place.Parent()
	if parent == nil {
		return Schema{field: schemaOf(all.ID)}
	}
	s, ok := all.known[parent]
	if !ok {
		if s = all.At(parent); all.known == nil {
			all.known = map[*selector.Place]Schema{}
		}
		all.known[parent] = s
	}
	if place.Document() != nil {
		s = Schema{inString: true}
	}
	return s.below(place.Key(), place.Node())
}

// Below implements patch.Schema.
func (s Schema) Below(key string, value *tree.Node) patch.Schema { return s.below(key, value) }

func (s Schema) below(key string, value *tree.Node) Schema {
	if s.inString && value.Kind() == tree.Mapping {
		if id, ok := Identify(value); ok {
			return Schema{schemaOf(id), true}
		}
	}
	return Schema{s.field.below(key, value), s.inString}
}

func (f field) below(key string, value *tree.Node) field {
	switch {
	case f.trait == texts:
		return field{trait: text}
	case f.trait == bytes:
		return field{trait: base64}
	case f.of == "":
		return field{}
	case f.of == unknownMetadata && (key == "labels" || key == "annotations"):
		return field{trait: texts}
	case value.Kind() == tree.String && f.of[0] == '?':
		return field{}
	case key == "":
		return field{of: f.of}
	case f.of == unknownTemplate && key == "metadata":
		return field{of: unknownMetadata}
	case f.of[0] == '?' && key == "template":
		return field{of: unknownTemplate}
	case f.of[0] == '?':
		return field{of: unknown}
	}
	child, _ := lookUp(f.of, key)
	return child
}

// ListKey implements patch.Schema.
func (s Schema) ListKey() (patch.Key, bool) {
	key := patch.Key{Fields: [][]string{{s.field.key}}}
	// The API's struct tags hold one key. These lists have a second.
	switch s.field.key {
	case "":
		return patch.Key{}, false
	case ".":
		return patch.Key{}, true
	case "port", "containerPort":
		key.Further, key.Default = "protocol", "TCP"
	case "topologyKey":
		key.Further = "whenUnsatisfiable"
	}
	return key, true
}

// Atomic implements patch.Schema.
func (s Schema) Atomic() bool { return s.field.trait == atomic }
