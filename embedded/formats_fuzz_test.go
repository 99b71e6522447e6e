package embedded_test

import (
	"strings"
	"testing"

	gotoml "github.com/pelletier/go-toml/v2"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/internal/problem"
)

func FuzzTOML(f *testing.F)       { fuzzFormat(f, embedded.TOML) }
func FuzzINI(f *testing.F)        { fuzzFormat(f, embedded.INI) }
func FuzzProperties(f *testing.F) { fuzzFormat(f, embedded.Properties) }
func FuzzEnv(f *testing.F)        { fuzzFormat(f, embedded.Env) }
func FuzzText(f *testing.F)       { fuzzFormat(f, embedded.Text) }

func fuzzFormat(f *testing.F, format embedded.Format) {
	f.Helper()
	f.Add(formatOracles[format].start, uint64(0))
	for i, c := range append(formatEdits[format], formatFaults[format]...) {
		if len(c.text) < 1000 {
			f.Add(c.text, uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) { takesAnyEdit(t, format, text, seed) })
}

// Whole pieces of syntax reach corners that changing single bytes seldom does.
func TestFormatsTakeOddTexts(t *testing.T) {
	flat := []string{"a", "b=", "\nc = ", " ", "\t", "\f", "=", ":", "\n", "\r\n", "#", " ;", "!", `"`, "'", "é", `\`, "\\\n  "}
	for format, pieces := range map[embedded.Format][]string{
		embedded.INI:        append([]string{"\n[s]", "\n[t]\n", `"""`, "`", "\u00A0"}, flat...),
		embedded.Properties: append([]string{`\u00e9`, `\uD83D\uDE00`, `\\`, `\n`}, flat...),
		embedded.Env:        append([]string{"\nexport ", "$A", "${A}", `\"`, "\nq='x\ny'", "\nr=\"x\ny\""}, flat...),
		embedded.TOML: {
			"\n", "# c\n", "[a]\n", " [a.b] # c\r\n", "[a.b.c]\n", "[[t]]\n", "[[t.u]]\n", "[t.v.w]\n", "[d.e.f]\n", "[[d.g]]\n",
			"k=1\n", "d.x = 'x'\n", "d . e . y = 1979-05-27\n", "e = [ # c\n]\n", "f = { # c\n}\n", "s = \"\"\"\\\n a\\u00e9\"\"\"\"\n",
			"l = [1 # c\n, 2,\n # c\n 3, 4\n,]\n", "m = [\n[1],[\n2]\n, {a=1}]\n", "n = [ 1, # c\n  2 ]\n",
			"i = {a.b=1, c=[{}], a.d.e='x'}\n", "j = {\n  # c\n  a.b = 1, # c\n  c = 2\n  , a.d = 3,\n}\n",
		},
	} {
		for seed := range uint64(1000) {
			generator, text := newFormatDice(format, seed), ""
			for range generator.IntN(12) {
				text += pieces[generator.IntN(len(pieces))]
			}
			takesAnyEdit(t, format, text, seed)
		}
	}
}

// takesAnyEdit holds that a text is either refused for its syntax, or takes every
// edit that the format can hold. Rewrite itself compares the result.
func takesAnyEdit(t *testing.T, format embedded.Format, text string, seed uint64) {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: format})
	if err != nil && problem.From(err).Class == problem.Limit {
		return
	}
	if format == embedded.TOML {
		var data map[string]any
		if other := gotoml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &data); (other == nil) != (err == nil) {
			t.Fatalf("%q: got %v, and Unmarshal %v", text, err, other)
		}
	}
	if err != nil {
		if problem.From(err).Class != problem.Syntax {
			t.Fatalf("%q: %v", text, err)
		}
		return
	}
	generator := newFormatDice(format, seed)
	for range 8 {
		root := generator.edits(doc.Root())
		if _, err := doc.Rewrite(root); err != nil && !mayBeRefused(text, format, err) {
			want := map[string]string{}
			treeLeaves(want, "", root)
			t.Fatalf("%q cannot take %q: %v", text, want, err)
		}
	}
}

// mayBeRefused knows the texts in which an edit changes what its neighbours
// mean, so that Rewrite gives an error in place of a wrong result.
func mayBeRefused(text string, format embedded.Format, err error) bool {
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	switch {
	case strings.Contains(unix, "\r") && strings.Contains(unix, "\n"):
		return true // A lone CR may come to stand before an LF.
	case strings.LastIndex(text, "\uFEFF") > 0:
		return true // It may come to stand first.
	case format == embedded.INI && strings.Contains(text, `\`):
		return true // Whether a backslash joins lines depends on the next.
	}
	// The text may have a name or a value that can be read but not written anew.
	return format != embedded.TOML && strings.Contains(err.Error(), " cannot ")
}
