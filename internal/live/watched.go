package live

import (
	"context"
	"slices"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// lookups watches each object and definition that a plan reads for as long as a
// target depends on it, and queues those targets when it changes.
type lookups struct {
	client *cluster.Client
	link   *link
	queue  func(cluster.Ref)

	mutex   sync.Mutex
	sources map[cluster.Ref]*source
}

// source is one object that lookup reads.
type source struct {
	readers map[cluster.Ref]bool
	watch   func() (*cluster.Watch, error)
	stop    context.CancelFunc
}

func newLookups(client *cluster.Client, link *link, queue func(cluster.Ref)) *lookups {
	return &lookups{client: client, link: link, queue: queue, sources: map[cluster.Ref]*source{}}
}

// get returns an object as last seen, for the target that is reader.
func (l *lookups) get(ctx context.Context, reader, ref cluster.Ref) (*tree.Node, error) {
	l.mutex.Lock()
	s := l.sources[ref]
	if s == nil {
		s = l.newSource(ctx, ref)
		l.sources[ref] = s
	}
	s.readers[reader] = true
	l.mutex.Unlock()

	watch, err := s.watch()
	if err == nil {
		return watch.Get(ref).Node, nil
	}
	s.stop()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.sources[ref] == s {
		delete(l.sources, ref) // The reader's next attempt starts another.
	}
	return nil, err
}

func (l *lookups) newSource(ctx context.Context, ref cluster.Ref) *source {
	ctx, stop := context.WithCancel(ctx)
	s := &source{readers: map[cluster.Ref]bool{}, stop: stop}
	s.watch = sync.OnceValues(func() (*cluster.Watch, error) {
		return l.client.Watch(ctx, cluster.Query{Ref: ref}, cluster.Watcher{
			Keep: func(*tree.Node) bool { return true }, Failed: l.link.watcher(ctx),
			Changed: func(cluster.Ref) {
				l.mutex.Lock()
				defer l.mutex.Unlock()
				for reader := range s.readers {
					l.queue(reader)
				}
			},
		})
	})
	return s
}

// depend notes that a target now reads only these objects.
func (l *lookups) depend(reader cluster.Ref, read []cluster.Ref) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for ref, s := range l.sources {
		if !slices.Contains(read, ref) {
			delete(s.readers, reader)
		}
		if len(s.readers) == 0 {
			s.stop()
			delete(l.sources, ref)
		}
	}
}

// link logs when watches fail and when they are back, once for all of them.
type link struct {
	log Log

	mutex  sync.Mutex
	broken int
	said   string
}

// watcher returns what takes the outcomes of one watch, which lasts as long as ctx.
func (l *link) watcher(ctx context.Context) func(error) {
	broken := false
	report := func(err error) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		switch failing := err != nil && ctx.Err() == nil; {
		case failing:
			if !broken {
				broken = true
				l.broken++
			}
			if err.Error() != l.said {
				l.said = err.Error()
				l.log.Warn(problem.All(err))
			}
		case broken:
			broken = false
			l.broken--
			if l.broken == 0 && ctx.Err() == nil {
				l.said = ""
				l.log.Note("watching again")
			}
		}
	}
	context.AfterFunc(ctx, func() { report(nil) })
	return report
}
