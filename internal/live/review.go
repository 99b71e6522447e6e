package live

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// errReviewed holds back an object for a fault that the review has logged.
var errReviewed = errors.New("a strict entry fits none of its targets")

// review finds what shows only in all targets together, while enforce patches
// each alone: an entry that has no target, or a selector that finds nothing in any.
type review struct {
	// isCurrent is cleared whenever a watched object changes.
	isCurrent atomic.Bool

	mutex sync.Mutex
	// misses are the errors of the strict entries that have several targets.
	misses problem.List
	// witnesses holds for an entry a target that it fits, which spares a run over all.
	witnesses map[string]cluster.Ref
}

// targets returns all objects that the watches hold.
func (e *enforcer) targets() []cluster.Object {
	var objects []cluster.Object
	seen := map[cluster.Ref]bool{}
	for _, watch := range e.watches {
		for _, object := range watch.Objects() {
			if !seen[object.Ref] {
				seen[object.Ref] = true
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// runOnAll applies the config to all targets together, and writes nothing.
func (e *enforcer) runOnAll(ctx context.Context, objects []cluster.Object) result {
	return e.newFinder(direct(ctx, e.client)).run(objects, true)
}

// warnAtStart logs the targets that are not there, and the misses that checkFit will not bring up.
func (e *enforcer) warnAtStart(ctx context.Context, objects []cluster.Object) {
	r := e.runOnAll(ctx, objects)
	misses := slices.DeleteFunc(r.misses, func(p *problem.Error) bool { return e.scopeOf(p).mustFit() })
	e.log.Warn(slices.Concat(e.skipped, e.rewordAbsences(r.absences, objects, nil), misses))
}

// mustFit reports whether enforce holds back the entry's targets while a selector finds nothing in any.
func (s scope) mustFit() bool { return s.isOne() || s.Options.Strict }

// checkFit takes what the entries miss in one object. It returns an error if the
// object is such an entry's only target, or the entry is strict and fits no other.
func (e *enforcer) checkFit(ctx context.Context, object cluster.Object, misses problem.List) error {
	var own problem.List
	isHeldBack := false
	for _, s := range e.scopes {
		switch {
		case !s.mustFit() || !s.fits(object.Node):
		case !hasEntry(misses, s.Source):
			e.review.fitted(s.Source, object.Ref)
		case s.isOne():
			own = append(own, slices.DeleteFunc(slices.Clone(misses), func(p *problem.Error) bool { return p.Source != s.Source })...)
		case e.fitsNowhere(ctx, s.Source, object.Ref):
			isHeldBack = true
		}
	}
	if isHeldBack && len(own) == 0 {
		return errReviewed
	}
	return own.Err()
}

// fitted notes that an entry fits a target. It forgets the entry's errors, so that
// they are logged again if they come back.
func (r *review) fitted(source string, target cluster.Ref) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.witnesses[source] = target
	r.misses = slices.DeleteFunc(r.misses, func(p *problem.Error) bool { return p.Source == source })
}

// fitsNowhere reports whether a strict entry that misses in one target fails on all together, and logs that once.
func (e *enforcer) fitsNowhere(ctx context.Context, source string, missed cluster.Ref) bool {
	r := &e.review
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if witness, ok := r.witnesses[source]; ok && witness != missed && e.watched(witness).Node != nil {
		return false
	}
	delete(r.witnesses, source)
	if wasCurrent := r.isCurrent.Swap(true); !wasCurrent {
		misses := slices.DeleteFunc(e.runOnAll(ctx, e.targets()).misses, func(p *problem.Error) bool {
			s := e.scopeOf(p)
			return s.isOne() || !s.Options.Strict
		})
		e.log.Fail(withoutEntriesOf(misses, r.misses))
		r.misses = misses
	}
	return hasEntry(r.misses, source)
}
