package yaml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// replace writes want in the place of n. The comment on its first line stays,
// and so does its anchor if want fits on that line.
func (w *writer) replace(n *node, want *tree.Node) {
	isKey := n.parent != nil && n.entry().key == n
	if isKey && want.Kind() == tree.Null && want.Text() == "" {
		want = tree.NewString("") // Keys go by their text, which null would change.
	}
	var p piece
	if n.inFlow() || isKey {
		p.head = w.flowValue(want, w.placeOf(n, isKey))
	} else {
		p = w.blockValue(want, w.placeOf(n, false))
	}
	w.drop(n)
	if n.anchored && !p.compact {
		p.head = strings.TrimSuffix("&"+w.doc.anchors[n]+" "+p.head, " ")
		w.found[n] = want
	}
	switch {
	case n.parent == nil:
		w.replaceRoot(n, p)
	case isKey:
		w.put(n.start, n.end, p.head, nil)
	case n.entry().mark < 0 && n.entry().key != nil:
		w.giveValue(n, p)
	case n.inFlow():
		w.putInline(n.start, n.end, p.head)
	default:
		w.replaceInBlock(n, p)
	}
}

// placeOf describes where n stands to the value that replaces it.
func (w *writer) placeOf(n *node, isKey bool) place {
	at := place{look: w.lookOf(n.parent), root: n.parent == nil, replaces: n, indent: n.outerIndent()}
	if n.parent != nil {
		at.key, at.dash = n.entry().name(), n.entry().key == nil
	}
	if isKey {
		at.look.quote = plain
	}
	return at
}

// putInline writes a value within a line, apart from the mark before it and a
// comment after it.
func (w *writer) putInline(start, end int, text string) {
	if start == end && text != "" {
		text = " " + text
	}
	if w.text[end] == '#' {
		text += " "
	}
	w.put(start, end, text, nil)
}

// giveValue completes a key that was written without a colon.
func (w *writer) giveValue(n *node, p piece) {
	if n.inFlow() {
		colon := ": "
		if key := n.entry().key; key.isEmpty() || key.form == alias {
			colon = " : "
		}
		if e := n.entry(); e.start == e.key.start && (n.end-e.start > longestKey || splice.LineEnd(w.text[:n.end], e.start) < n.end) {
			w.put(e.start, e.start, "? ", nil) // Only a short key on one line can do without.
		}
		w.put(n.end, n.end, colon+p.head, nil)
		return
	}
	pos := splice.NextLine(w.text, n.end)
	w.put(pos, pos, strings.TrimSuffix(spaces(n.parent.indent)+": "+p.head, " ")+"\n"+strings.Join(p.lines, ""), p.tail)
}

// replaceInBlock sees both values as a part on the line of the colon or dash,
// and the lines below it. The comment between the two parts stays.
func (w *writer) replaceInBlock(n *node, p piece) {
	text, mark, lines := w.text, n.entry().mark, strings.Join(p.lines, "")
	start, end := n.start, n.end
	from, to := splice.NextLine(text, n.end), splice.NextLine(text, n.end)
	below := splice.StartsLine(text, n.start) && n.start < n.end
	switch {
	case n.form == block && splice.StartsLine(text, n.body):
		end, from = n.props, firstLine(text, n, 0)
		to = lastLine(text, n, &n.entries[len(n.entries)-1])
		if n.start == n.body {
			start, end = mark, mark
		} else if below {
			start, end, from = mark, mark, splice.LineStart(text, n.start)
		}
	case n.form == block:
		to = lastLine(text, n, &n.entries[len(n.entries)-1])
		end, from = to-len(splice.BreakBefore(text, to)), to
	case below && (lines != "" || n.form.isBlockScalar() || isLoneAction(p.head)):
		// The new value starts at the mark. On a line of its own, an action would not read as a value.
		start, end, from = mark, mark, splice.LineStart(text, n.start)
	case n.form.isBlockScalar():
		end, from = headerEnd(text, n.body), splice.NextLine(text, n.body)
	}
	if p.head == "" {
		start = min(start, max(mark, splice.BackOverBlanks(text, start)))
		if splice.StartsLine(text, start) {
			start = mark
		}
	}
	if p.compact && !splice.AtLineEnd(text, splice.SkipBlanks(text, end)) {
		// The comment is the item's, and the first entry may not even end on its line.
		start = splice.BackOverBlanks(text, start)
		lines = spaces(p.column) + p.head + "\n" + lines
		p.head = ""
	}
	if p.head == "" && n.entry().key == nil && text[end] != '#' && strings.Contains(text[end:splice.SkipBlanks(text, end)], "\t") {
		end = splice.SkipBlanks(text, end) // The parser takes no tab after a dash.
	}
	w.putInline(start, end, p.head)
	if p.head != "" { // Its lines follow at once, before any loose comments.
		w.put(splice.NextLine(text, end), splice.NextLine(text, end), lines, p.tail)
		lines, p.tail = "", nil
	}
	w.put(from, to, lines, p.tail)
}

func (w *writer) replaceRoot(n *node, p piece) {
	text, lines := w.text, strings.Join(p.lines, "")
	if lines == "" && n.form != block && !n.form.isBlockScalar() {
		w.putInline(n.start, n.end, p.head)
		return
	}
	if p.head != "" {
		lines = p.head + "\n" + lines
	}
	start, end := splice.BackOverBlanks(text, n.start), splice.NextLine(text, n.end)
	if n.form == block {
		end = lastLine(text, n, &n.entries[len(n.entries)-1])
		if n.start == n.body {
			start = firstLine(text, n, 0)
		}
	} else if rest := strings.TrimSpace(text[n.end:end]); rest != "" && !n.form.isBlockScalar() {
		lines = rest + "\n" + lines // The comment beside the old value goes above the new one.
	}
	if !splice.StartsLine(text, start) {
		lines = "\n" + lines
	}
	w.put(start, end, lines, p.tail)
}
