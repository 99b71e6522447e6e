package hcl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
	"github.com/inlay-krm/inlay/internal/problem"
)

// isName reports whether text can stand without quotes. Alloy's names have no dash.
func (s *survey) isName(text string) bool {
	if text == "" || identifierEnd(text, 0) < len(text) || s.forAlloy && strings.Contains(text, "-") {
		return false
	}
	return hclsyntax.ValidIdentifier(text) && !strings.ContainsFunc(text, isSpecial)
}

// checkName returns an error unless name can be that of an attribute or a block.
func (s *survey) checkName(name string, isBlock bool) error {
	parts := []string{name}
	if isBlock && s.forAlloy {
		parts = strings.Split(name, ".")
	}
	switch {
	case !slices.ContainsFunc(parts, func(part string) bool { return !s.isName(part) }):
		return nil
	case name == labelsKey:
		return problem.New("only a block has labels")
	case s.forAlloy:
		return problem.New("the key is not a name that Alloy allows").
			Hint("a name has letters, digits and _, and only that of a block has dots")
	}
	return problem.New("the key is not a name that HCL allows").Hint("a name starts with a letter or _, and goes on with letters, digits, _ and -")
}

// splitLabels returns the labels that the value of @ stands for, which may be nil.
func (s *survey) splitLabels(value *tree.Node, whole bool) ([]string, error) {
	if value == nil {
		return nil, nil
	}
	if err := lines.Require("a block's labels", value.AsText(), tree.String); err != nil {
		return nil, err
	}
	text := value.Text()
	switch {
	case text == "":
		return nil, nil
	case s.forAlloy && !s.isName(text):
		return nil, problem.New("Alloy does not allow the label %s", problem.Quoted(text)).Hint("a label has letters, digits and _")
	case whole:
		return []string{text}, checkText(text)
	}
	return strings.Split(text, " "), checkText(text)
}

func checkText(text string) error {
	if !utf8.ValidString(text) {
		return problem.New("HCL cannot hold bytes that are not UTF-8 text")
	}
	return nil
}

