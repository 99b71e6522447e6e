// Package flat reads INI, properties and env files into a tree and writes
// changes back as edits. All three are lines of keys and text, so they share
// one reader and one writer, and a Dialect scans and spells single entries.
//
// A Document is a list of sections, and a section a list of entries. Only INI
// has more than one section.
package flat

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// Dialect is the syntax of one kind of file: INI, MySQL, Systemd, Properties or Env.
type Dialect interface {
	traits() traits
	// scan reads from pos, where a line that is no comment has its first character.
	scan(text string, pos int) (entry, error)
	spellKey(key string, in habits) (string, error)
	// spellValue spells a value to stand where like has its own.
	spellValue(value string, like entry, in habits) (string, error)
}

// switcher is a Dialect that decides whether a new key with an empty value gets a separator.
type switcher interface {
	// standsBare reports whether it gets none. The guess goes by the key above it.
	standsBare(key string, guess bool) bool
}

type traits struct {
	name string
	// a is the name with its article.
	a string
	// marks are the characters that start a comment line.
	marks     string
	separator string
	// sections means that the file has headers, and that a repeated key is a list.
	sections bool
	// program is the file's reader, if that is known.
	program string
	// needsSection names a usual section, if that program takes no key above the first header.
	needsSection string
	// sameName returns what two keys share if the program takes them for one
	// setting, of which the last counts. It may be nil.
	sameName func(key string) string
	// springDocuments means that a #--- line starts another document.
	springDocuments bool
	// longestLine is how many bytes of a line the file's reader takes, or 0 for all.
	longestLine int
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
	// hanging is the indentation of the lines that continue an INI value without a backslash.
	hanging string
	// start and end bound its own lines, and top and bottom those with its comments.
	top, start, end, bottom int
	line                    int
	// dangling means that it ends in a backslash, and the file's reader would
	// continue it on a line put below it.
	dangling bool
	// isEdited is set while writing, if the new value is an edit of this one.
	isEdited bool
}

// divide sets the parts of an entry from their offsets, and ends it with the value's last line.
func (e *entry) divide(text string, key, keyEnd, value, valueEnd int) {
	e.start = splice.LineStart(text, key)
	e.prefix = text[e.start:key]
	e.rawKey = text[key:keyEnd]
	e.separator = text[keyEnd:value]
	e.raw = text[value:valueEnd]
	e.end = splice.NextLine(text, valueEnd)
}

// isLoose reports whether the entry may be a stray line of some value. A key is
// set apart by =, or by a colon with a blank after it, unlike user:password.
func (e *entry) isLoose() bool {
	_, afterColon, _ := strings.Cut(e.separator, ":")
	return !strings.Contains(e.separator, "=") && afterColon == ""
}

func (e *entry) valueStart() int { return e.start + len(e.prefix) + len(e.rawKey) + len(e.separator) }

func (e *entry) valueEnd() int { return e.valueStart() + len(e.raw) }

// indentChars may stand before an entry or a comment.
const indentChars = " \t\f"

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
