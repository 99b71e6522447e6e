package engine_test

import (
	"cmp"
	"encoding/base64"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/function"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

const head = "apiVersion: inlay.fn/v1\nkind: Inlay\n"

func compile(body string) (*engine.Engine, error) { return compileWhole(head + body) }

func compileWhole(text string) (*engine.Engine, error) {
	return engine.Compile(config.Parse(text, config.Origin{Name: "inlay.yaml", Dir: "."}))
}

// run is inlay patch with a config that lacks only its head.
func run(body, input string) (string, error) {
	e, err := compile(body)
	if err != nil {
		return "", err
	}
	return patchText(e, input)
}

func patchText(e *engine.Engine, input string) (string, error) {
	outputs, err := e.Patch([]manifest.File{{Name: "in.yaml", Text: input}})
	if err != nil {
		return "", err
	}
	return outputs[0].Text(), nil
}

func read(t *testing.T, text string) *tree.Node {
	t.Helper()
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc.Root()
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func indent(text, margin string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(margin)
		}
		out.WriteString(line)
	}
	return out.String()
}

// A testCase is one item of a file in testdata/cases, whose README has the fields.
type testCase struct{ *tree.Node }

func (c testCase) text(field string) string { return c.Get(field).Text() }

func (c testCase) params() string {
	if c.Get("params") == nil {
		return ""
	}
	return "params: " + treetest.JSON(c.Get("params")) + "\n"
}

func eachCase(t *testing.T, test func(*testing.T, testCase)) {
	t.Helper()
	files, _ := filepath.Glob("../../testdata/cases/*.yaml")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		for _, item := range read(t, readFile(t, file)).All() {
			c := testCase{item.Value}
			t.Run(filepath.Base(file)+"/"+c.text("name"), func(t *testing.T) { test(t, c) })
		}
	}
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, c testCase) {
		t.Helper()
		if c.Get("text") != nil {
			c.inEachCarrier(t)
			return
		}
		input := c.input(t)
		got, err := run(c.params()+"patches:\n"+c.text("patches"), input)
		if c.Get("changes") != nil {
			for _, pair := range c.Get("changes").All() {
				input = strings.Replace(input, pair.Value.Child(0).Value.Text(), pair.Value.Child(1).Value.Text(), 1)
			}
			c.Node = c.Set("want", tree.NewString(input))
		}
		c.judge(t, got, err, true)
	})
}

func (c testCase) input(t *testing.T) string {
	t.Helper()
	if c.Get("manifest") != nil {
		return readFile(t, hosttest.Corpus(t), "manifests", c.text("manifest"))
	}
	return c.text("input")
}

func (c testCase) inEachCarrier(t *testing.T) {
	t.Helper()
	key, text := cmp.Or(c.text("key"), "app.yaml"), c.text("text")
	into := strings.TrimSuffix("data.["+key+"]."+c.text("below"), ".")
	body := c.params() + "patches:\n- target: {name: app}\n  into: " + strconv.Quote(into) + "\n" + indent(c.text("entry"), "  ")
	carry := func(kind, value string) string {
		return "apiVersion: v1\nkind: " + kind + "\nmetadata:\n  name: app\ndata:\n  " + key + ": " + value + "\n"
	}
	carried := func(resource string) string { return read(t, resource).Get("data", key).Text() }

	resource := carry("ConfigMap", strconv.Quote(text))
	got, err := run(body, resource)
	c.judge(t, carried(got), err, true)

	if strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\n\n") && strings.IndexAny(text, " \t\n\uFEFF") > 0 && !strings.Contains(text, "\r") {
		resource = carry("ConfigMap", "|\n"+indent(text, "    "))
		got, err = run(body, resource)
		c.judge(t, carried(got), err, true)
	}

	got, err = run(body, carry("Secret", `"`+base64.StdEncoding.EncodeToString([]byte(text))+`"`))
	decoded, _ := base64.StdEncoding.DecodeString(carried(got))
	c.judge(t, string(decoded), err, false)

	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n-\n" + indent(resource, "  ") + "functionConfig:\n" + indent(head+body, "  ")
	if got, err = function.Run(manifest.File{Text: list}); err == nil {
		got = read(t, got).Get("items").Child(0).Value.Get("data", key).Text()
	}
	c.judge(t, got, err, false)
}

// judge compares a result. The words of an error count only if worded is set.
func (c testCase) judge(t *testing.T, got string, err error, worded bool) {
	t.Helper()
	if c.Get("error") == nil && c.Get("message") == nil {
		switch {
		case err != nil:
			t.Fatal(err)
		case c.Get("want") != nil && got != c.text("want"):
			t.Fatalf(" got %q\nwant %q", got, c.text("want"))
		case c.Get("want") == nil && !tree.Equal(read(t, got), read(t, c.text("data"))):
			t.Fatalf(" got %q\nwant the data %q", got, c.text("data"))
		}
		return
	}
	if err == nil {
		t.Fatalf("no error, and the result %q", got)
	}
	for _, word := range c.Get("hide").All() {
		if strings.Contains(err.Error(), word.Value.Text()) {
			t.Errorf("the error shows %s: %v", word.Value.Text(), err)
		}
	}
	if !worded {
		return
	}
	if want := strings.TrimSuffix(c.text("message"), "\n"); c.Get("message") != nil && err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	for _, word := range c.Get("error").All() {
		if !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(word.Value.Text())) {
			t.Errorf("the error lacks %s: %v", word.Value.Text(), err)
		}
	}
}
