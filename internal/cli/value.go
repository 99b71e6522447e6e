package cli

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// valueFault says why the value of --set cannot be taken as it stands. It holds
// nothing of the value, which may be a Secret's, and so has an example of its own.
type valueFault struct{ cause, example string }

var (
	notOneValue = &valueFault{"is not one YAML value", "text"}
	hasTag      = &valueFault{"has a word that starts with !, which YAML takes for a tag", "!text"}
	hasAnchor   = &valueFault{"has a word that starts with &, which YAML takes for an anchor", "&text"}
	hasComment  = &valueFault{"has a word that starts with #, which YAML takes for a comment", "some #text"}
	isHeader    = &valueFault{"starts with | or >, which YAML takes for the start of a block", "|text"}
	losesText   = &valueFault{"has a line break or a marker that YAML would drop", `some\ntext`}
	hasBraces   = &valueFault{"has {{, which YAML takes for a mapping inside a key", "{{ text }}"}
)

// parseValue reads the value of --set. Nothing at all is the empty string.
func parseValue(text string) (*tree.Node, *valueFault) {
	if text == "" {
		return tree.NewString(""), nil
	}
	// Unlike a tree, kyaml's nodes tell of the syntax that is no part of the value.
	var syntax yaml.Node
	if yaml.Unmarshal([]byte(text), &syntax) == nil {
		if fault := lostSyntax(&syntax, strings.TrimSpace(text)); fault != nil {
			return nil, fault
		}
	}
	doc, err := embedded.Open(text, embedded.Options{Format: embedded.YAML, Patch: true})
	switch {
	case err != nil && strings.HasPrefix(strings.TrimSpace(text), "!"):
		return nil, hasTag
	case err != nil || doc.Documents() != 1:
		return nil, notOneValue
	}
	return doc.Root(), nil
}

// lostSyntax finds a part of the text that YAML reads as syntax, and leaves out of the value.
func lostSyntax(document *yaml.Node, text string) *valueFault {
	if strings.HasPrefix(text, "#") && len(document.Content) == 0 {
		return hasComment
	}
	if fault := lostBelow(document, text); fault != nil || len(document.Content) != 1 {
		return fault
	}
	root := document.Content[0]
	switch {
	case root.Kind != yaml.ScalarNode:
		return nil
	case root.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && root.Value == "":
		return isHeader
	case root.Style == 0 && strings.HasPrefix(text, "!"):
		return hasTag
	case root.Style == 0 && root.Value != text:
		return losesText
	}
	return nil
}

func lostBelow(node *yaml.Node, text string) *valueFault {
	// One of YAML's own tags before a value, as in !!str 80, is meant.
	isType := strings.HasPrefix(node.Tag, "!!") && (node.Value != "" || node.Kind != yaml.ScalarNode)
	// In a value of several lines, as in a file, a comment is meant.
	isOneLine := !strings.Contains(text, "\n")
	switch {
	case node.Style&yaml.TaggedStyle != 0 && !isType:
		return hasTag
	case node.Anchor != "" && !strings.Contains(text, "*"+node.Anchor):
		return hasAnchor
	case node.HeadComment+node.LineComment+node.FootComment != "" && isOneLine:
		return hasComment
	case node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		return hasBraces
	}
	for _, child := range node.Content {
		if fault := lostBelow(child, text); fault != nil {
			return fault
		}
	}
	return nil
}
