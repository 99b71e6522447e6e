package cluster

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Watcher is told what a watch sees.
type Watcher struct {
	// Keep picks the objects to hold. Of the others only the name is held.
	Keep func(*tree.Node) bool
	// Changed is told of each object that comes, changes or goes.
	Changed func(Ref)
	// Failed is told of each request that fails, and with nil of each watch that starts.
	Failed func(error)
}

// Watch is an informer of one query.
type Watch struct {
	client   *Client
	query    Query
	watcher  Watcher
	informer cache.SharedIndexInformer
	once     sync.Once
	started  chan error
}

// Watch starts to watch, until ctx ends. It returns once the objects are listed
// and the watch is open, or with the first error. After that it keeps trying.
func (c *Client) Watch(ctx context.Context, q Query, watcher Watcher) (*Watch, error) {
	w := &Watch{client: c, query: q, watcher: watcher, started: make(chan error, 1)}
	source := cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{ListWithContextFunc: w.list, WatchFuncWithContext: w.watch}, w)
	w.informer = cache.NewSharedIndexInformer(source, &unstructured.Unstructured{}, 0, nil)
	if err := w.informer.SetTransform(w.transform); err != nil {
		return nil, err
	}
	changed := func(object any) {
		if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
			watcher.Changed(Ref{q.Kind, name.Namespace, name.Name})
		}
	}
	handler, err := w.informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: changed, UpdateFunc: func(_, object any) { changed(object) }, DeleteFunc: changed,
	})
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		w.informer.RunWithContext(running)
	}()
	select {
	case err = <-w.started:
	case <-ctx.Done():
	}
	if err == nil && !cache.WaitFor(ctx, "", handler.HasSyncedChecker()) {
		err = ctx.Err()
	}
	if err != nil {
		stop()
		return nil, err
	}
	return w, nil
}

// IsWatchListSemanticsUnSupported keeps the informer to paged lists, which every server has.
func (*Watch) IsWatchListSemanticsUnSupported() bool { return true }

// report gives the first outcome to Watch's caller, and the later ones to the watcher.
func (w *Watch) report(request string, err error) {
	if apierrors.IsResourceExpired(err) || apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge) {
		return // The informer starts afresh.
	}
	if err != nil {
		err = w.client.refusal(request, err)
	}
	isFirst := false
	w.once.Do(func() {
		isFirst = true
		w.started <- err
	})
	if !isFirst {
		w.watcher.Failed(err)
	}
}

// list gives the informer one whole list, whatever it asks for. With its own
// options, which may have a resource version, the server would send no pages.
func (w *Watch) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	list, err := w.client.list(ctx, w.query, w.watcher.Keep)
	if err != nil {
		w.report("list", err)
	}
	return list, err
}

func (w *Watch) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	events, err := w.client.at(w.query.Ref).Watch(ctx, w.query.narrow(options))
	w.report("watch", err)
	return events, err
}

func (w *Watch) transform(object any) (any, error) {
	if whole, ok := object.(*unstructured.Unstructured); ok {
		return hold(w.query.Kind, whole, w.watcher.Keep)
	}
	return object, nil
}

// Get returns an object as last seen. Its Node is nil if the watch does not hold it.
func (w *Watch) Get(ref Ref) Object {
	item, _, _ := w.informer.GetStore().GetByKey(cache.NewObjectName(ref.Namespace, ref.Name).String())
	if h, ok := item.(*held); ok && ref.Kind == w.query.Kind {
		return h.object
	}
	return Object{}
}

// Objects returns all that the watch holds, in no order.
func (w *Watch) Objects() []Object { return wanted(w.informer.GetStore().List()) }
