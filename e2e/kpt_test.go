package e2e

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const evalConfig = `apiVersion: v1
kind: ConfigMap
metadata: {name: function-input}
data:
  kind: OpenTelemetryCollector
  set: 'spec.config.exporters.debug.verbosity: detailed'
`

// exchange does as kpt does, with the kyaml parts that kpt is built from: it
// sends the package with its Kptfile and our config as items, and writes what
// comes back over the files. It returns the results, a line each.
func exchange(s *shell, config string) (results string, failure error) {
	s.t.Helper()
	files := &kio.LocalPackageReadWriter{
		PackagePath: s.dir, MatchFilesGlob: []string{"*.yaml", "Kptfile"}, PreserveSeqIndent: true,
		SetAnnotations: map[string]string{"internal.config.kubernetes.io/package-path": s.dir},
	}
	functionConfig := yaml.MustParse(config)
	function := &runtimeutil.FunctionFilter{FunctionConfig: functionConfig, GlobalScope: true}
	function.Run = func(in io.Reader, out io.Writer) error {
		list, err := io.ReadAll(in)
		check(s.t, err)
		caller := s.in("work")
		caller.write("list", string(list))
		r := caller.try("inlay < list")
		if _, err = io.WriteString(out, strings.ReplaceAll(r.stdout, "$ROOT", s.root)); r.code != 0 {
			return fmt.Errorf("exit %d", r.code)
		}
		return err
	}
	failure = kio.Pipeline{Inputs: []kio.Reader{files}, Filters: []kio.Filter{function}, Outputs: []kio.Writer{files}}.Execute()
	var all framework.Results
	if function.Results != nil {
		check(s.t, function.Results.YNode().Decode(&all))
	}
	for _, r := range all {
		results += fmt.Sprintf("[%s] %s %s: %s\n", r.Severity, r.ResourceRef.Name, r.File.Path, r.Message)
	}
	return results, failure
}

func render(s *shell, config string) (results string) {
	s.t.Helper()
	results, err := exchange(s, config)
	check(s.t, err)
	return results
}

// checkKptExample takes the two steps of the example's README, each twice.
func checkKptExample(t *testing.T, s *shell, render, eval func()) {
	t.Helper()
	config := s.read("inlay.yaml")
	rendered := edited(t, s.read("collector.yaml"), "the log\n", "the log\n      otlp:\n        endpoint: tempo:4317\n", "[debug]", "[debug, otlp]")
	for range 2 {
		render()
		equal(t, s.read("collector.yaml"), rendered)
	}
	for range 2 {
		eval()
		equal(t, s.read("collector.yaml"), edited(t, rendered, "debug: {}", "debug: {verbosity: detailed}"))
	}
	equal(t, s.read("inlay.yaml"), config)
}

func TestKptExample(t *testing.T) {
	s := newShell(t, "kpt", "git").in("examples/kpt")
	checkKptExample(t, s,
		func() { s.run(s.documented("kpt fn render --allow-exec")) },
		func() {
			s.run(s.documented("kpt fn eval --exec inlay -- kind=OpenTelemetryCollector 'set=spec.config.exporters.debug.verbosity: detailed'"))
		})
}

func TestKptExchange(t *testing.T) {
	s := newShell(t).in("examples/kpt")
	checkKptExample(t, s,
		func() { equal(t, render(s, s.read("inlay.yaml")), "") },
		func() { equal(t, render(s, evalConfig), "") })
}

func TestKptfileAndConfigAreNoTargets(t *testing.T) {
	for name, config := range map[string]string{
		"Inlay":     pluginConfig + "patches:\n- target: {kind: .*}\n  set: {metadata.namespace: prod}\n",
		"ConfigMap": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: test\ndata:\n  kind: .*\n  set: 'metadata.namespace: prod'\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t).in("examples/kpt")
			s.write("inlay.yaml", config)
			kptfile, collector := s.read("Kptfile"), s.read("collector.yaml")
			equal(t, render(s, config), "")
			equal(t, s.read("collector.yaml"), edited(t, collector, "name: traces\n", "name: traces\n  namespace: prod\n"))
			equal(t, s.read("Kptfile"), kptfile)
			equal(t, s.read("inlay.yaml"), config)
		})
	}
}

func TestKptGetsCommentsAnchorsAndSpellingsBack(t *testing.T) {
	const resource = `# Above.
apiVersion: example.com/v1
kind: App
metadata:
  name: app # beside
  labels: &labels
    tier: web
spec:
  selector: *labels
  # Between.
  mode: 0644
  version: 1.9 # kept
  ports:
    - 80
`
	s := newShell(t).in("examples/kpt")
	s.write("app.yaml", resource)
	equal(t, render(s, pluginConfig+"patches:\n- target: {kind: App}\n  set: {spec.version: 1.10}\n"), "")
	equal(t, s.read("app.yaml"), edited(t, resource, "1.9", "1.10"))
}

func TestKptAndAnEntryThatDoesNotSettle(t *testing.T) {
	const appending = "into: spec.config\n  patch: '[{op: add, path: /service/pipelines/traces/exporters/-, value: otlp}]'\n"
	const message = `: OpenTelemetryCollector traces
  the entry does not settle: a second run would change the result again
  to add an item only once, use a strategic patch with mergeKeys
`
	s := newShell(t).in("examples/kpt")
	before := s.read("collector.yaml")
	results, failure := exchange(s, pluginConfig+"patches:\n- target: {kind: OpenTelemetryCollector}\n  "+appending)
	equal(t, fmt.Sprint(failure), "exit 1")
	equal(t, results, "[error] traces collector.yaml: Inlay test, entry 1"+message)
	equal(t, s.read("collector.yaml"), before)

	// kpt fn eval runs once.
	once, _, _ := strings.Cut(evalConfig, "set: ")
	equal(t, render(s, once+appending), "[warning] traces collector.yaml: ConfigMap function-input"+message)
	equal(t, s.read("collector.yaml"), edited(t, before, "[debug", "[debug, otlp"))
}

func TestKptGetsAnErrorAsAResult(t *testing.T) {
	s := newShell(t).in("examples/kpt")
	before := s.read("collector.yaml")
	results, failure := exchange(s, edited(t, evalConfig, ".exporters.", ".exporter."))
	equal(t, fmt.Sprint(failure), "exit 1")
	equal(t, results, `[error] traces collector.yaml: ConfigMap function-input: OpenTelemetryCollector traces: spec.config
  there is no key exporter
  did you mean exporters? The others are: receivers, service
`)
	equal(t, s.read("collector.yaml"), before)
}

func TestKptPrintsOurResults(t *testing.T) {
	s := newShell(t, "kpt", "git").in("examples/kpt")
	const entry = "patches:\n- target: {kind: .*}\n  into: spec.config\n  patch: '[{op: add, path: /service/pipelines/traces/exporters/-, value: otlp}]'\n"
	s.write("inlay.yaml", pluginConfig+entry)
	before := s.read("collector.yaml")
	contains(t, s.failure("kpt fn render --allow-exec"), "the entry does not settle")

	s.write("inlay.yaml", pluginConfig+edited(t, entry, "/traces/", "/trace/"))
	contains(t, s.failure("kpt fn render --allow-exec"), "did you mean traces?")
	equal(t, s.read("collector.yaml"), before)
}
