package preview

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/view"
)

// source is how one version of a document is written. A nil one is absent.
type source struct {
	// text is the source of root, if that is known.
	text   string
	root   *tree.Node
	format embedded.Format
	// several means that the root is a list of YAML documents.
	several bool
	// rewrite is nil if there is no source to keep.
	rewrite func(*tree.Node) (string, error)
}

// sourceOf returns the source of the document in a string. An empty string has no root.
func sourceOf(n *view.Node, c view.Content) *source {
	switch {
	case n == nil:
		return nil
	case c.Document == nil:
		return &source{}
	}
	s := &source{text: c.Text, format: c.Document.Format(), several: c.Document.Documents() > 1, rewrite: c.Document.Rewrite}
	if c.Document.Documents() > 0 {
		s.root = c.Document.Root()
	}
	return s
}

// shown is a version with the root to show in place of its own.
type shown struct {
	*source
	shownRoot *tree.Node
}

// showBoth writes both versions in the same way, so that only their data differs:
// in their own spelling unless afresh is set, else afresh in their format, else as YAML.
func showBoth(before, after shown, afresh bool) (oldSide, newSide side, err error) {
	if before.isBareResource() && after.isBareResource() {
		return showResources(before.shownRoot, after.shownRoot)
	}
	ways := []func(shown) (string, error){shown.inOwnSpelling, shown.inOwnFormat, shown.asYAML}
	if afresh {
		ways = ways[1:]
	}
	for _, write := range ways {
		if oldSide, err = before.side(write); err != nil {
			continue
		}
		if newSide, err = after.side(write); err == nil {
			break
		}
	}
	return oldSide, newSide, err
}

// isBareResource reports whether the version is a mapping in YAML that has no source.
func (s shown) isBareResource() bool {
	return s.source != nil && s.root != nil && s.rewrite == nil && s.shownRoot.Kind() == tree.Mapping && s.shownRoot.Tag() == ""
}

// showResources writes two mappings as YAML, and the entries that they share at either
// end only once. Those are most of a resource whose metadata has changed.
func showResources(before, after *tree.Node) (oldSide, newSide side, err error) {
	oldOnly, newOnly := before.Children(), after.Children()
	var head, tail []tree.Child
	for min(len(oldOnly), len(newOnly)) > 1 && oldOnly[0] == newOnly[0] {
		head = append(head, oldOnly[0])
		oldOnly, newOnly = oldOnly[1:], newOnly[1:]
	}
	for min(len(oldOnly), len(newOnly)) > 1 && oldOnly[len(oldOnly)-1] == newOnly[len(newOnly)-1] {
		tail = slices.Insert(tail, 0, oldOnly[len(oldOnly)-1])
		oldOnly, newOnly = oldOnly[:len(oldOnly)-1], newOnly[:len(newOnly)-1]
	}
	render := func(entries []tree.Child) (text string) {
		if len(entries) > 0 && err == nil {
			text, err = embedded.Render(tree.NewMapping(entries...), embedded.YAML)
		}
		return text
	}
	above, below := render(head), render(tail)
	oldSide.text = above + render(oldOnly) + below
	newSide.text = above + render(newOnly) + below
	return oldSide, newSide, err
}

func (s shown) side(write func(shown) (string, error)) (side, error) {
	if s.source == nil {
		return side{absent: true}, nil
	}
	text, err := write(s)
	return side{text: text}, err
}

func (s shown) inOwnSpelling() (string, error) {
	switch {
	case s.text != "" && (s.shownRoot == s.root || s.root == nil):
		return s.text, nil
	case s.rewrite == nil || s.root == nil:
		return s.inOwnFormat()
	}
	return s.rewrite(s.shownRoot)
}

func (s shown) inOwnFormat() (string, error) { return s.render(s.format) }

func (s shown) asYAML() (string, error) { return s.render(embedded.YAML) }

func (s shown) render(format embedded.Format) (string, error) {
	if s.root.Kind() == tree.Null {
		return "", nil
	}
	if !s.several {
		return embedded.Render(s.shownRoot, format)
	}
	texts := make([]string, s.shownRoot.Len())
	for i, item := range s.shownRoot.All() {
		var err error
		if texts[i], err = embedded.Render(item.Value, format); err != nil {
			return "", err
		}
	}
	return strings.Join(texts, "---\n"), nil
}

// areWrittenAlike reports whether two trees give the same text when both are written into one source.
func areWrittenAlike(a, b *tree.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	_, hasComments := b.Comments()
	if hasComments || a.Kind() != b.Kind() || a.Len() != b.Len() || a.Text() != b.Text() || a.Bare() != b.Bare() || a.Tag() != b.Tag() {
		return false
	}
	for i, child := range a.All() {
		if other := b.Child(i); child.Key != other.Key || !areWrittenAlike(child.Value, other.Value) {
			return false
		}
	}
	return true
}
