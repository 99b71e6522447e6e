// Package function is the KRM function: a ResourceList in, a ResourceList out.
package function

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Result is a problem as the host is told of it.
type Result struct {
	Problem *problem.Error
	// Severity is "error" or "warning".
	Severity string
	// File is where kpt read the resource from, if it did.
	File string
}

// Field returns the selector of the place that the result is about, or "".
func (r Result) Field() string { return r.Problem.Words(r.Problem.Path) }

// Process patches the items of a ResourceList by its functionConfig. It returns
// them in order, with nil for a deleted one, and the results to report. After
// an error the items are as they came.
func Process(items []*tree.Node, functionConfig *tree.Node) ([]*tree.Node, []Result, error) {
	patched, warnings, err := process(items, functionConfig)
	if err != nil {
		return items, results(problem.All(err), "error", items), err
	}
	return patched, results(warnings, "warning", items), nil
}

func process(items []*tree.Node, functionConfig *tree.Node) ([]*tree.Node, problem.List, error) {
	if functionConfig.Len() == 0 {
		return nil, nil, problem.New("the ResourceList has no functionConfig").
			Hint("give the function an Inlay config, with configPath in a Kptfile or --fn-config")
	}
	entries, err := config.Decode(functionConfig, config.Origin{Dir: ".", Hosted: true})
	e, err := engine.Compile(entries, err)
	if err != nil {
		return nil, nil, err
	}
	options := engine.Options{Skip: func(item *tree.Node) bool { return isConfig(item, functionConfig, entries) }}
	// kpt writes the result over its input, so the next render starts from there.
	options.InPlace = slices.ContainsFunc(items, func(item *tree.Node) bool { return kube.File(item) != "" && !kube.FromKustomize(item) })
	options.CheckIdempotent = options.InPlace
	outcome, err := e.Apply(items, options)
	if err != nil {
		return nil, nil, err
	}
	return outcome.Resources, slices.Concat(outcome.Warnings, outcome.NotIdempotent, outcome.FailsAgain), nil
}

// isConfig reports whether kpt read an item from our config or from a patch file.
func isConfig(item, functionConfig *tree.Node, entries []config.Entry) bool {
	file := kube.File(item)
	if file == "" {
		return false
	}
	id, _ := kube.Identify(item)
	if own, _ := kube.Identify(functionConfig); id == own && tree.Equal(item.Get("data"), functionConfig.Get("data")) {
		return true
	}
	// The item's path starts at the package, and the entry's at the working directory.
	return slices.ContainsFunc(entries, func(e config.Entry) bool {
		return e.File != "" && strings.HasSuffix("/"+filepath.ToSlash(e.File), "/"+path.Clean(file))
	})
}

func results(problems problem.List, severity string, items []*tree.Node) []Result {
	all := make([]Result, len(problems))
	for i, p := range problems {
		all[i] = Result{Problem: p, Severity: severity}
		for _, item := range items {
			if id, ok := kube.Identify(item); ok && id == kube.ID(p.Resource) {
				all[i].File = kube.File(item)
			}
		}
	}
	return all
}
