package selector

import (
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// A path's spelling, parsed again, finds the value that the path leads to, whatever its keys and names hold.
func TestPathFindsItsValue(t *testing.T) {
	entry := func(key string, value *tree.Node) tree.Child { return tree.Child{Key: key, Value: value} }
	for _, odd := range []string{"a", "a.b", "0", "-1", "*", "**", "a b", " a", "a]", "[a", `"a"`, "a=b", "?a", "a!", "a~", `a\`, "a\nb", "*.json", "é"} {
		want := tree.NewString("wanted")
		item := func(id string, value *tree.Node) *tree.Node {
			return tree.NewMapping(entry(odd, tree.NewString(odd)), entry("id", tree.NewString(id)), entry("v", value))
		}
		root := tree.NewMapping(entry(odd, tree.NewList(item("1", tree.NewNull()), item("2", want))))
		name := []Field{{Keys: []string{odd}, Value: odd}, {Keys: []string{"id"}, Value: "2"}}
		for _, step := range []Step{ItemStep(1), ItemStep(1, name[1]), ItemStep(1, name...)} {
			path := KeyPath(odd).Append(step, KeyStep("v"))
			parsed, err := Parse(path.String())
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			for _, s := range []Selector{parsed, path.Selector()} {
				places, _, err := Root(root, Layout{}, nil).Select(s, Options{})
				if err != nil || len(places) != 1 || places[0].Node() != want {
					t.Errorf("%s finds %d places, error %v", path, len(places), err)
				}
			}
		}
	}
}

func TestPathSpelling(t *testing.T) {
	alert := ItemStep(3, Field{Keys: []string{"alert"}, Value: "Down"})
	for want, path := range map[string]Path{
		".":                                   nil,
		"data.[rules.yml].rules.[alert=Down]": KeyPath("data", "rules.yml", "rules").Append(alert),
		"args.[=--v]":                         {KeyStep("args"), ItemStep(0, Field{Value: "--v"})},
		"data.___.2":                          {KeyStep("data"), {Key: "hunter2", Masked: true}, ItemStep(2)},
	} {
		if got := path.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
