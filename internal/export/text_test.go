package export

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Each string of up to three awkward pieces must read back as it is, as a key, a path and a value.
func TestKustomizesReaderGetsEachString(t *testing.T) {
	pieces := []string{"", "a", "b: c", "\n", " ", "\t", "\r", "${X}", "$", `\`, `"`, "#", "- ", "é", "\u00a0", "\u2028", "\uFEFF", "\x01", "no", "1", "---", "~"}
	for _, a := range pieces {
		for _, b := range pieces {
			for _, c := range pieces {
				want := a + b + c
				value := tree.NewMapping().Set("k"+want, tree.NewString(want))
				// kustomize trims the text.
				text := strings.TrimSpace(patchText("", []step{{op: "add", path: "/" + want, value: value}}))
				var got []struct {
					Path  string
					Value map[string]any
				}
				if err := yaml.Unmarshal([]byte(text), &got); err != nil || got[0].Path != "/"+want || got[0].Value["k"+want] != want {
					t.Fatalf("%q reads as %q, %v from\n%s", want, got, err, text)
				}
			}
		}
	}
}
