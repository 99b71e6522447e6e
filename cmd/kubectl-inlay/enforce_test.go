package main

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// quiet is how long a test looks on to see that nothing happens. A slow machine can only make it pass.
const quiet = time.Second

const setKey = "\n- {target: {kind: ConfigMap, name: app}, set: {data.key: new}}"

// withoutFights drops the warnings that depend on how fast a test undoes the patch.
func (r result) withoutFights() result {
	r.stderr = strings.Join(slices.DeleteFunc(strings.SplitAfter(r.stderr, "\n"), func(line string) bool { return strings.Contains(line, "keeps undoing") }), "")
	return r
}

func TestEnforceRestores(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "restores")
	w.config(setKey)
	run := w.start("enforce")
	run.await("watching", 1)

	w.configMap("app", "key: old")
	w.awaitData("app", `{"key":"new"}`)
	w.configMap("app", "key: reverted, more: x")
	w.awaitData("app", `{"key":"new","more":"x"}`)
	w.remove("ConfigMap/app")
	w.configMap("app", "key: anew")
	run.await("patched", 3)
	equal(t, "the data", w.field("ConfigMap/app", "data"), `{"key":"new"}`)

	w.merge("ConfigMap/app", `{"data":{"unrelated":"x"}}`)
	time.Sleep(quiet)
	run.terminate().is(t, 0, strings.Repeat("TIME ConfigMap restores/app patched: data.key\n", 3),
		"TIME warning: inlay.yaml:5: no object matches the target {kind: ConfigMap, name: app}; "+
			"it looks in the namespace restores; for another give target.namespace, -n or -A\nTIME watching 0 objects\n")
	equal(t, "the number of writes", len(w.writes()), 3)
	// One list and one watch, both by name, and no polling.
	equal(t, "the number of reads", len(w.sent())-3, 2)
	for _, read := range w.sent()[:2] {
		equal(t, "whether "+read+" is narrowed", strings.Contains(read, "fieldSelector=metadata.name=app"), true)
	}
}

func TestEnforceGoesOnPastFailures(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "failures")
	w.create(`{apiVersion: v1, kind: Secret, metadata: {name: frozen}, stringData: {key: hunter2}}`)
	w.configMap("app", "key: old")
	w.configMap("moved", `app.yaml: "renamed: {port: 1}"`)
	w.config(`
- {target: {kind: Secret, name: frozen}, set: {type: swordfish}}
- {target: {kind: ConfigMap, name: moved}, set: {"data.[app.yaml].server.port": 2}}` + setKey)
	run := w.start("enforce")
	run.await("error", 2)
	run.await("patched", 1)
	eventually(t, "whether the refused write is tried again", func() bool { return len(w.writes()) >= 3 }, true)

	w.configMap("moved", `app.yaml: "server: {port: 1}"`)
	run.await("patched", 2)
	got := run.terminate()
	got.stderr = strings.Join(slices.Sorted(strings.Lines(got.stderr)), "")
	got.is(t, 0, "TIME ConfigMap failures/app patched: data.key\nTIME ConfigMap failures/moved patched: data.[app.yaml]\n",
		`TIME error: Secret failures/frozen: the API server refuses the patch (Invalid); type: field is immutable
TIME error: inlay.yaml:6: ConfigMap failures/moved: data.[app.yaml]: there is no key server; the keys are: renamed; set creates only the last key of a selector; options.create makes the others too
TIME watching 3 objects
`)
}

func TestEnforceBacksOff(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "fight")
	w.configMap("app", "key: old")
	w.config(setKey)
	run := w.start("enforce")
	run.await("patched", 1)
	const rounds = 4
	start := time.Now()
	for round := range rounds {
		w.configMap("app", "key: old")
		run.await("patched", round+2)
	}
	// The last three pauses are of 0.5, 1 and 2 seconds.
	if took := time.Since(start); took < 3*time.Second {
		t.Errorf("%d rounds took only %s", rounds, took)
	}
	got := run.terminate()
	const warning = "TIME warning: ConfigMap fight/app: its owner keeps undoing the patch; the next write comes 2s after the last\n"
	equal(t, "whether "+got.stderr+" warns", strings.HasSuffix(got.stderr, warning), true)
	got.withoutFights().is(t, 0, strings.Repeat("TIME ConfigMap fight/app patched: data.key\n", rounds+1), "TIME watching 1 object\n")
}

func TestEnforceFollowsLookups(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "follows")
	w.configMap("app", "key: old")
	w.configMap("copy", "key: none")
	w.config(setKey + `
- target: {kind: ConfigMap, name: copy}
  template: true
  set: {data.key: '{{ lookup "ConfigMap" "app" "data.key" }}-{{ lookup "ConfigMap" "source" "data.key" }}'}`)
	run := w.start("enforce")
	run.await("in lookup: the cluster has no ConfigMap follows/source", 1)
	w.configMap("source", "key: one")
	w.awaitData("copy", `{"key":"new-one"}`)
	// The copy is of app as patched, so undoing that must not reach it.
	w.configMap("app", "key: old")
	w.awaitData("app", `{"key":"new"}`)
	w.configMap("source", "key: two")
	run.await("copy patched", 2)
	equal(t, "the copy", w.field("ConfigMap/copy", "data"), `{"key":"new-two"}`)
	got := run.terminate()
	equal(t, "the exit code", got.code, 0)
	equal(t, "the writes to the copy", strings.Count(got.stdout, "copy patched"), 2)
}

func TestEnforceLeavesWhatTheServerRespells(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "respells")
	w.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1}}}")
	w.config("\n- {target: {kind: ResourceQuota, name: q}, set: {spec.hard.cpu: 0.5}}")
	run := w.start("enforce")
	run.await("warning", 1)
	time.Sleep(quiet)
	run.terminate().is(t, 0, "TIME ResourceQuota respells/q patched: spec.hard.cpu\n", "TIME watching 1 object\n"+
		"TIME warning: ResourceQuota respells/q: the API server stores spec.hard.cpu otherwise than the patch has it, so the difference stays; "+
		"write the value as kubectl get shows it, defaults included\n")
	equal(t, "the number of writes", len(w.writes()), 1)
}

// This test is not parallel, since it takes the server from all others.
func TestEnforceSurvivesARestart(t *testing.T) {
	w := newWorld(t, "restart")
	w.configMap("app", "key: old")
	u := w.as(w.server.admin.BearerToken)
	u.config(setKey)
	run := u.start("enforce")
	run.await("patched", 1)

	kill(w.server.apiserver)
	func() {
		defer func() { must(t, w.server.start()) }()
		run.await("warning: cannot reach the API server at "+w.server.admin.Host, 1)
	}()
	w.configMap("app", "key: old")
	run.await("patched", 2)
	run.await("watching again", 1)
	got := run.terminate()
	equal(t, "the exit code", got.code, 0)
	equal(t, "stdout", got.stdout, strings.Repeat("TIME ConfigMap restart/app patched: data.key\n", 2))
}
