package e2e

import (
	"cmp"
	"os"
	"testing"
)

const (
	overlay = "resources: [../base]\ntransformers: [inlay.yaml]\n"
	setB    = "patches:\n- target: {kind: ConfigMap, name: app}\n  set: {data.a: b}\n"
)

// newSource returns the folder app of a repository that also has a base. The
// shell's root lies outside the repository.
func newSource(t *testing.T, hosts ...string) *shell {
	t.Helper()
	repository := newShell(t, append(hosts, "kustomize")...)
	repository.write("base/kustomization.yaml", "configMapGenerator: [{name: app, literals: [a=old]}]\n")
	s := repository.in("work/app").with("ARGOCD_APP_SOURCE_PATH=app")
	s.write("kustomization.yaml", overlay)
	s.write("inlay.yaml", pluginConfig+setB)
	return s
}

func (s *shell) symlink(name, target string) {
	s.t.Helper()
	check(s.t, os.RemoveAll(s.dir+"/"+name))
	check(s.t, os.Symlink(target, s.dir+"/"+name))
}

func refused(s *shell, parameters ...parameter) string {
	s.t.Helper()
	r := generate(s, parameters...)
	if r.code != 1 || r.stdout != "" {
		s.t.Fatalf("want exit 1 and no output, got %+v", r)
	}
	return r.stderr
}

func TestArgoCDBuildsAsALaptopDoes(t *testing.T) {
	const template = "patches:\n- target: {name: app}\n  template: true\n  set: {data.a: '{{ .a }} {{ .b }}'}\n"
	for name, files := range map[string]map[string]string{
		"the plugin form": {},
		"the exec form":   {"inlay.yaml": execConfig + setB},
		"a ConfigMap as the config": {"inlay.yaml": edited(t, execConfig, "inlay.fn/v1", "v1", "Inlay", "ConfigMap") +
			"data: {name: app, set: 'data.a: b'}\n"},
		"an inline config": {"kustomization.yaml": "resources: [../base]\ntransformers:\n" +
			"- '{apiVersion: inlay.fn/v1, kind: Inlay, metadata: {name: a}, patches: [{target: {name: app}, set: {data.a: b}}]}'\n"},
		"a patch file": {"inlay.yaml": pluginConfig + "patches: [{target: {name: app}, path: a/p.yaml}]\n", "a/p.yaml": "data: {a: b}\n"},
		"arguments of a plugin": {
			"inlay.yaml": pluginConfig + "argsOneLiner: --params ../p.yaml --param b=2\n" + template, "../p.yaml": "a: one\n",
		},
		"arguments of a function": {
			"inlay.yaml": edited(t, execConfig, "{path: inlay}", `{path: inlay, args: [--params, ../p.yaml, --param, "b=it''s \\ \"2\""]}`) + template,
			"../p.yaml":  "a: one\n",
		},
		"a shared folder, a component and kustomize's own plugin": {
			"kustomization.yaml":           "namePrefix: prod-\nresources: [../base]\ncomponents: [../more]\ntransformers: [../shared, labels.yaml]\n",
			"labels.yaml":                  "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}\nlabels: {a: b}\nfieldSpecs: [{path: metadata/labels, create: true}]\n",
			"../shared/kustomization.yaml": "resources: [inlay.yaml]\n",
			"../shared/inlay.yaml":         execConfig + "patches: [{target: {name: app}, expect: {data.a: b}, set: {data.a: c}}]\n",
			"../more/kustomization.yaml":   "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ntransformers: [inlay.yaml]\n",
			"../more/inlay.yaml":           pluginConfig + setB,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSource(t)
			for name, text := range files {
				s.write(name, text)
			}
			before := s.in("work").files()
			got := generated(s)
			equal(t, generated(s.with("ARGOCD_APP_SOURCE_PATH=")), got)
			equal(t, s.in("work").files()+s.in("tmp").files(), before)
			s.run("inlay install kustomize")
			equal(t, got, s.run(execBuild))
			if got == s.run("kustomize build ../base") {
				t.Error("nothing was patched")
			}
		})
	}
}

