package problem

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// NoKey reports a key that none of the mappings has.
func NoKey(key string, spell func(string) string, mappings ...*tree.Node) *Error {
	err := New("there is no key %s", Shorten(spell(key)))
	if choices := KeyChoices(key, spell, mappings...); !choices.IsZero() {
		return err.Hint("%s", choices)
	}
	return err.Hint("it is empty here")
}

// KeyChoices is Choices among the keys of mappings. Its masked wording leaves
// out the keys that may be values.
func KeyChoices(wanted string, spell func(string) string, mappings ...*tree.Node) Text {
	var all, sure []string
	for _, mapping := range mappings {
		for _, child := range mapping.All() {
			all = append(all, child.Key)
			if !IsStrayKey(mapping, child) {
				sure = append(sure, child.Key)
			}
		}
	}
	choices := Plain(Choices(wanted, all, "the keys are", spell))
	if len(sure) < len(all) {
		choices.masked = Choices(wanted, sure, "the keys with values are", spell)
	}
	return choices
}

// RepeatedKey reports that a patch's path leads through a key that a mapping
// has more than once.
func RepeatedKey(mapping *tree.Node, key string) *Error {
	var lines []string
	for _, child := range mapping.All() {
		if child.Key == key && child.Value.Line() > 0 && len(lines) < 5 {
			lines = append(lines, strconv.Itoa(child.Value.Line()))
		}
	}
	where := ""
	if lines = slices.Compact(lines); len(lines) > 1 {
		where = " (near lines " + strings.Join(lines, ", ") + ")"
	}
	return New("the key %s is there more than once%s, so it is unclear which one is meant", Shorten(Key(key)), where)
}

// Count words a number of things: "1 item", "3 items".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// Describe words a value briefly: a scalar as it is, anything else by its kind.
func Describe(value *tree.Node) Text {
	switch kind := value.Kind(); kind {
	case tree.String:
		return Either(Quoted(value.Text()).shown, kind.String())
	case tree.Number, tree.Bool:
		return Either(Shorten(value.Text()), kind.String())
	default:
		return Plain(kind.String())
	}
}

// UnderChild puts the key or the index of a child in front of the path of err.
func UnderChild(err error, parent *tree.Node, i int) *Error {
	if parent.Kind() == tree.List {
		return UnderIndex(err, i)
	}
	return UnderKey(err, parent.Child(i).Key)
}

// NoRepeats returns an error if a mapping in node has a key twice, since one
// of the two would be lost.
func NoRepeats(node *tree.Node) error {
	seen := make(map[string]bool, node.Len())
	for i, child := range node.All() {
		if node.Kind() == tree.Mapping && seen[child.Key] {
			return RepeatedKey(node, child.Key)
		}
		seen[child.Key] = true
		if child.Value.Len() == 0 {
			continue
		}
		if err := NoRepeats(child.Value); err != nil {
			return UnderChild(err, node, i)
		}
	}
	return nil
}
