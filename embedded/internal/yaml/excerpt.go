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
	// skipped holds the text of the other entries, one string for each run of them.
	skipped []string
	habits  *habits
}

// errNeedsWhole means that an edit depends on entries that were skipped.
var errNeedsWhole = errors.New("the edit needs the whole document")

// ReadExcerpt parses the entries with the given keys. It returns nil if there
// is nothing to skip, and whenever it is in doubt, as for any error.
func ReadExcerpt(text string, keys []string, linesBefore int) *Excerpt {
	doc := &document{text: strings.TrimPrefix(text, splice.BOM), options: Options{Manifest: true, LinesBefore: linesBefore}}
	doc.offset = len(text) - len(doc.text)
	e := &Excerpt{text: text, keys: keys, doc: doc}
	wanted := e.divide()
	if len(wanted) == 0 || len(e.skipped) == 0 {
		return nil
	}
	if hasLoneReturn(doc.text) || hasUnicodeBreak(doc.text) || strings.Contains(doc.text, splice.BOM) {
		return nil
	}
	root := &node{form: block}
	done := 0
	for _, s := range wanted {
		linesBefore += strings.Count(doc.text[done:s.start], "\n")
		done = s.start
		if checkSize(doc.text[s.start:s.end]) != nil {
			return nil
		}
		run, err := doc.readSpan(s, linesBefore)
		if err != nil || run.form != block || run.refs { // An anchor may be used in an entry that is skipped.
			return nil
		}
		root.entries = append(root.entries, run.entries...)
	}
	line := doc.options.LinesBefore + splice.LineNumber(doc.text, ContentStart(doc.text))
	for i, entry := range root.entries {
		entry.key.parent, entry.value.parent = root, root
		entry.key.slot, entry.value.slot = i, i
	}
	// One bare string shows that new strings need no quotes, whatever the skipped ones have.
	if !slices.ContainsFunc(root.entries, func(e entry) bool { return e.value.form == plain && e.value.value.Kind() == tree.String }) {
		return nil
	}
	root.value = tree.New(tree.Spec{Kind: tree.Mapping, Line: line, Children: childrenOf(root.entries)})
	doc.root = root
	return e
}

// divide notes the runs of entries to skip, and returns the runs to parse. An
// entry runs up to the next key. It returns nil unless the text is one block
// mapping whose keys are plain words in column 0.
func (e *Excerpt) divide() []span {
	text := e.doc.text
	found := skim(text, false)
	if found.unclosed || len(found.margin) == 0 || found.margin[0] != ContentStart(text) || hasDirective(text) {
		return nil
	}
	e.habits = found.offsets.habits()
	var wanted []span
	start, isWanted := 0, false
	endRun := func(end int) {
		if isWanted {
			wanted = append(wanted, span{start, end})
		} else {
			e.skipped = append(e.skipped, text[start:end])
		}
		start = end
	}
	for i, pos := range found.margin {
		key := plainKeyAt(text, pos)
		if key == "" {
			return nil
		}
		wantsKey := slices.Contains(e.keys, key)
		if i > 0 && wantsKey != isWanted {
			endRun(pos)
		}
		isWanted = wantsKey
	}
	endRun(len(text))
	return wanted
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
		if again == nil || !slices.Equal(again.skipped, e.skipped) {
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
