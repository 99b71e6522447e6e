package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

// installs has, for each host, the plugin's folder below the root and its files.
var installs = []struct {
	name, program, dir, use string
	files                   []string
}{
	{
		"helm", "helm", "plugins/inlay",
		"use it with: helm template NAME CHART --post-renderer inlay --post-renderer-args --config=inlay.yaml\n",
		[]string{"inlay", "plugin.yaml", "inlay.sha256"},
	},
	{
		"kustomize", "kubectl", "plugins/inlay.fn/v1/inlay",
		"use it with: kubectl kustomize --enable-alpha-plugins FOLDER\n",
		[]string{"Inlay", "inlay.sha256"},
	},
}

func installShell(t *testing.T, hosts ...string) *shell {
	t.Helper()
	s := newShell(t, hosts...).in(".")
	return s.with("HELM_PLUGINS="+s.root+"/plugins", "KUSTOMIZE_PLUGIN_HOME="+s.root+"/plugins")
}

func TestInstallRepeatsAndUpgrades(t *testing.T) {
	for _, c := range installs {
		t.Run(c.name, func(t *testing.T) {
			s := installShell(t, c.program)
			var first, second, upgrade string
			for _, name := range c.files {
				wrote, same := "wrote $ROOT/"+c.dir+"/"+name+"\n", "$ROOT/"+c.dir+"/"+name+" is up to date\n"
				first += wrote
				second += same
				if name == "plugin.yaml" {
					upgrade += same
				} else {
					upgrade += wrote
				}
			}
			equal(t, s.run("inlay install "+c.name), first+c.use)
			equal(t, s.run("inlay install "+c.name), second+c.use)

			newer := s.read("bin/inlay") + "another build"
			s.write("work/inlay", newer)
			equal(t, s.run("work/inlay install "+c.name), upgrade+c.use)
			if s.read(c.dir+"/"+c.files[0]) != newer {
				t.Error("the plugin is not the newer binary")
			}
			if got := s.in(c.dir).files(); strings.Count(got, "\n") != len(c.files) {
				t.Errorf("the folder holds:\n%s", got)
			}
		})
	}
}

// These are the files that the first release wrote, but for the binary itself.
// They stay as they are: every later release must be able to replace them.
func TestInstallReplacesTheFirstRelease(t *testing.T) {
	const (
		binary = "#!/bin/sh\necho an older Inlay\n"
		plugin = `apiVersion: v1
type: postrenderer/v1
name: inlay
version: 0.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: ${HELM_PLUGIN_DIR}/inlay
    args: [patch]
`
	)
	contents := map[string]string{"inlay": binary, "Inlay": binary, "plugin.yaml": plugin}
	uses := map[string]string{"helm": "cd examples/helm; " + helm4Template, "kustomize": "cd examples/kustomize; " + kubectlBuild}
	for _, c := range installs {
		t.Run(c.name, func(t *testing.T) {
			s := installShell(t, c.program)
			receipt := ""
			for _, name := range c.files[:len(c.files)-1] {
				s.write(c.dir+"/"+name, contents[name])
				receipt += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(contents[name])), name)
			}
			s.write(c.dir+"/inlay.sha256", receipt)
			names := s.in(c.dir).files()

			s.run("inlay install " + c.name)
			equal(t, s.in(c.dir).files(), names)
			contains(t, s.run(uses[c.name]), ": 30s")

			if c.name == "helm" { // The old plugin.yaml starts the new binary too.
				s.write(c.dir+"/plugin.yaml", plugin)
				contains(t, s.run(uses[c.name]), ": 30s")
			}
		})
	}
}

func TestInstallOverwritesNothingOfOthers(t *testing.T) {
	for _, c := range installs {
		for _, name := range c.files[:len(c.files)-1] {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				s, path := installShell(t, c.program), c.dir+"/"+name
				want := "$ROOT/" + path + `
  it is in the way: inlay install did not write it, or it was changed since
  nothing was written; move it away and install again
`
				s.write(path, "name: mine\n")
				equal(t, s.failure("inlay install "+c.name), want)
				equal(t, s.in(c.dir).files(), name+"\n")

				s.run("rm " + path + "; inlay install " + c.name)
				s.write(path, "name: changed\n")
				equal(t, s.failure("inlay install "+c.name), want)
				equal(t, s.read(path), "name: changed\n")

				s.run("rm " + path)
				check(t, os.Symlink("gone", s.root+"/"+path))
				equal(t, s.failure("inlay install "+c.name), want)
			})
		}
	}
}

func TestInstallNamesAFolderThatCannotBeMade(t *testing.T) {
	for _, c := range installs {
		t.Run(c.name, func(t *testing.T) {
			s := installShell(t, c.program)
			s.write("plugins", "a file, which stops even root")
			equal(t, s.failure("inlay install "+c.name), "$ROOT/"+c.dir+"\n  cannot create it: not a directory\n")
		})
	}
}

func TestInstallNeedsItsHost(t *testing.T) {
	s := newShell(t)
	equal(t, s.failure("inlay install helm"), "helm is not on PATH\n  install Helm 4 first\n")
	equal(t, s.failure("inlay install kustomize"), "neither kustomize nor kubectl is on PATH\n  install one of them first\n")
	equal(t, s.in("home").files(), "")
	for _, command := range []string{"inlay install", "inlay install kpt", "inlay install helm kustomize"} {
		want := result{stderr: "name one host: helm or kustomize\nRun 'inlay install --help' for usage.\n", code: 2}
		if got := s.try(command); got != want {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}

func TestInstallExplainsHelm3(t *testing.T) {
	s := newShell(t, "helm3")
	equal(t, s.failure("inlay install helm"), `the helm on PATH is Helm 3, which runs a post-renderer without a plugin
  give it: --post-renderer inlay --post-renderer-args patch --post-renderer-args --config=inlay.yaml
`)
	equal(t, s.in("home").files(), "")
}

func TestInstallMakesNoSecondHelmPluginOfOneName(t *testing.T) {
	s := installShell(t, "helm")
	s.write("plugins/helm-inlay/plugin.yaml", "name: inlay\nversion: 1.0.0\ncommand: other\n")
	equal(t, s.failure("inlay install helm"), `$ROOT/plugins/helm-inlay/plugin.yaml
  another Helm plugin is named inlay, and Helm refuses two of one name
  nothing was written; remove it and install again
`)
}

func TestInstallGoesWhereKustomizeLooks(t *testing.T) {
	for _, c := range []struct{ name, variable, exists, want string }{
		{"a new home", "", "", "home/.config/kustomize/plugin"},
		{"XDG", "XDG_CONFIG_HOME", "", "set/kustomize/plugin"},
		{"plugins in the default folder", "XDG_CONFIG_HOME", "home/.config/kustomize/plugin", "home/.config/kustomize/plugin"},
		{"plugins in the old folder", "", "home/kustomize/plugin", "home/kustomize/plugin"},
		{"a named folder", "KUSTOMIZE_PLUGIN_HOME", "home/kustomize/plugin", "set"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShell(t, "kustomize").in("examples/kustomize")
			if c.variable != "" {
				s = s.with(c.variable + "=" + s.root + "/set")
			}
			check(t, os.MkdirAll(s.root+"/"+c.exists, 0o755))
			contains(t, s.run("inlay install kustomize"), "wrote $ROOT/"+c.want+"/inlay.fn/v1/inlay/Inlay\n")
			contains(t, s.run("kustomize build --enable-alpha-plugins ."), "scrape_interval: 30s")
		})
	}
}
