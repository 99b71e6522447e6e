package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/preview"
)

func diffCommand() *cobra.Command {
	var flags patchFlags
	var exitCode, showSecrets bool
	cmd := &cobra.Command{
		Use:   "diff -c CONFIG [FILE...]",
		Short: "Show what patch would change",
		Long: `Show what patch would change, as a unified diff. Each embedded document is
decoded and shown as a file of its own. In a Secret only the keys show.

It warns of an entry that would change the result again if it ran twice.
On a terminal the diff is in colour, unless NO_COLOR is set.`,
		Example: `  inlay diff -c inlay.yaml manifests/
  helm template demo ./chart | inlay diff -c inlay.yaml --exit-code
  inlay diff --target Secret/app --set 'data.[config.json].db.host=db.prod' --show-secrets app.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			outcome, err := flags.patchFiles(cmd, paths, engine.Options{Changes: true, CheckIdempotent: true})
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			differs, err := preview.Write(out, changesOf(outcome), preview.Options{Color: preview.UseColor(out), ShowSecrets: showSecrets})
			if err != nil {
				return err
			}
			for _, warning := range slices.Concat(outcome.Warnings, outcome.NotIdempotent) {
				cmd.PrintErrln("warning:", warning)
			}
			if differs && exitCode {
				return cmdutil.ErrDifferences
			}
			return nil
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 3 if anything would change")
	cmd.Flags().BoolVar(&showSecrets, "show-secrets", false, "show the values and comments of Secrets")
	return cmd
}

func changesOf(outcome *engine.Outcome) []preview.Change {
	changes := make([]preview.Change, len(outcome.Changes))
	for i, c := range outcome.Changes {
		changes[i] = preview.Change{Before: c.Before, After: c.After}
		if c.Document.File != manifest.Stdin {
			changes[i].File = c.Document.File
		}
		if c.Before == c.Document.Root() {
			changes[i].BeforeText = c.Document.Text
			changes[i].AfterText = c.Text
		}
	}
	return changes
}
