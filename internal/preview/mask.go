package preview

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// masks returns the masks of two values. They differ if the values do, and
// tell nothing else.
func masks(before, after *tree.Node) (*tree.Node, *tree.Node) {
	if tree.Equal(before, after) {
		return standIn(before, problem.Mask), standIn(after, problem.Mask)
	}
	return standIn(before, problem.Mask+" (before)"), standIn(after, problem.Mask+" (after)")
}

// skeleton returns a collection of masked children, without the tag and the
// comments of the original.
func skeleton(original *tree.Node, masked []tree.Child, in *version) *tree.Node {
	children := make([]tree.Child, len(masked))
	for i, child := range masked {
		children[i] = tree.Child{Key: child.Key, Value: child.Value}
		if original.Kind() == tree.Mapping && isStray(original.Child(i), in) {
			children[i].Key = strayKey
		}
	}
	return tree.New(tree.Spec{Kind: original.Kind(), Children: children})
}

// strayKey is a mask that every format takes for a key.
const strayKey = "___"

// isStray reports whether a key may be part of a value. The formats read a
// stray word as a key: the b of {password: a,b}, or the first word of any line
// in a properties file, be it the last line of some base64.
func isStray(child tree.Child, in *version) bool {
	isEmpty := child.Value.Kind().IsScalar() && strings.Trim(child.Value.Text(), "=") == ""
	switch {
	case in.text == "" || !isEmpty && in.format != embedded.Properties:
		return false
	case isEmpty && mayBeBase64(child.Key) && strings.Contains(in.text, child.Key+"="):
		return true
	}
	return !isAssigned(child.Key, in.text)
}

// isAssigned reports whether a colon or an equals sign follows the key somewhere in source.
func isAssigned(key, source string) bool {
	for found := key != ""; found; {
		if _, source, found = strings.Cut(source, key); found {
			if rest := strings.TrimLeft(source, `"' `); rest != "" && (rest[0] == ':' || rest[0] == '=') {
				return true
			}
		}
	}
	return false
}

// withIdentity gives a masked Secret back the values that name it.
func withIdentity(masked, original *tree.Node) *tree.Node {
	restore := func(masked, original *tree.Node, keys ...string) *tree.Node {
		for _, key := range keys {
			if value := original.Get(key); value.Kind() == tree.String {
				masked = masked.Set(key, tree.New(tree.Spec{Kind: tree.String, Text: value.Text()}))
			}
		}
		return masked
	}
	if original.Get("metadata").Kind() == tree.Mapping {
		masked = masked.Set("metadata", restore(masked.Get("metadata"), original.Get("metadata"), "name", "namespace"))
	}
	return restore(masked, original, "apiVersion", "kind")
}

// carriesSecret reports whether a value holds the manifest of a Secret, in
// however many strings.
func carriesSecret(at location, node *tree.Node) bool {
	if text := node.Text(); node.Kind() == tree.String {
		if !at.base64 && !mayBeBase64(text) && !strings.Contains(text, "Secret") {
			return false
		}
		doc := recognise(at, text).doc
		return doc != nil && doc.Root().Len() > 0 && carriesSecret(at.inside(), doc.Root())
	}
	for _, child := range node.All() {
		if carriesSecret(at.field(child.Key, nil), child.Value) {
			return true
		}
	}
	return at.isSecret(node)
}
