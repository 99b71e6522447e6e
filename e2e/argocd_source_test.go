package e2e

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// noChange gives the plugin something to do, and leaves every resource as it is.
var noChange = text("patches", "[{target: {kind: Absent}, options: {allowNoTarget: true}, set: {a: b}}]")

// asArgoCDReads decodes the plugin's output with the library that Argo CD uses.
// It returns each resource's name and data.a, or its kind if it has no name.
func asArgoCDReads(t *testing.T, stream string) string {
	t.Helper()
	var all []string
	decoder := kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(strings.TrimSuffix(stream, "\n")), 4096)
	for {
		var resource *unstructured.Unstructured
		err := decoder.Decode(&resource)
		if errors.Is(err, io.EOF) {
			return strings.Join(all, " ")
		}
		check(t, err)
		switch {
		case resource == nil:
		case resource.GetName() == "":
			all = append(all, resource.GetKind())
		default:
			a, _, _ := unstructured.NestedString(resource.Object, "data", "a")
			all = append(all, resource.GetName()+"="+a)
		}
	}
}

func littleEndian(text string) string {
	encoded := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

const kindless = "apiVersion: v1\nKind: ConfigMap\nmetadata: {name: typo}\n"

func jsonMap(a string) string {
	return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "z"}, "data": {"a": "` + a + `"}}`
}

// Each folder holds a.yaml and one more file. A text that starts with -> is a link.
func TestArgoCDReadsAFolderAsArgoCDDoes(t *testing.T) {
	const skip = "# +argocd:skip-file-rendering\n"
	noKind := func(name, line string) string {
		return name + "\n  the document at line " + line + " has no kind, and Argo CD refuses such a document\n"
	}
	z := configMap("z", "old")
	for name, c := range map[string]struct{ file, text, adds, failure string }{
		"a hidden folder":            {file: "z/.hidden/z.yaml", text: z, adds: " z=old"},
		"a hidden file":              {file: "z/.z.yml", text: z, adds: " z=old"},
		"a folder named like a file": {file: "z.yaml/z.yaml", text: z, adds: " z=old"},
		"a folder named Chart.yaml":  {file: "Chart.yaml/notes.txt"},
		"another extension":          {file: "z.YAML", text: z},
		"the skip marker":            {file: "z.yaml", text: z + skip},
		"a skipped broken file":      {file: "z.yaml", text: skip + "{{ apiVersion: kind: metadata:"},
		"skipped Jsonnet":            {file: "z.jsonnet", text: skip + "{}"},
		"a Jsonnet library":          {file: "z.libsonnet", text: "{}"},
		"Jsonnet": {file: "z.jsonnet", text: "{}", failure: "z.jsonnet\n  Argo CD would render this Jsonnet file, and Inlay cannot\n" +
			"  commit what it renders, or mark a file that holds no resources with the comment +argocd:skip-file-rendering\n"},

		"other YAML":                   {file: "values.yaml", text: "port: 1\n"},
		"other YAML that is broken":    {file: "z.yaml", text: "kind: [{{ if\n"},
		"other YAML that is not UTF-8": {file: "z.yaml", text: "a: \xE9\n"},
		"other YAML that is a list":    {file: "z.yaml", text: "- {op: remove, path: /a}\n"},
		"overrides for Argo CD":        {file: ".argocd-source.yaml", text: "plugin: {name: inlay}\n"},
		"an empty file":                {file: "z.yaml"},
		"blank documents":              {file: "z.yaml", text: "null\n---\n# None.\n---\n" + z + "---\n", adds: " z=old"},
		"no kind":                      {file: "z.yaml", text: kindless + "data: {kind: x}\n", failure: noKind("z.yaml", "1")},
		"an empty kind":                {file: "z.yaml", text: kindless + "kind:\n", failure: noKind("z.yaml", "1")},
		"no kind after a resource":     {file: "z.yaml", text: z + "---\nnot: a resource\n", failure: noKind("z.yaml", "5")},
		"no kind before a resource":    {file: "z.yaml", text: kindless + "---\n" + z, failure: noKind("z.yaml", "1")},
		"a bare list of resources":     {file: "z.yaml", text: "- " + jsonMap("old"), failure: noKind("z.yaml", "1")},
		"only a kind":                  {file: "z.yaml", text: "kind: Odd\n", adds: " Odd"},
		"an empty List":                {file: "z.yaml", text: "apiVersion: v1\nkind: List\nitems: []\n", adds: " List"},

		"other JSON":        {file: "package.json", text: `{"name": "app"}`},
		"JSON with no kind": {file: "z.json", text: `{"apiVersion": "v1", "metadata": {}}`, failure: noKind("z.json", "1")},
		"a JSON array":      {file: "z.json", text: "[" + jsonMap("old") + "]", failure: noKind("z.json", "1")},
		"JSON with tabs":    {file: "z.json", text: strings.ReplaceAll(jsonMap("old"), " ", "\n\t"), adds: " z=old"},
		"JSON's escapes":    {file: "z.json", text: jsonMap(`\/\ud83d\ude00`), adds: " z=/\U0001F600"},
		"JSON's characters": {file: "z.json", text: jsonMap("x\u0085y\x7F"), adds: " z=x\u0085y\x7F"},

		"a byte order mark": {file: "z.json", text: "\uFEFF" + jsonMap("old"), adds: " z=old"},
		"UTF-16":            {file: "z.yaml", text: littleEndian(configMap("z", "é")), adds: " z=é"},
		"skipped UTF-16":    {file: "z.yaml", text: littleEndian(skip + z)},
		"CRLF":              {file: "z.yaml", text: strings.ReplaceAll("---\n"+z, "\n", "\r\n"), adds: " z=old"},
		"no last newline":   {file: "0.yaml", text: edited(t, z, " {a: old}\n", "\n  a: |\n    x"), adds: "z=x\n "},

		"a link within the repository": {file: "z.yaml", text: "-> ../shared.yaml", adds: " shared=old"},
		"a broken link":                {file: "z.yaml", text: "-> gone.yaml"},
		"a link to a folder":           {file: "z.yaml", text: "-> .."},
		"a link out of the repository": {file: "z.yaml", text: "-> ../../kubeconfig",
			failure: "z.yaml\n  the link leads outside the repository, and Argo CD refuses such a link\n"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := newShell(t)
			repository.write("shared.yaml", configMap("shared", "old"))
			s := repository.in("work/app").with("ARGOCD_APP_SOURCE_PATH=app")
			s.write("a.yaml", configMap("a", "old"))
			if target, isLink := strings.CutPrefix(c.text, "-> "); isLink {
				check(t, os.Symlink(target, s.dir+"/"+c.file))
			} else {
				s.write(c.file, c.text)
			}
			r := generate(s, noChange, text("recurse", "true"))
			equal(t, r.stderr, c.failure)
			switch {
			case c.failure != "":
				if r.code != 1 || r.stdout != "" {
					t.Errorf("want exit 1 and no output, got %+v", r)
				}
			case c.file < "a.yaml":
				equal(t, asArgoCDReads(t, r.stdout), c.adds+"a=old")
			default:
				equal(t, asArgoCDReads(t, r.stdout), "a=old"+c.adds)
			}
		})
	}
}

func TestArgoCDRefusesAChartsDocumentWithNoKind(t *testing.T) {
	eachHelm(t, func(t *testing.T, s *shell) {
		t.Helper()
		s.run("rm templates/*")
		s.write("templates/typo.yaml", kindless)
		want := result{code: 1, stderr: "helm template\n  the document at line 1 has no kind, and Argo CD refuses such a document\n" +
			"  it comes from shop/templates/typo.yaml\n"}
		if got := generate(s, noChange); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

// Hooks, tests, CRDs and lists are all Argo CD's to sort out. The skip marker counts only in a plain folder.
func TestArgoCDGetsAllThatAChartRenders(t *testing.T) {
	eachHelm(t, func(t *testing.T, s *shell) {
		t.Helper()
		s.write("crds/thing.json", edited(t, jsonMap("old"), `"z"`, `"crd"`))
		s.write("templates/tests/test.yaml", edited(t, configMap("test", "old"), "test}", "test, annotations: {helm.sh/hook: test}}"))
		s.write("templates/marked.yaml", "# +argocd:skip-file-rendering\n"+configMap("marked", "old"))
		s.write("templates/list.yaml", "apiVersion: v1\nkind: List\nitems:\n- "+jsonMap("old")+"\n")
		s.write("templates/odd.yaml", "kind: Odd\n")
		s.write("templates/off.yaml", "# Turned off.\n")
		want := asArgoCDReads(t, s.run("helm template demo . --include-crds"))
		equal(t, want, "crd=old demo-config= marked=old List Odd demo-migration= test=old")
		equal(t, asArgoCDReads(t, generated(s, noChange)), want)
	})
}

func TestArgoCDPicksTheToolAsArgoCDDoes(t *testing.T) {
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, "kustomize").in("examples/helm/chart")
			s.write(name, "resources: [listed.yaml]\n")
			s.write("listed.yaml", "# +argocd:skip-file-rendering\n"+configMap("listed", "old"))
			s.write("unlisted.yaml", configMap("unlisted", "old"))
			equal(t, asArgoCDReads(t, generated(s, noChange)), "listed=old")

			// With settings for another tool, Argo CD would use that tool.
			equal(t, generate(s, noChange, text("helm-release-name", "other")).stderr,
				"the Application has parameters for Helm, and its source has a kustomization beside its Chart.yaml\n"+
					"  the kustomization would be built; remove it or those parameters\n")
			equal(t, generate(s, noChange, text("recurse", "true")).stderr,
				"recurse is for a plain folder, and the source is a chart or a kustomization\n  remove the parameter\n")
		})
	}
}
