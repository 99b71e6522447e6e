package preview

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Ignored is a set of places that are left out.
type Ignored map[*view.Node]bool

// Ignored returns what the selectors of Ignore find in some versions of a resource.
func (o Options) Ignored(roots ...*view.Node) Ignored {
	ignored, _ := o.findIgnored(roots...)
	return ignored
}

// findIgnored also returns a warning if a selector has stopped at an error, as it does at a key whose dots need brackets.
func (o Options) findIgnored(roots ...*view.Node) (ignored Ignored, warning *problem.Error) {
	ignored = Ignored{}
	for _, root := range roots {
		if root == nil || len(o.Ignore) == 0 {
			continue
		}
		id, _ := kube.Identify(root.Stored())
		start := selector.Root(root.Stored(), id.Layout(), nil)
		options := selector.Options{
			// A missing last key is reached so that data also finds the files in a Secret's stringData.
			Create:     selector.CreateLast,
			Overwrites: true,
			// Each string is read as the changes in it are, so the selector of any change can be ignored.
			ReadingOf: func(place *selector.Place) (selector.Reading, bool) {
				n, rest := root.At(place)
				content := n.Content()
				return content.Needs, len(rest) == 0 && content.Document != nil
			},
		}
		for _, s := range o.Ignore {
			places, _, err := start.Select(s, options)
			for _, place := range places {
				ignored.add(root.At(place))
			}
			if err != nil && warning == nil {
				warning = problem.About(err, problem.Resource(kube.Shown(id, root.Stored())), root.SecrecyWithin()).In("--ignore")
			}
		}
	}
	return ignored, warning
}

func (i Ignored) add(n *view.Node, rest selector.Path) {
	if n.Kind() != n.Stored().Kind() {
		n = n.Item(0) // It is the only block of its name, and others of that name still count.
	}
	if len(rest) == 0 {
		i[n] = true
	}
}

// Covers reports whether a node is at or below an ignored place.
func (i Ignored) Covers(n *view.Node) bool {
	for ; n != nil; n = n.Parent() {
		if i[n] {
			return true
		}
	}
	return false
}

// hidesAll reports whether a node is ignored, or holds only what is.
func (i Ignored) hidesAll(n *view.Node) bool {
	if len(i) == 0 || i[n] {
		return i[n]
	}
	isEmpty := true
	for child := range n.Children() {
		if !i.hidesAll(child) {
			return false
		}
		isEmpty = false
	}
	return !isEmpty
}

// hides reports whether a change is left out.
func (i Ignored) hides(c *delta.Change) bool {
	if c.Old == nil || c.New == nil {
		return i.hidesAll(cmp.Or(c.Old, c.New))
	}
	return i[c.Old] || i[c.New]
}

// showsReordering reports whether the items of a list have moved, apart from those that are ignored.
func (i Ignored) showsReordering(c *delta.Change) bool {
	var sources []int
	for j, source := range c.Source {
		if source >= 0 && !i[c.Old.Item(source)] && !i[c.New.Item(j)] {
			sources = append(sources, source)
		}
	}
	return !slices.IsSorted(sources)
}
