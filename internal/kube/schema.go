package kube

import (
	"cmp"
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

// A Source tells the merge keys and the field types of resources.
type Source interface {
	// Schema returns the schema of a whole resource.
	Schema(id ID) Schema
}

// table is the Source that knows the built-in kinds.
type table struct{}

func (table) Schema(id ID) Schema {
	kind, ok := lookUp("", id.APIVersion+" "+id.Kind)
	if !ok {
		kind = field{of: unknownTemplate}
	}
	return Schema{source: table{}, field: kind}
}

// IsBuiltIn reports whether the resource's kind and version are Kubernetes' own.
func (id ID) IsBuiltIn() bool {
	_, ok := lookUp("", id.APIVersion+" "+id.Kind)
	return ok
}

// Schema is what is known of one place in a resource. The zero value knows nothing.
type Schema struct {
	source Source
	field  field
	// defined is what a CustomResourceDefinition says of the place, or nil.
	defined *tree.Node
	// inString means that a resource met here is known by its own kind.
	inString bool
}

// Schemas finds the schemas of places in one resource. It remembers those on
// the way, which many places share.
type Schemas struct {
	ID ID
	// Source is the table of built-in kinds if it is nil.
	Source Source
	known  map[*selector.Place]Schema
}

// At returns the schema of a place.
func (all *Schemas) At(place *selector.Place) Schema {
	parent := place.Parent()
	if parent == nil {
		return cmp.Or[Source](all.Source, table{}).Schema(all.ID)
	}
	s, ok := all.known[parent]
	if !ok {
		s = all.At(parent)
		if all.known == nil {
			all.known = map[*selector.Place]Schema{}
		}
		all.known[parent] = s
	}
	if place.Document() != nil {
		s = Schema{source: s.source, inString: true}
	}
	return s.below(place.Key(), place.Node())
}

// Below implements patch.Schema.
func (s Schema) Below(key string, value *tree.Node) patch.Schema { return s.below(key, value) }

func (s Schema) below(key string, value *tree.Node) Schema {
	if s.inString && value.Kind() == tree.Mapping {
		if id, ok := Identify(value); ok {
			s = s.source.Schema(id)
			s.inString = true
			return s
		}
	}
	s.field = s.field.below(key, value)
	s.defined = definedBelow(s.defined, key)
	if _, infers := s.source.(inferred); infers && (s.field.of == "" || s.field.of[0] == '?') {
		s.field = cmp.Or(podField(value), s.field)
	}
	return s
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
	switch listType(s.defined) {
	case "map":
		return definedKey(s.defined)
	case "set":
		return patch.Key{}, true
	case "atomic":
		return patch.Key{}, false
	}
	key := patch.Key{Fields: [][]string{{s.field.key}}, Required: true}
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
func (s Schema) Atomic() bool { return s.field.trait == atomic || listType(s.defined) == "atomic" }
