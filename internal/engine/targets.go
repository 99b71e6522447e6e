package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/template"
)

// Target is what one entry reads and writes. A caller needs it to fetch the
// resources from a cluster before a run.
type Target struct {
	kube.Target
	// Entry is the index of its entry in Report.Entries, and Source names that.
	Entry   int
	Source  string
	Options config.Options
	// APIVersion is that of a patch which names its resource itself.
	APIVersion string
	Lookups    []template.Lookup
	// InfersKeys means that the entry reads the CustomResourceDefinition of its kind.
	InfersKeys bool
	// Dynamic means that the target itself calls lookup, so that only Resolve knows it.
	Dynamic bool
	// Secret means that the target may hold what lookup read from a Secret.
	Secret bool
}

// Targets returns each entry's target, with its parameters filled in.
func (e *Engine) Targets() []Target {
	targets := make([]Target, len(e.entries))
	for i, one := range e.entries {
		targets[i] = Target{Entry: one.config, Source: one.Source, Options: one.Options, Lookups: one.lookups, InfersKeys: one.infersKeys(), Dynamic: one.matcher == nil}
		if one.matcher != nil {
			targets[i].Target = one.matcher.Target
		}
		if one.ownID != nil {
			targets[i].APIVersion = one.ownID.APIVersion
		}
	}
	return targets
}

// Resolve is Targets with the dynamic ones filled in too, through options.Find.
func (e *Engine) Resolve(options Options) ([]Target, error) {
	r, targets := e.newRun(nil, options), e.Targets()
	var v verdict
	var failures problem.List
	for i, one := range e.entries {
		if f := &r.fits[i]; f.failure != nil {
			failures = append(failures, v.word(f, f.failure).In(one.Source))
		}
		if matcher := r.bindings[i].matcher; matcher != nil {
			targets[i].Target = matcher.Target
		}
		targets[i].Secret = r.fits[i].secrecy > tree.Public
	}
	if len(failures) > 0 {
		return nil, failures
	}
	return targets, nil
}

// Retarget returns an engine whose entries have other targets, in the order of
// Targets. An entry whose matcher is nil is left out.
func (e *Engine) Retarget(matchers []*kube.Matcher) *Engine {
	var entries []entry
	for i, one := range e.entries {
		if matchers[i] != nil {
			changed := *one
			changed.matcher = matchers[i]
			entries = append(entries, changed)
		}
	}
	return newEngine(e.configs, entries, e.files)
}
