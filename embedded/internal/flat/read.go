package flat

import (
	"sync"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// section is a header with the keys below it. The first has no header.
type section struct {
	header entry
	keys   []entry
	// value is the mapping of the keys, and members has for each of its children
	// the indexes in keys.
	value   *tree.Node
	members [][]int
}

func (s *section) end() int {
	if len(s.keys) == 0 {
		return s.header.bottom
	}
	return s.keys[len(s.keys)-1].bottom
}

// Document is a text in one of the dialects. The children of its root are the
// keys above the first header, and then the sections.
type Document struct {
	dialect  Dialect
	traits   traits
	layout   *rows.Text
	sections []section
	// dividers has the start of each line that divides Spring's documents.
	dividers []int
	root     *tree.Node
	// sources finds the entry that a value or a section was read from. It learns as it is asked, hence the mutex.
	sources *splice.Sources[*entry]
	mutex   *sync.Mutex
}

// maxEntries bounds the time and memory that an edit of every entry takes.
const maxEntries = 250_000

// Read parses text.
func Read(text string, dialect Dialect) (*Document, error) {
	d := &Document{dialect: dialect, traits: dialect.traits(), layout: rows.NewLineText(text, dialect.traits().marks), sections: make([]section, 1)}
	if err := d.scanEntries(); err != nil {
		return nil, err
	}
	for i := range d.sections {
		d.sections[i].build(d.traits.sections)
	}
	children := d.sections[0].value.Children()
	for _, s := range d.sections[1:] {
		children = append(children, tree.Child{Key: s.header.key, Value: s.value})
	}
	d.root = tree.New(tree.Spec{Kind: tree.Mapping, Line: 1, Children: children})
	d.sources = &splice.Sources[*entry]{All: d.eachEntry}
	d.mutex = &sync.Mutex{}
	return d, nil
}

func (d *Document) scanEntries() error {
	text := d.layout.Text
	floor := 0 // No comment above it belongs to the next entry.
	var counter lines.Counter
	entries := 0
	for pos := 0; pos < len(text); {
		first := skipAny(text, pos, indentChars)
		if onlyComment(text, first, d.traits.marks) {
			if d.isDivider(text[pos:]) {
				d.dividers = append(d.dividers, pos)
				floor = splice.NextLine(text, pos)
			}
			pos = splice.NextLine(text, pos)
			continue
		}
		entries++
		if err := splice.CheckValues(entries, maxEntries); err != nil {
			return err
		}
		e, err := d.dialect.scan(text, first)
		e.line = counter.Line(text, first)
		if err != nil {
			excerpt := problem.Shorten(text[first:splice.LineEnd(text, first)])
			return problem.AtLine(d.traits.name, e.line, problem.From(err).Cause).
				Hint("%s", problem.Either("the text there reads: "+excerpt, ""))
		}
		row := d.layout.Row(floor, rows.Span{Start: splice.SkipBlanks(text, e.start), End: e.end - len(splice.BreakBefore(text, e.end))})
		e.top = row.Top
		e.bottom = e.end
		if e.role == pair {
			e.bottom = row.Bottom
		}
		if last := &d.sections[len(d.sections)-1]; e.role == pair {
			last.keys = append(last.keys, e)
		} else if e.role == header {
			d.sections = append(d.sections, section{header: e})
		}
		pos = e.end
		floor = e.bottom
	}
	return nil
}

// build gives the section its mapping. With lists, a repeated key is one child that holds a list.
func (s *section) build(lists bool) {
	children := make([]tree.Child, len(s.keys))
	for i, e := range s.keys {
		children[i] = tree.Child{Key: e.key, Value: tree.New(tree.Spec{Kind: tree.String, Text: e.value, Line: e.line}), LooseKey: e.isLoose()}
	}
	if lists {
		children, s.members = lines.Group(children)
	} else {
		s.members = make([][]int, len(children))
		for i := range children {
			s.members[i] = []int{i}
		}
	}
	s.value = tree.New(tree.Spec{Kind: tree.Mapping, Line: s.header.line, Children: children})
}

func (d *Document) eachEntry(visit func(*tree.Node, *entry)) {
	for i := range d.sections {
		s := &d.sections[i]
		visit(s.value, &s.header)
		for j, child := range s.value.All() {
			for k, item := range lines.Items(child.Value) {
				visit(item, &s.keys[s.members[j][k]])
			}
		}
	}
}

// sourceOf returns the entry of this document that a value or a section comes
// from, and nil for one that is new.
func (d *Document) sourceOf(n *tree.Node) *entry {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	e, _ := d.sources.Find(n.Origin())
	return e
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root }

// Normalize returns want with every value as a string, and without lists of one or none.
func (*Document) Normalize(want *tree.Node) *tree.Node { return lines.CollapseAll(want.AsText()) }

// Alike reports whether a value may stand for an equal one. A copy must bring
// its spelling along, since $A and '$A' are the same text here and not to a shell.
func (d *Document) Alike(have, want *tree.Node) bool {
	from := d.sourceOf(want)
	if from == nil {
		return true
	}
	to := d.sourceOf(have)
	return to == nil || to.raw == from.raw
}

// Predict returns the marks that the reader will give a new value or section.
func (d *Document) Predict(_ string, value *tree.Node) (tree.Spec, bool) {
	if value.Kind() == tree.Mapping {
		return tree.Spec{}, d.traits.sections
	}
	return tree.Spec{Repeatable: d.traits.sections}, value.Kind() == tree.String
}
