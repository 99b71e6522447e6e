package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
)

func checkCommand() *cobra.Command {
	var flags cmdutil.ConfigFlags
	cmd := &cobra.Command{
		Use:   "check CONFIG...",
		Short: "Check configs, with no manifests",
		Long: `Compile configs, with their targets, selectors, patches and templates, and list
every fault. CONFIG is a file, or a folder of configs. A sound config prints nothing.

It reads no manifests, so it cannot tell whether an entry fits. inlay diff does that.`,
		Example: `  inlay check inlay.yaml
  inlay check configs/ overlays/*/inlay.yaml`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return cmdutil.Usagef("give a config, or a folder of configs")
			}
			flags.Configs = paths
			_, err := flags.Engine()
			return err
		},
	}
	flags.AddParams(cmd)
	return cmd
}
