package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// host is a way to run Inlay. In a shell's folder, the manifests are in
// upstream/templates/all.yaml and the config is in inlay.yaml.
type host struct {
	name     string
	programs []string
	// head is the start of the config, and setup runs once.
	head, setup string
	// command prints the patched manifests.
	command string
}

const upstream = "upstream/templates/all.yaml"

var everyHost = []host{
	{name: "patch", head: pluginConfig, command: "inlay patch -c inlay.yaml " + upstream},
	{name: "kustomize", programs: []string{"kustomize"}, head: pluginConfig, setup: "inlay install kustomize", command: pluginBuild},
	{name: "exec function", programs: []string{"kustomize"}, head: execConfig, command: execBuild},
	{name: "kubectl", programs: []string{"kubectl"}, head: pluginConfig, setup: "inlay install kustomize", command: kubectlBuild},
	{
		name: "kpt", programs: []string{"kpt", "git"}, head: pluginConfig,
		command: "kpt fn eval upstream/templates --exec inlay --fn-config inlay.yaml --output unwrap",
	},
	{
		name: "helm", programs: []string{"helm"}, head: pluginConfig, setup: "inlay install helm",
		command: strings.Replace(helm4Template, "./chart", "./upstream", 1),
	},
	{name: "helm3", programs: []string{"helm3"}, head: pluginConfig, command: strings.Replace(helm3Template, "./chart", "./upstream", 1)},
	{
		name: "argocd", head: pluginConfig, setup: "rm kustomization.yaml",
		command: `ARGOCD_APP_PARAMETERS='[{"name": "configs", "array": ["inlay.yaml"]}, {"name": "recurse", "string": "true"}]' inlay argocd`,
	},
	{name: "argocd with a kustomization", programs: []string{"kustomize"}, head: pluginConfig, command: "ARGOCD_APP_SOURCE_PATH=. inlay argocd"},
}

// project is a folder that one host can render.
type project struct {
	*shell
	host
}

// renders sets the manifests and the body of the config, and returns the command that renders them.
func (p project) renders(manifests, config string) string {
	p.t.Helper()
	p.write(upstream, manifests)
	p.write("inlay.yaml", p.head+config)
	return p.command
}

func eachHost(t *testing.T, test func(t *testing.T, p project)) {
	t.Helper()
	for _, h := range everyHost {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			if h.name == "helm" {
				needsProc(t)
			}
			s := newShell(t, h.programs...)
			s.write("upstream/Chart.yaml", "apiVersion: v2\nname: upstream\nversion: 1.0.0\n")
			s.write("kustomization.yaml", "resources: ["+upstream+"]\ntransformers: [inlay.yaml]\n")
			s.run(h.setup)
			test(t, project{s, h})
		})
	}
}

// The block string does not end the document, where Helm 4 would take its last newline.
const prometheus = `apiVersion: v1
kind: ConfigMap
data:
  prometheus.yml: |
    scrape_configs:
    - job_name: node
      honor_labels: true
metadata:
  name: prometheus
`

const limitSamples = `patches:
- target: {kind: ConfigMap, name: prometheus}
  into: data.[prometheus.yml]
  mergeKeys: {scrape_configs: job_name}
  patch: |
    scrape_configs:
    - {job_name: node, sample_limit: 5000}
`

const lenient = "options: {strict: false}\n"

// containsLines is for a message whose lines a host may indent or prefix.
func containsLines(t *testing.T, got, want string) {
	t.Helper()
	for line := range strings.Lines(want) {
		contains(t, got, strings.TrimSpace(line))
	}
}

func TestARenameStopsTheBuild(t *testing.T) {
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		contains(t, p.run(p.renders(prometheus, limitSamples)), "      honor_labels: true\n      sample_limit: 5000\n")

		renamed := edited(t, prometheus, ": node", ": nodes")
		containsLines(t, p.failure(p.renders(renamed, limitSamples)), `ConfigMap prometheus: data.[prometheus.yml].scrape_configs
  the patch has an item with job_name=node, and the list has none
  did you mean job_name=nodes?
  if the item is new, put $patch: add in it
`)
		// With strict off, the patch adds a job that scrapes nothing.
		contains(t, p.run(p.renders(renamed, lenient+limitSamples)), "    - job_name: node\n      sample_limit: 5000\n")
	})
}

// A pin notices that the key is gone, where the entry alone would make it again.
func TestAPinStopsTheBuildAfterARename(t *testing.T) {
	const entry = "patches:\n- target: {name: prometheus}\n  set: {'data.[prometheus.yml].scrape_configs.[job_name=node].honor_labels': false}\n"
	const pinned = entry + "  pin: {found: 1}\n"
	renamed := edited(t, prometheus, "honor_labels", "keep_labels")
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		contains(t, p.run(p.renders(prometheus, pinned)), "honor_labels: false\n")
		if p.name == "kpt" { // It runs in place, where a pin is not checked.
			contains(t, p.run(p.renders(renamed, pinned)), "honor_labels: false\n")
			return
		}
		containsLines(t, p.failure(p.renders(renamed, pinned)), "honor_labels\ninlay mend")
	})
}

