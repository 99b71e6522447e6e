package kustomize

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/hosts/tap"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Stage is one run of a config in a build.
type Stage struct {
	// Name is the config's metadata.name.
	Name string
	// File holds the config, perhaps among other documents. It is empty if the config
	// comes from a remote base, or if a kustomization has renamed it.
	File string
	// Inline is the config's text if File is a kustomization that has it as a string.
	Inline string
	// Dir is the folder in which the config runs, where its path fields start.
	Dir string
	// Params are the parameters that the config gets as arguments.
	Params config.Overrides
	// Input is what reaches the config. It has kustomize's annotations; see kube.Hide.
	Input manifest.File
}

// Stages returns the configs that the build runs, in order. Each config is applied
// as with strict: false and without its pins, so that the later ones get their input.
// If the build fails all the same, the error comes beside the stages up to that
// point, of which the last may be the cause.
func (b Build) Stages() (stages []Stage, err error) {
	r, err := b.tapped(tap.LenientInputs)
	if err != nil {
		return nil, err
	}
	if r.failure == nil && len(r.runs) == 0 {
		return nil, b.noConfig()
	}
	for _, run := range r.runs {
		stages = append(stages, b.stageOf(run))
	}
	return stages, r.failure
}

func (b Build) stageOf(r run) Stage {
	stage := Stage{Name: r.Config, Dir: r.Dir, Params: r.Params, Input: manifest.File{Name: b.Dir, Text: r.Input}}
	if r.plugin != nil {
		stage.File = r.plugin.file
		stage.Inline = r.plugin.inline
		stage.Dir = r.plugin.dir
	}
	for i, file := range stage.Params.Files {
		stage.Params.Files[i] = below(stage.Dir, file)
	}
	return stage
}

// StageOf returns the stage of the first config in the files whose name the
// kustomization lists. The build need not get past it. If it lists none of them, the
// stage has only an Input, which is the output of the whole build.
func (b Build) StageOf(files []string) (stage Stage, err error) {
	found, err := readContents(b.Dir)
	if err != nil {
		return Stage{}, err
	}
	wanted, err := b.namesake(found, files)
	if err != nil {
		return Stage{}, err
	}
	if wanted == nil {
		stage.Input, err = b.Output()
		return stage, err
	}
	r, err := b.tappedWith(found, tap.Inputs)
	if err != nil {
		return Stage{}, err
	}
	i := slices.IndexFunc(r.runs, func(one run) bool { return one.plugin == wanted })
	switch {
	case i >= 0:
		return b.stageOf(r.runs[i]), nil
	case r.failure != nil:
		return Stage{}, r.failure
	}
	return Stage{}, fault(problem.New("the build runs the config %s under another name", wanted.name), wanted.file)
}

// namesake returns the listed config that stands for one of those in the files, or nil.
func (b Build) namesake(found *contents, files []string) (*plugin, error) {
	for _, path := range files {
		file, err := manifest.ReadFile(path)
		if err != nil {
			return nil, err
		}
		own, err := pluginsIn(file)
		if err != nil {
			return nil, err
		}
		for _, config := range own {
			listed := slices.DeleteFunc(found.configs(), func(p *plugin) bool { return p.name != config.name })
			switch nearest := nearestTo(path, listed); {
			case len(nearest) == 1:
				return nearest[0], nil
			case len(nearest) > 1:
				return nil, fault(problem.New("the build runs a config named %s %d times, each on another input", config.name, len(nearest)).
					Hint("name a kustomization that runs it once, such as %s", nearest[0].dir), b.Dir)
			}
		}
	}
	return nil, nil
}

// nearestTo keeps the plugins whose paths share the longest end with a path. That
// finds the same file, or its twin in another checkout.
func nearestTo(path string, plugins []*plugin) []*plugin {
	steps := func(path string) []string {
		all := strings.Split(manifest.RealPath(path), string(filepath.Separator))
		slices.Reverse(all)
		return all
	}
	wanted := steps(path)
	var nearest []*plugin
	longest := 0
	for _, p := range plugins {
		shared := 0
		for i, step := range steps(p.file) {
			if i >= len(wanted) || step != wanted[i] {
				break
			}
			shared++
		}
		if shared > longest {
			longest = shared
			nearest = nil
		}
		if shared == longest {
			nearest = append(nearest, p)
		}
	}
	return nearest
}
