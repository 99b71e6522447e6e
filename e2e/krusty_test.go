package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/transformer"
)

const (
	web      = "{kind: Deployment, name: web}"
	podSpec  = "/spec/template/spec"
	firstPod = podSpec + "/containers/0"
)

// inPod is a strategic patch of a Deployment's pod.
func inPod(spec string) string { return "spec: {template: {spec: " + spec + "}}" }

// inWeb is a strategic patch of the container web.
func inWeb(fields string) string { return inPod("{containers: [{name: web, " + fields + "}]}") }

// entry is one item of patches, in the words that both programs accept. With a
// target, kustomize still wants a strategic patch to have a kind and a name.
func entry(target, patch string) string {
	if target != "" && !strings.HasPrefix(patch, "[") {
		patch = "kind: Any\n" + patch
		if !strings.Contains(patch, "\nmetadata:") {
			patch += "\nmetadata: {name: any}"
		}
	}
	text := "- patch: |\n    " + strings.ReplaceAll(patch, "\n", "\n    ") + "\n"
	if target != "" {
		text += "  target: " + target + "\n"
	}
	return text
}

func resources(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/resources.yaml")
	check(t, err)
	return string(text)
}

// withKustomize builds the input under a kustomization with the given fields.
func withKustomize(t *testing.T, input, fields string) (string, error) {
	t.Helper()
	files := filesys.MakeFsInMemory()
	check(t, files.WriteFile("input.yaml", []byte(input)))
	check(t, files.WriteFile("kustomization.yaml", []byte("resources: [input.yaml]\n"+fields)))
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, ".")
	if err != nil {
		return "", err
	}
	text, err := built.AsYaml()
	return string(text), err
}

func withInlay(input, fields string) (string, error) {
	compiled, err := transformer.New([]byte(pluginConfig + fields))
	if err != nil {
		return "", err
	}
	text, err := compiled.Patch([]byte(input))
	return string(text), err
}

// data returns a stream's resources as JSON with sorted keys, since only Inlay
// keeps the layout.
func data(t *testing.T, stream string) (text string) {
	t.Helper()
	nodes, err := (&kio.ByteReader{Reader: strings.NewReader(stream), OmitReaderAnnotations: true}).Read()
	check(t, err)
	for _, node := range nodes {
		text += asJSON(t, node, " ") + "\n"
	}
	return text
}

func asJSON(t *testing.T, node *yaml.RNode, indent string) string {
	t.Helper()
	var value any
	check(t, node.YNode().Decode(&value))
	text, err := json.MarshalIndent(value, "", indent)
	check(t, err)
	if indent == "" {
		return strings.ReplaceAll(string(text), "\n", "")
	}
	return string(text)
}

// checkAgreement turns strict off, since kustomize knows no marks.
func checkAgreement(t *testing.T, cases map[string]string) {
	t.Helper()
	input := resources(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			theirs, err := withKustomize(t, input, "patches:\n"+cases[name])
			check(t, err)
			ours, err := withInlay(input, lenient+"patches:\n"+cases[name])
			check(t, err)
			equal(t, data(t, ours), data(t, theirs))
			if ours == input {
				t.Error("the patch changes nothing")
			}
		})
	}
}

