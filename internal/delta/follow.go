package delta

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// followed lets many calls of Follow cost little more than one.
type followed struct {
	// children has the change of each old child that is known so far, also if it is Same.
	children map[*view.Node]*Change
	// target has, in a list, for each old item the index of its new version, or -1.
	target []int
}

// Follow tells what became of the place that a path leads to in the old version. It returns
// the last value on the way that it could follow, and the steps that are left after it.
//
//   - If that value has a New and no step is left, the place is at New.Path() now.
//   - If it has a New and steps are left, the old version lacks them, as for a key that an entry adds.
//   - If it is Removed, the place was lost there. Its Parent's children hold what came and went beside it.
func (c *Change) Follow(path selector.Path) (last *Change, rest selector.Path) {
	var reading selector.Reading
	for i, step := range path {
		if c.Old == nil || c.New == nil {
			return c, path[i:]
		}
		holder := c.holderOf(step, reading)
		if holder.New == nil {
			return holder, path[i:]
		}
		before, missing := holder.Old.Find(path[i : i+1])
		if len(missing) > 0 {
			return holder, path[i:]
		}
		c = holder.child(before)
		reading = step.Opens
	}
	return c, nil
}

// holderOf returns the collection that a step is taken in. That is c itself, but for two moves that
// take no step: into the document of a string, and into the one block of a name that may repeat.
func (c *Change) holderOf(step selector.Step, reading selector.Reading) *Change {
	isText := c.Old.Kind() == tree.String && c.Old.Get(step.Key) == nil && (!step.IsItem || c.Old.Item(0) == nil)
	if isText {
		if root, opens := c.Old.DocumentAs(reading); opens {
			c = c.childBy(root, func() *Change { return c.compareAs(reading) })
		}
	}
	isListOfOne := c.Old.Stored().Kind() != tree.List && (c.Old.Kind() == tree.List || c.Source != nil)
	if !step.IsItem && isListOfOne && c.New != nil {
		return c.child(c.Old.Item(0))
	}
	return c
}

// child returns the change of an old entry or item, also if it is Same.
func (c *Change) child(before *view.Node) *Change {
	return c.childBy(before, func() *Change {
		switch {
		case !before.IsItem():
			return compare(c, before, c.New.Get(before.Key()))
		case c.Source != nil:
			return compare(c, before, c.New.Item(c.followed.target[before.Index()]))
		}
		return compare(c, before, c.New.Item(before.Index()))
	})
}

// childBy returns the known change of an old child, and else works it out once.
func (c *Change) childBy(before *view.Node, workOut func() *Change) *Change {
	if c.followed == nil {
		c.followed = &followed{children: map[*view.Node]*Change{}}
		for _, child := range c.Children {
			c.followed.children[child.Old] = child
		}
		if c.Source != nil {
			c.followed.target = slices.Repeat([]int{-1}, len(c.Old.Items()))
		}
		for j, i := range c.Source {
			if i >= 0 {
				c.followed.target[i] = j
			}
		}
	}
	if c.followed.children[before] == nil {
		c.followed.children[before] = workOut()
	}
	return c.followed.children[before]
}
