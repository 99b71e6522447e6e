// Package resourcelist holds the guards that Inlay puts around kyaml.
//
// [Execute] is framework.Execute for input that nobody has checked. On its own
// the framework skips the function for a list with a trailing ---, accepts empty
// input, drops the results of earlier functions, answers JSON in YAML and quotes
// whole resources in its errors. [Guarded] prepares a node for kyaml's encoder,
// which changes some values.
package resourcelist

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Execute runs a processor on the text of a ResourceList, and returns the answer.
// If the processor fails, its error comes beside the answer. If the input is at
// fault, there is no answer.
func Execute(processor framework.ResourceListProcessor, input manifest.File) (string, error) {
	doc, err := open(input)
	if err != nil {
		return "", err
	}
	list, err := parse(doc)
	if err != nil {
		return "", Masked(err).In(input.Name)
	}
	var failure error
	// The framework gets a processor that never fails, so that any error of its is kyaml's own.
	err = execute(list, func(request *framework.ResourceList) { failure = processor.Process(request) })
	if err != nil {
		return "", Masked(err).In(input.Name)
	}
	answer, err := textOf(list, doc)
	if err != nil {
		return "", Masked(err).In(input.Name)
	}
	return answer, failure
}

// execute runs process under the framework, and puts its items and results into the list.
//
// The framework reads the config and writes the results, but the items go past its
// reader and writer. Those keep annotations on each item, which drops empty
// metadata, writes through aliases, and takes quadratic time on many labels.
func execute(list *yaml.Node, process func(*framework.ResourceList)) error {
	request, err := yaml.String(withoutItems(list))
	if err != nil {
		return err
	}
	var text strings.Builder
	err = framework.Execute(framework.ResourceListProcessorFunc(func(request *framework.ResourceList) error {
		for _, item := range yaml.NewRNode(Field(list, "items")).Content() {
			request.Items = append(request.Items, yaml.NewRNode(resolved(item)))
		}
		process(request)
		items := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range request.Items {
			items.Content = append(items.Content, item.YNode())
		}
		setField(list, "items", items)
		request.Items = nil
		return nil
	}), &kio.ByteReadWriter{Reader: strings.NewReader(request), Writer: &text})
	if err != nil {
		return err
	}
	answer, err := Parse(text.String())
	if err != nil {
		return err
	}
	if results := Field(answer, "results"); results != nil {
		if earlier := Field(list, "results"); earlier != nil {
			results.Content = slices.Concat(earlier.Content, results.Content)
		}
		setField(list, "results", results)
	}
	return nil
}

// withoutItems returns what the framework is to read of a list.
func withoutItems(list *yaml.Node) *yaml.Node {
	request := &yaml.Node{Kind: yaml.MappingNode}
	setField(request, "apiVersion", stringNode(kio.ResourceListAPIVersion))
	setField(request, "kind", stringNode(kio.ResourceListKind))
	setField(request, "items", &yaml.Node{Kind: yaml.SequenceNode})
	if functionConfig := Field(list, "functionConfig"); functionConfig != nil {
		setField(request, "functionConfig", functionConfig)
	}
	return Guarded(request)
}

// textOf writes a list in the syntax of the one that it answers.
func textOf(list *yaml.Node, request *manifest.Document) (string, error) {
	text, err := yaml.String(Guarded(list))
	if err != nil || !request.IsJSON() {
		return text, err
	}
	return inJSON(text, request)
}

// open returns the one document of the input that is not empty. Inlay's own
// reader goes first because it knows the limits on depth and aliases, and words
// a syntax error without showing a Secret.
func open(input manifest.File) (*manifest.Document, error) {
	docs, err := manifest.Documents(input)
	if err != nil {
		return nil, err
	}
	const hint = "to patch plain manifests, use: inlay patch -c CONFIG"
	var list *manifest.Document
	for _, doc := range docs {
		switch {
		case doc.IsEmpty():
			continue
		case list != nil || doc.Root().Get("kind").Text() != kio.ResourceListKind:
			return nil, problem.New("the function takes one ResourceList, and the input is something else").Hint(hint)
		}
		list = doc
	}
	if list == nil {
		return nil, problem.New("the function takes a ResourceList on stdin, and the input is empty").Hint(hint)
	}
	for _, field := range []string{"items", "results"} {
		if kind := list.Root().Get(field).Kind(); kind != tree.List && kind != tree.Null {
			return nil, problem.New("the ResourceList's %s are %s, and must be a list", field, kind)
		}
	}
	if list.Root().Get("items") == nil {
		return nil, problem.New("the ResourceList has no items")
	}
	if weight(list.Root())+len(list.Text)/bytesPerValue > maxValues {
		return nil, problem.New("the ResourceList is larger than the function's limit of 1,500,000 values, which is about 20 MB of manifests").
			Hint("inlay patch -c CONFIG takes plain manifests of up to 256 MiB").WithClass(problem.Limit)
	}
	return list, nil
}

// kyaml takes up to 2 KB for each value that it reads, copies and writes, and as
// much for each bytesPerValue of text. The limit keeps that within 4 GiB.
const (
	maxValues     = 1_500_000
	bytesPerValue = 100
)

// weight counts keys and scalars once, and lists and mappings twice, since the
// encoder keeps an event for both their start and their end.
func weight(node *tree.Node) int {
	if node.Kind().IsScalar() {
		return 1
	}
	sum := 2
	if node.Kind() == tree.Mapping {
		sum += node.Len()
	}
	for _, child := range node.All() {
		sum += weight(child.Value)
	}
	return sum
}
