package configfile

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
)

// Entry is one entry of a config, with the edits made to it so far.
type Entry struct {
	loaded config.Entry
	// written is the entry in the file, and node is that with the edits.
	written, node *tree.Node
	// patchText is nil unless the file in path is edited.
	patchText *string
	// before are the new entries above this one.
	before []*tree.Node
}

// Node returns the entry as a mapping. Edit it, and give the result to [Entry.SetNode].
func (e *Entry) Node() *tree.Node { return e.node }

// SetNode replaces the entry. A pin that is new stays its last field.
func (e *Entry) SetNode(node *tree.Node) {
	if pin := node.Get("pin"); pin != nil && e.written.Get("pin") == nil {
		node = node.Set("pin", nil).Set("pin", pin)
	}
	e.node = node
}

// SetPin gives the entry a pin. A new one is written last and on one line, and
// one that is there keeps its place and its style.
func (e *Entry) SetPin(count config.Count) {
	pin := count.Node()
	if old := e.node.Get("pin"); old.Kind() == tree.Mapping {
		for _, field := range []string{"found", "added"} {
			if !tree.Equal(old.Get(field), pin.Get(field)) {
				old = old.Set(field, pin.Get(field))
			}
		}
		pin = old
	}
	e.SetNode(e.node.Set("pin", pin))
}

// InsertBefore adds a new entry directly above this one.
func (e *Entry) InsertBefore(node *tree.Node) {
	// A node that was edited from this entry would bring the entry's comment along.
	e.before = append(e.before, tree.NewMapping(node.Children()...))
}

// Reset undoes all edits of the entry.
func (e *Entry) Reset() {
	e.node = e.written
	e.patchText = nil
	e.before = nil
}

// IsEdited reports whether the entry or its patch file has an edit.
func (e *Entry) IsEdited() bool {
	return e.node != e.written || e.patchText != nil || len(e.before) > 0
}

// isInFile reports whether a field's text is in the file that path names.
func (e *Entry) isInFile(field string) bool { return field == "patch" && e.loaded.File != "" }

// value returns what a field holds by now.
func (e *Entry) value(field string) *tree.Node {
	switch {
	case !e.isInFile(field):
		return e.node.Get(field)
	case e.patchText != nil:
		return tree.NewString(*e.patchText)
	}
	return e.loaded.Body
}

// Documents returns the YAML documents of a field such as patch, set or expect. The field
// may be plain YAML or a string, and patch also stands for the file in path. It is an error
// if a string is no YAML, as a diff and a template with an action on a line of its own are.
func (e *Entry) Documents(field string) ([]*tree.Node, error) {
	value := e.value(field)
	if value.Kind() == tree.Null {
		return nil, nil
	}
	if value.Kind() != tree.String {
		return []*tree.Node{value}, nil
	}
	doc, err := open(value.Text())
	if err != nil {
		return nil, err
	}
	return documentsOf(doc), nil
}

func open(text string) (*embedded.Document, error) {
	return embedded.Open(text, embedded.Options{Format: embedded.YAML})
}

func documentsOf(doc *embedded.Document) []*tree.Node {
	if doc.Documents() == 1 {
		return []*tree.Node{doc.Root()}
	}
	var all []*tree.Node
	for _, child := range doc.Root().All() {
		all = append(all, child.Value)
	}
	return all
}

// EditDocuments passes each document of a field through edit; see [Entry.Documents]. For a
// field that is absent or empty, edit gets nil, and what it returns becomes the only document.
func (e *Entry) EditDocuments(field string, edit func(index int, doc *tree.Node) *tree.Node) error {
	value := e.value(field)
	if value.Kind() != tree.String {
		if edited := edit(0, value); edited != value {
			e.SetNode(e.node.Set(field, edited))
		}
		return nil
	}
	doc, err := open(value.Text())
	if err != nil {
		return err
	}
	old := documentsOf(doc)
	if len(old) == 0 {
		old = []*tree.Node{nil}
	}
	edited := make([]*tree.Node, len(old))
	for i, one := range old {
		edited[i] = edit(i, one)
	}
	if slices.Equal(old, edited) {
		return nil
	}
	root := edited[0]
	if len(edited) > 1 {
		root = doc.Root()
		for i, one := range edited {
			root = root.Replace(i, one)
		}
	}
	text, err := doc.Rewrite(root)
	switch {
	case err != nil:
		return err
	case e.isInFile(field):
		e.patchText = &text
	default:
		e.SetNode(e.node.Set(field, tree.NewString(text)))
	}
	return nil
}
