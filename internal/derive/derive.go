// Package derive writes the config that turns upstream's resources into a fork of them.
//
// A job takes the changes of one resource from package delta, and drops those that no
// reader would notice. A planner turns the changes of each document into entries, for
// which it has several forms: set, a strategic patch, JSON 6902 operations, a diff of the
// text, and at last the whole string. The most readable forms are printed, and that text is
// run through the engine, whose report gives the marks and the pins. Only where the result
// does not read like the fork does a job go on to plainer forms. So the planner may be wrong,
// and the config may not.
package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Options adjust the config.
type Options struct {
	// Name is that of the fork's file or folder, after which the config is named.
	Name string
	// Expect adds an expect for each value that is overridden.
	Expect bool
	// Merge writes only RFC 7396 patches.
	Merge bool
	// Delete writes an entry that deletes each resource which only upstream has.
	Delete bool
	// ShowSecrets lets the config hold the values of Secrets.
	ShowSecrets bool
}

// Result is a config whose result is known to read like the fork.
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
	if options.Delete {
		if err := checkNotRenamed(pairs); err != nil {
			return nil, err
		}
	}
	p := planner{Options: options, renamed: map[string]string{}}
	names := namesakesIn(upstream)
	warnings := strayDocuments(upstream, fork)
	var jobs []*job
	var leftAlone []*delta.Resource
	for _, pair := range pairs {
		switch {
		case pair.Old == nil:
			warnings = append(warnings, onlyInFork(pair.New, names))
		case pair.New == nil && !options.Delete:
			leftAlone = append(leftAlone, pair.Old)
		case pair.New == nil:
			jobs = append(jobs, &job{planner: p, upstream: pair.Old, target: names.target(pair.Old)})
		case !pair.SameText():
			if pair.Old.ID.Name != pair.New.ID.Name {
				p.renamed[pair.New.ID.Name] = pair.Old.ID.Name
			}
			j := &job{planner: p, upstream: pair.Old, target: names.target(pair.Old), openFork: pair.New.Open}
			if !pair.Old.InList() && !pair.New.InList() {
				j.forkText = pair.New.Part.Text
			}
			jobs = append(jobs, j)
		}
	}
	if len(leftAlone) > 0 {
		warnings = append(warnings, counted(len(leftAlone), leftAlone[0].ID,
			"1 resource is only in upstream, and the config leaves it alone; it is %s",
			"%d resources are only in upstream, and the config leaves them alone; the first is %s"))
	}
	return derive(upstream, jobs, options, warnings)
}

// checkNotRenamed refuses a fork whose kustomization gives the resources another prefix, suffix
// or namespace. Whole kinds then have no pair, and the config would delete them all.
func checkNotRenamed(pairs []delta.Pair) error {
	hasPair := map[string]bool{}
	onlyInFork := map[string][]*delta.Resource{}
	for _, pair := range pairs {
		switch {
		case pair.Old == nil:
			onlyInFork[pair.New.ID.Kind] = append(onlyInFork[pair.New.ID.Kind], pair.New)
		case pair.New != nil:
			hasPair[pair.Old.ID.Kind] = true
		}
	}
	renamed := 0
	for _, pair := range pairs {
		if pair.New != nil || hasPair[pair.Old.ID.Kind] {
			continue
		}
		others := onlyInFork[pair.Old.ID.Kind]
		i := slices.IndexFunc(others, func(other *delta.Resource) bool { return strings.Contains(other.Name, pair.Old.Name) })
		if i < 0 {
			continue
		}
		renamed++
		// Among resources that pair, one may well have been replaced by another of a like name.
		if renamed > 1 || len(hasPair) == 0 {
			err := problem.New("the fork seems to rename its resources, since it has %s and not this one", others[i].ID).
				Hint("the config would delete them all; derive from a build without the fork's namespace, namePrefix and nameSuffix")
			return problem.About(err, problem.Resource(pair.Old.ID), tree.Public)
		}
	}
	return nil
}

