package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// operations returns a JSON 6902 patch, in which every value is data. It goes by
// index, so it tests the names of the items on its way, what it removes or
// replaces in a list, and the item before which it puts a new one.
func (p planner) operations(c *delta.Change) []entry {
	var items []*tree.Node
	add := func(op, path string, value *tree.Node) {
		items = append(items, tree.NewMapping().Set("op", tree.NewString(op)).Set("path", tree.NewString(path)).Set("value", value))
	}
	patchedEarlier := changedItems(c)
	tested := map[*view.Node]bool{}
	for _, op := range c.Operations() {
		pointer := op.Path
		for item := op.Holder; item != nil && item != c.Old && !tested[item]; item = item.Parent() {
			tested[item] = true
			pointer = pointer[:strings.LastIndex(pointer, "/")]
			for _, keys := range bestKeyOf(item) {
				field, _ := item.Find(selector.KeyPath(keys...))
				add("test", pointer+pointerOf(keys), spell(field))
			}
		}
		if op.Next != nil {
			for _, sign := range signsOf(op.Next) {
				if sign.Kind == delta.Same && sign.Old.Within() == op.Next.Old.Within() {
					add("test", op.Path+pointerOf(keysTo(sign, op.Next.Old)), spell(sign.Old))
				}
			}
		}
		if isInList(op.Old, c.Old) && !patchedEarlier[op.Old] && !op.Old.IsRepeated() {
			add("test", op.Path, spell(op.Old))
		}
		if op.New == nil {
			add(op.Op, op.Path, nil)
		} else {
			add(op.Op, op.Path, spellNew(&delta.Change{Old: op.Old, New: op.New}))
		}
	}
	return []entry{p.guarded(entry{at: c, selected: leaves(c), field: "patch", body: tree.NewList(items...)}, leaves(c))}
}

func pointerOf(keys []string) string {
	var pointer strings.Builder
	for _, key := range keys {
		pointer.WriteString("/" + patch.EscapeToken(key))
	}
	return pointer.String()
}

func isInList(n, root *view.Node) bool {
	return n != nil && n != root && (n.IsItem() || isInList(n.Parent(), root))
}

// changedItems returns the old items that the fork both moves and changes. The entries
// before the operations may have changed such an item, so it cannot be tested.
func changedItems(c *delta.Change) map[*view.Node]bool {
	changed := map[*view.Node]bool{}
	var visit func(*delta.Change)
	visit = func(c *delta.Change) {
		if c.IsReordered() {
			for j, i := range c.Source {
				changed[c.Old.Item(i)] = !tree.Equal(c.Old.Item(i).Stored(), c.New.Item(j).Stored())
			}
		}
		for _, child := range c.Children {
			visit(child)
		}
	}
	visit(c)
	return changed
}

// merge returns an RFC 7396 patch.
func (p planner) merge(c *delta.Change) []entry {
	e := entry{at: c, kind: "merge", field: "patch", body: mergePatch(c)}
	changes := func(keys ...string) bool {
		return slices.ContainsFunc(leaves(c), func(leaf *delta.Change) bool { return pathTo(leaf, nil).Equal(selector.KeyPath(keys...)) })
	}
	if changes("apiVersion") {
		e.options = append(e.options, "allowKindChange")
	}
	if changes("metadata", "namespace") {
		e.options = append(e.options, "allowNameChange")
	}
	return []entry{p.guarded(e, leaves(c))}
}

func mergePatch(c *delta.Change) *tree.Node {
	switch c.Kind {
	case delta.Removed:
		return tree.NewNull()
	case delta.InMapping:
		fields := make([]tree.Child, len(c.Children))
		for i, child := range c.Children {
			fields[i] = spellKey(child, mergePatch(child))
		}
		return tree.NewMapping(fields...)
	}
	return spellNew(c)
}
