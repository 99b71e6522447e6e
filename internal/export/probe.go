package export

import (
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/view"
)

// A JSON 6902 test cannot search a list, but a strategic patch can. So the patch of [presence]
// is given a copy of upstream's lists, and names each item that the export adds:
//
//	env: [{name: PROXY}]
//
// kustomize makes that the first item of the list, unless upstream has gained a PROXY, with
// which it then merges. The next patch tests for the bare name, and drops the copy.

// probe is a part of that strategic patch: a mapping, a keyed list, or an item of one.
type probe struct {
	// old is upstream's version of the part. It is nil for a new item.
	old *view.Node
	// name is the merge key of an item, with its value.
	name  *tree.Node
	parts []*probe
}

// probeOf returns the probe for the items that the operations add to the keyed lists of a built-in kind.
func probeOf(id kube.ID, root *view.Node, operations []delta.Operation) *probe {
	whole := &probe{old: root}
	if !id.IsBuiltIn() {
		return whole
	}
	parts := map[*view.Node]*probe{root: whole}
	var partFor func(old *view.Node) *probe
	partFor = func(old *view.Node) *probe {
		if parts[old] == nil {
			parts[old] = &probe{old: old}
			if old.IsItem() {
				parts[old].name = nameIn(old.Parent(), old.Stored())
			}
			holder := partFor(old.Parent())
			holder.parts = append(holder.parts, parts[old])
		}
		return parts[old]
	}
	names := map[*view.Node]map[string]bool{}
	for _, operation := range operations {
		list := operation.Holder
		if operation.Op != "add" || list.Kind() != tree.List {
			continue
		}
		if _, isKnown := names[list]; !isKnown {
			names[list] = takenNames(list)
		}
		name := nameIn(list, operation.New.Stored())
		if taken := names[list]; taken != nil && name != nil && !taken[name.Child(0).Value.Text()] {
			taken[name.Child(0).Value.Text()] = true
			part := partFor(list)
			part.parts = append(part.parts, &probe{name: name})
		}
	}
	whole.parts = slices.DeleteFunc(whole.parts, func(field *probe) bool { return !canMerge(field.old) })
	return whole
}

// nameIn returns a mapping with only the field by which a list merges an item, or nil if there is none.
func nameIn(list *view.Node, item *tree.Node) *tree.Node {
	key := delta.MergeKeyOf(list)
	if len(key) != 1 || view.NameIn(item, key) == "" {
		return nil
	}
	return tree.NewMapping().Set(key[0], item.Get(key...))
}

// takenNames returns the names of a list's items, or nil if a strategic patch cannot lead to the list.
func takenNames(list *view.Node) map[string]bool {
	for at := list; at.Parent() != nil; at = at.Parent() {
		isResourcesMetadata := at.Key() == "metadata" && at.Parent().Parent() == nil // It cannot be set aside.
		if isResourcesMetadata || at.Kind() == tree.List && delta.MergeKeyOf(at) == nil || at.IsItem() && hasNamesake(at) {
			return nil
		}
	}
	names := map[string]bool{}
	for _, item := range list.Stored().All() {
		names[view.NameIn(item.Value, delta.MergeKeyOf(list))] = true
	}
	return names
}

func hasNamesake(item *view.Node) bool {
	key := delta.MergeKeyOf(item.Parent())
	return slices.ContainsFunc(item.Parent().Items(), func(other *view.Node) bool {
		return other != item && view.NameIn(other.Stored(), key) == view.NameIn(item.Stored(), key)
	})
}

// canMerge reports whether each item of each keyed list in a value has its key. Otherwise kustomize fails, or drops items.
func canMerge(value *view.Node) bool {
	if !holdsList(value.Stored()) {
		return true
	}
	isKeyed := value.Kind() == tree.List && delta.MergeKeyOf(value) != nil
	for child := range value.Children() {
		if isKeyed && nameIn(value, child.Stored()) == nil || !canMerge(child) {
			return false
		}
	}
	return true
}

// fields returns the top-level fields that the probe looks into.
func (p *probe) fields() []string {
	var keys []string
	for _, part := range p.parts {
		keys = append(keys, part.old.Key())
	}
	return keys
}

// addTo returns a mapping of a strategic patch with the probe's parts.
func (p *probe) addTo(mapping *tree.Node) *tree.Node {
	for _, part := range p.parts {
		mapping = mapping.Set(part.old.Key(), part.patch())
	}
	return mapping
}

func (p *probe) patch() *tree.Node {
	if p.old.Kind() != tree.List {
		return p.addTo(p.name)
	}
	items := make([]*tree.Node, len(p.parts))
	for i, part := range p.parts {
		items[i] = part.patch()
	}
	return tree.NewList(items...)
}

// guards returns what must hold after the strategic patch, whose items come first in each list.
func (p *probe) guards(pointer string) guards {
	if p.old == nil {
		return guards{{pointer, view.Raw(p.name)}}
	}
	var all guards
	for i, part := range p.parts {
		token := strconv.Itoa(i)
		if p.old.Kind() != tree.List {
			token = patch.EscapeToken(part.old.Key())
		}
		all = append(all, part.guards(pointer+"/"+token)...)
	}
	return all
}
