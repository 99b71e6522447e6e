package embedded

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/directive"
	"github.com/inlay-krm/inlay/embedded/internal/flat"
	"github.com/inlay-krm/inlay/embedded/internal/hcl"
	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/internal/toml"
	"github.com/inlay-krm/inlay/embedded/internal/xml"
	"github.com/inlay-krm/inlay/embedded/internal/yaml"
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
	// onlyText means that every scalar reads back as a string.
	onlyText bool
	read     func(text string, options Options) (splice.Source, error)
}

// syntaxes is the one place that lists the formats. The config, its schema, the
// commands and the messages all take them from here.
var syntaxes = []syntax{
	{format: YAML, extensions: []string{".yaml", ".yml"}, read: readYAML},
	{format: JSON, extensions: []string{".json", ".jsonc"}, read: readJSON},
	{format: TOML, extensions: []string{".toml"}, read: plain(toml.Read)},
	{format: INI, extensions: []string{".ini", ".cnf"}, onlyText: true, read: readINI},
	{format: Properties, extensions: []string{".properties"}, onlyText: true, read: inDialect(flat.Read, flat.Dialect(flat.Properties{}))},
	{format: Env, extensions: []string{".env"}, onlyText: true, read: inDialect(flat.Read, flat.Dialect(flat.Env{}))},
	directives("nginx", directive.Nginx, "nginx.conf"),
	directives("corefile", directive.Corefile, "corefile"),
	directives("haproxy", directive.HAProxy, "haproxy.cfg"),
	directives("fluentbit", directive.FluentBit, "fluent-bit.conf"),
	directives("fluentd", directive.Fluentd, "fluent.conf", "fluentd.conf"),
	directives("apache", directive.Apache, "httpd.conf"),
	directives("conf", directive.Conf, "redis.conf", "sentinel.conf"),
	directives("postgresql", directive.PostgreSQL, "postgresql.conf"),
	{format: "xml", extensions: []string{".xml"}, yields: true, onlyText: true, read: plain(xml.Read)},
	{format: "hcl", extensions: []string{".hcl", ".alloy"}, yields: true, read: readHCL},
	{format: Text, onlyText: true, read: readText},
}

func directives(format Format, dialect *directive.Dialect, names ...string) syntax {
	return syntax{format: format, names: names, yields: true, onlyText: true, read: inDialect(directive.Read, dialect)}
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

func readHCL(text string, options Options) (splice.Source, error) {
	return hcl.Read(text, options.Name)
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
