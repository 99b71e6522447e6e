package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

const (
	// mostAlike bounds the messages that say the same of different resources.
	mostAlike = 10
	// mostExplained bounds the messages that list what is there. Each takes a look
	// at the whole input or container, and nobody reads a thousand.
	mostExplained = 20
)

// report is what one step has found in one resource.
type report struct {
	failure  error
	searches []search
	// drift tells of signs that upstream has moved, which strict makes errors.
	drift problem.List
	// warnings stay warnings under strict.
	warnings problem.List
	// secrecy is that of the values which the entry's templates have read.
	secrecy tree.Secrecy
	// changed means that the resource's data has changed, and wasSeen that a later entry then got it.
	changed, wasSeen bool
}

// search is something that an entry must find in at least one of its targets.
type search struct {
	// name is the same in all targets.
	name  string
	found bool
	// progress says how far the search got. The target where it got furthest is the one to show.
	progress int
	// explain words the miss, and brief does so without looking at what is there.
	explain, brief func() *problem.Error
	// what names the search in a hint, such as "the selector".
	what string
	// isDrift means that a miss is only a warning, unless the entry is strict.
	isDrift bool
}

func searchOf(name string, s selector.Selector, found bool, miss selector.Miss) search {
	if found {
		return search{name: name, found: true}
	}
	brief := func() *problem.Error { return problem.New("%s finds nothing", s.Text()) }
	return search{name: name, progress: miss.Steps(), explain: miss.Err, brief: brief, what: "the selector"}
}

// subject is the resource that a message is about. The zero value is none.
type subject struct {
	at       position
	id       kube.ID
	secrecy  tree.Secrecy
	original *tree.Node
	cache    *selector.Cache
}

// about returns the problem in err as one about the subject.
func (s *subject) about(err error) *problem.Error {
	failure := problem.About(err, problem.Resource(s.id), s.secrecy)
	if s.original != nil {
		failure.Input = s.at.input + 1
	}
	return failure
}

// fullSecrecy also looks for the manifest of a Secret that the resource carries,
// which takes a walk over all of it.
func (s *subject) fullSecrecy() tree.Secrecy {
	if s.secrecy > tree.Public || s.original == nil {
		return s.secrecy
	}
	return problem.SecretIf(kube.CarriesSecret(s.original) || s.cache != nil && slices.ContainsFunc(s.cache.Documents(), kube.CarriesSecret))
}

// finding is an error or a warning about one resource, not yet worded.
type finding struct {
	subject
	// order is its rank among the findings about that resource.
	order int
	search
}

func newFinding(in *subject, order int, err error) finding {
	explain := func() *problem.Error { return problem.From(err) }
	return finding{subject: *in, order: order, search: search{explain: explain, brief: explain}}
}

func (f *finding) compare(other *finding) int {
	return cmp.Or(f.at.input-other.at.input, f.at.resource-other.at.resource, f.order-other.order)
}

// fit collects the reports of one entry from all its targets, and answers
// whether the entry fitted. Reports come in any order, and it keeps what is
// first in the input, so that every run prints the same.
type fit struct {
	mutex   sync.Mutex
	targets int
	// secrecy is set if the entry targets or reads any Secret, since its own values may be meant for that.
	secrecy         tree.Secrecy
	failure         *finding
	searches        map[string]*finding
	drift, warnings firstFindings
	// wasSeen means that a later entry got a resource which this one had changed.
	wasSeen bool
	// failed is set once the entry is judged.
	failed bool
}

// firstFindings holds the first few findings, and counts all.
type firstFindings struct {
	first []finding
	count int
}

func (f *firstFindings) add(in *subject, problems problem.List) {
	for i, err := range problems {
		f.count++
		f.first = append(f.first, newFinding(in, i, err))
		slices.SortFunc(f.first, func(a, b finding) int { return a.compare(&b) })
		f.first = f.first[:min(len(f.first), mostAlike)]
	}
}

// found is what stands in the place of every search that has found something.
var found = &finding{}

func (f *fit) add(in *subject, r report) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.targets++
	f.wasSeen = f.wasSeen || r.wasSeen
	in.secrecy = max(in.secrecy, r.secrecy)
	f.secrecy = max(f.secrecy, min(in.secrecy, tree.SecretValues))
	if r.failure != nil {
		if failure := newFinding(in, 0, r.failure); f.failure == nil || failure.compare(f.failure) < 0 {
			f.failure = &failure
		}
		return
	}
	if f.searches == nil {
		f.searches = map[string]*finding{}
	}
	for i, s := range r.searches {
		best := f.searches[s.name]
		if s.found || best == found {
			f.searches[s.name] = found
			continue
		}
		miss := &finding{*in, i, s}
		if best == nil || cmp.Or(best.progress-s.progress, miss.compare(best)) < 0 {
			f.searches[s.name] = miss
		}
	}
	f.drift.add(in, r.drift)
	f.warnings.add(in, r.warnings)
}

// verdict words the fits of a run's entries.
type verdict struct {
	failures, warnings problem.List
	explained          int
	// noMatch words a target that selects nothing, with what comes closest.
	noMatch func(*kube.Matcher) *problem.Error
}

func (v *verdict) mayExplain() bool {
	v.explained++
	return v.explained <= mostExplained
}

// judge adds what is wrong with one entry. Partial means that the input is only some of its targets.
func (v *verdict) judge(f *fit, source string, matcher *kube.Matcher, options config.Options, partial bool) {
	word := func(one *finding) *problem.Error { return v.word(f, one).In(source) }
	switch {
	case f.failure != nil:
		v.failures = append(v.failures, word(f.failure))
		return
	case f.targets == 0 && !options.AllowNoTarget && !partial:
		v.failures = append(v.failures, v.noTarget(f, matcher).In(source))
		return
	}
	var misses, drift problem.List
	for _, miss := range slices.SortedFunc(maps.Values(f.searches), func(a, b *finding) int { return cmp.Or(a.order-b.order, a.compare(b)) }) {
		switch {
		case miss == found || partial:
		case miss.isDrift:
			drift = append(drift, word(miss))
		default:
			misses = append(misses, word(miss))
		}
	}
	if len(misses) > 0 {
		v.failures = append(v.failures, misses...)
		return
	}
	drift = append(drift, f.drift.words(word)...)
	v.warnings = append(v.warnings, f.warnings.words(word)...)
	for _, one := range drift {
		one = one.Hint("if that is as it should be, set options.allowMissing")
		if options.Strict {
			v.failures = append(v.failures, one)
		} else {
			v.warnings = append(v.warnings, one)
		}
	}
}

func (f *firstFindings) words(word func(*finding) *problem.Error) problem.List {
	var all problem.List
	for i := range f.first {
		all = append(all, word(&f.first[i]))
	}
	if more := f.count - len(all); more > 0 {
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
	return one.about(problem.About(err, problem.Resource{}, secrecy))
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

// judge returns the errors and the warnings of all entries, in the config's order.
func (r *run) judge() (failures, warnings problem.List) {
	v := verdict{noMatch: r.others.noMatch}
	for i, e := range r.entries {
		before := len(v.failures)
		v.judge(&r.fits[i], e.Source, r.bindings[i].matcher, e.Options, r.options.Partial)
		r.fits[i].failed = len(v.failures) > before
	}
	return v.failures, v.warnings
}