func noResources(side *delta.Side) *problem.Error {
	if len(side.Files) == 1 {
		return problem.New("there is no Kubernetes resource in it").In(side.Files[0].Name)
	}
	return problem.New("there is no Kubernetes resource in it, or in the other files of its folder").In(side.Files[0].Name)
}

func onlyInFork(r *delta.Resource, upstream namesakes) *problem.Error {
	warning := problem.New("only the fork has this resource, and a patch cannot add one")
	if others := upstream.of(r); others != nil {
		warning = warning.Hint("upstream has %s, in another namespace or group", others.first)
	}
	return problem.About(warning, problem.Resource(r.ID), tree.Public).In(r.Place())
}

// counted words a warning about one thing or several, which names the resource of the first.
func counted(count int, first kube.ID, one, several string) *problem.Error {
	if count == 1 {
		return problem.New(one, problem.Fixed(first.String()))
	}
	return problem.New(several, count, problem.Fixed(first.String()))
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

func derive(upstream *delta.Side, jobs []*job, options Options, warnings problem.List) (*Result, error) {
	if err := forEach(jobs, (*job).start); err != nil {
		return nil, err
	}
	// Most jobs are done after one run, or after a second with their marks.
	for pending := jobs; len(pending) > 0; {
		pending = slices.DeleteFunc(slices.Clone(pending), func(j *job) bool { return j.isDone })
		if err := verify(upstream, pending); err != nil {
			return nil, err
		}
	}
	if err := forEach(jobs, (*job).checkSecrets); err != nil {
		return nil, err
	}
	var entries []string
	relaid := 0
	var firstRelaid kube.ID
	for _, j := range jobs {
		entries = append(entries, j.texts...)
		warnings = append(warnings, j.warnings...)
		if relaid == 0 {
			firstRelaid = j.upstream.ID
		}
		relaid += j.countRelaid()
	}
	if relaid > 0 {
		warnings = append(warnings, counted(relaid, firstRelaid,
			"1 document differs in comments or layout, which the config does not carry over; it is in %s",
			"%d documents differ in comments or layout, which the config does not carry over; the first is in %s"))
	}
	return &Result{Config: configOf(options.Name, entries), Warnings: warnings}, nil
}

// forEach works on all jobs at once, and returns their first errors, since a wrong file can have thousands.
func forEach(jobs []*job, work func(*job) error) error {
	const mostErrors = 10
	failures := make([]problem.List, len(jobs))
	parallel.For(len(jobs), func(i int) { failures[i] = problem.All(work(jobs[i])) })
	all := slices.Concat(failures...)
	return all[:min(len(all), mostErrors)].Err()
}

func ambiguous(id kube.ID) error {
	return problem.About(problem.New("no target tells this resource from another one, and the fork changes one of them"), problem.Resource(id), tree.Public)
}

// verify runs the entries of some jobs on all of upstream, and gives each job its outcome.
// The run is lenient, so that the engine tells which marks the entries need.
func verify(upstream *delta.Side, jobs []*job) error {
	var entries []string
	outcomes := map[kube.ID]*outcome{}
	for _, j := range jobs {
		entries = append(entries, j.texts...)
		outcomes[j.upstream.ID] = &outcome{}
	}
	var report *engine.Report
	e, err := compile(entries)
	if err == nil && len(entries) > 0 {
		report, err = e.PatchFiles(upstream.Files, engine.Options{Lenient: true, Count: true, Changes: true, NoRestart: true})
	}
	if report == nil {
		return forEach(jobs, func(j *job) error { return j.tryEachForm(err) })
	}
	for _, change := range report.Changes {
		id, _ := kube.Identify(change.Before)
		if outcomes[id] == nil {
			return ambiguous(id)
		}
		outcomes[id].change = change
	}
	reports := report.Entries
	for _, j := range jobs {
		outcomes[j.upstream.ID].entries = reports[:len(j.texts)]
		reports = reports[len(j.texts):]
	}
	return forEach(jobs, func(j *job) error { return j.judge(outcomes[j.upstream.ID]) })
}
