package live

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Takeovers warns of each manager that applies server-side and loses a field by
// the change. The server refuses its next apply, which would set the field back.
func (c Change) Takeovers() problem.List {
	if c.IsEmpty() {
		return nil
	}
	managers := c.object.Managers()
	var all []*tree.Node
	for _, manager := range managers {
		all = append(all, manager.Fields)
	}
	taken := map[string][]string{}
	for _, manager := range managers {
		if !manager.Applies {
			continue
		}
		if fields := takenFields(manager.Fields, all, c.Before, c.After); len(fields) > 0 {
			taken[manager.Name] = append(taken[manager.Name], fields...)
		}
	}
	var warnings problem.List
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		warning := problem.New("the patch takes %s from the field manager %s, which applies server-side", firstFew(taken[name]), problem.Fixed(strconv.Quote(name)))
		if name == "helm" {
			warning = warning.Hint("the release's next upgrade will fail with a conflict").
				Hint("to avoid that, run inlay install helm, and give helm upgrade: --post-renderer inlay --post-renderer-args --config=CONFIG").
				Hint("or upgrade with --force-conflicts, and then patch again")
		} else {
			warning = warning.Hint("its next apply will fail with a conflict, or undo the patch if it is forced").
				Hint("patch its manifests with inlay instead, or apply them with --force-conflicts and then patch again")
		}
		warnings = append(warnings, c.about(warning))
	}
	return warnings
}

// takenFields returns the paths of a manager's fields that get another value. A
// field that is removed gets no new manager, and so causes no conflict.
//
// Owned is the manager's set of fields at this place, and all has every manager's.
// A set is a mapping from "f:" and a field's name, or "k:" and an item's key as
// JSON, to the set below. An empty set stands for a value that is owned whole.
func takenFields(owned *tree.Node, all []*tree.Node, before, after *tree.Node) []string {
	var paths []string
	for _, member := range owned.All() {
		step, old := childFor(member.Key, before)
		_, now := childFor(member.Key, after)
		if old == nil || now == nil || tree.Equal(old, now) {
			continue
		}
		var below []*tree.Node
		for _, set := range all {
			if set := set.Get(member.Key); set.Len() > 0 {
				below = append(below, set)
			}
		}
		for _, path := range takenFields(member.Value, below, old, now) {
			paths = append(paths, step+"."+path)
		}
		// A manager that has applied {} has an empty set too, but others may fill that mapping.
		isShared := len(below) > 0 || old.Kind() == tree.Mapping && old.Len() == 0
		if !isShared {
			paths = append(paths, step)
		}
	}
	return paths
}

// childFor returns the child that a member of a set of fields means, and its
// step in a selector. The items of a set of scalars cannot change, so it finds none.
func childFor(member string, parent *tree.Node) (step string, child *tree.Node) {
	if name, ok := strings.CutPrefix(member, "f:"); ok {
		return problem.Key(name), parent.Get(name)
	}
	text, ok := strings.CutPrefix(member, "k:")
	if !ok {
		return "", nil
	}
	key, err := cluster.ParseJSON([]byte(text))
	if err != nil {
		return "", nil
	}
	for i, item := range parent.All() {
		differs := func(field tree.Child) bool { return !tree.Equal(item.Value.Get(field.Key), field.Value) }
		if !slices.ContainsFunc(key.Children(), differs) {
			return strconv.Itoa(i), item.Value
		}
	}
	return "", nil
}
