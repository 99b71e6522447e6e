package kube

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Arrange implements patch.Schema. The kubelet fills in $(NAME) only from the env
// variables above, so a new one goes before the first that refers to it. A list of
// variables is known by that reference, since custom resources have them too.
func (Schema) Arrange(list *tree.Node, added int) (*tree.Node, error) {
	if added == 0 || list.Child(list.Len()-1).Value.Get("name") == nil {
		return list, nil
	}
	items := list.Children()
	pending := map[string]tree.Child{}
	for _, item := range items[len(items)-added:] {
		pending[nameOf(item)] = item
	}
	old := items[:len(items)-added]
	below := map[string]bool{} // The old variables that have yet to be placed.
	for _, item := range old {
		below[nameOf(item)] = true
	}

	var arranged []tree.Child
	var failure error
	placed := map[*tree.Node]bool{}
	var place func(item tree.Child, isNew bool)
	place = func(item tree.Child, isNew bool) {
		placed[item.Value] = true
		for _, name := range references(item.Value.Get("value").Text()) {
			if needed, ok := pending[name]; ok && !placed[needed.Value] {
				place(needed, true)
			} else if isNew && below[name] {
				failure = problem.New("the new variable %s must stand above one that refers to it, and below %s, which comes later", problem.Value(nameOf(item)), problem.Value(name)).
					Hint("put the variables in order with a json6902 patch")
			}
		}
		delete(below, nameOf(item))
		arranged = append(arranged, item)
	}
	for i, item := range items {
		if i < len(old) || !placed[item.Value] {
			place(item, i >= len(old))
		}
	}
	if failure != nil || slices.Equal(arranged, items) {
		return list, failure
	}
	return list.WithChildren(arranged), nil
}

func nameOf(variable tree.Child) string { return variable.Value.Get("name").Text() }

// references returns the names that a value refers to as $(NAME). Two dollar signs are an escape.
func references(value string) []string {
	var names []string
	for _, piece := range strings.Split(strings.ReplaceAll(value, "$$", " "), "$(")[1:] {
		if name, _, isClosed := strings.Cut(piece, ")"); isClosed && name != "" {
			names = append(names, name)
		}
	}
	return names
}
