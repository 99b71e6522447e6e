package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const awsAuth = `apiVersion: v1
kind: ConfigMap
metadata: {name: aws-auth}
data:
  mapRoles: |
    # Added by EKS.
    - rolearn: arn:aws:iam::111122223333:role/nodes
      username: system:node:{{EC2PrivateDNSName}}
      groups: [system:bootstrappers, system:nodes]
`

const nodeRole = `# Added by EKS.
- rolearn: arn:aws:iam::111122223333:role/nodes
  username: system:node:{{EC2PrivateDNSName}}
  groups: [system:bootstrappers, system:nodes]
`

const awsNode = `apiVersion: apps/v1
kind: DaemonSet
metadata: {name: aws-node}
spec:
  selector: {matchLabels: {app: aws-node}}
  template:
    metadata: {labels: {app: aws-node}}
    spec:
      containers:
      - {name: aws-node, image: "cni:1", env: [{name: WARM_ENI_TARGET, value: "1"}]}
      - {name: agent, image: "agent:1"}
`

const prefixDelegation = `
- target: {kind: DaemonSet, name: aws-node}
  into: spec.template.spec.containers.[name=aws-node]
  patch: |
    env:
    - {name: ENABLE_PREFIX_DELEGATION, value: "true", $patch: add}`

func TestPlatformJobs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "jobs")
	w.define("SecurityContextConstraints", "securitycontextconstraints", "security.example.com", "Cluster")
	w.create(awsAuth + "---\n" + awsNode + `---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: ebs, metadata: {name: gp2, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}
---
{apiVersion: v1, kind: Node, metadata: {name: ip-1.ec2.internal, labels: {pool: gpu}}}
---
{apiVersion: v1, kind: Node, metadata: {name: ip-2.ec2.internal, labels: {pool: web}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: coredns}, data: {Corefile: ".:53 {\n    errors\n    cache 30\n}\n"}}
---
{apiVersion: security.example.com/v1, kind: SecurityContextConstraints, metadata: {name: anyuid}, users: ["system:admin"]}
`)
	w.config(`
- target: {kind: ConfigMap, name: aws-auth}
  into: data.mapRoles
  mergeKeys: {.: rolearn}
  patch: |
    - rolearn: arn:aws:iam::111122223333:role/ci
      username: ci
      $patch: add` + prefixDelegation + `
- patch: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: gp2
      annotations: {storageclass.kubernetes.io/is-default-class: null}
- target: {kind: Node, labelSelector: pool=gpu}
  set: {metadata.labels.accelerator: a100}
- target: {kind: ConfigMap, name: coredns}
  into: data.Corefile
  type: diff
  patch: |
    @@
         errors
    +    log
         cache 30
- target: {kind: SecurityContextConstraints, name: anyuid}
  mergeKeys: {users: .}
  patch: {users: ["system:serviceaccount:ci:builder"]}`)

	w.run("apply").prints(t, `ConfigMap jobs/aws-auth patched: data.mapRoles
DaemonSet jobs/aws-node patched: spec.template.spec.containers
StorageClass gp2 patched: metadata.annotations.[storageclass.kubernetes.io/is-default-class]
Node ip-1.ec2.internal patched: metadata.labels.accelerator
ConfigMap jobs/coredns patched: data.Corefile
SecurityContextConstraints anyuid patched: users
`)
	equal(t, "mapRoles", w.field("ConfigMap/aws-auth", "data", "mapRoles"), nodeRole+"- rolearn: arn:aws:iam::111122223333:role/ci\n  username: ci\n")
	const defaults = `"resources":{},"terminationMessagePath":"/dev/termination-log","terminationMessagePolicy":"File"}`
	equal(t, "the containers", w.field("DaemonSet/aws-node", "spec", "template", "spec", "containers"),
		`[{"env":[{"name":"WARM_ENI_TARGET","value":"1"},{"name":"ENABLE_PREFIX_DELEGATION","value":"true"}],"image":"cni:1","imagePullPolicy":"IfNotPresent","name":"aws-node",`+
			defaults+`,{"image":"agent:1","imagePullPolicy":"IfNotPresent","name":"agent",`+defaults+`]`)
	equal(t, "the annotations", w.field("StorageClass/gp2", "metadata", "annotations"), "null")
	equal(t, "the first node's labels", w.field("Node/ip-1.ec2.internal", "metadata", "labels"), `{"accelerator":"a100","pool":"gpu"}`)
	equal(t, "the second node's labels", w.field("Node/ip-2.ec2.internal", "metadata", "labels"), `{"pool":"web"}`)
	equal(t, "the Corefile", w.field("ConfigMap/coredns", "data", "Corefile"), ".:53 {\n    errors\n    log\n    cache 30\n}\n")
	equal(t, "the users", w.field("SecurityContextConstraints/anyuid", "users"), `["system:admin","system:serviceaccount:ci:builder"]`)

	w.run("apply").prints(t, `ConfigMap jobs/aws-auth unchanged
DaemonSet jobs/aws-node unchanged
StorageClass gp2 unchanged
Node ip-1.ec2.internal unchanged
ConfigMap jobs/coredns unchanged
SecurityContextConstraints anyuid unchanged
`)
	w.run("diff --exit-code").prints(t, "")
	equal(t, "the number of writes", len(w.writes()), 6)
}

func TestTwelveRunsAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "twelve")
	w.create(awsAuth)
	w.config(`
- target: {kind: ConfigMap, name: aws-auth}
  template: true
  into: data.mapRoles
  mergeKeys: {.: rolearn}
  patch: |
    - rolearn: {{ .role }}
      $patch: add`)
	// No write gets through until all twelve have read the same version.
	for range 12 {
		w.onNextPatch(func() {
			for len(w.writes()) < 12 && t.Context().Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
		})
	}
	var runs []*process
	for i := range 12 {
		runs = append(runs, w.start(fmt.Sprintf("apply --param role=team-%d", i)))
	}
	for _, run := range runs {
		run.wait().prints(t, "ConfigMap twelve/aws-auth patched: data.mapRoles\n")
	}
	rest := w.field("ConfigMap/aws-auth", "data", "mapRoles")
	for i := range 12 {
		line := fmt.Sprintf("- rolearn: team-%d\n", i)
		equal(t, "the count of "+line, strings.Count(rest, line), 1)
		rest = strings.Replace(rest, line, "", 1)
	}
	equal(t, "the rest", rest, nodeRole)
	t.Logf("%d writes", len(w.writes()))
}

func TestConflictKeepsTheOtherWrite(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "conflict")
	w.configMap("app", `app.yaml: "a: 1\n", other: x`)
	w.config(`
- target: {kind: ConfigMap, name: app}
  set: {"data.[app.yaml].b": 2}`)
	first, second := w.get("ConfigMap/app").GetResourceVersion(), make(chan string, 1)
	w.onNextPatch(func() {
		w.merge("ConfigMap/app", `{"data":{"app.yaml":"a: 7\n"}}`)
		second <- w.get("ConfigMap/app").GetResourceVersion()
	})
	w.run("apply").prints(t, "ConfigMap conflict/app patched: data.[app.yaml]\n")
	const object = "/api/v1/namespaces/conflict/configmaps/app"
	const patch = "PATCH " + object + "?fieldManager=inlay&fieldValidation=Strict "
	equal(t, "the requests", strings.Join(w.sent(), "\n"), "GET "+object+"\n"+
		patch+`{"data":{"app.yaml":"a: 1\nb: 2\n"},"metadata":{"resourceVersion":"`+first+`"}}`+"\nGET "+object+"\n"+
		patch+`{"data":{"app.yaml":"a: 7\nb: 2\n"},"metadata":{"resourceVersion":"`+<-second+`"}}`)

	w.configMap("app", `app.yaml: "a: 1\n"`)
	w.onNextPatch(func() { w.remove("ConfigMap/app") })
	w.run("apply").fails(t, `ConfigMap conflict/app
  the API server refuses the patch (NotFound)
  the object was deleted after it was read, and Inlay creates none
`)
}

