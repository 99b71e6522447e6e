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
// A yaml block is the config, a diff block changes one line of it, an sh block
// sets up Helm 4, and a console block is a command with all that it prints.
func TestWalkthrough(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(hosttest.Root(t), "docs", "walkthrough.md"))
	check(t, err)
	blocks := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code blocks")
	}
	const helm4Flags = "--post-renderer inlay"
	for host, flags := range map[string]string{"helm": helm4Flags, "helm3": helm4Flags + " --post-renderer-args patch"} {
		t.Run(host, func(t *testing.T) {
			s := newShell(t, host).in("examples/walkthrough")
			for _, block := range blocks {
				switch language, body := block[1], block[2]; language {
				case "yaml":
					s.write("inlay.yaml", body)
				case "diff":
					before, after, _ := strings.Cut(strings.TrimPrefix(body, "-"), "\n+")
					s.write("inlay.yaml", edited(t, s.read("inlay.yaml"), before+"\n", after))
				case "sh":
					if host == "helm" {
						s.run(body)
					}
				case "console":
					checkWalkthroughStep(s, strings.ReplaceAll(body, helm4Flags, flags), flags)
				default:
					t.Fatalf("the test cannot follow this block:\n%s", block[0])
				}
			}
		})
	}
}

// checkWalkthroughStep runs the command of a console block and compares what it prints.
// Where the preview shows an error, Helm must stop with that error too.
func checkWalkthroughStep(s *shell, block, postRenderer string) {
	s.t.Helper()
	command, shown, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
	if !strings.HasPrefix(shown, "inlay.yaml:") {
		equal(s.t, s.run(command+" 2>&1"), shown)
		return
	}
	equal(s.t, s.failure(command), shown)
	s.t.Run("Helm stops too", func(t *testing.T) {
		needsProc(t)
		inner := *s
		inner.t = t
		render, _, _ := strings.Cut(command, "|")
		contains(t, inner.failure(render+postRenderer+" --post-renderer-args --config=inlay.yaml"), shown)
	})
}
