package preview

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// lifted stands in a document for a string that is shown as a file of its own.
const lifted = "(shown separately)"

// masker makes the tree that is shown for one version of a value. It masks what is
// secret in either version, since an old value often holds the same password as a new one.
type masker struct {
	showSecrets bool
	ignored     Ignored
	// isChanged has the nodes of all changes, in both versions.
	isChanged map[*view.Node]bool
	// partners has the other version of each item of a changed list. It is nil for an item that has none.
	partners map[*view.Node]*view.Node
	// isLifted has the strings that are shown separately.
	isLifted map[*view.Node]bool
	// isHarmless has the values that hold nothing secret. Most of them stand in both versions, and are searched once.
	isHarmless map[keyedValue]bool
	// sawSecret means that the manifest of a Secret was masked.
	sawSecret bool
}

// keyedValue has the key too, since that may name the format of a string.
type keyedValue struct {
	key   string
	value *tree.Node
}

func newMasker(options Options) masker {
	return masker{
		showSecrets: options.ShowSecrets,
		isChanged:   map[*view.Node]bool{},
		partners:    map[*view.Node]*view.Node{},
		isHarmless:  map[keyedValue]bool{},
		isLifted:    map[*view.Node]bool{},
	}
}

// Value returns a node's value as it may be shown. It is masked if it is secret, or if one
// of the other versions of it is. A missing node gives nil.
func (o Options) Value(n *view.Node, others ...*view.Node) *tree.Node {
	m := newMasker(o)
	floor := tree.Public
	for _, other := range others {
		floor = max(floor, m.secrecyWithin(other))
	}
	return m.value(n, nil, floor, "")
}

// note learns of a change and of all below it.
func (m *masker) note(c *delta.Change) {
	m.isChanged[c.Old] = true
	m.isChanged[c.New] = true
	if c.Kind == delta.InList {
		for _, item := range c.Old.Items() {
			m.partners[item] = nil
		}
		for j, i := range c.Source {
			m.partners[c.New.Item(j)] = c.Old.Item(i)
			m.partners[c.Old.Item(i)] = c.New.Item(j)
		}
	}
	for _, child := range c.Children {
		m.note(child)
	}
}

func (m *masker) secrecy(n, other *view.Node) tree.Secrecy {
	if m.showSecrets {
		return tree.Public
	}
	return max(n.Secrecy(), other.Secrecy())
}

func (m *masker) secrecyWithin(n *view.Node) tree.Secrecy {
	if m.showSecrets || n == nil {
		return tree.Public
	}
	value := keyedValue{n.Key(), n.Stored()}
	if m.isHarmless[value] {
		return n.Secrecy()
	}
	secrecy := n.SecrecyWithin()
	if secrecy == tree.Public && (value.value.Len() > 0 || view.HasLines(value.value.Text())) {
		m.isHarmless[value] = true
	}
	return secrecy
}

// secrecyAround returns the secrecy that a node without a partner takes from the other version of its parent.
// An item may have been replaced by any of the list's new items, so the marks of all of them count.
func (m *masker) secrecyAround(n, otherParent *view.Node) tree.Secrecy {
	if n.IsItem() && !m.showSecrets {
		return max(otherParent.Secrecy(), min(otherParent.Stored().SecrecyWithin(), tree.SecretValues))
	}
	return m.secrecy(otherParent, nil)
}

// pair is a node, along with what decides how it is shown.
type pair struct {
	node, other *view.Node
	// floor is the least secrecy of the node and of all below it.
	floor tree.Secrecy
	// when is "before" or "after", for the mask of a value that differs.
	when string
	// isWhole means that the node is below a value that was added, removed or replaced as a whole.
	isWhole bool
}

// value is tree for a value that stands alone, where a file can be shown decoded.
func (m *masker) value(n, other *view.Node, floor tree.Secrecy, when string) *tree.Node {
	shown := m.tree(pair{node: n, other: other, floor: floor, when: when})
	if n.IsFile() && shown == n.Stored() && !n.Content().Binary {
		return n.Value()
	}
	return shown
}

// tree returns what to show for a node. It is the stored value itself if that needs no change.
func (m *masker) tree(p pair) *tree.Node { return m.show(p, p.node.Stored()) }

// show also takes the stored value, because each of a Secret's two stores holds only a part of their node.
func (m *masker) show(p pair, stored *tree.Node) *tree.Node {
	n := p.node
	if n == nil {
		return nil
	}
	if p.other != nil && p.other.Kind() != n.Kind() && (n.Item(0) == nil || p.other.Item(0) == nil) {
		p.floor = max(p.floor, min(m.secrecyWithin(p.other), tree.SecretValues))
		p.other = nil
	}
	secrecy := max(p.floor, m.secrecy(n, p.other))
	p.isWhole = p.isWhole || m.isChanged[n] && p.other == nil
	switch {
	case m.isLifted[n]:
		return liftedString(p, secrecy)
	case stored.Kind() != tree.List && n.Item(0) != nil && (n.Kind() == tree.List || p.other.Kind() == tree.List):
		return m.onlyItem(p)
	case n.Kind().IsScalar():
		if secrecy > tree.Public || m.secrecyWithin(n) > tree.Public || m.isChanged[n] && m.secrecyWithin(p.other) > tree.Public {
			return p.mask()
		}
		return stored
	case secrecy == tree.Public && !m.isChanged[n] && !p.isWhole && !m.holdsSecret(p):
		return stored
	case secrecy == tree.SecretKeys && n.Kind() == tree.List:
		return p.mask()
	}
	m.sawSecret = m.sawSecret || secrecy > tree.Public && view.IsSecret(stored)
	return m.collection(p, stored, secrecy)
}

