package delta

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Side is one of the two renders. Of most documents only the head is parsed, until a caller opens a [Resource].
type Side struct {
	Files     []manifest.File
	Resources []*Resource
	// Others are the documents that hold something, but no resource.
	Others []manifest.Part
}

// Resource is one resource of a side.
type Resource struct {
	ID kube.ID
	// Name is the name without a generator's hash.
	Name string
	// Part is the document that holds the resource, perhaps among others.
	Part manifest.Part

	// A resource without a name goes by its generateName, and by how many like it stand before it.
	generateName string
	ordinal      int
	// list is the parsed document if that is a list of resources, and index the position in it.
	list  *manifest.Document
	index int
}

// InList reports whether the resource is an item of a List, and so has no text of its own.
func (r *Resource) InList() bool { return r.list != nil }

// Open parses the whole resource. It keeps nothing, and is safe for concurrent use.
func (r *Resource) Open() (*tree.Node, error) {
	if r.InList() {
		return r.list.Resources[r.index], nil
	}
	doc, err := r.Part.Open()
	if err != nil {
		return nil, err
	}
	return doc.Root(), nil
}

// Place names the file and the first line of the resource's document.
func (r *Resource) Place() string { return fmt.Sprintf("%s:%d", r.Part.File, r.Part.LinesBefore+1) }

// Pair is the two versions of a resource. One of them is nil if only the other side has it.
type Pair struct{ Old, New *Resource }

// SameText reports whether the versions are known to be equal without parsing them.
func (p Pair) SameText() bool {
	return p.Old != nil && p.New != nil && !p.Old.InList() && p.Old.Part.Text == p.New.Part.Text
}

// NewSide finds the resources in files. It leaves out those that configure a host or Inlay.
func NewSide(files []manifest.File) (*Side, error) {
	side := &Side{Files: files}
	for _, file := range files {
		parts, err := manifest.Split(file)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			doc, err := part.OpenOnly(nil)
			if err != nil {
				return nil, err
			}
			side.add(doc)
		}
	}
	nameless := map[identity]int{}
	for _, r := range side.Resources {
		if id := r.identity(); id.name == "" {
			r.ordinal = nameless[id]
			nameless[id]++
		}
	}
	return side, nil
}

func (s *Side) add(doc *manifest.Document) {
	if len(doc.Resources) == 0 && doc.Root().Kind() != tree.Null && doc.Root().Get("items") == nil {
		s.Others = append(s.Others, doc.Part)
	}
	for i, root := range doc.Resources {
		id, _ := kube.Identify(root)
		if id.IsTooling() {
			continue
		}
		r := &Resource{ID: id, Name: WithoutHash(id), Part: doc.Part}
		if id.Name == "" {
			r.generateName = root.Get("metadata", "generateName").Text()
		}
		if root != doc.Root() {
			r.list = doc
			r.index = i
		}
		s.Resources = append(s.Resources, r)
	}
}

// HashPattern is a regular expression for the suffix that kustomize's generators
// add to a name: ten hex digits, of which 0, 1, 3, a and e are written g, h, k, m and t.
const HashPattern = `-[24-9bcdfghkmt]{10}`

var hashed = regexp.MustCompile(`^(.+)` + HashPattern + `$`)

// WithoutHash returns a resource's name without a generator's hash.
func WithoutHash(id kube.ID) string {
	if id.Kind == "ConfigMap" || id.Kind == "Secret" {
		if match := hashed.FindStringSubmatch(id.Name); match != nil {
			return match[1]
		}
	}
	return id.Name
}

type identity struct {
	group, kind, namespace, name, generateName string
	ordinal                                    int
}

// identity leaves out the group, so that a resource may move to another one.
func (r *Resource) identity() identity {
	return identity{kind: r.ID.Kind, namespace: cmp.Or(r.ID.Namespace, "default"), name: r.Name, generateName: r.generateName, ordinal: r.ordinal}
}

// Resources pairs the resources by their identity: a kind, a namespace and a name without a
// generator's hash. The pairs are in the order of the old side, and those with only a new
// version come last. It is an error if a side has an identity twice, but those without a name pair in their order.
func Resources(before, after *Side) ([]Pair, error) {
	identify := identifier(before, after)
	oldByID, oldRepeats := index(before, identify)
	newByID, newRepeats := index(after, identify)
	if err := slices.Concat(oldRepeats, newRepeats).Err(); err != nil {
		return nil, err
	}
	pairs := make([]Pair, 0, len(before.Resources))
	for _, r := range before.Resources {
		pairs = append(pairs, Pair{Old: r, New: newByID[identify(r)]})
	}
	for _, r := range after.Resources {
		if oldByID[identify(r)] == nil {
			pairs = append(pairs, Pair{New: r})
		}
	}
	return pairs, nil
}

// identifier adds the group to an identity that a side has more than once, since
// Knative's Service and the core one may share a name.
func identifier(sides ...*Side) func(*Resource) identity {
	shared := map[identity]bool{}
	for _, side := range sides {
		seen := make(map[identity]bool, len(side.Resources))
		for _, r := range side.Resources {
			id := r.identity()
			if seen[id] {
				shared[id] = true
			}
			seen[id] = true
		}
	}
	return func(r *Resource) identity {
		id := r.identity()
		if shared[id] {
			id.group, _ = r.ID.GroupVersion()
		}
		return id
	}
}

// mostRepeats limits the errors for a side, which may hold every resource twice.
const mostRepeats = 5

func index(side *Side, identify func(*Resource) identity) (map[identity]*Resource, problem.List) {
	all := make(map[identity]*Resource, len(side.Resources))
	var repeats problem.List
	for _, r := range side.Resources {
		first := all[identify(r)]
		if first == nil {
			all[identify(r)] = r
		} else if len(repeats) < mostRepeats {
			repeats = append(repeats, repeated(first, r))
		}
	}
	return all, repeats
}

func repeated(first, second *Resource) *problem.Error {
	err := problem.New("the resource is also at %s, so it cannot be paired", problem.Fixed(first.Place()))
	if first.ID.Name != second.ID.Name {
		err = err.Hint("there it is named %s, and a generator's hash does not count", problem.Fixed(first.ID.Name))
	}
	err = err.Hint("give one render on each side, with each resource once")
	return problem.About(err, problem.Resource(second.ID), tree.Public).In(second.Place())
}
