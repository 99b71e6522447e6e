package tree_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/inlay-krm/inlay/embedded/tree"
)

func number(text string) *tree.Node { return tree.New(tree.Spec{Kind: tree.Number, Text: text}) }

func entry(key string, value *tree.Node) tree.Child { return tree.Child{Key: key, Value: value} }

func TestAMissingValueReadsAsNull(t *testing.T) {
	missing := tree.NewMapping().Get("a", "b")
	_, hasComments := missing.Comments()
	index, repeated := missing.Find("a")
	for name, holds := range map[string]bool{
		"Kind":         missing.Kind() == tree.Null,
		"Text and Tag": missing.Text()+missing.Tag() == "",
		"flags":        !missing.Bare() && !missing.IsDeferred() && !missing.Repeatable() && !hasComments,
		"counts":       missing.Line()+missing.Size()+missing.Depth()+missing.Len() == 0,
		"children":     len(missing.Keys())+len(missing.Children())+len(missing.FindAll("a")) == 0,
		"Find":         index == -1 && !repeated,
		"Secrecy":      missing.SecrecyWithin() == tree.Public && missing.WithSecrecy(tree.SecretKeys) == nil,
		"copies":       missing.Origin() == nil && missing.AsList() == nil && missing.WithComments(tree.Comments{}) == nil,
		"no edit":      missing.WithChildren(nil) == nil && missing.Edit(nil, nil) == nil && missing.Set("a", nil) == nil,
		"Set":          missing.Set("a", number("1")).Get("a").Text() == "1",
		"Insert":       missing.Insert(0, entry("a", number("1"))).Get("a").Text() == "1",
		"WithChildren": missing.WithChildren([]tree.Child{entry("a", number("1"))}).Get("a").Text() == "1",
	} {
		if !holds {
			t.Errorf("%s is wrong for a nil node", name)
		}
	}
}

func TestEqualComparesDataAndNotSpelling(t *testing.T) {
	a, b := entry("a", number("1")), entry("b", number("2"))
	for _, c := range []struct {
		name        string
		first, next *tree.Node
		want        bool
	}{
		{"spellings of a number", number("0x10"), number("16.0"), true},
		{"long integers", number("9007199254740993"), number("9007199254740992"), false},
		{"a number and its text", number("1"), tree.NewString("1"), false},
		{"null and nothing", tree.NewNull(), nil, false},
		{"keys in another order", tree.NewMapping(a, b), tree.NewMapping(b, a), true},
		{"items in another order", tree.NewList(a.Value, b.Value), tree.NewList(b.Value, a.Value), false},
		{"a tag", tree.NewString("x"), tree.New(tree.Spec{Kind: tree.String, Text: "x", Tag: "!t"}), false},
		{"deferred text", tree.NewString("x"), tree.Defer(func() string { return "x" }), true},
		{"a mark", tree.NewString("x"), tree.NewString("x").WithSecrecy(tree.SecretValues), true},
	} {
		if got := tree.Equal(c.first, c.next); got != c.want || got && tree.Hash(c.first) != tree.Hash(c.next) {
			t.Errorf("%s: Equal is %v, and the hashes are %d and %d", c.name, got, tree.Hash(c.first), tree.Hash(c.next))
		}
	}
	if tree.EqualFunc(number("1"), number("1.0"), func(a, b *tree.Node) bool { return a.Text() == b.Text() }) {
		t.Error("EqualFunc did not ask about two spellings")
	}
}

func TestAnEditRemembersItsOriginAndLeavesItAlone(t *testing.T) {
	old := tree.NewMapping(entry("a", number("1")), entry("b", number("2")))
	edited := old.Set("a", number("3")).Set("b", nil).Set("c", number("4"))
	if edited.Origin() != old || edited.Child(0).Origin() != old.Get("a") {
		t.Error("the origin is lost")
	}
	if !slices.Equal(edited.Keys(), []string{"a", "c"}) || !slices.Equal(old.Keys(), []string{"a", "b"}) || old.Get("a").Text() != "1" {
		t.Errorf("the edit has the keys %v, and its origin %v", edited.Keys(), old.Keys())
	}
	if old.Set("a", old.Get("a")) != old {
		t.Error("an edit that changes nothing makes a new node")
	}
}

