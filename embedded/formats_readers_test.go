package embedded_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
)

// These tests write many values into one file, and have the format's real reader print them.

// trial is a file with a key for each value in each of its places.
type trial struct {
	kind fileKind
	// head starts the file. If it is a header, section is its name.
	head, section string
	// places are lines with an old value, in which %s is the key. Each value is also added under a new key.
	places []string
	// takes reports whether the reader can be given a value at all. If nil, it takes all.
	takes func(value string) bool
}

func awkwardValues(kind fileKind) []string {
	values := []string{
		"", "plain", "two words", " padded ", "$2y$10$abc", `{"a":"b"}`, "it's", `it's C:\dir`, `C:\new\table`, `\\server\share`, `ends\`,
		"a#b", "a #b", "#a", "a;b", "a ; b", "~/x", "a:~/x", "{a,b}", "{1..3}", "*", "$(echo x)", "`echo x`", "${HOME}", "5$", "a&b|c>d",
		`"quoted"`, "'quoted'", `"a" b`, "a='#'", "=a", ":a", "!a", "[a]", "100%", "voilà", "Å", "日本語", "a\tb", "one\ntwo", "one\nADMIN=1\n",
	}
	generator := newFormatDice(envFile.format, uint64(len(kind.name)))
	generator.pieces = append(generator.pieces, "n", "t", "à", "~", "{a,b}", "\b")
	for range 300 {
		values = append(values, generator.text()+generator.text())
	}
	// Many of those have a blank at an end or a line break, which some formats must refuse.
	for range 200 {
		values = append(values, "a"+strings.NewReplacer("\r", "", "\n", "").Replace(generator.text())+"z")
	}
	return values
}

// write returns the path of the edited file, and the value that each key must have.
func (r trial) write(t *testing.T) (path string, want map[string]string) {
	t.Helper()
	want = map[string]string{}
	var text strings.Builder
	var entries []tree.Child
	values, taken := awkwardValues(r.kind), 0
	for i, value := range values {
		if r.takes != nil && !r.takes(value) {
			continue
		}
		taken++
		for j := range len(r.places) + 1 {
			key := fmt.Sprintf("k%d_%d", i, j)
			if j < len(r.places) {
				fmt.Fprintf(&text, r.places[j], key)
			}
			want[key] = value
			entries = append(entries, tree.Child{Key: key, Value: tree.NewString(value)})
		}
	}
	if 2*taken < len(values) {
		t.Fatalf("only %d of %d values are tried", taken, len(values))
	}
	doc, err := r.kind.open(r.head + text.String())
	if err != nil {
		t.Fatal(err)
	}
	root := tree.NewMapping(entries...)
	if r.section != "" {
		root = doc.Root().Set(r.section, root)
	}
	result, err := doc.Rewrite(root)
	if err != nil {
		t.Fatal(err)
	}
	return writeTemp(t, r.kind.name, result), want
}

func writeTemp(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// outputOf runs a reader in an empty folder, so that a value which broke out of its place could harm nothing.
func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(hosttest.Require(t, program), args...)
	cmd.Dir = t.TempDir()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return string(out)
}

func fromJSON(t *testing.T, text string) map[string]string {
	t.Helper()
	var values map[string]string
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func sameValues(t *testing.T, got, want map[string]string) {
	t.Helper()
	for key, value := range want {
		if read, ok := got[key]; !ok || read != value {
			t.Errorf("%s: got %q (%t), want %q", key, read, ok, value)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d keys, want %d", len(got), len(want))
	}
}

var envPlaces = []string{"%s=old\n", "%s='old' # it's why\n", "%s=\"old\"\n", "%s=\n", "%s=$(echo a b)\n", "export %s=old # why\n"}

func TestShellsReadEnvValues(t *testing.T) {
	for _, shell := range []string{"sh", "bash"} {
		t.Run(shell, func(t *testing.T) {
			path, want := trial{kind: envFile, places: envPlaces, takes: func(value string) bool {
				return !strings.Contains(value, "\r") // A shell knows no \r.
			}}.write(t)
			script := ". \"$1\"\n"
			var prints strings.Builder
			for key := range want {
				fmt.Fprintf(&prints, "printf '%%s=%%s\\0' %s \"$%s\"\n", key, key)
			}
			got := map[string]string{}
			for line := range strings.SplitSeq(outputOf(t, shell, writeTemp(t, "print", script+prints.String()), path), "\x00") {
				if key, value, ok := strings.Cut(line, "="); ok {
					got[key] = value
				}
			}
			sameValues(t, got, want)
		})
	}
}

func TestNodeReadsEnvValues(t *testing.T) {
	// Single quotes cannot hold a ', and between double quotes Node keeps the backslashes that a shell needs.
	escaped := regexp.MustCompile("[\"`]|\\$[^ ]|\\\\([\\\\'$\nabfnrtv]|$)")
	path, want := trial{kind: envFile, places: envPlaces, takes: func(value string) bool {
		return !strings.Contains(value, "\r") && (!strings.Contains(value, "'") || !escaped.MatchString(value))
	}}.write(t)
	const script = `console.log(JSON.stringify(Object.fromEntries(Object.entries(process.env).filter(([key]) => /^(k\d|ADMIN)/.test(key)))))`
	sameValues(t, fromJSON(t, outputOf(t, "node", "--env-file="+path, "-e", script)), want)
}

var mysqlOption = regexp.MustCompile(`(?m)^--(\w+)=`)

func readByMySQL(t *testing.T, path string) map[string]string {
	t.Helper()
	out := outputOf(t, "my_print_defaults", "--defaults-file="+path, "mysqld")
	values := mysqlOption.Split(out, -1)[1:]
	got := map[string]string{}
	for i, match := range mysqlOption.FindAllStringSubmatch(out, -1) {
		got[match[1]] = strings.TrimSuffix(values[i], "\n")
	}
	return got
}

func TestMySQLReadsItsValues(t *testing.T) {
	path, want := trial{
		kind: mysqlFile, head: "[mysqld]\n", section: "mysqld",
		places: []string{"%s = 'old' # it's \"why\"\n", "%s=\"old\"\n", "%s=a ; b#it's why\n", "%s # why\n", "%s=old\n"},
		takes:  func(value string) bool { return value != "" }, // A key that has no separator keeps none.
	}.write(t)
	sameValues(t, readByMySQL(t, path), want)
}

func TestMySQLReadsOldValuesAsWeDo(t *testing.T) {
	generator := newFormatDice(mysqlFile.format, 1)
	generator.pieces = append(generator.pieces, "n", "s", "b", `\\`, `\"`, `"""`, "`")
	var text strings.Builder
	text.WriteString("[mysqld]\nlongest=" + strings.Repeat("x", 4094-len("longest=")) + "\n")
	for i := range 2000 {
		fmt.Fprintf(&text, "k%d =%s%s\n", i, generator.text(), generator.text())
	}
	doc, err := mysqlFile.open(text.String())
	if err != nil {
		t.Fatal(err)
	}
	ours := map[string]string{}
	for _, child := range doc.Root().Get("mysqld").All() {
		ours[child.Key] = child.Value.Text()
	}
	sameValues(t, ours, readByMySQL(t, writeTemp(t, "my.cnf", text.String())))
}

func TestJavaReadsProperties(t *testing.T) {
	path, want := trial{kind: propertiesFile, places: []string{"%s=old\n", "%s : a\\:b,\\\n  c\n#---\n", "%s old\n", "%s\n"}}.write(t)
	source := writeTemp(t, "Print.java", `class Print {
		public static void main(String[] args) throws Exception {
			var properties = new java.util.Properties();
			properties.load(new java.io.FileInputStream(args[0]));
			var out = new StringBuilder();
			for (var key : properties.stringPropertyNames()) {
				out.append(key).append('=');
				for (var b : properties.getProperty(key).getBytes("UTF-8")) out.append(String.format("%02x", b));
				out.append('\n');
			}
			System.out.print(out);
		}
	}`)
	got := map[string]string{}
	for line := range strings.FieldsSeq(outputOf(t, "java", source, path)) {
		key, digits, _ := strings.Cut(line, "=")
		value, err := hex.DecodeString(digits)
		if err != nil {
			t.Fatal(err)
		}
		got[key] = string(value)
	}
	sameValues(t, got, want)
}

const printINI = `import configparser, json, sys
parser = configparser.ConfigParser(interpolation=None)
parser.read(sys.argv[1], encoding="utf-8")
print(json.dumps(dict(parser["a"])))`

func TestConfigparserReadsINIValues(t *testing.T) {
	// It keeps quotes as text, so a value that needs them is refused. Every other one must read back.
	empty, err := pythonFile.open("")
	if err != nil {
		t.Fatal(err)
	}
	isWritten := func(value string) bool {
		_, err := empty.Rewrite(empty.Root().Set("k", tree.NewString(value)))
		return err == nil
	}
	path, want := trial{
		kind: pythonFile, head: "[a]\n", section: "a",
		places: []string{"%s: one\n  two\n", "%s =\n  one\n  # two\n  https://three\n", "%s =\n", "%s = old\n"},
		takes:  isWritten,
	}.write(t)
	sameValues(t, fromJSON(t, outputOf(t, "python3", "-c", printINI, path)), want)
}

func TestConfigparserReadsIndentedLines(t *testing.T) {
	result, err := formatCase{
		text:  "[a]\nkept = one\n  two\ngone = one\n  two\nlonger =\n\tone\nmoved = x\n  y\nports =\n  a:1\n  b:2\n",
		steps: `a/gone - ;; a/longer = "\none\nhttps://two" ;; a/moved > there ;; a/new = 1`,
	}.run(t, iniFile)
	if err != nil {
		t.Fatal(err)
	}
	got := fromJSON(t, outputOf(t, "python3", "-c", printINI, writeTemp(t, "a.ini", result)))
	sameValues(t, got, map[string]string{"kept": "one\ntwo", "longer": "\none\nhttps://two", "ports": "\na:1\nb:2", "there": "x\ny", "new": "1"})
}

func TestTomllibReadsStrings(t *testing.T) {
	path, want := trial{kind: tomlFile, places: []string{"%s = 'old'\n", "%s = '''\nold'''\n", "%s = \"\"\"a\\\n b\"\"\"\n", "%s = \"\\u00e9\" # why\n"}}.write(t)
	const script = `import json, sys, tomllib; print(json.dumps(tomllib.load(open(sys.argv[1], "rb"))))`
	sameValues(t, fromJSON(t, outputOf(t, "python3", "-c", script, path)), want)
}

func TestTomllibReadsTypes(t *testing.T) {
	result, err := formatCase{
		text:  "a = 1\nb = 1.0\nc = 1000\nd = [1, 2]\ne = 0.0\nf = 1979-05-27\ng = 1\n",
		steps: `a = 1.0 ;; b = 1 ;; c = 1e3 ;; d = [1, 2.] ;; e = -0.0 ;; f = "2001-02-03" ;; g = 0644 ;; h = 23:59:60`,
	}.run(t, tomlFile)
	if err != nil {
		t.Fatal(err)
	}
	const script = `import json, sys, tomllib; print(json.dumps({k: repr(v) for k, v in tomllib.load(open(sys.argv[1], "rb")).items()}))`
	sameValues(t, fromJSON(t, outputOf(t, "python3", "-c", script, writeTemp(t, "a.toml", result))), map[string]string{
		"a": "1.0", "b": "1", "c": "1000.0", "d": "[1, 2.0]", "e": "-0.0", "f": "datetime.date(2001, 2, 3)", "g": "420", "h": "'23:59:60'",
	})
}