func TestArgoCDAppliesParametersToAndAfterTheBuild(t *testing.T) {
	s := newSource(t)
	s.write("inlay.yaml", pluginConfig+"argsOneLiner: --param a=own\npatches: [{target: {name: app}, template: true, set: {data.a: '{{ .a }}'}}]\n")
	s.write("../shared/later.yaml", pluginConfig+"patches: [{target: {kind: ConfigMap}, expect: {data.a: ours}, set: {data.later: yes}}]\n")
	got := generated(s, parameter{Name: "params", Map: map[string]string{"a": "ours"}}, array("configs", "../shared/later.yaml"))
	contains(t, got, "data:\n  a: ours\n  later: \"yes\"\n")

	equal(t, refused(s, array("configs", "../app/inlay.yaml")), `inlay.yaml
  the kustomization lists this config, and the parameter configs would apply it again
  remove it from the parameter
`)
	s.write("kustomization.yaml", "resources: [../base]\n")
	equal(t, refused(s), `the Application gives Inlay nothing to do
  add patches or configs to its spec.source.plugin.parameters
  or list an Inlay config under transformers in the kustomization
`)
}

func TestArgoCDRunsNoOtherProgram(t *testing.T) {
	const notRun = "needs a plugin, program or image that the sidecar does not run"
	const other = "apiVersion: example.com/v1\nkind: Other\nmetadata: {name: a}\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"another program": {map[string]string{"inlay.yaml": edited(t, execConfig, "path: inlay", "path: ./mine.sh") + setB}, notRun},
		"an image":        {map[string]string{"inlay.yaml": edited(t, execConfig, "exec: {path: inlay}", "container: {image: a}") + setB}, notRun},
		"another plugin":  {map[string]string{"inlay.yaml": pluginConfig + setB + "---\n" + other}, notRun},
		"a generator":     {map[string]string{"kustomization.yaml": overlay + "generators: [g.yaml]\n", "g.yaml": other}, notRun},
		"a list of plugins": {map[string]string{"inlay.yaml": pluginConfig + setB +
			"---\napiVersion: builtin\nkind: OtherList\nitems: [{apiVersion: example.com/v1, kind: Other, metadata: {name: a}}]\n"}, notRun},
		"a patched config": {map[string]string{
			"kustomization.yaml":   "resources: [../base]\ntransformers: [t]\n",
			"t/kustomization.yaml": "resources: [inlay.yaml]\ncommonAnnotations: {config.kubernetes.io/function: 'exec: {path: ./mine.sh}'}\n",
			"t/inlay.yaml":         pluginConfig + setB,
		}, "in the sidecar it may only list them"},
		"a remote base": {map[string]string{"kustomization.yaml": edited(t, overlay, "../base", "../base, 'http://127.0.0.1:1/a.git'")},
			"http://127.0.0.1:1/a.git is not in the repository"},
		"only another function": {map[string]string{"inlay.yaml": edited(t, execConfig, "path: inlay", "path: ./mine.sh", "Inlay", "Other")},
			"external plugins disabled"},
		// These two pass, as the sidecar's own Inlay.
		"a program named inlay": {files: map[string]string{"inlay.yaml": edited(t, execConfig, "path: inlay", "path: ./inlay") + setB}},
		"an earlier kind": {files: map[string]string{"inlay.yaml": pluginConfig + `  annotations:
    internal.config.kubernetes.io/previousKinds: Other
    internal.config.kubernetes.io/previousNames: a
    internal.config.kubernetes.io/previousNamespaces: default
` + setB}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSource(t)
			for _, program := range []string{"mine.sh", "inlay", "../../bin/docker", "../../home/.config/kustomize/plugin/example.com/v1/other/Other"} {
				s.write(program, "#!/bin/sh\necho >\"$HOME/ran\"\ncat\n")
			}
			for name, text := range c.files {
				s.write(name, text)
			}
			if c.want == "" {
				contains(t, generated(s), "  a: b\n")
			} else {
				contains(t, refused(s, noChange), c.want)
			}
			s.run(`[ ! -e "$HOME/ran" ]`)
		})
	}
}

