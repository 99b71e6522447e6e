package pin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// corrected names the samples that no longer work as they did, each with words from
// the line of CHANGELOG.md that says why.
var corrected = map[string]string{
	"testdata/cases/edits.yaml on a mapping a star before = is still a pattern of keys": "A pattern of keys that holds `=`",
	"testdata/cases/edits.yaml on a mapping it is still a key that holds =":             "A pattern of keys that holds `=`",
	"testdata/cases/directives.yaml CoreDNS forwards elsewhere, and gains a zone":       "another `@` than the only block",
	"testdata/cases/directives.yaml a Vault listener":                                   "in HCL",
	"testdata/cases/directives.yaml YAML under the name of another format":              "under the key of another format",
	"testdata/cases/formats.yaml a JSON patch on TOML":                                  "A `move` within one mapping",
	"testdata/cases/flat.yaml a moved env value keeps its spelling and its comments":    "A `move` within one mapping",
	"testdata/cases/formats.yaml a Corefile line, once only":                            "restart once",
	"testdata/cases/types.yaml or a placeholder":                                        "keeps the quotes",
}

// fate is what the upgrade does to a sample.
type fate struct {
	// didWork means that the release patched the input, and wasMarked that the config needed inlay pin --mark.
	didWork, wasMarked bool
	// fault is empty if it works as it did.
	fault string
}

func TestTheConfigsOfTheLaxReleaseStillWork(t *testing.T) {
	r := checkOutRelease(t)
	samples := r.samples(t)
	binary, scratch := hosttest.Build(t, "."), t.TempDir()
	fates := make([]fate, len(samples))
	parallel.For(len(samples), func(i int) { fates[i] = upgrade(samples[i], r.binary, binary, scratch) })

	changelog := strings.Join(strings.Fields(readFile(t, filepath.Join(hosttest.Root(t), "CHANGELOG.md"))), " ")
	worked, marked := 0, 0
	for i, one := range fates {
		words, isListed := corrected[samples[i].name]
		switch {
		case one.fault != "" && !isListed:
			t.Errorf("%s: %s", samples[i].name, one.fault)
		case one.fault == "" && isListed:
			t.Errorf("%s works as it did, and is listed as corrected", samples[i].name)
		case !strings.Contains(changelog, words):
			t.Errorf("%s: CHANGELOG.md does not say %q", samples[i].name, words)
		}
		if one.didWork {
			worked++
		}
		if one.wasMarked {
			marked++
		}
	}
	t.Logf("%d samples worked: %d needed marks, and %d meet a correction", worked, marked, len(corrected))
	if worked < 300 || marked < 20 {
		t.Errorf("only %d samples worked, and %d needed marks", worked, marked)
	}
}

// upgrade takes a sample from one binary to the next, as a user would.
func upgrade(s sample, before, after, scratch string) fate {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return fate{fault: err.Error()}
	}
	defer os.RemoveAll(dir)
	files := append([]txtar.File{{Name: "the-config.yaml", Data: []byte(s.config)}}, s.files...)
	if err := txtar.Write(&txtar.Archive{Files: files}, dir); err != nil {
		return fate{fault: err.Error()}
	}
	run := func(binary string, args ...string) (out string, ok bool) {
		cmd := exec.Command(binary, append(args, "-c", "the-config.yaml")...)
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader(s.input)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		stdout, err := cmd.Output()
		if err != nil {
			return stderr.String(), false
		}
		return string(stdout), true
	}
	want, ok := run(before, "patch")
	if !ok {
		return fate{}
	}
	first, fitted := run(after, "patch")
	if fitted && first != want {
		return fate{didWork: true, fault: "it gives\n" + first + "and gave\n" + want}
	}
	// Also a config that needs no mark must come through the command unharmed.
	if message, ok := run(after, "pin", "--mark", "-i"); !ok {
		return fate{didWork: true, fault: "pin --mark fails: " + message}
	}
	if got, _ := run(after, "patch"); got != want {
		return fate{didWork: true, fault: "marked, it gives\n" + got + "and gave\n" + want}
	}
	return fate{didWork: true, wasMarked: !fitted}
}
