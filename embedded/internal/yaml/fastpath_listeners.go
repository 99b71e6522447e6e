package yaml

import (
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// builder makes, of what the fast path finds, the nodes that the reader would.
type builder struct {
	root   *node
	blocks []*node
	// within holds the collections being read, and entries their entries so far.
	within  []openCollection
	entries splice.Stack[entry]
	nodes   nodeSupply
	// keys lets the keys that recur, as in the items of a list, share their data.
	keys [32]*tree.Node
}

type openCollection struct {
	node *node
	kind tree.Kind
	line int
	// first is the index of its first entry in the builder's entries.
	first int
}

// nodeSupply allocates nodes in batches that grow.
type nodeSupply struct {
	spare []node
	made  int
}

func (s *nodeSupply) next() *node {
	if len(s.spare) == 0 {
		s.spare = make([]node, min(2+s.made/2, 256))
		s.made += len(s.spare)
	}
	n := &s.spare[0]
	s.spare = s.spare[1:]
	return n
}

// node returns a node for the last entry.
func (b *builder) node(t *token) *node {
	n := b.nodes.next()
	n.start, n.props, n.body, n.end = t.start, t.start, t.start, t.end
	n.form, n.indent = t.form, t.indent
	if len(b.within) > 0 {
		in := &b.within[len(b.within)-1]
		n.parent, n.slot = in.node, b.entries.Len()-1-in.first
	}
	return n
}

func (b *builder) last() *entry { return b.entries.Top() }

func (t *token) value() *tree.Node {
	return tree.New(tree.Spec{Kind: t.kind, Text: t.text, Bare: t.form == plain, Line: t.line})
}

func (b *builder) open(collection token) bool {
	n := b.node(&collection)
	if n.parent == nil {
		b.root = n
	} else {
		b.last().value = n
	}
	b.within = append(b.within, openCollection{n, collection.kind, collection.line, b.entries.Len()})
	return true
}

func (b *builder) entry(start, mark int, key token) bool {
	b.entries.Push(entry{start: start, mark: mark, comma: -1})
	if key.end == 0 {
		return true
	}
	shared := &b.keys[0]
	if size := len(key.text); size > 0 {
		shared = &b.keys[(size+int(key.text[0])+int(key.text[size-1]))%len(b.keys)]
	}
	if *shared == nil || (*shared).Text() != key.text || (*shared).Bare() != (key.form == plain) {
		*shared = key.value()
	}
	b.last().key = b.node(&key)
	b.last().key.value = *shared
	return true
}

func (b *builder) scalar(value token) bool {
	n := b.node(&value)
	n.value = value.value()
	b.last().value = n
	if n.form.isBlockScalar() {
		b.blocks = append(b.blocks, n)
	}
	return true
}

func (b *builder) comma(pos int) { b.last().comma = pos }

func (b *builder) close(end int) bool {
	in := b.within[len(b.within)-1]
	b.within = b.within[:len(b.within)-1]
	n := in.node
	n.end = end
	n.entries = b.entries.PopFrom(in.first)
	n.value = tree.New(tree.Spec{Kind: in.kind, Line: in.line, Children: childrenOf(n.entries)})
	return true
}

// matcher compares what the fast path finds with a tree, and builds nothing. It
// stops at any difference, even one of order or spelling.
type matcher struct {
	// next is the value that must come now.
	next   *tree.Node
	within []matched
}

// matched is a collection, and how many of its children have come.
type matched struct {
	want  *tree.Node
	count int
}

func (m *matcher) open(collection token) bool {
	m.within = append(m.within, matched{want: m.next})
	return m.next.Kind() == collection.kind && m.next.Tag() == ""
}

func (m *matcher) entry(_, _ int, key token) bool {
	in := &m.within[len(m.within)-1]
	if in.count == in.want.Len() {
		return false
	}
	child := in.want.Child(in.count)
	in.count++
	m.next = child.Value
	return child.Key == key.text
}

func (m *matcher) scalar(value token) bool {
	want := m.next
	if want.Kind() != value.kind || want.Text() != value.text || want.Tag() != "" {
		return false
	}
	return want.Bare() == (value.form == plain) || alike(value.value(), want)
}

func (m *matcher) comma(int) {}

func (m *matcher) close(int) bool {
	in := m.within[len(m.within)-1]
	m.within = m.within[:len(m.within)-1]
	return in.count == in.want.Len()
}
