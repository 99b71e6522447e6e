package main

import (
	"strings"
	"testing"
)

func TestRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "refused")
	w.configMap("app", `app.yaml: "list: [a]\n"`)
	w.create(awsNode)
	for _, c := range []struct{ entry, want string }{
		{`{target: {kind: ConfigMpa}, patch: {}}`, "\n  the cluster has no kind ConfigMpa\n  did you mean ConfigMap?"},
		{`{target: {kind: DaemonSet, version: v2}, patch: {}}`, "\n  the cluster has no kind DaemonSet of that group and version\n  it has that kind as: apps/v1"},
		{`{target: {kind: Config.*}, patch: {}}`, "\n  in a cluster a target needs one literal kind\n  give each kind an entry of its own"},
		{`{target: {kind: Node, namespace: a}, patch: {}}`, "\n  a Node has no namespace\n  leave the namespace out"},
		{`{target: {kind: DaemonSet, name: aws-nod}, patch: {}}`, `
  no object matches the target {kind: DaemonSet, name: aws-nod}
  did you mean aws-node?
  it looks in the namespace refused; for another give target.namespace, -n or -A`},
		{`{target: {kind: ConfigMap, name: app}, set: {"data.[app.yaml].lists.0": b}}`, `: ConfigMap refused/app: data.[app.yaml]
  there is no key lists
  did you mean list?`},
		{`{target: {kind: ConfigMap, name: app}, into: "data.[app.yaml]", patch: [{op: add, path: /list/-, value: b}]}`, `: ConfigMap refused/app
  the entry does not settle: a second run would change the result again
  to add an item only once, use a strategic patch with mergeKeys`},
		{`{target: {kind: ConfigMap, name: app}, patch: {$patch: delete}}`, `: ConfigMap refused/app
  the patch deletes the object, which kubectl inlay never does
  use kubectl delete`},
		{`{target: {kind: ConfigMap, name: app}, set: {metadata.name: b}, options: {allowNameChange: true}}`, `: ConfigMap refused/app
  the patch changes the object's name, namespace, kind or apiVersion, which kubectl inlay never does`},
		{`{target: {kind: DaemonSet, name: aws-node}, set: {status.numberReady: 3}}`, `: DaemonSet refused/aws-node: status
  the patch changes the status, which only the object's controller writes`},
		{`{target: {kind: ConfigMap, name: app}, set: {metadata.resourceVersion: "1"}}`, `: ConfigMap refused/app: metadata.resourceVersion
  the patch changes a field that only the API server writes`},
		{`{target: {kind: ConfigMap, name: app}, patch: {metadata: {managedFields: [{}]}}}`, `: ConfigMap refused/app: metadata.managedFields
  the patch changes a field that only the API server writes`},
		{`{target: {kind: ConfigMap, name: app}, template: true, set: {data.a: '{{ lookup "ConfigMap" "gone" "data.a" }}'}}`, `: ConfigMap refused/app
  in lookup: the cluster has no ConfigMap refused/gone`},
	} {
		w.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.sound: x}}\n- " + c.entry)
		w.run("apply").fails(t, "inlay.yaml:6"+c.want+"\n")
	}
	equal(t, "the number of writes", len(w.writes()), 0)
}

