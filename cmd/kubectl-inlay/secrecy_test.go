package main

import (
	"strings"
	"testing"
)

const password = `{{ lookup "Secret" "db" "data.password" }}`

// newSecretWorld has a Secret db, whose password is hunter2.
func newSecretWorld(t *testing.T, namespace string) *world {
	t.Helper()
	w := newWorld(t, namespace)
	w.setPassword("hunter2")
	return w
}

func (w *world) setPassword(value string) {
	w.t.Helper()
	w.create("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: " + value + "}}")
}

// hides checks that a run has printed something, and no password.
func (r result) hides(t *testing.T, code int) {
	t.Helper()
	printed := r.stdout + r.stderr
	if r.code != code || printed == "" || strings.Contains(printed, "hunter") {
		t.Errorf("want exit %d and output without the password, got %s", code, r)
	}
}

func TestDiffHidesAValueFromAnEarlierRun(t *testing.T) {
	t.Parallel()
	w := newSecretWorld(t, "earlier")
	w.configMap("app", `app.yaml: "port: 80\n"`)
	w.configMap("copy", "key: none")
	w.configMap("plain", "key: old")
	const entry = "\n- {target: {kind: ConfigMap, name: app}, template: true, set: {'data.[app.yaml].password': '" + password + "'}}"
	w.config(entry)
	w.run("diff").hides(t, 0)
	w.run("apply").prints(t, "ConfigMap earlier/app patched: data.[app.yaml]\n")

	// The value is now context, and is read by way of an object that is no Secret.
	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {'data.[app.yaml].port': 81}}" + entry + `
- {target: {kind: ConfigMap, name: copy}, template: true, set: {data.key: '{{ lookup "ConfigMap" "app" "data.[app.yaml].password" }}'}}
- {target: {kind: ConfigMap, name: plain}, set: {data.key: visible}}`)
	got := w.run("diff")
	got.hides(t, 0)
	equal(t, "whether another object's value shows", strings.Contains(got.stdout, "+  key: visible\n"), true)
	equal(t, "the errors of apply", w.run("apply").stderr, "")

	w.setPassword("hunter3")
	w.run("diff").hides(t, 0)
	equal(t, "whether --show-secrets shows it", strings.Contains(w.run("diff --show-secrets").stdout, "-password: hunter2\n+password: hunter3\n"), true)
}

func TestErrorsHideAValueFromAnEarlierRun(t *testing.T) {
	t.Parallel()
	w := newSecretWorld(t, "errors")
	w.configMap("app", "password: hunter2")
	w.config(`
- {target: {kind: ConfigMap, name: app}, expect: {data.password: none}, set: {data.key: new}}
- {target: {kind: ConfigMap, name: app}, template: true, set: {data.password: '` + password + "'}}")
	const want = `inlay.yaml:5: ConfigMap errors/app: data.password
  expect wants *** here, and upstream has ***
  see whether the entry still suits the new value, and then change expect
`
	w.run("apply").fails(t, want)
	w.remove("Secret/db")
	w.run("apply").fails(t, want+"inlay.yaml:6: ConfigMap errors/app\n  in lookup: the cluster has no Secret errors/db\n")
}

func TestAKeyFromASecretIsHidden(t *testing.T) {
	t.Parallel()
	w := newSecretWorld(t, "keys")
	w.configMap("app", "key: old")
	const entry = "\n- {target: {kind: ConfigMap, name: app}, template: true, patch: {data: {'" + password + "': x}}}"
	w.config(entry)
	w.run("apply").prints(t, "ConfigMap keys/app patched: ***\n")

	w.config("\n- {target: {kind: ConfigMap, name: app}, set: {data.missing.key: x}}" + entry)
	w.run("apply").hides(t, 1)

	w.setPassword("hunter3")
	w.config(entry)
	run := w.start("enforce")
	run.await("patched", 1)
	run.terminate().is(t, 0, "TIME ConfigMap keys/app patched: ***\n", "TIME watching 1 object\n")

	w.setPassword("hunter 4") // The server quotes a key that it refuses.
	w.run("apply").fails(t, "ConfigMap keys/app\n  the API server refuses the patch (Invalid)\n")
	w.run("diff").hides(t, 0)
}

func TestANameFromASecretIsHidden(t *testing.T) {
	t.Parallel()
	w := newSecretWorld(t, "names")
	const target = "\n- {target: {kind: ConfigMap, name: '" + password + "'}, template: true, "
	w.config(target + "set: {data.key: new}}")
	w.run("apply").fails(t, "inlay.yaml:5\n  no object matches the target\n")
	w.configMap("hunter2", "key: old")
	w.run("apply").prints(t, "ConfigMap names/*** patched: data.key\n")
	w.run("apply").prints(t, "ConfigMap names/*** unchanged\n")

	w.config(target + "set: {data.missing.key: new}}")
	w.run("apply").hides(t, 1)
	w.config(target + "set: {metadata.labels.a: not valid}}")
	w.run("apply").fails(t, "ConfigMap names/***\n  the API server refuses the patch (Invalid)\n  metadata.labels: invalid\n")
	w.run("diff").hides(t, 0)
}

// Only the run shows that the first lookup reads a Secret, and the second object reads it through the first.
func TestASecretInsideAnotherObjectIsFollowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "inside")
	w.configMap("bundle", `db.yaml: "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter3}\n"`)
	w.configMap("app", "password: hunter2, earlier: hunter1")
	w.configMap("copy", "key: hunter0")
	const entries = `
- {target: {kind: ConfigMap, name: copy}, template: true, set: {data.key: '{{ lookup "ConfigMap" "app" "data.earlier" }}'}}
- target: {kind: ConfigMap, name: app}
  template: true
  set: {data.password: '{{ lookup "ConfigMap" "bundle" "data.[db.yaml].stringData.password" }}'}`
	w.config(entries)
	w.run("diff").hides(t, 0)
	w.config("\n- {target: {kind: ConfigMap, name: copy}, expect: {data.key: none}}" + entries)
	w.run("apply").hides(t, 1)
}
