package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// hasHash reports whether the string at a place is a file whose hash Ignition checks.
func hasHash(place *selector.Place) bool {
	return !place.IsRoot() && kube.IsHashedFile(place.Parent().Node(), place.Key())
}

func errHash() *problem.Error {
	return problem.New("verification.hash beside this data URL would no longer fit the file, and Ignition would refuse it").
		Hint("remove the hash in an entry above this one, or set both the whole URL and its hash")
}

// checkHashAbove refuses to change a place inside a file that has a hash.
func checkHashAbove(place *selector.Place, old, value *tree.Node) error {
	for at := place; !at.IsRoot(); at = at.Parent() {
		if at.Document() != nil && hasHash(at.Parent()) && !tree.Equal(old, value) {
			return errHash()
		}
	}
	return nil
}
