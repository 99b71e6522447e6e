package kube

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Declares implements patch.Schema. A key of a map, such as a label, is not declared.
func (s Schema) Declares(key string) bool {
	owner := s.field.typ
	switch owner {
	case unknownResource:
		return key == "metadata"
	case unknownMetadata, unknownTemplateMetadata:
		owner = metadataType
	}
	_, isField := lookUp(s.structType(owner), key)
	return isField && owner != ""
}

// DeclaresAll implements patch.Schema.
func (s Schema) DeclaresAll() bool {
	_, fields := s.Struct()
	return fields != nil
}

// structType returns the type of the table whose fields a value of type t is sure to have.
func (s Schema) structType(t typeName) typeName {
	switch {
	case s.onlyInferred:
		return unknown
	case t == unknownPodMetadata:
		return metadataType
	case t == unknownPodTemplate:
		return "core/v1.PodTemplateSpec"
	}
	return t
}

// Struct returns the name of the type here, such as PodSpec, and all the keys that it can
// have. They are nil unless it is a struct of the table.
func (s Schema) Struct() (name string, fields []string) {
	// The name of each struct that the table has in full starts with its API group.
	t := s.structType(s.field.typ)
	_, name, isFull := strings.Cut(string(t), ".")
	if !isFull {
		return "", nil
	}
	return name, fieldsOf(t)
}

// DefinitionDeclares reports whether a CustomResourceDefinition, which may be nil,
// declares the field that a path leads to in a resource of its kind.
func DefinitionDeclares(definition *tree.Node, id ID, path selector.Path) bool {
	schema := Inferred(definition).Schema(id).defined
	last := len(path) - 1
	for _, step := range path[:last] {
		schema = definedBelow(schema, step.Key)
	}
	return schema.Get("properties", path[last].Key) != nil
}

// exclusive lists, by type, the fields of which the API server takes only one.
var exclusive = map[typeName][]string{
	"core/v1.Probe":                     {"exec", "httpGet", "tcpSocket", "grpc"},
	"core/v1.LifecycleHandler":          {"exec", "httpGet", "tcpSocket", "sleep"},
	"core/v1.EnvFromSource":             {"configMapRef", "secretRef"},
	"core/v1.VolumeMount":               {"subPath", "subPathExpr"},
	"policy/v1.PodDisruptionBudgetSpec": {"minAvailable", "maxUnavailable"},
	"networking/v1.IngressBackend":      {"service", "resource"},
	"networking/v1.ServiceBackendPort":  {"name", "number"},
}

// Excludes implements patch.Schema. An env variable is known by its keys, since custom
// resources and Helm values have them too.
func (s Schema) Excludes(key string, mapping *tree.Node) bool {
	rivals := exclusive[s.field.typ]
	switch {
	case key == "value" || key == "valueFrom":
		rivals = []string{"value", "valueFrom"}
	case s.field.typ == "core/v1.Volume" || s.field.typ == "core/v1.EnvVarSource":
		rivals = slices.DeleteFunc(fieldsOf(s.field.typ), func(field string) bool { return field == "name" })
	}
	isThere := func(rival string) bool { return rival != key && mapping.Get(rival).Kind() != tree.Null }
	return slices.Contains(rivals, key) && slices.ContainsFunc(rivals, isThere)
}
