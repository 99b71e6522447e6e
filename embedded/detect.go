package embedded

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// asJSON returns the text as JSON if it is an object or an array. YAML's
// parser would take most such texts too, but its writer would not keep them JSON.
func asJSON(text string, options Options) (*json.Document, error) {
	start := strings.TrimLeft(strings.TrimPrefix(text, splice.BOM), " \t\r\n")
	if start == "" || strings.IndexByte("{[/", start[0]) < 0 {
		return nil, nil
	}
	doc, err := json.Read(text, options.LinesBefore)
	switch {
	case err != nil:
		return nil, err
	case doc.Root().Kind().IsScalar(), options.Patch && doc.HasPlaceholders():
		return nil, nil
	case options.Format == YAML && doc.Root().Len() == 0 && !doc.HasComments():
		return nil, nil // {} is how YAML writes an empty file.
	}
	return doc, nil
}

// detect reads a text that is YAML or JSON, or is not known to be anything.
func detect(text string, options Options) (splice.Source, Format, error) {
	doc, jsonErr := asJSON(text, options)
	if doc != nil {
		return doc, JSON, nil
	}
	if jsonErr != nil && problem.From(jsonErr).Class == problem.Limit {
		return nil, "", jsonErr
	}
	stream, err := yaml.Read(text, yamlOptions(options))
	if err != nil && jsonErr != nil && strings.HasPrefix(strings.TrimLeft(text, splice.BOM+"{[ \t\r\n"), `"`) {
		err = jsonErr // It starts like JSON, so that is what it was meant to be.
	}
	switch {
	case err == nil && (options.Format == YAML || stream.Documents() == 0 || isCollection(stream.Root(), stream.Documents())):
		return stream, YAML, nil
	case err != nil && (options.Format == YAML || problem.From(err).Class == problem.Limit):
		return nil, "", err
	}
	unknown := problem.New("the string is not a YAML or JSON document, and its key names no format").WithClass(problem.NoDocument)
	if err != nil {
		unknown = unknown.Hint("it is %s", problem.From(err).Cause)
	}
	return nil, "", unknown.Hint("give format: %s, or use type: diff", undetected())
}

// undetected lists the formats that detect does not try, as in "toml, ini or text".
func undetected() string {
	var names []string
	for _, format := range Formats() {
		if format != YAML && format != JSON {
			names = append(names, string(format))
		}
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// isCollection reports whether a stream's root, or one of its several
// documents, is a list or a mapping.
func isCollection(root *tree.Node, documents int) bool {
	if documents > 1 {
		return root.Depth() > 1
	}
	return root.Depth() > 0
}
