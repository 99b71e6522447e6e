package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

const (
	// mostAlike bounds the messages that say the same of different resources.
	mostAlike = 10
	// mostExplained bounds the messages that list what is there. Each takes a look
	// at the whole input or container, and nobody reads a thousand.
	mostExplained = 20
)

// outcome is what one step has found in one resource.
type outcome struct {
	failure  error
	searches []search
	signs    []sign
	// warnings stay warnings under strict.
	warnings problem.List
	// unchecked words an expectation that fails where the entry has passed over the target.
	unchecked func() *problem.Error
	// reached means that the entry has not passed over the target.
	reached bool
	// secrecy is that of the values which the entry's templates have read.
	secrecy tree.Secrecy
	// changed means that the resource's data has changed, and wasSeen that a later entry then got it.
	changed, wasSeen bool

	// count is that of the entry's places, and additions spell the first few that are new.
	count     config.Count
	additions []func() problem.Text
	// trace is nil unless the caller asks for steps.
	trace *Trace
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
	// rule is nil if a miss is an error under any options.
	rule *rule
}

func searchOf(name string, s selector.Selector, found bool, explain func() *problem.Error, progress int) search {
	if found {
		return search{name: name, found: true}
	}
	brief := func() *problem.Error { return problem.New("%s finds nothing", s.Text()) }
	return search{name: name, progress: progress, explain: explain, brief: brief, what: "the selector"}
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
	return problem.SecretIf(view.CarriesSecret(s.original) || s.cache != nil && slices.ContainsFunc(s.cache.Documents(), view.CarriesSecret))
}

// finding is an error or a warning about one resource, not yet worded.
type finding struct {
	subject
	// order is its rank among the findings about that resource.
	order int
	search
	// mark is what would waive the finding's rule, if it has one.
	mark Mark
}

func newFinding(in *subject, order int, explain func() *problem.Error) *finding {
	return &finding{subject: *in, order: order, search: search{explain: explain, brief: explain}}
}

func explainAs(err error) func() *problem.Error {
	return func() *problem.Error { return problem.From(err) }
}

func (f *finding) compare(other *finding) int {
	return cmp.Or(f.at.compare(other.at), f.order-other.order)
}

// earlier returns the finding that is first in the input. The old one may be nil.
func earlier(old, one *finding) *finding {
	if old != nil && old.compare(one) <= 0 {
		return old
	}
	return one
}

// fit collects the outcomes of one entry from all its targets. They come in any
// order, and it keeps what is first in the input, so that every run prints the same.
type fit struct {
	mutex   sync.Mutex
	targets int
	// secrecy is set if the entry targets or reads any Secret, since its own values may be meant for that.
	secrecy            tree.Secrecy
	failure, unchecked *finding
	searches           map[string]*finding
	// named holds the signs that have a name, and unnamed the others.
	named                        map[string]*finding
	unnamed, warnings, additions firstFindings

	reached, changed, wasSeen bool
	count                     config.Count
	steps                     []Step
}

// firstFindings holds the first few findings, and counts all.
type firstFindings struct {
	first []*finding
	count int
}

func (f *firstFindings) add(one *finding) {
	f.count++
	at, _ := slices.BinarySearchFunc(f.first, one, (*finding).compare)
	f.first = slices.Insert(f.first, at, one)
	f.first = f.first[:min(len(f.first), mostAlike)]
}

// found is what stands in the place of every search that has found something.
var found = &finding{}

func (f *fit) add(in *subject, o *outcome) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.targets++
	in.secrecy = max(in.secrecy, o.secrecy)
	f.secrecy = max(f.secrecy, min(in.secrecy, tree.SecretValues))
	if o.failure != nil {
		f.failure = earlier(f.failure, newFinding(in, 0, explainAs(o.failure)))
		return
	}
	f.reached = f.reached || o.reached
	f.changed = f.changed || o.changed
	f.wasSeen = f.wasSeen || o.wasSeen
	f.count = f.count.Plus(o.count)
	if o.unchecked != nil {
		f.unchecked = earlier(f.unchecked, newFinding(in, 0, o.unchecked))
	}
	for i, one := range o.searches {
		f.addSearch(in, i, one)
	}
	for i, one := range o.signs {
		f.addSign(in, i, one)
	}
	for i, warning := range o.warnings {
		f.warnings.add(newFinding(in, i, explainAs(warning)))
	}
	for i, path := range o.additions {
		f.additions.add(newFinding(in, i, func() *problem.Error { return problem.New("").Under(path()) }))
	}
}

func (f *fit) addSearch(in *subject, order int, one search) {
	if f.searches == nil {
		f.searches = map[string]*finding{}
	}
	best := f.searches[one.name]
	if one.found || best == found {
		f.searches[one.name] = found
		return
	}
	miss := &finding{subject: *in, order: order, search: one}
	if one.rule != nil {
		miss.mark = Mark{Option: one.rule.option}
	}
	if best == nil || cmp.Or(best.progress-one.progress, miss.compare(best)) < 0 {
		f.searches[one.name] = miss
	}
}

func (f *fit) addSign(in *subject, order int, one sign) {
	seen := newFinding(in, order, one.explain)
	seen.rule = one.rule
	seen.mark = one.mark()
	if one.name == "" {
		f.unnamed.add(seen)
		return
	}
	if f.named == nil {
		f.named = map[string]*finding{}
	}
	f.named[one.name] = earlier(f.named[one.name], seen)
}

func (f *fit) addStep(one Step) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.steps = append(f.steps, one)
}
