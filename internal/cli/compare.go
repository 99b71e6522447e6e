package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/pairing"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

type compareFlags struct {
	cmdutil.ConfigFlags
	viewFlags
}

func compareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what an upgrade changes, or what it means for a config",
		Long: `Show how two renders differ, as diff shows a change: each embedded document is
decoded, and Secrets are masked. OLD and NEW are each a file, a folder, or - for
stdin. Resources pair by kind, namespace and name, without a generator's hash.
Those on one side only are listed last.

With -c it shows instead what the upgrade means for that config: the entries that
no longer fit, the values that an entry overrides and upstream has changed, and
the entries that have become needless. Both renders must be unpatched.`,
		Example: `  inlay compare old.yaml new.yaml
  helm template demo ./chart | inlay compare old.yaml - -c inlay.yaml --exit-code`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := flags.compare(cmd, args)
			if err != nil {
				return err
			}
			if err := printText(cmd, report.Text); err != nil {
				return err
			}
			for _, warning := range report.Warnings {
				cmd.PrintErrln("warning:", warning)
			}
			return flags.verdict(report.Text != "")
		},
	}
	flags.Add(cmd)
	flags.add(cmd, "exit with 3 if there is anything to show")
	return cmd
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) (*upgrade.Report, error) {
	switch {
	case len(args) != 2:
		return nil, cmdutil.Usagef("give two renders, OLD and NEW")
	case args[0] == "-" && args[1] == "-":
		return nil, cmdutil.Usagef("only one of OLD and NEW can be stdin")
	case len(f.Configs) > 0:
		return f.compareForConfig(cmd, args[0], args[1])
	case len(f.Params)+len(f.ParamFiles) > 0:
		return nil, cmdutil.Usagef("parameters are for the templates of a config, given with -c")
	}
	before, after, err := pairing.Read(args[0], args[1], cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return upgrade.Diff(before, after, f.options(cmd))
}

func (f *compareFlags) compareForConfig(cmd *cobra.Command, oldPath, newPath string) (*upgrade.Report, error) {
	e, err := f.Engine()
	if err != nil {
		return nil, err
	}
	before, err := f.readSide(cmd, oldPath, e)
	if err != nil {
		return nil, err
	}
	after, err := f.readSide(cmd, newPath, e)
	if err != nil {
		return nil, err
	}
	return upgrade.Review(e, before, after, f.options(cmd))
}

func (f *compareFlags) readSide(cmd *cobra.Command, path string, e *engine.Engine) (*pairing.Side, error) {
	files, err := readManifests(cmd, []string{path}, &f.ConfigFlags, e)
	if err != nil {
		return nil, err
	}
	return pairing.NewSide(files)
}
