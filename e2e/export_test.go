package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const exportConfig = "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata: {name: test}\npatches:\n"

// A base's generated ConfigMap gets its hash, and the Pod its reference, only when the build ends.
func writeGeneratedBase(s *shell) {
	s.write("base/kustomization.yaml", "namePrefix: a-\nresources: [pod.yaml]\nconfigMapGenerator:\n- {name: app, files: [app.yaml]}\n")
	s.write("base/app.yaml", "port: 80\n")
	s.write("base/pod.yaml", `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - {name: app, image: a, envFrom: [{configMapRef: {name: app}}]}
`)
}

func TestExportOfAKustomizationGivesWhatThePluginGives(t *testing.T) {
	s := newShell(t, "kustomize")
	writeGeneratedBase(s)
	const overlay = `resources: [../base]
namePrefix: x-
images: [{name: a, newName: mirror/a}]
secretGenerator:
- {name: db, files: [db.yaml]}
patches:
- path: sidecar.yaml # This moves the container app to index 1.
`
	s.write("over/db.yaml", "pool: 1\n# "+strings.Repeat("long ", 20)+"\n")
	s.write("over/sidecar.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: sidecar}]}}\n")
	s.write("over/inlay.yaml", exportConfig+`- target: {name: app}
  set: {'data.[app.yaml].port': 81}
- target: {name: db}
  set: {'data.[db.yaml].pool': 2}
- target: {name: web}
  set: {'spec.containers.[name=app].envFrom.0.prefix': X_}
`)
	const export = "inlay export -c over/inlay.yaml -k over --to over/kustomization.yaml --show-secrets"
	s.run("inlay install kustomize")
	throughPlugin := func() string {
		exported := s.read("over/kustomization.yaml")
		defer s.write("over/kustomization.yaml", exported)
		s.write("over/kustomization.yaml", overlay+"transformers: [inlay.yaml]\n")
		return s.run("kustomize build --enable-alpha-plugins over")
	}

	s.write("over/kustomization.yaml", overlay)
	files := s.files()
	s.run(export)
	s.run(export + " --check")
	equal(t, s.run("kustomize build over"), throughPlugin())
	equal(t, s.files(), files)
	equal(t, s.in("tmp").files(), "")

	s.write("base/app.yaml", "port: 80\nnew: 1\n")
	contains(t, s.failure("kustomize build over"), "ConfigMap a-app has changed, run inlay export again: data/app.yaml")
	if got, want := s.try(export+" --check"), (result{"", "over/kustomization.yaml: the export is stale; run this command without --check\n", 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	s.run(export)
	equal(t, s.run("kustomize build over"), throughPlugin())
}

func TestAnExportFollowsABaseThatRenamesOnceMore(t *testing.T) {
	s := newShell(t, "kustomize")
	writeGeneratedBase(s)
	s.write("middle/kustomization.yaml", "resources: [../base]\n")
	s.write("over/kustomization.yaml", "resources: [../middle]\n")
	s.write("inlay.yaml", exportConfig+"- target: {name: app}\n  set: {'data.[app.yaml].port': 81}\n")
	s.run("inlay export -c inlay.yaml -k over --to over/kustomization.yaml")
	s.write("middle/kustomization.yaml", "resources: [../base]\nnameSuffix: -b\n")
	contains(t, s.run("kustomize build over"), "port: 81")
}

func TestExportTellsTwoBasesWithOneNameApart(t *testing.T) {
	s := newShell(t, "kustomize")
	writeGeneratedBase(s)
	s.run("cp -R base other && sed s/a-/b-/ base/kustomization.yaml >other/kustomization.yaml")
	s.write("kustomization.yaml", "resources: [base, other]\n")
	s.write("inlay.yaml", exportConfig+"- target: {name: b-web}\n  set: {spec.hostname: only-b}\n")
	want := s.run("kustomize build .") + "  hostname: only-b\n"
	s.run("inlay export -c inlay.yaml -k . --to kustomization.yaml")
	equal(t, s.run("kustomize build ."), want)
}

func TestExportRendersAChartInTheKustomizationsNamespace(t *testing.T) {
	s := newShell(t, "kustomize", "helm")
	s.write("charts/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}\n")
	s.write("charts/shop/values.yaml", "")
	s.write("charts/shop/templates/all.yaml", `apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: app, labels: {home: "{{ .Release.Namespace }}"}}
subjects: [{kind: ServiceAccount, name: default}]
`)
	s.write("kustomization.yaml", "namespace: prod\nhelmCharts: [{name: shop, releaseName: shop}]\n")
	s.write("inlay.yaml", exportConfig+"- target: {name: app}\n  patch: [{op: remove, path: /metadata/labels}, {op: remove, path: /subjects}]\n")
	s.run("inlay export -c inlay.yaml -k . --enable-helm --to kustomization.yaml")
	equal(t, s.run("kustomize build --enable-helm"), "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: app\n")
}

func TestExportReadsNoFileThatKustomizeWouldRefuse(t *testing.T) {
	s := newShell(t, "kustomize")
	s.write("app.yaml", "port: 80\n")
	s.write("over/kustomization.yaml", "configMapGenerator:\n- {name: app, files: [../app.yaml]}\n")
	s.write("inlay.yaml", exportConfig+"- target: {name: app}\n  set: {'data.[app.yaml].port': 81}\n")
	contains(t, s.failure("inlay export -c inlay.yaml -k over"), "file '$ROOT/work/app.yaml' is not in or below '$ROOT/work/over'")
	contains(t, s.run("inlay export -c inlay.yaml -k over --load-restrictor LoadRestrictionsNone"), "port: 81")
	contains(t, s.failure("inlay export -c inlay.yaml over"), "pass -k")
}

func TestFluxBuildsAnExportAfterItsOwnPatches(t *testing.T) {
	s := newShell(t, "kustomize", "flux")
	writeGeneratedBase(s)
	s.write("sync.yaml", s.in("examples/flux").read("sync.yaml")+`  patches:
  - target: {kind: Pod}
    patch: "- {op: add, path: /spec/containers/0, value: {name: sidecar}}"
`)
	s.write("inlay.yaml", exportConfig+`- target: {name: app}
  set: {'data.[app.yaml].port': '${cluster}'}
- target: {name: web}
  set: {'spec.containers.[name=app].image': b}
`)
	const build = "flux build kustomization shop --dry-run --path base --kustomization-file sync.yaml"
	s.run("inlay export -c inlay.yaml -k base --to sync.yaml")
	got := s.run(build)
	// A variable in the resource that the patch yields is still Flux's to fill in.
	contains(t, got, `port: "prod"`)
	contains(t, got, "image: b")

	s.write("base/app.yaml", "port: 8080\n")
	contains(t, s.try(build).stderr, "run inlay export again")
}

// postRenderWith installs stock kustomize as Helm's post-renderer stock, with the
// patches of a HelmRelease. That is what Flux's helm-controller does with them.
func postRenderWith(s *shell, release string) {
	s.t.Helper()
	var parsed struct {
		Spec struct {
			PostRenderers []struct{ Kustomize map[string]any }
		}
	}
	check(s.t, yaml.Unmarshal([]byte(release), &parsed))
	kustomization := parsed.Spec.PostRenderers[0].Kustomize
	kustomization["resources"] = []string{"input.yaml"}
	text, err := json.Marshal(kustomization)
	check(s.t, err)

	plugin := s.in("home/.local/share/helm/plugins/stock")
	plugin.write("kustomization.yaml", string(text))
	plugin.write("run", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\ncat >input.yaml\nkustomize build\n")
	plugin.write("plugin.yaml", `apiVersion: v1
type: postrenderer/v1
name: stock
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: ${HELM_PLUGIN_DIR}/run
`)
}

func TestTheFluxExample(t *testing.T) {
	s := newShell(t, "helm", "kustomize", "flux").in("examples/flux")
	s = s.with("HELM_PLUGINS=" + s.root + "/home/.local/share/helm/plugins")
	s.run(s.documented("inlay install helm"))
	s.run(s.documented("./export.sh --check"))

	const render = "helm template shop ./chart --namespace shop --set port=9000"
	// throughFlux takes the HelmRelease through Flux's substitution, and the chart through its patches.
	throughFlux := func() result {
		postRenderWith(s, s.run(s.documented("flux build kustomization shop --dry-run --path deploy --kustomization-file sync.yaml")))
		return s.try(render + " --post-renderer stock")
	}
	agrees := func() {
		t.Helper()
		const get = "inlay get --target ConfigMap 'data.[shop.yaml]'"
		got := throughFlux()
		equal(t, got.stderr, "")
		s.write("got.yaml", got.stdout)
		equal(t, s.run(get+" got.yaml"), s.run(render+" --post-renderer inlay --post-renderer-args --config=inlay.yaml | "+get))
		contains(t, got.stdout, "timeout: 30s")
	}
	agrees()

	for _, line := range []string{`script: 'echo $$ ${1} ${cluster} ${A:=b} \\ \/ <&>'`, `plain: '$cluster $(cluster) \$ \\ \/ a$'`} {
		template := s.read("chart/templates/shop.yaml")
		s.write("chart/templates/shop.yaml", edited(t, template, "database: ${DATABASE_URL}", line))
		if r := throughFlux(); r.code == 0 {
			t.Errorf("a stale export has passed:\n%s", r.stdout)
		}
		if r := s.try("./export.sh --check"); r.code != 3 {
			t.Errorf("--check gives %+v", r)
		}
		s.run(s.documented("./export.sh"))
		agrees()
		s.write("chart/templates/shop.yaml", template)
	}

	// The chart's string stands directly above a ---, so a plain render has one newline more.
	s.run(render + " | inlay export -c inlay.yaml --to deploy/release.yaml")
	if r := throughFlux(); r.code == 0 {
		t.Error("an export of a plain render has passed, so the example need not post-render")
	}
}
