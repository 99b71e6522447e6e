package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// guarded adds the expectations for the leaves that an entry changes. A scalar behind
// an index always gets one, since the index may come to mean another item.
func (p planner) guarded(e entry, all []*delta.Change) entry {
	// With create the entry would make again what upstream renames, and its pin would not notice.
	mayCreate := p.needsCreate && slices.ContainsFunc(all, func(leaf *delta.Change) bool { return leaf.Old.Kind() == tree.Null })
	for _, leaf := range all {
		e.namesSecret = e.namesSecret || hasSecretKey(leaf)
		if mayCreate {
			e.expectOnce(neighbourOf(leaf))
		}
		isScalar := leaf.Old != nil && leaf.Old.Kind().IsScalar()
		isOverridden := leaf.Kind == delta.Replaced || isScalar && !leaf.Old.IsItem()
		if !isOverridden || leaf.Old.IsRepeated() || !isText(leaf.Old.Value().Text()) {
			continue
		}
		e.expectOnce(flagBefore(leaf))
		end := e.at
		if len(e.selected) > 0 {
			end = leaf
		}
		// The step to an item that is a scalar tests it already, unless it is an index too.
		isTested := leaf.Old.IsItem() && !goesByIndex(leaf)
		if p.Expect || isScalar && !isTested && (mayCreate || slices.ContainsFunc(wayTo(end), goesByIndex)) {
			e.expect = append(e.expect, expectation(leaf, e.at))
		}
	}
	return e
}

// expectOnce adds the expectation of a value that stays, unless that is nil or the entry has it.
func (e *entry) expectOnce(c *delta.Change) {
	if c == nil {
		return
	}
	if one := expectation(c, e.at); !hasKey(e.expect, one.Key) {
		e.expect = append(e.expect, one)
		e.namesSecret = e.namesSecret || hasSecretKey(c)
	}
}

func hasKey(children []tree.Child, key string) bool {
	return slices.ContainsFunc(children, func(child tree.Child) bool { return child.Key == key })
}

// neighbourOf returns a scalar that stays beside a new key, if only that can show that their mapping is still there.
func neighbourOf(leaf *delta.Change) *delta.Change {
	holder := leaf.Parent
	if leaf.Kind != delta.Added || holder.Kind != delta.InMapping || holder.Old.IsItem() || holder.Old.IsDocumentRoot() {
		return nil
	}
	way := wayTo(holder)
	if id, _ := kube.Identify(way[len(way)-1].Old.Stored()); id.IsBuiltIn() && holder.Old.Within() == nil {
		return nil // Upstream cannot rename a field of Kubernetes.
	}
	for _, c := range unchangedIn(holder) {
		if view.NameIn(c.Old.Stored(), nil) != "" {
			return c
		}
	}
	return nil
}

// flagBefore returns the flag that an item is the value of, as --port is in [--port, "80"], or nil.
func flagBefore(item *delta.Change) *delta.Change {
	isFlag := func(n *view.Node) bool { return strings.HasPrefix(n.Stored().Text(), "-") }
	if !item.Old.IsItem() || item.Old.Index() == 0 || isFlag(item.Old) {
		return nil
	}
	flag, _ := item.Parent.Follow(selector.Path{selector.ItemStep(item.Old.Index() - 1)})
	if flag.Kind != delta.Same || !isFlag(flag.Old) || strings.Contains(flag.Old.Stored().Text(), "=") || goesByIndex(flag) {
		return nil
	}
	return flag
}

func expectation(c, into *delta.Change) tree.Child {
	if c != into && c.Old.IsDocumentRoot() {
		c = c.Parent // A selector that ends at a string does not open it.
	}
	return tree.Child{Key: selectorOf(pathTo(c, into.Old)), Value: spell(c.Old)}
}

// wayTo returns a change and all those above it.
func wayTo(c *delta.Change) []*delta.Change {
	var way []*delta.Change
	for ; c != nil; c = c.Parent {
		way = append(way, c)
	}
	return way
}

