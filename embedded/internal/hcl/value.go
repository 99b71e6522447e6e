package hcl

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// layout is the place of a value.
type layout struct {
	// indent is that of the value's line.
	indent string
	// inline means that a new list or object takes one line.
	inline bool
}

// value makes a value hold want. A string keeps its form if that can hold the new text.
func (w *writer) value(v *value, want *tree.Node, at layout) error {
	if tree.Equal(v.data, want) {
		return nil
	}
	alike := want.Kind() == v.data.Kind() && want.Tag() == ""
	if alike && (v.form == list || v.form == object) {
		if len(v.items) > 0 {
			return w.items(v, want, at)
		}
		if strings.TrimSpace(w.Source(v.inside())) != "" {
			// The comments between the brackets stay.
			text, err := w.renderItemLines(want, at.indent+w.step)
			w.fill(v.inside(), false, text, at.indent)
			return err
		}
	}
	if from := w.sourceOf(want); from != nil && from.value != nil && from.value != v && (from.value.form == expression || !alike || !want.Kind().IsScalar()) {
		text, err := w.renderValue(want, at)
		w.Replace(v.span, text)
		return err
	}
	if v.form == expression && !w.sources[want] && editsSource(v.data.Text(), want) {
		return problem.New("this is an expression, and a change to a part of it would turn it into a literal string").
			Hint("replace the whole value, or use type: diff")
	}
	text, err := w.renderLiteral(want, at)
	if alike && !w.sources[want] {
		text = w.respell(v.form, w.Source(v.span), want.Text(), text)
	}
	w.Replace(v.span, text)
	return err
}

