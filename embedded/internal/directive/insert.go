package directive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// insertion is new items for the start of a line, which are to look like a statement above it.
type insertion struct {
	pos   int
	like  *statement
	items []item
}

// belowConditional returns the offset below the conditional that a statement
// of a block stands in. It is 0 if there is none that ends between two statements.
func (w *writer) belowConditional(s, block *statement) int {
	c := s.outermostIn(block)
	if c == nil {
		return 0
	}
	statements := block.body.statements
	next, _ := slices.BinarySearchFunc(statements, c.end, func(s *statement, pos int) int { return cmp.Compare(s.start, pos) })
	above := statements[next-1]
	wouldJoinSection := w.dialect.blocks == keywords && s.body == nil && above.body != nil
	if max(above.stop, above.bottom) > c.end || wouldJoinSection {
		return 0
	}
	return c.end
}

// placeForNewNames returns the offset for the new names of a block, or 0 if
// they go directly after its last statement or it has none. At the root they
// go below the last comments too, which are mostly settings that are turned off.
func (w *writer) placeForNewNames(block *statement) int {
	if len(block.body.statements) == 0 {
		return 0
	}
	last := block.body.statements[len(block.body.statements)-1]
	if block != w.root {
		return w.belowConditional(last, block)
	}
	if end := w.endOfText(); end > last.bottom {
		return end
	}
	return 0
}

// endOfText returns the offset below the last line that is not blank.
func (w *writer) endOfText() int {
	end := w.normalized.End(0)
	if w.dialect == Apache && end > 0 {
		return splice.NextLine(w.text, joinedLineEnd(w.text, splice.PreviousLine(w.text, end)))
	}
	return end
}

func (w *writer) insertBelow(at insertion, in *layout) error {
	if len(at.items) == 0 {
		return nil
	}
	where := in.placeAt(at.like)
	text, err := w.renderAll(at.items, where)
	if at.items[0].isBlock() && in.isSpaced(at.items[0]) {
		text = "\n" + text
	}
	w.replace(at.pos, at.pos, text)
	return err
}

func (w *writer) insertAfter(s *statement, items []item, in *layout) error {
	if s.endsLine || len(items) == 0 {
		return w.insertBelow(insertion{s.bottom, s, items}, in)
	}
	text, err := w.renderInLine(items, s, in)
	end := s.stop
	if !strings.HasPrefix(text, "\n") {
		text = " " + text
	} else if closer := in.block.body.closer.start; splice.SkipBlanks(w.text, end) == closer {
		end = closer
	}
	w.replace(s.stop, end, text)
	return err
}

func (w *writer) insertBefore(s *statement, items []item, in *layout) error {
	if len(items) == 0 {
		return nil
	}
	if !s.startsLine {
		text, err := w.renderInLine(items, s, in)
		w.replace(s.start, s.start, text+" ")
		return err
	}
	text, err := w.renderAll(items, in.placeAt(s))
	if s.body != nil && in.isSpaced(items[0]) {
		text += "\n"
	}
	w.replace(s.top, s.top, text)
	return err
}

// renderInLine spells items for a place next to s, in the middle of a line.
// They get lines of their own if the dialect needs that, if they have moved here
// and bring their comments along, or if a placeholder could touch a brace.
func (w *writer) renderInLine(items []item, s *statement, in *layout) (string, error) {
	at := in.placeAt(s)
	needsLine := func(it item) bool { return w.movedFrom(it) != nil || strings.HasPrefix(it.name, "{") }
	at.inline = w.dialect.terminator != "" && !slices.ContainsFunc(items, needsLine)
	text, err := w.renderAll(items, at)
	if at.inline {
		return strings.TrimSuffix(text, " "), err
	}
	return "\n" + text + in.outer, err
}

// fill writes the first statements of a block, below any comments in it.
func (w *writer) fill(items []item, in *layout) error {
	if len(items) == 0 {
		return nil
	}
	block := in.block
	text, err := w.renderAll(items, in.placeAt(nil))
	closer := block.body.closer.start
	beforeCloser := splice.BackOverBlanks(w.text, closer)
	switch {
	case in.isRoot:
		w.replace(w.endOfText(), w.endOfText(), text)
	case w.dialect.hasSections():
		w.replace(block.bottom, block.bottom, text)
	case splice.StartsLine(w.text, closer):
		w.replace(beforeCloser, beforeCloser, text)
	default:
		w.replace(beforeCloser, closer, "\n"+text+in.outer)
	}
	return err
}
