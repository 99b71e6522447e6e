// Package derive writes the config that turns upstream's resources into a fork of them.
//
// A comparer finds the tree of changes between two versions of a resource, and opens
// the strings on the way. A planner turns the changes of each document into entries,
// for which it has several forms: set, a strategic patch, JSON 6902 operations, a diff
// of the text, and at last the whole string. A job prints the most readable form, runs
// that text through the engine and compares again, and goes on to a plainer form only
// where something still differs. So the planner may be wrong, and the config may not.
package derive

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Options adjust the config.
type Options struct {
	// Expect adds an expect for each value that is overridden.
	Expect bool
	// Merge writes only RFC 7396 patches.
	Merge bool
	// ShowSecrets lets the config hold the values of Secrets.
	ShowSecrets bool
}

// Result is a config that is known to give the fork's data.
type Result struct {
	Config string
	// Warnings tell of what the config does not carry over.
	Warnings problem.List
}

// FromResources derives the config for a fork that is a set of resources.
func FromResources(upstream, fork *delta.Side, options Options) (*Result, error) {
	if len(upstream.Resources) == 0 {
		return nil, noResources(upstream)
	}
	if len(fork.Resources) == 0 {
		return nil, noResources(fork).Hint("if it is the file that a ConfigMap or Secret holds, give --target and --into")
	}
	pairs, err := delta.Resources(upstream, fork)
	if err != nil {
		return nil, err
	}
	p := planner{Options: options, renamed: map[string]string{}}
	names := namesakesIn(upstream)
	var jobs []*job
	warnings := strayDocuments(upstream, fork)
	for _, pair := range pairs {
		switch {
		case pair.Old == nil:
			warning := problem.New("only the fork has this resource, and a patch cannot add one")
			if others := names[[2]string{pair.New.ID.Kind, pair.New.Name}]; len(others) > 0 {
				warning = warning.Hint("upstream has %s, in another namespace or group", others[0].ID)
			}
			warnings = append(warnings, problem.About(warning, problem.Resource(pair.New.ID), tree.Public).In(pair.New.Place()))
		case pair.New != nil && !pair.SameText():
			if pair.Old.ID.Name != pair.New.ID.Name {
				p.renamed[pair.New.ID.Name] = pair.Old.ID.Name
			}
			j := &job{planner: p, upstream: pair.Old, target: names.target(pair.Old), fork: pair.New.Open}
			if !pair.Old.InList() && !pair.New.InList() {
				j.forkText = pair.New.Part.Text
			}
			jobs = append(jobs, j)
		}
	}
	return derive(upstream, jobs, warnings)
}

func noResources(side *delta.Side) *problem.Error {
	if len(side.Files) == 1 {
		return problem.New("there is no Kubernetes resource in it").In(side.Files[0].Name)
	}
	return problem.New("there is no Kubernetes resource in it, or in the other files of its folder").In(side.Files[0].Name)
}

// strayDocuments warns of what the fork has besides resources, unless upstream has it too.
func strayDocuments(upstream, fork *delta.Side) problem.List {
	known := map[string]bool{}
	for _, part := range upstream.Others {
		known[body(part.Text)] = true
	}
	var warnings problem.List
	for _, part := range fork.Others {
		if !known[body(part.Text)] {
			warnings = append(warnings, problem.New("the document at line %d is no resource, and is passed over", part.LinesBefore+1).In(part.File))
		}
	}
	return warnings
}

// body returns a document's text without its marker, and without what depends on how the file was saved.
func body(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(strings.Join(linesOf(text), "")), "---"))
}

// mostErrors limits the errors of a run, since a wrong file can have thousands.
const mostErrors = 10

func derive(upstream *delta.Side, jobs []*job, warnings problem.List) (*Result, error) {
	runAll(jobs)
	var entries strings.Builder
	var failures problem.List
	for _, j := range jobs {
		entries.WriteString(j.text)
		warnings = append(warnings, j.warnings...)
		failures = append(failures, problem.All(j.err)...)
		if j.isSecret && !j.ShowSecrets {
			failures = append(failures, j.about(problem.New("the config would hold a Secret's value").Hint("to print it all the same, give --show-secrets")))
		}
	}
	if len(failures) > 0 {
		return nil, failures[:min(len(failures), mostErrors)]
	}
	result := &Result{Config: configOf(entries.String()), Warnings: warnings}
	texts, err := checkWhole(result.Config, upstream.Files, jobs)
	if err != nil {
		return nil, err
	}
	if warning := layoutWarning(jobs, texts); warning != nil {
		result.Warnings = append(result.Warnings, warning)
	}
	return result, nil
}

func runAll(jobs []*job) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(len(jobs), runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(jobs); i = int(next.Add(1)) - 1 {
				jobs[i].err = jobs[i].run()
			}
		})
	}
	group.Wait()
}

// checkWhole runs the finished config on all of upstream. Each resource must come out as
// its job has seen it, and no other may change. It returns the new text of each job's document.
func checkWhole(config string, files []manifest.File, jobs []*job) (map[*job]string, error) {
	waiting := map[kube.ID]*job{}
	for _, j := range jobs {
		if j.result != nil {
			waiting[j.upstream.ID] = j
		}
	}
	texts := map[*job]string{}
	if len(waiting) == 0 {
		return texts, nil
	}
	e, err := compile(config)
	if err != nil {
		return nil, err
	}
	outcome, err := e.PatchFiles(files, engine.Options{Changes: true})
	if err != nil {
		return nil, err
	}
	for _, c := range outcome.Changes {
		id, _ := kube.Identify(c.Before)
		j := waiting[id]
		// The engine leaves out the top-level keys that no entry can reach.
		differs := func(key string) bool { return !tree.Equal(c.After.Get(key), j.result.Get(key)) }
		if j == nil || slices.ContainsFunc(slices.Concat(c.Before.Keys(), c.After.Keys()), differs) {
			return nil, problem.About(problem.New("no target tells this resource from another one that the fork changes"), problem.Resource(id), tree.Public)
		}
		delete(waiting, id)
		texts[j] = c.Text
	}
	for _, j := range jobs {
		if waiting[j.upstream.ID] == j {
			return nil, j.about(problem.New("the fork's change cannot be written to upstream's file"))
		}
	}
	return texts, nil
}

// layoutWarning counts the documents that still differ from the fork's in comments or layout.
func layoutWarning(jobs []*job, texts map[*job]string) *problem.Error {
	count := 0
	var first *job
	for _, j := range jobs {
		count += len(j.relaid)
		if len(j.relaid) == 0 && j.forkText != "" && j.isRelaid(texts[j]) {
			count++
		}
		if first == nil && count > 0 {
			first = j
		}
	}
	switch count {
	case 0:
		return nil
	case 1:
		return problem.New("1 document differs in comments or layout, which the config does not carry over; it is in %s", problem.Fixed(first.upstream.ID.String()))
	}
	return problem.New("%d documents differ in comments or layout, which the config does not carry over; the first is in %s", count, problem.Fixed(first.upstream.ID.String()))
}

// isRelaid compares the manifest itself, given its patched text. In one that has
// changed only comments count, since a new key seldom lands where the fork has it.
func (j *job) isRelaid(patched string) bool {
	if j.result == nil && len(j.renamed) == 0 {
		return body(j.upstream.Part.Text) != body(j.forkText)
	}
	if j.result == nil {
		patched = j.upstream.Part.Text
	}
	return !sameComments(patched, j.forkText)
}
