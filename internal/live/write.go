package live

import (
	"context"
	"errors"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Outcome is what became of one object. It holds nothing that stems from a Secret.
type Outcome struct {
	ID kube.ID
	// Fields names the fields that were written, and is empty if the object stayed as it was.
	Fields string
}

// receipt is what is known after a write.
type receipt struct {
	Outcome
	warnings problem.List
	stored   cluster.Object
	// left is what the config would still make of the stored object, or nil if nothing.
	left *tree.Node
}

// request returns the change as a merge patch, and the body of a request that
// sends it on condition that the object is still the one that was read.
func (c Change) request() (patch *tree.Node, body []byte, err error) {
	patch, err = mergePatch(c.Before, c.After)
	if err != nil {
		return nil, nil, c.about(err)
	}
	const version = "resourceVersion"
	metadata := patch.Get("metadata").Set(version, c.object.Node.Get("metadata", version))
	text, err := embedded.Render(patch.Set("metadata", metadata), embedded.JSON)
	if err != nil {
		return nil, nil, c.about(err)
	}
	return patch, []byte(text), nil
}

// send writes a change. If the object is no longer the one that was read, the
// error is cluster.ErrConflict.
func (f *finder) send(ctx context.Context, client *cluster.Client, change Change, dryRun bool) (receipt, error) {
	patch, body, err := change.request()
	if err != nil {
		return receipt{}, err
	}
	stored, warnings, err := client.Patch(ctx, change.object.Ref, body, dryRun)
	if errors.Is(err, cluster.ErrConflict) {
		return receipt{}, err
	}
	if err != nil {
		return receipt{}, change.about(err)
	}
	r := receipt{Outcome: Outcome{ID: change.id()}, stored: stored}
	if !tree.Equal(visible(stored.Node), change.Before) {
		r.Fields = problem.Plain(change.fields(patch)).Words(change.secrecy())
	}
	r.warnings = change.takeovers(stored)
	for _, warning := range warnings {
		r.warnings = append(r.warnings, change.about(problem.New("the API server warns: %s", problem.Either(warning, cluster.Withheld))))
	}
	f.noteWhatIsLeft(&r)
	return r, nil
}

// noteWhatIsLeft warns if the server has stored something other than it was sent.
func (f *finder) noteWhatIsLeft(r *receipt) {
	plan, err := f.fork().planOne(r.stored)
	// An entry that fails on its own result has had its warning.
	if err != nil || plan.Changes[0].IsEmpty() {
		return
	}
	left := plan.Changes[0]
	if patch, err := mergePatch(left.Before, left.After); err == nil {
		r.left = left.After
		r.warnings = append(r.warnings, left.about(
			problem.New("the API server stores %s otherwise than the patch has it, so the difference stays", left.fields(patch)).
				Hint("write the value as kubectl get shows it, defaults included")))
	}
}

// news remembers the problems that were reported, so that none is repeated.
type news map[string]bool

// filter returns the problems that it has not seen before.
func (n news) filter(problems problem.List) problem.List {
	var fresh problem.List
	for _, p := range problems {
		if !n[p.Error()] {
			n[p.Error()] = true
			fresh = append(fresh, p)
		}
	}
	return fresh
}
