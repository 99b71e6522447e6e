package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// nowhere is a loopback address where nothing listens.
const nowhere = "http://127.0.0.1:1"

// user runs the binary in a folder of its own, and always with a kubeconfig of its own.
type user struct {
	t                       *testing.T
	binary, dir, kubeconfig string
	// path is the folder that is on PATH.
	path string
}

func newUser(t *testing.T, host, ca, token, namespace string) *user {
	t.Helper()
	u := &user{t: t, binary: hosttest.Build(t, "./cmd/kubectl-inlay"), dir: t.TempDir()}
	u.path = filepath.Dir(u.binary)
	u.kubeconfig = u.file("kubeconfig", fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: %q}}]
`, host, ca, token, namespace))
	return u
}

// offline returns a user whose cluster cannot be reached.
func offline(t *testing.T) *user {
	t.Helper()
	return newUser(t, nowhere, "", "", "ops")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is:\n%v\nwant:\n%v", what, got, want)
	}
}

// eventually waits until got returns want.
func eventually[T comparable](t *testing.T, what string, got func() T, want T) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if last := got(); last == want {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s stays:\n%v\nwant:\n%v", what, last, want)
		}
	}
}

func (u *user) file(name, text string) string {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	must(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(u.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// config writes inlay.yaml. The patches start with a line break, and their first entry is on line 5.
func (u *user) config(patches string) {
	u.t.Helper()
	u.file("inlay.yaml", "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata: {name: test}\npatches:"+patches+"\n")
}

// lenientConfig is config with strict turned off for all entries. Its first entry is on line 6.
func (u *user) lenientConfig(patches string) {
	u.t.Helper()
	u.file("inlay.yaml", "apiVersion: inlay.fn/v1\nkind: Inlay\nmetadata: {name: test}\noptions: {strict: false}\npatches:"+patches+"\n")
}

// output is what a process has printed so far.
type output struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

var timestamp = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ `)

// log returns the output with TIME for the time that starts each line.
func (o *output) log() string { return timestamp.ReplaceAllString(o.String(), "TIME ") }

type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
}

type result struct {
	code           int
	stdout, stderr string
}

func (u *user) spawn(program string, args ...string) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: exec.Command(program, args...)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = u.dir, &p.stdout, &p.stderr, diesWithTest()
	p.cmd.Env = []string{"KUBECONFIG=" + u.kubeconfig, "HOME=" + u.dir, "PATH=" + u.path}
	must(u.t, p.cmd.Start())
	u.t.Cleanup(func() {
		if p.cmd.ProcessState == nil {
			kill(p.cmd)
			u.t.Logf("%s was still running, and had printed:\n%s%s", args, &p.stdout, &p.stderr)
		}
	})
	return p
}

// start runs a command on inlay.yaml, given as words with spaces between.
func (u *user) start(command string) *process {
	u.t.Helper()
	return u.spawn(u.binary, append(strings.Fields(command), "-c", "inlay.yaml")...)
}

func (u *user) run(command string) result {
	u.t.Helper()
	return u.start(command).wait()
}

func (u *user) kubectl(args ...string) result {
	u.t.Helper()
	return u.spawn(hosttest.Require(u.t, "kubectl"), args...).wait()
}

func (p *process) wait() result {
	timer := time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	_ = p.cmd.Wait()
	return result{p.cmd.ProcessState.ExitCode(), p.stdout.log(), p.stderr.log()}
}

func (p *process) terminate() result {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	return p.wait()
}

// await waits until the process has printed text a number of times.
func (p *process) await(text string, times int) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("whether %q is printed %d times", text, times), func() bool {
		return strings.Count(p.stdout.String()+p.stderr.String(), text) >= times
	}, true)
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\n-- stdout --\n%s-- stderr --\n%s", r.code, r.stdout, r.stderr)
}

func (r result) is(t *testing.T, code int, stdout, stderr string) {
	t.Helper()
	equal(t, "the result", r, result{code, stdout, stderr})
}

func (r result) prints(t *testing.T, stdout string) {
	t.Helper()
	r.is(t, 0, stdout, "")
}

func (r result) fails(t *testing.T, stderr string) {
	t.Helper()
	r.is(t, 1, "", stderr)
}
