package engine_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/testutil/hosttest"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
	"github.com/inlay-krm/inlay/transformer"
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
	outcome, err := e.PatchFiles([]manifest.File{{Name: "in.yaml", Text: input}}, engine.Options{})
	if err != nil {
		return "", err
	}
	return outcome.Files[0].Text(), nil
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

// top returns the fields of the config that stand above its patches.
func (c testCase) top() string {
	var top string
	for _, field := range []string{"params", "options"} {
		if c.Get(field) != nil {
			top += field + ": " + treetest.JSON(c.Get(field)) + "\n"
		}
	}
	return top
}

// got is what came of a case.
type got struct {
	text, warnings string
	err            error
}

func TestCases(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*.yaml")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		for _, item := range read(t, readFile(t, file)).All() {
			c := testCase{item.Value}
			t.Run(filepath.Base(file)+"/"+c.text("name"), func(t *testing.T) {
				if c.Get("text") != nil {
					c.inEachCarrier(t)
				} else {
					c.asStream(t)
				}
			})
		}
	}
}

// patch is inlay patch, with -i if the case is in place.
func (c testCase) patch(body, input string) got {
	e, err := compile(body)
	if err != nil {
		return got{err: err}
	}
	outcome, err := e.PatchFiles([]manifest.File{{Name: "in.yaml", Text: input}}, engine.Options{InPlace: c.Get("inPlace") != nil})
	if err != nil {
		return got{err: err}
	}
	return got{text: outcome.Files[0].Text(), warnings: outcome.Warnings.Error()}
}

// function runs a config under kyaml's framework, and returns the items as a list.
func function(t *testing.T, body string, items []string) (*tree.Node, error) {
	t.Helper()
	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	for _, item := range items {
		list += "-\n" + indent(item, "  ")
	}
	var out strings.Builder
	in := strings.NewReader(list + "functionConfig:\n" + indent(head+body, "  "))
	err := framework.Execute(transformer.Processor{}, &kio.ByteReadWriter{Reader: in, Writer: &out, OmitReaderAnnotations: true})
	return read(t, out.String()).Get("items"), err
}

func (c testCase) asStream(t *testing.T) {
	t.Helper()
	input, body := c.text("input"), c.top()+"patches:\n"+c.text("patches")
	if c.Get("manifest") != nil {
		input = readFile(t, hosttest.Corpus(t), "manifests", c.text("manifest"))
	}
	if c.Get("changes") != nil {
		want := input
		for _, pair := range c.Get("changes").All() {
			want = strings.Replace(want, pair.Value.Child(0).Value.Text(), pair.Value.Child(1).Value.Text(), 1)
		}
		c.Node = c.Set("want", tree.NewString(want))
	}
	result := c.patch(body, input)
	c.judge(t, result, true)
	c.checkSecondRun(t, body, result)

	// As a function it must give the same data, or fail too.
	items, ok := itemsOf(input)
	if _, err := compile(body); !ok || err != nil || c.Get("inPlace") != nil {
		return
	}
	patched, err := function(t, body, items)
	if (err == nil) != (result.err == nil) {
		t.Fatalf("as a function it gives the error %v", err)
	}
	want, _ := itemsOf(result.text)
	for i := 0; err == nil && i < max(len(want), patched.Len()); i++ {
		if i >= len(want) || i >= patched.Len() || !tree.Equal(patched.Child(i).Value, read(t, want[i])) {
			t.Fatalf("as a function it gives %s", treetest.JSON(patched))
		}
	}
}

// itemsOf returns the documents of a stream as items for a ResourceList. It
// reports false if one is no resource, or could not stand there as it is.
func itemsOf(stream string) ([]string, bool) {
	var items []string
	for _, text := range embedded.Split(strings.TrimPrefix(stream, "\uFEFF")) {
		doc, err := manifest.Part{Text: text}.Open()
		if err == nil && doc.IsEmpty() {
			continue
		}
		text = strings.TrimLeft(strings.TrimPrefix(text, "---"), " ")
		if err != nil || doc.Root().Get("kind") == nil || !strings.HasSuffix(text, "\n") || strings.Contains("\n"+text, "\n...") {
			return nil, false
		}
		items = append(items, text)
	}
	return items, len(items) > 0
}

