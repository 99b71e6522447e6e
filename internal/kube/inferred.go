package kube

import (
	"cmp"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
)

// Inferred returns the Source for options.inferKeys. A list takes its key from
// the definition, which is a CustomResourceDefinition or nil. Where that says
// nothing, a list in what looks like a pod spec takes the built-in key.
func Inferred(definition *tree.Node) Source { return inferred{definition} }

type inferred struct{ definition *tree.Node }

func (source inferred) Schema(id ID) Schema {
	s := table{}.Schema(id)
	s.source = source
	if Defines(source.definition, id) {
		_, version := id.GroupVersion()
		s.defined = versionSchema(source.definition.Get("spec"), version)
	}
	return s
}

func (s Schema) infers() bool {
	_, infers := s.source.(inferred)
	return infers
}

// Defines reports whether definition is the CustomResourceDefinition of the
// resource's group and kind.
func Defines(definition *tree.Node, id ID) bool {
	own, _ := Identify(definition)
	ownGroup, _ := own.GroupVersion()
	if own.Kind != "CustomResourceDefinition" || ownGroup != "apiextensions.k8s.io" {
		return false
	}
	group, _ := id.GroupVersion()
	return definition.Get("spec", "group").Text() == group && definition.Get("spec", "names", "kind").Text() == id.Kind
}

// versionSchema returns the OpenAPI schema that a definition's spec gives to
// one version, or nil.
func versionSchema(spec *tree.Node, version string) *tree.Node {
	var own *tree.Node
	for _, item := range spec.Get("versions").All() {
		if item.Value.Get("name").Text() == version {
			own = item.Value.Get("schema", "openAPIV3Schema")
		}
	}
	// A v1beta1 definition can have one schema for all of its versions.
	return cmp.Or(own, spec.Get("validation", "openAPIV3Schema"))
}

// definedBelow returns the OpenAPI schema of a child, or nil.
func definedBelow(schema *tree.Node, key string) *tree.Node {
	return cmp.Or(schema.Get("items"), schema.Get("properties", key), schema.Get("additionalProperties"))
}

// listType returns "map", "set", "atomic", or "" if the OpenAPI schema does not say.
func listType(schema *tree.Node) string { return schema.Get("x-kubernetes-list-type").Text() }

// definedKey returns the key of a list whose listType is "map".
func definedKey(schema *tree.Node) (patch.Key, bool) {
	key := patch.Key{Required: true, Defaults: map[string]*tree.Node{}}
	for _, item := range schema.Get("x-kubernetes-list-map-keys").All() {
		name := item.Value.Text()
		key.Fields = append(key.Fields, []string{name})
		if value := schema.Get("items", "properties", name, "default"); value != nil {
			key.Defaults[name] = value
		}
	}
	return key, len(key.Fields) > 0
}

func isPodSpec(value *tree.Node) bool {
	return areContainers(value.Get("containers")) || areContainers(value.Get("initContainers"))
}

// areContainers reports whether the value is a list that starts with an item
// that has a name or an image. Knative lets a container go without a name.
func areContainers(list *tree.Node) bool {
	if list.Kind() != tree.List || list.Len() == 0 {
		return false
	}
	first := list.Child(0).Value
	return first.Get("name") != nil || first.Get("image") != nil
}
