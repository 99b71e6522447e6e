package kustomize

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/inlay-krm/inlay/internal/hosts"
	"github.com/inlay-krm/inlay/internal/hosts/tap"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Untrusted is a kustomization whose author may run no program and read no file
// outside a repository. Of its plugins, only Inlay's configs and kustomize's own run.
//
// kustomize has one switch for all plugins, and makes the path of a plugin's program
// from the config's kind. So with plugins on it must see no config that was not
// checked. It builds a copy of the repository, in which each kustomization lists only
// files that were written here, from checked data, and all in the plugin form.
type Untrusted struct {
	dir        string
	repository hosts.Repository
	contents   *contents
}

// ReadUntrusted reads the kustomization in a folder, and those that it leads to.
func ReadUntrusted(dir string, repository hosts.Repository) (*Untrusted, error) {
	found := &contents{repository: repository}
	return &Untrusted{dir, repository, found}, found.addFolder(dir, nil)
}

// Configs returns the files of the Inlay configs that the build runs.
func (u *Untrusted) Configs() []string {
	var files []string
	for _, p := range u.contents.configs() {
		files = append(files, p.file)
	}
	return files
}

// Build returns what the kustomization yields. The params, as key=value, win over
// those of its configs. The configs' warnings go to stderr.
func (u *Untrusted) Build(params []string, stderr io.Writer) (string, error) {
	if len(u.contents.configs()) == 0 {
		cmd := exec.Command("kustomize", "build", u.dir)
		// A base at file:// would be read from outside the repository.
		cmd.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=https:http:ssh:git")
		return hosts.Output(cmd)
	}
	if err := u.check(); err != nil {
		return "", err
	}
	if _, err := exec.LookPath("kustomize"); err != nil {
		return "", problem.New("kustomize is not on PATH")
	}
	scratch, err := os.MkdirTemp("", "inlay-")
	if err != nil {
		return "", manifest.Failure(os.TempDir(), "write to", err)
	}
	defer os.RemoveAll(scratch)
	scratch = manifest.RealPath(scratch)
	c := workingCopy{of: u.root(), at: filepath.Join(scratch, "repository")}
	pluginHome := filepath.Join(scratch, "plugins")
	if err := c.make(u.contents); err != nil {
		return "", err
	}
	if err := linkSelf(pluginHome, inlayType, configMapType); err != nil {
		return "", err
	}
	cmd := exec.Command("kustomize", "build", "--enable-alpha-plugins", ".")
	cmd.Dir = c.path(u.dir)
	cmd.Env = append(os.Environ(),
		konfig.KustomizePluginHomeEnv+"="+pluginHome,
		tap.Sidecar{Original: c.of, Copy: hosts.Repository(c.at), Params: params}.Variable(),
		// kustomize would clone a local folder whose name looks like an address.
		"GIT_ALLOW_PROTOCOL=none")
	r, err := Build{Dir: u.dir, Stderr: stderr}.run(cmd, u.contents, tap.Runs)
	if err != nil {
		return "", err
	}
	return r.output.Text, r.failure
}

// root returns the repository. If that is not known, it is the lowest folder that holds all that the build reads.
func (u *Untrusted) root() hosts.Repository {
	if u.repository != "" {
		return u.repository
	}
	root := manifest.RealPath(u.dir)
	for _, f := range u.contents.folders {
		for !hosts.Repository(root).Holds(f.dir) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return hosts.Repository(root)
}

// check refuses each plugin that may not run, and each place where one could hide.
func (u *Untrusted) check() error {
	var errs problem.List
	for _, r := range u.contents.remotes {
		errs = append(errs, fault(problem.New("%s is not in the repository, and could name a program for this build to run", r.address).
			Hint("commit a copy of it, or move the Inlay configs from transformers to the parameter configs"), r.listedIn))
	}
	for _, f := range u.contents.folders {
		onlyLists := types.Kustomization{TypeMeta: f.data.TypeMeta, MetaData: f.data.MetaData, Resources: f.data.Resources}
		if f.holdsPlugins && !reflect.DeepEqual(*f.data, onlyLists) {
			errs = append(errs, fault(problem.New("this kustomization yields the configs of plugins, so in the sidecar it may only list them").
				Hint("keep resources, and remove its other fields"), f.file.Name))
		}
	}
	for _, p := range u.contents.plugins {
		if !p.mayRunUntrusted() {
			errs = append(errs, fault(problem.New("the %s %s needs a plugin, program or image that the sidecar does not run", p.node.GetKind(), p.name).
				Hint("it runs kustomize's own plugins, and Inlay configs in the plugin form or with exec: {path: inlay}"), p.file))
		}
	}
	return errs.Err()
}

func (p *plugin) mayRunUntrusted() bool {
	apiVersion, kind := p.node.GetApiVersion(), p.node.GetKind()
	if apiVersion == konfig.BuiltinPluginApiVersion {
		// kustomize would take the items of a list for plugins.
		return !strings.HasSuffix(kind, "List")
	}
	switch (configType{apiVersion, kind}) {
	case inlayType:
		return p.function == nil || p.startsInlay()
	case configMapType:
		return p.startsInlay()
	}
	return false
}

// inPluginForm returns a config as JSON. Its metadata is only its name and namespace,
// since annotations can name a program, or an earlier kind that kustomize would run.
func (p *plugin) inPluginForm() ([]byte, error) {
	var fields map[string]json.RawMessage
	text, err := p.node.MarshalJSON()
	if err != nil || json.Unmarshal(text, &fields) != nil {
		return nil, notYAML(manifest.File{Name: p.file}, "the config of a plugin")
	}
	set := func(key string, value any) {
		fields[key], _ = json.Marshal(value) // These are strings, which always encode.
	}
	set("apiVersion", p.node.GetApiVersion())
	set("kind", p.node.GetKind())
	set("metadata", types.ObjectMeta{Name: p.name, Namespace: p.node.GetNamespace()})
	if p.startsInlay() {
		var quoted []string
		for _, arg := range p.function.Exec.Args {
			quoted = append(quoted, "'"+strings.ReplaceAll(arg, "'", `'"'"'`)+"'")
		}
		set("argsOneLiner", strings.Join(quoted, " "))
		delete(fields, "argsFromFile")
	}
	return json.Marshal(fields)
}
