package resourcelist

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
)

const bom = "\uFEFF"

// kyamlCanRead reports whether kyaml's parser reads a list as Inlay's does. It
// lacks JSON's \/ and surrogate pairs, refuses %YAML 1.2, and can lose its place
// after a U+FEFF within the text.
func kyamlCanRead(doc *manifest.Document) bool {
	return !doc.IsJSON() && !strings.Contains(strings.TrimPrefix(doc.Text, bom), bom) && !strings.Contains(doc.Text, "%YAML 1.2")
}

// parse returns a list as kyaml's nodes, with its comments if kyaml can read it.
func parse(doc *manifest.Document) (*yaml.Node, error) {
	if !kyamlCanRead(doc) {
		return nodeOf(doc.Root()), nil
	}
	return Parse(strings.ReplaceAll(doc.Text, "\r\n", "\n"))
}

// nodeOf converts data. What had quotes keeps them.
func nodeOf(data *tree.Node) *yaml.Node {
	node := &yaml.Node{Tag: data.Tag()}
	switch data.Kind() {
	case tree.Mapping:
		node.Kind = yaml.MappingNode
	case tree.List:
		node.Kind = yaml.SequenceNode
	default:
		node.Kind = yaml.ScalarNode
		node.Value = data.Text()
		if data.Kind() == tree.String && !data.Bare() {
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	for _, child := range data.All() {
		if data.Kind() == tree.Mapping {
			key := tree.New(tree.Spec{Kind: tree.String, Text: child.Key, Bare: child.BareKey})
			node.Content = append(node.Content, nodeOf(key))
		}
		node.Content = append(node.Content, nodeOf(child.Value))
	}
	return node
}

// inJSON writes what differs in an answer into the JSON list that it answers.
func inJSON(answer string, request *manifest.Document) (string, error) {
	doc, err := embedded.Open(answer, embedded.Options{Format: embedded.YAML, Manifest: true})
	if err != nil {
		return "", err
	}
	list := withHugeNumbers(doc.Root())

	// An unchanged item keeps its spelling, also if it has moved up after a deletion.
	originals := map[kube.ID]*tree.Node{}
	for _, item := range request.Root().Get("items").All() {
		id, _ := kube.Identify(item.Value)
		originals[id] = item.Value
	}
	items := list.Get("items").Children()
	for i, item := range items {
		id, _ := kube.Identify(item.Value)
		if tree.Equal(item.Value, originals[id]) {
			items[i].Value = originals[id]
		}
	}
	return request.Rewrite(list.Set("items", list.Get("items").WithChildren(items)))
}

// withHugeNumbers gives back its kind to a number such as 1e400, which YAML reads
// as a string. The strings of the JSON all have quotes.
func withHugeNumbers(data *tree.Node) *tree.Node {
	if data.Kind() == tree.String && data.Bare() && json.Valid([]byte(data.Text())) {
		return tree.New(tree.Spec{Kind: tree.Number, Text: data.Text()})
	}
	if data.Len() == 0 {
		return data
	}
	children := data.Children()
	for i, child := range children {
		children[i].Value = withHugeNumbers(child.Value)
	}
	return data.WithChildren(children)
}
