package yaml

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// piece is new text: what follows a colon or a dash on its line, and whole
// lines below it, each with its indentation and a line feed.
type piece struct {
	head  string
	lines []string
	// compact means that head is the first entry of a collection, as in "- a: 1".
	compact bool
	column  int // of that entry
	tail    *tail
}

func (p *piece) add(next piece) {
	p.lines = append(p.lines, next.lines...)
	p.tail = next.tail
}

// place is where a new value goes.
type place struct {
	look look
	// indent is the column of the block collection around it.
	indent     int
	key        string
	dash, root bool
	// replaces is the node that stands there now, or that the entry had before it moved.
	replaces *node
}

// render spells a whole document in the manner of this one.
func (w *writer) render(value *tree.Node) string {
	p := w.blockValue(value, place{root: true, replaces: w.doc.root})
	if p.head != "" {
		p.head += "\n"
	}
	return p.head + strings.Join(p.lines, "")
}

// modelsFor returns the collections to imitate: the one that the value came
// from, or else its neighbours.
func (w *writer) modelsFor(value *tree.Node, at place) []*node {
	if from := w.source(value.Origin()); from != nil && len(from.entries) > 0 {
		return []*node{from}
	}
	if old := at.replaces; at.root && old != nil && len(old.entries) > 0 && old.value.Kind() == value.Kind() {
		return []*node{old}
	}
	return w.models(at.look, value.Kind(), at.key)
}

func (w *writer) blockValue(value *tree.Node, at place) piece {
	if value.Kind() == tree.String && w.takesLiteral(value, at) {
		return w.literal(value, at)
	}
	if value.Len() == 0 {
		return piece{head: w.inline(value, at, false)}
	}
	models := w.modelsFor(value, at)
	nested := slices.ContainsFunc(models, func(n *node) bool { return n.value.Depth() > 1 })
	allFlow := len(models) > 0 && !slices.ContainsFunc(models, func(n *node) bool { return n.form == block })
	if allFlow && (fitsFlow(value, nested) || models[0].value == value.Origin()) {
		return piece{head: w.flowValue(value, at)}
	}
	indent, inner := w.indentFor(value.Kind(), at, models), w.inside(at.look, models)
	p := piece{head: w.spellTag(value.Tag())}
	for _, child := range value.All() {
		p.add(w.blockEntry(child, value.Kind(), indent, inner))
	}
	if first := p.lines[0][indent:]; at.dash && p.head == "" && first[0] != '#' {
		return piece{head: strings.TrimSuffix(first, "\n"), lines: p.lines[1:], compact: true, column: indent, tail: p.tail}
	}
	return p
}

// indentFor returns the column for the entries of a new block collection.
func (w *writer) indentFor(kind tree.Kind, at place, models []*node) int {
	switch {
	case at.root:
		return 0
	case at.dash && at.replaces != nil:
		if gap, ok := w.dashGap(at.replaces.entry()); ok {
			return at.indent + gap
		}
		return at.indent + 2
	case at.dash:
		return at.indent + w.gapFor(at.look)
	}
	for _, model := range slices.Backward(models) {
		if outer := model.parent; model.form == block && outer != nil && model.entry().key != nil {
			return at.indent + model.indent - outer.indent
		}
	}
	if kind == tree.List {
		return at.indent + w.habit().list
	}
	return at.indent + w.habit().mapping
}

func (w *writer) gapFor(l look) int {
	if len(l.peers) > 0 {
		if gap, ok := w.dashGap(l.peers[len(l.peers)-1]); ok {
			return gap
		}
	}
	return w.habit().dash
}

// blockEntry spells a child of a block collection of the given kind, as lines.
func (w *writer) blockEntry(child tree.Child, in tree.Kind, indent int, l look) piece {
	at := place{look: l, indent: indent, key: child.Key, dash: in == tree.List}
	comments, given := child.Value.Comments()
	from := w.source(child.Origin())
	if from != nil && !given {
		comments = commentsOf(w.text, from, firstLine)
	}
	var p piece
	margin := spaces(indent)
	for _, comment := range comments.Above {
		p.lines = append(p.lines, margin+comment+"\n")
	}
	lead, gap := margin+"-", " "
	if at.dash {
		gap = spaces(w.gapFor(l) - 1)
	} else if key := w.spellKey(child, from, l, false); len(key) <= longestKey {
		lead = margin + key + ":"
	} else {
		p.lines = append(p.lines, margin+"? "+key+"\n")
		lead = margin + ":"
	}
	if moved, ok := w.movedText(from, child.Value, in, indent); ok && !given {
		moved.lines[0] = lead + moved.lines[0]
		p.add(moved)
		return p
	}
	if from != nil && child.Value.Kind() == tree.String {
		at.replaces = from
	}
	value := w.blockValue(child.Value, at)
	if child.Value.Kind() == tree.Null && child.Value.Text() == "" && !at.dash {
		value.head = ""
	}
	if value.head != "" {
		lead += gap + value.head
	}
	if value.compact && comments.Beside != "" {
		p.lines = append(p.lines, margin+strings.TrimSpace(comments.Beside)+"\n")
		comments.Beside = ""
	}
	p.lines = append(p.lines, lead+comments.Beside+"\n")
	p.add(value)
	return p
}

