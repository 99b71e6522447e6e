// Package live applies a config to the objects of a cluster.
//
// Each entry's target is first bound to a kind and to queries that the server
// can answer. Planning then runs the engine on what was read, and gives a merge
// patch for each object. Only a plan that fits and is idempotent is written.
package live

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Config is a compiled config, and where its entries look.
type Config struct {
	Engine *engine.Engine
	// Namespace is kubectl's.
	Namespace     string
	AllNamespaces bool
}

// Check refuses what a config can do only to files. It needs no cluster.
func (c Config) Check() error {
	for _, target := range c.Engine.Targets() {
		if target.Options.Restart {
			return problem.New("options.restart does not work in a cluster, where only the targets are read").In(target.Source).
				Hint("give each workload a checksum with lookup instead, in an entry after those that patch the ConfigMap or Secret:").
				Hint("%s", problem.Fixed(checksumExample))
		}
	}
	return nil
}

const checksumExample = `- target: {kind: Deployment, name: web}
  template: true
  options: {create: true}
  set:
    spec.template.metadata.annotations.checksum: '{{ lookup "ConfigMap" "web" "data" | toJson | sha256sum }}'`

// scope is one entry's target, bound to a cluster.
type scope struct {
	engine.Target
	kind cluster.Kind
	// matcher fits only objects of the queries' kind and namespaces.
	matcher *kube.Matcher
	queries []cluster.Query
}

// binding is a config bound to a cluster.
type binding struct {
	Config
	kinds  cluster.Kinds
	scopes []scope
	// skipped tells of the entries with allowNoTarget whose kind is not there.
	skipped problem.List
}

// bind reads through get only for a target that calls lookup.
func (c Config) bind(kinds cluster.Kinds, get getter) (*binding, error) {
	b := &binding{Config: c, kinds: kinds}
	entries, err := c.Engine.Resolve(b.newFinder(get).options())
	if err != nil {
		return nil, err
	}
	var problems problem.List
	var matchers []*kube.Matcher
	for _, entry := range entries {
		s, err := b.newScope(entry)
		if err != nil {
			failure := s.about(err)
			if failure.Class == problem.NoTarget && entry.Options.AllowNoTarget {
				b.skipped = append(b.skipped, failure.Hint("the entry has allowNoTarget, and is passed over"))
				matchers = append(matchers, nil)
			} else {
				problems = append(problems, failure)
			}
			continue
		}
		b.scopes = append(b.scopes, s)
		matchers = append(matchers, s.matcher)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	b.Engine = c.Engine.Retarget(matchers)
	return b, nil
}

func (b *binding) newScope(entry engine.Target) (scope, error) {
	kind, err := b.kindOf(entry)
	s := scope{Target: entry, kind: kind}
	target := entry.Target
	switch {
	case err != nil:
		return s, err
	case !kind.Namespaced && target.Namespace != "":
		return s, problem.New("a %s has no namespace", kind.Name).Hint("leave the namespace out")
	case kind.Namespaced && target.Namespace == "" && !b.AllNamespaces:
		target.Namespace = regexp.QuoteMeta(b.Namespace)
	}
	target.Group = exactly(kind.Group)
	target.Version = exactly(kind.Version)
	names := spellOut(&target.Name)
	for _, namespace := range spellOut(&target.Namespace) {
		for _, name := range names {
			s.queries = append(s.queries, cluster.Query{Ref: cluster.Ref{Kind: kind, Namespace: namespace, Name: name}, Labels: target.LabelSelector})
		}
	}
	s.matcher, err = kube.Compile(target)
	return s, err
}

func exactly(text string) string { return cmp.Or(regexp.QuoteMeta(text), cluster.CoreGroup) }

func (b *binding) kindOf(entry engine.Target) (cluster.Kind, error) {
	name, ok := kube.Literal(entry.Kind)
	if !ok {
		return cluster.Kind{}, problem.New("in a cluster a target needs one literal kind").Hint("give each kind an entry of its own")
	}
	wanted := kube.Target{Kind: entry.Kind, Group: entry.Group, Version: entry.Version}
	if entry.APIVersion != "" {
		group, version := kube.ID{APIVersion: entry.APIVersion}.GroupVersion()
		wanted.Group = exactly(group)
		wanted.Version = exactly(version)
	}
	matcher, err := kube.Compile(wanted)
	if err != nil {
		return cluster.Kind{}, err
	}
	return b.kinds.Find(name, matcher)
}

// about places a problem at the entry.
func (s scope) about(err error) *problem.Error {
	return problem.About(err, problem.Resource{}, problem.SecretIf(s.Secret)).In(s.Source)
}

// failed places a problem at the entry and one of its queries.
func (s scope) failed(q cluster.Query, err error) *problem.Error {
	if q.IsOne() && !s.Secret {
		err = problem.About(err, problem.Resource(q.ID()), tree.Public)
	}
	return s.about(err)
}

func (s scope) fits(node *tree.Node) bool {
	id, _ := kube.Identify(node)
	return s.matcher.Matches(&kube.Candidate{ID: id, Root: node})
}

func (s scope) isOne() bool { return len(s.queries) == 1 && s.queries[0].IsOne() }

// definition returns the CustomResourceDefinition that the entry may read, if any. It
// gives the keys of lists, and tells a strict entry which new fields need no mark.
func (s scope) definition() (cluster.Ref, bool) {
	ref, ok := s.kind.Definition()
	return ref, ok && (s.InfersKeys || s.Options.Strict && !s.Options.Create)
}

// scopeOf returns the entry that a problem is about, or the zero scope.
func (b *binding) scopeOf(p *problem.Error) scope {
	for _, s := range b.scopes {
		if s.Source == p.Source {
			return s
		}
	}
	return scope{}
}

// isTarget reports whether some entry selects the object as it is.
func (b *binding) isTarget(node *tree.Node) bool {
	return node != nil && slices.ContainsFunc(b.scopes, func(s scope) bool { return s.fits(node) })
}

// eachQuery calls do once for each query, however many entries share it, and collects the errors.
func (b *binding) eachQuery(do func(cluster.Query) error) error {
	var problems problem.List
	seen := map[cluster.Query]bool{}
	for _, s := range b.scopes {
		for _, q := range s.queries {
			if seen[q] {
				continue
			}
			seen[q] = true
			if err := do(q); err != nil {
				problems = append(problems, s.failed(q, err))
			}
		}
	}
	return problems.Err()
}
