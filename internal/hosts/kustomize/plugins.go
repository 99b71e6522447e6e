package kustomize

import (
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// configType is the apiVersion and kind of a config, from which kustomize makes the path of its plugin.
type configType struct{ apiVersion, kind string }

var (
	inlayType     = configType{kube.ConfigAPIVersion, kube.ConfigKind}
	configMapType = configType{"v1", "ConfigMap"}
)

// linkSelf makes the running binary the plugin for some types of config, in a folder of plugins.
func linkSelf(pluginHome string, types ...configType) error {
	self, err := os.Executable()
	if err != nil {
		return problem.New("cannot find the running binary: %s", err.Error())
	}
	for _, t := range types {
		dir := filepath.Join(pluginHome, t.apiVersion, strings.ToLower(t.kind))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return manifest.Failure(dir, "create", err)
		}
		if err := os.Symlink(self, filepath.Join(dir, t.kind)); err != nil {
			return manifest.Failure(dir, "write to", err)
		}
	}
	return nil
}

// linkPlugins fills a folder with the user's plugins, and with the running binary as
// Inlay's. So a build needs no installed Inlay, and never meets an older one.
func linkPlugins(pluginHome string) error {
	if err := linkSelf(pluginHome, inlayType); err != nil {
		return err
	}
	// Both fail if the user has no plugins.
	installed, _ := konfig.DefaultAbsPluginHome(filesys.MakeFsOnDisk())
	groups, _ := os.ReadDir(installed)
	for _, group := range groups {
		if strings.HasPrefix(inlayType.apiVersion, group.Name()+"/") {
			continue
		}
		if err := os.Symlink(manifest.RealPath(filepath.Join(installed, group.Name())), filepath.Join(pluginHome, group.Name())); err != nil {
			return manifest.Failure(pluginHome, "write to", err)
		}
	}
	return nil
}
