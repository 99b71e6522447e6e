package selector

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Reading says how to read a string, where its key does not.
type Reading struct {
	Format embedded.Format
	Base64 bool
}

// opened is a string as a document, and the data it holds by now.
type opened struct {
	// reading has the format that was given or that the key names, and else none.
	reading Reading
	// byKey is the format that the key names.
	byKey   embedded.Format
	encoded embedded.Encoded
	text    string
	doc     *embedded.Document
	root    *tree.Node
}

// serves reports whether opening the string again with a reading would give the same.
func (o *opened) serves(reading Reading) bool {
	reading.Format = cmp.Or(reading.Format, o.byKey)
	return reading == o.reading
}

// Cache keeps the strings of one resource open from entry to entry. A changed
// one goes into the tree with its text deferred, so that a hundred entries for
// one dashboard parse and write it once. Flush must succeed before the tree is
// used, since a deferred text cannot report an error itself.
type Cache struct {
	opened map[*tree.Node]*opened
	err    error
}

// Flush writes all deferred strings in root, and returns the first error that
// writing any has met. Root is an edit of since, which holds none.
func (c *Cache) Flush(root, since *tree.Node) error {
	if c.opened != nil {
		force(root, since)
	}
	err := c.err
	if err != nil {
		*c = Cache{}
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
		c.opened[node] = o
	}
}

// close returns the string for the document at inner.
func (c *Cache) close(inner *Place) *tree.Node {
	o, outer := *inner.opened, inner.parent
	o.root = inner.stored()
	switch o.root {
	case nil:
		return nil
	case inner.opened.root:
		return outer.node
	}
	// The function must not hold on to a place, which would keep every older tree alive.
	steps, key := outer.trail(), outer.key
	node := tree.Defer(func() string {
		text, err := o.doc.Rewrite(o.root)
		if err == nil && o.reading.Format == embedded.Text {
			err = CheckStillParses("the edit", key, embedded.Text, o.text, text)
		}
		if err != nil && c.err == nil {
			c.err = problem.From(err).Under(steps.text())
		}
		if o.reading.Base64 {
			return o.encoded.Encode(text)
		}
		return text
	}).WithSecrecy(max(outer.node.Secrecy(), o.root.SecrecyWithin()))
	delete(c.opened, outer.node)
	if o.readsBackAlike() {
		c.keep(node, &o)
	}
	return node
}

// readsBackAlike reports whether parsing the new text would give the very tree
// that is written. If not, the next entry must see what parsing gives.
func (o *opened) readsBackAlike() bool {
	format := o.doc.Format()
	return (format == embedded.YAML || format == embedded.JSON) && o.doc.Documents() == 1
}

// reading returns how the string at the place is read, given what an entry says.
func (p *Place) reading(given Reading) Reading {
	given.Base64 = given.Base64 || p.base64
	return given
}

// Open returns the root of the document in the string at the place. A missing
// or null place is an empty document.
func (p *Place) Open(given Reading) (*Place, error) {
	reading := p.reading(given)
	if p.inner != nil && p.inner.opened.serves(reading) {
		return p.inner, nil
	}
	if p.inner != nil {
		return nil, p.fail(problem.New("two selectors of the entry read this string in different formats"))
	}
	if p.strings == problem.MaxStrings {
		return nil, p.fail(problem.TooManyStrings())
	}
	o := p.cache.opened[p.node]
	if o == nil || !o.serves(reading) {
		var err error
		if o, err = open(p.key, p.node, reading); err != nil {
			return nil, p.fail(err)
		}
		p.cache.keep(p.node, o)
	}
	p.inner = &Place{walkRoot: p.walkRoot, parent: p, node: o.root, opened: o, strings: p.strings + 1}
	return p.inner, nil
}

// emptyGzip is no text, compressed and in base64.
const emptyGzip = "H4sIAAAAAAAA/wMAAAAAAAAAAAA="

// decode reads the base64 under a key. A new file whose name ends in .gz is compressed.
func decode(key, text string) (embedded.Encoded, error) {
	if text == "" && strings.HasSuffix(key, ".gz") {
		text = emptyGzip
	}
	return embedded.Decode(text)
}

func open(key string, node *tree.Node, reading Reading) (*opened, error) {
	o, text := &opened{reading: reading}, ""
	if node.Kind() == tree.String {
		text = node.Text()
	}
	var err error
	if reading.Base64 {
		if o.encoded, err = decode(key, text); err != nil {
			return nil, err
		}
		text = o.encoded.Text()
	}
	if len(text) > problem.MaxString {
		return nil, problem.TooLarge("the string")
	}
	o.text = text
	o.byKey = embedded.FormatFor(key, text)
	o.reading.Format = cmp.Or(reading.Format, o.byKey)
	if o.doc, err = embedded.Open(text, embedded.Options{Format: o.reading.Format, Name: key}); err != nil {
		return nil, err
	}
	o.root = o.doc.Root()
	return o, nil
}
