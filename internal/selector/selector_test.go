package selector

import (
	"reflect"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// spellings holds selectors, and how messages spell them or why they are refused.
var spellings = map[string]string{
	".":                           ".",
	".spec.replicas":              "spec.replicas",
	`data.app\.yaml`:              "data.[app.yaml]",
	`data."app.yaml".a`:           "data.[app.yaml].a",
	`data["app.yaml"][0]`:         "data.[app.yaml].0",
	`rules."0"`:                   `rules."0"`,
	`"a=b"."\u00e9\n"`:            `"a=b"."é\n"`,
	"rules[-1]":                   "rules.-1",
	"jobs[metadata.name=a.b=c]":   "jobs.[metadata.name=a.b=c]",
	"jobs.[labels.[a.io/b]=x]":    "jobs.[labels.[a.io/b]=x]",
	`args.[="a]b"]`:               `args.[="a]b"]`,
	"args.[=]":                    "args.[=]",
	".*.[*].**.[*.json]":          "*.[*].**.[*.json]",
	`\*.a*`:                       `"*"."a*"`,
	"":                            "the selector is empty\n  a single dot selects the root",
	"a..b":                        "the selector a..b lacks a key at character 3",
	"a.":                          "the selector a. lacks a key at character 3",
	"é.[b":                        "the selector é.[b has a [ that is not closed at character 3",
	"a.[]":                        "the selector a.[] lacks a key at character 4",
	"[a]b":                        "the selector [a]b needs a dot at character 4",
	`a."b`:                        `the selector a."b has a quote that is not closed at character 3`,
	`"\x"`:                        `the selector "\x" has quoted text that is not a JSON string at character 1`,
	"users.[password=hunter2.bad": "the selector users.[password=hunter2.bad has a [ that is not closed at character 7",
}

func TestParse(t *testing.T) {
	for text, want := range spellings {
		parsed, err := Parse(text)
		got := parsed.Text().Words(tree.Public)
		if err != nil {
			got = treetest.Unmasked(err)
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestCutAssignment(t *testing.T) {
	for text, want := range map[string][2]string{
		"a.b=c=d":              {"a.b", "c=d"},
		"jobs.[name=web].n=1":  {"jobs.[name=web].n", "1"},
		`"a=b".[x="]="]=[1=2]`: {`"a=b".[x="]="]`, "[1=2]"},
		".={}":                 {".", "{}"},
		"a=":                   {"a", ""},
	} {
		if path, value, ok := CutAssignment(text); !ok || [2]string{path, value} != want {
			t.Errorf("%s is cut into %q and %q", text, path, value)
		}
	}
	if _, _, ok := CutAssignment("jobs.[name=web]"); ok {
		t.Error("a filter's = was taken for the assignment")
	}
}

// FuzzParse holds that what a message spells is what was meant: any key, and
// any selector, parses back to itself.
func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		CutAssignment(text)
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		spelled := parsed.Text().Words(tree.Public)
		again, err := Parse(spelled)
		if err != nil || !reflect.DeepEqual(meaning(again), meaning(parsed)) {
			t.Fatalf("%q is spelled %q, which reads as %+v, %v", text, spelled, again, err)
		}
		key, err := Parse(problem.Key(text))
		if keys, _ := key.Keys(); err != nil || len(keys) != 1 || keys[0] != text {
			t.Fatalf("the key %q is spelled %s, which reads as %q, %v", text, problem.Key(text), keys, err)
		}
	})
}

// meaning drops quotes that make no difference.
func meaning(s Selector) []step {
	for i := range s.steps {
		_, isIndex := index(s.steps[i].text)
		s.steps[i].quoted = s.steps[i].quoted && isIndex
		if f := s.steps[i].filter; f != nil {
			f.field = meaning(Selector{f.field})
		}
	}
	return s.steps
}

func TestBracketsThatAreNotClosedEndSoon(t *testing.T) {
	if _, err := Parse(strings.Repeat("[[a]", 200)); !strings.Contains(treetest.Unmasked(err), "has too many brackets") {
		t.Errorf("got %v", err)
	}
}
