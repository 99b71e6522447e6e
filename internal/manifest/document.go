// Package manifest reads files of resources and writes them back. To it a
// manifest is one more YAML or JSON document, so only patched bytes change.
package manifest

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

const bom = "\uFEFF"

// Part is the text of one document of a file, not yet parsed.
type Part struct {
	Text string
	// File names the file, and LinesBefore counts its lines above this part.
	File        string
	LinesBefore int
}

// Split cuts a file into parts that add up to its text.
func Split(file File) ([]Part, error) {
	if err := embedded.CheckText(file.Text); err != nil {
		return nil, problem.From(err).In(file.Name)
	}
	if hasTooManyDocuments(file.Text) {
		return nil, problem.New("the file has more than the limit of 5 million documents").WithClass(problem.Limit).In(file.Name)
	}
	texts := splitJSON(file.Text)
	if texts == nil {
		texts = embedded.Split(file.Text)
	}
	parts, lines := make([]Part, len(texts)), 0
	for i, text := range texts {
		parts[i] = Part{text, file.Name, lines}
		lines += strings.Count(text, "\n")
	}
	return parts, nil
}

// Parts cuts all the files into parts, in order.
func Parts(files ...File) ([]Part, error) {
	var all []Part
	for _, file := range files {
		parts, err := Split(file)
		if err != nil {
			return nil, err
		}
		all = append(all, parts...)
	}
	return all, nil
}

// Documents parses all the files, and returns their documents in order, empty ones too.
func Documents(files ...File) ([]*Document, error) {
	parts, err := Parts(files...)
	if err != nil {
		return nil, err
	}
	docs := make([]*Document, len(parts))
	errs := make([]error, len(parts))
	parallel.For(len(parts), func(i int) { docs[i], errs[i] = parts[i].Open() })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return docs, nil
}

// maxDocuments keeps the parts of a file, however short, within 4 GiB.
const maxDocuments = 5_000_000

func hasTooManyDocuments(text string) bool {
	// Each document takes two bytes at least.
	if len(text) <= 2*maxDocuments {
		return false
	}
	// Single bytes are far quicker to count, and each document takes one of these.
	if strings.Count(text, "\n")+strings.Count(text, "\r")+strings.Count(text, bom[:1]) <= maxDocuments {
		return false
	}
	count := 0
	for _, start := range []string{"\n---", "\r---", "\n...", "\r...", "\n{", bom} {
		count += strings.Count(text, start)
	}
	return count > maxDocuments
}

// splitJSON cuts up JSON objects that follow one another, as jq prints them.
// It returns nil for any other text.
func splitJSON(text string) []string {
	if !strings.HasPrefix(text, "{") || !strings.Contains(text, "\n{") {
		return nil
	}
	var parts []string
	decoder, start := json.NewDecoder(strings.NewReader(text)), 0
	for strings.TrimSpace(text[start:]) != "" {
		if len(parts) > maxDocuments || decoder.Decode(new(json.RawMessage)) != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		end = len(text) - len(strings.TrimLeft(text[end:], " \t\r\n"))
		parts = append(parts, text[start:end])
		start = end
	}
	return parts
}

// Document is a parsed part.
type Document struct {
	Part
	// Resources are the document itself, or the resources in it if it is a list of them.
	Resources       []*tree.Node
	head            string
	doc             rewriter
	isEmpty, isJSON bool
}

// rewriter is a parsed text, whole or in part.
type rewriter interface {
	Root() *tree.Node
	Rewrite(want *tree.Node) (string, error)
}

