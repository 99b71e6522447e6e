package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// renderAll spells new items. Their lines end with \n.
func (w *writer) renderAll(items []item, at place) (string, error) {
	var out strings.Builder
	err := w.render(&out, items, at)
	return out.String(), err
}

func (w *writer) render(out *strings.Builder, items []item, at place) error {
	for i, it := range items {
		if i > 0 && it.isBlock() && !at.inline && at.like.isSpaced(it) {
			out.WriteByte('\n')
		}
		moved, err := w.renderMoved(out, it, at)
		if !moved && err == nil {
			err = w.renderAfresh(out, it, at)
		}
		if err != nil {
			return it.locate(err)
		}
	}
	return nil
}

func (w *writer) renderAfresh(out *strings.Builder, it item, at place) error {
	value, err := valueOf(it)
	if err != nil {
		return err
	}
	if err := w.checkBlockFits(it, at.atRoot()); err != nil {
		return err
	}
	source := w.sourceOf(it)
	rest, err := w.spell(it, value, source, w.habits.quotesAll)
	if err != nil {
		return underArguments(err, it)
	}
	if rest != "" {
		rest = at.like.separatorFor(it) + rest
	}
	header := w.dialect.header(it.name, rest, it.isBlock())
	if err := w.checkHeader(header, it.asLine(at.parent), source); err != nil {
		return err
	}
	if w.habits.braceBelow && it.isBlock() && !at.inline {
		at.writeLine(out, it.name+rest)
		header = "{"
	}
	at.writeLine(out, header)
	if !it.isBlock() {
		return nil
	}
	slots, err := w.plan(&statement{body: &body{}}, it.value)
	if err != nil {
		return err
	}
	if err := w.render(out, changesOf(slots)[0].before, at.inside(it)); err != nil {
		return err
	}
	if footer := w.dialect.footer(it.name); footer != "" {
		at.writeLine(out, footer)
	}
	return nil
}

// sourceOf returns the old statement that an item was moved or copied from, or nil.
func (w *writer) sourceOf(it item) *statement {
	s, found := w.sources.Find(it.value.Origin())
	if !found && it.origin != it.value.Origin() {
		s, _ = w.sources.Find(it.origin)
	}
	return s
}

// movedFrom returns an item's source if its lines can be taken along, or else nil.
func (w *writer) movedFrom(it item) *statement {
	s := w.sourceOf(it)
	if s == nil || !s.row.OwnLines() || it.isBlock() != (s.body != nil) || s.isPinned {
		return nil
	}
	return s
}

// renderMoved writes an item that was moved or copied as it was written. It
// reports false if the item must be spelled afresh.
func (w *writer) renderMoved(out *strings.Builder, it item, at place) (bool, error) {
	s := w.movedFrom(it)
	if s == nil || at.inline || w.dialect.hasSections() && (s.parent == w.root) != at.atRoot() {
		return false, nil
	}
	part := *w
	part.Editor.Edits = nil
	if part.updateHeader(s, it, place{like: w.styleOf(s.parent, ""), parent: at.parent}) != nil {
		return false, nil
	}
	row := s.row
	if s.body != nil {
		if err := part.body(s, it.value, it.name, row.Indent); err != nil {
			return false, err
		}
	}
	// A section has no last line of its own, so its edits reach down to its bottom.
	isSection := s.body != nil && w.dialect.hasSections()
	if isSection {
		row.End = row.Bottom
	}
	value := it.value
	if it.isCopy {
		value = value.AsCopy()
	}
	// The indentation within a value of several lines is part of that value.
	entry := part.Moved(row, value, at.indent, hasLineBreak(it.value) || strings.Contains(it.name, "\n"))
	if isSection {
		entry.Text = strings.TrimSuffix(entry.Text, "\n")
	}
	out.WriteString(entry.Lines(at.indent))
	return true, nil
}

func hasLineBreak(n *tree.Node) bool {
	for _, child := range n.All() {
		if strings.Contains(child.Key, "\n") || hasLineBreak(child.Value) {
			return true
		}
	}
	return strings.Contains(n.Text(), "\n")
}
