package embedded

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/flat"
	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/toml"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Format names the syntax of a document.
type Format string

// The formats that Go code refers to by name. [Formats] returns all of them.
const (
	YAML       Format = "yaml"
	JSON       Format = "json"
	TOML       Format = "toml"
	INI        Format = "ini"
	Properties Format = "properties"
	Env        Format = "env"
	Text       Format = "text"
)

// syntax is one row of the table of formats.
type syntax struct {
	format Format
	// extensions are the endings of the file names that stand for the format.
	extensions []string
	// names are the whole file names that stand for it, in lower case.
	names []string
	// yields means that under such a name a YAML or JSON document still opens as one.
	yields bool
	read   func(text string, options Options) (splice.Source, error)
}

// syntaxes is the one place that lists the formats. The config, its schema, the
// commands and the messages all take them from here.
var syntaxes = []syntax{
	{format: YAML, extensions: []string{".yaml", ".yml"}, read: readYAML},
	{format: JSON, extensions: []string{".json", ".jsonc"}, read: readJSON},
	{format: TOML, extensions: []string{".toml"}, read: plain(toml.Read)},
	{format: INI, extensions: []string{".ini", ".cnf"}, read: readINI},
	{format: Properties, extensions: []string{".properties"}, read: inDialect(flat.Read, flat.Dialect(flat.Properties{}))},
	{format: Env, extensions: []string{".env"}, read: inDialect(flat.Read, flat.Dialect(flat.Env{}))},
	{format: Text, read: readText},
}

func plain[S splice.Source](read func(string) (S, error)) func(string, Options) (splice.Source, error) {
	return func(text string, _ Options) (splice.Source, error) { return read(text) }
}

func inDialect[S splice.Source, D any](read func(string, D) (S, error), dialect D) func(string, Options) (splice.Source, error) {
	return func(text string, _ Options) (splice.Source, error) { return read(text, dialect) }
}

func readYAML(text string, options Options) (splice.Source, error) {
	return yaml.Read(text, yamlOptions(options))
}

func yamlOptions(options Options) yaml.Options {
	return yaml.Options{Manifest: options.Manifest, Patch: options.Patch, LinesBefore: options.LinesBefore}
}

func readJSON(text string, options Options) (splice.Source, error) {
	return json.Read(text, options.LinesBefore)
}

func readINI(text string, options Options) (splice.Source, error) {
	return flat.Read(text, flat.INIFor(options.Name))
}

func readText(text string, _ Options) (splice.Source, error) { return lines.Read(text), nil }

func syntaxOf(format Format) (syntax, bool) {
	i := slices.IndexFunc(syntaxes, func(s syntax) bool { return s.format == format })
	if i < 0 {
		return syntax{}, false
	}
	return syntaxes[i], true
}

// Formats returns all formats.
func Formats() []Format {
	formats := make([]Format, len(syntaxes))
	for i, s := range syntaxes {
		formats[i] = s.format
	}
	return formats
}

// FormatOf returns the format that a file's name stands for, or "". Folders and
// a last .gz do not count.
func FormatOf(name string) Format {
	name = path.Base(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	for _, s := range syntaxes {
		if slices.Contains(s.extensions, path.Ext(name)) || slices.Contains(s.names, name) {
			return s.format
		}
	}
	return ""
}

// FormatFor returns the format in which a text under that file name opens when
// no format is given, or "" if [Open] must detect it. It differs from [FormatOf]
// for a name such as fluent-bit.conf or config.hcl that holds YAML or JSON.
func FormatFor(name, text string) Format {
	s, _ := syntaxOf(FormatOf(name))
	if !s.yields {
		return s.format
	}
	doc, err := Open(text, Options{})
	if err != nil || doc.Documents() == 0 {
		return s.format
	}
	if isYAMLByChance(doc.Root()) {
		if _, err := s.read(text, Options{Name: name}); err == nil {
			return s.format
		}
	}
	return ""
}

// isYAMLByChance reports whether a mapping's keys are only what stands before
// a colon in some other syntax, as in <a>b: c</a> or return 200 "b: c";
func isYAMLByChance(root *tree.Node) bool {
	for _, child := range root.All() {
		if !child.BareKey || !strings.ContainsAny(child.Key, " \t<=") {
			return false
		}
	}
	return root.Len() > 0
}
