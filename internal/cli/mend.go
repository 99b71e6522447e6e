package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/mend"
	"github.com/inlay-krm/inlay/internal/preview"
)

type mendFlags struct {
	cmdutil.ConfigFlags
	kustomizeFlags
	inPlace, showSecrets bool
}

func mendCommand() *cobra.Command {
	var flags mendFlags
	cmd := &cobra.Command{
		Use:   "mend -c CONFIG OLD NEW",
		Short: "Make a config follow what upstream has renamed or moved",
		Long: `Change a config so that it does to the render NEW what it did to OLD. Each is a
file, a folder, or - for stdin, and both must be unpatched. With -k each folder
is built as a kustomization, up to the config.

Only names change: a target, a selector, a key, an item's identity, an index or
a flag. Each change has a line on stderr with its evidence. Where a lost place
has no clear successor, the entry is left as it is and the candidates are listed.

It prints the diff, or with -i changes the config and its patch files. It exits
with 0 if every entry now fits, and with 3 if any is left.`,
		Example: `  inlay mend -c inlay.yaml old.yaml new.yaml
  helm template demo ./chart | inlay mend -c inlay.yaml -i old.yaml -
  inlay mend -c prod/inlay.yaml -i -k ../before/prod prod`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE:              flags.run,
	}
	flags.Add(cmd)
	flags.addSwitch(cmd)
	cmd.Flags().BoolVarP(&flags.inPlace, "in-place", "i", false, "change the config and its patch files, and print no diff")
	cmd.Flags().BoolVar(&flags.showSecrets, "show-secrets", false, "show in the diff the values that the config has for Secrets")
	return cmd
}

func (f *mendFlags) run(cmd *cobra.Command, args []string) error {
	if len(f.Configs) == 0 {
		return cmdutil.Usagef("give a config with -c")
	}
	if err := checkRenders(args); err != nil {
		return err
	}
	if f.inPlace {
		defer lock(cmd, f.Configs)()
	}
	before, after, err := readUpgrade(cmd, args, &f.ConfigFlags, &f.kustomizeFlags)
	if err != nil {
		return err
	}
	result, err := mend.Mend(before, after)
	if err != nil {
		return err
	}
	if err := f.deliver(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	for _, line := range result.Changes {
		cmd.PrintErrln(line)
	}
	if result.Unmended == 0 {
		return nil
	}
	cmd.PrintErrln(result.Left)
	cmd.PrintErrln(fmt.Sprintf("entries mended: %d, left for you: %d", result.Mended, result.Unmended))
	return cmdutil.ErrDifferences
}

// deliver writes the mended files, or prints their diff.
func (f *mendFlags) deliver(out io.Writer, result *mend.Result) error {
	if f.inPlace {
		return result.Write()
	}
	diff, err := result.Diff(preview.Options{Color: preview.UseColor(out), ShowSecrets: f.showSecrets}, result.IsSecret)
	if err != nil {
		return err
	}
	return preview.Output{Text: diff}.Print(out)
}
