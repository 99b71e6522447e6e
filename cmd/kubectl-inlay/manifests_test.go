package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

var update = flag.Bool("update", false, "rewrite the expected manifests in testdata")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	equal(t, name, got, string(want))
}

// manual returns the blocks of a language in the manual's page.
func manual(t *testing.T, language string) []string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(hosttest.Root(t), "docs", "live.md"))
	must(t, err)
	blocks := strings.Split(string(page), "```"+language+"\n")[1:]
	for i := range blocks {
		blocks[i], _, _ = strings.Cut(blocks[i], "```")
	}
	return blocks
}

func TestTheManualsFirstPatchAndHook(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "platform")
	objects := strings.ReplaceAll(awsAuth, "metadata: {name:", "metadata: {namespace: kube-system, name:")
	w.create(objects)
	w.file("inlay.yaml", manual(t, "yaml")[0])
	lastOf := func(commands string) (printed result) {
		for line := range strings.Lines(commands) {
			command, _, _ := strings.Cut(line, ">")
			printed = w.kubectl(strings.Fields(command)[1:]...)
			equal(t, "the errors of "+command, printed.stderr, "")
		}
		return printed
	}
	lastOf(manual(t, "sh")[0]).prints(t, manual(t, "text")[0])

	w.create(objects)
	printed := lastOf(manual(t, "sh")[1])
	golden(t, "hook.yaml", printed.stdout)
	pod := w.install(printed, "Job/inlay-eks")
	pod.check([]string{"patch configmaps kube-system/aws-auth"}, []string{
		"get configmaps kube-system/coredns", "patch configmaps kube-system/coredns", "list configmaps kube-system/", "get configmaps platform/aws-auth",
		"delete configmaps kube-system/aws-auth", "get daemonsets.apps kube-system/kube-proxy",
	})
	pod.launch().wait().prints(t, manual(t, "text")[0])
	equal(t, "mapRoles", w.field("ConfigMap/kube-system/aws-auth", "data", "mapRoles"),
		nodeRole+"- rolearn: arn:aws:iam::111122223333:role/ci\n  username: ci\n  groups: [deployers]\n")
	pod.launch().wait().prints(t, "ConfigMap kube-system/aws-auth unchanged\n")
}

func TestDeploymentCarriesFilesAndSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "carried")
	w.define("Gadget", "gadgetry", "carried.example.com", "Cluster")
	w.configMap("app", "key: old")
	w.create(`{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {host: db.prod}}
---
{apiVersion: carried.example.com/v1, kind: Gadget, metadata: {name: g}}`)
	w.file("patches/app.yaml", `data: {key: '{{ .db.user }}:{{ .db.password }}@{{ lookup "Secret" "db" "data.host" }}'}`)
	w.file("other/app.yaml", "size: 3\n")
	w.file("params.yaml", "db: {user: admin}\n")
	w.config(`
- {target: {kind: ConfigMap, name: app}, template: true, path: patches/app.yaml}
- {target: {kind: Gadget, name: g}, path: other/app.yaml}`)
	printed := w.run("manifests --enforce --image inlay --params params.yaml --param db.password=hunter2$(x)")
	equal(t, "whether the password is in plain text", strings.Contains(printed.stdout, "hunter2"), false)
	equal(t, "whether there is a ConfigMap", strings.Contains(printed.stdout, "kind: ConfigMap"), false)

	pod := w.install(printed, "Deployment/inlay-test")
	pod.check([]string{"watch secrets carried/db", "patch gadgetry.carried.example.com /g"}, []string{
		"patch secrets carried/db", "get secrets carried/inlay-test", "list secrets carried/", "watch configmaps carried/",
		"get configmaps carried/other", "get gadgetry.carried.example.com /h",
	})
	run := pod.launch()
	run.await("patched", 2)
	equal(t, "the size", w.field("Gadget/g", "size"), "3")
	w.configMap("app", "key: reverted")
	w.awaitData("app", `{"key":"admin:hunter2$(x)@db.prod"}`)
	got := run.terminate()
	equal(t, "the exit code", got.code, 0)
	equal(t, "stderr", got.stderr, "TIME watching 2 objects\n")
}

func TestJobAcrossNamespaces(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "across")
	w.configMap("everywhere", "key: old")
	w.configMap("pointer", "to: everywhere")
	w.config(`
- target: {kind: ConfigMap, name: '{{ lookup "ConfigMap" "pointer" "data.to" }}'}
  template: true
  set: {data.key: new}`)
	pod := w.install(w.run("manifests -A --image inlay --wait 1m"), "Job/inlay-test")
	pod.check([]string{"patch configmaps default/everywhere", "get configmaps across/pointer"},
		[]string{"list configmaps /", "get configmaps across/other", "patch configmaps across/pointer", "get configmaps default/pointer"})
	pod.launch().wait().prints(t, "ConfigMap across/everywhere patched: data.key\n")
}

