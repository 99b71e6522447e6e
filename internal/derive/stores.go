package derive

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
)

// view is the two versions of a resource as selectors see them. Files are decoded,
// and each file of a Secret is in the same store on both sides.
type view struct {
	old, new *tree.Node
	// raw is a patch of the files that differ and cannot be written as text, or nil.
	raw *tree.Node
}

// file is one value of a store.
type file struct {
	key, store string
	// stored is as the resource has it, and value is decoded.
	stored, value *tree.Node
	gzip          bool
	// isInvalid means that it should be base64, and is not.
	isInvalid bool
}

func newView(id kube.ID, old, want *tree.Node) view {
	v := view{old: old, new: want}
	layout := id.Layout()
	for _, keys := range layout.Implicit {
		if old.Get(keys...) == nil && want.Get(keys...).Kind() == tree.Mapping && want.Get(keys...).Len() > 0 {
			v.old = setPath(v.old, keys, tree.NewMapping())
		}
	}
	stores := layout.Stores
	if !layout.Shared {
		stores = slices.DeleteFunc(slices.Clone(stores), func(s selector.Store) bool { return !s.Base64 })
	}
	if len(stores) > 0 {
		v.decode(stores, layout.Shared)
	}
	return v
}

// filesOf returns the files of some stores. Of two with one key, the first store's counts.
func filesOf(resource *tree.Node, stores []selector.Store) ([]file, map[string]file) {
	var files []file
	byKey := map[string]file{}
	for _, store := range stores {
		mapping := resource.Get(store.Field)
		for _, child := range mapping.All() {
			if _, isTaken := byKey[child.Key]; isTaken || mapping.Kind() != tree.Mapping {
				continue
			}
			stored := last(copies(mapping, child.Key))
			f := file{key: child.Key, store: store.Field, stored: stored, value: stored}
			if stored.Kind() == tree.String {
				f.value = tree.NewString(stored.Text())
			}
			if store.Base64 && stored.Kind() == tree.String {
				encoded, err := embedded.Decode(stored.Text())
				f.isInvalid = err != nil
				f.gzip = encoded.Gzip()
				if err == nil {
					f.value = tree.NewString(encoded.Text())
				}
			}
			files = append(files, f)
			byKey[f.key] = f
		}
	}
	return files, byKey
}

func (v *view) decode(stores []selector.Store, shared bool) {
	olds, oldByKey := filesOf(v.old, stores)
	wants, _ := filesOf(v.new, stores)
	oldFiles, newFiles := map[string][]tree.Child{}, map[string][]tree.Child{}
	for _, f := range olds {
		oldFiles[f.store] = append(oldFiles[f.store], tree.Child{Key: f.key, Value: f.value})
	}
	for _, f := range wants {
		old, isOld := oldByKey[f.key]
		home := old.store
		if !isOld {
			home = v.homeOf(f, stores)
			old.gzip = home != "stringData" && strings.HasSuffix(f.key, ".gz")
		}
		isEncodedAlike := f.gzip == old.gzip && f.isInvalid == old.isInvalid
		isWritable := f.gzip == old.gzip && !f.isInvalid && !old.isInvalid && isText(f.value.Text())
		if !isWritable && (!isEncodedAlike || !tree.Equal(old.value, f.value)) {
			v.addRaw(f, old)
			f.value = old.value
		}
		if f.value != nil {
			newFiles[home] = append(newFiles[home], tree.Child{Key: f.key, Value: f.value})
		}
	}
	for _, store := range stores {
		had := v.old.Get(store.Field)
		if had.Kind() == tree.Mapping {
			v.old = v.old.Set(store.Field, tree.NewMapping(oldFiles[store.Field]...))
		}
		switch files := newFiles[store.Field]; {
		case len(files) > 0, had.Kind() == tree.Mapping && (shared || v.new.Get(store.Field).Kind() == tree.Mapping):
			v.new = v.new.Set(store.Field, tree.NewMapping(files...))
		case shared || v.new.Get(store.Field).Len() > 0:
			v.new = v.new.Set(store.Field, had)
		}
	}
}

// homeOf returns the store that a new file goes to: its own, unless upstream has only the other.
func (v *view) homeOf(f file, stores []selector.Store) string {
	for _, store := range stores {
		if v.old.Get(f.store).Kind() != tree.Mapping && v.old.Get(store.Field).Kind() == tree.Mapping {
			return store.Field
		}
	}
	return f.store
}

// addRaw carries a file over as the fork stores it.
func (v *view) addRaw(f, old file) {
	value := f.stored
	if f.store == "stringData" && old.store != "stringData" {
		f.store = "data"
		value = tree.NewString(base64.StdEncoding.EncodeToString([]byte(value.Text())))
	}
	v.raw = setPath(v.raw, []string{f.store, f.key}, tree.NewString(value.Text()))
	if old.store != "" && old.store != f.store {
		v.raw = setPath(v.raw, []string{old.store, f.key}, tree.NewNull())
	}
}