func TestStrategicPatchesAgreeWithKustomize(t *testing.T) {
	checkAgreement(t, map[string]string{
		"scalar":               entry(web, "spec: {replicas: 3}"),
		"new keys":             entry(web, "spec: {paused: true, minReadySeconds: 5}"),
		"new mapping":          entry(web, inPod("{securityContext: {runAsUser: 1, seccompProfile: {type: RuntimeDefault}}}")),
		"null removes":         entry(web, "spec: {replicas: null, strategy: {rollingUpdate: null}}"),
		"labels":               entry(web, "metadata: {name: any, labels: {app: shop, new: 'true'}}"),
		"first annotation":     entry("{name: worker}", "metadata: {name: any, annotations: {a/b: c}}"),
		"container":            entry(web, inWeb("image: 'web:2'")),
		"both containers":      entry(web, inPod("{containers: [{name: web, tty: true}, {name: web-proxy, image: 'proxy:2'}]}")),
		"container added":      entry(web, inPod("{containers: [{name: web}, {name: web-proxy}, {name: log, image: log}]}")),
		"container deleted":    entry(web, inPod("{containers: [{name: web-proxy, $patch: delete}]}")),
		"containers replaced":  entry(web, inPod("{containers: [{name: only, image: only}, {$patch: replace}]}")),
		"first init container": entry(web, inPod("{initContainers: [{name: wait, image: wait}]}")),
		"env":                  entry(web, inWeb("env: [{name: MODE, value: slow}]")),
		"env deleted":          entry(web, inWeb("env: [{name: LEVEL, $patch: delete}]")),
		"env from a secret":    entry(web, inWeb("env: [{name: MODE, value: null, valueFrom: {secretKeyRef: {name: token, key: token}}}]")),
		"args replaced":        entry(web, inWeb("args: [--quiet]")),
		"list removed":         entry(web, inWeb("env: null")),
		"limits":               entry(web, inWeb("resources: {limits: {memory: 2Gi}, requests: {cpu: 100m}}")),
		"mapping replaced":     entry(web, "spec: {strategy: {$patch: replace, type: Recreate}}"),
		"mapping deleted":      entry(web, "spec: {strategy: {$patch: delete}}"),
		"mount by path":        entry(web, inWeb("volumeMounts: [{mountPath: /data, readOnly: true}]")),
		"volume":               entry(web, inPod("{volumes: [{name: data, emptyDir: null, configMap: {name: settings}}]}")),
		"tolerations replaced": entry(web, inPod("{tolerations: [{key: gpu, operator: Exists}]}")),
		"finalizers merge":     entry(web, "metadata: {name: any, finalizers: [example.com/first, example.com/second]}"),
		"container port":       entry(web, inWeb("ports: [{containerPort: 80, protocol: TCP, name: plain}]")),
		"service port":         entry("{kind: Service}", "spec: {ports: [{port: 80, protocol: TCP, targetPort: 8080}]}"),
		"service port deleted": entry("{kind: Service}", "spec: {ports: [{port: 53, protocol: UDP, $patch: delete}]}"),
		"config map":           entry("{kind: ConfigMap}", "data: {color: null, size: big}"),
		"whole string":         entry("{kind: ConfigMap}", "data:\n  app.yaml: |\n    port: 81"),
		"secret":               entry("{kind: Secret}", "data: {token: bmV3}\nstringData: {user: me}"),
		"cron job":             entry("{kind: CronJob}", "spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: report, image: new}]}}}}}"),
		"rules replaced":       entry("{kind: ClusterRole}", "rules: [{apiGroups: [apps], resources: ['*'], verbs: [list]}]"),
		"custom resource":      entry("{kind: Widget}", "spec: {size: 2, parts: [{name: b, count: 3}]}"),
		"resource deleted":     entry("{kind: Secret}", "$patch: delete"),
		"name only identifies": entry(web, "metadata: {name: other, namespace: other}\nspec: {replicas: 3}"),
		"rename if allowed":    entry("{name: worker}", "metadata: {name: other}") + "  options: {allowNameChange: true}\n",
		"entries in order":     entry(web, "spec: {replicas: 3, paused: true}") + entry(web, "spec: {replicas: 4}"),
		"no target":            entry("", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: shop}\nspec: {replicas: 3}"),
		"two documents": entry("", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {color: red}\n---\n"+
			"apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: worker}\nspec: {replicas: 0}"),
	})
}

