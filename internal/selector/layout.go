package selector

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Layout is what selectors must know of a resource beyond its tree.
type Layout struct {
	// Implicit lists the keys of the mappings that count as empty when absent.
	Implicit [][]string
	// Labels lists how the paths of the mappings of labels and annotations end.
	// Charts often repeat a key in those.
	Labels [][]string
	// Stores are the top-level mappings whose values are files.
	Stores []Store
	// Shared means that a key is found in whichever store has it, the first one winning.
	Shared bool
}

// Store is a top-level mapping whose values are files, such as a ConfigMap's data.
type Store struct {
	Field  string
	Base64 bool
}

func (p *Place) store() (Store, bool) {
	if p.parent != nil && p.parent.parent == nil {
		for _, store := range p.layout.Stores {
			if store.Field == p.key {
				return store, true
			}
		}
	}
	return Store{}, false
}

// IsFile reports whether the place is a key of a store.
func (p *Place) IsFile() bool {
	if p.parent == nil {
		return false
	}
	_, ok := p.parent.store()
	return ok
}

// SharedStores returns the keys of the stores below this place that share their files.
func (p *Place) SharedStores() []string {
	var keys []string
	for _, store := range p.layout.Stores {
		if p.IsRoot() && p.layout.Shared {
			keys = append(keys, store.Field)
		}
	}
	return keys
}

// stores returns the places that hold this one's keys, the winning one first.
func (p *Place) stores() []*Place {
	if _, ok := p.store(); !ok || !p.layout.Shared {
		return []*Place{p}
	}
	var all []*Place
	for _, store := range p.layout.Stores {
		if other := p.parent.own(store.Field); other == p || other.node.Kind() == tree.Mapping {
			all = append(all, other)
		}
	}
	return all
}

// lookUp returns the place of a key, wherever it is. If it is missing, that is
// in this mapping, unless only a shared one exists.
func (p *Place) lookUp(key string) *Place {
	home := p
	for _, store := range p.stores() {
		if child := store.own(key); child.node != nil {
			return child
		}
		if home.node == nil && store.node != nil {
			home = store
		}
	}
	return home.own(key)
}

// members returns the places of the children, shared ones included.
func (p *Place) members() []*Place {
	stores := p.stores()
	if len(stores) == 1 {
		return p.all()
	}
	var all []*Place
	for i, store := range stores {
		for _, child := range store.all() {
			if !slices.ContainsFunc(stores[:i], func(first *Place) bool { return first.node.Get(child.key) != nil }) {
				all = append(all, child)
			}
		}
	}
	return all
}

// IsImplicit reports whether the mapping at the keys below this place counts
// as empty when it is absent.
func (p *Place) IsImplicit(below []string) bool {
	for _, keys := range p.layout.Implicit {
		if len(below) > len(keys) || !slices.Equal(below, keys[len(keys)-len(below):]) {
			continue
		}
		at, above := p, keys[:len(keys)-len(below)]
		for ; len(above) > 0 && at.parent != nil && at.key == above[len(above)-1]; at = at.parent {
			above = above[:len(above)-1]
		}
		if len(above) == 0 && at.parent == nil {
			return true
		}
	}
	return false
}

// HoldsLabels reports whether the mapping at the keys below this place is one of
// labels or annotations, in the resource itself.
func (p *Place) HoldsLabels(below []string) bool {
	keys := below
	for at := p; at.parent != nil && len(keys) < 2; at = at.parent {
		keys = append([]string{at.key}, keys...)
	}
	return !p.InString() && slices.ContainsFunc(p.layout.Labels, func(end []string) bool {
		return len(keys) >= len(end) && slices.Equal(keys[len(keys)-len(end):], end)
	})
}

// storeValue returns a store's files, shared ones included, as plain text.
func (p *Place) storeValue() (*tree.Node, error) {
	node := p.stored()
	store, _ := p.store()
	asStored := len(p.stores()) == 1 && (!store.Base64 || node.Kind() != tree.Mapping)
	if p.written || asStored {
		return node, nil
	}
	var files []tree.Child
	for _, member := range p.members() {
		value, err := member.Value()
		if err != nil {
			return nil, err
		}
		if value != nil {
			files = append(files, tree.Child{Key: member.key, Value: value})
		}
	}
	return tree.NewMapping(files...), nil
}

// updateStore writes each file that differs to the store that holds it.
func (p *Place) updateStore(old, value *tree.Node) error {
	for _, file := range old.ChangedSince(value) {
		if value.Get(file.Key) == nil {
			if err := p.lookUp(file.Key).Remove(); err != nil {
				return err
			}
		}
	}
	for _, file := range value.ChangedSince(old) {
		if file.Value != old.Get(file.Key) {
			if err := p.lookUp(file.Key).Set(file.Value.WithSecrecy(value.Secrecy())); err != nil {
				return err
			}
		}
	}
	return nil
}
