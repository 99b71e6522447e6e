package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/hosts/kustomize"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// kustomizeFlags are -k and the flags that it passes on to kustomize.
type kustomizeFlags struct {
	// build has the flags for kustomize, and under addFolder the folder too.
	build kustomize.Build
	// isOn is the switch of addSwitch.
	isOn bool
}

// addSwitch registers -k for a command whose arguments may be folders.
func (f *kustomizeFlags) addSwitch(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.isOn, "kustomize", "k", false, "build each folder as a kustomization")
	f.addOthers(cmd)
}

// addFolder registers -k DIR, for a command that works on one build.
func (f *kustomizeFlags) addFolder(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&f.build.Dir, "kustomize", "k", "", usage)
	_ = cmd.MarkFlagDirname("kustomize") // The flag is there.
	f.addOthers(cmd)
}

func (f *kustomizeFlags) addOthers(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.build.EnableExec, "enable-exec", false, "with -k: let the build run exec functions")
	cmd.Flags().BoolVar(&f.build.EnableHelm, "enable-helm", false, "with -k: let the build inflate Helm charts")
	cmd.Flags().StringVar(&f.build.LoadRestrictor, "load-restrictor", "", "with -k: kustomize's `rule` for files outside a kustomization's folder")
	cmdutil.CompleteFlag(cmd, "load-restrictor", "LoadRestrictionsRootOnly", "LoadRestrictionsNone")
}

// checkOff refuses the flags for kustomize, in a command that was not given -k.
func (f *kustomizeFlags) checkOff(cmd *cobra.Command) error {
	if slices.ContainsFunc([]string{"enable-exec", "enable-helm", "load-restrictor"}, cmd.Flags().Changed) {
		return cmdutil.Usagef("--enable-exec, --enable-helm and --load-restrictor need -k")
	}
	return nil
}

// folder returns the build of -k DIR, or nil without -k. The paths are the command's arguments.
func (f *kustomizeFlags) folder(cmd *cobra.Command, paths []string) (*kustomize.Build, error) {
	switch {
	case !cmd.Flags().Changed("kustomize"):
		return nil, f.checkOff(cmd)
	case f.build.Dir == "" || len(paths) > 0:
		return nil, cmdutil.Usagef("-k takes one folder, and no other files")
	}
	f.build.Stderr = cmd.ErrOrStderr()
	return &f.build, nil
}

// read reads files, folders and stdin as manifest.Read does. With -k it builds each folder.
func (f *kustomizeFlags) read(cmd *cobra.Command, paths []string) ([]manifest.File, error) {
	if !f.isOn {
		if err := f.checkOff(cmd); err != nil {
			return nil, err
		}
		return manifest.Read(paths, cmd.InOrStdin())
	}
	if len(paths) == 0 {
		return nil, cmdutil.Usagef("-k needs the folder of a kustomization")
	}
	var files []manifest.File
	for _, path := range paths {
		side, err := f.readSide(cmd, path, nil)
		if err != nil {
			return nil, err
		}
		files = append(files, side...)
	}
	return files, nil
}

// readSide reads one of the two renders that a command compares. With -k it builds
// a folder, up to the first of the config files whose name the kustomization lists.
// Without -k it refuses a kustomization, whose files are not what it yields.
func (f *kustomizeFlags) readSide(cmd *cobra.Command, path string, configs []string) ([]manifest.File, error) {
	stage, files, err := f.readStage(cmd, path, configs)
	if stage != nil {
		files = []manifest.File{stage.Input}
	}
	return files, err
}

// readStage is readSide for a caller that also wants the parameters that the build
// gives the config. It returns the stage if it has run a build, and else the files.
func (f *kustomizeFlags) readStage(cmd *cobra.Command, path string, configs []string) (*kustomize.Stage, []manifest.File, error) {
	info, err := os.Stat(path)
	isFolder := path != "-" && err == nil && info.IsDir()
	if isFolder && f.isOn {
		build := f.build
		build.Dir = path
		build.Stderr = cmd.ErrOrStderr()
		stage, err := build.StageOf(configs)
		return &stage, nil, err
	}
	if !f.isOn {
		if err := f.checkOff(cmd); err != nil {
			return nil, nil, err
		}
	}
	if isFolder {
		if err := refuseKustomization(path); err != nil {
			return nil, nil, err
		}
	}
	files, err := manifest.Read([]string{path}, cmd.InOrStdin())
	if err != nil {
		return nil, nil, err
	}
	checked := map[string]bool{}
	for _, file := range files {
		if dir := filepath.Dir(file.Name); file.Found && !checked[dir] {
			checked[dir] = true
			if err := refuseKustomization(dir); err != nil {
				return nil, nil, err
			}
		}
	}
	return nil, files, nil
}

func refuseKustomization(dir string) error {
	if kustomize.Find(dir) == "" {
		return nil
	}
	return problem.New("the folder has a kustomization, so its files are not the resources that it yields").
		Hint("to build it, name this folder and pass -k").In(dir)
}

// refusePatch returns an error if a kustomization lists the file as a patch.
func refusePatch(path string) error {
	kustomization, err := kustomize.ListedAsPatch(path)
	if err != nil || kustomization == "" {
		return err
	}
	return problem.New("%s lists this file as a patch, so it holds only a part of its resource", kustomization).
		Hint("pass -k, with the folder of the base and %s", filepath.Dir(kustomization)).In(path)
}
