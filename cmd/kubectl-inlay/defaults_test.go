package main

import (
	"strings"
	"testing"
)

func TestDefaultsStopATypo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "typo")
	w.create(awsNode)
	for edit, want := range map[string]string{
		"set: {spec.minReadySecond: 3}":                                         "did you mean minReadySeconds?",
		"patch: {spec: {template: {spec: {containers: [{name: aws-nod}]}}}}":    "did you mean name=aws-node?",
		"patch: {spec: {template: {spec: {containers: [{name: a, typo: 1}]}}}}": "has no field typo",
	} {
		w.config("\n- {target: {kind: DaemonSet, name: aws-node}, " + edit + "}")
		got := w.run("apply")
		equal(t, "whether the error has "+want+" in "+got.String(), got.code == 1 && strings.Contains(got.stderr, want), true)
	}
	equal(t, "the number of writes", len(w.writes()), 0)
}

func TestNoRestartAndNoPinsInACluster(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "promised")
	w.configMap("app", "key: old")
	promising := strings.Replace(awsNode, "metadata: {labels:", "metadata: {annotations: {checksum/config: abc}, labels:", 1)
	w.create(promising + "      volumes: [{name: app, configMap: {name: app}}]\n")
	w.config(`
- {target: {kind: ConfigMap, name: app}, set: {data.key: new}, pin: {found: 9}}
- {target: {kind: DaemonSet, name: aws-node}, set: {spec.minReadySeconds: 3}}`)
	w.run("apply").prints(t, "ConfigMap promised/app patched: data.key\nDaemonSet promised/aws-node patched: spec.minReadySeconds\n")
	equal(t, "the annotations", w.field("DaemonSet/aws-node", "spec", "template", "metadata", "annotations"), `{"checksum/config":"abc"}`)
	w.run("apply").prints(t, "ConfigMap promised/app unchanged\nDaemonSet promised/aws-node unchanged\n")
}

func TestEachNameOfATargetMustExist(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "each")
	w.configMap("first", "key: old")
	w.config("\n- {target: {kind: ConfigMap, name: first|second}, set: {data.key: new}}")
	const absent = "the target lists the name second, which matches no resource"
	got := w.run("apply")
	equal(t, "whether apply fails in "+got.String(), got.code == 1 && strings.Contains(got.stderr, absent), true)
	equal(t, "the number of writes", len(w.writes()), 0)

	// enforce patches what is there, and waits for the rest.
	run := w.start("enforce")
	run.await("patched", 1)
	got = run.terminate()
	equal(t, "whether enforce warns in "+got.String(), strings.Contains(got.stderr, "warning: inlay.yaml:5: "+absent), true)

	run = w.start("apply --wait 1m")
	run.await(absent, 1)
	w.configMap("second", "key: old")
	equal(t, "what apply prints", run.wait().stdout, "ConfigMap each/first unchanged\nConfigMap each/second patched: data.key\n")
}

func TestADefinitionInTheClusterIsASchema(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "declared")
	w.create(strings.Replace(definition("Dial", "dials", "declared.example.com", "Namespaced"), "x-kubernetes-preserve-unknown-fields: true",
		"properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {tls: {type: object, properties: {port: {type: integer}}}}}}", 1))
	const dial = "{apiVersion: declared.example.com/v1, kind: Dial, metadata: {name: d}, spec: {size: 1}}"
	w.create(dial + `
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: dials}, rules: [{apiGroups: [declared.example.com], resources: [dials], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: dials}, roleRef: {kind: Role, name: dials}, subjects: [{kind: User, name: tenant}]}`)
	entry := func(spec string) { w.config("\n- {target: {kind: Dial, name: d}, patch: {spec: " + spec + "}}") }

	// A user who may not read the definition needs it only for a new mapping.
	entry("{size: 2}")
	eventually(t, "the exit code, once the role holds", func() int { return w.run("apply --as tenant").code }, 0)
	entry("{tls: {port: 1}}")
	got := w.run("apply --as tenant")
	const why = "what the CustomResourceDefinition dials.declared.example.com declares needs no mark, but it cannot be read"
	equal(t, "whether the error says why in "+got.String(), got.code == 1 && strings.Contains(got.stderr, why), true)

	pod := w.install(w.run("manifests --image inlay"), "Job/inlay-test")
	pod.check([]string{"get customresourcedefinitions.apiextensions.k8s.io /dials.declared.example.com", "patch dials.declared.example.com declared/d"}, nil)
	pod.launch().wait().prints(t, "Dial declared/d patched: spec.tls.port\n")
	w.run("apply").prints(t, "Dial declared/d unchanged\n")

	entry("{other: {port: 1}}")
	got = w.run("apply")
	equal(t, "whether an undeclared mapping stops "+got.String(), got.code == 1 && strings.Contains(got.stderr, "$patch: add"), true)
}
