package preview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// location is where a walk over a resource stands. The zero value is its root.
type location struct {
	// path is a selector that finds the location.
	path, key string
	// strings counts the strings that are open above.
	strings int
	// secret means that no value here may be shown.
	secret bool
	// isCopy means that it is so because the value came from a Secret elsewhere.
	isCopy bool
	// isStore marks a mapping of files, such as a ConfigMap's data, and isFile its values.
	isStore, isFile bool
	base64          bool
}

func (s location) below(step string) location {
	if s.path != "" || step[0] == '[' || step[0] == '"' {
		step = s.path + "." + step
	}
	return location{path: step, strings: s.strings, secret: s.secret, isCopy: s.isCopy}
}

func (s location) field(key string, stores []selector.Store) location {
	next := s.below(problem.Key(key))
	next.key = key
	next.isFile = s.isStore
	next.base64 = s.isStore && s.base64
	if i := slices.IndexFunc(stores, func(store selector.Store) bool { return store.Field == key }); i >= 0 && s.path == "" {
		next.isStore = true
		next.base64 = stores[i].Base64
	}
	return next
}

// entry is field for a mapping's child in a document. A key that is masked stays out of the path.
func (s location) entry(mapping *tree.Node, i int, in *version, stores []selector.Store) location {
	next := s.field(mapping.Child(i).Key, stores)
	if s.secret && in.isStray(s, mapping, i) {
		next.path = s.below(strayKey).path
	}
	return next
}

// item goes by the item's name where it can, which outlasts a change of order.
// Names counts the names in the list.
func (s location) item(list *tree.Node, i int, names map[string]int) location {
	item := list.Child(i).Value
	if name := nameOf(item); names[name] == 1 && s.mayName(item, "name") {
		return s.below("[name=" + name + "]")
	}
	return s.below(strconv.Itoa(i))
}

// mayName reports whether the field of an item here can stand in a path.
func (s location) mayName(item *tree.Node, field string) bool {
	value := item.Get(field)
	return !s.secret && max(item.Secrecy(), value.Secrecy()) == tree.Public && isName(strings.ReplaceAll(value.Text(), "/", ""))
}

// inside returns the root of the document in the string here.
func (s location) inside() location {
	return location{path: s.path, strings: s.strings + 1, secret: s.secret}
}

func nameOf(item *tree.Node) string { return item.Get("name").Text() }

func countNames(list *tree.Node) map[string]int {
	names := map[string]int{}
	for _, item := range list.All() {
		names[nameOf(item.Value)]++
	}
	return names
}
