package embedded

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/flat"
	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/looks"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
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
	if options.Format == "" && flat.IsUnit(options.Name, text) {
		unit, err := readINI(text, options)
		return unit, INI, err
	}
	stream, err := yaml.Read(text, yamlOptions(options))
	hasQuotes := strings.Contains(text, `"`) || strings.Contains(text, "'")
	if err == nil && options.Format == "" && hasQuotes && hasOpenQuote(stream.Root()) {
		return nil, "", noDocument(options.Name, text, nil)
	}
	if err != nil && jsonErr != nil && strings.HasPrefix(strings.TrimLeft(text, splice.BOM+"{[ \t\r\n"), `"`) {
		err = jsonErr // It starts like JSON, so that is what it was meant to be.
	}
	switch {
	case err == nil && (options.Format == YAML || stream.Documents() == 0 || isCollection(stream.Root(), stream.Documents())):
		return stream, YAML, nil
	case err != nil && (options.Format == YAML || problem.From(err).Class == problem.Limit):
		return nil, "", err
	}
	return nil, "", noDocument(options.Name, text, err)
}

// noDocument words a text whose format is not detected. The error of the YAML parser may be nil.
func noDocument(name, text string, notYAML error) error {
	unknown := problem.New("the string is not a YAML or JSON document, and its key names no format").WithClass(problem.NoDocument)
	if format := Guess(name, text); format != "" {
		return unknown.Hint("it looks like %[1]s, for which give format: %[1]s", format)
	}
	if notYAML != nil {
		unknown = unknown.Hint("it is %s", problem.From(notYAML).Cause)
	}
	return unknown.Hint("give format: %s, or use type: diff", undetected())
}

// hasOpenQuote reports whether a key opens a quote that it does not close. Its
// colon is then inside a string of some other syntax, as in add_header "A: 1";
// An apostrophe within a word opens nothing.
func hasOpenQuote(node *tree.Node) bool {
	for _, child := range node.All() {
		if child.BareKey && strings.ContainsAny(child.Key, `"'`) && openQuote().MatchString(child.Key) || hasOpenQuote(child.Value) {
			return true
		}
	}
	return false
}

var openQuote = lazy.Regexp(`^(?:[^"']|"[^"]*"|\B'[^']*'|\b')*(?:"[^"]*|\B'[^']*)$`)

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

// suggestData adds a hint to the syntax error of a text that is YAML or JSON,
// as a file named fluent-bit.conf or config.hcl may be.
func suggestData(err error, text string, failed Format) error {
	failure := problem.From(err)
	if failure.Class != problem.Syntax || failed.Traits().AnyData {
		return err
	}
	source, format, unknown := detect(text, Options{})
	if unknown != nil || source.Root().Kind() != tree.Mapping || isYAMLByChance(source.Root()) {
		return err
	}
	return failure.Hint("it looks like %[1]s, for which give format: %[1]s", format)
}

// isYAMLByChance reports whether a mapping's keys are only what stands before
// a colon in some other syntax, as in <a>b: c</a> or return 200 "b: c";
func isYAMLByChance(root *tree.Node) bool {
	for _, child := range root.All() {
		if !child.BareKey || !strings.ContainsAny(child.Key, " \t<=") {
			return false
		}
	}
	return true
}

// Guess returns the format other than YAML and JSON that a text looks like and
// opens in, or "". It is a suggestion for the user: no text opens by a guess.
// The file's name may be empty.
func Guess(name, text string) Format {
	for _, format := range looks.Like(name, text) {
		if s := syntaxOf(Format(format)); s.read != nil {
			if _, err := s.read(text, Options{Name: name}); err == nil {
				return s.format
			}
		}
	}
	return ""
}
