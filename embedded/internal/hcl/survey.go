package hcl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// survey is what writing needs to know about a whole document.
type survey struct {
	*Document
	// sources holds the new strings that are source, because they keep a reference.
	sources map[*tree.Node]bool
	// forAlloy means that new text is in Alloy's dialect.
	forAlloy bool
	// step is one level of indentation.
	step string
	// aligns means that the = of neighbouring attributes stand in a column, and
	// spaces that a blank line comes above a block.
	aligns, spaces bool
	// commas means that the items of an object end in commas even on lines of their own.
	commas bool
	// padding is inside the braces of an object on one line.
	padding string

	// blockNames has the names of all blocks, and objectNames those of all attributes that hold an object.
	blockNames, objectNames map[string]bool
	// places tells where each value was read, to know one that has been moved or copied.
	places map[*tree.Node]place
	rows   map[*entry][]rows.Row
	marked string
}

// place is an entry among its siblings.
type place struct {
	among []*entry
	index int
}

func (p place) entry() *entry {
	if p.among == nil {
		return nil
	}
	return p.among[p.index]
}

func newSurvey(d *Document, want *tree.Node) *survey {
	s := &survey{
		Document: d, padding: " ",
		blockNames: map[string]bool{}, objectNames: map[string]bool{},
		places: map[*tree.Node]place{}, rows: map[*entry][]rows.Row{},
	}
	s.noteObjectNames(d.root)
	s.forAlloy = d.alloy || slices.ContainsFunc(want.Keys(), func(name string) bool { return strings.Contains(name, ".") })
	walk(d.root.entries, func(among []*entry, i int) {
		e := among[i]
		s.places[e.data] = place{among, i}
		if e.body != nil {
			s.blockNames[e.name] = true
			s.spaces = s.spaces || i > 0 && d.text.BlankAbove(e.Start-len(s.indentOf(e)))
			s.noteObjectNames(e.body)
			s.noteStep(e, e.body.entries)
			return
		}
		s.aligns = s.aligns || e.key != span{} && strings.HasPrefix(d.text.Text[e.key.End:], "  ")
		s.noteStep(e, e.value.items)
		s.noteObject(e.value)
	})
	s.commas = s.commas || s.forAlloy
	if s.forAlloy {
		s.step = cmp.Or(s.step, "\t")
	}
	s.step = cmp.Or(s.step, "  ")
	return s
}

func (s *survey) writer() *writer { return &writer{survey: s, Editor: rows.Editor{Text: s.text}} }

func (s *survey) indentOf(e *entry) string {
	indent, _ := s.text.Indent(e.Start)
	return indent
}

func (s *survey) noteObjectNames(b *body) {
	for _, e := range b.entries {
		if e.value != nil && e.value.form == object {
			s.objectNames[e.name] = true
		}
	}
}

func (s *survey) noteStep(e *entry, children []*entry) {
	if s.step != "" || len(children) == 0 {
		return
	}
	outer, outerStarts := s.text.Indent(e.Start)
	inner, innerStarts := s.text.Indent(children[0].Start)
	if outerStarts && innerStarts && strings.HasPrefix(inner, outer) {
		s.step = inner[len(outer):]
	}
}

func (s *survey) noteObject(v *value) {
	if v.form != object || len(v.items) == 0 {
		return
	}
	first := v.items[0]
	if _, starts := s.text.Indent(first.Start); starts {
		s.commas = s.commas || first.comma >= 0
	} else if first.Start == v.inside().Start {
		s.padding = ""
	}
}

// rowsOf returns the rows of a body's entries or an object's items, with their commas.
func (s *survey) rowsOf(entries []*entry) []rows.Row {
	if len(entries) == 0 {
		return nil
	}
	if s.rows[entries[0]] == nil {
		spans := make([]span, len(entries))
		for i, e := range entries {
			spans[i] = span{Start: e.Start, End: max(e.End, e.comma+1)}
		}
		s.rows[entries[0]] = s.text.Rows(0, spans)
	}
	return s.rows[entries[0]]
}

// withOneCommentMark returns the text with ## for each // that starts a comment,
// since splice.Brackets knows one such mark.
func (s *survey) withOneCommentMark() string {
	if s.marked == "" {
		marked := []byte(s.text.Text)
		for _, comment := range s.text.Comments {
			if strings.HasPrefix(s.text.Source(comment), "//") {
				copy(marked[comment.Start:], "##")
			}
		}
		s.marked = string(marked)
	}
	return s.marked
}

// sourceOf returns the entry that a value was read from, or nil.
func (s *survey) sourceOf(value *tree.Node) *entry { return s.places[value.Origin()].entry() }

// isBlock reports whether a name's value is to be written as blocks. Old is the
// first entry that has the name now, or nil.
//
// A name stays what it is wherever it can. A new one is blocks if something
// says so: labels, a dotted name, or another block of that name. Otherwise a
// list is a list of objects, and a mapping is a block unless the file knows its
// name only as that of an object.
func (s *survey) isBlock(old *entry, child tree.Child) bool {
	items := lines.Items(child.Value)
	if slices.ContainsFunc(items, func(item *tree.Node) bool { return item.Kind() != tree.Mapping }) {
		return false
	}
	if old != nil {
		return old.body != nil
	}
	if source := s.sourceOf(child.Value); source != nil {
		return source.body != nil
	}
	if child.Value.Repeatable() || s.blockNames[child.Key] || strings.Contains(child.Key, ".") || slices.ContainsFunc(items, s.looksLikeBlock) {
		return true
	}
	return child.Value.Kind() == tree.Mapping && !s.objectNames[child.Key]
}

func (s *survey) looksLikeBlock(item *tree.Node) bool {
	source := s.sourceOf(item)
	return item.Get(labelsKey) != nil || source != nil && source.body != nil
}

// leadOf returns how an attribute or an object's item starts.
func (s *survey) leadOf(e *entry) lines.Lead {
	separator := s.text.Text[e.key.End:e.value.Start]
	if strings.Trim(separator, " \t=:") != "" {
		separator = " = " // It holds a comment or a line break.
	}
	return lines.Lead{Key: s.text.Source(e.key), Separator: separator}
}

// separatorAfter returns what follows a new key below the last of some entries.
// If the attributes directly above it have their = in a column, so has it.
func (s *survey) separatorAfter(entries []*entry, key string) string {
	i := len(entries) - 1
	if i < 0 || entries[i].body != nil {
		return " = "
	}
	last := s.leadOf(entries[i])
	rows := s.rowsOf(entries)
	// Only a key of another length shows whether there is a column.
	const nearby = 20
	for stop := max(0, i-nearby); i > stop && !rows[i].Spaced && entries[i-1].body == nil; i-- {
		if above := s.leadOf(entries[i-1]); len(above.Key) != len(last.Key) {
			return lines.Separator(key, above, last)
		}
	}
	if s.aligns && rows[len(rows)-1].Starts && last.Separator == " = " && len(key) < len(last.Key) && !s.text.Multiline(entries[len(entries)-1].span) {
		return strings.Repeat(" ", len(last.Key)-len(key)) + last.Separator
	}
	return lines.Separator(key, lines.Lead{}, last)
}
