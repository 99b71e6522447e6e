package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/export"
	"github.com/inlay-krm/inlay/internal/manifest"
)

type exportFlags struct {
	cmdutil.ConfigFlags
	kustomizeFlags
	export.Options
	to    string
	check bool
}

func exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export -c CONFIG {[FILE...] | -k DIR}",
		Short: "Write a config's changes as patches for stock kustomize",
		Long: `Print a patches list with which stock kustomize does to the input what the config
does. It is for hosts that run no plugin: Flux, hosted Argo CD and kubectl apply -k.

The patches stop the build if upstream changes what they rest on. Then export again.

The input is unpatched. With -k it is what the patches of a kustomization see,
without an earlier export. For a HelmRelease it is what a post-renderer sees, which
can differ from plain helm template by a newline. After inlay install helm, and with
a config none.yaml that has "patches: []", Helm 4 prints it with:

  helm template NAME CHART --post-renderer inlay --post-renderer-args --config=none.yaml

--to writes the list into a kustomization.yaml, a Flux Kustomization or HelmRelease,
or an Argo CD Application. It replaces the earlier export there, and nothing else.`,
		Example: `  inlay export -c inlay.yaml upstream.yaml
  inlay export -c inlay.yaml -k overlays/prod --to overlays/prod/kustomization.yaml
  inlay export -c inlay.yaml render.yaml --to release.yaml --check`,
		ValidArgsFunction: cmdutil.CompleteManifests,
		RunE:              flags.run,
	}
	flags.Add(cmd)
	flags.addFolder(cmd, "in place of files: the `folder` of a kustomization")
	_ = cmd.Flags().MarkHidden("enable-exec") // The flag is there.
	cmd.Flags().StringVar(&flags.to, "to", "", "write the patches into this `file`, and print nothing")
	_ = cmd.RegisterFlagCompletionFunc("to", cmdutil.CompleteManifests) // The flag is there.
	cmd.Flags().BoolVar(&flags.check, "check", false, "with --to: write nothing, and exit with 3 if the file is stale")
	cmd.Flags().BoolVar(&flags.ShowSecrets, "show-secrets", false, "let the patches change Secrets, and hold their values")
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case f.to == "" && (f.check || cmd.Flags().Changed("to")):
		return cmdutil.Usagef("give --to the file that holds the export")
	case f.build.EnableExec:
		return cmdutil.Usagef("export builds as its hosts do, which run no exec function")
	}
	e, err := f.Engine()
	if err != nil {
		return err
	}
	var holder *export.Holder
	if f.to != "" {
		if holder, err = export.ReadHolder(f.to); err != nil {
			return err
		}
	}
	files, err := f.input(cmd, paths, e, holder)
	if err != nil {
		return err
	}
	result, err := export.Patches(e, files, f.Options)
	if err != nil {
		return err
	}
	if holder != nil {
		return f.write(cmd, holder, result)
	}
	text, warnings := result.Text()
	slices.Concat(result.Warnings, warnings).Warn(cmd.ErrOrStderr())
	return printText(cmd, text)
}

func (f *exportFlags) input(cmd *cobra.Command, paths []string, e *engine.Engine, holder *export.Holder) ([]manifest.File, error) {
	build, err := f.folder(cmd, paths)
	if err != nil {
		return nil, err
	}
	if build != nil {
		file, err := build.AfterPatches(holder.UpToExport)
		return []manifest.File{file}, err
	}
	for _, path := range paths {
		if err := refuseKustomization(path); err != nil {
			return nil, err
		}
	}
	return readManifests(cmd, paths, &f.ConfigFlags, e)
}

func (f *exportFlags) write(cmd *cobra.Command, holder *export.Holder, result *export.Export) error {
	write, warnings, err := holder.With(result)
	if err != nil {
		return err
	}
	slices.Concat(result.Warnings, warnings).Warn(cmd.ErrOrStderr())
	switch {
	case write.New == write.Old:
		return nil
	case f.check:
		cmd.PrintErrf("%s: the export is stale; run this command without --check\n", f.to)
		return cmdutil.ErrDifferences
	}
	return manifest.WriteAll([]manifest.Write{write})
}
