package yaml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// flowEntries edits a flow collection. Reshaped means that entries come or go.
func (w *writer) flowEntries(n *node, pairs []splice.Pair, reshaped bool) {
	// open holds the ends of entries like "a:" and "!tag", which need a blank before a comma.
	open := map[int]bool{}
	for _, pair := range pairs {
		if pair.Old < 0 {
			continue
		}
		e, before := &n.entries[pair.Old], len(w.edits)
		w.keptEntry(e, pair.Child)
		last := e.lastInFlow()
		if !reshaped || len(w.edits) > before && w.edits[len(w.edits)-1].End >= last.end {
			continue
		}
		if last.isEmpty() {
			open[last.end] = true
		}
		if text := last.value.Text(); last.form == plain && endsOpen(text) {
			w.put(last.body, last.end, spellString(text, double, false, true), nil)
		}
	}
	if !reshaped {
		return
	}
	brackets, slots := w.brackets(n), make([]splice.Slot, len(pairs))
	for i, pair := range pairs {
		slots[i].Old = pair.Old
		if pair.Old >= 0 {
			continue
		}
		slots[i].Text = w.flowEntry(pair.Child, n.value.Kind(), w.lookOf(n))
		if comments, ok := pair.Child.Value.Comments(); ok {
			slots[i].Above, slots[i].Beside = strings.Join(comments.Above, "\n"), comments.Beside
		} else if from := w.source(pair.Child.Origin()); from != nil && from.parent == n {
			slots[i].Above, slots[i].Beside = brackets.Comments(from.slot)
		}
		if strings.HasPrefix(slots[i].Beside, "#") {
			slots[i].Beside = " " + slots[i].Beside
		}
	}
	for _, change := range brackets.Edits(slots) {
		if open[change.Start] {
			change.Text = " " + change.Text
			open[change.Start] = false
		}
		if strings.HasPrefix(w.text[change.End:], "#") && !splice.StartsLine(w.text, change.End) {
			change.Text += " " // After a comma a comment needs no blank, but after a word it does.
		}
		w.edits = append(w.edits, edit{Edit: change})
	}
}

// endsOpen reports whether a plain scalar is text only while no blank follows
// it, as the a: of [a:,b] is.
func endsOpen(text string) bool {
	return text == "-" || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "---") || strings.HasSuffix(text, "...")
}

// lastInFlow returns the node whose text ends an entry of a flow collection.
func (e *entry) lastInFlow() *node {
	switch {
	case e.value.form == pair:
		return e.value.entries[0].lastInFlow()
	case e.key != nil && e.mark < 0:
		return e.key
	}
	return e.value
}

func (w *writer) brackets(n *node) *splice.Brackets {
	b := &splice.Brackets{Text: w.text, Open: n.body + 1, Close: n.end - 1, LineComment: "#", Gap: w.lookOf(n).gap()}
	b.Items = make([]splice.Item, len(n.entries))
	for i, e := range n.entries {
		b.Items[i] = splice.Item{Start: e.start, End: e.value.end, Comma: e.comma}
	}
	return b
}