func TestOtherManagersKeepTheirFields(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "managers")
	w.create(awsNode)
	w.merge("DaemonSet/aws-node", `{"spec":{"minReadySeconds":7}}`)
	managers := func() map[string]string {
		fields := map[string]string{}
		for _, entry := range w.get("DaemonSet/aws-node").GetManagedFields() {
			fields[entry.Manager] = entry.FieldsV1.String()
		}
		return fields
	}
	before := managers()
	w.config(prefixDelegation)
	w.run("apply").prints(t, "DaemonSet managers/aws-node patched: spec.template.spec.containers\n")
	after := managers()
	equal(t, "the owner's fields", after["owner"], before["owner"])
	equal(t, "the other's fields", after["other"], before["other"])
	equal(t, "minReadySeconds", w.field("DaemonSet/aws-node", "spec", "minReadySeconds"), "7")
	equal(t, "Inlay's fields", after["inlay"],
		`{"f:spec":{"f:template":{"f:spec":{"f:containers":{"k:{\"name\":\"aws-node\"}":{"f:env":{"k:{\"name\":\"ENABLE_PREFIX_DELEGATION\"}":{".":{},"f:name":{},"f:value":{}}}}}}}}}`)
}

func TestNumbersKeepTheirValue(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "numbers")
	w.define("Meter", "meters", "numbers.example.com", "Namespaced")
	w.create("{apiVersion: numbers.example.com/v1, kind: Meter, metadata: {name: m}}")
	w.merge("Meter/m", `{"spec":{"list":[9007199254740993,0.1],"id":9007199254740992,"ratio":1.1}}`)
	w.config(`
- target: {kind: Meter, name: m}
  mergeKeys: {spec.list: .}
  patch: |
    spec: {list: [9223372036854775807, 0x10], id: 9007199254740993, ratio: 1.10}`)
	w.run("apply").prints(t, "Meter numbers/m patched: spec.id, spec.list\n")
	equal(t, "the spec", w.field("Meter/m", "spec"), `{"id":9007199254740993,"list":[9007199254740993,0.1,9223372036854775807,16],"ratio":1.1}`)
	w.run("apply").prints(t, "Meter numbers/m unchanged\n")
}

func TestSecretStringDataIsIdempotent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "stringdata")
	w.create(`{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {config.json: '{"host": "old"}'}}`)
	w.config(`
- target: {kind: Secret, name: app}
  patch: {stringData: {password: hunter2}}
- target: {kind: Secret, name: app}
  set: {"data.[config.json].host": new}`)
	w.run("apply").prints(t, "Secret stringdata/app patched: data.[config.json], data.password\n")
	equal(t, "the data", w.field("Secret/app", "data"), `{"config.json":"eyJob3N0IjogIm5ldyJ9","password":"aHVudGVyMg=="}`)
	w.run("apply").prints(t, "Secret stringdata/app unchanged\n")
	equal(t, "the number of writes", len(w.writes()), 1)
}

func TestDryRunStoresNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "dry")
	w.configMap("app", "a: old")
	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.a: new}}")
	w.run("apply --dry-run=server").prints(t, "ConfigMap dry/app patched: data.a (server dry run)\n")
	equal(t, "the data", w.field("ConfigMap/app", "data"), `{"a":"old"}`)
	equal(t, "the number of writes", len(w.writes()), 0)
}

