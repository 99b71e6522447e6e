package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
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
			e, outputs, err := flags.run(cmd, paths)
			if err != nil {
				return err
			}
			changes, err := changesIn(outputs)
			if err != nil || len(changes) == 0 {
				return err
			}
			patched, err := e.Patched(outputs)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			differs, err := preview.Write(out, changes, preview.Options{Color: preview.UseColor(out), ShowSecrets: showSecrets})
			if err != nil {
				return err
			}
			for _, warning := range e.Again(patched, engine.Options{}).Changes {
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

// changesIn reads the documents whose text has changed, and only those.
func changesIn(outputs []manifest.Output) ([]preview.Change, error) {
	var changes []preview.Change
	for _, output := range outputs {
		for i, part := range output.Parts {
			if part.Text == output.Texts[i] {
				continue
			}
			before, err := part.Open()
			if err != nil {
				return nil, err
			}
			part.Text = output.Texts[i]
			after, err := part.Open()
			if err != nil {
				return nil, err
			}
			changes = append(changes, pairResources(before, after)...)
		}
	}
	return changes, nil
}

// pairResources relies on patches to add no resource and to keep their order.
func pairResources(before, after *manifest.Document) []preview.Change {
	changes, left := make([]preview.Change, len(before.Resources)), after.Resources
	for i, resource := range before.Resources {
		change := &changes[i]
		if change.Before = resource; before.File != manifest.Stdin {
			change.File = before.File
		}
		if len(left) > 0 {
			id, _ := kube.Identify(resource)
			if next, _ := kube.Identify(left[0]); next == id || len(left) == len(changes)-i {
				change.After, left = left[0], left[1:]
			}
		}
		if resource == before.Root() {
			change.BeforeText, change.AfterText = before.Text, after.Text
		}
	}
	return changes
}
