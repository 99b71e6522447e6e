// Package delta tells what became of what, between two versions of some resources.
//
// [Resources] pairs the resources of two sides. [Compare] returns the tree of
// changes between two versions of a value, down into the documents that strings
// hold. From a [Change], [Change.Follow] finds where a place of the old version
// is in the new one, and [Change.Operations] gives a JSON 6902 patch.
//
// Items of a list pair by name, by value, and at last by likeness, which is a
// guess. The patchers and the writers pair exactly, and do not use this package.
package delta

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Kind says how two versions of a value differ.
type Kind uint8

// The kinds of change.
const (
	// Same means that every reader takes the two for the same data.
	Same Kind = iota
	// Added has no Old, and Removed has no New.
	Added
	Removed
	// Replaced is a value that is not divided further, such as a scalar or a text that is no document.
	Replaced
	// InMapping and InList have a child for each key or item that is not the same.
	// A list whose items have only moved has none.
	InMapping
	InList
	// InDocument is a string whose text differs, and that opens in both versions. Its one child
	// is the change of the document's root, which is Same if only comments or layout differ.
	InDocument
)

// Change is the two versions of one value. Like a view, it is not safe for concurrent use.
type Change struct {
	Kind     Kind
	Old, New *view.Node
	// Parent is nil for the values that were given to Compare.
	Parent *Change
	// Children are in the order of the new version, and those that were removed come last.
	Children []*Change
	// Source has, in a list, for each new item the index of the old one that it came from, or -1.
	Source []int

	// followed is nil until Follow needs it.
	followed *followed
}

// Compare returns the changes between two versions of a value. Either may be nil. The result never is.
func Compare(before, after *view.Node) *Change { return compare(nil, before, after) }

func compare(parent *Change, before, after *view.Node) *Change {
	c := &Change{Kind: Replaced, Old: before, New: after, Parent: parent}
	switch {
	case isUntouched(before, after):
		c.Kind = Same
	case before == nil:
		c.Kind = Added
	case after == nil:
		c.Kind = Removed
	case before.Stored().Tag() != after.Stored().Tag():
	case areLists(before, after):
		c.compareItems()
	case areMappings(before, after):
		c.compareEntries()
	case before.Kind() == tree.String && after.Kind() == tree.String:
		c.compareStrings()
	case sameScalar(before, after):
		c.Kind = Same
	}
	return c
}

// isUntouched is the quick test that passes over most of a resource, without decoding it.
func isUntouched(before, after *view.Node) bool {
	// A Secret's store does not tell which of its files are in base64.
	return !before.IsStore() && !after.IsStore() && before.IsBase64() == after.IsBase64() && identical(before.Stored(), after.Stored())
}

// identical reports whether two values are spelled alike, with their keys in one order.
func identical(a, b *tree.Node) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	if a.Text() != b.Text() || a.Bare() != b.Bare() || a.Tag() != b.Tag() {
		return false
	}
	for i, child := range a.All() {
		other := b.Child(i)
		if child.Key != other.Key || child.BareKey != other.BareKey || !identical(child.Value, other.Value) {
			return false
		}
	}
	return true
}

// areLists also holds for a name that stands once in one version, and several times in the other.
func areLists(before, after *view.Node) bool {
	isList := func(n *view.Node) bool { return n.Kind() == tree.List || n.Item(0) != nil }
	return isList(before) && isList(after) && (before.Kind() == tree.List || after.Kind() == tree.List)
}

// areMappings takes an empty document that gains keys for an empty mapping.
func areMappings(before, after *view.Node) bool {
	wasEmpty := before.IsDocumentRoot() && before.Kind() == tree.Null && after.Stored().Len() > 0
	return after.Kind() == tree.Mapping && (before.Kind() == tree.Mapping || wasEmpty)
}

func (c *Change) add(child *Change) {
	if child.Kind != Same {
		c.Children = append(c.Children, child)
	}
}

// compareEntries compares two mappings. Of a repeated key the last copy counts.
func (c *Change) compareEntries() {
	for after := range c.New.Children() {
		if c.New.Get(after.Key()) != after {
			continue
		}
		before := c.Old.Get(after.Key())
		if before != nil && !sameKey(before, after) {
			c.Children = nil
			return
		}
		c.add(c.compareEntry(before, after))
	}
	for before := range c.Old.Children() {
		if c.New.Get(before.Key()) == nil && c.Old.Get(before.Key()) == before {
			c.add(compare(c, before, nil))
		}
	}
	c.Kind = InMapping
	if len(c.Children) == 0 {
		c.Kind = Same
	}
}

