package yaml

import (
	"cmp"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// reader moves through one document's source in step with the parser's nodes.
type reader struct {
	doc         *document
	text        string
	pos         int
	linesBefore int
	anchors     map[*goyaml.Node]*node
	// aliased counts the nodes that aliases stand for.
	aliased int
	blocks  []*node
	nodes   nodeSupply
	err     error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) failAt(y *goyaml.Node, cause string) {
	r.fail(problem.AtLine("YAML", r.linesBefore+y.Line, problem.Plain(cause)))
}

// next skips to the next token and returns its first byte, or 0 at the end.
func (r *reader) next() byte {
	r.pos = skipSpace(r.text, r.pos)
	if r.pos == len(r.text) {
		return 0
	}
	return r.text[r.pos]
}

// take consumes the indicator c if it comes next, and else stays where it is.
func (r *reader) take(c byte, inFlow bool) bool {
	before := r.pos
	if r.next() == c && (inFlow || endsToken(r.text, r.pos+1)) {
		r.pos++
		return true
	}
	r.pos = before
	return false
}

func (r *reader) column(pos int) int {
	start := pos
	for start > 0 && strings.IndexByte(" \t-?:", r.text[start-1]) >= 0 {
		start--
	}
	return pos - start
}

func (r *reader) node(y *goyaml.Node, parent *node, slot, depth int) *node {
	n := r.nodes.next()
	n.parent, n.slot = parent, slot
	if y.Anchor != "" {
		r.noteAnchor(n, y.Anchor)
	}
	if y.Kind == goyaml.MappingNode || y.Kind == goyaml.SequenceNode {
		depth++
		if depth > problem.MaxDepth {
			r.fail(problem.TooDeep())
		}
	}
	if r.err != nil {
		n.value = tree.NewNull()
		return n
	}
	r.properties(n, y)
	switch y.Kind {
	case goyaml.AliasNode:
		r.alias(n, y)
	case goyaml.ScalarNode:
		r.scalar(n, y)
	default:
		r.collection(n, y, depth)
	}
	if n.anchored {
		r.anchors[y] = n
	}
	if r.pos > len(r.text) {
		r.pos = len(r.text)
		r.failAt(y, "the text ends too early")
	}
	n.end = r.pos
	return n
}

func (r *reader) noteAnchor(n *node, name string) {
	n.anchored, n.refs = true, true
	if r.doc.anchors == nil {
		r.doc.anchors = map[*node]string{}
	}
	r.doc.anchors[n] = name
}

// properties consumes the anchor and the tag. Those before a block mapping may
// be its first key's, so the parser's node decides.
func (r *reader) properties(n *node, y *goyaml.Node) {
	n.start, n.props = r.pos, r.pos
	anchor, tag, found := y.Anchor != "", true, false
	for {
		c := r.next()
		start := r.pos
		switch {
		case c == '&' && anchor:
			anchor = false
			r.pos += 1 + len(y.Anchor)
		case c == '!' && tag && (y.Style&goyaml.TaggedStyle != 0 || anchor || r.hasLoneTag(n, y)):
			tag = false
			for !endsToken(r.text, r.pos) {
				r.pos++
			}
		default:
			n.body = r.pos
			if y.Kind == goyaml.ScalarNode && y.Value == "" && y.Style&^goyaml.TaggedStyle == 0 {
				n.body, r.pos = n.props, n.props
			}
			if !found {
				n.start, n.props = n.body, n.body
			}
			return
		}
		n.props = r.pos
		if !found {
			found = true
			n.start = start
		}
	}
}

// hasLoneTag reports whether the ! at the cursor, of which the parser leaves
// no trace, is this node's and not a later key's.
func (r *reader) hasLoneTag(n *node, y *goyaml.Node) bool {
	if !endsToken(r.text, r.pos+1) && !strings.HasPrefix(r.text[r.pos:], "!<!>") {
		return false
	}
	if y.Kind == goyaml.MappingNode && y.Style&goyaml.FlowStyle == 0 {
		return isBlankOrComment(strings.TrimLeft(r.text[r.pos:], "!<>"))
	}
	if y.Kind == goyaml.MappingNode && len(y.Content) > 0 {
		return y.Line != y.Content[0].Line || y.Column != y.Content[0].Column
	}
	if y.Kind != goyaml.ScalarNode || y.Value != "" || n.parent == nil || n.inFlow() {
		return true
	}
	return !splice.StartsLine(r.text, r.pos) || r.column(r.pos) > n.parent.indent || n.parent.entries[n.slot].start == r.pos
}

func (r *reader) alias(n *node, y *goyaml.Node) {
	n.form = alias
	n.refs = true
	target := r.anchors[y.Alias]
	r.pos += 1 + len(y.Value)
	if target == nil {
		r.failAt(y, "an alias stands inside the value of its own anchor")
		n.value = tree.NewNull()
		return
	}
	if r.doc.targets == nil {
		r.doc.targets = map[*node]*node{}
	}
	r.doc.targets[n] = target
	n.value = target.value
	r.aliased += n.value.Size()
	if r.aliased > problem.MaxNodes {
		r.fail(problem.TooManyNodes("aliases"))
	}
}

func (r *reader) collection(n *node, y *goyaml.Node, depth int) {
	kind, width := tree.List, 1
	if y.Kind == goyaml.MappingNode {
		kind, width = tree.Mapping, 2
	}
	switch {
	case y.Style&goyaml.FlowStyle == 0:
		n.form = block
		n.indent = r.column(r.pos)
	case kind == tree.Mapping && len(y.Content) > 0 && n.inFlow() &&
		(r.next() != '{' || y.Line == y.Content[0].Line && y.Column == y.Content[0].Column):
		n.form = pair
	default:
		n.form = flow
		r.pos++
	}
	n.entries = make([]entry, len(y.Content)/width)
	for i := range n.entries {
		e := &n.entries[i]
		r.next()
		*e = entry{start: r.pos, mark: -1, comma: -1}
		if kind == tree.Mapping {
			r.key(n, i, y.Content[2*i], depth)
		} else if n.form == block && r.take('-', false) {
			e.mark = r.pos
		}
		e.value = r.node(y.Content[i*width+width-1], n, i, depth)
		if e.merge && !canMerge(e.value.value) {
			r.failAt(y.Content[2*i], "the value of << is not a mapping or a list of mappings")
		}
		clear(y.Content[i*width : (i+1)*width]) // The parser's nodes take more memory than ours, so they go as ours come.
		n.refs = n.refs || e.value.refs || e.key != nil && e.key.refs
		if n.form == flow && r.take(',', true) {
			e.comma = r.pos - 1
		}
	}
	if n.form == flow && !r.take(']', true) && !r.take('}', true) {
		r.failAt(y, "a flow collection is not closed")
	}
	n.value = tree.New(tree.Spec{Kind: kind, Tag: customTag(y), Line: r.linesBefore + y.Line, Children: r.children(n)})
	if n.value.Depth() > problem.MaxDepth {
		r.fail(problem.TooDeep())
	}
}

func (r *reader) key(in *node, i int, y *goyaml.Node, depth int) {
	e, inFlow := &in.entries[i], in.form.isFlow()
	explicit := r.take('?', inFlow)
	e.key = r.node(y, in, i, depth)
	if in.form == pair && e.key.start == e.key.end {
		r.failAt(y, "a ? in a flow list has no key") // The parser would drop the token after it.
	}
	e.merge = y.Kind == goyaml.ScalarNode && y.Tag == "!!merge" && y.Value == "<<"
	before := r.pos
	if r.take(':', inFlow || !explicit) {
		if explicit && !inFlow && r.column(r.pos-1) != in.indent {
			r.pos = before // That colon belongs to an outer key.
		} else {
			e.mark = r.pos
		}
	}
	if !e.key.value.Kind().IsScalar() && r.err == nil {
		if r.doc.options.Patch {
			r.failAt(y, "a key is itself a list or a mapping")
			r.err = problem.From(r.err).Hint("put quotes around a value that starts with {{, or set template: true to fill it in")
		}
		// Such as {{name}}. It is kept, under a name made of its data.
		e.key = &node{
			value: tree.NewString(nameOf(e.key.value)), parent: in, slot: i, refs: e.key.refs, form: flow,
			start: e.key.start, props: e.key.props, body: e.key.body, end: e.key.end, entries: []entry{{value: e.key}},
		}
	}
}

func nameOf(key *tree.Node) string {
	if key.Kind().IsScalar() {
		return cmp.Or(key.Text(), "null")
	}
	names := make([]string, key.Len())
	for i, child := range key.All() {
		names[i] = nameOf(child.Value)
		if key.Kind() == tree.Mapping {
			names[i] = child.Key + ": " + names[i]
		}
	}
	return bracket(key.Kind(), strings.Join(names, ", "))
}

// children returns what a collection holds, with merge keys resolved.
func (r *reader) children(n *node) []tree.Child {
	if r.err != nil {
		return nil
	}
	children := childrenOf(n.entries)
	if r.doc.options.Patch {
		for i, e := range n.entries {
			if comments := commentsOf(r.text, e.value, commentsAbove); len(comments.Above) > 0 || comments.Beside != "" {
				children[i].Value = e.value.value.WithComments(comments)
			}
		}
	}
	if n.hasMergeKey() {
		return resolveMerges(n.entries, children)
	}
	return children
}

func childrenOf(entries []entry) []tree.Child {
	children := make([]tree.Child, len(entries))
	for i := range entries {
		children[i] = entries[i].child()
	}
	return children
}

func (e *entry) child() tree.Child {
	if e.key == nil {
		return tree.Child{Value: e.value.value}
	}
	return tree.Child{Key: e.name(), Value: e.value.value, BareKey: e.key.value.Bare()}
}

// commentsOf returns the comments of the entry that holds n. Top finds where
// those above it begin.
func commentsOf(text string, n *node, top func(string, *node, int) int) tree.Comments {
	var comments tree.Comments
	if n.parent == nil || n.parent.form != block {
		return comments
	}
	e := n.entry()
	if splice.StartsLine(text, e.start) {
		for line := range strings.Lines(text[top(text, n.parent, n.slot):splice.LineStart(text, e.start)]) {
			comments.Above = append(comments.Above, strings.TrimSpace(line))
		}
	}
	pos := n.end
	switch {
	case n.form == block:
		pos = max(e.mark, 0)
	case n.form.isBlockScalar():
		pos = headerEnd(text, n.body)
	}
	if start := splice.SkipBlanks(text, pos); start < len(text) && text[start] == '#' {
		comments.Beside = text[pos:splice.LineEnd(text, start)]
		if start == pos {
			comments.Beside = " " + comments.Beside
		}
	}
	return comments
}
