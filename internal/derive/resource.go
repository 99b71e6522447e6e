package derive

import (
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// job derives the entries for one resource.
type job struct {
	planner
	upstream *delta.Resource
	// target is in YAML's flow style.
	target string
	// fork returns the fork's version, and forkText is its document, if it has one of its own.
	fork     func() (*tree.Node, error)
	forkText string

	// text holds the entries, and result is what they make of the resource.
	text   string
	result *tree.Node
	// relaid holds the fork's text of each document whose comments or layout the result lacks.
	relaid   map[string]bool
	warnings problem.List
	isSecret bool
	err      error
}

// difference is all that tells two versions of a resource apart.
type difference struct {
	comparer
	// root and raw are nil if nothing of their kind differs.
	root *change
	raw  *tree.Node
}

func (d *difference) isEmpty() bool { return d.root == nil && d.raw == nil }

func (j *job) differ(old, want *tree.Node) *difference {
	id := j.upstream.ID
	v := newView(id, kube.Hide(old), want)
	d := &difference{comparer: comparer{wholeValues: j.Merge, renamed: j.renamed, stores: id.Layout().Stores}, raw: v.raw}
	d.root = d.compare(v.old, v.new, scope{key: resourceKey, schema: schemaOf(id, old)})
	return d
}

func (j *job) run() error {
	old, err := j.upstream.Open()
	if err != nil {
		return err
	}
	want, err := j.wanted(old)
	if err != nil {
		return err
	}
	found := j.differ(old, want)
	j.relaid = map[string]bool{}
	for _, t := range found.relaid {
		j.relaid[t.new] = true
	}
	for _, key := range found.broken {
		j.warnings = append(j.warnings, j.about(problem.New("the fork's %s does not parse as upstream's does, so it is carried over as text", key)))
	}
	if found.isEmpty() {
		return nil
	}

	var failure *problem.Error
	accept := func(entries []entry) bool {
		entries = append(entries, j.rawEntries(found.raw, old)...)
		err := j.try(entries, old, want)
		if err != nil {
			failure = err
		}
		return err == nil
	}
	// Most resources pass at the first try, which spares the trial of each string.
	first, _ := j.document(found.root, func([]entry) bool { return true })
	if accept(first) {
		return nil
	}
	j.careful = true
	if _, ok := j.document(found.root, accept); ok {
		return nil
	}
	secrecy := problem.SecretIf(kube.CarriesSecret(old) || kube.CarriesSecret(want))
	return problem.About(failure, problem.Resource(j.upstream.ID), secrecy)
}

func (j *job) about(err *problem.Error) *problem.Error {
	return problem.About(err, problem.Resource(j.upstream.ID), tree.Public)
}

// wanted returns the fork's version, with upstream's names where only a generator's hash differs.
func (j *job) wanted(old *tree.Node) (*tree.Node, error) {
	want, err := j.fork()
	if err != nil {
		return nil, err
	}
	want = kube.Hide(want)
	if name := old.Get("metadata", "name"); name != nil {
		want = setPath(want, []string{"metadata", "name"}, name)
	}
	if len(j.renamed) > 0 {
		want = j.withUpstreamNames(want)
	}
	// This quotes a word such as off where a string must stand, as the engine will.
	id, _ := kube.Identify(want)
	if checked, err := kube.Check(id, old, want); err == nil {
		want = checked
	}
	return want, nil
}

func (j *job) withUpstreamNames(node *tree.Node) *tree.Node {
	// A name without a hash is an ordinary word, which may as well mean something else.
	if name, ok := j.renamed[node.Text()]; ok && delta.WithoutHash(kube.ID{Kind: "ConfigMap", Name: node.Text()}) != node.Text() {
		return tree.NewString(name)
	}
	values := map[int]*tree.Node{}
	for i, child := range node.All() {
		if value := j.withUpstreamNames(child.Value); value != child.Value {
			values[i] = value
		}
	}
	if len(values) == 0 {
		return node
	}
	return node.Edit(values, nil)
}

// rawEntries returns the entry for the files that only a patch in base64 can write.
func (j *job) rawEntries(raw, old *tree.Node) []entry {
	if raw == nil {
		return nil
	}
	e := entry{field: "patch", body: raw, isSecret: j.upstream.ID.IsSecret()}
	if j.Merge {
		e.kind = "merge"
	}
	if slices.ContainsFunc(raw.Keys(), func(store string) bool { return old.Get(store) == nil }) {
		e.options = []string{"create"}
	}
	return []entry{e}
}

// try applies entries to upstream's resource, and keeps them if they give the fork's data.
func (j *job) try(entries []entry, old, want *tree.Node) *problem.Error {
	text, result, err := apply(j.target, entries, old)
	if err != nil {
		refusal := *problem.All(err)[0]
		refusal.Source = ""
		refusal.Cause = problem.Textf("no entry can express the fork's change: %s", refusal.Cause)
		return &refusal
	}
	left := j.differ(result, want)
	if !left.isEmpty() {
		return j.inexpressible(left)
	}
	for _, t := range left.relaid {
		if !sameComments(t.old, t.new) {
			j.relaid[t.new] = true
		}
	}
	j.text = text
	j.result = result
	j.isSecret = slices.ContainsFunc(entries, entry.holdsSecret)
	return nil
}

// inexpressible names the first place at which a result is not the fork's. It shows no value.
func (j *job) inexpressible(left *difference) *problem.Error {
	err := problem.New("no entry can express the fork's change here")
	if left.root == nil {
		store := left.raw.Child(0)
		return err.Under(problem.Plain(join(store.Key, problem.Key(store.Value.Child(0).Key))))
	}
	path := ""
	c := left.root
	for len(c.children) > 0 && !c.isString() {
		step := c.children[0].step
		if c.kind == inList {
			step = strconv.Itoa(max(c.children[0].oldIndex, c.children[0].newIndex))
		}
		path = join(path, step)
		c = c.children[0]
	}
	switch {
	case j.Merge && c.new != nil && !isLiteral(c.new, false):
		err = err.Hint("a merge patch cannot write null, so leave out --type merge")
	case c.old != nil && c.new != nil && c.old.Kind() != c.new.Kind():
		err = err.Hint("the fork has %s, and Inlay would write %s", c.new.Kind(), c.old.Kind())
	}
	return err.Under(problem.Plain(path))
}

// apply prints entries, and runs that text on one resource.
func apply(target string, entries []entry, resource *tree.Node) (string, *tree.Node, error) {
	text, err := printEntries(target, entries)
	if err != nil {
		return "", nil, err
	}
	e, err := compile(configOf(text))
	if err != nil {
		return "", nil, err
	}
	outcome, err := e.Apply([]*tree.Node{resource}, engine.Options{})
	if err != nil {
		return "", nil, err
	}
	if outcome.Resources[0] == nil {
		return "", nil, problem.New("the patch would delete the resource")
	}
	return text, outcome.Resources[0], nil
}

func compile(text string) (*engine.Engine, error) {
	return engine.Compile(config.Parse(text, config.Origin{Name: "the derived config"}))
}

// fitsString reports whether entries give a string the fork's data. It tries them on
// a resource that holds nothing else, so the cost does not depend on what is around it.
func (p planner) fitsString(c *change, entries []entry) bool {
	trial := tree.NewMapping().Set("apiVersion", tree.NewString("trial/v1")).Set("kind", tree.NewString("Trial"))
	trial = setPath(trial, []string{"spec", c.at.key}, tree.NewString(c.old.Text()))
	_, result, err := apply("{kind: Trial}", under(join("spec", problem.Key(c.at.key)), entries), trial)
	if err != nil {
		return false
	}
	check := comparer{renamed: p.renamed}
	return check.compare(result.Get("spec", c.at.key), tree.NewString(c.new.Text()), c.at) == nil
}

func (e entry) holdsSecret() bool {
	return e.isSecret || carriesSecret(e.body) || carriesSecret(tree.NewMapping(e.expect...))
}

// carriesSecret also looks into base64.
func carriesSecret(value *tree.Node) bool {
	var inBase64 func(*tree.Node) bool
	inBase64 = func(node *tree.Node) bool {
		if file, ok := decodeFile(node.Text()); ok && kube.CarriesSecret(tree.NewString(file.Text())) {
			return true
		}
		return slices.ContainsFunc(node.Children(), func(child tree.Child) bool { return inBase64(child.Value) })
	}
	return kube.CarriesSecret(value) || inBase64(value)
}
