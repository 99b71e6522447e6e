package tree

import "iter"

// Index is a way to find children by a text, such as the value of their name field.
type Index struct {
	// Name tells it from other indexes. Two that have one name must give the same texts.
	Name string
	// Texts calls found with each text that the child goes by.
	Texts func(child Child, found func(text string))
}

var (
	byKey       = Index{Texts: func(child Child, found func(string)) { found(child.Key) }}
	byFoldedKey = Index{Name: "folded key", Texts: func(child Child, found func(string)) { found(FoldKey(child.Key)) }}
)

// Search returns the indexes of the children that go by the text, in order. A
// wide container remembers what it has learned, also through edits, so that
// many searches cost little more than one.
func (n *Node) Search(by Index, text string) []int {
	var all []int
	fits := false
	check := func(have string) { fits = fits || have == text }
	scan := func(children []Child, start int) {
		for i, child := range children {
			fits = false
			by.Texts(child, check)
			if fits {
				all = append(all, start+i)
			}
		}
	}
	switch w := n.wide(); {
	case w != nil:
		for _, position := range w.candidates(by, text) {
			scan(w.chunks[position].children, w.start(int(position)))
		}
	case n != nil:
		scan(n.children, 0)
	}
	return all
}

// Find returns the index of a mapping's key, or -1, and whether the key is
// there more than once.
func (n *Node) Find(key string) (index int, repeated bool) {
	index = -1
	if n.Kind() != Mapping {
		return index, false
	}
	if n.wide() != nil || n.IgnoresCase() {
		if all := n.FindAll(key); len(all) > 0 {
			return all[0], len(all) > 1
		}
		return index, false
	}
	for i := range n.children {
		if n.children[i].Key == key {
			if index >= 0 {
				return index, true
			}
			index = i
		}
	}
	return index, false
}

// FindAll returns the index of each copy of a mapping's key.
func (n *Node) FindAll(key string) []int {
	if n.Kind() != Mapping {
		return nil
	}
	if n.IgnoresCase() {
		return n.Search(byFoldedKey, FoldKey(key))
	}
	return n.Search(byKey, key)
}

// Get follows keys through mappings, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i, _ := n.Find(key)
		if i < 0 {
			return nil
		}
		n = n.Child(i).Value
	}
	return n
}

// ChangedSince yields the children that may differ from those of old. It skips
// only children that old has too, and in a wide container it skips them fast.
func (n *Node) ChangedSince(old *Node) iter.Seq2[int, Child] {
	return func(yield func(int, Child) bool) {
		w, was := n.wide(), old.wide()
		if w == nil || was == nil {
			for i, child := range n.All() {
				if (i >= old.Len() || old.Child(i) != child) && !yield(i, child) {
					return
				}
			}
			return
		}
		for position, c := range w.chunks {
			var before []Child
			if position < len(was.chunks) {
				if was.chunks[position] == c {
					continue
				}
				before = was.chunks[position].children
			}
			for i, child := range c.children {
				if (i >= len(before) || before[i] != child) && !yield(w.start(position)+i, child) {
					return
				}
			}
		}
	}
}
