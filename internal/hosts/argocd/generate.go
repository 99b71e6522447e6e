package argocd

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/hosts/kustomize"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Generate renders the current folder, and prints its resources patched.
//
// Argo CD may delete from the cluster any resource that is not printed. So
// whatever Argo CD would deploy from the source is printed, or the run fails.
func (a *Application) Generate(stdout, stderr io.Writer, e *engine.Engine) error {
	files, err := a.render(e, stderr)
	if err != nil {
		return err
	}
	report, err := e.PatchFiles(files, engine.Options{})
	if err != nil {
		return err
	}
	for _, output := range report.Files {
		for i, part := range output.Parts {
			part.Text = output.Texts[i]
			doc, err := part.Open()
			if err != nil {
				return err
			}
			if id, _ := kube.Identify(doc.Root()); id.IsTooling() && id.Kind == kube.ConfigKind {
				// Argo CD shows no warnings. Only an Application that picks some configs may mean to leave one out.
				if len(a.Configs) == 0 {
					return unusedConfig(part)
				}
				report.Warnings = append(report.Warnings, unusedConfig(part))
			}
			if output.Texts[i], err = forStream(doc); err != nil {
				return err
			}
		}
	}
	report.Warnings.Warn(stderr)
	return manifest.Print(stdout, report.Files)
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir()
}

// render picks the tool as Argo CD does for an Application that names none. A
// parameter for another tool would make Argo CD pick that one, so it is refused.
func (a *Application) render(e *engine.Engine, stderr io.Writer) ([]manifest.File, error) {
	isKustomization := kustomize.Find(".") != ""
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
		text, err := a.buildKustomization(stderr)
		return rendered("kustomize build", text, err)
	case !a.hasEntries():
		return nil, nothingToDo()
	case isChart:
		text, err := a.renderChart()
		return rendered("helm template", text, err)
	}
	return a.readFolder(e)
}

func nothingToDo() *problem.Error {
	return problem.New("the Application gives Inlay nothing to do").
		Hint("add patches or configs to its spec.source.plugin.parameters")
}

// buildKustomization builds the source, with the Inlay configs that it lists.
func (a *Application) buildKustomization(stderr io.Writer) (string, error) {
	source, err := kustomize.ReadUntrusted(".", a.repository)
	if err != nil {
		return "", err
	}
	listed := source.Configs()
	if len(listed) == 0 && !a.hasEntries() {
		return "", nothingToDo().Hint("or list an Inlay config under transformers in the kustomization")
	}
	if i := slices.IndexFunc(listed, a.isConfig); i >= 0 {
		return "", problem.New("the kustomization lists this config, and the parameter configs would apply it again").
			Hint("remove it from the parameter").In(listed[i])
	}
	return source.Build(a.Params, stderr)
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
		Hint("name it in the parameter configs, or list it under transformers in a kustomization").In(part.File)
}

// forStream returns a patched document as Argo CD must get it. Only two sorts are
// left out: blank ones, and the configs of tools, which no cluster would take.
func forStream(doc *manifest.Document) (string, error) {
	if id, _ := kube.Identify(doc.Root()); isBlank(doc) || id.IsTooling() {
		return "", nil
	}
	if root := kube.WithoutSavedMarks(doc.Root()); root != doc.Root() {
		return doc.Rewrite(root)
	}
	text := strings.TrimSpace(doc.Text)
	if !strings.HasPrefix(text, "{") {
		return doc.Text, nil
	}
	// Argo CD would read a stream that starts with a brace as JSON to its end.
	return "---\n" + manifest.JSONForYAML(text) + "\n", nil
}
