package hcl

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*survey
	rows.Editor
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := lines.Require("an HCL document", want, tree.Mapping); err != nil {
		return nil, err
	}
	want, sources := d.keepReferences(want)
	s := newSurvey(d, want)
	s.sources = sources
	w := s.writer()
	if err := w.body(d.root, want, ""); err != nil {
		return nil, err
	}
	if err := w.checkDialect(want); err != nil {
		return nil, err
	}
	return d.text.Restore(w.Edits, w.bringsHeredocToEnd()), nil
}

// result returns the text with the edits so far.
func (w *writer) result() *rows.Text {
	text, _ := splice.Apply(w.text.Text, w.Edits) // An overlap shows when the result is read again.
	return rows.NewText(text)
}

// bringsHeredocToEnd reports whether the edits bring a heredoc to the end of the text.
// HCL does not see its closing line without a line break.
func (w *writer) bringsHeredocToEnd() bool {
	if w.heredocAtEnd || !strings.Contains(w.text.Text, "<<") {
		return false
	}
	b, err := blank(w.result(), w.forAlloy)
	return err == nil && b.heredocAtEnd
}

// checkDialect returns an error if the edits make the text count as the other
// dialect, and that changes what it means.
func (w *writer) checkDialect(want *tree.Node) error {
	if !w.guessed {
		return nil
	}
	result := w.result()
	if b, err := blank(result, false); err == nil && b.alloy == w.alloy && b.alloy == w.forAlloy {
		return nil
	}
	again, err := Read(result.Text, "")
	switch {
	case err == nil && tree.Equal(again.Root(), w.Normalize(want)):
		return nil
	case err != nil && problem.From(err).Class == problem.Limit:
		return err
	case w.alloy == w.forAlloy && !w.alloy:
		return nil // The dialect is not the cause.
	}
	return problem.New("only dotted block names tell Alloy from HCL here, and with this change the strings would be read by the other's rules").
		Hint("use a key that ends in .alloy, or type: diff")
}

// withoutLabels returns a block's value as the mapping of its body.
func withoutLabels(block *tree.Node) *tree.Node { return block.Set(labelsKey, nil) }

// block makes a block with the given indentation hold want.
func (w *writer) block(e *entry, want *tree.Node, indent string) error {
	if tree.Equal(e.data, want) {
		return nil
	}
	if err := lines.Require("an HCL block", want, tree.Mapping); err != nil {
		return err
	}
	if labels := want.Get(labelsKey); !tree.Equal(labels, e.data.Get(labelsKey)) {
		if err := w.labels(e, labels); err != nil {
			return problem.UnderKey(err, labelsKey)
		}
	}
	return w.body(e.body, withoutLabels(want), indent)
}

// labels gives a block other labels. Those that stay keep their spelling.
func (w *writer) labels(e *entry, want *tree.Node) error {
	// One old label with a blank in it shows that blanks do not part labels here.
	texts, err := w.splitLabels(want, len(e.labels) == 1 && strings.Contains(e.labels[0].text, " "))
	if err != nil {
		return err
	}
	end := e.key.End
	for i, text := range texts {
		if i >= len(e.labels) {
			w.Add(end, " "+quote(text, w.forAlloy))
			continue
		}
		old := e.labels[i]
		end = old.End
		switch {
		case old.text == text:
		case w.Source(old.span) == old.text && w.isName(text):
			w.Replace(old.span, text)
		default:
			w.Replace(old.span, quote(text, w.forAlloy))
		}
	}
	if len(texts) < len(e.labels) {
		w.Replace(span{Start: end, End: e.labels[len(e.labels)-1].End}, "")
	}
	return nil
}

// bodyEdit is the state of the edit of one body.
type bodyEdit struct {
	*body
	// indent is that of the block, and inner that of its entries.
	indent, inner string
	// opening is the index of an empty edit at the opening brace. It keeps a place
	// for a line break, which must come before an entry that is added there.
	opening int
	rows    []rows.Row
	gone    []int
	// grown means that an entry has been added among the old ones.
	grown bool
	// added are the names that go last.
	added []tree.Child
}

// body makes the file, or the body of a block with the given indentation, hold want.
func (w *writer) body(b *body, want *tree.Node, indent string) error {
	edit := &bodyEdit{body: b, indent: indent, opening: len(w.Edits)}
	if b.block != nil {
		w.Add(b.Start, "")
	}
	edit.rows, edit.inner = w.wrappedRows(b.entries, indent, b.block == nil)
	pairs := splice.PairRenames(b.names, splice.Align(b.names, want), func(old int, child tree.Child) bool {
		first := b.entries[b.members[old][0]]
		return keepsEntries(b.names.Child(old).Value, child.Value) && w.checkName(child.Key, first.body != nil) == nil
	})
	for _, pair := range pairs {
		if pair.Old < 0 {
			edit.added = append(edit.added, pair.Child)
		} else if err := w.name(edit, pair); err != nil {
			return problem.UnderKey(err, pair.Child.Key)
		}
	}
	for i, kept := range splice.Kept(pairs, b.names.Len()) {
		if !kept {
			edit.gone = append(edit.gone, b.members[i]...)
		}
	}
	entries, err := w.renderBody(edit.added, edit.inner, b.entries)
	if err != nil {
		return err
	}
	w.rearrange(edit, entries)
	return nil
}

// keepsEntries reports whether the entries of a name all stay in their places if it gets the value want.
func keepsEntries(old, want *tree.Node) bool {
	return tree.Equal(old, want) || old.Kind() == want.Kind() && old.Kind() != tree.List
}

