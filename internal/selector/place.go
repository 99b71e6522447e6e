package selector

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Place is a location in a tree that a selector has reached, perhaps inside
// strings, perhaps yet to be created. Places collect writes without moving, so
// all selectors can be resolved before any is written. The root's Result then
// builds the new tree in one pass.
type Place struct {
	*walkRoot
	parent *Place
	key    string
	index  int        // in the parent, or -1 if the place is missing
	filter *filter    // the filter that led here, for messages
	node   *tree.Node // as stored in the parent, or nil if missing

	children []*Place // those that were reached, sorted by index
	added    []*Place // missing keys, in the order in which they were reached
	addedAt  map[string]*Place
	inner    *Place  // the root of the document in this string
	opened   *opened // set on such a root
	strings  int     // how many strings are open above

	// isOnlyItem means that the last step to get here took the value for a list of
	// one, and picked its item.
	isOnlyItem bool
	// isNamed means that a selector has spelled out the key.
	isNamed bool

	base64  bool
	dirty   bool // it or a place below has been written
	written bool
	write   *tree.Node // nil removes
	foundBy *walk
}

// walkRoot is what all places of one tree share.
type walkRoot struct {
	layout Layout
	cache  *Cache
	// changed means that a write has changed data, and not only its spelling.
	changed bool
}

// Root returns the place of a whole tree. With a nil cache, each string is
// opened anew.
func Root(node *tree.Node, layout Layout, cache *Cache) *Place {
	if cache == nil {
		cache = &Cache{}
	}
	return &Place{walkRoot: &walkRoot{layout: layout, cache: cache}, node: node}
}

// IsRoot reports whether the place is the whole tree.
func (p *Place) IsRoot() bool { return p.parent == nil }

// Key returns the place's key in its mapping.
func (p *Place) Key() string { return p.key }

// InString reports whether the place is in an embedded document.
func (p *Place) InString() bool { return p.strings > 0 }

// Document returns the embedded document whose root this place is, or nil.
func (p *Place) Document() *embedded.Document {
	if p.opened == nil {
		return nil
	}
	return p.opened.doc
}

// Enclosing returns the innermost embedded document that the place is in, or nil.
func (p *Place) Enclosing() *embedded.Document {
	for ; p.InString(); p = p.parent {
		if p.opened != nil {
			return p.opened.doc
		}
	}
	return nil
}

// Path spells the place's location for a message. It is empty at the root. A key
// that a wildcard has found counts as a value if it may be a piece of one.
func (p *Place) Path() problem.Text {
	path := p.Location()
	shown := path.Text()
	hidesKey := false
	for i, at := range p.way() {
		if at.InString() && !at.isNamed && !path[i].IsItem && at.index >= 0 && problem.IsStrayKey(at.parent.node, at.parent.node.Child(at.index)) {
			path[i].Masked = true
			hidesKey = true
		}
	}
	if hidesKey {
		return problem.Either(shown.Words(tree.Public), path.Text().Words(tree.SecretValues))
	}
	return shown
}

// way returns the places that the steps from the root lead to. The root of a
// document is not among them, since opening a string takes no step.
func (p *Place) way() []*Place {
	var way []*Place
	for at := p; at.parent != nil; at = at.parent {
		if at.opened == nil {
			way = append(way, at)
		}
	}
	slices.Reverse(way)
	return way
}

// Location returns the way from the root. An item has its index, and is also
// named by the filter that found it, if that asked for one exact text.
func (p *Place) Location() Path {
	way := p.way()
	path := make(Path, len(way))
	for i, at := range way {
		path[i] = KeyStep(at.key)
		if at.parent.node.Kind() == tree.List {
			path[i] = ItemStep(at.index, at.filter.name()...)
		}
		below := p
		if i+1 < len(way) {
			below = way[i+1].parent
		}
		path[i].Opens = at.readingFor(below.opened)
	}
	return path
}

// readingFor returns what an entry must say to read the string at the place as
// it was read. Without a document, that is only its encoding.
func (p *Place) readingFor(o *opened) Reading {
	reading := Reading{Base64: p.base64}
	if o != nil {
		reading = o.reading
		if reading.Format == o.byKey {
			reading.Format = ""
		}
	}
	if store, _ := p.parent.store(); store.Base64 {
		reading.Base64 = false
	}
	return reading
}

