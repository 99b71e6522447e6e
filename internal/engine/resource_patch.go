package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
)

// withoutIdentity makes the identity in a patch that of the resource, unless
// an option lets the patch change it.
func withoutIdentity(changes, resource *tree.Node, options config.Options) *tree.Node {
	// A patch that replaces must restate the identity, or it would remove it.
	replaces := func(part *tree.Node) bool { return part.Get("$patch").Text() == "replace" }
	restate := func(part, old *tree.Node, all bool, keys ...string) *tree.Node {
		for _, key := range keys {
			if all || part.Get(key) != nil {
				part = part.Set(key, old.Get(key))
			}
		}
		return part
	}
	if !options.AllowKindChange {
		changes = restate(changes, resource, replaces(changes), "apiVersion", "kind")
	}
	if metadata := changes.Get("metadata"); !options.AllowNameChange && (metadata.Kind() == tree.Mapping || metadata == nil && replaces(changes)) {
		whole := replaces(changes) || replaces(metadata)
		changes = changes.Set("metadata", restate(metadata, resource.Get("metadata"), whole, "name", "namespace"))
	}
	return changes
}

// acrossStores adjusts the patch of a whole Secret, whose data and stringData count
// as one mapping. The stores are those two keys, or none for any other resource.
func acrossStores(changes, resource *tree.Node, stores []string, options config.Options) *tree.Node {
	given := changes
	for i, store := range stores {
		twin := stores[len(stores)-1-i]
		if given.Get(store).Kind() != tree.Mapping || resource.Get(twin).Kind() != tree.Mapping {
			continue
		}
		for _, child := range given.Get(store).All() {
			isHere, isThere := resource.Get(store, child.Key) != nil, resource.Get(twin, child.Key) != nil
			// A patch that speaks of the key in both stores moves it, and is left as it is.
			isMentioned := given.Get(twin, child.Key) != nil || given.Get(twin) != nil && given.Get(twin).Kind() != tree.Mapping
			removes := child.Value.Kind() == tree.Null && !isMentioned && (isThere || resource.Get(store) == nil)
			if removes {
				changes = changes.Set(twin, changes.Get(twin).Set(child.Key, child.Value))
			}
			if !isHere && (removes || isThere && options.IfAbsent) {
				changes = changes.Set(store, changes.Get(store).Set(child.Key, nil))
			}
		}
		switch rest := changes.Get(store); {
		case isEmpty(rest) && rest != given.Get(store):
			changes = changes.Set(store, nil)
		case options.Strict && resource.Get(store) == nil && rest.Get("$patch") == nil:
			changes = changes.Set(store, rest.Set("$patch", tree.NewString("add")))
		}
	}
	return changes
}
