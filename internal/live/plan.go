package live

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Change is what the config does to one object.
type Change struct {
	cluster.Object
	// Before and After are without the fields that the server owns.
	Before, After *tree.Node
	// patch leads from Before to After, and is empty if they are equal.
	patch *tree.Node
	// secret keeps values out of messages about the change.
	secret bool
}

// IsEmpty reports whether there is nothing to send.
func (c Change) IsEmpty() bool { return c.patch.Len() == 0 }

func (c Change) about(err error) *problem.Error {
	return problem.About(err, problem.Resource(c.ID()), problem.SecretIf(c.secret))
}

// Plan is what the config does to some objects.
type Plan struct {
	Changes []Change
	// Unsettled tells of the entries that a second run would apply again. Such a plan is not written.
	Unsettled problem.List
	Warnings  problem.List
}

func nodesOf(objects []cluster.Object) []*tree.Node {
	nodes := make([]*tree.Node, len(objects))
	for i, object := range objects {
		nodes[i] = object.Node
	}
	return nodes
}

// plan runs the engine. Partial means that the objects are only some of the targets.
func (f *finder) plan(objects []cluster.Object, partial bool) (*Plan, error) {
	options := f.options()
	options.Partial = partial
	options.CheckIdempotent = true
	options.AfterStep = func(step engine.Step) error { return checkWritable(step.Before, step.After) }
	outcome, err := f.Engine.Apply(nodesOf(objects), options)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Unsettled: outcome.NotIdempotent, Warnings: outcome.Warnings}
	for i, object := range objects {
		c := Change{Object: object, Before: visible(object.Node), secret: f.secret || object.ID().IsSecret()}
		c.After = asStored(object.ID(), c.Before, visible(outcome.Resources[i]))
		c.patch = mergePatch(c.Before, c.After)
		plan.Changes = append(plan.Changes, c)
	}
	for _, failure := range outcome.FailsAgain {
		if failure.Class == problem.NoTarget {
			failure = problem.New("after this run the target will match nothing").In(failure.Source).
				Hint("options.allowNoTarget lets the entry run again")
		} else {
			failure = failure.Hint("if it removes something, options.allowMissing lets it run again")
		}
		plan.Warnings = append(plan.Warnings, failure)
	}
	return plan, nil
}

// planOne plans an object alone, and fails unless that can be written.
func (f *finder) planOne(object cluster.Object) (Change, problem.List, error) {
	// A target that lookup reads is planned along, since it is read as patched.
	objects := []cluster.Object{object}
	for {
		plan, err := f.plan(objects, true)
		if more := f.readTargets(objects); len(more) > 0 {
			objects = append(objects, more...)
			continue
		}
		if err == nil {
			err = f.misses(objects)
		}
		if err == nil {
			err = plan.Unsettled.Err()
		}
		if err != nil {
			return Change{}, nil, err
		}
		return plan.Changes[0], plan.Warnings, nil
	}
}

// readTargets returns the targets that lookup has read and that are not among the objects.
func (f *finder) readTargets(objects []cluster.Object) []cluster.Object {
	var more []cluster.Object
	for ref, node := range f.nodes {
		if f.isTarget(node) && !slices.ContainsFunc(objects, func(o cluster.Object) bool { return o.Ref == ref }) {
			more = append(more, cluster.Object{Ref: ref, Node: node})
		}
	}
	return more
}

// misses returns the selectors that find nothing in the first object, if it is
// their entry's only target. A partial plan passes over those.
func (f *finder) misses(objects []cluster.Object) error {
	var sources []string
	for _, s := range f.scopes {
		if s.isOne() && s.queries[0].Ref == objects[0].Ref {
			sources = append(sources, s.Source)
		}
	}
	if sources == nil {
		return nil
	}
	_, err := f.Engine.Apply(nodesOf(objects), f.options())
	return slices.DeleteFunc(problem.All(err), func(failure *problem.Error) bool {
		return failure.Class == problem.NoTarget || !slices.Contains(sources, failure.Source)
	}).Err()
}
