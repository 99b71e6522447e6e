package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/pairing"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Review runs a config on both renders. It tells of the entries that do not fit
// the new one, the values that they override and upstream has changed, and the
// entries that have become needless.
func Review(e *engine.Engine, before, after *pairing.Side, options preview.Options) (*Report, error) {
	if _, err := pairing.Match(before, after); err != nil {
		return nil, err
	}
	old, err := try(e, before)
	if err != nil {
		return nil, err
	}
	now, err := try(e, after)
	if err != nil {
		return nil, err
	}
	overrides := map[string][]string{}
	for _, steps := range pairSteps(old, now) {
		findOverrides(overrides, steps, options)
	}
	var misfits, overridden, needless []string
	for _, source := range now.sources {
		switch {
		case len(now.failures[source]) > 0:
			misfits = append(misfits, wordFailures(now.failures[source], len(old.failures[source]) > 0))
		case old.changes(source) && !now.changes(source):
			needless = append(needless, problem.Printable(source)+"\n  the entry changes the old render, and nothing in the new one")
		default:
			overridden = append(overridden, overrides[source]...)
		}
	}
	sections := slices.Concat(
		section("Entries that no longer fit:", misfits),
		section("Overridden values that upstream has changed:", overridden),
		section("Entries that have become needless:", needless),
	)
	return &Report{Text: strings.Join(sections, "\n"), Warnings: now.warnings}, nil
}

func section(title string, findings []string) []string {
	if len(findings) == 0 {
		return nil
	}
	return []string{title + "\n\n" + strings.Join(findings, "\n") + "\n"}
}

func wordFailures(failures problem.List, failedBefore bool) string {
	if failedBefore {
		return failures.Error() + "\n  the entry does not fit the old render either"
	}
	return failures.Error()
}

// trial is a run of the config on one render. Entries go by their source, as errors do.
type trial struct {
	sources  []string
	steps    map[string]map[target]engine.Step
	failures map[string]problem.List
	warnings problem.List
}

// target names a step in a way that is the same in both renders. A patch of
// several documents is several entries with one source.
type target struct {
	entry                 int
	kind, namespace, name string
	group                 string
}

func (t target) compare(other target) int {
	return cmp.Or(t.entry-other.entry, cmp.Compare(t.kind, other.kind), cmp.Compare(t.namespace, other.namespace),
		cmp.Compare(t.name, other.name), cmp.Compare(t.group, other.group))
}

func targetOf(step engine.Step) target {
	id, _ := kube.Identify(step.Before)
	name := cmp.Or(pairing.WithoutHash(id), step.Before.Get("metadata", "generateName").Text())
	group, _ := id.GroupVersion()
	return target{step.Entry, id.Kind, cmp.Or(id.Namespace, "default"), name, group}
}

// try returns an error only for a fault that is no entry's, such as input that does not parse.
func try(e *engine.Engine, side *pairing.Side) (*trial, error) {
	t := &trial{steps: map[string]map[target]engine.Step{}, failures: map[string]problem.List{}}
	for _, entry := range e.Targets() {
		if t.steps[entry.Source] == nil {
			t.sources = append(t.sources, entry.Source)
			t.steps[entry.Source] = map[target]engine.Step{}
		}
	}
	var mutex sync.Mutex
	outcome, err := e.PatchFiles(side.Files, engine.Options{AfterStep: func(step engine.Step) error {
		mutex.Lock()
		defer mutex.Unlock()
		t.steps[step.Source][targetOf(step)] = step
		return nil
	}})
	if err == nil {
		t.warnings = outcome.Warnings
	}
	for _, failure := range problem.All(err) {
		if t.steps[failure.Source] == nil {
			return nil, err
		}
		t.failures[failure.Source] = append(t.failures[failure.Source], failure)
	}
	return t, nil
}

// changes reports whether an entry has changed any resource.
func (t *trial) changes(source string) bool {
	for _, step := range t.steps[source] {
		if step.Changed {
			return true
		}
	}
	return false
}

// stepPair is one entry on one resource, in both renders.
type stepPair struct{ old, now engine.Step }

// pairSteps returns the steps that both trials have taken, for each resource in the order of the entries.
func pairSteps(old, now *trial) [][]stepPair {
	byResource := map[target][]stepPair{}
	for _, source := range now.sources {
		// A resource that has moved to another API group is found without the group.
		moved := map[target]engine.Step{}
		for key, step := range old.steps[source] {
			if _, stays := now.steps[source][key]; !stays {
				key.group = ""
				moved[key] = step
			}
		}
		for _, key := range slices.SortedFunc(maps.Keys(now.steps[source]), target.compare) {
			withoutGroup, resource := key, key
			withoutGroup.group = ""
			resource.entry = 0
			pair := stepPair{cmp.Or(old.steps[source][key], moved[withoutGroup]), now.steps[source][key]}
			// To delete a resource is to override none of its values.
			if pair.old.Before != nil && pair.now.After != nil {
				byResource[resource] = append(byResource[resource], pair)
			}
		}
	}
	var all [][]stepPair
	for _, resource := range slices.SortedFunc(maps.Keys(byResource), target.compare) {
		all = append(all, byResource[resource])
	}
	return all
}

// findOverrides adds to findings, by the entry's source, what upstream has changed
// under some steps on one resource. Each look parses the resource's documents, so
// it first looks at many steps together, and halves them only if it sees something.
func findOverrides(findings map[string][]string, steps []stepPair, options preview.Options) {
	first, last := steps[0], steps[len(steps)-1]
	versions := preview.Versions{Old: first.old.Before, OldPatched: last.old.After, New: first.now.Before, NewPatched: last.now.After}
	const few = 4
	switch {
	case len(steps) == 1:
		source := first.now.Source
		for _, o := range preview.Overrides(versions, options) {
			findings[source] = append(findings[source], fmt.Sprintf("%s: %s\n  old:   %s\n  new:   %s\n  entry: %s", problem.Printable(source), o.Place, o.Old, o.New, o.Patched))
		}
	case len(steps) <= few || preview.MayOverride(versions):
		findOverrides(findings, steps[:len(steps)/2], options)
		findOverrides(findings, steps[len(steps)/2:], options)
	}
}
