package configfile

import (
	"os"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/preview"
)

const head = "apiVersion: inlay.fn/v1\nkind: Inlay\npatches:\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// opened writes a config into a new working folder, and opens it.
func opened(t *testing.T, text, patchFile string) (*Files, []*Entry) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "c.yaml", text)
	write(t, "p.yaml", patchFile)
	loaded := must(config.Load("c.yaml"))
	files := must(Open(loaded))
	var entries []*Entry
	for _, one := range loaded {
		entries = append(entries, files.Entry(one.At))
	}
	return files, entries
}

func wantWritten(t *testing.T, files *Files, name, want string) {
	t.Helper()
	if err := files.Write(); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(name))); got != want {
		t.Errorf("%s is\n%q\nwant\n%q", name, got, want)
	}
}

func TestPinIsOneLastLine(t *testing.T) {
	const pin = "pin: {found: 1, added: 2}"
	const entry = "- target: {name: a}   # why\n  set:\n    k:   1.10\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, test := range map[string]struct{ text, want string }{
		"block":         {head + entry, head + entry + "  " + pin + "\n"},
		"CRLF and BOM":  {bom + crlf(head+entry), bom + crlf(head+entry+"  "+pin+"\n")},
		"no last break": {head + strings.TrimSpace(entry), head + entry + "  " + pin},
		"flow":          {head + "- {target: {name: a}, set: {k: 1}}\n", head + "- {target: {name: a}, set: {k: 1}, " + pin + "}\n"},
		"documents":     {"---\n# none\n---\n" + head + entry + "---\n" + head + entry, "---\n# none\n---\n" + head + entry + "  " + pin + "\n---\n" + head + entry + "  " + pin + "\n"},
		"string":        {head + "- target: {name: a}\n  set: |\n    k: 1\n\n# next\n" + entry, head + "- target: {name: a}\n  set: |\n    k: 1\n  " + pin + "\n\n# next\n" + entry + "  " + pin + "\n"},
		"anchors":       {head + "- &a\n  target: {name: a}\n  set: {k: 1}\n- <<: *a\n  into: b\n", head + "- &a\n  target: {name: a}\n  set: {k: 1}\n  " + pin + "\n- <<: *a\n  into: b\n"},
		"pinned":        {head + "- pin:\n    found: 7  # all\n  target: {name: a}\n  set: {k: 1}\n", head + "- pin:\n    found: 1  # all\n    added: 2\n  target: {name: a}\n  set: {k: 1}\n"},
		"JSON": {
			`{"apiVersion": "inlay.fn/v1", "kind": "Inlay", "patches": [{"target": {"name": "a"}, "set": {"k": 1}}]}`,
			`{"apiVersion": "inlay.fn/v1", "kind": "Inlay", "patches": [{"target": {"name": "a"}, "set": {"k": 1}, "pin": {"found": 1, "added": 2}}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			files, entries := opened(t, test.text, "")
			for _, entry := range entries {
				entry.SetPin(config.Count{Found: 1, Added: 2})
			}
			wantWritten(t, files, "c.yaml", test.want)
		})
	}
}

func setK(_ int, doc *tree.Node) *tree.Node { return doc.Set("k", tree.NewString("new")) }

func TestDocumentsAreEditedWhereTheyAre(t *testing.T) {
	const text = head + "- target: {name: a}\n  patch: {k: old}\n- target: {name: a}\n  template: true\n  patch: |\n    k:  old # ours\n    j: {{ .j }}\n    ---\n    k: old\n- target: {name: a}\n  path: p.yaml\n"
	files, entries := opened(t, text, bom+"k: old\r\n")
	for _, entry := range entries {
		if err := entry.EditDocuments("patch", setK); err != nil {
			t.Fatal(err)
		}
	}
	if got := must(files.Entries())[2].Body.Text(); got != "k: new\r\n" {
		t.Errorf("before it is written, the patch file reads %q", got)
	}
	wantWritten(t, files, "c.yaml", strings.ReplaceAll(text, "old", "new"))
	if got := string(must(os.ReadFile("p.yaml"))); got != bom+"k: new\r\n" {
		t.Errorf("the patch file is %q", got)
	}
}

func TestNewFieldsAndEntries(t *testing.T) {
	files, entries := opened(t, head+"# why\n- target: {name: a}\n  set: {j: 1}\n", "")
	entries[0].SetPin(config.Count{Found: 1})
	if err := entries[0].EditDocuments("expect", setK); err != nil {
		t.Fatal(err)
	}
	entries[0].InsertBefore(entries[0].Node().Set("set", nil).Set("pin", nil))
	edited := must(files.Entries())
	if len(edited) != 2 || edited[0].Action != config.Expect || edited[1].Source != "c.yaml:5" || *edited[1].Pin != (config.Count{Found: 1}) {
		t.Errorf("the entries are %+v", edited)
	}
	wantWritten(t, files, "c.yaml", head+"- target: {name: a}\n  expect: {k: new}\n# why\n- target: {name: a}\n  set: {j: 1}\n  expect: {k: new}\n  pin: {found: 1}\n")
}

func TestSharedPatchFileGetsOneText(t *testing.T) {
	files, entries := opened(t, head+"- {target: {name: a}, path: p.yaml}\n- {target: {name: b}, path: p.yaml}\n", "k: old\n")
	_ = entries[0].EditDocuments("patch", setK)
	_ = entries[1].EditDocuments("patch", func(_ int, doc *tree.Node) *tree.Node { return doc.Set("k", tree.NewString("other")) })
	want := "c.yaml:5\n  several entries read the file p.yaml, and they need different changes to it\n  give each a file of its own"
	if err := files.Write(); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	entries[1].Reset()
	if got := must(files.Entries())[1].Body.Text(); got != "k: new\n" {
		t.Errorf("the other entry reads %q", got)
	}
}

func TestInlineConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = head + "- target: {name: a}\n  set: {k: 1}\n"
	holder := func(text string) string {
		return "transformers:\n- |\n  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\nresources: [m.yaml]\n"
	}
	write(t, "kustomization.yaml", holder(text))
	loaded := must(config.Parse(text, config.Origin{Name: "inline", Dir: "."}))
	files := must(Open(loaded, Inline{Name: "inline", File: "kustomization.yaml", Text: text}))
	files.Entry(loaded[0].At).SetPin(config.Count{Found: 1})
	wantWritten(t, files, "kustomization.yaml", holder(text+"  pin: {found: 1}\n"))
}

func TestDiffMasksWhatMayBeSecret(t *testing.T) {
	files, entries := opened(t, head+"- target: {kind: Secret}\n  set: {data.a: hunter2 kind 2, 'l.[p=hunter3].b': x}  # was hunter1\nparams: {p: hunter4}\n", "")
	entries[0].SetPin(config.Count{Found: 2})
	want := "--- c.yaml\n+++ c.yaml\n@@ -3,4 +3,5 @@\n patches:\n - target: {kind: Secret}\n   set: {data.a: ***, 'l.[p=***].b': ***\n+  pin: {found: 2}\n params: {p: ***}\n"
	if got := must(files.Diff(preview.Options{}, (*config.Entry).MayTouchSecret)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := must(files.Diff(preview.Options{ShowSecrets: true}, (*config.Entry).MayTouchSecret)); !strings.Contains(got, "hunter2") {
		t.Errorf("with the secrets shown, got\n%s", got)
	}
}
