package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// replaceItems replaces a list that has no key with the patch's at a position.
func (s Strategic) replaceItems(old *tree.Node, at *position, isAtomic bool) (*tree.Node, error) {
	result, err := literal(at.patch)
	if err != nil {
		return nil, err
	}
	adds := slices.ContainsFunc(at.patch.Children(), func(item tree.Child) bool { return isMarked(item.Value) })
	if adds && len(dropped(old, result)) > 0 {
		return nil, noKeyForDirective(old, at.patch) // Whoever adds an item does not mean to drop the others.
	}
	s.checkDropped(old, result, at, isAtomic)
	return result, nil
}

// checkDropped reports a sign if result lacks items of old, which the patch's author may never have seen.
func (s Strategic) checkDropped(old, result *tree.Node, at *position, isAtomic bool) {
	lost := dropped(old, result)
	if len(lost) == 0 {
		return
	}
	s.drift(DroppedItems, at, func(*tree.Node) *problem.Error {
		share := problem.Textf("%d of its %d items", len(lost), old.Len())
		if old.Len() == 1 {
			share = problem.Fixed("its only item")
		}
		err := problem.New("this list has no key, so the patch replaces it and drops %s", share)
		if s.Lines {
			err = problem.New("the patch replaces the whole text, which is a list of its lines or pieces, and drops %s", share)
		}
		err = err.Hint("%s", describeDropped(lost)).Hint("%s", suggestKeys(old, result))
		switch {
		case !slices.ContainsFunc(lost, func(item *tree.Node) bool { return item.Kind() == tree.Mapping }):
		case isAtomic && s.InferNames:
			err = err.Hint("inferKeys gives it none, because its CRD marks it as atomic")
		case s.InferNames:
			err = err.Hint("inferKeys finds none: no CRD gives one for this version, and not every item has a name of its own")
		case hasDistinctNames(old):
			err = err.Hint("options.inferKeys finds the key from a CRD, in a pod template, or where the items have names")
		}
		return err.Under(at.text())
	})
}

// dropped returns the items of old that are not in result.
func dropped(old, result *tree.Node) []*tree.Node {
	kept := map[uint64]int{}
	for _, item := range result.All() {
		kept[tree.Hash(item.Value)]++
	}
	var lost []*tree.Node
	for _, item := range old.All() {
		hash := tree.Hash(item.Value)
		kept[hash]--
		if kept[hash] < 0 {
			lost = append(lost, item.Value)
		}
	}
	return lost
}

// describeDropped names the first few items: a scalar by itself, and a mapping by its first scalar.
func describeDropped(items []*tree.Node) problem.Text {
	const most = 5
	var names []string
	for _, item := range items[:min(most, len(items))] {
		name := problem.Describe(item).Words(tree.Public)
		fields := slices.Concat([]tree.Child{{Key: "name", Value: item.Get("name")}}, item.Children())
		isText := func(field tree.Child) bool { return field.Key != "" && field.Value.Text() != "" }
		if i := slices.IndexFunc(fields, isText); i >= 0 {
			name = problem.Shorten(fields[i].Key + "=" + fields[i].Value.Text())
		}
		names = append(names, name)
	}
	if len(items) > most {
		names = append(names, "…")
	}
	return problem.Either("it drops: "+strings.Join(names, ", "), "")
}

// suggestKeys names a field of the patch's items that tells the old items apart.
func suggestKeys(old, patch *tree.Node) string {
	const advice = "to merge it item by item, give its key in mergeKeys"
	if old.Len() > 0 && old.Depth() == 1 {
		return advice + `: . for the whole item, or "=" for flags`
	}
	for _, item := range patch.All() {
		for _, field := range item.Value.All() {
			seen := map[string]bool{}
			for _, other := range old.All() {
				if value := other.Value.Get(field.Key); value != nil && value.Kind().IsScalar() {
					seen[value.Text()] = true
				}
			}
			if len(seen) > 0 && len(seen) == old.Len() {
				return advice + "; " + problem.Key(field.Key) + " tells its items apart"
			}
		}
		if item.Value.Len() > 0 {
			break
		}
	}
	return advice
}
