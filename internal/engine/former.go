package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// What the old render had too is not what upstream has renamed something to. So where
// Options.Old gives that render, "did you mean" leaves such names out.

// oldResource is a resource of the old render, with the strings that have been opened in it.
type oldResource struct {
	root  *tree.Node
	view  *view.Node
	cache selector.Cache
}

// old returns the step's resource as the old render has it, or nil. Only the wording
// of messages calls it, which happens on one goroutine.
func (s *step) old() *oldResource {
	r, id := s.run, s.resource.inputID
	if r.options.Old == nil || r.options.Old(id) == nil {
		return nil
	}
	if r.oldResources == nil {
		r.oldResources = map[kube.ID]*oldResource{}
	}
	if r.oldResources[id] == nil {
		root := r.options.Old(id)
		r.oldResources[id] = &oldResource{root: root, view: view.Of(root)}
	}
	return r.oldResources[id]
}

// former returns the mapping or list that the old render has at a path, or nil.
func (s *step) former(path selector.Path) *tree.Node {
	old := s.old()
	if old == nil {
		return nil
	}
	reached, rest := old.view.Find(path)
	if reached == nil || len(rest) > 0 {
		return nil
	}
	if len(path) > 0 {
		if root, ok := reached.DocumentAs(path[len(path)-1].Opens); ok {
			return root.Value()
		}
	}
	return reached.Value()
}

// searchOf reports whether a selector has found anything. It starts at the resource, or else at into.
func (s *step) searchOf(name string, whole selector.Selector, found bool, miss selector.Miss, startsAtInto bool) search {
	if found {
		return search{name: name, found: true}
	}
	explain := func() *problem.Error {
		old := s.old()
		if old == nil {
			return miss.Err()
		}
		starts := []*selector.Place{selector.Root(old.root, s.resource.inputID.Layout(), &old.cache)}
		if startsAtInto {
			starts, _, _ = starts[0].Select(s.into, selector.Options{Last: s.reading(), OpenEnd: true}) // What cannot be read had no names.
		}
		if len(starts) == 0 {
			return miss.Err()
		}
		return miss.Since(starts[0]).Err()
	}
	return searchOf(name, whole, false, explain, miss.Steps())
}
