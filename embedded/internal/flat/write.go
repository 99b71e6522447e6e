package flat

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*Document
	habits habits
	edits  []splice.Edit
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	want = lines.AsText(want)
	if err := lines.Require(d.dialect.traits().a+" file", want, tree.Mapping); err != nil {
		return nil, err
	}
	w := writer{Document: d, habits: d.habits()}
	first := &d.sections[0]
	var keys []splice.Pair
	var added []tree.Child
	kept := make([]*tree.Node, len(d.sections))
	for _, p := range splice.Align(d.root, want) {
		switch index := p.Old - len(first.keys) + 1; {
		case p.Child.Value.Kind() != tree.Mapping || !d.dialect.traits().sections:
			if index > 0 {
				p.Old = -1
			}
			keys = append(keys, p)
		case p.Old >= 0 && index > 0:
			kept[index] = p.Child.Value
		default:
			added = append(added, p.Child)
		}
	}
	if err := w.keys(first, keys); err != nil {
		return nil, err
	}
	for i := 1; i < len(d.sections); i++ {
		if err := w.section(&d.sections[i], d.root.Child(len(first.keys)+i-1).Value, kept[i]); err != nil {
			return nil, problem.UnderKey(err, d.sections[i].header.key)
		}
	}
	if err := w.addSections(added, len(keys) > 0 || slices.ContainsFunc(kept, func(n *tree.Node) bool { return n != nil })); err != nil {
		return nil, err
	}
	return d.normalized.Restore(w.edits, false), nil
}

// section makes s hold want, and removes it if that is nil.
func (w *writer) section(s *section, old, want *tree.Node) error {
	if want == nil {
		w.edits = append(w.edits, splice.Edit{Start: s.header.top, End: s.end()})
		return nil
	}
	if err := lines.Require("a section", want, tree.Mapping); err != nil || old == want {
		return err
	}
	return w.keys(s, splice.Align(old, want))
}

func (w *writer) keys(s *section, pairs []splice.Pair) error {
	style := w.styleOf(s)
	var added strings.Builder
	dangling := false
	for _, p := range pairs {
		var err error
		if p.Old < 0 {
			err = w.newKey(&added, p.Child, style)
		} else {
			e := &s.keys[p.Old]
			dangling = e.dangling && e.value == p.Child.Value.Text()
			err = w.replace(*e, p.Child.Value, style)
		}
		if err != nil {
			return problem.UnderKey(err, p.Child.Key)
		}
	}
	for i, kept := range splice.Kept(pairs, len(s.keys)) {
		if !kept {
			w.edits = append(w.edits, splice.Edit{Start: s.keys[i].top, End: s.keys[i].end})
		}
	}
	if added.Len() == 0 {
		return nil
	}
	pos, text := s.end(), added.String()
	switch {
	case dangling:
		text = "\n" + text
	case pos > 0:
	case len(w.sections) == 1:
		pos = w.endForNew()
	default:
		if pos = w.sections[1].header.top; w.habits.spaced {
			text += "\n"
		}
	}
	w.edits = append(w.edits, w.normalized.Insert(pos, text))
	return nil
}

// endForNew returns the place for what goes below all else, which is below the
// last comments too: those are mostly keys that were commented out.
func (w *writer) endForNew() int { return w.normalized.End(w.sections[len(w.sections)-1].end()) }

func (w *writer) checkValue(value *tree.Node) error {
	traits := w.dialect.traits()
	err := lines.Require(traits.a+" value", value, tree.String)
	switch {
	case value.Kind() != tree.Mapping:
		return err
	case traits.sections:
		return problem.From(err).Hint("sections do not nest, and a name with dots is one key: .[auth.github]")
	}
	return problem.From(err).Hint("keys are flat, and one with dots is written whole: .[server.port]")
}

func (w *writer) replace(e entry, want *tree.Node, style style) error {
	if err := w.checkValue(want); err != nil || want.Text() == e.value {
		return err
	}
	start := e.valueStart()
	end, lead, tail := start+len(e.raw), "", ""
	switch {
	case e.separator == "":
		lead = style.separator(e.rawKey)
	case e.raw != "":
	case splice.AtLineEnd(w.normalized.Text, end):
		lead = strings.TrimPrefix(balanced(e.separator), e.separator)
	case splice.SkipBlanks(w.normalized.Text, end) == end:
		tail = " " // A comment needs a blank before it.
	}
	e.separator += lead
	text, err := w.dialect.spellValue(want.Text(), e, w.habits)
	if text == "" && !splice.AtLineEnd(w.normalized.Text, splice.SkipBlanks(w.normalized.Text, end)) {
		text = `""` // Some readers would take the comment for the value.
	}
	edit := w.normalized.Insert(start, lead+text+tail)
	edit.End = end
	w.edits = append(w.edits, edit)
	return err
}

func (w *writer) newKey(out *strings.Builder, child tree.Child, style style) error {
	if err := w.checkValue(child.Value); err != nil {
		return err
	}
	key, err := w.dialect.spellKey(child.Key, w.habits)
	if err != nil {
		return err
	}
	like := entry{separator: style.separator(key), quote: style.quote}
	value, err := w.dialect.spellValue(child.Value.Text(), like, w.habits)
	switch {
	case value == "" && style.bare:
		like.separator = ""
	case value == "":
		like.separator = strings.TrimRight(like.separator, " \t")
	}
	out.WriteString(style.prefix + key + like.separator + value + "\n")
	return err
}

// addSections writes sections at the end. With below, some entry stays above them.
func (w *writer) addSections(added []tree.Child, below bool) error {
	if len(added) == 0 {
		return nil
	}
	last, pos := &w.sections[len(w.sections)-1], w.endForNew()
	style := w.styleOf(last)
	style.bare = false
	// A last section that is removed leaves the blank line above it.
	if n := len(w.edits) - 1; n >= 0 && w.edits[n] == (splice.Edit{Start: last.header.top, End: pos}) {
		below = below && !w.normalized.BlankAbove(last.header.top)
	} else if pos > last.end() {
		below = true
	}
	var out strings.Builder
	for _, child := range added {
		if below && !w.habits.dense {
			out.WriteByte('\n')
		}
		below = true
		if err := w.newSection(&out, child, last.header.prefix, style); err != nil {
			return problem.UnderKey(err, child.Key)
		}
	}
	w.edits = append(w.edits, w.normalized.Insert(pos, out.String()))
	return nil
}

func (w *writer) newSection(out *strings.Builder, child tree.Child, indent string, style style) error {
	if err := lines.Require("a section", child.Value, tree.Mapping); err != nil {
		return err
	}
	if err := checkININame("section's name", child.Key, "[]"); err != nil {
		return err
	}
	out.WriteString(indent + "[" + child.Key + "]\n")
	for _, key := range child.Value.All() {
		if err := w.newKey(out, key, style); err != nil {
			return problem.UnderKey(err, key.Key)
		}
	}
	return nil
}
