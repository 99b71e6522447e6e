package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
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
		if rest := changes.Get(store); isEmpty(rest) && rest != given.Get(store) {
			changes = changes.Set(store, nil)
		}
	}
	return changes
}

// checkHidden refuses a patch of a whole Secret that has written a key of data which
// stringData has too. The API server would keep only the value in stringData.
func checkHidden(old, patched *tree.Node) error {
	if patched.Get("kind").Text() != "Secret" || patched.Get("data").Kind() != tree.Mapping {
		return nil
	}
	for _, file := range patched.Get("data").ChangedSince(old.Get("data")) {
		if file.Value != old.Get("data", file.Key) && patched.Get("stringData", file.Key) != nil {
			err := problem.New("the patch writes %s, and stringData has that key too and would win", problem.Key(file.Key))
			return problem.UnderKey(err.Hint("write it under stringData as plain text, or use set, which finds the key in either"), "data")
		}
	}
	return nil
}

// isIdentity reports whether a place of a patch only restates which resource it is about.
func isIdentity(place patch.Place) bool {
	keys := make([]string, len(place.Path))
	for i, step := range place.Path {
		keys[i] = step.Key
	}
	return kube.IsIdentity(keys) && (place.After == nil || tree.Equal(place.Before, place.After))
}
