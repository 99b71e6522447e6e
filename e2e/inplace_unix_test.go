//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// startEdit starts `inlay patch -i` with one assignment. wait returns how it ended.
func startEdit(s *shell, assignment string, paths ...string) (process *os.Process, wait func() result) {
	s.t.Helper()
	cmd := exec.Command(s.root+"/bin/inlay", append([]string{"patch", "-i", "--target", "ConfigMap", "--set", assignment}, paths...)...)
	var stderr strings.Builder
	cmd.Dir = s.dir
	cmd.Stderr = &stderr
	check(s.t, cmd.Start())
	return cmd.Process, func() result {
		_ = cmd.Wait() // The exit code tells.
		return result{stderr: stderr.String(), code: cmd.ProcessState.ExitCode()}
	}
}

func TestRunsInPlaceTakeTurns(t *testing.T) {
	s := newShell(t)
	s.write("one/a.yaml", configMap("a", "old"))
	s.write("two/b.yaml", configMap("b", "old"))
	check(t, os.Mkdir(s.dir+"/links", 0o755))
	check(t, os.Symlink("../one/a.yaml", s.dir+"/links/a.yaml"))

	// The runs reach the same two files by other names and in another order.
	ways := [][]string{{"one", "two"}, {"two/b.yaml", "one/a.yaml"}, {"two", "links"}, {"."}}
	var waits []func() result
	for i := range 12 {
		_, wait := startEdit(s, fmt.Sprintf("data.run%d=v", i), ways[i%len(ways)]...)
		waits = append(waits, wait)
	}
	for i, wait := range waits {
		if r := wait(); r.code != 0 {
			t.Errorf("run %d: %+v", i, r)
		}
	}
	for i := range waits {
		contains(t, s.read("one/a.yaml"), fmt.Sprintf("run%d: v", i))
		contains(t, s.read("two/b.yaml"), fmt.Sprintf("run%d: v", i))
	}
	equal(t, s.files(), "links/a.yaml\none/a.yaml\ntwo/b.yaml\n")
}

func TestInPlaceKeepsAnEditOfAnotherProgram(t *testing.T) {
	s := newShell(t)
	s.write("a.yaml", configMap("a", "old"))
	check(t, syscall.Mkfifo(s.dir+"/pause", 0o600))
	_, wait := startEdit(s, "data.a=new", "a.yaml", "pause")

	// The pipe opens once Inlay has read a.yaml, and holds Inlay up until it is closed.
	pause, err := os.OpenFile(s.dir+"/pause", os.O_WRONLY, 0)
	check(t, err)
	s.write("a.yaml", configMap("a", "odd"))
	check(t, pause.Close())

	want := result{stderr: "a.yaml\n  something else changed it after Inlay read it\n  run the command again\n  no file was changed\n", code: 1}
	if got := wait(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	equal(t, s.read("a.yaml"), configMap("a", "odd"))
	equal(t, s.files(), "a.yaml\npause\n")
}

func TestASignalLeavesAllFilesOldOrAllNew(t *testing.T) {
	const count = 200
	steps := map[string]func(s *shell) bool{
		"writing":  func(s *shell) bool { return strings.Contains(s.files(), ".inlay-") },
		"renaming": func(*shell) bool { return false },
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for step, hasBegun := range steps {
			t.Run(signal.String()+" while "+step, func(t *testing.T) {
				s := newShell(t)
				for i := range count {
					s.write(fmt.Sprintf("%03d.yaml", i), configMap("app", "old"))
				}
				names := s.files()
				process, wait := startEdit(s, "data.a=new", ".")
				ended := make(chan result, 1)
				go func() { ended <- wait() }()
				for len(ended) == 0 {
					if hasBegun(s) || s.read("000.yaml") == configMap("app", "new") {
						_ = process.Signal(signal) // It may have ended meanwhile.
						break
					}
				}

				want := configMap("app", "new")
				if r := <-ended; r.code == 1 {
					equal(t, r.stderr, "stopped by a signal: "+signal.String()+"\n  no file was changed\n")
					want = configMap("app", "old")
				}
				equal(t, s.files(), names)
				equal(t, s.run("cat *.yaml"), strings.Repeat(want, count))
			})
		}
	}
}
