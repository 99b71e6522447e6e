package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// output is a file whose first document has become first.
func output(t *testing.T, name, text, first string) Output {
	t.Helper()
	o := unchanged(t, name, text)
	o.Texts[0] = first
	return o
}

func unchanged(t *testing.T, name, text string) Output {
	t.Helper()
	o := Output{File: File{Name: name, Text: text}}
	var err error
	o.Parts, err = Split(o.File)
	must(t, err)
	for _, part := range o.Parts {
		o.Texts = append(o.Texts, part.Text)
	}
	return o
}

func TestPrint(t *testing.T) {
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"one file keeps every byte": {[]string{bom + "a: 1\r\n---\r\nb: |\r\n  x"}, bom + "a: 1\r\n---\r\nb: |\r\n  x"},
		"a marker between files":    {[]string{"a: 1\n", "b: 2\n"}, "a: 1\n---\nb: 2\n"},
		"a marker of its own":       {[]string{"a: 1\n", "--- # b\nb: 2\n", "---\r\nc: 3"}, "a: 1\n--- # b\nb: 2\n---\r\nc: 3"},
		"no last newline":           {[]string{"a: 1", `{"b": 2}`, "c: [", "d: 4"}, "a: 1\n---\n{\"b\": 2}\n---\nc: [\n---\nd: 4"},
		"a block keeps its value":   {[]string{"z: 0\n", "a: |\n  x", "b: 2\n"}, "z: 0\n---\na: |-\n  x\n---\nb: 2\n"},
		"empty files":               {[]string{"", "a: 1\n", "", bom, "b: 2\n", ""}, "a: 1\n---\nb: 2\n"},
		"only the first BOM":        {[]string{bom + "a: 1\n", bom + "b: 2\n"}, bom + "a: 1\n---\nb: 2\n"},
		"JSON's own escapes":        {[]string{`{"a": "\/"}`, `{"b": "\/\\/\ud83d\ude00\u00e9` + "\u0085\"}"}, "---\n{\"a\": \"/\"}\n---\n" + `{"b": "/\\/` + "\U0001F600" + `\u00e9\u0085"}`},
		"they stay in one file":     {[]string{`{"a": "\/"}` + "\n{}"}, `{"a": "\/"}` + "\n{}"},
		"JSON objects in a row":     {[]string{"{}\n{}\n", "{}\n{}\n"}, "---\n{}\n---\n{}\n---\n{}\n---\n{}\n"},
		"a directive":               {[]string{"a: 1\n", "%YAML 1.1\n---\nb: 2\n"}, "a: 1\n...\n%YAML 1.1\n---\nb: 2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			var outputs []Output
			for _, text := range c.files {
				outputs = append(outputs, unchanged(t, "file", text))
			}
			var got strings.Builder
			if must(t, Print(&got, outputs)); got.String() != c.want {
				t.Errorf("got %q, want %q", got.String(), c.want)
			}
		})
	}
}

func TestPrintFails(t *testing.T) {
	closed, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	must(t, err)
	must(t, closed.Close())
	wantError(t, Print(closed, []Output{unchanged(t, "file", "a: 1\n")}), "stdout\n  cannot write it: file already closed")
}

func TestBOMOutlivesTheFirstDocument(t *testing.T) {
	if got, want := output(t, "file", bom+"a: 1\n---\nb: 2\n", "").Text(), bom+"---\nb: 2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
