package e2e

import (
	"strings"
	"testing"
)

const (
	execBuild    = "kustomize build --enable-alpha-plugins --enable-exec ."
	pluginBuild  = "kustomize build --enable-alpha-plugins ."
	kubectlBuild = "kubectl kustomize --enable-alpha-plugins ."

	pluginConfig = "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata:\n  name: test\n"
	execConfig   = pluginConfig + "  annotations:\n    config.kubernetes.io/function: 'exec: {path: inlay}'\n"
)

// editBase changes a file of the first example's base, as a fork of it would.
// To build the fork is then to get what a patch must give, hashes and all.
func editBase(s *shell, name string, pairs ...string) {
	s.t.Helper()
	base := s.in("examples/kustomize/base")
	base.write(name, edited(s.t, base.read(name), pairs...))
}

func forkFirstExample(s *shell) {
	s.t.Helper()
	editBase(s, "prometheus.yml", ": 1m", ": 30s", ":9100']\n", ":9100']\n    sample_limit: 5000\n")
	editBase(s, "alertmanager.yaml", "receiver: 'nobody'", "receiver: 'on-call'", "name: 'nobody'\n", `name: 'nobody'
  - name: 'on-call'
    webhook_configs:
      - url: 'http://pager.example/alerts'
`)
}

func TestKustomizeExample(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/kustomize")
	s.run(s.documented("inlay install kustomize"))
	got := s.run(s.documented(pluginBuild))
	forkFirstExample(s)
	equal(t, got, s.run("kustomize build base"))
}

func TestDemo(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/kustomize")
	var changed string
	for line := range strings.Lines(s.run(s.documented("sh demo.sh"))) {
		if strings.ContainsAny(line[:1], "#+-") {
			changed += line
		}
	}
	equal(t, changed, `# prometheus.yml, in the ConfigMap
-  scrape_interval: 1m  # for every job
+  scrape_interval: 30s  # for every job
+    sample_limit: 5000
# alertmanager.yaml, in the base64 of the Secret
-  receiver: 'nobody'  # for alerts that fit no other route
+  receiver: 'on-call'  # for alerts that fit no other route
+  - name: 'on-call'
+    webhook_configs:
+      - url: 'http://pager.example/alerts'
# The hashes follow, so the pods restart
-    name: monitoring-prometheus-5fhfbt5c89
+    name: monitoring-prometheus-d9htg99cgf
-    secretName: monitoring-alertmanager-gmk7kct5m9
+    secretName: monitoring-alertmanager-8b92ctc296
`)
	equal(t, s.in("tmp").files()+s.in("home").files(), "")
}

// The manual warns of this. Should kustomize come to report it, the warning can go.
func TestKustomizeSkipsAFunctionInSilence(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/kustomize")
	s.write("inlay.yaml", execConfig+"patches: [{target: {kind: Deployment}, set: {spec.replicas: 2}}]\n")
	want := result{stdout: s.run("kustomize build base")}
	if got := s.try(pluginBuild); got != want {
		t.Errorf("got %+v, want the base unpatched", got)
	}
}

// eachRoute runs a test with Inlay as kustomize's function, and as kubectl's
// plugin. Its build returns the command that applies entries to the first example.
func eachRoute(t *testing.T, test func(t *testing.T, s *shell, build func(entries string) string)) {
	t.Helper()
	for _, route := range []struct{ host, config, command string }{
		{"kustomize", execConfig, execBuild},
		{"kubectl", pluginConfig, kubectlBuild},
	} {
		t.Run(route.host, func(t *testing.T) {
			s := newShell(t, route.host).in("examples/kustomize")
			if route.host == "kubectl" {
				s.run("inlay install kustomize")
			}
			test(t, s, func(entries string) string {
				s.write("inlay.yaml", route.config+"patches:\n"+entries)
				return route.command
			})
		})
	}
}

func TestReferencesFollowARename(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		got := s.run(build(`- target: {kind: ConfigMap, name: prometheus}
  options: {allowNameChange: true}
  set: {metadata.name: monitoring-metrics}
`))
		editBase(s, "kustomization.yaml", "name: prometheus", "name: metrics")
		editBase(s, "deployment.yaml", "configMap: {name: prometheus}", "configMap: {name: metrics}")
		equal(t, got, s.run(build("")))
	})
}

func TestKustomizeNamesMatchBeforeAndAfterThePrefix(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		got := s.run(build(`- target: {name: server}
  set: {spec.replicas: 2}
- target: {name: monitoring-server}
  set: {spec.paused: true}
`))
		editBase(s, "deployment.yaml", "\nspec:\n", "\nspec:\n  replicas: 2\n  paused: true\n")
		equal(t, got, s.run(build("")))
	})
}

