package transformer

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/resourcelist"
)

// guardAll returns copies that stand alone and are safe to encode.
func guardAll(nodes []*yaml.RNode) []*yaml.RNode {
	copies := make([]*yaml.RNode, len(nodes))
	for i, node := range nodes {
		copies[i] = yaml.NewRNode(resourcelist.Guarded(node.Document()))
	}
	return copies
}

// patchNodes returns guarded nodes patched, less those that were deleted, and
// changes none. A node that an entry can match goes through the engine as text,
// which is how it keeps its comments and styles. The others are not converted.
func patchNodes(e *engine.Engine, nodes []*yaml.RNode, options engine.Options) ([]*yaml.RNode, *engine.Report, error) {
	items := make([]engine.Item, len(nodes))
	for i, node := range nodes {
		items[i] = engine.Item{
			Texts: appendScalars(nil, node.Document()),
			Part:  func() (manifest.Part, error) { return partOf(node.Document(), itemName(i)) },
		}
	}
	report, err := e.PatchItems(items, options)
	if err != nil {
		return nil, nil, err
	}
	var patched []*yaml.RNode
	for i, node := range nodes {
		text, isChanged := report.Texts[i]
		switch {
		case !isChanged:
			patched = append(patched, node)
		case text != "":
			parsed, err := resourcelist.Parse(text)
			if err != nil {
				return nil, nil, resourcelist.Masked(err).In(itemName(i))
			}
			patched = append(patched, yaml.NewRNode(resourcelist.Guarded(parsed)))
		}
	}
	return patched, report, nil
}

func itemName(index int) string { return "item " + strconv.Itoa(index+1) }

// appendScalars appends the keys and values in a guarded node. Such a node holds the
// anchor of each of its aliases, so those need not be followed.
func appendScalars(texts []string, node *yaml.Node) []string {
	switch {
	case node == nil:
		return texts
	case node.Kind == yaml.ScalarNode:
		return append(texts, node.Value)
	}
	for _, child := range node.Content {
		texts = appendScalars(texts, child)
	}
	return texts
}

// partOf returns a guarded node as text.
func partOf(node *yaml.Node, name string) (manifest.Part, error) {
	text, err := yaml.String(node)
	if err != nil {
		return manifest.Part{}, resourcelist.Masked(err).In(name)
	}
	return manifest.Part{Text: text, File: name}, nil
}

// streamOf returns guarded nodes as a stream of documents.
func streamOf(nodes []*yaml.RNode) (string, error) {
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		part, err := partOf(node.Document(), itemName(i))
		if err != nil {
			return "", err
		}
		texts[i] = part.Text
	}
	return strings.Join(texts, "---\n"), nil
}

// dataOf converts the whole of a guarded node.
func dataOf(node *yaml.Node, name string) (*tree.Node, error) {
	part, err := partOf(node, name)
	if err != nil {
		return nil, err
	}
	doc, err := part.Open()
	if err != nil {
		return nil, err
	}
	return doc.Root(), nil
}

// headsOf converts only what tells who each item is and where it came from: its
// apiVersion, kind, name, namespace and annotations.
func headsOf(items []*yaml.RNode) []*tree.Node {
	heads := make([]*tree.Node, len(items))
	for i, item := range items {
		metadata := resourcelist.Field(item.YNode(), "metadata")
		annotations := scalarFields(resourcelist.Field(metadata, "annotations"))
		heads[i] = scalarFields(item.YNode()).Set("metadata", scalarFields(metadata).Set("annotations", annotations))
	}
	return heads
}

// scalarFields returns the entries of a mapping whose values are scalars, as strings.
func scalarFields(mapping *yaml.Node) *tree.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	var fields []tree.Child
	for i := 1; i < len(mapping.Content); i += 2 {
		if value := mapping.Content[i]; value.Kind == yaml.ScalarNode && value.Tag != yaml.NodeTagNull {
			fields = append(fields, tree.Child{Key: mapping.Content[i-1].Value, Value: tree.NewString(value.Value)})
		}
	}
	return tree.NewMapping(fields...)
}
