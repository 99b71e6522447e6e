package kube

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
)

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
		kind = field{typ: unknownResource}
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
	// inList means that the place is an item of a list.
	inList bool
	// guessed means that the type comes from the shape of a value, and not from its kind.
	guessed bool
	// onlyInferred means that it is guessed for inferKeys alone, where the value need not be
	// all that it looks like. The spec of a Prometheus has containers, and is no pod spec.
	onlyInferred bool
}

// Schemas finds the schemas of places in one resource. It remembers those on
// the way, which many places share.
type Schemas struct {
	ID ID
	// Source is the table of built-in kinds if it is nil.
	Source Source
	known  map[*selector.Place]*Schema
}

// At returns the schema of a place.
func (all *Schemas) At(place *selector.Place) Schema {
	parent := place.Parent()
	if parent == nil {
		return cmp.Or[Source](all.Source, table{}).Schema(all.ID)
	}
	s, ok := all.known[parent]
	if !ok {
		s = new(all.At(parent))
		if all.known == nil {
			all.known = map[*selector.Place]*Schema{}
		}
		all.known[parent] = s
	}
	if place.Document() != nil {
		return all.InString(place.Node())
	}
	return s.below(place.Key(), place.Node())
}

// InString returns the schema for the root of a document inside a string.
func (all *Schemas) InString(root *tree.Node) Schema {
	return Schema{source: cmp.Or[Source](all.Source, table{}), inString: true}.recognise(root)
}

// Below implements patch.Schema.
func (s Schema) Below(key string, value *tree.Node) patch.Schema { return s.below(key, value) }

func (s Schema) below(key string, value *tree.Node) Schema {
	s.inList = strings.HasPrefix(string(s.field.typ), listOf)
	s.field = s.field.below(key)
	s.defined = definedBelow(s.defined, key)
	return s.recognise(value)
}

// recognise returns the schema with what the value itself shows: that it is a
// resource inside a string, or a pod spec.
func (s Schema) recognise(value *tree.Node) Schema {
	if value.Kind() != tree.Mapping || !s.field.typ.isUnknown() {
		return s
	}
	if s.inString && value.Get("kind") != nil {
		if id, ok := Identify(value); ok {
			resource := s.source.Schema(id)
			resource.inString = true
			return resource
		}
	}
	if s.field.typ == unknownTemplate && isPodSpec(value.Get("spec")) {
		s.field.typ = unknownPodTemplate
	}
	if (s.field.typ == unknownTemplateSpec || s.infers()) && isPodSpec(value) {
		s.onlyInferred = s.field.typ != unknownTemplateSpec
		s.field = field{typ: podSpecType}
		s.guessed = true
	}
	return s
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
	if s.guessed && !s.infers() {
		return patch.Key{}, false
	}
	key := patch.Key{Fields: [][]string{{s.field.strategy}}, Required: true}
	switch s.field.strategy {
	case "", asWhole:
		return patch.Key{}, false
	case asSet:
		return patch.Key{}, true
	// The API's struct tags hold one key. These lists have a second.
	case "port", "containerPort":
		key.Further = "protocol"
		key.Default = "TCP"
	case "topologyKey":
		key.Further = "whenUnsatisfiable"
	}
	return key, true
}

// Atomic implements patch.Schema.
func (s Schema) Atomic() bool {
	return s.field.strategy == asWhole || listType(s.defined) == "atomic"
}
