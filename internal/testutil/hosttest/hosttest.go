// Package hosttest gives tests what lies outside them: the programs that host
// Inlay, Inlay's own binaries, and a corpus of other people's files.
package hosttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// serverFolders are where Debian keeps servers, which are not on a user's PATH.
// The Makefile looks there too, for its list of what is skipped.
var serverFolders = []string{"/usr/sbin", "/usr/lib/postgresql/*/bin"}

// Require returns the path of a program on PATH or in one of Debian's folders for
// servers. "helm" is Helm 4 and "helm3" is Helm 3. If it is missing the test is
// skipped, or with INLAY_REQUIRE_HOSTS=1 fails. kpt is never required, since CI
// cannot install it.
func Require(tb testing.TB, program string) string {
	tb.Helper()
	if path := find(program); path != "" {
		return path
	}
	if os.Getenv("INLAY_REQUIRE_HOSTS") == "1" && program != "kpt" {
		tb.Fatalf("%s is not on PATH, and INLAY_REQUIRE_HOSTS=1 requires it", program)
	}
	tb.Skipf("skipped: %s is not on PATH", program)
	return ""
}

func find(program string) string {
	switch program {
	case "helm":
		return findHelm("v4.")
	case "helm3":
		return findHelm("v3.")
	}
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	for _, folder := range serverFolders {
		if paths, _ := filepath.Glob(filepath.Join(folder, program)); len(paths) > 0 {
			return paths[len(paths)-1]
		}
	}
	return ""
}

// findHelm asks for the version, since either Helm may be called helm.
func findHelm(major string) string {
	for _, name := range []string{"helm", "helm3"} {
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
