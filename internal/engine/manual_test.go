package engine_test

import (
	"strings"
	"testing"
)

// TestTheManualsExamples runs each config and entry of the reference pages, which must all change something.
func TestTheManualsExamples(t *testing.T) {
	input := readFile(t, "../../testdata/manual.yaml")
	for _, page := range []string{"README.md", "docs/config.md", "docs/upgrades.md", "docs/selectors.md", "docs/formats.md", "docs/directives.md", "docs/templates.md"} {
		ran := 0
		for _, rest := range strings.Split(readFile(t, "../..", page), "```yaml\n")[1:] {
			block, _, _ := strings.Cut(rest, "```")
			if strings.HasPrefix(block, "- ") {
				block = head + "patches:\n" + block
			}
			e, err := compileWhole(block)
			if err != nil {
				t.Fatalf("%s: %v\n%s", page, err, block)
			}
			if got, err := patchText(e, input); err != nil || got == input {
				t.Errorf("%s: nothing changed: %v\n%s", page, err, block)
			}
			ran++
		}
		if ran == 0 {
			t.Errorf("%s has no example", page)
		}
	}
}

func TestTheManualsErrorAfterAnUpgrade(t *testing.T) {
	blocks := strings.Split(readFile(t, "../../docs/upgrades.md"), "```")
	e, err := compileWhole(strings.TrimPrefix(blocks[1], "yaml\n"))
	if err != nil {
		t.Fatal(err)
	}
	upgraded := strings.Replace(readFile(t, "../../testdata/manual.yaml"), "job_name: node", "job_name: node-exporter", 1)
	if _, err := patchText(e, upgraded); err == nil || "\n"+err.Error()+"\n" != blocks[3] {
		t.Errorf("got\n%v\nwant%s", err, blocks[3])
	}
}
