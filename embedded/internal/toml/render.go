package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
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
	text := w.normalized.Text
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
		return []string{key + lines.Separator(key, st.first, st.last) + text}, nil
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

// renderSections spells a table or a list of tables under a name, a section to each text.
func (w *writer) renderSections(name string, value *tree.Node, st style) ([]string, error) {
	if value.Kind() == tree.Mapping {
		return w.renderTable(name, false, value, st)
	}
	var all []string
	for i, item := range value.All() {
		sections, err := w.renderTable(name, true, item.Value, st)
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
	var all []string
	// A table of nothing but tables is defined by their headers.
	if header := "[" + name + "]"; item || own.Len() > 0 || len(nested) == 0 {
		if item {
			header = "[" + header + "]"
		}
		all = []string{st.indent + header + "\n" + own.String()}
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
