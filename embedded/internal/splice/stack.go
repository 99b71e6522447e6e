package splice

// Stack collects the children of the collections that a reader is in. It grows
// by pages, because a slice of millions leaves several times its size behind
// each time that it is copied to grow.
type Stack[T any] struct {
	pages [][]T
	count int
}

const pageLen = 16

// Len counts the items.
func (s *Stack[T]) Len() int { return s.count }

// Push adds an item.
func (s *Stack[T]) Push(item T) {
	if s.count == len(s.pages)*pageLen {
		s.pages = append(s.pages, make([]T, pageLen))
	}
	s.count++
	*s.Top() = item
}

// Top returns the last item.
func (s *Stack[T]) Top() *T { return s.at(s.count - 1) }

func (s *Stack[T]) at(i int) *T { return &s.pages[i/pageLen][i%pageLen] }

// PopFrom removes the items from index first on, and returns them in a slice of their own.
func (s *Stack[T]) PopFrom(first int) []T {
	items := make([]T, s.count-first)
	for i := range items {
		items[i] = *s.at(first + i)
	}
	s.count = first
	spare := min(len(s.pages), first/pageLen+2)
	clear(s.pages[spare:])
	s.pages = s.pages[:spare]
	return items
}
