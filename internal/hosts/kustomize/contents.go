package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// contents is what a kustomization and those below it would run.
type contents struct {
	// plugins are in the order of the build. One that runs twice is there twice.
	plugins []*plugin
	remotes []remote
	// above holds the folders that lead to the one being read.
	above []string
}

// plugin is the config of a generator, a transformer or a validator.
type plugin struct {
	file, name string
	// inline is its text if it stands in a kustomization, which is then its file.
	inline string
	// dir is the folder of the kustomization that runs it.
	dir             string
	isInlay, isExec bool
}

// remote is a base or a file that kustomize must fetch.
type remote struct {
	address, listedIn string
	// holdsPlugins means that its resources are themselves configs.
	holdsPlugins bool
}

// list is one field of a kustomization that names files and folders.
type list struct {
	entries []string
	// file is the kustomization.
	file string
	// runIn is the folder that runs the entries as plugins. It is empty if they are resources.
	runIn string
}

func readContents(dir string) (*contents, error) {
	c := &contents{}
	return c, c.addFolder(dir, "")
}

// configs returns the plugins that are Inlay configs.
func (c *contents) configs() []*plugin {
	return slices.DeleteFunc(slices.Clone(c.plugins), func(p *plugin) bool { return !p.isInlay })
}

// addFolder reads a kustomization. If runIn is set, its resources are plugins that run there.
func (c *contents) addFolder(dir, runIn string) error {
	if slices.Contains(c.above, manifest.RealPath(dir)) {
		return nil // kustomize reports the cycle.
	}
	c.above = append(c.above, manifest.RealPath(dir))
	defer func() { c.above = c.above[:len(c.above)-1] }()
	file, k, err := readKustomization(dir)
	if err != nil {
		return err
	}
	for _, l := range []list{
		{k.Resources, file.Name, runIn},
		{k.Generators, file.Name, dir},
		{k.Components, file.Name, runIn},
		{k.Transformers, file.Name, dir},
		{k.Validators, file.Name, dir},
	} {
		if err := c.addList(l); err != nil {
			return err
		}
	}
	return nil
}

// addList reads the entries of one field. As in kustomize, inline configs run first.
func (c *contents) addList(l list) error {
	var paths []string
	for _, entry := range l.entries {
		if l.runIn == "" || c.addPlugins(manifest.File{Name: l.file, Text: entry}, l.runIn, entry) != nil {
			paths = append(paths, entry)
		}
	}
	for _, entry := range paths {
		if err := c.addPath(entry, l); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) addPath(entry string, l list) error {
	path := below(filepath.Dir(l.file), entry)
	info, err := os.Stat(path)
	switch {
	case err != nil && (strings.Contains(entry, ":") || strings.HasPrefix(entry, "github.com")):
		c.remotes = append(c.remotes, remote{entry, l.file, l.runIn != ""})
		return nil
	case err != nil:
		return manifest.Failure(path, "read", err)
	case info.IsDir():
		return c.addFolder(path, l.runIn)
	case l.runIn == "":
		return nil
	}
	file, err := manifest.ReadFile(path)
	if err != nil {
		return err
	}
	return c.addPlugins(file, l.runIn, "")
}

func (c *contents) addPlugins(file manifest.File, runIn, inline string) error {
	plugins, err := pluginsIn(file)
	for _, p := range plugins {
		p.dir = runIn
		p.inline = inline
		c.plugins = append(c.plugins, p)
	}
	return err
}

func pluginsIn(file manifest.File) ([]*plugin, error) {
	reader := kio.ByteReader{Reader: strings.NewReader(file.Text), OmitReaderAnnotations: true}
	nodes, err := reader.Read()
	if err != nil {
		return nil, notYAML(file, "the config of a plugin")
	}
	var plugins []*plugin
	for _, node := range nodes {
		spec, err := runtimeutil.GetFunctionSpec(node)
		if err != nil || node.GetKind() == "" {
			return nil, fault(problem.New("the file cannot be read as the config of a plugin").
				Hint("it needs a kind, and any annotation config.kubernetes.io/function must hold exec or container"), file.Name)
		}
		p := &plugin{file: file.Name, name: node.GetName()}
		p.isExec = spec != nil && spec.Container.Image == "" && spec.Exec.Path != ""
		p.isInlay = node.GetKind() == kube.ConfigKind || p.isExec && strings.TrimSuffix(filepath.Base(spec.Exec.Path), ".exe") == "inlay"
		plugins = append(plugins, p)
	}
	return plugins, nil
}
