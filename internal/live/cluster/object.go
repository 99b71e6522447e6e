package cluster

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Object is an object as it was read.
type Object struct {
	Ref
	// Node is without managedFields, and nil if there is no such object.
	Node *tree.Node
	// managedFields are kept only if some manager applies server-side.
	managedFields []metav1.ManagedFieldsEntry
}

// toObject loses no number, since the server too holds each as an int64 or a float64.
func toObject(kind Kind, item *unstructured.Unstructured) (Object, error) {
	object := Object{Ref: Ref{kind, item.GetNamespace(), item.GetName()}}
	if entries := item.GetManagedFields(); slices.ContainsFunc(entries, applies) {
		object.managedFields = entries
	}
	item.SetManagedFields(nil)
	var err error
	object.Node, err = ToTree(item.Object)
	return object, err
}

// ToTree returns the tree of a value's JSON.
func ToTree[T any](value T) (*tree.Node, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return ParseJSON(text)
}

// ParseJSON returns the tree of a JSON text.
func ParseJSON(text []byte) (*tree.Node, error) {
	doc, err := embedded.Open(string(text), embedded.Options{Format: embedded.JSON})
	if err != nil {
		return nil, err
	}
	return doc.Root(), nil
}