// movedText returns the source of an unchanged value from its colon or dash
// on, shifted to a new indentation, if it can stand there as it is.
func (w *writer) movedText(from *node, value *tree.Node, in tree.Kind, indent int) (piece, bool) {
	if from == nil || from.refs || from.parent == nil || from.parent.form != block || from.value != value ||
		from.parent.value.Kind() != in || from.entry().mark < 0 || from.entry().key == from {
		return piece{}, false
	}
	var p piece
	shift := indent - from.parent.indent
	if leaf := from.lastLeaf(); leaf.form.isBlockScalar() {
		p.tail = w.tailOf(leaf)
		if p.tail.unended {
			return piece{}, false
		}
		p.tail.indent += shift
	}
	e := from.entry()
	if from.form == block && e.key != nil && !splice.StartsLine(w.text, from.body) {
		return piece{}, false
	}
	for line := range strings.Lines(withLineFeeds(w.text[e.mark:lastLine(w.text, from.parent, e)])) {
		switch {
		case len(p.lines) == 0 || line == "\n":
		case shift >= 0:
			line = spaces(shift) + line
		default:
			line = line[min(-shift, len(line)-len(strings.TrimLeft(line, " "))):]
		}
		p.lines = append(p.lines, line)
	}
	return p, true
}

// flowValue spells a value on one line, fit for a flow collection.
func (w *writer) flowValue(value *tree.Node, at place) string {
	if value.Len() == 0 {
		return w.inline(value, at, true)
	}
	if text, ok := w.sourceLine(value); ok {
		return text
	}
	models := w.modelsFor(value, at)
	inner, padding := w.inside(at.look, models), ""
	if len(models) > 0 {
		if model := models[len(models)-1]; model.form == flow && w.text[model.body+1:model.entries[0].start] == " " {
			padding = " "
		}
	}
	entries := make([]string, value.Len())
	for i, child := range value.All() {
		entries[i] = w.flowEntry(child, value.Kind(), inner)
	}
	return w.tagged(value, bracket(value.Kind(), padding+strings.Join(entries, ","+inner.gap())+padding))
}

func (w *writer) flowEntry(child tree.Child, in tree.Kind, l look) string {
	at := place{look: l, key: child.Key}
	from := w.source(child.Origin())
	if from != nil && from.value.Kind() == tree.String {
		at.replaces = from
	}
	value := w.flowValue(child.Value, at)
	if in == tree.List {
		return value
	}
	key := w.spellKey(child, from, l, true)
	if len(key) > longestKey {
		key = "? " + key
	}
	if !strings.HasSuffix(key, `"`) && !strings.HasSuffix(key, "'") {
		return key + ": " + value // Only after quotes can a colon do without its blank.
	}
	return key + ":" + l.gap() + value
}

// sourceLine returns the source of an unchanged flow collection on one line.
func (w *writer) sourceLine(value *tree.Node) (string, bool) {
	from := w.source(value.Origin())
	if from == nil || from.form != flow || !same(from.value, value) || !sameKeys(from.value, value) ||
		slices.ContainsFunc(from.entries, func(e entry) bool { return e.value.refs || e.key != nil && e.key.refs }) {
		return "", false
	}
	text := w.text[from.body:from.end]
	return w.tagged(value, text), !strings.ContainsAny(text, "\r\n")
}

func bracket(kind tree.Kind, inside string) string {
	if kind == tree.List {
		return "[" + inside + "]"
	}
	return "{" + inside + "}"
}

// literal spells a new text of several lines as a | block.
func (w *writer) literal(value *tree.Node, at place) piece {
	text, ended := strings.CutSuffix(value.Text(), "\n")
	p := piece{head: "|-", tail: &tail{indent: at.indent + w.habit().mapping, ended: ended}}
	if ended {
		p.head = "|"
	}
	p.head = w.tagged(value, p.head)
	margin := spaces(p.tail.indent)
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			line = margin + line
		}
		p.lines = append(p.lines, line+"\n")
	}
	return p
}
