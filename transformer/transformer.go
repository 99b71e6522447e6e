// Package transformer is Inlay as a library.
//
// A [Transformer] is a compiled config. It patches the text of manifests,
// changing only the patched bytes, and serves as a filter in a kyaml pipeline.
// [Processor] is Inlay as a function of kyaml's framework.
package transformer

import (
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/function"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// Transformer applies the entries of a config. It is safe for concurrent use.
type Transformer struct{ engine *engine.Engine }

var _ kio.Filter = (*Transformer)(nil)

// New compiles a config. A path in it is relative to the working directory.
func New(text []byte) (*Transformer, error) {
	return compile(config.Parse(string(text), config.Origin{Name: "config", Dir: "."}))
}

// Load compiles a config file. A path in it is relative to that file.
func Load(path string) (*Transformer, error) { return compile(config.Load(path)) }

func compile(entries []config.Entry, err error) (*Transformer, error) {
	compiled, err := engine.Compile(entries, err)
	if err != nil {
		return nil, err
	}
	return &Transformer{compiled}, nil
}

// Patch returns a YAML or JSON stream of resources with only the patched bytes
// changed. The error tells of every entry that does not fit.
func (t *Transformer) Patch(manifests []byte) ([]byte, error) {
	outputs, err := t.engine.Patch([]manifest.File{{Name: "manifests", Text: string(manifests)}})
	if err != nil {
		return nil, err
	}
	return []byte(outputs[0].Text()), nil
}

// Filter returns the resources patched, less those that were deleted. It does
// not change its argument.
func (t *Transformer) Filter(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	docs, err := openAll(resources)
	if err != nil {
		return nil, err
	}
	outcome, err := t.engine.Apply(docs.roots(), engine.Options{})
	if err != nil {
		return nil, err
	}
	return docs.rewrite(outcome.Resources)
}

// Processor patches a ResourceList by its functionConfig.
type Processor struct{}

var _ framework.ResourceListProcessor = Processor{}

// Process adds errors and warnings to the list's results. After an error, which
// it also returns, the items hold the data that they came with.
func (Processor) Process(list *framework.ResourceList) error {
	docs, err := openAll(list.Items)
	if err != nil {
		for i, item := range list.Items { // The framework writes them all the same.
			list.Items[i] = yaml.NewRNode(guarded(item.Document(), map[*yaml.Node]*yaml.Node{}))
		}
		return err
	}
	var functionConfig *tree.Node
	if !list.FunctionConfig.IsNilOrEmpty() {
		own, err := openAll([]*yaml.RNode{list.FunctionConfig})
		if err != nil {
			return err
		}
		functionConfig = own.roots()[0]
	}
	patched, results, failure := function.Process(docs.roots(), functionConfig)
	for _, result := range results {
		list.Results = append(list.Results, frameworkResult(result))
	}
	items, err := docs.rewrite(patched)
	if err != nil {
		return err
	}
	list.Items = items
	return failure
}

func frameworkResult(r function.Result) *framework.Result {
	result := &framework.Result{Message: r.Problem.Error(), Severity: framework.Severity(r.Severity)}
	if ref := r.Problem.Resource; ref.Kind != "" {
		result.ResourceRef = &yaml.ResourceIdentifier{
			TypeMeta: yaml.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
			NameMeta: yaml.NameMeta{Name: ref.Name, Namespace: ref.Namespace},
		}
	}
	if r.Field() != "" {
		result.Field = &framework.Field{Path: r.Field()}
	}
	if r.File != "" {
		result.File = &framework.File{Path: r.File}
	}
	return result
}
