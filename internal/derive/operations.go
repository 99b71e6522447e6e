package derive

import (
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// operations returns a JSON 6902 patch, in which every value is data. It goes by
// index, so it tests what it removes or replaces in a list.
func (p planner) operations(c *change) []entry {
	var ops operationList
	ops.change(c, "", false)
	e := entry{field: "patch", body: tree.NewList(ops.all...), isSecret: ops.isSecret}
	return []entry{p.guarded(e, assignments(c, "", false))}
}

type operationList struct {
	all      []*tree.Node
	isSecret bool
}

func (o *operationList) add(op, pointer string, value *tree.Node, at scope) {
	fields := tree.NewMapping().Set("op", tree.NewString(op)).Set("path", tree.NewString(pointer))
	if value != nil {
		if at.encoded {
			value = inBase64(value)
		}
		fields = fields.Set("value", spelled(value, at))
		o.isSecret = o.isSecret || at.secret
	}
	o.all = append(o.all, fields)
}

func (o *operationList) change(c *change, pointer string, isIndexed bool) {
	switch {
	case c.kind == inMapping:
		for _, child := range c.children {
			o.change(child, pointer+"/"+patch.EscapeToken(child.at.key), isIndexed)
		}
	case c.old == nil:
		o.add("add", pointer, c.new, c.at)
	case c.kind == inList && c.new != nil:
		o.list(c, pointer)
	case c.isRepeated && c.new != nil:
		o.add("remove", pointer, nil, c.at)
		o.add("add", pointer, c.new, c.at)
	default:
		if isIndexed && !c.isRepeated {
			o.add("test", pointer, c.old, c.at)
		}
		if c.new == nil {
			o.add("remove", pointer, nil, c.at)
		} else {
			o.add("replace", pointer, c.new, c.at)
		}
	}
}

// list changes the items that stay, then removes from the end, and then adds from the start.
// An item that has moved is removed and added.
func (o *operationList) list(c *change, pointer string) {
	l := c.items
	item := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	at := c.at.below("", nil)
	// now is each old item as the entries and operations so far leave it, or nil if that is not known.
	now := slices.Clone(l.old)
	for j, i := range l.source {
		if i >= 0 && !tree.Equal(l.old[i], l.new[j]) {
			now[i] = nil
		}
	}
	for _, child := range c.children {
		if child.old != nil && child.new != nil {
			o.change(child, item(child.oldIndex), true)
		}
	}
	stays := l.staying()
	for i := len(l.old) - 1; i >= 0; i-- {
		if stays[i] {
			continue
		}
		if now[i] != nil {
			o.add("test", item(i), now[i], at)
		}
		o.add("remove", item(i), nil, at)
	}
	left := len(stays)
	for j, i := range l.source {
		switch {
		case stays[i]:
			left--
		case left == 0:
			o.add("add", pointer+"/-", l.new[j], at)
		default:
			o.add("add", item(j), l.new[j], at)
		}
	}
}

// staying returns the indexes of the most old items that can keep their order.
func (l *items) staying() map[int]bool {
	stays := map[int]bool{}
	for _, j := range sequence.Rising(l.source) {
		stays[l.source[j]] = true
	}
	return stays
}
