package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// listPatch is what a strategic patch says about one list: its items, and the values of the two directives.
type listPatch struct{ items, deleted, order *tree.Node }

// list returns the patch of a list, which stands at a path in the whole patch.
// At the root no directive can stand beside it.
func (b *builder) list(c *delta.Change, at selector.Path) listPatch {
	// Up to this size, a list that has no key reads better whole than as operations.
	const small = 12
	e := newListEdit(c)
	isPossible := func() bool {
		deletesScalar := slices.ContainsFunc(e.removed, func(item *delta.Change) bool { return item.Old.Kind() != tree.Mapping })
		return e.findKey() && (len(at) > 0 || !deletesScalar && len(e.order()) == 0)
	}
	if isPossible() {
		return b.keyedList(e, at)
	}
	modified := e.modified
	e.modified = nil
	isKeyed := isPossible()
	isSmall := c.New.Stored().Size() <= small && c.New.Stored().Kind() == tree.List && isLiteral(c.New, true)
	if !isKeyed && isSmall && !slices.ContainsFunc(modified, isSameFlag) {
		b.covered = append(b.covered, whole(c))
		return listPatch{items: replacement(c)}
	}
	isDetached := map[*delta.Change]bool{}
	for _, item := range modified {
		b.detach(item)
		isDetached[item] = true
	}
	if isKeyed {
		return b.keyedList(e, at)
	}
	// Inner lists come first, so the indexes on the way to each are still upstream's.
	left := slices.DeleteFunc(slices.Clone(c.Children), func(item *delta.Change) bool { return isDetached[item] })
	b.rest.lists = append(b.rest.lists, b.operations(withChildren(c, left))...)
	return listPatch{}
}

func (b *builder) keyedList(e *listEdit, at selector.Path) listPatch {
	var items, deleted, order []*tree.Node
	keysAbove := len(b.mergeKeys)
	for _, item := range e.modified {
		if fields := b.mapping(item, at.Append(e.key.stepTo(item.Old))); fields.Len() > 0 {
			items = append(items, e.key.withName(fields, item.Old))
		}
	}
	for _, item := range e.removed {
		b.covered = append(b.covered, item)
		if name := e.key.orWhole(item.Old).nameOf(item.Old); name.Kind() == tree.Mapping {
			items = append(items, e.key.marked(name, "delete"))
		} else {
			deleted = append(deleted, name)
		}
	}
	for _, item := range e.added {
		if item.Kind == delta.Added {
			b.covered = append(b.covered, item)
		}
		items = append(items, e.key.marked(spell(item.New), "add"))
	}
	nameable := withoutSecrecy(e.New)
	for _, j := range e.order() {
		order = append(order, bestKeyOf(nameable.Item(j)).nameOf(e.New.Item(j)))
	}
	if len(items) > 0 && !e.hasBuiltInKey() {
		b.mergeKeys = slices.Insert(b.mergeKeys, keysAbove, tree.Child{Key: selectorOf(at), Value: e.key.spell()})
	}
	return listPatch{tree.NewList(items...), tree.NewList(deleted...), tree.NewList(order...)}
}

// listEdit is the change of a list, as a patch with one merge key sees it.
type listEdit struct {
	*delta.Change
	key                      mergeKey
	added, removed, modified []*delta.Change
	// origins is Source, in which an item that the patch removes and adds again is new.
	origins []int
	// counted caches the counts of each key that was tried, by its spelling.
	counted map[string]counts
}

// counts has how often each name stands in the two versions of a list.
type counts struct{ old, new map[string]int }

func newListEdit(c *delta.Change) *listEdit {
	e := &listEdit{Change: c, origins: slices.Clone(c.Source), counted: map[string]counts{}}
	for _, item := range c.Children {
		switch {
		case item.Kind == delta.Added:
			e.added = append(e.added, item)
		case item.Kind == delta.Removed:
			e.removed = append(e.removed, item)
		case item.Kind != delta.Replaced || isSameFlag(item):
			e.modified = append(e.modified, item)
		default:
			e.added = append(e.added, item)
			e.removed = append(e.removed, item)
			e.origins[item.New.Index()] = -1
		}
	}
	return e
}

