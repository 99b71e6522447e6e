package e2e

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// These tests are about Inlay's place in a build, as docs/from-kustomize.md
// describes it, so they run it inside the kustomize program.

const withTransformer = "transformers: [inlay.yaml]\n"

// builtField builds a folder, and returns one field of its one resource as JSON.
func builtField(s *shell, kustomization, path string) string {
	s.t.Helper()
	s.write("kustomization.yaml", kustomization)
	node, err := yaml.MustParse(s.run(execBuild)).Pipe(yaml.Lookup(strings.Split(path, ".")...))
	check(s.t, err)
	return asJSON(s.t, node, "")
}

func TestInlayRunsAfterKustomizesTransformers(t *testing.T) {
	s := newShell(t, "kustomize")
	patches := "patches:\n" + entry(web, `spec:
  replicas: 2
  template:
    spec: {containers: [{name: proxy, image: envoy}]}
metadata: {name: any, labels: {team: patch}}`)
	base := s.in("work/base")
	base.write("inlay.yaml", execConfig+edited(t, patches, "image: envoy", "image: envoy, $patch: add"))
	base.write("input.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n")
	const (
		input   = "resources: [input.yaml]\n"
		builtin = "images: [{name: envoy, newTag: v2}]\nreplicas: [{name: web, count: 5}]\nlabels: [{pairs: {team: labels}}]\n"
		image   = "spec.template.spec.containers.0.image"
	)
	for path, want := range map[string]struct{ kustomize, inlay string }{
		image:                  {`"envoy:v2"`, `"envoy"`},
		"spec.replicas":        {"5", "2"},
		"metadata.labels.team": {`"labels"`, `"patch"`},
	} {
		equal(t, builtField(base, input+builtin+patches, path), want.kustomize)
		equal(t, builtField(base, input+builtin+withTransformer, path), want.inlay)
	}

	base.write("kustomization.yaml", input+withTransformer)
	equal(t, builtField(s, "resources: [base]\n"+builtin, image), `"envoy:v2"`)
}

func TestInlayDoesNotGetKustomizesOpenAPI(t *testing.T) {
	s := newShell(t, "kustomize")
	s.write("input.yaml", "apiVersion: example.com/v1\nkind: Door\nmetadata: {name: front}\nspec: {locks: [{name: top}]}\n")
	s.write("schema.json", `{"definitions": {"Door": {
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Door"}],
  "properties": {"spec": {"properties": {"locks": {
    "type": "array", "items": {"type": "object"},
    "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}}}}}}}`)
	const input = "resources: [input.yaml]\nopenapi: {path: schema.json}\n"
	patches := "patches:\n" + entry("{kind: Door}", "spec: {locks: [{name: low}]}")
	equal(t, builtField(s, input+patches, "spec.locks"), `[{"name": "low"},{"name": "top"}]`)

	for more, want := range map[string]string{
		"":                                  `[{"name": "low"}]`,
		"  mergeKeys: {spec.locks: name}\n": `[{"name": "top"},{"name": "low"}]`,
		"  options: {inferKeys: true}\n":    `[{"name": "top"},{"name": "low"}]`,
	} {
		s.write("inlay.yaml", execConfig+lenient+patches+more)
		equal(t, builtField(s, input+withTransformer, "spec.locks"), want)
	}
}

// kustomize reads Inlay's output as YAML 1.2, where a bare no is a string.
func TestTypesSurviveKustomize(t *testing.T) {
	s := newShell(t, "kustomize")
	s.write("input.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n")
	s.write("inlay.yaml", execConfig+"patches:\n"+entry("{kind: Pod}", "spec: {hostPID: no, hostname: no, nodeSelector: {on: yes}}"))
	equal(t, builtField(s, "resources: [input.yaml]\n"+withTransformer, "spec"), `{"hostPID": false,"hostname": "no","nodeSelector": {"on": "yes"}}`)
}
