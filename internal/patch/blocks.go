package patch

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// blockKey returns the field by which a mapping of a patch says which block of its name
// it means, or "" if it simply merges into old. A block goes by its arguments. An XML
// element goes by its name or id only where the patch adds one, since a patch may also
// mean to change that attribute.
func blockKey(old, patch *tree.Node) string {
	if !old.Repeatable() || patch.Kind() != tree.Mapping {
		return ""
	}
	keys := []string{"@"}
	if isMarked(patch) {
		keys = append(keys, "@name", "@id")
	}
	for _, key := range keys {
		have, given := old.AsMapping().Get(key), patch.Get(key)
		hasIdentity := have != nil || key == "@" && old.Kind() == tree.Mapping // A block without arguments has empty ones.
		isAnother := old.Kind() == tree.List || hasIdentity && have.Text() != given.Text()
		if given.Kind() != tree.Null && isAnother {
			return key
		}
	}
	return ""
}

// mergeBlock treats the mapping of the patch at a position as a list of one item,
// with the given key, for the blocks in old. It returns nil if no block is left.
func (o Options) mergeBlock(old *tree.Node, key string, at *position, removes bool, change changer) (*tree.Node, error) {
	l := newItems(old, Key{Fields: [][]string{{key}}})
	id, fits := l.key.idOf(at.patch), l.find(at.patch)
	switch {
	case len(fits) > 1:
		return nil, problem.New("the patch's block with %s fits %d blocks", describeID(id), len(fits)).Hint("pick one in into")
	case removes:
		o.removeItems(l, id, fits, at, at.patch)
	default:
		if err := o.mergeItem(l, fits, at.atItem(l, l.indexFor(fits), id, at.patch), change); err != nil {
			return nil, err
		}
	}
	switch result := l.node(); {
	case result == l.old:
		return old, nil
	case result.Len() == 0:
		return nil, nil
	default:
		return result, nil
	}
}
