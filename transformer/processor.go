package transformer

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts/tap"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/resourcelist"
)

// Processor patches a ResourceList by its functionConfig. It is what the inlay
// command runs as a function. The zero value is ready to use.
type Processor struct {
	overrides config.Overrides
	reporter  reporter
}

var _ framework.ResourceListProcessor = Processor{}

// WithParams returns a Processor whose templates get parameters that win over the
// config's own: files as for the flag --params, and key=value pairs as for --param.
func (p Processor) WithParams(files, pairs []string) Processor {
	p.overrides = config.Overrides{Files: slices.Clone(files), Pairs: slices.Clone(pairs)}
	return p
}

// WithWarnings returns a Processor that also passes a run's warnings to report, if it
// has any. That is for a host that shows no results.
func (p Processor) WithWarnings(report func(framework.Results)) Processor {
	p.reporter = report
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
	report, err := p.patch(list, heads)
	if err != nil {
		list.Results = append(list.Results, resultsOf(problem.All(err), framework.Error, heads)...)
		return err
	}
	warnings := slices.Concat(report.Warnings, report.NotIdempotent, report.FailsAgain)
	list.Results = append(list.Results, resultsOf(warnings, framework.Warning, heads)...)
	p.reporter.warn(report, heads)
	return nil
}

// isFromKpt tells a run in place: kpt writes the result over its input, so the
// next render starts from there.
func isFromKpt(item *tree.Node) bool { return kube.File(item) != "" && !kube.FromKustomize(item) }

// patch replaces the list's items, unless it fails.
func (p Processor) patch(list *framework.ResourceList, heads []*tree.Node) (*engine.Report, error) {
	functionConfig, err := dataOf(list.FunctionConfig.YNode(), "functionConfig")
	if err != nil {
		return nil, err
	}
	if functionConfig.Len() == 0 {
		return nil, problem.New("the ResourceList has no functionConfig").
			Hint("give the function an Inlay config, with configPath in a Kptfile or --fn-config")
	}
	configs, err := configItems(list.Items, heads, functionConfig)
	if err != nil {
		return nil, err
	}
	items := list.Items
	hosted := tap.Config{
		Root:          functionConfig,
		FromKustomize: slices.ContainsFunc(heads, kube.FromKustomize),
		Params:        p.overrides,
		Input:         func() (string, error) { return streamOf(items) },
		Pipe:          func() io.Writer { return os.Stderr },
	}
	return hosted.Run(func(entries []config.Entry, e *engine.Engine, options engine.Options) (*engine.Report, error) {
		options.InPlace = slices.ContainsFunc(heads, isFromKpt)
		options.CheckIdempotent = options.InPlace
		options.Skip = func(item *tree.Node) bool { return isAmong(item, configs) || isFromPatchFile(item, entries) }
		patched, report, err := patchNodes(e, items, options)
		if err != nil {
			return nil, err
		}
		// A ConfigMap is what kpt fn eval sends, which runs once. A package's pipeline runs on every render.
		if len(report.NotIdempotent) > 0 && functionConfig.Get("kind").Text() == kube.ConfigKind {
			return nil, report.NotIdempotent
		}
		list.Items = patched
		return report, nil
	})
}

// configItems returns the heads of the items that are the functionConfig itself,
// which kpt sends among the others. A namesake with other data is a resource.
func configItems(items []*yaml.RNode, heads []*tree.Node, functionConfig *tree.Node) ([]*tree.Node, error) {
	own, _ := kube.Identify(functionConfig)
	var found []*tree.Node
	for i, head := range heads {
		if id, _ := kube.Identify(head); id != own || kube.File(head) == "" {
			continue
		}
		item, err := dataOf(items[i].YNode(), itemName(i))
		if err != nil {
			return nil, err
		}
		if tree.Equal(item.Get("data"), functionConfig.Get("data")) {
			found = append(found, head)
		}
	}
	return found, nil
}

// isAmong reports whether one of the heads is an item's. It looks only at the
// item's own head, since the engine may have parsed no more than that.
func isAmong(item *tree.Node, heads []*tree.Node) bool {
	id, _ := kube.Identify(item)
	return slices.ContainsFunc(heads, func(head *tree.Node) bool {
		other, _ := kube.Identify(head)
		return id == other && kube.File(item) == kube.File(head) && kube.FileIndex(item) == kube.FileIndex(head)
	})
}

// isFromPatchFile reports whether kpt read an item from the file that holds an entry's patch.
func isFromPatchFile(item *tree.Node, entries []config.Entry) bool {
	file := kube.File(item)
	// The item's path starts at the package, and the entry's at the working directory.
	return file != "" && slices.ContainsFunc(entries, func(e config.Entry) bool {
		return e.File != "" && strings.HasSuffix("/"+filepath.ToSlash(e.File), "/"+path.Clean(file))
	})
}
