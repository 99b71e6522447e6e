package kube

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// isSecretManifest tells a Secret from a mere reference to one, which has no data.
func isSecretManifest(node *tree.Node) bool {
	return node.Get("kind").Text() == "Secret" && (node.Get("data") != nil || node.Get("stringData") != nil)
}

// SecrecyOf returns how secret all that is in a node is: by its mark, or because it is a Secret.
func SecrecyOf(node *tree.Node) tree.Secrecy {
	return max(node.Secrecy(), problem.SecretIf(isSecretManifest(node)))
}

// CarriesSecret reports whether a value may hold the manifest of a Secret, as
// Helm values and bundles of resources do. Strings are judged by their looks.
func CarriesSecret(node *tree.Node) bool {
	carries := isSecretManifest(node) || looksLikeSecret(node.Text())
	for _, child := range node.All() {
		carries = CarriesSecret(child.Value) || carries
	}
	return carries
}

func looksLikeSecret(text string) bool {
	if !strings.Contains(text, "data") && !strings.Contains(text, "stringData") {
		return false
	}
	for {
		before, after, found := strings.Cut(text, "Secret")
		if !found {
			return false
		}
		if strings.HasSuffix(strings.TrimRight(before, `"'\: `), "kind") && strings.IndexAny(after+"\n", "\"'\\,} \r\n") == 0 {
			return true
		}
		text = after
	}
}

// IsIdentity reports whether keys lead to a part of a resource's identity, which is no secret.
func IsIdentity(keys []string) bool {
	return slices.ContainsFunc([][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}},
		func(identity []string) bool { return slices.Equal(identity, keys) })
}

// Shown returns a resource's identity for a message, with a mask for each part
// that a patch has taken from a Secret.
func Shown(id ID, resource *tree.Node) ID {
	if resource.SecrecyWithin() == tree.Public {
		return id
	}
	mask := func(part *string, keys ...string) {
		if resource.Get(keys...).Secrecy() > tree.Public || len(keys) > 1 && *part != "" && resource.Get(keys[0]).Secrecy() == tree.SecretValues {
			*part = problem.Mask
		}
	}
	mask(&id.APIVersion, "apiVersion")
	mask(&id.Kind, "kind")
	mask(&id.Name, "metadata", "name")
	mask(&id.Namespace, "metadata", "namespace")
	return id
}
