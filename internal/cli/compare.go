package cli

import (
	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

type compareFlags struct {
	cmdutil.ConfigFlags
	showFlags
	kustomizeFlags
}

func compareCommand() *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what an upgrade changes, or what it means for a config",
		Long: `Show how two renders differ, as diff shows a change: each embedded document is
decoded, and Secrets are masked. OLD and NEW are each a file, a folder, or - for
stdin. Resources pair by kind, namespace and name, without a generator's hash.
Those on one side only are listed last. With -k each folder is built as a
kustomization.

With -c it shows instead what the upgrade means for that config: the entries that
no longer fit, the places that an entry no longer reaches, the values that an
entry overrides and upstream has changed, and the entries that have become
needless. Both renders must be unpatched.`,
		Example: `  inlay compare old.yaml new.yaml
  inlay compare old.yaml new.yaml --ignore '**.labels.[helm.sh/chart]' --stat
  inlay compare -k overlays/staging overlays/prod -o json
  helm template demo ./chart | inlay compare old.yaml - -c inlay.yaml --exit-code`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, args []string) error {
			out, warnings, err := flags.compare(cmd, args)
			if err != nil {
				return err
			}
			if err := out.Print(cmd.OutOrStdout()); err != nil {
				return err
			}
			warnings.Warn(cmd.ErrOrStderr())
			return flags.verdict(out.Differs)
		},
	}
	flags.Add(cmd)
	flags.add(cmd, "exit with 3 if there is anything to show")
	flags.addSwitch(cmd)
	return cmd
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) (out preview.Output, warnings problem.List, err error) {
	switch {
	case len(args) != 2:
		return out, nil, cmdutil.Usagef("give two renders, OLD and NEW")
	case args[0] == "-" && args[1] == "-":
		return out, nil, cmdutil.Usagef("only one of OLD and NEW can be stdin")
	case len(f.Configs) == 0 && len(f.Params)+len(f.ParamFiles) > 0:
		return out, nil, cmdutil.Usagef("parameters are for the templates of a config, given with -c")
	}
	options, err := f.options(cmd)
	if err != nil {
		return out, nil, err
	}
	var e *engine.Engine
	if len(f.Configs) > 0 {
		if e, err = f.Engine(); err != nil {
			return out, nil, err
		}
	}
	var sides [2]*delta.Side
	for i, path := range args {
		if sides[i], err = f.side(cmd, path, e); err != nil {
			return out, nil, err
		}
	}
	if e == nil {
		return preview.Renders(sides[0], sides[1], options)
	}
	report, err := upgrade.Review(e, sides[0], sides[1], options)
	if err != nil {
		return out, nil, err
	}
	return preview.Output{Text: report.Text, Differs: report.Text != ""}, report.Warnings, nil
}

// side reads one render. The engine is nil without -c.
func (f *compareFlags) side(cmd *cobra.Command, path string, e *engine.Engine) (*delta.Side, error) {
	files, err := f.readSide(cmd, path, f.Configs)
	if err == nil && e != nil {
		files, err = onlyManifests(files, &f.ConfigFlags, e)
	}
	if err != nil {
		return nil, err
	}
	return delta.NewSide(files)
}
