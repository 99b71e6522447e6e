package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// habits is how a whole document is written, for where the neighbours do not show it.
type habits struct {
	newline string
	// step is the indentation that a body adds.
	step string
	// spaced has, for each depth, the votes of its blocks for a blank line above them.
	spaced map[int]int
	// braceBelow means that most opening braces have a line of their own.
	braceBelow bool
	// quotesAll means that PostgreSQL values have quotes also where they need none.
	quotesAll bool
	templates bool
	// sources finds the statement that a node was read from, and parents the block around that.
	sources map[*tree.Node]*statement
	parents map[*statement]*statement
	layouts map[*statement]*layout
}

func (d *Document) habits() *habits {
	text := d.normalized.Text
	h := &habits{
		newline: splice.Newline(text, 0), step: d.dialect.indentation,
		templates: strings.Contains(text, "{{"), spaced: map[int]int{},
		sources: map[*tree.Node]*statement{}, parents: map[*statement]*statement{}, layouts: map[*statement]*layout{},
	}
	// Each block votes 1 for a habit, or -1 against it.
	braceBelow := 0
	vote := map[bool]int{true: 1, false: -1}
	knowsStep := false
	var visit func(block *statement)
	visit = func(block *statement) {
		for i, s := range block.body.statements {
			h.sources[s.node] = s
			h.parents[s] = block
			if s.body == nil {
				continue
			}
			if step, ok := stepOf(s); ok && !knowsStep {
				h.step = step
				knowsStep = true
			}
			if i > 0 && s.startsLine {
				h.spaced[block.depth] += vote[s.spaced]
			}
			braceBelow += vote[splice.StartsLine(text, s.end-1)]
			visit(s)
		}
	}
	visit(d.root)
	h.braceBelow = d.dialect.blocks == braces && braceBelow > 0
	if statements := d.root.body.statements; d.dialect == PostgreSQL {
		h.quotesAll = !slices.ContainsFunc(statements, func(s *statement) bool { return text[s.valueStart] != '\'' }) &&
			slices.ContainsFunc(statements, func(s *statement) bool { return pgPlain().MatchString(s.value) })
	}
	return h
}

// stepOf returns the indentation that a block's body adds, if it shows any.
func stepOf(block *statement) (string, bool) {
	if !block.startsLine || len(block.body.statements) == 0 || !block.body.statements[0].startsLine {
		return "", false
	}
	return strings.CutPrefix(block.body.statements[0].indent, block.indent)
}

// layout is how the statements of one block are written.
type layout struct {
	w      *writer
	block  *statement
	isRoot bool
	// outer is the indentation of the block, and indent that of its statements.
	outer, indent string
	// first and last are two directives near the end, which show whether values stand in a column.
	first, last lines.Lead
	// lastBlock is the last block in the body, or nil.
	lastBlock *statement
}

func (w *writer) layoutOf(block *statement, outer string) *layout {
	if known := w.habits.layouts[block]; known != nil {
		return known
	}
	l := &layout{w: w, block: block, isRoot: block == w.root, outer: outer}
	if !l.isRoot {
		l.indent = outer + w.habits.step
	}
	for _, s := range block.body.statements {
		if s.startsLine {
			l.indent = s.indent
		}
		lead := lines.Lead{Key: s.name, Separator: w.separatorOf(s)}
		switch {
		case s.body != nil:
			l.lastBlock = s
		// A PostgreSQL include has no =, and is no model for a parameter.
		case lead.Separator == "" || w.dialect == PostgreSQL && strings.HasPrefix(s.name, "include"):
		case len(lead.Key) == len(l.last.Key):
			l.last = lead
		default:
			l.first = l.last
			l.last = lead
		}
	}
	w.habits.layouts[block] = l
	return l
}

// separatorOf returns what stands between a statement's name and value, if that is on one line.
func (w *writer) separatorOf(s *statement) string {
	if separator := w.text[s.nameEnd:s.valueStart]; !strings.Contains(separator, "\n") {
		return separator
	}
	return ""
}

// namesake returns the last statement with an item's name, or nil.
func (l *layout) namesake(it item) *statement {
	members := l.block.body.members[it.name]
	if len(members) == 0 {
		return nil
	}
	return l.block.body.statements[members[len(members)-1]]
}

// separatorFor returns what goes between the name and the value of a new item.
func (l *layout) separatorFor(it item) string {
	if it.isBlock() {
		return " "
	}
	if s := l.namesake(it); s != nil && s.body == nil {
		if separator := l.w.separatorOf(s); separator != "" {
			return separator
		}
	}
	if l.last.Separator == "" {
		return l.w.dialect.separator
	}
	return lines.Separator(it.name, l.first, l.last)
}

// modelFor returns the block that a new one is to look like, or nil.
func (l *layout) modelFor(it item) *statement {
	if s := l.namesake(it); s != nil && s.body != nil {
		return s
	}
	return l.lastBlock
}

// isSpaced reports whether a new block gets a blank line above it.
func (l *layout) isSpaced(it item) bool {
	for _, s := range []*statement{l.modelFor(it), l.lastBlock} {
		if s != nil && s.startsLine && s != l.block.body.statements[0] {
			return s.spaced
		}
	}
	votes := l.w.habits.spaced[l.block.depth]
	return votes > 0 || votes == 0 && l.isRoot && l.w.dialect.hasSections()
}

// indentOf returns the indentation for a statement next to s, which may be nil.
func (l *layout) indentOf(s *statement) string {
	if s != nil && s.startsLine {
		return s.indent
	}
	return l.indent
}

// place is where new statements go.
type place struct {
	// like is the body whose looks they take.
	like   *layout
	indent string
	atRoot bool
	// inline puts them all on one line.
	inline bool
}

// placeAt returns the place next to s, which may be nil.
func (l *layout) placeAt(s *statement) place {
	return place{like: l, indent: l.indentOf(s), atRoot: l.isRoot}
}

// inside returns the place in the body of a new block.
func (p place) inside(block item) place {
	w := p.like.w
	inner := place{like: &layout{w: w, block: &statement{body: &body{}, depth: p.like.block.depth + 1}}, indent: p.indent + w.habits.step, inline: p.inline}
	if model := p.like.modelFor(block); model != nil {
		inner.like = w.layoutOf(model, p.like.indentOf(model))
		if step, ok := stepOf(model); ok {
			inner.indent = p.indent + step
		}
	}
	return inner
}

// writeLine writes one line, or its text and a blank if the place is in a line.
func (p place) writeLine(out *strings.Builder, text string) {
	if p.inline {
		out.WriteString(text + " ")
	} else {
		out.WriteString(p.indent + text + "\n")
	}
}