func TestRefusedByValidation(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "invalid")
	w.create(awsNode + `---
{apiVersion: v1, kind: Secret, metadata: {name: open}, stringData: {password: hunter2}}`)
	for _, c := range []struct{ entry, object, want string }{
		{`{kind: DaemonSet}, set: {spec.minReadySeconds: -1}`, "DaemonSet invalid/aws-node", "spec.minReadySeconds: Invalid value: -1: must be greater than or equal to 0"},
		{`{kind: DaemonSet}, set: {spec.minReady: 1}, options: {create: true}`, "DaemonSet invalid/aws-node", `unknown field "spec.minReady"`},
		{`{kind: DaemonSet}, set: {spec.minReadySeconds: x}`, "DaemonSet invalid/aws-node", "json: cannot unmarshal string into Go struct field DaemonSetSpec.spec.minReadySeconds of type int32"},
		{`{kind: Secret, name: open}, set: {type: swordfish}`, "Secret invalid/open", "type: field is immutable"},
		{`{kind: Secret, name: open}, set: {metadata.labels.a: "sword fish"}`, "Secret invalid/open", "metadata.labels: invalid"},
		{`{kind: Secret, name: open}, set: {typo: swordfish}, options: {create: true}`, "Secret invalid/open", `unknown field "typo"`},
		{`{kind: Secret, name: open}, set: {immutable: swordfish}`, "Secret invalid/open", "a field has a value of the wrong type"},
		{
			`{kind: DaemonSet}, template: true, set: {metadata.labels.a: '{{ lookup "Secret" "open" "data.password" }}!'}`,
			"DaemonSet invalid/aws-node", "metadata.labels: invalid",
		},
	} {
		w.config("\n- {target: " + c.entry + "}")
		w.run("apply").fails(t, c.object+"\n  the API server refuses the patch (Invalid)\n  "+c.want+"\n")
	}
}

func TestFailedWriteListsThoseMade(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "partly")
	for _, name := range []string{"a", "b", "c", "d"} {
		w.configMap(name, "key: old")
	}
	w.onNextPatch(func() { w.remove("ConfigMap/c") })
	w.config("\n- {target: {kind: ConfigMap}, set: {data.key: new}}")
	w.run("apply").is(t, 1, "ConfigMap partly/a patched: data.key\nConfigMap partly/b patched: data.key\n", `ConfigMap partly/c
  the API server refuses the patch (NotFound)
  the object was deleted after it was read, and Inlay creates none
already patched: ConfigMap partly/a, ConfigMap partly/b
not tried: 1 more object
`)
}

func TestRefusedByAdmission(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "admission")
	w.configMap("app", "key: old")
	w.create(`{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {key: old}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: tell}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: admission}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [configmaps, secrets]}]
  validations: [{expression: "false", messageExpression: "'not ' + string(object.data.key)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: tell}
spec: {policyName: tell, validationActions: [Deny]}`)
	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.key: new}}")
	eventually(t, "the exit code, once the policy holds", func() int { return w.run("apply --dry-run=server").code }, 1)
	w.run("apply").fails(t, `ConfigMap admission/app
  the API server refuses the patch (Invalid)
  configmaps "app" is forbidden: ValidatingAdmissionPolicy 'tell' with binding 'tell' denied request: not new
`)
	w.config("\n- {target: {kind: Secret, name: app}, set: {data.key: new}}")
	w.run("apply").fails(t, `Secret admission/app
  the API server refuses the patch (Invalid)
  ValidatingAdmissionPolicy 'tell'; its message is left out, since it may quote a Secret
`)

	w.merge("ValidatingAdmissionPolicyBinding/tell", `{"spec":{"validationActions":["Warn"]}}`)
	eventually(t, "the exit code, once the policy only warns", func() int { return w.run("apply --dry-run=server").code }, 0)
	w.run("apply").is(t, 0, "Secret admission/app patched: data.key\n",
		"warning: Secret admission/app\n  the API server warns: its message is left out, since it may quote a Secret\n")
}

