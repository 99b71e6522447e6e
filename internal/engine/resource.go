package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// resource is one resource on its way through the entries. Its Root is without
// the host's annotations, and nil once it is deleted. A copy is a snapshot.
type resource struct {
	kube.Candidate
	at position
	// inputID is the identity that it came with.
	inputID kube.ID
	// original is as it came, and unpatched the same without the host's annotations.
	original, unpatched *tree.Node
	// flushed is the last root that had no deferred string.
	flushed     *tree.Node
	renamedFrom []kube.ID
	targetable  bool
	wasSecret   bool
	cache       *selector.Cache
	changedBy   []*entry
	restart     restartCauses
}

func newResource(at position, node *tree.Node, options Options) *resource {
	id, ok := kube.Identify(node)
	root := kube.Hide(node)
	return &resource{
		Candidate:  kube.Candidate{ID: id, Earlier: kube.Earlier(node, id), Root: root},
		at:         at,
		inputID:    id,
		original:   node,
		unpatched:  root,
		flushed:    root,
		targetable: ok && !id.IsTooling() && (options.Skip == nil || !options.Skip(node)),
		wasSecret:  id.IsSecret(),
		cache:      &selector.Cache{Parsed: options.Parsed},
	}
}

func (r *resource) matches(m *kube.Matcher) bool {
	return r.targetable && r.Root != nil && m.Matches(&r.Candidate)
}

// names returns the resource's name, and those that it had before.
func (r *resource) names() []string {
	names := []string{r.ID.Name}
	for _, id := range r.Earlier {
		if !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
		}
	}
	return names
}

func (r *resource) object() kube.Object { return kube.ObjectOf(r.ID, r.names(), r.original) }

// secrecy returns how much a message about the resource must hide.
func (r *resource) secrecy() tree.Secrecy {
	return max(problem.SecretIf(r.wasSecret), r.Root.SecrecyWithin())
}

func (r *resource) subject() subject {
	return subject{at: r.at, id: kube.Shown(r.ID, r.Root), secrecy: r.secrecy(), original: r.original, cache: r.cache}
}

func (r *resource) place() *selector.Place { return selector.Root(r.Root, r.ID.Layout(), r.cache) }

// become takes on an entry's result, if the options and the API server's types allow it.
func (r *resource) become(root *tree.Node, options config.Options) error {
	if root == r.Root || root == nil {
		r.Root = root
		return nil
	}
	if err := problem.CheckGrowth(r.unpatched, root); err != nil {
		return err
	}
	id, ok := kube.Identify(root)
	switch name := root.Get("metadata", "name"); {
	case !ok || id.APIVersion == "" && r.ID.APIVersion != "":
		return problem.New("the patch leaves no resource: the result lacks apiVersion or kind")
	case id.Kind != r.ID.Kind && !options.AllowKindChange:
		return problem.New("the patch changes the kind to %s", problem.Value(id.Kind)).Hint("if that is meant, set options.allowKindChange")
	case id.Name == "" && r.ID.Name != "":
		return problem.New("the patch removes metadata.name")
	case id.Name != r.ID.Name && !options.AllowNameChange:
		return problem.New("the patch changes the name to %s", problem.Value(id.Name)).Hint("if that is meant, set options.allowNameChange")
	case id.Name != r.ID.Name && name.Kind() != tree.String:
		return problem.New("the patch makes metadata.name %s, where the API server takes only a string", name.Kind()).Hint("put quotes around it")
	}
	root, err := kube.Check(id, r.Root, root)
	if err != nil {
		return err
	}
	// A bare no is a boolean to kubectl, but a string to kustomize and in JSON, whose keys have quotes.
	if kube.FromKustomize(r.original) || !r.original.Child(0).BareKey {
		root = kube.ForJSON(id, r.Root, root)
	}
	if id.Kind != r.ID.Kind || id.Name != r.ID.Name || id.Namespace != r.ID.Namespace {
		r.renamedFrom = append(slices.Clip(r.renamedFrom), r.ID)
		r.Earlier = append(slices.Clip(r.Earlier), r.ID)
	}
	r.Root = root
	r.ID = id
	r.wasSecret = r.wasSecret || id.IsSecret()
	return nil
}

// flush writes the strings that are still open.
func (r *resource) flush() error {
	if err := r.cache.Flush(r.Root, r.flushed); err != nil {
		return err
	}
	r.flushed = r.Root
	return nil
}

// result returns the resource as the host is to get it back, after a flush.
func (r *resource) result() *tree.Node {
	switch {
	case r.Root == nil:
		return nil
	case selector.Identical(r.Root, r.unpatched):
		return r.original
	}
	return kube.Restore(r.Root, r.original, r.renamedFrom)
}

func (r *resource) change(after *tree.Node, doc *manifest.Document, text string) Change {
	c := Change{Input: r.at.input, Before: r.original, After: after, Secrecy: r.secrecy(), Document: doc, Text: text}
	for _, e := range r.changedBy {
		c.Entries = append(c.Entries, e.Source)
	}
	return c
}

// read returns the one value that a selector finds, for the template function of
// that name. The value is marked if it comes from a Secret.
func (r *resource) read(function problem.Text, text string) (*tree.Node, error) {
	value, err := r.readOne(text)
	if err != nil {
		subject := r.subject()
		return nil, problem.About(withinText(function, err), problem.Resource{}, subject.fullSecrecy())
	}
	return value, nil
}

func (r *resource) readOne(text string) (*tree.Node, error) {
	parsed, err := selector.Parse(text)
	if err != nil {
		return nil, err
	}
	places, miss, err := r.place().Select(parsed, selector.Options{})
	switch {
	case err != nil:
		return nil, err
	case len(places) == 0:
		return nil, miss.Err()
	case len(places) > 1:
		return nil, problem.New("%s finds %d values, and exactly one is needed", parsed.Text(), len(places))
	}
	value, err := places[0].Value()
	if err != nil {
		return nil, err
	}
	// This also writes the deferred strings in the value, while the cache is still ours.
	secrecy := problem.SecretIf(view.CarriesSecret(value))
	if keys, _ := parsed.Keys(); kube.IsIdentity(keys) {
		return value, nil
	}
	for at := places[0]; at != nil; at = at.Parent() {
		secrecy = max(secrecy, secrecyOf(at.Node()))
	}
	return value.WithSecrecy(max(secrecy, problem.SecretIf(r.wasSecret))), nil
}

// secrecyOf returns how secret all that is in a node is: by its mark, or because it is a Secret.
func secrecyOf(node *tree.Node) tree.Secrecy {
	return max(node.Secrecy(), problem.SecretIf(view.IsSecret(node)))
}
