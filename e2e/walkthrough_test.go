package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// TestWalkthrough follows docs/walkthrough.md from top to bottom, under each Helm.
// A yaml block is the config, and a console block has commands with all that they print.
func TestWalkthrough(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(hosttest.Root(t), "docs", "walkthrough.md"))
	check(t, err)
	blocks := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code blocks")
	}
	const helm4Flags, setUp = "--post-renderer inlay", "inlay install helm"
	for host, flags := range map[string]string{"helm": helm4Flags, "helm3": helm4Flags + " --post-renderer-args patch"} {
		t.Run(host, func(t *testing.T) {
			s := newShell(t, host, "grep", "tail").in("examples/walkthrough")
			if host == "helm" {
				contains(t, string(page), "`"+setUp+"`")
				s.run(setUp)
			}
			for _, block := range blocks {
				switch language, body := block[1], block[2]; language {
				case "yaml":
					s.write("inlay.yaml", body)
				case "console":
					for _, step := range strings.Split("\n"+strings.ReplaceAll(body, helm4Flags, flags), "\n$ ")[1:] {
						checkWalkthroughStep(s, strings.TrimSuffix(step, "\n")+"\n", flags)
					}
				default:
					t.Fatalf("the test cannot follow this block:\n%s", block[0])
				}
			}
			// Once it is mended, Helm builds the new chart.
			contains(t, s.run(renderNewChart(flags)), "sample_limit: 5000")
		})
	}
}

func renderNewChart(postRenderer string) string {
	return "helm template demo ./monitor-2 " + postRenderer + " --post-renderer-args --config=inlay.yaml"
}

// checkWalkthroughStep runs one command of a console block and compares what it prints.
// Where the preview shows an error, Helm must stop with that error too.
func checkWalkthroughStep(s *shell, step, postRenderer string) {
	s.t.Helper()
	command, shown, _ := strings.Cut(step, "\n")
	if !strings.HasPrefix(command, "inlay diff") || !strings.HasPrefix(shown, "inlay.yaml:") {
		equal(s.t, s.run("("+command+") 2>&1"), shown)
		return
	}
	equal(s.t, s.failure(command), shown)
	s.t.Run("Helm stops too", func(t *testing.T) {
		needsProc(t)
		inner := *s
		inner.t = t
		contains(t, inner.failure(renderNewChart(postRenderer)), shown)
	})
}
