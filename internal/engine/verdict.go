package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// verdict judges the fits of a run's entries, and words what is wrong.
type verdict struct {
	options   Options
	explained int
	// noMatch words a target that selects nothing, with what comes closest.
	noMatch func(*kube.Matcher) *problem.Error
}

// judge returns the report of each entry of the config, given the fit of each compiled one.
func (r *run) judge(fitOf func(*entry) *fit) []EntryReport {
	v := verdict{options: r.options, noMatch: r.replay.noMatch}
	reports := make([]EntryReport, len(r.configs))
	fits := make([][]*fit, len(r.configs))
	for i := range reports {
		reports[i].Entry = &r.configs[i]
	}
	for _, e := range r.entries {
		v.judge(&reports[e.config], fitOf(e), r.bindings[e.index].matcher)
		fits[e.config] = append(fits[e.config], fitOf(e))
	}
	for i := range reports {
		v.checkPin(&reports[i], fits[i])
		slices.SortStableFunc(reports[i].Steps, func(a, b Step) int { return a.at.compare(b.at) })
	}
	return reports
}

// problemsOf returns the errors and the warnings of all entries, in the config's order.
func problemsOf(reports []EntryReport) (failures, warnings problem.List) {
	for _, one := range reports {
		failures = append(failures, one.Problems...)
		warnings = append(warnings, one.Warnings...)
	}
	return failures, warnings
}

func (v *verdict) mayExplain() bool {
	v.explained++
	return v.explained <= mostExplained
}

// judge adds a fit to the report of its entry.
func (v *verdict) judge(report *EntryReport, f *fit, matcher *kube.Matcher) {
	e := report.Entry
	report.Targets += f.targets
	report.Changed = report.Changed || f.changed
	report.Count = report.Count.Plus(f.count)
	report.Steps = append(report.Steps, f.steps...)
	switch {
	case f.failure != nil:
		report.Problems = append(report.Problems, v.word(f, f.failure).In(e.Source))
		return
	case f.targets == 0 && !e.Options.AllowNoTarget:
		v.miss(report, v.noTarget(f, matcher).In(e.Source))
		return
	}
	v.judgeSigns(report, f)
	var misses, drift []*finding
	for _, one := range f.searches {
		switch {
		case one == found:
		case one.rule == nil:
			misses = append(misses, one)
		default:
			drift = append(drift, one)
		}
	}
	if len(misses) == 0 && !f.reached && f.unchecked != nil {
		misses = append(misses, f.unchecked)
	}
	for _, one := range inOrder(misses) {
		v.miss(report, v.word(f, one).In(e.Source))
	}
	if len(misses) > 0 && !v.options.Partial {
		return // All else that the entry misses may follow from that.
	}
	for _, one := range inOrder(drift) {
		v.drift(report, one, v.word(f, one), true)
	}
	for i, err := range v.words(f, f.unnamed) {
		v.drift(report, f.unnamed.first[i], err, false)
	}
	for _, warning := range v.words(f, f.warnings) {
		report.Warnings = append(report.Warnings, warning.In(e.Source))
	}
}

func inOrder(misses []*finding) []*finding {
	slices.SortFunc(misses, func(a, b *finding) int { return cmp.Or(a.order-b.order, a.compare(b)) })
	return misses
}

// judgeSigns adds the signs that have a name. Each needs a mark of its own, but only the first few are shown.
func (v *verdict) judgeSigns(report *EntryReport, f *fit) {
	signs := firstFindings{first: slices.SortedFunc(maps.Values(f.named), (*finding).compare), count: len(f.named)}
	if !v.options.Lenient {
		signs.first = signs.first[:min(signs.count, mostAlike)]
	}
	for i, err := range v.words(f, signs) {
		v.drift(report, signs.first[i], err, false)
	}
}

