package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// value makes a scalar, an array or an inline table hold want, which differs from it.
func (w *writer) value(n *node, want *tree.Node, st style) error {
	raw, old := w.layout.Text[n.start:n.end], n.value
	sameKind := want.Kind() == old.Kind() && want.Tag() == ""
	// Brackets with nothing but comments between them are edited too, so that those stay.
	filled := n.form != scalar && strings.Trim(raw[1:len(raw)-1], " \t") != ""
	switch {
	case sameKind && filled && n.form == array:
		return w.array(n, want, st)
	case sameKind && filled:
		return w.inline(n, want, st)
	case staysBare(want, old):
		w.replace(n, want.Text())
		return nil
	case w.masks != nil && w.masks.raw[n.start] != nil, w.isMovedPlaceholder(want):
	case placeholder.ActionsHold(want.Text(), `"\`) && !placeholder.ActionsHold(old.Text(), `"\`):
	case sameKind && want.Kind() == tree.String && !old.Bare():
		w.replace(n, respell(raw, old.Text(), want.Text()))
		return nil
	case sameKind && old.Bare() && isDate(want.Text()):
		w.replace(n, want.Text())
		return nil
	}
	indent, own := w.lineOf(n.pair, n.parent.owner())
	text, err := w.renderValue(want, st, indent, own)
	w.replace(n, text)
	return err
}

// isMovedPlaceholder reports whether a value stood bare elsewhere in the document.
func (w *writer) isMovedPlaceholder(value *tree.Node) bool { return w.placeholders[value.Origin()] }

func (w *writer) replace(n *node, text string) {
	w.edits = append(w.edits, splice.Edit{Start: n.start, End: n.end, Text: w.layout.WithLineEnds(text, n.start)})
}

func (w *writer) array(n *node, want *tree.Node, st style) error {
	st = w.among(st, n.children)
	pairs := splice.AlignFunc(n.value, want, w.Alike)
	brackets := w.brackets(n)
	indexes := make(map[*node]int, len(n.children))
	for i, child := range n.children {
		indexes[child] = i
	}
	slots := make([]splice.Slot, len(pairs))
	for i, p := range pairs {
		var err error
		slot, value := &slots[i], p.Child.Value
		switch from := w.sourceOf(value); {
		case p.Old >= 0:
			if item := n.children[p.Old]; !w.holds(item.value, value) {
				err = w.value(item, value, st)
			}
		case from != nil && from.parent == n && w.holds(from.value, value):
			slot.Text = w.layout.Text[from.start:from.end]
			if !value.IsCopy() {
				slot.Above, slot.Beside = brackets.Comments(indexes[from])
			}
		default:
			slot.Text, err = w.renderValue(likeLast(value, n), st, "", false)
		}
		slot.Old = p.Old
		if err != nil {
			return problem.UnderIndex(err, i)
		}
	}
	if len(n.children) == 0 && splice.StartsLine(w.layout.Text, brackets.Close) {
		w.edits = append(w.edits, w.firstItems(n, slots))
	} else {
		w.edits = append(w.edits, brackets.Edits(slots)...)
	}
	return nil
}

// firstItems fills an empty array that spans lines, below any items that were commented out.
func (w *writer) firstItems(n *node, slots []splice.Slot) splice.Edit {
	text := w.layout.Text
	pos := splice.LineStart(text, n.end-1)
	indent := splice.Indentation(text, pos) + "  "
	if above := splice.PreviousLine(text, pos); above > n.start && !w.layout.BlankAbove(pos) {
		indent = splice.Indentation(text, above)
	}
	var items strings.Builder
	for _, slot := range slots {
		items.WriteString(indent + slot.Text + ",\n")
	}
	return w.layout.Insert(pos, items.String())
}

// likeLast makes a new string a date among dates, and a string among strings.
func likeLast(value *tree.Node, array *node) *tree.Node {
	if len(array.children) == 0 || value.Kind() != tree.String || isPlaceholder(value.Text()) {
		return value
	}
	last := array.children[len(array.children)-1].value
	if last.Kind() != tree.String {
		return value
	}
	return tree.New(tree.Spec{Kind: tree.String, Text: value.Text(), Tag: value.Tag(), Bare: last.Bare()})
}

func (w *writer) inline(n *node, want *tree.Node, st style) error {
	if err := w.table(n, want, st); err != nil {
		return err
	}
	var slots []splice.Slot
	add := func(pairs []string) {
		for _, text := range pairs {
			slots = append(slots, splice.Slot{Old: -1, Text: text})
		}
	}
	add(w.only[n.body])
	for i, p := range n.body.pairs {
		if !w.gonePairs[p] {
			slots = append(slots, splice.Slot{Old: i})
		}
		add(w.after[p])
	}
	w.edits = append(w.edits, w.brackets(n).Edits(slots)...)
	return nil
}

func (w *writer) brackets(n *node) *splice.Brackets {
	b := &splice.Brackets{Text: w.layout.Text, Open: n.start + 1, Close: n.end - 1, LineComment: "#", Gap: " "}
	b.Items = make([]splice.Item, len(n.body.pairs))
	for i, p := range n.body.pairs {
		b.Items[i] = splice.Item{Start: p.start, End: p.value.end, Comma: p.comma}
	}
	return b
}
