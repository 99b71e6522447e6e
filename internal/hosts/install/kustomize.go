package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

const isWindows = runtime.GOOS == "windows"

// Kustomize registers the binary as an exec plugin of kustomize and kubectl.
func Kustomize() ([]Outcome, error) {
	_, noKustomize := exec.LookPath("kustomize")
	if _, noKubectl := exec.LookPath("kubectl"); noKustomize != nil && noKubectl != nil {
		return nil, problem.New("neither kustomize nor kubectl is on PATH").Hint("install one of them first")
	}
	home, err := pluginHome()
	if err != nil {
		return nil, err
	}
	binary, err := self()
	if err != nil {
		return nil, err
	}
	files := []file{{kube.ConfigKind, binary, 0o755}}
	if isWindows {
		// kustomize looks for the bare name, and Windows then runs the one with an extension.
		files = append(files, file{kube.ConfigKind + ".exe", binary, 0o755})
	}
	return place(filepath.Join(home, kube.ConfigAPIVersion, strings.ToLower(kube.ConfigKind)), files...)
}

// pluginHome returns the folder in which kustomize will look. It uses only the
// first that exists, so to create an earlier one would hide the user's plugins.
func pluginHome() (string, error) {
	if dir := os.Getenv("KUSTOMIZE_PLUGIN_HOME"); dir != "" {
		return dir, nil
	}
	var candidates []string
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		candidates = append(candidates, filepath.Join(dir, "kustomize", "plugin"))
	}
	if dir, err := os.UserHomeDir(); err == nil {
		candidates = append(candidates, filepath.Join(dir, ".config", "kustomize", "plugin"), filepath.Join(dir, "kustomize", "plugin"))
	}
	if len(candidates) == 0 {
		return "", problem.New("there is no home folder to install into").Hint("name a folder in KUSTOMIZE_PLUGIN_HOME")
	}
	for _, dir := range candidates {
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
	}
	return candidates[0], nil
}
