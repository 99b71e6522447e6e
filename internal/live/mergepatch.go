package live

import (
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// mergePatch returns the RFC 7396 patch from one mapping to another, with its keys sorted.
func mergePatch(before, after *tree.Node) (*tree.Node, error) {
	old, err := embedded.Render(before, embedded.JSON)
	if err != nil {
		return nil, err
	}
	now, err := embedded.Render(keepSpelling(before, after), embedded.JSON)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch([]byte(old), []byte(now))
	if err != nil {
		return nil, err
	}
	return cluster.ParseJSON(patch)
}

// keepSpelling returns after, with each value that equals its old one spelled
// as that is. CreateMergePatch would take 1.10 and 1.1 for different numbers.
func keepSpelling(before, after *tree.Node) *tree.Node {
	if tree.Equal(before, after) {
		return before
	}
	if before.Kind() != tree.Mapping || after.Kind() != tree.Mapping {
		return after
	}
	values := map[int]*tree.Node{}
	for i, child := range after.All() {
		values[i] = keepSpelling(before.Get(child.Key), child.Value)
	}
	return after.Edit(values, nil)
}

// fields names the first few fields that a merge patch of the object writes.
func (c Change) fields(patch *tree.Node) string { return c.name(leaves(nil, patch)) }

// name spells the first few of some places in the object, and counts the rest.
func (c Change) name(paths []selector.Path) string {
	const most = 5
	before, after := view.Of(c.Before), view.Of(c.After)
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		root := before
		if _, rest := before.Find(path); len(rest) > 0 {
			root = after
		}
		names = append(names, root.Name(path).String())
	}
	if len(paths) > most {
		return strings.Join(names, ", ") + " and " + problem.Count(len(paths)-most, "other")
	}
	return strings.Join(names, ", ")
}

// leaves returns the paths of the values that a merge patch writes whole.
func leaves(at selector.Path, patch *tree.Node) []selector.Path {
	var paths []selector.Path
	for _, child := range patch.All() {
		path := at.Append(selector.KeyStep(child.Key))
		if child.Value.Kind() == tree.Mapping && child.Value.Len() > 0 {
			paths = append(paths, leaves(path, child.Value)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}
