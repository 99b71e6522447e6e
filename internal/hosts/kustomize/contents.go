package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// contents is what a kustomization and those below it would run.
type contents struct {
	// plugins are in the order of the build. One that runs twice is there twice.
	plugins []plugin
	remotes []remote
	// above holds the folders that lead to the one being read.
	above []string
}

// plugin is the config of a generator, a transformer or a validator.
type plugin struct {
	file, name      string
	isInlay, isExec bool
}

// remote is a base or a file that kustomize must fetch.
type remote struct {
	address, listedIn string
	// holdsPlugins means that its resources are themselves configs.
	holdsPlugins bool
}

func readContents(dir string) (*contents, error) {
	c := &contents{}
	return c, c.addFolder(dir, false)
}

// addFolder reads a kustomization. With holdsPlugins, its resources are configs.
func (c *contents) addFolder(dir string, holdsPlugins bool) error {
	if slices.Contains(c.above, manifest.RealPath(dir)) {
		return nil // kustomize reports the cycle.
	}
	c.above = append(c.above, manifest.RealPath(dir))
	defer func() { c.above = c.above[:len(c.above)-1] }()
	file, err := readKustomization(dir)
	if err != nil {
		return err
	}
	var k types.Kustomization
	// Unlike kustomize's own reader, this takes the fields of a later release.
	if yaml.Unmarshal([]byte(file.Text), &k) != nil {
		return notYAML(file, "a kustomization")
	}
	k.FixKustomization()
	for _, list := range []struct {
		entries      []string
		holdsPlugins bool
	}{
		{k.Resources, holdsPlugins}, {k.Generators, true}, {k.Components, holdsPlugins}, {k.Transformers, true}, {k.Validators, true},
	} {
		if err := c.addList(list.entries, file.Name, list.holdsPlugins); err != nil {
			return err
		}
	}
	return nil
}

func readKustomization(dir string) (manifest.File, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return manifest.File{}, manifest.Failure(dir, "read", err)
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return manifest.ReadFile(filepath.Join(dir, name))
		}
	}
	return manifest.File{}, fault(problem.New("the folder has no %s", konfig.DefaultKustomizationFileName()), dir)
}

// notYAML leaves out the parser's message, which may quote a secretGenerator's literals.
func notYAML(file manifest.File, what string) error {
	if _, err := (manifest.Part{Text: file.Text, File: file.Name}).Open(); err != nil {
		return problem.About(err, problem.Resource{}, problem.SecretIf(strings.Contains(file.Text, "secretGenerator")))
	}
	return fault(problem.New("the file cannot be read as %s", problem.Fixed(what)), file.Name)
}

// addList reads the entries of one field. As in kustomize, inline configs run first.
func (c *contents) addList(entries []string, listedIn string, holdsPlugins bool) error {
	var paths []string
	for _, entry := range entries {
		if !holdsPlugins || c.addPlugins(manifest.File{Name: listedIn, Text: entry}) != nil {
			paths = append(paths, entry)
		}
	}
	for _, entry := range paths {
		if err := c.addPath(entry, listedIn, holdsPlugins); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) addPath(entry, listedIn string, holdsPlugins bool) error {
	path := entry
	if !filepath.IsAbs(entry) {
		path = below(filepath.Dir(listedIn), entry)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && (strings.Contains(entry, ":") || strings.HasPrefix(entry, "github.com")):
		c.remotes = append(c.remotes, remote{entry, listedIn, holdsPlugins})
		return nil
	case err != nil:
		return manifest.Failure(path, "read", err)
	case info.IsDir():
		return c.addFolder(path, holdsPlugins)
	case !holdsPlugins:
		return nil
	}
	file, err := manifest.ReadFile(path)
	if err != nil {
		return err
	}
	return c.addPlugins(file)
}

// below joins a path to a folder as kustomize does, for which .. leads out of a link's target.
func below(dir, path string) string {
	joined := filepath.Join(dir, path)
	resolved := filepath.Join(manifest.RealPath(dir), path)
	if manifest.RealPath(joined) != manifest.RealPath(resolved) {
		return resolved
	}
	return joined
}

func (c *contents) addPlugins(file manifest.File) error {
	reader := kio.ByteReader{Reader: strings.NewReader(file.Text), OmitReaderAnnotations: true}
	nodes, err := reader.Read()
	if err != nil {
		return notYAML(file, "the config of a plugin")
	}
	for _, node := range nodes {
		spec, err := runtimeutil.GetFunctionSpec(node)
		if err != nil || node.GetKind() == "" {
			return fault(problem.New("the file cannot be read as the config of a plugin").
				Hint("it needs a kind, and any annotation config.kubernetes.io/function must hold exec or container"), file.Name)
		}
		p := plugin{file: file.Name, name: node.GetName()}
		p.isExec = spec != nil && spec.Container.Image == "" && spec.Exec.Path != ""
		p.isInlay = node.GetKind() == kube.ConfigKind || p.isExec && strings.TrimSuffix(filepath.Base(spec.Exec.Path), ".exe") == "inlay"
		c.plugins = append(c.plugins, p)
	}
	return nil
}
