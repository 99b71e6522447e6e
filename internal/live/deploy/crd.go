package deploy

import (
	"io"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/live/cluster"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// KnownKinds returns the built-in kinds, and those that the
// CustomResourceDefinitions in some files or folders define.
func KnownKinds(paths []string, stdin io.Reader) (cluster.Kinds, error) {
	kinds := cluster.Kinds{All: slices.Clone(cluster.Builtin().All)}
	for _, path := range paths {
		files, err := manifest.Read([]string{path}, stdin)
		if err != nil {
			return kinds, err
		}
		found, err := resources(files...)
		if err != nil {
			return kinds, err
		}
		before := len(kinds.All)
		for _, resource := range found {
			spec := resource.Get("spec")
			if resource.Get("kind").Text() == "CustomResourceDefinition" && spec.Get("names", "plural").Text() != "" {
				kinds.All = append(kinds.All, cluster.Kind{
					Group: spec.Get("group").Text(), Name: spec.Get("names", "kind").Text(),
					Resource: spec.Get("names", "plural").Text(), Namespaced: spec.Get("scope").Text() != "Cluster",
				})
			}
		}
		if len(kinds.All) == before {
			return kinds, problem.New("it holds no CustomResourceDefinition").In(path)
		}
	}
	return kinds, nil
}

// resources returns the resources in some files.
func resources(files ...manifest.File) ([]*tree.Node, error) {
	docs, err := manifest.Documents(files...)
	var all []*tree.Node
	for _, doc := range docs {
		all = append(all, doc.Resources...)
	}
	return all, err
}
