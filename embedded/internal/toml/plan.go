package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// plan collects what is added and removed before any of it becomes an edit.
// Several tables may add at one offset, and what a line means depends on the
// header above it, so the order there is settled in one pass over the text.
type plan struct {
	gonePairs map[*pair]bool
	// goneSections gives the removed node that each was part of.
	goneSections map[*section]*node
	// after has the new pairs that follow a pair, and only those of an empty body.
	after map[*pair][]string
	only  map[*body][]string
	// above and beneath have the new sections around a section. An inner table
	// adds its own first, which keeps them in the right item of an array.
	above, beneath map[*section][]string
}

func newPlan() plan {
	return plan{
		gonePairs: map[*pair]bool{}, goneSections: map[*section]*node{},
		after: map[*pair][]string{}, only: map[*body][]string{},
		above: map[*section][]string{}, beneath: map[*section][]string{},
	}
}

// remove takes out all the parts of a node.
func (p *plan) remove(whole *node) {
	whole.walk(func(n *node) {
		if n.section != nil {
			p.goneSections[n.section] = whole
		} else if n.pair != nil {
			p.gonePairs[n.pair] = true
		}
	})
}

// editSections turns the plan into edits, from the top down.
func (w *writer) editSections() {
	gap := "\n"
	if w.habits.dense {
		gap = ""
	}
	for i, s := range w.sections {
		above, beneath := w.above[s], w.beneath[s]
		if whole := w.goneSections[s]; whole != nil {
			start := s.top
			if before := w.sections[i-1]; w.goneSections[before] == whole {
				start = before.end() // What lies between two parts of it is its own.
			}
			edit := w.layout.Insert(start, strings.Join(append(above, beneath...), gap))
			edit.End = s.end()
			if start < s.top && edit.Text != "" && len(w.above[whole.first]) > 0 {
				edit.Text = w.layout.WithLineEnds(gap, start) + edit.Text
			}
			w.edits = append(w.edits, edit)
			continue
		}
		if len(above) > 0 {
			w.edits = append(w.edits, w.layout.Insert(s.top, strings.Join(above, gap)+gap))
		}
		stays := w.editPairs(s)
		if len(beneath) > 0 {
			pos, text := w.bottom(i), strings.Join(beneath, gap)
			if stays || pos > s.end() {
				text = gap + text
			}
			w.edits = append(w.edits, w.layout.Insert(pos, text))
		}
	}
}

// editPairs edits the lines of a section that stays, and reports whether it has any left.
func (w *writer) editPairs(s *section) bool {
	stays := s.table != w.root
	for _, p := range s.pairs {
		if w.gonePairs[p] {
			w.edits = append(w.edits, splice.Edit{Start: p.top, End: p.end})
		} else {
			stays = true
		}
		if added := w.after[p]; len(added) > 0 {
			w.edits = append(w.edits, w.layout.Insert(p.end, asLines(splice.Indentation(w.layout.Text, p.start), added)))
			stays = true
		}
	}
	text, pos := strings.Join(w.only[&s.body], ""), s.below
	switch {
	case text == "":
		return stays
	case s.table != w.root:
	case len(w.sections) == 1:
		pos = w.bottom(0)
	default:
		pos = w.sections[1].top
		if w.habits.spaced {
			text += "\n"
		}
	}
	w.edits = append(w.edits, w.layout.Insert(pos, text))
	return true
}

// bottom returns the place for a section after the one at index i. The comments
// directly below that one's pairs are mostly pairs too, and stay with it.
func (w *writer) bottom(i int) int {
	pos := w.sections[i].end()
	if i == len(w.sections)-1 {
		return w.layout.End(pos)
	}
	for next := w.sections[i+1].top; pos < next && w.layout.Text[splice.SkipBlanks(w.layout.Text, pos)] == '#'; {
		pos = splice.NextLine(w.layout.Text, pos)
	}
	return pos
}
