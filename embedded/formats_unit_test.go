package embedded_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

var unitEdits = []formatCase{
	{"quotes and marks are text", "[Service]\nA=\"x\" # y\nB = 'z'\n", `Service/A = '"x" ; z' ;; Service/B = z`, "[Service]\nA=\"x\" ; z\nB = z\n"},
	{"an empty value resets", "[Service]\nA=1\n", `Service/A = ["", 2] ;; Service/B = ""`, "[Service]\nA=\nA=2\nB=\n"},
	{
		"continued lines stay", "[Service]\nA=/bin/run \\\n# why\n  --one \\\n  --two=1\nB=2\n", `Service/A = "/bin/run    --one    --two=2"`,
		"[Service]\nA=/bin/run \\\n# why\n  --one \\\n  --two=2\nB=2\n",
	},
	{"continued lines go", "[Service]\nA=a \\\nB=b\nC=c\n", "Service/A -", "[Service]\nC=c\n"},
	{"an escaped backslash joins nothing", "[Service]\nA=a\\\\\nB=b\n", "Service/B = c", "[Service]\nA=a\\\\\nB=c\n"},
	{"a new key below a backslash", "[Service]\nA=a \\\n", "Service/B = b", "[Service]\nA=a \\\n\nB=b\n"},
	{"an indented line is a key", "[Service]\nA=a\n  B=b\nno setting\n", "Service/B = c", "[Service]\nA=a\n  B=c\nno setting\n"},
}

var unitFaults = []formatCase{
	{"a line break", "[Unit]\n", `Unit/A = "s3\nB=1"`, "Unit.A\n  a value in a systemd unit cannot hold a line break or a NUL\n  give a list to repeat the key"},
	{"a blank", "[Unit]\n", `Unit/A = " s3"`, "Unit.A\n  a value in a systemd unit cannot start or end with a blank, which systemd drops"},
	{"a backslash", "[Unit]\n", `Unit/A = s3\`, "Unit.A\n  a value in a systemd unit cannot end with a backslash, which joins the next line"},
	{"no section", "[Unit]\n", "A = s3", "A\n  systemd refuses an option above the first section\n  name its section too, such as Service"},
}

// At the debug level systemd-analyze prints each unit as it has read it. It starts nothing.
func TestSystemdReadsItsValues(t *testing.T) {
	analyze := hosttest.Require(t, "systemd-analyze")
	places := []string{"Description=old\n", "Description = \"old\" # why\n", "Description=one \\\n# why\n  two\n", "Description=\n", ""}
	want := map[string]string{}
	args := []string{"verify", "--man=no"}
	refused := 0
	dir := t.TempDir()
	for i, value := range awkwardValues(unitFile) {
		value = strings.ReplaceAll("x"+value, "%", "") // A % starts one of systemd's specifiers.
		doc, err := unitFile.open("[Unit]\n" + places[i%len(places)] + "DefaultDependencies=no\n[Service]\nExecStart=/bin/true\n")
		if err != nil {
			t.Fatal(err)
		}
		result, err := doc.Rewrite(doc.Root().Set("Unit", doc.Root().Get("Unit").Set("Description", tree.NewString(value))))
		if err != nil {
			refused++
			continue
		}
		name := fmt.Sprint("k", i, ".service")
		want[name] = value
		args = append(args, dir+"/"+name)
		if err := os.WriteFile(dir+"/"+name, []byte(result), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if refused > len(want) {
		t.Errorf("%d of %d values were refused", refused, refused+len(want))
	}
	cmd := exec.Command(analyze, args...)
	cmd.Env = append(os.Environ(), "SYSTEMD_LOG_LEVEL=debug", "SYSTEMD_LOG_TARGET=null")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	got := map[string]string{}
	for _, unit := range regexp.MustCompile(`-> Unit (k\d+\.service):\n\s*Description: (.*)`).FindAllStringSubmatch(string(out), -1) {
		got[unit[1]] = unit[2]
	}
	sameValues(t, got, want)
}
