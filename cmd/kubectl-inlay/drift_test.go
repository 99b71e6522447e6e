package main

import (
	"strings"
	"testing"
	"time"
)

// noServer ends the error of a strict patch of server in an app.yaml that has only the key renamed.
const noServer = `: data.[app.yaml]
  the patch merges into server, and there is no such key
  the keys are: renamed
  if the mapping is new, put $patch: add in it, or set options.create
`

func TestConfigPassesASecondRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "second")
	w.configMap("app", `app.yaml: "interval: 1m\nold: x\njobs:\n- name: node\n- name: gone\n", run.sh: "start\nflush\nend\n", image: docker.io/app`)
	w.config(`
- target: {kind: ConfigMap, name: app}
  into: data.[app.yaml]
  expect: {interval: 1m}
  mergeKeys: {jobs: name}
  patch: |
    interval: 30s
    old: null
    jobs:
    - {name: node, limit: 5}
    - {name: gone, $patch: delete}
    - {name: shop, $patch: add}
- target: {kind: ConfigMap, name: app}
  into: data.[run.sh]
  type: diff
  patch: |
    @@
     start
    -flush
     end
- target: {kind: ConfigMap, name: app}
  into: data.image
  replace: {text: docker.io/, with: mirror.example/}`)
	w.run("apply").prints(t, "ConfigMap second/app patched: data.[app.yaml], data.image, data.[run.sh]\n")
	equal(t, "the data", w.field("ConfigMap/app", "data"),
		`{"app.yaml":"interval: 30s\njobs:\n- name: node\n  limit: 5\n- name: shop\n","image":"mirror.example/app","run.sh":"start\nend\n"}`)
	w.run("apply").prints(t, "ConfigMap second/app unchanged\n")
	w.run("diff --exit-code").prints(t, "")
	equal(t, "the number of writes", len(w.writes()), 1)

	w.configMap("app", `app.yaml: "interval: 2m\njobs:\n- name: node\n", image: docker.io/app`)
	w.run("apply").fails(t, `inlay.yaml:5: ConfigMap second/app: data.[app.yaml].interval
  expect wants "1m" here, and upstream has "2m"
  see whether the entry still suits the new value, and then change expect
`)
	equal(t, "the number of writes after drift", len(w.writes()), 1)
}

func TestDriftStopsApplyBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "drift")
	w.configMap("app", "key: old")
	w.configMap("moved", `app.yaml: "renamed: {port: 1}"`)
	w.config(setKey + "\n- {target: {kind: ConfigMap, name: moved}, into: 'data.[app.yaml]', patch: {server: {port: 2}}}")
	w.run("apply").fails(t, "inlay.yaml:6: ConfigMap drift/moved"+noServer)
	equal(t, "the number of writes", len(w.writes()), 0)

	run := w.start("enforce")
	run.await("error: inlay.yaml:6: ConfigMap drift/moved: data.[app.yaml]", 1)
	run.await("patched", 1)
	equal(t, "the writes of enforce", run.terminate().stdout, "TIME ConfigMap drift/app patched: data.key\n")
}

func TestEnforceWhenASelectorFitsNoTarget(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "nowhere")
	w.configMap("app-1", `app.yaml: "renamed: {port: 1}"`)
	const entry = "\n- {target: {kind: ConfigMap, name: app-.*}, set: {data.key: new, 'data.[app.yaml].server.port': 2}}"
	const miss = ": ConfigMap nowhere/app-1: data.[app.yaml]: there is no key server; the keys are: renamed; " +
		"set creates only the last key of a selector; options.create makes the others too\n"
	w.config(entry)
	run := w.start("enforce")
	run.await("error", 1)
	time.Sleep(quiet)
	equal(t, "the number of writes", len(w.writes()), 0)
	// Once it fits one target, the others may lack it, as with apply.
	w.configMap("app-2", `app.yaml: "server: {port: 1}"`)
	run.await("patched", 2)
	equal(t, "stderr", run.terminate().stderr, "TIME watching 1 object\nTIME error: inlay.yaml:5"+miss)

	w.remove("ConfigMap/app-2")
	w.configMap("app-1", "key: old")
	w.lenientConfig(entry)
	run = w.start("enforce")
	run.await("patched", 1)
	run.terminate().is(t, 0, "TIME ConfigMap nowhere/app-1 patched: data.key\n", "TIME warning: inlay.yaml:6"+miss+"TIME watching 1 object\n")
}

func TestDriftWarningsReachStderr(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "passed")
	w.configMap("app-1", `settings: '{"a": 2}'`)
	w.configMap("app-2", `settings: '{"a": '`)
	w.lenientConfig("\n- {target: {kind: ConfigMap, name: app-.*}, set: {data.settings.a: 2}}")
	const warning = `warning: inlay.yaml:6: ConfigMap passed/app-2: data.settings
  the entry passes over this target: the string is not a YAML or JSON document, and its key names no format
  it is not valid JSON at line 1: the text ends too early
  give format: toml, ini, properties, env, nginx, corefile, haproxy, fluentbit, fluentd, apache, conf, postgresql, xml, hcl, commas or text, or use type: diff
  if that is as it should be, set options.allowMissing
`
	w.run("diff").is(t, 0, "", warning)
	w.run("apply").is(t, 0, "ConfigMap passed/app-1 unchanged\nConfigMap passed/app-2 unchanged\n", warning)
	run := w.start("enforce")
	run.await("app-2", 1)
	oneLine := strings.ReplaceAll(strings.Replace(warning, "\n  ", ": ", 1), "\n  ", "; ")
	run.terminate().is(t, 0, "", "TIME watching 2 objects\nTIME "+oneLine)
}
