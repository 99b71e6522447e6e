package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
)

// A base looks a password up into a ConfigMap. Nothing that later reads the build may show it.
func TestALookedUpValueStaysSecretThroughABuild(t *testing.T) {
	const password = "Kumquat77"
	const lookUp = `patches:
- target: {kind: ConfigMap, name: app}
  template: true
  set: |
    data.url: 'db://{{ lookup "Secret" "db" "data.p" }}@db'
    data.[a.yaml].users.0: '{{ lookup "Secret" "db" "data.p" }}'
`
	const generators = "configMapGenerator: [{name: app, literals: [url=none, other=a, 'a.yaml={users: [nobody]}']}]\n" +
		"secretGenerator: [{name: db, literals: [p=" + password + "]}]\n"
	overlays := map[string]string{
		"misfit": "- {target: {name: app}, expect: {data.url: old}, set: {data.url: new}}\n",
		"inside": "- {target: {name: app}, set: {'data.[a.yaml].users.[=root]': a}}\n",
		"copy":   "- {target: {name: app}, patch: '[{op: copy, from: /data/url, path: /data/other}]'}\n",
		"index":  "- {target: {name: app}, set: {'data.[a.yaml].users.0': a}}\n",
	}
	for form, head := range map[string]string{"plugin": pluginConfig, "exec": execConfig} {
		t.Run(form, func(t *testing.T) {
			s := newShell(t, "kustomize")
			s.run("inlay install kustomize")
			s.write("plain/kustomization.yaml", generators)
			s.write("base/kustomization.yaml", "resources: [../plain]\ntransformers: [inlay.yaml]\n")
			s.write("base/inlay.yaml", edited(t, head, "name: test", "name: base")+lookUp)
			for name, entry := range overlays {
				s.write(name+"/kustomization.yaml", "namePrefix: x-\n"+overlay)
				s.write(name+"/inlay.yaml", head+"patches:\n"+entry)
			}
			for command, want := range map[string]string{
				"inlay diff --enable-exec -k misfit":                                "expect",
				"inlay diff --enable-exec -k inside":                                "no item is",
				"inlay diff --enable-exec -k copy":                                  `+  other: "***`,
				"inlay diff --enable-exec -k copy -o json":                          "data.other",
				"inlay ls --enable-exec -k misfit":                                  "expect",
				"inlay compare --enable-exec -k plain base":                         "url",
				"inlay compare --enable-exec -k plain base -o json":                 "data.url",
				"inlay compare --enable-exec -k -c misfit/inlay.yaml misfit misfit": "expect",
				"inlay derive --enable-exec -k plain base":                          "--show-secrets",
				"inlay pin --enable-exec -k misfit":                                 "expect",
				"inlay pin --enable-exec -k index":                                  "pin:",
				"cd misfit; " + execBuild:                                           "expect",
				"cd inside; " + execBuild:                                           "no item is",
				"cd misfit; inlay argocd":                                           "expect",
			} {
				r := s.try(command)
				all := r.stdout + r.stderr
				if !strings.Contains(all, want) {
					t.Errorf("%s does not say %q:\n%s", command, want, all)
				}
				for _, leak := range []string{password, base64.StdEncoding.EncodeToString([]byte(password)), "internal.config"} {
					if strings.Contains(all, leak) {
						t.Errorf("%s shows %s:\n%s", command, leak, all)
					}
				}
			}
			// What is deployed has the value, and no trace of its mark.
			deployed := s.run("cd copy; " + execBuild)
			contains(t, deployed, "  other: db://"+password+"@db\n")
			if strings.Contains(deployed, "annotations") {
				t.Errorf("a mark is left:\n%s", deployed)
			}
			equal(t, s.run("cd copy; inlay argocd"), deployed)
		})
	}
}
