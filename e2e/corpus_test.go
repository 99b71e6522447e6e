package e2e

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

func TestKustomizePatchesRealManifests(t *testing.T) {
	manifests := shell{dir: filepath.Join(hosttest.Corpus(t), "manifests")}
	for _, c := range []struct {
		file, name string
		field      []string
		entry      string
		edits      []string
	}{
		{
			"prometheus--server-configmap.yaml", "demo-prometheus-server", []string{"data", "prometheus.yml"}, `
  into: data.[prometheus.yml]
  mergeKeys: {scrape_configs: job_name}
  patch: |
    global: {scrape_interval: 30s}
    scrape_configs:
    - {job_name: kubernetes-nodes, sample_limit: 5000}`,
			[]string{
				"  scrape_interval: 1m\n", "  scrape_interval: 30s\n",
				"- job_name: kubernetes-nodes-cadvisor\n", "  sample_limit: 5000\n- job_name: kubernetes-nodes-cadvisor\n",
			},
		},
		{
			"kube-prometheus--alertmanager-secret-base64.yaml", "alertmanager-main", []string{"data", "alertmanager.yaml"}, `
  into: data.[alertmanager.yaml]
  patch: |
    - {op: add, path: /receivers/-, value: {name: pager}}
    - {op: replace, path: /route/repeat_interval, value: 4h}`,
			[]string{`- "name": "null"`, "- \"name\": \"null\"\n- \"name\": \"pager\"", `"12h"`, `"4h"`},
		},
		{
			"kube-prometheus--grafana-dashboards-list.yaml", "grafana-dashboard-nodes", []string{"data", "nodes.json"}, `
  into: data.[nodes.json]
  set: {refresh: 1m, timezone: utc}`,
			[]string{`"refresh": ""`, `"refresh": "1m"`, `"timezone": "browser"`, `"timezone": "utc"`},
		},
		{
			"kube-prometheus-stack--dashboard-minified.yaml", "demo-kube-prometheus-stack-k8s-resources-cluster",
			[]string{"data", "k8s-resources-cluster.json"}, `
  set: {'data.[*.json].timezone': browser}`,
			[]string{`"timezone": "utc"`, `"timezone": "browser"`},
		},
		{
			"opentelemetry-operator--collector-prometheus.yaml", "labeldrop", []string{"spec", "config"}, `
  into: spec.config
  mergeKeys: {service.pipelines.traces.receivers: ., receivers.prometheus.config.scrape_configs: job_name}
  patch: |
    receivers:
      prometheus:
        config:
          scrape_configs: [{job_name: otel-collector, scrape_interval: 1m}]
    service:
      pipelines:
        traces: {receivers: [otlp]}`,
			[]string{"scrape_interval: 10s", "scrape_interval: 1m", "[jaeger]", "[jaeger, otlp]"},
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			s := newShell(t, "kustomize")
			manifests.t = t
			s.write("upstream.yaml", manifests.read(c.file))
			s.write("kustomization.yaml", "resources: [upstream.yaml]\n")
			before, restBefore := takeString(t, s.run("kustomize build ."), c.name, c.field)

			s.write("kustomization.yaml", "resources: [upstream.yaml]\ntransformers: [inlay.yaml]\n")
			s.write("inlay.yaml", execConfig+"patches:\n- target: {name: "+c.name+"}"+c.entry+"\n")
			after, restAfter := takeString(t, s.run(execBuild), c.name, c.field)
			equal(t, after, edited(t, before, c.edits...))
			equal(t, restAfter, restBefore)
		})
	}
}

// takeString returns one string of a stream, decoded, and the stream without it.
func takeString(t *testing.T, stream, name string, field []string) (value, rest string) {
	t.Helper()
	resources, err := kio.FromBytes([]byte(stream))
	check(t, err)
	resource := resources[slices.IndexFunc(resources, func(r *yaml.RNode) bool { return r.GetName() == name })]
	node, err := resource.Pipe(yaml.Lookup(field[0]), yaml.Clear(field[1]))
	check(t, err)
	if value = node.YNode().Value; resource.GetKind() == "Secret" {
		decoded, err := base64.StdEncoding.DecodeString(value)
		check(t, err)
		value = string(decoded)
	}
	rest, err = kio.StringAll(resources)
	check(t, err)
	return value, rest
}