func TestManifestsWithoutACluster(t *testing.T) {
	t.Parallel()
	u := offline(t)
	u.config(`
- {target: {kind: Node, labelSelector: pool=gpu}, set: {metadata.labels.a: b}}
- {target: {kind: HorizontalPodAutoscaler, version: v2, name: a|b.c, namespace: x|y}, set: {spec.maxReplicas: 9}}
- target: {kind: Widget, name: w}
  template: true
  set: {size: '{{ lookup "ConfigMap" .name "data.size" }}'}`)
	const unreachable = "cannot reach the API server at http://127.0.0.1:1: dial tcp 127.0.0.1:1: connect: connection refused\n"
	u.run("manifests --image inlay").fails(t, `inlay.yaml:7
  the entry has a kind that is not built in, so the cluster must name its resource
  to do without a cluster, give the kind's CustomResourceDefinition with --crd
`+unreachable)
	u.run("manifests --image inlay --crd inlay.yaml").fails(t, "inlay.yaml\n  it holds no CustomResourceDefinition\n")

	u.file("crds/widget.yaml", definition("Widget", "widgetry", "example.com", "Namespaced"))
	got := u.run("manifests --image inlay --enforce --name sizes --crd crds --param name=small")
	equal(t, "stderr", got.stderr, "warning: inlay.yaml:7\n  lookup works out its name, so the pod may read every ConfigMap in the namespace ops\n")
	golden(t, "deployment.yaml", got.stdout)

	u.config("\n- {target: {kind: Node}, template: true, set: {a: '{{ lookup .kind \"n\" \"a\" }}'}}")
	u.run("manifests --image inlay").fails(t, "inlay.yaml:5\n  lookup needs a literal kind, or its access cannot be granted\n")
	u.config("\n- {target: {kind: Node}, path: large.yaml}")
	u.file("large.yaml", "a: "+strings.Repeat("x", 1<<20))
	u.run("manifests --image inlay").fails(t, "the configs and their files have 1048690 bytes, and a ConfigMap or Secret holds only 1 MiB\n")
}

func TestBundleAtTheLimitOfKubectlApply(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "large")
	w.config("\n- {target: {kind: Node}, path: large.yaml}")
	install := func(size int, flags ...string) (printed, applied result) {
		w.file("large.yaml", "a: "+strings.Repeat("x", size))
		printed = w.run("manifests --image inlay")
		equal(t, "the exit code", printed.code, 0)
		return printed, w.kubectl(append([]string{"apply", "-f", w.file("printed.yaml", printed.stdout)}, flags...)...)
	}
	// The warning tells how much is added to the file, and kubectl shows whether that is right.
	const limit = 256 << 10
	printed, applied := install(limit, "--server-side", "--dry-run=server")
	equal(t, "the exit code of a server-side apply", applied.code, 0)
	copied, err := strconv.Atoi(regexp.MustCompile(`\d{6}`).FindString(printed.stderr))
	must(t, err)
	largest := limit - (copied - limit)

	printed, applied = install(largest + 1)
	equal(t, "the warning", printed.stderr, `warning: the configs are too large for a plain kubectl apply, which would copy 262145 bytes into an annotation that holds 256 KiB
  use kubectl apply --server-side, or in Argo CD the sync option ServerSideApply=true
`)
	equal(t, "whether kubectl fails with "+applied.stderr, strings.Contains(applied.stderr, "262144 bytes"), true)
	printed, applied = install(largest)
	equal(t, "the warnings at the limit", printed.stderr+applied.stderr, "")
}

func TestBundleKeepsTheOptions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "options")
	w.configMap("app", `app.yaml: "renamed: {port: 1}"`)
	w.lenientConfig("\n- {target: {kind: ConfigMap, name: app}, into: 'data.[app.yaml]', patch: {server: {port: 2}}}")
	pod := w.install(w.run("manifests --image inlay"), "Job/inlay-test")
	pod.check([]string{"patch configmaps options/app"}, nil)
	pod.launch().wait().prints(t, "ConfigMap options/app patched: data.[app.yaml]\n")
}

func TestAFolderOfConfigs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "folder")
	const head = "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata: {name: team}\npatches:\n- target: {kind: ConfigMap, name: app}\n"
	w.file("configs/1.yaml", head+"  set: {data.key: first, data.more: x}\n")
	w.file("configs/2.yaml", head+"  path: patch.yaml\n")
	w.file("configs/patch.yaml", "data: {key: second}\n")
	const patched = "ConfigMap folder/app patched: data.key, data.more\n"

	w.configMap("app", "key: old")
	w.spawn(w.binary, "apply", "-c", "configs").wait().prints(t, patched)
	equal(t, "the data", w.field("ConfigMap/app", "data"), `{"key":"second","more":"x"}`)

	w.remove("ConfigMap/app")
	w.configMap("app", "key: old")
	pod := w.install(w.spawn(w.binary, "manifests", "--image", "inlay", "-c", "configs").wait(), "Job/inlay-team")
	pod.check([]string{"patch configmaps folder/app"}, nil)
	pod.launch().wait().prints(t, patched)
	equal(t, "the data after the Job", w.field("ConfigMap/app", "data"), `{"key":"second","more":"x"}`)
}