func TestKustomizeKeepsItsAnnotationsWhenOursAreReplaced(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		s.write("patches/owner.yaml", "- {op: add, path: /metadata/annotations, value: {owner: ops}}\n")
		got := s.run(build("- target: {kind: ConfigMap}\n  path: patches/owner.yaml\n"))
		editBase(s, "kustomization.yaml", "[prometheus.yml]\n", "[prometheus.yml]\n  options: {annotations: {owner: ops}}\n")
		equal(t, got, s.run(build("")))
	})
}

func TestKustomizeDropsADeletedResource(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		got := s.run(build("- target: {kind: Deployment}\n  patch: '$patch: delete'\n"))
		editBase(s, "kustomization.yaml", "resources:\n- deployment.yaml\n", "")
		equal(t, got, s.run(build("")))
	})
}

func TestKustomizeShowsAnErrorAndBuildsNothing(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		message := s.failure(build(`- target: {kind: Secret}
  set: {'data.[alertmanager.yaml].rout.receiver': hunter2}
`))
		// Some builds of kubectl indent the lines of an error.
		contains(t, strings.ReplaceAll(message, "\n\t", "\n"), `Inlay test, entry 1: Secret monitoring-alertmanager: data.[alertmanager.yaml]
  there is no key rout
  did you mean route? The others are: receivers
`)
		if strings.Contains(message, "hunter2") {
			t.Errorf("the message shows a value of the Secret:\n%s", message)
		}
	})
}

func TestKubectlExample(t *testing.T) {
	s := newShell(t, "kubectl").in("examples/kustomize")
	contains(t, s.failure(kubectlBuild), "unable to find plugin root")
	s.run(s.documented("inlay install kustomize"))
	got := s.run(s.documented(kubectlBuild))
	forkFirstExample(s)
	equal(t, got, s.run("kubectl kustomize base"))
}

// The manual recommends the plugin for this reason.
func TestKustomizeNeverSkipsThePlugin(t *testing.T) {
	s := newShell(t, "kustomize").in("examples/kustomize")
	contains(t, s.failure(pluginBuild), "unable to find plugin root")
	s.run("inlay install kustomize")
	contains(t, s.failure("kustomize build ."), "external plugins disabled")
	contains(t, s.run(pluginBuild), "scrape_interval: 30s")
}

func TestKustomizeGivesParameters(t *testing.T) {
	const body = `params: {interval: 10s}
patches:
- target: {kind: ConfigMap, name: prometheus}
  into: data.[prometheus.yml]
  template: true
  set:
    global.scrape_interval: '{{ .interval }}'
    scrape_configs.[job_name=node].job_name: '{{ .job }}'
`
	for name, head := range map[string]string{
		"exec.args":    edited(t, execConfig, "path: inlay", "path: inlay, args: [--params, prod.yaml, --param, interval=15s]"),
		"argsOneLiner": pluginConfig + "argsOneLiner: --params prod.yaml --param interval=15s\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, "kustomize").in("examples/kustomize")
			if name == "argsOneLiner" {
				s.run("inlay install kustomize")
			}
			s.write("prod.yaml", "interval: 20s\njob: host\n")
			s.write("inlay.yaml", head+body)
			got := s.run(execBuild)
			editBase(s, "prometheus.yml", ": 1m", ": 15s", "job_name: node", "job_name: host")
			equal(t, got, s.run("kustomize build base"))
		})
	}
}

// kustomize runs Inlay in the overlay's folder, and does not say where the config lies.
func TestKustomizeWithAConfigThatOverlaysShare(t *testing.T) {
	eachRoute(t, func(t *testing.T, s *shell, build func(string) string) {
		t.Helper()
		const entry = "- target: {kind: Deployment}\n"
		s.write("shared/kustomization.yaml", "resources: [inlay.yaml]\n")
		s.write("shared/replicas.yaml", "spec: {replicas: 3}\n")
		s.write("prod/kustomization.yaml", "resources: [../base]\ntransformers: [../shared]\n")
		const inOverlay = "cp inlay.yaml shared; cd prod; "

		containsLines(t, s.failure(inOverlay+build(entry+"  path: replicas.yaml\n")), `Inlay test, entry 1
  the path replicas.yaml names no file in the folder $ROOT/examples/kustomize/prod
  kustomize runs a function in the folder of the kustomization that lists it, and not in the config's
  a config that several overlays share should hold its patches in patch
`)
		contains(t, s.run(inOverlay+build(entry+"  patch: 'spec: {replicas: 3}'\n")), "\n  replicas: 3\n")
	})
}

// After a ---, kubectl reads YAML, which lacks two of JSON's escapes.
func TestKubectlReadsSeveralPatchedJSONFiles(t *testing.T) {
	s := newShell(t, "kubectl")
	s.write("a.json", jsonMap("one")+"\n"+jsonMap("two"))
	s.write("b.json", jsonMap(`http:\/\/\ud83d\ude00`))
	got := s.run("inlay patch --target ConfigMap --set data.b=new a.json b.json | kubectl label --local -f - a=b -o 'jsonpath={.data.a} '")
	equal(t, got, "one two http://\U0001F600 ")
}
