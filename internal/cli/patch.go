package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
)

func patchCommand() *cobra.Command {
	var flags patchFlags
	var inPlace bool
	cmd := &cobra.Command{
		Use:   "patch -c CONFIG [FILE...]",
		Short: "Patch manifests, to stdout or in place",
		Long: `Patch manifests and print them, or with -i change the files.

FILE is a YAML or JSON file, a folder of them, or - for stdin, which is the
default. If any entry does not fit, nothing is printed and no file changes.

With -i, runs on the same folder take turns, and a file that another program
changed after it was read is not overwritten.`,
		Example: `  helm template demo ./chart | inlay patch -c inlay.yaml
  inlay patch -c base.yaml -c prod.yaml --param branch=pr-7 -i manifests/
  inlay patch --target ConfigMap/app --set 'data.[app.yaml].server.port=9090' app.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if inPlace && (len(paths) == 0 || slices.Contains(paths, "-")) {
				return cmdutil.Usagef("-i needs files or folders, and cannot change stdin")
			}
			if inPlace {
				defer lock(cmd, paths)()
			}
			report, err := flags.patchFiles(cmd, paths, engine.Options{InPlace: inPlace})
			if err != nil {
				return err
			}
			report.Warnings.Warn(cmd.ErrOrStderr())
			if inPlace {
				return manifest.WriteInPlace(report.Files)
			}
			return manifest.Print(cmd.OutOrStdout(), report.Files)
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVarP(&inPlace, "in-place", "i", false, "change the files, and print nothing")
	return cmd
}

// lock waits for other runs with -i, and says so if that takes long.
func lock(cmd *cobra.Command, paths []string) (unlock func()) {
	notice := time.AfterFunc(5*time.Second, func() {
		cmd.PrintErrln("waiting for another program that has locked a folder of these files")
	})
	defer notice.Stop()
	return manifest.Lock(paths)
}
