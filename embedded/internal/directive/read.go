package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// argumentsKey is the key under which a block holds its arguments.
const argumentsKey = "@"

// maxStatements bounds the time and memory for a text of very short statements.
const maxStatements = 250_000

// Document is a text in one of the dialects.
type Document struct {
	dialect *Dialect
	layout  *rows.Text
	root    *statement
}

// Read parses text.
func Read(text string, dialect *Dialect) (*Document, error) {
	d := &Document{dialect: dialect, layout: rows.NewLineText(text, "#"), root: &statement{line: 1, body: &body{}}}
	r := reader{Document: d, text: d.layout.Text, open: []*statement{d.root}}
	if err := r.read(); err != nil {
		return nil, err
	}
	if d.Root().Depth() > problem.MaxDepth {
		return nil, problem.TooDeep()
	}
	return d, nil
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root.node }

type reader struct {
	*Document
	text    string
	counter lines.Counter
	// count is the number of statements so far.
	count int
	// open holds the blocks that are not closed yet, after the root.
	open []*statement
	// last is the statement that the previous token ended, or nil.
	last *statement
	// floor is where the comments that nothing owns yet can start.
	floor  int
	within *conditional
	// belowCommand means that the next statement is all that keeps a foreign line within its section.
	belowCommand bool
}

func (r *reader) read() error {
	// None of the programs ends a comment there, though an editor shows a new line.
	for pos := range len(r.text) {
		if r.text[pos] == '\r' && !strings.HasPrefix(r.text[pos:], "\r\n") {
			return r.fail(pos, problem.Fixed("a carriage return has no line feed after it"))
		}
	}
	s := scanner{dialect: r.dialect, text: r.text, templates: true}
	for pos := 0; ; {
		s.atRoot = len(r.open) == 1
		t, err := s.next(pos)
		if err != nil {
			failure := r.fail(err.pos, problem.Fixed(err.cause))
			if err.hint != "" {
				failure = failure.Hint("%s", problem.Fixed(err.hint))
			}
			return failure
		}
		if err := r.take(t); err != nil || t.role == endOfText {
			return err
		}
		pos = t.end
	}
}

func (r *reader) fail(pos int, cause problem.Text) *problem.Error {
	line := r.text[splice.LineStart(r.text, pos):splice.LineEnd(r.text, pos)]
	return problem.AtLine(r.dialect.name, splice.LineNumber(r.text, pos), cause).
		Hint("%s", problem.Either("the line reads: "+problem.Shorten(strings.TrimSpace(line)), ""))
}

func (r *reader) innermost() *statement { return r.open[len(r.open)-1] }

// take adds one token to the document.
func (r *reader) take(t token) error {
	if r.last != nil {
		r.settleBottom(r.last, t)
	}
	r.last = nil
	for len(r.open) > 1 && r.endsSection(t) {
		r.closeSection(t)
	}
	var err error
	switch t.role {
	case directive, opener:
		err = r.add(t)
	case closer:
		err = r.closeBlock(t)
	case inert:
		err = r.passOver(t)
	case endOfText:
		if block := r.innermost(); block != r.root {
			return r.fail(block.start, problem.Fixed("the block is not closed"))
		}
		r.finishBlock(t)
	}
	r.floor = t.end
	if endsLine(r.text, t.end) {
		r.floor = splice.NextLine(r.text, t.end)
	}
	return err
}

// indentAt returns the blanks before pos.
func (r *reader) indentAt(pos int) string { return r.text[splice.BackOverBlanks(r.text, pos):pos] }

func (r *reader) add(t token) error {
	r.count++
	if err := splice.CheckValues(r.count, maxStatements); err != nil {
		return err
	}
	parent := r.innermost()
	s := &statement{
		token: t, row: r.layout.Row(r.floor, rows.Span{Start: t.start, End: t.end}), line: r.counter.Line(r.text, t.start),
		depth: len(r.open), parent: parent, within: r.within, isPinned: r.belowCommand,
	}
	r.belowCommand = false
	if r.dialect.blocks == brackets && !fitsIndentation(s, parent, parent == r.root) {
		return r.fail(t.start, problem.Fixed("the line is not indented like the keys of a [SECTION] above it"))
	}
	parent.body.statements = append(parent.body.statements, s)
	if t.role == directive {
		s.node, s.array = r.dialect.directiveNode(t.name, t.value, s.line)
		r.last = s
		return nil
	}
	if len(r.open) > problem.MaxDepth {
		return problem.TooDeep()
	}
	s.body = &body{}
	r.open = append(r.open, s)
	return nil
}

// fitsIndentation reports whether a line is indented as Fluent Bit demands.
func fitsIndentation(s, parent *statement, atRoot bool) bool {
	switch {
	case atRoot:
		return s.row.Indent == ""
	case len(parent.body.statements) > 0:
		return s.row.Indent == parent.body.statements[0].row.Indent
	}
	return strings.HasPrefix(s.row.Indent, parent.row.Indent)
}

