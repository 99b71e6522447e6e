package e2e

import (
	"cmp"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Each case is a row of the table "Other differences" in docs/from-kustomize.md.
func TestDifferencesFromKustomize(t *testing.T) {
	const input = `apiVersion: v1
kind: Pod
metadata: {name: app, labels: {a: b, c: d}}
spec:
  hostname:
  overhead: {cpu: "1"}
  tolerations: [{key: spot}]
  volumes: [{name: data, emptyDir: {}}]
  containers:
  - {name: web, image: old, ports: [{containerPort: 80, protocol: TCP}]}
  - {name: web-proxy, image: old}
`
	const pod, ports = "{kind: Pod}", `"ports": [{"containerPort": 80,"protocol": "TCP"}]`
	patch := func(target, text string) string { return "patches:\n" + entry(target, text) }
	for _, c := range []struct {
		name, input, fields, ourFields, at, kustomize, inlay string
	}{
		{
			name: "a target that matches nothing", fields: patch("{kind: Job}", "spec: {priority: 1}"), at: "spec.priority",
			kustomize: "absent", inlay: "error: no resource matches the target {kind: Job}",
		},
		{
			name: "an empty target", fields: patch("{}", "spec: {priority: 1}"), at: "spec.priority",
			kustomize: "1", inlay: "error: the target is empty",
		},
		{
			name: "replace of a missing key", fields: patch(pod, asOperations(t, "{op: replace, path: /spec/priority, value: 1}")), at: "spec.priority",
			kustomize: "1", inlay: "error: operation 1 (replace /spec/priority): there is no key priority",
		},
		{
			name: "a rename by 6902", fields: patch(pod, asOperations(t, "{op: replace, path: /metadata/name, value: new}")), at: "metadata.name",
			kustomize: `"new"`, inlay: "error: the patch changes the name to new",
		},
		{
			name: "a patched item", fields: patch(pod, "spec: {containers: [{name: web-proxy, image: new}]}"), at: "spec.containers.0.name",
			kustomize: `"web-proxy"`, inlay: `"web"`,
		},
		{
			name: "a new item", fields: patch(pod, "spec: {volumes: [{name: new}]}"),
			ourFields: patch(pod, "spec: {volumes: [{name: new, $patch: add}]}"), at: "spec.volumes",
			kustomize: `[{"name": "new"},{"emptyDir": {},"name": "data"}]`, inlay: `[{"emptyDir": {},"name": "data"},{"name": "new"}]`,
		},
		{
			name:      "a filter",
			fields:    "replacements: [{source: {kind: Pod}, targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.[name=web].image']}]}]",
			ourFields: "patches: [{target: {kind: Pod}, set: {'spec.containers.[name=web].image': app}}]", at: "spec.containers.1.image",
			kustomize: `"app"`, inlay: `"old"`,
		},
		{
			name: "an item without its mark", fields: patch(pod, "spec: {volumes: [{name: new}]}"), at: "spec.volumes.0.name",
			kustomize: `"new"`, inlay: "error: the patch has an item with name=new, and the list has none",
		},
		{
			name: "a test for null", fields: patch(pod, asOperations(t, "{op: test, path: /spec/priority, value: null}")), at: "spec.priority",
			kustomize: "absent", inlay: "error: operation 1 (test /spec/priority): there is no key priority",
		},
		{
			name: "a change of kind by 6902", fields: patch(pod, asOperations(t, "{op: replace, path: /kind, value: Other}")), at: "kind",
			kustomize: `"Other"`, inlay: "error: the patch changes the kind to Other",
		},
		{
			name: "6902 in two documents", at: "spec.priority",
			fields:    "patches:\n- target: {kind: Pod}\n  patch: |\n    - {op: add, path: /spec/priority, value: 1}\n    ---\n    - {op: add, path: /spec/priority, value: 2}\n",
			kustomize: "1", inlay: "2",
		},
		{
			name: "a list that is only a delete", fields: patch(pod, "spec: {volumes: [{$patch: delete}]}"), at: "spec.volumes",
			kustomize: "absent", inlay: "error: an item of the patch is only $patch: delete, and does not say which item to delete",
		},
		{
			name: "a bare key", fields: patch(pod, "spec: {priority: 1}"), at: "spec.hostname",
			kustomize: "absent", inlay: "null",
		},
		{
			name: "null for a label", fields: patch(pod, "metadata:\n  name: any\n  labels:\n    a: null"), at: "metadata.labels",
			kustomize: `{"a": "null","c": "d"}`, inlay: `{"c": "d"}`,
		},
		{
			name: "a number over a quoted value", fields: patch(pod, "spec: {overhead: {cpu: 2}}"), at: "spec.overhead.cpu",
			kustomize: `"2"`, inlay: "2",
		},
		{
			name: "a port without its protocol", fields: patch(pod, "spec: {containers: [{name: web, ports: [{containerPort: 80, name: http}]}]}"),
			at:        "spec.containers.0.ports",
			kustomize: `[{"containerPort": 80,"protocol": "TCP"}]`, inlay: `[{"containerPort": 80,"name": "http","protocol": "TCP"}]`,
		},
		{
			name: "$retainKeys", fields: patch(pod, "spec: {volumes: [{name: data, $retainKeys: [name, nfs], nfs: {}}]}"), at: "spec.volumes.0",
			kustomize: `{"$retainKeys": ["name","nfs"],"emptyDir": {},"name": "data","nfs": {}}`, inlay: `{"name": "data","nfs": {}}`,
		},
		{
			name: "$patch: replace on an item", fields: patch(pod, "spec: {containers: [{name: web, image: new, $patch: replace}]}"), at: "spec.containers.0",
			kustomize: `{"image": "old","name": "web",` + ports + `}`, inlay: `{"image": "new","name": "web"}`,
		},
		{
			name: "$patch: delete in a list with no key", fields: patch(pod, "spec: {tolerations: [{key: spot, $patch: delete}]}"), at: "spec.tolerations",
			kustomize: `[{"$patch": "delete","key": "spot"}]`, inlay: "error: the patch has a $patch directive for items of a list that has no key",
		},
		{
			name:   "a PodDisruptionBudget's selector",
			input:  "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: app}\nspec: {selector: {matchLabels: {app: web}}}\n",
			fields: patch("{name: app}", "spec: {selector: {matchLabels: {tier: front}}}"), at: "spec.selector.matchLabels",
			kustomize: `{"app": "web","tier": "front"}`, inlay: `{"tier": "front"}`,
		},
		{
			name: "a number where a string must stand", fields: patch(pod, "spec: {subdomain: 7}"), at: "spec.subdomain",
			kustomize: "7", inlay: "error: the patch puts a number here, where the API server takes only a string",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			outcome := func(stream string, err error) string {
				if err != nil {
					return "error: " + problem.All(err)[0].Cause.Words(tree.Public)
				}
				node, err := yaml.MustParse(stream).Pipe(yaml.Lookup(strings.Split(c.at, ".")...))
				if check(t, err); node == nil {
					return "absent"
				}
				return asJSON(t, node, "")
			}
			equal(t, outcome(withKustomize(t, cmp.Or(c.input, input), c.fields)), c.kustomize)
			equal(t, outcome(withInlay(cmp.Or(c.input, input), cmp.Or(c.ourFields, c.fields))), c.inlay)
		})
	}
}

func TestExamplesOfMovingFromKustomize(t *testing.T) {
	manual := shell{t: t, dir: "../docs"}
	var blocks []string
	for _, part := range strings.Split(manual.read("from-kustomize.md"), "```yaml\n")[1:] {
		block, _, _ := strings.Cut(part, "```")
		blocks = append(blocks, block)
	}
	input := edited(t, resources(t), "port: 80, protocol", "port: 8080, protocol")
	theirs, err := withKustomize(t, input, blocks[1])
	check(t, err)
	ours, err := withInlay(input, blocks[2])
	check(t, err)
	equal(t, data(t, ours), data(t, theirs))

	got, err := withInlay(input, blocks[0])
	check(t, err)
	equal(t, got, edited(t, input, "    port: 80\n", "    port: 9090\n"))
}
