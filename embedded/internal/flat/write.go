package flat

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*Document
	habits habits
	// edits each cover whole lines, and write at most one entry with its comments.
	edits []splice.Edit
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := splice.CheckGain(d.Root(), want, maxEntries); err != nil {
		return nil, err
	}
	want = want.AsText()
	if err := lines.Require(d.traits.a+" file", want, tree.Mapping); err != nil {
		return nil, err
	}
	if _, isINI := d.dialect.(INI); isINI && d.root.Len() == 0 && slices.ContainsFunc(unitSections, func(name string) bool { return want.Get(name).Len() > 0 }) {
		// A file that is filled for the first time shows its dialect only in what it gets.
		unit := *d
		unit.dialect = Systemd{}
		unit.traits = Systemd{}.traits()
		d = &unit
	}
	w := writer{Document: d, habits: d.habits()}
	first := &d.sections[0]
	var keys []splice.Pair
	var added []tree.Child
	kept := make([]tree.Child, len(d.sections))
	for _, p := range align(d.root, want) {
		switch index := p.Old - first.value.Len() + 1; {
		case p.Child.Value.Kind() != tree.Mapping || !d.traits.sections:
			if index > 0 {
				p.Old = -1
			}
			keys = append(keys, p)
		case p.Old >= 0 && index > 0:
			kept[index] = p.Child
		default:
			added = append(added, p.Child)
		}
	}
	if err := w.keys(first, keys); err != nil {
		return nil, err
	}
	for i := 1; i < len(d.sections); i++ {
		if err := w.section(&d.sections[i], kept[i]); err != nil {
			return nil, problem.UnderKey(err, d.sections[i].header.key)
		}
	}
	anyAbove := len(keys) > 0 || slices.ContainsFunc(kept, func(section tree.Child) bool { return section.Value != nil })
	if err := w.addSections(added, anyAbove); err != nil {
		return nil, err
	}
	return d.layout.Restore(w.withBlankLines(), false), nil
}

// insert puts lines, each ended by \n, at the start of a line.
func (w *writer) insert(pos int, text string) {
	w.edits = append(w.edits, w.layout.Insert(pos, text))
}

// align pairs the children of two mappings. A key or a section that is renamed keeps its place.
func align(old, want *tree.Node) []splice.Pair {
	return splice.PairRenames(old, splice.Align(old, want), func(i int, child tree.Child) bool {
		return old.Child(i).Value.Kind() == child.Value.Kind()
	})
}

// section makes s hold a child of the root, and removes it if that has no value.
func (w *writer) section(s *section, child tree.Child) error {
	want := child.Value
	if want == nil {
		w.edits = append(w.edits, splice.Edit{Start: s.header.top, End: s.end()})
		return nil
	}
	if header := s.header; child.Key != header.key {
		if err := checkININame("section's name", child.Key, "[]"); err != nil {
			return err
		}
		renamed := header.prefix + "[" + child.Key + w.layout.Text[header.valueEnd():header.end]
		w.edits = append(w.edits, splice.Edit{Start: header.start, End: header.end, Text: renamed})
	}
	if err := lines.Require("a section", want, tree.Mapping); err != nil || want == s.value {
		return err
	}
	return w.keys(s, align(s.value, want))
}

// keys makes a section hold the children of the pairs.
func (w *writer) keys(s *section, pairs []splice.Pair) error {
	if err := w.checkOverrides(s, pairs); err != nil {
		return err
	}
	style := w.styleOf(s)
	kept := make([]bool, len(s.keys))
	var added []tree.Child
	for _, p := range pairs {
		if p.Old < 0 {
			added = append(added, p.Child)
		} else if err := w.oldKey(s, p, style, kept); err != nil {
			return problem.UnderKey(err, p.Child.Key)
		}
	}
	if err := w.checkDividers(s.keys, kept); err != nil {
		return err
	}
	for i, e := range s.keys {
		if !kept[i] {
			w.edits = append(w.edits, splice.Edit{Start: e.top, End: e.bottom})
		}
	}
	if len(added) == 0 {
		return nil
	}
	if err := w.checkNewKeys(s, kept, added); err != nil {
		return err
	}
	pos, gap := w.placeForKeys(s)
	before := len(w.edits)
	if err := w.newKeys(pos, added, style); err != nil {
		return err
	}
	if gap && len(w.edits) > before {
		w.insert(pos, "\n")
	}
	return nil
}

