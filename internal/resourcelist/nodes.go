package resourcelist

import (
	"errors"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Guarded returns a copy of node that kyaml's encoder writes without changing a value.
//
// The copy stands alone: an alias whose anchor is outside of node brings the
// value along, once. Aliases are never expanded, so they cannot multiply.
func Guarded(node *yaml.Node) *yaml.Node {
	g := guard{copies: map[*yaml.Node]*yaml.Node{}, anchors: map[string]bool{}}
	return g.copy(node, false)
}

type guard struct {
	// copies has the copy of each node with an anchor, and anchors the names that those use.
	copies  map[*yaml.Node]*yaml.Node
	anchors map[string]bool
}

func (g guard) copy(node *yaml.Node, inFlow bool) *yaml.Node {
	if node == nil {
		return nil
	}
	safe := *node
	if node.Kind == yaml.AliasNode {
		safe.Alias = g.copies[node.Alias]
		if safe.Alias == nil {
			return g.copy(node.Alias, inFlow)
		}
		safe.Value = safe.Alias.Anchor
		return &safe
	}
	if node.Anchor != "" {
		safe.Anchor = g.freeAnchor(node.Anchor)
		g.copies[node] = &safe
	}
	if node.Kind == yaml.ScalarNode {
		guardScalar(&safe, inFlow)
		return &safe
	}
	safe.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		safe.Content[i] = g.copy(child, inFlow || node.Style&yaml.FlowStyle != 0)
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			guardComment(safe.Content[i-1], safe.Content[i])
		}
	}
	return &safe
}

// guardComment moves the comment beside a key above it, unless the value is
// simple. The encoder would hand it to a later key, or write YAML that does not parse:
//
//	key: # why    →    # why
//	  []               key: []
func guardComment(key, value *yaml.Node) {
	isBareBlock := len(value.Content) > 0 && value.Style == 0 && value.Anchor == ""
	isLoneScalar := value.Kind == yaml.ScalarNode && value.LineComment == ""
	if key.LineComment != "" && !isBareBlock && !isLoneScalar {
		key.HeadComment = strings.TrimSpace(key.HeadComment + "\n" + key.LineComment)
		key.LineComment = ""
	}
}

// freeAnchor returns a name that no other anchor has, since a value that an alias
// brings along could otherwise take over the aliases of a namesake.
func (g guard) freeAnchor(name string) string {
	for g.anchors[name] {
		name += "-" + strconv.Itoa(len(g.anchors))
	}
	g.anchors[name] = true
	return name
}

// guardScalar picks another style where the encoder gets one wrong. It adds line
// breaks to some folded blocks, writes a block that starts with a tab such that
// it no longer parses, writes the string no as a bare word, turns the null of
// {a: } into a string, and tags a merge key.
func guardScalar(node *yaml.Node, inFlow bool) {
	tagged := node.Style & yaml.TaggedStyle
	isBlock := strings.Contains(node.Value, "\n") || node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	// A node that was parsed has a line, and is bare only if its author wrote it so.
	isMadeBare := node.Style == 0 && node.Line == 0 && node.Tag == yaml.NodeTagString
	switch {
	case isBlock && strings.IndexAny(node.Value, "\t\n") == 0, !isBlock && isMadeBare && isNoString(node.Value):
		node.Style = tagged | yaml.DoubleQuotedStyle
	case node.Style&yaml.FoldedStyle != 0:
		node.Style = tagged | yaml.LiteralStyle
	case inFlow && node.Tag == yaml.NodeTagNull && node.Value == "":
		node.Value = "null"
	case node.Tag == yaml.MergeTag && tagged == 0:
		node.Tag = ""
	}
}

// isNoString reports whether a YAML 1.1 reader may take the bare text for something else.
func isNoString(text string) bool {
	return yaml.IsValueNonString(text) || strings.Contains(text, ":") && strings.Trim(text, "0123456789:._+-") == ""
}

// Parse returns the content of one YAML document. It takes on the comments
// around the document, which an item of a list would otherwise lose.
func Parse(text string) (*yaml.Node, error) {
	parsed, err := yaml.Parse(text)
	if err != nil {
		return nil, err
	}
	node := parsed.YNode()
	node.HeadComment = strings.TrimSpace(parsed.Document().HeadComment + "\n\n" + node.HeadComment)
	node.FootComment = strings.TrimSpace(node.FootComment + "\n\n" + parsed.Document().FootComment)
	return node, nil
}

// Field returns the value of a key, or nil. Unlike kyaml's own, it follows aliases.
func Field(mapping *yaml.Node, key string) *yaml.Node {
	mapping = resolved(mapping)
	if i := valueIndex(mapping, key); i >= 0 {
		return resolved(mapping.Content[i])
	}
	return nil
}

func setField(mapping *yaml.Node, key string, value *yaml.Node) {
	if i := valueIndex(mapping, key); i >= 0 {
		mapping.Content[i] = value
	} else {
		mapping.Content = append(mapping.Content, stringNode(key), value)
	}
}

// valueIndex returns where the value of a key stands in a node's content, or -1.
func valueIndex(mapping *yaml.Node, key string) int {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return -1
	}
	for i := 1; i < len(mapping.Content); i += 2 {
		if mapping.Content[i-1].Value == key {
			return i
		}
	}
	return -1
}

func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func stringNode(text string) *yaml.Node { return yaml.NewStringRNode(text).YNode() }

// Masked words an error that may be kyaml's. Those can quote a whole resource and
// do not say of which kind, so their text is never shown.
func Masked(err error) *problem.Error {
	if own, ok := errors.AsType[*problem.Error](err); ok {
		return own
	}
	return problem.New("kyaml, the library that carries resources to and from a function, cannot read or write this YAML").
		Hint("its own message is left out, since it may quote a Secret; inlay patch does not go through kyaml")
}
