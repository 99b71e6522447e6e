package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// catalog says where in the input the resources are that entries may ask for.
type catalog struct {
	byName map[string][]position
	// definitions holds the CustomResourceDefinitions by their API group.
	definitions map[string][]position
	// renamable are the resources that an entry may rename, and firstRename is the
	// index of the first such entry. Renamed has their names, by the index of the entry that asks.
	renamable   []position
	firstRename int
	renamed     map[int]map[string][]position
	// readers are the indexes of the entries that read other resources.
	readers []int
	hints   map[*kube.Matcher][]problem.Text
	// err tells of a document that may be asked for and does not parse.
	err error
}

// hasReader reports whether an entry from first to last reads other resources.
func (c *catalog) hasReader(first, last int) bool {
	i, _ := slices.BinarySearch(c.readers, first)
	return i < len(c.readers) && c.readers[i] <= last
}

func (o *replay) readCatalog() *catalog {
	if o.catalog != nil {
		return o.catalog
	}
	c := &catalog{
		byName:      map[string][]position{},
		definitions: map[string][]position{},
		firstRename: len(o.run.entries),
		renamed:     map[int]map[string][]position{},
		hints:       map[*kube.Matcher][]problem.Text{},
	}
	// Any entry may ask for a definition as the input has it.
	var wanted, renamable prefilter
	wanted.add(definitionKind, reach{})
	c.readers = []int{0}
	for _, e := range o.run.entries {
		texts := e.wantedTexts()
		for _, text := range texts {
			wanted.add(text, reach{})
		}
		if len(texts) > 0 {
			c.readers = append(c.readers, e.index)
		}
		if e.Options.AllowNameChange {
			c.firstRename = min(c.firstRename, e.index)
			wanted.add(e.needs(), reach{})
			renamable.add(e.needs(), reach{})
		}
	}
	resources, err := o.identities(func(i int) bool {
		_, passes := wanted.needs(o.run.inputs[i])
		return passes
	})
	c.err = err
	for i, inInput := range resources {
		mayBeRenamed := false
		if len(inInput) > 0 && c.firstRename < len(o.run.entries) {
			_, mayBeRenamed = renamable.needs(o.run.inputs[i])
		}
		for _, r := range inInput {
			c.add(r, mayBeRenamed)
		}
	}
	o.catalog = c
	return c
}

func (c *catalog) add(r *resource, mayBeRenamed bool) {
	for _, name := range r.names() {
		c.byName[name] = append(c.byName[name], r.at)
	}
	if mayBeRenamed {
		c.renamable = append(c.renamable, r.at)
	}
	if r.ID.Kind == definitionKind {
		_, group, _ := strings.Cut(r.ID.Name, ".") // Its name is plural.group.
		c.definitions[group] = append(c.definitions[group], r.at)
	}
}

const definitionKind = "CustomResourceDefinition"

// identities returns, for each input that is wanted, its resources with
// nothing but their metadata. The error tells of the first that does not parse.
func (o *replay) identities(isWanted func(input int) bool) ([][]*resource, error) {
	inputs := o.run.inputs
	resources, errs := make([][]*resource, len(inputs)), make([]error, len(inputs))
	parallel.For(len(inputs), func(i int) {
		if !isWanted(i) {
			return
		}
		var nodes []*tree.Node
		nodes, _, errs[i] = inputs[i].open(reach{})
		for j, node := range nodes {
			if r := newResource(position{i, j}, node, o.run.options); r.targetable {
				r.Root = tree.NewMapping().Set("metadata", r.Root.Get("metadata"))
				resources[i] = append(resources[i], &resource{Candidate: r.Candidate, at: r.at, original: tree.NewMapping().Set("metadata", node.Get("metadata"))})
			}
		}
	})
	return resources, cmp.Or(errs...)
}
