package export_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// build runs the real kustomize with no flags, and returns its output or its message.
func build(t *testing.T, resources, patches string) (string, error) {
	t.Helper()
	write(t, "k/m.yaml", resources)
	write(t, "k/kustomization.yaml", "resources: [m.yaml]\n"+patches)
	output, err := exec.Command(hosttest.Require(t, "kustomize"), "build", "k").CombinedOutput()
	return string(output), err
}

func patched(tb testing.TB, e *engine.Engine, resources string) string {
	tb.Helper()
	report, err := e.PatchFiles(input(resources), engine.Options{})
	check(tb, err)
	return report.Files[0].Text()
}

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 1
  template:
    metadata:
      annotations: {checksum/config: abc}
    spec:
      containers:
      - name: proxy
        image: p
      - name: app
        image: a
        args: [--a, "1", --b, "1", --level=info]
        envFrom: [{configMapRef: {name: app}}]
        env:
        - {name: A, value: "1"}
        - {name: B, value: "2"}
      tolerations:
      - {}
      - {tolerationSeconds: 5}
`

const app = "spec.template.spec.containers.[name=app]"

func onWeb(body string) string { return "- target: {name: web}\n  " + body + "\n" }

func operation(fields string) string {
	return onWeb("patch: [{" + strings.ReplaceAll(fields, "APP", "/spec/template/spec/containers/1") + "}]")
}

func object(apiVersion, kind, metadata string) string {
	return "---\napiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {" + metadata + "}\nspec: {k: 1}\n"
}

// upstream is a change of the resources, and what kustomize then says. It is silent if the change is to pass.
type upstream struct{ old, new, message string }

const (
	again   = "run inlay export again"
	missing = "no resource matches strategic merge patch"
)

var scenarios = map[string]struct {
	resources, entries string
	changes            []upstream
}{
	"a string": {configMap, setPort, []upstream{
		{"port: 80", "port: 80 # new", again}, {"a.yaml", "b.yaml", again}, {"\ndata:", "\nbinaryData:", again}, {"other: x", "other: z", ""},
		{"name: app", "name: next", missing}, {"namespace: shop", "namespace: next", missing}, {"ConfigMap", "Secret", missing},
	}},
	"the restart annotation": {configMap + deployment, setPort + "  options: {restart: true}\n", []upstream{{"name: web", "name: next", missing}, {"image: a", "image: b", ""}}},
	"a value in an item": {deployment, onWeb("set: {'" + app + ".image': b}"), []upstream{
		{"image: a", "image: c", again}, {"image: p", "image: q", ""}, {"replicas: 1", "replicas: 2", ""},
		{"      - name: app", "      - {name: new, image: a}\n      - name: app", again},
		{"      - name: proxy\n        image: p\n", "", again},
	}},
	"a new key":           {deployment, onWeb("set: {spec.paused: true}"), []upstream{{"replicas: 1", "paused: false", again}, {"replicas: 1", "replicas: 3", ""}}},
	"a new top-level key": {object("x.io/v1", "X", "name: web"), onWeb("set: {more: 1}"), []upstream{{"spec:", "more:", "testing value /more failed"}}},
	"a first annotation": {deployment, onWeb("set: {metadata.annotations.team: us}"), []upstream{
		{"  name: web", "  annotations: {theirs: x}\n  name: web", ""}, {"  name: web", "  annotations:\n  name: web", ""},
		{"  name: web", "  annotations: {team: x}\n  name: web", again},
	}},
	"the last annotation goes": {object("x.io/v1", "X", "name: web, annotations: {a: b}"), operation("op: remove, path: /metadata/annotations"), []upstream{{"a: b", "a: c", again}}},
	"a removed item":           {deployment, operation("op: remove, path: APP/env/0"), []upstream{{`A, value: "1"`, `A, value: "3"`, again}, {`"2"`, `"3"`, ""}}},
	"an inserted item":         {deployment, operation("op: add, path: APP/env/1, value: {name: C}"), []upstream{{"name: B", "name: D", again}, {`"2"`, `"3"`, ""}}},
	"an appended item": {deployment, operation("op: add, path: APP/env/-, value: {name: C}"), []upstream{
		{"name: B", "name: D", ""}, {"name: B", "name: C", again}, {"image: p", "env: [{name: C, value: x}]", ""},
		{"        - {name: A", "        - {name: B, value: again}\n        - {name: A", ""},
	}},
	"new items in several lists": {
		deployment + "      volumes: []\n",
		operation("op: add, path: APP/env/0, value: {name: C}}, {op: add, path: APP/env/-, value: {name: '${D}'}}, " +
			"{op: add, path: /spec/template/spec/containers/-, value: {name: ours}}, {op: add, path: /spec/template/spec/volumes/-, value: {name: v}"),
		[]upstream{
			{"name: B", "name: C", again}, {"name: B", "name: '${D}'", again}, {"name: proxy", "name: ours", again}, {"volumes: []", "volumes: [{name: v, emptyDir: {}}]", again},
			{"name: proxy", "name: C", ""}, {"volumes: []", "volumes: [{name: w, emptyDir: {}}]", ""},
		},
	},
	"a new item in one of two items of one name": {
		strings.Replace(deployment, "name: proxy", "name: app\n        env: [{name: C, value: x}]", 1), operation("op: add, path: APP/env/-, value: {name: C}"), nil,
	},
	"new ports": {
		"apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 80}]\n",
		onWeb("patch: [{op: add, path: /spec/ports/-, value: {name: c, port: 53, protocol: TCP}}, {op: add, path: /spec/ports/-, value: {name: d, port: 90}}, " +
			"{op: add, path: /spec/ports/-, value: {name: e, port: 91, protocol: TCP}}]"),
		[]upstream{{"port: 80", "port: 90", again}, {"port: 80", "port: 91, protocol: TCP", again}, {"port: 80", "port: 81, protocol: TCP", ""}},
	},
	"a new item beside a list that kustomize cannot merge": {deployment + "      hostAliases: ['${ALIAS}']\n", operation("op: add, path: APP/env/-, value: {name: C}"), nil},
	"an item whose name is one by chance": {
		"apiVersion: x.io/v1\nkind: X\nmetadata: {name: web}\nspec:\n  ports: [{protocol: TCP, port: 80, to: [a]}]\n", onWeb("set: {spec.ports.0.endPort: 90}"),
		[]upstream{{"[{protocol", "[{protocol: TCP, port: 22}, {protocol", again}, {"[a]", "[b]", ""}},
	},
	"nulls without text": {
		configMap + "---\napiVersion: x.io/v1\nkind: X\nmetadata: {name: web}\nspec:\n  a: {b: , c: }\n  d: # e, f\n  'g,h':\n  i: [{j}]\n  k: {\n    l: ,\n    m: 1\n  }\n",
		onWeb("set: {spec.a.b: 1, spec.d: 1, 'spec.[g,h]': 1, spec.i: 1, spec.k.l: 1}"), []upstream{{"b: ,", "b: 2,", again}},
	},
	"a moved item": {deployment, operation("op: move, from: APP/env/1, path: APP/env/0"), []upstream{{"name: A", "name: D", again}}},
	"a flag":       {deployment, operation("op: replace, path: APP/args/4, value: --level=debug"), []upstream{{"=info", "=warn", again}, {"--a", "--c", ""}}},
	"an item that has an equal": {deployment, operation("op: replace, path: APP/args/3, value: '2'"), []upstream{
		{"[--a", `[--new, "1", --a`, again},
	}},
	"a deleted resource": {configMap + deployment, "- patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: shop}, $patch: delete}\n", []upstream{
		{"{name: app, ", "{name: next, ", missing}, {"other: x", "other: z", ""},
	}},
	"a Secret": {secret, "- target: {name: db}\n  set: {data.password: other}\n", []upstream{{"hunter2", "next", again}}},
	"lists that a strategic patch would merge": {
		strings.Replace(deployment, "name: B", "name: A", 1) + "      initContainers:\n      - name: dns\n        ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]\n",
		onWeb("set: {spec.replicas: 2}"), nil,
	},
	"values that JSON spells otherwise": {
		"apiVersion: x.io/v1\nkind: X\nmetadata:\n  name: web\n  annotations:\n    version: 1.50\n    bare:\n" +
			"old: {mode: 0755, one: 1.0, big: 10000000, day: 2024-01-01, word: yes, none: ~, text: '<&>'}\nstays:\n  day: 2024-01-01\n  bare:\n",
		onWeb("patch: [{op: remove, path: /old}, {op: add, path: /new, value: {mode: 0x10, small: 0.0000001, text: 'yes', 'on': '1', empty: [], ~/: {}}}]"), []upstream{{"0755", "0644", again}},
	},
	"names that are no regex": {
		object("x.io/v1", "X", "name: 'a.b+($$)'") + object("x.io/v1", "X", "name: 'a-bb'"), "- target: {name: 'a\\.b.*'}\n  set: {spec.k: 2}\n", nil,
	},
	"one name in several namespaces and groups": {
		object("v1", "Service", "name: web, labels: {a: b}") + object("v1", "Service", "name: web, namespace: shop") + object("serving.knative.dev/v1", "Service", "name: web"),
		"- target: {labelSelector: a=b}\n  set: {metadata.labels.c: d}\n", nil,
	},
	"a cluster-wide resource with a namespace": {
		object("rbac.authorization.k8s.io/v1", "ClusterRole", "name: web, namespace: shop"), onWeb("set: {metadata.labels.a: b}"), []upstream{{"name: web", "name: next", missing}},
	},
	"a new name": {deployment, onWeb("set: {metadata.name: ours, metadata.namespace: prod}\n  options: {allowNameChange: true}"), []upstream{
		{"name: web", "name: ours", again}, {"name: web", "name: next", missing},
	}},
	"a new name that a deleted resource had": {
		object("x.io/v1", "X", "name: web") + object("x.io/v1", "X", "name: old"),
		"- patch: {apiVersion: x.io/v1, kind: X, metadata: {name: old}, $patch: delete}\n" + onWeb("set: {metadata.name: old}\n  options: {allowNameChange: true}"), nil,
	},
	"a new kind and version": {object("x.io/v1", "X", "name: web"), onWeb("set: {apiVersion: y.io/v2, kind: Z}\n  options: {allowKindChange: true}"), []upstream{
		{"x.io/v1\nkind: X", "y.io/v2\nkind: Z", again},
	}},
	"an item of a List": {"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {a.yaml: 'port: 80'}}\n", setPort, nil},
}

func TestKustomizeGivesWhatInlayGivesOrStops(t *testing.T) {
	hosttest.Require(t, "kustomize")
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			e := compile(t, s.entries)
			patches := textOf(exported(t, e, s.resources))
			for _, change := range append(s.changes, upstream{}) {
				if !strings.Contains(s.resources, change.old) {
					t.Fatalf("the resources lack %q", change.old)
				}
				resources := strings.Replace(s.resources, change.old, change.new, 1)
				got, err := build(t, resources, patches)
				if change.message != "" {
					if err == nil || !strings.Contains(got, change.message) {
						t.Errorf("after %+v kustomize gives:\n%s", change, got)
					}
					continue
				}
				want, err := build(t, patched(t, e, resources), "")
				if err != nil {
					t.Fatal(want)
				}
				equal(t, got, want)
			}
		})
	}
}
