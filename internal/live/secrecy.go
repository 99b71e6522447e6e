package live

import (
	"slices"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/template"
)

// The engine marks the values that it takes from a Secret, but a live object may
// hold such a value from an earlier run, without a mark and in any place. So an
// object that gets one is marked as a whole, before the engine sees it.

// run applies the config to the objects. It also returns them as they went in, with their marks.
func (f *finder) run(objects []cluster.Object, options engine.Options) ([]*tree.Node, *engine.Outcome, error) {
	nodes := make([]*tree.Node, len(objects))
	for i, object := range objects {
		nodes[i] = f.marked(object.Node)
	}
	for {
		var mutex sync.Mutex
		seen := map[kube.ID]tree.Secrecy{}
		options.AfterStep = func(step engine.Step) error {
			id, _ := kube.Identify(step.Before)
			mutex.Lock()
			seen[id] = max(seen[id], step.Secrecy)
			mutex.Unlock()
			return checkWritable(step.Before, step.After)
		}
		outcome, err := f.Engine.Apply(nodes, options)
		// Only a run shows that a value came by way of another object, or became
		// a key. Its messages then hide too little, so it is repeated.
		wasMarked := true
		for i, object := range objects {
			if secrecy := seen[object.ID()]; secrecy > kube.SecrecyOf(nodes[i]) {
				nodes[i] = nodes[i].WithSecrecy(secrecy)
				wasMarked = false
			}
		}
		if wasMarked {
			return nodes, outcome, err
		}
	}
}

// marked returns an object with the marks that follow from the config alone.
func (b *binding) marked(node *tree.Node) *tree.Node {
	for _, s := range b.scopes {
		if !s.readsSecret() || !s.fits(node) {
			continue
		}
		node = node.WithSecrecy(tree.SecretValues)
		if s.Secret && s.Name != "" {
			node = markMetadata(node, "name")
		}
		if s.Secret && s.Namespace != "" {
			node = markMetadata(node, "namespace")
		}
	}
	return node
}

func (s scope) readsSecret() bool {
	return s.Secret || slices.ContainsFunc(s.Lookups, func(lookup template.Lookup) bool { return lookup.Kind == "Secret" })
}

func markMetadata(node *tree.Node, key string) *tree.Node {
	metadata := node.Get("metadata")
	return node.Set("metadata", metadata.Set(key, metadata.Get(key).WithSecrecy(tree.SecretValues)))
}

// withMarksOf gives a result the marks of its input, which a patch that replaces the object drops.
func withMarksOf(before, after *tree.Node) *tree.Node {
	for _, key := range []string{"name", "namespace"} {
		if before.Get("metadata", key).Secrecy() > tree.Public {
			after = markMetadata(after, key)
		}
	}
	return after.WithSecrecy(before.Secrecy())
}
