package patch_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func applyDiff(text, diff string, inPlace bool) (string, error) {
	d, err := patch.ParseDiff(diff)
	if err != nil {
		return "", err
	}
	result, err := d.Apply(text, inPlace)
	return result.Text, err
}

const gitHeader = "diff --git a/f b/f\nindex 1a..2b 100644\n--- a/f\n+++ b/f\n"

var diffCases = []struct{ name, text, diff, want string }{
	{"empty", "a", "\n", "a"},
	{"git diff", "new\na\nb\nc\n", gitHeader + "@@ -1,3 +1,3 @@ func\n a\n-b\n+x\n c\n", "new\na\nx\nc\n"},
	{"git format-patch", "a\n", "Subject: x\n\n- why\n---\n f | 2 +-\n\n" + gitHeader + "@@ -1 +1 @@\n-a\n+b\n-- \n2.50.0\n\n", "b\n"},
	{"an addition below", "a\nb\n", "@@\n a\n+x\n", "a\nx\nb\n"},
	{"an addition above", "a\nb\n", "@@\n+x\n b\n", "a\nx\nb\n"},
	{"a removal", "}\nx\n}\n", "@@\n }\n-x\n", "}\n}\n"},
	{"a removal whose context fits nearer", "}\na\nb\n}\nx\n", "@@ -2,2 +2 @@\n }\n-x\n", "}\na\nb\n}\n"},
	{"numbers choose", "a\nb\na\nb\n", "@@ -3 +3 @@\n-a\n+x\n", "a\nb\nx\nb\n"},
	{"numbers follow the hunk before", "1\n2\n3\na\nk\nb\na\n", "@@ -1 +1 @@\n-k\n+x\n@@ -3 +3 @@\n-a\n+y\n", "1\n2\n3\na\nx\nb\ny\n"},
	{"a removal brings the next fit closer", "(\nx\nx\n)\n-\n(\nx\nx\n)\n", "@@ -3,4 +3,2 @@\n (\n-x\n-x\n )\n", "(\n)\n-\n(\nx\nx\n)\n"},
	{"hunks in any order", "a\nb\nc\n", "@@\n b\n-c\n+z\n\n@@\n-a\n+x\n", "x\nb\nz\n"},
	{"one hunk is there already", "x\nb\nc\n", "@@\n-a\n+x\n@@\n-c\n+z\n", "x\nb\nz\n"},
	{"wrong counts", "a\nb\n", "@@ -1,9 +1 @@\n a\n+x\n+y\n b\n", "a\nx\ny\nb\n"},
	{"a trimmed blank line", "a\n\nb\n", "@@\n a\n\n-b\n+x\n", "a\n\nx\n"},
	{"lines that look like file names", "-- a\nb\n", "@@ -1 +1 @@\n--- a\n+++ a\n@@ -2 +2 @@\n-b\n+c\n", "++ a\nc\n"},
	{"a CRLF text", "\uFEFFa\r\nb\r\n", "@@\n-a\n+x\n+y\n", "\uFEFFx\r\ny\r\nb\r\n"},
	{"a CRLF diff", "a\nb\n", "\uFEFF@@\r\n \uFEFFa\r\n+x\r\n", "a\nx\nb\n"},
	{"no last newline", "a\r\nb", "@@\n b\n+c\n", "a\r\nb\r\nc"},
	{"the last line removed", "a\nb", "@@\n a\n-b\n", "a"},
	{"an empty last line", "a", "@@\n a\n+\n", "a\n\n"},
	{"a last newline added", "a\na", "@@\n-a\n\\ No newline at end of file\n+a\n", "a\na\n"},
	{"a last newline removed", "a\n", "@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n", "b"},
	{"an empty text", "", "--- /dev/null\n+++ b/f\n@@ -0,0 +1,2 @@\n+a\n+b\n", "a\nb\n"},
}

func TestDiffAppliesOnce(t *testing.T) {
	for _, c := range diffCases {
		t.Run(c.name, func(t *testing.T) {
			for _, text := range []string{c.text, c.want} {
				if got, err := applyDiff(text, c.diff, true); err != nil || got != c.want {
					t.Errorf("from %q got %q, %v; want %q", text, got, err, c.want)
				}
			}
		})
	}
}

