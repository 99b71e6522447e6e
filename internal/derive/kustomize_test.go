package derive

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// kustomize decodes a config and encodes it again, and hands over a generated
// ConfigMap without its hash. Neither may change what a derived config does.
func TestUnderKustomize(t *testing.T) {
	kustomize := hosttest.Require(t, "kustomize")
	const old = "a: 1\nb: 1\nc: 1\nd: 1\n"
	generated := func(text string) string {
		return strings.Replace(holding("ConfigMap", "a.yaml", text), "{name: a}", "{name: a-5g8h2k4m7t}", 1)
	}
	for _, want := range []string{
		"a: 1.10\nb: 0644\nc: no\nd: null\n",
		"a: \"no\"\nb: \"22:22\"\nc: \"1e3\"\nd: \"2020-01-02\"\n",
		"a: \"1.10\"\nb: \"0644\"\nc: \"true\"\nd: \"{{ x }}\"\n",
	} {
		config := checkRoundTrip(t, generated(old), generated(want), Options{Expect: true})
		function := "  name: fork\n  annotations:\n    config.kubernetes.io/function: |\n      exec: {path: " + hosttest.Build(t, ".") + "}\n"
		dir := t.TempDir()
		for name, text := range map[string]string{
			"kustomization.yaml": "configMapGenerator:\n- {name: a, files: [a.yaml]}\ntransformers: [inlay.yaml]\n",
			"a.yaml":             old,
			"inlay.yaml":         strings.Replace(config, "  name: fork\n", function, 1),
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		out, err := exec.Command(kustomize, "build", "--enable-alpha-plugins", "--enable-exec", dir).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		built, err := sideOf(t, "built", string(out)).Resources[0].Open()
		if got := built.Get("data", "a.yaml").Text(); err != nil || got != want {
			t.Errorf("got %q, %v, want %q from\n%s", got, err, want, config)
		}
	}
}
