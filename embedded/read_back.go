package embedded

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// predictor is a source that knows how its reader will mark a value that is not written yet.
type predictor interface {
	// Predict returns the marks of a new value that is the only one of its key,
	// and whether the value will read back as it is. It does not look at what
	// the value holds.
	Predict(key string, value *tree.Node) (marks tree.Spec, ok bool)
}

// ReadBack returns the tree that opening the result of Rewrite(after) would
// give, or nil if that cannot be told without doing so. After is an edit of
// before, which is the root or an earlier result of ReadBack.
//
// With it many edits of one document need only one Rewrite, of the last tree.
// In YAML and JSON that holds for any edit. In the other formats the reader
// decides the shape, so it holds for changed scalars and for what is added last.
func (d *Document) ReadBack(before, after *tree.Node) *tree.Node {
	switch {
	case !d.format.Traits().AnyData:
		return d.changed("", before, after)
	case d.Documents() == 1:
		return after
	}
	return nil
}

// changed returns the value of a key that was there before as it will read back, or nil.
func (d *Document) changed(key string, before, after *tree.Node) *tree.Node {
	after = d.asStored(after)
	switch {
	case before.Kind() != after.Kind() || after.IsCopy(): // A copy is written as its original is spelled.
		return nil
	case after.Kind().IsScalar():
		return changedScalar(before, after)
	case after.Origin() != before.Origin() || after.Len() < before.Len() || before.Len() == 0:
		return nil
	}
	values := map[int]*tree.Node{}
	var added []tree.Child
	for i, child := range after.ChangedSince(before) {
		if i >= before.Len() {
			values[i] = nil
			added = append(added, child)
			continue
		}
		old := before.Child(i)
		// An edit of a value is spelled by the old text, which a value that is not written yet lacks.
		editsUnwritten := child.Value.IsEdited() && (old.Value.Line() == 0 || old.Origin() != old.Value)
		if old.Key != child.Key || old.Origin() != child.Origin() || editsUnwritten {
			return nil
		}
		if values[i] = d.changed(child.Key, old.Value, child.Value); values[i] == nil {
			return nil
		}
	}
	added, ok := d.addedTo(key, after, added)
	if !ok {
		return nil
	}
	return after.Edit(values, added)
}

// asStored returns a number or a boolean as text, in a format that has nothing else.
func (d *Document) asStored(value *tree.Node) *tree.Node {
	if value.Kind().IsScalar() && d.HoldsOnlyText() {
		return value.AsText()
	}
	return value
}

func changedScalar(before, after *tree.Node) *tree.Node {
	// Some formats give another shape to an empty value, an expression, and a value in brackets.
	isSpecial := func(n *tree.Node) bool { return n.Text() == "" || strings.HasPrefix(n.Text(), "[") }
	switch {
	case isSpecial(before) || isSpecial(after) || before.Bare():
		return nil
	case !before.Repeatable() && before.TextKey() == "" && !after.Bare():
		return after
	}
	spec := tree.Spec{
		Kind: after.Kind(), Text: after.Text(), Tag: after.Tag(), Edited: after.IsEdited(),
		Repeatable: before.Repeatable(), TextKey: before.TextKey(),
	}
	return tree.New(spec).WithSecrecy(after.Secrecy())
}

// addedTo returns new children of the list or mapping under a key as they will read back.
func (d *Document) addedTo(key string, parent *tree.Node, children []tree.Child) ([]tree.Child, bool) {
	if len(children) == 0 {
		return nil, true
	}
	source, ok := d.source.(predictor)
	if !ok {
		return nil, false
	}
	isList := parent.Kind() == tree.List
	for i, child := range children {
		if !isList {
			key = child.Key
		}
		value := d.asStored(child.Value)
		spec, ok := source.Predict(key, value)
		_, isRepeated := parent.Find(key)
		if !ok || isRepeated || value.IsCopy() || value.Tag() != "" || isList && value.Kind() == tree.List {
			return nil, false
		}
		if spec.Children, ok = d.addedTo(key, value, value.Children()); !ok {
			return nil, false
		}
		spec.Kind = value.Kind()
		spec.Text = value.Text()
		spec.Repeatable = spec.Repeatable && !isList
		children[i] = tree.Child{Key: child.Key, Value: tree.New(spec).WithSecrecy(value.Secrecy())}
	}
	return children, true
}

// ReadsBackWithout reports whether after is before without some keys or items, and
// will read back as it is. More removals can then follow before one Rewrite. No
// other edit can: a writer would take a key that comes back for the old one, and
// give it the old one's place and spelling.
func (d *Document) ReadsBackWithout(before, after *tree.Node) bool {
	removed := before.Len() - after.Len()
	if d.format.Traits().AnyData || after.Kind().IsScalar() || after.Kind() != before.Kind() {
		return false
	}
	if after.Origin() != before.Origin() || removed < 0 || !keepsShape(before, after) {
		return false
	}
	old := 0
	for i, child := range after.ChangedSince(before) {
		old = max(old, i)
		for old <= i+removed && (before.Child(old).Key != child.Key || before.Child(old).Origin() != child.Origin()) {
			old++
		}
		if old > i+removed {
			return false
		}
		if was := before.Child(old).Value; was != child.Value && !d.ReadsBackWithout(was, child.Value) {
			return false
		}
		old++
	}
	return true
}

// keepsShape reports whether a list or a mapping has enough left to read as one.
// A name that stands once is no list, and a block or an element may be a string
// if it has nothing but its arguments or its text.
func keepsShape(before, after *tree.Node) bool {
	const arguments, text = "@", "#text"
	if after.Kind() == tree.List {
		return after.Len() > 1
	}
	least := 1
	if before.Get(arguments) != nil {
		least++
	}
	return after.Len() >= least && before.Get(text) == nil && before.Get(arguments) == after.Get(arguments)
}
