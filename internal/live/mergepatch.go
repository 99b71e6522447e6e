package live

import (
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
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

// firstFew joins the first few of some fields, and counts the rest.
func firstFew(fields []string) string {
	const most = 5
	if len(fields) > most {
		return strings.Join(fields[:most], ", ") + " and " + problem.Count(len(fields)-most, "other")
	}
	return strings.Join(fields, ", ")
}

// fieldsOf names the fields that a merge patch writes, as selectors.
func fieldsOf(patch *tree.Node) []string {
	var paths []string
	for _, child := range patch.All() {
		key := problem.Key(child.Key)
		if child.Value.Kind() != tree.Mapping || child.Value.Len() == 0 {
			paths = append(paths, key)
			continue
		}
		for _, below := range fieldsOf(child.Value) {
			paths = append(paths, key+"."+below)
		}
	}
	return paths
}
