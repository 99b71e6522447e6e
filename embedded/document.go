// Package embedded opens a text as a document and rewrites only the bytes that
// a change to its data needs.
//
// [Open] reads the text into an immutable [tree.Node]. Edit that tree, and
// [Document.Rewrite] returns the text with those edits: comments, order,
// quoting and line ends stay as they were everywhere else, and new content
// looks like its neighbours. [Decode] does the same for base64 and gzip.
package embedded

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Options say how to read a text.
type Options struct {
	// Format is the text's format. JSON stays JSON even if this says YAML. If it
	// is empty, the text must be a list or a mapping in YAML or JSON, a systemd
	// unit, or be empty.
	Format Format
	// Name is the file's name, if it has one. It tells the kinds of INI and HCL apart.
	Name string
	// Patch reads YAML that is to be written into other documents: its comments
	// go into the tree, and a key that is no scalar is an error.
	Patch bool
	// Manifest reads YAML as Kubernetes does, for which {{ starts a mapping and no placeholder.
	Manifest bool
	// LinesBefore is added to the line numbers of YAML and JSON.
	LinesBefore int
}

// Document is a text that has been read. It never changes, and is safe for
// concurrent use.
type Document struct {
	text    string
	options Options
	format  Format
	source  splice.Source
}

// Open reads text.
func Open(text string, options Options) (*Document, error) {
	if err := CheckText(text); err != nil {
		return nil, err
	}
	d := &Document{text: text, options: options, format: options.Format}
	var err error
	switch s := syntaxOf(d.format); {
	case d.format == "" || d.format == YAML:
		d.source, d.format, err = detect(text, options)
	case s.read != nil:
		if d.source, err = s.read(text, options); err != nil {
			err = suggestData(err, text, d.format)
		}
	default:
		err = problem.New("there is no format %q", d.format)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// CheckText returns an error that names the cause if text is not UTF-8.
func CheckText(text string) error {
	if isUTF16(text) {
		return problem.New("the text is UTF-16, and only UTF-8 can be patched").Hint("save it as UTF-8").WithClass(problem.Syntax)
	}
	if utf8.ValidString(text) {
		return nil
	}
	pos := 0
	for {
		r, size := utf8.DecodeRuneInString(text[pos:])
		if r == utf8.RuneError && size == 1 {
			return problem.New("line %d holds bytes that are not UTF-8 text", splice.LineNumber(text, pos)).WithClass(problem.Syntax)
		}
		pos += size
	}
}

// isUTF16 reports whether text starts with UTF-16's byte order mark, or with
// two ASCII characters in it, which have a zero in every other byte.
func isUTF16(text string) bool {
	if strings.HasPrefix(text, "\xFF\xFE") || strings.HasPrefix(text, "\xFE\xFF") {
		return true
	}
	if len(text) < 4 {
		return false
	}
	zeros := [4]bool{text[0] == 0, text[1] == 0, text[2] == 0, text[3] == 0}
	return zeros == [4]bool{true, false, true, false} || zeros == [4]bool{false, true, false, true}
}

// Format returns the format that the text was read in.
func (d *Document) Format() Format { return d.format }

// HoldsOnlyText reports whether the format reads every scalar as a string, so
// that a number written to it comes back as its spelling.
func (d *Document) HoldsOnlyText() bool { return d.format.Traits().OnlyText }

// Root returns the data. It is null for an empty document, and a list for
// several YAML documents.
func (d *Document) Root() *tree.Node { return d.source.Root() }

// Documents counts the documents that are not empty. Only YAML has more than one.
func (d *Document) Documents() int {
	switch source := d.source.(type) {
	case *yaml.Stream:
		return source.Documents()
	case *json.Document:
		if source.IsEmpty() {
			return 0
		}
	}
	return 1
}

// Rewrite returns the text changed to hold want, which is best made by editing
// the root. It is an error if the format cannot hold want. The result is read
// again and compared before it is returned.
func (d *Document) Rewrite(want *tree.Node) (string, error) {
	s := syntaxOf(d.format)
	readAgain := func(text string) (splice.Source, error) {
		return s.read(text, Options{Name: d.options.Name, Manifest: d.options.Manifest || d.options.Patch})
	}
	text, err := splice.Rewrite(d.text, d.source, readAgain, want)
	if err != nil {
		return "", err
	}
	if CheckText(text) != nil {
		return "", problem.New("the result would not read as UTF-8 text").Hint("binary data needs base64")
	}
	return text, nil
}

// Render writes a tree as a new document. It is an error if the format cannot
// hold the tree.
func Render(root *tree.Node, format Format) (string, error) {
	empty, err := Open("", Options{Format: format})
	if err != nil {
		return "", err
	}
	return empty.Rewrite(root)
}

// Split cuts a YAML stream into its documents without parsing them. Each part
// starts with its own ---, if it has one, and the parts add up to the text.
func Split(text string) []string { return yaml.Split(text) }
