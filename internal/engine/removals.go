package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
)

// onlyRemoves reports whether an action can do nothing but remove. A run of such
// entries reads and writes an embedded document once.
func onlyRemoves(a action) bool {
	patch, isPatch := a.(*patchAction)
	if !isPatch {
		return false
	}
	for _, body := range patch.bodies {
		if !body.onlyRemoves() {
			return false
		}
	}
	return true
}

func (b patchBody) onlyRemoves() bool {
	if b.kind != config.JSON6902 {
		return b.deletes() || holdsOnlyNulls(b.tree)
	}
	for _, operation := range b.tree.All() {
		if op := operation.Value.Get("op").Text(); op != "remove" && op != "test" {
			return false
		}
	}
	return true
}

func holdsOnlyNulls(patch *tree.Node) bool {
	for _, child := range patch.All() {
		if child.Value.Kind() != tree.Null && !holdsOnlyNulls(child.Value) {
			return false
		}
	}
	return patch.Kind() == tree.Mapping && patch.Len() > 0
}
