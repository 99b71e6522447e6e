package e2e

import (
	"runtime"
	"strings"
	"testing"
)

const (
	helm4Template = "helm template demo ./chart --post-renderer inlay --post-renderer-args --config=inlay.yaml"
	helm3Template = "helm template demo ./chart --post-renderer inlay --post-renderer-args patch --post-renderer-args --config=inlay.yaml"
)

func TestHelm4PatchesHooksToo(t *testing.T) {
	s := newShell(t, "helm").in("examples/helm")
	s = s.with("HOME=" + s.root + "/a home with spaces")
	s.run(s.documented("inlay install helm"))
	got := s.run(s.documented(helm4Template))
	// Helm lays out what a post-renderer returns, even if that changes nothing.
	s.write("inlay.yaml", pluginConfig+"patches: []\n")
	equal(t, got, edited(t, s.run(helm4Template), "timeout: 5s", "timeout: 30s", `"batchSize": 100`, `"batchSize": 5000`))
}

func TestHelm3LeavesHooksAlone(t *testing.T) {
	s := newShell(t, "helm3").in("examples/helm")
	got := s.run(s.documented(helm3Template))
	contains(t, got, `"batchSize": 100`)
	equal(t, got, edited(t, s.run("helm template demo ./chart"), "timeout: 5s", "timeout: 30s"))
}

// eachPostRenderer runs a test in the Helm example, with the command that renders it through Inlay.
func eachPostRenderer(t *testing.T, test func(t *testing.T, s *shell, command string)) {
	t.Helper()
	for host, command := range map[string]string{"helm": helm4Template, "helm3": helm3Template} {
		t.Run(host, func(t *testing.T) {
			s := newShell(t, host).in("examples/helm")
			if host == "helm" {
				s.run("inlay install helm")
			}
			test(t, s, command)
		})
	}
}

// needsProc skips a test of a message that the host discards.
func needsProc(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only on Linux does a message get past this host without a terminal")
	}
}

// checkStderr checks that a message shows once, in a pipe and at the end of a log,
// and that the log's earlier lines and the host's own words stay.
func checkStderr(t *testing.T, s *shell, command, message, hostWords string) {
	t.Helper()
	needsProc(t)
	piped := s.try(command)
	logged := s.try("echo earlier >log; " + command + " 2>>log")
	if want := (result{stdout: piped.stdout, code: piped.code}); logged != want {
		t.Errorf("got %+v, want %+v", logged, want)
	}
	equal(t, s.run("cat log"), "earlier\n"+piped.stderr)
	if strings.Count(piped.stderr, message) != 1 || !strings.Contains(piped.stderr, hostWords) {
		t.Errorf("got:\n%s\nwant %q and, once:\n%s", piped.stderr, hostWords, message)
	}
}

func TestHelmShowsAnErrorAndRendersNothing(t *testing.T) {
	const message = `inlay.yaml:6: ConfigMap default/demo-config: data.[shop.yaml]
  there is no key servers
  did you mean server? The others are: banner
`
	eachPostRenderer(t, func(t *testing.T, s *shell, command string) {
		t.Helper()
		s.write("inlay.yaml", pluginConfig+"patches:\n- target: {name: demo-config}\n  set: {'data.[shop.yaml].servers.timeout': 30s}\n")
		s.failure(command)
		checkStderr(t, s, command, message, "Error: error while running post render")
	})
}

func TestHelmWithAKustomizePostRenderer(t *testing.T) {
	for host, command := range map[string]string{
		"helm":  "HELM_PLUGINS=$PWD helm template demo ../helm/chart --post-renderer kustomize",
		"helm3": "helm template demo ../helm/chart --post-renderer renderer/render.sh",
	} {
		t.Run(host, func(t *testing.T) {
			s := newShell(t, host, "kustomize").in("examples/helm-kustomize")
			s.run(s.documented("inlay install kustomize"))
			got := s.run(s.documented(command))
			contains(t, got, "  labels:\n    team: shop\n")
			s.write("renderer/inlay.yaml", pluginConfig+"patches: []\n")
			equal(t, got, edited(t, s.run(command), "timeout: 5s", "timeout: 30s"))
			equal(t, s.in("tmp").files(), "")
		})
	}
}

func TestHelmAndTheCRDsFolder(t *testing.T) {
	eachPostRenderer(t, func(t *testing.T, s *shell, command string) {
		t.Helper()
		s.write("chart/crds/gate.yaml", "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: gates.example.com\n")
		s.write("inlay.yaml", pluginConfig+"patches:\n- target: {kind: CustomResourceDefinition}\n  set: {metadata.labels.team: shop}\n")
		s.failure(command)
		if command == helm3Template {
			contains(t, s.run(command+" --include-crds"), "team: shop")
		} else {
			s.failure(command + " --include-crds")
		}
		contains(t, s.run("helm show crds ./chart | inlay patch -c inlay.yaml"), "team: shop")
	})
}
