package derive

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// orderedNames are the directives whose order among each other decides what a
// server does. The data of a document has only the order within one name, so a
// patch could put a new allow behind deny all and still give the fork's data.
var orderedNames = map[embedded.Format][][]string{
	"nginx":   {{"allow", "deny"}, {"rewrite", "return", "set", "if", "break"}},
	"apache":  {{"RewriteCond", "RewriteRule"}, {"ProxyPass", "ProxyPassMatch"}, {"Alias", "AliasMatch", "ScriptAlias"}},
	"fluentd": {{"filter", "match", "@include"}},
	"haproxy": {
		{"defaults", "frontend"}, {"defaults", "backend"}, {"defaults", "listen"}, {"default-server", "server"},
		{"acl", "http-request"}, {"acl", "http-response"}, {"acl", "tcp-request"}, {"acl", "use_backend"},
	},
}

// sameOrder reports whether two documents with equal data have those directives in one order.
func sameOrder(a, b *tree.Node, format embedded.Format) bool {
	groups := orderedNames[format]
	if len(groups) == 0 || a.Len() == 0 || a.Len() != b.Len() {
		return true
	}
	for _, names := range groups {
		if a.Kind() == tree.Mapping && !slices.Equal(inFileOrder(a, names), inFileOrder(b, names)) {
			return false
		}
	}
	for i, child := range a.All() {
		other := b.Child(i).Value
		if a.Kind() == tree.Mapping {
			other = b.Get(child.Key)
		}
		if !sameOrder(child.Value, other, format) {
			return false
		}
	}
	return true
}

// inFileOrder returns each of the names as often as it stands in a block, line by line.
func inFileOrder(block *tree.Node, names []string) []string {
	type directive struct {
		name string
		line int
	}
	var all []directive
	for _, name := range names {
		for _, item := range block.Get(name).AsList().All() {
			all = append(all, directive{name, item.Value.Line()})
		}
	}
	slices.SortStableFunc(all, func(a, b directive) int { return a.line - b.line })
	ordered := make([]string, len(all))
	for i, one := range all {
		ordered[i] = one.name
	}
	return ordered
}
