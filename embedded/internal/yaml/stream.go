package yaml

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Stream is a YAML text. With several documents that are not empty its root
// is the list of them, and with none it is null.
type Stream struct {
	text    string
	docs    []*document // those that are not empty
	root    *tree.Node
	options Options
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

// placeholders reports whether a {{ … }} within one line is text.
func (o Options) placeholders() bool { return !o.Manifest && !o.Patch }

// maxValues is how many values and keys a text may have, for an edit of it to fit in 4 GiB.
const maxValues = 5_000_000

// checkSize refuses a text with more values than that, before it is parsed.
func checkSize(text string) error {
	if len(text) <= maxValues {
		return nil
	}
	values := 0
	for _, part := range Split(text) {
		values += 1 + skim(strings.TrimPrefix(part, splice.BOM), false).values
	}
	return splice.CheckValues(values, maxValues)
}

// Read parses text.
func Read(text string, options Options) (*Stream, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	s := &Stream{text: text, options: options}
	offset := 0
	for _, part := range Split(text) {
		doc := &document{text: strings.TrimPrefix(part, splice.BOM), options: options}
		offset += len(part)
		doc.offset = offset - len(doc.text)
		if err := doc.read(); err != nil {
			return nil, err
		}
		if doc.root != nil {
			s.docs = append(s.docs, doc)
		}
		if offset < len(text) {
			options.LinesBefore += strings.Count(part, "\n")
		}
	}
	roots := make([]*tree.Node, len(s.docs))
	for i, doc := range s.docs {
		roots[i] = doc.root.value
	}
	s.root = rootOf(roots)
	return s, nil
}

// Holds reports whether text is one document that the fast path reads as want.
func (s *Stream) Holds(text string, want *tree.Node) bool {
	if len(s.docs) != 1 || s.options.placeholders() && len(skimTemplate(text).placeholders) > 0 {
		return false
	}
	// Offsets do not matter here, and YAML reads every CRLF as a line feed.
	return takeFastPath(strings.ReplaceAll(text, "\r\n", "\n"), 0, 1, &matcher{next: want})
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
	lines := (&document{}).newWriter().render(want)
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
		if kept {
			afterKept = true
			continue
		}
		end := len(doc.text)
		if last := splice.PreviousLine(doc.text, end); afterKept && isMarker(doc.text[last:], "...") {
			end = last // What follows it must not join the document before.
		}
		edits = append(edits, splice.Edit{Start: s.startOf(doc), End: doc.offset + end})
	}
	byRoot := make(map[*tree.Node]*document, len(s.docs))
	for _, doc := range s.docs {
		byRoot[doc.root.value] = doc
	}
	model := s.docs[len(s.docs)-1].newWriter()
	newline := splice.Newline(s.text, 0)
	var pending []string // the text that goes before the next document that stays
	insert := func(pos int) {
		added := strings.Join(pending, "")
		pending = nil
		if pos == s.startOf(s.docs[0]) && !hasStartMarker(s.docs[0].text) {
			added = strings.TrimPrefix(added, "---\n")
		}
		edits = append(edits, splice.Edit{Start: pos, End: pos, Text: withNewline(added, newline)})
	}
	end := s.startOf(s.docs[0])
	for i, pair := range pairs {
		if pair.Old < 0 {
			pending = append(pending, newDocument(pair.Child.Value, byRoot[pair.Child.Origin()], model))
			continue
		}
		doc := s.docs[pair.Old]
		if newNeighbour := i > 0 && (pending != nil || pairs[i-1].Old != pair.Old-1); newNeighbour {
			if hasDirective(doc.text) {
				pending = append(pending, "...\n")
			} else if !hasStartMarker(doc.text) {
				pending = append(pending, "---\n")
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

// newDocument spells a document with its ---, in the manner of the model's. One
// that was moved from another place in the stream keeps its text.
func newDocument(value *tree.Node, from *document, model *writer) string {
	if from == nil || hasDirective(from.text) {
		return "---\n" + model.render(value)
	}
	moved := *from
	moved.offset = 0
	text, _ := splice.Apply(from.text, moved.edits(value, true)) // The final comparison notices a failure.
	if !hasStartMarker(text) {
		text = "---\n" + text
	}
	return withLineFeeds(text)
}

func hasDirective(text string) bool { return strings.HasPrefix(text[skipSpace(text, 0):], "%") }

func hasStartMarker(text string) bool { return ContentStart(text) > skipSpace(text, 0) }
