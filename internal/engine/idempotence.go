package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// checkIdempotent runs all entries once more, in place, on the results of this run.
func (r *run) checkIdempotent(results []*result) (changes, failures problem.List) {
	options := r.options
	options.InPlace = true
	options.AfterStep = nil
	options.Steps = false
	again := r.newRun(r.patchedInputs(results), options)
	filter := again.prefilter()
	blamed := make([][]blame, len(results))
	parallel.For(len(results), func(i int) {
		needs, passes := filter.needs(again.inputs[i])
		if !passes {
			return
		}
		nodes, _, _ := again.inputs[i].open(needs) // The first run has parsed and written it.
		for j, node := range nodes {
			at := position{i, j}
			// Entries that undo each other are idempotent together, so only what differs in the end counts.
			if patched := again.patchAndReport(at, node); !tree.Equal(patched.Root, patched.unpatched) {
				blamed[i] = append(blamed[i], blame{patched.subject(), again.culprits(patched)})
			}
		}
	})
	warned := map[*entry]bool{}
	for _, one := range slices.Concat(blamed...) {
		for _, e := range one.entries {
			if !warned[e] {
				warned[e] = true
				err := problem.New("the entry does not settle: a second run would change the result again").Hint("%s", e.idempotenceHint())
				changes = append(changes, one.about(err).In(e.Source))
			}
		}
	}
	errs, _ := problemsOf(again.judge(again.fitOf))
	for _, failure := range errs {
		warning := *failure
		warning.Cause = problem.Textf("the entry would fail if it ran again on its result: %s", failure.Cause)
		warning.Hints = nil
		failures = append(failures, &warning)
	}
	return changes, failures
}

// blame is a resource that a second run changes, and the entries that cause it.
type blame struct {
	subject
	entries []*entry
}

// patchedInputs returns the input of a second run.
func (r *run) patchedInputs(results []*result) []input {
	readsOthers := slices.ContainsFunc(r.entries, func(e *entry) bool { return len(e.wantedTexts()) > 0 })
	inputs := slices.Clone(r.inputs)
	for i, one := range results {
		switch {
		case one.isChanged && one.isPartial && readsOthers: // They may read the keys that were not parsed.
			part := &manifest.Part{Text: one.text}
			inputs[i] = input{Item: itemOf(part)}
		case one.isChanged || inputs[i].isParsed():
			inputs[i] = input{resources: slices.DeleteFunc(slices.Clone(one.resources), func(node *tree.Node) bool { return node == nil })}
		}
	}
	return inputs
}

// culprits returns the entries that change even their own result in a resource.
// If none does, it returns all that changed the resource.
func (r *run) culprits(patched *resource) []*entry {
	if len(patched.changedBy) < 2 {
		return patched.changedBy
	}
	var repeating []*entry
	c := r.newCursor(patched.at, patched.original)
	for e := c.next(len(r.entries)); e != nil && len(repeating) < mostExplained; e = c.next(len(r.entries)) {
		if r.step(e, c.resource, r.replay).failure != nil || c.resource.Root == nil {
			continue
		}
		twice := *c.resource
		twice.changedBy = nil
		r.step(e, &twice, r.replay)
		if len(twice.changedBy) > 0 && !tree.Equal(twice.Root, c.resource.Root) {
			repeating = append(repeating, e)
		}
	}
	if len(repeating) == 0 {
		return patched.changedBy
	}
	return repeating
}