func goesByIndex(c *delta.Change) bool {
	return c.Old != nil && c.Old.IsItem() && len(c.Step().Match) == 0
}

func hasSecretKey(c *delta.Change) bool {
	return slices.ContainsFunc(wayTo(c), func(c *delta.Change) bool { return cmp.Or(c.Old, c.New).HasSecretKey() })
}

// withIndexGuards puts an expect before the entries of a document, if they pick an item by its index.
func withIndexGuards(root *delta.Change, entries []entry) []entry {
	guard := entry{at: root}
	for _, item := range indexedItems(root, entries) {
		for _, sign := range signsOf(item) {
			guard.expect = append(guard.expect, expectation(sign, root))
			guard.namesSecret = guard.namesSecret || hasSecretKey(sign)
		}
	}
	if len(guard.expect) == 0 {
		return entries
	}
	if first := entries[0]; first.at != nil && first.at.Old == root.Old {
		isThere := func(one tree.Child) bool { return hasKey(first.expect, one.Key) }
		first.expect = slices.Concat(slices.DeleteFunc(guard.expect, isThere), first.expect)
		first.namesSecret = first.namesSecret || guard.namesSecret
		return slices.Concat([]entry{first}, entries[1:])
	}
	return slices.Concat([]entry{guard}, entries)
}

// indexedItems returns the items of a document that entries pick by their index, and change only in part.
// A diff or a replace says itself which text it is for.
func indexedItems(root *delta.Change, entries []entry) []*delta.Change {
	var way []*delta.Change
	for _, e := range entries {
		for _, end := range append(slices.Clip(e.selected), e.at) {
			if end != nil && end.Parent != nil && end.Kind == delta.InDocument {
				end = end.Parent
			}
			way = append(way, wayTo(end)...)
		}
	}
	var items []*delta.Change
	seen := map[*view.Node]bool{}
	for _, c := range way {
		if !seen[c.Old] && len(c.Children) > 0 && c.Old.Within() == root.Old.Within() && goesByIndex(c) {
			items = append(items, c)
		}
		seen[c.Old] = true
	}
	return items
}

// signsOf returns the values by which a guard knows an item. If it can, it leaves out
// those that the fork changes, so that the guard also holds for the entries' own result.
func signsOf(item *delta.Change) []*delta.Change {
	nameable := withoutSecrecy(item.Old.Parent()).Item(item.Old.Index())
	if item.Kind == delta.InDocument {
		nameable = documentsIn(item.Old.Parent()).Item(item.Old.Index())
		item = item.Children[0]
	}
	var all, unchanged []*delta.Change
	for _, keys := range nameable.Signs() {
		sign, _ := item.Follow(selector.KeyPath(keys...))
		all = append(all, sign)
		unchanged = append(unchanged, unchangedIn(sign)...)
	}
	switch {
	case len(unchanged) > 0:
		return unchanged
	case len(all) > 0:
		return all
	}
	return []*delta.Change{item}
}

// documentsIn returns a list in which each string that holds a document is that document.
func documentsIn(list *view.Node) *view.Node {
	var roots []*tree.Node
	for _, item := range list.Items() {
		root, _ := item.Document()
		roots = append(roots, cmp.Or(root, item).Stored())
	}
	return view.Raw(tree.NewList(roots...))
}

// unchangedIn returns a value if the fork leaves it as it is, and else such values of its keys.
func unchangedIn(c *delta.Change) []*delta.Change {
	switch {
	case c.Kind == delta.Same && !c.Old.IsRepeated():
		return []*delta.Change{c}
	case c.Kind != delta.InMapping:
		return nil
	}
	var all []*delta.Change
	for old := range c.Old.Children() {
		child, _ := c.Follow(selector.KeyPath(old.Key()))
		all = append(all, unchangedIn(child)...)
	}
	return all
}
