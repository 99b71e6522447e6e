package kube

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Object is a resource as a reference by name sees it. kustomize mends references only at
// the end of a build, so until then a workload may call an object by an earlier name.
type Object struct {
	ID ID
	// Names are its name and those that it had before.
	Names []string
	// Prefixes and Suffixes are what kustomize has added to its name, the innermost first.
	Prefixes, Suffixes []string
}

// ObjectOf returns the object for a resource that still has the annotations of its host.
func ObjectOf(id ID, names []string, resource *tree.Node) Object {
	affixes := func(key string) []string {
		return strings.FieldsFunc(annotations(resource).Get(internalPrefix+key).Text(), func(c rune) bool { return c == ',' })
	}
	return Object{ID: id, Names: names, Prefixes: affixes("prefixes"), Suffixes: affixes("suffixes")}
}

// Objects finds the objects that a reference means. Each comes with a value of the caller's.
type Objects[T any] struct {
	byKey map[objectKey][]indexed[T]
}

type objectKey struct {
	Reference
	// namespace is anyNamespace in the key under which an object stands whatever its namespace.
	namespace string
}

const anyNamespace = "*"

type indexed[T any] struct {
	Object
	value T
}

// Add adds an object under each of its names.
func (all *Objects[T]) Add(object Object, value T) {
	if all.byKey == nil {
		all.byKey = map[objectKey][]indexed[T]{}
	}
	for _, name := range object.Names {
		for _, namespace := range []string{object.ID.Namespace, anyNamespace} {
			key := objectKey{Reference{object.ID.Kind, name}, namespace}
			all.byKey[key] = append(all.byKey[key], indexed[T]{object, value})
		}
	}
}

// MeantBy returns the values of the objects that a reference of a workload may mean.
//
// An object in the workload's namespace comes first. Failing that, a resource without a
// namespace gets one when it is applied, which is as a rule that of the other. Where it
// is not, the price is a needless restart, which is less than that of a missing one.
func (all *Objects[T]) MeantBy(workload Object, reference Reference) []T {
	namespaces := []string{workload.ID.Namespace, ""}
	if workload.ID.Namespace == "" {
		namespaces = []string{"", "default", anyNamespace}
	}
	var candidates []indexed[T]
	for _, namespace := range namespaces {
		if len(candidates) == 0 {
			candidates = all.byKey[objectKey{reference, namespace}]
		}
	}
	// Like kustomize, prefer the object that has come the same way through the bases.
	best := 0
	for _, one := range candidates {
		best = max(best, one.kinship(workload))
	}
	var values []T
	for _, one := range candidates {
		if one.kinship(workload) == best {
			values = append(values, one.value)
		}
	}
	return values
}

// kinship is 2 if two objects have the same prefixes and suffixes, 1 if those of
// one are the outer ones of the other, and else 0.
func (o Object) kinship(other Object) int {
	endAlike := func(a, b []string) bool {
		shared := min(len(a), len(b))
		return slices.Equal(a[len(a)-shared:], b[len(b)-shared:])
	}
	switch {
	case slices.Equal(o.Prefixes, other.Prefixes) && slices.Equal(o.Suffixes, other.Suffixes):
		return 2
	case endAlike(o.Prefixes, other.Prefixes) && endAlike(o.Suffixes, other.Suffixes):
		return 1
	}
	return 0
}
