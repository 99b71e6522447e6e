package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// run is one pass of all entries over one input.
type run struct {
	*Engine
	options Options
	inputs  []input
	// bindings and fits have an element for each entry.
	bindings []binding
	fits     []fit
	others   *others
	// growth counts the bytes that the documents have gained.
	growth atomic.Int64
	// large lets large documents take turns, so that memory does not grow with the number of cores.
	large sync.Mutex
}

// binding is what an entry selects in this run.
type binding struct {
	// matcher is nil if the entry has failed before it had a target.
	matcher *kube.Matcher
	// only, if not nil, is the one resource that it may match.
	only *position
}

// position is where a resource stands: in which input, and at which index among that input's resources.
type position struct{ input, resource int }

// result is what a run keeps of one input.
type result struct {
	// isChanged means that text is the input's new text.
	isChanged bool
	text      string
	// resources are kept if the input came parsed, or is to be run again. A deleted one is nil.
	resources []*tree.Node
	isPartial bool
	changes   []Change
	// configs are the ConfigMaps and Secrets that entries with restart have patched.
	configs []patchedConfig
	// hasWorkload means that a resource which has changed has a pod template.
	hasWorkload bool
	// readErr and writeErr are faults of the document itself, and of no entry.
	readErr, writeErr error
}

func (e *Engine) execute(inputs []input, options Options) (*Outcome, []result, error) {
	r := e.newRun(inputs, options)
	results := r.patchAll()
	if err := firstErrors(results, func(one result) error { return one.readErr }); err != nil {
		return nil, nil, err
	}
	failures, warnings := r.judge()
	if len(failures) > 0 {
		return nil, nil, r.withoutKnockOns(failures)
	}
	warnings = append(warnings, r.restartWorkloads(results)...)
	for _, pick := range []func(result) error{
		func(one result) error { return one.readErr },
		func(one result) error { return one.writeErr },
	} {
		if err := firstErrors(results, pick); err != nil {
			return nil, nil, err
		}
	}
	outcome := &Outcome{Warnings: warnings}
	for _, one := range results {
		outcome.Changes = append(outcome.Changes, one.changes...)
	}
	if options.CheckIdempotent {
		outcome.NotIdempotent, outcome.FailsAgain = r.checkIdempotent(results)
	}
	return outcome, results, nil
}

// withoutKnockOns returns the errors as if the failed entries had changed nothing.
// That an entry fails is known only at the end, and by then later entries may
// have seen what it changed in some targets. Only in that case do they run again.
func (r *run) withoutKnockOns(failures problem.List) problem.List {
	again := &run{Engine: r.Engine, options: r.options, inputs: r.inputs, bindings: slices.Clone(r.bindings), fits: make([]fit, len(r.fits))}
	again.options.AfterStep = nil
	again.others = &others{run: again, all: r.others.all}
	isNeeded := false
	for i := range r.fits {
		if r.fits[i].failed && r.fits[i].wasSeen {
			again.bindings[i] = binding{}
			isNeeded = true
		}
	}
	if !isNeeded {
		return failures
	}
	again.patchAll()
	v := verdict{noMatch: again.others.noMatch}
	for i, e := range r.entries {
		f := &again.fits[i]
		if again.bindings[i].matcher == nil {
			f = &r.fits[i]
		}
		v.judge(f, e.Source, r.bindings[i].matcher, e.Options, r.options.Partial)
	}
	return v.failures
}

// firstErrors returns the first few errors. A wrong file can have thousands.
func firstErrors(results []result, pick func(result) error) error {
	var problems problem.List
	for _, one := range results {
		if len(problems) < mostAlike {
			problems = append(problems, problem.All(pick(one))...)
		}
	}
	return problems.Err()
}

func (e *Engine) newRun(inputs []input, options Options) *run {
	r := &run{Engine: e, options: options, inputs: inputs}
	r.bindings = make([]binding, len(e.entries))
	r.fits = make([]fit, len(e.entries))
	r.others = &others{run: r}
	// In order, because binding an entry may read resources as the earlier ones leave them.
	for i, one := range e.entries {
		var report report
		if r.bindings[i], report = r.bind(one); report.failure != nil {
			r.fits[i].add(&subject{}, report)
		}
		r.fits[i].secrecy = report.secrecy
	}
	return r
}

// bind fills in a target that calls lookup, and finds the one resource that a
// patch without a target means.
func (r *run) bind(e *entry) (binding, report) {
	b := binding{matcher: e.matcher}
	var report report
	switch {
	case e.matcher == nil:
		b.matcher, report.secrecy, report.failure = e.renderTarget(r.others.lookupFor(e))
	case e.ownID != nil:
		b.only, report.failure = r.others.meantBy(e)
	}
	if report.failure != nil {
		return binding{}, report
	}
	return b, report
}

// prefilter returns the filter that lets the entries' possible targets pass. An
// entry may match a resource that an earlier one renamed, but that one has
// passed for the earlier entry, with everything within reach.
func (r *run) prefilter() *prefilter {
	filter := &prefilter{}
	for i, e := range r.entries {
		if matcher := r.bindings[i].matcher; matcher != nil {
			filter.add(matcher.Needs(), e.reach)
		}
	}
	if r.options.noShortCuts {
		filter.add("", everything)
	}
	return filter
}

