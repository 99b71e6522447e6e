package pin_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/pin"
)

func TestWhatPinAddsToAnEntry(t *testing.T) {
	const jobs = "jobs:\n- {name: api, v: 1}\n- {name: node, v: 2}\nargs: [--a=1, x]\n"
	for _, c := range []struct {
		name, entry string
		// texts are the files of the entry's targets.
		texts []string
		// added is what the entry gains, and because is why its index has no guard.
		added, because string
	}{
		{"a negative index", "set: {jobs.-1.v: 3}", []string{jobs}, "expect: {jobs.-1.name: node}\npin: {found: 1}", ""},
		{"a scalar", "set: {args.0: --a=2}", []string{jobs}, "expect: {args.0: --a=1}\npin: {found: 1}", ""},
		{"a test is a guard", "patch: '[{op: test, path: /jobs/1/name, value: node}, {op: remove, path: /jobs/1}]'", []string{jobs}, "pin: {found: 1}", ""},
		{"targets that agree", "set: {jobs.0.v: 3}", []string{jobs, "jobs: [{name: api}]"}, "expect: {jobs.0.name: api}\npin: {found: 1, added: 1}", ""},
		{"targets that differ", "set: {jobs.0.v: 3}", []string{jobs, "jobs: [{name: db}]"}, "pin: {found: 1, added: 1}", "it means different items in different places"},
		{"a target without the item", "set: {jobs.0.v: 3, k: 1}", []string{jobs, "jobs: []"}, "pin: {found: 1, added: 2}", "it means different items in different places"},
		{"a printed index", "template: true\nset: {'jobs.{{ .i }}.v': 3}", []string{jobs}, "pin: {found: 1}", "which item it means may depend on a parameter"},
		{"a printed value", "template: true\nset: {jobs.1.v: '{{ .i }}'}", []string{jobs}, "expect: {jobs.1.name: node}\npin: {found: 1}", ""},
		{
			"a name with braces", "template: true\nset: {jobs.0.v: 3}", []string{"jobs: [{name: '{{ x }}'}]"},
			"pin: {added: 1}", "the entry is a template, in which its item's name would read as an action",
		},
		{
			"a key of an item is no place, and what is marked counts as added",
			"mergeKeys: {jobs: name, args: '='}\npatch: '{jobs: [{name: api, v: 1, w: 2}, {name: node, v: 3, $patch: add}], args: [--a=2, --b]}'",
			[]string{jobs}, "pin: {found: 2, added: 3}", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			indented := func(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n" }
			text := head + "params: {i: 1}\npatches:\n- target: {kind: ConfigMap}\n  into: data.[a.yaml]\n" + indented(c.entry)
			input := ""
			for i, file := range c.texts {
				input += "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a" + strconv.Itoa(i) + "}\ndata: {a.yaml: " + strconv.Quote(file) + "}\n"
			}
			got, result := pinned(t, text, input)
			if want := text + indented(c.added); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
			_, because, _ := strings.Cut(result.Warnings.Error(), "has no guard, because ")
			because, _, _ = strings.Cut(because, "\n")
			if because != c.because || c.because == "" && len(result.Warnings) > 0 {
				t.Errorf("got the warnings\n%v", result.Warnings)
			}
		})
	}
}

// pinned returns a config as inlay pin -i leaves it.
func pinned(t *testing.T, text, input string) (string, *pin.Result) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "inlay.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := config.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	files, err := configfile.Open(entries)
	if err != nil {
		t.Fatal(err)
	}
	result, err := pin.Pin(files, []pin.Run{{Entries: entries, Input: []manifest.File{{Name: "in.yaml", Text: input}}}}, pin.Options{})
	if err == nil {
		err = files.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	return readFile(t, path), result
}
