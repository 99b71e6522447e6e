package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/derive"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

type deriveFlags struct {
	derive.Options
	patchType, target, into string
}

func deriveCommand() *cobra.Command {
	var f deriveFlags
	cmd := &cobra.Command{
		Use:   "derive UPSTREAM FORK",
		Short: "Print the config that turns upstream into your fork of it",
		Long: `Print the config that turns upstream's resources into your fork of them. Each
side is a file, a folder, or - for stdin. Resources pair by kind, namespace and
name, without a generator's hash.

The config is applied and compared with the fork before it is printed.
Differences in comments and layout alone are not carried over.`,
		Example: `  inlay derive upstream.yaml fork.yaml > inlay.yaml
  helm template demo ./chart | inlay derive --expect - my-manifests/
  inlay derive --target ConfigMap/prometheus --into 'data.[prometheus.yml]' upstream.yaml prometheus.yml`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := f.run(cmd, paths[0], paths[1])
			if err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				cmd.PrintErrln("warning:", warning)
			}
			return printText(cmd, result.Config)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Expect, "expect", false, "add an expect for each value that the config overrides")
	flags.StringVar(&f.patchType, "type", "", "`merge` writes only plain RFC 7396 patches")
	flags.StringVar(&f.target, "target", "", "if FORK is a bare file: the resource that holds it, as `KIND/NAME`")
	flags.StringVar(&f.into, "into", "", "if FORK is a bare file: the `selector` of the string that holds it")
	flags.BoolVar(&f.ShowSecrets, "show-secrets", false, "let the config hold the values of Secrets")
	cmdutil.CompleteFlag(cmd, "type", "merge")
	cmdutil.CompleteFlag(cmd, "target", commonKinds()...)
	cmdutil.CompleteFlag[string](cmd, "into")
	return cmd
}

func (f *deriveFlags) run(cmd *cobra.Command, upstreamPath, forkPath string) (*derive.Result, error) {
	given := cmd.Flags().Changed
	f.Merge = f.patchType == "merge"
	switch {
	case given("type") && !f.Merge:
		return nil, cmdutil.Usagef("--type can only be merge")
	case given("target") != given("into"):
		return nil, cmdutil.Usagef("--target and --into go together")
	case upstreamPath == "-" && forkPath == "-":
		return nil, cmdutil.Usagef("only one of UPSTREAM and FORK can be stdin")
	case given("target"):
		return f.fromFile(cmd, upstreamPath, forkPath)
	}
	upstream, fork, err := delta.Read(upstreamPath, forkPath, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return derive.FromResources(upstream, fork, f.Options)
}

func (f *deriveFlags) fromFile(cmd *cobra.Command, upstreamPath, forkPath string) (*derive.Result, error) {
	target, err := parseTarget(f.target)
	if err != nil {
		return nil, err
	}
	into, err := selector.Parse(f.into)
	if err != nil {
		return nil, cmdutil.Usagef("--into: %v", problem.About(err, problem.Resource{}, tree.Public))
	}
	if info, err := os.Stat(forkPath); err == nil && info.IsDir() {
		return nil, cmdutil.Usagef("with --target and --into, FORK is one file, and %s is a folder", forkPath)
	}
	upstream, err := delta.ReadSide(upstreamPath, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	fork, err := manifest.Read([]string{forkPath}, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return derive.FromFile(upstream, target, into, fork[0], f.Options)
}
