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

// misses returns the errors that show only when the objects are taken for all the targets.
func (e *enforcer) misses(ctx context.Context, objects []cluster.Object) problem.List {
	f := e.newFinder(direct(ctx, e.client))
	all := f.misfits(objects)
	if len(all) == 0 {
		return nil
	}
	options := f.options()
	options.Partial = true
	_, _, err := f.run(objects, options)
	return withoutEntriesOf(all, problem.All(err))
}

// warnAtStart logs the misses that checkFit will not bring up.
func (e *enforcer) warnAtStart(ctx context.Context, objects []cluster.Object) {
	misses := slices.DeleteFunc(e.misses(ctx, objects), func(p *problem.Error) bool {
		s := e.scopeOf(p)
		return !isAbsence(p) && (s.isOne() || s.Options.Strict)
	})
	e.log.Warn(slices.Concat(e.skipped, e.rewordAbsences(misses, objects, nil)))
}

// checkFit returns an error if a selector finds nothing in an object, and the
// object is its entry's only target or the entry is strict and fits no other.
func (e *enforcer) checkFit(ctx context.Context, f *finder, object cluster.Object) error {
	mustFit := func(s scope) bool { return (s.isOne() || s.Options.Strict) && s.fits(object.Node) }
	if !slices.ContainsFunc(e.scopes, mustFit) {
		return nil
	}
	misses := f.misfitsAlone(object)
	var own problem.List
	isHeldBack := false
	for _, s := range e.scopes {
		switch {
		case !mustFit(s):
		case !hasEntry(misses, s.Source):
			e.review.fitted(s.Source)
		case s.isOne():
			own = append(own, slices.DeleteFunc(slices.Clone(misses), func(p *problem.Error) bool { return p.Source != s.Source || isAbsence(p) })...)
		case e.fitsNowhere(ctx, s.Source):
			isHeldBack = true
		}
	}
	if isHeldBack && len(own) == 0 {
		return errReviewed
	}
	return own.Err()
}

// fitted forgets an entry's errors, so that they are logged again if they come back.
func (r *review) fitted(source string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.misses = slices.DeleteFunc(r.misses, func(p *problem.Error) bool { return p.Source == source })
}

// fitsNowhere reports whether a strict entry fails on all targets together, and logs that once.
func (e *enforcer) fitsNowhere(ctx context.Context, source string) bool {
	r := &e.review
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if wasCurrent := r.isCurrent.Swap(true); !wasCurrent {
		misses := slices.DeleteFunc(e.misses(ctx, e.targets()), func(p *problem.Error) bool {
			s := e.scopeOf(p)
			return isAbsence(p) || s.isOne() || !s.Options.Strict
		})
		e.log.Fail(withoutEntriesOf(misses, r.misses))
		r.misses = misses
	}
	return hasEntry(r.misses, source)
}
