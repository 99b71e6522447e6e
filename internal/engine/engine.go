// Package engine applies the entries of a config to resources.
//
// [Compile] turns the entries into an [Engine]. A run takes each document of the
// input through all the entries that match it, on all cores, and keeps only the
// result. One entry on one resource is a step, which carries out the entry's
// action and notes what it found. Whether an entry fitted is known once all steps
// are done: fit.go collects their outcomes, and verdict.go judges them by the rules
// in drift.go. The caller gets a [Report], and the errors of all the entries that
// did not fit.
package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Engine is a compiled config. It is safe for concurrent use.
type Engine struct {
	// configs are the entries as they were read. A patch without a target is one of
	// them, and becomes one of entries for each of its documents.
	configs []config.Entry
	entries []*entry
	// named holds the entries whose target has a literal name, and unnamed all others.
	// Both are in the config's order.
	named   map[literalTarget][]*entry
	unnamed []*entry
	// namesNamespaces means that some key of named has a namespace.
	namesNamespaces bool
	// files are the real paths of the patch files, which are never targets.
	files []string
}

// literalTarget is the one name that a target fits, and the one namespace or else "".
type literalTarget struct{ name, namespace string }

// Compile takes the result of reading a config. If that failed in part, the
// faults of the sound entries are reported along with it.
func Compile(entries []config.Entry, readErr error) (*Engine, error) {
	problems := problem.All(readErr)
	var all []entry
	var files []string
	for i, raw := range entries {
		compiled, err := compile(entry{Entry: raw, config: i, reach: everything})
		problems = append(problems, faultsOf(raw, err)...)
		all = append(all, compiled...)
		if raw.File != "" {
			files = append(files, manifest.RealPath(raw.File))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return newEngine(entries, all, files), nil
}

func newEngine(configs []config.Entry, entries []entry, files []string) *Engine {
	e := &Engine{configs: configs, named: map[literalTarget][]*entry{}, files: files}
	for i := range entries {
		one := &entries[i]
		one.index = i
		e.entries = append(e.entries, one)
		target := one.literalTarget()
		one.hasOneName = target.name != ""
		if one.hasOneName {
			e.named[target] = append(e.named[target], one)
			e.namesNamespaces = e.namesNamespaces || target.namespace != ""
		} else {
			e.unnamed = append(e.unnamed, one)
		}
	}
	return e
}

// Entries returns the entries that were compiled.
func (e *Engine) Entries() []config.Entry { return e.configs }

// entriesFor returns the entries from an index on that can match a resource by its names and namespaces.
func (e *Engine) entriesFor(r *resource, from int) []*entry {
	entries := e.unnamed
	namespaces := []string{""}
	if e.namesNamespaces {
		namespaces = append(namespaces, r.Namespaces()...)
	}
	for _, name := range r.names() {
		for _, namespace := range namespaces {
			if named := e.named[literalTarget{name, namespace}]; len(named) > 0 {
				entries = slices.Concat(entries, named)
				slices.SortFunc(entries, func(a, b *entry) int { return a.index - b.index })
			}
		}
	}
	start, _ := slices.BinarySearchFunc(entries, from, func(one *entry, from int) int { return one.index - from })
	return entries[start:]
}

// IsPatchFile reports whether an entry reads its patch from the file at path.
func (e *Engine) IsPatchFile(path string) bool {
	return len(e.files) > 0 && slices.Contains(e.files, manifest.RealPath(path))
}

// Options adjust one run.
type Options struct {
	// InPlace means that the result is the next run's input, as under kpt, with
	// patch -i and in a cluster. What an earlier run has removed or applied is then no drift.
	InPlace bool
	// Partial means that the input is only some of the resources, so that a
	// target or a selector that finds nothing in it is no error.
	Partial bool
	// Lenient runs every entry as strict: false would, checks no pin, and fills in EntryReport.Marks.
	Lenient bool
	// NoRestart marks no workload, whatever the entries say.
	NoRestart bool
	// Skip reports the resources that are not to be targets. It is called from several goroutines.
	Skip func(*tree.Node) bool

	// Find returns the resources that lookup may mean, where they are not all in the input.
	Find func(kind, name string) ([]*tree.Node, error)
	// Definition returns the CustomResourceDefinition of a kind, or nil. It is asked
	// if an entry needs one that the input lacks. Calls of it and of Find never overlap.
	Definition func(kube.ID) (*tree.Node, error)
	// Old returns a resource as an older render has it, or nil. Messages then offer
	// no name as what was meant that was there before.
	Old func(kube.ID) *tree.Node
	// WasThere reports whether that render has a resource. Unlike Old, it need not parse it.
	WasThere func(kube.ID) bool

	// Count fills in EntryReport.Count.
	Count bool
	// Steps fills in EntryReport.Steps, which keeps all targets in memory.
	Steps bool
	// SaveMarks keeps the note of which values came from a Secret in the output of a kustomize build.
	SaveMarks bool
	// Changes fills in Report.Changes, which keeps the changed resources in memory.
	Changes bool
	// Parsed, if set, gets the embedded documents that the run parses.
	Parsed *parsed.Documents
	// CheckIdempotent runs the entries again on their result, and fills in
	// Report.NotIdempotent and Report.FailsAgain.
	CheckIdempotent bool
	// AfterStep is told of each step that succeeds, also in a run that fails. Its
	// error fails the entry. It is called from several goroutines, and for a second
	// time with the steps on a resource in which a string cannot be written.
	AfterStep func(Step) error

	// noShortCuts parses all of every document, and writes each string after each entry.
	noShortCuts bool
}
