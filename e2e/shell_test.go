// Package e2e runs the built binary under the real programs that host it.
package e2e

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// nowhere is a kubeconfig with which no host can reach a cluster.
const nowhere = `apiVersion: v1
kind: Config
clusters: [{name: none, cluster: {server: "https://127.0.0.1:1"}}]
contexts: [{name: none, context: {cluster: none}}]
current-context: none
`

// shell is a user's terminal: an empty home, a copy of the examples, and a PATH
// that holds inlay, a few basic tools and only the hosts that the test names.
type shell struct {
	t         *testing.T
	root, dir string
	env       []string
}

func newShell(t *testing.T, hosts ...string) *shell {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("skipped: these tests need sh")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	s := &shell{t: t, root: root, dir: root}
	s.env = []string{"PATH=" + root + "/bin", "HOME=" + root + "/home", "TMPDIR=" + root + "/tmp", "KUBECONFIG=" + root + "/kubeconfig"}
	for _, dir := range []string{"bin", "home", "tmp", "work"} {
		check(t, os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	for _, program := range append(hosts, "sh", "cat", "cp", "diff", "dirname", "mktemp", "rm", "sed") {
		// The examples call either Helm by one name.
		s.link(strings.TrimSuffix(program, "3"), hosttest.Require(t, program))
	}
	s.link("inlay", hosttest.Build(t, "."))
	check(t, os.WriteFile(root+"/kubeconfig", []byte(nowhere), 0o600))
	check(t, os.CopyFS(root+"/examples", os.DirFS(filepath.Join(hosttest.Root(t), "examples"))))
	return s.in("work")
}

func (s *shell) link(name, program string) {
	s.t.Helper()
	check(s.t, os.Symlink(program, filepath.Join(s.root, "bin", name)))
}

// in returns the shell in another folder below its root.
func (s *shell) in(dir string) *shell {
	other := *s
	other.dir = filepath.Join(s.root, dir)
	return &other
}

// with returns the shell with more environment.
func (s *shell) with(env ...string) *shell {
	other := *s
	other.env = slices.Concat(s.env, env)
	return &other
}

func (s *shell) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	check(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(s.t, os.WriteFile(path, []byte(text), 0o755))
}

func (s *shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	check(s.t, err)
	return string(text)
}

// files lists all that is below the folder but folders, a line each.
func (s *shell) files() (list string) {
	s.t.Helper()
	check(s.t, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			list += name + "\n"
		}
		return err
	}))
	return list
}

// documented returns a command, once it is found in the folder's README.
func (s *shell) documented(command string) string {
	s.t.Helper()
	if !strings.Contains(s.read("README.md"), "\n"+command+"\n") {
		s.t.Fatalf("the README lacks the command: %s", command)
	}
	return command
}

// result is what a command did. In its text, $ROOT stands for the shell's root.
type result struct {
	stdout, stderr string
	code           int
}

func (s *shell) try(command string) result {
	s.t.Helper()
	cmd := exec.Command(filepath.Join(s.root, "bin", "sh"), "-ec", command)
	cmd.Dir, cmd.Env = s.dir, s.env
	r := execute(s.t, cmd)
	r.stdout, r.stderr = strings.ReplaceAll(r.stdout, s.root, "$ROOT"), strings.ReplaceAll(r.stderr, s.root, "$ROOT")
	return r
}

func execute(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		check(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the output of a command that must succeed.
func (s *shell) run(command string) string {
	s.t.Helper()
	r := s.try(command)
	if r.code != 0 {
		s.t.Fatalf("%s: exit %d\n%s", command, r.code, r.stderr)
	}
	return r.stdout
}

// failure returns the message of a command that must fail and print nothing else.
func (s *shell) failure(command string) string {
	s.t.Helper()
	r := s.try(command)
	if r.code != 1 || r.stdout != "" {
		s.t.Fatalf("%s: want exit 1 and no output, got exit %d:\n%s%s", command, r.code, r.stdout, r.stderr)
	}
	return r.stderr
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n%s", udiff.Unified("want", "got", want, got))
	}
}

// contains is for a message of ours that a host has wrapped in words of its own.
func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got:\n%s\nwant it to contain:\n%s", got, want)
	}
}

// edited makes replacements, given as old and new. Each old text must be there once.
func edited(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if count := strings.Count(text, pairs[i]); count != 1 {
			t.Fatalf("%q is there %d times, in:\n%s", pairs[i], count, text)
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}
