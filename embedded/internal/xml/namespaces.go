package xml

import (
	"maps"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// declaration starts the key of an attribute that declares a prefix.
const declaration = attributeMark + "xmlns:"

// checkPrefixes refuses a document that comes to use a prefix which nothing
// declares. One that the old text used in that way is allowed, since the file's
// reader then ignores namespaces or takes them from a DTD.
func checkPrefixes(old, want *tree.Node) error {
	allowed := map[string]bool{"xml": true, "xmlns": true}
	_ = eachUndeclared(old, nil, func(prefix string) error { // It returns no error.
		allowed[prefix] = true
		return nil
	})
	return eachUndeclared(want, allowed, func(prefix string) error {
		return problem.New("nothing declares the prefix %s", problem.Shorten(prefix)).
			Hint("set %s to its namespace, on this element or one around it", declaration+problem.Shorten(prefix))
	})
}

// eachUndeclared calls found with each prefix in an element's value that is used
// outside the reach of a declaration, until found returns an error.
func eachUndeclared(value *tree.Node, declared map[string]bool, found func(prefix string) error) error {
	for _, child := range value.All() {
		prefix, _, hasPrefix := strings.Cut(strings.TrimPrefix(child.Key, attributeMark), ":")
		items := []tree.Child{child}
		if child.Value.Kind() == tree.List {
			items = child.Value.Children()
		}
		for i, item := range items {
			// An element's own declarations reach its name too.
			inside := withDeclarations(declared, item.Value)
			var err error
			if hasPrefix && !inside[prefix] {
				err = found(prefix)
			}
			if err == nil {
				err = eachUndeclared(item.Value, inside, found)
			}
			if err != nil && child.Value.Kind() == tree.List {
				err = problem.UnderIndex(err, i)
			}
			if err != nil {
				return problem.UnderKey(err, child.Key)
			}
		}
	}
	return nil
}

// withDeclarations returns the prefixes that are declared inside an element.
func withDeclarations(outside map[string]bool, element *tree.Node) map[string]bool {
	inside, isShared := outside, true
	for _, child := range element.All() {
		prefix, declares := strings.CutPrefix(child.Key, declaration)
		if !declares || inside[prefix] || child.Value.Text() == "" {
			continue
		}
		if isShared {
			inside = make(map[string]bool, len(outside)+1)
			maps.Copy(inside, outside)
			isShared = false
		}
		inside[prefix] = true
	}
	return inside
}
