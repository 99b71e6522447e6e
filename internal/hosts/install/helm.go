package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/version"
)

const helmPlugin = `apiVersion: v1
type: postrenderer/v1
name: inlay
version: %s
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: ${HELM_PLUGIN_DIR}/%s
    args: [patch]
`

// Helm registers the binary as a post-renderer of Helm 4.
func Helm() ([]Outcome, error) {
	plugins, err := helmPluginFolders()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(plugins[0], "inlay")
	if other := namesake(plugins, dir); other != "" {
		return nil, problem.New("another Helm plugin is named inlay, and Helm refuses two of one name").
			Hint("nothing was written; remove it and install again").In(other)
	}
	binary, err := self()
	if err != nil {
		return nil, err
	}
	name := "inlay"
	if isWindows {
		name += ".exe"
	}
	plugin := fmt.Appendf(nil, helmPlugin, pluginVersion(version.String()), name)
	return place(dir, file{name, binary, 0o755}, file{"plugin.yaml", plugin, 0o644})
}

// helmPluginFolders asks Helm, whose defaults differ between systems.
func helmPluginFolders() ([]string, error) {
	if _, err := exec.LookPath("helm"); err != nil {
		return nil, problem.New("helm is not on PATH").Hint("install Helm 4 first")
	}
	release, err := hosts.Output(exec.Command("helm", "version", "--short"))
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(release, "v3.") {
		return nil, problem.New("the helm on PATH is Helm 3, which runs a post-renderer without a plugin").
			Hint("give it: --post-renderer inlay --post-renderer-args patch --post-renderer-args --config=inlay.yaml")
	}
	list, err := hosts.Output(exec.Command("helm", "env", "HELM_PLUGINS"))
	if err != nil {
		return nil, err
	}
	folders := filepath.SplitList(strings.TrimRight(list, "\r\n"))
	if len(folders) == 0 || folders[0] == "" {
		return nil, problem.New("helm env names no folder for plugins").Hint("name one in HELM_PLUGINS")
	}
	return folders, nil
}

// namesake returns the plugin.yaml of a plugin named inlay outside own, or "".
func namesake(folders []string, own string) string {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // What cannot be read is no plugin to Helm either.
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name(), "plugin.yaml")
			text, err := os.ReadFile(path)
			if err != nil || filepath.Dir(path) == own {
				continue
			}
			doc, err := embedded.Open(string(text), embedded.Options{Format: embedded.YAML})
			if err == nil && doc.Root().Get("name").Text() == "inlay" {
				return path
			}
		}
	}
	return ""
}

// pluginVersion returns a semantic version, which a build from a checkout may lack.
func pluginVersion(own string) string {
	if regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`).MatchString(own) {
		return strings.TrimPrefix(own, "v")
	}
	return "0.0.0"
}
