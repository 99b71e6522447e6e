package kube

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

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
