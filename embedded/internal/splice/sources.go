package splice

import "github.com/inlay-krm/inlay/embedded/tree"

// Sources tells the values that were read from a document from those that a
// patch brought. A writer asks so as to reuse the text of a moved value.
type Sources[Place any] struct {
	// All visits each value of the document, with what the writer needs to find its text.
	All func(visit func(*tree.Node, Place))

	searches int
	index    map[*tree.Node]Place
}

// Find returns the place of a value, and whether it is the document's.
func (s *Sources[Place]) Find(value *tree.Node) (place Place, found bool) {
	if value.Line() == 0 {
		return place, false
	}
	// An index of a large document costs as much as this many searches, and much memory.
	const searchesBeforeIndex = 16
	s.searches++
	if s.searches <= searchesBeforeIndex {
		s.All(func(other *tree.Node, at Place) {
			if other == value {
				place, found = at, true
			}
		})
		return place, found
	}
	if s.index == nil {
		s.index = map[*tree.Node]Place{}
		s.All(func(value *tree.Node, at Place) { s.index[value] = at })
	}
	place, found = s.index[value]
	return place, found
}
