package cli

import (
	"os"
	"path/filepath"
	"strings"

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
	kustomize               kustomizeFlags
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
Differences in comments and layout alone are not carried over. A resource that
only upstream has is left alone, unless -k is given: the fork is then a whole
build, and the config deletes what it lacks.`,
		Example: `  inlay derive upstream.yaml fork.yaml > inlay.yaml
  helm template demo ./chart | inlay derive --expect - my-manifests/
  inlay derive -k base overlays/prod
  inlay derive --target ConfigMap/prometheus --into 'data.[prometheus.yml]' upstream.yaml prometheus.yml`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := f.run(cmd, paths[0], paths[1])
			if err != nil {
				return err
			}
			result.Warnings.Warn(cmd.ErrOrStderr())
			return printText(cmd, result.Config)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Expect, "expect", false, "add an expect for each value that the config overrides")
	flags.StringVar(&f.patchType, "type", "", "`merge` writes only plain RFC 7396 patches")
	flags.StringVar(&f.target, "target", "", "if FORK is a bare file: the resource that holds it, as `KIND/NAME`")
	flags.StringVar(&f.into, "into", "", "if FORK is a bare file: the `selector` of the string that holds it")
	flags.BoolVar(&f.ShowSecrets, "show-secrets", false, "let the config hold the values of Secrets")
	f.kustomize.addSwitch(cmd)
	cmdutil.CompleteFlag(cmd, "type", "merge")
	cmdutil.CompleteFlag(cmd, "target", commonKinds()...)
	cmdutil.CompleteFlag[string](cmd, "into")
	return cmd
}

func (f *deriveFlags) run(cmd *cobra.Command, upstreamPath, forkPath string) (*derive.Result, error) {
	given := cmd.Flags().Changed
	f.Merge = f.patchType == "merge"
	f.Delete = f.kustomize.isOn
	f.Name = forkName(forkPath)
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
	upstream, err := f.readSide(cmd, upstreamPath)
	if err != nil {
		return nil, err
	}
	fork, err := f.readSide(cmd, forkPath)
	if err != nil {
		return nil, err
	}
	// A patch holds only a part of its resource, and the config would remove all the rest.
	for _, file := range fork.Files {
		if err := refusePatch(file.Name); err != nil {
			return nil, err
		}
	}
	return derive.FromResources(upstream, fork, f.Options)
}

func (f *deriveFlags) readSide(cmd *cobra.Command, path string) (*delta.Side, error) {
	files, err := f.kustomize.readSide(cmd, path, nil)
	if err != nil {
		return nil, err
	}
	return delta.NewSide(files)
}

// forkName returns the name of a folder, or that of a file without its extension. It is empty for stdin.
func forkName(path string) string {
	info, err := os.Stat(path)
	absolute, _ := filepath.Abs(path) // Without it, the config gets the default name.
	switch name := filepath.Base(absolute); {
	case err != nil || path == "-":
		return ""
	case info.IsDir():
		return name
	case info.Mode().IsRegular():
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return ""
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
	upstream, err := f.readSide(cmd, upstreamPath)
	if err != nil {
		return nil, err
	}
	fork, err := manifest.Read([]string{forkPath}, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return derive.FromFile(upstream, target, into, fork[0], f.Options)
}