func TestArgoCDReadsNothingOutsideTheRepository(t *testing.T) {
	const params = pluginConfig + "patches: [{target: {name: app}, template: true, set: {data.a: '{{ .a }}'}}]\nargsOneLiner: --params "
	for name, c := range map[string]struct {
		file, text, link, target, want string
		parameter                      parameter
	}{
		"a base":                 {file: "kustomization.yaml", text: edited(t, overlay, "../base", "../../outside")},
		"a base, and no config":  {file: "kustomization.yaml", text: "resources: [../../outside]\n"},
		"out and back":           {file: "kustomization.yaml", text: edited(t, overlay, "../base", "../../work/base")},
		"a linked base":          {link: "../base", target: "../outside"},
		"a linked config":        {link: "inlay.yaml", target: "../../outside/inlay.yaml"},
		"a linked kustomization": {link: "kustomization.yaml", target: "../../outside/kustomization.yaml"},
		"a linked file of a generator": {file: "../base/kustomization.yaml", text: "configMapGenerator: [{name: app, files: [a]}]\n",
			link: "../base/a", target: "../../outside/p.yaml", want: "no such file or directory"},
		"a linked patch": {file: "inlay.yaml", text: pluginConfig + "patches: [{target: {name: app}, path: p.yaml}]\n",
			link: "p.yaml", target: "../../outside/p.yaml", want: "the path p.yaml names no file"},
		"parameters":                   {file: "inlay.yaml", text: params + "../../../../outside/p.yaml\n"},
		"linked parameters":            {file: "inlay.yaml", text: params + "p.yaml\n", link: "p.yaml", target: "../../outside/p.yaml", want: "no such file or directory"},
		"parameters past a link":       {file: "inlay.yaml", text: params + "up/../../../outside/p.yaml\n", link: "up", target: ".."},
		"a base in another repository": {file: "kustomization.yaml", text: "resources: ['file:///absent/a.git']\n", want: "transport 'file' not allowed"},
		"configs":                      {parameter: array("configs", "../../outside/inlay.yaml")},
		"linked configs":               {parameter: array("configs", "../link/inlay.yaml"), link: "../link", target: "../outside"},
		"a link in their folder":       {parameter: array("configs", "../base"), link: "../base/c.yaml", target: "../../outside/inlay.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSource(t, "git")
			outside := s.in("outside")
			outside.write("kustomization.yaml", "configMapGenerator: [{name: app, literals: [a=outside]}]\n")
			outside.write("inlay.yaml", pluginConfig+setB)
			outside.write("p.yaml", "a: outside\n")
			if c.file != "" {
				s.write(c.file, c.text)
			}
			if c.link != "" {
				s.symlink(c.link, c.target)
			}
			parameters := []parameter{noChange}
			if c.parameter.Name != "" {
				parameters = append(parameters, c.parameter)
			}
			contains(t, refused(s, parameters...), cmp.Or(c.want, "leads outside the repository"))
		})
	}
}

func TestArgoCDFollowsLinksWithinTheRepository(t *testing.T) {
	s := newSource(t)
	want := generated(s)
	s.write("kustomization.yaml", edited(t, overlay, "../base", "../link"))
	s.symlink("../link", s.root+"/work/base")
	s.symlink("../unused", s.root+"/kubeconfig")
	equal(t, generated(s), want)

	// The source's own path passes a link, so that its steps do not count the way to the root.
	s.write("../a/b/file", "")
	s.symlink("../a/b/c", "../../app")
	linked := s.in("work/a/b/c").with("ARGOCD_APP_SOURCE_PATH=a/b/c")
	equal(t, generated(linked), want)
	contains(t, refused(linked, array("configs", "../../kubeconfig")), "leads outside the repository")
}

func TestArgoCDTakesNoChartFromOutsideTheRepository(t *testing.T) {
	eachHelm(t, func(t *testing.T, chart *shell) {
		t.Helper()
		s := chart.in("work")
		s.write("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{name: shop, version: 1.x, repository: 'file://../examples/helm/chart'}]\n")
		equal(t, refused(s, noChange), "Chart.yaml\n  the path ../examples/helm/chart leads outside the repository\n")
		contains(t, generated(s.with("ARGOCD_APP_SOURCE_PATH=work"), noChange), "timeout: 5s")
	})
}
