package mend

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/view"
)

// Twins are two spellings of one name, so a new twin of a lost key is its successor whatever its value.

// hasTwins reports whether a key may have other spellings.
func hasTwins(key *view.Node) bool { return view.HasTwins(key.Parent().Key(), key.Within()) }

// dottedTwin looks for a new path that differs from the lost part of a trail only in which of its dots are
// nesting, as a.b and a: {b: …} do. It returns the depth at which the two meet again, and the leap there, or nil.
func (t *trail) dottedTwin() (int, *leap) {
	lost := len(t.versions)
	isKey := func(depth int) bool {
		return depth > 0 && depth < len(t.Way) && !t.Way[depth].IsItem() && !t.Way[depth].IsDocumentRoot() && hasTwins(t.Way[depth])
	}
	for first := lost; isKey(first) && t.versions[first-1] != nil; first-- {
		var keys []string
		for last := first; isKey(last); last++ {
			keys = append(keys, t.Way[last].Key())
			name := view.Folded(strings.Join(keys, "."))
			if last < lost || !strings.Contains(name, ".") {
				continue
			}
			// A twin that differs in no dot is a sibling, and is found as one.
			old, now := spelling(t.Way[first-1], name), spelling(t.versions[first-1], name)
			if len(old) == 1 && len(now) == 1 && !slices.Equal(foldedKeys(now[0], t.versions[first-1]), foldedKeys(old[0], t.Way[first-1])) {
				return last, &leap{gone: old[0], came: now[0], evidence: "new, and its path differs only in which dots are nesting", isMove: true}
			}
		}
	}
	return 0, nil
}

// spelling returns the values below a mapping whose keys, joined with dots and view.Folded, are a name.
func spelling(mapping *view.Node, name string) []*view.Node {
	var found []*view.Node
	for child := range mapping.Children() {
		switch rest, isStart := strings.CutPrefix(name, view.Folded(child.Key())); {
		case child.IsItem():
			return nil
		case isStart && rest == "":
			found = append(found, child)
		case isStart && rest[0] == '.':
			found = append(found, spelling(child, rest[1:])...)
		}
	}
	return found
}

// foldedKeys returns the keys that lead up from a value to a mapping above it.
func foldedKeys(node, top *view.Node) []string {
	var keys []string
	for ; node != top; node = node.Parent() {
		keys = append(keys, view.Folded(node.Key()))
	}
	return keys
}
