package live

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/view"
)

// Change is what the config does to one object.
type Change struct {
	object cluster.Object
	// Before and After are without the fields that the server owns. What may
	// stem from a Secret is marked in both.
	Before, After *tree.Node
}

// IsEmpty reports whether there is nothing to send.
func (c Change) IsEmpty() bool { return tree.Equal(c.Before, c.After) }

// id names the object in a message.
func (c Change) id() kube.ID { return kube.Shown(c.object.ID(), c.Before) }

// secrecy returns how much a message about the change must hide.
func (c Change) secrecy() tree.Secrecy {
	carriesSecret := view.CarriesSecret(c.Before) || view.CarriesSecret(c.After)
	return max(c.After.SecrecyWithin(), problem.SecretIf(carriesSecret))
}

func (c Change) about(err error) *problem.Error {
	return problem.About(err, problem.Resource(c.id()), c.secrecy())
}

// Plan is what the config does to some objects.
type Plan struct {
	// Changes has one for each object, in their order.
	Changes []Change
	// Refusals say why the plan cannot be written: an entry is not idempotent, or
	// an object is immutable. Its changes can still be shown.
	Refusals problem.List
	Warnings problem.List
	// failsAgain means that an entry would fail on its own result, as one of the warnings says.
	failsAgain bool
	// misses are what would be wrong if the objects of a partial plan were all the targets.
	misses problem.List
}

// result is what one run of the engine has found. Its problems hide all that they must.
type result struct {
	*engine.Report
	// inputs are the objects with their marks.
	inputs   []*tree.Node
	failures problem.List
	// absences tell of the targets that are not there, and misses of all else that
	// is wrong only if the objects are all the targets.
	absences, misses problem.List
}

// run applies the config to the objects. Partial means that they are only some of the targets.
func (f *finder) run(objects []cluster.Object, partial bool) result {
	secrets := f.findSecrets(objects)
	options := f.options()
	options.Partial = partial
	options.CheckIdempotent = true
	options.AfterStep = func(step engine.Step) error {
		// Only the run shows that a value became a key, or came from a Secret inside another
		// object. No lock is needed, since the steps on one object come one after another.
		secrets.levels[step.Input] = max(secrets.levels[step.Input], step.Secrecy)
		return checkWritable(step.Before, step.After)
	}
	report, err := f.Engine.Apply(secrets.marked(), options)
	secrets.spread()
	r := result{Report: cmp.Or(report, &engine.Report{}), inputs: secrets.marked(), failures: problem.All(err)}
	for _, entry := range r.Entries {
		for _, miss := range entry.Misses {
			if miss.Resource == (problem.Resource{}) {
				r.absences = append(r.absences, miss)
			} else {
				r.misses = append(r.misses, miss)
			}
		}
	}
	for _, problems := range []problem.List{r.failures, r.absences, r.misses, r.Warnings, r.NotIdempotent, r.FailsAgain} {
		secrets.mask(problems)
	}
	if err != nil {
		r.failures = append(r.failures, f.unreadDefinitions...)
	}
	return r
}

// plan works out the changes. Partial means that the objects are only some of the targets.
func (f *finder) plan(objects []cluster.Object, partial bool) (*Plan, error) {
	r := f.run(objects, partial)
	if len(r.failures) > 0 {
		return nil, r.failures
	}
	plan := &Plan{Refusals: r.NotIdempotent, Warnings: r.Warnings, failsAgain: len(r.FailsAgain) > 0, misses: r.misses}
	for i, object := range objects {
		before := visible(r.inputs[i])
		after := asStored(object.ID(), before, visible(r.Resources[i]))
		change := Change{object, before, withMarksOf(before, after)}
		if err := checkText(before, after); err != nil {
			return nil, change.about(err)
		}
		if err := checkMutable(object.ID(), before, after); err != nil {
			plan.Refusals = append(plan.Refusals, change.about(err))
		}
		plan.Changes = append(plan.Changes, change)
	}
	for _, failure := range r.FailsAgain {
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

// planOne plans an object without the other targets, and fails unless that can
// be written. Its change is the plan's first. The others are of the targets that
// lookup reads, which it must see as patched.
func (f *finder) planOne(object cluster.Object) (*Plan, error) {
	objects := []cluster.Object{object}
	for {
		plan, err := f.plan(objects, true)
		if more := f.readTargets(objects); len(more) > 0 {
			objects = append(objects, more...)
			continue
		}
		if err != nil {
			return nil, err
		}
		return plan, plan.Refusals.Err()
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

// misfitsAlone returns the entries' errors if an object were their only target,
// beside those that lookup has read.
func (f *finder) misfitsAlone(object cluster.Object) problem.List {
	objects := []cluster.Object{object}
	r := f.run(append(objects, f.readTargets(objects)...), true)
	return slices.Concat(r.failures, r.misses)
}

// isAbsence reports whether a problem says that an entry has no target.
func isAbsence(p *problem.Error) bool {
	return p.Class == problem.NoTarget && p.Resource == (problem.Resource{})
}

// hasEntry reports whether one of the problems is about the entry at source.
func hasEntry(problems problem.List, source string) bool {
	return slices.ContainsFunc(problems, func(p *problem.Error) bool { return p.Source == source })
}

// withoutEntriesOf returns the problems of the entries that have none in known.
func withoutEntriesOf(problems, known problem.List) problem.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p *problem.Error) bool { return hasEntry(known, p.Source) })
}
