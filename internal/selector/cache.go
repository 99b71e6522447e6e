package selector

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Cache keeps the strings of one resource parsed from one entry to the next, so
// that a hundred entries for one dashboard parse it once and write it once.
//
// It does so by putting off the write. When an entry has changed the document in
// a string, the new tree gets a deferred string ([tree.Defer]) in its place, and
// the cache remembers the changed document under that node. The next entry finds
// the document here and goes on editing it, and the older deferred string is
// dropped without ever being written.
//
// The write happens when someone first calls Text on the deferred string. So
// reading a tree can be costly, and can fail. Text has no error to return, so the
// cache keeps the first one, and the string reads as empty. That is why [Cache.Flush]
// must succeed before the tree is used for anything but another walk.
type Cache struct {
	// Parsed, if set, also gets each document that is parsed.
	Parsed *parsed.Documents
	// OnlyRemoves promises that the next walk does nothing but remove. It can then go
	// on with a document whose earlier removals are not written yet.
	OnlyRemoves bool

	opened map[*tree.Node]*opened
	err    error
	size   int
}

// Flush writes all deferred strings in root, and returns the first error that
// writing any has met. Root is an edit of since, which holds none.
func (c *Cache) Flush(root, since *tree.Node) error {
	if c.opened != nil {
		force(root, since)
	}
	err := c.err
	if err != nil {
		*c = Cache{Parsed: c.Parsed}
	}
	return err
}

// force skips what is unchanged since the last flush.
func force(node, since *tree.Node) {
	if node == since {
		return
	}
	node.Text()
	for i, child := range node.ChangedSince(since) {
		var old *tree.Node
		if i < since.Len() {
			old = since.Child(i).Value
		}
		force(child.Value, old)
	}
}

// Reread makes the next walk parse the edited strings anew, unless they are YAML
// or JSON. In the other formats a copy keeps the spelling of its original, and a
// value that an entry has set has no spelling before it is written.
func (c *Cache) Reread() {
	for node, o := range c.opened {
		if node.IsDeferred() && !o.doc.Format().Traits().AnyData {
			c.drop(node)
		}
	}
}

// Documents returns the data of the strings that are open.
func (c *Cache) Documents() []*tree.Node {
	var roots []*tree.Node
	for _, o := range c.opened {
		roots = append(roots, o.root)
	}
	return roots
}

func (c *Cache) keep(node *tree.Node, o *opened) {
	if c.opened == nil {
		c.opened = map[*tree.Node]*opened{}
	}
	if node != nil {
		c.drop(node)
		c.opened[node] = o
		c.size += o.root.Size()
	}
}

func (c *Cache) drop(node *tree.Node) {
	if o := c.opened[node]; o != nil {
		c.size -= o.root.Size()
		delete(c.opened, node)
	}
}

// close returns the string for the document at inner.
func (c *Cache) close(inner *Place) *tree.Node {
	o, outer := *inner.opened, inner.parent
	o.root = inner.stored()
	switch {
	case o.root == nil && inner.isOnlyItem:
		// A filter has removed the only document of a stream, and the file stays.
		return tree.NewString(o.encode("")).WithSecrecy(outer.node.Secrecy())
	case o.root == nil:
		return nil
	case o.root == inner.opened.root:
		return outer.node
	}
	// The function must not hold on to a place, which would keep every older tree alive.
	path := outer.Location()
	node := tree.Defer(func() string {
		text, err := o.doc.Rewrite(o.root)
		if err == nil {
			err = o.doc.CheckActions(o.root, text)
		}
		if err != nil && c.err == nil {
			c.err = problem.From(err).Under(path.Text())
		}
		return o.encode(text)
	}).WithSecrecy(max(outer.node.Secrecy(), o.root.SecrecyWithin()))
	c.drop(outer.node)
	if again := o.doc.ReadBack(inner.opened.root, o.root); again != nil {
		next := o
		next.root = again
		c.keep(node, &next)
	} else if c.OnlyRemoves && o.doc.ReadsBackWithout(inner.opened.root, o.root) {
		next := o
		next.hasRemovals = true
		c.keep(node, &next)
	}
	return node
}
