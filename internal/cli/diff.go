package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parsed"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

type diffFlags struct {
	patchFlags
	showFlags
	kustomizeFlags
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff {-c CONFIG [FILE...] | -k DIR}",
		Short: "Show what patch would change",
		Long: `Show what patch would change, as a unified diff. Each embedded document is
decoded and shown as a file of its own. In a Secret only the keys show, and a
value that came from one is masked wherever it lands.

It fails where patch would. It warns of an entry that would change the result
again if it ran twice, as a replace can.

With -k it builds a kustomization with the kustomize or kubectl on PATH, and
shows what each Inlay config in it changes, at the point where it runs.

On a terminal the diff is in colour, unless NO_COLOR is set.`,
		Example: `  inlay diff -c inlay.yaml manifests/
  helm template demo ./chart | inlay diff -c inlay.yaml --exit-code
  inlay diff -c configs/ --stat manifests/
  inlay diff -k overlays/prod --enable-exec
  inlay diff --target Secret/app --set 'data.[config.json].db.host=db.prod' --show-secrets app.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			options.Parsed = &parsed.Documents{}
			changes, warnings, err := flags.changes(cmd, paths, options.Parsed)
			if err != nil {
				return err
			}
			out, moreWarnings, err := preview.Show(changes, options)
			if err != nil {
				return err
			}
			return flags.finish(cmd, out, append(warnings, moreWarnings...))
		},
	}
	flags.patchFlags.add(cmd)
	flags.showFlags.add(cmd, "exit with 3 if anything would change")
	flags.addFolder(cmd, "in place of a config and files: the `folder` of a kustomization")
	return cmd
}

func (f *diffFlags) changes(cmd *cobra.Command, paths []string, documents *parsed.Documents) ([]preview.Change, problem.List, error) {
	build, err := f.folder(cmd, paths)
	if err != nil {
		return nil, nil, err
	}
	if build == nil {
		return f.changesInFiles(cmd, paths, documents)
	}
	for _, name := range []string{"config", "param", "params", "target", "into", "format", "patch", "set"} {
		if cmd.Flags().Changed(name) {
			return nil, nil, cmdutil.Usagef("--%s does not go with -k, where the kustomization gives the configs and their parameters", name)
		}
	}
	changes, err := build.Diff()
	return changes, nil, err
}

func (f *diffFlags) changesInFiles(cmd *cobra.Command, paths []string, documents *parsed.Documents) ([]preview.Change, problem.List, error) {
	report, err := f.patchFiles(cmd, paths, engine.Options{Changes: true, CheckIdempotent: true, Parsed: documents})
	if err != nil {
		return nil, nil, err
	}
	var changes []preview.Change
	for _, c := range report.Changes {
		change := preview.Change{Before: c.Before, After: c.After}
		if c.Document.File != manifest.Stdin {
			change.File = c.Document.File
		}
		// An item of a List has no text of its own.
		if c.Before == c.Document.Root() {
			change.Document = c.Document
			change.AfterText = c.Text
		}
		changes = append(changes, change)
	}
	return changes, slices.Concat(report.Warnings, report.NotIdempotent), nil
}
