package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// The warning must come exactly when the server then refuses the owner's next apply.
func TestTakingAFieldFromServerSideApply(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "takeover")
	const container = "spec.template.spec.containers.[name=aws-node]"
	daemonSet := strings.Replace(awsNode, "      containers:", "      nodeSelector: {os: linux}\n      securityContext: {}\n      containers:", 1)
	manifest := w.file("daemonset.yaml", daemonSet)
	ownerApplies := func() result { return w.kubectl("apply", "--server-side", "--field-manager=eks", "-f", manifest) }
	for _, c := range []struct{ edit, taken string }{
		{"set: {'" + container + ".image': 'cni:2', '" + container + ".env.0.value': 2}",
			"spec.template.spec.containers.0.env.0.value, spec.template.spec.containers.0.image"},
		{"set: {spec.template.spec.nodeSelector.zone: a}", "spec.template.spec.nodeSelector"}, // It is atomic.
		{"set: {spec.template.spec.securityContext.runAsUser: 1, spec.template.metadata.labels.more: a}", ""},
		{"into: '" + container + "', patch: {env: [{name: WARM_ENI_TARGET, $patch: delete}, {name: NEW, value: x}]}", ""},
	} {
		equal(t, "the errors of the first apply", ownerApplies().stderr, "")
		w.config("\n- {target: {kind: DaemonSet, name: aws-node}, " + c.edit + "}")
		warning := ""
		if c.taken != "" {
			warning = `warning: DaemonSet takeover/aws-node
  the patch takes ` + c.taken + ` from the field manager "eks", which applies server-side
  its next apply will fail with a conflict, or undo the patch if it is forced
  patch its manifests with inlay instead, or apply them with --force-conflicts and then patch again
`
		}
		equal(t, "the warnings of diff for "+c.edit, w.run("diff").stderr, warning)
		equal(t, "the warnings of apply for "+c.edit, w.run("apply").stderr, warning)
		equal(t, "whether the owner has a conflict after "+c.edit, strings.Contains(ownerApplies().stderr, `with "inlay"`), c.taken != "")
		w.remove("DaemonSet/aws-node")
	}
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
