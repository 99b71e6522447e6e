package tree_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

func TestIgnoresCase(t *testing.T) {
	for _, others := range []int{0, 1000} {
		children := []tree.Child{{Key: "TimeZone", Value: tree.NewString("UTC")}}
		for i := range others {
			children = append(children, tree.Child{Key: "K" + strconv.Itoa(i), Value: tree.NewNull()})
		}
		exact := tree.NewMapping(children...)
		mapping := tree.New(tree.Spec{Kind: tree.Mapping, IgnoresCase: true, Children: children})
		for range 20 { // A wide mapping builds its index after some searches.
			if mapping.Get("timezone").Text() != "UTC" || exact.Get("timezone") != nil || mapping.Get("timezones") != nil {
				t.Fatalf("with %d other keys, Get does not heed the mark", others)
			}
		}
		edited := mapping.Set("TIMEZONE", tree.NewString("CET"))
		if !slices.Equal(edited.Keys(), mapping.Keys()) || edited.Get("timeZone").Text() != "CET" {
			t.Errorf("with %d other keys, Set does not keep the old key", others)
		}
		respelled := exact.Set("TimeZone", nil).Set("timezone", tree.NewString("UTC"))
		if !tree.Equal(mapping, respelled) || tree.Equal(exact, respelled) || tree.Equal(edited, respelled) {
			t.Errorf("with %d other keys, Equal does not heed the mark", others)
		}
	}
}

func TestCopy(t *testing.T) {
	original := tree.NewString("a")
	copied := original.AsCopy()
	if !copied.IsCopy() || copied.Origin() != original || original.IsCopy() {
		t.Error("a copy must be marked, and know its original")
	}
	if original.WithComments(tree.Comments{Beside: "# why"}).IsCopy() {
		t.Error("a comment does not make a copy")
	}
}

func TestAsText(t *testing.T) {
	number := tree.New(tree.Spec{Kind: tree.Number, Text: "0x1F"})
	text := tree.NewList(number.WithSecrecy(tree.SecretValues), tree.NewNull()).AsText()
	first := text.Child(0).Value
	if !tree.Equal(text, tree.NewList(tree.NewString("0x1F"), tree.NewNull())) || first.Origin() != number || first.Secrecy() != tree.SecretValues {
		t.Errorf("got %s %q", first.Kind(), first.Text())
	}
	if text.AsText() != text {
		t.Error("a tree that is text already must stay the same tree")
	}
}
