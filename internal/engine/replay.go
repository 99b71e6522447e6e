package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// reader gives a step the resources other than its target.
type reader interface {
	lookupFor(e *entry) template.LookupFunc
	// definition returns the CustomResourceDefinition of a kind as it is before the entry with an index, or nil.
	definition(before int, id kube.ID) (*tree.Node, error)
}

// replay reads any resource of the input as the entries before a given one leave
// it. The run itself keeps no resource, so each one that is asked for is taken
// through those entries once more, on its own. That may ask for further
// resources, but only ever as of an earlier entry, so it comes to an end.
type replay struct {
	run *run
	// mutex lets one step read at a time.
	mutex     sync.Mutex
	catalog   *catalog
	documents map[int][]*tree.Node
	histories map[position]*history
	matchers  map[[2]string]*kube.Matcher
	all       []*kube.Candidate
}

// nested is the reader for the steps that a replay takes itself, while it holds its mutex.
type nested struct{ *replay }

func (o *replay) lookupFor(e *entry) template.LookupFunc {
	return func(kind, name, text string) (*tree.Node, error) {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		return nested{o}.lookupFor(e)(kind, name, text)
	}
}

func (o *replay) definition(before int, id kube.ID) (*tree.Node, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return nested{o}.definition(before, id)
}

// history is one resource on its way through the entries.
type history struct {
	cursor *cursor
	// snapshots hold the resource as it was just before some of the entries that matched it.
	snapshots []snapshot
}

type snapshot struct {
	before   int
	resource resource
}

// state returns the resource at a position as the entries with an index below before leave it.
func (o *replay) state(at position, before int) (*resource, error) {
	h, err := o.history(at)
	if err != nil {
		return nil, err
	}
	if i, _ := slices.BinarySearchFunc(h.snapshots, before, func(s snapshot, before int) int { return s.before - before }); i < len(h.snapshots) {
		return &h.snapshots[i].resource, nil
	}
	for since := h.cursor.from; ; since = h.cursor.from {
		e := h.cursor.next(before)
		if e == nil {
			state := *h.cursor.resource
			return &state, nil
		}
		// A state that no entry can ask for is not kept, so that old trees can be freed.
		if o.catalog.hasReader(since, e.index) {
			h.snapshots = append(h.snapshots, snapshot{e.index, *h.cursor.resource})
		}
		o.run.step(e, h.cursor.resource, nested{o}) // The run's own step reports what goes wrong.
	}
}

func (o *replay) history(at position) (*history, error) {
	if o.histories == nil {
		o.histories = map[position]*history{}
		o.documents = map[int][]*tree.Node{}
	}
	if o.documents[at.input] == nil {
		var err error
		if o.documents[at.input], _, err = o.run.inputs[at.input].open(everything); err != nil {
			return nil, err
		}
	}
	if o.histories[at] == nil {
		o.histories[at] = &history{cursor: o.run.newCursor(at, o.documents[at.input][at.resource])}
	}
	return o.histories[at], nil
}

