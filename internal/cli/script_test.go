package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

var update = flag.Bool("update", false, "write what the commands print into the scripts")

func TestMain(m *testing.M) {
	inlay := func() { os.Exit(Main()) }
	// kustomize starts the plugin by the name of the config's kind.
	if filepath.Base(os.Args[0]) == kube.ConfigKind {
		inlay()
	}
	testscript.Main(m, map[string]func(){"inlay": inlay})
}

func TestCommands(t *testing.T) {
	runScripts(t, "testdata/commands", map[string]command{"exits": exits, "page": func(ts *testscript.TestScript, _ bool, _ []string) {
		replay(ts, readPage(t, "commands.md"))
	}})
}

// TestKustomize runs -k under the real programs.
func TestKustomize(t *testing.T) {
	programs := map[string]string{}
	for _, name := range []string{"kustomize", "kubectl", "git"} {
		programs[name] = hosttest.Require(t, name)
	}
	// only leaves on PATH inlay, the script's folder bin, and the programs that it names.
	only := func(ts *testscript.TestScript, _ bool, names []string) {
		dir := t.TempDir()
		for _, name := range names {
			ts.Check(os.Symlink(programs[name], filepath.Join(dir, name)))
		}
		ours, _, _ := strings.Cut(ts.Getenv("PATH"), string(os.PathListSeparator))
		ts.Setenv("PATH", strings.Join([]string{ours, dir, ts.MkAbs("bin")}, string(os.PathListSeparator)))
	}
	runScripts(t, "testdata/kustomize", map[string]command{"exits": exits, "only": only})
}

type command = func(ts *testscript.TestScript, negated bool, args []string)

func runScripts(t *testing.T, dir string, commands map[string]command) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir, Cmds: commands, UpdateScripts: *update, RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			schema := filepath.Join(t.TempDir(), "schema.json")
			env.Setenv("SCHEMA", schema)
			return os.WriteFile(schema, []byte(config.Schema()), 0o644)
		},
	})
}

// exits runs a program and wants an exact exit code: exits 2 inlay patch.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// replay runs the commands in a page's console blocks, and wants the output that it shows.
func replay(ts *testscript.TestScript, page string) {
	steps := strings.Split("\n"+strings.Join(blocks(page, "console"), ""), "\n$ ")[1:]
	if len(steps) == 0 {
		ts.Fatalf("the page shows no commands")
	}
	for _, step := range steps {
		line, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
		ts.Check(ts.Exec("sh", "-c", line))
		if got := ts.ReadFile("stdout"); got != want {
			ts.Fatalf("%s prints:\n%s\nand the page shows:\n%s", line, got, want)
		}
	}
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func blocks(page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}
