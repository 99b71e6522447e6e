package cluster

import (
	"bytes"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Takeover is what a patch has taken from a manager that applies server-side.
// The server refuses that manager's next apply, which would set the fields back.
type Takeover struct {
	Manager string
	Fields  []selector.Path
}

// IsApplied reports whether some manager has applied the object server-side.
func (o Object) IsApplied() bool { return slices.ContainsFunc(o.managedFields, applies) }

func applies(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationApply
}

// Takeovers compares an object with the server's answer to a patch of it.
//
// Only the server knows its defaults, the empty values that it omits and the lists
// that are atomic. So the fields come from its own accounts: those that a manager
// had before, and that Inlay has now. A field that was removed has no manager.
func Takeovers(before, after Object) ([]Takeover, error) {
	version := before.Kind.APIVersion()
	ours, err := after.fields(func(e metav1.ManagedFieldsEntry) bool {
		return e.Manager == fieldManager && !applies(e) && e.APIVersion == version
	})
	if err != nil {
		return nil, err
	}
	// A mapping or a list with fields of its own is shared, and causes no conflict itself.
	ours = ours.Leaves()

	var takeovers []Takeover
	for _, entry := range before.managedFields {
		if !applies(entry) {
			continue
		}
		lost, err := lostFields(entry, before, after)
		if err != nil {
			return nil, err
		}
		var fields []selector.Path
		for path := range lost.All() {
			field, isThere := locate(before.Node, path)
			// Another version may have another name for a field, so it is not among ours.
			isRenamed := entry.APIVersion != version && !isThere && !ours.Difference(lost).Empty()
			if ours.Has(path) || isRenamed && lost.Leaves().Has(path) {
				fields = append(fields, field)
			}
		}
		if len(fields) > 0 {
			takeovers = append(takeovers, Takeover{entry.Manager, fields})
		}
	}
	return takeovers, nil
}

// lostFields returns the fields that the manager of an entry has before and not after.
func lostFields(entry metav1.ManagedFieldsEntry, before, after Object) (*fieldpath.Set, error) {
	isSame := func(e metav1.ManagedFieldsEntry) bool {
		return e.Manager == entry.Manager && e.Operation == entry.Operation && e.Subresource == entry.Subresource
	}
	had, err := before.fields(isSame)
	if err != nil {
		return nil, err
	}
	has, err := after.fields(isSame)
	if err != nil {
		return nil, err
	}
	return had.Difference(has), nil
}

// fields returns the fields of the first entry that fits, or an empty set.
func (o Object) fields(fits func(metav1.ManagedFieldsEntry) bool) (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	i := slices.IndexFunc(o.managedFields, fits)
	if i < 0 || o.managedFields[i].FieldsV1 == nil {
		return set, nil
	}
	return set, set.FromJSON(bytes.NewReader(o.managedFields[i].FieldsV1.GetRawBytes()))
}

// locate finds a path in an object. If an item on the way is not there, the field ends at its list.
func locate(node *tree.Node, path fieldpath.Path) (field selector.Path, isThere bool) {
	for _, element := range path {
		if element.FieldName != nil {
			field = append(field, selector.KeyStep(*element.FieldName))
			node = node.Get(*element.FieldName)
			continue
		}
		i := slices.IndexFunc(node.Children(), func(item tree.Child) bool { return isItem(item.Value, element) })
		if i < 0 {
			return field, false
		}
		field = append(field, selector.ItemStep(i))
		node = node.Children()[i].Value
	}
	return field, node != nil
}

// isItem reports whether an element of a path names the item, by its key or as a member of a set.
func isItem(item *tree.Node, element fieldpath.PathElement) bool {
	equals := func(node *tree.Node, v value.Value) bool {
		other, err := ToTree(v.Unstructured())
		return err == nil && tree.Equal(node, other)
	}
	if element.Key == nil {
		return element.Value != nil && equals(item, *element.Value)
	}
	return !slices.ContainsFunc(*element.Key, func(key value.Field) bool { return !equals(item.Get(key.Name), key.Value) })
}
