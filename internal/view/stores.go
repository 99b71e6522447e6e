package view

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

// A store is a top-level mapping whose values are files, such as a ConfigMap's data.
// A Secret's two stores share their keys, so the view has them as one.

// mergedStore is the key under which a Secret has all its files.
const mergedStore = "data"

func (r *resource) store(key string) (selector.Store, bool) {
	i := slices.IndexFunc(r.layout.Stores, func(store selector.Store) bool { return store.Field == key })
	if i < 0 {
		return selector.Store{}, false
	}
	return r.layout.Stores[i], true
}

// merges reports whether the stores are shown as one. A store that is no mapping, or stands twice, stays as it is.
func (r *resource) merges() bool {
	hasMapping := false
	for _, store := range r.layout.Stores {
		kind := r.root.Get(store.Field).Kind()
		if _, isRepeated := r.root.Find(store.Field); isRepeated || kind != tree.Mapping && kind != tree.Null {
			return false
		}
		hasMapping = hasMapping || kind == tree.Mapping
	}
	return r.layout.Shared && hasMapping
}

func (r *resource) mergesStore(key string) bool {
	_, isStore := r.store(key)
	return isStore && r.merges()
}

// home returns the store whose file counts for a key of the merged store.
func (r *resource) home(key string) selector.Store {
	i := slices.IndexFunc(r.layout.Stores, func(store selector.Store) bool { return r.root.Get(store.Field, key) != nil })
	return r.layout.Stores[i]
}

// withOneStore returns the root with the files of the shared stores in one
// mapping, which stands where the first of them did.
func (r *resource) withOneStore() *tree.Node {
	if !r.merges() {
		return r.root
	}
	var files []tree.Child
	for _, store := range slices.Backward(r.layout.Stores) {
		mapping := r.root.Get(store.Field)
		for _, file := range mapping.All() {
			if r.home(file.Key) == store {
				files = append(files, file.With(file.Value.WithSecrecy(mapping.Secrecy())))
			}
		}
	}
	entries := r.root.Children()
	isStore := func(child tree.Child) bool { return r.mergesStore(child.Key) }
	first := slices.IndexFunc(entries, isStore)
	entries = slices.DeleteFunc(entries, isStore)
	entries = slices.Insert(entries, first, tree.Child{Key: mergedStore, BareKey: true, Value: tree.NewMapping(files...)})
	return tree.NewMapping(entries...).WithSecrecy(r.root.Secrecy())
}

// IsStore reports whether the node is a mapping of files, such as a ConfigMap's data.
func (n *Node) IsStore() bool {
	if n == nil || n.role != entry || n.parent.role != resourceRoot {
		return false
	}
	_, isStore := n.resource.store(n.key)
	return isStore
}

// IsFile reports whether the node is a value of a store.
func (n *Node) IsFile() bool { return n != nil && n.role == entry && n.parent.IsStore() }

// Store returns the store that a file is kept in, which for a Secret may be data or stringData.
func (n *Node) Store() (selector.Store, bool) {
	switch {
	case !n.IsFile():
		return selector.Store{}, false
	case n.resource.merges():
		return n.resource.home(n.key), true
	}
	return n.resource.store(n.parent.key)
}

// IsBase64 reports whether the node is a file whose store keeps it in base64.
func (n *Node) IsBase64() bool {
	store, _ := n.Store()
	return store.Base64
}

// storedKey returns the key that leads to the node in the resource as it is stored.
func (n *Node) storedKey() string {
	if n.IsStore() && n.resource.merges() && n.resource.root.Get(mergedStore).Kind() != tree.Mapping {
		return n.resource.layout.Stores[0].Field
	}
	return n.key
}

// decoded works out Value. A file that is not valid base64 stays as it is stored.
func (n *Node) decoded() *tree.Node {
	switch {
	case n.IsFile() && n.Kind() == tree.String && (n.IsBase64() || n.resource.merges()):
		text := n.stored.Text()
		if n.IsBase64() {
			if encoded, err := embedded.Decode(text); err == nil {
				text = encoded.Text()
			}
		}
		return tree.NewString(text).WithSecrecy(n.stored.Secrecy())
	case n.IsStore(), n.role == resourceRoot && len(n.resource.layout.Stores) > 0:
		values := map[int]*tree.Node{}
		for child := range n.Children() {
			if child.Value() != child.stored {
				values[child.index] = child.Value()
			}
		}
		return n.shaped().Edit(values, nil)
	}
	return n.shaped()
}
