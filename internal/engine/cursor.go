package engine

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
)

// takenStep is what is kept of a step until its resource is done.
type takenStep struct {
	entry   *entry
	subject subject
	outcome
	// record is filled in only for a caller that asks for steps.
	record Step
}

func (t *takenStep) describe(before, after *resource) Step {
	return Step{
		Entry: t.entry.index, Source: t.entry.Source, Input: before.at.input, ID: before.inputID,
		Before: before.Root, After: after.Root, Changed: t.changed, Secrecy: max(t.secrecy, after.secrecy()),
		Trace: t.trace, at: before.at,
	}
}

func (r *run) patchResource(at position, node *tree.Node) (*resource, []takenStep) {
	patched, steps := r.applyEntries(at, node, r.options.noShortCuts)
	if patched.flush() != nil {
		// A string stays open from entry to entry, so only writing it after each one
		// tells which is to blame.
		patched, steps = r.applyEntries(at, node, true)
	}
	return patched, steps
}

// applyEntries applies each entry that matches. One that fails leaves the resource as it was.
func (r *run) applyEntries(at position, node *tree.Node, flushEach bool) (*resource, []takenStep) {
	c := r.newCursor(at, node)
	var steps []takenStep
	for e := c.next(len(r.entries)); e != nil; e = c.next(len(r.entries)) {
		before := *c.resource
		taken := takenStep{entry: e, subject: before.subject(), outcome: r.step(e, c.resource, r.replay)}
		if flushEach && taken.failure == nil {
			taken.failure = c.resource.flush()
		}
		if r.options.AfterStep != nil && taken.failure == nil {
			taken.failure = r.options.AfterStep(taken.describe(&before, c.resource))
		}
		if taken.failure != nil {
			*c.resource = before
			taken.changed = false
		}
		if r.options.Steps {
			taken.record = taken.describe(&before, c.resource)
		}
		// A wrong name is the likelier cause, and its sign says what may have been meant.
		if taken.failure != nil && !r.options.Lenient && slices.ContainsFunc(taken.signs, sign.isAboutName) {
			taken.outcome = outcome{signs: taken.signs, secrecy: taken.secrecy, reached: true}
		}
		steps = append(steps, taken)
	}
	return c.resource, steps
}

// cursor takes one resource through the entries that match it.
type cursor struct {
	run      *run
	resource *resource
	// queue holds the entries that may still match. It was made when the resource had this identity.
	queue []*entry
	id    kube.ID
	// from is the index after that of the last entry returned.
	from int
}

func (r *run) newCursor(at position, node *tree.Node) *cursor {
	one := newResource(at, node, r.options)
	return &cursor{run: r, resource: one, queue: r.entriesFor(one, 0), id: one.ID}
}

// next returns the next entry that matches and has an index below end, or nil.
func (c *cursor) next(end int) *entry {
	if c.id != c.resource.ID {
		c.id = c.resource.ID
		c.queue = c.run.entriesFor(c.resource, c.from)
	}
	for len(c.queue) > 0 && c.queue[0].index < end {
		e := c.queue[0]
		c.queue = c.queue[1:]
		b := c.run.bindings[e.index]
		if b.matcher != nil && c.resource.matches(b.matcher) && (b.only == nil || *b.only == c.resource.at) {
			c.from = e.index + 1
			return e
		}
	}
	return nil
}
