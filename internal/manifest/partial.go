package manifest

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
)

// OpenOnly is Open for a caller that reads and changes only the named top-level
// entries, beside apiVersion, kind and metadata. The root may lack the others,
// which are then neither parsed nor checked. Rewrite still returns the whole
// text, with the bytes that Open would lead to.
func (p Part) OpenOnly(keys []string) (*Document, error) {
	keys = append([]string{"apiVersion", "kind", "metadata"}, keys...)
	excerpt, ok := embedded.OpenExcerpt(p.Text, keys, p.LinesBefore)
	if !ok {
		return p.Open()
	}
	id, isResource := kube.Identify(excerpt.Root())
	if !isResource || strings.HasSuffix(id.Kind, "List") || p.checkIdentity(excerpt.Root()) != nil {
		return p.Open()
	}
	return &Document{Part: p, Resources: []*tree.Node{excerpt.Root()}, doc: excerpt}, nil
}

// IsPartial reports whether the root lacks entries that the text has. A list of
// resources is never partial.
func (d *Document) IsPartial() bool {
	_, partial := d.doc.(*embedded.Excerpt)
	return partial
}