var diffFaults = []struct{ name, text, diff, want string }{
	{"the context is gone", "http {\n  brotli s3;\n}\n", "@@\n-  gzip s3;\n+  gzip on;\n",
		"hunk 1 of the diff does not fit\n  it expects:\n    |   gzip s3;\n  the nearest is at line 2:\n    |   brotli s3;"},
	{"white space", "a\n\ts3\n", "@@\n a\n-  s3\n+b\n",
		"hunk 1 of the diff does not fit\n  it expects:\n    | a\n    |   s3\n  the nearest is at line 1:\n    | a\n    | \ts3\n  they differ only in white space, first at line 2"},
	{"nothing like it", "", "@@\n-s3\n", "hunk 1 of the diff does not fit\n  it expects:\n    | s3\n  no line of the text is like that\n" +
		"  with a line of context above and below each change, a hunk can prove that it is already applied"},
	{"two fits", "s3\nb\ns3\n", "@@\n-s3\n+x\n",
		"hunk 1 of the diff fits in 2 places, at lines 1, 3\n  add lines of context, or choose one with a header such as @@ -1 +1 @@"},
	{"no context", "a\n", "@@ -1,0 +2 @@\n+s3\n",
		"hunk 1 of the diff has no context to place it by\n  add a line that is already there, with a space before it"},
	{"hunks that overlap", "s3\n", "@@\n-s3\n+a\n@@\n-s3\n+b\n", "hunks 1 and 2 of the diff both change line 1\n  make them one hunk"},
	{"no @@", "a\n", "-a\n+s3\n", "not valid diff at line 1: this line is outside any hunk\n  start each hunk with a line that reads @@"},
	{"no mark", "a\n", "@@\ns3\n", "not valid diff at line 2: a line of a hunk must start with a space, - or +\n  the line reads: s3"},
	{"two files", "a\n", "--- a\n+++ a\n@@\n-a\n+b\n--- b\n+++ b\n@@\n-a\n",
		"not valid diff at line 6: a second file starts here\n  a diff patches one string, so give each file an entry of its own"},
	{"a merge", "a\n", "@@@ -1 -1 +1 @@@\n", "not valid diff at line 1: this is the combined diff of a merge\n  compare with one parent"},
}

func TestDiffNamesItsFaults(t *testing.T) {
	for _, c := range diffFaults {
		t.Run(c.name, func(t *testing.T) {
			got, err := applyDiff(c.text, c.diff, false)
			if message := treetest.Unmasked(err); message != c.want {
				t.Fatalf("got  %q, %q\nwant %q", got, message, c.want)
			}
			if strings.Contains(err.Error(), "s3") {
				t.Errorf("a Secret's message shows a value: %v", err)
			}
		})
	}
}

// Another library makes the diffs. With few distinct lines, most hunks fit in several places.
func TestDiffAppliesGeneratedDiffs(t *testing.T) {
	generator := rand.New(rand.NewPCG(5, 1))
	for range 3000 {
		kinds := []int{6, 1000}[generator.IntN(2)]
		line := func() string { return strconv.Itoa(generator.IntN(kinds)) }
		old := make([]string, 5+generator.IntN(40))
		for i := range old {
			old[i] = line()
		}
		changed := slices.Clone(old)
		for range 1 + generator.IntN(4) {
			at := generator.IntN(len(changed))
			changed = slices.Replace(changed, at, at+generator.IntN(2), []string{line(), line()}[:generator.IntN(3)]...)
		}
		ends := []string{"\n", "\n", "\n", ""}
		text, want := strings.Join(old, "\n")+ends[generator.IntN(4)], strings.Join(changed, "\n")+ends[generator.IntN(4)]
		diff := udiff.Unified("a", "b", text, want)
		for _, from := range []string{text, want} {
			// Among repeated lines, a text may look as if it had a hunk that it lacks.
			if got, err := applyDiff(from, diff, from == want); (err != nil || got != want) && !looksApplied(text, diff) {
				t.Fatalf("%q with\n%s\ngot  %q, %v\nwant %q", from, diff, got, err, want)
			}
		}
	}
}

// looksApplied reports whether a text has a hunk's new side, and that holds the old one.
func looksApplied(text, diff string) bool {
	for _, hunk := range strings.Split(diff, " @@\n")[1:] {
		old, changed := "\n", "\n"
		for line := range strings.Lines(hunk) {
			if line[0] == ' ' || line[0] == '-' {
				old += line[1:]
			}
			if line[0] == ' ' || line[0] == '+' {
				changed += line[1:]
			}
		}
		if strings.Contains(changed, old) && strings.Contains("\n"+text+"\n", changed) {
			return true
		}
	}
	return false
}

// FuzzDiff holds that a diff only fails as a problem, and makes up no lines.
func FuzzDiff(f *testing.F) {
	for _, c := range slices.Concat(diffCases, diffFaults) {
		f.Add(c.text, c.diff)
	}
	f.Fuzz(func(t *testing.T, text, diff string) {
		got, err := applyDiff(text, diff, false)
		if err != nil {
			if message := problem.From(err).Error(); !strings.Contains(message, "diff") {
				t.Fatalf("the message does not name the diff: %s", message)
			}
			return
		}
		for line := range strings.Lines(strings.TrimPrefix(got, "\uFEFF")) {
			if line = strings.TrimRight(line, "\r\n"); !strings.Contains(text, line) && !strings.Contains(diff, line) {
				t.Fatalf("%q with %q gave the line %q", text, diff, line)
			}
		}
		if !strings.Contains(diff, "\n-") && !strings.Contains(diff, "\n+") && got != text {
			t.Fatalf("%q with %q, which changes nothing, gave %q", text, diff, got)
		}
	})
}
