package embedded_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

func FuzzReadYAML(f *testing.F)  { fuzzReader(f, embedded.YAML, yamlCases) }
func FuzzReadJSON(f *testing.F)  { fuzzReader(f, embedded.JSON, jsonCases) }
func FuzzWriteYAML(f *testing.F) { fuzzWriter(f, embedded.YAML, yamlCases) }
func FuzzWriteJSON(f *testing.F) { fuzzWriter(f, embedded.JSON, jsonCases) }

// fuzzReader holds that any text is read or refused as bad syntax, that JSON
// reads as the standard library has it, and that an edit and its undoing
// give the same bytes.
func fuzzReader(f *testing.F, format embedded.Format, cases []exactCase) {
	f.Helper()
	for i, c := range cases {
		f.Add(c.text, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if parts := embedded.Split(text); strings.Join(parts, "") != text {
			t.Fatalf("the parts are %q", parts)
		}
		doc, err := embedded.Open(text, embedded.Options{Format: format})
		if err != nil {
			if isWronglyRefused(text, format, problem.From(err)) {
				t.Fatal(err)
			}
			return
		}
		if doc.Root().Size() > 10_000 {
			return
		}
		checkUndo(t, treetest.New(seed), text, doc, sameButForBrackets)
		if data, ok := otherParser(text, embedded.JSON); ok && doc.Format() == embedded.JSON {
			ours, _ := otherParser(treetest.JSON(doc.Root()), embedded.JSON)
			a, _ := json.Marshal(data)
			if b, _ := json.Marshal(ours); string(a) != string(b) {
				t.Fatalf("read %s, and not %s", b, a)
			}
		}
		_, _ = embedded.Open(text, embedded.Options{Format: format, Patch: true}) // It must not panic.
	})
}

func isWronglyRefused(text string, format embedded.Format, err *problem.Error) bool {
	switch message := err.Error(); {
	case err.Class != problem.Syntax:
		return err.Class != problem.Limit
	case format == embedded.JSON:
		return embedded.CheckText(text) == nil && json.Valid([]byte(text))
	default: // With these words the reader says that it lost step with the parser.
		return strings.HasPrefix(message, "not valid YAML") && !strings.ContainsAny(text, "\u0085\u2028\u2029") &&
			(strings.Contains(message, ": a flow collection is not closed") || strings.Contains(message, ": the text ends too early"))
	}
}

// fuzzWriter holds that any edit of any document gets past the final
// comparison, unless the text has line breaks that readers disagree on.
func fuzzWriter(f *testing.F, format embedded.Format, cases []exactCase) {
	f.Helper()
	for i, c := range cases {
		f.Add(c.text, uint64(i))
		f.Add(c.want, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		doc, err := embedded.Open(text, embedded.Options{Format: format})
		if err != nil || doc.Root().Size() > 10_000 || doc.Root().Depth() > 400 {
			return
		}
		d, want := treetest.New(seed), doc.Root()
		for range 1 + d.IntN(3) {
			want = d.Edit(want)
		}
		if doc.Documents() > 1 && want.Kind() != tree.List {
			want = tree.NewList(want)
		}
		if _, err := doc.Rewrite(want); err != nil && !strings.Contains(err.Error(), "only some readers take for a line break") {
			mustRewrite(t, text, doc, want)
		}
	})
}
