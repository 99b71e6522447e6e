package directive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// argumentsKey is the key under which a block holds its arguments.
const argumentsKey = "@"

// maxStatements bounds the memory for a text of very short statements.
const maxStatements = 1_000_000

// statement is a directive or a block, and the lines that it owns:
//
//	# about gzip    <- top
//	gzip on;        <- start, and stop after the ;
//	  # and more
//	                <- bottom
type statement struct {
	token
	// stop is the end of the whole statement, where the token's end is that of a block's first line.
	stop int
	// top counts only if startsLine is set, and bottom only if endsLine is.
	top, bottom          int
	startsLine, endsLine bool
	// spaced means that a blank line comes before top.
	spaced bool
	indent string
	line   int
	// depth is 0 for the root, and 1 for the statements in it.
	depth int
	// within is the innermost conditional around the statement, or nil.
	within *conditional
	// entangled means that its lines cannot go without changing the meaning of others.
	entangled bool
	node      *tree.Node
	// body is nil for a directive.
	body *body
}

func (s *statement) ownsLines() bool { return s.startsLine && s.endsLine }

// body is what a block holds, or the whole document.
type body struct {
	statements []*statement
	// members has the indexes of the statements of each name.
	members map[string][]int
	// closer is the token that follows the last statement.
	closer token
}

// conditional is the lines from an .if up to its .endif, or the like in a template.
type conditional struct {
	// end is 0 as long as the conditional is not closed.
	start, end int
	outer      *conditional
	depth      int
}

// outermostIn returns the outermost conditional around s that lies wholly in a block, or nil.
func (s *statement) outermostIn(block *statement) *conditional {
	var outermost *conditional
	for c := s.within; c != nil && c.start >= block.end && 0 < c.end && c.end <= block.body.closer.start; c = c.outer {
		outermost = c
	}
	return outermost
}

// Document is a text in one of the dialects.
type Document struct {
	dialect    *Dialect
	normalized lines.NormalizedText
	root       *statement
}

// Read parses text.
func Read(text string, dialect *Dialect) (*Document, error) {
	d := &Document{dialect: dialect, normalized: lines.Normalize(text), root: &statement{line: 1, body: &body{}}}
	r := reader{Document: d, text: d.normalized.Text, open: []*statement{d.root}}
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
			return r.fail(err.pos, problem.Fixed(err.cause))
		}
		if err := r.take(t); err != nil || t.role == endOfText {
			return err
		}
		pos = t.end
	}
}

func (r *reader) fail(pos int, cause problem.Text) error {
	line := r.text[splice.LineStart(r.text, pos):splice.LineEnd(r.text, pos)]
	return problem.AtLine(r.dialect.name, splice.LineNumber(r.text, pos), cause).
		Hint("%s", problem.Either("the line reads: "+problem.Shorten(strings.TrimSpace(line)), ""))
}

func (r *reader) innermost() *statement { return r.open[len(r.open)-1] }

// take adds one token to the document.
func (r *reader) take(t token) error {
	if r.last != nil && r.last.endsLine {
		r.takeCommentsBelow(r.last, t)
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
	s := &statement{token: t, line: r.counter.Line(r.text, t.start), depth: len(r.open), within: r.within, entangled: r.belowCommand}
	r.belowCommand = false
	if splice.StartsLine(r.text, t.start) {
		s.startsLine = true
		s.indent = r.indentAt(t.start)
		s.top = r.normalized.Top(r.floor, t.start-len(s.indent), "#")
		s.spaced = r.normalized.BlankAbove(s.top)
	}
	parent := r.innermost()
	if r.dialect.blocks == brackets && !fitsIndentation(s, parent, parent == r.root) {
		return r.fail(t.start, problem.Fixed("the line is not indented like the keys of a [SECTION] above it"))
	}
	parent.body.statements = append(parent.body.statements, s)
	if t.role == directive {
		spec := tree.Spec{Kind: tree.String, Text: t.value, Line: s.line}
		// Only in a Corefile does a name take a block or none as it needs.
		if r.dialect == Corefile {
			spec.TextKey = argumentsKey
		}
		s.node = tree.New(spec)
		r.endAt(s, t.end)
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
		return s.indent == ""
	case len(parent.body.statements) > 0:
		return s.indent == parent.body.statements[0].indent
	}
	return strings.HasPrefix(s.indent, parent.indent)
}

func (r *reader) endAt(s *statement, stop int) {
	s.stop = stop
	if endsLine(r.text, stop) {
		s.endsLine = true
		s.bottom = splice.NextLine(r.text, stop)
	}
	r.last = s
}

// takeCommentsBelow gives s the comments directly below it that are indented
// deeper than it is, and than a statement directly below them.
func (r *reader) takeCommentsBelow(s *statement, next token) {
	nextIndent := r.indentAt(next.start)
	limit := next.start - len(nextIndent)
	endOfDeeper := func(indent string) int {
		pos := s.bottom
		for pos < limit {
			mark := splice.SkipBlanks(r.text, pos)
			if r.text[mark] != '#' || mark-pos <= len(indent) {
				break
			}
			pos = splice.NextLine(r.text, mark)
		}
		return pos
	}
	if s.startsLine {
		end := endOfDeeper(s.indent)
		if end == limit && next.role != closer && len(nextIndent) > len(s.indent) {
			end = endOfDeeper(nextIndent)
		}
		s.bottom = end
	}
	r.floor = max(r.floor, s.bottom)
}

func (r *reader) passOver(t token) error {
	if t.foreign {
		for _, block := range r.open {
			block.entangled = true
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
	case r.dialect.blocks == tags && t.name != block.name && (r.dialect != Apache || !strings.EqualFold(t.name, block.name)):
		return r.fail(t.start, problem.Textf("the tag does not close the <%s> of line %d", problem.Shorten(block.name), block.line))
	}
	r.finishBlock(t)
	r.endAt(block, t.end)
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
	return len(r.indentAt(t.start)) <= len(r.innermost().indent)
}

// closeSection ends the innermost section below its last statement, or below
// the conditional that this stands in.
func (r *reader) closeSection(next token) {
	section := r.innermost()
	r.finishBlock(next)
	section.endsLine = true
	section.bottom = splice.NextLine(r.text, section.end)
	for _, s := range section.body.statements {
		section.bottom = max(section.bottom, s.bottom)
		within := s.within
		if c := s.outermostIn(section); c != nil {
			section.bottom = max(section.bottom, c.end)
			within = c.outer
		}
		if within != section.within {
			section.entangled = true
		}
	}
	section.stop = section.bottom - len(splice.BreakBefore(r.text, section.bottom))
	r.takeCommentsBelow(section, next)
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
			entries = append(entries, tree.Child{Key: s.name, Value: s.node})
			indexes = append(indexes, i)
		}
	}
	children, members := lines.GroupWithTextKey(entries, argumentsKey)
	b.members = make(map[string][]int, len(children))
	for i, child := range children {
		for item, node := range lines.Items(child.Value) {
			members[i][item] = indexes[members[i][item]]
			b.statements[members[i][item]].node = node
		}
		b.members[child.Key] = members[i]
	}
	if block.value != "" {
		arguments := tree.New(tree.Spec{Kind: tree.String, Text: block.value, Line: block.line})
		children = slices.Insert(children, 0, tree.Child{Key: argumentsKey, Value: arguments})
	}
	block.node = tree.New(tree.Spec{Kind: tree.Mapping, Line: block.line, Children: children})
}
