package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

const patchAndChecksum = `
- {target: {kind: ConfigMap, name: user}, set: {data.first: x}}
- {target: {kind: ConfigMap, name: app}, set: {"data.[app.yaml].b": 2}}
- target: {kind: ConfigMap, name: user}
  template: true
  set: {data.sum: '{{ lookup "ConfigMap" "app" "data.[app.yaml]" | sha256sum }}'}`

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestConflictPlansTheReadersAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "readers")
	w.configMap("app", `app.yaml: "a: 1\n"`)
	w.configMap("user", "key: none")
	w.config(patchAndChecksum)
	w.onNextPatch(func() { w.configMap("app", `app.yaml: "a: 7\n"`) })
	// The user is the first target, but waits for what it reads.
	w.run("apply").prints(t, "ConfigMap readers/app patched: data.[app.yaml]\nConfigMap readers/user patched: data.first, data.sum\n")
	equal(t, "the checksum", w.field("ConfigMap/user", "data", "sum"), checksum("a: 7\nb: 2\n"))
	equal(t, "the number of writes", len(w.writes()), 3)
}

func TestConflictMendsWhatIsWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "mends")
	w.configMap("app", `app.yaml: "a: 1\n"`)
	w.configMap("user", "old: x")
	w.configMap("last", "key: none")
	// Now the user is read too, and so is written first. Its removal would fail on its own result.
	w.config(patchAndChecksum + `
- {target: {kind: ConfigMap, name: user}, patch: [{op: remove, path: /data/old}]}
- {target: {kind: ConfigMap, name: last}, template: true, set: {data.sum: '{{ lookup "ConfigMap" "user" "data.sum" }}'}}`)
	w.onNextPatch(func() { w.configMap("app", `app.yaml: "a: 7\n"`) })
	got := w.run("apply")
	equal(t, "the warnings in "+got.stderr, strings.Count(got.stderr, "warning:"), 1)
	got.is(t, 0, `ConfigMap mends/user patched: data.first, data.old, data.sum
ConfigMap mends/user patched: data.sum
ConfigMap mends/app patched: data.[app.yaml]
ConfigMap mends/last patched: data.sum
`, got.stderr)
	equal(t, "the user's checksum", w.field("ConfigMap/user", "data", "sum"), checksum("a: 7\nb: 2\n"))
	equal(t, "its copy", w.field("ConfigMap/last", "data", "sum"), checksum("a: 7\nb: 2\n"))
}

func TestConflictReadsLookupsAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "reread")
	w.configMap("source", "key: one")
	w.configMap("copy", "key: none")
	w.config(`
- {target: {kind: ConfigMap, name: copy}, template: true, set: {data.key: '{{ lookup "ConfigMap" "source" "data.key" }}'}}`)
	w.onNextPatch(func() {
		w.configMap("source", "key: two")
		w.configMap("copy", "key: two")
	})
	w.run("apply").prints(t, "ConfigMap reread/copy unchanged\n")
	equal(t, "the copy", w.field("ConfigMap/copy", "data", "key"), "two")
}

func TestConflictAfterWhichTheEntryDoesNotFit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "unfit")
	w.config("\n- {target: {kind: ConfigMap, labelSelector: team=a}, set: {'data.[app.yaml].jobs.[name=node].limit': 5}}")
	const ending = "\n  something else changed the object during this run\nnot tried: 1 more object\n"
	for change, want := range map[string]string{
		`{"data":{"app.yaml":"jobs: [{name: nodes}]"}}`: ": data.[app.yaml].jobs\n  no item has name=node\n  did you mean name=nodes?",
		`{"metadata":{"labels":{"team":"b"}}}`:          "\n  the object no longer matches the target",
	} {
		for _, name := range []string{"a", "b"} {
			w.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `, labels: {team: a}}, data: {app.yaml: "jobs: [{name: node}]"}}`)
		}
		w.onNextPatch(func() { w.merge("ConfigMap/a", change) })
		w.run("apply").fails(t, "inlay.yaml:5: ConfigMap unfit/a"+want+ending)
	}
}

func TestEnforceGoesOnAfterAConflict(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "goes-on")
	w.configMap("app", `app.yaml: "a: 1\n"`)
	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {'data.[app.yaml].b': 2}}")
	w.onNextPatch(func() { w.configMap("app", `app.yaml: "a: 7\n"`) })
	run := w.start("enforce")
	run.await("patched", 1)
	run.terminate().is(t, 0, "TIME ConfigMap goes-on/app patched: data.[app.yaml]\n", "TIME watching 1 object\n")
	equal(t, "the file", w.field("ConfigMap/app", "data", "app.yaml"), "a: 7\nb: 2\n")
}