// miss adds what is wrong if the input holds all the entry's targets.
func (v *verdict) miss(report *EntryReport, err *problem.Error) {
	report.Misses = append(report.Misses, err)
	if !v.options.Partial {
		report.Problems = append(report.Problems, err)
	}
}

// drift adds a sign of drift as a mark, an error or a warning. This is all that strict decides.
// IsMiss means that it shows only in all targets together.
func (v *verdict) drift(report *EntryReport, one *finding, err *problem.Error, isMiss bool) {
	err = err.In(report.Entry.Source)
	advised := err.Hint("%s", problem.Fixed(one.rule.advice))
	switch isStrict := report.Entry.Options.Strict; {
	case isStrict && v.options.Lenient:
		mark := one.mark
		mark.Allows = err
		report.Marks = append(report.Marks, mark)
	case isStrict && isMiss:
		v.miss(report, advised)
	case isStrict:
		report.Problems = append(report.Problems, advised)
	case !isMiss || !v.options.Partial:
		report.Warnings = append(report.Warnings, advised)
	}
}

func (v *verdict) words(f *fit, findings firstFindings) problem.List {
	var all problem.List
	for _, one := range findings.first {
		all = append(all, v.word(f, one))
	}
	if more := findings.count - len(all); more > 0 {
		all[len(all)-1] = all[len(all)-1].Hint("%d more like this are not shown", more)
	}
	return all
}

func (v *verdict) word(f *fit, one *finding) *problem.Error {
	var err *problem.Error
	secrecy := f.secrecy
	if v.mayExplain() {
		err = one.explain()
		secrecy = max(secrecy, one.fullSecrecy())
	} else {
		err = one.brief()
		secrecy = max(secrecy, tree.SecretValues)
	}
	if one.what != "" && f.targets > 1 {
		err = err.Hint("%s finds nothing in any of the %d targets; it got furthest in this one", problem.Fixed(one.what), f.targets)
	}
	err = problem.About(err, problem.Resource{}, secrecy)
	if one.rule == lostTarget {
		return err // It is about a resource that is not there.
	}
	return one.about(err)
}

func (v *verdict) noTarget(f *fit, matcher *kube.Matcher) *problem.Error {
	err := problem.New("no resource matches the target %s", matcher.Target).WithClass(problem.NoTarget)
	switch {
	case f.secrecy > tree.Public: // The target holds what lookup read from a Secret.
		err = problem.New("no resource matches the target").WithClass(problem.NoTarget)
	case v.mayExplain():
		err = v.noMatch(matcher)
	}
	return problem.About(err, problem.Resource{}, f.secrecy)
}

// checksPins reports whether a run holds entries to their pins. In place, an earlier
// run has removed and added places, and a part of the input has only some.
func (o *Options) checksPins() bool { return !o.InPlace && !o.Partial && !o.Lenient }

// checkPin fails an entry that fits otherwise, and has lost places since it was pinned.
func (v *verdict) checkPin(report *EntryReport, fits []*fit) {
	pin := report.Entry.Pin
	if pin == nil || !v.options.checksPins() || len(report.Problems) > 0 || report.Targets == 0 || report.Count.Meets(*pin) {
		return
	}
	err := problem.New("the entry has lost a place: it is pinned to %s, and now has %s", describeCount(*pin), describeCount(report.Count))
	for _, f := range fits {
		for _, addition := range v.words(f, firstFindings{first: f.additions.first}) {
			err = err.Hint("it would add %s in %s", addition.Words(addition.Path), addition.Resource)
		}
	}
	err = err.Hint("inlay mend follows what upstream has renamed or moved; if all is as it should be, run inlay pin --update")
	report.Problems = append(report.Problems, problem.About(err, problem.Resource{}, tree.Public).In(report.Entry.Source))
}

func describeCount(count config.Count) problem.Text {
	if count.Added == 0 {
		return problem.Textf("%d found", count.Found)
	}
	return problem.Textf("%d found and %d added", count.Found, count.Added)
}
