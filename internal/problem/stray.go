package problem

import (
	"slices"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// IsStrayKey reports whether the key of a mapping's child may be a piece of a
// value, and so must be hidden wherever values are. Readers take a stray word for
// a key: a wrapped line of base64 in a properties file, or the b of {password: a,b}.
func IsStrayKey(mapping *tree.Node, child tree.Child) bool {
	if child.Key == "@" {
		return false
	}
	// In nginx's map $token $user { s3cret bob; } each key is a value of $token.
	looksUpVariable := strings.IndexAny(mapping.Get("@").Text(), `$"`) == 0
	return looksUpVariable || child.LooseKey || !isName(child.Key) || lacksValue(child.Value)
}

// isName reports whether a key is written as the names of settings and files are.
func isName(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@#[]", r)
	})
}

// lacksValue reports whether a key stands alone, or with only base64's padding,
// in any of the places where it stands.
func lacksValue(value *tree.Node) bool {
	if value.Repeatable() && value.Kind() == tree.List {
		return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return lacksValue(item.Value) })
	}
	return value.Kind().IsScalar() && strings.Trim(value.Text(), "=") == ""
}
