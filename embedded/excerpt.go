package embedded

import (
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Excerpt is a YAML manifest of which only some top-level entries have been
// parsed. It never changes, and is safe for concurrent use.
type Excerpt struct{ source *yaml.Excerpt }

// OpenExcerpt reads the top-level entries with the given keys, as [Open] does
// for a manifest, and does not check the others. It reports false if the text
// has no others, or must be read whole to be sure; then use Open.
func OpenExcerpt(text string, keys []string, linesBefore int) (*Excerpt, bool) {
	source := yaml.ReadExcerpt(text, keys, linesBefore)
	if source == nil || CheckText(text) != nil {
		return nil, false
	}
	return &Excerpt{source}, true
}

// Root returns a mapping of the entries that were read.
func (e *Excerpt) Root() *tree.Node { return e.source.Root() }

// Rewrite returns the whole text with those entries changed to hold want, byte
// for byte as [Document.Rewrite] would. Want may have only the keys that were asked for.
func (e *Excerpt) Rewrite(want *tree.Node) (string, error) { return e.source.Rewrite(want) }