func (c *Change) compareEntry(before, after *view.Node) *Change {
	child := compare(c, before, after)
	if before == nil || !before.IsRepeated() && !after.IsRepeated() {
		return child
	}
	// Kubernetes takes the last copy, but the reader of a document may take another, or refuse them.
	if child.Kind == Same && (before.Within() == nil || slices.EqualFunc(copies(before), copies(after), tree.Equal)) {
		return child
	}
	return &Change{Kind: Replaced, Old: before, New: after, Parent: c}
}

func copies(entry *view.Node) []*tree.Node {
	mapping := entry.Parent().Stored()
	var values []*tree.Node
	for _, i := range mapping.FindAll(entry.Key()) {
		values = append(values, mapping.Child(i).Value)
	}
	return values
}

func (c *Change) compareItems() {
	before, after := c.Old.Items(), c.New.Items()
	c.Source = matchItems(before, after, namingsOf(c.Old, c.New))
	isKept := make([]bool, len(before))
	for j, i := range c.Source {
		if i >= 0 {
			isKept[i] = true
		}
		if source := c.Old.Item(i); !isUntouched(source, after[j]) {
			c.add(compare(c, source, after[j]))
		}
	}
	for i, item := range before {
		if !isKept[i] {
			c.add(compare(c, item, nil))
		}
	}
	c.Kind = InList
	if len(c.Children) == 0 && !c.IsReordered() {
		c.Kind = Same
	}
}

// IsReordered reports whether the items that both versions of a list have are in another order.
func (c *Change) IsReordered() bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(c.Source), func(i int) bool { return i < 0 }))
}

func (c *Change) compareStrings() {
	if before, after := c.Old.Value().Text(), c.New.Value().Text(); before == after && !c.Old.IsBase64() && !c.New.IsBase64() {
		if sameScalar(c.Old, c.New) {
			c.Kind = Same
		}
		return
	}
	before, after, isEncodedAlike := c.Contents()
	switch {
	case !isEncodedAlike:
	case before.Text == after.Text:
		c.Kind = Same
	case before.Document == nil || after.Document == nil:
	case (before.Document.Documents() > 1) != (after.Document.Documents() > 1):
	case before.Document.Root().Kind().IsScalar() && after.Document.Root().Kind().IsScalar():
	default:
		c.Kind = InDocument
		c.Children = []*Change{c.compareAs(before.Needs)}
	}
}

// Contents returns what the two versions of a string hold, where the new one is read as the old
// one is. It also reports whether they are encoded alike, so that an edit of the old text can give the new.
func (c *Change) Contents() (before, after view.Content, isEncodedAlike bool) {
	before = c.Old.Content()
	after = c.New.Content()
	if before.Document != nil || before.Needs.Base64 {
		after = c.New.ContentAs(before.Needs)
	}
	return before, after, encodingOf(c.Old, before) == encodingOf(c.New, after)
}

// encoding is what stands between a string and its text. The base64 of a store is
// no part of it, since a Secret's file may as well be in stringData.
type encoding struct {
	isBase64, isGzip bool
	// isInvalid means that the string should be base64, and is not.
	isInvalid bool
	// urlHead is the part of a data: URL before the comma.
	urlHead string
}

func encodingOf(n *view.Node, content view.Content) encoding {
	e := encoding{isBase64: content.Needs.Base64, isGzip: content.Gzip}
	e.isInvalid = (n.IsBase64() || e.isBase64) && !content.Encoded
	if content.URL {
		e.urlHead, _, _ = strings.Cut(n.Value().Text(), ",")
	}
	return e
}

// compareAs compares the documents in two strings. A string that does not open counts as missing.
func (c *Change) compareAs(reading selector.Reading) *Change {
	before, _ := c.Old.DocumentAs(reading)
	after, _ := c.New.DocumentAs(reading)
	return compare(c, before, after)
}

// Step returns the step from the parent to the value, or to the new one if it was added.
// Of an item's names it takes the first that the new version has too, so that an
// entry which uses the step also fits its own result.
func (c *Change) Step() selector.Step {
	if c.Old == nil {
		return c.New.Step()
	}
	for step := range c.Old.Names() {
		isLost := func(field selector.Field) bool { return !slices.Contains(field.TextsIn(c.New.Stored()), field.Value) }
		if c.New == nil || !slices.ContainsFunc(step.Match, isLost) {
			return step
		}
	}
	return c.Old.Step()
}
