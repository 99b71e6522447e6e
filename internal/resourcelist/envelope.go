package resourcelist

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/internal/manifest"
)

// envelopeKey holds an item in its envelope: {item: {apiVersion: v1, ...}}.
const envelopeKey = "item"

// executeInEnvelopes runs a list that is not routine. The framework gets each item
// in an envelope, and so keeps its annotations on that and not on the item. The
// items and results of its answer then go back into the list that came.
func executeInEnvelopes(processor framework.ResourceListProcessor, doc *manifest.Document) (string, error) {
	list, err := parse(doc)
	if err != nil {
		return "", err
	}
	request, err := yaml.String(requestFor(list))
	if err != nil {
		return "", err
	}
	text, err := execute(opening(processor), request)
	if err != nil {
		return "", err
	}
	answer, err := Parse(text)
	if err != nil {
		return "", err
	}
	items := Field(answer, "items")
	for i, envelope := range items.Content {
		items.Content[i] = Field(envelope, envelopeKey)
	}
	setField(list, "items", items)
	if results := Field(answer, "results"); results != nil {
		if earlier := Field(list, "results"); earlier != nil {
			results.Content = slices.Concat(earlier.Content, results.Content)
		}
		setField(list, "results", results)
	}
	text, err = yaml.String(Guarded(list))
	if err != nil || !doc.IsJSON() {
		return text, err
	}
	return inJSON(text, doc)
}

// requestFor returns what the framework is to read of a list.
func requestFor(list *yaml.Node) *yaml.Node {
	items := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range yaml.NewRNode(Field(list, "items")).Content() {
		items.Content = append(items.Content, inEnvelope(item))
	}
	request := &yaml.Node{Kind: yaml.MappingNode}
	setField(request, "apiVersion", stringNode(kio.ResourceListAPIVersion))
	setField(request, "kind", stringNode(kio.ResourceListKind))
	setField(request, "items", items)
	if functionConfig := Field(list, "functionConfig"); functionConfig != nil {
		setField(request, "functionConfig", functionConfig)
	}
	return Guarded(request)
}

// opening returns a processor that shows the given one the items without their envelopes.
func opening(processor framework.ResourceListProcessor) framework.ResourceListProcessorFunc {
	return func(list *framework.ResourceList) error {
		for i, envelope := range list.Items {
			list.Items[i] = yaml.NewRNode(Field(envelope.YNode(), envelopeKey))
		}
		err := processor.Process(list)
		for i, item := range list.Items {
			list.Items[i] = yaml.NewRNode(inEnvelope(item.YNode()))
		}
		return err
	}
}

func inEnvelope(item *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{stringNode(envelopeKey), item}}
}
