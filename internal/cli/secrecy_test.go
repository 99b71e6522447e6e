package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/cmdutil"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// marker is in every secret value. The old and the new version add a digit to it.
const marker = "Kumquat77"

// shape is one way in which a manifest can hold a Secret's value.
type shape struct {
	name string
	// manifest holds a resource named app, with the value in it.
	manifest func(value string) string
	// place selects the value, or the string that holds it. Options is what an entry needs to get there.
	place, options string
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func inGzip(text string) string {
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	_, _ = zip.Write([]byte(text)) // A buffer takes all writes.
	_ = zip.Close()
	return inBase64(zipped.String())
}

func resourceText(kind, rest string) string {
	return "apiVersion: v1\nkind: " + kind + "\nmetadata:\n  name: app\n  labels:\n    team: shop\n" + rest + "\n"
}

func shapes() []shape {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: inner}\nstringData:\n  p: %s\n"
	const flow = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "inner"}, "stringData": {"p": "%s"}}`
	// in puts the value into a text, encodes that, and puts the result into the body of a resource.
	in := func(kind, body string, encode func(string) string, text string) func(string) string {
		return func(value string) string {
			return resourceText(kind, fmt.Sprintf(body, encode(strings.ReplaceAll(text, "%s", value))))
		}
	}
	bare := func(text string) string { return text }
	file := func(key, text, below string) shape {
		return shape{name: "in " + key, manifest: in("Secret", "data:\n  "+key+": %s", inBase64, text), place: "data.[" + key + "]" + below}
	}
	carried := func(name string, encode func(string) string, text, below, options string) shape {
		return shape{name, in("Bundle", "spec: %s", encode, text), "spec" + below, options}
	}
	twice := func(text string) string { return strconv.Quote("values: " + strconv.Quote(text) + "\nother: 1\n") }
	dataURL := func(text string) string { return strconv.Quote("data:," + url.PathEscape(text)) }
	inList := func(value string) string {
		return "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(resourceText("Secret", "stringData: {p: "+value+"}"), "\n", "\n  ")
	}
	return []shape{
		{name: "data", manifest: in("Secret", "data:\n  p: %s", inBase64, "%s"), place: "data.p"},
		{name: "stringData", manifest: in("Secret", "stringData:\n  p: %s", bare, "%s # %s"), place: "data.p"},
		{name: "data that is not base64", manifest: in("Secret", "data:\n  p: %s", bare, "%s!"), place: "data.p"},
		{name: "data that stringData hides", manifest: in("Secret", "stringData: {p: x}\ndata:\n  p: %s", inBase64, "%s"), place: "data.p"},
		{name: "data twice", manifest: in("Secret", "data: {p: eA==}\ndata:\n  p: %s", inBase64, "%s"), place: "data.p"},
		{name: "last applied", manifest: in("Secret", "  annotations: {last-applied: %s}", strconv.Quote, flow), place: "metadata.annotations.last-applied.stringData.p"},
		{name: "gzip", manifest: in("Secret", "data:\n  a.json.gz: %s", inGzip, `{"p": "%s"}`), place: "data.[a.json.gz].p"},
		{name: "an item of a List", manifest: inList, place: "data.p"},
		file("a.yaml", "# %s\nusers:\n- name: %s\n- name: other\n", ".users.0.name"),
		file("flags.yaml", "args:\n- --token=%s\n- %s\n", ".args.1"),
		file("flow.yaml", "db: {p: a,%s}\n", ".db.p"),
		file("broken.yaml", "a: [%s\nb: *%s\n", ""),
		file("a.json", `{"users": [{"name": "%s", "rules": "[1]"}]}`, ".users.0.name"),
		file("a.toml", "[[db]]\nname = '%s'\n", ".db.0.name"),
		file("a.ini", "[db]\np = %s\n%s\n", ".db.p"),
		file("a.env", "P=%s\n", ".P"),
		file("padded.properties", "p=AAAA\n%s==\n", ".p"),
		file("words.properties", "p=correct\n%s horse\n", ".p"),
		file("a.xml", `<r><user name="%s">%s</user></r>`, ".r.user.@name"),
		file("a.hcl", "user \"%s\" {\n  p = \"%s\"\n}\n", ".user.p"),
		file("nginx.conf", "gzip on;\nmap $token $ok {\n  %s 1;\n}\n", ".gzip"),
		file("redis.conf", "requirepass %s\n", ".requirepass"),
		file("words.conf", "%s horse\nbattery staple\n", ""),
		file("tls.key", "-----BEGIN KEY-----\n%s\n-----END KEY-----\n", ""),
		file("line", "%s: with a colon\n", ""),
		carried("a mapping", bare, flow, ".stringData.p", ""),
		carried("a list", bare, "["+flow+"]", ".0.stringData.p", ""),
		carried("a SecretList", bare, "{kind: SecretList, items: [{stringData: {p: %s}}]}", ".items.0.stringData.p", ""),
		carried("a YAML string", strconv.Quote, secret, ".stringData.p", ""),
		carried("a JSON string", strconv.Quote, flow, ".stringData.p", ""),
		carried("a stream", strconv.Quote, "kind: Pod\nspec: {}\n---\n"+secret, ".1.stringData.p", ""),
		carried("a stream without ---", strconv.Quote, "kind: Pod\nspec: {}\n"+secret, ".stringData.p", ""),
		carried("a SecretList in a string", strconv.Quote, "kind: SecretList\nitems:\n- stringData: {p: %s}\n", ".items.0.stringData.p", ""),
		carried("a string in a string", twice, secret, ".values.stringData.p", ""),
		carried("base64", inBase64, secret, ".stringData.p", "encoding: base64"),
		carried("base64 of gzip", inGzip, secret, ".stringData.p", "encoding: base64"),
		carried("a data URL", dataURL, secret, ".stringData.p", ""),
		carried("a script", strconv.Quote, "#!/bin/sh\nkubectl apply -f - <<EOF\n"+secret+"EOF\n", "", ""),
		carried("a template", strconv.Quote, "{{- if .Values.on }}\n"+secret+"{{- end }}\n", "", ""),
		carried("a comment", strconv.Quote, "a: 1\n# kind: Secret\n# stringData: {p: %s}\nb: 2\n", ".a", ""),
		carried("a TOML string", strconv.Quote, "[addon]\nmanifest = '''\n"+secret+"'''\n", ".addon.manifest", "format: toml"),
	}
}

// entries returns what is run on a shape, by a name. All but set are meant to fail.
func (s shape) entries() map[string]string {
	at, above := strconv.Quote(s.place), strconv.Quote(s.place[:max(0, strings.LastIndex(s.place, "."))]+".nothing.here")
	if strings.HasSuffix(s.place, "]") || !strings.Contains(s.place, ".") {
		above = strconv.Quote(s.place + ".nothing.here")
	}
	return map[string]string{
		"set":     "set: {" + at + ": changed}",
		"expect":  "expect: {" + at + ": other}\n  set: {" + at + ": changed}",
		"key":     "set: {" + above + ": changed}",
		"filter":  "into: " + strings.Replace(above, "nothing.here", "[name=nobody]", 1) + "\n  patch: {a: 1}",
		"open":    "into: " + at + "\n  patch: {a: {b: 1}}",
		"replace": "into: " + at + "\n  replace: {text: Kumqat, with: x}",
		"hunk":    "into: " + at + "\n  type: diff\n  patch: \"@@ -1,2 +1,2 @@\\n-----BEGIN KEY-----\\n-Kumqat\\n+x\\n\"",
		"test":    "into: " + at + "\n  patch: [{op: test, path: '', value: other}]",
	}
}

// files returns versions of the shape's manifest, and the configs that are run on them.
func (s shape) files() map[string]string {
	const head = "apiVersion: inlay.fn/v1\nkind: Inlay\npatches:\n"
	const target = "- target: {name: app}\n  "
	files := map[string]string{
		"old.yaml": s.manifest(marker + "1"), "new.yaml": s.manifest(marker + "2"),
		"labelled.yaml": strings.Replace(s.manifest(marker+"1"), "team: shop", "team: cart", 1),
		"moved.yaml":    strings.NewReplacer("  name: app", "  name: shop", "  p:", "  P:", "spec:", "Spec:").Replace(s.manifest(marker + "1")),
		"none.yaml":     "apiVersion: v1\nkind: Pod\nmetadata: {name: other}\n",
		"label.yaml":    head + target + "set: {metadata.labels.team: cart}\n",
		"copy.yaml":     head + target + "template: true\n  set:\n    metadata.labels.copy: '{{ field " + strconv.Quote(s.place) + " }}'\n",
		"twice.yaml":    head + target + "expect: {metadata.labels.copy: other}\n",
		"delete.yaml":   head + target + "patch: {$patch: delete}\n",
		"failing.yaml":  head,
	}
	for name, entry := range s.entries() {
		entry = target + entry + "\n  " + s.options + "\n"
		if name == "set" {
			files["set.yaml"] = head + entry
		} else {
			files["failing.yaml"] += entry
		}
	}
	return files
}

// Nothing that a command prints or writes into a config shows a Secret's value, whatever holds it and
// whether or not the command succeeds. Only patch, get and the function may print it as their result.
func TestSecretsStayHidden(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			dir := writeFiles(t, s.files())
			for _, line := range secrecyCommands {
				wantHidden(t, dir, line)
			}
			// This proves that the shape holds the value where the commands look.
			stdout, _, _ := runInlay(dir, "compare ./old.yaml ./new.yaml --show-secrets", "")
			if !showsMarker(stdout) && !strings.Contains(s.name, "hides") {
				t.Errorf("--show-secrets does not show the value:\n%s", stdout)
			}
		})
	}
}

func wantHidden(t *testing.T, dir, line string) (code int) {
	t.Helper()
	stdout, stderr, code := runInlay(dir, line, "")
	if code == 2 {
		t.Errorf("inlay %s is wrong usage: %s", line, stderr)
	}
	if strings.HasPrefix(line, "patch") || strings.HasPrefix(line, "get") {
		stdout = ""
	}
	if showsMarker(stdout + stderr) {
		t.Errorf("inlay %s shows the value:\n%s%s", line, stdout, stderr)
	}
	return code
}

// The function returns the resources as they are, but neither its results nor its stderr show a value.
func TestSecretsStayHiddenInTheFunction(t *testing.T) {
	nested := func(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") + "\n" }
	for _, s := range shapes() {
		files := s.files()
		_, lateFailure, _ := strings.Cut(files["twice.yaml"], "patches:\n")
		for _, config := range []string{files["failing.yaml"], files["copy.yaml"] + lateFailure} {
			list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n- " + nested(files["old.yaml"]) + "functionConfig:\n  " + nested(config)
			stdout, stderr, code := runInlay("", "", list)
			_, results, hasResults := strings.Cut(stdout, "\nresults:")
			if code != 1 || !hasResults || showsMarker(results+stderr) {
				t.Errorf("%s: the function exits with %d, and should fail with results that hide the value:\n%s%s", s.name, code, results, stderr)
			}
		}
	}
}

// Under -k each config runs in a process of its own, and the messages pass through kustomize.
// A build is slow, so this takes one shape of each sort.
func TestSecretsStayHiddenInABuild(t *testing.T) {
	hosttest.Require(t, "kustomize")
	const function = "kind: Inlay\nmetadata:\n  name: %s\n  annotations: {config.kubernetes.io/function: 'exec: {path: inlay}'}\n"
	for _, s := range shapes() {
		if !slices.Contains([]string{"data", "in a.json", "in words.properties", "a YAML string"}, s.name) {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			sources := s.files()
			files := map[string]string{}
			for dir, configs := range map[string][]string{"good": {"copy", "set"}, "failing": {"failing"}, "late": {"copy", "twice"}} {
				files[dir+"/old.yaml"] = sources["old.yaml"]
				files[dir+"/kustomization.yaml"] = "resources: [old.yaml]\ntransformers:\n"
				for _, name := range configs {
					files[dir+"/kustomization.yaml"] += "- " + name + ".yaml\n"
					files[dir+"/"+name+".yaml"] = strings.Replace(sources[name+".yaml"], "kind: Inlay\n", fmt.Sprintf(function, name), 1)
				}
			}
			files["old.yaml"] = sources["old.yaml"]
			dir := writeFiles(t, files)
			for line, want := range map[string]int{
				"diff -k ./good": 0, "diff -k ./good -o json": 0, "compare -k ./old.yaml ./good": 0, "derive -k ./old.yaml ./good": 1,
				"diff -k ./late": 1, "ls -k ./late": 1, "pin -k ./failing": 1,
			} {
				if code := wantHidden(t, dir, line+" --enable-exec"); code != want {
					t.Errorf("inlay %s exits with %d, want %d", line, code, want)
				}
			}
		})
	}
}

var secrecyCommands = []string{
	"ls -o json ./old.yaml",
	"get --target .*/app **.nothing ./old.yaml",
	"compare ./old.yaml ./new.yaml",
	"compare ./old.yaml ./new.yaml -o json",
	"compare ./old.yaml ./new.yaml --ignore **.kind --ignore kind",
	"compare ./old.yaml ./new.yaml --ignore *.*.*.nothing --ignore data.a.yaml --stat",
	"compare ./old.yaml ./labelled.yaml",
	"compare ./none.yaml ./old.yaml -o json",
	"compare ./old.yaml ./new.yaml -c ./set.yaml",
	"compare ./old.yaml ./new.yaml -c ./set.yaml -c ./failing.yaml -o json",
	"diff -c ./set.yaml ./old.yaml",
	"diff -c ./set.yaml ./old.yaml -o json",
	"diff -c ./delete.yaml ./old.yaml",
	"diff -c ./copy.yaml ./old.yaml",
	"diff -c ./copy.yaml -c ./twice.yaml ./old.yaml",
	"compare ./old.yaml ./new.yaml -c ./copy.yaml",
	"pin --mark -c ./set.yaml -c ./copy.yaml ./old.yaml",
	"pin --mark -c ./failing.yaml ./old.yaml",
	"mend -c ./set.yaml ./old.yaml ./moved.yaml",
	"mend -c ./set.yaml -c ./failing.yaml ./old.yaml ./new.yaml",
	"compare -c ./set.yaml ./old.yaml ./moved.yaml",
	"export -c ./set.yaml ./old.yaml",
	"export -c ./label.yaml ./old.yaml",
	"export -c ./copy.yaml ./old.yaml",
	"export -c ./delete.yaml ./old.yaml",
	"patch -c ./failing.yaml ./old.yaml",
	"derive ./old.yaml ./new.yaml --expect",
	"derive ./old.yaml ./labelled.yaml",
}

// showsMarker also looks for its base64, which has three spellings by where it starts.
func showsMarker(text string) bool {
	for skip := range 3 {
		if strings.Contains(text, inBase64(marker[skip:])[:8]) {
			return true
		}
	}
	return strings.Contains(text, marker) || strings.Contains(text, "H4sI")
}

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// runInlay runs a command line in this process. A word that starts with ./ is a path in dir.
func runInlay(dir, line, stdin string) (stdout, stderr string, code int) {
	args := []string{} // For nil, cobra takes the arguments of the test.
	for word := range strings.FieldsSeq(line) {
		if strings.HasPrefix(word, "./") {
			word = filepath.Join(dir, word)
		}
		args = append(args, word)
	}
	var out, errs strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&errs)
	code = cmdutil.Execute(root)
	return out.String(), errs.String(), code
}
