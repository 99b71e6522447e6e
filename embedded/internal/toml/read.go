package toml

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// reader lets go-toml's parser decide the syntax, and finds the brackets and
// commas that it gives no spans for. It checks the definitions of keys itself,
// because Unmarshal takes quadratic time to do so.
type reader struct {
	*Document
	text    string
	parser  unstable.Parser
	counter lines.Counter
	values  int
}

// maxValues bounds the keys and items, and so the time and memory that an edit takes.
const maxValues = 250_000

// Read parses text. Placeholders are looked for only if it does not parse as it
// is, so that valid TOML always reads as itself.
func Read(text string) (*Document, error) {
	layout := rows.NewLineText(text, "#")
	d, err := read(layout, nil)
	if err == nil || problem.From(err).Class != problem.Syntax {
		return d, err
	}
	return read(layout, mask(layout.Text))
}

func read(layout *rows.Text, m *masks) (*Document, error) {
	first := &section{}
	first.table = &node{form: headed, line: 1, depth: 1, body: &first.body, section: first, first: first, last: first}
	d := &Document{layout: layout, root: first.table, sections: []*section{first}, masks: m, placeholders: map[*tree.Node]bool{}}
	r := reader{Document: d, text: layout.Text}
	switch {
	case m == nil:
		r.parser.Reset([]byte(r.text))
	case m.actionLine >= 0:
		return nil, problem.From(r.fault(m.actionLine, problem.Plain("the line is only a template's action"))).
			Hint("edit a template as text, with type: diff or with replace")
	default:
		r.parser.Reset(m.masked)
	}
	for r.parser.NextExpression() {
		if err := r.expression(r.parser.Expression()); err != nil {
			return nil, err
		}
		if err := splice.CheckValues(r.values, maxValues); err != nil {
			return nil, err
		}
	}
	if err := r.parser.Error(); err != nil {
		return nil, r.parserError(err)
	}
	r.root.build()
	return r.Document, nil
}

func (r *reader) expression(e *unstable.Node) error {
	current := r.sections[len(r.sections)-1]
	if e.Kind != unstable.KeyValue {
		return r.header(e, current.end())
	}
	floor := current.end()
	p, err := r.pair(e, current.table)
	if err == nil {
		row := r.layout.Row(floor, rows.Span{Start: p.start, End: p.value.end})
		p.top = row.Top
		p.end = row.Bottom
	}
	return err
}

func (r *reader) header(e *unstable.Node, floor int) error {
	s := &section{start: splice.LineStart(r.text, int(e.Child().Raw.Offset))}
	s.header.Start = splice.SkipBlanks(r.text, s.start)
	s.below = splice.NextLine(r.text, s.start)
	n := r.root
	for keys := e.Key(); keys.Next(); {
		key := keys.Node()
		child, isNew := r.child(n, key, implicit)
		switch {
		case child.depth > problem.MaxDepth:
			return problem.TooDeep()
		case !keys.IsLast() && child.form == tables:
			child = child.children[len(child.children)-1]
		case !keys.IsLast() && !child.form.isValue():
		case e.Kind == unstable.Table && child.form == implicit:
		case e.Kind == unstable.ArrayTable && (isNew || child.form == tables):
			child.form = tables
			child = r.add(child, implicit, int(key.Raw.Offset))
		default:
			return r.redefined(child, key)
		}
		n = child
		_, s.header.End = span(key)
	}
	s.header.End = splice.SkipBlanks(r.text, s.header.End) + len("]")
	if e.Kind == unstable.ArrayTable {
		s.header.End += len("]")
	}
	s.top = r.layout.Row(floor, s.header).Top
	n.form = headed
	n.body = &s.body
	n.section = s
	s.table = n
	for ; n != nil; n = n.parent {
		n.last = s
		if n.first == nil {
			n.first = s
		}
	}
	r.sections = append(r.sections, s)
	return nil
}

func (r *reader) add(parent *node, f form, pos int) *node {
	n := &node{form: f, parent: parent, depth: parent.depth + 1, line: r.counter.Line(r.text, pos)}
	parent.children = append(parent.children, n)
	r.values++
	return n
}

// child finds a key of a table, or adds it in the given form.
func (r *reader) child(table *node, key *unstable.Node, f form) (n *node, isNew bool) {
	start, end := span(key)
	name := r.text[start:end]
	if spec, isMasked := r.masks.textAt(start, end); isMasked {
		name = spec.Text
	} else if name != string(key.Data) {
		name = string(key.Data)
	}
	if n := table.byKey[name]; n != nil {
		n.repeats = append(n.repeats, rows.Span{Start: start, End: end})
		return n, false
	}
	n = r.add(table, f, start)
	n.key = name
	n.keyStart = start
	n.rawKey = r.text[start:end]
	if table.byKey == nil {
		table.byKey = map[string]*node{}
	}
	table.byKey[n.key] = n
	return n, true
}

