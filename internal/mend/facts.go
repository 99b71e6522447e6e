package mend

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/view"
)

// factsOf returns the content of a node, without the values that name it, which are under the given keys.
func factsOf(node *view.Node, naming ...[]string) delta.Content {
	facts := delta.Content{}
	for one := range delta.ContentOf(node) {
		isName := slices.ContainsFunc(naming, func(keys []string) bool { return one.Keys == "\x00"+strings.Join(keys, "\x00") })
		if strings.HasSuffix(one.Keys, "\x00"+imageKey) {
			one.Value = repositoryOf(one.Value)
		}
		if !isName && one.Value != "" {
			facts[one] = true
		}
	}
	return facts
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

const imageKey = "image"

// repositoryOf returns the part of an image that counts, since almost every upgrade changes the tag.
func repositoryOf(image string) string { return imageVersion().ReplaceAllString(image, "") }

// isSingle reports whether a node is one value, and not a collection or a text of several lines.
func isSingle(node *view.Node) bool {
	return opened(node).Kind().IsScalar() && !view.HasLines(node.Value().Text())
}

// settingOf returns the value of a single node as text, so that 204 equals "204". That of a flag is what follows the =.
func settingOf(node *view.Node) string {
	text := node.Value().Text()
	switch {
	case node.Kind() == tree.Null:
		return ""
	case node.Key() == imageKey:
		return repositoryOf(text)
	case node.IsItem() && view.FlagOf(text) != "":
		_, text, _ = strings.Cut(text, "=")
	}
	return strings.TrimSpace(text)
}

// everyday matches the values that unrelated settings often share: switches, small numbers and round quantities.
var everyday = lazy.Regexp(`(?i)^(|true|false|yes|no|on|off|none|null|enabled|disabled|default|auto|-?\d{1,3}|\d0+|[\d.]+[a-z%]{1,3}|\PL{1,2})$`)

// switchValue matches the values of a switch, and emptyValue those that hold nothing.
var (
	switchValue = lazy.Regexp(`(?i)^(true|false|yes|no|on|off|enabled|disabled)$`)
	emptyValue  = lazy.Regexp(`^(|null|\{\}|\[\])$`)
)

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

// runOtherImages reports whether two contents both name images, and none in common.
func runOtherImages(a, b delta.Content) bool {
	imagesOf := func(content delta.Content) (images []string) {
		for one := range content {
			if strings.HasSuffix(one.Keys, "\x00"+imageKey) {
				images = append(images, path.Base(one.Value)) // An image keeps that name under another publisher.
			}
		}
		return images
	}
	first, second := imagesOf(a), imagesOf(b)
	isShared := func(image string) bool { return slices.Contains(second, image) }
	return len(first) > 0 && len(second) > 0 && !slices.ContainsFunc(first, isShared)
}

// census counts what one document or resource holds. What stands in it several times identifies nothing.
type census struct {
	// values counts the single values, keys the keys, and items the names of items.
	values, keys, items map[string]int
}

// censusAround returns the census of the document or the resource that a node is in.
func (s *search) censusAround(node *view.Node) census {
	root := rootOf(node)
	c, isKnown := s.censuses[root]
	if isKnown {
		return c
	}
	c = census{values: map[string]int{}, keys: map[string]int{}, items: map[string]int{}}
	for one := range root.All() {
		if one.IsItem() {
			c.items[s.ItemName(one)]++
		} else {
			c.keys[one.Key()]++
		}
		if isSingle(one) {
			c.values[settingOf(one)]++
		}
	}
	s.censuses[root] = c
	return c
}

// isPort reports whether a fact is the number of a Service's or a container's port.
func isPort(one delta.Fact) bool {
	_, err := strconv.Atoi(one.Value)
	return err == nil && (one.Keys == "\x00port" || one.Keys == "\x00containerPort")
}
