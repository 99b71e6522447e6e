// Package flat reads INI, properties and env files into a tree and writes
// changes back as edits. All three are lines of keys and text, so they share
// one reader and one writer, and a Dialect scans and spells single entries.
package flat

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Dialect is the syntax of one format: INI, Properties or Env.
type Dialect interface {
	traits() traits
	// scan reads from pos, where a line that is no comment has its first character.
	scan(text string, pos int) (entry, error)
	spellKey(key string, in habits) (string, error)
	// spellValue spells a value to stand where like has its own.
	spellValue(value string, like entry, in habits) (string, error)
}

type traits struct {
	name string
	// a is the name with its article.
	a string
	// marks are the characters that start a comment line.
	marks     string
	separator string
	sections  bool
}

type role uint8

const (
	pair role = iota
	header
	// directive is a line that holds no data and is no comment.
	directive
)

// entry is a key with its value, or a section's header. Its parts follow one
// another in the text: prefix, rawKey, separator, raw.
type entry struct {
	role       role
	key, value string
	// prefix is the indentation, and any export.
	prefix, rawKey string
	// separator is empty for a key without a value.
	separator string
	// raw is the value as written, with its quotes.
	raw, quote string
	// top is the start of its comments, start of its line, and end of the next line.
	top, start, end int
	line            int
	// dangling means that it would continue on a line put below it.
	dangling bool
}

// divide sets the parts of an entry from their offsets, and ends it with the value's last line.
func (e *entry) divide(text string, key, keyEnd, value, valueEnd int) {
	e.start, e.end = splice.LineStart(text, key), splice.NextLine(text, valueEnd)
	e.prefix, e.rawKey, e.separator, e.raw = text[e.start:key], text[key:keyEnd], text[keyEnd:value], text[value:valueEnd]
}

func (e *entry) valueStart() int { return e.start + len(e.prefix) + len(e.rawKey) + len(e.separator) }

// section is a header with the keys below it. The first has no header.
type section struct {
	header entry
	keys   []entry
}

func (s *section) end() int {
	if len(s.keys) == 0 {
		return s.header.end
	}
	return s.keys[len(s.keys)-1].end
}

// Document is a text in one of the dialects. The children of its root are the
// keys above the first header, and then the sections.
type Document struct {
	dialect    Dialect
	normalized lines.NormalizedText
	sections   []section
	root       *tree.Node
}

// Read parses text.
func Read(text string, dialect Dialect) (*Document, error) {
	d := &Document{dialect: dialect, normalized: lines.Normalize(text), sections: make([]section, 1)}
	text = d.normalized.Text
	marks, floor := dialect.traits().marks, 0
	var counter lines.Counter
	for pos := 0; pos < len(text); {
		if pos = skipAny(text, pos, " \t\f"); splice.AtLineEnd(text, pos) || strings.IndexByte(marks, text[pos]) >= 0 {
			pos = splice.NextLine(text, pos)
			continue
		}
		e, err := dialect.scan(text, pos)
		if e.line = counter.Line(text, pos); err != nil {
			excerpt := problem.Shorten(text[pos:splice.LineEnd(text, pos)])
			return nil, problem.AtLine(dialect.traits().name, e.line, problem.From(err).Cause).
				Hint("%s", problem.Either("the text there reads: "+excerpt, ""))
		}
		e.top = d.normalized.Top(floor, e.start, marks)
		if last := &d.sections[len(d.sections)-1]; e.role == pair {
			last.keys = append(last.keys, e)
		} else if e.role == header {
			d.sections = append(d.sections, section{header: e})
		}
		pos, floor = e.end, e.end
	}
	children := d.sections[0].children()
	for _, s := range d.sections[1:] {
		value := tree.New(tree.Spec{Kind: tree.Mapping, Line: s.header.line, Children: s.children()})
		children = append(children, tree.Child{Key: s.header.key, Value: value})
	}
	d.root = tree.New(tree.Spec{Kind: tree.Mapping, Line: 1, Children: children})
	return d, nil
}

func (s *section) children() []tree.Child {
	children := make([]tree.Child, len(s.keys))
	for i, e := range s.keys {
		children[i] = tree.Child{Key: e.key, Value: tree.New(tree.Spec{Kind: tree.String, Text: e.value, Line: e.line})}
	}
	return children
}

// Root returns the data.
func (d *Document) Root() *tree.Node { return d.root }

// Normalize returns want with every value as a string.
func (*Document) Normalize(want *tree.Node) *tree.Node { return lines.AsText(want) }

func skipAny(text string, pos int, chars string) int {
	for pos < len(text) && strings.IndexByte(chars, text[pos]) >= 0 {
		pos++
	}
	return pos
}

// contentEnd returns where the line from pos on ends, before trailing blanks
// and a comment. A mark starts a comment only after a blank.
func contentEnd(text string, pos int, marks string) int {
	end := pos
	for i := pos; !splice.AtLineEnd(text, i); i++ {
		if text[i] == ' ' || text[i] == '\t' {
			continue
		}
		if strings.IndexByte(marks, text[i]) >= 0 && splice.BackOverBlanks(text, i) < i {
			break
		}
		end = i + 1
	}
	return end
}

// onlyComment reports whether the rest of the line is blank or a comment.
func onlyComment(text string, pos int, marks string) bool {
	pos = splice.SkipBlanks(text, pos)
	return splice.AtLineEnd(text, pos) || strings.IndexByte(marks, text[pos]) >= 0
}

// unixLines makes the line breaks inside a value independent of the file's.
func unixLines(value string) string { return strings.ReplaceAll(value, "\r\n", "\n") }
