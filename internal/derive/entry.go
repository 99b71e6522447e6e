package derive

import (
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
)

const header = `apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: fork
options:
  strict: true
`

// entry is an entry of the config, without its target.
type entry struct {
	// into starts at the document that is being worked on, until under makes it longer.
	into    string
	reading selector.Reading
	// kind is the entry's type, if it needs one.
	kind              string
	options           []string
	expect, mergeKeys []tree.Child
	// field is set, patch or replace, and body its value.
	field string
	body  *tree.Node
	// isSecret means that the entry holds a value of a Secret which its looks do not give away.
	isSecret bool
}

// under returns the entries as they are seen from further up.
func under(path string, entries []entry) []entry {
	moved := slices.Clone(entries)
	for i := range moved {
		moved[i].into = join(path, moved[i].into)
	}
	return moved
}

// configOf returns a whole config, given the text of its entries.
func configOf(entries string) string {
	if entries == "" {
		return header + "patches: []\n"
	}
	return header + "patches:\n" + entries
}

// printEntries returns entries as items of patches. The target is in YAML's flow style.
func printEntries(target string, entries []entry) (string, error) {
	var out strings.Builder
	for _, e := range entries {
		text, err := e.print()
		if err != nil {
			return "", err
		}
		out.WriteString("- target: " + target + "\n")
		for line := range strings.Lines(text) {
			if line != "\n" {
				out.WriteString("  ")
			}
			out.WriteString(line)
		}
	}
	return out.String(), nil
}

func (e entry) print() (string, error) {
	var fields []tree.Child
	add := func(name string, value *tree.Node) {
		if value.Len() > 0 || value.Text() != "" || name == e.field {
			fields = append(fields, tree.Child{Key: name, Value: value})
		}
	}
	add("into", tree.NewString(unbracketed(e.into)))
	add("format", tree.NewString(string(e.reading.Format)))
	if e.reading.Base64 {
		add("encoding", tree.NewString("base64"))
	}
	add("type", tree.NewString(e.kind))
	options := tree.NewMapping()
	for _, name := range e.options {
		options = options.Set(name, tree.New(tree.Spec{Kind: tree.Bool, Text: "true"}))
	}
	add("options", options)
	expect, err := hostSafe(tree.NewMapping(e.expect...), false)
	if err != nil {
		return "", err
	}
	add("expect", expect)
	add("mergeKeys", tree.NewMapping(e.mergeKeys...))
	body, err := hostSafe(e.body, e.field == "patch")
	if err != nil {
		return "", err
	}
	add(e.field, body)
	return embedded.Render(tree.NewMapping(fields...), embedded.YAML)
}

// unbracketed puts a dot before a selector that YAML would take for a list.
func unbracketed(path string) string {
	if strings.HasPrefix(path, "[") {
		return "." + path
	}
	return path
}

// hostSafe returns a field's value as a string of YAML where it must be one. kustomize
// decodes a config and encodes it again, which sorts keys, drops nulls and respells scalars.
func hostSafe(value *tree.Node, always bool) (*tree.Node, error) {
	isFragile := func(child tree.Child) bool { return isRespelled(child.Value) }
	if value.Len() == 0 || !always && !slices.ContainsFunc(value.Children(), isFragile) {
		return value, nil
	}
	text, err := embedded.Render(value, embedded.YAML)
	return tree.NewString(text), err
}

var smallInteger = regexp.MustCompile(`^(0|-?[1-9]\d{0,14})$`)

func isRespelled(value *tree.Node) bool {
	switch {
	case value.Tag() != "" || value.Kind() == tree.Null || value.Kind() == tree.Mapping:
		return true
	case value.Kind() == tree.Number:
		return !smallInteger.MatchString(value.Text())
	case value.Kind() == tree.String:
		return value.Bare() || needsQuotes(value.Text()) && !isPlainlyTyped.MatchString(value.Text())
	}
	return slices.ContainsFunc(value.Children(), func(item tree.Child) bool { return isRespelled(item.Value) })
}

// isPlainlyTyped fits the strings that every YAML writer puts in quotes.
var isPlainlyTyped = regexp.MustCompile(`^(true|false|\d{1,15}(\.\d+)?|\{.*)$`)

// spelled returns a value of the fork as an entry is to spell it. It is bare only
// where that means something, and has each key once.
func spelled(value *tree.Node, at scope) *tree.Node {
	spec := tree.Spec{Kind: value.Kind(), Text: value.Text(), Tag: value.Tag()}
	switch {
	case spec.Kind == tree.Null:
		spec.Text = "null"
	case spec.Kind != tree.String:
	case at.onlyText && smallInteger.MatchString(spec.Text):
		spec.Kind = tree.Number
	case at.onlyText && (spec.Text == "true" || spec.Text == "false"):
		spec.Kind = tree.Bool
	case !at.onlyText && value.Bare():
		spec.Bare = needsQuotes(spec.Text) && !strings.HasPrefix(spec.Text, "{")
	}
	for i, child := range value.All() {
		if spec.Kind == tree.List || slices.Max(value.FindAll(child.Key)) == i {
			spec.Children = append(spec.Children, tree.Child{Key: child.Key, BareKey: keepsBare(child, at), Value: spelled(child.Value, at)})
		}
	}
	return tree.New(spec)
}

func keepsBare(child tree.Child, at scope) bool {
	return child.BareKey && (at.format == "" || at.format == embedded.YAML)
}
