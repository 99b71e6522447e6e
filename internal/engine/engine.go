// Package engine applies the entries of a config to resources.
//
// [Compile] turns the entries into an [Engine]. A run takes each document of the
// input through all the entries that match it, on all cores, and keeps only the
// result. One entry on one resource is a step, which carries out the entry's
// action and reports what its selectors found. Whether an entry fitted is known
// once all reports are in, and is judged in fit.go. The caller gets an [Outcome]
// to print, or the errors of all the entries that did not fit.
package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Engine is a compiled config. It is safe for concurrent use.
type Engine struct {
	entries []*entry
	// named holds the entries whose target has a literal name, by that name, and
	// unnamed all others. Both are in the config's order.
	named   map[string][]*entry
	unnamed []*entry
	// files are the real paths of the patch files, which are never targets.
	files []string
}

// Compile takes the result of reading a config. If that failed in part, the
// faults of the sound entries are reported along with it.
func Compile(entries []config.Entry, readErr error) (*Engine, error) {
	problems := problem.All(readErr)
	var all []entry
	var files []string
	for _, raw := range entries {
		compiled, err := compile(raw)
		if err != nil {
			problems = append(problems, problem.About(err, problem.Resource{}, problem.SecretIf(raw.MayTouchSecret())).In(raw.Source))
		}
		all = append(all, compiled...)
		if raw.File != "" {
			files = append(files, manifest.RealPath(raw.File))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return newEngine(all, files), nil
}

func newEngine(entries []entry, files []string) *Engine {
	e := &Engine{named: map[string][]*entry{}, files: files}
	for i := range entries {
		one := &entries[i]
		one.index = i
		e.entries = append(e.entries, one)
		if name, ok := one.literalName(); ok {
			e.named[name] = append(e.named[name], one)
		} else {
			e.unnamed = append(e.unnamed, one)
		}
	}
	return e
}

// entriesFor returns the entries from an index on that can match a resource by its names.
func (e *Engine) entriesFor(r *resource, from int) []*entry {
	entries := e.unnamed
	for _, name := range r.names() {
		if named := e.named[name]; len(named) > 0 {
			entries = slices.Concat(entries, named)
			slices.SortFunc(entries, func(a, b *entry) int { return a.index - b.index })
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
	// Skip reports the resources that are not to be targets. It is called from several goroutines.
	Skip func(*tree.Node) bool

	// Find returns the resources that lookup may mean, where they are not all in the input.
	Find func(kind, name string) ([]*tree.Node, error)
	// Definition returns the CustomResourceDefinition of a kind for inferKeys, or nil.
	// It is asked if the input has none. Calls of it and of Find never overlap.
	Definition func(kube.ID) (*tree.Node, error)

	// Changes fills in Outcome.Changes, which keeps the changed resources in memory.
	Changes bool
	// CheckIdempotent runs the entries again on their result, and fills in
	// Outcome.NotIdempotent and Outcome.FailsAgain.
	CheckIdempotent bool
	// AfterStep is told of each step that succeeds, also in a run that fails. Its
	// error fails the entry. It is called from several goroutines, and for a second
	// time with the steps on a resource in which a string cannot be written.
	AfterStep func(Step) error

	// noShortCuts parses all of every document, and writes each string after each entry.
	noShortCuts bool
}