func TestRefusedByRBAC(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "rbac")
	w.create(`{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {key: old}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: read}, rules: [{apiGroups: [""], resources: [secrets], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read}, roleRef: {kind: Role, name: read}, subjects: [{kind: User, name: reader}]}`)
	w.config("\n- {target: {kind: Secret, name: app}, set: {data.key: new}}")
	eventually(t, "the exit code, once the role holds", func() int { return w.run("diff --as reader").code }, 0)
	for _, c := range []struct{ command, place, request, words string }{
		{"apply --as nobody", "inlay.yaml:5: ", "read", `"nobody" cannot get`},
		{"apply --as reader", "", "patch", `"reader" cannot patch`},
		{"enforce --as nobody", "inlay.yaml:5: ", "list", `"nobody" cannot list`},
		{"enforce --as reader", "inlay.yaml:5: ", "watch", `"reader" cannot watch`},
	} {
		w.run(c.command).fails(t, c.place+"Secret rbac/app\n  the API server refuses the "+c.request+" (Forbidden)\n  User "+c.words+
			` resource "secrets" in API group "" in the namespace "rbac"`+"\n")
	}
	stranger := w.as("wrong")
	stranger.config("\n- {target: {kind: Secret, name: app}, set: {data.key: new}}")
	stranger.run("apply").fails(t, "the API server refuses the request for its kinds (Unauthorized)\n  it does not accept the credentials of the kubeconfig\n")
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "warnings")
	w.configMap("app", "old: x, other: x")
	w.config("\n- {target: {kind: ConfigMap, name: app}, patch: [{op: remove, path: /data/old}]}")
	w.run("apply").is(t, 0, "ConfigMap warnings/app patched: data.old\n", `warning: inlay.yaml:5: ConfigMap warnings/app: data
  the entry would fail if it ran again on its result: operation 1 (remove /data/old): there is no key old
  if it removes something, options.allowMissing lets it run again
`)

	w.create(awsNode)
	w.config("\n- {target: {kind: DaemonSet}, set: {'spec.template.spec.containers.0.resources.limits': {cpu: 0.5}}}")
	const differs = `warning: DaemonSet warnings/aws-node
  the API server stores spec.template.spec.containers otherwise than the patch has it, so the difference stays
  write the value as kubectl get shows it, defaults included
`
	w.run("apply").is(t, 0, "DaemonSet warnings/aws-node patched: spec.template.spec.containers\n", differs)
	w.run("apply").is(t, 0, "DaemonSet warnings/aws-node unchanged\n", differs)
}

func TestUnreachableServer(t *testing.T) {
	t.Parallel()
	u := offline(t)
	u.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.key: new}}")
	for _, command := range []string{"diff", "apply", "apply --wait 1m", "enforce"} {
		u.run(command).fails(t, "cannot reach the API server at http://127.0.0.1:1: dial tcp 127.0.0.1:1: connect: connection refused\n")
	}
	u.run("apply --context other").fails(t, "cannot use the kubeconfig: invalid configuration: context was not found for specified context: other\n")
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	u := offline(t)
	u.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.key: new}}")
	for command, want := range map[string]string{
		"apply --dry-run=client":                  "--dry-run takes server or none; to see the changes without sending them, use diff",
		"apply --wait -1s":                        "--wait cannot be negative",
		"diff --param x":                          "--param takes key=value",
		"enforce --wait 1s":                       "unknown flag: --wait",
		"manifests":                               "give the image to run with --image",
		"manifests --image i --name Big":          "Big cannot name a Job; give --name, with at most 63 small letters, digits and dashes",
		"manifests --image i --enforce --wait 1s": "--wait does not go with --enforce, which always waits for its targets",
	} {
		u.run(command).is(t, 2, "", want+"\nRun 'kubectl inlay "+strings.Fields(command)[0]+" --help' for usage.\n")
	}
	u.spawn(u.binary, "apply").wait().is(t, 2, "", "give a config with -c\nRun 'kubectl inlay apply --help' for usage.\n")
}

func TestBytesThatAreNoText(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bytes")
	w.configMap("app", "key: old")
	w.create("{apiVersion: v1, kind: Secret, metadata: {name: keystore}, data: {file: Yf/+Yg==}}")
	const file = `'{{ lookup "Secret" "keystore" "data.file" }}'`
	w.config("\n- {target: {kind: ConfigMap, name: app}, template: true, set: {data.key: " + file + "}}")
	w.run("apply").fails(t, `ConfigMap bytes/app: data.key
  the patch writes bytes that are not UTF-8, which the API server cannot store as text
  put them in a ConfigMap's binaryData or a Secret, or encode them with b64enc
`)
	equal(t, "the number of writes", len(w.writes()), 0)

	w.config("\n- {target: {kind: ConfigMap, name: app}, template: true, options: {create: true}, set: {binaryData.file: " + file + "}}")
	w.run("apply").prints(t, "ConfigMap bytes/app patched: binaryData.file\n")
	equal(t, "the bytes", w.field("ConfigMap/app", "binaryData", "file"), "Yf/+Yg==")
}
