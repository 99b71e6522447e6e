// Package directive reads the config files that are made of named statements,
// such as nginx.conf or a Corefile, and writes changes back as edits.
//
// A statement is a directive, which is a name and the rest of it as text, or a
// block, which also has a body of statements. A [Dialect] is a row of facts
// about one program, and table.go has them all. The reader and the writer are
// the same for all dialects, and never ask which one they serve.
//
// The writer has no grammar of its own. It hands each statement that it spells
// back to the dialect's scanner, and refuses one that reads as anything else.
// That is what keeps a name or a value from breaking out of its place.
package directive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Dialect is the syntax of one format, and what its program makes of it.
type Dialect struct {
	// name is the format's name in messages, and program that of its reader if it has another.
	name, program string
	// scan reads the token at pos, where no blank and no comment starts.
	scan   func(s *scanner, pos int) (token, *syntaxError)
	blocks blockSyntax
	// sections are the names that start a block, if blocks is keywords.
	sections []string
	// optionalBlocks means that a name takes a block or none, as it needs.
	optionalBlocks bool
	// terminator ends a directive. Without one the line's end does.
	terminator string
	// joinsLines means that a backslash at the end of any line joins the next one.
	joinsLines bool
	// codeSuffix ends the names whose value is a program in braces.
	codeSuffix string
	// quoting is nil if a value is the text as written, quotes included.
	quoting *quoting
	// separator and indentation are used where the file shows none.
	separator, indentation string
	// advice says what a value needs in order to stay in its place.
	advice string

	// ignoresCase means that names match in any letter case.
	ignoresCase bool
	// lastCounts means that of several directives with one name only the last has
	// any effect. That does not hold for the includes, which name other files.
	lastCounts bool
	includes   []string
	// arrays means that a value may be a JSON array.
	arrays bool
	// order says which statements must stand above which.
	order []precedence
	// guards is nil unless some directives apply only to the statement below them.
	guards *guards
	// limits are the lines that the program refuses or misreads, though they scan.
	limits []limit
	// needsSection picks the lines that cannot stand at the top of a file with sections. It may be nil.
	needsSection test
}

// blockSyntax is how a dialect marks the body of a block.
type blockSyntax uint8

const (
	noBlocks blockSyntax = iota
	// braces is "name args {" up to "}".
	braces
	// tags is "<name args>" up to "</name>".
	tags
	// keywords is "name args" up to the next such line, for a fixed set of names.
	keywords
	// brackets is "[name]" with the indented lines below it.
	brackets
)

// quoting is for a dialect whose values are data, which the writer puts in quotes as needed.
type quoting struct {
	mark byte
	// spell writes a value, in quotes if it needs them or if quoted is set.
	spell func(value string, quoted bool) string
	// isPlain reports whether only a file that quotes everything would quote a value.
	isPlain func(value string) bool
}

// hasSections reports whether blocks end without a closing token.
func (d *Dialect) hasSections() bool { return d.blocks == keywords || d.blocks == brackets }

// programName names the program that reads the format.
func (d *Dialect) programName() problem.Text { return problem.Fixed(cmp.Or(d.program, d.name)) }

// key returns what all spellings of a name have in common.
func (d *Dialect) key(name string) string {
	if d.ignoresCase {
		return tree.FoldKey(name)
	}
	return name
}

func (d *Dialect) isInclude(name string) bool { return slices.Contains(d.includes, d.key(name)) }

// countsOnce reports whether a later directive of the name overrides an earlier one.
func (d *Dialect) countsOnce(name string) bool { return d.lastCounts && !d.isInclude(name) }

// holdsCode reports whether a directive's value is a program in braces.
func (d *Dialect) holdsCode(name string) bool {
	return d.codeSuffix != "" && strings.HasSuffix(name, d.codeSuffix)
}

// header spells a directive, or the line that opens a block. The rest is the
// value with the separator before it.
func (d *Dialect) header(name, rest string, isBlock bool) string {
	switch {
	case !isBlock && d.holdsCode(name):
		return name + rest
	case !isBlock:
		return name + rest + d.terminator
	case d.blocks == braces:
		return name + rest + " {"
	case d.blocks == tags:
		return "<" + name + rest + ">"
	case d.blocks == brackets:
		return "[" + name + rest + "]"
	}
	return name + rest
}

// footer spells what closes a block, which is nothing for a section.
func (d *Dialect) footer(name string) string {
	switch d.blocks {
	case braces:
		return "}"
	case tags:
		return "</" + name + ">"
	default:
		return ""
	}
}
