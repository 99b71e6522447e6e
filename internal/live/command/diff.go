package command

import (
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/preview"
)

func diffCommand(connection *genericclioptions.ConfigFlags) *cobra.Command {
	flags := commonFlags{connection: connection}
	var exitCode, showSecrets bool
	cmd := &cobra.Command{
		Use:   "diff -c CONFIG",
		Short: "Show what apply would change",
		Long: `Show what apply would change as a unified diff, with each embedded document
decoded and as a file of its own. It changes nothing in the cluster. For an
object that is applied server-side it sends the patch as a dry run, to learn
whether the owner's next apply would conflict.`,
		Example: `  kubectl inlay diff -c inlay.yaml
  kubectl inlay diff -c inlay.yaml -A --exit-code`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, client, err := flags.open()
			if err != nil {
				return err
			}
			survey, err := config.Survey(cmd.Context(), client, 0, nil)
			if err != nil {
				return err
			}
			var changes []preview.Change
			warnings := slices.Concat(survey.Refusals, survey.Warnings, survey.Takeovers(cmd.Context()))
			for _, change := range survey.Changes {
				if !change.IsEmpty() {
					changes = append(changes, preview.Change{Before: change.Before, After: change.After})
				}
			}
			out := cmd.OutOrStdout()
			differs, err := preview.Write(out, changes, preview.Options{Color: preview.UseColor(out), ShowSecrets: showSecrets})
			if err != nil {
				return err
			}
			warnings.Warn(cmd.ErrOrStderr())
			if differs && exitCode {
				return cmdutil.ErrDifferences
			}
			return nil
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 3 if anything would change")
	cmd.Flags().BoolVar(&showSecrets, "show-secrets", false, "show the values and comments in Secrets, and in the targets of entries that read one")
	return cmd
}
