package preview

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/sequence"
)

var update = flag.Bool("update", false, "write the diffs into the test cases")

func parse(t rapid.TB, text string) *tree.Node {
	t.Helper()
	return open(t, text).Root()
}

func open(t rapid.TB, text string) *manifest.Document {
	t.Helper()
	doc, err := manifest.Part{Text: text}.Open()
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func diff(t rapid.TB, before, after string, options Options) string {
	t.Helper()
	var out strings.Builder
	doc := open(t, before)
	differs, err := Write(&out, []Change{{Before: doc.Root(), After: parse(t, after), Document: doc, AfterText: after}}, options)
	if err != nil || differs != (out.Len() > 0) {
		t.Fatalf("differs is %v and the error %v, beside %q", differs, err, out.String())
	}
	return out.String()
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// A case holds before, after, and the diff as masked or as shown with
// --show-secrets. In the first two, base64("text") stands for the encoded text.
func TestWrite(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	call := regexp.MustCompile(`base64\((".*")\)`)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			input := func(i int) string {
				return call.ReplaceAllStringFunc(string(archive.Files[i].Data), func(found string) string {
					text, err := strconv.Unquote(call.FindStringSubmatch(found)[1])
					if err != nil {
						t.Fatal(found, err)
					}
					return encode(text)
				})
			}
			for i, want := range archive.Files[2:] {
				got := diff(t, input(0), input(1), Options{ShowSecrets: want.Name == "shown"})
				if archive.Files[2+i].Data = []byte(got); got != string(want.Data) && !*update {
					t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func holding(kind, rest string) string {
	return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: a}\n" + rest + "\n"
}

func value(text string) string { return holding("ConfigMap", "data: {k: "+strconv.Quote(text)+"}") }

const valueHeader = "--- ConfigMap a: data.k\n+++ ConfigMap a: data.k\n"

func TestExactBytes(t *testing.T) {
	pad := strings.Repeat("é,", 100_000)
	margin := strings.Repeat("é,", 13)
	for name, c := range map[string]struct{ before, after, want string }{
		"nothing": {"a\nb", "a\nb", ""},
		"control characters": {
			"a\r\nb\r\n", "a\r\n\x1b[2J\u009b\u202e\tb\a\r\n",
			valueHeader + "@@ -1,2 +1,2 @@\n a\\r\n-b\\r\n+\\x1b[2J\\u009b\\u202e\tb\\x07\\r\n",
		},
		"a last newline": {"a\nb", "a\nb\n", valueHeader + "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
		"changes in a long line": {
			"a\n" + pad + "1," + pad + "2\n", "a\n" + pad + "3," + pad + "4\n",
			valueHeader + "@@ -1,2 +1,2 @@\n a\n" +
				"-…," + margin + "1," + margin + "…," + margin + "2\n" +
				"+…," + margin + "3," + margin + "…," + margin + "4\n",
		},
		"a long word": {
			"a\n" + strings.Repeat("x", 999) + "1\n", "a\n" + strings.Repeat("x", 999) + "2\n",
			valueHeader + "@@ -1,2 +1,2 @@\n a\n-…" + strings.Repeat("x", 40) + "1\n+…" + strings.Repeat("x", 40) + "2\n",
		},
		"a long line of context": {
			pad + "\na\n", pad + "\nb\n",
			valueHeader + "@@ -1,2 +1,2 @@\n " + margin + "…(299921 bytes)…," + margin + "\n-a\n+b\n",
		},
		"minified JSON": {
			`{"a":[` + strings.Repeat("0,", 150_000) + `1.10]}`, `{"a":[` + strings.Repeat("0,", 150_000) + `2]}`,
			strings.ReplaceAll(valueHeader, "\n", " (indented)\n") +
				"@@ -150000,6 +150000,6 @@\n     0,\n     0,\n     0,\n-    1.10\n+    2\n   ]\n }\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := diff(t, value(c.before), value(c.after), Options{}); got != c.want {
				t.Errorf("got:\n%.2000s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestManyChangesInOneLine(t *testing.T) {
	line := func(word string) string { return strings.Repeat(strings.Repeat("x", 100)+" "+word+" ", 30) }
	got, _ := excerpt(line("1"), line("2"))
	around := strings.Repeat("x", 39)
	if want := strings.Repeat("…"+around+" 1 "+around, 20) + "… (changes not shown: 10)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestThousandsOfChangesStayApart(t *testing.T) {
	var before, after strings.Builder
	want := valueHeader + "@@ -1,6000 +1,6000 @@\n"
	for i := range 3000 {
		fmt.Fprintf(&before, "same %d\nold %d\n", i, i)
		fmt.Fprintf(&after, "same %d\nnew %d\n", i, i)
		want += fmt.Sprintf(" same %d\n-old %d\n+new %d\n", i, i, i)
	}
	if got := diff(t, value(before.String()), value(after.String()), Options{}); got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func TestDifferencesLeadFromOneToTheOther(t *testing.T) {
	items := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 0, 600)
	rapid.Check(t, func(t *rapid.T) {
		before, after := items.Draw(t, "before"), items.Draw(t, "after")
		got := slices.Clone(before)
		for _, d := range slices.Backward(sequence.Diff(before, after)) {
			got = slices.Replace(got, d.OldStart, d.OldEnd, after[d.NewStart:d.NewEnd]...)
		}
		if !slices.Equal(got, after) {
			t.Fatalf("got %v", got)
		}
	})
}

// The diff of a long text is that of its changed part, with the lines above it counted.
func TestChangedPart(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "a\n", "b", strings.Repeat("c", 70) + "\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		text := func(name string) string { return strings.Join(lines.Draw(t, name), "") }
		head, tail := text("head"), text("tail")
		before, after := head+text("old")+tail, head+text("new")+tail
		var got, want printer
		oldPart, newPart, skipped := changedPart(before, after)
		got.hunks(oldPart, newPart, skipped)
		want.hunks(before, after, 0)
		if got.String() != want.String() {
			t.Fatalf("got:\n%s\nwant:\n%s", got.String(), want.String())
		}
	})
}

// A cluster's object may hold a Secret's value anywhere, so its whole root is marked.
func TestMarkedRoot(t *testing.T) {
	before, after := parse(t, value("a")), parse(t, value("b"))
	name := after.Get("metadata", "name").WithSecrecy(tree.SecretValues)
	renamed := after.Set("metadata", after.Get("metadata").Set("name", name))
	for title, c := range map[string]struct {
		after   *tree.Node
		secrecy tree.Secrecy
		want    string
	}{
		"values": {after, tree.SecretValues, "--- ConfigMap a\n+++ ConfigMap a\n@@ -3,4 +3,4 @@\n metadata:\n   name: a\n data:\n" +
			"-  k: \"*** (before)\"\n+  k: \"*** (after)\"\n"},
		"keys": {after, tree.SecretKeys, "--- ConfigMap a\n+++ ConfigMap a\n@@ -1,4 +1,4 @@\n" +
			"-___: \"*** (before)\"\n+___: \"*** (after)\"\n apiVersion: v1\n kind: ConfigMap\n metadata:\n"},
		"the name": {renamed, tree.SecretValues, "--- ConfigMap ***\n+++ ConfigMap ***\n@@ -3,4 +3,4 @@\n metadata:\n   name: \"***\"\n data:\n" +
			"-  k: \"*** (before)\"\n+  k: \"*** (after)\"\n"},
	} {
		var got strings.Builder
		_, err := Write(&got, []Change{{Before: before.WithSecrecy(c.secrecy), After: c.after.WithSecrecy(c.secrecy)}}, Options{})
		if err != nil || got.String() != c.want {
			t.Errorf("%s: got %v and:\n%s\nwant:\n%s", title, err, got.String(), c.want)
		}
	}
}

func TestMasksDoNotDependOnValues(t *testing.T) {
	secret := func(kept, changed string) string {
		inner := fmt.Sprintf("# %+q\nkept: %+q\nlist: [%+q, %+q]\n", changed, kept, kept, changed)
		return holding("Secret", fmt.Sprintf("data: {a: %q, b: %q, c.yaml: %q}\nstringData: {d: %+q} # %+q",
			encode(kept), encode(changed), encode(inner), changed, kept))
	}
	want := diff(t, secret("k", "a"), secret("k", "b"), Options{})
	// A JSON object would show its keys, and binary data say that it differs.
	password := rapid.StringMatching(`[!-.0-Z^-z][ -~é]{0,60}\n?`)
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfNDistinct(password, 3, 3, rapid.ID).Draw(t, "passwords")
		if got := diff(t, secret(all[0], all[1]), secret(all[0], all[2]), Options{}); got != want {
			t.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}

func TestColor(t *testing.T) {
	want := "\x1b[1m--- ConfigMap a: data.k\x1b[0m\n\x1b[1m+++ ConfigMap a: data.k\x1b[0m\n\x1b[36m@@ -1,2 +1,2 @@\x1b[0m\n a\n\x1b[31m-b\x1b[0m\n\x1b[32m+c\x1b[0m\n"
	if got := diff(t, value("a\nb\n"), value("a\nc\n"), Options{Color: true}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUseColor(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer terminal.Close()
	t.Setenv("TERM", "xterm")
	if t.Setenv("NO_COLOR", ""); UseColor(&strings.Builder{}) || UseColor(terminal) != IsTerminal(terminal) {
		t.Error("colour is for terminals, and only for them")
	}
	if t.Setenv("NO_COLOR", "1"); UseColor(terminal) {
		t.Error("NO_COLOR is not honoured")
	}
}

func TestWriteWithoutSource(t *testing.T) {
	before := parse(t, holding("ConfigMap", "data: {k: a} # unseen"))
	changes := []Change{{Before: before, After: before}, {Before: before, After: before.Set("data", nil)}, {Before: before}}
	want := `--- ConfigMap a
+++ ConfigMap a
@@ -2,5 +2,3 @@
 kind: ConfigMap
 metadata:
   name: a
-data:
-  k: a
--- ConfigMap a
+++ /dev/null
@@ -1,6 +0,0 @@
-apiVersion: v1
-kind: ConfigMap
-metadata:
-  name: a
-data:
-  k: a
`
	var got strings.Builder
	if _, err := Write(&got, changes, Options{}); err != nil || got.String() != want {
		t.Errorf("got %v and:\n%s\nwant:\n%s", err, got.String(), want)
	}
}
