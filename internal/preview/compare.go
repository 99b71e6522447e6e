package preview

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

// lifted stands in a document for a string that is a file of its own.
const lifted = "(shown separately)"

// version is a document before or after the change. A nil one is absent.
type version struct {
	text   string
	root   *tree.Node
	format embedded.Format
	// several means that the root is a list of YAML documents.
	several bool
	// rewrite is nil if there is no source to keep.
	rewrite func(*tree.Node) (string, error)
}

func (v *version) data() *tree.Node {
	if v == nil {
		return nil
	}
	return v.root
}

// show returns the version with another root, in its own spelling unless afresh is set.
func (v *version) show(root *tree.Node, afresh bool) (side, error) {
	if v == nil {
		return side{absent: true}, nil
	}
	if v.rewrite != nil && !afresh {
		if text, err := v.rewrite(root); err == nil {
			return side{text: text}, nil
		}
	}
	if v.root.Kind() == tree.Null {
		return side{}, nil
	}
	roots := []*tree.Node{root}
	if v.several {
		roots = roots[:0]
		for _, item := range root.All() {
			roots = append(roots, item.Value)
		}
	}
	texts := make([]string, len(roots))
	for i, one := range roots {
		var err error
		if texts[i], err = Render(one, v.format); err != nil {
			return side{}, err
		}
	}
	return side{text: strings.Join(texts, "---\n")}, nil
}

// comparison walks two versions of a resource side by side. It lifts the
// changed documents out of their strings, and masks what is secret.
type comparison struct {
	mask   bool
	stores []selector.Store
	files  []file
	err    error

	// The rest is about the innermost open document.
	before, after *version
	masked        bool
}

// versions adds the file of one document, and then those of its strings.
func (c *comparison) versions(at location, before, after *version) error {
	inner := comparison{mask: c.mask, stores: c.stores, before: before, after: after, masked: at.secret}
	oldRoot, newRoot := inner.nodes(at, before.data(), after.data())
	f, err := file{path: at.path}, inner.err
	if err == nil {
		f.before, err = before.show(oldRoot, inner.masked)
	}
	if err == nil {
		f.after, err = after.show(newRoot, inner.masked)
	}
	if inner.masked && f.before == f.after && len(inner.files) == 0 {
		f.note = "Comments or layout differ, and are masked"
	}
	if at.path != "" {
		indent(&f)
	}
	c.files = append(append(c.files, f), inner.files...)
	return err
}

// nodes returns what to show for two values, of which one may be nil.
func (c *comparison) nodes(at location, before, after *tree.Node) (*tree.Node, *tree.Node) {
	if c.mask && !at.secret && (at.isSecret(before) || at.isSecret(after)) {
		at.secret, c.masked = true, true
		oldShown, newShown := c.nodes(at, before, after)
		return withIdentity(oldShown, before), withIdentity(newShown, after)
	}
	kind := before.Kind()
	switch {
	case before == nil:
		kind = after.Kind()
	case after != nil && after.Kind() != kind:
		before, _ = c.nodes(at, before, nil)
		_, after = c.nodes(at, nil, after)
		return before, after
	}
	switch kind {
	case tree.List, tree.Mapping:
		return c.collections(at, kind, before, after)
	case tree.String:
		if c.lift(at, before, after) {
			text := lifted
			if !at.secret && endsLine(before) && endsLine(after) {
				text += "\n" // So that | does not turn into |-.
			}
			return standIn(before, text), standIn(after, text)
		}
		if c.mask && !at.secret && (carriesSecret(at, before) || carriesSecret(at, after)) {
			at.secret = true
		}
	}
	if at.secret {
		return masks(before, after)
	}
	return before, after
}

