// Package kustomize runs the real kustomize for the commands that take -k.
//
// A [Build] gives the resources that a kustomization yields, what each Inlay config
// in it changes, or the input that reaches each config. The configs tell of
// themselves through package tap. The kustomization's files are read to learn where
// each config lies and which ones must report, since kustomize skips some in silence.
package kustomize

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/hosts/tap"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Build is a kustomization, and the flags to build it with.
type Build struct {
	Dir                    string
	EnableExec, EnableHelm bool
	LoadRestrictor         string
	// Stderr gets the warnings of a build.
	Stderr io.Writer
}

// Output returns the resources that the build prints.
func (b Build) Output() (manifest.File, error) {
	r, err := b.tapped(tap.Runs)
	if err != nil {
		return manifest.File{}, err
	}
	return r.output, r.failure
}

// result is what has come of a build that has started.
type result struct {
	output manifest.File
	// runs are in the order of the build.
	runs []run
	// failure is set if the build has not come to its end. The runs before that are there.
	failure error
}

// run is one run of a config. Its plugin is nil if no local file holds a config of that name.
type run struct {
	tap.Report
	plugin *plugin
}

// source names the config in a message.
func (r run) source() string {
	if r.plugin == nil {
		return r.Config
	}
	return r.plugin.file
}

// tapped runs the build with a request to its configs.
func (b Build) tapped(request tap.Request) (*result, error) {
	found, err := readContents(b.Dir)
	if err != nil {
		return nil, err
	}
	return b.tappedWith(found, request)
}

func (b Build) tappedWith(found *contents, request tap.Request) (*result, error) {
	program, err := findProgram()
	if err != nil {
		return nil, err
	}
	flags := []string{"--enable-alpha-plugins", "--env", request.Variable()}
	if b.EnableExec && program[0] == "kustomize" {
		flags = append(flags, "--enable-exec")
	} else if err := b.checkSkipped(program, found); err != nil {
		return nil, err
	}
	cmd := b.command(program, b.Dir, flags...)
	// On Windows a link needs privileges.
	if runtime.GOOS != "windows" {
		pluginHome, err := os.MkdirTemp("", "inlay-")
		if err != nil {
			return nil, manifest.Failure(os.TempDir(), "write to", err)
		}
		defer os.RemoveAll(pluginHome)
		if err := linkPlugins(pluginHome); err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, konfig.KustomizePluginHomeEnv+"="+pluginHome)
	}
	return b.run(cmd, found, request)
}

// run starts the command of a build, and collects the reports of its configs.
func (b Build) run(cmd *exec.Cmd, found *contents, request tap.Request) (*result, error) {
	cmd.Env = append(cmd.Env, request.Variable())
	stdout, stderr, runErr := capture(cmd)
	reports, lines, err := tap.Split(stderr)
	if err != nil {
		return nil, err
	}
	r := &result{output: manifest.File{Name: b.Dir, Text: stdout}}
	var silent *plugin
	r.runs, silent = match(reports, found.configs())
	switch {
	case runErr != nil:
		r.failure = fault(problem.New("%s failed", problem.Fixed(strings.Join(cmd.Args[:2], " "))).
			Hint("%s", cmp.Or(strings.Join(lines, "\n"), runErr.Error())), b.Dir)
		return r, nil
	case silent != nil:
		return nil, fault(problem.New("the config %s has not answered from within the build", silent.name).
			Hint("the Inlay that runs it may be older than this one: update the program or the image that it names"), silent.file)
	}
	for _, line := range lines {
		fmt.Fprintln(b.Stderr, problem.Printable(line))
	}
	return r, nil
}

// match gives each report its config. It also returns a config that has not reported, if there is one.
func match(reports []tap.Report, waiting []*plugin) (runs []run, silent *plugin) {
	unknown := 0
	for _, report := range reports {
		i := slices.IndexFunc(waiting, func(p *plugin) bool { return p.name == report.Config })
		if i < 0 { // It is from a remote base, or a kustomization has renamed it.
			runs = append(runs, run{Report: report})
			unknown++
			continue
		}
		runs = append(runs, run{report, waiting[i]})
		waiting = slices.Delete(waiting, i, i+1)
	}
	if len(waiting) > unknown {
		return runs, waiting[0]
	}
	return runs, nil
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
func (b Build) checkSkipped(program []string, found *contents) error {
	advice := problem.Fixed("if you trust the programs that the kustomization names, pass --enable-exec")
	if program[0] != "kustomize" {
		advice = problem.Fixed("kubectl runs no exec functions: put kustomize on PATH, and pass --enable-exec")
	}
	var errs, warnings problem.List
	for _, p := range found.plugins {
		switch {
		case p.isExec && p.isInlay:
			errs = append(errs, fault(problem.New("the config is an exec function, which this build would skip").Hint("%s", advice), p.file))
		case p.isExec:
			warnings = append(warnings, fault(problem.New("the build skips the exec function %s", p.name).Hint("%s", advice), p.file))
		}
	}
	for _, r := range found.remotes {
		if r.holdsPlugins || b.needsPlugins(program, r.address) {
			errs = append(errs, fault(problem.New("%s is not a local path, and may hold an Inlay config that this build would skip", r.address).Hint("%s", advice), r.listedIn))
		}
	}
	warnings.Warn(b.Stderr)
	return errs.Err()
}

// needsPlugins builds a remote base with plugins off, which is the only way to look into it.
func (b Build) needsPlugins(program []string, address string) bool {
	_, stderr, err := capture(b.command(program, address))
	return err != nil && strings.Contains(stderr, "external plugins disabled")
}

// command returns the command that builds a target.
func (b Build) command(program []string, target string, flags ...string) *exec.Cmd {
	if b.EnableHelm {
		flags = append(flags, "--enable-helm")
	}
	if b.LoadRestrictor != "" {
		flags = append(flags, "--load-restrictor="+b.LoadRestrictor)
	}
	cmd := exec.Command(program[0], slices.Concat(program[1:], flags, []string{"--", target})...)
	cmd.Env = os.Environ()
	return cmd
}

// pluginDescriptor is where an exec plugin finds the build's stderr. kustomize
// drops a plugin's own stderr, but lets it inherit other open files.
const pluginDescriptor = 3

// PluginPipe returns the pipe on which an exec plugin reports to a Build.
func PluginPipe() io.Writer { return os.NewFile(pluginDescriptor, "the pipe") }

// capture runs a build, and returns what it has printed.
func capture(cmd *exec.Cmd) (stdout, stderr string, err error) {
	// If a plugin fails, kustomize leaves a copy of its config in a temporary file.
	scratch, err := os.MkdirTemp("", "inlay-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", "", err
	}
	defer reader.Close()
	var output strings.Builder
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
	cmd.Stdout = &output
	cmd.Stderr = writer
	if runtime.GOOS != "windows" {
		cmd.ExtraFiles = []*os.File{writer} // This is pluginDescriptor.
	}
	err = cmd.Start()
	writer.Close()
	if err != nil {
		return "", "", err
	}
	messages, readErr := io.ReadAll(reader)
	err = cmp.Or(cmd.Wait(), readErr)
	return output.String(), string(messages), err
}
