package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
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
	// quotesAll means that values have quotes also where they need none.
	quotesAll bool
	templates bool
	// waived has the indexes of the dialect's limits that the file is known to break already.
	waived map[int]bool
	styles map[*statement]*style
}

func (d *Document) habits() *habits {
	text := d.layout.Text
	h := &habits{
		newline: splice.Newline(text, 0), step: d.dialect.indentation,
		templates: strings.Contains(text, "{{"), spaced: map[int]int{},
		waived: map[int]bool{}, styles: map[*statement]*style{},
	}
	// Each block votes 1 for a habit, or -1 against it.
	braceBelow := 0
	vote := map[bool]int{true: 1, false: -1}
	knowsStep := false
	d.root.walk(func(s *statement) {
		if s.body == nil {
			return
		}
		if step, ok := stepOf(s); ok && !knowsStep {
			h.step = step
			knowsStep = true
		}
		if s != s.parent.body.statements[0] && s.row.Starts {
			h.spaced[s.parent.depth] += vote[s.row.Spaced]
		}
		braceBelow += vote[splice.StartsLine(text, s.end-1)]
	})
	h.braceBelow = d.dialect.blocks == braces && braceBelow > 0
	if statements, quoting := d.root.body.statements, d.dialect.quoting; quoting != nil {
		h.quotesAll = !slices.ContainsFunc(statements, func(s *statement) bool { return !d.isQuoted(s) }) &&
			slices.ContainsFunc(statements, func(s *statement) bool { return quoting.isPlain(s.value) })
	}
	return h
}

// stepOf returns the indentation that a block's body adds, if it shows any.
func stepOf(block *statement) (string, bool) {
	if !block.row.Starts || len(block.body.statements) == 0 || !block.body.statements[0].row.Starts {
		return "", false
	}
	return strings.CutPrefix(block.body.statements[0].row.Indent, block.row.Indent)
}

// style is how the statements of one block are written.
type style struct {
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

func (w *writer) styleOf(block *statement, outer string) *style {
	if known := w.habits.styles[block]; known != nil {
		return known
	}
	l := &style{w: w, block: block, isRoot: block == w.root, outer: outer}
	if !l.isRoot {
		l.indent = outer + w.habits.step
	}
	for _, s := range block.body.statements {
		if s.row.Starts {
			l.indent = s.row.Indent
		}
		lead := lines.Lead{Key: s.name, Separator: w.separatorOf(s)}
		switch {
		case s.body != nil:
			l.lastBlock = s
		// An include may lack the = of a parameter, and is no model for one.
		case lead.Separator == "" || w.dialect.isInclude(s.name):
		case len(lead.Key) == len(l.last.Key):
			l.last = lead
		default:
			l.first = l.last
			l.last = lead
		}
	}
	w.habits.styles[block] = l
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
func (l *style) namesake(it item) *statement {
	members := l.block.body.members[l.w.dialect.key(it.name)]
	if len(members) == 0 {
		return nil
	}
	return l.block.body.statements[members[len(members)-1]]
}

// separatorFor returns what goes between the name and the value of a new item.
func (l *style) separatorFor(it item) string {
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
func (l *style) modelFor(it item) *statement {
	if s := l.namesake(it); s != nil && s.body != nil {
		return s
	}
	return l.lastBlock
}

// isSpaced reports whether a new block gets a blank line above it.
func (l *style) isSpaced(it item) bool {
	for _, s := range []*statement{l.modelFor(it), l.lastBlock} {
		if s != nil && s.row.Starts && s != l.block.body.statements[0] {
			return s.row.Spaced
		}
	}
	votes := l.w.habits.spaced[l.block.depth]
	return votes > 0 || votes == 0 && l.isRoot && l.w.dialect.hasSections()
}

// indentOf returns the indentation for a statement next to s, which may be nil.
func (l *style) indentOf(s *statement) string {
	if s != nil && s.row.Starts {
		return s.row.Indent
	}
	return l.indent
}

// place is where new statements go.
type place struct {
	// like is the body whose looks they take.
	like   *style
	indent string
	// parent is the name of the block around them, and "" at the top of the file.
	parent string
	// inline puts them all on one line.
	inline bool
}

func (p place) atRoot() bool { return p.parent == "" }

// beside returns the place next to a statement of the same block, which may be nil.
func (p place) beside(s *statement) place {
	p.indent = p.like.indentOf(s)
	return p
}

// inside returns the place in the body of a new block.
func (p place) inside(block item) place {
	w := p.like.w
	empty := &style{w: w, block: &statement{body: &body{}, depth: p.like.block.depth + 1}}
	inner := place{like: empty, indent: p.indent + w.habits.step, parent: block.name, inline: p.inline}
	if model := p.like.modelFor(block); model != nil {
		inner.like = w.styleOf(model, p.like.indentOf(model))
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
