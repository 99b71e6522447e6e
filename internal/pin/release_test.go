package pin_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// laxRelease is the last commit at which strict was off by default.
const laxRelease = "90b5b6428cf7ef9a40b20dea8ce06c43ca81457e"

const head = "apiVersion: inlay.fn/v1\nkind: Inlay\n"

// release is the source of that commit, and its binary.
type release struct{ dir, binary string }

func checkOutRelease(t *testing.T) release {
	t.Helper()
	git := hosttest.Require(t, "git")
	r := release{dir: t.TempDir()}
	r.binary = filepath.Join(r.dir, "inlay.exe") // Windows needs the ending, and no other system minds it.
	if exec.Command(git, "-C", hosttest.Root(t), "cat-file", "-e", laxRelease).Run() != nil {
		t.Skip("skipped: this checkout lacks the history")
	}
	for _, command := range [][]string{
		{git, "clone", "--quiet", "--shared", "--no-checkout", hosttest.Root(t), "."},
		{git, "checkout", "--quiet", laxRelease},
		{"go", "build", "-o", r.binary, "."},
	} {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = r.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
	}
	return r
}

// sample is a config of the release, and an input that it may be meant for.
type sample struct {
	name, config, input string
	// files lie beside the config.
	files []txtar.File
}

// samples returns the configs in the release's cases, scripts, manual and examples.
func (r release) samples(t *testing.T) []sample {
	t.Helper()
	var all []sample
	for name, text := range r.read(t, "testdata/cases/*.yaml") {
		all = append(all, samplesOfCases(t, name, text)...)
	}
	// The manual's examples and the recipes are for these inputs.
	inputs := r.read(t, "testdata/manual.yaml", "examples/kpt/collector.yaml")
	for name, text := range r.read(t, "internal/cli/testdata/*/*.txtar") {
		files := txtar.Parse([]byte(text)).Files
		for _, input := range files {
			if !strings.Contains(string(input.Data), "kind:") || isConfig(string(input.Data)) || strings.HasPrefix(input.Name, "want") {
				continue
			}
			if strings.Contains(name, "recipes") {
				inputs[name+" "+input.Name] = string(input.Data)
			}
			for _, config := range files {
				if isConfig(string(config.Data)) && !strings.HasPrefix(config.Name, "want") {
					all = append(all, sample{name + " " + config.Name + " on " + input.Name, string(config.Data), string(input.Data), files})
				}
			}
		}
	}
	inputs["the kustomize example"] = output(t, hosttest.Require(t, "kustomize"), "build", filepath.Join(r.dir, "examples/kustomize/base"))
	for _, chart := range []string{"helm/chart", "walkthrough/monitor-1"} {
		inputs[chart] = output(t, hosttest.Require(t, "helm"), "template", "demo", "--kubeconfig", os.DevNull, filepath.Join(r.dir, "examples", chart))
	}
	for name, config := range r.documentedConfigs(t) {
		for inputName, input := range inputs {
			all = append(all, sample{name: name + " on " + inputName, config: config, input: input})
		}
	}
	return all
}

func isConfig(text string) bool { return strings.Contains(text, "kind: Inlay") }

func (r release) documentedConfigs(t *testing.T) map[string]string {
	t.Helper()
	configs := r.read(t, "examples/*/inlay.yaml", "examples/*/*/inlay.yaml")
	for name, page := range r.read(t, "README.md", "docs/*.md") {
		for i, rest := range strings.Split(page, "```yaml\n")[1:] {
			block, _, _ := strings.Cut(rest, "```")
			if strings.HasPrefix(block, "- ") {
				block = head + "patches:\n" + block
			}
			if isConfig(block) {
				configs[name+" block "+strconv.Itoa(i+1)] = block
			}
		}
	}
	return configs
}

// samplesOfCases follows testdata/cases/README.md.
func samplesOfCases(t *testing.T, file, text string) []sample {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for _, item := range doc.Root().All() {
		c := item.Value
		one := sample{name: file + " " + c.Get("name").Text(), config: head, input: c.Get("input").Text()}
		for _, field := range []string{"params", "options"} {
			if c.Get(field).Kind() == tree.Mapping {
				one.config += field + ": " + treetest.JSON(c.Get(field)) + "\n"
			}
		}
		one.config += "patches:\n" + c.Get("patches").Text()
		if c.Get("text") != nil {
			key := cmp.Or(c.Get("key").Text(), "app.yaml")
			into := strings.TrimSuffix("data.["+key+"]."+c.Get("below").Text(), ".")
			entry := strings.ReplaceAll(strings.TrimSuffix(c.Get("entry").Text(), "\n"), "\n", "\n  ")
			one.config += "- target: {name: app}\n  into: " + strconv.Quote(into) + "\n  " + entry + "\n"
			one.input = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n  " + key + ": " + strconv.Quote(c.Get("text").Text()) + "\n"
		}
		if name, corpus := c.Get("manifest").Text(), os.Getenv("INLAY_CORPUS"); name != "" && corpus != "" {
			one.input = readFile(t, filepath.Join(hosttest.Corpus(t), "manifests", name))
		}
		all = append(all, one)
	}
	return all
}

// read returns the files that fit the patterns, by their paths in the release.
func (r release) read(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(r.dir, pattern))
		if len(paths) == 0 {
			t.Fatalf("the release has no %s", pattern)
		}
		for _, path := range paths {
			texts[filepath.ToSlash(path[len(r.dir)+1:])] = readFile(t, path)
		}
	}
	return texts
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Fatalf("%s %v: %v", program, args, err)
	}
	return string(out)
}
