package derive

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// isDecoded reports whether a store may keep its files in base64. A patch of the
// resource would have to spell them so, while an entry into the store takes plain text.
func isDecoded(store *view.Node) bool {
	id, _ := kube.Identify(store.Parent().Stored())
	return store.Kind() == tree.Mapping && slices.Contains(id.Layout().Stores, selector.Store{Field: store.Key(), Base64: true})
}

// store returns the entries for a store whose files are decoded. A file that
// cannot be written as text is carried over as the fork stores it.
func (p planner) store(c *delta.Change) []entry {
	files := c.Children
	if c.Kind != delta.InMapping {
		files = nil
		for file := range c.New.Children() {
			files = append(files, delta.Compare(nil, file))
		}
	}
	var asText []*delta.Change
	var removed, stored *tree.Node
	for _, file := range files {
		if c.Kind == delta.InMapping && isWritableAsText(file) {
			asText = append(asText, file)
			continue
		}
		store, _ := file.New.Store()
		value := file.New.Stored().Text()
		if old, ok := file.Old.Store(); ok && !old.Base64 {
			removed = setPath(removed, []string{old.Field, file.Old.Key()}, tree.NewNull())
		}
		if !store.Base64 && c.Kind == delta.InMapping {
			store.Field = c.New.Key()
			value = base64.StdEncoding.EncodeToString([]byte(value))
		}
		stored = setPath(stored, []string{store.Field, file.New.Key()}, tree.NewString(value).WithSecrecy(file.New.SecrecyWithin()))
	}
	entries, _ := p.document(withChildren(c, asText), func([]entry) bool { return true })
	for _, body := range []*tree.Node{removed, stored} {
		e := entry{field: "patch", body: body}
		if p.Merge {
			e.kind = "merge"
		}
		if body != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// isWritableAsText reports whether the engine, given the file's text, stores it as the fork does.
func isWritableAsText(file *delta.Change) bool {
	if file.New.Kind() != tree.String {
		return true
	}
	isInvalid := func(n *view.Node) bool { return n.IsBase64() && n.Kind() == tree.String && !n.Content().Encoded }
	willBeGzip := file.Old.Content().Gzip || file.Old == nil && strings.HasSuffix(file.New.Key(), ".gz")
	return isText(file.New.Value().Text()) && !isInvalid(file.Old) && !isInvalid(file.New) && willBeGzip == file.New.Content().Gzip
}
