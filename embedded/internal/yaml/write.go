package yaml

import (
	"maps"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// writer collects the edits for one document.
type writer struct {
	doc *document
	// text is the document's, with a last line break even if it has none.
	text  string
	edits []edit
	// anchors holds what changed anchors are taken to hold, and found what this
	// pass finds that they do. Nil means that the anchor is gone.
	anchors, found map[*node]*tree.Node
	// gone holds the block scalars that are removed or written anew.
	gone    map[*node]bool
	looks   map[*node]look
	surveys map[*node]survey
	sources splice.Sources[*node]
	habits  *habits
	// lookedAround means that the edits depend on more than the top-level entries that they are in.
	lookedAround bool
}

// edit is a change, and the block scalar that its text ends in, if any.
type edit struct {
	splice.Edit
	tail *tail
}

func (d *document) newWriter() *writer {
	w := &writer{doc: d, text: d.text, looks: map[*node]look{}, surveys: map[*node]survey{}}
	w.sources.All = d.visitValues
	if splice.BreakBefore(d.text, len(d.text)) == "" {
		w.text += splice.Newline(d.text, len(d.text))
	}
	return w
}

// edits returns what makes the document hold want, with offsets in the stream.
// If another document is to follow, this one gets its last line break.
func (d *document) edits(want *tree.Node, followed bool) []splice.Edit {
	return d.inStream(d.mendTabs(d.newWriter().editsFor(want, followed)))
}

// inStream turns the offsets of edits from the document's into the stream's.
func (d *document) inStream(edits []splice.Edit) []splice.Edit {
	for i := range edits {
		edits[i].Start += d.offset
		edits[i].End += d.offset
	}
	return edits
}

func (w *writer) editsFor(want *tree.Node, followed bool) []splice.Edit {
	// An alias is written out when its anchor changes, which may remove further
	// anchors, so the walk repeats until it finds what it assumed.
	for range 100 {
		w.edits = nil
		w.found = map[*node]*tree.Node{}
		w.gone = map[*node]bool{}
		w.value(w.doc.root, want)
		if maps.EqualFunc(w.anchors, w.found, same) {
			break
		}
		w.anchors = w.found
	}
	return w.finish(followed)
}

// put adds an edit, whose text has line feeds for line breaks.
func (w *writer) put(start, end int, text string, tail *tail) {
	if strings.Contains(text, "\n") {
		text = withNewline(text, splice.Newline(w.text, start))
	}
	if start < end || text != "" || tail != nil {
		w.edits = append(w.edits, edit{splice.Edit{Start: start, End: end, Text: text}, tail})
	}
}

func withNewline(text, newline string) string { return strings.ReplaceAll(text, "\n", newline) }

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// aliased returns what the anchor of an alias holds after the edits, or nil if it is gone.
func (w *writer) aliased(n *node) *tree.Node {
	target := w.doc.targets[n]
	if now, changed := w.anchors[target]; changed {
		return now
	}
	return target.value
}

// drop notes that the source of n is removed.
func (w *writer) drop(n *node) {
	n.walk(func(below *node) {
		if below.anchored {
			w.found[below] = nil
		}
		if below.form.isBlockScalar() {
			w.gone[below] = true
		}
	})
}

// value makes n hold want.
func (w *writer) value(n *node, want *tree.Node) {
	if n.form == alias {
		if !same(w.aliased(n), want) {
			w.replace(n, want)
		}
		return
	}
	if same(n.value, want) {
		if n.refs && len(w.anchors) > 0 && len(n.entries) > 0 {
			w.collection(n, n.value) // An alias below may have lost its value.
		}
		return
	}
	if n.anchored {
		w.found[n] = want
	}
	switch {
	case want.Kind() != n.value.Kind() || want.Tag() != n.value.Tag():
		w.replace(n, want)
	case !want.Kind().IsScalar():
		w.collection(n, want)
	case want.Kind() != tree.String || staysBare(want) || w.changesQuotes(n, want) || !w.spliceString(n, want.Text()):
		w.replace(n, want)
	}
}

func (w *writer) collection(n *node, want *tree.Node) {
	if n.value.Kind().IsScalar() { // A key that is a collection.
		w.value(n.entries[0].value, n.entries[0].value.value)
		return
	}
	var pairs []splice.Pair
	if n.hasMergeKey() {
		pairs = w.alignMerged(n, want)
	} else {
		pairs = splice.PairRenames(n.value, splice.AlignFunc(n.value, want, alike), func(old int, child tree.Child) bool {
			return w.canRename(&n.entries[old], child.Key)
		})
	}
	switch {
	case n.form == block && len(pairs) == 0,
		n.form == pair && (len(pairs) != 1 || pairs[0].Old != 0),
		len(n.entries) == 0 && !n.inFlow() && !isFlat(want):
		w.replace(n, want)
		return
	}
	kept := splice.Kept(pairs, len(n.entries))
	for i := range n.entries {
		if e := &n.entries[i]; !kept[i] {
			w.drop(e.value)
			if e.key != nil {
				w.drop(e.key)
			}
		}
	}
	if n.form == block {
		w.blockEntries(n, pairs, kept)
	} else {
		w.flowEntries(n, pairs, slices.Contains(kept, false) || len(pairs) != len(kept))
	}
}

// canRename reports whether an entry's key is a scalar on one line, and the new one can be so too.
func (w *writer) canRename(e *entry, name string) bool {
	key := e.key
	isSimple := key.start == key.body && key.body < key.end && (key.form == plain || key.form.isQuoted())
	return isSimple && splice.LineEnd(w.text[:key.end], key.start) == key.end && len(escapeDouble(name)) < longestKey/2
}

// keptEntry makes an entry that stays hold want, whose key may be a new one.
func (w *writer) keptEntry(e *entry, want tree.Child) {
	switch {
	case e.key != nil && !e.merge && e.name() != want.Key:
		name := spellString(want.Key, e.key.form, want.BareKey && want.Key != "<<", e.key.inFlow())
		w.put(e.key.start, e.key.end, name, nil)
	case e.key != nil && e.key.refs:
		w.value(e.key, e.key.value)
	}
	w.value(e.value, want.Value)
}

func (w *writer) blockEntries(n *node, pairs []splice.Pair, kept []bool) {
	var added piece
	done := 0 // old entries before this one are dealt with
	for i := 0; i <= len(pairs); i++ {
		next := len(n.entries)
		if i < len(pairs) {
			next = pairs[i].Old
			if next < 0 {
				added.add(w.blockEntry(pairs[i].Child, n.value.Kind(), n.indent, w.lookOf(n)))
				continue
			}
		}
		if next > done || len(added.lines) > 0 {
			w.blockGap(n, done, next, added)
		}
		if i < len(pairs) && kept[next] {
			w.keptEntry(&n.entries[next], pairs[i].Child)
		}
		added = piece{}
		done = next + 1
	}
}

// blockGap removes the entries from first up to next, and puts added there.
func (w *writer) blockGap(n *node, first, next int, added piece) {
	text, lines := w.text, strings.Join(added.lines, "")
	if start := n.entries[0].start; first == 0 && !splice.StartsLine(text, start) {
		// The first entry shares its line with a dash, so what comes first now moves up there.
		end := start
		if next > 0 {
			end = lastLine(text, n, &n.entries[next-1])
		}
		switch {
		case lines == "":
			w.put(start, skipWhite(text, end), "", nil)
		case next == 0:
			w.put(start, end, lines[n.indent:]+spaces(n.indent), nil)
		default:
			w.put(start, end, lines[n.indent:], added.tail)
		}
		return
	}
	for i := first; i < next; i++ {
		w.put(firstLine(text, n, i), lastLine(text, n, &n.entries[i]), "", nil)
	}
	if lines != "" {
		var pos int
		if next > 0 {
			pos = lastLine(text, n, &n.entries[next-1])
		} else {
			pos = firstLine(text, n, 0)
		}
		w.put(pos, pos, lines, added.tail)
	}
}

func spaces(count int) string { return strings.Repeat(" ", count) }
