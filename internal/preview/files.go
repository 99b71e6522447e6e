package preview

import (
	"cmp"
	"iter"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// unified returns the resource's diff. Each changed string that is hard to read where it
// stands is lifted out of its document, and follows it as a file of its own.
func (d *difference) unified() (string, error) {
	first := firstOf(d.changes())
	if first == nil {
		return "", nil
	}
	before, after := d.sources()
	files, err := d.document(d.root, nil, before, after, d.floorOf(d.root))
	if err != nil {
		return "", problem.About(err, problem.Resource(d.oldID), max(tree.SecretValues, d.After.SecrecyWithin())).In(d.File)
	}
	out := printer{color: d.options.Color}
	printFile := func(f file) {
		var path string
		if len(f.path) > 0 {
			path = f.path.String()
		}
		f.before.name = header(d.File, d.oldID, path)
		f.after.name = header(cmp.Or(d.AfterFile, d.File), d.newID, path)
		out.file(f)
	}
	for _, f := range files {
		printFile(f)
	}
	if out.Len() == 0 {
		printFile(file{path: d.pathOf(first), note: "The value is spelled differently"})
	}
	return out.String(), nil
}

func firstOf(changes iter.Seq[*delta.Change]) *delta.Change {
	for c := range changes {
		return c
	}
	return nil
}

// sources returns how to write the two versions of the resource itself.
func (d *difference) sources() (before, after *source) {
	before = &source{root: d.Before, format: embedded.YAML}
	after = &source{root: d.After, format: embedded.YAML}
	if doc := d.Document; doc != nil {
		if d.Before == doc.Root() {
			before.text = doc.Text
		}
		before.rewrite = doc.Rewrite
		after.text = d.AfterText
		after.rewrite = func(root *tree.Node) (string, error) { return doc.Rewrite(doc.With([]*tree.Node{root})) }
	}
	if d.Before == nil {
		before = nil
	}
	if d.After == nil {
		after = nil
	}
	return before, after
}

// document returns the file of the resource or of an embedded document, and then those of its strings.
func (d *difference) document(root *delta.Change, path selector.Path, before, after *source, floor tree.Secrecy) ([]file, error) {
	inner, err := d.liftBelow(root, floor)
	if err != nil {
		return nil, err
	}
	d.sawSecret = max(floor, d.secrecy(root.Old, root.New)) > tree.Public || d.hidesSecretInComment(root)
	oldShown := shown{before, d.tree(pair{node: root.Old, other: root.New, floor: floor, when: "before"})}
	newShown := shown{after, d.tree(pair{node: root.New, other: root.Old, floor: floor, when: "after"})}
	// If all that has changed in a resource is lifted out, there is no need to write it twice to learn that.
	if len(path) == 0 && len(inner) > 0 && areWrittenAlike(oldShown.shownRoot, newShown.shownRoot) {
		return inner, nil
	}
	f := file{path: path}
	if f.before, f.after, err = showBoth(oldShown, newShown, d.sawSecret); err != nil {
		return nil, err
	}
	if d.sawSecret && f.before == f.after && len(inner) == 0 && len(d.ignored) == 0 {
		f.note = "Comments or layout differ, and are masked"
	}
	if len(path) > 0 {
		indent(&f)
	}
	return append([]file{f}, inner...), nil
}

// hidesSecretInComment reports whether the string around a document has the manifest of a Secret, and its data does not.
func (d *difference) hidesSecretInComment(root *delta.Change) bool {
	hides := func(n *view.Node) bool {
		return n.IsDocumentRoot() && d.secrecyWithin(n.Parent()) > tree.Public && d.secrecyWithin(n) == tree.Public
	}
	return hides(root.Old) || hides(root.New)
}

// liftBelow returns the files of the changed strings at or below a change in one document.
func (d *difference) liftBelow(c *delta.Change, floor tree.Secrecy) ([]file, error) {
	floor = max(floor, d.floorOf(c))
	if c.Kind == delta.Same || d.ignored.hides(c) || max(floor, d.secrecy(c.Old, c.New)) == tree.SecretKeys {
		return nil, nil
	}
	parts := c.Children
	switch isString := func(n *view.Node) bool { return n == nil || n.Kind() == tree.String }; {
	case isString(c.Old) && isString(c.New):
		return d.lift(c, floor)
	case c.Kind == delta.Replaced:
		floor = max(floor, d.secrecyWithin(c.Old), d.secrecyWithin(c.New))
		parts = []*delta.Change{{Kind: delta.Removed, Old: c.Old}, {Kind: delta.Added, New: c.New}}
	case c.Kind == delta.Added:
		for child := range c.New.Children() {
			parts = append(parts, &delta.Change{Kind: delta.Added, New: child})
		}
	case c.Kind == delta.Removed:
		for child := range c.Old.Children() {
			parts = append(parts, &delta.Change{Kind: delta.Removed, Old: child})
		}
	}
	var files []file
	for _, part := range parts {
		more, err := d.liftBelow(part, floor)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}

// lift returns the files of two strings that differ, or none if they are better read where they stand.
func (d *difference) lift(c *delta.Change, floor tree.Secrecy) (files []file, err error) {
	before, after := contentsOf(c)
	f := file{before: side{text: before.Text, absent: c.Old == nil}, after: side{text: after.Text, absent: c.New == nil}}
	isParsed := func(content view.Content) bool { return content.Document != nil || content.Text == "" }
	isFile := func(content view.Content) bool {
		return content.Document != nil || content.Encoded && content.Text != "" || view.HasLines(content.Text)
	}
	switch {
	case f.before == f.after: // Only the encoding differs.
		return nil, nil
	case c.Kind == delta.InDocument && len(d.ignored) > 0 && firstOf(d.changesIn(c)) == nil:
		// All its changes are ignored, and its comments and layout go with them.
		d.markLifted(c)
		return nil, nil
	case before.Binary || after.Binary:
		f.note = "Binary values differ"
	case isParsed(before) && isParsed(after) && cmp.Or(before.Document, after.Document) != nil:
		root, mayShow := d.rootOf(c, floor)
		if !mayShow {
			return nil, nil
		}
		if files, err = d.document(root, d.pathOf(c), sourceOf(c.Old, before), sourceOf(c.New, after), floor); err != nil {
			return nil, err
		}
	case max(floor, d.secrecyWithin(c.Old), d.secrecyWithin(c.New)) > tree.Public: // Even a mask for each line would tell the length.
		return nil, nil
	case !isFile(before) && !isFile(after):
		return nil, nil
	}
	if files == nil {
		f.path = d.pathOf(c)
		files = []file{f}
	}
	d.markLifted(c)
	return files, nil
}

func (d *difference) markLifted(c *delta.Change) {
	d.isLifted[c.Old] = true
	d.isLifted[c.New] = true
}

// contentsOf decodes both texts or neither, since a diff has one header for the two.
func contentsOf(c *delta.Change) (before, after view.Content) {
	before, after = c.Old.Content(), c.New.Content()
	if c.Kind == delta.InDocument {
		before, after, _ = c.Contents()
	}
	if before.Text != "" && after.Text != "" && (before.Needs.Base64 != after.Needs.Base64 || before.URL != after.URL) {
		return view.Content{Text: c.Old.Value().Text()}, view.Content{Text: c.New.Value().Text()}
	}
	return before, after
}

// rootOf returns the change between the documents in two strings, and whether their keys may show.
func (d *difference) rootOf(c *delta.Change, floor tree.Secrecy) (*delta.Change, bool) {
	if c.Kind == delta.InDocument {
		return c.Children[0], d.divides(c)
	}
	before, _ := c.Old.Document()
	after, _ := c.New.Document()
	root := delta.Compare(before, after)
	d.note(root)
	// A text that is secret only because of the other version was opened without the care that a Secret gets.
	isBorrowed := max(floor, d.secrecy(c.Old, c.New)) > d.secrecy(before, after)
	return root, d.secrecy(before, after) < tree.SecretKeys && !isBorrowed
}