// editsSource reports whether a string was evidently made by editing an
// expression's source: it was opened as a document, or it still has the
// delimiters of a string with a template.
func editsSource(source string, want *tree.Node) bool {
	if want.IsEditedDocument() {
		return true
	}
	text := want.Text()
	if marker := heredocMarker(source); marker != "" {
		return heredocMarker(text) == marker
	}
	isQuoted := func(text string) bool { return len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' }
	return isQuoted(source) && isQuoted(text) && strings.Contains(text, "{")
}

// respell returns a string in the form of the old one, or else as it was rendered.
func (w *writer) respell(f form, source, text, rendered string) string {
	switch f {
	case quoted:
		if w.alloy == w.forAlloy {
			return requote(source, text, w.alloy)
		}
	case raw:
		if !strings.Contains(text, "`") && !strings.ContainsFunc(text, isSpecial) {
			return "`" + text + "`"
		}
	case heredoc:
		if rewritten, ok := rewriteHeredoc(source, text); ok {
			return rewritten
		}
	default:
	}
	return rendered
}

// layoutOf returns the place of an item of a collection whose own place is outer.
func (w *writer) layoutOf(item *entry, outer layout) layout {
	if indent, starts := w.Indent(item.Start); starts {
		return layout{indent: indent}
	}
	return layout{indent: outer.indent, inline: true}
}

// items makes a list or an object that has items hold want.
func (w *writer) items(v *value, want *tree.Node, at layout) error {
	last := v.items[len(v.items)-1]
	newAt := w.layoutOf(last, at)
	if last.value.form == list || last.value.form == object {
		newAt.inline = !w.Multiline(last.span)
	}
	brackets := w.brackets(v)
	quoteKeys := v.form == object && !slices.ContainsFunc(v.items, func(e *entry) bool { return w.text.Text[e.Start] != '"' })
	pairs := splice.PairRenames(v.data, splice.Align(v.data, want), func(int, tree.Child) bool { return true })
	slots := make([]splice.Slot, len(pairs))
	for i, pair := range pairs {
		slots[i].Old = pair.Old
		var err error
		if pair.Old >= 0 {
			if item := v.items[pair.Old]; item.name != pair.Child.Key {
				w.Replace(item.key, w.spellKey(pair.Child.Key, w.text.Text[item.Start] == '"'))
			}
			err = w.value(v.items[pair.Old].value, pair.Child.Value, w.layoutOf(v.items[pair.Old], at))
		} else {
			slots[i], err = w.newItem(v, brackets, pair.Child, newAt, quoteKeys)
		}
		switch {
		case err != nil && v.form == list:
			return problem.UnderIndex(err, i)
		case err != nil:
			return problem.UnderKey(err, pair.Child.Key)
		}
	}
	if v.form == object && len(slots) > 0 && w.partedByLines(v) {
		w.itemLines(v, slots, splice.Kept(pairs, len(v.items)), at)
		return nil
	}
	for _, edit := range brackets.Edits(slots) {
		if !w.dropsNeededComma(v, edit) {
			w.Edits = append(w.Edits, edit)
		}
	}
	return nil
}

// newItem returns the slot for an item that is new in its place. One that has
// moved within its list brings its comments.
func (w *writer) newItem(v *value, brackets *splice.Brackets, child tree.Child, at layout, quoteKey bool) (splice.Slot, error) {
	text, err := w.renderValue(child.Value, at)
	if v.form == object {
		key := w.spellKey(child.Key, quoteKey)
		text = key + w.separatorAfter(v.items, key) + text
	}
	slot := splice.Slot{Old: -1, Text: w.WithLineEnds(text, v.Start)}
	from := w.places[child.Value.Origin()]
	if !child.Value.IsCopy() && from.among != nil && from.among[0] == v.items[0] {
		// Brackets has the comments with another mark, so only their lengths count.
		above, beside := brackets.Comments(from.index)
		item := brackets.Items[from.index]
		lineStart := splice.BackOverBlanks(w.text.Text, item.Start)
		after := max(item.End, item.Comma+1)
		slot.Above = w.text.Text[lineStart-len(above) : lineStart]
		slot.Beside = w.text.Text[after : after+len(beside)]
	}
	return slot, err
}

func (w *writer) brackets(v *value) *splice.Brackets {
	b := &splice.Brackets{Text: w.withOneCommentMark(), Open: v.inside().Start, Close: v.inside().End, LineComment: "#", Gap: " "}
	b.Items = make([]splice.Item, len(v.items))
	for i, item := range v.items {
		b.Items[i] = splice.Item{Start: item.Start, End: item.End, Comma: item.comma}
		if v.form == list && w.isHeredoc(item.value) {
			b.Items[i].End = splice.NextLine(b.Text, item.End) // Not even a comma may follow the closing word.
		}
	}
	return b
}

func (s *survey) isHeredoc(v *value) bool { return strings.HasPrefix(s.text.Source(v.span), "<<") }

// dropsNeededComma reports whether an edit removes only a comma that Alloy needs,
// because a line break comes between it and the closing bracket.
func (w *writer) dropsNeededComma(v *value, edit splice.Edit) bool {
	return w.forAlloy && edit.Text == "" && strings.TrimSpace(w.text.Text[edit.Start:edit.End]) == "," &&
		w.Multiline(span{Start: edit.End, End: v.End})
}

// partedByLines reports whether line breaks stand in for an object's commas.
func (w *writer) partedByLines(v *value) bool {
	last := v.items[len(v.items)-1]
	if slices.ContainsFunc(v.items[:len(v.items)-1], func(e *entry) bool { return e.comma < 0 }) || w.isHeredoc(last.value) {
		return true
	}
	_, starts := w.Indent(last.Start)
	return len(v.items) == 1 && last.comma < 0 && starts && !w.forAlloy
}

// itemLines adds and removes the items of an object that line breaks part.
func (w *writer) itemLines(v *value, slots []splice.Slot, kept []bool, at layout) {
	placed, _ := w.wrappedRows(v.items, at.indent, false)
	for _, slot := range slots {
		if slot.Old < 0 {
			w.AddAfter(placed[len(placed)-1], rows.Entry{Text: rows.WithLineFeeds(slot.Text)})
		}
	}
	for i, row := range placed {
		if !kept[i] {
			w.Remove(row)
		}
	}
}
