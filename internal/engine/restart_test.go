package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
)

const configs = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {a.yaml: "port: 1\n", b: x}}
---
{apiVersion: v1, kind: Secret, metadata: {name: app}, data: {p: b2xk}}
`

func workloadWith(kind, name, podSpec string) string {
	spec := fmt.Sprintf("{template: {spec: {%s}}}", podSpec)
	if !strings.Contains(podSpec, "containers") {
		spec = fmt.Sprintf("{template: {spec: {containers: [], %s}}}", podSpec)
	}
	if kind == "CronJob" {
		spec = "{jobTemplate: {spec: " + spec + "}}"
	}
	group := map[string]string{"Job": "batch", "CronJob": "batch", "Rollout": "argoproj.io"}[kind]
	if group == "" {
		group = "apps"
	}
	return fmt.Sprintf("---\n{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: %s}\n", group, kind, name, spec)
}

// checksums patches the input with restart on, and returns the output and each workload's checksum.
func checksums(t *testing.T, entries, input string, options engine.Options) (*engine.Report, map[string]string) {
	t.Helper()
	e, err := compile("options: {restart: true}\npatches:\n" + entries)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := e.PatchFiles([]manifest.File{{Name: "in.yaml", Text: input}}, options)
	if err != nil {
		t.Fatal(err)
	}
	sums := map[string]string{}
	for _, text := range embedded.Split(outcome.Files[0].Text()) {
		root := read(t, text)
		id, _ := kube.Identify(root)
		for _, template := range [][]string{{"spec", "template"}, {"spec", "jobTemplate", "spec", "template"}} {
			if sum := root.Get(template...).Get("metadata", "annotations", kube.ChecksumAnnotation); sum != nil {
				sums[id.Name] = sum.Text()
			}
		}
	}
	return outcome, sums
}

const (
	setPort     = "- {target: {kind: ConfigMap}, set: {'data.[a.yaml].port': 2}}\n"
	setPassword = "- {target: {kind: Secret}, set: {data.p: new}}\n"
	mount       = "volumes: [{configMap: {name: app}}]"
)

func TestRestartAnnotatesWhatUsesTheChange(t *testing.T) {
	input := workloadWith("Deployment", "volume", mount) + configs +
		workloadWith("StatefulSet", "projected", "volumes: [{projected: {sources: [{configMap: {name: app}}]}}]") +
		workloadWith("DaemonSet", "env-from", "containers: [{envFrom: [{configMapRef: {name: app}}]}]") +
		workloadWith("CronJob", "value-from", "containers: [], initContainers: [{env: [{valueFrom: {configMapKeyRef: {name: app}}}]}]") +
		workloadWith("Rollout", "custom", mount) +
		workloadWith("Deployment", "secret", "volumes: [{secret: {secretName: app}}]") +
		workloadWith("Deployment", "both", "volumes: [{configMap: {name: app}}], containers: [{envFrom: [{secretRef: {name: app}}]}]") +
		workloadWith("Job", "job", mount) +
		workloadWith("Deployment", "unrelated", "volumes: [{configMap: {name: other}}]") +
		workloadWith("Deployment", "late", "volumes: []")
	mountLate := "- {target: {name: late}, patch: 'spec: {template: {spec: {volumes: [{name: v, $patch: add, configMap: {name: app}}]}}}'}\n"

	_, sums := checksums(t, setPort+mountLate, input, engine.Options{})
	want := []string{"both", "custom", "env-from", "late", "projected", "value-from", "volume"}
	if got := slices.Sorted(maps.Keys(sums)); !slices.Equal(got, want) || len(slices.Compact(slices.Collect(maps.Values(sums)))) != 1 {
		t.Fatalf("got %v, want one checksum on %v", sums, want)
	}
	// An entry that is about no file of the Secret does not bring it into the checksum.
	passOver := "- {target: {kind: Secret}, set: {metadata.labels.a: b}}\n- {target: {kind: Secret|ConfigMap}, set: {'data.[a.yaml].port': 2}}\n"
	if _, got := checksums(t, passOver, input, engine.Options{}); got["both"] != sums["both"] || got["secret"] != "" {
		t.Errorf("got %v, want the checksum %s", got, sums["both"])
	}
	_, both := checksums(t, setPort+setPassword, input, engine.Options{})
	if both["volume"] != sums["volume"] || both["secret"] == "" || both["both"] == both["volume"] || both["both"] == both["secret"] {
		t.Errorf("each checksum must cover just what its workload uses: %v", both)
	}
}

func TestTheChecksumFollowsTheFinalContentAlone(t *testing.T) {
	web := workloadWith("Deployment", "web", mount)
	sum := func(entries, input string) string {
		_, sums := checksums(t, entries, input+web, engine.Options{})
		return sums["web"]
	}
	usual := sum(setPort, configs)
	// A later release must give this too, or an upgrade of Inlay restarts every pod.
	if usual != "ee5503a5f6e8431f135a529f746e6e5ab77cf08a550fba0a70131bf42fd2d21f" {
		t.Errorf("the checksum is %s", usual)
	}
	if got := sum(setPort, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app, labels: {a: b}}\ndata:\n  b: 'x'\n  a.yaml: |\n    port: 7\n"); got != usual {
		t.Errorf("another layout and another old value give %s", got)
	}
	if got := sum(setPort+"- {target: {kind: ConfigMap}, options: {restart: false}, set: {data.b: z}}\n", configs); got == usual || got == "" {
		t.Errorf("a later change gives %q", got)
	}
	for name, entries := range map[string]string{
		"no change":       strings.Replace(setPort, "2", "1", 1),
		"only a label":    "- {target: {kind: ConfigMap}, set: {metadata.labels.a: b}}\n",
		"restart is off":  strings.Replace(setPort, "set:", "options: {restart: false}, set:", 1),
		"another kind's":  setPassword,
		"a change undone": setPort + strings.Replace(setPort, "2", "1", 1),
	} {
		if got := sum(entries, configs); got != "" {
			t.Errorf("%s gives the checksum %s", name, got)
		}
	}
}

func TestRestartKeepsToItsNamespace(t *testing.T) {
	in := func(namespace, text string) string {
		return strings.ReplaceAll(text, "metadata: {name", "metadata: {namespace: "+namespace+", name")
	}
	input := in("a", configs+workloadWith("Deployment", "same", mount)) + in("b", workloadWith("Deployment", "other", mount)) + workloadWith("Deployment", "unsure", mount)
	// One without a namespace gets that of the ConfigMap when it is applied, as a rule.
	if _, sums := checksums(t, setPort, input, engine.Options{}); !slices.Equal(slices.Sorted(maps.Keys(sums)), []string{"same", "unsure"}) {
		t.Errorf("got %v", sums)
	}
	// But a ConfigMap of that name which has none either is the one that it uses.
	onlyInA := strings.Replace(setPort, "ConfigMap", "ConfigMap, namespace: a", 1)
	if _, sums := checksums(t, onlyInA, input+"---\n"+configs, engine.Options{}); !slices.Equal(slices.Sorted(maps.Keys(sums)), []string{"same"}) {
		t.Errorf("beside an unpatched ConfigMap: got %v", sums)
	}
}

func TestALaterConfigKeepsAnEarlierRestart(t *testing.T) {
	both := workloadWith("Deployment", "web", "volumes: [{configMap: {name: app}}, {secret: {secretName: app}}]")
	sum := func(port string) string {
		base, _ := checksums(t, strings.Replace(setPort, "2", port, 1), configs+both, engine.Options{})
		_, sums := checksums(t, setPassword, base.Files[0].Text(), engine.Options{})
		return sums["web"]
	}
	if sum("2") == sum("3") {
		t.Error("the overlay's checksum does not follow a change in its base")
	}
}

func TestRestartTellsOfAnImmutableObject(t *testing.T) {
	immutable := strings.Replace(configs, "kind: ConfigMap,", "kind: ConfigMap, immutable: true,", 1)
	report, _ := checksums(t, setPort, immutable+workloadWith("Deployment", "a", mount)+workloadWith("Deployment", "b", mount), engine.Options{})
	const want = "inlay.yaml:5: ConfigMap app\n  it is immutable, so a cluster that has it refuses the change, and its users restart with the old content\n" +
		"  give it a new name, or delete it before you apply this"
	if got := report.Warnings.Error(); got != want {
		t.Errorf("got the warnings\n%s", got)
	}
}

func TestRestartLeavesAHashedNameToKustomize(t *testing.T) {
	hashed := strings.Replace(configs, "{name: app}", "{name: app, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}", 1)
	if _, sums := checksums(t, setPort, hashed+workloadWith("Deployment", "web", mount), engine.Options{}); len(sums) > 0 {
		t.Errorf("got %v", sums)
	}
}

func TestRestartIsIdempotentAndAChange(t *testing.T) {
	options := engine.Options{InPlace: true, Changes: true, CheckIdempotent: true}
	first, _ := checksums(t, setPort, configs+workloadWith("Deployment", "web", mount), options)
	if len(first.Changes) != 2 || !slices.Equal(first.Changes[1].Entries, []string{"inlay.yaml:5"}) || len(first.NotIdempotent)+len(first.FailsAgain) > 0 {
		t.Errorf("got %+v", first)
	}
	if second, _ := checksums(t, setPort, first.Files[0].Text(), options); second.Files[0].Changed() {
		t.Errorf("a second run gives\n%s", second.Files[0].Text())
	}
}
