package engine

import (
	"cmp"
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
	replay   *replay
	// hasChecksums reports whether the input may have a workload with a checksum from its chart.
	hasChecksums func() bool
	// oldResources caches what Options.Old has given.
	oldResources map[kube.ID]*oldResource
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

func (p position) compare(other position) int {
	return cmp.Or(p.input-other.input, p.resource-other.resource)
}

// result is what a run keeps of one input.
type result struct {
	// isRead means that the prefilter has let it pass.
	isRead bool
	// isChanged means that text is the input's new text.
	isChanged bool
	text      string
	// resources are kept if the input came parsed, or is to be run again. A deleted one is nil.
	resources []*tree.Node
	isPartial bool
	changes   []Change
	// files are the ConfigMaps and Secrets whose users may have to restart.
	files []*changedFiles
	// hasWorkload means that a resource which has changed has a pod template.
	hasWorkload bool
	// readErr and writeErr are faults of the document itself, and of no entry.
	readErr, writeErr error
}

// execute returns no report for bad input, and else one beside any error.
func (e *Engine) execute(inputs []input, options Options) (*Report, []*result, error) {
	r := e.newRun(inputs, options)
	results := r.patchAll()
	if err := firstErrors(results, func(one *result) error { return one.readErr }); err != nil {
		return nil, nil, err
	}
	report := &Report{Entries: r.judge(r.fitOf)}
	if again := r.withoutFailed(report.Entries); again != nil {
		results = again.patchAll()
		report.Entries = r.judge(func(e *entry) *fit {
			if again.bindings[e.index].matcher == nil {
				return r.fitOf(e)
			}
			return again.fitOf(e)
		})
	}
	failures, warnings := problemsOf(report.Entries)
	report.Warnings = warnings
	err := failures.Err()
	if err == nil {
		err = r.finish(report, results)
	}
	for _, one := range results {
		report.Changes = append(report.Changes, one.changes...)
	}
	return report, results, err
}

func (r *run) fitOf(e *entry) *fit { return &r.fits[e.index] }

// finish does what is left once all entries have fitted.
func (r *run) finish(report *Report, results []*result) error {
	warnings, err := r.restartWorkloads(results)
	report.Warnings = append(report.Warnings, warnings...)
	err = cmp.Or(
		firstErrors(results, func(one *result) error { return one.readErr }),
		firstErrors(results, func(one *result) error { return one.writeErr }),
		err,
	)
	if err == nil && r.options.CheckIdempotent {
		report.NotIdempotent, report.FailsAgain = r.checkIdempotent(results)
	}
	return err
}

// withoutFailed returns a run that leaves out the failed entries whose changes a later
// entry has seen, or nil if there are none. That an entry fails is known only at the
// end, and the errors of the others are to read as if it had changed nothing.
func (r *run) withoutFailed(reports []EntryReport) *run {
	var again *run
	for _, e := range r.entries {
		if len(reports[e.config].Problems) == 0 || !r.fitOf(e).wasSeen {
			continue
		}
		if again == nil {
			again = r.again()
		}
		again.bindings[e.index] = binding{}
	}
	return again
}

// again returns a run over the same input, of whose steps the caller has heard already.
func (r *run) again() *run {
	again := &run{
		Engine: r.Engine, options: r.options, inputs: r.inputs, hasChecksums: r.hasChecksums,
		bindings: slices.Clone(r.bindings), fits: make([]fit, len(r.fits)),
	}
	again.options.AfterStep = nil
	again.replay = &replay{run: again}
	return again
}

// firstErrors returns the first few errors. A wrong file can have thousands.
func firstErrors(results []*result, pick func(*result) error) error {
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
	r.replay = &replay{run: r}
	r.hasChecksums = sync.OnceValue(r.searchChecksums)
	// In order, because binding an entry may read resources as the earlier ones leave them.
	for i, one := range e.entries {
		var bound outcome
		r.bindings[i], bound = r.bind(one)
		if bound.failure != nil {
			r.fits[i].add(&subject{}, &bound)
		}
		r.fits[i].secrecy = bound.secrecy
	}
	return r
}

// bind fills in a target that calls lookup, and finds the one resource that a
// patch without a target means.
func (r *run) bind(e *entry) (binding, outcome) {
	b := binding{matcher: e.matcher}
	var bound outcome
	switch {
	case e.matcher == nil:
		b.matcher, bound.secrecy, bound.failure = e.renderTarget(r.replay.lookupFor(e))
	case e.ownID != nil:
		b.only, bound.failure = r.replay.meantBy(e)
	}
	if bound.failure != nil {
		return binding{}, bound
	}
	return b, bound
}

// prefilter returns the filter that lets the entries' possible targets pass. An
// entry may match a resource that an earlier one renamed, but that one has
// passed for the earlier entry, with everything within reach.
func (r *run) prefilter() *prefilter {
	filter := &prefilter{}
	for i, e := range r.entries {
		if matcher := r.bindings[i].matcher; matcher != nil {
			filter.add(matcher.Needs(), e.reach.with(reach{all: r.options.Steps}))
		}
	}
	if r.options.noShortCuts {
		filter.add("", everything)
	}
	return filter
}

func (r *run) patchAll() []*result {
	filter := r.prefilter()
	// The inputs that are passed over share one result.
	results := slices.Repeat([]*result{{}}, len(r.inputs))
	parallel.For(len(r.inputs), func(i int) {
		if needs, ok := filter.needs(r.inputs[i]); ok {
			results[i] = r.patchInput(i, needs, r.patchAndReport)
		}
	})
	return results
}

// patchInput opens an input, has patch change each of its resources, and writes it.
func (r *run) patchInput(i int, needs reach, patch func(position, *tree.Node) *resource) *result {
	if r.inputs[i].isLarge() {
		r.large.Lock()
		defer r.large.Unlock()
	}
	nodes, doc, err := r.inputs[i].open(needs)
	if err != nil {
		return &result{readErr: err}
	}
	out := &result{isRead: true}
	resources := make([]*resource, len(nodes))
	patched := make([]*tree.Node, len(nodes))
	for j, node := range nodes {
		resources[j] = patch(position{i, j}, node)
		patched[j] = resources[j].result()
		if patched[j] != node && patched[j] != nil {
			patched[j] = kube.NoteMarks(patched[j], r.options.SaveMarks)
		}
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
	for i := range steps {
		one := &steps[i]
		one.wasSeen = one.changed && i < len(steps)-1
		r.fitOf(one.entry).add(&one.subject, &one.outcome)
		if r.options.Steps {
			r.fitOf(one.entry).addStep(one.record)
		}
	}
	return patched
}
