package derive

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
)

// listPatch is what a strategic patch says about one list: its items, and the values of the two directives.
type listPatch struct{ items, deleted, order *tree.Node }

// listEdit is the changes of a list, as a patch with one merge key sees them.
type listEdit struct {
	*items
	key key
	// isFlags means that the key is =.
	isFlags                  bool
	added, removed, modified []*change
	// origins is source, in which an item that the patch removes and adds again is new.
	origins []int
}

func newListEdit(c *change) *listEdit {
	e := &listEdit{items: c.items, origins: slices.Clone(c.items.source)}
	e.isFlags = mergesAsFlags(c)
	for _, item := range c.children {
		switch {
		case item.old == nil:
			e.added = append(e.added, item)
		case item.new == nil:
			e.removed = append(e.removed, item)
		case item.kind != whole || e.isFlags && isSameFlag(item):
			e.modified = append(e.modified, item)
		default:
			e.added = append(e.added, item)
			e.removed = append(e.removed, item)
			e.origins[item.newIndex] = -1
		}
	}
	return e
}

// mergesAsFlags reports whether a flag changes its value, and the key = takes all other new items as new.
func mergesAsFlags(c *change) bool {
	flags := c.items.countBy(flagOf)
	for _, item := range c.children {
		name := flagOf(item.new)
		isSound := flags.new[name] == 1 && (flags.old[name] == 0 || flags.old[name] == 1 && isSameFlag(item))
		if item.new != nil && (item.new.Kind() != tree.String || name != "" && !isSound) {
			return false
		}
	}
	return slices.ContainsFunc(c.children, isSameFlag)
}

// list returns the patch of a list. Without a mapping around it, no directive can stand beside it.
func (b *builder) list(c *change, at route, hasParent bool) listPatch {
	// Up to this size, a list that has no key reads better whole than as operations.
	const small = 12
	e := newListEdit(c)
	isPossible := func() bool {
		deletesScalar := slices.ContainsFunc(e.removed, func(item *change) bool { return item.old.Kind() != tree.Mapping })
		return e.findKey() && (hasParent || !deletesScalar && len(e.order()) == 0)
	}
	if isPossible() {
		return b.keyedList(c, e, at)
	}
	modified := e.modified
	e.modified = nil
	e.isFlags = false
	isKeyed := isPossible()
	if !isKeyed && c.new.Size() <= small && c.new.Kind() == tree.List && isLiteral(c.new, true) {
		replaced := &change{old: c.old, new: c.new, at: c.at, step: c.step}
		b.cover(replaced, at)
		return listPatch{items: replacement(replaced)}
	}
	isDetached := map[*change]bool{}
	for _, item := range modified {
		b.detach(item, at.to(item))
		isDetached[item] = true
	}
	if isKeyed {
		return b.keyedList(c, e, at)
	}
	rest := *c
	rest.children = slices.DeleteFunc(slices.Clone(c.children), func(item *change) bool { return isDetached[item] })
	// Inner lists come first, so the indexes on the way to each are still upstream's.
	b.rest.lists = append(b.rest.lists, under(at.path, b.operations(&rest))...)
	return listPatch{}
}

// findKey looks for a key under which each item of the patch fits just the item that it means.
func (e *listEdit) findKey() bool {
	var keys []key
	switch named := slices.Concat(e.modified, e.removed); {
	case e.isFlags:
	case len(named) > 0 && named[0].old.Kind() == tree.Mapping:
		keys = slices.Concat(e.keysFor(named[0].old), e.keysFor(named[len(named)-1].old))
	case e.usual != nil:
		// A field that is distinct by chance could make a new item merge with one that upstream adds later.
		keys = []key{{e.usual}}
	}
	for _, k := range append(keys, nil) {
		if e.fits(k) {
			e.key = k
			return true
		}
	}
	return false
}

func (e *listEdit) fits(k key) bool {
	names := e.count(k)
	for _, item := range e.modified {
		name := k.textIn(item.old)
		isNamed := len(k) > 0 && name != "" && names.old[name] == 1 && name == k.textIn(item.new)
		if !e.isFlags && (!isNamed || item.kind != inMapping) {
			return false
		}
	}
	// The patch removes before it adds, so a new item may take a removed one's name.
	freed := map[string]int{}
	for _, item := range e.removed {
		own := k.orWhole(item.old)
		name := own.textIn(item.old)
		if name == "" || e.count(own).old[name] != 1 || !canBeItem(own.nameOf(item.old), true) {
			return false
		}
		if item.old.Kind() == tree.Mapping {
			freed[name]++
		}
	}
	for _, item := range e.added {
		own := k.orWhole(item.new)
		name := own.textIn(item.new)
		if name == "" || e.count(own).old[name] != freed[name] || e.count(own).new[name] != 1 || !canBeItem(item.new, len(own) == 0) {
			return false
		}
	}
	// $setElementOrder cannot tell equal items apart.
	return !slices.ContainsFunc(e.order(), func(j int) bool { return e.count(nil).new[key(nil).textIn(e.new[j])] != 1 })
}

