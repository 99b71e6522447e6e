package cluster

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
)

const pageSize = 500

// held is an item of a list or of an informer's store. Its object has a Node only
// if it is wanted, so that the others cost no more memory than their names.
type held struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	object Object
}

// DeepCopyObject need not copy the object, which never changes.
func (h *held) DeepCopyObject() runtime.Object {
	other := *h
	return &other
}

func hold(kind Kind, item *unstructured.Unstructured, keep func(*tree.Node) bool) (*held, error) {
	h := &held{ObjectMeta: metav1.ObjectMeta{Namespace: item.GetNamespace(), Name: item.GetName(), ResourceVersion: item.GetResourceVersion()}}
	object, err := toObject(kind, item)
	if err == nil && keep(object.Node) {
		h.object = object
	}
	return h, err
}

// list returns all objects of a query as one list of held items. It asks for a
// page at a time. If the continue token expires between two pages, the pager
// asks again for everything at once, so the limit must be the one that it gives.
func (c *Client) list(ctx context.Context, q Query, keep func(*tree.Node) bool) (runtime.Object, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := c.at(q.Ref).List(ctx, options)
		if err != nil {
			return nil, err
		}
		list := &internalversion.List{ListMeta: metav1.ListMeta{ResourceVersion: page.GetResourceVersion(), Continue: page.GetContinue()}}
		for _, item := range page.Items {
			h, err := hold(q.Kind, &item, keep)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, h)
		}
		return list, nil
	})
	list, _, err := pages.List(ctx, q.narrow(metav1.ListOptions{Limit: pageSize}))
	return list, err
}

// Read returns the objects of a query that keep wants.
func (c *Client) Read(ctx context.Context, q Query, keep func(*tree.Node) bool) ([]Object, error) {
	if q.IsOne() {
		object, err := c.Get(ctx, q.Ref)
		if object.Node == nil || !keep(object.Node) {
			return nil, err
		}
		return []Object{object}, nil
	}
	list, err := c.list(ctx, q, keep)
	if err != nil {
		return nil, c.refusal("list", err)
	}
	items, err := meta.ExtractList(list)
	return wanted(items), err
}

// wanted returns the objects that some held items have kept.
func wanted[Item any](items []Item) []Object {
	var objects []Object
	for _, item := range items {
		if h, ok := any(item).(*held); ok && h.object.Node != nil {
			objects = append(objects, h.object)
		}
	}
	return objects
}

// Neighbours returns the metadata of one page of objects of the query's kind and
// namespace, to suggest them. It returns none if they cannot be listed.
func (c *Client) Neighbours(ctx context.Context, q Query) []*kube.Candidate {
	page, err := c.metadata.Resource(q.Kind.resource()).Namespace(q.Namespace).List(ctx, metav1.ListOptions{Limit: pageSize})
	if err != nil {
		return nil
	}
	var candidates []*kube.Candidate
	for _, item := range page.Items {
		item.ManagedFields = nil
		if root, err := ToTree(item); err == nil {
			candidates = append(candidates, &kube.Candidate{ID: Ref{q.Kind, item.Namespace, item.Name}.ID(), Root: root})
		}
	}
	return candidates
}
