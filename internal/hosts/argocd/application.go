// Package argocd is the generate command of an Argo CD config management plugin.
//
// Whoever writes an Application is trusted less than the sidecar that renders
// it. So no shell is involved, a parameter never becomes a flag of its own, and
// the files that it names must lie in the source's repository.
package argocd

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Application is what Argo CD tells a plugin about one Application.
type Application struct {
	// Configs are the paths of config files.
	Configs []string
	// Params are for templates, as key=value. A later one wins.
	Params []string

	patches string
	// repository is empty if Argo CD does not say where the source lies in it, as in a
	// trial on the user's own machine.
	repository hosts.Repository
	recurse    bool

	// The rest is for Helm. release is empty unless the Application names one.
	name, release, namespace string
	kubeVersion, apiVersions string
	values                   string
	valuesFiles              []string
}

// parameter is an item of ARGOCD_APP_PARAMETERS.
type parameter struct {
	Name   string            `json:"name"`
	String string            `json:"string"`
	Array  []string          `json:"array"`
	Map    map[string]string `json:"map"`
}

// FromEnvironment reads the variables that Argo CD sets, given as key=value.
func FromEnvironment(environ []string) (*Application, error) {
	app := &Application{}
	env := map[string]string{}
	for _, variable := range environ {
		key, value, _ := strings.Cut(variable, "=")
		env[key] = value
		if param, ok := strings.CutPrefix(variable, "ARGOCD_ENV_"); ok {
			app.Params = append(app.Params, param)
		}
	}
	// Outside Argo CD's own namespace, an Application's name may come as namespace_name.
	name := env["ARGOCD_APP_NAME"]
	app.name = name[strings.LastIndex(name, "_")+1:]
	app.namespace = env["ARGOCD_APP_NAMESPACE"]
	app.repository = repositoryOf(env["ARGOCD_APP_SOURCE_PATH"])
	app.kubeVersion = env["KUBE_VERSION"]
	app.apiVersions = env["KUBE_API_VERSIONS"]

	var parameters []parameter
	if json.Unmarshal([]byte(cmp.Or(env["ARGOCD_APP_PARAMETERS"], "null")), &parameters) != nil {
		// The decoder's own message quotes the text, which may hold a Secret's value.
		return nil, problem.New("it is not a JSON list of parameters, each a name with a string, an array or a map of strings").
			In("ARGOCD_APP_PARAMETERS")
	}
	seen := map[string]bool{}
	for _, p := range parameters {
		err := app.take(p)
		if seen[p.Name] {
			err = problem.New("it is given twice")
		}
		if err != nil {
			return nil, problem.From(err).In("parameter " + p.Name)
		}
		seen[p.Name] = true
	}
	return app, nil
}

// repositoryOf finds the nearest folder from which the source's path leads to the
// current folder. Counting the path's steps would go wrong if it passes a link.
func repositoryOf(sourcePath string) hosts.Repository {
	if sourcePath == "" {
		return ""
	}
	source := manifest.RealPath(".")
	for root := source; root != filepath.Dir(root); root = filepath.Dir(root) {
		if manifest.RealPath(filepath.Join(root, filepath.Clean("/"+sourcePath))) == source {
			return hosts.Repository(root)
		}
	}
	return hosts.Repository(source)
}

// hasEntries reports whether the parameters give Inlay something to do.
func (a *Application) hasEntries() bool {
	return strings.TrimSpace(a.patches) != "" || len(a.Configs) > 0
}

func (a *Application) take(p parameter) (err error) {
	switch p.Name {
	case "patches":
		a.patches, err = p.text()
	case "configs":
		a.Configs, err = a.files(p)
	case "params":
		for _, key := range slices.Sorted(maps.Keys(p.Map)) {
			a.Params = append(a.Params, key+"="+p.Map[key])
		}
		err = p.only("map")
	case "helm-release-name":
		a.release, err = p.text()
	case "helm-values":
		a.values, err = p.text()
	case "helm-values-files":
		a.valuesFiles, err = a.files(p)
	case "recurse":
		if !slices.Contains([]string{"", "true", "false"}, p.String) {
			return problem.New(`it must be "true" or "false"`)
		}
		a.recurse = p.String == "true"
		err = p.only("string")
	default:
		names := []string{"patches", "configs", "params", "helm-release-name", "helm-values", "helm-values-files", "recurse"}
		err = problem.New("there is no such parameter").Hint("%s", problem.Choices(p.Name, names, "the parameters are", nil))
	}
	return err
}

// only refuses a value under another field, which would be dropped unseen.
func (p parameter) only(field string) error {
	if p.String != "" && field != "string" || len(p.Array) > 0 && field != "array" || len(p.Map) > 0 && field != "map" {
		return problem.New("its value belongs under %s", field)
	}
	return nil
}

func (p parameter) text() (string, error) { return p.String, p.only("string") }

// files returns the paths in a parameter. If the repository is not known, they must lie in the source.
func (a *Application) files(p parameter) ([]string, error) {
	repository := cmp.Or(a.repository, hosts.Repository(manifest.RealPath(".")))
	var names []string
	for _, name := range p.Array {
		// Some readers clean a path before they open it, and link/.. then leads elsewhere.
		name = filepath.Clean(name)
		if filepath.IsAbs(name) {
			return nil, hosts.Outside(name)
		}
		if err := repository.Check(name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, p.only("array")
}

// Entries reads the parameter patches. Beside an error it returns the sound entries.
func (a *Application) Entries() ([]config.Entry, error) {
	if strings.TrimSpace(a.patches) == "" {
		return nil, nil
	}
	origin := config.Origin{Name: "parameter patches", Dir: "."}
	doc, err := embedded.Open(a.patches, embedded.Options{Format: embedded.YAML, Manifest: true})
	if err != nil {
		return nil, problem.From(err).In(origin.Name)
	}
	return config.Decode(tree.NewMapping(
		tree.Child{Key: "apiVersion", Value: tree.NewString(kube.ConfigAPIVersion)},
		tree.Child{Key: "kind", Value: tree.NewString(kube.ConfigKind)},
		tree.Child{Key: "patches", Value: doc.Root()},
	), origin)
}
