// Package export turns what a config does to some resources into patches for
// stock kustomize, for the hosts that run no plugin.
//
// [Patches] gives each changed resource a JSON 6902 patch: the operations of
// package delta, after tests of all that they rest on. kustomize passes over a
// target that matches nothing, so a second patch fails if the resource is missing.
// A third puts back the lists, which must be out of the second one's way.
// The tests and operations are applied to their resource before they are handed out.
//
// A [Holder] is a user's file with a list of patches. It knows those of an
// earlier export by the comment that starts their text.
package export

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/view"
)

// Export is a list of patches, each a mapping as kustomize reads it.
type Export struct {
	Patches  []*tree.Node
	Warnings problem.List
}

// Options adjust an export.
type Options struct {
	// ShowSecrets lets the patches change Secrets, and hold values that came from one.
	ShowSecrets bool
}

// Patches runs a config on the files, and returns the patches that do the same.
func Patches(e *engine.Engine, files []manifest.File, options Options) (*Export, error) {
	report, err := e.PatchFiles(files, engine.Options{Changes: true})
	if err != nil {
		return nil, err
	}
	others, err := indexResources(report.Files, report.Changes)
	if err != nil {
		return nil, err
	}
	lists := make([][]*tree.Node, len(report.Changes))
	errs := make([]error, len(report.Changes))
	x := &exporter{Options: options, others: others}
	parallel.For(len(report.Changes), func(i int) { lists[i], errs[i] = x.patchesOf(report.Changes[i]) })

	export := &Export{Warnings: report.Warnings}
	var deletions, edits []*tree.Node
	var problems problem.List
	for i, change := range report.Changes {
		switch {
		case errs[i] != nil:
			problems = append(problems, about(errs[i], change))
		case change.After == nil:
			deletions = append(deletions, lists[i]...)
		default:
			edits = append(edits, lists[i]...)
		}
		if id, _ := kube.Identify(change.Before); delta.WithoutHash(id) != id.Name && !kube.GetsHash(change.Before) {
			export.Warnings = append(export.Warnings, about(problem.New("the name seems to end in a generator's hash, which a patch does not see").
				Hint("if the build generates this resource, export with -k"), change))
		}
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	// Deletions go first, since another resource may take the name.
	export.Patches = slices.Concat(deletions, edits)
	if len(export.Patches) == 0 {
		return nil, problem.New("no entry changes the input, so there is nothing to export").
			Hint("give the resources as upstream has them, before Inlay or an earlier export has patched them")
	}
	return export, nil
}

// Text returns the list under the key patches, to paste into a file, and any warning about its size.
func (x *Export) Text() (string, problem.List) {
	list := tree.NewList(x.Patches...)
	return "patches:\n" + blockText(list), sizeWarning(list)
}

func about(err error, change engine.Change) *problem.Error {
	id, _ := kube.Identify(change.Before)
	failure := problem.About(err, problem.Resource(id), change.Secrecy)
	if len(change.Entries) == 0 {
		return failure
	}
	return failure.In(change.Entries[0])
}

// exporter is what the resources of one export share.
type exporter struct {
	Options
	prover
	others index
}

// patchesOf returns the patches for one resource.
func (x *exporter) patchesOf(change engine.Change) ([]*tree.Node, error) {
	r := resourceOf(change.Before, change.After)
	if err := r.checkNamed(); err != nil {
		return nil, err
	}
	if change.After == nil {
		return []*tree.Node{deletion(r.before)}, x.others.checkUnique(r, r.before)
	}
	before, after, err := versions(change)
	if err != nil {
		return nil, err
	}
	root := view.Raw(before)
	operations := delta.Compare(root, view.Raw(after)).Operations()
	if len(operations) == 0 {
		return nil, nil
	}
	guards := guardsOf(operations)
	if !x.ShowSecrets {
		if err := checkPublic(r, operations, guards); err != nil {
			return nil, err
		}
	}
	target, err := x.others.targetOf(r)
	if err != nil {
		return nil, err
	}

	probe := probeOf(r.after, root, operations)
	shelter := shelterOf(after, probe.fields())
	edits := editsOf(operations)
	first := patchText("", slices.Concat(guards.steps(r.before), shelter.copies, edits, shelter.setAside))
	patches := []*tree.Node{targeted(target, first), presence(r.after, probe)}
	if len(shelter.putBack) > 0 {
		const purpose = "It puts back the lists, which the patch above would have merged."
		patches = append(patches, targeted(target, patchText(purpose, slices.Concat(probe.guards("").steps(r.before), shelter.putBack))))
	}
	return patches, x.prove(guards, edits, before, after)
}

func editsOf(operations []delta.Operation) []step {
	steps := make([]step, len(operations))
	for i, operation := range operations {
		steps[i] = step{op: operation.Op, path: operation.Path, value: operation.New.Stored()}
	}
	return steps
}

// checkPublic refuses a patch that changes a Secret, or that would quote a value from one.
func checkPublic(r resource, operations []delta.Operation, guards guards) error {
	const advice = "an export is plain text; pass --show-secrets if the file that gets it may hold secrets"
	if r.before.IsSecret() || r.after.IsSecret() {
		return problem.New("the patch would change a Secret").Hint(advice)
	}
	var quoted []*view.Node
	for _, operation := range operations {
		quoted = append(quoted, operation.New)
	}
	for _, g := range guards {
		quoted = append(quoted, g.value)
	}
	for _, value := range quoted {
		if value != nil && value.SecrecyWithin() > tree.Public {
			return problem.New("the patch would hold a value from a Secret").Under(value.Path().Text()).Hint(advice)
		}
	}
	return nil
}
