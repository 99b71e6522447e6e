package e2e

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

const entryPoint = "/usr/local/bin/inlay"

// asNobody runs the entry point as user 65534, with root as all that it can see.
func asNobody(t *testing.T, root, stdin string) result {
	t.Helper()
	const nobody = 65534
	cmd := exec.Command(entryPoint)
	cmd.Dir, cmd.Env, cmd.Stdin = "/", []string{}, strings.NewReader(stdin)
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if os.Geteuid() != 0 {
		// Anyone may change the root within a user namespace, where the system allows those.
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Chroot: root, Cloneflags: syscall.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}},
		}
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOSPC) {
		t.Skipf("skipped: this user may not change the root: %v", err)
	} else if err != nil {
		t.Fatalf("%v; is the binary static?", err)
	}
	_ = cmd.Wait() // The exit code tells.
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestStaticBinaryAsNobodyInAnEmptyRoot(t *testing.T) {
	binary, err := os.ReadFile(hosttest.BuildWith(t, ".", "CGO_ENABLED=0"))
	check(t, err)
	root := shell{t: t, dir: t.TempDir()}
	root.write(entryPoint, string(binary))
	for _, path := range []string{"", "/usr", "/usr/local", "/usr/local/bin", entryPoint} {
		check(t, os.Chmod(root.dir+path, 0o755)) // Whatever the umask.
	}
	const list = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: app}
  data:
    app.json: '{"port": 8080}'
functionConfig:
  apiVersion: inlay.fn/v1
  kind: Inlay
  metadata: {name: test}
  patches:
  - target: {name: app}
    into: data.[app.json]
    patch: 'port: 9090'
`
	if got, want := asNobody(t, root.dir, list), (result{stdout: edited(t, list, "8080", "9090")}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	equal(t, asNobody(t, root.dir, edited(t, list, "patch: 'port: 9090'", "path: port.yaml")).stderr, `Inlay test, entry 1
  the path port.yaml names no file in the folder /
  a function in a container sees none of your files
  put the patch in patch, or under kustomize mount the file
`)
}
