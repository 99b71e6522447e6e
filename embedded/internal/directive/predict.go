package directive

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// Predict returns the marks that the reader will give a new value. It cannot
// tell for one that the writer may move, or turn into an array.
func (d *Document) Predict(name string, value *tree.Node) (tree.Spec, bool) {
	dialect := d.dialect
	switch {
	case name == argumentsKey:
		return tree.Spec{}, value.Kind() == tree.String && value.Text() != ""
	case value.Kind() == tree.List:
		return tree.Spec{Repeatable: true}, value.Len() > 1 && !dialect.countsOnce(name)
	case value.Kind() != tree.String && value.Kind() != tree.Mapping:
		return tree.Spec{}, false
	}
	l := lineOf("", name, value)
	mayMove := slices.ContainsFunc(dialect.order, func(rule precedence) bool {
		return rule.upper(l) != nil || rule.reason != prepares && rule.lower(l) != nil
	})
	isGuarded := dialect.guards != nil && (dialect.key(name) == dialect.key(dialect.guards.name) || dialect.key(name) == dialect.key(dialect.guards.guarded))
	spec := tree.Spec{Repeatable: true, IgnoresCase: l.isBlock && dialect.ignoresCase}
	if dialect.optionalBlocks && !l.isBlock {
		spec.TextKey = argumentsKey
	}
	return spec, !mayMove && !isGuarded && !dialect.isArray(name, l.value)
}