// orWhole returns no key for an item that has none of the fields. A patch finds that one by its whole value.
func (k key) orWhole(item *tree.Node) key {
	if slices.ContainsFunc(k, func(f field) bool { return item.Get(f...) != nil }) {
		return k
	}
	return nil
}

// canBeItem reports whether a value can stand in a keyed list of a patch. An empty
// mapping cannot, since with a mark it would speak for the whole list.
func canBeItem(value *tree.Node, isTakenWhole bool) bool {
	return isLiteral(value, isTakenWhole) && (value.Kind() != tree.Mapping || value.Len() > 0)
}

// order returns the indexes of the new items that $setElementOrder must name. If the old
// items keep their order, those are the new ones that are not last, and what follows them.
func (e *listEdit) order() []int {
	kept := slices.DeleteFunc(slices.Clone(e.origins), func(i int) bool { return i < 0 })
	sorted := slices.Sorted(slices.Values(kept))
	var named []int
	waiting, position := 0, 0
	for j, i := range e.origins {
		if i < 0 {
			waiting++
			continue
		}
		if waiting > 0 || sorted[position] != i {
			named = append(named, indexes(j-waiting, j+1)...)
		}
		waiting = 0
		position++
	}
	return named
}

func (b *builder) keyedList(c *change, e *listEdit, at route) listPatch {
	var items, deleted, order []*tree.Node
	keysAbove := len(b.keys)
	for _, item := range e.modified {
		if e.isFlags {
			b.cover(item, at.to(item))
			items = append(items, spelled(item.new, item.at))
		} else if fields := b.mapping(item, itemRoute(at, item, e.key, len(items))); fields.Len() > 0 {
			items = append(items, withName(fields, e.key, spelled(e.key.nameOf(item.old), item.at)))
		}
	}
	for _, item := range e.removed {
		b.cover(item, at.to(item))
		name := spelled(e.key.orWhole(item.old).nameOf(item.old), item.at)
		if name.Kind() == tree.Mapping {
			items = append(items, name.Insert(markPosition(name, e.key), directive("delete")))
		} else {
			deleted = append(deleted, name)
		}
	}
	for _, item := range e.added {
		if item.old == nil {
			b.cover(item, at.to(item))
		}
		value := spelled(item.new, item.at)
		if value.Kind() == tree.Mapping {
			value = value.Insert(markPosition(value, e.key), directive("add"))
		}
		items = append(items, value)
	}
	for _, j := range e.order() {
		order = append(order, spelled(e.shortName(e.new[j]), c.at))
	}
	if len(order) > 0 && c.at.secret {
		b.covered = append(b.covered, assignment{change: &change{new: c.new, at: c.at}})
	}
	if len(items) > 0 && !e.hasBuiltInKey(c.at.schema) {
		b.keys = slices.Insert(b.keys, keysAbove, listKey{at, e.spellKey()})
	}
	return listPatch{tree.NewList(items...), tree.NewList(deleted...), tree.NewList(order...)}
}

// hasBuiltInKey reports whether the list needs no mergeKeys. It does if the patch changes
// the second field of the built-in key, such as a port's protocol.
func (e *listEdit) hasBuiltInKey(schema patch.Schema) bool {
	if len(e.key) != 1 || !slices.Equal(builtInKey(schema), e.key[0]) {
		return false
	}
	builtIn, _ := schema.ListKey()
	return builtIn.Further == "" || !slices.ContainsFunc(e.modified, func(item *change) bool {
		return !tree.Equal(item.old.Get(builtIn.Further), item.new.Get(builtIn.Further))
	})
}

// markPosition puts $patch right after the key if an item starts with that, and else first.
func markPosition(item *tree.Node, k key) int {
	position := 0
	for position < item.Len() && slices.ContainsFunc(k, func(f field) bool { return f[0] == item.Child(position).Key }) {
		position++
	}
	return position
}

// withName returns the patch of an item with the fields that name it in front.
func withName(fields *tree.Node, k key, name *tree.Node) *tree.Node {
	item := name
	for _, child := range fields.All() {
		if name.Get(child.Key) == nil {
			item = item.Insert(item.Len(), child)
		} else {
			item = item.Set(child.Key, child.Value)
		}
	}
	for _, f := range k {
		item = setPath(item, f, name.Get(f...))
	}
	return item
}

func (e *listEdit) spellKey() *tree.Node {
	switch {
	case e.isFlags:
		return tree.NewString("=")
	case len(e.key) == 0:
		return tree.NewString(".")
	case len(e.key) == 1:
		return tree.NewString(e.key[0].String())
	}
	fields := make([]*tree.Node, len(e.key))
	for i, f := range e.key {
		fields[i] = tree.NewString(f.String())
	}
	return tree.NewList(fields...)
}
