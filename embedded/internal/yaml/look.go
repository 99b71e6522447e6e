package yaml

import (
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// look is what new entries copy from their neighbours.
type look struct {
	peers []*entry
	// keyQuote and quote are plain unless all the neighbours' keys, or strings, have quotes.
	keyQuote, quote form
	// tight means no blank after a colon or a comma, as in minified JSON.
	tight bool
}

// gap returns what follows a colon or a comma in a flow collection.
func (l look) gap() string {
	if l.tight && l.keyQuote.isQuoted() {
		return ""
	}
	return " "
}

// nearby bounds how many neighbours are studied for each new entry.
const nearby = 64

// lookOf returns the look of the entries of n, which may be nil.
func (w *writer) lookOf(n *node) look {
	if n == nil {
		return look{}
	}
	l, ok := w.looks[n]
	if !ok {
		models := []*node{n}
		l = w.lookOf(n.parent)
		if len(n.entries) == 0 && n.parent != nil {
			models = w.models(l, n.value.Kind(), n.entry().name())
		}
		l = w.inside(l, models)
		w.looks[n] = l
	}
	return l
}

// inside returns the look of entries like those of the models. What the models
// do not show stays as it is one level up.
func (w *writer) inside(l look, models []*node) look {
	var found survey
	if len(models) == 1 {
		found = w.surveyOf(models[0])
	} else {
		for _, model := range models {
			found.add(model.entries[:min(nearby, len(model.entries))])
		}
	}
	l.peers = found.peers
	if found.hasKeys {
		l.tight = found.tight
	}
	if found.keys.seen {
		l.keyQuote, l.quote = found.keys.form, found.keys.form
	}
	if found.texts.seen {
		l.quote = found.texts.form
	}
	return l
}

// survey is what some entries show of how to write more of them.
type survey struct {
	// peers are the last of the entries.
	peers          []*entry
	keys, texts    quoting
	hasKeys, tight bool
}

// surveyOf is cached, since one wide collection may be the model for many new ones.
func (w *writer) surveyOf(model *node) survey {
	found, ok := w.surveys[model]
	if !ok {
		found.add(model.entries)
		if len(model.entries) > nearby {
			w.surveys[model] = found
		}
	}
	return found
}

func (s *survey) add(entries []entry) {
	for i := range entries {
		e := &entries[i]
		if i >= len(entries)-nearby {
			s.peers = append(s.peers, e)
		}
		if e.key != nil && !e.merge {
			s.keys.see(e.key.form)
			s.hasKeys = true
			s.tight = e.value.start == e.mark && !e.value.isEmpty()
		}
		if e.value.value.Kind() == tree.String {
			s.texts.see(e.value.form)
		}
	}
}

// quoting is the last kind of quotes seen, or plain once a scalar had none.
type quoting struct {
	seen bool
	form form
}

func (q *quoting) see(f form) {
	if (f == plain || f.isQuoted()) && (!q.seen || q.form != plain) {
		q.seen = true
		q.form = f
	}
}

// models returns the nearest neighbours that show how to write a list or a
// mapping: those under the same key, or else any of that kind.
func (w *writer) models(l look, kind tree.Kind, key string) []*node {
	if len(l.peers) > 0 && l.peers[0].value.parent == w.doc.root {
		w.lookedAround = true
	}
	var same, other []*node
	for _, e := range l.peers[max(0, len(l.peers)-nearby):] {
		switch n := e.value; {
		case n.value.Kind() != kind || len(n.entries) == 0 || e.merge:
		case e.name() == key:
			same = append(same, n)
		default:
			other = append(other, n)
		}
	}
	if same == nil {
		same = other
	}
	return same[max(0, len(same)-8):]
}

func (w *writer) habit() *habits {
	if w.habits == nil {
		found := skim(w.doc.text, w.doc.options.placeholders())
		w.habits = found.offsets.habits()
	}
	return w.habits
}

// dashGap returns the columns from an item's dash to its value on that line.
func (w *writer) dashGap(e *entry) (int, bool) {
	n := e.value
	ok := e.mark >= 0 && e.key == nil && n.start < n.end && splice.SkipBlanks(w.text, e.mark) == n.start
	return n.start - e.start, ok
}

// source returns the node that a parsed value of this document was read from.
func (w *writer) source(value *tree.Node) *node {
	from, _ := w.sources.Find(value)
	if from != nil && (from.parent == nil || from.parent == w.doc.root) {
		w.lookedAround = true
	}
	return from
}

// visitValues visits the values that the document spells out, and the keys that aliases can stand for.
func (d *document) visitValues(visit func(*tree.Node, *node)) {
	if d.root == nil {
		return
	}
	d.root.walk(func(n *node) {
		if n.form != alias && (n.parent == nil || n.entry().key != n || n.anchored) {
			visit(n.value, n)
		}
	})
}

// isFlat reports whether a collection reads well on one line: it holds no
// collection with entries, no text of several lines and no comment.
func isFlat(value *tree.Node) bool { return fitsFlow(value, false) }

func fitsFlow(value *tree.Node, nested bool) bool {
	for _, child := range value.All() {
		comments, _ := child.Value.Comments()
		switch {
		case len(comments.Above) > 0 || comments.Beside != "" || suitsLiteral(child.Value.Text()):
			return false
		case isBareVariable(child.Value) || needsBlock(child.Value.Text()):
			return false
		case child.Value.Len() > 0 && (!nested || !fitsFlow(child.Value, true)):
			return false
		}
	}
	return true
}
