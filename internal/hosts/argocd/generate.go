package argocd

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Generate renders the current folder, and prints its resources patched.
//
// Argo CD may delete from the cluster any resource that is not printed. So
// whatever Argo CD would deploy from the source is printed, or the run fails.
func (a *Application) Generate(to io.Writer, e *engine.Engine) error {
	files, err := a.render(e)
	if err != nil {
		return err
	}
	outcome, err := e.PatchFiles(files, engine.Options{})
	if err != nil {
		return err
	}
	for _, output := range outcome.Files {
		for i, part := range output.Parts {
			part.Text = output.Texts[i]
			doc, err := part.Open()
			if err != nil {
				return err
			}
			if id, _ := kube.Identify(doc.Root()); id.IsTooling() && id.Kind == kube.ConfigKind {
				outcome.Warnings = append(outcome.Warnings, unusedConfig(part))
			}
			if output.Texts[i], err = forStream(doc); err != nil {
				return err
			}
		}
	}
	hosts.Warn(outcome.Warnings)
	return manifest.Print(to, outcome.Files)
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir()
}

// render picks the tool as Argo CD does for an Application that names none. A
// parameter for another tool would make Argo CD pick that one, so it is refused.
func (a *Application) render(e *engine.Engine) ([]manifest.File, error) {
	isKustomization := slices.ContainsFunc([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, isFile)
	isChart := isFile("Chart.yaml")
	hasValues := a.values != "" || len(a.valuesFiles) > 0
	switch {
	case hasValues && !isChart:
		return nil, problem.New("the Application gives Helm values, and its source is no chart")
	case isChart && isKustomization && (hasValues || a.release != ""):
		return nil, problem.New("the Application has parameters for Helm, and its source has a kustomization beside its Chart.yaml").
			Hint("the kustomization would be built; remove it or those parameters")
	case a.recurse && (isChart || isKustomization):
		return nil, problem.New("recurse is for a plain folder, and the source is a chart or a kustomization").
			Hint("remove the parameter")
	case isKustomization:
		// Inlay runs after the build. To run inside it, plugins would have to be
		// enabled, and with them any that the source itself asks for.
		text, err := hosts.Output(exec.Command("kustomize", "build", "."))
		return rendered("kustomize build", text, err)
	case isChart:
		text, err := a.renderChart()
		return rendered("helm template", text, err)
	}
	return a.readFolder(e)
}

// rendered checks the output of a tool, which may hold only resources.
func rendered(tool, text string, err error) ([]manifest.File, error) {
	if err != nil {
		return nil, err
	}
	file := manifest.File{Name: tool, Text: text}
	_, err = countResources(file)
	return []manifest.File{file}, err
}

// countResources reads documents up to the first that Argo CD would refuse. To
// Argo CD a resource is any mapping with a kind.
func countResources(file manifest.File) (count int, err error) {
	parts, err := manifest.Split(file)
	if err != nil {
		return 0, err
	}
	for _, part := range parts {
		doc, err := part.Open()
		if err != nil {
			return count, err
		}
		if isBlank(doc) {
			continue
		}
		if kind := doc.Root().Get("kind"); kind.Kind() != tree.String || kind.Text() == "" {
			return count, noKind(part)
		}
		count++
	}
	return count, nil
}

func isBlank(doc *manifest.Document) bool { return doc.IsEmpty() || doc.Root().Kind() == tree.Null }

func noKind(part manifest.Part) error {
	failure := problem.New("the document at line %d has no kind, and Argo CD refuses such a document", part.LinesBefore+1)
	if source := regexp.MustCompile(`(?m)^# Source: (.*)$`).FindStringSubmatch(part.Text); source != nil {
		failure = failure.Hint("it comes from %s", source[1])
	}
	return failure.In(part.File)
}

func unusedConfig(part manifest.Part) *problem.Error {
	return problem.New("this Inlay config is not applied").
		Hint("only the files that the parameter configs names are").In(part.File)
}

// forStream returns a patched document as Argo CD must get it. Only two sorts are
// left out: blank ones, and the configs of tools, which no cluster would take.
func forStream(doc *manifest.Document) (string, error) {
	if id, _ := kube.Identify(doc.Root()); isBlank(doc) || id.IsTooling() {
		return "", nil
	}
	text := strings.TrimSpace(doc.Text)
	if !strings.HasPrefix(text, "{") {
		return doc.Text, nil
	}
	// Argo CD would read a stream that starts with a brace as JSON to its end. After
	// a marker it reads YAML, which lacks two of JSON's escapes and folds some characters.
	if json.Valid([]byte(text)) && regexp.MustCompile(`\\/|\\u[dD][89abAB]|[^\t\n\r -~]`).MatchString(text) {
		text, err := embedded.Render(doc.Root(), embedded.YAML)
		return "---\n" + text, err
	}
	return "---\n" + text + "\n", nil
}