// Open parses the part.
func (p Part) Open() (*Document, error) {
	d := &Document{Part: p, head: headOf(p.Text)}
	options := embedded.Options{Format: embedded.YAML, Manifest: true, LinesBefore: p.LinesBefore + strings.Count(d.head, "\n")}
	doc, err := embedded.Open(p.Text[len(d.head):], options)
	if err != nil {
		return nil, p.failure(err, kube.ID{})
	}
	if err := p.checkIdentity(doc.Root()); err != nil {
		return nil, err
	}
	d.doc = doc
	d.isEmpty = doc.Documents() == 0
	d.isJSON = doc.Format() == embedded.JSON
	mapResources(d.doc.Root(), func(resource *tree.Node) *tree.Node {
		d.Resources = append(d.Resources, resource)
		err = cmp.Or(err, p.checkIdentity(resource))
		return resource
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// checkIdentity refuses two resources that have run together. They would read as
// one, of the first one's kind and with the second one's data.
func (p Part) checkIdentity(root *tree.Node) error {
	for _, key := range []string{"kind", "apiVersion"} {
		if copies := root.FindAll(key); len(copies) > 1 {
			err := problem.New("the document has %s twice, again at line %d", problem.Fixed(key), root.Child(copies[1]).Value.Line())
			return p.failure(err.Hint("if another resource starts there, put a line with --- above it"), kube.ID{})
		}
	}
	return nil
}

// failure places an error in the part. Text that does not parse cannot tell its
// kind, so any mention of a Secret masks the message.
func (p Part) failure(err error, id kube.ID) error {
	return problem.About(err, problem.Resource(id), problem.SecretIf(strings.Contains(p.Text, "Secret"))).In(p.File)
}

// headOf returns the --- and the comments above a JSON object, which would
// keep it from being read as JSON.
func headOf(text string) string {
	length := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, bom), "---"))
		if content != "" && content[0] != '#' {
			if strings.HasPrefix(strings.TrimSpace(line), "{") {
				return text[:length]
			}
			break
		}
		length += len(line)
	}
	return ""
}

// Root returns the document's data.
func (d *Document) Root() *tree.Node { return d.doc.Root() }

// IsEmpty reports whether the document is only markers and comments.
func (d *Document) IsEmpty() bool { return d.isEmpty }

// With returns the root with other resources, of which a nil one is removed.
// It is nil if the document itself is.
func (d *Document) With(resources []*tree.Node) *tree.Node {
	next := 0
	return mapResources(d.Root(), func(old *tree.Node) *tree.Node {
		patched := resources[next]
		next++
		if !d.isJSON || patched == nil {
			return patched
		}
		id, _ := kube.Identify(patched) // One without an identity has no known fields.
		return kube.ForJSON(id, old, patched)
	})
}

// Rewrite returns the part's text with another root. A nil root leaves no text.
func (d *Document) Rewrite(root *tree.Node) (string, error) {
	if root == nil {
		return "", nil
	}
	text, err := d.doc.Rewrite(root)
	if err != nil {
		id, ok := kube.Identify(d.Root())
		if !ok {
			id = kube.ID{}
		}
		return "", problem.About(d.failure(err, id), problem.Resource{}, root.SecrecyWithin())
	}
	if d.head == "" {
		return text, nil
	}
	return d.head + text, nil
}

// mapResources replaces each resource in a document, looking into lists of them.
func mapResources(doc *tree.Node, replace func(*tree.Node) *tree.Node) *tree.Node {
	id, isResource := kube.Identify(doc)
	switch items := doc.Get("items"); {
	case isList(id, items):
		return doc.Set("items", mapResources(items, replace))
	case isResource:
		return replace(doc)
	case doc.Kind() != tree.List:
		return doc
	}
	children := make([]tree.Child, 0, doc.Len())
	for _, child := range doc.All() {
		if value := mapResources(child.Value, replace); value != nil {
			children = append(children, child.With(value))
		}
	}
	return doc.WithChildren(children)
}

// isList tells a list of resources from a resource whose kind merely ends in List.
func isList(id kube.ID, items *tree.Node) bool {
	switch {
	case !strings.HasSuffix(id.Kind, "List") || items == nil:
		return false
	case id.Name == "" || id.Kind == "List" || id.Kind == "ResourceList":
		return true
	}
	if items.Len() == 0 {
		return false
	}
	_, holdsResources := kube.Identify(items.Child(0).Value)
	return holdsResources
}