// kustomize hands a config over with its keys sorted and its values respelled.
func TestAConfigKeepsItsSpellingAndOrder(t *testing.T) {
	const config = `patches:
- target: {name: prometheus}
  into: data.[prometheus.yml]
  set: {version: 1.10, mode: 0644, since: 2024-01-02, id: 12345678901234567890123}
`
	const want = "    version: 1.10\n    mode: 0644\n    since: 2024-01-02\n    id: 12345678901234567890123\n"
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		command := p.renders(prometheus, config)
		contains(t, p.run(command), want)
		if p.name != "kustomize" {
			return
		}
		p.write("shared/kustomization.yaml", "resources: [inlay.yaml]\n")
		p.write("shared/inlay.yaml", "\uFEFF"+strings.ReplaceAll("---\n"+p.head+config, "\n", "\r\n"))
		inline := "\n- |\n  " + strings.ReplaceAll(p.head+config, "\n", "\n  ")
		for _, transformers := range []string{inline, "[shared]"} {
			p.write("kustomization.yaml", "resources: ["+upstream+"]\ntransformers: "+transformers+"\n")
			contains(t, p.run(command), want)
		}
		// What a kustomization has changed in a config counts.
		p.write("shared/kustomization.yaml", "resources: [inlay.yaml]\npatches:\n"+entry("{kind: Inlay}", asOperations(t, "{op: add, path: /patches/0/set/version, value: 2}")))
		contains(t, p.run(command), "    version: 2\n")
	})
}

const server = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  template:
    spec:
      containers:
      - name: prometheus
        image: prometheus
      volumes:
      - name: config
        configMap:
          name: prometheus
`

const restart = "options: {restart: true}\n"

// checksum returns the value of the one annotation that restart has written.
func checksum(t *testing.T, output string) string {
	t.Helper()
	found := regexp.MustCompile(`\n        inlay\.fn/checksum: ["']?([^"'\s]+)`).FindAllStringSubmatch(output, -1)
	if len(found) != 1 {
		t.Fatalf("want one checksum on the pod template, got:\n%s", output)
	}
	return found[0][1]
}

func TestRestartGivesOneChecksumOnEveryRunAndHost(t *testing.T) {
	plain := project{newShell(t), everyHost[0]}
	want := checksum(t, plain.run(plain.renders(prometheus+server, restart+limitSamples)))
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		for range 2 {
			equal(t, checksum(t, p.run(p.renders(prometheus+server, restart+limitSamples))), want)
		}
		otherLimit := edited(t, limitSamples, "5000", "6000")
		if checksum(t, p.run(p.renders(prometheus+server, restart+otherLimit))) == want {
			t.Error("the checksum did not follow the patch")
		}
	})
}

// promising is a workload whose chart restarts it when its ConfigMap changes.
var promising = strings.Replace(server, "  template:\n", "  template:\n    metadata:\n      annotations:\n        checksum/config: abc\n", 1)

func TestAChartsPromiseOfARestartHolds(t *testing.T) {
	plain := project{newShell(t), everyHost[0]}
	want := checksum(t, plain.run(plain.renders(prometheus+server, restart+limitSamples)))
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		// Only one of the two workloads has the chart's annotation.
		both := prometheus + promising + edited(t, server, "name: server", "name: other")
		equal(t, checksum(t, p.run(p.renders(both, limitSamples))), want)
	})
}

func TestKptRendersARestartOnlyOnce(t *testing.T) {
	s := newShell(t, "kpt", "git").in("examples/kpt")
	s.write("collector.yaml", prometheus+promising)
	s.write("inlay.yaml", pluginConfig+limitSamples+"  pin: {added: 1}\n")
	s.run("kpt fn render --allow-exec")
	first := s.read("collector.yaml")
	checksum(t, first)
	s.run("kpt fn render --allow-exec")
	equal(t, s.read("collector.yaml"), first)
}

func TestAnOverlayKeepsItsBasesRestart(t *testing.T) {
	s := newShell(t, "kustomize")
	s.run("inlay install kustomize")
	s.write("base/all.yaml", prometheus+"---\n"+configMap("more", "old")+promising+"      - name: more\n        configMap: {name: more}\n")
	s.write("base/kustomization.yaml", "resources: [all.yaml]\ntransformers: [inlay.yaml]\n")
	s.write("prod/kustomization.yaml", overlay)
	seen := map[string]bool{}
	for _, values := range [][2]string{{"5000", "a"}, {"6000", "a"}, {"5000", "b"}} {
		s.write("base/inlay.yaml", pluginConfig+edited(t, limitSamples, "5000", values[0]))
		s.write("prod/inlay.yaml", pluginConfig+"patches: [{target: {name: more}, set: {data.a: "+values[1]+"}}]\n")
		sum := checksum(t, s.in("work/prod").run(pluginBuild))
		if seen[sum] {
			t.Errorf("the checksum did not follow the patches %v", values)
		}
		seen[sum] = true
	}
}

