package xml

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// style says how a new element is written.
type style struct {
	// indent is the element's indentation, and step what its children add to that.
	indent, step string
	// compact means that the element shares its line, and inline that its children do.
	compact, inline bool
	quote           rune
	// equals stands between an attribute's name and its quote.
	equals string
	// emptyEnd ends an empty element: "/>", " />", or ">" before an end tag.
	emptyEnd string
	// model is the old element that the new one is to look like, or nil.
	model *element
}

// or fills in from other the habits that st has no example of.
func (st style) or(other style) style {
	st.step = cmp.Or(st.step, other.step)
	st.quote = cmp.Or(st.quote, other.quote)
	st.equals = cmp.Or(st.equals, other.equals)
	st.emptyEnd = cmp.Or(st.emptyEnd, other.emptyEnd)
	return st
}

// inside returns the style for an element's children.
func (st style) inside() style {
	st.indent += st.step
	st.compact = st.inline
	st.model = nil
	return st
}

// body returns children as the content of an element.
func (st style) body(entries []rows.Entry) string {
	if !st.inline {
		return "\n" + rows.Join(entries, st.inside().indent) + st.indent
	}
	var out strings.Builder
	for _, entry := range entries {
		out.WriteString(entry.Text)
	}
	return out.String()
}

// survey is what writing learns about a document. Each part is worked out once.
type survey struct {
	*Document
	// habits come from the first examples in the document.
	habits  style
	styles  map[*element]style
	rows    map[*element][]rows.Row
	byValue map[*tree.Node]*element
}

func newSurvey(d *Document) *survey {
	s := &survey{Document: d, styles: map[*element]style{}, rows: map[*element][]rows.Row{}}
	d.top.walk(func(e *element) bool {
		if e != d.top {
			s.habits = s.habits.or(s.examplesIn(e))
		}
		return s.habits.step == "" || s.habits.quote == 0 || s.habits.emptyEnd == ""
	})
	s.habits = s.habits.or(style{step: "  ", quote: '"', equals: "=", emptyEnd: "/>"})
	return s
}

func (s *survey) writer() *writer { return &writer{survey: s, Editor: rows.Editor{Text: s.text}} }

// examplesIn returns the habits that one element shows.
func (s *survey) examplesIn(e *element) style {
	var st style
	if len(e.attributes) > 0 {
		last := e.attributes[len(e.attributes)-1]
		st.quote = s.quoteOf(last)
		if equals := (span{Start: last.Start + len(last.name), End: last.quoted.Start - 1}); !s.text.Multiline(equals) {
			st.equals = s.text.Source(equals)
		}
	}
	switch {
	case e.selfClosing() && strings.HasSuffix(s.text.Source(e.span), " />"):
		st.emptyEnd = " />"
	case e.selfClosing():
		st.emptyEnd = "/>"
	case e.content.Start == e.content.End:
		st.emptyEnd = ">"
	}
	if outer, starts := s.text.Indent(e.Start); starts && len(e.children) > 0 {
		if inner, starts := s.text.Indent(e.children[0].Start); starts && strings.HasPrefix(inner, outer) {
			st.step = inner[len(outer):]
		}
	}
	return st
}

// styleBeside returns the style for a neighbour of an element.
func (s *survey) styleBeside(e *element) style {
	st, known := s.styles[e]
	if known {
		return st
	}
	st = s.examplesIn(e)
	if e.parent != s.top {
		st = st.or(s.examplesIn(e.parent))
	}
	st = st.or(s.habits)
	st.model = e
	row := s.rowsOf(e.parent)[e.index]
	st.indent = row.Indent
	st.compact = !row.Starts
	if e.parent == s.top && !row.Starts {
		st.indent = "" // The root shares its line with the declaration.
		st.compact = false
	}
	st.inline = st.compact || len(e.children) > 0 && !s.text.Multiline(e.content)
	s.styles[e] = st
	return st
}

// rowsOf returns the rows of an element's children.
func (s *survey) rowsOf(e *element) []rows.Row {
	if s.rows[e] == nil {
		spans := make([]span, len(e.children))
		for i, child := range e.children {
			spans[i] = child.span
		}
		s.rows[e] = s.text.Rows(e.content.Start, spans)
		for i, row := range s.rows[e] {
			if e.isMixed() && !row.OwnLines() {
				// The blanks beside it belong to the text, so no edit copies or removes them.
				s.rows[e][i] = rows.Row{Span: row.Span, Top: row.Start, Bottom: row.End}
			}
		}
	}
	return s.rows[e]
}

// sourceOf returns the element that a value was read from, or nil.
func (s *survey) sourceOf(value *tree.Node) *element {
	if s.byValue == nil {
		s.byValue = map[*tree.Node]*element{}
		s.top.walk(func(e *element) bool {
			s.byValue[e.value] = e
			return true
		})
	}
	return s.byValue[value.Origin()]
}
