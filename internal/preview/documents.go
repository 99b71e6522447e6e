package preview

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Document describes an embedded document, without any of its values.
type Document struct {
	Selector string
	Format   embedded.Format
	// Size counts the decoded bytes.
	Size         int
	Base64, Gzip bool
	// NeedsFormat and NeedsEncoding mean that an entry must give that field to open it.
	NeedsFormat, NeedsEncoding bool
	// Invalid is the format that the key names, if the text does not parse in it.
	Invalid embedded.Format
}

// Documents lists the documents in a resource's strings, each before those within it.
func Documents(resource *tree.Node) []Document {
	id, _ := kube.Identify(resource)
	l := listing{resource: resource, layout: id.Layout()}
	l.node(location{}, resource)
	return l.found
}

type listing struct {
	resource *tree.Node
	layout   selector.Layout
	found    []Document
}

func (l *listing) node(at location, node *tree.Node) {
	at.secret = at.secret || at.isSecret(node)
	switch node.Kind() {
	case tree.String:
		l.string(at, node.Text())
	case tree.List:
		names := countNames(node)
		for i, item := range node.All() {
			l.node(at.item(node, i, names), item.Value)
		}
	case tree.Mapping:
		for _, child := range node.All() {
			if !l.isShadowed(at, child.Key) {
				l.node(at.field(child.Key, l.layout.Stores), child.Value)
			}
		}
	}
}

// isShadowed reports whether a selector would find the key in another store.
func (l *listing) isShadowed(at location, key string) bool {
	if !at.isStore || !l.layout.Shared {
		return false
	}
	winner := l.layout.Stores[0].Field
	return at.key != winner && l.resource.Get(winner, key) != nil
}

func (l *listing) string(at location, raw string) {
	c := identify(at, raw)
	d := Document{
		Selector: at.path, Size: len(c.text), Base64: c.base64, Gzip: c.gzip,
		NeedsFormat: c.guessed, NeedsEncoding: c.base64 && !at.base64, Invalid: c.broken,
	}
	// One line is a file only if its key looks like a file's name. A password may end in a newline too.
	isText := hasLines(c.text) || strings.HasSuffix(c.text, "\n") && strings.Contains(at.key, ".") || c.broken != "" || c.gzip
	switch {
	case c.doc != nil:
		d.Format = c.doc.Format()
	case at.isFile && isText && !c.binary:
		d.Format = embedded.Text
		d.NeedsFormat = true
	default:
		return
	}
	l.found = append(l.found, d)
	// An entry's format and encoding hold for the last string alone, so no selector leads further.
	if !d.NeedsFormat && !d.NeedsEncoding && c.doc.Root().Len() > 0 {
		l.node(at.inside(), c.doc.Root())
	}
}
