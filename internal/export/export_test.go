package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/export"
	"github.com/inlay-krm/inlay/internal/manifest"
)

const configHead = "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata: {name: test}\npatches:\n"

const configMap = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: app, namespace: shop}
data:
  a.yaml: |
    port: 80
  other: x
`

const setPort = "- target: {name: app}\n  set: {'data.[a.yaml].port': 81}\n"

const secret = `---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData: {password: hunter2}
`

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n%s", udiff.Unified("want", "got", want, got))
	}
}

// compile reads entries from the file c.yaml, in a new working folder.
func compile(tb testing.TB, entries string) *engine.Engine {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	check(tb, os.WriteFile("c.yaml", []byte(configHead+entries), 0o600))
	e, err := engine.Compile(config.Load("c.yaml"))
	check(tb, err)
	return e
}

func input(text string) []manifest.File { return []manifest.File{{Name: "m.yaml", Text: text}} }

func exported(tb testing.TB, e *engine.Engine, resources string) *export.Export {
	tb.Helper()
	x, err := export.Patches(e, input(resources), export.Options{ShowSecrets: true})
	check(tb, err)
	return x
}

func textOf(x *export.Export) string {
	text, _ := x.Text()
	return text
}

func write(tb testing.TB, name, text string) {
	tb.Helper()
	check(tb, os.MkdirAll(filepath.Dir(name), 0o700))
	check(tb, os.WriteFile(name, []byte(text), 0o600))
}

func TestTheText(t *testing.T) {
	const pod = `---
apiVersion: v1
kind: Pod
metadata: {name: web.a}
spec:
  containers:
  - {name: proxy}
  - {name: app}
`
	e := compile(t, `- target: {name: app}
  set: {'data.[a.yaml].db': {host: '${HOST}'}}
  options: {create: true}
- target: {kind: Pod}
  set: {'spec.containers.[name=app].tty': true}
- patch: {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, $patch: delete}
`)
	x, err := export.Patches(e, input(configMap+pod+secret), export.Options{})
	check(t, err)
	equal(t, textOf(x), `patches:
- patch: |
    # Written by inlay export.
    apiVersion: v1
    kind: Secret
    metadata:
      name: db
      namespace: shop
    $patch: delete
- target:
    version: v1
    kind: ConfigMap
    name: app
    namespace: shop
  patch: |
    # Written by inlay export.
    - op: copy
      from: /data
      path: "/ConfigMap app has changed, run inlay export again: data"
    - op: test
      path: "/ConfigMap app has changed, run inlay export again: data/a.yaml"
      value: |
        port: 80
    - op: remove
      path: "/ConfigMap app has changed, run inlay export again: data"
    - op: replace
      value: "\
        port: 80\n\
        db:\n\
        \  host: \"\x24{HOST}\"\n"
      path: /data/a.yaml
- patch: |
    # Written by inlay export. It stops the build if the resource is missing.
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
      namespace: shop
- target:
    version: v1
    kind: Pod
    name: "web\\.a"
    namespace: default
  patch: |
    # Written by inlay export.
    - op: copy
      from: /spec
      path: "/Pod web.a has changed, run inlay export again: spec"
    - op: test
      path: "/Pod web.a has changed, run inlay export again: spec/containers/1/name"
      value: app
    - op: test
      path: "/Pod web.a has changed, run inlay export again: spec/containers/1/tty"
      value: null
    - op: remove
      path: "/Pod web.a has changed, run inlay export again: spec"
    - op: add
      path: /spec/containers/1/tty
      value: true
    - op: move
      from: /spec
      path: /set-aside-spec
- patch: |
    # Written by inlay export. It stops the build if the resource is missing.
    apiVersion: v1
    kind: Pod
    metadata:
      name: web.a
- target:
    version: v1
    kind: Pod
    name: "web\\.a"
    namespace: default
  patch: |
    # Written by inlay export. It puts back the lists, which the patch above would have merged.
    - op: move
      from: /set-aside-spec
      path: /spec
`)
}

func TestRefusals(t *testing.T) {
	const (
		advice = "\n  an export is plain text; pass --show-secrets if the file that gets it may hold secrets"
		custom = "apiVersion: x.io/v1\nkind: X\nmetadata: {name: x}\nspec:\n  k: 1\n"
		setK   = "- target: {name: x}\n  set: {spec.k: 2}\n"
		nested = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {p: hunter2}}"
	)
	for name, c := range map[string]struct{ resources, entries, want string }{
		"a patched input": {strings.Replace(configMap, "80", "81", 1), setPort,
			"no entry changes the input, so there is nothing to export\n  give the resources as upstream has them, before Inlay or an earlier export has patched them"},
		"a Secret": {secret, "- target: {name: db}\n  set: {stringData.user: me}\n",
			"c.yaml:5: Secret shop/db\n  the patch would change a Secret" + advice},
		"a value looked up in a Secret": {configMap + secret,
			"- target: {name: app}\n  template: true\n  set: {'data.[a.yaml].p': '{{ lookup \"Secret\" \"db\" \"data.password\" }}'}\n",
			"c.yaml:5: ConfigMap shop/app: data.[a.yaml]\n  the patch would hold a value from a Secret" + advice},
		"a guard that would quote a Secret": {custom + "  objects:\n  - " + nested + "\n",
			"- target: {name: x}\n  patch: [{op: remove, path: /spec/objects}]\n",
			"c.yaml:5: X x: spec.objects\n  the patch would hold a value from a Secret" + advice},
		"a string that holds a Secret": {custom + "  values: |\n    k: 1\n    extra: " + nested + "\n",
			"- target: {name: x}\n  set: {spec.values.k: 2}\n",
			"c.yaml:5: X x: spec.values\n  the patch would hold a value from a Secret" + advice},
		"a number that kustomize rounds": {custom + "status: {id: 9007199254740993}\n", setK,
			"c.yaml:5: X x: status.id\n  stock kustomize would round 9007199254740993 when it patches the resource"},
		"a number that JSON lacks": {custom + "  most: .inf\n", setK,
			"c.yaml:5: X x: spec.most\n  stock kustomize cannot patch a resource that holds .inf, which JSON lacks"},
		"no name": {"apiVersion: x.io/v1\nkind: X\nspec: {k: 1}\n", "- target: {kind: X}\n  set: {spec.k: 2}\n",
			"c.yaml:5: X\n  stock kustomize cannot patch a resource without an apiVersion and a metadata.name"},
		"one resource twice": {configMap + strings.Replace(configMap, "80", "81", 1), setPort,
			"c.yaml:5: ConfigMap shop/app\n  stock kustomize cannot tell it from ConfigMap shop/app, which has the same name at some point of the build"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := export.Patches(compile(t, c.entries), input(c.resources), export.Options{})
			if err == nil {
				t.Fatal("got no error")
			}
			equal(t, err.Error(), c.want)
		})
	}
}

func TestWarnsOfAHashedName(t *testing.T) {
	resources := strings.Replace(configMap, "name: app", "name: app-4h2mbtbbt6", 1)
	x := exported(t, compile(t, strings.Replace(setPort, "app", "app-.*", 1)), resources)
	equal(t, x.Warnings.Error(), "c.yaml:5: ConfigMap shop/app-4h2mbtbbt6\n"+
		"  the name seems to end in a generator's hash, which a patch does not see\n  if the build generates this resource, export with -k")
}