// Parent returns the collection or the string that holds the place, or nil at the root.
func (p *Place) Parent() *Place { return p.parent }

// Node returns what was stored at the place before any write, or nil.
func (p *Place) Node() *tree.Node { return p.node }

func (p *Place) fail(err error) *problem.Error { return problem.From(err).Under(p.Path()) }

// scratch returns a copy of the place for a walk that only looks. What that walk
// opens and reaches leaves no trace on the place itself.
func (p *Place) scratch() *Place {
	spare := *p
	spare.children = nil
	spare.added = nil
	spare.addedAt = nil
	spare.inner = nil
	return &spare
}

func (p *Place) newChild(key string, index int, node *tree.Node) *Place {
	store, _ := p.store()
	return &Place{walkRoot: p.walkRoot, parent: p, key: key, index: index, node: node, strings: p.strings, base64: store.Base64}
}

// child returns the place of the child at index i.
func (p *Place) child(i int) *Place {
	at, found := slices.BinarySearchFunc(p.children, i, func(child *Place, i int) int { return child.index - i })
	if !found {
		child := p.node.Child(i)
		p.children = slices.Insert(p.children, at, p.newChild(child.Key, i, child.Value))
	}
	return p.children[at]
}

// own returns the place of a key in this very mapping, which may be missing.
func (p *Place) own(key string) *Place {
	if i, _ := p.node.Find(key); i >= 0 {
		return p.child(i)
	}
	if p.addedAt[key] == nil {
		if p.addedAt == nil {
			p.addedAt = map[string]*Place{}
		}
		p.addedAt[key] = p.newChild(key, -1, nil)
		p.added = append(p.added, p.addedAt[key])
	}
	return p.addedAt[key]
}

// all returns the places of the children.
func (p *Place) all() []*Place {
	if len(p.children) == p.node.Len() {
		return p.children
	}
	reached := p.children
	p.children = make([]*Place, p.node.Len())
	for _, child := range reached {
		p.children[child.index] = child
	}
	for i, child := range p.node.All() {
		if p.children[i] == nil {
			p.children[i] = p.newChild(child.Key, i, child.Value)
		}
	}
	return p.children
}

// Repeats returns the places of the values of a name that stands several times,
// and for any other value its own place.
func (p *Place) Repeats() []*Place {
	if p.node.Repeatable() && p.node.Kind() == tree.List {
		return p.all()
	}
	return []*Place{p}
}

// isRepeated reports whether the place's key is in its mapping more than once.
func (p *Place) isRepeated() bool {
	if p.parent == nil || p.opened != nil || p.node == nil {
		return false
	}
	_, repeated := p.parent.node.Find(p.key)
	return repeated
}

func (p *Place) repeatedKey() error { return p.parent.fail(problem.RepeatedKey(p.parent.node, p.key)) }

// Value returns what is at the place now, with base64 decoded, or nil if the
// place is missing.
func (p *Place) Value() (*tree.Node, error) {
	if _, ok := p.store(); ok {
		return p.storeValue()
	}
	node := p.stored()
	if !p.base64 || node.Kind() != tree.String {
		return node, nil
	}
	encoded, err := embedded.Decode(node.Text())
	if err != nil {
		return nil, p.fail(err)
	}
	return tree.NewString(encoded.Text()).WithSecrecy(node.Secrecy()), nil
}

// Overlap finds two groups of which one holds a place at or above a place of
// the other, and returns their indexes and the lower place, or nil.
func Overlap(groups [][]*Place) (first, second int, at *Place) {
	if len(groups) < 2 {
		return 0, 0, nil
	}
	owners := map[*Place]int{}
	for i, group := range groups {
		for _, p := range group {
			if owner, taken := owners[p]; taken {
				return owner, i, p
			}
			owners[p] = i
		}
	}
	for i, group := range groups {
		for _, p := range group {
			for above := p.parent; above != nil; above = above.parent {
				if owner, taken := owners[above]; taken && owner != i {
					return min(owner, i), max(owner, i), p
				}
			}
		}
	}
	return 0, 0, nil
}