func (e *listEdit) count(k mergeKey) counts {
	count := func(list *view.Node) map[string]int {
		times := map[string]int{}
		for _, item := range list.Items() {
			times[k.textIn(item)]++
		}
		return times
	}
	id := strings.Join(k.names(), "\n")
	if _, ok := e.counted[id]; !ok {
		e.counted[id] = counts{count(e.Old), count(e.New)}
	}
	return e.counted[id]
}

// findKey looks for a key under which each item of the patch fits just the item that it means.
func (e *listEdit) findKey() bool {
	var keys []mergeKey
	for _, field := range [][]string{delta.MergeKeyOf(e.Old), e.Old.NameField(), e.New.NameField()} {
		if field != nil {
			keys = append(keys, mergeKey{field})
		}
	}
	// For new items alone no other field will do. One that is distinct by
	// chance could make a new item merge with one that upstream adds later.
	if named := slices.Concat(e.modified, e.removed); len(named) > 0 {
		nameable := withoutSecrecy(e.Old)
		keys = slices.Concat(keys, keysOf(nameable.Item(named[0].Old.Index())), keysOf(nameable.Item(named[len(named)-1].Old.Index())))
	}
	for _, k := range append(keys, nil) {
		if e.fits(k) {
			e.key = k
			return true
		}
	}
	return false
}

func (e *listEdit) fits(k mergeKey) bool {
	for _, item := range e.modified {
		name := k.textIn(item.Old)
		if len(k) == 0 || item.Kind != delta.InMapping || name == "" || name != k.textIn(item.New) || e.count(k).old[name] != 1 {
			return false
		}
	}
	// The patch removes before it adds, so a new item may take a removed one's name.
	freed := map[string]int{}
	for _, item := range e.removed {
		own := k.orWhole(item.Old)
		name := own.textIn(item.Old)
		if name == "" || e.count(own).old[name] != 1 || len(own) == 0 && !canBeItem(item.Old, true) {
			return false
		}
		if item.Old.Kind() == tree.Mapping {
			freed[name]++
		}
	}
	for _, item := range e.added {
		own := k.orWhole(item.New)
		name := own.textIn(item.New)
		if name == "" || e.count(own).old[name] != freed[name] || e.count(own).new[name] != 1 || !canBeItem(item.New, len(own) == 0) {
			return false
		}
	}
	// $setElementOrder cannot tell equal items apart.
	return !slices.ContainsFunc(e.order(), func(j int) bool { return e.count(nil).new[mergeKey(nil).textIn(e.New.Item(j))] != 1 })
}

// canBeItem reports whether a value can stand in a keyed list of a patch. An empty
// mapping cannot, since with a mark it would speak for the whole list.
func canBeItem(item *view.Node, isTakenWhole bool) bool {
	return isLiteral(item, isTakenWhole) && (item.Kind() != tree.Mapping || item.Stored().Len() > 0)
}

// order returns the indexes of the new items that $setElementOrder must name. If the old
// items keep their order, those are the new ones that are not last, and what follows them.
func (e *listEdit) order() []int {
	kept := slices.DeleteFunc(slices.Clone(e.origins), func(i int) bool { return i < 0 })
	slices.Sort(kept)
	var named, waiting []int
	for j, i := range e.origins {
		waiting = append(waiting, j)
		if i < 0 {
			continue
		}
		if len(waiting) > 1 || kept[0] != i {
			named = append(named, waiting...)
		}
		waiting = waiting[:0]
		kept = kept[1:]
	}
	return named
}

// hasBuiltInKey reports whether the list needs no mergeKeys. It does if the patch changes
// the second field of the built-in key, such as a port's protocol.
func (e *listEdit) hasBuiltInKey() bool {
	if len(e.key) != 1 || !slices.Equal(delta.MergeKeyOf(e.Old), e.key[0]) {
		return false
	}
	builtIn, _ := e.Old.Schema().ListKey()
	return builtIn.Further == "" || !slices.ContainsFunc(e.modified, func(item *delta.Change) bool {
		return !tree.Equal(item.Old.Stored().Get(builtIn.Further), item.New.Stored().Get(builtIn.Further))
	})
}
