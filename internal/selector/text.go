package selector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// TextEdit is an edit of a string's text, which knows nothing of the document in it.
type TextEdit struct {
	// What names it in a message.
	What string
	// Format is the entry's, and may be empty.
	Format embedded.Format
	// Thorough means that a YAML or JSON document is also broken if it comes to
	// repeat a key, or if a file inside it no longer parses.
	Thorough bool
	// Inspect, if not nil, is given both texts once they have parsed, and may refuse the edit.
	Inspect func(before, after *embedded.Document) error
}

// Check returns an error if the edit of the string under a key breaks a document that parsed before.
func (e TextEdit) Check(key, before, after string) error {
	format := cmp.Or(e.Format, embedded.FormatOf(key))
	if format.Traits().Pieces || format == "" && !strings.ContainsAny(before, ":{[-") {
		return nil
	}
	doc, err := embedded.Open(before, embedded.Options{Format: format, Name: key})
	if err != nil || format == "" && !looksMeant(doc, before) {
		return nil
	}
	edited, err := embedded.Open(after, embedded.Options{Format: doc.Format(), Name: key})
	if err == nil && e.Inspect != nil {
		if err := e.Inspect(doc, edited); err != nil {
			return err
		}
	}
	if err == nil && e.Thorough && doc.Format().Traits().AnyData {
		return e.checkInside(doc.Root(), edited.Root())
	}
	if err == nil {
		return nil
	}
	failure := *problem.From(err)
	failure.Cause = problem.Textf("%s breaks the document, which is then %s", problem.Fixed(e.What), failure.Cause)
	return failure.Hint("if the string is only text, give format: text")
}

func (e TextEdit) checkInside(before, after *tree.Node) error {
	if err := problem.NoRepeats(after); err != nil && problem.NoRepeats(before) == nil {
		failure := *problem.From(err)
		failure.Cause = problem.Textf("%s breaks the document: %s", problem.Fixed(e.What), failure.Cause)
		return &failure
	}
	return TextEdit{What: e.What, Thorough: true}.checkFiles(before, after)
}

// checkFiles checks each string that has changed and whose key names a format.
func (e TextEdit) checkFiles(before, after *tree.Node) error {
	for i, child := range after.All() {
		old := before.Get(child.Key)
		if before.Kind() == tree.List && before.Len() == after.Len() {
			old = before.Child(i).Value
		}
		err := e.checkFiles(old, child.Value)
		if old.Kind() == tree.String && old.Text() != child.Value.Text() && strings.Contains(old.Text(), "\n") && embedded.FormatOf(child.Key) != "" {
			err = e.Check(child.Key, old.Text(), child.Value.Text())
		}
		if err != nil {
			return problem.UnderChild(err, after, i)
		}
	}
	return nil
}

// looksMeant reports whether a text whose format was detected is a document. A
// query such as {job="api"} is a YAML mapping only by chance, of keys without values.
func looksMeant(doc *embedded.Document, text string) bool {
	root := doc.Root()
	if doc.Format().Traits().TypedWords && root.Kind() == tree.Mapping && strings.HasPrefix(strings.TrimSpace(text), "{") {
		return slices.ContainsFunc(root.Children(), func(c tree.Child) bool { return c.Value.Text() != "" || c.Value.Len() > 0 })
	}
	return doc.Documents() > 0
}
