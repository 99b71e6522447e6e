package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

func TestInlayLinksNoClient(t *testing.T) {
	t.Parallel()
	links := func(pkg string) (found []string) {
		cmd := exec.Command("go", "list", "-deps", pkg)
		cmd.Dir = hosttest.Root(t)
		out, err := cmd.Output()
		must(t, err)
		for dep := range strings.FieldsSeq(string(out)) {
			for _, module := range []string{"k8s.io/client-go/", "k8s.io/cli-runtime/", "k8s.io/api/"} {
				if strings.HasPrefix(dep, module) {
					found = append(found, dep)
				}
			}
		}
		return found
	}
	equal(t, "what inlay links of the Kubernetes client", strings.Join(links("."), "\n"), "")
	equal(t, "whether the check finds it in kubectl-inlay", len(links("./cmd/kubectl-inlay")) > 0, true)
}
