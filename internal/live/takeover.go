package live

import (
	"context"
	"strconv"

	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Takeovers returns the warnings about field managers that Write would give. It
// sends the change of each object that is applied server-side as a dry run.
func (s *Survey) Takeovers(ctx context.Context) problem.List {
	var warnings problem.List
	for _, change := range s.Changes {
		if change.IsEmpty() || !change.object.IsApplied() {
			continue
		}
		var stored cluster.Object
		_, body, err := change.request()
		if err == nil {
			stored, _, err = s.client.Patch(ctx, change.object.Ref, body, true)
		}
		if err != nil {
			warnings = append(warnings, change.about(err).
				Hint("the patch was sent as a dry run, to learn whether it takes a field from a manager that applies server-side"))
			continue
		}
		warnings = append(warnings, change.takeovers(stored)...)
	}
	return warnings
}

// takeovers warns of each manager that applies server-side and has lost a field
// to the change. Stored is the server's answer to the change.
func (c Change) takeovers(stored cluster.Object) problem.List {
	takeovers, err := cluster.Takeovers(c.object, stored)
	if err != nil {
		return problem.List{c.about(problem.New("cannot read the object's managedFields: %s", err.Error()))}
	}
	var warnings problem.List
	for _, taken := range takeovers {
		warning := problem.New("the patch takes %s from the field manager %s, which applies server-side",
			c.name(taken.Fields), problem.Fixed(strconv.Quote(taken.Manager)))
		if taken.Manager == "helm" {
			warning = warning.Hint("the release's next upgrade will fail with a conflict").
				Hint("to avoid that, run inlay install helm, and give helm upgrade: --post-renderer inlay --post-renderer-args --config=CONFIG").
				Hint("or upgrade with --force-conflicts, and then patch again")
		} else {
			warning = warning.Hint("its next apply will fail with a conflict, or undo the patch if it is forced").
				Hint("patch its manifests with inlay instead, or apply them with --force-conflicts and then patch again")
		}
		warnings = append(warnings, c.about(warning))
	}
	return warnings
}
