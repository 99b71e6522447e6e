package derive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// strategic returns a strategic patch. What that cannot express, such as a null, a
// flag's new value or a change in an item that has no key, goes into entries before it.
func (p planner) strategic(c *delta.Change) []entry {
	rest := &remainder{}
	last := p.patchAt(c, rest)
	entries := rest.inner
	if len(rest.values) > 0 {
		entries = append(entries, p.setEntry(c, rest.values))
	}
	return slices.Concat(entries, rest.lists, last)
}

// remainder is what the patch of a document leaves to other entries, in the order in which they run.
type remainder struct {
	// inner are patches of single items.
	inner []entry
	// values are the leaves for set.
	values []*delta.Change
	// lists add, remove and move items by index.
	lists []entry
}

// builder makes one strategic patch.
type builder struct {
	planner
	rest *remainder
	// covered are the leaves that the patch changes.
	covered   []*delta.Change
	mergeKeys []tree.Child
}

func (p planner) patchAt(c *delta.Change, rest *remainder) []entry {
	b := &builder{planner: p, rest: rest}
	var body *tree.Node
	if c.Kind == delta.InMapping {
		body = b.mapping(c, nil)
	} else {
		body = b.list(c, nil).items
	}
	if body.Len() == 0 {
		return nil
	}
	e := entry{at: c, field: "patch", body: body, mergeKeys: b.mergeKeys}
	if patch.IsOperations(body) {
		e.kind = "strategic"
	}
	return []entry{p.guarded(e, b.covered)}
}

// detach leaves a change to other entries.
func (b *builder) detach(c *delta.Change) {
	switch {
	case isSettable(c):
		b.rest.values = append(b.rest.values, leaves(c)...)
	case c.Kind == delta.Removed:
		b.rest.inner = append(b.rest.inner, b.operations(withChildren(c.Parent, []*delta.Change{c}))...)
	default:
		entries := b.patchAt(c, b.rest)
		b.rest.inner = append(b.rest.inner, entries...)
	}
}

// mapping returns the patch of a mapping, which stands at a path in the whole patch.
func (b *builder) mapping(c *delta.Change, at selector.Path) *tree.Node {
	var fields []tree.Child
	for _, child := range c.Children {
		add := func(prefix string, value *tree.Node) {
			field := spellKey(child, value)
			field.Key = prefix + field.Key
			fields = append(fields, field)
		}
		addUnlessEmpty := func(prefix string, value *tree.Node) {
			if value.Len() > 0 {
				add(prefix, value)
			}
		}
		below := at.Append(child.Step())
		child = asItems(child)
		switch {
		case needsOwnEntry(child):
			b.detach(child)
		case child.Kind == delta.Removed:
			b.covered = append(b.covered, child)
			add("", tree.NewNull())
		case isWhole(child) || child.Kind == delta.InMapping && child.Old.Schema() != nil && child.Old.Schema().Atomic():
			b.covered = append(b.covered, leaves(child)...)
			add("", replacement(child))
		case child.Kind == delta.InMapping:
			addUnlessEmpty("", b.mapping(child, below))
		default:
			list := b.list(child, below)
			addUnlessEmpty("", list.items)
			addUnlessEmpty("$deleteFromPrimitiveList/", list.deleted)
			addUnlessEmpty("$setElementOrder/", list.order)
		}
	}
	return tree.NewMapping(fields...)
}

// asItems makes an item of a block with a label that comes or goes, although it is
// the only one of its name. The patch then still fits when upstream adds another.
func asItems(c *delta.Change) *delta.Change {
	block := cmp.Or(c.Old, c.New)
	if c.Kind != delta.Added && c.Kind != delta.Removed || block.Kind() != tree.List || block.Stored().Kind() == tree.List {
		return c
	}
	list := &delta.Change{Kind: delta.InList, Old: c.Old, New: c.New, Parent: c.Parent, Source: slices.Repeat([]int{-1}, len(c.New.Items()))}
	list.Children = []*delta.Change{{Kind: c.Kind, Old: c.Old.Item(0), New: c.New.Item(0), Parent: list}}
	if !newListEdit(list).findKey() {
		return c
	}
	return list
}

// needsOwnEntry reports whether a patch of the mapping around a change would misread or ignore it.
func needsOwnEntry(c *delta.Change) bool {
	value := cmp.Or(c.Old, c.New)
	switch {
	case kube.IsIdentity(keysTo(c, nil)) || patch.IsDirective(value.Key()):
		return true
	case c.Kind == delta.Removed || !isWhole(c):
		return false
	}
	dropsList := c.Old.Kind() == tree.List && c.New.Kind() != tree.List && c.New.Item(0) == nil
	return dropsList || !isLiteral(c.New, false)
}

// isLiteral reports whether a strategic patch takes a value as data. A null is data only
// within what is taken whole, as a list without a key is.
func isLiteral(n *view.Node, isTakenWhole bool) bool {
	isPlainList := n.Kind() == tree.List && n.Stored().Kind() == tree.List && delta.MergeKeyOf(n) == nil
	for child := range n.Children() {
		if patch.IsDirective(child.Key()) || !isLiteral(child, isTakenWhole || isPlainList) {
			return false
		}
	}
	return isTakenWhole || n.Kind() != tree.Null
}

func directive(how string) tree.Child { return tree.Child{Key: "$patch", Value: tree.NewString(how)} }

// replacement returns the new value of a change, with a directive where a patch would merge it into the old one.
func replacement(c *delta.Change) *tree.Node {
	value, old := spellNew(c), c.Old.Stored()
	switch {
	case value.Kind() == tree.List && old.Len() > 0 && delta.MergeKeyOf(c.Old) != nil:
		return withDirective(value, "replace")
	case value.Kind() == tree.Mapping && (old.Kind() == tree.Mapping || old.Kind() == tree.String):
		return withDirective(value, "replace")
	}
	return value
}

// withDirective puts $patch into a mapping, after its name if it starts with one. In a list it is an item of its own.
func withDirective(value *tree.Node, how string) *tree.Node {
	if value.Kind() == tree.List {
		return value.Insert(0, tree.Child{Value: tree.NewMapping(directive(how))})
	}
	return mergeKey{{"name"}}.marked(value, how)
}
