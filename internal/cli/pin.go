package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/hosts/kustomize"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/pin"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

type pinFlags struct {
	cmdutil.ConfigFlags
	kustomize   kustomizeFlags
	options     pin.Options
	inPlace     bool
	showSecrets bool
}

func pinCommand() *cobra.Command {
	var f pinFlags
	cmd := &cobra.Command{
		Use:   "pin -c CONFIG [FILE...]",
		Short: "Remember what each entry finds, so that an upgrade cannot take it away unseen",
		Long: `Give each entry that has none a pin, which counts the places that the entry has
in these manifests, and an expect for each index. The build then stops if an
upgrade takes a place away, and inlay mend follows what was renamed or moved.

FILE is what upstream renders, unpatched: a file, a folder, or - for stdin, which
is the default. Without -i the command prints its edits as a diff, and writes nothing.`,
		Example: `  helm template demo ./chart | inlay pin -c inlay.yaml -i
  inlay pin -k overlays/prod -i
  inlay pin -c inlay.yaml -i --mark manifests.yaml`,
		RunE: f.run,
	}
	f.Add(cmd)
	f.kustomize.addFolder(cmd, "pin the configs of the kustomization in this `folder`, each at its point of the build")
	cmd.Flags().BoolVarP(&f.inPlace, "in-place", "i", false, "change the configs, and print nothing")
	cmd.Flags().BoolVar(&f.options.Mark, "mark", false, "first add the marks that each entry needs to do what it does with strict: false")
	cmd.Flags().BoolVar(&f.options.Update, "update", false, "pin the pinned entries anew")
	cmd.Flags().BoolVar(&f.options.Lower, "lower", false, "only lower the counts, for a config that several builds share")
	cmd.Flags().BoolVar(&f.showSecrets, "show-secrets", false, "mask nothing in the diff")
	return cmd
}

func (f *pinFlags) run(cmd *cobra.Command, paths []string) error {
	build, err := f.kustomize.folder(cmd, paths)
	switch {
	case err != nil:
		return err
	case f.options.Update && f.options.Lower:
		return cmdutil.Usagef("give only one of --update and --lower")
	case build != nil && len(f.Configs) > 0:
		return cmdutil.Usagef("-k takes the configs from the kustomization, so leave out -c")
	}
	var files *configfile.Files
	var runs []pin.Run
	if build != nil {
		files, runs, err = f.readBuild(cmd, build)
	} else {
		files, runs, err = f.readConfigs(cmd, paths)
	}
	if err != nil {
		return err
	}
	result, err := pin.Pin(files, runs, f.options)
	if err != nil {
		return err
	}
	// A file that another run has changed meanwhile is not overwritten, so no lock is needed.
	diff := ""
	if f.inPlace {
		err = files.Write()
	} else {
		diff, err = files.Diff(preview.Options{ShowSecrets: f.showSecrets}, result.IsSecret)
	}
	if err != nil {
		return err
	}
	for _, line := range result.Marks {
		cmd.PrintErrln(line)
	}
	result.Warnings.Warn(cmd.ErrOrStderr())
	return printText(cmd, diff)
}

func (f *pinFlags) readConfigs(cmd *cobra.Command, paths []string) (*configfile.Files, []pin.Run, error) {
	e, err := f.Engine()
	if err != nil {
		return nil, nil, err
	}
	input, err := readManifests(cmd, paths, &f.ConfigFlags, e)
	if err != nil {
		return nil, nil, err
	}
	files, err := configfile.Open(e.Entries())
	return files, []pin.Run{{Entries: e.Entries(), Input: input}}, err
}

// readBuild returns a run for each time that a build runs a config.
func (f *pinFlags) readBuild(cmd *cobra.Command, build *kustomize.Build) (*configfile.Files, []pin.Run, error) {
	if err := f.CheckParams(); err != nil {
		return nil, nil, err
	}
	stages, err := build.Stages()
	if err != nil {
		return nil, nil, err
	}
	var all []config.Entry
	var inline []configfile.Inline
	var runs []pin.Run
	for _, stage := range stages {
		if stage.File == "" {
			problem.List{problem.New("the config %s is in no file here, so it is not pinned", stage.Name)}.Warn(cmd.ErrOrStderr())
			continue
		}
		file := manifest.File{Name: stage.File + ", config " + stage.Name, Text: stage.Inline}
		if stage.Inline != "" {
			inline = append(inline, configfile.Inline{Name: file.Name, File: stage.File, Text: file.Text})
		} else if file, err = manifest.ReadFile(stage.File); err != nil {
			return nil, nil, err
		}
		entries, err := config.Parse(file.Text, config.Origin{Name: file.Name, Dir: stage.Dir, AmongOthers: true})
		if err != nil {
			return nil, nil, err
		}
		all = append(all, entries...)
		entries = slices.DeleteFunc(slices.Clone(entries), func(e config.Entry) bool { return e.ConfigName != stage.Name })
		if err := stage.Params.Apply(entries); err != nil {
			return nil, nil, err
		}
		if err := f.Override(entries); err != nil {
			return nil, nil, err
		}
		runs = append(runs, pin.Run{Entries: entries, Input: []manifest.File{stage.Input}})
	}
	files, err := configfile.Open(all, inline...)
	return files, runs, err
}
