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
	// isStore marks a mapping of files, such as a ConfigMap's data, and isFile its values.
	isStore, isFile bool
	base64          bool
}

func (s location) below(step string) location {
	if s.path != "" || step[0] == '[' || step[0] == '"' {
		step = s.path + "." + step
	}
	return location{path: step, strings: s.strings, secret: s.secret}
}

func (s location) field(key string, stores []selector.Store) location {
	next := s.below(problem.Key(key))
	next.key, next.isFile, next.base64 = key, s.isStore, s.isStore && s.base64
	if i := slices.IndexFunc(stores, func(store selector.Store) bool { return store.Field == key }); i >= 0 && s.path == "" {
		next.isStore, next.base64 = true, stores[i].Base64
	}
	return next
}

// item goes by the item's name where it can, which outlasts a change of order.
// Names counts the names in the list.
func (s location) item(list *tree.Node, i int, names map[string]int) location {
	if name := nameOf(list.Child(i).Value); !s.secret && names[name] == 1 && isName(strings.ReplaceAll(name, "/", "")) {
		return s.below("[name=" + name + "]")
	}
	return s.below(strconv.Itoa(i))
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

// isSecret reports whether the node here is a Secret: the resource itself, or
// a manifest that it carries. A mere reference to one has no data.
func (s location) isSecret(node *tree.Node) bool {
	return node.Get("kind").Text() == "Secret" && (s.path == "" || node.Get("data") != nil || node.Get("stringData") != nil)
}
