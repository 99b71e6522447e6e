package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/view"
)

// hostSafe returns a field's value as a string of YAML where it must be one. kustomize
// decodes a config and encodes it again, which sorts keys, drops nulls and respells scalars.
func hostSafe(value *tree.Node, always bool) (*tree.Node, error) {
	isFragile := func(child tree.Child) bool { return isRespelled(child.Value) }
	if value.Len() == 0 || !always && !slices.ContainsFunc(value.Children(), isFragile) {
		return value, nil
	}
	text, err := embedded.Render(value, embedded.YAML)
	return tree.NewString(text), err
}

var smallInteger = lazy.Regexp(`^(0|-?[1-9]\d{0,14})$`)

// plainlyTyped fits the strings that every YAML writer puts in quotes.
var plainlyTyped = lazy.Regexp(`^(true|false|\d{1,15}(\.\d+)?|\{.*)$`)

func isRespelled(value *tree.Node) bool {
	switch {
	case value.Tag() != "" || value.Kind() == tree.Null || value.Kind() == tree.Mapping:
		return true
	case value.Kind() == tree.Number:
		return !smallInteger().MatchString(value.Text())
	case value.Kind() == tree.String:
		return value.Bare() || delta.QuotesMatter(value.Text()) && !plainlyTyped().MatchString(value.Text())
	}
	return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return isRespelled(item.Value) })
}

// spell returns a value as an entry is to spell it, with a mark if it is secret.
func spell(n *view.Node) *tree.Node {
	value := n.Value()
	if n.Stored().Kind() != n.Kind() {
		value = n.Stored() // A block that stands once is written as itself, and not as a list of one.
	}
	return respell(value, delta.TraitsAt(n)).WithSecrecy(n.SecrecyWithin())
}

// respell makes a value bare only where that means something, and keeps the last copy of each key.
func respell(value *tree.Node, traits embedded.Traits) *tree.Node {
	spec := tree.Spec{Kind: value.Kind(), Text: value.Text(), Tag: value.Tag()}
	switch {
	case spec.Kind == tree.Null:
		spec.Text = "null"
	case spec.Kind != tree.String:
	case traits.OnlyText && smallInteger().MatchString(spec.Text):
		spec.Kind = tree.Number
	case traits.OnlyText && (spec.Text == "true" || spec.Text == "false"):
		spec.Kind = tree.Bool
	case !traits.OnlyText && value.Bare():
		spec.Bare = delta.QuotesMatter(spec.Text) && !strings.HasPrefix(spec.Text, "{")
	}
	for i, child := range value.All() {
		if spec.Kind == tree.List || slices.Max(value.FindAll(child.Key)) == i {
			spec.Children = append(spec.Children, tree.Child{Key: child.Key, BareKey: child.BareKey && traits.TypedWords, Value: respell(child.Value, traits)})
		}
	}
	return tree.New(spec)
}

// spellNew returns what takes the place of a change's old value.
func spellNew(c *delta.Change) *tree.Node {
	// One value over several is an error, and a list of one is not.
	if c.Old.Kind() == tree.List && c.New.Item(0) != nil && c.New.Stored().Kind() != tree.List {
		return tree.NewList(spell(c.New))
	}
	return spell(c.New)
}

// spellKey returns the entry of a patch that puts a value under the key of a change.
func spellKey(c *delta.Change, value *tree.Node) tree.Child {
	if c.New == nil || c.New.IsStore() {
		return tree.Child{Key: c.Step().Key, Value: value}
	}
	isBare := c.New.Parent().Value().Child(c.New.Index()).BareKey && delta.TraitsAt(c.New).TypedWords
	return tree.Child{Key: c.New.Key(), BareKey: isBare, Value: value}
}

func setPath(mapping *tree.Node, keys []string, value *tree.Node) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	return mapping.Set(keys[0], setPath(mapping.Get(keys[0]), keys[1:], value))
}
