package argocd

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

func (a *Application) renderChart() (string, error) {
	args, err := a.helmArgs()
	if err != nil {
		return "", err
	}
	template := func() (string, error) {
		cmd := exec.Command("helm", args...)
		cmd.Stdin = strings.NewReader(a.values)
		return hosts.Output(cmd)
	}
	text, err := template()
	if err == nil || !strings.Contains(err.Error(), "missing in charts/ directory") {
		return text, err
	}
	if err := fetchDependencies(); err != nil {
		return "", err
	}
	return template()
}

func (a *Application) helmArgs() ([]string, error) {
	release := cmp.Or(a.release, a.name)
	if release == "" {
		return nil, problem.New("the chart needs a release name, and ARGOCD_APP_NAME is not set")
	}
	args := []string{"template", "--include-crds"}
	for _, flag := range [][2]string{{"namespace", a.namespace}, {"kube-version", a.kubeVersion}, {"api-versions", a.apiVersions}} {
		if flag[1] != "" {
			args = append(args, "--"+flag[0]+"="+flag[1])
		}
	}
	for _, name := range a.valuesFiles {
		// Helm would read such a name as a list of names, which nobody has checked.
		if strings.ContainsAny(name, ",\"\r\n") {
			return nil, problem.New("the path %q holds a comma, a quote or a line break", name).In("parameter helm-values-files")
		}
		// With the dot it cannot be a URL.
		args = append(args, "--values=./"+filepath.Clean(name))
	}
	if a.values != "" {
		args = append(args, "--values=-")
	}
	return append(args, "--", release, "."), nil
}

// fetchDependencies fills charts/ as Chart.lock says. Helm does that only from
// repositories that it knows, so they are added to a list that lasts for this run.
func fetchDependencies() error {
	file, err := manifest.ReadFile("Chart.yaml")
	if err != nil {
		return err
	}
	chart, err := embedded.Open(file.Text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		return problem.From(err).In(file.Name)
	}
	dir, err := os.MkdirTemp("", "inlay-helm")
	if err != nil {
		return manifest.Failure(os.TempDir(), "write to", err)
	}
	defer os.RemoveAll(dir)
	var steps [][]string
	for i, dependency := range chart.Root().Get("dependencies").All() {
		if url := dependency.Value.Get("repository").Text(); strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
			steps = append(steps, []string{"repo", "add", "dependency" + strconv.Itoa(i), url})
		}
	}
	for _, args := range append(steps, []string{"dependency", "build"}) {
		cmd := exec.Command("helm", args...)
		cmd.Env = append(os.Environ(), "HELM_REPOSITORY_CONFIG="+filepath.Join(dir, "repositories.yaml"), "HELM_REPOSITORY_CACHE="+dir)
		if _, err := hosts.Output(cmd); err != nil {
			return err
		}
	}
	return nil
}
