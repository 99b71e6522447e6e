package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// All that is rendered here has \n for its line breaks.

// renderValue spells a value to stand after an = or between brackets. With own,
// it belongs to a pair that has lines of its own, indented by indent.
func (w *writer) renderValue(value *tree.Node, st style, indent string, own bool) (string, error) {
	switch {
	case value.Kind() == tree.Null:
		return "", problem.New("TOML cannot hold null").Hint("remove the key, as null does in a merge or strategic patch")
	case value.Tag() != "":
		return "", problem.New("TOML cannot hold the tag %s", problem.Value(value.Tag()))
	case value.Kind() == tree.Bool:
		return strings.ToLower(value.Text()), nil
	case value.Kind() == tree.Number:
		return spellNumber(value.Text())
	case value.Kind() != tree.String:
		return w.renderBrackets(value, st, indent, own)
	case value.Bare() && isDate(value.Text()), w.isMovedPlaceholder(value):
		return value.Text(), nil
	}
	if spelled, ok := spellTemplate(value.Text()); ok {
		return spelled, nil
	}
	return spellString(value.Text(), st.literal), nil
}

func (w *writer) renderBrackets(value *tree.Node, st style, indent string, own bool) (string, error) {
	text := w.layout.Text
	opener, closer, model, pad := "[", "]", st.array, ""
	if value.Kind() == tree.Mapping {
		opener, closer, model, pad = "{", "}", st.inline, " "
	}
	if value.Len() == 0 {
		return opener + closer, nil
	}
	items := make([]string, value.Len())
	st = st.flattened()
	for i, child := range value.All() {
		var err error
		items[i], err = w.renderValue(child.Value, st, "", false)
		if err != nil {
			return "", problem.UnderChild(err, value, i)
		}
		if value.Kind() == tree.Mapping {
			items[i] = spellKey(child.Key, st.literalKeys) + st.last.Separator + items[i]
		}
	}
	separator := ", "
	if model != nil {
		pairs := model.body.pairs
		switch first := pairs[0]; {
		case !splice.StartsLine(text, first.start):
			pad = text[model.start+1 : splice.SkipBlanks(text, model.start+1)]
			if len(pairs) > 1 && first.comma+1 == pairs[1].start {
				separator = ","
			}
		case own && model.form == array:
			line, comma := "\n"+indent+w.deeper(first.start, model.end-1), ","
			if pairs[len(pairs)-1].comma < 0 {
				comma = ""
			}
			return opener + line + strings.Join(items, ","+line) + comma + "\n" + indent + closer, nil
		}
	}
	return opener + pad + strings.Join(items, separator) + pad + closer, nil
}

// renderPairs spells a child as one pair or, if it is a table to spread, as
// one with a dotted key for each value in it.
func (w *writer) renderPairs(prefix string, child tree.Child, st style, indent string, own, spread bool) ([]string, error) {
	key := prefix + spellKey(child.Key, st.literalKeys)
	if !spread || !isTable(child.Value) || child.Value.Len() == 0 {
		text, err := w.renderValue(child.Value, st, indent, own)
		if err != nil {
			return nil, problem.UnderKey(err, child.Key)
		}
		lead := key + lines.Separator(key, st.first, st.last)
		if !own {
			return []string{lead + text}, nil
		}
		return []string{w.withComments(child.Value, lead, text, indent)}, nil
	}
	var all []string
	for _, inner := range child.Value.All() {
		pairs, err := w.renderPairs(key+".", inner, st, indent, own, true)
		if err != nil {
			return nil, problem.UnderKey(err, child.Key)
		}
		all = append(all, pairs...)
	}
	return all, nil
}

// withComments returns a pair for lines of its own. One that was moved brings
// its comments along, and an unchanged value keeps its spelling, in a copy too.
func (w *writer) withComments(value *tree.Node, lead, text, indent string) string {
	from := w.sourceOf(value)
	if from == nil || from.pair == nil || from.parent.owner().form != headed {
		return lead + text
	}
	p := from.pair
	editor := rows.Editor{Text: w.layout}
	editor.Replace(rows.Span{Start: p.start, End: from.start}, lead)
	// Only an array's lines can be indented anew, and not those of a string.
	raw := w.layout.Text[from.start:from.end]
	hasLongString := strings.Contains(raw, "\n") && (strings.Contains(raw, `"""`) || strings.Contains(raw, "'''"))
	isRespelled := hasLongString || !w.holds(from.value, value)
	if isRespelled {
		editor.Replace(rows.Span{Start: from.start, End: from.end}, text)
	}
	entry := editor.Moved(w.layout.Row(p.top, rows.Span{Start: p.start, End: from.end}), value, indent, isRespelled)
	return strings.TrimLeft(entry.Before, " \t") + entry.Text + entry.After
}

// renderHeader returns the line of a header, with the comments of a table that was moved.
func (w *writer) renderHeader(header string, value *tree.Node, indent string) string {
	from := w.sourceOf(value)
	if from == nil || from.section == nil || from == w.root {
		return indent + header + "\n"
	}
	s := from.section
	editor := rows.Editor{Text: w.layout}
	editor.Replace(s.header, header)
	row := w.layout.Row(s.top, s.header)
	row.Bottom = s.below
	return editor.Moved(row, value, indent, false).Lines(indent)
}

// renderSections spells a table or a list of tables under a name, a section to each text.
func (w *writer) renderSections(name string, value *tree.Node, st style) ([]string, error) {
	if value.Kind() == tree.Mapping {
		return w.renderTable(name, false, value, st)
	}
	var all []string
	for i, item := range lines.Items(value) {
		sections, err := w.renderTable(name, true, item, st)
		if err != nil {
			return nil, problem.UnderIndex(err, i)
		}
		all = append(all, sections...)
	}
	return all, nil
}

func (w *writer) renderTable(name string, item bool, value *tree.Node, st style) ([]string, error) {
	var own strings.Builder
	var nested []tree.Child
	for _, child := range value.All() {
		if isTable(child.Value) || isTables(child.Value) {
			nested = append(nested, child)
			continue
		}
		pairs, err := w.renderPairs("", child, st, st.indent+st.inset, true, false)
		if err != nil {
			return nil, err
		}
		own.WriteString(st.indent + st.inset + pairs[0] + "\n")
	}
	header := "[" + name + "]"
	if item {
		header = "[" + header + "]"
	}
	headerLines := w.renderHeader(header, value, st.indent)
	hasComments := strings.TrimSpace(headerLines) != header
	var all []string
	// A table of nothing but tables is defined by their headers.
	if item || own.Len() > 0 || len(nested) == 0 || hasComments {
		all = []string{headerLines + own.String()}
		st.indent += w.habits.step
	}
	for _, child := range nested {
		sections, err := w.renderSections(name+"."+spellKey(child.Key, st.literalKeys), child.Value, st)
		if err != nil {
			return nil, problem.UnderKey(err, child.Key)
		}
		all = append(all, sections...)
	}
	return all, nil
}
