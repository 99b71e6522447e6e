package yaml

import (
	"errors"
	"io"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Stream is a YAML text. With several documents that are not empty its root
// is the list of them, and with none it is null.
type Stream struct {
	text string
	docs []*document // those that are not empty
	root *tree.Node
}

// Options adjust reading.
type Options struct {
	// Manifest means that the text is for Kubernetes or for Inlay itself, and not an embedded document.
	Manifest bool
	// Patch puts comments into the tree, and refuses keys that are no scalars.
	Patch bool
	// LinesBefore is added to all line numbers.
	LinesBefore int
}

// Read parses text.
func Read(text string, options Options) (*Stream, error) {
	s := &Stream{text: text}
	offset, lines := 0, options.LinesBefore
	for _, part := range Split(text) {
		doc := &document{text: strings.TrimPrefix(part, splice.BOM)}
		offset += len(part)
		doc.offset = offset - len(doc.text)
		if hasContent(doc.text) {
			y := parseCommon(doc.text)
			if y == nil {
				var err error
				if y, err = parse(doc.text); err != nil {
					return nil, syntaxError(doc.text, lines, err)
				}
			}
			r := reader{
				doc: doc, text: doc.text, pos: ContentStart(doc.text), linesBefore: lines,
				patch: options.Patch, anchors: map[*goyaml.Node]*node{},
			}
			r.allocate(y)
			if doc.root = r.node(y, nil, 0, 0); r.err != nil {
				return nil, r.err
			}
			s.docs = append(s.docs, doc)
		} else if !isPlainComments(doc.text) {
			if _, err := parse(doc.text); err != nil && !errors.Is(err, io.EOF) {
				return nil, syntaxError(doc.text, lines, err)
			}
		}
		if offset < len(text) {
			lines += strings.Count(part, "\n")
		}
	}
	roots := make([]*tree.Node, len(s.docs))
	for i, doc := range s.docs {
		roots[i] = doc.root.value
	}
	s.root = rootOf(roots)
	return s, nil
}

// isPlainComments reports whether a document with no content is sure to parse.
func isPlainComments(text string) bool {
	return !hasDirective(text) && !strings.ContainsFunc(text, func(r rune) bool { return r == '\t' || isRefused(r) })
}

func rootOf(documents []*tree.Node) *tree.Node {
	switch len(documents) {
	case 0:
		return tree.NewNull()
	case 1:
		return documents[0]
	}
	return tree.NewList(documents...)
}

// Root returns the data.
func (s *Stream) Root() *tree.Node { return s.root }

// Documents counts the documents that are not empty.
func (s *Stream) Documents() int { return len(s.docs) }

// Normalize returns what a list of documents reads as once fewer than two are left.
func (s *Stream) Normalize(want *tree.Node) *tree.Node {
	if len(s.docs) > 1 && want.Kind() == tree.List {
		return rootOf(sources(want))
	}
	return want
}

// Edits returns what makes the stream hold want.
func (s *Stream) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := checkNumbers(want); err != nil {
		return nil, err
	}
	switch len(s.docs) {
	case 0:
		return []splice.Edit{s.firstDocument(want)}, nil
	case 1:
		return s.docs[0].edits(want, false), nil
	}
	if want.Kind() != tree.List {
		want = tree.NewList(want)
	}
	return s.documentEdits(splice.AlignFunc(s.root, want, alike)), nil
}

// firstDocument puts want below the comments of a text that has nothing else.
func (s *Stream) firstDocument(want *tree.Node) splice.Edit {
	text := strings.TrimPrefix(s.text, splice.BOM)
	end := len(s.text)
	if start := splice.LineStart(s.text, splice.BackOverBlanks(s.text, end)); splice.SkipBlanks(s.text, start) == end {
		end = start // Blanks on a last line would indent the first new one.
	}
	lines := (&document{}).render(want)
	if text != "" && end > 0 && splice.BreakBefore(s.text, end) == "" {
		lines = "\n" + lines
	}
	return splice.Edit{Start: end, End: len(s.text), Text: withNewline(lines, splice.Newline(s.text, end))}
}

func (s *Stream) documentEdits(pairs []splice.Pair) []splice.Edit {
	var edits []splice.Edit
	afterKept := false
	for i, kept := range splice.Kept(pairs, len(s.docs)) {
		doc := s.docs[i]
		if afterKept = afterKept || kept; kept {
			continue
		}
		end := len(doc.text)
		if last := splice.PreviousLine(doc.text, end); afterKept && isMarker(doc.text[last:], "...") {
			end = last // What follows it must not join the document before.
		}
		edits = append(edits, splice.Edit{Start: s.startOf(doc), End: doc.offset + end})
	}
	added := ""
	insert := func(pos int) {
		if pos == s.startOf(s.docs[0]) && !hasStartMarker(s.docs[0].text) {
			added = strings.TrimPrefix(added, "---\n")
		}
		edits = append(edits, splice.Edit{Start: pos, End: pos, Text: withNewline(added, splice.Newline(s.text, 0))})
		added = ""
	}
	end := s.startOf(s.docs[0])
	for i, pair := range pairs {
		if pair.Old < 0 {
			added += s.newDocument(pair.Child)
			continue
		}
		doc := s.docs[pair.Old]
		if newNeighbour := i > 0 && (added != "" || pairs[i-1].Old != pair.Old-1); newNeighbour {
			if hasDirective(doc.text) {
				added += "...\n"
			} else if !hasStartMarker(doc.text) {
				added += "---\n"
			}
		}
		insert(s.startOf(doc))
		edits = append(edits, doc.edits(pair.Child.Value, i+1 < len(pairs))...)
		end = doc.offset + len(doc.text)
	}
	insert(end)
	return edits
}

// startOf includes the byte order mark that a later document has from being
// a file of its own once.
func (s *Stream) startOf(doc *document) int {
	if doc.offset > len(splice.BOM) && strings.HasSuffix(s.text[:doc.offset], splice.BOM) {
		return doc.offset - len(splice.BOM)
	}
	return doc.offset
}

// newDocument spells a document with its ---. One that was moved keeps its text.
func (s *Stream) newDocument(child tree.Child) string {
	for _, doc := range s.docs {
		if doc.root.value != child.Origin() || hasDirective(doc.text) {
			continue
		}
		moved := *doc
		moved.offset = 0
		text, _ := splice.Apply(doc.text, moved.edits(child.Value, true))
		if !hasStartMarker(text) {
			text = "---\n" + text
		}
		return withLineFeeds(text)
	}
	return "---\n" + s.docs[len(s.docs)-1].render(child.Value)
}

func hasDirective(text string) bool { return strings.HasPrefix(text[skipSpace(text, 0):], "%") }

func hasStartMarker(text string) bool { return ContentStart(text) > skipSpace(text, 0) }
