package live

import (
	"context"
	"slices"
	"time"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Survey is the plan for all targets, and what is needed to write it.
type Survey struct {
	*Plan
	client *cluster.Client
	finder *finder
}

// Survey reads all targets and works out every change. For as long as wait, it
// tries again while a target, a kind or what lookup reads is not there.
func (c Config) Survey(ctx context.Context, client *cluster.Client, wait time.Duration, waiting func(problem.List)) (*Survey, error) {
	deadline := time.Now().Add(wait)
	for pause := firstPause; ; pause = min(2*pause, 4*time.Second) {
		left := time.Until(deadline)
		survey, err := c.survey(ctx, client, left <= 0)
		problems := problem.All(err)
		switch {
		case err == nil || slices.ContainsFunc(problems, func(p *problem.Error) bool { return p.Class != problem.NoTarget }):
			return survey, err
		case left <= 0 && wait > 0:
			return nil, append(problems, problem.New("gave up after waiting for %s", wait))
		case left <= 0:
			return nil, err
		case pause == firstPause:
			waiting(problems)
		}
		if !sleep(ctx, min(pause, left)) {
			return nil, append(problems, problem.New("interrupted while waiting"))
		}
	}
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func direct(ctx context.Context, client *cluster.Client) getter {
	return func(ref cluster.Ref) (*tree.Node, error) {
		object, err := client.Get(ctx, ref)
		return object.Node, err
	}
}

func (c Config) connect(ctx context.Context, client *cluster.Client) (*binding, error) {
	kinds, err := client.Kinds(ctx)
	if err != nil {
		return nil, err
	}
	return c.bind(kinds, direct(ctx, client))
}

// survey makes one attempt. Suggest lets it list other objects for an error's hints.
func (c Config) survey(ctx context.Context, client *cluster.Client, suggest bool) (*Survey, error) {
	b, err := c.connect(ctx, client)
	if err != nil {
		return nil, err
	}
	var objects []cluster.Object
	seen := map[cluster.Ref]bool{}
	err = b.eachQuery(func(q cluster.Query) error {
		found, err := client.Read(ctx, q, b.isTarget)
		for _, object := range found {
			if !seen[object.Ref] {
				seen[object.Ref] = true
				objects = append(objects, object)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return b.planAll(ctx, client, objects, suggest)
}

// planAll takes the objects for all the targets. What else lookup wants is read from the cluster.
func (b *binding) planAll(ctx context.Context, client *cluster.Client, objects []cluster.Object, suggest bool) (*Survey, error) {
	f := b.newFinder(func(ref cluster.Ref) (*tree.Node, error) {
		if i := slices.IndexFunc(objects, func(o cluster.Object) bool { return o.Ref == ref }); i >= 0 {
			return objects[i].Node, nil
		}
		return direct(ctx, client)(ref)
	})
	plan, err := f.plan(objects, false)
	if err != nil {
		var near neighbours
		if suggest {
			near = func(q cluster.Query) []*kube.Candidate { return client.Neighbours(ctx, q) }
		}
		return nil, b.rewordAbsences(problem.All(err), objects, near)
	}
	plan.Warnings = slices.Concat(b.skipped, plan.Warnings)
	return &Survey{plan, client, f}, nil
}

// neighbours returns objects to suggest in place of a query's. It may be nil.
type neighbours func(cluster.Query) []*kube.Candidate

// rewordAbsences replaces the engine's words for a target that matches nothing,
// which take the objects that were read for all that there are.
func (b *binding) rewordAbsences(problems problem.List, objects []cluster.Object, near neighbours) problem.List {
	absent := slices.DeleteFunc(slices.Clone(b.scopes), func(s scope) bool {
		return slices.ContainsFunc(objects, func(o cluster.Object) bool { return s.fits(o.Node) })
	})
	for i, failure := range problems {
		at := slices.IndexFunc(absent, func(s scope) bool { return s.Source == failure.Source })
		if at >= 0 && isAbsence(failure) {
			problems[i] = b.absence(absent[at], near)
			absent = slices.Delete(absent, at, at+1)
		}
	}
	return problems
}

func (b *binding) absence(s scope, near neighbours) *problem.Error {
	if s.Secret {
		return s.about(problem.New("no object matches the target").WithClass(problem.NoTarget))
	}
	failure := s.about(problem.New("no object matches the target %s", s.Target.Target).WithClass(problem.NoTarget))
	if near != nil {
		if others := near(s.queries[0]); len(others) > 0 {
			failure.Hints = s.matcher.NoMatch(others).Hints
		}
	}
	if s.Namespace == "" && s.matcher.Namespace != "" {
		failure = failure.Hint("it looks in the namespace %s; for another give target.namespace, -n or -A", b.Namespace)
	}
	return failure
}
