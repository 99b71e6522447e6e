package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// resource is one resource of the input, for the commands that only read.
type resource struct {
	kube.Candidate
	file string
}

// readResources returns all that an entry could target. A document that lacks
// the text in needs cannot be the one that is wanted, and so need not parse.
func readResources(cmd *cobra.Command, build *kustomizeFlags, paths []string, needs string) ([]resource, error) {
	files, err := build.read(cmd, paths)
	if err != nil {
		return nil, err
	}
	parts, err := manifest.Parts(files...)
	if err != nil {
		return nil, err
	}
	docs := make([]*manifest.Document, len(parts))
	errs := make([]error, len(parts))
	parallel.For(len(parts), func(i int) { docs[i], errs[i] = parts[i].Open() })
	var resources []resource
	for i, doc := range docs {
		if errs[i] != nil && strings.Contains(parts[i].Text, needs) {
			return nil, errs[i]
		} else if errs[i] != nil {
			continue
		}
		for _, root := range doc.Resources {
			if id, _ := kube.Identify(root); !id.IsTooling() {
				resources = append(resources, resource{kube.Candidate{ID: id, Earlier: kube.Earlier(root, id), Root: kube.Hide(root)}, doc.File})
			}
		}
	}
	return resources, nil
}

// readManifests reads the manifests that a config is to patch.
func readManifests(cmd *cobra.Command, paths []string, f *cmdutil.ConfigFlags, e *engine.Engine) ([]manifest.File, error) {
	files, err := manifest.Read(paths, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return onlyManifests(files, f, e)
}

// onlyManifests leaves out the configs, parameter files and patch files that merely lie in a folder
// among the manifests. A config that is named as a manifest is an error, since it would not be applied.
func onlyManifests(files []manifest.File, f *cmdutil.ConfigFlags, e *engine.Engine) ([]manifest.File, error) {
	for _, file := range files {
		if !file.Found && cmdutil.HoldsOnlyConfigs(file) {
			return nil, problem.New("this is an Inlay config, and it is named where a manifest should be").
				Hint("-c takes one config, so repeat it for each, or give it their folder").In(file.Name)
		}
	}
	own := map[string]bool{}
	for _, path := range slices.Concat(f.Configs, f.ParamFiles) {
		own[manifest.RealPath(path)] = true
	}
	return slices.DeleteFunc(files, func(file manifest.File) bool {
		return file.Found && (own[manifest.RealPath(file.Name)] || e.IsPatchFile(file.Name))
	}), nil
}

func printText(cmd *cobra.Command, text string) error {
	return preview.Output{Text: text}.Print(cmd.OutOrStdout())
}
