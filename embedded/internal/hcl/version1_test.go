package hcl_test

import (
	"encoding/json"
	"strings"
	"testing"

	version1 "github.com/hashicorp/hcl"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// Vault and SPIRE read their files with version 1 of HCL.
func TestVersion1ReadsWhatIsWritten(t *testing.T) {
	const text = `quoted = "old"
escaped = "a\tb \u00e9"
reference = "password=${DBPW} host=old"
heredoc = <<EOT
old
EOT
indented = <<-EOT
    old
    EOT
number = 1
list = ["old"]
block "label" {
  inner = "old"
}
`
	pieces := []string{"a", "b c", " ", "\t", "\n", "\n", "\r", `"`, `\`, "$", "${", "${x}", "${DBPW}", "%{", "%", "{", "}", "#", "//", "/*", "EOT", "é", "😀", "\x01"}
	refused := 0
	for seed := range *rounds * 5 {
		g := treetest.New(seed)
		var value strings.Builder
		for range g.IntN(6) {
			value.WriteString(treetest.Pick(g, pieces...))
		}
		want := tree.NewString(value.String() + treetest.Pick(g, "", "\n"))
		start := text
		if g.OneIn(4) {
			start = strings.ReplaceAll(text, "\n", "\r\n")
		}
		result, err := plainHCL.Rewrite(t, start, func(root *tree.Node) *tree.Node {
			for _, key := range []string{"quoted", "escaped", "reference", "heredoc", "indented", "number", "added"} {
				root = root.Set(key, want)
			}
			return root.Set("list", tree.NewList(want, want)).Set("block", root.Get("block").Set("inner", want))
		})
		if err != nil {
			refused++
			continue
		}
		var got struct {
			Quoted, Escaped, Reference, Heredoc, Indented, Number, Added string
			List                                                         []string
			Block                                                        map[string]struct{ Inner string }
		}
		if err := version1.Decode(&got, result); err != nil {
			t.Fatalf("%v\n%s", err, result)
		}
		values := []string{got.Quoted, got.Escaped, got.Reference, got.Heredoc, got.Indented, got.Number, got.Added, got.Block["label"].Inner}
		for _, read := range append(values, got.List...) {
			if read != want.Text() || len(got.List) != 2 {
				shown, _ := json.Marshal(got)
				t.Fatalf("want %q everywhere, and got %s from\n%q", want.Text(), shown, result)
			}
		}
	}
	if refused > int(*rounds)/2 {
		t.Errorf("%d edits were refused", refused)
	}
}
