package preview

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
)

// lifted stands in a document for a string that is a file of its own.
const lifted = "(shown separately)"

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

// storesOf returns the fields that hold files in any version of a resource.
func storesOf(versions ...*tree.Node) []selector.Store {
	var stores []selector.Store
	for _, root := range versions {
		id, _ := kube.Identify(root)
		stores = append(stores, id.Layout().Stores...)
	}
	return stores
}

// versions adds the file of one document, and then those of its strings.
func (c *comparison) versions(at location, before, after *version) error {
	inner := comparison{mask: c.mask, stores: c.stores, before: before, after: after, masked: at.secret}
	oldRoot, newRoot := inner.nodes(at, before.data(), after.data())
	if inner.err != nil {
		return inner.err
	}
	f := file{path: at.path}
	var err error
	if f.before, f.after, err = showBoth(shown{before, oldRoot}, shown{after, newRoot}, inner.masked); err != nil {
		return err
	}
	if inner.masked && f.before == f.after && len(inner.files) == 0 {
		f.note = "Comments or layout differ, and are masked"
	}
	if at.path != "" {
		indent(&f)
	}
	c.files = append(append(c.files, f), inner.files...)
	return nil
}

// nodes returns what to show for two values, of which one may be nil.
func (c *comparison) nodes(at location, before, after *tree.Node) (*tree.Node, *tree.Node) {
	if !c.mask {
		return c.values(at, before, after)
	}
	// The old value is masked along with a marked new one, since it often holds the same secret.
	mark := max(before.Secrecy(), after.Secrecy())
	isWhole := !at.secret && (at.isSecret(before) || at.isSecret(after) || at.path == "" && mark > tree.Public)
	keepsIdentity := isWhole && (at.path == "" || mark == tree.Public)
	at.secret = at.secret || isWhole || mark > tree.Public
	at.isCopy = at.isCopy || mark > tree.Public && !isWhole
	c.masked = c.masked || isWhole
	var oldShown, newShown *tree.Node
	if mark == tree.SecretKeys {
		oldShown, newShown = keyless(before, after)
	} else {
		oldShown, newShown = c.values(at, before, after)
	}
	if !keepsIdentity {
		return oldShown, newShown
	}
	oldID, newID := identities(before, after, Options{})
	return withIdentity(oldShown, before, oldID), withIdentity(newShown, after, newID)
}

// values is nodes once it is known whether the location is secret.
func (c *comparison) values(at location, before, after *tree.Node) (*tree.Node, *tree.Node) {
	if c.isPlain(at, before, after) {
		return before, after
	}
	kind := cmp.Or(before, after).Kind()
	if after != nil && after.Kind() != kind {
		at.secret = at.secret || c.mask && after.SecrecyWithin() > tree.Public
		before, _ = c.nodes(at, before, nil)
		_, after = c.nodes(at, nil, after)
		return before, after
	}
	switch kind {
	case tree.List, tree.Mapping:
		return c.collections(at, kind, before, after)
	case tree.String:
		if c.lift(at, before, after) {
			return liftedBoth(at, before, after)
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

// isPlain reports whether a value is unchanged and holds nothing to mask, which is so for most of a resource.
func (c *comparison) isPlain(at location, before, after *tree.Node) bool {
	if at.secret || !tree.Equal(before, after) {
		return false
	}
	isMarked := max(before.SecrecyWithin(), after.SecrecyWithin()) > tree.Public
	// Which strings are base64 depends on the store, which carriesSecret does not know.
	return !c.mask || !isMarked && at.path != "" && !at.isStore && !carriesSecret(at, before)
}

func (c *comparison) collections(at location, kind tree.Kind, before, after *tree.Node) (*tree.Node, *tree.Node) {
	oldChildren, newChildren := before.Children(), after.Children()
	pairs := pairKeys
	var oldNames, newNames map[string]int
	if kind == tree.List {
		pairs = pairItems
		oldNames, newNames = countNames(before), countNames(after)
	}
	for i, j := range pairs(before, after) {
		var below location
		switch {
		case kind == tree.Mapping && j >= 0:
			below = at.entry(after, j, c.after, c.stores)
		case kind == tree.Mapping:
			below = at.entry(before, i, c.before, c.stores)
		case j >= 0:
			below = at.item(after, j, newNames)
		default:
			below = at.item(before, i, oldNames)
		}
		oldShown, newShown := c.nodes(below, valueAt(before, i), valueAt(after, j))
		if i >= 0 {
			oldChildren[i] = showChild(oldChildren[i], oldShown)
		}
		if j >= 0 {
			newChildren[j] = showChild(newChildren[j], newShown)
		}
	}
	return rebuild(at, c.before, before, oldChildren), rebuild(at, c.after, after, newChildren)
}

func showChild(child tree.Child, value *tree.Node) tree.Child {
	switch {
	case value == child.Value:
		return child
	case child.Value.Secrecy() > tree.Public: // Nothing may lead the writer to the comments where it came from.
		return tree.Child{Key: child.Key, BareKey: child.BareKey, Value: value}
	}
	return child.With(value)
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
		return skeleton(at, node, children, in)
	}
	for i, child := range node.All() {
		if children[i].Value != child.Value {
			return node.WithChildren(children)
		}
	}
	return node
}

// liftedBoth returns what stands in a document for two strings that are shown separately.
func liftedBoth(at location, before, after *tree.Node) (*tree.Node, *tree.Node) {
	text := lifted
	if (!at.secret || at.isCopy) && endsLine(before) && endsLine(after) {
		text += "\n" // So that | does not turn into |-.
	}
	newShown := standIn(after, text)
	if comments, ok := after.Comments(); ok && !at.secret {
		newShown = newShown.WithComments(comments)
	}
	return standIn(before, text), newShown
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
	f := file{path: at.path, before: side{text: old.text, absent: before == nil}, after: side{text: now.text, absent: after == nil}}
	switch {
	case f.before == f.after:
		return false // Only the encoding differs.
	case old.binary || now.binary:
		f.note = "Binary values differ"
	case c.mask && (old.hidesSecret() || now.hidesSecret()):
		return false
	case old.isParsed() && now.isParsed() && (old.doc != nil || now.doc != nil):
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

func (c content) isParsed() bool { return c.doc != nil || c.text == "" }

// isFile reports whether the content is hard to read in the string that holds it.
func (c content) isFile() bool {
	return c.doc != nil || c.base64 && c.text != "" || hasLines(c.text)
}
