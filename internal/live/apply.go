package live

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// mostAttempts bounds the conflicts over one object. Each means that another
// writer got through, so this many runs can share an object.
const mostAttempts = 50

// Report takes what Write has to say.
type Report interface {
	Done(Outcome)
	Warn(problem.List)
}

// writer writes a survey's plan, and plans again after each conflict.
type writer struct {
	*Survey
	dryRun bool
	report Report
	warned news
	// done holds, for each object that is dealt with, the result that was planned for it.
	done map[cluster.Ref]*tree.Node
	// stored holds the objects that were written, as the server then had them.
	stored    map[cluster.Ref]cluster.Object
	conflicts map[cluster.Ref]int
	patched   []string
}

// Write reports the plan's warnings, and sends its changes one by one. It stops at the first that fails.
func (s *Survey) Write(ctx context.Context, dryRun bool, report Report) error {
	w := &writer{
		Survey: s, dryRun: dryRun, report: report, warned: news{},
		done: map[cluster.Ref]*tree.Node{}, stored: map[cluster.Ref]cluster.Object{}, conflicts: map[cluster.Ref]int{},
	}
	queue, err := w.pending()
	if err != nil {
		return err
	}
	if !dryRun {
		if err := w.validate(ctx, queue); err != nil {
			return err
		}
	}
	for err == nil && len(queue) > 0 {
		change := queue[0]
		queue = queue[1:]
		err = w.write(ctx, change)
		if errors.Is(err, cluster.ErrConflict) {
			var anew []Change
			anew, err = w.planAgain(ctx, change)
			if err == nil {
				queue = anew
			}
		}
	}
	if err != nil {
		return append(problem.All(err), w.progress(queue)...)
	}
	return nil
}

// pending accepts the plan, and returns its changes that are still to be dealt with.
// Those that lookup has read come first, so that no object refers to content before that is stored.
func (w *writer) pending() ([]Change, error) {
	if err := w.Refusals.Err(); err != nil {
		return nil, err
	}
	w.report.Warn(w.warned.filter(w.Warnings))
	var sources, others []Change
	for _, change := range w.Changes {
		switch ref := change.object.Ref; {
		case tree.Equal(w.done[ref], change.After):
		case w.finder.hasRead(ref):
			sources = append(sources, change)
		default:
			others = append(others, change)
		}
	}
	return append(sources, others...), nil
}

// validate has the server check all changes before the first is written, since a
// cluster has no transactions. A lone change is checked by its own write.
func (w *writer) validate(ctx context.Context, changes []Change) error {
	changes = slices.DeleteFunc(slices.Clone(changes), Change.IsEmpty)
	if len(changes) < 2 {
		return nil
	}
	for _, change := range changes {
		_, body, err := change.request()
		if err != nil {
			return err
		}
		if err := w.client.Validate(ctx, change.object.Ref, body); err != nil {
			return problem.List{change.about(err), problem.New("nothing was written")}
		}
	}
	return nil
}

func (w *writer) write(ctx context.Context, change Change) error {
	ref := change.object.Ref
	if stored, ok := w.stored[ref]; ok { // Its result has changed since it was written.
		change.object = stored
		change.Before = withMarksOf(change.Before, w.done[ref])
	}
	r := receipt{Outcome: Outcome{ID: change.id()}}
	if !change.IsEmpty() {
		var err error
		r, err = w.finder.send(ctx, w.client, change, w.dryRun)
		if err != nil {
			return err
		}
	}
	if r.stored.Node != nil && !w.dryRun {
		if _, wasWritten := w.stored[ref]; !wasWritten && r.Fields != "" {
			w.patched = append(w.patched, r.ID.String())
		}
		w.stored[ref] = r.stored
	}
	w.done[ref] = change.After
	w.report.Done(r.Outcome)
	w.report.Warn(r.warnings)
	return nil
}

// planAgain reads the object of a conflict again, and all that lookup has read, and
// plans every target anew, since any may depend on those. An object that this run has
// written goes in as it was before, because an entry need not fit its own result.
func (w *writer) planAgain(ctx context.Context, lost Change) ([]Change, error) {
	ref := lost.object.Ref
	w.conflicts[ref]++
	if w.conflicts[ref] == mostAttempts {
		return nil, lost.about(problem.New("something else changed the object before each of %d attempts to patch it", mostAttempts))
	}
	// At random, so that those who lost together do not meet again.
	sleep(ctx, rand.N(time.Duration(w.conflicts[ref])*20*time.Millisecond))
	delete(w.stored, ref)
	delete(w.done, ref)

	objects := make([]cluster.Object, len(w.Changes))
	var current cluster.Object
	for i, change := range w.Changes {
		objects[i] = change.object
		_, isWritten := w.stored[change.object.Ref]
		if change.object.Ref != ref && (isWritten || !w.finder.hasRead(change.object.Ref)) {
			continue
		}
		object, err := w.client.Get(ctx, change.object.Ref)
		if err != nil {
			return nil, change.about(err)
		}
		if object.Node == nil {
			return nil, change.about(problem.New("the object was deleted after it was read, and Inlay creates none"))
		}
		objects[i] = object
		if object.Ref == ref {
			current = object
		}
	}
	if err := w.checkStillFits(lost, current); err != nil {
		return nil, err
	}
	survey, err := w.finder.planAll(ctx, w.client, objects, false)
	if err != nil {
		return nil, err
	}
	w.Survey = survey
	return w.pending()
}

// checkStillFits returns the errors of the entries that fitted an object before
// a conflict and no longer do. A plan would miss those that have other targets.
func (w *writer) checkStillFits(lost Change, current cluster.Object) error {
	known := w.finder.misfitsAlone(lost.object)
	failures := withoutEntriesOf(w.finder.misfitsAlone(current), known)
	for _, s := range w.finder.scopes {
		if s.fits(lost.object.Node) && !s.fits(current.Node) && !s.Options.AllowNoTarget && !hasEntry(known, s.Source) {
			failures = append(failures, lost.about(problem.New("the object no longer matches the target")).In(s.Source))
		}
	}
	for i, failure := range failures {
		failures[i] = failure.Hint("something else changed the object during this run")
	}
	return failures.Err()
}

func (w *writer) progress(rest []Change) problem.List {
	var notes problem.List
	if len(w.patched) > 0 {
		notes = append(notes, problem.New("already patched: %s", strings.Join(w.patched, ", ")))
	}
	if left := len(slices.DeleteFunc(rest, Change.IsEmpty)); left > 0 {
		notes = append(notes, problem.New("not tried: %s", problem.Count(left, "more object")))
	}
	return notes
}
