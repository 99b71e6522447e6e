package derive

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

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

// comment fits a comment of any format, and now and then a part of a value.
var comment = regexp.MustCompile(`(?m)<!--(?s:.*?)-->|^[ \t]*(?:/\*(?s:.*?)\*/|;.*|! .*)|(?:^|[ \t])(?:#|//).*`)

// sameWords reports whether two texts have the same words outside their comments. Some
// readers keep text that is not in the data, such as a placeholder after a block's brace,
// a template's {{ if }} or XML's DOCTYPE. A fork that changes such text needs a diff.
func sameWords(t *texts, doc *embedded.Document) bool {
	if !doc.HoldsOnlyText() && doc.Format() != "hcl" {
		return true
	}
	words := func(text string) []string {
		code := comment.ReplaceAllString(strings.TrimPrefix(text, "\uFEFF"), " ")
		all := strings.FieldsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		slices.Sort(all)
		if doc.Format() == "xml" {
			return slices.Compact(all) // An empty element may or may not have an end tag.
		}
		return all
	}
	return t.old == t.new || slices.Equal(words(t.old), words(t.new))
}

// sameComments reports whether two texts have the same comments. It only decides whether there is a warning.
func sameComments(a, b string) bool {
	comments := func(text string) []string {
		var all []string
		for line := range strings.Lines(text) {
			mayHaveOne := strings.ContainsAny(line, "#;!") || strings.Contains(line, " //") || strings.HasPrefix(line, "/")
			if !mayHaveOne {
				continue
			}
			if found := comment.FindString(line); found != "" {
				all = append(all, strings.TrimSpace(found))
			}
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(comments(a), comments(b))
}
