// Package pin remembers in a config what its entries find, so that an upgrade
// which takes a place away stops the build.
//
// [Pin] counts the places in the engine's report, and guards each index with an
// expect. With [Options.Mark] it first adds the marks that strict asks for. All
// edits go to a [configfile.Files], which the caller then shows or writes.
package pin

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/view"
)

// Run is some entries and the input that they get. A build may run one config several times.
type Run struct {
	Entries []config.Entry
	Input   []manifest.File
}

// Options are the flags of inlay pin.
type Options struct {
	// Mark first adds the marks that each entry needs to do what it does with strict: false.
	Mark bool
	// Update pins the pinned entries anew, and Lower only lowers their counts.
	Update, Lower bool
}

// Result is what there is to tell beside the edits.
type Result struct {
	// Marks has a line for each mark that was added, which says what it allows.
	Marks    []string
	Warnings problem.List

	isSecret map[config.Location]bool
}

// IsSecret reports whether an entry may hold a Secret's value.
func (r *Result) IsSecret(e *config.Entry) bool { return r.isSecret[e.At] }

// pinner is one call of Pin.
type pinner struct {
	Options
	Result
	files *configfile.Files
	runs  []Run
	// carriesSecret caches, for each resource, whether it holds the manifest of a Secret.
	carriesSecret map[resourceAt]bool
}

// resourceAt tells a resource from all others in all runs.
type resourceAt struct {
	run, input int
	id         problem.Resource
}

// Pin edits the files, which hold the entries of the runs. After an error the edits are not to be used.
func Pin(files *configfile.Files, runs []Run, options Options) (*Result, error) {
	p := &pinner{Options: options, files: files, runs: runs, carriesSecret: map[resourceAt]bool{}}
	p.isSecret = map[config.Location]bool{}
	if p.Mark {
		if err := p.mark(); err != nil {
			return nil, err
		}
	}
	reports, err := p.runAll(engine.Options{Steps: true}, func(e config.Entry) []config.Entry {
		if p.Update || p.Lower {
			e.Pin = nil
		}
		return []config.Entry{e}
	})
	if err != nil {
		return nil, err
	}
	uses := usesOf(p.runs, reports)
	for _, report := range reports {
		p.Warnings = append(p.Warnings, report.Warnings...)
	}
	if len(uses) > 0 && !slices.ContainsFunc(uses, (*use).changes) {
		p.warn("", problem.New("no entry changes the input, so it is probably patched already").Hint("a pin must be taken from what upstream renders"))
	}
	if err := p.guard(uses, reports); err != nil {
		return nil, err
	}
	for _, one := range uses {
		p.isSecret[one.entry.At] = p.touchesSecret(one)
		p.count(one)
	}
	return &p.Result, nil
}

// runAll carries out the runs, each with what edit makes of its entries. It goes on
// after entries that fail, and returns their problems beside all the reports.
func (p *pinner) runAll(options engine.Options, edit func(config.Entry) []config.Entry) ([]*engine.Report, error) {
	var reports []*engine.Report
	var problems problem.List
	for _, run := range p.runs {
		var entries []config.Entry
		for _, e := range run.Entries {
			entries = append(entries, edit(e)...)
		}
		e, err := engine.Compile(entries, nil)
		if err != nil {
			return nil, err
		}
		report, err := e.PatchFiles(run.Input, options)
		if report == nil {
			return nil, err
		}
		reports = append(reports, report)
		problems = append(problems, problem.All(err)...)
	}
	return reports, problems.Err()
}

func (p *pinner) warn(source string, err *problem.Error) {
	p.Warnings = append(p.Warnings, problem.About(err, problem.Resource{}, tree.Public).In(source))
}

// use is all that one entry of a file has done, in however many runs.
type use struct {
	entry *config.Entry
	// reports has one for each time that it ran, and runs says in which run that was.
	reports []*engine.EntryReport
	runs    []int
}

// usesOf groups the reports by the entries of the files, in the order in which those first ran.
func usesOf(runs []Run, reports []*engine.Report) []*use {
	var uses []*use
	byLocation := map[config.Location]*use{}
	for i, report := range reports {
		for j := range report.Entries {
			entry := &runs[i].Entries[j]
			one := byLocation[entry.At]
			if one == nil {
				one = &use{entry: entry}
				byLocation[entry.At] = one
				uses = append(uses, one)
			}
			one.reports = append(one.reports, &report.Entries[j])
			one.runs = append(one.runs, i)
		}
	}
	return uses
}

func (u *use) changes() bool {
	return slices.ContainsFunc(u.reports, func(report *engine.EntryReport) bool { return report.Changed })
}

// isToBePinned reports whether the entry gets a new pin, and guards with it.
func (p *pinner) isToBePinned(u *use) bool {
	return u.entry.Action != config.Expect && !p.Lower && (u.entry.Pin == nil || p.Update)
}

// count gives an entry the pin that all its runs meet.
func (p *pinner) count(u *use) {
	var counts []config.Count
	for _, report := range u.reports {
		if report.Targets > 0 { // Without a target, the pin is not checked.
			counts = append(counts, report.Count)
		}
	}
	pinned := u.entry.Pin
	switch {
	case p.Lower && pinned != nil:
		p.files.Entry(u.entry.At).SetPin(lowest(append(counts, *pinned)))
	case p.Lower && u.entry.Action != config.Expect:
		p.warn(u.entry.Source, problem.New("the entry has no pin to lower").Hint("run inlay pin without --lower on one of the builds"))
	case !p.isToBePinned(u):
	case len(counts) == 0:
		p.warn(u.entry.Source, problem.New("the entry has no target in this input, so its pin is left as it is"))
	default:
		p.files.Entry(u.entry.At).SetPin(lowest(counts))
	}
}

// lowest returns the highest pin that all the counts meet.
func lowest(counts []config.Count) config.Count {
	found, total := counts[0].Found, counts[0].Total()
	for _, count := range counts {
		found = min(found, count.Found)
		total = min(total, count.Total())
	}
	return config.Count{Found: found, Added: total - found}
}

func (p *pinner) touchesSecret(u *use) bool {
	hasTarget := false
	for i, report := range u.reports {
		hasTarget = hasTarget || len(report.Steps) > 0
		if slices.ContainsFunc(report.Steps, func(step engine.Step) bool { return p.isSecretStep(u.runs[i], step) }) {
			return true
		}
	}
	return !hasTarget && u.entry.MayTouchSecret()
}

// isSecretStep reports whether a step's resource is a Secret, or holds one or a value from one.
func (p *pinner) isSecretStep(run int, step engine.Step) bool {
	at := resourceAt{run, step.Input, problem.Resource(step.ID)}
	carries, isKnown := p.carriesSecret[at]
	if !isKnown {
		carries = view.CarriesSecret(step.Before)
		p.carriesSecret[at] = carries
	}
	addsOne := func(place engine.Place) bool { return view.CarriesSecret(place.After) }
	return carries || step.Secrecy > tree.Public || slices.ContainsFunc(step.Places, addsOne)
}
