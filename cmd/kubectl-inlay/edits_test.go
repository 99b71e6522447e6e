package main

import (
	"strings"
	"testing"
)

func TestPartsOfStringsAndConditions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "edits")
	w.define("App", "apps", "edits.example.com", "Namespaced")
	w.create(`apiVersion: edits.example.com/v1
kind: App
metadata: {name: a}
spec:
  size: 1
  args: [--retention=15d, --log=info]
  parts: [{name: web-1, image: docker.io/web}, {name: web-2, image: docker.io/web, tier: spare}, {name: db, image: docker.io/db, uses: [disk]}]`)
	w.config(`
- {target: {kind: App}, into: "spec.parts.[name~=web-.*][?tier!=spare].image", replace: {regex: '^docker\.io/', with: mirror.example/}}
- {target: {kind: App}, set: {"spec.parts.[uses.*=disk].stateful": true}}
- {target: {kind: App}, set: {spec.size: 9, spec.zone: a}, options: {ifAbsent: true}}
- {target: {kind: App}, into: spec, mergeKeys: {args: "="}, patch: {args: [--retention=30d]}}`)
	w.run("apply").prints(t, "App edits/a patched: spec.args, spec.parts, spec.zone\n")
	equal(t, "the spec", w.field("App/a", "spec"), `{"args":["--retention=30d","--log=info"],"parts":[{"image":"mirror.example/web","name":"web-1"},`+
		`{"image":"docker.io/web","name":"web-2","tier":"spare"},{"image":"docker.io/db","name":"db","stateful":true,"uses":["disk"]}],"size":1,"zone":"a"}`)
	w.run("apply").prints(t, "App edits/a unchanged\n")
}

func TestInferKeysReadsTheDefinition(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "infer")
	w.create(strings.Replace(definition("Gate", "gates", "infer.example.com", "Namespaced"), "x-kubernetes-preserve-unknown-fields: true", `properties: {doors: {
      type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port],
      items: {type: object, required: [port], properties: {port: {type: integer}, host: {type: string}}}}}`, 1))
	const gate = "{apiVersion: infer.example.com/v1, kind: Gate, metadata: {name: g}, doors: [{port: 80}, {port: 443}]}"
	const patched = `[{"port":80},{"host":"shop","port":443}]`
	w.create(gate + "\n---\n" + awsNode)
	w.config(`
- {target: {kind: Gate, name: g}, patch: {doors: [{port: 443, host: shop}]}, options: {inferKeys: true}}
- {target: {kind: DaemonSet, name: aws-node}, patch: {}, options: {inferKeys: true}}`)
	equal(t, "the errors of diff", w.run("diff").stderr, "")
	equal(t, "the requests", strings.Join(w.sent(), "\n"), `GET /apis/infer.example.com/v1/namespaces/infer/gates/g
GET /apis/apps/v1/namespaces/infer/daemonsets/aws-node
GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/gates.infer.example.com`)

	const definitions = " customresourcedefinitions.apiextensions.k8s.io /"
	const own = definitions + "gates.infer.example.com"
	job := w.install(w.run("manifests --image inlay"), "Job/inlay-test")
	job.check([]string{"get" + own, "patch gates.infer.example.com infer/g"},
		[]string{"patch" + own, "watch" + own, "list" + definitions, "get" + definitions + "daemonsets.apps"})
	job.launch().wait().prints(t, "Gate infer/g patched: doors\nDaemonSet infer/aws-node unchanged\n")
	equal(t, "the doors", w.field("Gate/g", "doors"), patched)

	w.create(gate)
	w.remove("Pod/admitted")
	deployment := w.install(w.run("manifests --image inlay --enforce"), "Deployment/inlay-test")
	deployment.check([]string{"watch" + own, "watch gates.infer.example.com infer/g"}, []string{"patch" + own, "list" + definitions})
	run := deployment.launch()
	run.await("patched", 1)
	run.terminate().is(t, 0, "TIME Gate infer/g patched: doors\n", "TIME watching 2 objects\n")
	equal(t, "the doors", w.field("Gate/g", "doors"), patched)

	w.remove("ClusterRoleBinding/infer:inlay-test")
	eventually(t, "whether the pod may read the definition", func() bool { return job.may("get" + own) }, false)
	const refusal = `
  inferKeys cannot read the CustomResourceDefinition gates.infer.example.com: the API server refuses the read (Forbidden)
  User "system:serviceaccount:infer:inlay-test" cannot get resource "customresourcedefinitions" in API group "apiextensions.k8s.io" at the cluster scope
  without access to it, give the keys in mergeKeys instead
`
	job.launch().wait().fails(t, "volume/config-1/inlay.yaml:5: Gate infer/g"+refusal)
	deployment.launch().wait().fails(t, "volume/config-1/inlay.yaml:5"+refusal)
}

func TestInferKeysWithoutADefinition(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "aggregated")
	w.define("Pool", "pools", "aggregated.example.com", "Namespaced")
	w.create("{apiVersion: aggregated.example.com/v1, kind: Pool, metadata: {name: p}, members: [{name: a}, {name: b}]}")
	w.hidesDefinitions.Store(true)
	w.config("\n- {target: {kind: Pool, name: p}, patch: {members: [{name: b, size: 2}]}, options: {inferKeys: true}}")
	w.run("apply").prints(t, "Pool aggregated/p patched: members\n")
	equal(t, "the members", w.field("Pool/p", "members"), `[{"name":"a"},{"name":"b","size":2}]`)
}

func TestRestartPointsToLookup(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "checksum")
	w.config(setKey + "\n- {target: {kind: ConfigMap, name: web}, set: {data.key: new}, options: {restart: true}}")
	const example = `
  - target: {kind: Deployment, name: web}
    template: true
    options: {create: true}
    set:
      spec.template.metadata.annotations.checksum: '{{ lookup "ConfigMap" "web" "data" | toJson | sha256sum }}'`
	for _, command := range []string{"diff", "apply", "enforce", "manifests --image inlay"} {
		w.run(command).fails(t, `inlay.yaml:6
  options.restart does not work in a cluster, where only the targets are read
  give each workload a checksum with lookup instead, in an entry after those that patch the ConfigMap or Secret:`+example+"\n")
	}
	equal(t, "the number of requests", len(w.sent()), 0)

	w.configMap("web", "key: old")
	w.create(strings.NewReplacer("DaemonSet", "Deployment", "aws-node", "web").Replace(awsNode))
	w.file("inlay.yaml", manual(t, "yaml")[1])
	equal(t, "whether the manual has that example", strings.HasSuffix(manual(t, "yaml")[1], strings.ReplaceAll(example, "\n  ", "\n")+"\n"), true)
	w.run("apply").prints(t, "ConfigMap checksum/web patched: data.key\nDeployment checksum/web patched: spec.template.metadata.annotations.checksum\n")
	equal(t, "the checksum", w.field("Deployment/web", "spec", "template", "metadata", "annotations", "checksum"), checksum(`{"key":"new"}`))
}
