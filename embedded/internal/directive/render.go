package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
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
	if err := w.checkBlockFits(it, at.atRoot); err != nil {
		return err
	}
	rest, err := w.spell(it, value, w.sourceOf(it), w.habits.quotesAll)
	if err != nil {
		return underArguments(err, it)
	}
	if rest != "" {
		rest = at.like.separatorFor(it) + rest
	}
	header := w.dialect.header(it.name, rest, it.isBlock())
	if !w.readsAs(header, it, value, at.atRoot, true) {
		return w.refusal(it, value, at.atRoot)
	}
	if w.habits.braceBelow && it.isBlock() && !at.inline {
		at.writeLine(out, it.name+rest)
		header = "{"
	}
	at.writeLine(out, header)
	if !it.isBlock() {
		return nil
	}
	if err := checkKeys(it.value); err != nil {
		return err
	}
	var items []item
	for _, name := range it.value.All() {
		if name.Key != argumentsKey {
			items = append(items, itemsOf(name)...)
		}
	}
	if err := w.render(out, items, at.inside(it)); err != nil {
		return err
	}
	if footer := w.dialect.footer(it.name); footer != "" {
		at.writeLine(out, footer)
	}
	return nil
}

// sourceOf returns the old statement that an item was moved or copied from, or nil.
func (w *writer) sourceOf(it item) *statement {
	if s := w.habits.sources[it.value.Origin()]; s != nil {
		return s
	}
	return w.habits.sources[it.origin]
}

// movedFrom returns an item's source if its lines can be taken along, or else nil.
func (w *writer) movedFrom(it item) *statement {
	s := w.sourceOf(it)
	if s == nil || !s.ownsLines() || it.isBlock() != (s.body != nil) || s.entangled {
		return nil
	}
	return s
}

// renderMoved writes an item that was moved or copied as it was written, with
// its comments. It reports false if the item must be spelled afresh.
func (w *writer) renderMoved(out *strings.Builder, it item, at place) (bool, error) {
	s := w.movedFrom(it)
	if s == nil || at.inline {
		return false, nil
	}
	from := w.layoutOf(w.habits.parents[s], "")
	if w.dialect.hasSections() && from.isRoot != at.atRoot {
		return false, nil
	}
	part := writer{Document: w.Document, text: w.text, habits: w.habits}
	if part.updateHeader(s, it, from, at.atRoot) != nil {
		return false, nil
	}
	if s.body != nil {
		if err := part.body(s, it.value, s.indent); err != nil {
			return false, err
		}
	}
	for i := range part.edits {
		part.edits[i].Start -= s.top
		part.edits[i].End -= s.top
	}
	text, ok := splice.Apply(w.text[s.top:s.bottom], part.edits)
	if !ok {
		return false, problem.New("the edits of a moved block overlap").Hint("this is a bug in Inlay")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	// The indentation within a value of several lines is part of that value.
	if s.indent != at.indent && !hasLineBreak(it.value) && !strings.Contains(it.name, "\n") {
		text = reindent(text, s.indent, at.indent)
	}
	out.WriteString(text)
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

func reindent(text, from, to string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, from); found && rest != "\n" {
			line = to + rest
		}
		out.WriteString(line)
	}
	return out.String()
}
