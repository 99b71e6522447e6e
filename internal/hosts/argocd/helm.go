package argocd

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

func (a *Application) renderChart() (string, error) {
	args, err := a.helmArgs()
	if err != nil {
		return "", err
	}
	// Helm follows the links in a chart.
	if err := a.repository.Check("."); err != nil {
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
	if err := a.fetchDependencies(); err != nil {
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
		args = append(args, "--values=./"+name)
	}
	if a.values != "" {
		args = append(args, "--values=-")
	}
	return append(args, "--", release, "."), nil
}

// fetchDependencies fills charts/ as Chart.lock says. Helm does that only from
// repositories that it knows, so they are added to a list that lasts for this run.
func (a *Application) fetchDependencies() error {
	urls, err := a.dependencyURLs()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "inlay-helm")
	if err != nil {
		return manifest.Failure(os.TempDir(), "write to", err)
	}
	defer os.RemoveAll(dir)
	var steps [][]string
	for i, url := range urls {
		steps = append(steps, []string{"repo", "add", "dependency" + strconv.Itoa(i), url})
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

// dependencyURLs returns the chart repositories that the chart's dependencies come
// from. It refuses a dependency in a folder outside the source's repository.
func (a *Application) dependencyURLs() ([]string, error) {
	var urls []string
	for _, name := range []string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"} {
		if !isFile(name) {
			continue
		}
		file, err := manifest.ReadFile(name)
		if err != nil {
			return nil, err
		}
		// This is Helm's reader, which takes a key in any letter case.
		var chart struct{ Dependencies []struct{ Repository string } }
		if yaml.Unmarshal([]byte(file.Text), &chart) != nil {
			return nil, problem.New("its dependencies cannot be read").In(name)
		}
		for _, dependency := range chart.Dependencies {
			switch scheme, rest, _ := strings.Cut(dependency.Repository, "://"); scheme {
			case "file":
				if err := a.repository.Check(filepath.Clean(rest)); err != nil {
					return nil, problem.From(err).In(name)
				}
			case "http", "https":
				urls = append(urls, dependency.Repository)
			}
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls), nil
}
