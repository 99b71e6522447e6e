package toml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// style is how new content is written at one place. It starts as the
// document's, and each table on the way down overrides what it has examples of.
type style struct {
	// literal and literalKeys ask for single quotes.
	literal, literalKeys bool
	// array and inline are values with children to imitate, or nil.
	array, inline *node
	// first and last are the two pairs above a new one.
	first, last lines.Lead
	// indent is that of a header, and inset what its pairs have on top of that.
	indent, inset string
}

// habits are how the document sets its sections apart.
type habits struct {
	// spaced and dense say whether a blank line is above the last header.
	// Neither is set if no header follows anything.
	spaced, dense bool
	// step is how much deeper a header is indented than that of a table around it.
	step string
}

func (d *Document) habits() (habits, style) {
	var h habits
	st := style{last: lines.Lead{Separator: " = "}}
	var all []*node
	for i, s := range d.sections {
		for _, p := range s.pairs {
			all = append(all, p.value)
		}
		st = d.likeSection(st, s)
		if i == 0 {
			continue
		}
		if above := d.sections[i-1]; above.end() > 0 && (len(above.pairs) > 0 || !h.spaced) {
			h.spaced = d.layout.BlankAbove(s.top) || d.layout.BlankAbove(splice.NextLine(d.layout.Text, above.end()))
			h.dense = !h.spaced
		}
		outer := s.table.parent
		for ; outer.section == nil; outer = outer.parent {
			all = append(all, outer)
		}
		all = append(all, s.table)
		if outer != d.root && h.step == "" {
			h.step = d.deeper(s.start, outer.section.start)
		}
	}
	st.indent = ""
	return h, d.among(st, all)
}

// deeper returns the indentation that the line at inner has on top of that at outer.
func (d *Document) deeper(inner, outer int) string {
	extra, ok := strings.CutPrefix(splice.Indentation(d.layout.Text, inner), splice.Indentation(d.layout.Text, outer))
	if !ok {
		return ""
	}
	return extra
}

// likeSection returns st with the indentation and the separators of a section.
func (d *Document) likeSection(st style, s *section) style {
	if s.table != d.root {
		st.indent = splice.Indentation(d.layout.Text, s.start)
		if len(s.pairs) > 0 {
			st.inset = d.deeper(s.pairs[len(s.pairs)-1].start, s.start)
		}
	}
	return d.below(st, s.pairs)
}

// below returns st with the separators of the last pairs.
func (d *Document) below(st style, pairs []*pair) style {
	if len(pairs) > 0 {
		st.last = lines.Lead{}
	}
	for _, p := range pairs[max(0, len(pairs)-2):] {
		st.first = st.last
		st.last = lines.Lead{Key: d.layout.Text[p.start:p.keyEnd], Separator: d.layout.Text[p.keyEnd:p.value.start]}
	}
	return st
}

// among returns st with the quotes and the brackets of some neighbours.
func (d *Document) among(st style, neighbours []*node) style {
	var quoted, literal int
	count := func(n *node) {
		if n.form == scalar && n.value.Kind() == tree.String && !n.value.Bare() {
			if quoted++; d.layout.Text[n.start] == '\'' {
				literal++
			}
		}
	}
	for _, n := range neighbours {
		if strings.IndexAny(n.rawKey, `"'`) == 0 {
			st.literalKeys = n.rawKey[0] == '\''
		}
		switch count(n); {
		case len(n.children) == 0:
		case n.form == array:
			st.array = n
			count(n.children[0])
		case n.form == inline:
			st.inline = n
		}
	}
	if quoted > 0 {
		st.literal = literal == quoted
	}
	return st
}

// flattened returns st for a place between brackets, where nothing lines up.
func (st style) flattened() style {
	separator := " = "
	if st.last.Separator == "=" {
		separator = "="
	}
	st.first = lines.Lead{}
	st.last = lines.Lead{Separator: separator}
	return st
}

// tableForm returns the form for a new table or list of tables in n: the one
// that all the others there have, else a header.
func tableForm(n *node, kind tree.Kind) form {
	if n.owner().form == inline {
		return inline
	}
	found := headed
	if n.form == dotted {
		found = dotted
	}
	for _, child := range n.children {
		switch {
		case child.form > dotted:
			return headed
		case child.form == inline || child.form == array && kind == tree.List && isTables(child.value):
			found = inline
		case child.form == dotted && kind == tree.Mapping && n.parent != nil:
			found = dotted
		}
	}
	return found
}

// isTables reports whether a value can be written as an array of tables.
func isTables(value *tree.Node) bool {
	for _, item := range value.All() {
		if !isTable(item.Value) {
			return false
		}
	}
	return value.Kind() == tree.List && value.Len() > 0 && value.Tag() == ""
}

func isTable(value *tree.Node) bool { return value.Kind() == tree.Mapping && value.Tag() == "" }
