// Package upgrade tells what an upgrade means for a config.
//
// [Renders] are the old and the new version of some manifests, and know where a value of
// one is in the other. A [Run] of a config on one render has the [Place] of all that each
// entry writes. [Review] compares two runs and reports, and package mend repairs.
package upgrade

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Renders are two versions of some manifests. They are not safe for concurrent use.
type Renders struct {
	Old, New *Render
	// changes and nameFields keep what takes a pass over a whole value.
	changes    map[[2]*view.Node]*delta.Change
	nameFields map[*view.Node][]string
}

// Render is one of the two versions.
type Render struct {
	*delta.Side
	// All has the resources in the order of the input.
	All  []*Resource
	byID map[identity]*Resource
	// documents lets the runs and the views parse each embedded document once.
	documents *parsed.Documents
	// err is the first fault in a resource that was opened.
	err error
}

// identity tells a resource from the others of its render.
type identity struct {
	kube.ID
	generateName string
}

func identify(id kube.ID, root *tree.Node) identity {
	if id.Name != "" {
		return identity{ID: id}
	}
	return identity{id, root.Get("metadata", "generateName").Text()}
}

// find returns a resource of the render by its identity. Only one without a name needs its root for that.
func (r *Render) find(id kube.ID, root *tree.Node) *Resource { return r.byID[identify(id, root)] }

// Resource is one resource of a render.
type Resource struct {
	*delta.Resource
	// Other is its version in the other render, or nil.
	Other  *Resource
	render *Render
	open   func() (*tree.Node, error)
	root   *view.Node
}

// IsUnchanged reports whether the other render has the resource in the very same text.
func (r *Resource) IsUnchanged() bool {
	return r.Other != nil && delta.Pair{Old: r.Resource, New: r.Other.Resource}.SameText()
}

// Pair pairs the resources of two sides.
func Pair(before, after *delta.Side) (*Renders, error) {
	pairs, err := delta.Resources(before, after)
	if err != nil {
		return nil, err
	}
	resources := map[*delta.Resource]*Resource{}
	documents := &parsed.Documents{Shares: true}
	r := &Renders{
		Old: newRender(before, documents, resources), New: newRender(after, documents, resources),
		changes: map[[2]*view.Node]*delta.Change{}, nameFields: map[*view.Node][]string{},
	}
	for _, pair := range pairs {
		if old, now := resources[pair.Old], resources[pair.New]; old != nil && now != nil {
			old.Other = now
			now.Other = old
		}
	}
	return r, nil
}

func newRender(side *delta.Side, documents *parsed.Documents, resources map[*delta.Resource]*Resource) *Render {
	render := &Render{Side: side, documents: documents, byID: map[identity]*Resource{}}
	for _, one := range side.Resources {
		resource := &Resource{Resource: one, render: render, open: sync.OnceValues(one.Open)}
		render.All = append(render.All, resource)
		var root *tree.Node
		if one.ID.Name == "" {
			root = resource.Root().Stored()
		}
		render.byID[identify(one.ID, root)] = resource
		resources[one] = resource
	}
	return render
}

// Err returns the first fault in a resource that was opened. Such a resource reads as
// missing, so no result counts until this has been asked.
func (r *Renders) Err() error { return cmp.Or(r.Old.err, r.New.err) }

// Root returns the resource as users see it. It is nil for nil, and if the text does not parse.
func (r *Resource) Root() *view.Node {
	if r == nil {
		return nil
	}
	if r.root == nil {
		root, err := r.open()
		if err != nil {
			r.render.err = cmp.Or(r.render.err, err)
			return nil
		}
		r.root = view.OfParsed(kube.Hide(root), r.render.documents)
	}
	return r.root
}

// Compare is [delta.Compare], which it calls once for each two values.
func (r *Renders) Compare(from, to *view.Node) *delta.Change {
	key := [2]*view.Node{from, to}
	if r.changes[key] == nil {
		r.changes[key] = delta.Compare(from, to)
	}
	return r.changes[key]
}

// Way is the values that lead from the root of a resource down to one of them, with both ends.
// The root of a document follows its string.
type Way []*view.Node

// WayTo returns the way to a value.
func WayTo(end *view.Node) Way {
	var way Way
	for at := end; at != nil; at = at.Parent() {
		way = append(way, at)
	}
	slices.Reverse(way)
	return way
}

// End returns the value that the way leads to.
func (w Way) End() *view.Node { return w[len(w)-1] }

