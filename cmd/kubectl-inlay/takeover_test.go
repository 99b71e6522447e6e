package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

const appliedDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {}, finalizers: []}
spec:
  replicas: 3
  revisionHistoryLimit: 10
  minReadySeconds: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      nodeSelector: {os: linux}
      tolerations: []
      securityContext: {}
      containers:
      - name: web
        image: web:1
        args: [--a, --b]
        env: [{name: FULL, value: "1"}, {name: EMPTY, value: ""}]
        ports: [{containerPort: 80, name: http}]
`

// appliedAutoscaler is not in the version that the server prefers.
const appliedAutoscaler = `apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web, labels: {old: x}}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5, targetCPUUtilizationPercentage: 50}
`

// The warning must come exactly when the server then refuses the owner's next apply.
func TestTakingAFieldFromServerSideApply(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "takeover")
	const pod, web = "spec.template.spec", "spec.template.spec.containers.[name=web]"
	const inWeb = "into: '" + web + "', "
	const deployment, autoscaler = "Deployment", "HorizontalPodAutoscaler"
	manifests := map[string]string{deployment: appliedDeployment, autoscaler: appliedAutoscaler}
	for _, c := range []struct{ kind, edit, taken string }{
		{deployment, inWeb + "set: {image: 'web:2', env.0.value: 2}", web + ".image, " + web + ".env.[name=FULL].value"},
		// Atomic mappings and lists.
		{deployment, "set: {" + pod + ".nodeSelector.zone: a}", pod + ".nodeSelector"},
		{deployment, inWeb + "set: {args: [--a]}", web + ".args"},
		// Empty values, which the server omits.
		{deployment, inWeb + "set: {env.1.value: x}", web + ".env.[name=EMPTY].value"},
		{deployment, "set: {" + pod + ".hostNetwork: true}", pod + ".hostNetwork"},
		{deployment, "set: {" + pod + ".tolerations: [{operator: Exists}]}", pod + ".tolerations"},
		{deployment, inWeb + "set: {env.0.value: ''}", ""},
		{deployment, "set: {spec.minReadySeconds: 0}", ""},
		{deployment, "patch: {metadata: {annotations: {new: x}, finalizers: [example.com/keep]}}", ""},
		// Defaults.
		{deployment, "patch: {spec: {replicas: null}}", "spec.replicas"},
		{deployment, "patch: {spec: {revisionHistoryLimit: null, minReadySeconds: null}}", ""},
		{deployment, inWeb + "set: {ports: [{containerPort: 80, name: web}]}", web + ".ports.[name=http].name"},
		// Fields that come and go.
		{deployment, "set: {" + pod + ".securityContext.runAsUser: 1, spec.template.metadata.labels.more: a}", ""},
		{deployment, inWeb + "patch: {env: [{name: FULL, $patch: delete}, {name: NEW, value: x, $patch: add}]}", ""},
		// Another version.
		{autoscaler, "set: {spec.metrics.0.resource.target.averageUtilization: 70}", "spec.targetCPUUtilizationPercentage"},
		{autoscaler, "set: {spec.maxReplicas: 6}", "spec.maxReplicas"},
		{autoscaler, "patch: {metadata: {labels: {old: null, new: x}}}", ""},
	} {
		object := c.kind + "/web"
		ownerApplies := func() error { return w.applyServerSide("eks", manifests[c.kind]) }
		must(t, ownerApplies())
		w.config("\n- {target: {kind: " + c.kind + ", name: web}, " + c.edit + "}")
		warning := ""
		if c.taken != "" {
			warning = "warning: " + c.kind + ` takeover/web
  the patch takes ` + c.taken + ` from the field manager "eks", which applies server-side
  its next apply will fail with a conflict, or undo the patch if it is forced
  patch its manifests with inlay instead, or apply them with --force-conflicts and then patch again
`
		}
		equal(t, "the warnings of diff for "+c.edit, w.run("diff").stderr, warning)
		applied := w.run("apply")
		equal(t, "the exit code of apply for "+c.edit, applied.code, 0)
		equal(t, "the warnings of apply for "+c.edit, storedOtherwise.ReplaceAllString(applied.stderr, ""), warning)
		equal(t, "whether the owner has a conflict after "+c.edit, apierrors.IsConflict(ownerApplies()), c.taken != "")
		w.merge(object, `{"metadata": {"finalizers": null}}`)
		w.remove(object)
	}
}

// storedOtherwise is the warning that follows when the server fills in a default or omits an empty value.
var storedOtherwise = regexp.MustCompile(`warning: .*\n  the API server stores .*\n.*\n`)

// applyServerSide applies a manifest in its own API version.
func (w *world) applyServerSide(manager, manifest string) error {
	w.t.Helper()
	var applied unstructured.Unstructured
	must(w.t, yaml.Unmarshal([]byte(manifest), &applied))
	resource, _ := meta.UnsafeGuessKindToResource(applied.GroupVersionKind())
	_, err := w.client.Resource(resource).Namespace(w.namespace).Apply(w.t.Context(), applied.GetName(), &applied, metav1.ApplyOptions{FieldManager: manager})
	return err
}

func TestDiffWithoutTheRightToPatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "readonly")
	w.create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: read}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read}, roleRef: {kind: Role, name: read}, subjects: [{kind: User, name: reader}]}`)
	must(t, w.applyServerSide("eks", "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {key: old}}"))
	w.config(setKey)
	eventually(t, "the exit code, once the role holds", func() int { return w.run("diff --as reader").code }, 0)
	equal(t, "the warning", w.run("diff --as reader").stderr, `warning: ConfigMap readonly/app
  the API server refuses the patch (Forbidden)
  User "reader" cannot patch resource "configmaps" in API group "" in the namespace "readonly"
  the patch was sent as a dry run, to learn whether it takes a field from a manager that applies server-side
`)
}

func TestTakingAFieldFromHelm(t *testing.T) {
	t.Parallel()
	helm := hosttest.Require(t, "helm")
	w := newWorld(t, "release")
	w.file("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
	w.file("chart/templates/app.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata: {key: old}\n")
	upgrade := func(flags ...string) result {
		return w.spawn(helm, append([]string{"upgrade", "--install", "demo", "chart"}, flags...)...).wait()
	}
	equal(t, "the errors of the install", upgrade().stderr, "")
	w.config(setKey)
	patch := func() {
		w.run("apply").is(t, 0, "ConfigMap release/app patched: data.key\n", `warning: ConfigMap release/app
  the patch takes data.key from the field manager "helm", which applies server-side
  the release's next upgrade will fail with a conflict
  to avoid that, run inlay install helm, and give helm upgrade: --post-renderer inlay --post-renderer-args --config=CONFIG
  or upgrade with --force-conflicts, and then patch again
`)
	}
	patch()
	refused := upgrade()
	equal(t, "whether Helm has a conflict in "+refused.stderr, strings.Contains(refused.stderr, `conflict with "inlay"`), true)

	equal(t, "the errors of a forced upgrade", upgrade("--force-conflicts").stderr, "")
	patch()

	w.path = filepath.Dir(helm)
	installed := w.spawn(hosttest.Build(t, "."), "install", "helm").wait()
	equal(t, "the exit code of "+installed.String(), installed.code, 0)
	equal(t, "the errors with the post-renderer", upgrade("--post-renderer", "inlay", "--post-renderer-args", "--config=inlay.yaml").stderr, "")
	w.run("apply").prints(t, "ConfigMap release/app unchanged\n")
}
