package selector

import (
	"cmp"
	"slices"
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
	byKey embedded.Format
	// layers are the encodings around the document's text, the outermost first.
	layers []embedded.Encoded
	// text is what doc was read from.
	text string
	doc  *embedded.Document
	root *tree.Node
	// hasRemovals means that root lacks some of doc's values, and is good only for more removals.
	hasRemovals bool
}

// serves reports whether opening the string again with a reading would give the same.
func (o *opened) serves(reading Reading) bool {
	reading.Format = cmp.Or(reading.Format, o.byKey)
	return reading == o.reading
}

// encode returns the string that holds a text, encoded as the old one was.
func (o *opened) encode(text string) string {
	for _, layer := range slices.Backward(o.layers) {
		text = layer.Encode(text)
	}
	return text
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
	if o == nil || !o.serves(reading) || o.hasRemovals && !p.cache.OnlyRemoves {
		var err error
		if o, err = p.cache.open(p.key, p.node, reading); err != nil {
			return nil, p.fail(err)
		}
		p.cache.keep(p.node, o)
		if p.cache.size > problem.MaxOpenNodes {
			return nil, p.fail(problem.TooManyOpenNodes())
		}
	}
	p.inner = &Place{walkRoot: p.walkRoot, parent: p, node: o.root, opened: o, strings: p.strings + 1}
	return p.inner, nil
}

// DocumentText returns the decoded text that Document was read from, without the edits made since.
func (p *Place) DocumentText() string {
	if p.opened == nil {
		return ""
	}
	return p.opened.text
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

func (c *Cache) open(key string, node *tree.Node, reading Reading) (*opened, error) {
	o, text := &opened{reading: reading}, ""
	if node.Kind() == tree.String {
		text = node.Text()
	}
	if reading.Base64 && !embedded.IsDataURL(text) { // A data URL says its own encoding.
		layer, err := decode(key, text)
		if err != nil {
			return nil, err
		}
		o.layers = append(o.layers, layer)
		text = layer.Text()
	}
	if embedded.IsDataURL(text) {
		layer, err := embedded.DecodeURL(text)
		if err != nil {
			return nil, err
		}
		o.layers = append(o.layers, layer)
		text = layer.Text()
	}
	if len(text) > problem.MaxString {
		return nil, problem.TooLarge("the string")
	}
	var err error
	o.text = text
	o.byKey = embedded.FormatOf(key)
	o.reading.Format = cmp.Or(reading.Format, o.byKey)
	if o.doc, err = c.Parsed.OpenAndKeep(text, embedded.Options{Format: o.reading.Format, Name: key}); err != nil {
		return nil, err
	}
	o.root = o.doc.Root()
	// Where nothing names a format, one line of YAML may be a password with a colon in it.
	if o.reading.Format == "" && o.doc.Format().Traits().TypedWords && !strings.Contains(strings.TrimSpace(text), "\n") {
		o.root = withLooseKeys(o.root)
	}
	return o, nil
}

func withLooseKeys(root *tree.Node) *tree.Node {
	children := root.Children()
	for i := range children {
		children[i].LooseKey = true
	}
	return root.WithChildren(children)
}
