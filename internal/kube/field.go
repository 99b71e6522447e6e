package kube

import (
	"cmp"
	"slices"
	"strings"
)

//go:generate go run ../../tools/tables ../..

// field is a row of the table of built-in types. A kind is a row too: it has no
// owner, and is named by its apiVersion and kind.
type field struct {
	owner, name string
	typ         typeName
	// strategy is how a strategic patch merges it: by the field of that name in
	// a list's items, as asSet or asWhole, or in the usual way if it is empty.
	strategy string
}

const (
	asSet   = "."
	asWhole = "!" // for a mapping that a patch replaces
)

// typeName names a type much as Go does. It is one of the constants below, a
// struct such as core/v1.Pod, or any of those after listOf or mapOf. The empty
// name is for a place outside any resource, in an embedded document.
type typeName string

const (
	listOf = "[]"
	mapOf  = "map[]"

	stringType typeName = "string" // also times and durations
	bytesType  typeName = "bytes"  // a string in base64
	boolType   typeName = "bool"
	numberType typeName = "number"
	eitherType typeName = "numberOrString" // ports and quantities

	podSpecType  typeName = "core/v1.PodSpec"
	metadataType typeName = "meta/v1.ObjectMeta"

	// These are for the parts of a resource that the table does not describe.
	unknown                 typeName = "?"
	unknownResource         typeName = "?resource"
	unknownMetadata         typeName = "?metadata"
	unknownTemplate         typeName = "?template"
	unknownPodTemplate      typeName = "?podTemplate"
	unknownPodMetadata      typeName = "?podTemplate.metadata"
	unknownTemplateMetadata typeName = "?template.metadata"
	unknownTemplateSpec     typeName = "?template.spec"
)

// isUnknown reports whether the table says nothing of the type.
func (t typeName) isUnknown() bool { return t == "" || t[0] == '?' }

// search returns the index that a row has in the table, or would have.
func search(owner typeName, name string) (int, bool) {
	return slices.BinarySearchFunc(builtin[:], string(owner), func(f field, owner string) int {
		if order := strings.Compare(f.owner, owner); order != 0 {
			return order
		}
		return strings.Compare(f.name, name)
	})
}

// fieldsOf returns the names of a struct's fields. Any other type has none.
func fieldsOf(owner typeName) []string {
	var names []string
	first, _ := search(owner, "")
	for _, row := range builtin[first:] {
		if row.owner != string(owner) || owner == "" {
			break
		}
		names = append(names, row.name)
	}
	return names
}

func lookUp(owner typeName, name string) (field, bool) {
	i, found := search(owner, name)
	if !found {
		return field{}, false
	}
	return builtin[i], true
}

// below returns the field of a child. A list's item has an empty key.
func (f field) below(key string) field {
	if f.typ == "" {
		return field{}
	}
	if item, isList := strings.CutPrefix(string(f.typ), listOf); isList && key == "" {
		return field{typ: typeName(item)}
	}
	if value, isMap := strings.CutPrefix(string(f.typ), mapOf); isMap {
		return field{typ: typeName(value)}
	}
	if f.typ.isUnknown() {
		return field{name: key, typ: f.typ.byConvention(key)}
	}
	child, _ := lookUp(f.typ, key)
	child.typ = cmp.Or(child.typ, unknown.byConvention(key))
	return child
}

// byConvention returns the type of a child of an unknown type. All kinds have
// the same metadata, and a template is by convention that of a resource or a pod.
func (t typeName) byConvention(key string) typeName {
	switch {
	case key == "":
		return t
	case key == "template" || key == "podTemplate":
		return unknownTemplate
	case t == unknownResource && key == "metadata":
		return unknownMetadata
	case t == unknownPodTemplate && key == "metadata":
		return unknownPodMetadata
	case t == unknownTemplate && key == "metadata":
		return unknownTemplateMetadata
	case (t == unknownTemplate || t == unknownPodTemplate) && key == "spec":
		return unknownTemplateSpec
	case t == unknownMetadata, t == unknownPodMetadata, t == unknownTemplateMetadata && (key == "labels" || key == "annotations"):
		// Only the type is taken, since a custom resource's lists have no keys.
		common, _ := lookUp(metadataType, key)
		return cmp.Or(common.typ, unknown)
	}
	return unknown
}