// oldKey writes the values of a key that is there, and marks its entries that stay in kept.
func (w *writer) oldKey(s *section, p splice.Pair, style style, kept []bool) error {
	members := s.members[p.Old]
	old := s.value.Child(p.Old).Value
	isRenamed := p.Child.Key != s.value.Child(p.Old).Key
	if old == p.Child.Value && !isRenamed {
		for _, i := range members {
			kept[i] = true
		}
		return nil
	}
	if err := w.checkValues(p.Child.Value); err != nil {
		return err
	}
	items, err := lines.AlignItems(old, p.Child)
	if err != nil {
		return err
	}
	neighbour := &s.keys[members[0]]
	pos := neighbour.top
	newKey := ""
	if isRenamed {
		if newKey, err = w.dialect.spellKey(p.Child.Key, w.habits); err != nil {
			return err
		}
	}
	for i, item := range items {
		if item.Old < 0 {
			err = w.newEntry(pos, cmp.Or(newKey, neighbour.rawKey), item.Child.Value, style.beside(neighbour))
		} else {
			kept[members[item.Old]] = true
			neighbour = &s.keys[members[item.Old]]
			pos = neighbour.bottom
			err = w.replace(*neighbour, cmp.Or(newKey, neighbour.rawKey), item.Child.Value, style)
		}
		if err != nil {
			return rows.UnderItem(err, p.Child.Value, i)
		}
	}
	return nil
}

// placeForKeys returns where the new keys of a section go, and whether a blank line follows them.
func (w *writer) placeForKeys(s *section) (pos int, gap bool) {
	switch {
	case len(w.dividers) > 0:
		return w.endOfFirstDocument(), false
	case s.end() > 0:
		return s.end(), false
	case len(w.sections) == 1:
		return w.endForNew(), false
	}
	return w.sections[1].header.top, w.habits.spaced
}

// endForNew returns the place for what goes below all else, which is below the
// last comments too: those are mostly keys that were commented out.
func (w *writer) endForNew() int { return w.layout.End(w.sections[len(w.sections)-1].end()) }

func (w *writer) newKeys(pos int, children []tree.Child, style style) error {
	for _, child := range children {
		if err := w.newKey(pos, child, style); err != nil {
			return problem.UnderKey(err, child.Key)
		}
	}
	return nil
}

func (w *writer) newKey(pos int, child tree.Child, style style) error {
	if err := w.checkValues(child.Value); err != nil {
		return err
	}
	key, err := w.dialect.spellKey(child.Key, w.habits)
	if err != nil {
		return err
	}
	for i, item := range lines.Items(child.Value) {
		if err := w.newEntry(pos, key, item, style); err != nil {
			return rows.UnderItem(err, child.Value, i)
		}
	}
	return nil
}

// checkValues refuses what a key cannot hold: all but a string and, where a key may repeat, a list of them.
func (w *writer) checkValues(value *tree.Node) error {
	place := w.traits.a + " value"
	if w.traits.sections && value.Kind() == tree.List {
		for i, item := range value.All() {
			if err := lines.Require(place, item.Value, tree.String); err != nil {
				return problem.UnderIndex(err, i)
			}
		}
		return lines.Require(place, value, tree.List)
	}
	err := lines.Require(place, value, tree.String)
	switch {
	case value.Kind() != tree.Mapping:
		return err
	case w.traits.sections:
		return problem.From(err).Hint("sections do not nest, and a name with dots is one key: .[auth.github]")
	}
	return problem.From(err).Hint("keys are flat, and one with dots is written whole: .[server.port]")
}

// addSections writes sections at the end. With anyAbove, some entry stays above them.
func (w *writer) addSections(added []tree.Child, anyAbove bool) error {
	if len(added) == 0 {
		return nil
	}
	last := &w.sections[len(w.sections)-1]
	pos := w.endForNew()
	style := w.styleOf(last)
	style.bare = false
	gap := anyAbove || pos > last.end()
	// A last section that is removed leaves the blank line above it.
	if n := len(w.edits) - 1; n >= 0 && w.edits[n] == (splice.Edit{Start: last.header.top, End: pos}) {
		gap = anyAbove && !w.layout.BlankAbove(last.header.top)
	}
	for i, child := range added {
		if (gap || i > 0) && !w.habits.dense {
			w.insert(pos, "\n")
		}
		if err := w.newSection(pos, child, last.header.prefix, style); err != nil {
			return problem.UnderKey(err, child.Key)
		}
	}
	return nil
}

func (w *writer) newSection(pos int, child tree.Child, indent string, style style) error {
	if err := lines.Require("a section", child.Value, tree.Mapping); err != nil {
		return err
	}
	if err := checkININame("section's name", child.Key, "[]"); err != nil {
		return err
	}
	above, beside, _ := w.movedComments(child.Value)
	w.insert(pos, above+indent+"["+child.Key+"]"+beside+"\n")
	return w.newKeys(pos, child.Value.Children(), style)
}