func (r *reader) pair(e *unstable.Node, table *node) (*pair, error) {
	p := &pair{start: int(e.Raw.Offset), value: table}
	for keys := e.Key(); keys.Next(); {
		n, isNew := r.child(p.value, keys.Node(), dotted)
		if !isNew && (keys.IsLast() || n.form != dotted) {
			return nil, r.redefined(n, keys.Node())
		}
		if n.depth > problem.MaxDepth+1 {
			return nil, problem.TooDeep()
		}
		n.body = table.body
		n.latest = p
		p.value = n
		_, p.keyEnd = span(keys.Node())
	}
	table.body.pairs = append(table.body.pairs, p)
	equals := splice.SkipBlanks(r.text, p.keyEnd)
	return p, r.value(e.Value(), p, splice.SkipBlanks(r.text, equals+1))
}

// value fills in the value of p, which starts at start.
func (r *reader) value(e *unstable.Node, p *pair, start int) error {
	n := p.value
	n.pair = p
	n.start = start
	if e.Kind != unstable.Array && e.Kind != unstable.InlineTable {
		_, n.end = span(e)
		spec, ok := r.masks.textAt(n.start, n.end)
		isPlaceholder := ok && spec.Bare
		if !ok {
			spec, ok = scalarOf(e, r.text[n.start:n.end])
		}
		if !ok {
			return r.fault(start, problem.Plain("the number, date or time is out of range or incomplete"))
		}
		spec.Line = n.line
		n.form = scalar
		n.value = tree.New(spec)
		if isPlaceholder {
			r.placeholders[n.value] = true
		}
		return nil
	}
	if n.depth > problem.MaxDepth {
		return problem.TooDeep()
	}
	n.form = inline
	n.body = &body{}
	if e.Kind == unstable.Array {
		n.form = array
	}
	pos := r.skip(start + 1)
	for items := e.Children(); items.Next(); {
		item, err := r.item(items.Node(), n, pos)
		if err != nil {
			return err
		}
		item.comma = -1
		pos = r.skip(item.value.end)
		if r.text[pos] == ',' {
			item.comma = pos
			pos = r.skip(pos + 1)
		}
	}
	n.end = pos + 1
	return nil
}

func (r *reader) item(e *unstable.Node, in *node, pos int) (*pair, error) {
	if err := splice.CheckValues(r.values, maxValues); err != nil {
		return nil, err
	}
	if in.form == inline {
		return r.pair(e, in)
	}
	p := &pair{start: pos, keyEnd: pos, value: r.add(in, scalar, pos)}
	in.body.pairs = append(in.body.pairs, p)
	return p, r.value(e, p, pos)
}

// skip passes white space and comments.
func (r *reader) skip(pos int) int {
	for {
		switch r.text[pos] {
		case ' ', '\t', '\r', '\n':
			pos++
		case '#':
			pos = splice.LineEnd(r.text, pos)
		default:
			return pos
		}
	}
}

func span(e *unstable.Node) (start, end int) {
	return int(e.Raw.Offset), int(e.Raw.Offset + e.Raw.Length)
}

// build gives n its tree, once no later line can add to it.
func (n *node) build() *tree.Node {
	if n.form == scalar {
		return n.value
	}
	spec := tree.Spec{Kind: tree.Mapping, Line: n.line, Children: make([]tree.Child, len(n.children))}
	if n.form == array || n.form == tables {
		spec.Kind = tree.List
	}
	for i, child := range n.children {
		spec.Children[i] = tree.Child{Key: child.key, Value: child.build()}
	}
	n.value = tree.New(spec)
	n.byKey = nil
	return n.value
}

func (r *reader) redefined(n *node, key *unstable.Node) error {
	return r.fault(int(key.Raw.Offset), problem.Textf("%s is already defined at line %d", problem.Shorten(n.rawKey), n.line))
}

func (r *reader) parserError(err error) error {
	pos, message := len(r.text), err.Error()
	if located, ok := errors.AsType[*unstable.ParserError](err); ok && located.Highlight != nil {
		pos = int(r.parser.Range(located.Highlight).Offset)
	}
	switch {
	case strings.Contains(message, "nested more than"):
		return problem.TooDeep()
	case strings.Contains(message, "keyword") || strings.Contains(message, "at start of value"):
		return r.fault(pos, problem.Plain("expected a value, and a string needs quotes"))
	case strings.Contains(message, "U+") || strings.HasPrefix(message, `expected "`):
		return r.fault(pos, problem.Either(message, "unexpected character"))
	}
	return r.fault(pos, problem.Plain(message))
}

func (r *reader) fault(pos int, cause problem.Text) error {
	return r.layout.Fault("TOML", pos, cause)
}
