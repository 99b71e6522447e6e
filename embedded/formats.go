package embedded

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/commas"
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
	names  []string
	traits Traits
	read   func(text string, options Options) (splice.Source, error)
}

// syntaxes is the one place that lists the formats. The config, its schema, the
// commands and the messages all take them from here.
var syntaxes = []syntax{
	{
		format: YAML, extensions: []string{".yaml", ".yml"}, read: readYAML,
		traits: Traits{AnyData: true, Stream: true, UnescapedActions: true, TypedWords: true},
	},
	{format: JSON, extensions: []string{".json", ".jsonc"}, read: readJSON, traits: Traits{AnyData: true}},
	{format: TOML, extensions: []string{".toml"}, read: plain(toml.Read)},
	{format: INI, extensions: []string{".ini", ".cnf"}, read: readINI, traits: Traits{OnlyText: true}},
	{
		format: Properties, extensions: []string{".properties"}, read: inDialect(flat.Read, flat.Dialect(flat.Properties{})),
		traits: Traits{OnlyText: true, WordKeys: true, AnyLines: true},
	},
	{format: Env, extensions: []string{".env"}, read: inDialect(flat.Read, flat.Dialect(flat.Env{})), traits: Traits{OnlyText: true}},
	directives("nginx", directive.Nginx, Traits{}, "nginx.conf"),
	directives("corefile", directive.Corefile, Traits{AddressKeys: true}, "corefile"),
	directives("haproxy", directive.HAProxy, Traits{}, "haproxy.cfg"),
	directives("fluentbit", directive.FluentBit, Traits{}, "fluent-bit.conf"),
	directives("fluentd", directive.Fluentd, Traits{}, "fluent.conf", "fluentd.conf"),
	directives("apache", directive.Apache, Traits{}, "httpd.conf"),
	directives("conf", directive.Conf, Traits{AnyLines: true}, "redis.conf", "sentinel.conf"),
	directives("postgresql", directive.PostgreSQL, Traits{}, "postgresql.conf"),
	{format: "xml", extensions: []string{".xml"}, read: plain(xml.Read), traits: Traits{OnlyText: true}},
	{format: "hcl", extensions: []string{".hcl", ".alloy"}, read: readHCL, traits: Traits{Expressions: true}},
	{format: "commas", read: plain(commas.Read), traits: Traits{OnlyText: true, Pieces: true}},
	{format: Text, read: plain(lines.Read), traits: Traits{OnlyText: true, Pieces: true}},
}

// directives returns the row of a dialect, with the traits that all dialects share.
func directives(format Format, dialect *directive.Dialect, traits Traits, names ...string) syntax {
	traits.OnlyText = true
	traits.WordKeys = true
	return syntax{format: format, names: names, traits: traits, read: inDialect(directive.Read, dialect)}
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
	return flat.Read(text, flat.INIFor(options.Name, text))
}

func readHCL(text string, options Options) (splice.Source, error) {
	return hcl.Read(text, options.Name)
}

// syntaxOf returns the row of a format, which is empty if there is no such format.
func syntaxOf(format Format) syntax {
	i := slices.IndexFunc(syntaxes, func(s syntax) bool { return s.format == format })
	if i < 0 {
		return syntax{}
	}
	return syntaxes[i]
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
