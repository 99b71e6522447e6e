package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// workers is more than one so that a slow admission webhook holds up only its own object.
const workers = 4

// Log takes what Enforce has to say, from several goroutines.
type Log interface {
	Report
	Note(string)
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
	review  review

	mutex   sync.Mutex
	records map[cluster.Ref]*record
}

// record is what is remembered of a target. The queue gives a target to one worker at a time.
type record struct {
	backoff
	// failure is the last one that was logged, so as not to repeat it.
	failure string
	warned  news
	// written is the hash of the object as the last write left it. left is what
	// the config would make of that object, if the server would not store it so.
	written uint64
	left    *tree.Node
	// failsAgain means that an entry is known to fail on that object.
	failsAgain bool
}

// Enforce patches each target now and whenever it needs it again, until ctx
// ends. It returns an error only if it cannot start.
func (c Config) Enforce(ctx context.Context, client *cluster.Client, log Log) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	e := &enforcer{client: client, log: log, records: map[cluster.Ref]*record{}}
	e.review.witnesses = map[string]cluster.Ref{}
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

func (e *enforcer) start(ctx context.Context, c Config) error {
	b, err := c.connect(ctx, e.client)
	if err != nil {
		return err
	}
	e.binding = b
	if err := e.checkDefinitions(ctx); err != nil {
		return err
	}
	link := &link{log: e.log}
	e.lookups = newLookups(e.client, link, e.changed)
	err = e.eachQuery(func(q cluster.Query) error {
		watch, err := e.client.Watch(ctx, q, cluster.Watcher{Keep: e.isTarget, Changed: e.changed, Failed: link.watcher(ctx)})
		e.watches = append(e.watches, watch)
		return err
	})
	if err != nil {
		return err
	}
	objects := e.targets()
	e.warnAtStart(ctx, objects)
	e.log.Note("watching " + problem.Count(len(objects), "object"))
	return nil
}

// checkDefinitions fails if inferKeys may not read what it will need, even if it has no target yet.
func (e *enforcer) checkDefinitions(ctx context.Context) error {
	f := e.newFinder(direct(ctx, e.client))
	for _, s := range e.scopes {
		if ref, ok := s.definition(); ok && s.InfersKeys {
			if _, err := f.readForKeys(ref); err != nil {
				return s.about(err)
			}
		}
	}
	return nil
}

// changed queues a target, because it or something that it reads has changed.
func (e *enforcer) changed(ref cluster.Ref) {
	e.review.isCurrent.Store(false)
	e.queue.Add(ref)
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

// watched returns a target as last seen. Its Node is nil if it is gone.
func (e *enforcer) watched(ref cluster.Ref) cluster.Object {
	for _, watch := range e.watches {
		if object := watch.Get(ref); object.Node != nil {
			return object
		}
	}
	return cluster.Object{}
}

func (e *enforcer) visit(ctx context.Context, ref cluster.Ref) {
	object := e.watched(ref)
	if object.Node == nil {
		e.forget(ref)
		return
	}
	r := e.record(ref)
	switch err := e.restore(ctx, object, r); {
	case err == nil:
		r.failure = ""
		e.queue.Forget(ref)
	case errors.Is(err, cluster.ErrConflict), errors.Is(err, errReviewed):
		// After a conflict the watch brings the newer object, which queues it sooner.
		e.queue.AddRateLimited(ref)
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
		e.records[ref] = &record{warned: news{}}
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
	isUntouched := tree.Hash(visible(object.Node)) == r.written
	plan, err := f.planOne(object)
	if err == nil {
		err = e.checkFit(ctx, object, plan.misses)
	}
	if err != nil && isUntouched && r.failsAgain {
		return nil // An entry fails on its own result, as the warning said.
	}
	if err != nil {
		return err
	}
	e.log.Warn(r.warned.filter(plan.Warnings))
	change := plan.Changes[0]
	if change.IsEmpty() || isUntouched && tree.Equal(change.After, r.left) {
		return nil
	}
	wait, isFirst := r.needed(time.Now())
	if wait > 0 {
		if isFirst && r.pause >= 4*firstPause {
			e.log.Warn(problem.List{change.about(problem.New("its owner keeps undoing the patch; the next write comes %s after the last", problem.Fixed(r.pause.String())))})
		}
		e.queue.AddAfter(object.Ref, wait)
		return nil
	}
	sent, err := f.send(ctx, e.client, change, false)
	if err != nil {
		return err
	}
	r.written = tree.Hash(visible(sent.stored.Node))
	r.left = sent.left
	r.failsAgain = plan.failsAgain
	r.sent(time.Now())
	e.log.Done(sent.Outcome)
	e.log.Warn(r.warned.filter(sent.warnings))
	return nil
}
