package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// position is where a new statement goes, given its place among the old ones.
type position struct {
	side side
	// offset and like are set for apart: the start of a line, and the statement whose looks to take.
	offset int
	like   *statement
}

type side uint8

const (
	// follows is directly after the old statement before it, and leads directly before the next one.
	follows side = iota
	apart
	leads
)

// insertion is new items for one position.
type insertion struct {
	position
	items []item
}

// below returns the position after a statement. What is added for good must not
// land in a conditional, so it goes below one that ends between two statements.
func (w *writer) below(s *statement) position {
	c := s.outermostIn(s.parent)
	if c == nil {
		return position{}
	}
	last := s.parent.body.statements[s.parent.body.lastBefore(c.end)]
	wouldJoinSection := w.dialect.blocks == keywords && s.body == nil && last.body != nil
	if last.row.Bottom > c.end || wouldJoinSection {
		return position{}
	}
	return position{apart, c.end, s}
}

// above returns the position before a statement, and above a conditional that starts with it.
func (w *writer) above(s *statement) position {
	c := s.outermostIn(s.parent)
	if c == nil || !splice.StartsLine(w.text, c.start) {
		return position{side: leads}
	}
	if i := s.parent.body.lastBefore(s.start); i >= 0 && s.parent.body.statements[i].row.Bottom > c.start {
		return position{side: leads}
	}
	return position{apart, splice.LineStart(w.text, c.start), s}
}

// end returns the position for the new names of a block. At the root they go
// below the last comments too, which are mostly settings that are turned off.
func (w *writer) end(block *statement) position {
	if len(block.body.statements) == 0 {
		return position{side: leads}
	}
	last := block.body.statements[len(block.body.statements)-1]
	if block != w.root {
		return w.below(last)
	}
	if end := w.endOfText(); end > last.row.Bottom {
		return position{apart, end, last}
	}
	return position{}
}

// endOfText returns the offset below the last line that is not blank.
func (w *writer) endOfText() int {
	end := w.layout.End(0)
	if w.dialect.joinsLines && end > 0 {
		return splice.NextLine(w.text, joinedLineEnd(w.text, splice.PreviousLine(w.text, end)))
	}
	return end
}

func (w *writer) insertLines(at insertion, in place) error {
	if len(at.items) == 0 {
		return nil
	}
	text, err := w.renderAll(at.items, in.beside(at.like))
	if at.items[0].isBlock() && in.like.isSpaced(at.items[0]) {
		if at.offset > at.like.start {
			text = "\n" + text
		} else {
			text += "\n"
		}
	}
	w.replace(at.offset, at.offset, text)
	return err
}

func (w *writer) insertAfter(s *statement, items []item, in place) error {
	if s.row.Ends || len(items) == 0 {
		return w.insertLines(insertion{position{apart, s.row.Bottom, s}, items}, in)
	}
	text, err := w.renderInLine(items, s, in)
	end := s.row.End
	if !strings.HasPrefix(text, "\n") {
		text = " " + text
	} else if closer := s.parent.body.closer.start; splice.SkipBlanks(w.text, end) == closer {
		end = closer
	}
	w.replace(s.row.End, end, text)
	return err
}

func (w *writer) insertBefore(s *statement, items []item, in place) error {
	if len(items) == 0 {
		return nil
	}
	if !s.row.Starts {
		text, err := w.renderInLine(items, s, in)
		w.replace(s.start, s.start, text+" ")
		return err
	}
	text, err := w.renderAll(items, in.beside(s))
	if s.body != nil && in.like.isSpaced(items[0]) {
		text += "\n"
	}
	w.replace(s.row.Top, s.row.Top, text)
	return err
}

// renderInLine spells items for a place next to s, in the middle of a line.
// They get lines of their own if the dialect needs that, if they have moved here
// and bring their comments along, or if a placeholder could touch a brace.
func (w *writer) renderInLine(items []item, s *statement, in place) (string, error) {
	at := in.beside(s)
	needsLine := func(it item) bool { return w.movedFrom(it) != nil || strings.HasPrefix(it.name, "{") }
	at.inline = w.dialect.terminator != "" && !slices.ContainsFunc(items, needsLine)
	text, err := w.renderAll(items, at)
	if at.inline {
		return strings.TrimSuffix(text, " "), err
	}
	return "\n" + text + in.like.outer, err
}

// fill writes the first statements of a block, below any comments in it.
func (w *writer) fill(items []item, in place) error {
	if len(items) == 0 {
		return nil
	}
	block := in.like.block
	text, err := w.renderAll(items, in.beside(nil))
	closer := block.body.closer.start
	beforeCloser := splice.BackOverBlanks(w.text, closer)
	switch {
	case in.atRoot():
		w.replace(w.endOfText(), w.endOfText(), text)
	case w.dialect.hasSections():
		w.replace(block.row.Bottom, block.row.Bottom, text)
	case splice.StartsLine(w.text, closer):
		w.replace(beforeCloser, beforeCloser, text)
	default:
		w.replace(beforeCloser, closer, "\n"+text+in.like.outer)
	}
	return err
}
