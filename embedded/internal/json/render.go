package json

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
	"github.com/inlay-krm/inlay/internal/problem"
)

// place is where a new value goes.
type place struct {
	// peers are collections whose entries are its neighbours, or like them.
	peers []*node
	key   string
	// lines means that its entry starts a line, which has this indentation.
	lines  bool
	indent string
}

// habits are how the document spaces things, going by its first examples.
type habits struct{ step, colon, gap, newline string }

func (w *writer) habit() *habits {
	if w.habits != nil {
		return w.habits
	}
	h := &habits{newline: splice.Newline(w.text, 0)}
	comma := ""
	w.walk(w.root, func(n *node) bool {
		if n.value.Len() == 0 {
			return true
		}
		first := w.entries(n)[0]
		if colon := w.text[first.keyEnd:first.value.start]; h.colon == "" && strings.Trim(colon, " ") == ":" {
			h.colon = colon
		}
		if n.value.Len() > 1 && comma == "" {
			if between := w.text[first.value.end:w.entries(n)[1].start]; strings.TrimRight(between, " ") == "," {
				comma = between
			}
		}
		if h.step == "" && splice.StartsLine(w.text, first.start) {
			h.step = strings.TrimPrefix(splice.Indentation(w.text, first.start), splice.Indentation(w.text, n.start))
		}
		return h.colon == "" || comma == "" || h.step == ""
	})
	if h.colon == "" {
		h.colon = ":" + strings.TrimPrefix(comma, ",")
		if comma == "" {
			h.colon = ": "
		}
	}
	h.gap = strings.TrimPrefix(comma, ",")
	if comma == "" && h.colon != ":" {
		h.gap = " "
	}
	if h.step == "" {
		h.step = "  "
	}
	w.habits = h
	return h
}

func (w *writer) spansLines(n *node) bool {
	return splice.StartsLine(w.text, w.entries(n)[n.value.Len()-1].start)
}

// modelsFor returns the collections to imitate: the one that the value came
// from, else the nearest neighbours under the same key, else any of its kind.
func (w *writer) modelsFor(value *tree.Node, at place) []*node {
	if from := w.source(value.Origin()); from != nil && from.value.Len() > 0 {
		return []*node{from}
	}
	const nearby = 64
	var same, other []*node
	for _, peer := range at.peers {
		for i := max(0, peer.value.Len()-nearby); i < peer.value.Len(); i++ {
			switch n := w.entries(peer)[i].value; {
			case n.value.Kind() != value.Kind() || n.value.Len() == 0:
			case peer.value.Child(i).Key == at.key:
				same = append(same, n)
			case n.value.Depth() > 1 || value.Depth() == 1:
				other = append(other, n)
			}
		}
	}
	if same == nil {
		same = other
	}
	return same[max(0, len(same)-8):]
}

func (w *writer) render(value *tree.Node, at place) (string, error) {
	if value.Tag() != "" {
		return "", problem.New("JSON cannot hold the tag %s", problem.Value(value.Tag()))
	}
	if text, ok := w.movedText(value, at); ok {
		return text, nil
	}
	switch value.Kind() {
	case tree.Null:
		return "null", nil
	case tree.Bool:
		return strings.ToLower(value.Text()), nil
	case tree.String:
		return w.quote(value.Text()), nil
	case tree.Number:
		if text, ok := number.Decimal(value.Text()); ok {
			return text, nil
		}
		return "", problem.New("JSON cannot hold the number %s", problem.Value(value.Text()))
	default:
		return w.renderCollection(value, at)
	}
}

func (w *writer) renderCollection(value *tree.Node, at place) (string, error) {
	opener, closer := "{", "}"
	if value.Kind() == tree.List {
		opener, closer = "[", "]"
	}
	if value.Len() == 0 {
		return opener + closer, nil
	}
	h, models := w.habit(), w.modelsFor(value, at)
	inner := place{peers: models, lines: at.lines && (len(models) == 0 || slices.ContainsFunc(models, w.spansLines))}
	separator := "," + h.gap
	if inner.lines {
		inner.indent = at.indent + h.step
		separator = "," + h.newline + inner.indent
		opener, closer = opener+h.newline+inner.indent, h.newline+at.indent+closer
	} else if last := len(models) - 1; last >= 0 && w.text[models[last].start+1:w.entries(models[last])[0].start] == " " {
		opener, closer = opener+" ", " "+closer
	}
	entries := make([]string, value.Len())
	for i, child := range value.All() {
		text, err := w.entry(child, value.Kind(), inner)
		if err != nil {
			return "", problem.UnderChild(err, value, i)
		}
		entries[i] = text
	}
	return opener + strings.Join(entries, separator) + closer, nil
}

// entry spells a child of a collection of the given kind.
func (w *writer) entry(child tree.Child, in tree.Kind, at place) (string, error) {
	at.key = child.Key
	text, err := w.render(child.Value, at)
	if in == tree.List {
		return text, err
	}
	colon := w.habit().colon
	if len(at.peers) > 0 && at.peers[0].value.Len() > 0 {
		last := w.entries(at.peers[0])[at.peers[0].value.Len()-1]
		if own := w.text[last.keyEnd:last.value.start]; len(own) <= 3 && strings.Trim(own, " ") == ":" {
			colon = own
		}
	}
	return w.quote(child.Key) + colon + text, err
}

// movedText returns the source of an unchanged value of this document, with
// the indentation of its new place.
func (w *writer) movedText(value *tree.Node, at place) (string, bool) {
	if kind := value.Kind(); kind.IsScalar() && kind != tree.String {
		return "", false // It has only the spelling that it brings.
	}
	from := w.source(value.Origin())
	if from == nil || !tree.Equal(from.value, value) {
		return "", false
	}
	text := w.text[from.start:from.end]
	if !strings.Contains(text, "\n") {
		return text, true
	}
	return strings.ReplaceAll(text, "\n"+splice.Indentation(w.text, from.start), "\n"+at.indent), at.lines
}
