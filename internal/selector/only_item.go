package selector

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Some values are a list only while there are several: the blocks of one name,
// and the documents of a YAML stream. A selector should work however many
// upstream has, so one that stands alone counts as a list of one. That list has
// no place of its own, and a step that picks its item stays where it is.

// picksOnlyItem reports whether step i takes the name at p, which stands once, for a list of one.
func (w *walk) picksOnlyItem(p *Place, i int) bool {
	if !p.node.Repeatable() || p.node.Kind() == tree.List {
		return false
	}
	s := &w.steps[i]
	if _, isIndex := s.index(); isIndex {
		return p.node.Get(s.text) == nil
	}
	switch s.kind {
	case itemsStep:
		return !p.isOnlyItem
	case allStep:
		return p.node.Kind().IsScalar()
	default:
		return s.picksItems()
	}
}

// isLoneDocument reports whether the place is the only document of a stream. If
// that document is a list, a filter is for its own items.
func (p *Place) isLoneDocument() bool {
	if p.opened == nil || p.node.Kind() != tree.Mapping {
		return false
	}
	// Under a YAML key, a lone document may be written as JSON.
	return p.opened.doc.Format().Traits().Stream || p.opened.reading.Format.Traits().Stream
}

// onlyItem takes step i in a list of one, whose item is p itself.
func (w *walk) onlyItem(p *Place, i int, last Reading) error {
	s := &w.steps[i]
	p.isOnlyItem = true
	if s.kind == filterStep {
		return w.test(p, i, last)
	}
	if n, _ := s.index(); n != 0 && n != -1 {
		w.missedAt(p, i, noItem)
		return nil
	}
	return w.from(p, i+1, last)
}

// isUnclearStar reports whether step i is a * directly after a block that stands
// once. It would mean what the block holds today, and the blocks themselves on
// the day when there are two.
func (w *walk) isUnclearStar(p *Place, i int) bool {
	if w.steps[i].kind != allStep || !p.node.Repeatable() || p.node.Kind() != tree.Mapping || p.isOnlyItem {
		return false
	}
	return !w.afterDeep(i) && (i == 0 || !w.steps[i-1].isCondition())
}

func (p *Place) unclearStar() error {
	return p.fail(problem.New("this stands once and could stand several times, so * has two meanings here").
		Hint("write [*] for each of this name, however many there are, or 0.* for all that this one holds"))
}
