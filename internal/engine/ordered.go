package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// ordered is the driver that takes each entry through all resources.
type ordered struct {
	*Engine
	options   Options
	resources []*resource
	problems  problem.List
	// unread returns the resources that were not loaded since no entry can match them.
	unread func() []*kube.Candidate
	// changed is told of each resource that an entry changes.
	changed func(e *entry, before, after *resource)
	// secret means that the current entry targets or has read a Secret.
	secret bool
	// printed is what its templates may have copied from there.
	printed []string
}

func (e *Engine) newOrdered(nodes []*tree.Node, options Options) *ordered {
	o := &ordered{Engine: e, options: options, resources: make([]*resource, len(nodes))}
	for i, node := range nodes {
		o.resources[i] = newResource(node, options)
	}
	return o
}

func (o *ordered) run() {
	for _, e := range o.entries {
		o.secret, o.printed = false, nil
		for _, failure := range o.entry(e) {
			failure = problem.About(failure, problem.Resource{}, problem.SecretIf(o.secret)).In(e.Source)
			if o.secret {
				failure = failure.Reword(o.withhold)
			}
			o.problems = append(o.problems, failure)
		}
	}
}

// withhold masks the values that a template has printed as keys, which
// messages otherwise show.
func (o *ordered) withhold(message string) string {
	for _, value := range o.printed {
		key, token := problem.Key(value), patch.EscapeToken(value)
		for _, spelled := range []string{value, key, token, problem.Shorten(value), problem.Shorten(key), problem.Shorten(token)} {
			if len(spelled) > 3 { // Anything shorter is part of too many words.
				message = strings.ReplaceAll(message, spelled, problem.Mask)
			}
		}
	}
	return message
}

func (o *ordered) results() []*tree.Node {
	results := make([]*tree.Node, len(o.resources))
	for i, r := range o.resources {
		results[i] = r.result()
	}
	return results
}

func about(r *resource, err error) *problem.Error {
	failure := *problem.From(err)
	failure.Resource = problem.Resource(r.ID)
	return &failure
}

// entry applies e to copies of its targets, which replace them only if all goes well.
func (o *ordered) entry(e *entry) problem.List {
	targets, err := o.targets(e)
	if err != nil {
		return problem.All(err)
	}
	patched := make([]resource, len(targets))
	var misses misses
	for i, r := range targets {
		patched[i] = *r
		searches, err := e.apply(&patched[i], o.lookup)
		o.printed, patched[i].printed = append(o.printed, patched[i].printed...), nil
		if flushErr := patched[i].flush(); err == nil {
			err = flushErr
		}
		if err != nil {
			return problem.List{about(r, err)}
		}
		misses.add(r, searches)
	}
	if !e.Options.AllowMissing && !o.options.Partial {
		if problems := misses.problems(len(targets)); len(problems) > 0 {
			return problems
		}
	}
	for i, r := range targets {
		if o.changed != nil && !tree.Equal(r.Root, patched[i].Root) {
			o.changed(e, r, &patched[i])
		}
		*r = patched[i]
	}
	return nil
}

func (o *ordered) targets(e *entry) ([]*resource, error) {
	matcher := e.matcher
	if matcher == nil {
		var err error
		if matcher, err = e.renderTarget(template.Sources{Lookup: o.lookup}); err != nil {
			return nil, err
		}
	}
	var targets []*resource
	for _, r := range o.resources {
		if r.matches(matcher) {
			targets, o.secret = append(targets, r), o.secret || r.ID.IsSecret()
		}
	}
	if e.named && len(targets) > 1 {
		if targets = e.narrow(targets); len(targets) > 1 {
			return nil, problem.New("the patch's own kind and name fit %s", list(targets)).
				Hint("give it a metadata.namespace, or give the entry a target")
		}
	}
	switch {
	case len(targets) > 0 || e.Options.AllowNoTarget || o.options.Partial:
		return targets, nil
	case o.secret: // The target holds what lookup read.
		return nil, problem.New("no resource matches the target").WithClass(problem.NoTarget)
	}
	return nil, matcher.NoMatch(o.candidates(o.resources))
}

func (o *ordered) candidates(resources []*resource) []*kube.Candidate {
	var all []*kube.Candidate
	for _, r := range resources {
		if r.targetable && r.Root != nil {
			all = append(all, &r.Candidate)
		}
	}
	if o.unread != nil {
		all = append(all, o.unread()...)
	}
	return all
}

func list(resources []*resource) string {
	var names []string
	for _, r := range resources[:min(len(resources), 8)] {
		names = append(names, r.ID.String())
	}
	return problem.Count(len(resources), "resource") + ": " + strings.Join(names, ", ")
}

// lookup reads another resource, as it is before the current entry.
func (o *ordered) lookup(kind, name, text string) (*tree.Node, error) {
	afterSecret, among := o.secret, o.resources
	o.secret = o.secret || kind == "Secret"
	if o.options.Find != nil {
		nodes, err := o.options.Find(kind, name)
		if err != nil {
			return nil, within("lookup", err)
		}
		among = o.current(nodes)
	}
	target := kube.Target{Kind: regexp.QuoteMeta(kind), Name: regexp.QuoteMeta(name)}
	if namespace, rest, ok := strings.Cut(name, "/"); ok {
		target.Namespace, target.Name = regexp.QuoteMeta(namespace), regexp.QuoteMeta(rest)
	}
	matcher, err := kube.Compile(target)
	if err != nil || target.Kind == "" || target.Name == "" {
		return nil, problem.New("lookup needs a kind and a name")
	}
	found := slices.DeleteFunc(slices.Clone(among), func(r *resource) bool { return !r.matches(matcher) })
	switch {
	case len(found) == 0:
		failure := problem.New("lookup finds no %s %s", kind, name)
		if afterSecret { // The name may have been read from it.
			failure = problem.New("lookup finds no %s %s", kind, problem.Value(name))
		}
		failure.Hints = matcher.NoMatch(o.candidates(among)).Hints
		return nil, failure
	case len(found) > 1:
		return nil, problem.New("lookup finds %s", list(found)).Hint("name one as namespace/name")
	}
	return found[0].read("lookup of "+found[0].ID.String(), text)
}

// misses holds, for each selector of an entry, the target where it got furthest.
type misses struct {
	names  []string
	byName map[string]*furthest
}

type furthest struct {
	found bool
	miss  selector.Miss
	in    *resource
}

func (m *misses) add(r *resource, searches []search) {
	if m.byName == nil {
		m.byName = map[string]*furthest{}
	}
	for _, s := range searches {
		best := m.byName[s.name]
		if best == nil {
			best = &furthest{miss: s.miss, in: r}
			m.names, m.byName[s.name] = append(m.names, s.name), best
		}
		if best.found = best.found || s.found; s.miss.Further(best.miss) {
			best.miss, best.in = s.miss, r
		}
	}
}

func (m *misses) problems(targets int) problem.List {
	var problems problem.List
	for _, name := range m.names {
		if best := m.byName[name]; !best.found {
			failure := about(best.in, best.miss.Err())
			if targets > 1 {
				failure = failure.Hint("the selector finds nothing in any of the %d targets; it got furthest in this one", targets)
			}
			problems = append(problems, failure)
		}
	}
	return problems
}