// statesOf returns the resources at some positions as they are before the entry with an index.
func (o *replay) statesOf(positions []position, before int) ([]*resource, error) {
	states := make([]*resource, len(positions))
	for i, at := range positions {
		var err error
		if states[i], err = o.state(at, before); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// mayBeNamed returns the positions of the resources that can have a name before an entry.
func (o *replay) mayBeNamed(name string, e *entry) ([]position, error) {
	c := o.readCatalog()
	if c.err != nil || e.index <= c.firstRename {
		return c.byName[name], c.err
	}
	if c.renamed[e.index] == nil {
		states, err := o.statesOf(c.renamable, e.index)
		if err != nil {
			return nil, err
		}
		c.renamed[e.index] = map[string][]position{}
		for _, r := range states {
			for _, name := range r.names() {
				c.renamed[e.index][name] = append(c.renamed[e.index][name], r.at)
			}
		}
	}
	positions := slices.Concat(c.byName[name], c.renamed[e.index][name])
	slices.SortFunc(positions, position.compare)
	return slices.Compact(positions), nil
}

func (n nested) lookupFor(e *entry) template.LookupFunc {
	return func(kind, name, text string) (*tree.Node, error) {
		matcher, err := n.matcher(kind, name)
		if err != nil {
			return nil, err
		}
		among, err := n.candidates(kind, name, e)
		if err != nil {
			return nil, within("lookup", err)
		}
		found := slices.DeleteFunc(slices.Clone(among), func(r *resource) bool { return !r.matches(matcher) })
		switch {
		case len(found) == 0:
			failure := problem.New("lookup finds no %s %s", kind, name)
			failure.Hints = n.lookupHints(matcher, among)
			return nil, failure
		case len(found) > 1:
			return nil, problem.New("lookup finds %s", list(found)).Hint("name one as namespace/name")
		}
		return found[0].read(problem.Textf("lookup of %s", kube.Shown(found[0].ID, found[0].Root)), text)
	}
}

func (n nested) matcher(kind, name string) (*kube.Matcher, error) {
	if matcher := n.matchers[[2]string{kind, name}]; matcher != nil {
		return matcher, nil
	}
	namespace, own := splitName(name)
	matcher, err := kube.Compile(kube.Target{Kind: regexp.QuoteMeta(kind), Name: regexp.QuoteMeta(own), Namespace: regexp.QuoteMeta(namespace)})
	if err != nil || kind == "" || own == "" {
		return nil, problem.New("lookup needs a kind and a name")
	}
	if n.matchers == nil {
		n.matchers = map[[2]string]*kube.Matcher{}
	}
	n.matchers[[2]string{kind, name}] = matcher
	return matcher, nil
}

// splitName splits the namespace/name of a lookup. The namespace may be missing.
func splitName(text string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(text, "/"); ok {
		return namespace, name
	}
	return "", text
}

// candidates returns the resources that a lookup may mean.
func (n nested) candidates(kind, name string, e *entry) ([]*resource, error) {
	_, own := splitName(name)
	positions, err := n.mayBeNamed(own, e)
	if err != nil {
		return nil, err
	}
	inInput, err := n.statesOf(positions, e.index)
	if err != nil || n.run.options.Find == nil {
		return inInput, err
	}
	nodes, err := n.run.options.Find(kind, name)
	found := make([]*resource, len(nodes))
	for i, node := range nodes {
		found[i] = newResource(position{}, node, Options{})
		// What is in the input too is read as the entries have left it.
		if at := slices.IndexFunc(inInput, func(r *resource) bool { return r.ID == found[i].ID }); at >= 0 {
			found[i] = inInput[at]
		}
	}
	return found, err
}

// lookupHints says what comes closest to a resource that lookup does not find.
func (n nested) lookupHints(matcher *kube.Matcher, among []*resource) []problem.Text {
	if n.run.options.Find != nil {
		candidates := make([]*kube.Candidate, len(among))
		for i, r := range among {
			candidates[i] = &r.Candidate
		}
		return matcher.NoMatch(candidates).Hints
	}
	// The same lookup can fail in every target, and the hints take a look at all resources.
	if hints, known := n.catalog.hints[matcher]; known || len(n.catalog.hints) >= mostExplained {
		return hints
	}
	n.catalog.hints[matcher] = n.noMatch(matcher).Hints
	return n.catalog.hints[matcher]
}

func list(resources []*resource) string {
	var names []string
	for _, r := range resources[:min(len(resources), 8)] {
		names = append(names, kube.Shown(r.ID, r.Root).String())
	}
	return problem.Count(len(resources), "resource") + ": " + strings.Join(names, ", ")
}

func (n nested) definition(before int, id kube.ID) (*tree.Node, error) {
	c := n.readCatalog()
	group, _ := id.GroupVersion()
	definitions, err := n.statesOf(c.definitions[group], before)
	if err = cmp.Or(c.err, err); err != nil {
		return nil, err
	}
	for _, r := range definitions {
		if kube.Defines(r.Root, id) {
			return r.Root, nil
		}
	}
	if n.run.options.Definition == nil {
		return nil, nil
	}
	return n.run.options.Definition(id)
}

// meantBy returns the one resource that a patch without a target names, or nil
// if its kind and name cannot fit more than one. Of several, those that have
// the name now come first, and then those of the patch's API group.
func (o *replay) meantBy(e *entry) (*position, error) {
	positions, err := o.mayBeNamed(e.ownID.Name, e)
	if err != nil || len(positions) < 2 {
		return nil, err
	}
	found, err := o.statesOf(positions, e.index)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(r *resource) bool { return !r.matches(e.matcher) })
	group, _ := e.ownID.GroupVersion()
	for _, isWorse := range []func(*resource) bool{
		func(r *resource) bool { return r.ID.Name != e.ownID.Name },
		func(r *resource) bool {
			other, _ := r.ID.GroupVersion()
			return other != group || e.ownID.APIVersion == ""
		},
	} {
		if better := slices.DeleteFunc(slices.Clone(found), isWorse); len(better) > 0 {
			found = better
		}
	}
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return &found[0].at, nil
	}
	return nil, problem.New("the patch's own kind and name fit %s", list(found)).
		Hint("give it a metadata.namespace, or give the entry a target")
}
