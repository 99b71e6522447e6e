package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// parameter is an item of an Application's spec.source.plugin.parameters.
type parameter struct {
	Name   string            `json:"name"`
	String string            `json:"string,omitempty"`
	Array  []string          `json:"array,omitempty"`
	Map    map[string]string `json:"map,omitempty"`
}

func text(name, value string) parameter { return parameter{Name: name, String: value} }

func array(name string, items ...string) parameter { return parameter{Name: name, Array: items} }

// field decodes a part of a file in examples/argocd.
func field[T any](s *shell, file string, path ...string) (value T) {
	s.t.Helper()
	node, err := yaml.MustParse(s.in("examples/argocd").read(file)).Pipe(yaml.Lookup(path...))
	check(s.t, err)
	check(s.t, node.YNode().Decode(&value))
	return value
}

// generate runs the plugin's command in the environment that Argo CD documents.
func generate(s *shell, parameters ...parameter) result {
	s.t.Helper()
	encoded, err := json.Marshal(parameters)
	check(s.t, err)
	s = s.with()
	s.env = slices.Concat([]string{
		"ARGOCD_APP_NAME=demo", "ARGOCD_APP_NAMESPACE=shop", "ARGOCD_APP_PARAMETERS=" + string(encoded),
		"ARGOCD_APP_REVISION=1.0.0", "ARGOCD_APP_SOURCE_PATH=.", "KUBE_VERSION=1.31.2", "KUBE_API_VERSIONS=apps/v1,example.com/v1",
	}, s.env)
	return s.try(strings.Join(field[[]string](s, "plugin.yaml", "spec", "generate", "command"), " "))
}

func generated(s *shell, parameters ...parameter) string {
	s.t.Helper()
	r := generate(s, parameters...)
	if r.code != 0 || r.stderr != "" {
		s.t.Fatalf("exit %d\n%s", r.code, r.stderr)
	}
	return r.stdout
}

const (
	setTimeout = "[{target: {name: .*-config}, set: {'data.[shop.yaml].server.timeout': 30s}}]"
	setA       = "[{target: {kind: ConfigMap}, set: {data.a: patched}}]"
)

func configMap(name, a string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata: {a: " + a + "}\n"
}

func eachHelm(t *testing.T, test func(t *testing.T, chart *shell)) {
	t.Helper()
	for _, helm := range []string{"helm", "helm3"} {
		t.Run(helm, func(t *testing.T) { test(t, newShell(t, helm).in("examples/helm/chart")) })
	}
}

func TestArgoCDExample(t *testing.T) {
	eachHelm(t, func(t *testing.T, s *shell) {
		t.Helper()
		got := generated(s, field[[]parameter](s, "application.yaml", "spec", "source", "plugin", "parameters")...)
		want := s.run("helm template demo . --namespace shop --set port=9090")
		equal(t, got, edited(t, want, "timeout: 5s", "timeout: 30s", `"Welcome"`, `"Welcome to staging"`))

		example := s.in("examples/argocd")
		_, commands, _ := strings.Cut(example.read("README.md"), "```sh\n")
		commands, _, _ = strings.Cut(commands, "```")
		equal(t, example.run(commands), edited(t, s.run("helm template demo ."), "timeout: 5s", "timeout: 30s"))
	})
}

func TestArgoCDGivesHelmWhatItKnows(t *testing.T) {
	eachHelm(t, func(t *testing.T, s *shell) {
		t.Helper()
		s.write("crds/thing.yaml", "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: things.example.com}\n")
		s.write("templates/facts.yaml", configMap("facts",
			`'{{ .Capabilities.KubeVersion }} {{ .Capabilities.APIVersions.Has "example.com/v1" }} {{ .Values.x }} {{ .Values.z }}'`))
		s.write("one.yaml", "{port: 1, x: one, z: one}")
		s.write("more/two.yaml", "{port: 2, x: two}")
		got := generated(s, text("patches", setTimeout), text("helm-release-name", "other"),
			text("helm-values", "port: 3"), array("helm-values-files", "one.yaml", "more/two.yaml"))
		for _, want := range []string{"things.example.com", "'v1.31.2 true two one'", "name: other-config\n  namespace: shop\n", "port: 3\n"} {
			contains(t, got, want)
		}
		contains(t, generated(s.with("ARGOCD_APP_NAME=team_app"), text("patches", setTimeout)), "name: app-config\n")
	})
}

