package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// The linker ignores -X for a variable that is not there, so only a build shows
// that the Makefile still names the right one.
func TestMakefileStampsTheVersion(t *testing.T) {
	s := newShell(t)
	plan := exec.Command(hosttest.Require(t, "make"), "--no-print-directory", "--dry-run", "bin/inlay", "VERSION=v1.2.3")
	plan.Dir = hosttest.Root(t)
	command := edited(t, execute(t, plan).stdout, "-o bin/inlay", `-o "$0"`)

	build := exec.Command("sh", "-c", command, s.dir+"/inlay")
	build.Dir = plan.Dir
	if r := execute(t, build); r.code != 0 {
		t.Fatal(r.stderr)
	}
	equal(t, s.run("./inlay version"), "inlay v1.2.3\n")

	_, variable, _ := strings.Cut(command, "-X ")
	variable, _, _ = strings.Cut(variable, "=")
	source := shell{t: t, dir: plan.Dir}
	contains(t, source.read("Dockerfile"), "-X "+variable+"=$VERSION")
}