// renderBody spells attributes and blocks that go below the old entries, if there are any.
func (w *writer) renderBody(children []tree.Child, indent string, old []*entry) ([]rows.Entry, error) {
	spaced := w.spaces
	if len(old) > 1 && old[len(old)-1].body != nil {
		spaced = w.rowsOf(old)[len(old)-1].Spaced
	}
	separators := w.separators(children, func(child tree.Child) bool { return !w.isBlock(nil, child) })
	continuesOld := len(old) > 0
	var entries []rows.Entry
	for i, child := range children {
		if !w.isBlock(nil, child) {
			if continuesOld {
				separators[i] = w.separatorAfter(old, child.Key)
			}
			entry, err := w.newAttribute(child, separators[i], indent)
			if err != nil {
				return nil, problem.UnderKey(err, child.Key)
			}
			entries = append(entries, entry)
			continue
		}
		continuesOld = false
		for j, item := range lines.Items(child.Value) {
			entry, err := w.renderBlock(child.Key, item, indent)
			if err != nil {
				return nil, problem.UnderKey(rows.UnderItem(err, child.Value, j), child.Key)
			}
			entry.Spaced = spaced
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// separators returns what follows each of some new keys. In a file that aligns
// its attributes, each run of those that count is padded to one column.
func (w *writer) separators(children []tree.Child, counts func(tree.Child) bool) []string {
	separators := make([]string, len(children))
	for start := 0; start < len(children); {
		end := start + 1
		width := utf8.RuneCountInString(children[start].Key)
		for w.aligns && end < len(children) && counts(children[end-1]) && counts(children[end]) {
			width = max(width, utf8.RuneCountInString(children[end].Key))
			end++
		}
		for ; start < end; start++ {
			separators[start] = strings.Repeat(" ", width-utf8.RuneCountInString(children[start].Key)) + " = "
		}
	}
	return separators
}

// newAttribute spells an attribute, with the comments of the one that it was moved from.
func (w *writer) newAttribute(child tree.Child, separator, indent string) (rows.Entry, error) {
	text, err := w.renderAttribute(child, separator, indent)
	var entry rows.Entry
	if from := w.places[child.Value.Origin()]; from.among != nil && from.entry().key != (span{}) {
		entry = w.writer().Moved(w.rowsOf(from.among)[from.index], child.Value, indent, true)
	}
	entry.Text = text
	return entry, err
}

func (w *writer) renderAttribute(child tree.Child, separator, indent string) (string, error) {
	if err := w.checkName(child.Key, false); err != nil {
		return "", err
	}
	text, err := w.renderValue(child.Value, layout{indent: indent})
	return child.Key + separator + text, err
}

// renderBlock spells a block that is new in its place.
func (w *writer) renderBlock(name string, want *tree.Node, indent string) (rows.Entry, error) {
	if err := w.checkName(name, true); err != nil {
		return rows.Entry{}, err
	}
	if from := w.places[want.Origin()]; from.among != nil && from.entry().body != nil {
		return w.movedBlock(from, name, want, indent)
	}
	if err := lines.Require("an HCL block", want, tree.Mapping); err != nil {
		return rows.Entry{}, err
	}
	labels, err := w.splitLabels(want.Get(labelsKey), false)
	if err != nil {
		return rows.Entry{}, problem.UnderKey(err, labelsKey)
	}
	header := []string{name}
	for _, text := range labels {
		header = append(header, quote(text, w.forAlloy))
	}
	entries, err := w.renderBody(withoutLabels(want).Children(), indent+w.step, nil)
	inside := ""
	if len(entries) > 0 {
		inside = "\n" + rows.Join(entries, indent+w.step) + indent
	}
	return rows.Entry{Text: strings.Join(header, " ") + " {" + inside + "}"}, err
}

// movedBlock returns a block that was moved or copied as it is written, with its
// new name and any other edits.
func (w *writer) movedBlock(from place, name string, want *tree.Node, indent string) (rows.Entry, error) {
	e := from.entry()
	row := w.rowsOf(from.among)[from.index]
	inner := w.writer()
	inner.Replace(e.key, name)
	if err := inner.block(e, want, row.Indent); err != nil {
		return rows.Entry{}, err
	}
	return inner.Moved(row, want, indent, w.isRigid(e)), nil
}

// isRigid reports whether an entry has lines whose indentation is a part of its data.
func (w *writer) isRigid(root *entry) bool {
	rigid := false
	walk([]*entry{root}, func(among []*entry, i int) {
		if v := among[i].value; v != nil && v.form != list && v.form != object {
			rigid = rigid || v.form == raw || w.Multiline(v.span)
		}
	})
	return rigid
}

// renderValue spells a value. It is a literal, unless it was moved or copied within the document.
func (w *writer) renderValue(want *tree.Node, at layout) (string, error) {
	if from := w.sourceOf(want); from != nil && from.value != nil && from.value.form != heredoc {
		return w.movedValue(from, want, at)
	}
	return w.renderLiteral(want, at)
}

func (w *writer) renderLiteral(want *tree.Node, at layout) (string, error) {
	if want.Tag() != "" {
		return "", lines.Require("an HCL value", want, want.Kind())
	}
	switch want.Kind() {
	case tree.Null:
		return "null", nil
	case tree.Bool:
		return strings.ToLower(want.Text()), nil
	case tree.Number:
		if text, ok := number.Decimal(want.Text()); ok {
			return text, nil
		}
		return "", problem.New("HCL cannot hold the number %s", problem.Value(problem.Shorten(want.Text())))
	case tree.String:
		if w.sources[want] {
			return want.Text(), checkText(want.Text())
		}
		return quote(want.Text(), w.forAlloy), checkText(want.Text())
	}
	return w.renderCollection(want, at)
}

// movedValue returns a value that was moved or copied as it is written, so that an expression stays one.
func (w *writer) movedValue(from *entry, want *tree.Node, at layout) (string, error) {
	if w.isHeredoc(from.value) {
		return "", problem.New("a heredoc that holds a template cannot be moved or copied by itself").Hint("use type: diff")
	}
	indent, starts := w.Indent(from.Start)
	if !starts {
		indent = at.indent
	}
	inner := w.writer()
	if err := inner.value(from.value, want, layout{indent: indent, inline: at.inline}); err != nil {
		return "", err
	}
	text := inner.Edited(from.value.span)
	if w.isRigid(from) {
		return text, nil
	}
	return rows.Reindent(text, indent, at.indent), nil
}

// renderCollection spells a list of scalars on one line, and all else with a line for each item.
func (w *writer) renderCollection(want *tree.Node, at layout) (string, error) {
	open, closing, padding := "[", "]", ""
	if want.Kind() == tree.Mapping {
		open, closing, padding = "{", "}", w.padding
	}
	switch {
	case want.Len() == 0:
		return open + closing, nil
	case at.inline || want.Kind() == tree.List && want.Depth() == 1:
		items, err := w.renderItems(want, layout{indent: at.indent, inline: true})
		return open + padding + strings.Join(items, ", ") + padding + closing, err
	}
	text, err := w.renderItemLines(want, at.indent+w.step)
	return open + "\n" + text + at.indent + closing, err
}

func (w *writer) renderItemLines(want *tree.Node, indent string) (string, error) {
	items, err := w.renderItems(want, layout{indent: indent})
	end := "\n"
	if want.Kind() == tree.List || w.commas {
		end = ",\n"
	}
	var out strings.Builder
	for _, item := range items {
		out.WriteString(indent + item + end)
	}
	return out.String(), err
}

func (w *writer) renderItems(want *tree.Node, at layout) ([]string, error) {
	children := want.Children()
	for i := range children {
		children[i].Key = w.spellKey(children[i].Key, false)
	}
	separators := w.separators(children, func(child tree.Child) bool { return !at.inline && child.Value.Depth() == 0 })
	items := make([]string, len(children))
	for i, child := range children {
		text, err := w.renderValue(child.Value, at)
		if err != nil {
			return nil, problem.UnderChild(err, want, i)
		}
		if want.Kind() == tree.Mapping {
			text = child.Key + separators[i] + text
		}
		items[i] = text
	}
	return items, nil
}

// spellKey spells the key of an object's item.
func (s *survey) spellKey(key string, withQuotes bool) string {
	if withQuotes || !s.isName(key) || slices.Contains([]string{"for", "true", "false", "null"}, key) {
		return quote(key, s.forAlloy)
	}
	return key
}
