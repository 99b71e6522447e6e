package embedded

import (
	"github.com/inlay-krm/inlay/embedded/internal/placeholder"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// CheckActions returns an error if text, which Rewrite gave for want, spells a
// {{ … }} that holds quotes with escapes. A program that parses the document
// first needs those, and one that runs it as a template first fails on them.
// They are right only if the document had such an action before, which shows
// that it is parsed first.
func (d *Document) CheckActions(want *tree.Node, text string) error {
	if !d.format.Traits().UnescapedActions || !placeholder.HasEscapes(text) {
		return nil
	}
	err := findEscaped(want, placeholder.NewSource(text))
	if err == nil || findEscaped(d.Root(), placeholder.NewSource(d.text)) != nil {
		return nil
	}
	return err
}

// findEscaped returns an error for the first key or string with an action that the source spells differently.
func findEscaped(n *tree.Node, source *placeholder.Source) error {
	// A file in a string is read only after the document around it.
	if n.Kind() == tree.String && !n.IsEditedDocument() && source.Lacks(n.Text()) {
		return escapedAction()
	}
	for i, child := range n.All() {
		if source.Lacks(child.Key) {
			return escapedAction()
		}
		if err := findEscaped(child.Value, source); err != nil {
			return problem.UnderChild(err, n, i)
		}
	}
	return nil
}

func escapedAction() error {
	return problem.New("a {{ … }} that holds quotes needs escapes here, and those break it if the file runs as a template before it is parsed").
		Hint("in a Go template, write `backquotes` for the double quotes; or spell the line yourself, with type: diff")
}