func TestJSON6902PatchesAgreeWithKustomize(t *testing.T) {
	cases := map[string]string{
		"replace":          "{op: replace, path: /spec/replicas, value: 3}",
		"add a key":        "{op: add, path: /spec/paused, value: true}",
		"add over a key":   "{op: add, path: /spec/strategy, value: {type: Recreate}}",
		"append":           "{op: add, path: " + firstPod + "/args/-, value: --new}",
		"insert":           "{op: add, path: " + firstPod + "/args/0, value: --new}",
		"insert at length": "{op: add, path: " + firstPod + "/args/2, value: --new}",
		"add an item":      "{op: add, path: " + podSpec + "/containers/1, value: {name: log, image: log, args: [a, b]}}",
		"remove a key":     "{op: remove, path: /spec/strategy}",
		"remove an item":   "{op: remove, path: " + firstPod + "}",
		"remove the only":  "{op: remove, path: " + podSpec + "/tolerations/0}",
		"replace an item":  "{op: replace, path: " + firstPod + "/env/1, value: {name: NEW, value: 'no'}}",
		"change the type":  "{op: replace, path: " + firstPod + "/resources/limits/cpu, value: 2}",
		"escaped slash":    "{op: replace, path: /metadata/annotations/example.com~1owner, value: dev}",
		"escaped tilde":    "{op: remove, path: /metadata/annotations/note~01}",
		"move":             "{op: move, from: " + firstPod + "/env, path: " + podSpec + "/containers/1/env}",
		"move in a list":   "{op: move, from: " + firstPod + "/args/0, path: " + firstPod + "/args/1}",
		"copy":             "{op: copy, from: /metadata/labels, path: /spec/template/metadata/labels}",
		"test":             "{op: test, path: " + firstPod + "/name, value: web}, {op: replace, path: " + firstPod + "/image, value: new}",
		"in order":         "{op: add, path: /spec/a, value: []}, {op: add, path: /spec/a/-, value: 1}, {op: copy, from: /spec/a, path: /spec/b}",
		"written as JSON":  `{"op": "add", "path": "/metadata/labels/html", "value": "<a&b> \u00e9"}`,
	}
	for name, operations := range cases {
		cases[name] = entry(web, asOperations(t, operations))
	}
	checkAgreement(t, cases)
}

// asOperations writes a 6902 patch as JSON, which kustomize expects after a bracket.
func asOperations(t *testing.T, operations string) string {
	t.Helper()
	return asJSON(t, yaml.MustParse("["+operations+"]"), "")
}

func TestTargetsAgreeWithKustomize(t *testing.T) {
	cases := map[string]string{}
	for _, target := range []string{
		"{name: web}", "{name: w.*}", "{name: 'web|token'}", "{kind: Deployment}", "{kind: '.*e'}", "{kind: .*}",
		"{group: apps}", "{group: '.*\\.k8s\\.io'}", "{version: v1}", "{version: v1alpha1}", "{group: apps, version: v1, kind: Deployment, name: worker}",
		"{namespace: shop}", "{namespace: default}", "{namespace: 's.*', kind: Service}",
		"{labelSelector: tier}", "{labelSelector: '!tier'}", "{labelSelector: 'tier=front,app=web'}", "{labelSelector: tier!=front}",
		"{labelSelector: 'tier in (back, side)'}", "{annotationSelector: example.com/owner=ops}",
	} {
		cases[target] = entry(target, "metadata: {name: any, labels: {hit: 'yes'}}")
	}
	checkAgreement(t, cases)
}

func TestWhatKustomizeRefusesInlayRefuses(t *testing.T) {
	input := resources(t)
	for name, text := range map[string]string{
		"a failed test":        entry(web, asOperations(t, "{op: test, path: /spec/replicas, value: 9}")),
		"a missing parent":     entry(web, asOperations(t, "{op: add, path: /spec/a/b, value: 1}")),
		"a missing key":        entry(web, asOperations(t, "{op: remove, path: /spec/a}")),
		"an index too large":   entry(web, asOperations(t, "{op: add, path: "+firstPod+"/args/3, value: a}")),
		"an unknown operation": entry(web, asOperations(t, "{op: merge, path: /spec, value: {}}")),
		"6902 with no target":  entry("", asOperations(t, "{op: remove, path: /spec}")),
		"a missing resource":   entry("", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: gone}\ndata: {a: b}"),
		"a bad expression":     entry("{name: '('}", "spec: {replicas: 3}"),
		"an unknown directive": entry(web, "spec: {strategy: {$patch: drop}}"),
	} {
		if _, err := withKustomize(t, input, "patches:\n"+text); err == nil {
			t.Errorf("kustomize accepts %s", name)
		}
		if _, err := withInlay(input, "patches:\n"+text); err == nil {
			t.Errorf("Inlay accepts %s", name)
		}
	}
}
