// Package argocd is the generate command of an Argo CD config management plugin.
//
// Whoever writes an Application is trusted less than the sidecar that renders
// it. So no shell is involved, a parameter never becomes a flag of its own, and
// the files that it names must lie in the source's folder.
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
	// sourcePath is where the source lies in its repository, if Argo CD says so.
	sourcePath string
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
	app.sourcePath = env["ARGOCD_APP_SOURCE_PATH"]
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
	if strings.TrimSpace(app.patches) == "" && len(app.Configs) == 0 {
		return nil, problem.New("the Application gives Inlay nothing to do").
			Hint("add patches or configs to its spec.source.plugin.parameters")
	}
	return app, nil
}

func (a *Application) take(p parameter) (err error) {
	switch p.Name {
	case "patches":
		a.patches, err = p.text()
	case "configs":
		a.Configs, err = p.files()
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
		a.valuesFiles, err = p.files()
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

func (p parameter) files() ([]string, error) {
	for _, name := range p.Array {
		if err := checkInside(name); err != nil {
			return nil, err
		}
	}
	return p.Array, p.only("array")
}

func checkInside(name string) error {
	if !filepath.IsLocal(name) || !leadsInto(manifest.RealPath("."), name) {
		return problem.New("the path %s leads outside the source's folder", name)
	}
	return nil
}

// leadsInto reports whether a path ends in or below a folder, once links are followed.
func leadsInto(realFolder, path string) bool {
	inside, err := filepath.Rel(realFolder, manifest.RealPath(path))
	return err == nil && filepath.IsLocal(inside)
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
