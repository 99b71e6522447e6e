package argocd

import (
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Generate renders the current folder, and prints its resources patched.
func (a *Application) Generate(to io.Writer, e *engine.Engine) error {
	files, err := a.render(e)
	if err != nil {
		return err
	}
	outputs, err := e.Patch(files)
	if err != nil {
		return err
	}
	for _, output := range outputs {
		if err := keepResources(output); err != nil {
			return err
		}
	}
	return manifest.Print(to, outputs)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (a *Application) render(e *engine.Engine) ([]manifest.File, error) {
	isKustomization := slices.ContainsFunc([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, exists)
	switch {
	case !isKustomization && exists("Chart.yaml"):
		text, err := a.renderChart()
		return []manifest.File{{Name: "helm template", Text: text}}, err
	case a.values != "" || len(a.valuesFiles) > 0:
		return nil, problem.New("the Application gives Helm values, and its source is no chart")
	case isKustomization:
		// Inlay runs after the build. To run inside it, plugins would have to be
		// enabled, and with them any that the source itself asks for.
		text, err := hosts.Output(exec.Command("kustomize", "build", "."))
		return []manifest.File{{Name: "kustomize build", Text: text}}, err
	}
	return a.readFolder(e)
}

// readFolder stays out of subfolders unless asked, as Argo CD's own reader does.
func (a *Application) readFolder(e *engine.Engine) ([]manifest.File, error) {
	var paths []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		isConfig := func(config string) bool { return filepath.Clean(config) == path }
		switch {
		case err != nil:
			return manifest.Failure(path, "read", err)
		case entry.IsDir() && path != "." && (!a.recurse || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)):
		case !e.IsPatchFile(path) && !slices.ContainsFunc(a.Configs, isConfig):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, problem.New("the source holds no Chart.yaml, no kustomization and no manifest").
			Hint(`to read its subfolders, set the parameter recurse to "true"`)
	}
	return manifest.Read(paths, nil)
}

// keepResources leaves a YAML stream that Argo CD can apply, without the other
// data that lies among the manifests and without the configs of tools.
func keepResources(output manifest.Output) error {
	for i, part := range output.Parts {
		doc, err := part.Open()
		if err != nil {
			return err
		}
		if id, _ := kube.Identify(doc.Root()); len(doc.Resources) == 0 || id.IsTooling() {
			output.Texts[i] = ""
		} else if text := strings.TrimSpace(output.Texts[i]); strings.HasPrefix(text, "{") {
			// Argo CD would read a stream that starts with a brace as JSON to its end.
			output.Texts[i] = "---\n" + text + "\n"
		}
	}
	return nil
}