// wrappedRows returns the rows of entries that line breaks must part, and the
// indentation for a new last one. Indent is that of the line with their bracket.
func (w *writer) wrappedRows(entries []*entry, indent string, isFile bool) ([]rows.Row, string) {
	if !isFile {
		indent += w.step
	}
	rows := w.rowsOf(entries)
	for i := range rows {
		if rows[i].Starts {
			indent = rows[i].Indent
		} else {
			rows[i].Wraps = true
			rows[i].Indent = indent
		}
	}
	return rows, indent
}

// name edits the attribute or the blocks of a name that stays.
func (w *writer) name(edit *bodyEdit, pair splice.Pair) error {
	old := edit.names.Child(pair.Old).Value
	members := edit.members[pair.Old]
	first := edit.entries[members[0]]
	want := pair.Child.Value
	_, doubled := slices.BinarySearch(edit.doubled, first.name)
	if pair.Child.Key != first.name {
		for _, i := range members {
			w.Replace(edit.entries[i].key, pair.Child.Key)
		}
	}
	switch {
	case tree.Equal(old, want):
		return nil
	case doubled:
		return problem.RepeatedKey(edit.names, first.name)
	case first.body == nil:
		return w.value(first.value, want, layout{indent: edit.rows[members[0]].Indent, inline: !edit.rows[members[0]].OwnLines()})
	case !w.isBlock(first, pair.Child):
		// An attribute takes the place of the blocks.
		if _, err := lines.AlignItems(old, pair.Child); err != nil {
			return err
		}
		if err := checkNoBlocks(want); err != nil {
			return err
		}
		text, err := w.renderAttribute(pair.Child, " = ", edit.rows[members[0]].Indent)
		w.Replace(first.span, text)
		edit.gone = append(edit.gone, members[1:]...)
		return err
	}
	blocks := rows.Repeated{
		Value:   old,
		Members: members,
		Edit:    func(row int, want *tree.Node) error { return w.block(edit.entries[row], want, edit.rows[row].Indent) },
		Render: func(row int, want *tree.Node) (rows.Entry, error) {
			edit.grown = true
			return w.renderBlock(pair.Child.Key, want, edit.rows[row].Indent)
		},
	}
	gone, err := w.EditRepeated(blocks, pair.Child, func() []rows.Row { return edit.rows })
	edit.gone = append(edit.gone, gone...)
	return err
}

// checkNoBlocks returns an error if a list that is to replace blocks still has some of them.
func checkNoBlocks(want *tree.Node) error {
	hasMapping := false
	other := -1
	for i, item := range want.All() {
		if item.Value.Kind() == tree.Mapping {
			hasMapping = true
		} else if other < 0 {
			other = i
		}
	}
	if hasMapping && other >= 0 {
		return problem.UnderIndex(problem.New("one of several HCL blocks cannot be %s", want.Child(other).Value.Kind()), other)
	}
	return nil
}

// rearrange removes the entries that are gone, and puts new ones last.
func (w *writer) rearrange(edit *bodyEdit, entries []rows.Entry) {
	if len(edit.rows) == 0 {
		w.fill(edit.span, edit.block == nil, rows.Join(entries, edit.inner), edit.indent)
		return
	}
	first := edit.rows[0]
	last := edit.rows[len(edit.rows)-1]
	if edit.block != nil && len(edit.gone) == len(edit.rows) && !edit.grown && !first.Starts && !last.Ends && w.onlyBlanksAround(edit) {
		text := ""
		if len(entries) > 0 {
			text = "\n" + rows.Join(entries, edit.inner) + edit.indent
		}
		w.Replace(edit.span, text)
		return
	}
	grows := edit.grown || len(entries) > 0
	for _, entry := range entries {
		w.AddAfter(last, entry)
	}
	for _, i := range edit.gone {
		w.Remove(edit.rows[i])
	}
	if grows && edit.block != nil {
		w.openUp(edit)
	}
}

func (w *writer) onlyBlanksAround(edit *bodyEdit) bool {
	return len(edit.rows) == 1 && splice.SkipBlanks(w.text.Text, edit.Start) == edit.rows[0].Start &&
		splice.SkipBlanks(w.text.Text, edit.rows[0].End) == edit.End
}

// openUp takes a block's braces off the lines of its entries, as HCL demands
// once there are several: a { b = 1 } becomes three lines.
func (w *writer) openUp(edit *bodyEdit) {
	if !edit.rows[0].Starts {
		end := splice.SkipBlanks(w.text.Text, edit.Start)
		text := w.WithLineEnds("\n"+edit.rows[0].Indent, end)
		w.Edits[edit.opening] = splice.Edit{Start: edit.Start, End: end, Text: text}
	}
	if !edit.rows[len(edit.rows)-1].Ends {
		w.Replace(span{Start: splice.BackOverBlanks(w.text.Text, edit.End), End: edit.End}, "\n"+edit.indent)
	}
}

// fill puts whole lines into a file or between brackets that hold no entry, below any comments.
func (w *writer) fill(inside span, isFile bool, text, indent string) {
	closingIndent, closingStartsLine := w.Indent(inside.End)
	switch {
	case text == "":
	case isFile:
		w.Add(w.text.End(0), text)
	case closingStartsLine:
		w.Add(inside.End-len(closingIndent), text)
	default:
		w.Replace(span{Start: inside.End - len(closingIndent), End: inside.End}, "\n"+text+indent)
	}
}