func TestArgoCDFetchesLockedDependencies(t *testing.T) {
	eachHelm(t, func(t *testing.T, chart *shell) {
		t.Helper()
		s := chart.in("work")
		server := httptest.NewServer(http.FileServer(http.Dir(s.root + "/work/repository")))
		defer server.Close()
		const publish = "helm package ../examples/helm/chart -d repository; helm repo index repository"
		s.write("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n- {name: shop, version: 1.x, repository: '"+server.URL+"'}\n")
		s.run(publish + "; helm dependency update app; rm -r app/charts")
		chart.write("values.yaml", "port: 1111\n")
		chart.write("Chart.yaml", edited(t, chart.read("Chart.yaml"), "1.0.0", "1.1.0"))
		s.run(publish)
		contains(t, generated(s.in("work/app"), text("patches", setTimeout)), "      port: 8080\n      timeout: 30s")
	})
}

func TestArgoCDWithAKustomization(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/kustomize/base")
	got := generated(s, text("patches", `
- target: {kind: ConfigMap, name: monitoring-prometheus-.*}
  set: {'data.[prometheus.yml].global.scrape_interval': 30s}`))
	equal(t, got, edited(t, s.run("kustomize build ."), ": 1m", ": 30s"))
}

func TestArgoCDWithAPlainFolder(t *testing.T) {
	s := newShell(t)
	const first = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json"}, "data": {"a": "old"}}` + "\n"
	s.write("a.json", first+edited(t, first, "json", "jq"))
	s.write("b.yaml", "# Kept.\n"+configMap("top", "old")+"---\n# Nothing.\n---\n"+configMap("second", "old"))
	s.write("below/c.yml", configMap("below", "old"))
	s.write("package.json", `{"name": "no resource"}`)
	s.write("inlay.yaml", pluginConfig+"patches:\n- path: patch.yaml\n")
	s.write("patch.yaml", configMap("top", "file"))

	want := "---\n" + first + "---\n" + edited(t, first, "json", "jq") + "---\n# Kept.\n" + configMap("top", "file") + "---\n" + configMap("second", "old")
	equal(t, generated(s, array("configs", "inlay.yaml")), want)

	want = strings.NewReplacer("old", "patched", "file", "patched").Replace(want + "---\n" + configMap("below", "old"))
	equal(t, generated(s, text("patches", setA), array("configs", "inlay.yaml"), text("recurse", "true")), want)
}

func TestArgoCDTellsOfAConfigThatIsNotNamed(t *testing.T) {
	s := newShell(t)
	s.write("a.yaml", configMap("top", "old"))
	s.write("inlay.yaml", pluginConfig+"patches: [{target: {kind: ConfigMap}, set: {data.b: new}}]\n")

	const message = "inlay.yaml\n  this Inlay config is not applied\n  name it in the parameter configs, or list it under transformers in a kustomization\n"
	equal(t, refused(s, text("patches", setA)), message)

	s.write("prod.yaml", pluginConfig+"patches: "+setA)
	r := generate(s, array("configs", "prod.yaml"))
	equal(t, r.stdout, configMap("top", "patched"))
	equal(t, r.stderr, "warning: "+message)
}

func TestArgoCDParametersAreData(t *testing.T) {
	const odd = "$(cat >ran) `cat >ran`; cat >ran # '\"\nkind: Secret"
	const patches = "[{target: {kind: ConfigMap}, template: true, set: {data.a: '{{ .A }}', data.b: '{{ .b.c }}', data.c: '{{ .C }}'}}]"
	s := newShell(t).with("ARGOCD_ENV_A="+odd, "ARGOCD_ENV_C=from env")
	s.write("a.yaml", configMap("app", "old"))
	got := yaml.MustParse(generated(s, text("patches", patches), parameter{Name: "params", Map: map[string]string{"b.c": odd, "C": "from params"}}))
	data := got.GetDataMap()
	equal(t, strings.Join([]string{got.GetKind(), data["a"], data["b"], data["c"]}, "|"), "ConfigMap|"+odd+"|"+odd+"|from params")
	equal(t, s.files(), "a.yaml\n")

	eachHelm(t, func(t *testing.T, s *shell) {
		t.Helper()
		before := s.files()
		for _, name := range []string{"--output-dir=ran", odd} {
			contains(t, generate(s, text("patches", setTimeout), text("helm-release-name", name)).stderr, "invalid release name")
		}
		equal(t, s.files(), before)
	})
}

