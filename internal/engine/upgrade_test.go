package engine_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// upgrade makes a random document, and an entry that fits it.
type upgrade struct {
	treetest.Generator
	words int
}

// word returns a word that is not yet in use, and is no part of another.
func (u *upgrade) word() string {
	u.words++
	return fmt.Sprintf("w%03dz", u.words)
}

// mapping returns a mapping of scalars, sets, keyed lists and further mappings.
func (u *upgrade) mapping(depth int) *tree.Node {
	node := tree.NewMapping().Set(u.word(), tree.NewString(u.word()))
	node = node.Set(u.word(), tree.NewList(tree.NewString(u.word()), tree.NewString(u.word())))
	for range min(depth, 1+u.IntN(2)) {
		child := u.mapping(depth - 1)
		if u.OneIn(2) {
			child = tree.NewList(child.Set("id", tree.NewString(u.word())), u.mapping(0).Set("id", tree.NewString(u.word())))
		}
		node = node.Set(u.word(), child)
	}
	return node
}

// way is a patch that goes down into a document, and what it relies on there.
type way struct {
	patch     *tree.Node
	mergeKeys *tree.Node
	// needs holds the keys, the ids and the values that upstream must keep.
	needs []string
}

func (u *upgrade) descend(node *tree.Node, selector string, w *way) *tree.Node {
	patch := tree.NewMapping()
	below := node.Child(u.IntN(node.Len()))
	if below.Key == "id" {
		below = node.Child(0)
	}
	switch value := below.Value; {
	case u.OneIn(8):
		return patch.Set(u.word(), tree.NewString("ours"))
	case value.Kind() == tree.String:
		w.needs = append(w.needs, below.Key)
		return patch.Set(below.Key, tree.NewNull())
	case value.Kind() == tree.Mapping && u.OneIn(4):
		w.needs = append(w.needs, below.Key)
		return patch.Set(below.Key, tree.NewMapping().Set("$patch", tree.NewString("delete")))
	case value.Kind() == tree.Mapping:
		w.needs = append(w.needs, below.Key)
		return patch.Set(below.Key, u.descend(value, selector+"."+below.Key, w))
	case value.Depth() == 1:
		item := value.Child(u.IntN(value.Len())).Value
		w.needs = append(w.needs, below.Key, item.Text())
		return patch.Set("$deleteFromPrimitiveList/"+below.Key, tree.NewList(item))
	default:
		item := value.Child(u.IntN(value.Len())).Value
		w.needs = append(w.needs, below.Key, item.Get("id").Text())
		w.mergeKeys = w.mergeKeys.Set(selector+"."+below.Key, tree.NewString("id"))
		change := tree.NewMapping().Set("$patch", tree.NewString("delete"))
		if !u.OneIn(3) {
			change = u.descend(item, selector+"."+below.Key+".*", w)
		}
		return patch.Set(below.Key, tree.NewList(change.Set("id", item.Get("id"))))
	}
}

// changed returns the document after upstream has renamed a word, or with an empty name removed what it names.
func changed(node *tree.Node, word, name string) *tree.Node {
	var children []tree.Child
	for _, child := range node.All() {
		isItem := node.Kind() == tree.List && (child.Value.Text() == word || child.Value.Get("id").Text() == word)
		switch {
		case name == "" && (child.Key == word || isItem):
			continue
		case child.Key == word:
			child.Key = name
		case child.Value.Text() == word && name != "":
			child.Value = tree.NewString(name)
		case child.Value.Len() > 0:
			child.Value = changed(child.Value, word, name)
		}
		children = append(children, child)
	}
	return node.WithChildren(children)
}

func TestAPatchWithNoOptionsStopsAtWhatUpstreamMovedOnItsWay(t *testing.T) {
	for seed := range uint64(400) {
		u := &upgrade{Generator: treetest.New(seed)}
		doc := u.mapping(3)
		words := u.words
		var w way
		w.patch = u.descend(doc, "", &w)
		entry := "patches:\n- target: {kind: ConfigMap}\n  into: data.app\n  patch: " + treetest.JSON(w.patch) + "\n"
		if w.mergeKeys != nil {
			entry += "  mergeKeys: " + treetest.JSON(w.mergeKeys) + "\n"
		}
		format := treetest.Pick(u.Generator, embedded.YAML, embedded.JSON)
		patch := func(doc *tree.Node) error {
			text, err := embedded.Render(doc, format)
			if err != nil {
				t.Fatal(err)
			}
			_, err = run(entry, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {app: "+strconv.Quote(text)+"}\n")
			return err
		}
		if err := patch(doc); err != nil {
			t.Fatalf("seed %d: the patch does not fit its own document: %v\n%s", seed, err, entry)
		}
		for _, word := range w.needs {
			name := treetest.Pick(u.Generator, "", u.word())
			if err := patch(changed(doc, word, name)); err == nil || !strings.Contains(err.Error(), word) {
				t.Fatalf("seed %d: upstream turned %s into %q, and the run gives %v\n%s\n%s", seed, word, name, err, entry, treetest.JSON(doc))
			}
		}
		for range 3 {
			word, name := fmt.Sprintf("w%03dz", 1+u.IntN(words)), treetest.Pick(u.Generator, "", u.word())
			if strings.Contains(entry, word) {
				continue
			}
			if err := patch(changed(doc, word, name).Set(u.word(), u.mapping(1))); err != nil {
				t.Fatalf("seed %d: upstream turned the unrelated %s into %q, and the run gives %v\n%s", seed, word, name, err, entry)
			}
		}
	}
}
