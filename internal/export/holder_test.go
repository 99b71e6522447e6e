package export_test

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/export"
)

const (
	release     = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\n"
	fluxSync    = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
	application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n"
)

// stub returns an export with a patch for each text.
func stub(texts ...string) *export.Export {
	x := &export.Export{}
	for _, text := range texts {
		x.Patches = append(x.Patches, tree.NewMapping().Set("patch", tree.NewString("# Written by inlay export.\n"+text+"\n")))
	}
	return x
}

// items spells the patches of stub as the items of a list.
func items(indent string, texts ...string) (spelled string) {
	for _, text := range texts {
		spelled += indent + "- patch: |\n" + indent + "    # Written by inlay export.\n" + indent + "    " + text + "\n"
	}
	return spelled
}

func written(t *testing.T, name, text string, x *export.Export) (result, warning string) {
	t.Helper()
	write(t, name, text)
	holder, err := export.ReadHolder(name)
	check(t, err)
	w, warnings, err := holder.With(x)
	check(t, err)
	return w.New, warnings.Error()
}

func TestAHolderKeepsEveryOtherByte(t *testing.T) {
	const own = "- path:   ours.yaml # why\n"
	const other = "kind:  Namespace\nmetadata: {name: shop}\n---\n"
	for name, c := range map[string]struct{ file, before, after string }{
		"a kustomization":   {"kustomization.yaml", "resources:\n- base # theirs\n", "resources:\n- base # theirs\npatches:\n" + items("", "a", "b")},
		"an empty list":     {"kustomization.yml", "patches: []\nnamespace: x\n", "patches:\n" + items("", "a", "b") + "namespace: x\n"},
		"after own":         {"Kustomization", "patches:\n" + own, "patches:\n" + own + items("", "a", "b")},
		"between own":       {"kustomization.yaml", "patches:\n" + own + items("", "x") + "# last\n" + own, "patches:\n" + own + items("", "a", "b") + "# last\n" + own},
		"fewer than before": {"kustomization.yaml", "patches:\n" + items("", "x", "y", "z") + "# last\n" + own, "patches:\n" + items("", "a", "b") + "# last\n" + own},
		"respelled by a formatter": {"kustomization.yaml",
			`patches: [{patch: "# Written by inlay export.\na\n"}, {patch: "# Written by inlay export.\nb\n"}]`,
			`patches: [{patch: "# Written by inlay export.\na\n"}, {patch: "# Written by inlay export.\nb\n"}]`},
		"CRLF and a BOM": {"kustomization.yaml", "\ufeffresources:\r\n- base\r\n",
			"\ufeffresources:\r\n- base\r\npatches:\r\n" + strings.ReplaceAll(items("", "a", "b"), "\n", "\r\n")},
		"no last newline": {"kustomization.yaml", "resources:\n- base", "resources:\n- base\npatches:\n" + items("", "a", "b")},
		"a Flux Kustomization among others": {"to.yaml", other + fluxSync + "spec:\n  path: x\n---\n" + other,
			other + fluxSync + "spec:\n  path: x\n  patches:\n" + items("  ", "a", "b") + "---\n" + other},
		"a HelmRelease with a post-renderer": {"to.yaml", release + "spec:\n  postRenderers:\n  - kustomize: {images: []}\n",
			release + "spec:\n  postRenderers:\n  - kustomize: {images: []}\n  - kustomize:\n      patches:\n" + items("      ", "a", "b")},
		"the HelmRelease that has the export": {"to.yaml",
			release + "---\n" + release + "spec:\n  postRenderers:\n  - kustomize:\n      patches:\n" + items("      ", "x") + "  - kustomize: {}\n",
			release + "---\n" + release + "spec:\n  postRenderers:\n  - kustomize:\n      patches:\n" + items("      ", "a", "b") + "  - kustomize: {}\n"},
		"the one source that kustomize builds": {"to.yaml", application + "spec:\n  sources:\n  - {chart: c}\n  - {ref: values}\n  - path: x\n",
			application + "spec:\n  sources:\n  - {chart: c}\n  - {ref: values}\n  - path: x\n    kustomize:\n      patches:\n" + items("      ", "a", "b")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, text := range []string{c.before, c.after} {
				got, _ := written(t, c.file, text, stub("a", "b"))
				equal(t, got, c.after)
			}
		})
	}
}

func TestFilesThatCannotHoldAnExport(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"another kind": {configMap, "to.yaml\n  the file holds no kustomization, no Flux Kustomization or HelmRelease, and no Argo CD Application with a source"},
		"two releases": {release + "---\n" + release, "to.yaml\n  the file has 2 places for the patches\n" +
			"  export without --to, and paste the list into one of them, and only one; from then on --to finds it"},
		"a chart under Argo CD": {application + "spec: {source: {path: x, helm: {}}}\n",
			"to.yaml\n  Argo CD applies patches only to a source that it builds with kustomize, and not beside chart, helm, directory or plugin\n" +
				"  give a chart a kustomization with helmCharts, and export to that"},
		"no list": {fluxSync + "spec: {patches: x}\n", "to.yaml: spec.patches\n  it is a string, and should be a list"},
		"SOPS":    {release + "sops: {mac: x}\n", "to.yaml\n  SOPS has encrypted the file, and would refuse it after a change\n  decrypt it, export, and encrypt it again"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "to.yaml", c.text)
			_, err := export.ReadHolder("to.yaml")
			if err == nil {
				t.Fatal("got no error")
			}
			equal(t, err.Error(), c.want)
		})
	}
}

func TestWarnsWhereAClientSideApplyWouldFail(t *testing.T) {
	sized := func(kib int) *export.Export {
		return exported(t, compile(t, setPort), strings.Replace(configMap, "port: 80", "port: 80 # "+strings.Repeat("x", kib<<10), 1))
	}
	_, warning := written(t, "to.yaml", release, sized(100))
	equal(t, warning, "")
	_, warning = written(t, "kustomization.yaml", "resources: []\n", sized(140))
	equal(t, warning, "")
	_, warning = written(t, "to.yaml", release, sized(140))
	equal(t, warning, "a resource that holds these patches takes 280 KiB, and a client-side apply refuses more than 256\n"+
		"  apply it server-side, or keep the patches in a kustomization.yaml")
}
