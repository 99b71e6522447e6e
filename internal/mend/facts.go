package mend

import (
	"slices"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/view"
)

// fact is one value below a node, with the keys that lead to it from there.
// Unlike in a delta.Content its text is kept, since some values prove more than others.
type fact struct{ keys, value string }

// facts are the content of a node. A document counts by its values, and any
// other text by its lines. An empty list or mapping proves nothing, and has none.
type facts map[fact]bool

// factsOf returns the facts of a node, without those that name it, which are under the given keys.
func factsOf(node *view.Node, naming ...[]string) facts {
	all := facts{}
	all.collect(node, "")
	for one := range all {
		if slices.ContainsFunc(naming, func(keys []string) bool { return one.keys == "\x00"+strings.Join(keys, "\x00") }) {
			delete(all, one)
		}
	}
	return all
}

func (f facts) collect(node *view.Node, keys string) {
	node = opened(node)
	if node.Kind().IsScalar() {
		for line := range strings.Lines(valueOf(node)) {
			if line = strings.TrimSpace(line); line != "" {
				f[fact{keys, line}] = true
			}
		}
		return
	}
	for child := range node.Children() {
		if child.IsItem() {
			f.collect(child, keys)
		} else {
			f.collect(child, keys+"\x00"+child.Key())
		}
	}
}

// opened returns the root of the document in a string, and any other node as it is.
func opened(node *view.Node) *view.Node {
	if root, ok := node.Document(); ok && root.Stored().Len() > 0 {
		return root
	}
	return node
}

// imageVersion matches the registry of an image, and its tag or digest.
var imageVersion = lazy.Regexp(`^[^/]*[.:][^/]*/|[:@][^/]*$`)

// valueOf returns a scalar as text, so that 204 equals "204". Of an image only the
// repository counts, since almost every upgrade changes the tag.
func valueOf(node *view.Node) string {
	text := node.Value().Text()
	switch {
	case node.Kind() == tree.Null:
		return ""
	case node.Key() == "image":
		return imageVersion().ReplaceAllString(text, "")
	}
	return text
}

// isSingle reports whether a node is one value, and not a collection or a text of several lines.
func isSingle(node *view.Node) bool {
	return opened(node).Kind().IsScalar() && !view.HasLines(node.Value().Text())
}

// settingOf returns the value of a single node, which for a flag is what follows the =.
func settingOf(node *view.Node) string {
	text := valueOf(node)
	if node.IsItem() && view.FlagOf(text) != "" {
		_, text, _ = strings.Cut(text, "=")
	}
	return strings.TrimSpace(text)
}

// everyday matches the values that unrelated settings often share: switches, small numbers and round quantities.
var everyday = lazy.Regexp(`(?i)^(|true|false|yes|no|on|off|none|null|enabled|disabled|default|auto|-?\d{1,3}|\d0+|[\d.]+[a-z%]{1,3}|\PL{1,2})$`)

// rarity grades how much it says that two settings have this value.
func rarity(value string) grade {
	const long = 8
	isOther := func(c rune) bool { return !unicode.IsLetter(c) }
	switch {
	case everyday().MatchString(value):
		return none
	case len(value) >= long && strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, isOther):
		return enough
	}
	return some
}
