package embedded_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gotoml "github.com/pelletier/go-toml/v2"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

func FuzzTOML(f *testing.F)       { fuzzFormat(f, tomlFile) }
func FuzzINI(f *testing.F)        { fuzzFormat(f, iniFile, grafanaFile, pythonFile) }
func FuzzUnit(f *testing.F)       { fuzzFormat(f, unitFile) }
func FuzzMySQL(f *testing.F)      { fuzzFormat(f, mysqlFile) }
func FuzzProperties(f *testing.F) { fuzzFormat(f, propertiesFile) }
func FuzzEnv(f *testing.F)        { fuzzFormat(f, envFile) }
func FuzzText(f *testing.F)       { fuzzFormat(f, textFile) }

func fuzzFormat(f *testing.F, kinds ...fileKind) {
	f.Helper()
	f.Add(formatOracles[kinds[0].format].start, uint64(0))
	for i, c := range slices.Concat(formatEdits[kinds[0]], formatFaults[kinds[0]]) {
		if len(c.text) < 1000 {
			f.Add(c.text, uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		keepsTheLaws(t, kinds[seed%uint64(len(kinds))], text, seed)
	})
}

// Whole pieces of syntax reach corners that changing single bytes seldom does.
func TestFormatsTakeOddTexts(t *testing.T) {
	flat := []string{"a", "b=", "\nc = ", " ", "\t", "\f", "=", ":", "\n", "\r\n", "\r", "\uFEFF", "#", " ;", "!", `"`, "'", "é", `\`, "\\\n  "}
	ini := append([]string{"\n[s]", "\n[t]\n", `"""`, "`", "\u00A0", "\n  d", "\nb=", "\n  # c", "://"}, flat...)
	for kind, pieces := range map[fileKind][]string{
		iniFile: ini, mysqlFile: ini, grafanaFile: ini, pythonFile: ini,
		textFile:       flat,
		propertiesFile: append([]string{"\n#---\n", `\u00e9`, `\uD83D\uDE00`, `\\`, `\n`}, flat...),
		envFile:        append([]string{"\nexport ", "$A", "${A}", `\"`, "\nq='x\ny'", "\nr=\"x\ny\""}, flat...),
		tomlFile: {
			"\n", "# c\n", "[a]\n", " [a.b] # c\r\n", "[a.b.c]\n", "[[t]]\n", "[[t.u]]\n", "[t.v.w]\n", "[d.e.f]\n", "[[d.g]]\n",
			"k=1\n", "d.x = 'x'\n", "d . e . y = 1979-05-27\n", "e = [ # c\n]\n", "f = { # c\n}\n", "s = \"\"\"\\\n a\\u00e9\"\"\"\"\n",
			"l = [1 # c\n, 2,\n # c\n 3, 4\n,]\n", "m = [\n[1],[\n2]\n, {a=1}]\n", "n = [ 1, # c\n  2 ]\n",
			"p = {{ .a }}:${B}\n", "q = [\"{{ f \"a\" }}\", $A]\n", "[r.{{ .a }}]\n",
			"i = {a.b=1, c=[{}], a.d.e='x'}\n", "j = {\n  # c\n  a.b = 1, # c\n  c = 2\n  , a.d = 3,\n}\n",
		},
	} {
		for seed := range uint64(500) {
			generator := newFormatDice(kind.format, seed)
			text := ""
			for range generator.IntN(12) {
				text += pieces[generator.IntN(len(pieces))]
			}
			keepsTheLaws(t, kind, text, seed)
		}
	}
}

// mayHavePlaceholder reports whether a text may be a template, which only we read.
func mayHavePlaceholder(text string) bool {
	return strings.ContainsAny(text, "$%@") || strings.Contains(text, "{{") || strings.Contains(text, "__")
}

// keepsTheLaws holds that a text is either refused for its syntax, or takes any
// edit and lets it be undone.
func keepsTheLaws(t *testing.T, kind fileKind, text string, seed uint64) {
	t.Helper()
	doc, err := kind.open(text)
	if err != nil && problem.From(err).Class == problem.Limit {
		return
	}
	if kind == tomlFile {
		var data map[string]any
		if other := gotoml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &data); (other == nil) != (err == nil) && (other == nil || !mayHavePlaceholder(text)) {
			t.Fatalf("%q: got %v, and Unmarshal %v", text, err, other)
		}
	}
	if err != nil {
		if problem.From(err).Class != problem.Syntax {
			t.Fatalf("%q: %v", text, err)
		}
		return
	}
	generator := newFormatDice(kind.format, seed)
	generator.repeats = kind.format == embedded.INI
	generator.moves = true
	generator.avoid = strings.ToLower(text + fmt.Sprint(leavesOf(doc.Root())))
	for range 8 {
		// Rewrite itself compares the result with the data.
		tryRewrite(t, kind, text, doc, generator.edits(doc.Root()))
	}
	undoesEdits(t, kind, text, doc, generator)
}

// refusals are the whole causes with which a writer turns down an edit on purpose,
// because the file's real reader would misread it. A result that does not read back is never one.
var refusals = regexp.MustCompile(`^(` +
	`(MySQL|systemd) refuses an option above the first section|` +
	`a value in a systemd unit cannot .*|` +
	`the value needs quotes in INI, and Python's configparser would keep them as text|` +
	`the result would not read as UTF-8 text|` +
	`the line would have \d+ bytes, and MySQL splits one of more than 4094 in two|` +
	`no line here is in INI's syntax, from line \d+ on|` +
	`without this key a comment would follow the [#!]--- at line \d+, and Spring would join the two documents)$`)

// tryRewrite returns the text that holds want, or false if the edit is refused on purpose.
func tryRewrite(t *testing.T, kind fileKind, text string, doc *embedded.Document, want *tree.Node) (string, bool) {
	t.Helper()
	result, err := doc.Rewrite(want)
	if err != nil && !refusals.MatchString(problem.From(err).Cause.Words(tree.Public)) {
		t.Fatalf("%s: %q cannot take %q: %v", kind.name, text, leavesOf(want), err)
	}
	return result, err == nil
}

// undoesEdits holds that an edit and its undoing give the same bytes. An old value's
// spelling is lost once it is replaced, so it starts from a word that it wrote itself.
func undoesEdits(t *testing.T, kind fileKind, text string, doc *embedded.Document, generator *formatDice) {
	t.Helper()
	path := somePath(doc.Root(), generator)
	step := func(text string, change func(*tree.Node) *tree.Node) (string, bool) {
		doc, err := kind.open(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		result, ok := tryRewrite(t, kind, text, doc, changeAt(doc.Root(), path, change))
		if ok && result == text {
			t.Fatalf("%s: an edit left %q as it was", kind.name, text)
		}
		return result, ok
	}
	first := generator.word()
	second := generator.word()
	start, ok := step(text, addWord(first))
	if !ok {
		return
	}
	laws := []struct{ edit, undo func(*tree.Node) *tree.Node }{
		{replaceWord(first, second), replaceWord(second, first)},
		{addWord(second), removeWord(second)},
	}
	if kind == tomlFile && len(path) > 0 {
		laws = laws[:1] // Between brackets, a removed item takes along the space around its comma.
	}
	for _, law := range laws {
		edited, ok := step(start, law.edit)
		if !ok {
			continue
		}
		if undone, _ := step(edited, law.undo); undone != start {
			t.Fatalf("%s: %q became %q, and then %q", kind.name, start, edited, undone)
		}
	}
}

// somePath returns the keys and indexes that lead to a list or a mapping.
func somePath(n *tree.Node, generator *formatDice) []string {
	if n.Len() == 0 {
		return nil
	}
	i := generator.IntN(n.Len())
	child := n.Child(i)
	if _, repeated := n.Find(child.Key); repeated || child.Value.Kind().IsScalar() {
		return nil
	}
	if n.Kind() == tree.List {
		child.Key = strconv.Itoa(i)
	}
	return append([]string{child.Key}, somePath(child.Value, generator)...)
}

func changeAt(n *tree.Node, path []string, change func(*tree.Node) *tree.Node) *tree.Node {
	if len(path) == 0 {
		return change(n)
	}
	i := childIndex(n, path[0])
	return n.Replace(i, changeAt(n.Child(i).Value, path[1:], change))
}

// addWord adds an item to a list, and to a mapping a key with itself for its value.
func addWord(word string) func(*tree.Node) *tree.Node {
	return func(n *tree.Node) *tree.Node {
		if n.Kind() == tree.Mapping {
			return n.Set(word, tree.NewString(word))
		}
		return n.Insert(n.Len(), tree.Child{Value: tree.NewString(word)})
	}
}

func replaceWord(word, with string) func(*tree.Node) *tree.Node {
	return func(n *tree.Node) *tree.Node { return n.Replace(wordIndex(n, word), tree.NewString(with)) }
}

func removeWord(word string) func(*tree.Node) *tree.Node {
	return func(n *tree.Node) *tree.Node { return n.Remove(wordIndex(n, word)) }
}

func wordIndex(n *tree.Node, word string) int {
	return slices.IndexFunc(n.Children(), func(c tree.Child) bool { return c.Value.Text() == word })
}
