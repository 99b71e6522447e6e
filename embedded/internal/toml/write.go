package toml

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
	*Document
	habits habits
	plan
	edits []splice.Edit
	// sources finds the node that a moved or copied value was read from.
	sources splice.Sources[*node]
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := splice.CheckGain(d.Root(), want, maxValues); err != nil {
		return nil, err
	}
	if err := lines.Require("a TOML document", want, tree.Mapping); err != nil {
		return nil, err
	}
	habits, st := d.habits()
	w := writer{Document: d, habits: habits, plan: newPlan()}
	w.sources.All = d.root.walkAll
	if err := w.table(d.root, want, st); err != nil {
		return nil, err
	}
	w.editSections()
	return d.layout.Restore(w.edits, false), nil
}

// holds reports whether an old value needs no edit to stand for want.
func (w *writer) holds(old, want *tree.Node) bool { return tree.EqualFunc(old, want, w.Alike) }

// table makes a table of any form hold want. One that only its children define
// must keep at least one.
func (w *writer) table(n *node, want *tree.Node, st style) error {
	st = w.styleIn(n, st)
	// What is added to a table is spelled with its old key, so only one that is otherwise unchanged is renamed in its place.
	pairs := splice.PairRenames(n.value, splice.AlignFunc(n.value, want, w.Alike), func(i int, child tree.Child) bool {
		return n.children[i].form.isValue() || w.holds(n.children[i].value, child.Value)
	})
	kept := splice.Kept(pairs, len(n.children))
	var added []tree.Child
	for _, p := range pairs {
		if p.Old < 0 {
			added = append(added, p.Child)
			continue
		}
		if child := n.children[p.Old]; child.key != p.Child.Key {
			w.rename(child, p.Child.Key)
		}
		var err error
		switch child, value := n.children[p.Old], p.Child.Value; {
		case w.holds(child.value, value):
		case child.form.isValue():
			err = w.value(child, value, st)
		case child.form == tables && isTables(value):
			err = w.tables(child, value, st)
		case child.form != tables && isTable(value) && (value.Len() > 0 || child.form == headed):
			err = w.table(child, value, st)
		default:
			if err := w.retype(child, p.Child, st, &added); err != nil {
				return err
			}
		}
		if err != nil {
			return problem.UnderKey(err, p.Child.Key)
		}
	}
	for i, child := range n.children {
		if !kept[i] {
			w.remove(child)
		}
	}
	return w.add(n, added, st)
}

// rename changes a key wherever it is written, and keeps its quotes.
func (w *writer) rename(n *node, key string) {
	first := rows.Span{Start: n.keyStart, End: n.keyStart + len(n.rawKey)}
	for _, span := range append([]rows.Span{first}, n.repeats...) {
		quote := w.layout.Text[span.Start]
		spelled := spellKey(key, quote == '\'')
		if spelled == key && (quote == '"' || quote == '\'') {
			spelled = string(quote) + key + string(quote)
		}
		w.edits = append(w.edits, splice.Edit{Start: span.Start, End: span.End, Text: spelled})
	}
}

// styleIn returns st with the examples that a table has.
func (w *writer) styleIn(n *node, st style) style {
	switch n.form {
	case inline:
		st = w.below(st, n.body.pairs).flattened()
	case headed:
		st = w.likeSection(st, n.section)
	case implicit:
		st = w.likeSection(st, n.first)
	default: // A dotted table has the style of the body that it is in.
	}
	return w.among(st, n.children)
}

// retype removes a table or an array of tables that cannot take its new value.
// That is written in the same place where TOML allows it, and else joins added.
func (w *writer) retype(n *node, child tree.Child, st style, added *[]tree.Child) error {
	w.remove(n)
	switch {
	case n.form == dotted:
		indent, own := w.lineOf(n.latest, n.owner())
		pairs, err := w.renderPairs(n.parent.prefix(), child, st, indent, own, false)
		w.after[n.latest] = append(w.after[n.latest], pairs...)
		return err
	case isTable(child.Value) || isTables(child.Value):
		sections, err := w.renderSections(n.parent.path()+n.rawKey, child.Value, w.likeSection(st, n.first))
		if err != nil {
			return problem.UnderKey(err, child.Key)
		}
		w.above[n.first] = append(w.above[n.first], sections...)
	default:
		*added = append(*added, child)
	}
	return nil
}

