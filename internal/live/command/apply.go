package command

import (
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/problem"
)

func applyCommand(connection *genericclioptions.ConfigFlags) *cobra.Command {
	flags := commonFlags{connection: connection}
	var dryRun string
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "apply -c CONFIG",
		Short: "Patch the objects once",
		Long: `Work out every change, and write only if all entries fit, a second run would
change nothing, and the API server finds each result valid. Only the changed
fields are sent, on condition that the object is still the one that was read.
If it is not, it is read again, and the changes are worked out anew.

It never creates, renames or deletes an object.`,
		Example: `  kubectl inlay apply -c inlay.yaml
  kubectl inlay apply -c inlay.yaml --dry-run=server
  kubectl inlay apply -c inlay.yaml -n kube-system --param account=111122223333 --wait 5m`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			suffix, ok := map[string]string{"none": "", "server": " (server dry run)"}[dryRun]
			if !ok {
				return cmdutil.Usagef("--dry-run takes server or none; to see the changes without sending them, use diff")
			}
			if err := checkWait(wait); err != nil {
				return err
			}
			config, client, err := flags.open()
			if err != nil {
				return err
			}
			survey, err := config.Survey(cmd.Context(), client, wait, func(absent problem.List) {
				for _, p := range absent {
					cmd.PrintErrf("waiting up to %s: %s: %s\n", wait, p.Source, p.Words(p.Cause))
				}
			})
			if err != nil {
				return err
			}
			return survey.Write(cmd.Context(), dryRun == "server", applyReport{cmd, suffix})
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&dryRun, "dry-run", "none", "with `server`, the API server checks each write and stores none")
	cmd.Flags().DurationVar(&wait, "wait", 0, "how long to wait for a target, its kind or what lookup reads to exist, such as 5m")
	return cmd
}

func checkWait(wait time.Duration) error {
	if wait < 0 {
		return cmdutil.Usagef("--wait cannot be negative")
	}
	return nil
}
