package transformer

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/resourcelist"
)

// Processor patches a ResourceList by its functionConfig. It is what the inlay
// command runs as a function. The zero value is ready to use.
type Processor struct {
	// Both are pointers so that a Processor stays comparable.
	overrides *config.Overrides
	warn      *reporter
}

var _ framework.ResourceListProcessor = Processor{}

// WithParams returns a Processor whose templates get parameters that win over the
// config's own: files as for the flag --params, and key=value pairs as for --param.
func (p Processor) WithParams(files, pairs []string) Processor {
	p.overrides = &config.Overrides{Files: slices.Clone(files), Pairs: slices.Clone(pairs)}
	return p
}

// WithWarnings returns a Processor that also passes the warnings that upstream has
// moved to report, if a run has any. That is for a host that shows no results.
func (p Processor) WithWarnings(report func(framework.Results)) Processor {
	p.warn = &reporter{report}
	return p
}

// Process adds errors and warnings to the list's results. After an error, which
// it also returns, the items hold the data that they came with.
func (p Processor) Process(list *framework.ResourceList) error {
	// The framework encodes the items whatever happens, and the very functionConfig that it has read.
	list.Items = guardAll(list.Items)
	if node := list.FunctionConfig.YNode(); node != nil {
		list.FunctionConfig.SetYNode(resourcelist.Guarded(node))
	}
	heads := headsOf(list.Items)
	outcome, err := p.patch(list, slices.ContainsFunc(heads, isFromKpt))
	if err != nil {
		list.Results = append(list.Results, resultsOf(problem.All(err), framework.Error, heads)...)
		return err
	}
	warnings := slices.Concat(outcome.Warnings, outcome.NotIdempotent, outcome.FailsAgain)
	list.Results = append(list.Results, resultsOf(warnings, framework.Warning, heads)...)
	p.warn.report(outcome, heads)
	return nil
}

// isFromKpt tells a run in place: kpt writes the result over its input, so the
// next render starts from there.
func isFromKpt(item *tree.Node) bool { return kube.File(item) != "" && !kube.FromKustomize(item) }

// patch replaces the list's items, unless it fails.
func (p Processor) patch(list *framework.ResourceList, inPlace bool) (*engine.Outcome, error) {
	functionConfig, err := dataOf(list.FunctionConfig.YNode(), "functionConfig")
	if err != nil {
		return nil, err
	}
	if functionConfig.Len() == 0 {
		return nil, problem.New("the ResourceList has no functionConfig").
			Hint("give the function an Inlay config, with configPath in a Kptfile or --fn-config")
	}
	entries, readErr := config.Decode(functionConfig, config.Origin{Dir: ".", Hosted: true})
	if p.overrides != nil {
		if err := p.overrides.Apply(entries); err != nil {
			return nil, err
		}
	}
	e, err := engine.Compile(entries, readErr)
	if err != nil {
		return nil, err
	}
	items, outcome, err := patchNodes(e, list.Items, engine.Options{
		InPlace:         inPlace,
		CheckIdempotent: inPlace,
		Skip:            func(item *tree.Node) bool { return isConfig(item, functionConfig, entries) },
	})
	if err != nil {
		return nil, err
	}
	list.Items = items
	return outcome, nil
}

// isConfig reports whether kpt read an item from our config or from a patch file.
func isConfig(item, functionConfig *tree.Node, entries []config.Entry) bool {
	file := kube.File(item)
	if file == "" {
		return false
	}
	id, _ := kube.Identify(item)
	own, _ := kube.Identify(functionConfig)
	if id == own && tree.Equal(item.Get("data"), functionConfig.Get("data")) {
		return true
	}
	// The item's path starts at the package, and the entry's at the working directory.
	return slices.ContainsFunc(entries, func(e config.Entry) bool {
		return e.File != "" && strings.HasSuffix("/"+filepath.ToSlash(e.File), "/"+path.Clean(file))
	})
}
