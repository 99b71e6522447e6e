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

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
)

// Transformer applies the entries of a config. It is safe for concurrent use.
type Transformer struct {
	engine   *engine.Engine
	reporter reporter
}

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
	return &Transformer{engine: compiled}, nil
}

// WithWarnings returns a Transformer that passes the warnings of each Patch or
// Filter to report, if there are any. A warning tells of what is no error, such as
// a key to remove that is already gone under strict: false.
func (t *Transformer) WithWarnings(report func(framework.Results)) *Transformer {
	return &Transformer{engine: t.engine, reporter: report}
}

// Patch returns a YAML or JSON stream of resources with only the patched bytes
// changed. The error tells of every entry that does not fit.
func (t *Transformer) Patch(manifests []byte) ([]byte, error) {
	report, err := t.engine.PatchFiles([]manifest.File{{Name: "manifests", Text: string(manifests)}}, engine.Options{})
	if err != nil {
		return nil, err
	}
	t.reporter.warn(report, nil)
	return []byte(report.Files[0].Text()), nil
}

// Filter returns the resources patched, less those that were deleted. It does
// not change its argument.
func (t *Transformer) Filter(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	patched, report, err := patchNodes(t.engine, guardAll(resources), engine.Options{})
	if err != nil {
		return nil, err
	}
	t.reporter.warn(report, headsOf(resources))
	return patched, nil
}
