package derive

import (
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
)

// strategic returns a strategic patch. What that cannot express, such as a null or
// a change in an item that has no key, goes into entries before it.
func (p planner) strategic(c *change) []entry {
	rest := &remainder{}
	last := p.patchAt(c, route{}, rest)
	entries := rest.inner
	if len(rest.values) > 0 {
		entries = append(entries, p.setEntry(rest.values))
	}
	return slices.Concat(entries, rest.lists, last)
}

// remainder is what the patch of a document leaves to other entries, in the order in which they run.
type remainder struct {
	// inner are patches of single items.
	inner  []entry
	values []assignment
	// lists add, remove and move items by index.
	lists []entry
}

// route is the way to a change.
type route struct {
	// path starts at the document, and relative at the root of the patch.
	path, relative string
	byIndex        bool
	// everywhere and exact are selectors into the patch itself, for mergeKeys. The
	// first has * for each item.
	everywhere, exact string
}

func (r route) to(c *change) route {
	r.path = join(r.path, c.step)
	r.relative = join(r.relative, c.step)
	r.byIndex = r.byIndex || c.byIndex
	return r
}

func (r route) inPatch(everywhere, exact string) route {
	r.everywhere = join(r.everywhere, everywhere)
	r.exact = join(r.exact, exact)
	return r
}

// builder makes one strategic patch.
type builder struct {
	planner
	rest *remainder
	// covered is what the patch changes.
	covered []assignment
	keys    []listKey
}

// listKey is the merge key of one list of the patch.
type listKey struct {
	route
	key *tree.Node
}

func (p planner) patchAt(c *change, at route, rest *remainder) []entry {
	b := &builder{planner: p, rest: rest}
	at = route{path: at.path, byIndex: at.byIndex}
	var body *tree.Node
	if c.kind == inMapping {
		body = b.mapping(c, at)
	} else {
		body = b.list(c, at, false).items
	}
	if body.Len() == 0 {
		return nil
	}
	e := entry{into: at.path, field: "patch", body: body, mergeKeys: b.mergeKeys(body)}
	if patch.IsOperations(body) {
		e.kind = "strategic"
	}
	return []entry{p.guarded(e, b.covered)}
}

// detach leaves a change to other entries.
func (b *builder) detach(c *change, at route) {
	if c.kind == whole || isSettable(c) {
		b.rest.values = append(b.rest.values, assignments(c, at.path, at.byIndex)...)
		return
	}
	entries := b.patchAt(c, at, b.rest)
	b.rest.inner = append(b.rest.inner, entries...)
}

func (b *builder) cover(c *change, at route) {
	b.covered = append(b.covered, assignments(c, at.relative, at.byIndex)...)
}

func (b *builder) mapping(c *change, at route) *tree.Node {
	var fields []tree.Child
	for _, child := range c.children {
		key := child.at.key
		below := at.to(child).inPatch(child.step, child.step)
		add := func(prefix string, value *tree.Node) {
			i, _ := c.new.Find(key)
			isBare := i >= 0 && keepsBare(c.new.Child(i), c.at)
			fields = append(fields, tree.Child{Key: prefix + key, BareKey: isBare, Value: value})
		}
		switch {
		case child.kind == whole && child.new == nil:
			b.cover(child, below)
			add("", tree.NewNull())
		case needsOwnEntry(child, below):
			b.detach(child, below)
		case child.kind == whole || child.kind == inMapping && child.at.schema != nil && child.at.schema.Atomic():
			b.cover(child, below)
			add("", replacement(child))
		case child.kind == inMapping:
			if value := b.mapping(child, below); value.Len() > 0 {
				add("", value)
			}
		default:
			list := b.list(child, below, true)
			for i, value := range []*tree.Node{list.items, list.deleted, list.order} {
				if value.Len() > 0 {
					add([]string{"", "$deleteFromPrimitiveList/", "$setElementOrder/"}[i], value)
				}
			}
		}
	}
	return tree.NewMapping(fields...)
}

// needsOwnEntry reports whether a patch of the mapping around a change would misread or ignore it.
func needsOwnEntry(c *change, at route) bool {
	isIdentity := c.at.strings == 0 && (kube.IsIdentity([]string{at.path}) || at.path == "metadata.namespace")
	// In a patch of the resource, the files of such a store would be base64.
	writesFile := func(a assignment) bool { return a.new != nil }
	isEncoded := c.at.isStore && c.at.encoded && slices.ContainsFunc(assignments(c, "", false), writesFile)
	return patch.IsDirective(c.at.key) || isIdentity || isEncoded || c.kind == whole && !isLiteral(c.new, false)
}

// isLiteral reports whether a strategic patch takes a value as data. A null is data only within a list.
func isLiteral(value *tree.Node, inList bool) bool {
	for _, child := range value.All() {
		if patch.IsDirective(child.Key) || !isLiteral(child.Value, inList || value.Kind() == tree.List) {
			return false
		}
	}
	return inList || value.Kind() != tree.Null
}

func directive(how string) tree.Child { return tree.Child{Key: "$patch", Value: tree.NewString(how)} }

// replacement returns a new value with the marks that a strict patch needs.
func replacement(c *change) *tree.Node {
	value := spelled(c.new, c.at)
	switch {
	case value.Kind() == tree.List && c.old.AsList().Kind() == tree.List && c.old.AsList().Len() > 0:
		return value.Insert(0, tree.Child{Value: tree.NewMapping(directive("replace"))})
	case value.Kind() != tree.Mapping || c.old != nil && c.old.Kind() == tree.Null:
		return value
	case c.old.AsMapping().Kind() == tree.Mapping:
		return value.Insert(0, directive("replace"))
	}
	return value.Insert(0, directive("add"))
}

// mergeKeys names the lists of the patch that have a key, with * for the items
// around them unless that would take in other lists too.
func (b *builder) mergeKeys(body *tree.Node) []tree.Child {
	alike := map[string][]listKey{}
	for _, one := range b.keys {
		alike[one.everywhere] = append(alike[one.everywhere], one)
	}
	var all []tree.Child
	add := func(path string, key *tree.Node) {
		if path == "" {
			path = "."
		}
		all = append(all, tree.Child{Key: unbracketed(path), Value: key})
	}
	for _, first := range b.keys {
		group := alike[first.everywhere]
		delete(alike, first.everywhere)
		differs := func(one listKey) bool { return !tree.Equal(one.key, first.key) }
		if len(group) > 0 && !slices.ContainsFunc(group, differs) && countPlaces(body, first.everywhere) == len(group) {
			add(first.everywhere, first.key)
			continue
		}
		for _, one := range group {
			add(one.exact, one.key)
		}
	}
	return all
}

func countPlaces(body *tree.Node, path string) int {
	parsed, err := selector.Parse(path)
	if err != nil {
		return 0
	}
	places, _, _ := selector.Root(body, selector.Layout{}, nil).Select(parsed, selector.Options{Closed: true})
	return len(places)
}

// itemRoute returns the way to an item that is the next one in the patch's list.
func itemRoute(list route, c *change, k key, position int) route {
	exact := strconv.Itoa(position)
	if len(k) > 0 {
		exact = k.filter(c.old)
	}
	return list.to(c).inPatch("*", exact)
}