// settleBottom keeps the comments below a statement from reaching into the next
// token, which may look like one, and from going to the next statement as well.
func (r *reader) settleBottom(s *statement, next token) {
	if s.row.Ends {
		s.row.Bottom = min(s.row.Bottom, splice.BackOverBlanks(r.text, next.start))
		r.floor = max(r.floor, s.row.Bottom)
	}
}

func (r *reader) passOver(t token) error {
	if t.foreign {
		for _, block := range r.open {
			block.isPinned = true
		}
		r.belowCommand = true
	}
	switch {
	case t.nesting > 0:
		c := &conditional{start: t.start, outer: r.within}
		if c.outer != nil {
			c.depth = c.outer.depth + 1
		}
		if c.depth >= problem.MaxDepth {
			return problem.TooDeep()
		}
		r.within = c
	case t.nesting < 0 && r.within != nil:
		r.within.end = splice.NextLine(r.text, t.end)
		r.within = r.within.outer
	}
	return nil
}

func (r *reader) closeBlock(t token) error {
	block := r.innermost()
	switch {
	case block == r.root:
		return r.fail(t.start, problem.Fixed("no block is open that could be closed here"))
	case r.dialect.blocks == tags && r.dialect.key(t.name) != r.dialect.key(block.name):
		return r.fail(t.start, problem.Textf("the tag does not close the <%s> of line %d", problem.Shorten(block.name), block.line))
	}
	r.finishBlock(t)
	block.row = r.layout.EndingAt(block.row, t.end)
	r.last = block
	return nil
}

// endsSection reports whether a token is no part of the innermost block, if that is a section.
func (r *reader) endsSection(t token) bool {
	switch {
	case !r.dialect.hasSections() || t.role == inert:
		return false
	case t.role == endOfText:
		return true
	case r.dialect.blocks == keywords:
		return t.role == opener
	}
	return len(r.indentAt(t.start)) <= len(r.innermost().row.Indent)
}

// closeSection ends the innermost section below its last statement, or below
// the conditional that this stands in.
func (r *reader) closeSection(next token) {
	section := r.innermost()
	r.finishBlock(next)
	bottom := splice.NextLine(r.text, section.end)
	for _, s := range section.body.statements {
		bottom = max(bottom, s.row.Bottom)
		within := s.within
		if c := s.outermostIn(section); c != nil {
			bottom = max(bottom, c.end)
			within = c.outer
		}
		if within != section.within {
			section.isPinned = true
		}
	}
	section.row = r.layout.EndingAt(section.row, bottom-len(splice.BreakBefore(r.text, bottom)))
	r.settleBottom(section, next)
}

// finishBlock makes the node of the innermost block, which ends at closer.
func (r *reader) finishBlock(closer token) {
	block := r.innermost()
	r.open = r.open[:len(r.open)-1]
	b := block.body
	b.closer = closer
	// A statement named like the arguments stays, but cannot be selected.
	var entries []tree.Child
	var indexes []int
	for i, s := range b.statements {
		if s.name != argumentsKey {
			entries = append(entries, tree.Child{Key: r.dialect.key(s.name), Value: s.node})
			indexes = append(indexes, i)
		}
	}
	children, members := lines.Group(entries)
	b.members = make(map[string][]int, len(children))
	for i, child := range children {
		for item, entry := range members[i] {
			members[i][item] = indexes[entry]
		}
		b.members[child.Key] = members[i]
		first := b.statements[members[i][0]]
		children[i].Key = first.name
		switch {
		case len(members[i]) > 1:
		case first.body == nil && r.dialect.isArray(first.name, first.value):
			children[i].Value = first.node // An index means an item of the array, and not a line.
		default:
			first.node = child.Value
		}
	}
	if block.value != "" {
		arguments := tree.New(tree.Spec{Kind: tree.String, Text: block.value, Line: block.line})
		children = slices.Insert(children, 0, tree.Child{Key: argumentsKey, Value: arguments})
	}
	block.node = tree.New(tree.Spec{Kind: tree.Mapping, Line: block.line, IgnoresCase: r.dialect.ignoresCase, Children: children})
}

// directiveNode returns the data of a directive, and the array that its value spells, if any.
func (d *Dialect) directiveNode(name, value string, line int) (*tree.Node, splice.Source) {
	spec := tree.Spec{Kind: tree.String, Text: value, Line: line}
	if d.optionalBlocks {
		spec.TextKey = argumentsKey
	}
	if d.isArray(name, value) {
		if array, err := readArray(value); err == nil {
			spec.Items = array.Root().AsText()
			return tree.New(spec), array
		}
	}
	return tree.New(spec), nil
}
