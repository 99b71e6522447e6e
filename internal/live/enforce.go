package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// workers is more than one so that a slow admission webhook holds up only its own object.
const workers = 4

// Log takes the news of Enforce, from several goroutines.
type Log interface {
	Note(string)
	Done(Outcome)
	Warn(problem.List)
	Fail(problem.List)
}

// enforcer keeps the targets patched.
type enforcer struct {
	*binding
	client  *cluster.Client
	log     Log
	queue   workqueue.TypedRateLimitingInterface[cluster.Ref]
	watches []*cluster.Watch
	lookups *lookups

	mutex   sync.Mutex
	records map[cluster.Ref]*record
}

// record is what is remembered of a target. The queue gives a target to one worker at a time.
type record struct {
	backoff
	// failure and warnings are the last that were logged, so as not to repeat them.
	failure, warnings string
	// written is the object as the last write left it, and left what the server would not take.
	written uint64
	left    *tree.Node
}

// Enforce patches each target now and whenever it needs it again, until ctx
// ends. It returns an error only if it cannot start.
func (c Config) Enforce(ctx context.Context, client *cluster.Client, log Log) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	e := &enforcer{client: client, log: log, records: map[cluster.Ref]*record{}}
	e.queue = workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[cluster.Ref](time.Second, longestPause))
	context.AfterFunc(running, e.queue.ShutDown)
	if err := e.start(running, c); err != nil && ctx.Err() == nil {
		return err
	}
	var group sync.WaitGroup
	for range workers {
		group.Go(func() { e.work(running) })
	}
	group.Wait()
	return nil
}

func (e *enforcer) start(ctx context.Context, c Config) (err error) {
	if e.binding, err = c.connect(ctx, e.client); err != nil {
		return err
	}
	link := &link{log: e.log}
	e.lookups = newLookups(e.client, link, e.queue.Add)
	err = e.eachQuery(func(q cluster.Query) error {
		watch, err := e.client.Watch(ctx, q, cluster.Watcher{Keep: e.isTarget, Changed: e.queue.Add, Failed: link.watcher(ctx)})
		e.watches = append(e.watches, watch)
		return err
	})
	if err != nil {
		return err
	}
	e.log.Note("watching " + problem.Count(e.review(ctx), "object"))
	return nil
}

// review warns of what shows only in all targets together, and counts them.
func (e *enforcer) review(ctx context.Context) int {
	var objects []cluster.Object
	seen := map[cluster.Ref]bool{}
	for _, watch := range e.watches {
		for _, object := range watch.Objects() {
			if !seen[object.Ref] {
				seen[object.Ref], objects = true, append(objects, object)
			}
		}
	}
	_, err := e.Engine.Apply(nodesOf(objects), e.newFinder(direct(ctx, e.client)).options())
	problems := slices.DeleteFunc(problem.All(err), func(p *problem.Error) bool {
		wide := slices.ContainsFunc(e.scopes, func(s scope) bool { return s.Source == p.Source && !s.isOne() })
		return p.Resource != (problem.Resource{}) && (!wide || p.Class != problem.Missing)
	})
	e.log.Warn(slices.Concat(e.skipped, e.rewordAbsences(problems, objects, nil)))
	return len(objects)
}

func (e *enforcer) work(ctx context.Context) {
	for {
		ref, closed := e.queue.Get()
		if closed || ctx.Err() != nil {
			return
		}
		e.visit(ctx, ref)
		e.queue.Done(ref)
	}
}

func (e *enforcer) visit(ctx context.Context, ref cluster.Ref) {
	object := cluster.Object{Ref: ref}
	for _, watch := range e.watches {
		if object.Node == nil {
			object.Node = watch.Get(ref)
		}
	}
	if object.Node == nil {
		e.forget(ref)
		return
	}
	r := e.record(ref)
	switch err := e.restore(ctx, object, r); {
	case err == nil:
		r.failure = ""
		e.queue.Forget(ref)
	case ctx.Err() == nil:
		if err.Error() != r.failure {
			e.log.Fail(problem.All(err))
		}
		r.failure = err.Error()
		e.queue.AddRateLimited(ref)
	}
}

func (e *enforcer) record(ref cluster.Ref) *record {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.records[ref] == nil {
		e.records[ref] = &record{}
	}
	return e.records[ref]
}

// forget drops what is known of an object that is gone, but not while its
// owner may be fighting by making it anew.
func (e *enforcer) forget(ref cluster.Ref) {
	e.queue.Forget(ref)
	e.lookups.depend(ref, nil)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if r := e.records[ref]; r != nil && time.Since(r.wrote) < quietPeriod {
		r.failure = ""
		e.queue.AddAfter(ref, quietPeriod)
	} else {
		delete(e.records, ref)
	}
}

func (e *enforcer) restore(ctx context.Context, object cluster.Object, r *record) error {
	var read []cluster.Ref
	defer func() { e.lookups.depend(object.Ref, read) }()
	f := e.newFinder(func(ref cluster.Ref) (*tree.Node, error) {
		read = append(read, ref)
		return e.lookups.get(ctx, object.Ref, ref)
	})
	change, warnings, err := f.planOne(object)
	untouched := tree.Hash(visible(object.Node)) == r.written
	switch {
	case err != nil && untouched && r.warnings != "":
		return nil // An entry fails on its own result, as the warning said.
	case err != nil:
		return err
	case change.IsEmpty() || untouched && tree.Equal(change.patch, r.left):
		return nil
	}
	if wait, news := r.needed(time.Now()); wait > 0 {
		if news && r.pause >= 4*firstPause {
			e.log.Warn(problem.List{change.about(problem.New("its owner keeps undoing the patch; the next write comes %s after the last", r.pause))})
		}
		e.queue.AddAfter(object.Ref, wait)
		return nil
	}
	if warnings.Error() != r.warnings {
		e.log.Warn(warnings)
	}
	r.warnings = warnings.Error()
	outcome, err := f.write(ctx, e.client, change, false)
	if err != nil {
		return err
	}
	if outcome.stored != nil {
		r.written, r.left = tree.Hash(outcome.stored), outcome.left
		r.sent(time.Now())
		e.log.Done(outcome)
	}
	return nil
}
