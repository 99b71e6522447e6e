package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"
)

// row is a kube.field, where its parts are explained.
type row struct{ owner, name, typ, strategy string }

type fields struct {
	rows  []row
	names map[string]reflect.Type
	// clash is a name that two types share.
	clash string
}

// metadataOnly stands in for the extensions.
type metadataOnly struct {
	metav1.ObjectMeta `json:"metadata"`
}

// ownJSON names the types that are not in JSON what their Go kind suggests.
var ownJSON = map[reflect.Type]string{
	reflect.TypeFor[[]byte]():               "bytes",
	reflect.TypeFor[metav1.Time]():          "string",
	reflect.TypeFor[metav1.MicroTime]():     "string",
	reflect.TypeFor[metav1.Duration]():      "string",
	reflect.TypeFor[intstr.IntOrString]():   "numberOrString",
	reflect.TypeFor[resource.Quantity]():    "numberOrString",
	reflect.TypeFor[metav1.FieldsV1]():      "?",
	reflect.TypeFor[runtime.RawExtension](): "?",
}

// fieldTable lists each field of each built-in kind, from the struct tags.
func fieldTable() (string, error) {
	all := fields{names: map[string]reflect.Type{}}
	for gvk, typ := range scheme.Scheme.AllKnownTypes() {
		if _, isResource := typ.FieldByName("ObjectMeta"); isResource {
			all.addKind(gvk.GroupVersion().String(), gvk.Kind, typ)
		}
	}
	for _, k := range extensions {
		all.addKind(k.group+"/v1", k.name, reflect.TypeFor[metadataOnly]())
	}
	if all.clash != "" {
		return "", fmt.Errorf("two types are named %s", all.clash)
	}
	slices.SortFunc(all.rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.name, b.name)) })
	var out strings.Builder
	out.WriteString("package kube\n\nvar builtin = [...]field{\n")
	for _, r := range all.rows {
		fmt.Fprintf(&out, "{%q, %q, %q, %q},\n", r.owner, r.name, r.typ, r.strategy)
	}
	return out.String() + "}\n", nil
}

func (all *fields) addKind(apiVersion, kind string, typ reflect.Type) {
	name := all.addType(typ)
	all.rows = append(all.rows, row{name: apiVersion + " " + kind, typ: name})
}

// addType lists the fields of the structs that a type holds, and returns its name.
func (all *fields) addType(typ reflect.Type) string {
	if name, ok := ownJSON[typ]; ok {
		return name
	}
	switch typ.Kind() {
	case reflect.Pointer:
		return all.addType(typ.Elem())
	case reflect.Slice:
		return "[]" + all.addType(typ.Elem())
	case reflect.Map:
		return "map[]" + all.addType(typ.Elem())
	case reflect.Struct:
		return all.addStruct(typ)
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "bool"
	default:
		return "number"
	}
}

func (all *fields) addStruct(typ reflect.Type) string {
	name := typ.Name()
	if typ != reflect.TypeFor[metadataOnly]() {
		path := strings.Split(typ.PkgPath(), "/")
		name = strings.Join(path[len(path)-2:], "/") + "." + name
	}
	switch known, seen := all.names[name]; {
	case !seen:
		all.names[name] = typ
		all.addFields(name, typ)
	case known != typ:
		all.clash = name
	}
	return name
}

func (all *fields) addFields(owner string, typ reflect.Type) {
	for f := range typ.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			all.addFields(owner, f.Type)
		case name != "" && name != "-":
			r := row{owner, name, all.addType(f.Type), strategy(f)}
			all.rows = append(all.rows, r)
		}
	}
}

func strategy(f reflect.StructField) string {
	strategies := strings.Split(f.Tag.Get("patchStrategy"), ",")
	switch isList := f.Type.Kind() == reflect.Slice; {
	case isList && slices.Contains(strategies, "merge"):
		return cmp.Or(f.Tag.Get("patchMergeKey"), ".")
	case !isList && slices.Contains(strategies, "replace"):
		return "!"
	}
	return ""
}
