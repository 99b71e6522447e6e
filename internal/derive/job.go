package derive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/view"
)

// job derives the entries for one resource.
type job struct {
	planner
	upstream *delta.Resource
	// target is in YAML's flow style.
	target string
	// openFork is nil if the resource is to be deleted.
	openFork func() (*tree.Node, error)
	// forkText is the fork's document, if the resource has one of its own.
	forkText string

	// old is upstream's version, and want the fork's.
	old, want *tree.Node
	// texts are the printed entries.
	texts       []string
	holdsSecret bool
	// differs means that the resource needs entries, and isVerified that texts give the fork.
	differs, isVerified bool
	// relaid holds the fork's text of each document whose comments or layout the result lacks.
	relaid map[string]bool
	// patchedText is the resource's document after the entries.
	patchedText string
	warnings    problem.List
}

// start compares the two versions, and prints the most readable entries without trying them.
func (j *job) start() error {
	if j.openFork == nil {
		j.differs = true
		return j.print([]entry{{field: "patch", body: tree.NewMapping(directive("delete"))}})
	}
	if err := j.open(); err != nil {
		return err
	}
	found := j.compare(j.old, j.want)
	j.relaid = map[string]bool{}
	for _, texts := range found.relaid {
		j.relaid[texts.fork] = true
	}
	for _, key := range found.broken {
		j.warnings = append(j.warnings, j.about(problem.New("the fork's %s does not parse as upstream's does, so it is carried over as text", key)))
	}
	if found.root != nil {
		j.differs = true
		entries, _ := j.document(found.root, func([]entry) bool { return true })
		_ = j.print(entries) // If they cannot be printed, the job fails its verification and tries the other forms.
	}
	return nil
}

// open reads both versions. The fork's gets upstream's names where only a generator's hash differs.
func (j *job) open() error {
	old, err := j.upstream.Open()
	if err != nil {
		return err
	}
	want, err := j.openFork()
	if err != nil {
		return err
	}
	j.old = old
	j.want = withoutBookkeeping(want)
	if name := old.Get("metadata", "name"); name != nil {
		j.want = setPath(j.want, []string{"metadata", "name"}, name)
	}
	if len(j.renamed) > 0 {
		j.want = j.withUpstreamNames(j.want)
	}
	// This quotes a word such as off where a string must stand, as the engine will.
	id, _ := kube.Identify(j.want)
	if checked, err := kube.Check(id, old, j.want); err == nil {
		j.want = checked
	}
	return nil
}

func (j *job) withUpstreamNames(node *tree.Node) *tree.Node {
	// A name without a hash is an ordinary word, which may as well mean something else.
	if name, ok := j.renamed[node.Text()]; ok && delta.WithoutHash(kube.ID{Kind: "ConfigMap", Name: node.Text()}) != node.Text() {
		return tree.NewString(name)
	}
	values := map[int]*tree.Node{}
	for i, child := range node.All() {
		values[i] = j.withUpstreamNames(child.Value)
	}
	return node.Edit(values, nil)
}

func (j *job) about(err *problem.Error) *problem.Error {
	return problem.About(err, problem.Resource(j.upstream.ID), tree.Public)
}

func (j *job) print(entries []entry) (err error) {
	j.holdsSecret = slices.ContainsFunc(entries, entry.holdsSecret)
	j.texts, err = printEntries(j.target, nil, entries)
	return err
}

// judge takes the result of running the whole config, which is zero if that left the resource as it was.
func (j *job) judge(result engine.Change) error {
	if !j.differs {
		return nil
	}
	patched := j.old
	// The engine leaves out the top-level keys that no entry can reach.
	for _, key := range slices.Concat(result.Before.Keys(), result.After.Keys()) {
		patched = patched.Set(key, result.After.Get(key))
	}
	isDeleted := result.Before != nil && result.After == nil
	if isDeleted != (j.want == nil) || !isDeleted && j.check(patched) != nil {
		j.isVerified = false
		return j.about(problem.New("the fork's change cannot be written to upstream's file"))
	}
	j.isVerified = true
	j.patchedText = result.Text
	return nil
}

// check returns an error that names the first place at which a result does not read like the fork.
func (j *job) check(patched *tree.Node) *problem.Error {
	left := j.compare(patched, j.want)
	if left.root == nil {
		for _, texts := range left.relaid {
			if !sameComments(texts.upstream, texts.fork) {
				j.relaid[texts.fork] = true
			}
		}
		return nil
	}
	c := left.root
	for len(c.Children) > 0 {
		c = c.Children[0]
	}
	err := problem.New("no entry can express the fork's change here")
	switch {
	case j.Merge && c.New != nil && !isLiteral(c.New.Value(), false):
		err = err.Hint("a merge patch cannot write null, so leave out --type merge")
	case c.Kind == delta.Replaced && c.Old.Kind() != c.New.Kind():
		err = err.Hint("the fork has %s, and Inlay would write %s", c.New.Kind(), c.Old.Kind())
	}
	return err.Under(cmp.Or(c.Old, c.New).Path().Text())
}

// tryEachForm looks for entries that give the fork, by running each form on the resource alone.
func (j *job) tryEachForm() error {
	if j.isVerified || !j.differs || j.want == nil {
		return nil
	}
	j.triesStrings = true
	var failure *problem.Error
	accept := func(entries []entry) bool {
		patched, err := apply(j.target, nil, entries, j.old)
		if err != nil {
			refusal := *problem.All(err)[0]
			refusal.Source = ""
			refusal.Cause = problem.Textf("no entry can express the fork's change: %s", refusal.Cause)
			failure = &refusal
			return false
		}
		failure = j.check(patched)
		return failure == nil
	}
	if entries, ok := j.document(j.compare(j.old, j.want).root, accept); ok {
		return j.print(entries)
	}
	secrecy := max(view.Of(j.old).SecrecyWithin(), view.Of(j.want).SecrecyWithin())
	return problem.About(cmp.Or(failure, j.check(j.old)), problem.Resource(j.upstream.ID), secrecy)
}

func (j *job) checkSecrets() error {
	if j.holdsSecret && !j.ShowSecrets {
		return j.about(problem.New("the config would hold a Secret's value").Hint("to print it all the same, give --show-secrets"))
	}
	return nil
}

// countRelaid counts the documents that differ from the fork's in comments or layout. In a manifest
// that has changed only comments count, since a new key seldom lands where the fork has it.
func (j *job) countRelaid() int {
	isRelaid := false
	switch {
	case len(j.relaid) > 0 || j.forkText == "":
		return len(j.relaid)
	case j.differs || len(j.renamed) > 0 || j.old != withoutBookkeeping(j.old):
		isRelaid = !sameComments(cmp.Or(j.patchedText, j.upstream.Part.Text), j.forkText)
	default:
		isRelaid = body(j.upstream.Part.Text) != body(j.forkText)
	}
	if isRelaid {
		return 1
	}
	return 0
}

// apply prints entries, and runs that text on one resource.
func apply(target string, from *origin, entries []entry, resource *tree.Node) (*tree.Node, error) {
	texts, err := printEntries(target, from, entries)
	if err != nil {
		return nil, err
	}
	e, err := compile(texts)
	if err != nil {
		return nil, err
	}
	outcome, err := e.Apply([]*tree.Node{resource}, engine.Options{})
	if err != nil {
		return nil, err
	}
	return outcome.Resources[0], nil
}

func compile(entries []string) (*engine.Engine, error) {
	return engine.Compile(config.Parse(configOf("", entries), config.Origin{Name: "the derived config"}))
}
