// Package hosttest gives tests what lies outside them: the programs that host
// Inlay, Inlay's own binaries, and a corpus of other people's files.
package hosttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Require returns the path of a program on PATH. "helm" is Helm 4 and "helm3" is
// Helm 3. If it is missing the test is skipped, or with INLAY_REQUIRE_HOSTS=1
// fails. kpt and container engines are never required, since CI cannot install them.
func Require(tb testing.TB, program string) string {
	tb.Helper()
	if path := find(program); path != "" {
		return path
	}
	if os.Getenv("INLAY_REQUIRE_HOSTS") == "1" && !slices.Contains([]string{"kpt", "docker", "podman"}, program) {
		tb.Fatalf("%s is not on PATH, and INLAY_REQUIRE_HOSTS=1 requires it", program)
	}
	tb.Skipf("skipped: %s is not on PATH", program)
	return ""
}

func find(program string) string {
	major, isHelm := map[string]string{"helm": "v4.", "helm3": "v3."}[program]
	if !isHelm {
		path, _ := exec.LookPath(program)
		return path
	}
	for _, name := range []string{program, "helm"} { // Either version may go by that name.
		cmd := exec.Command(name, "version", "--short")
		cmd.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull)
		if out, err := cmd.Output(); err == nil && strings.HasPrefix(string(out), major) {
			return cmd.Path
		}
	}
	return ""
}

// Corpus returns the folder named in INLAY_CORPUS, which holds manifests/ and
// suites/. If it names none the test is skipped.
func Corpus(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("INLAY_CORPUS")
	if dir == "" {
		tb.Skip("skipped: INLAY_CORPUS names no folder of real manifests")
	}
	// Each test runs in its package's folder, which the user does not have in mind.
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(tb), dir)
	}
	if _, err := os.Stat(dir); err != nil {
		tb.Fatalf("INLAY_CORPUS: %v", err)
	}
	return dir
}
