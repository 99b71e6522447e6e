package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Report is what a run has done. A run in which entries fail returns their
// problems as its error, and the report beside it. Only bad input leaves no report.
type Report struct {
	// Files has the result for each file given to PatchFiles. It is nil after an error.
	Files []manifest.Output
	// Texts has the new text of each item given to PatchItems that changed, by its
	// index. It is empty for an item that was deleted, and nil after an error.
	Texts map[int]string
	// Resources has the result for each resource given to Apply: the same node if
	// no entry changed it, and nil if one deleted it.
	Resources []*tree.Node
	// Changes are in the order of the input. They are there only with Options.Changes.
	Changes []Change

	// Entries tell of the entries given to Compile, in that order.
	Entries []EntryReport
	// Warnings are those of all entries, and of the restarts.
	Warnings problem.List
	// NotIdempotent tells of the entries that would change a resource again in a
	// second run, and FailsAgain of those that would no longer fit. They are there
	// only with Options.CheckIdempotent.
	NotIdempotent, FailsAgain problem.List
}

// EntryReport is what one entry of the config has done.
type EntryReport struct {
	Entry *config.Entry
	// Problems are why the entry fails.
	Problems problem.List
	// Misses are what is wrong only if the input holds all the entry's targets, such as
	// a selector that finds nothing in any. Without Options.Partial they are among Problems.
	Misses   problem.List
	Warnings problem.List

	// Targets counts the resources that it matched, and Changed means that it changed the data of one.
	Targets int
	Changed bool
	// Count is what a pin of the entry would say. It is there only with Options.Count or Options.Steps.
	Count config.Count
	// Marks are what the entry would need in order to be strict. They are there only with Options.Lenient.
	Marks []Mark
	// Steps are in the order of the input. They are there only with Options.Steps.
	Steps []Step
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
	// Input is the index of the target's resource, item or document in the input,
	// and ID is the identity that the target has there.
	Input int
	ID    kube.ID
	// Before and After are the same node if nothing changed or the step failed, and
	// After is nil if the resource was deleted. They lack the annotations of a host.
	Before, After *tree.Node
	// Changed means that their data differs. Comparing the two would have to write each edited string.
	Changed bool
	// Secrecy is how much a message about the step must hide.
	Secrecy tree.Secrecy

	// Trace is nil without Options.Steps.
	*Trace

	at position
}

// Trace is what an entry has reached in one target. For a step that fails, it goes as far as that got.
type Trace struct {
	// Places are what the entry writes or removes, and Checked what its expect and its tests look at.
	Places, Checked []Place
	// Indexes are the items that it picks by their position.
	Indexes []Index
}

// Place is one value that an entry writes or removes in a target, whether or not that
// changes it. For a replacement or a diff it is the string, with all its matches or hunks.
type Place struct {
	// Path leads to it from the root of the resource as the entry found it. An item
	// has its index, and the name by which the entry picked it. Into counts the first
	// steps, which are those of the entry's into.
	Path selector.Path
	Into int
	// Way holds the mapping or list in which each step of Path is taken, or nil where that is new.
	Way []*tree.Node
	// Before is nil if the value is new, and After if it is removed. Base64 is decoded.
	Before, After *tree.Node
	// InText means that only a part of the string is the entry's.
	InText bool
	// Count is what the place adds to the entry's pin.
	Count config.Count
	// Part says which part of the entry is about the place.
	Part Part
}

// Part is a part of an entry's body, or of its expect.
type Part struct {
	// Index counts the selectors of set or expect, the items of replace, or the documents of a patch.
	Index int
	// Path leads on in such a document. In a JSON 6902 patch it ends at an operation's path
	// or from. It is nil for all that is not a patch.
	Path selector.Path
}

// Index is an item that an entry picks by its position in a list.
type Index struct {
	// Selector finds the item. It starts at the entry's into, or at the resource if
	// InInto is set, which means that the index stands before the end of into.
	Selector selector.Selector
	InInto   bool
	// Path leads to the item from the root of the resource, and Item is its index in List.
	Path selector.Path
	List *tree.Node
	Item int
}

// Mark says that a sign of drift is meant. It is an option of the entry, or else a
// $patch directive at a part of its patch.
type Mark struct {
	Option    string
	Directive string
	Part      Part
	// IsDoubtful means that the entry may as well be meant to do something else, which the mark would not.
	IsDoubtful bool
	// Allows tells of the sign, in the first target that has it.
	Allows *problem.Error
}
