package yaml

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// tail describes a block scalar to the lines that come after it. It has no
// closing mark, so an edit can bring lines next to it that it would swallow.
type tail struct {
	indent int
	// keep is its + indicator, with which blank lines are part of its value.
	keep bool
	// unended means that its value has no last line break only because the text has none.
	unended bool
	// strip is the edit that gives it the - indicator, which an unended one needs if lines follow.
	strip splice.Edit
	// ended means that its value ends in a line break.
	ended bool
	// old means that the scalar is as it was, so the lines that followed it before need no mending.
	old bool
}

func (w *writer) tailOf(n *node) *tail {
	t := &tail{indent: n.indent, keep: keepsBlankLines(w.text, n.body), ended: strings.HasSuffix(n.value.Text(), "\n")}
	if strings.Trim(n.value.Text(), "\n") == "" {
		t.indent = n.outerIndent() + 1
	}
	header := w.text[n.body:headerEnd(w.text, n.body)]
	if n.end == len(w.doc.text) && !t.ended && !strings.Contains(header, "-") {
		t.unended = true
		t.strip = splice.Edit{Start: n.body, End: n.body + len(header), Text: strings.Replace(header, "+", "", 1) + "-"}
	}
	return t
}

// finish keeps block scalars from swallowing their new neighbours, and gives
// back a missing last line break.
func (w *writer) finish(followed bool) []splice.Edit {
	all := make([]edit, 0, len(w.doc.blocks)+len(w.edits))
	for _, n := range w.doc.blocks {
		if !w.gone[n] {
			pos, t := splice.NextLine(w.text, n.end), w.tailOf(n)
			t.old = true
			all = append(all, edit{splice.Edit{Start: pos, End: pos}, t})
		}
	}
	all = append(all, w.edits...)
	slices.SortStableFunc(all, func(a, b edit) int { return splice.Compare(a.Edit, b.Edit) })
	edits, keepBreak := make([]splice.Edit, 0, len(all)), followed
	for i, e := range all {
		if e.Start < e.End || e.Text != "" {
			edits = append(edits, e.Edit)
		}
		if e.tail == nil {
			continue
		}
		mends, last := w.mendAfter(e.tail, e.End, all[i+1:], followed)
		edits = append(edits, mends...)
		if e.tail.unended && (!last || followed) {
			edits = append(edits, e.tail.strip)
		}
		keepBreak = keepBreak || last && e.tail.ended
	}
	if len(w.text) == len(w.doc.text) {
		return edits
	}
	slices.SortStableFunc(edits, splice.Compare)
	return splice.Unterminate(w.doc.text, w.text[len(w.doc.text):], edits, keepBreak)
}

// mendAfter looks at the old lines that the edits bring directly below a block
// scalar that ends at pos. It returns edits for the blank and comment lines that
// would become part of the scalar, and whether the scalar ends the text.
func (w *writer) mendAfter(t *tail, pos int, later []edit, followed bool) (mends []splice.Edit, last bool) {
	text := w.text
	last = true
	untouched := t.old // The lines so far followed the scalar before, too.
	for pos < len(text) || len(later) > 0 {
		if len(later) > 0 && later[0].Start <= pos {
			if later[0].Text != "" {
				return mends, false
			}
			untouched = untouched && later[0].End <= pos
			pos = max(pos, later[0].End)
			later = later[1:]
			continue
		}
		first, next := splice.SkipBlanks(text, pos), splice.NextLine(text, pos)
		swallowed := first-pos >= t.indent || strings.Contains(text[pos:first], "\t")
		switch {
		case !splice.AtLineEnd(text, first):
			if text[first] == '#' && swallowed {
				mends = append(mends, splice.Edit{Start: pos, End: first})
			}
			return mends, false
		case t.keep && followed: // Even an old one, whose last blanks now get a line break.
			mends = append(mends, splice.Edit{Start: pos, End: next})
		case untouched || first == len(w.doc.text) && !t.keep && first-pos <= t.indent:
			last = false
		case t.keep:
			mends = append(mends, splice.Edit{Start: pos, End: next})
		case first-pos > t.indent || strings.Contains(text[pos:first], "\t"):
			mends = append(mends, splice.Edit{Start: pos, End: first})
			last = false
		default:
			last = false
		}
		pos = next
	}
	return mends, last
}

// mendTabs adds edits that take the tabs from the start of lines that hold no
// value, if the result would not parse with them. Whether the parser lets such
// a line pass depends on whether a plain scalar comes before it.
func (d *document) mendTabs(edits []splice.Edit) []splice.Edit {
	var mends []splice.Edit
	for pos := 0; strings.Contains(d.text[pos:], "\t"); pos = splice.NextLine(d.text, pos) {
		pos = splice.LineStart(d.text, pos+strings.IndexByte(d.text[pos:], '\t'))
		switch first := splice.SkipBlanks(d.text, pos); {
		case !strings.Contains(d.text[pos:first], "\t"):
		case isBlankOrComment(d.text[pos:]):
			mends = append(mends, splice.Edit{Start: pos, End: first})
		case strings.IndexByte("]},:", d.text[first]) >= 0:
			mends = append(mends, splice.Edit{Start: pos, End: first, Text: spaces(first - pos)})
		}
	}
	if len(mends) == 0 {
		return edits
	}
	taken := make([]bool, len(d.text))
	take := func(start, end int) {
		for i := start; i < end; i++ {
			taken[i] = true
		}
	}
	d.root.walk(func(n *node) {
		if n.form != block && !n.form.isFlow() {
			take(n.body, n.end)
		}
	})
	for _, e := range edits {
		take(e.Start, e.End)
	}
	mends = slices.DeleteFunc(mends, func(e splice.Edit) bool { return slices.Contains(taken[e.Start:e.End], true) })
	if len(mends) == 0 {
		return edits
	}
	result, ok := splice.Apply(d.text, edits)
	if !ok {
		return edits
	}
	if _, err := Read(result, d.options); err == nil {
		return edits
	}
	return append(edits, mends...)
}