// checkSecondRun holds a case that says so to changing nothing when it runs in place on its own result.
func (c testCase) checkSecondRun(t *testing.T, body string, first got) {
	t.Helper()
	if c.Get("settles") == nil {
		return
	}
	inPlace := testCase{c.Set("inPlace", tree.NewNull())}
	if second := inPlace.patch(body, first.text); second != (got{text: first.text}) {
		t.Errorf("a second run gives %q, the warnings %q and the error %v", second.text, second.warnings, second.err)
	}
}

func (c testCase) inEachCarrier(t *testing.T) {
	t.Helper()
	key, text := cmp.Or(c.text("key"), "app.yaml"), c.text("text")
	into := strings.TrimSuffix("data.["+key+"]."+c.text("below"), ".")
	body := c.top() + "patches:\n- target: {name: app}\n  into: " + strconv.Quote(into) + "\n" + indent(c.text("entry"), "  ")
	carry := func(kind, value string) string {
		return "apiVersion: v1\nkind: " + kind + "\nmetadata:\n  name: app\ndata:\n  " + key + ": " + value + "\n"
	}
	patch := func(resource string) got {
		result := c.patch(body, resource)
		c.checkSecondRun(t, body, result)
		result.text = read(t, result.text).Get("data", key).Text()
		return result
	}

	resource := carry("ConfigMap", strconv.Quote(text))
	c.judge(t, patch(resource), true)

	if strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\n\n") && strings.IndexAny(text, " \t\n\uFEFF") > 0 && !strings.Contains(text, "\r") {
		resource = carry("ConfigMap", "|\n"+indent(text, "    "))
		c.judge(t, patch(resource), true)
	}

	result := patch(carry("Secret", `"`+base64.StdEncoding.EncodeToString([]byte(text))+`"`))
	decoded, _ := base64.StdEncoding.DecodeString(result.text)
	result.text = string(decoded)
	c.judge(t, result, false)
	for _, word := range c.Get("secret").All() {
		if message := fmt.Sprint(result.err, result.warnings); strings.Contains(message, word.Value.Text()) {
			t.Errorf("in a Secret the message shows %s: %s", word.Value.Text(), message)
		}
	}

	if c.Get("inPlace") == nil {
		items, err := function(t, body, []string{resource})
		c.judge(t, got{text: items.Child(0).Value.Get("data", key).Text(), err: err}, false)
	}
}

// judge compares a result. The words of a message count only if worded is set.
func (c testCase) judge(t *testing.T, result got, worded bool) {
	t.Helper()
	if c.Get("error") != nil || c.Get("warns") != nil || c.Get("hide") != nil {
		t.Fatalf("give the whole message or warning, and not words from it: %q", fmt.Sprint(result.err, result.warnings))
	}
	switch wantsError := c.Get("message") != nil; {
	case wantsError && result.err == nil:
		t.Fatalf("no error, and the result %q", result.text)
	case wantsError:
		if want := strings.TrimSuffix(c.text("message"), "\n"); worded && result.err.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", result.err, want)
		}
		return
	case result.err != nil:
		t.Fatal(result.err)
	case c.Get("want") != nil && result.text != c.text("want"):
		t.Fatalf(" got %q\nwant %q", result.text, c.text("want"))
	case c.Get("want") == nil && !tree.Equal(read(t, result.text), read(t, c.text("data"))):
		t.Fatalf(" got %q\nwant the data %q", result.text, c.text("data"))
	}
	if want := strings.TrimSuffix(c.text("warning"), "\n"); worded && result.warnings != want {
		t.Errorf("got the warnings\n%s\nwant\n%s", result.warnings, want)
	}
}
