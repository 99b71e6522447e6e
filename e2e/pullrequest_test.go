package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

const reviewUpgrade = "./review.sh inlay.yaml ./old ./new"

func pullRequestShell(t *testing.T) *shell {
	t.Helper()
	s := newShell(t, "helm", "tr").in("examples/pull-request")
	s.run(s.documented("inlay install helm"))
	return s
}

func TestAPullRequestFailsUntilItIsMendedAndExported(t *testing.T) {
	s := pullRequestShell(t)
	expect := func(command string, code int, parts ...string) {
		t.Helper()
		r := s.try(command)
		if r.code != code || r.stderr != "" {
			t.Errorf("%s gives %+v", command, r)
		}
		for _, part := range parts {
			contains(t, r.stdout, part)
		}
	}
	expect(s.documented(reviewUpgrade), 1, "### What the upgrade means for the config\n", "no item has job_name=node\n", "### What inlay mend offers\n",
		"\n    +    data.[prometheus.yml].scrape_configs.[job_name=node-exporter].scrape_interval: 15s\n")

	s.run("helm template demo ./old >old.yaml; helm template demo ./new >new.yaml; inlay mend -c inlay.yaml -i old.yaml new.yaml")
	expect(reviewUpgrade, 0, "The config fits the new chart.\n")

	s.write("release.yaml", s.in("examples/flux").read("deploy/release.yaml"))
	expect(reviewUpgrade+" release.yaml", 1, "### The export\n\n    release.yaml: the export is stale")
	s.run("inlay export -c inlay.yaml new.yaml --to release.yaml")
	expect(reviewUpgrade+" release.yaml", 0, "The config fits the new chart.\n")
}

func TestAChartsTextStaysInTheCodeBlocks(t *testing.T) {
	s := pullRequestShell(t)
	const text = "MARK\\n```\\n# MARK\\r# MARK\\n::error::MARK $(cat inlay.yaml)"
	chart := s.read("new/templates/config.yaml")
	for _, template := range []string{edited(t, chart, "node-exporter", `"`+text+`"`), `{{ fail "` + text + `" }}`} {
		s.write("new/templates/config.yaml", template)
		r := s.try(reviewUpgrade)
		equal(t, r.stderr, "")
		contains(t, r.stdout, "::error::MARK $(cat inlay.yaml)")
		for _, line := range strings.FieldsFunc(r.stdout, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if !strings.HasPrefix(line, "    ") && (!strings.HasPrefix(line, "### ") || strings.Contains(line, "MARK")) {
				t.Errorf("this line is outside a code block: %q", line)
			}
		}
	}
}

func TestThePullRequestWorkflow(t *testing.T) {
	s := pullRequestShell(t)
	s.link("actionlint", hosttest.Require(t, "actionlint"))
	s.run("actionlint workflow.yaml")

	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	check(t, yaml.Unmarshal([]byte(s.read("workflow.yaml")), &workflow))
	steps := workflow.Jobs["review"].Steps
	// The last step runs in two checkouts of a repository, of which the new one is not yet mended.
	s.in("work/old").write("README", "")
	checkout := s.in("work/new").with("GITHUB_STEP_SUMMARY=summary.md")
	checkout.write("summary.md", "")
	s.run(`cp -R old "$HOME/../work/old/chart"; cp -R new "$HOME/../work/new/chart"; cp inlay.yaml review.sh "$HOME/../work/new"`)
	if r := checkout.try(steps[len(steps)-1].Run); r != (result{code: 1}) {
		t.Errorf("want exit 1 and nothing in the log, got %+v", r)
	}
	contains(t, checkout.read("summary.md"), "no item has job_name=node\n")
}

func TestThePreCommitHook(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(hosttest.Root(t), ".pre-commit-hooks.yaml"))
	check(t, err)
	var hooks []struct {
		Entry, Files string
		Args         []string
	}
	check(t, yaml.Unmarshal(text, &hooks))
	hook := hooks[0]
	for name, want := range map[string]bool{"inlay.yaml": true, "a/inlay.yml": true, "prod.inlay.yaml": true, "no-inlay.yaml": false, "inlay.yaml.bak": false} {
		if got := regexp.MustCompile(hook.Files).MatchString(name); got != want {
			t.Errorf("the hook takes %s: %t", name, got)
		}
	}

	s := newShell(t).in("examples/pull-request")
	command := hook.Entry + " " + strings.Join(hook.Args, " ")
	equal(t, s.run(command+" inlay.yaml"), "")
	s.write("-h.inlay.yaml", edited(t, s.read("inlay.yaml"), "target:", "traget:"))
	contains(t, s.failure(command+" -h.inlay.yaml inlay.yaml"), "-h.inlay.yaml:")
}
