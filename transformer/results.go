package transformer

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// reporter hands warnings to the function given to WithWarnings. A nil one drops them.
type reporter func(framework.Results)

func (r reporter) warn(report *engine.Report, heads []*tree.Node) {
	if r != nil && len(report.Warnings) > 0 {
		r(resultsOf(report.Warnings, framework.Warning, heads))
	}
}

// resultsOf words problems for a host. The heads are those of the run's items, if it had any.
func resultsOf(problems problem.List, severity framework.Severity, heads []*tree.Node) framework.Results {
	var results framework.Results
	for _, p := range problems {
		result := &framework.Result{Message: p.Error(), Severity: severity}
		if ref := p.Resource; ref != (problem.Resource{}) {
			result.ResourceRef = &yaml.ResourceIdentifier{
				TypeMeta: yaml.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
				NameMeta: yaml.NameMeta{Name: ref.Name, Namespace: ref.Namespace},
			}
		}
		if path := p.Words(p.Path); path != "" {
			result.Field = &framework.Field{Path: path}
		}
		if head := subjectOf(p, heads); kube.File(head) != "" {
			result.File = &framework.File{Path: kube.File(head), Index: kube.FileIndex(head)}
		}
		results = append(results, result)
	}
	return results
}

// subjectOf returns the head of the item that a problem is about, or nil.
func subjectOf(p *problem.Error, heads []*tree.Node) *tree.Node {
	index := p.Input - 1
	if index < 0 {
		index = slices.IndexFunc(heads, func(head *tree.Node) bool {
			id, isResource := kube.Identify(head)
			return isResource && id == kube.ID(p.Resource)
		})
	}
	if index < 0 || index >= len(heads) {
		return nil
	}
	return heads[index]
}
