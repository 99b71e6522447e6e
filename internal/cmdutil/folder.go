package cmdutil

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// expandFolders replaces each folder among the configs by the Inlay configs in it, in
// the order of their names. Its other files, such as patches and parameters, are passed over.
func (f *ConfigFlags) expandFolders() error {
	var files []string
	var problems problem.List
	for _, path := range f.Configs {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := configsIn(path)
		files = append(files, found...)
		problems = append(problems, problem.All(err)...)
	}
	f.Configs = files
	return problems.Err()
}

func configsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, manifest.Failure(dir, "read", err)
	}
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
		if !isManifest || entry.IsDir() || strings.HasPrefix(name, ".") {
			continue
		}
		file, err := manifest.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if isMeantAsConfig(file) {
			paths = append(paths, file.Name)
		}
	}
	if len(paths) == 0 {
		return nil, problem.New("the folder holds no Inlay config").Hint("the folders inside it are not searched").In(dir)
	}
	return paths, nil
}

// isMeantAsConfig also holds for a config with a typo or a syntax error, and for an empty
// file, as a failed command leaves. Those must be reported, and not passed over.
func isMeantAsConfig(file manifest.File) bool {
	parts, err := manifest.Split(file)
	return err != nil || strings.TrimSpace(file.Text) == "" || slices.ContainsFunc(parts, func(part manifest.Part) bool {
		doc, err := part.Open()
		if err != nil {
			return strings.Contains(part.Text, configGroup) || strings.Contains(part.Text, "kind: "+kube.ConfigKind)
		}
		return isConfig(doc)
	})
}

const configGroup = "inlay.fn/"

func isConfig(doc *manifest.Document) bool {
	id, _ := kube.Identify(doc.Root())
	return strings.HasPrefix(id.APIVersion, configGroup) || strings.EqualFold(id.Kind, kube.ConfigKind)
}

// HoldsOnlyConfigs reports whether a file has Inlay configs, and no other resource.
func HoldsOnlyConfigs(file manifest.File) bool {
	if !mayStartWithConfig(file.Text) {
		return false
	}
	parts, _ := manifest.Split(file) // Whoever reads the file as a manifest reports its errors.
	hasConfig := false
	for _, part := range parts {
		doc, err := part.OpenOnly(nil)
		if err != nil || len(doc.Resources) > 0 && !isConfig(doc) {
			return false
		}
		hasConfig = hasConfig || isConfig(doc)
	}
	return hasConfig
}

// mayStartWithConfig searches the text only up to the end of its first resource,
// since a manifest can be large.
func mayStartWithConfig(text string) bool {
	for document := range strings.SplitSeq(text, "\n---") {
		if strings.Contains(document, configGroup) {
			return true
		}
		if strings.Contains(document, "\nkind:") {
			return false
		}
	}
	return false
}
