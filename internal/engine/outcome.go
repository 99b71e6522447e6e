package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Outcome is what a run has done. Of its first three fields, the one that fits
// the method that was called is set.
type Outcome struct {
	// Resources has the result for each resource given to Apply: the same node if
	// no entry changed it, and nil if one deleted it.
	Resources []*tree.Node
	// Files has the result for each file given to PatchFiles.
	Files []manifest.Output
	// Texts has the new text of each item given to PatchItems that changed, by its
	// index. It is empty for an item that was deleted.
	Texts map[int]string

	// Warnings tell of drift that is no error.
	Warnings problem.List

	// Changes are in the order of the input. They are there only with Options.Changes.
	Changes []Change
	// NotIdempotent tells of the entries that would change a resource again in a
	// second run, and FailsAgain of those that would no longer fit. They are there
	// only with Options.CheckIdempotent.
	NotIdempotent, FailsAgain problem.List
}

// Change is one resource that a run has changed.
type Change struct {
	// Input is the index of its resource, item or document in the input.
	Input int
	// After is nil if the resource was deleted. The values in it that came from a
	// Secret are marked; see tree.Secrecy.
	Before, After *tree.Node
	// Entries names those that changed its data, in order.
	Entries []string
	// Secrecy is how much a message about the resource must hide.
	Secrecy tree.Secrecy

	// Document holds the resource, perhaps among others, and is nil under Apply. If it
	// is partial, Before and After lack the top-level keys that no entry can reach.
	Document *manifest.Document
	// Text is the document's whole new text.
	Text string
}

// Step is one entry applied to one of its targets.
type Step struct {
	// Entry is the entry's index in Engine.Targets, and Source names it.
	Entry  int
	Source string
	// Before and After are the same node if nothing changed, and After is nil if
	// the resource was deleted. They lack the annotations of a host.
	Before, After *tree.Node
	// Changed means that their data differs. Comparing the two would have to write each edited string.
	Changed bool
	// Secrecy is how much a message about the step must hide.
	Secrecy tree.Secrecy
}