func TestArgoCDErrors(t *testing.T) {
	s := newShell(t)
	s.write("plain/a.yaml", configMap("app", "old"))
	s.write("broken/a.yaml", configMap("app", "old"))
	s.write("broken/b.yaml", "kind: [Service\napiVersion: v1\nmetadata: {}\n")
	s.write("empty/below/a.yaml", configMap("app", "old"))
	s.write("chart/Chart.yaml", "")
	s.write("kustomization/kustomization.yaml", "")
	s.write("linked/Chart.yaml", "")
	check(t, os.Symlink("../plain/a.yaml", s.dir+"/linked/link.yaml"))
	patches := text("patches", setA)
	for _, c := range []struct {
		dir        string
		parameters []parameter
		want       string
	}{
		{"plain", nil, "the Application gives Inlay nothing to do\n  add patches or configs to its spec.source.plugin.parameters\n"},
		{"plain", []parameter{text("patchs", setA)}, "parameter patchs\n  there is no such parameter\n" +
			"  did you mean patches? The others are: params, helm-values, configs, recurse, helm-values-files, helm-release-name\n"},
		{"plain", []parameter{patches, patches}, "parameter patches\n  it is given twice\n"},
		{"plain", []parameter{array("patches", setA)}, "parameter patches\n  its value belongs under string\n"},
		{"plain", []parameter{patches, text("params", "a=b")}, "parameter params\n  its value belongs under map\n"},
		{"plain", []parameter{patches, text("recurse", "yes")}, "parameter recurse\n  it must be \"true\" or \"false\"\n"},
		{"plain", []parameter{text("patches", "- set: {password: \"hunter2}")},
			"parameter patches\n  not valid YAML at line 1: found unexpected end of stream\n"},
		{"plain", []parameter{text("patches", "target: {kind: ConfigMap}")},
			"parameter patches:1\n  patches is a mapping, and must be a list of entries\n  start each entry with a dash\n"},
		{"plain", []parameter{text("patches", "\n- target: {name: ap}\n  set: {data.a: b}")},
			"parameter patches:2\n  no resource matches the target {name: ap}\n  did you mean app?\n"},
		{"plain", []parameter{array("configs", "gone.yaml")}, "gone.yaml\n  cannot read it: no such file or directory\n"},
		{"plain", []parameter{array("configs", "../a.yaml")}, "parameter configs\n  the path ../a.yaml leads outside the repository\n"},
		{"plain", []parameter{patches, text("helm-values", "a: b")}, "the Application gives Helm values, and its source is no chart\n"},
		{"broken", []parameter{patches}, "b.yaml\n  not valid YAML at line 1: did not find expected ',' or ']'\n  the line reads: kind: [Service\n"},
		{"empty", []parameter{patches}, "the source holds no Chart.yaml, no kustomization and no manifest\n  to read its subfolders, set the parameter recurse to \"true\"\n"},
		{"kustomization", []parameter{patches}, "kustomize is not on PATH\n"},
		{"chart", []parameter{patches}, "helm is not on PATH\n"},
		{"linked", []parameter{patches}, "the path link.yaml leads outside the repository\n"},
		{"linked", []parameter{patches, array("helm-values-files", "link.yaml")},
			"parameter helm-values-files\n  the path link.yaml leads outside the repository\n"},
		{"chart", []parameter{patches, array("helm-values-files", s.root+"/a.yaml")},
			"parameter helm-values-files\n  the path $ROOT/a.yaml leads outside the repository\n"},
		{"chart", []parameter{patches, array("helm-values-files", "a.yaml,b.yaml")},
			"parameter helm-values-files\n  the path \"a.yaml,b.yaml\" holds a comma, a quote or a line break\n"},
	} {
		if got, want := generate(s.in("work/"+c.dir), c.parameters...), (result{stderr: c.want, code: 1}); got != want {
			t.Errorf("%s %v:\ngot  %#v\nwant %#v", c.dir, c.parameters, got, want)
		}
	}
	equal(t, s.with(`ARGOCD_APP_PARAMETERS=[{"name": hunter2`).failure("inlay argocd"),
		"ARGOCD_APP_PARAMETERS\n  it is not a JSON list of parameters, each a name with a string, an array or a map of strings\n")
}

func TestArgoCDAnnouncesTheParametersThatItTakes(t *testing.T) {
	s := newShell(t)
	s.write("a.yaml", configMap("app", "old"))
	announced := field[[]parameter](s, "plugin.yaml", "spec", "parameters", "static")
	help := s.run("inlay argocd --help")
	for i, p := range announced {
		contains(t, help, "\n  "+p.Name+"  ")
		if p.Name == "patches" {
			announced[i].String = setA
		}
	}
	equal(t, generated(s, announced...), configMap("app", "patched"))
}
