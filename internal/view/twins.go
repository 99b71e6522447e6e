package view

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
)

var separators = strings.NewReplacer("-", "", "_", "")

// Folded returns the spelling that a key shares with its twins, which differ only in case, - and _.
func Folded(key string) string { return strings.ToLower(separators.Replace(key)) }

// HasTwins reports whether two keys of the mapping under a key may be spellings of one name.
// The document is nil outside strings. The names of labels, of annotations and of
// variables belong to whoever sets them, and count letter by letter.
func HasTwins(key string, doc *embedded.Document) bool {
	key = strings.ToLower(key)
	holdsLabels := strings.HasSuffix(key, "labels") || strings.HasSuffix(key, "annotations") || strings.HasSuffix(key, "selector")
	return !holdsLabels && (doc == nil || doc.Format() != embedded.Env)
}