func TestWait(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "wait")
	w.config(`
- target: {kind: Latecomer, name: late}
  template: true
  set: {size: '{{ lookup "ConfigMap" "sizes" "data.late" }}'}`)
	w.run("apply --wait 1ns").fails(t, "inlay.yaml:5\n  the cluster has no kind Latecomer\ngave up after waiting for 1ns\n")

	run := w.start("apply --wait 2m")
	run.await("waiting", 1)
	w.define("Latecomer", "latecomers", "wait.example.com", "Namespaced")
	eventually(t, "whether the object was asked for", func() bool { return len(w.sent()) > 0 }, true)
	w.create("{apiVersion: wait.example.com/v1, kind: Latecomer, metadata: {name: late}}")
	eventually(t, "whether lookup has run", func() bool { return strings.Contains(strings.Join(w.sent(), " "), "/sizes") }, true)
	w.configMap("sizes", "late: large")
	run.wait().is(t, 0, "Latecomer wait/late patched: size\n", "waiting up to 2m0s: inlay.yaml:5: the cluster has no kind Latecomer\n")
	equal(t, "the size", w.field("Latecomer/late", "size"), "large")
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "templates")
	w.create(awsNode)
	w.configMap("settings", "level: info, daemon: aws-node")
	w.file("params.yaml", "level: debug\nteam: none\n")
	w.config(`
- target: {kind: ConfigMap, name: settings}
  template: true
  set: {data.level: "{{ .level }}"}
- target: {kind: DaemonSet, name: '{{ lookup "ConfigMap" "settings" "data.daemon" }}'}
  template: true
  set: |
    metadata.labels.level: {{ lookup "ConfigMap" "settings" "data.level" }}
    metadata.labels.team: {{ .team }}
    metadata.labels.phase: {{ lookup "Namespace" "templates" "status.phase" }}
    metadata.labels.ready: n{{ field "status.numberReady" }}`)
	const command = "apply --params params.yaml --param team=net"
	w.run(command).prints(t, `ConfigMap templates/settings patched: data.level
DaemonSet templates/aws-node patched: metadata.labels.level, metadata.labels.phase, metadata.labels.ready, metadata.labels.team
`)
	// lookup reads the ConfigMap as the first entry leaves it.
	equal(t, "the labels", w.field("DaemonSet/aws-node", "metadata", "labels"), `{"level":"debug","phase":"Active","ready":"n0","team":"net"}`)
	w.run(command).prints(t, "ConfigMap templates/settings unchanged\nDaemonSet templates/aws-node unchanged\n")
}

func TestDiff(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "diff")
	w.configMap("app", `app.yaml: "port: 80\nlist: [a]\n"`)
	w.create(`apiVersion: v1
kind: Secret
metadata:
  name: db
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"password":"hunter2"}}'}
stringData: {password: hunter2}`)
	w.config(`
- target: {kind: ConfigMap, name: app}
  set: {"data.[app.yaml].port": 8080, metadata.labels.patched: "yes"}
- target: {kind: Secret, name: db}
  set: {data.password: swordfish, metadata.annotations.note: x}
- target: {kind: ConfigMap, name: app}
  into: data.[app.yaml]
  patch: [{op: add, path: /list/-, value: b}]`)
	w.run("diff --exit-code").is(t, 3, `--- ConfigMap diff/app
+++ ConfigMap diff/app
@@ -6,3 +6,5 @@
 metadata:
   name: app
   namespace: diff
+  labels:
+    patched: "yes"
--- ConfigMap diff/app: data.[app.yaml]
+++ ConfigMap diff/app: data.[app.yaml]
@@ -1,2 +1,2 @@
-port: 80
-list: [a]
+port: 8080
+list: [a, b]
--- Secret diff/db
+++ Secret diff/db
@@ -1,10 +1,11 @@
 apiVersion: v1
 data:
-  password: "*** (before)"
+  password: "*** (after)"
 kind: Secret
 metadata:
   annotations:
     kubectl.kubernetes.io/last-applied-configuration: "***"
+    note: "*** (after)"
   name: db
   namespace: diff
 type: "***"
`, `warning: inlay.yaml:9: ConfigMap diff/app
  the entry does not settle: a second run would change the result again
  to add an item only once, use a strategic patch with mergeKeys
`)
	shown := w.run("diff --show-secrets")
	equal(t, "the exit code", shown.code, 0)
	equal(t, "whether the new value shows", strings.Contains(shown.stdout, "swordfish"), true)
	equal(t, "the number of writes", len(w.writes()), 0)
}
