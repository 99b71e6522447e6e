package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRecipes runs the script that is named after a recipe's heading. There the
// command recipe writes inlay.yaml, from the page's header and the recipe's entries.
func TestRecipes(t *testing.T) {
	sections := strings.Split(readPage(t, "recipes.md"), "\n## ")
	header := blocks(sections[0], "yaml")[0]
	recipes := map[string]string{}
	for _, section := range sections[1:] {
		heading, _, _ := strings.Cut(section, "\n")
		name := strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(heading))
		if _, err := os.Stat("testdata/recipes/" + name + ".txtar"); err != nil {
			t.Errorf("the recipe %q has no script: %v", heading, err)
		}
		recipes[name] = section
	}
	runScripts(t, "testdata/recipes", map[string]command{"recipe": func(ts *testscript.TestScript, _ bool, _ []string) {
		entries := blocks(recipes[ts.Name()], "yaml")
		if len(entries) != 1 {
			ts.Fatalf("the page has no recipe of this name with one block of entries")
		}
		ts.Check(os.WriteFile(ts.MkAbs("inlay.yaml"), []byte(header+entries[0]), 0o644))
	}})
}
