package yaml

import (
	"errors"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Excerpt is a manifest of which only some top-level entries have been parsed.
// The others are skimmed, only to find where they end.
//
// Its nodes have their offsets in the whole text, so the usual writer edits it.
// Where that writer would look at the other entries, as for the look of
// a new top-level key, the whole text is parsed after all.
type Excerpt struct {
	text string
	keys []string
	doc  *document
	// runs divide the text, and are wanted and skipped by turns.
	runs   []run
	habits *habits
	// values counts those of the whole document.
	values int
}

// run is top-level entries that follow one another. Each reaches up to the next key.
type run struct {
	span
	entries int
	wanted  bool
}

// errNeedsWhole means that an edit depends on entries that were skipped.
var errNeedsWhole = errors.New("the edit needs the whole document")

// ReadExcerpt parses the entries with the given keys. It returns nil if there
// is nothing to skip, and whenever it is in doubt, as for any error.
func ReadExcerpt(text string, keys []string, linesBefore int) *Excerpt {
	doc := &document{text: strings.TrimPrefix(text, splice.BOM), options: Options{Manifest: true, LinesBefore: linesBefore}}
	doc.offset = len(text) - len(doc.text)
	e := &Excerpt{text: text, keys: keys, doc: doc}
	if !e.divide() || len(e.runs) < 2 {
		return nil
	}
	if hasLoneReturn(doc.text) || hasUnicodeBreak(doc.text) || strings.Contains(doc.text, splice.BOM) {
		return nil
	}
	entries, ok := e.readWanted()
	// One bare string shows that new strings need no quotes, whatever the skipped ones have.
	isBareString := func(e entry) bool { return e.value.form == plain && e.value.value.Kind() == tree.String }
	if !ok || !slices.ContainsFunc(entries, isBareString) {
		return nil
	}
	line := linesBefore + splice.LineNumber(doc.text, ContentStart(doc.text))
	doc.root = &node{form: block, entries: entries, value: tree.New(tree.Spec{Kind: tree.Mapping, Line: line, Children: childrenOf(entries)})}
	for i, entry := range entries {
		entry.key.parent, entry.value.parent = doc.root, doc.root
		entry.key.slot, entry.value.slot = i, i
	}
	return e
}

// divide finds the runs. It reports false unless the text is one block mapping
// whose keys are plain words in column 0.
func (e *Excerpt) divide() bool {
	text := e.doc.text
	found := skim(text, false)
	if found.unclosed || len(found.margin) == 0 || found.margin[0] != ContentStart(text) || hasDirective(text) {
		return false
	}
	e.values = found.values
	e.habits = found.offsets.habits()
	for _, pos := range found.margin {
		key := plainKeyAt(text, pos)
		if key == "" {
			return false
		}
		wanted := slices.Contains(e.keys, key)
		switch last := len(e.runs) - 1; {
		case last < 0:
			e.runs = append(e.runs, run{span: span{0, len(text)}, wanted: wanted})
		case e.runs[last].wanted != wanted:
			e.runs[last].end = pos
			e.runs = append(e.runs, run{span: span{pos, len(text)}, wanted: wanted})
		}
		e.runs[len(e.runs)-1].entries++
	}
	return true
}

// readWanted parses the wanted runs, and reports false if one cannot stand alone.
func (e *Excerpt) readWanted() ([]entry, bool) {
	var entries []entry
	size := 0 // No text has more values than bytes.
	linesBefore, counted := e.doc.options.LinesBefore, 0
	for _, r := range e.runs {
		if !r.wanted {
			continue
		}
		size += r.end - r.start
		if size > maxValues && e.values > maxValues {
			return nil, false
		}
		linesBefore += strings.Count(e.doc.text[counted:r.start], "\n")
		counted = r.start
		mapping, err := e.doc.readSpan(r.span, linesBefore)
		if err != nil || len(mapping.entries) != r.entries || mapping.refs { // A skipped entry may use an anchor.
			return nil, false
		}
		entries = append(entries, mapping.entries...)
	}
	return entries, true
}

// skipped returns the text of each run that is not wanted.
func (e *Excerpt) skipped() []string {
	var texts []string
	for _, r := range e.runs {
		if !r.wanted {
			texts = append(texts, e.doc.text[r.start:r.end])
		}
	}
	return texts
}

// plainKeyAt returns the word at pos if a colon and a blank follow it, and else "".
func plainKeyAt(text string, pos int) string {
	end := pos
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	if !strings.HasPrefix(text[end:], ":") || !endsToken(text, end+1) {
		return ""
	}
	return text[pos:end]
}

// Root returns a mapping of the entries that were parsed.
func (e *Excerpt) Root() *tree.Node { return e.doc.root.value }

// Alike tells a bare word from a quoted one where some reader would.
func (*Excerpt) Alike(have, want *tree.Node) bool { return alike(have, want) }

// Edits returns what makes the parsed entries hold want, if it can be told from them alone.
func (e *Excerpt) Edits(want *tree.Node) ([]splice.Edit, error) {
	if want.Tag() != "" || !slices.Equal(want.Keys(), e.Root().Keys()) || checkNumbers(want) != nil {
		return nil, errNeedsWhole
	}
	w := e.doc.newWriter()
	w.habits = e.habits
	edits := w.editsFor(want, false)
	if w.lookedAround {
		return nil, errNeedsWhole
	}
	return e.doc.inStream(edits), nil
}

// Holds reports whether text is the skipped runs as they were, and between them
// runs that the fast path reads as the entries of want. It spares a second skim.
func (e *Excerpt) Holds(text string, want *tree.Node) bool {
	text = text[e.doc.offset:]
	pos, children := 0, want.Children()
	for i, r := range e.runs {
		if !r.wanted {
			if !strings.HasPrefix(text[pos:], e.doc.text[r.start:r.end]) {
				return false
			}
			pos += r.end - r.start
			continue
		}
		end := len(text)
		if i+1 < len(e.runs) {
			next := e.runs[i+1].start
			end = pos + 1 + strings.Index(text[pos:], "\n"+plainKeyAt(e.doc.text, next)+":")
		}
		first := pos
		if i == 0 {
			first = ContentStart(text)
		}
		inMargin := first < end && splice.LineStart(text, first) == first && plainKeyAt(text, first) != ""
		if !inMargin || !takeFastPath(text[:end], pos, 1, &matcher{next: tree.NewMapping(children[:r.entries]...)}) {
			return false
		}
		pos = end
		children = children[r.entries:]
	}
	return pos == len(text) && len(children) == 0
}

// Rewrite returns the whole text, with the parsed entries changed to hold want.
func (e *Excerpt) Rewrite(want *tree.Node) (string, error) {
	if want.Kind() != tree.Mapping {
		return "", problem.New("only some entries of the document were read, so it cannot become %s", want.Kind())
	}
	for _, key := range want.Keys() {
		if !slices.Contains(e.keys, key) {
			return "", problem.New("the key %s is not among those of the document that were read", problem.Value(key))
		}
	}
	result, err := splice.Rewrite(e.text, e, func(text string) (splice.Source, error) {
		again := ReadExcerpt(text, e.keys, 0)
		if again == nil || !slices.Equal(again.skipped(), e.skipped()) {
			return nil, errNeedsWhole
		}
		return again, nil
	}, want)
	if err != nil {
		return e.rewriteWhole(want)
	}
	return result, nil
}

// rewriteWhole parses the whole text, and edits it as if want had been made from that.
func (e *Excerpt) rewriteWhole(want *tree.Node) (string, error) {
	whole, err := Read(e.text, e.doc.options)
	if err != nil {
		return "", err
	}
	root := whole.docs[0].root
	var children []tree.Child
	next := 0
	for _, entry := range root.entries {
		if !slices.Contains(e.keys, entry.name()) {
			children = append(children, entry.child())
			continue
		}
		adopt(entry.value, e.doc.root.entries[next].value)
		next++
	}
	root.value = tree.New(tree.Spec{Kind: tree.Mapping, Line: root.value.Line(), Children: childrenOf(root.entries)})
	whole.root = root.value
	merged := tree.New(tree.Spec{Kind: tree.Mapping, Tag: want.Tag(), Children: append(children, want.Children()...)})
	return splice.Rewrite(e.text, whole, func(text string) (splice.Source, error) { return Read(text, Options{Manifest: true}) }, merged)
}

// adopt gives n the data of a node read from the same bytes, so that the writer
// knows the values that were made from that one for its own.
func adopt(n, from *node) {
	n.value = from.value
	for i := range n.entries {
		adopt(n.entries[i].value, from.entries[i].value)
	}
}
