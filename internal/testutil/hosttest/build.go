package hosttest

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/inlay-krm/inlay"

// A test may change its folder or its HOME before it builds, and the go
// command would then lose the module or its caches.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
	goPath, _   = exec.LookPath("go")
)

var built = struct {
	sync.Mutex
	paths map[string]string
}{paths: map[string]string{}}

// Root returns the folder of this module.
func Root(tb testing.TB) string {
	tb.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatalf("no go.mod in or above %s", startDir)
	return ""
}

// Build compiles a main package of this module, such as "." or
// "./cmd/kubectl-inlay", once for all tests. It returns the path of the binary,
// which has its usual name and a folder to itself.
func Build(tb testing.TB, pkg string) string {
	tb.Helper()
	return BuildWith(tb, pkg)
}

// BuildWith is Build with more environment for the go command, such as CGO_ENABLED=0.
func BuildWith(tb testing.TB, pkg string, env ...string) string {
	tb.Helper()
	built.Lock()
	defer built.Unlock()
	key := strings.Join(append([]string{pkg}, env...), "\n")
	if binary, ok := built.paths[key]; ok {
		return binary
	}
	dir, lasting := buildDir(tb)
	binary := filepath.Join(dir, path.Base(path.Join(module, pkg)))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command(goPath, "build", "-ldflags=-s -w", "-o", binary, pkg)
	cmd.Dir, cmd.Env = Root(tb), slices.Concat(startEnv, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("go build %s: %v\n%s", pkg, err, out)
	}
	if lasting {
		built.paths[key] = binary
	}
	return binary
}

// buildDir returns a new folder, and whether it outlives the test. One beside
// the test binary does, and go test removes it with the rest of its work.
func buildDir(tb testing.TB) (dir string, lasting bool) {
	tb.Helper()
	self, err := os.Executable()
	if err != nil || !strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(self))), "go-build") {
		return tb.TempDir(), false
	}
	if dir, err = os.MkdirTemp(filepath.Dir(self), "built"); err != nil { //nolint:usetesting // It must outlive the test.
		tb.Fatal(err)
	}
	return dir, true
}
