package parsed

import (
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
)

func TestADocumentIsTakenOnceAndOnlyAsItWasRead(t *testing.T) {
	text := "a=" + strings.Repeat("x", shortText) + "\n"
	env, ini := embedded.Options{Format: embedded.Env}, embedded.Options{Format: embedded.INI}
	var docs Documents
	kept, err := docs.OpenAndKeep(text, env)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		name     string
		from     *Documents
		options  embedded.Options
		wantKept bool
	}{
		{"from nil", nil, env, false},
		{"in another format", &docs, ini, false},
		{"as it was read", &docs, env, true},
		{"a second time", &docs, env, false},
	} {
		doc, err := step.from.TakeOrOpen(text, step.options)
		if err != nil || doc.Format() != step.options.Format || (doc == kept) != step.wantKept {
			t.Errorf("%s: got the kept document: %t, and the error %v", step.name, doc == kept, err)
		}
	}
}

func TestSharedDocumentsStay(t *testing.T) {
	documents := &Documents{Shares: true}
	first, err := documents.OpenAndKeep("a: 1\n", embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, open := range []func(string, embedded.Options) (*embedded.Document, error){documents.TakeOrOpen, documents.OpenAndKeep, documents.TakeOrOpen} {
		if doc, _ := open("a: 1\n", embedded.Options{}); doc != first {
			t.Error("the document was parsed again")
		}
	}
}
