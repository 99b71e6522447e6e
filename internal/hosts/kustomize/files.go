package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Find returns the path of a folder's kustomization, or "" if it has none.
func Find(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// ListedAsPatch returns the kustomization that lists a file as a patch, from the
// file's folder or the one above. It returns "" if neither does.
func ListedAsPatch(path string) (kustomization string, err error) {
	own := filepath.Dir(path)
	for _, dir := range []string{own, below(own, "..")} {
		if Find(dir) == "" {
			continue
		}
		file, k, err := readKustomization(dir)
		if err != nil {
			return "", err
		}
		var listed []string
		for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // kustomize still reads the old fields.
			listed = append(listed, patch.Path)
		}
		for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // As above.
			listed = append(listed, string(patch))
		}
		if slices.ContainsFunc(listed, func(entry string) bool { return manifest.RealPath(below(dir, entry)) == manifest.RealPath(path) }) {
			return file.Name, nil
		}
	}
	return "", nil
}

// readKustomization returns a folder's kustomization, as text and as data.
func readKustomization(dir string) (manifest.File, *types.Kustomization, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return manifest.File{}, nil, manifest.Failure(dir, "read", err)
	}
	path := Find(dir)
	if path == "" {
		return manifest.File{}, nil, fault(problem.New("the folder has no %s", konfig.DefaultKustomizationFileName()), dir)
	}
	file, err := manifest.ReadFile(path)
	if err != nil {
		return file, nil, err
	}
	var k types.Kustomization
	// Unlike kustomize's own reader, this takes the fields of a later release.
	if yaml.Unmarshal([]byte(file.Text), &k) != nil {
		return file, nil, notYAML(file, "a kustomization")
	}
	k.FixKustomization()
	return file, &k, nil
}

// notYAML leaves out the parser's message, which may quote a secretGenerator's literals.
func notYAML(file manifest.File, what string) error {
	if _, err := (manifest.Part{Text: file.Text, File: file.Name}).Open(); err != nil {
		return problem.About(err, problem.Resource{}, problem.SecretIf(strings.Contains(file.Text, "secretGenerator")))
	}
	return fault(problem.New("the file cannot be read as %s", problem.Fixed(what)), file.Name)
}

// below joins a path to a folder as kustomize does, for which .. leads out of a
// link's target. An absolute path stays as it is.
func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	joined := filepath.Join(dir, path)
	resolved := filepath.Join(manifest.RealPath(dir), path)
	if manifest.RealPath(joined) != manifest.RealPath(resolved) {
		return resolved
	}
	return joined
}
