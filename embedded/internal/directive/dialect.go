// Package directive reads the config files that are made of named statements,
// such as nginx.conf or a Corefile, and writes changes back as edits.
//
// A statement is a directive, which is a name and the rest of it as text, or a
// block, which also has a body of statements. A [Dialect] cuts the text into
// tokens, and says how a new statement is spelled. The reader and the writer
// are the same for all dialects.
//
// The writer has no grammar of its own. It hands each statement that it spells
// back to the dialect's scanner, and refuses one that reads as anything else.
// That is what keeps a name or a value from breaking out of its place.
package directive

// Dialect is the syntax of one format.
type Dialect struct {
	// name is the format's name in messages.
	name string
	// scan reads the token at pos, where no blank and no comment starts.
	scan   func(s *scanner, pos int) (token, *syntaxError)
	blocks blockSyntax
	// terminator ends a directive. Without one the line's end does.
	terminator string
	// separator and indentation are used where the file shows none.
	separator, indentation string
	// advice says what a value needs in order to stay in its place.
	advice string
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

// hasSections reports whether blocks end without a closing token.
func (d *Dialect) hasSections() bool { return d.blocks == keywords || d.blocks == brackets }

// The dialects.
var (
	Nginx = &Dialect{
		name: "nginx", scan: scanNginx, blocks: braces, terminator: ";", separator: " ", indentation: "    ",
		advice: "put quotes around an argument that holds ; { } or #, and close every quote",
	}
	Corefile = &Dialect{
		name: "Corefile", scan: scanCorefile, blocks: braces, separator: " ", indentation: "    ",
		advice: "put double quotes around an argument that holds #, close every quote, and write a block as a mapping",
	}
	HAProxy = &Dialect{
		name: "HAProxy", scan: scanHAProxy, blocks: keywords, separator: " ", indentation: "    ",
		advice: "put quotes around an argument that holds #, and close every quote",
	}
	FluentBit = &Dialect{
		name: "Fluent Bit", scan: scanFluentBit, blocks: brackets, separator: " ", indentation: "    ",
		advice: "Fluent Bit refuses a key without a value",
	}
	Fluentd = &Dialect{
		name: "Fluentd", scan: scanFluentd, blocks: tags, separator: " ", indentation: "  ",
		advice: "put quotes around the whole value, unless it is valid JSON",
	}
	Apache = &Dialect{
		name: "Apache", scan: scanApache, blocks: tags, separator: " ", indentation: "  ",
		advice: "a backslash at the end would join the next line",
	}
	Conf = &Dialect{
		name: "conf", scan: scanConf, separator: " ",
		advice: "close every quote, and put a blank after it",
	}
	PostgreSQL = &Dialect{name: "PostgreSQL", scan: scanPostgreSQL, separator: " = "}
)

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

// holdsCode reports whether a directive's value is a program in braces.
func (d *Dialect) holdsCode(name string) bool { return d == Nginx && isLuaBlock(name) }
