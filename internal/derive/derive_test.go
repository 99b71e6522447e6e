package derive

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/selector"
)

var update = flag.Bool("update", false, "write what is derived into the files of testdata")

// printed returns the entries and the warnings, or the error.
func printed(result *Result, err error) string {
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	_, text, _ := strings.Cut(result.Config, "  name: fork\n")
	for _, warning := range result.Warnings {
		text += "warning: " + warning.Error() + "\n"
	}
	return text
}

// TestExamples reads archives of upstream, a fork, and what is printed. Each section
// after the first two is named by its options.
func TestExamples(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no examples", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			upstream, fork := sideOf(t, "upstream", string(archive.Files[0].Data)), sideOf(t, "fork", string(archive.Files[1].Data))
			for i, want := range archive.Files[2:] {
				has := func(option string) bool { return strings.Contains(want.Name, option) }
				got := printed(FromResources(upstream, fork, Options{Expect: has("--expect"), Merge: has("merge"), Delete: has("-k"), ShowSecrets: has("--show-secrets")}))
				if got != string(want.Data) && !*update {
					t.Errorf("%s: got\n%s\nwant\n%s", want.Name, got, want.Data)
				}
				archive.Files[2+i].Data = []byte(got)
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestBareFileAsPeopleSaveIt(t *testing.T) {
	const script = "#!/bin/sh\nset -e\nrun --fast\n"
	const want = "patches:\n- target: {kind: ConfigMap, name: a}\n  into: data.[run.sh]\n  type: diff\n  patch: |\n" +
		"    @@ -1,3 +1,3 @@\n     #!/bin/sh\n     set -e\n    -run --fast\n    +run --slow\n  pin: {found: 1}\n"
	into, err := selector.Parse("data.[run.sh]")
	if err != nil {
		t.Fatal(err)
	}
	fork := strings.ReplaceAll(script, "fast", "slow")
	for text, want := range map[string]string{
		fork:                                   want,
		"\uFEFF" + fork:                        want,
		strings.ReplaceAll(fork, "\n", "\r\n"): want,
		"\xFF\xFE#\x00":                        "error: run.sh: ConfigMap a\n  the text is UTF-16, and only UTF-8 can be patched\n  save it as UTF-8\n",
	} {
		upstream := sideOf(t, "upstream", holding("ConfigMap", "run.sh", script))
		if got := printed(FromFile(upstream, kube.Target{Kind: "ConfigMap"}, into, manifest.File{Name: "run.sh", Text: text}, Options{})); got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestSmallChangeInALongLine(t *testing.T) {
	line := strings.Repeat("-Dsome.option=value ", 60)
	got := checkRoundTrip(t, holding("ConfigMap", "OPTS", line+"-Xmx1g "+line), holding("ConfigMap", "OPTS", line+"-Xmx2g "+line), Options{})
	want := configOf("", []string{"- target: {kind: ConfigMap, name: a}\n  into: data.OPTS\n  replace:\n    text: -Xmx1g -Dsome.option=value\n    with: -Xmx2g -Dsome.option=value\n  pin: {found: 1}\n"})
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
