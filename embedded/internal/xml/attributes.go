package xml

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// attributes makes an element have these attributes. New ones go last.
func (w *writer) attributes(e *element, want []tree.Child) error {
	old := make([]tree.Child, len(e.attributes))
	for i, a := range e.attributes {
		old[i] = tree.Child{Key: attributeMark + a.name, Value: a.value}
	}
	names := tree.NewMapping(old...)
	pairs := splice.PairRenames(names, splice.Align(names, tree.NewMapping(want...)), func(_ int, child tree.Child) bool {
		return w.checkName(strings.TrimPrefix(child.Key, attributeMark)) == nil
	})
	for _, pair := range pairs {
		value := pair.Child.Value
		if pair.Old < 0 {
			text, err := w.renderAttribute(pair.Child, w.styleBeside(e))
			if err != nil {
				return err
			}
			w.Add(e.attributesEnd(), w.gapAfterAttributes(e)+text)
			continue
		}
		a := e.attributes[pair.Old]
		if name := strings.TrimPrefix(pair.Child.Key, attributeMark); name != a.name {
			w.Replace(span{Start: a.Start, End: a.Start + len(a.name)}, name)
		}
		if a.value.Text() != value.Text() {
			enc := w.encoderFor(w.quoteOf(a), a.value, value)
			w.Replace(a.quoted, enc.respell(w.Source(a.quoted), value.Text()))
		}
	}
	w.removeAttributes(e, splice.Kept(pairs, len(old)))
	return nil
}

// removeAttributes takes out each run of attributes that do not stay. It goes
// with the blanks after it if another follows on its line, and else with the
// white space before it.
func (w *writer) removeAttributes(e *element, kept []bool) {
	for first := 0; first < len(kept); first++ {
		if kept[first] {
			continue
		}
		next := first + 1
		for next < len(kept) && !kept[next] {
			next++
		}
		if next < len(kept) && !w.Multiline(e.gapBefore(next)) {
			w.Replace(span{Start: e.attributes[first].Start, End: e.attributes[next].Start}, "")
		} else {
			w.Replace(span{Start: e.gapBefore(first).Start, End: e.attributes[next-1].End}, "")
		}
		first = next
	}
}

// gapBefore returns the white space before an attribute.
func (e *element) gapBefore(i int) span {
	if i == 0 {
		return span{Start: e.Start + len("<") + len(e.name), End: e.attributes[0].Start}
	}
	return span{Start: e.attributes[i-1].End, End: e.attributes[i].Start}
}

// gapAfterAttributes returns what leads to a new attribute: a new line if the last one starts its own.
func (w *writer) gapAfterAttributes(e *element) string {
	if len(e.attributes) > 0 {
		if indent, starts := w.Indent(e.attributes[len(e.attributes)-1].Start); starts {
			return "\n" + indent
		}
	}
	return " "
}

func (d *Document) quoteOf(a attribute) rune { return rune(d.text.Text[a.quoted.End]) }

func (w *writer) renderAttribute(a tree.Child, st style) (string, error) {
	name := strings.TrimPrefix(a.Key, attributeMark)
	if err := w.checkName(name); err != nil {
		return "", problem.UnderKey(err, a.Key)
	}
	quote := string(st.quote)
	return name + st.equals + quote + w.encoderFor(st.quote, a.Value).encode(a.Value.Text()) + quote, nil
}

// gapInNewTag returns what leads to the attribute at index i of a new element,
// whose tag so far has the given width. The attribute starts a line where the
// model's does, and stands in the column where the model's and its neighbour's do.
func (w *writer) gapInNewTag(name string, i, width int, st style) string {
	model := st.model
	if model == nil || model.name != name || len(model.attributes) == 0 {
		return " "
	}
	if indent, starts := w.Indent(model.attributes[min(i, len(model.attributes)-1)].Start); starts && !st.compact {
		if own, ok := w.Indent(model.Start); ok && strings.HasPrefix(indent, own) {
			return "\n" + st.indent + indent[len(own):]
		}
	}
	if model.index == 0 {
		return " "
	}
	other := model.parent.children[model.index-1]
	if i >= min(len(model.attributes), len(other.attributes)) || w.Source(model.gapBefore(i)) == w.Source(other.gapBefore(i)) {
		return " "
	}
	column := func(e *element) int { return utf8.RuneCountInString(w.text.Text[e.Start:e.attributes[i].Start]) }
	if column(model) != column(other) {
		return " "
	}
	return strings.Repeat(" ", max(1, column(model)-width))
}
