package hcl

import "github.com/inlay-krm/inlay/embedded/tree"

// Predict reports whether a new value is a literal, which the reader gives no
// marks. Whether a mapping becomes a block is known only once it is written.
func (*Document) Predict(key string, value *tree.Node) (tree.Spec, bool) {
	return tree.Spec{}, key != labelsKey && value.Kind().IsScalar()
}