// During the build both workloads still name prometheus.
func TestRestartTellsTwoPrefixesApart(t *testing.T) {
	s := newShell(t, "kustomize")
	s.run("inlay install kustomize")
	for _, base := range []string{"a", "b"} {
		s.write(base+"/all.yaml", prometheus+promising)
		s.write(base+"/kustomization.yaml", "namePrefix: "+base+"-\nresources: [all.yaml]\n")
	}
	s.write("kustomization.yaml", "namePrefix: prod-\nresources: [a, b]\ntransformers: [inlay.yaml]\n")
	s.write("inlay.yaml", pluginConfig+edited(t, limitSamples, "name: prometheus", "name: prod-b-prometheus"))
	s.write("built.yaml", s.run(pluginBuild))
	checksum(t, s.read("built.yaml"))
	contains(t, s.run("inlay get --target Deployment/prod-b-server spec.template.metadata built.yaml"), "inlay.fn/checksum")
}

func TestRestartLeavesAGeneratedConfigMapToKustomize(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		entries := strings.TrimPrefix(limitSamples, "patches:\n")
		want := s.run(build(entries))
		equal(t, s.run(build(entries+restart)), want)

		// Without the hash in its name, nothing else would restart the pods.
		editBase(s, "kustomization.yaml", "[prometheus.yml]\n", "[prometheus.yml]\n  options: {disableNameSuffixHash: true}\n")
		checksum(t, s.run(build(entries+restart)))
	})
}

const gateway = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gates.example.com
spec:
  group: example.com
  names: {kind: Gate, plural: gates}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              listeners:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
---
apiVersion: example.com/v1
kind: Gate
metadata:
  name: main
spec:
  listeners:
  - port: 80
    protocol: HTTP
  - port: 443
    protocol: HTTPS
`

const useTLS = `patches:
- target: {kind: Gate}
  patch: |
    spec:
      listeners:
      - {port: 443, protocol: TLS}
`

func TestInferKeysReadsACRDInTheInput(t *testing.T) {
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		want := p.run(p.renders(edited(t, gateway, "HTTPS", "TLS"), "patches: []\n"))
		equal(t, p.run(p.renders(gateway, "options: {inferKeys: true}\n"+useTLS)), want)
	})
}

// With strict off and no inferKeys, the patch replaces the list, and port 80 goes.
func TestAWarningShows(t *testing.T) {
	const warning = `Gate main: spec.listeners
  this list has no key, so the patch replaces it and drops 2 of its 2 items
  it drops: port=80, port=443
  to merge it item by item, give its key in mergeKeys; port tells its items apart
`
	eachHost(t, func(t *testing.T, p project) {
		t.Helper()
		r := p.try(p.renders(gateway, lenient+useTLS))
		if r.code != 0 || !strings.Contains(r.stdout, "protocol: TLS") || strings.Contains(r.stdout, "warning") {
			t.Fatalf("want exit 0 and only the patched manifests, got %+v", r)
		}
		if p.name == "kpt" { // It prints the results in a form of its own.
			containsLines(t, r.stderr, "[warning]\n"+warning)
			return
		}
		if p.name != "helm3" { // It discards the stderr of a post-renderer that succeeds.
			checkStderr(t, p.shell, p.command, warning, "")
		}
	})
}

// settling has one entry of each sort that finds nothing to do the second time.
const settling = `patches:
- target: {kind: OpenTelemetryCollector}
  into: spec.config
  patch: 'receivers: {otlp: {protocols: {grpc: null, http: {$patch: add}}}}'
- target: {kind: OpenTelemetryCollector}
  into: spec.config
  type: diff
  patch: |
    @@
     exporters:
    -  debug: {}  # prints to the log
    +  debug: {}  # is quiet
- target: {kind: OpenTelemetryCollector}
  expect: {spec.mode: deployment}
  set: {spec.mode: daemonset}
- target: {kind: OpenTelemetryCollector}
  into: spec.config
  replace: {text: 'traces:', with: 'traces/all:'}
`

func TestASecondRunInPlacePasses(t *testing.T) {
	for name, c := range map[string]struct {
		programs []string
		command  string
	}{
		"kpt":      {[]string{"kpt", "git"}, "kpt fn render --allow-exec"},
		"patch -i": {nil, "inlay patch -i -c inlay.yaml collector.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, c.programs...).in("examples/kpt")
			s.write("inlay.yaml", pluginConfig+settling)
			want := edited(t, s.read("collector.yaml"),
				"grpc:", "http: {}", "prints to the log", "is quiet", "mode: deployment", "mode: daemonset", "traces:", "traces/all:")
			for range 2 {
				if messages := s.run(c.command + " 2>&1"); strings.Contains(messages, "warning") {
					t.Errorf("got a warning:\n%s", messages)
				}
				equal(t, s.read("collector.yaml"), want)
			}
			// A run that is not in place takes the same input for upstream's, which has drifted.
			s.failure("inlay patch -c inlay.yaml collector.yaml")
		})
	}
}
