package xml

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// render spells an element that is new in its place.
func (w *writer) render(name string, value *tree.Node, st style) (rows.Entry, error) {
	source := w.sourceOf(value)
	if source == nil || source.name != name {
		if err := w.checkName(name); err != nil {
			return rows.Entry{}, err
		}
	}
	if source != nil {
		return w.moved(source, name, value, st)
	}
	p, err := w.partsOf(value)
	if err != nil {
		return rows.Entry{}, err
	}
	start, err := w.renderStartTag(name, p.attributes, st)
	if err != nil {
		return rows.Entry{}, err
	}
	var content string
	switch {
	case p.text != nil && len(p.elements) > 0:
		return rows.Entry{}, newMixedText()
	case p.text != nil:
		content = w.encoderFor(0, p.text).content(p.plain, false)
	case len(p.elements) > 0:
		entries, err := w.renderElements(p.elements, st.inside())
		if err != nil {
			return rows.Entry{}, err
		}
		content = st.body(entries)
	case st.emptyEnd != ">":
		return rows.Entry{Text: start + st.emptyEnd}, nil
	}
	return rows.Entry{Text: start + ">" + content + "</" + name + ">"}, nil
}

// renderStartTag spells a start tag without its closing bracket.
func (w *writer) renderStartTag(name string, attributes []tree.Child, st style) (string, error) {
	var out strings.Builder
	out.WriteString("<" + name)
	width := utf8.RuneCountInString(out.String())
	for i, a := range attributes {
		text, err := w.renderAttribute(a, st)
		if err != nil {
			return "", err
		}
		text = w.gapInNewTag(name, i, width, st) + text
		out.WriteString(text)
		width += utf8.RuneCountInString(text)
	}
	return out.String(), nil
}

func (w *writer) renderElements(elements []tree.Child, st style) ([]rows.Entry, error) {
	var entries []rows.Entry
	for _, name := range elements {
		for i, item := range lines.Items(name.Value) {
			entry, err := w.render(name.Key, item, st)
			if err != nil {
				return nil, problem.UnderKey(rows.UnderItem(err, name.Value, i), name.Key)
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// moved returns an element that was moved or copied as it is written, with its
// new name and any other edits.
func (w *writer) moved(e *element, name string, want *tree.Node, st style) (rows.Entry, error) {
	inner := w.writer()
	if err := inner.element(e, want); err != nil {
		return rows.Entry{}, err
	}
	entry := inner.Moved(w.rowsOf(e.parent)[e.index], want, st.indent, breaksText(want) || w.breaksValue(e))
	entry.Text = "<" + name + entry.Text[len("<"+e.name):]
	if !strings.HasSuffix(entry.Text, "/>") {
		end := strings.LastIndex(entry.Text, "</") + len("</")
		entry.Text = entry.Text[:end] + name + entry.Text[end+len(e.name):]
	}
	return entry, nil
}

// breaksText reports whether a value holds a line break, after which indentation is data.
func breaksText(value *tree.Node) bool {
	for _, child := range value.All() {
		if breaksText(child.Value) {
			return true
		}
	}
	return strings.Contains(value.Text(), "\n")
}

// breaksValue reports whether an element has line breaks that are data, but do
// not show in its value: in attributes, and in text that is mixed with elements.
func (w *writer) breaksValue(root *element) bool {
	return !root.walk(func(e *element) bool {
		for _, a := range e.attributes {
			if w.Multiline(a.quoted) {
				return false
			}
		}
		return !e.isMixed()
	})
}
