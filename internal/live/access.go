package live

import (
	"context"
	"slices"

	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Access is what a config needs of a cluster.
type Access struct {
	// Targets are read and patched, and Reads only read, by lookup or as a schema. An
	// empty name or namespace stands for all.
	Targets, Reads []cluster.Ref
	Warnings       problem.List
}

// Access works out what the config reads and patches. It connects only if the
// config has a kind that is not among known, or a target that calls lookup.
func (c Config) Access(ctx context.Context, known cluster.Kinds, connect func() (*cluster.Client, error)) (Access, error) {
	needsCluster := problem.New("a target calls lookup, so the cluster must say what it matches")
	if !slices.ContainsFunc(c.Engine.Targets(), func(t engine.Target) bool { return t.Dynamic }) {
		access, err := c.access(known, nil)
		at := slices.IndexFunc(problem.All(err), func(p *problem.Error) bool { return p.Class == problem.NoTarget })
		if at < 0 {
			return access, err
		}
		needsCluster = problem.New("the entry has a kind that is not built in, so the cluster must name its resource").
			In(problem.All(err)[at].Source).Hint("to do without a cluster, give the kind's CustomResourceDefinition with --crd")
	}
	client, err := connect()
	var kinds cluster.Kinds
	if err == nil {
		kinds, err = client.Kinds(ctx)
	}
	if err != nil {
		return Access{}, append(problem.List{needsCluster}, problem.All(err)...)
	}
	kinds.All = append(kinds.All, known.All...)
	return c.access(kinds, direct(ctx, client))
}

func (c Config) access(kinds cluster.Kinds, get getter) (Access, error) {
	b, err := c.bind(kinds, get)
	if err != nil {
		return Access{}, err
	}
	var access Access
	var problems problem.List
	for _, skipped := range b.skipped {
		// The kind may be there by the time the pod runs.
		problems = append(problems, problem.New("%s", skipped.Cause).In(skipped.Source).WithClass(problem.NoTarget).
			Hint("give its CustomResourceDefinition with --crd"))
	}
	for _, s := range b.scopes {
		for _, q := range s.queries {
			access.Targets = append(access.Targets, q.Ref)
		}
		if ref, ok := s.definition(); ok {
			access.Reads = append(access.Reads, ref)
		}
		for _, lookup := range s.Lookups {
			ref, err := b.lookupRef(lookup.Kind, lookup.Name)
			switch {
			case lookup.Kind == "":
				problems = append(problems, s.about(problem.New("lookup needs a literal kind, or its access cannot be granted")))
			case err != nil:
				problems = append(problems, s.about(err))
			case lookup.Name == "":
				where := "the namespace " + ref.Namespace
				if c.AllNamespaces || !ref.Kind.Namespaced {
					ref.Namespace = ""
					where = "the cluster"
				}
				access.Warnings = append(access.Warnings,
					s.about(problem.New("lookup works out its name, so the pod may read every %s in %s", lookup.Kind, where)))
			}
			access.Reads = append(access.Reads, ref)
		}
	}
	return access, problems.Err()
}
