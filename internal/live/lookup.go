package live

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// getter reads an object, and returns nil if there is none.
type getter func(cluster.Ref) (*tree.Node, error)

// finder answers the lookups of one plan. It reads each object once, so that
// all entries and the check that they settle see the same.
type finder struct {
	*binding
	get   getter
	nodes map[cluster.Ref]*tree.Node
	// secret means that a Secret was read, whose values may now be in any target.
	secret bool
}

func (b *binding) newFinder(get getter) *finder {
	return &finder{binding: b, get: get, nodes: map[cluster.Ref]*tree.Node{}}
}

func (f *finder) options() engine.Options { return engine.Options{Find: f.find, InPlace: true} }

// lookupRef returns the object that lookup means by a name or namespace/name.
func (b *binding) lookupRef(kindName, name string) (cluster.Ref, error) {
	kind, err := b.kinds.ForLookup(kindName)
	ref := cluster.Ref{Kind: kind, Namespace: b.Namespace, Name: name}
	if namespace, rest, ok := strings.Cut(name, "/"); ok {
		ref.Namespace, ref.Name = namespace, rest
	}
	if !kind.Namespaced {
		ref.Namespace = ""
	}
	return ref, err
}

func (f *finder) find(kind, name string) ([]*tree.Node, error) {
	ref, err := f.lookupRef(kind, name)
	switch {
	case kind == "" || ref.Name == "" || ref.Kind.Namespaced && ref.Namespace == "":
		return nil, problem.New("it needs a kind and a name")
	case err != nil:
		return nil, err
	}
	node, known := f.nodes[ref]
	if !known {
		if node, err = f.get(ref); err != nil {
			return nil, err
		}
		f.nodes[ref] = node
	}
	if node == nil {
		what := problem.Plain(ref.String())
		if f.secret { // The name may have been read from it.
			what = problem.Either(ref.String(), kind+" "+problem.Mask)
		}
		return nil, problem.New("the cluster has no %s", what).WithClass(problem.NoTarget)
	}
	f.secret = f.secret || ref.ID().IsSecret()
	return []*tree.Node{node}, nil
}

// fork returns a finder that has read nothing yet, and gets what this one has read from it.
func (f *finder) fork() *finder {
	return f.newFinder(func(ref cluster.Ref) (*tree.Node, error) {
		if node, known := f.nodes[ref]; known {
			return node, nil
		}
		return f.get(ref)
	})
}