// onlyItem shows a name that stands once, and that is compared as a list of one.
func (m *masker) onlyItem(p pair) *tree.Node {
	item := m.below(p, p.node.Item(0))
	if m.leavesOut(item) {
		return nil
	}
	if shown := m.tree(item); shown != item.node.Stored() {
		return shown
	}
	return p.node.Stored()
}

func (m *masker) holdsSecret(p pair) bool {
	return !m.showSecrets && max(m.secrecyWithin(p.node), p.other.Stored().SecrecyWithin()) > tree.Public
}

// below returns the pair of a child.
func (m *masker) below(p pair, child *view.Node) pair {
	other, isPaired := m.partners[child]
	switch {
	case isPaired:
	case child.IsItem():
		other = p.other.Item(child.Index())
	default:
		other = p.other.Get(child.Key())
	}
	if other == nil && p.other != nil {
		p.floor = max(p.floor, m.secrecyAround(child, p.other))
	}
	p.node = child
	p.other = other
	return p
}

func (m *masker) collection(p pair, stored *tree.Node, secrecy tree.Secrecy) *tree.Node {
	var children []tree.Child
	if secrecy == tree.SecretKeys {
		children = append(children, tree.Child{Key: selector.MaskedKey, Value: p.mask()})
	}
	isAsStored := secrecy == tree.Public
	for i, child := range stored.All() {
		node := childOf(p.node, stored, i)
		below := p
		if node != nil {
			below = m.below(p, node)
		}
		var value *tree.Node
		switch {
		case secrecy == tree.SecretKeys && !m.namesResource(below):
		case node == nil:
			value = m.shadowed(child.Value, secrecy)
		case !m.leavesOut(below):
			value = m.show(below, child.Value)
		}
		isAsStored = isAsStored && value == child.Value
		isStray := secrecy > tree.Public && stored.Kind() == tree.Mapping && isStrayKey(node, stored, child)
		if value != nil {
			children = append(children, showChild(child, value, secrecy, isStray))
		}
	}
	switch {
	case isAsStored:
		return stored
	case secrecy > tree.Public: // A new node has neither the tag nor the comments of the original.
		return tree.New(tree.Spec{Kind: stored.Kind(), Children: children})
	}
	return stored.WithChildren(children)
}

// childOf returns the node of a stored child, or nil if another copy of its key counts.
func childOf(n *view.Node, stored *tree.Node, i int) *view.Node {
	if stored.Kind() == tree.List {
		return n.Item(i)
	}
	key := stored.Child(i).Key
	node := n.Get(key)
	if node != nil && node.Index() == i && node.Stored() == stored.Child(i).Value {
		return node
	}
	if _, isRepeated := stored.Find(key); isRepeated && slices.Max(stored.FindAll(key)) != i {
		return nil
	}
	if store, _ := node.Store(); stored != n.Stored() && stored != n.Parent().Stored().Get(store.Field) {
		return nil
	}
	return node
}

// shadowed returns what to show for a value that the view has no node for.
func (m *masker) shadowed(value *tree.Node, secrecy tree.Secrecy) *tree.Node {
	if secrecy > tree.Public || !m.showSecrets && (value.SecrecyWithin() > tree.Public || view.CarriesSecret(value)) {
		return tree.NewString(problem.Mask)
	}
	return value
}

func isStrayKey(node *view.Node, mapping *tree.Node, child tree.Child) bool {
	if node == nil {
		return problem.IsStrayKey(mapping, child)
	}
	return node.HasStrayKey()
}

// namesResource reports whether a child of a mapping whose keys are secret still shows, to name its resource.
func (m *masker) namesResource(p pair) bool {
	isMetadata := p.node.Key() == "metadata" && p.node.Parent().Parent() == nil
	return isMetadata || max(p.floor, m.secrecy(p.node, p.other)) == tree.Public
}

// leavesOut reports whether a node is ignored, and differs.
func (m *masker) leavesOut(p pair) bool {
	if p.other == nil {
		return m.ignored.hidesAll(p.node)
	}
	return m.isChanged[p.node] && (m.ignored[p.node] || m.ignored[p.other])
}

func showChild(child tree.Child, value *tree.Node, around tree.Secrecy, isStray bool) tree.Child {
	switch {
	case isStray:
		return tree.Child{Key: selector.MaskedKey, Value: value}
	case around > tree.Public:
		return tree.Child{Key: child.Key, Value: value}
	case value == child.Value:
		return child
	case child.Value.Secrecy() > tree.Public: // Nothing may lead the writer to the comments where it came from.
		return tree.Child{Key: child.Key, BareKey: child.BareKey, Value: value}
	}
	return child.With(value)
}

// mask tells whether the two versions differ, and nothing else.
func (p pair) mask() *tree.Node {
	if p.when == "" || tree.Equal(p.node.Value(), p.other.Value()) {
		return tree.NewString(problem.Mask)
	}
	return tree.NewString(problem.Mask + " (" + p.when + ")")
}

// liftedString returns what stands in a document for a string that is shown separately.
func liftedString(p pair, secrecy tree.Secrecy) *tree.Node {
	endsLine := func(n *view.Node) bool { return n == nil || strings.HasSuffix(n.Stored().Text(), "\n") }
	shown := tree.NewString(lifted)
	isInSecret := secrecy > tree.Public && max(p.node.Parent().Secrecy(), p.floor) > tree.Public
	if !isInSecret && endsLine(p.node) && endsLine(p.other) {
		shown = tree.NewString(lifted + "\n") // So that | does not turn into |-.
	}
	if comments, ok := p.node.Stored().Comments(); ok && secrecy == tree.Public {
		shown = shown.WithComments(comments)
	}
	return shown
}