// add gives a table new children: pairs after its last pair, and sections after its last section.
func (w *writer) add(n *node, added []tree.Child, st style) error {
	if len(added) == 0 {
		return nil
	}
	forms := map[tree.Kind]form{tree.Mapping: tableForm(n, tree.Mapping), tree.List: tableForm(n, tree.List)}
	last := n.latest
	if n.form != dotted {
		last = nil
		if n.body != nil && len(n.body.pairs) > 0 {
			last = n.body.pairs[len(n.body.pairs)-1]
		}
	}
	indent, own := w.newLineIn(n, last, st)
	prefix, path, outer := n.prefix(), n.path(), w.sectionStyle(n, st)
	var pairs, sections []string
	for _, child := range added {
		f := forms[child.Value.Kind()]
		if f == headed && (isTable(child.Value) || isTables(child.Value)) {
			more, err := w.renderSections(path+spellKey(child.Key, st.literalKeys), child.Value, outer)
			if err != nil {
				return problem.UnderKey(err, child.Key)
			}
			sections = append(sections, more...)
			continue
		}
		more, err := w.renderPairs(prefix, child, st, indent, own, f == dotted)
		if err != nil {
			return err
		}
		pairs = append(pairs, more...)
	}
	switch {
	case len(pairs) == 0:
	case last != nil:
		w.after[last] = append(w.after[last], pairs...)
	case n.form == implicit:
		header := st.indent + "[" + strings.TrimSuffix(path, ".") + "]\n"
		w.above[n.first] = slices.Insert(w.above[n.first], 0, header+asLines(indent, pairs))
	case n.form == inline:
		w.only[n.body] = pairs
	default:
		w.only[n.body] = []string{asLines(indent, pairs)}
	}
	if len(sections) > 0 {
		end := n.last
		if end == nil {
			end = n.owner().section
		}
		w.beneath[end] = append(w.beneath[end], sections...)
	}
	return nil
}

// lineOf returns the indentation of a pair of owner, and whether it has a line of its own.
func (w *writer) lineOf(p *pair, owner *node) (string, bool) {
	if owner.form != headed {
		return "", false
	}
	return splice.Indentation(w.layout.Text, p.start), true
}

// newLineIn is lineOf for a new pair of n, which follows last if there is one.
func (w *writer) newLineIn(n *node, last *pair, st style) (string, bool) {
	switch {
	case last != nil:
		return w.lineOf(last, n.owner())
	case n == w.root:
		return "", true
	}
	return st.indent + st.inset, n.form != inline
}

// sectionStyle returns the style for a new section in n: that of the last one there.
func (w *writer) sectionStyle(n *node, st style) style {
	for _, child := range slices.Backward(n.children) {
		if child.first != nil {
			return w.among(w.likeSection(st, child.first), child.first.table.children)
		}
	}
	if n.owner() != w.root {
		st.indent += w.habits.step
	}
	return st
}

// tables makes an array of tables hold a list of them.
func (w *writer) tables(n *node, want *tree.Node, st style) error {
	pairs := splice.AlignFunc(n.value, want, w.Alike)
	name := strings.TrimSuffix(n.path(), ".")
	var previous *node
	like := w.styleIn(n.children[0], st)
	for i, p := range pairs {
		if p.Old >= 0 {
			previous = n.children[p.Old]
			if !w.holds(previous.value, p.Child.Value) {
				if err := w.table(previous, p.Child.Value, st); err != nil {
					return problem.UnderIndex(err, i)
				}
			}
			continue
		}
		if previous != nil && pairs[i-1].Old >= 0 {
			like = w.styleIn(previous, st)
		}
		sections, err := w.renderTable(name, true, p.Child.Value, like)
		if err != nil {
			return problem.UnderIndex(err, i)
		}
		if from := w.sourceOf(p.Child.Value); from != nil && from.parent == n && !p.Child.Value.IsCopy() && w.holds(from.value, p.Child.Value) {
			sections = w.sectionsOf(from)
		}
		if previous == nil {
			w.above[n.first] = append(w.above[n.first], sections...)
		} else {
			w.beneath[previous.last] = append(w.beneath[previous.last], sections...)
		}
	}
	for i, kept := range splice.Kept(pairs, len(n.children)) {
		if !kept {
			w.remove(n.children[i])
		}
	}
	return nil
}

// sourceOf returns the node that a value was moved or copied from, or nil.
func (w *writer) sourceOf(value *tree.Node) *node {
	from, _ := w.sources.Find(value.Origin())
	return from
}

// sectionsOf returns the sections of a table as they are written, with their comments.
func (w *writer) sectionsOf(n *node) []string {
	var own []*section
	n.walk(func(n *node) {
		if n.section != nil {
			own = append(own, n.section)
		}
	})
	slices.SortFunc(own, func(a, b *section) int { return a.start - b.start })
	texts := make([]string, len(own))
	for i, s := range own {
		texts[i] = rows.WithLineFeeds(w.layout.Text[s.top:s.end()])
	}
	return texts
}

// walkAll visits n and all below it, each with its value.
func (n *node) walkAll(visit func(*tree.Node, *node)) {
	visit(n.value, n)
	for _, child := range n.children {
		child.walkAll(visit)
	}
}

// walk visits n and all below it, but does not look into values.
func (n *node) walk(visit func(*node)) {
	visit(n)
	if !n.form.isValue() {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}

func asLines(indent string, pairs []string) string {
	return indent + strings.Join(pairs, "\n"+indent) + "\n"
}
