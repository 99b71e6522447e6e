// Package kustomize finds out what the Inlay configs in a kustomization change.
//
// Only kustomize knows what a config gets to see, so [Build] runs the real build
// and throws its output away. It sets a variable in the environment, on which each
// Inlay that the build starts sends back a [Report] of its changes. The reports go
// through a pipe, and never to disk. The kustomization's files are read only to
// learn which configs must report, since kustomize skips some in silence.
package kustomize

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Build is a kustomization, and the flags to build it with.
type Build struct {
	Dir                    string
	EnableExec, EnableHelm bool
	LoadRestrictor         string
}

// Changes runs the build. It returns the changes in the order in which they were
// made, and the lines that are for stderr.
func (b Build) Changes() (changes []preview.Change, warnings []string, err error) {
	program, err := findProgram()
	if err != nil {
		return nil, nil, err
	}
	found, err := readContents(b.Dir)
	if err != nil {
		return nil, nil, err
	}
	runsExec := b.EnableExec && program[0] == "kustomize"
	if !runsExec {
		if warnings, err = b.checkSkipped(program, found); err != nil {
			return nil, nil, err
		}
	}
	flags := []string{"--enable-alpha-plugins", "--env", wantReport}
	if runsExec {
		flags = append(flags, "--enable-exec")
	}
	stderr, err := b.run(program, b.Dir, flags...)
	reports, lines, decodeErr := splitReports(stderr)
	if err != nil {
		return nil, nil, fault(problem.New("%s failed", problem.Fixed(strings.Join(program, " "))).
			Hint("%s", cmp.Or(strings.Join(lines, "\n"), err.Error())), b.Dir)
	}
	if decodeErr != nil {
		return nil, nil, decodeErr
	}
	if err := nameSources(reports, found.plugins); err != nil {
		return nil, nil, err
	}
	for _, line := range lines {
		warnings = append(warnings, problem.Printable(line))
	}
	if len(reports) == 0 {
		warnings = append(warnings, "warning: "+fault(problem.New("the build runs no Inlay config").Hint("list one under transformers"), b.Dir).Error())
	}
	changes, err = changesOf(reports)
	return changes, warnings, err
}

func fault(err *problem.Error, source string) *problem.Error {
	return problem.About(err, problem.Resource{}, tree.Public).In(source)
}

// findProgram returns the command that builds a kustomization.
func findProgram() ([]string, error) {
	for _, program := range [][]string{{"kustomize", "build"}, {"kubectl", "kustomize"}} {
		if _, err := exec.LookPath(program[0]); err == nil {
			return program, nil
		}
	}
	return nil, problem.New("neither kustomize nor kubectl is on PATH").Hint("-k needs one of them to run the build")
}

// checkSkipped looks at what a build without exec functions would skip. That is an
// error for an Inlay config, and a warning for any other function.
func (b Build) checkSkipped(program []string, found *contents) (warnings []string, err error) {
	advice := problem.Fixed("if you trust the programs that the kustomization names, pass --enable-exec")
	if program[0] != "kustomize" {
		advice = problem.Fixed("kubectl runs no exec functions: put kustomize on PATH, and pass --enable-exec")
	}
	var errs problem.List
	for _, p := range found.plugins {
		switch {
		case p.isExec && p.isInlay:
			errs = append(errs, fault(problem.New("the config is an exec function, which this build would skip").Hint("%s", advice), p.file))
		case p.isExec:
			warnings = append(warnings, "warning: "+fault(problem.New("the build skips the exec function %s", p.name).Hint("%s", advice), p.file).Error())
		}
	}
	for _, r := range found.remotes {
		if r.holdsPlugins || b.needsPlugins(program, r.address) {
			errs = append(errs, fault(problem.New("%s is not a local path, and may hold an Inlay config that this build would skip", r.address).Hint("%s", advice), r.listedIn))
		}
	}
	return warnings, errs.Err()
}

// needsPlugins builds a remote base with plugins off, which is the only way to look into it.
func (b Build) needsPlugins(program []string, address string) bool {
	stderr, err := b.run(program, address)
	return err != nil && strings.Contains(stderr, "external plugins disabled")
}

// run builds a target, and returns what was written to stderr.
func (b Build) run(program []string, target string, flags ...string) (string, error) {
	if b.EnableHelm {
		flags = append(flags, "--enable-helm")
	}
	if b.LoadRestrictor != "" {
		flags = append(flags, "--load-restrictor="+b.LoadRestrictor)
	}
	// If a plugin fails, kustomize leaves a copy of its config in a temporary file.
	scratch, err := os.MkdirTemp("", "inlay-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	cmd := exec.Command(program[0], slices.Concat(program[1:], flags, []string{"--", target})...)
	cmd.Env = append(os.Environ(), wantReport, "TMPDIR="+scratch)
	cmd.Stderr = writer
	if runtime.GOOS != "windows" {
		cmd.ExtraFiles = []*os.File{writer} // This is pluginDescriptor.
	}
	err = cmd.Start()
	writer.Close()
	if err != nil {
		return "", err
	}
	stderr, readErr := io.ReadAll(reader)
	return string(stderr), cmp.Or(cmd.Wait(), readErr)
}

// nameSources gives each report the file of its config. It is an error if a config has not reported.
func nameSources(reports []report, plugins []plugin) error {
	waiting := slices.DeleteFunc(slices.Clone(plugins), func(p plugin) bool { return !p.isInlay })
	unknown := 0
	for i := range reports {
		j := slices.IndexFunc(waiting, func(p plugin) bool { return p.name == reports[i].Config })
		if j < 0 { // It is from a remote base, or a kustomization has renamed it.
			reports[i].source = reports[i].Config
			unknown++
			continue
		}
		reports[i].source = waiting[j].file
		waiting = slices.Delete(waiting, j, j+1)
	}
	if len(waiting) <= unknown {
		return nil
	}
	return fault(problem.New("the build has not told what the config %s changes", waiting[0].name).
		Hint("the Inlay that runs it may be older than this one: update the program or the image that it names, or run inlay install kustomize again"), waiting[0].file)
}
