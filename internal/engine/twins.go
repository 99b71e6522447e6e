package engine

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Two keys are twins if they are equal but for case, - and _, as log_level and logLevel
// are. Two paths are twins if they differ only in which of their dots are nesting, as
// path.data and path: {data: …} do.

// mostTwinWords bounds the paths that are compared, since the work grows with their square.
const mostTwinWords = 12

var (
	byFoldedKey = tree.Index{Name: "twin", Texts: func(child tree.Child, found func(string)) { found(view.Folded(child.Key)) }}
	byFirstWord = tree.Index{Name: "first word", Texts: func(child tree.Child, found func(string)) {
		first, _, _ := strings.Cut(child.Key, ".")
		found(view.Folded(first))
	}}
)

// findTwin looks for a twin, which was there and stays, of a key that a mapping gains or
// of a key below that one. It returns both as paths from where they part, or nil.
func findTwin(mapping *kube.Edit, child tree.Child) (added, twin selector.Path) {
	keys := []string{child.Key}
	for at := mapping; at != nil && at.New.Kind() == tree.Mapping && len(keys) <= mostTwinWords; at = at.Above {
		search := twinSearch{old: at.Old.AsMapping(), result: at.New, isOwnMapping: at == mapping}
		if own, other := search.below(keys, child.Value); other != nil {
			return selector.KeyPath(own...), selector.KeyPath(other...)
		}
		if at.Step.IsItem {
			break
		}
		keys = slices.Insert(keys, 0, at.Step.Key)
	}
	return nil, nil
}

// twinSearch looks for a path that parts from a new one in one mapping.
type twinSearch struct {
	// old is the mapping before the entry, and result the same after it.
	old, result *tree.Node
	// isOwnMapping means that the mapping itself gains the first key. In one further
	// up, that key was there, and so a twin of it is upstream's own affair.
	isOwnMapping bool
}

// below tries the keys that lead to a new value, and then those that lead on in it.
func (t twinSearch) below(keys []string, value *tree.Node) (own, twin []string) {
	words := strings.Split(view.Folded(strings.Join(keys, ".")), ".")
	if len(words) > mostTwinWords || t.old.Kind() != tree.Mapping {
		return nil, nil
	}
	isOwn := func(key string) bool {
		return key == keys[0] || !t.isOwnMapping && view.Folded(key) == view.Folded(keys[0])
	}
	if twin := follow(t.old, t.result, words, isOwn); twin != nil {
		return keys, twin
	}
	startsAlike := func(i int) bool { return !isOwn(t.old.Child(i).Key) }
	if value.Kind() != tree.Mapping || !slices.ContainsFunc(t.old.Search(byFirstWord, words[0]), startsAlike) {
		return nil, nil
	}
	for _, child := range value.All() {
		if own, twin := t.below(append(slices.Clip(keys), child.Key), child.Value); twin != nil {
			return own, twin
		}
	}
	return nil, nil
}

// follow returns keys that spell the words and lead to a value in both old and result.
// It skips a first key that isOwn reports.
func follow(old, result *tree.Node, words []string, isOwn func(string) bool) []string {
	if old.Kind() != tree.Mapping {
		return nil
	}
	for count := 1; count <= len(words); count++ {
		for _, i := range old.Search(byFoldedKey, strings.Join(words[:count], ".")) {
			child := old.Child(i)
			kept := result.Get(child.Key)
			if kept == nil || isOwn != nil && isOwn(child.Key) {
				continue
			}
			if count == len(words) {
				return []string{child.Key}
			}
			if rest := follow(child.Value, kept, words[count:], nil); rest != nil {
				return append([]string{child.Key}, rest...)
			}
		}
	}
	return nil
}
