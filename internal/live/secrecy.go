package live

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// The engine marks the values that it takes from a Secret, but a live object may
// hold such a value from an earlier run, without a mark and in any place. So an
// object that gets one is secret as a whole, and so is each object that reads it.

// secrets holds the secrecy of each object of a run, by its index.
type secrets struct {
	*binding
	objects []cluster.Object
	levels  []tree.Secrecy
}

// findSecrets returns what follows from the config alone.
func (b *binding) findSecrets(objects []cluster.Object) *secrets {
	s := &secrets{b, objects, make([]tree.Secrecy, len(objects))}
	s.spread()
	return s
}

// spread makes the targets of each entry secret that reads something secret, until no more follow.
func (s *secrets) spread() {
	readsSecret := func(entry scope) bool { return entry.Secret || slices.ContainsFunc(entry.Lookups, s.mayRead) }
	for waiting := slices.Clone(s.scopes); ; {
		next := slices.IndexFunc(waiting, readsSecret)
		if next < 0 {
			return
		}
		for i, object := range s.objects {
			if waiting[next].fits(object.Node) {
				s.levels[i] = max(s.levels[i], tree.SecretValues)
			}
		}
		waiting = slices.Delete(waiting, next, next+1)
	}
}

// mayRead reports whether a lookup may read something secret. What a template works out may be anything.
func (s *secrets) mayRead(lookup template.Lookup) bool {
	if lookup.Kind == "Secret" {
		return true
	}
	name := lookup.Name[strings.LastIndex(lookup.Name, "/")+1:]
	for i, object := range s.objects {
		isKind := lookup.Kind == "" || lookup.Kind == object.Kind.Name
		if s.levels[i] > tree.Public && isKind && (name == "" || name == object.Name) {
			return true
		}
	}
	return false
}

// marked returns the objects with their marks.
func (s *secrets) marked() []*tree.Node {
	nodes := make([]*tree.Node, len(s.objects))
	for i, object := range s.objects {
		nodes[i] = object.Node.WithSecrecy(s.levels[i])
		for _, scope := range s.scopes {
			if !scope.Secret || !scope.fits(object.Node) {
				continue
			}
			if scope.Name != "" {
				nodes[i] = markMetadata(nodes[i], "name")
			}
			if scope.Namespace != "" {
				nodes[i] = markMetadata(nodes[i], "namespace")
			}
		}
	}
	return nodes
}

// mask makes each problem hide as much as the most secret target of its entry needs.
func (s *secrets) mask(problems problem.List) {
	for i, p := range problems {
		for j, object := range s.objects {
			isTarget := func(entry scope) bool { return entry.Source == p.Source && entry.fits(object.Node) }
			if s.levels[j] > tree.Public && slices.ContainsFunc(s.scopes, isTarget) {
				problems[i] = problem.About(problems[i], problem.Resource{}, s.levels[j])
			}
		}
	}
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
