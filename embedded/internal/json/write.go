package json

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*Document
	root    *node
	edits   []splice.Edit
	sources splice.Sources[parent]
	// layouts and habits are worked out when first needed.
	layouts map[*node]*splice.Brackets
	habits  *habits
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	w := writer{Document: d, root: d.rootNode(), layouts: map[*node]*splice.Brackets{}}
	w.sources.All = func(visit func(*tree.Node, parent)) { visitChildren(d.value, visit) }
	if w.root != nil {
		err := w.value(w.root, want)
		return w.edits, err
	}
	end := len(d.text)
	text, err := w.render(want, place{lines: true})
	if strings.TrimPrefix(d.text, splice.BOM) != "" && splice.BreakBefore(d.text, end) == "" {
		text = w.habit().newline + text
	}
	return []splice.Edit{{Start: end, End: end, Text: text + w.habit().newline}}, err
}

// value makes n hold want.
func (w *writer) value(n *node, want *tree.Node) error {
	old := n.value
	switch {
	case tree.Equal(old, want):
		return nil
	case want.Kind() != old.Kind() || want.Tag() != "":
	case old.Bare() && staysBare(want):
		w.edits = append(w.edits, splice.Edit{Start: n.start, End: n.end, Text: want.Text()})
		return nil
	case w.raw[n.start] != nil || w.needsRawActions(want.Text()) && !placeholder.ActionsHold(old.Text(), `"`):
	case want.Kind() == tree.String && !old.Bare():
		source := w.text[n.start+1 : n.end-1]
		quoted := splice.Quoted{Source: source, Value: old.Text(), Escapes: escapes(source)}
		w.edits = append(w.edits, splice.Edit{Start: n.start + 1, End: n.end - 1, Text: quoted.Splice(want.Text(), escape, false)})
		return nil
	case n.value.Len() > 0:
		return w.collection(n, want)
	case !want.Kind().IsScalar() && strings.TrimSpace(w.text[n.start+1:n.end-1]) != "":
		return w.collection(n, want) // It is empty but for comments, which stay.
	}
	text, err := w.render(want, w.placeOf(n))
	w.edits = append(w.edits, splice.Edit{Start: n.start, End: n.end, Text: text})
	return err
}

// staysBare reports whether a string gets no quotes in the place of a bare placeholder.
func staysBare(want *tree.Node) bool {
	text := want.Text()
	return text != "" && placeholder.Len(text) == len(text) && placeholder.MeantBare(text, want.Bare())
}

// needsRawActions reports whether a new string keeps the quotes in its actions
// as they are. That takes a document which is no JSON until a template has run.
// Any other may be parsed as it is, and must stay valid.
func (d *Document) needsRawActions(text string) bool {
	return (len(d.raw) > 0 || d.bareActions) && placeholder.ActionsHold(text, `"`)
}

// quote spells a new string or key.
func (d *Document) quote(text string) string {
	if d.needsRawActions(text) {
		return placeholder.Quote(text, '"', escape)
	}
	return `"` + escape(text) + `"`
}

// placeOf describes where n stands to the value that replaces it.
func (w *writer) placeOf(n *node) place {
	if n.parent == nil {
		return place{lines: n.value.Len() == 0 && strings.Contains(w.text, "\n") || n.value.Len() > 0 && w.spansLines(n)}
	}
	start := w.entries(n.parent)[n.slot].start
	at := place{peers: []*node{n.parent}, key: n.parent.value.Child(n.slot).Key}
	if at.lines = splice.StartsLine(w.text, start); at.lines {
		at.indent = w.text[splice.BackOverBlanks(w.text, start):start]
	}
	return at
}

func (w *writer) collection(n *node, want *tree.Node) error {
	pairs := splice.PairRenames(n.value, splice.Align(n.value, want), func(int, tree.Child) bool { return true })
	for i, pair := range pairs {
		if pair.Old < 0 {
			continue
		}
		e := w.entries(n)[pair.Old]
		if pair.Child.Key != n.value.Child(pair.Old).Key {
			w.edits = append(w.edits, splice.Edit{Start: e.start, End: e.keyEnd, Text: w.quote(pair.Child.Key)})
		}
		if err := w.value(e.value, pair.Child.Value); err != nil {
			return under(err, want.Kind(), i, pair.Child)
		}
	}
	if len(pairs) == n.value.Len() && !slices.ContainsFunc(pairs, func(p splice.Pair) bool { return p.Old < 0 }) {
		return nil
	}
	brackets := w.brackets(n)
	at := place{peers: []*node{n}}
	at.indent, at.lines = brackets.Indent()
	slots := make([]splice.Slot, len(pairs))
	for i, pair := range pairs {
		slots[i].Old = pair.Old
		if pair.Old >= 0 {
			continue
		}
		text, err := w.entry(pair.Child, want.Kind(), at)
		if err != nil {
			return under(err, want.Kind(), i, pair.Child)
		}
		slots[i].Text = text
		if !pair.Child.Value.IsCopy() && w.comments {
			if from := w.source(pair.Child.Origin()); from != nil && from.parent != nil {
				slots[i].Above, slots[i].Beside = w.brackets(from.parent).Comments(from.slot)
			}
		}
	}
	w.edits = append(w.edits, brackets.Edits(slots)...)
	return nil
}

func (w *writer) brackets(n *node) *splice.Brackets {
	if b := w.layouts[n]; b != nil {
		return b
	}
	b := &splice.Brackets{Text: w.text, Open: n.start + 1, Close: n.end - 1, LineComment: "//", Gap: w.habit().gap}
	b.Items = make([]splice.Item, n.value.Len())
	for i, e := range w.entries(n) {
		b.Items[i] = splice.Item{Start: e.start, End: e.value.end, Comma: w.commaAfter(e.value.end)}
	}
	w.layouts[n] = b
	return b
}

func under(err error, in tree.Kind, index int, child tree.Child) error {
	if in == tree.List {
		return problem.UnderIndex(err, index)
	}
	return problem.UnderKey(err, child.Key)
}
