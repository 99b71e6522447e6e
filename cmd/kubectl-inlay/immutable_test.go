package main

import (
	"strings"
	"testing"
)

const checksumOfFrozen = `
- {target: {kind: ConfigMap, name: frozen}, set: {data.key: new}}
- target: {kind: DaemonSet, name: aws-node}
  template: true
  options: {create: true}
  set: {spec.template.metadata.annotations.checksum: '{{ lookup "ConfigMap" "frozen" "data" | toJson | sha256sum }}'}`

func newFrozenWorld(t *testing.T, namespace string) *world {
	t.Helper()
	w := newWorld(t, namespace)
	w.configMap("app", "key: old")
	w.create(awsNode + `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, immutable: true, data: {key: old}}
---
{apiVersion: v1, kind: Secret, metadata: {name: frozen}, immutable: true, stringData: {key: hunter2}}`)
	return w
}

func immutable(kind, namespace, field string) string {
	return kind + " " + namespace + "/frozen: " + field + "\n  the " + kind + ` is immutable, so only its metadata can change
  patch its manifest with inlay instead, and then delete the object and create it again
`
}

func TestImmutableObjectIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	w := newFrozenWorld(t, "frozen")
	for _, c := range []struct{ kind, edit, field string }{
		{"ConfigMap", "set: {data.key: new}", "data"},
		{"ConfigMap", "patch: {binaryData: {new: eA==}}", "binaryData"},
		{"ConfigMap", "set: {immutable: false}", "immutable"},
		{"Secret", "patch: {stringData: {new: swordfish}}", "data"},
	} {
		w.config(setKey + "\n- {target: {kind: " + c.kind + ", name: frozen}, " + c.edit + "}")
		want := immutable(c.kind, "frozen", c.field)
		w.run("apply").fails(t, want)
		equal(t, "the warning of diff", w.run("diff").stderr, "warning: "+want)
	}
	equal(t, "the number of writes", len(w.writes()), 0)

	w.config("\n- {target: {kind: ConfigMap, name: frozen}, patch: {metadata: {labels: {a: b}}, data: {key: old}}}")
	w.run("apply").prints(t, "ConfigMap frozen/frozen patched: metadata.labels.a\n")

	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.key: new, immutable: true}}")
	w.run("apply").prints(t, "ConfigMap frozen/app patched: data.key, immutable\n")
	w.run("apply").prints(t, "ConfigMap frozen/app unchanged\n")
}

func TestNoChecksumOfContentThatCannotBeStored(t *testing.T) {
	t.Parallel()
	w := newFrozenWorld(t, "unstored")
	w.config(checksumOfFrozen)
	w.run("apply").fails(t, immutable("ConfigMap", "unstored", "data"))

	run := w.start("enforce")
	run.await("is immutable", 2) // Once for each target.
	equal(t, "what enforce has written", run.terminate().stdout, "")
	equal(t, "the writes", strings.Join(w.writes(), "\n"), "")
}

func TestImmutableFieldIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	w := newFrozenWorld(t, "fixed")
	w.create("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fixed}, provisioner: ebs}")
	w.config(setKey + "\n- {target: {kind: StorageClass, name: fixed}, set: {provisioner: efs}}")
	w.run("apply").fails(t, `StorageClass fixed
  the API server refuses the patch (Invalid)
  provisioner: Forbidden: updates to provisioner are forbidden.
nothing was written
`)
	equal(t, "the number of writes", len(w.writes()), 0)
}
