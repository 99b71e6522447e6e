// Package release tests what `make dist` ships.
package release

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// copySource copies what a release is made from, so that the test leaves the checkout's dist/ alone.
func copySource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	run(t, hosttest.Root(t), nil, "cp", "-R", "Makefile", ".goreleaser.yaml", "LICENSE", "go.mod", "go.sum", "main.go",
		"cmd", "embedded", "examples", "internal", "transformer", dir)
	return dir
}

// Only this machine's platform is built, since the others take minutes and cannot run here.
func TestInstallFromTheArchive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the test needs a POSIX shell")
	}
	hosttest.Require(t, "goreleaser")
	hosttest.Require(t, "kustomize")
	source := copySource(t)
	run(t, source, nil, hosttest.Require(t, "make"), "dist", "VERSION=v1.2.3", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)

	name := "inlay_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	archive := filepath.Join(source, "dist", name+".tar.gz")
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(t, archive)), name)
	if got := string(read(t, filepath.Join(source, "dist", "checksums.txt"))); got != want {
		t.Errorf("checksums.txt is:\n%swant:\n%s", got, want)
	}

	home := t.TempDir()
	run(t, home, nil, "tar", "-xzf", archive)
	installed := filepath.Join(home, name)
	env := []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "PATH=" + installed + ":" + os.Getenv("PATH")}
	got := run(t, installed, env, "sh", "-c", "ls; inlay version; kubectl-inlay version")
	if want := "inlay v1.2.3\nkubectl-inlay v1.2.3\n"; !strings.HasSuffix(got, want) || !strings.Contains(got, "LICENSE\n") {
		t.Errorf("the archive's files and versions are:\n%swant a LICENSE and:\n%s", got, want)
	}

	got = run(t, installed, env, "sh", "examples/kustomize/demo.sh")
	if want := "-  scrape_interval: 1m  # for every job\n+  scrape_interval: 30s  # for every job\n"; !strings.Contains(got, want) {
		t.Errorf("the demo prints:\n%swant it to hold:\n%s", got, want)
	}
}
