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
	// isAdjusted means that their texts may differ in names or annotations that do not count.
	isAdjusted bool
	// texts are the entries, printed.
	entries []entry
	texts   []string
	// isDone means that the texts are known to give the fork, and have their pins.
	isDone bool
	// hasMarks means that the entries have been given the marks that the engine asked for.
	hasMarks bool
	// relaid holds the fork's text of each document whose comments or layout the result lacks.
	relaid map[string]bool
	// patchedText is the resource's document after the entries.
	patchedText string
	warnings    problem.List
}

// start compares the two versions, and prints the most readable entries without trying them.
func (j *job) start() error {
	if j.openFork == nil {
		return j.print([]entry{{field: "patch", body: tree.NewMapping(directive("delete"))}})
	}
	if err := j.open(); err != nil {
		return err
	}
	found := j.compare(j.old, j.want)
	j.warnings = nil
	j.relaid = map[string]bool{}
	for _, texts := range found.relaid {
		j.relaid[texts.fork] = true
	}
	for _, key := range found.broken {
		j.warnings = append(j.warnings, j.about(problem.New("the fork's %s does not parse as upstream's does, so it is carried over as text", key)))
	}
	j.isDone = found.root == nil
	if j.isDone {
		return nil
	}
	entries, _ := j.document(found.root, func([]entry) bool { return true })
	if err := j.print(place(entries, nil, nil)); err != nil {
		return j.tryEachForm(err)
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
	j.isAdjusted = len(j.renamed) > 0 || j.want != want || withoutBookkeeping(old) != old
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
	j.entries = entries
	j.texts, err = printEntries(j.target, entries)
	return err
}

// outcome is what a job's entries have done in a run on all of upstream.
type outcome struct {
	entries []engine.EntryReport
	// change is zero if they left the resource as it was.
	change engine.Change
}

// judge finishes the job if its entries give the fork and need no mark. Else it prints better ones.
func (j *job) judge(o *outcome) error {
	if slices.ContainsFunc(o.entries, func(report engine.EntryReport) bool { return report.Targets > 1 }) {
		return ambiguous(j.upstream.ID)
	}
	if err := firstFault(o.entries); err != nil {
		return j.tryEachForm(err)
	}
	patched := j.old
	// The engine leaves out the top-level keys that no entry can reach.
	for _, key := range slices.Concat(o.change.Before.Keys(), o.change.After.Keys()) {
		patched = patched.Set(key, o.change.After.Get(key))
	}
	if j.want != nil {
		if err := j.check(patched); err != nil {
			return j.tryEachForm(err)
		}
	}
	if i := slices.IndexFunc(o.entries, func(report engine.EntryReport) bool { return len(report.Marks) > 0 }); i >= 0 {
		if j.hasMarks {
			return j.tryEachForm(o.entries[i].Marks[0].Allows)
		}
		return j.addMarks(o.entries)
	}
	for i, report := range o.entries {
		j.texts[i] += printPin(report.Count)
	}
	j.isDone = true
	j.patchedText = o.change.Text
	return nil
}

// firstFault returns what shows that some entries do not fit, or nil.
func firstFault(reports []engine.EntryReport) error {
	for _, report := range reports {
		if len(report.Problems) > 0 {
			return report.Problems[0]
		}
		if i := slices.IndexFunc(report.Marks, func(mark engine.Mark) bool { return !canTake(mark) }); i >= 0 {
			return report.Marks[i].Allows
		}
	}
	return nil
}

func (j *job) addMarks(reports []engine.EntryReport) error {
	asksForCreate := func(report engine.EntryReport) bool {
		return slices.ContainsFunc(report.Marks, func(mark engine.Mark) bool { return mark.Directive == "" })
	}
	if !j.needsCreate && slices.ContainsFunc(reports, asksForCreate) {
		j.needsCreate = true
		j.triesStrings = false
		return j.start()
	}
	for i, report := range reports {
		// A mark in a list moves its items on, so the marks below it go in first.
		slices.SortStableFunc(report.Marks, func(a, b engine.Mark) int { return len(b.Part.Path) - len(a.Part.Path) })
		for _, mark := range report.Marks {
			j.entries[i].take(mark)
		}
	}
	j.hasMarks = true
	return j.print(j.entries)
}

// check returns an error that names the first place at which a result does not read like the fork.
func (j *job) check(patched *tree.Node) error {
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
	err := problem.New("the result differs here")
	switch {
	case j.Merge && c.New != nil && !isLiteral(c.New, false):
		err = err.Hint("a merge patch cannot write null, so leave out --type merge")
	case c.Kind == delta.Replaced && c.Old.Kind() != c.New.Kind():
		err = err.Hint("the fork has %s, and Inlay would write %s", c.New.Kind(), c.Old.Kind())
	}
	return err.Under(cmp.Or(c.Old, c.New).Path().Text())
}

// tryEachForm is for a job whose entries have failed. It looks for others, by
// running each form on the resource alone. That is done only once.
func (j *job) tryEachForm(failure error) error {
	accept := func(entries []entry) bool {
		patched, err := apply(j.target, place(entries, nil, nil), j.old)
		if err == nil {
			err = j.check(patched)
		}
		failure = err
		return err == nil
	}
	if !j.triesStrings && j.want != nil {
		j.triesStrings = true
		j.hasMarks = false
		if entries, ok := j.document(j.compare(j.old, j.want).root, accept); ok {
			return j.print(place(entries, nil, nil))
		}
	}
	refusal := *problem.All(cmp.Or(failure, j.check(j.old)))[0]
	refusal.Source = ""
	refusal.Cause = problem.Textf("no entry can express the fork's change: %s", refusal.Cause)
	secrecy := max(view.Of(j.old).SecrecyWithin(), view.Of(j.want).SecrecyWithin())
	return problem.About(&refusal, problem.Resource(j.upstream.ID), secrecy)
}

func (j *job) checkSecrets() error {
	if !j.ShowSecrets && slices.ContainsFunc(j.entries, entry.holdsSecret) {
		return j.about(problem.New("the config would hold a Secret's value").Hint("to print it all the same, give --show-secrets"))
	}
	return nil
}

// countRelaid counts the documents that differ from the fork's in comments or layout. In a manifest
// that has changed only comments count, since a new key seldom lands where the fork has it.
func (j *job) countRelaid() int {
	if len(j.relaid) > 0 || j.forkText == "" {
		return len(j.relaid)
	}
	var isSame bool
	if len(j.entries) > 0 || j.isAdjusted {
		isSame = sameComments(cmp.Or(j.patchedText, j.upstream.Part.Text), j.forkText)
	} else {
		isSame = body(j.upstream.Part.Text) == body(j.forkText)
	}
	if isSame {
		return 0
	}
	return 1
}

// apply prints entries, and runs that text on one resource.
func apply(target string, entries []entry, resource *tree.Node) (*tree.Node, error) {
	texts, err := printEntries(target, entries)
	if err != nil {
		return nil, err
	}
	e, err := compile(texts)
	if err != nil {
		return nil, err
	}
	report, err := e.Apply([]*tree.Node{resource}, engine.Options{Lenient: true, NoRestart: true})
	if err != nil {
		return nil, err
	}
	return report.Resources[0], firstFault(report.Entries)
}

func compile(entries []string) (*engine.Engine, error) {
	return engine.Compile(config.Parse(configOf("", entries), config.Origin{Name: "the derived config"}))
}