func TestSecrecyIsSeenFromAboveUntilTheValueGoes(t *testing.T) {
	root := tree.NewMapping(entry("a", tree.NewList(number("1").WithSecrecy(tree.SecretValues))))
	if root.Secrecy() != tree.Public || root.SecrecyWithin() != tree.SecretValues || root.Set("a", nil).SecrecyWithin() != tree.Public {
		t.Errorf("the root has %d, and within it %d", root.Secrecy(), root.SecrecyWithin())
	}
	if root.WithSecrecy(tree.SecretKeys).WithSecrecy(tree.SecretValues).Set("b", number("2")).Secrecy() != tree.SecretKeys {
		t.Error("the mark was lowered")
	}
}

func TestANameThatStandsOnceIsAListOfOne(t *testing.T) {
	once := tree.New(tree.Spec{Kind: tree.String, Text: "x", Repeatable: true})
	list := once.AsList()
	if !tree.Equal(list, tree.NewList(once)) || list.AsList() != list || list.Child(0).Origin() != once || list.Child(0).Value.Repeatable() {
		t.Errorf("got %s of %d", list.Kind(), list.Len())
	}
	if plain := tree.NewString("x"); plain.AsList() != plain {
		t.Error("a value that cannot repeat became a list")
	}
}

// A wide container must behave like a plain slice of children, in all its versions at once.
func TestWideContainersAgreeWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return strconv.Itoa(random.IntN(900)) }
	byValue := tree.Index{Name: "value", Texts: func(c tree.Child, found func(string)) { found(c.Value.Text()) }}
	type version struct {
		node  *tree.Node
		model []tree.Child
	}
	var start []tree.Child
	for range 250 {
		start = append(start, entry(word(), number(word())))
	}
	versions := []version{{tree.NewMapping(start...), start}}
	for round := range 1200 {
		old := versions[max(0, len(versions)-1-random.IntN(100)/98*random.IntN(20))]
		model, child := slices.Clone(old.model), entry(word(), number(word()))
		var node *tree.Node
		switch i := random.IntN(len(model)); random.IntN(6) {
		case 0:
			node, model = old.node.Remove(i), slices.Delete(model, i, i+1)
		case 1:
			node, model[i] = old.node.Replace(i, child.Value), model[i].With(child.Value)
		case 2:
			node, model = old.node.Insert(len(model), child), append(model, child)
		case 3:
			node, model = old.node.Insert(i, child), slices.Insert(model, i, child)
		default: // Always at one place, so that its chunk must split.
			node, model = old.node.Insert(3, child), slices.Insert(model, 3, child)
		}
		versions = append(versions, version{node, model})

		var wantKeys, wantValues []int
		for i, c := range model {
			if c.Key == child.Key {
				wantKeys = append(wantKeys, i)
			}
			if c.Value.Text() == child.Value.Text() {
				wantValues = append(wantValues, i)
			}
		}
		i := random.IntN(len(model))
		switch {
		case !slices.Equal(node.Children(), model) || node.Child(i) != model[i] || node.Size() != 1+len(model):
			t.Fatalf("round %d: the children differ", round)
		case !slices.Equal(node.FindAll(child.Key), wantKeys) || !slices.Equal(node.Search(byValue, child.Value.Text()), wantValues):
			t.Fatalf("round %d: a search differs", round)
		case !tree.Equal(node, tree.NewMapping(model...)) || tree.Equal(node, old.node) != tree.Equal(tree.NewMapping(model...), tree.NewMapping(old.model...)):
			t.Fatalf("round %d: Equal differs", round)
		}
		isNew, reported := slices.ContainsFunc(model, func(c tree.Child) bool { return c.Value == child.Value }), false
		for i, c := range node.ChangedSince(old.node) {
			reported = reported || c.Value == child.Value && c == model[i]
		}
		if isNew != reported {
			t.Fatalf("round %d: ChangedSince passes over the new child", round)
		}
	}
}

func TestTextThatCanGainKeysIsAMapping(t *testing.T) {
	element := func(text string) *tree.Node {
		return tree.New(tree.Spec{Kind: tree.String, Text: text, TextKey: "#text"})
	}
	port := element("9000")
	if got := port.AsMapping(); !tree.Equal(got, tree.NewMapping(entry("#text", tree.NewString("9000")))) || got.Origin() != port {
		t.Errorf("got %s with the keys %v", got.Kind(), got.Keys())
	}
	if got := element("").AsMapping(); !tree.Equal(got, tree.NewMapping()) {
		t.Errorf("an empty element is %s with the keys %v", got.Kind(), got.Keys())
	}
	if plain := tree.NewString("x"); plain.AsMapping() != plain {
		t.Error("a plain string became a mapping")
	}
}