// Follow returns the versions in the other render of the values on the way to a place. It
// works in both directions. The result is shorter than the way if one of them has none.
func (r *Renders) Follow(place *Place) Way {
	var versions Way
	at := place.Resource.Other.Root()
	for _, node := range place.Way {
		if len(versions) > 0 {
			at = r.Child(node, at, place.NameOf(node))
		}
		if at == nil {
			break
		}
		versions = append(versions, at)
	}
	return versions
}

// Child returns the other version of a value, given that of its parent, or nil if it has none.
// Name is what an entry calls the value, if that is an item which it picks by a name.
func (r *Renders) Child(node, parent *view.Node, name []selector.Field) *view.Node {
	if node.IsDocumentRoot() {
		toString := node.Path()
		root, _ := parent.DocumentAs(toString[len(toString)-1].Opens)
		return root
	}
	if !node.IsItem() && parent.Kind() != tree.List {
		return parent.Get(node.Key())
	}
	if len(name) > 0 && parent.Item(0) != nil {
		if item, rest := parent.Find(selector.Path{selector.ItemStep(-1, name...)}); len(rest) == 0 {
			return plain(item)
		}
	}
	if value := valueOfSameFlag(node, parent); value != nil && len(name) == 0 {
		return value
	}
	step := selector.KeyStep(node.Key())
	if node.IsItem() {
		step = selector.ItemStep(node.Index())
	}
	last, rest := r.Compare(node.Parent(), parent).Follow(selector.Path{step})
	if len(rest) > 0 || last.New == nil || node.IsItem() && !r.isSameItem(node, last.New, name) {
		return nil
	}
	return plain(last.New)
}

func isFlag(item *view.Node) bool {
	text := item.Value().Text()
	return len(text) > 1 && text[0] == '-' && !unicode.IsDigit(rune(text[1]))
}

// FlagBefore returns the flag whose value an item is, as 80 is in [--port, 80], or "".
func FlagBefore(item *view.Node) string {
	if !item.IsItem() || item.Index() == 0 || !item.Kind().IsScalar() || isFlag(item) {
		return ""
	}
	if before := item.Parent().Item(item.Index() - 1); isFlag(before) && !strings.Contains(before.Value().Text(), "=") {
		return before.Value().Text()
	}
	return ""
}

// valueOfSameFlag returns the item of another list that follows the same flag as the given one, if each list has one such.
func valueOfSameFlag(item, list *view.Node) *view.Node {
	flag := FlagBefore(item)
	if flag == "" {
		return nil
	}
	valuesIn := func(list *view.Node) []*view.Node {
		return slices.DeleteFunc(slices.Clone(list.Items()), func(one *view.Node) bool { return FlagBefore(one) != flag })
	}
	if values := valuesIn(list); len(values) == 1 && len(valuesIn(item.Parent())) == 1 {
		return values[0]
	}
	return nil
}

// isSameItem reports whether two items that delta has paired are surely one. Delta also
// pairs by likeness, which is good for a diff, but may take one item for another.
func (r *Renders) isSameItem(item, other *view.Node, name []selector.Field) bool {
	if field := r.NameField(item); field != nil && view.NameIn(item.Value(), field) != "" {
		return view.NameIn(item.Value(), field) == view.NameIn(other.Value(), field)
	}
	if view.FlagOf(item.Value().Text()) != "" {
		return r.ItemName(item) == r.ItemName(other)
	}
	if tree.Equal(item.Value(), other.Value()) {
		return true
	}
	isLost := func(field selector.Field) bool { return !slices.Contains(field.TextsIn(other.Stored()), field.Value) }
	return !slices.ContainsFunc(name, isLost) && !isFlag(item) && !isFlag(other) && FlagBefore(item) == FlagBefore(other)
}

// ItemName returns the text that an item goes by, or "". It may be secret.
func (r *Renders) ItemName(item *view.Node) string {
	if item.Kind().IsScalar() {
		return cmp.Or(view.FlagOf(item.Value().Text()), view.NameIn(item.Value(), nil))
	}
	if field := r.NameField(item); field != nil {
		return view.NameIn(item.Value(), field)
	}
	return ""
}

// NameField returns the field that names an item, or nil.
func (r *Renders) NameField(item *view.Node) []string {
	list := item.Parent()
	field, isKnown := r.nameFields[list]
	if !isKnown {
		field = list.NameField()
		r.nameFields[list] = field
	}
	return field
}

// plain returns the node that a path leads to, where a view has two for one value. A name that
// may stand several times, and stands once, is its own only item, but a labelled block goes by its item.
func plain(node *view.Node) *view.Node {
	if node.IsItem() && node.Parent().Kind() != tree.List && node.Parent().Stored() == node.Stored() {
		return node.Parent()
	}
	return node
}