func (r *run) patchAll() []result {
	filter := r.prefilter()
	results := make([]result, len(r.inputs))
	parallel.For(len(r.inputs), func(i int) {
		if needs, ok := filter.needs(r.inputs[i]); ok {
			results[i] = r.patchInput(i, needs, r.patchAndReport)
		}
	})
	return results
}

// patchInput opens an input, has patch change each of its resources, and writes it.
func (r *run) patchInput(i int, needs reach, patch func(position, *tree.Node) *resource) result {
	if r.inputs[i].isLarge() {
		r.large.Lock()
		defer r.large.Unlock()
	}
	nodes, doc, err := r.inputs[i].open(needs)
	if err != nil {
		return result{readErr: err}
	}
	var out result
	resources := make([]*resource, len(nodes))
	patched := make([]*tree.Node, len(nodes))
	for j, node := range nodes {
		resources[j] = patch(position{i, j}, node)
		patched[j] = resources[j].result()
		out.noteForRestart(resources[j])
	}
	if doc != nil {
		out.text, out.writeErr = r.write(doc, patched)
		out.isChanged = out.writeErr == nil && out.text != doc.Text
		out.isPartial = doc.IsPartial()
	}
	if !out.isChanged {
		out.text = ""
	}
	if doc == nil || out.isChanged && r.options.CheckIdempotent {
		out.resources = patched
	}
	for j, one := range resources {
		// Without a text, only data can change.
		if r.options.Changes && patched[j] != nodes[j] && (out.isChanged || !tree.Equal(patched[j], nodes[j])) {
			out.changes = append(out.changes, one.change(patched[j], doc, out.text))
		}
	}
	return out
}

func (r *run) write(doc *manifest.Document, patched []*tree.Node) (string, error) {
	if r.growth.Load() > problem.MaxOutputGrowth {
		return doc.Text, nil // One document has reported it, and the others need not add to it.
	}
	text, err := doc.Rewrite(doc.With(patched))
	if err == nil && r.growth.Add(int64(len(text)-len(doc.Text))) > problem.MaxOutputGrowth {
		return "", problem.OutputTooLarge()
	}
	return text, err
}

// patchAndReport takes one resource through the entries, and adds what they found to their fits.
func (r *run) patchAndReport(at position, node *tree.Node) *resource {
	patched, steps := r.patchResource(at, node)
	for i, one := range steps {
		one.report.wasSeen = one.report.changed && i < len(steps)-1
		r.fits[one.entry.index].add(&one.subject, one.report)
	}
	return patched
}

// takenStep is what is kept of a step until its resource is done.
type takenStep struct {
	entry   *entry
	subject subject
	report  report
}

func (r *run) patchResource(at position, node *tree.Node) (*resource, []takenStep) {
	patched, steps := r.applyEntries(at, node, r.options.noShortCuts)
	if patched.flush() != nil {
		// A string stays open from entry to entry, so only writing it after each one
		// tells which is to blame.
		patched, steps = r.applyEntries(at, node, true)
	}
	return patched, steps
}

// applyEntries applies each entry that matches. One that fails leaves the resource as it was.
func (r *run) applyEntries(at position, node *tree.Node, flushEach bool) (*resource, []takenStep) {
	c := r.newCursor(at, node)
	var steps []takenStep
	for e := c.next(len(r.entries)); e != nil; e = c.next(len(r.entries)) {
		before := *c.resource
		report := r.step(e, c.resource, r.others)
		if flushEach && report.failure == nil {
			report.failure = c.resource.flush()
		}
		if r.options.AfterStep != nil && report.failure == nil {
			report.failure = r.options.AfterStep(Step{e.index, e.Source, before.Root, c.resource.Root, report.changed, max(report.secrecy, c.resource.secrecy())})
		}
		if report.failure != nil {
			*c.resource = before
		}
		steps = append(steps, takenStep{e, before.subject(), report})
	}
	return c.resource, steps
}

// cursor takes one resource through the entries that match it.
type cursor struct {
	run      *run
	resource *resource
	// queue holds the entries that may still match. It was made when the resource had this name.
	queue []*entry
	name  string
	// from is the index after that of the last entry returned.
	from int
}

func (r *run) newCursor(at position, node *tree.Node) *cursor {
	one := newResource(at, node, r.options)
	return &cursor{run: r, resource: one, queue: r.entriesFor(one, 0), name: one.ID.Name}
}

// next returns the next entry that matches and has an index below end, or nil.
func (c *cursor) next(end int) *entry {
	if c.name != c.resource.ID.Name {
		c.name = c.resource.ID.Name
		c.queue = c.run.entriesFor(c.resource, c.from)
	}
	for len(c.queue) > 0 && c.queue[0].index < end {
		e := c.queue[0]
		c.queue = c.queue[1:]
		b := c.run.bindings[e.index]
		if b.matcher != nil && c.resource.matches(b.matcher) && (b.only == nil || *b.only == c.resource.at) {
			c.from = e.index + 1
			return e
		}
	}
	return nil
}
