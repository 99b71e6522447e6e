package live

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// getter reads an object, and returns nil if there is none.
type getter func(cluster.Ref) (*tree.Node, error)

// finder reads what one plan needs beside its targets: the objects of lookup and
// the definitions of custom kinds. It reads each once, so that all entries and the
// check for idempotence see the same.
type finder struct {
	*binding
	get   getter
	nodes map[cluster.Ref]*tree.Node
	// secret means that a Secret was read, so that a later lookup's name may stem from it.
	secret bool
	// unreadDefinitions tell why a strict entry had to do without a schema.
	unreadDefinitions problem.List
}

func (b *binding) newFinder(get getter) *finder {
	return &finder{binding: b, get: get, nodes: map[cluster.Ref]*tree.Node{}}
}

func (f *finder) options() engine.Options {
	return engine.Options{Find: f.find, Definition: f.definition, InPlace: true, NoRestart: true}
}

func (f *finder) hasRead(ref cluster.Ref) bool {
	_, ok := f.nodes[ref]
	return ok
}

func (f *finder) read(ref cluster.Ref) (*tree.Node, error) {
	if f.hasRead(ref) {
		return f.nodes[ref], nil
	}
	node, err := f.get(ref)
	if err == nil {
		f.nodes[ref] = node
	}
	return node, err
}

// definition returns the CustomResourceDefinition of a target's kind. An aggregated API has none.
func (f *finder) definition(id kube.ID) (*tree.Node, error) {
	var ref cluster.Ref
	infersKeys := false
	for _, s := range f.scopes {
		if found, ok := s.definition(); ok && s.kind.Name == id.Kind && s.kind.APIVersion() == id.APIVersion {
			ref = found
			infersKeys = infersKeys || s.InfersKeys
		}
	}
	switch {
	case ref == cluster.Ref{}:
		return nil, nil
	case infersKeys:
		return f.readForKeys(ref)
	}
	// Without a schema an entry is only stricter, and its error offers a mark.
	node, err := f.read(ref)
	if err != nil {
		f.nodes[ref] = nil
		failure := *problem.From(err)
		failure.Cause = problem.Textf("what the %s declares needs no mark, but it cannot be read: %s", ref, failure.Cause)
		f.unreadDefinitions = append(f.unreadDefinitions, problem.About(&failure, problem.Resource{}, tree.Public))
	}
	return node, nil
}

// readForKeys reads a definition that inferKeys cannot do without.
func (f *finder) readForKeys(ref cluster.Ref) (*tree.Node, error) {
	node, err := f.read(ref)
	if err != nil {
		failure := *problem.From(err)
		failure.Cause = problem.Textf("inferKeys cannot read the %s: %s", ref, failure.Cause)
		return nil, failure.Hint("without access to it, give the keys in mergeKeys instead")
	}
	return node, nil
}

// lookupRef returns the object that lookup means by a name or namespace/name.
func (b *binding) lookupRef(kindName, name string) (cluster.Ref, error) {
	kind, err := b.kinds.ForLookup(kindName)
	ref := cluster.Ref{Kind: kind, Namespace: b.Namespace, Name: name}
	if namespace, rest, ok := strings.Cut(name, "/"); ok {
		ref.Namespace = namespace
		ref.Name = rest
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
	node, err := f.read(ref)
	if err != nil {
		return nil, err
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
		if f.hasRead(ref) {
			return f.nodes[ref], nil
		}
		return f.get(ref)
	})
}
