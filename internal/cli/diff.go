package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts/kustomize"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/preview"
)

type diffFlags struct {
	patchFlags
	viewFlags
	build kustomize.Build
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff {-c CONFIG [FILE...] | -k DIR}",
		Short: "Show what patch would change",
		Long: `Show what patch would change, as a unified diff. Each embedded document is
decoded and shown as a file of its own. In a Secret only the keys show, and a
value that came from one is masked wherever it lands.

It fails where patch would: when an entry does not fit, an expect does not hold,
or upstream has moved under options.strict. It warns of an entry that would
change the result again if it ran twice, as a replace can.

With -k it builds a kustomization with the kustomize or kubectl on PATH, and
shows what each Inlay config in it changes, at the point where it runs.

On a terminal the diff is in colour, unless NO_COLOR is set.`,
		Example: `  inlay diff -c inlay.yaml manifests/
  helm template demo ./chart | inlay diff -c inlay.yaml --exit-code
  inlay diff -k overlays/prod --enable-exec
  inlay diff --target Secret/app --set 'data.[config.json].db.host=db.prod' --show-secrets app.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			find := flags.changesInFiles
			if cmd.Flags().Changed("kustomize") {
				find = flags.changesInBuild
			}
			changes, warnings, err := find(cmd, paths)
			if err != nil {
				return err
			}
			differs, err := preview.Write(cmd.OutOrStdout(), changes, flags.options(cmd))
			if err != nil {
				return err
			}
			for _, warning := range warnings {
				cmd.PrintErrln(warning)
			}
			return flags.verdict(differs)
		},
	}
	flags.patchFlags.add(cmd)
	flags.viewFlags.add(cmd, "exit with 3 if anything would change")
	cmd.Flags().StringVarP(&flags.build.Dir, "kustomize", "k", "", "in place of a config and files: the `folder` of a kustomization")
	cmd.Flags().BoolVar(&flags.build.EnableExec, "enable-exec", false, "with -k: let the build run exec functions")
	cmd.Flags().BoolVar(&flags.build.EnableHelm, "enable-helm", false, "with -k: let the build inflate Helm charts")
	cmd.Flags().StringVar(&flags.build.LoadRestrictor, "load-restrictor", "", "with -k: kustomize's `rule` for files outside a kustomization's folder")
	_ = cmd.MarkFlagDirname("kustomize") // The flag is there.
	cmdutil.CompleteFlag(cmd, "load-restrictor", "LoadRestrictionsRootOnly", "LoadRestrictionsNone")
	return cmd
}

func (f *diffFlags) changesInFiles(cmd *cobra.Command, paths []string) (changes []preview.Change, warnings []string, err error) {
	if slices.ContainsFunc([]string{"enable-exec", "enable-helm", "load-restrictor"}, cmd.Flags().Changed) {
		return nil, nil, cmdutil.Usagef("--enable-exec, --enable-helm and --load-restrictor need -k")
	}
	outcome, err := f.patchFiles(cmd, paths, engine.Options{Changes: true, CheckIdempotent: true})
	if err != nil {
		return nil, nil, err
	}
	for _, c := range outcome.Changes {
		change := preview.Change{Before: c.Before, After: c.After}
		if c.Document.File != manifest.Stdin {
			change.File = c.Document.File
		}
		// An item of a List has no text of its own.
		if c.Before == c.Document.Root() {
			change.Document = c.Document
			change.AfterText = c.Text
		}
		changes = append(changes, change)
	}
	for _, warning := range slices.Concat(outcome.Warnings, outcome.NotIdempotent) {
		warnings = append(warnings, "warning: "+warning.Error())
	}
	return changes, warnings, nil
}

func (f *diffFlags) changesInBuild(cmd *cobra.Command, paths []string) (changes []preview.Change, warnings []string, err error) {
	if f.build.Dir == "" || len(paths) > 0 {
		return nil, nil, cmdutil.Usagef("-k takes one folder, and no other files")
	}
	for _, name := range []string{"config", "param", "params", "target", "into", "format", "patch", "set"} {
		if cmd.Flags().Changed(name) {
			return nil, nil, cmdutil.Usagef("--%s does not go with -k, where the kustomization gives the configs and their parameters", name)
		}
	}
	return f.build.Changes()
}

// viewFlags are those that diff and compare share.
type viewFlags struct{ exitCode, showSecrets bool }

func (f *viewFlags) add(cmd *cobra.Command, exitCodeUsage string) {
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, exitCodeUsage)
	cmd.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "show the values and comments of Secrets")
}

func (f *viewFlags) options(cmd *cobra.Command) preview.Options {
	return preview.Options{Color: preview.UseColor(cmd.OutOrStdout()), ShowSecrets: f.showSecrets}
}

// verdict returns how a command ends that has printed its result.
func (f *viewFlags) verdict(differs bool) error {
	if differs && f.exitCode {
		return cmdutil.ErrDifferences
	}
	return nil
}
