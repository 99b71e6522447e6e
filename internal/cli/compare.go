package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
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
			return flags.finish(cmd, out, warnings)
		},
	}
	flags.Add(cmd)
	flags.add(cmd, "exit with 3 if there is anything to show")
	flags.addSwitch(cmd)
	return cmd
}

func (f *compareFlags) compare(cmd *cobra.Command, args []string) (out preview.Output, warnings problem.List, err error) {
	if err := checkRenders(args); err != nil {
		return out, nil, err
	}
	if len(f.Configs) == 0 && len(f.Params)+len(f.ParamFiles) > 0 {
		return out, nil, cmdutil.Usagef("parameters are for the templates of a config, given with -c")
	}
	options, err := f.options(cmd)
	if err != nil {
		return out, nil, err
	}
	if len(f.Configs) > 0 {
		before, after, err := readUpgrade(cmd, args, &f.ConfigFlags, &f.kustomizeFlags)
		if err != nil {
			return out, nil, err
		}
		return upgrade.Review(before, after, options)
	}
	var sides [2]*delta.Side
	for i, path := range args {
		files, err := f.readSide(cmd, path, nil)
		if err == nil {
			sides[i], err = delta.NewSide(files)
		}
		if err != nil {
			return out, nil, err
		}
	}
	return preview.Renders(sides[0], sides[1], options)
}

// checkRenders returns a usage error unless the arguments are two renders.
func checkRenders(args []string) error {
	switch {
	case len(args) != 2:
		return cmdutil.Usagef("give two renders, OLD and NEW")
	case args[0] == "-" && args[1] == "-":
		return cmdutil.Usagef("only one of OLD and NEW can be stdin")
	}
	return nil
}

// readUpgrade reads the configs and the two renders. Under -k the entries of each side
// get the parameters that its build gives them, and the command's own win over those.
func readUpgrade(cmd *cobra.Command, args []string, configs *cmdutil.ConfigFlags, k *kustomizeFlags) (before, after upgrade.Input, err error) {
	if err := configs.CheckParams(); err != nil {
		return before, after, err
	}
	entries, err := configs.Entries()
	if err != nil || !k.isOn {
		// A template in a target may need the parameters of the build.
		if _, err := engine.Compile(entries, err); err != nil {
			return before, after, err
		}
	}
	read := func(path string) (upgrade.Input, error) {
		input := upgrade.Input{Entries: slices.Clone(entries)}
		stage, files, err := k.readStage(cmd, path, configs.Configs)
		if err == nil && stage != nil {
			files = []manifest.File{stage.Input}
			err = cmp.Or(stage.Params.Apply(input.Entries), configs.Override(input.Entries))
		}
		if err != nil {
			return input, err
		}
		e, err := engine.Compile(input.Entries, nil)
		if err == nil {
			files, err = onlyManifests(files, configs, e)
		}
		if err == nil {
			input.Side, err = delta.NewSide(files)
		}
		return input, err
	}
	if before, err = read(args[0]); err == nil {
		after, err = read(args[1])
	}
	return before, after, err
}
