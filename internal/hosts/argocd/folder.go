package argocd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// The rules in this file are those of findManifests, in Argo CD's
// reposerver/repository/repository.go.

// skipMarker makes Argo CD pass over a file, wherever in the file it stands.
const skipMarker = "+argocd:skip-file-rendering"

// readFolder returns the manifests of a source that is no chart and no kustomization.
func (a *Application) readFolder(e *engine.Engine) ([]manifest.File, error) {
	paths, err := a.candidates()
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return e.IsPatchFile(path) || a.isConfig(path) })
	var files []manifest.File
	if len(paths) > 0 { // No paths would mean stdin.
		if files, err = manifest.Read(paths, nil); err != nil {
			return nil, err
		}
	}
	var manifests []manifest.File
	for _, file := range files {
		file.Text = decoded(file.Text)
		file.Found = true
		wanted, err := isManifest(file)
		if err != nil {
			return nil, err
		}
		if wanted {
			manifests = append(manifests, file)
		}
	}
	if len(manifests) == 0 {
		return nil, problem.New("the source holds no Chart.yaml, no kustomization and no manifest").
			Hint(`to read its subfolders, set the parameter recurse to "true"`)
	}
	return manifests, nil
}

// isConfig reports whether the parameter configs names a file.
func (a *Application) isConfig(path string) bool {
	return slices.ContainsFunc(a.Configs, func(config string) bool { return manifest.RealPath(config) == manifest.RealPath(path) })
}

// candidates lists the files that Argo CD would look into. Hidden ones count too.
func (a *Application) candidates() ([]string, error) {
	var paths []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return manifest.Failure(path, "read", err)
		case entry.IsDir() && path != "." && !a.recurse:
			return fs.SkipDir
		case !slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(path)):
			return nil
		}
		switch target, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist): // A broken link is passed over.
		case err != nil:
			return manifest.Failure(path, "read", err)
		case !entry.Type().IsRegular() && !a.repository.Holds(path):
			return problem.New("the link leads outside the repository, and Argo CD refuses such a link").In(path)
		case target.Mode().IsRegular():
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// decoded returns a file's text as Argo CD sees it. A byte order mark may announce
// UTF-16, and the last line always ends, which counts in a block string.
func decoded(text string) string {
	if plain, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text); err == nil {
		text = plain
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

// isManifest tells manifests from the other data that may lie among them.
func isManifest(file manifest.File) (bool, error) {
	extension := filepath.Ext(file.Name)
	switch {
	case strings.Contains(file.Text, skipMarker):
		return false, nil
	case extension == ".jsonnet":
		return false, problem.New("Argo CD would render this Jsonnet file, and Inlay cannot").
			Hint("commit what it renders, or mark a file that holds no resources with the comment %s", skipMarker).In(file.Name)
	}
	count, err := countResources(file)
	switch {
	case err == nil:
		return count > 0, nil
	case extension == ".json" && !isOtherJSON(file.Text):
		return false, err
	case count > 0 || looksLikeManifest(file.Text):
		return false, err
	}
	return false, nil
}

// isOtherJSON reports whether the text is a JSON object with none of a resource's
// fields, as a package.json is.
func isOtherJSON(text string) bool {
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.JSON})
	if err != nil || doc.Root().Kind() != tree.Mapping {
		return false
	}
	return doc.Root().Get("apiVersion") == nil && doc.Root().Get("kind") == nil && doc.Root().Get("metadata") == nil
}

// looksLikeManifest decides whether a YAML file that cannot be read is an error.
// Unlike Argo CD it also counts a key in quotes, since our parser is another, and
// must not pass over a file that Argo CD's can read.
func looksLikeManifest(text string) bool {
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		if !regexp.MustCompile(key + `["']?\s*:`).MatchString(text) {
			return false
		}
	}
	return true
}
