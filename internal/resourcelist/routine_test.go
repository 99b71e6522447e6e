package resourcelist

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/manifest"
)

// Envelopes give the same answer more slowly, so only this test sees who gets them.
func TestWhatIsRoutine(t *testing.T) {
	const fromKustomize = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ConfigMap
  data:
    run.sh: |
      cat *.yaml 2>&1 && cat <<EOF
      ---
  metadata:
    name: a
    annotations:
      config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/index: '0'
      internal.config.kubernetes.io/id: '1'
      config.k8s.io/id: '1'
`
	var keys strings.Builder
	for i := range mostKeys + 1 {
		fmt.Fprintf(&keys, "      k%d: v\n", i)
	}
	for name, c := range map[string]struct {
		more string
		want bool
	}{
		"what kustomize writes": {"", true},
		"wide data":             {"  spec:\n" + keys.String(), true},
		"wide annotations":      {keys.String(), false},
		"wide labels":           {"    labels:\n" + keys.String(), false},
	} {
		doc, err := open(manifest.File{Text: fromKustomize + c.more + "functionConfig: {}\n"})
		if err != nil {
			t.Fatal(err)
		}
		if got := isRoutine(doc); got != c.want {
			t.Errorf("%s: routine is %v", name, got)
		}
	}
}