func (c *comparison) collections(at location, kind tree.Kind, before, after *tree.Node) (*tree.Node, *tree.Node) {
	oldChildren, newChildren := before.Children(), after.Children()
	pairs, oldNames, newNames := pairKeys, countNames(before), countNames(after)
	if kind == tree.List {
		pairs = pairItems
	}
	for i, j := range pairs(before, after) {
		var below location
		switch {
		case kind == tree.Mapping && j >= 0:
			below = at.field(after.Child(j).Key, c.stores)
		case kind == tree.Mapping:
			below = at.field(before.Child(i).Key, c.stores)
		case j >= 0:
			below = at.item(after, j, newNames)
		default:
			below = at.item(before, i, oldNames)
		}
		oldShown, newShown := c.nodes(below, valueAt(before, i), valueAt(after, j))
		if i >= 0 {
			oldChildren[i] = oldChildren[i].With(oldShown)
		}
		if j >= 0 {
			newChildren[j] = newChildren[j].With(newShown)
		}
	}
	return rebuild(at, c.before, before, oldChildren), rebuild(at, c.after, after, newChildren)
}

func valueAt(node *tree.Node, i int) *tree.Node {
	if i < 0 {
		return nil
	}
	return node.Child(i).Value
}

func rebuild(at location, in *version, node *tree.Node, children []tree.Child) *tree.Node {
	switch {
	case node == nil:
		return nil
	case at.secret:
		return skeleton(node, children, in)
	}
	return node.WithChildren(children)
}

func endsLine(node *tree.Node) bool { return node == nil || strings.HasSuffix(node.Text(), "\n") }

func standIn(node *tree.Node, text string) *tree.Node {
	if node == nil {
		return nil
	}
	return tree.NewString(text)
}

// lift makes a file of two strings if they differ and are better read so.
func (c *comparison) lift(at location, before, after *tree.Node) bool {
	if before != nil && after != nil && before.Text() == after.Text() {
		return false
	}
	old, now := recogniseBoth(at, before.Text(), after.Text())
	isParsed := func(c content) bool { return c.doc != nil || c.text == "" }
	f := file{path: at.path, before: side{text: old.text, absent: before == nil}, after: side{text: now.text, absent: after == nil}}
	switch {
	case f.before == f.after:
		return false // Only the encoding differs.
	case old.binary || now.binary:
		f.note = "Binary values differ"
	case isParsed(old) && isParsed(now) && (old.doc != nil || now.doc != nil):
		if err := c.versions(at.inside(), old.version(before), now.version(after)); err != nil {
			c.err = err
		}
		return true
	case at.secret || c.mask && (carriesSecret(at, before) || carriesSecret(at, after)):
		return false // Even a mask for each line would tell the length.
	case !old.isFile() && !now.isFile():
		return false
	}
	c.files = append(c.files, f)
	return true
}

// recogniseBoth decodes both texts or neither, since a diff has one header for the two.
func recogniseBoth(at location, before, after string) (old, now content) {
	old, now = recognise(at, before), recognise(at, after)
	if old.base64 == now.base64 || before == "" || after == "" {
		return old, now
	}
	at.base64 = true
	old, now = recognise(at, before), recognise(at, after)
	if old.base64 && now.base64 && !old.binary && !now.binary {
		return old, now
	}
	return content{text: before}, content{text: after}
}

// isFile reports whether the content is hard to read in the string that holds it.
func (c content) isFile() bool {
	return c.doc != nil || c.base64 && c.text != "" || hasLines(c.text)
}

func (c content) version(node *tree.Node) *version {
	switch {
	case node == nil:
		return nil
	case c.doc == nil:
		return &version{}
	}
	v := &version{text: c.text, format: c.doc.Format(), several: c.doc.Documents() > 1, rewrite: c.doc.Rewrite}
	if c.doc.Documents() > 0 {
		v.root = c.doc.Root()
	} else {
		v.rewrite = func(*tree.Node) (string, error) { return c.text, nil }
	}
	return v
}

// Render writes a tree as a new document: in format if that can hold it, and else as YAML.
func Render(root *tree.Node, format embedded.Format) (string, error) {
	if text, err := embedded.Render(root, format); err == nil && text != "" {
		return text, nil
	}
	return embedded.Render(root, embedded.YAML)
}
