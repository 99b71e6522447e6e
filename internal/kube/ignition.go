package kube

import (
	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// IsHashedFile reports whether a key of a mapping holds a file as a data: URL, with
// its hash beside it. Ignition, which reads a MachineConfig when a node first boots,
// stops the boot if the two do not fit.
func IsHashedFile(mapping *tree.Node, key string) bool {
	if key != "source" || mapping.Get("verification", "hash").Text() == "" {
		return false
	}
	return embedded.IsDataURL(mapping.Get(key).Text())
}
