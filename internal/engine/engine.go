// Package engine maps resources to patched resources.
//
// It has two drivers over the same step, which applies one entry to one
// resource. The quick one takes each resource through all entries, on all
// cores, and keeps nothing; it can only tell that something failed. The ordered
// one takes each entry through all resources, and so can undo a failed entry,
// let lookup see the others, and word every error in a fixed order. It runs
// when the quick one fails or cannot be used.
package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// Engine is a compiled config. It is safe for concurrent use.
type Engine struct {
	entries []*entry
	// files are the real paths of the patch files, which are never targets.
	files   []string
	lookups bool
}

// Compile takes the result of reading a config. If that failed in part, the
// faults of the sound entries are reported along with it.
func Compile(entries []config.Entry, readErr error) (*Engine, error) {
	e, problems := &Engine{}, problem.All(readErr)
	for _, raw := range entries {
		compiled, err := compile(raw)
		if err != nil {
			failure := problem.About(err, problem.Resource{}, problem.SecretIf(raw.MayTouchSecret())).In(raw.Source)
			problems = append(problems, failure)
		}
		for _, one := range compiled {
			e.entries, e.lookups = append(e.entries, one), e.lookups || len(one.lookups()) > 0
		}
		if raw.File != "" {
			e.files = append(e.files, manifest.RealPath(raw.File))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return e, nil
}

// IsPatchFile reports whether an entry reads its patch from the file at path.
func (e *Engine) IsPatchFile(path string) bool {
	return len(e.files) > 0 && slices.Contains(e.files, manifest.RealPath(path))
}

// Options adjust one run.
type Options struct {
	// Find returns the resources that lookup may mean, where they are not all in the input.
	Find func(kind, name string) ([]*tree.Node, error)
	// Partial means that the input is only some of the resources, so that a
	// target or a selector that finds nothing in it is no error.
	Partial bool
	// Skip reports the resources that are not to be targets.
	Skip func(*tree.Node) bool
}

// Apply returns each resource patched: the same node if no entry changed it,
// and nil if one deleted it. The error is a problem.List.
func (e *Engine) Apply(resources []*tree.Node, options Options) ([]*tree.Node, error) {
	if !e.lookups {
		q := e.newQuick(options)
		if results := q.resources(resources); q.succeeded() {
			return results, nil
		}
	}
	o := e.newOrdered(resources, options)
	if o.run(); len(o.problems) > 0 {
		return nil, o.problems
	}
	return o.results(), nil
}

// Target is what one entry reads and writes.
type Target struct {
	kube.Target
	// Source names the entry.
	Source        string
	AllowNoTarget bool
	// Dynamic means that the target itself calls lookup, and is not known yet.
	Dynamic bool
	Lookups []template.Lookup
}

// Targets returns each entry's target, with its parameters filled in.
func (e *Engine) Targets() []Target {
	targets := make([]Target, len(e.entries))
	for i, one := range e.entries {
		targets[i] = Target{Source: one.Source, AllowNoTarget: one.Options.AllowNoTarget, Dynamic: one.matcher == nil, Lookups: one.lookups()}
		if one.matcher != nil {
			targets[i].Target = one.matcher.Target
		}
	}
	return targets
}

// Retarget returns an engine whose entries have other targets, in the order of Targets.
func (e *Engine) Retarget(targets []kube.Target) (*Engine, error) {
	other := *e
	other.entries = make([]*entry, len(e.entries))
	for i, one := range e.entries {
		changed := *one
		var err error
		if changed.matcher, err = kube.Compile(targets[i]); err != nil {
			return nil, problem.From(err).In(one.Source)
		}
		other.entries[i] = &changed
	}
	return &other, nil
}
