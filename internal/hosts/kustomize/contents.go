package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// contents is what a kustomization and those below it would run.
type contents struct {
	// plugins are in the order of the build. One that runs twice is there twice.
	plugins []*plugin
	folders []*folder
	remotes []remote
	// repository must hold each file and folder that is listed.
	repository hosts.Repository
	// above holds the folders that lead to the one being read.
	above []string
}

// folder is one kustomization.
type folder struct {
	dir  string
	file manifest.File
	data *types.Kustomization
	// holdsPlugins means that its resources are the configs of another's plugins.
	holdsPlugins                         bool
	generators, transformers, validators []*plugin
}

// plugin is the config of a generator, a transformer or a validator.
type plugin struct {
	file, name string
	node       *yaml.RNode
	// function is nil in the plugin form.
	function *runtimeutil.FunctionSpec
	// inline is its text if it stands in a kustomization, which is then its file.
	inline string
	// dir is the folder of the kustomization that runs it.
	dir             string
	isInlay, isExec bool
}

// startsInlay reports whether the plugin is an exec function whose program is named inlay.
func (p *plugin) startsInlay() bool {
	return p.isExec && strings.TrimSuffix(filepath.Base(p.function.Exec.Path), ".exe") == "inlay"
}

// remote is a base or a file that kustomize must fetch.
type remote struct {
	address, listedIn string
	// holdsPlugins means that its resources are themselves configs.
	holdsPlugins bool
}

// pluginList is the field of a kustomization that runs a plugin, and that kustomization's folder.
type pluginList struct {
	dir     string
	plugins *[]*plugin
}

func readContents(dir string) (*contents, error) {
	c := &contents{}
	return c, c.addFolder(dir, nil)
}

// configs returns the plugins that are Inlay configs.
func (c *contents) configs() []*plugin {
	return slices.DeleteFunc(slices.Clone(c.plugins), func(p *plugin) bool { return !p.isInlay })
}

// addFolder reads a kustomization. If into is set, its resources are plugins for that list.
func (c *contents) addFolder(dir string, into *pluginList) error {
	if slices.Contains(c.above, manifest.RealPath(dir)) {
		return nil // kustomize reports the cycle.
	}
	c.above = append(c.above, manifest.RealPath(dir))
	defer func() { c.above = c.above[:len(c.above)-1] }()
	if path := Find(dir); path != "" && !c.repository.Holds(path) {
		return hosts.Outside(path)
	}
	file, k, err := readKustomization(dir)
	if err != nil {
		return err
	}
	f := &folder{dir: dir, file: file, data: k, holdsPlugins: into != nil}
	c.folders = append(c.folders, f)
	for _, field := range []struct {
		entries []string
		into    *pluginList
	}{
		{k.Resources, into},
		{k.Generators, &pluginList{dir, &f.generators}},
		{k.Components, into},
		{k.Transformers, &pluginList{dir, &f.transformers}},
		{k.Validators, &pluginList{dir, &f.validators}},
	} {
		if err := c.addEntries(field.entries, f, field.into); err != nil {
			return err
		}
	}
	return nil
}

// addEntries reads the entries of one field. As in kustomize, inline configs run first.
func (c *contents) addEntries(entries []string, in *folder, into *pluginList) error {
	var paths []string
	for _, entry := range entries {
		if into == nil || c.addPlugins(manifest.File{Name: in.file.Name, Text: entry}, into, entry) != nil {
			paths = append(paths, entry)
		}
	}
	for _, entry := range paths {
		if err := c.addPath(entry, in, into); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) addPath(entry string, in *folder, into *pluginList) error {
	path := below(in.dir, entry)
	if !c.holds(in.dir, entry) {
		return fault(hosts.Outside(entry), in.file.Name)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && (strings.Contains(entry, ":") || strings.HasPrefix(entry, "github.com")):
		c.remotes = append(c.remotes, remote{entry, in.file.Name, into != nil})
		return nil
	case err != nil:
		return manifest.Failure(path, "read", err)
	case info.IsDir():
		return c.addFolder(path, into)
	case into == nil:
		return nil
	}
	file, err := manifest.ReadFile(path)
	if err != nil {
		return err
	}
	return c.addPlugins(file, into, "")
}

// holds reports whether an entry of the kustomization in a folder stays in the
// repository. One that goes out and comes back would not stay in a copy of it.
func (c *contents) holds(dir, entry string) bool {
	if c.repository == "" {
		return true
	}
	inside, _ := c.repository.Relative(manifest.RealPath(dir))
	return !filepath.IsAbs(entry) && filepath.IsLocal(filepath.Join(inside, entry)) && c.repository.Holds(below(dir, entry))
}

func (c *contents) addPlugins(file manifest.File, into *pluginList, inline string) error {
	plugins, err := pluginsIn(file)
	for _, p := range plugins {
		p.dir = into.dir
		p.inline = inline
	}
	c.plugins = append(c.plugins, plugins...)
	*into.plugins = append(*into.plugins, plugins...)
	return err
}

func pluginsIn(file manifest.File) ([]*plugin, error) {
	nodes, err := kio.FromBytes([]byte(file.Text))
	if err != nil {
		return nil, notYAML(file, "the config of a plugin")
	}
	var plugins []*plugin
	for _, node := range nodes {
		function, err := runtimeutil.GetFunctionSpec(node)
		if err != nil || node.GetKind() == "" {
			return nil, fault(problem.New("the file cannot be read as the config of a plugin").
				Hint("it needs a kind, and any annotation config.kubernetes.io/function must hold exec or container"), file.Name)
		}
		p := &plugin{file: file.Name, name: node.GetName(), node: node, function: function}
		p.isExec = function != nil && function.Container.Image == "" && function.Exec.Path != ""
		p.isInlay = node.GetKind() == kube.ConfigKind || p.startsInlay()
		plugins = append(plugins, p)
	}
	return plugins, nil
}
