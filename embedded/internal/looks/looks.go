// Package looks guesses the format of a text whose file name does not tell.
//
// A guess is only ever a suggestion to the user. Most texts parse in several
// formats, prose included, so each format asks for a word that is typical of it.
// No guess is better than one whose writer would break the file.
package looks

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
)

// sample is a text without what says nothing about its format.
type sample struct {
	// extension is that of the file's name, in lower case.
	extension string
	// lines are trimmed, and neither empty nor comments.
	lines []string
}

// guesses are in the order in which they are tried.
var guesses = []struct {
	format string
	fits   func(sample) bool
}{
	{"fluentd", isFluentd},
	{"apache", isApache},
	{"xml", isXML},
	{"fluentbit", isFluentBit},
	{"corefile", isCorefile},
	{"nginx", isNginx},
	{"haproxy", isHAProxy},
	{"hcl", isHCL},
	{"postgresql", isPostgreSQL},
	{"toml", mayBeTOML},
	{"ini", isINI},
	{"env", isEnv},
	{"properties", isProperties},
	{"conf", isConf},
}

// Like returns the formats other than YAML and JSON that a text looks like, the
// likeliest first. It parses nothing, so the text need not be valid in them.
// The file's name may be empty.
func Like(name, text string) []string {
	text = strings.TrimSpace(strings.TrimPrefix(text, splice.BOM))
	s := sample{extension: path.Ext(strings.ToLower(name))}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' && !strings.HasPrefix(line, "//") {
			s.lines = append(s.lines, line)
		}
	}
	if len(s.lines) == 0 || strings.HasPrefix(text, "#!") || slices.Contains(programs, s.extension) {
		return nil
	}
	var formats []string
	for _, guess := range guesses {
		if guess.fits(s) {
			formats = append(formats, guess.format)
		}
	}
	return formats
}

// programs are the extensions of code, whose assignments and braces are no config.
var programs = []string{".sh", ".bash", ".py", ".rb", ".js", ".lua", ".sql", ".groovy", ".html", ".css"}

func (s sample) has(line func() *regexp.Regexp) bool {
	return slices.ContainsFunc(s.lines, line().MatchString)
}

func (s sample) hasOnly(line func() *regexp.Regexp) bool {
	return !slices.ContainsFunc(s.lines, func(text string) bool { return !line().MatchString(text) })
}

func (s sample) startsWith(line func() *regexp.Regexp) bool { return line().MatchString(s.lines[0]) }

var (
	fluentdTag     = lazy.Regexp(`^<(source|match|filter|system|label|worker)( [^=]*)?>\s*(#.*)?$`)
	fluentdInclude = lazy.Regexp(`^@include \S`)
	fluentdStart   = lazy.Regexp(`^(@include \S|\{\{|<(source|match|filter|system|label|worker)\b)`)
)

func isFluentd(s sample) bool {
	return s.startsWith(fluentdStart) && (s.has(fluentdTag) || s.has(fluentdInclude))
}

var (
	apacheWord = lazy.Regexp(`^(<(VirtualHost|Directory|Location|Files|Proxy|IfModule|IfDefine)(Match)? [^=]*>$|` +
		`(LoadModule|Server(Name|Root|Tokens)|DocumentRoot|ProxyPass|Rewrite(Engine|Rule)|CustomLog) +[^=\s])`)
	apacheStart = lazy.Regexp(`^<?[A-Z]\w+ +[^=\s]`)
)

func isApache(s sample) bool { return s.startsWith(apacheStart) && s.has(apacheWord) }

var (
	xmlStart  = lazy.Regexp(`^<[?!A-Za-z_]`)
	htmlStart = lazy.Regexp(`(?i)^<(!doctype html|html|head|body|div|p|a|b|h\d|span|table|script|style)\b[^-_:.]`)
)

func isXML(s sample) bool { return s.startsWith(xmlStart) && !s.startsWith(htmlStart) }

var (
	fluentBitStart = lazy.Regexp(`^(@(INCLUDE|SET) |` +
		`(?i:\[(service|input|filter|output|parser|multiline_parser|custom|plugins|upstream|node|stream_task)\]))`)
	assignment = lazy.Regexp(`^[\pL\d_][-\pL\d_.]*\s*=`)
)

func isFluentBit(s sample) bool { return s.startsWith(fluentBitStart) && !s.has(assignment) }

var (
	corefileStart  = lazy.Regexp(`^(\(\w+\)|[^\s"=]*[.:][^"=;]*) \{$`)
	corefilePlugin = lazy.Regexp(`^(errors|forward|cache|kubernetes|log|hosts|file|rewrite|template|health|ready|whoami|import)( [^=;]*)?$`)
)

func isCorefile(s sample) bool {
	return s.startsWith(corefileStart) && s.has(corefilePlugin) || s.extension == ".server" || s.extension == ".override"
}

var (
	nginxStart = lazy.Regexp(`^[a-z][a-z\d_]*(\s*\{|\s+[^=:\s]|\s+= /)`)
	nginxWord  = lazy.Regexp(`^((server|http|events|stream|types)\s*\{|(location|upstream|map|geo)\s[^;]*\{|` +
		`(listen|resolver|include|root|rewrite|add_header|allow|deny|gzip\w*|log_format|access_log|error_log|` +
		`(proxy|fastcgi|uwsgi|scgi|grpc|ssl|server|client|worker|set_real_ip|limit|more)_\w+)\s+[^=\s].*;|return [2-5]\d\d[ ;])`)
	semicolon = lazy.Regexp(`;\s*(\}\s*)*(#.*)?$`)
)

func isNginx(s sample) bool {
	return s.startsWith(nginxStart) && s.has(semicolon) && (s.has(nginxWord) || s.extension == ".conf" && !s.has(assignment))
}

var (
	haproxyStart = lazy.Regexp(`^(global|defaults( \S+)?|(frontend|backend|listen|resolvers|userlist|peers) [^\s;{=]+( [^;{=]+)?)\s*(#.*)?$`)
	haproxyWord  = lazy.Regexp(`^(bind|mode|timeout|server|maxconn|log|balance|option|nameserver|user|stats|default_backend)\s`)
)

func isHAProxy(s sample) bool { return s.startsWith(haproxyStart) && s.has(haproxyWord) }

var hclBlock = lazy.Regexp(`^[A-Za-z_][-\w.]*(\s+("[^"]*"|[-\w]+))*\s*\{`)

func isHCL(s sample) bool { return s.has(hclBlock) && s.has(assignment) }

var (
	postgresqlName = lazy.Regexp(`^(listen_addresses|shared_buffers|shared_preload_libraries|wal_\w+|max_wal_\w+|\w*work_mem|` +
		`effective_cache_size|hot_standby|archive_(mode|command)|log_(destination|line_prefix|statement))\s*=`)
	postgresqlQuoted = lazy.Regexp(`^[a-z_.\d]+ += +'`)
	doubleQuoted     = lazy.Regexp(`^[^=]*=\s*["\[{]`)
)

func isPostgreSQL(s sample) bool {
	return s.has(postgresqlName) || s.has(postgresqlQuoted) && !s.has(doubleQuoted) && !s.has(header)
}

var (
	header      = lazy.Regexp(`^\[.*\]$`)
	arrayHeader = lazy.Regexp(`^\[\[.*\]\]$`)
	// setting has a value, unlike base64, which has = only at its end.
	setting = lazy.Regexp(`^(export +)?[\pL\d_][-\pL\d_.]*\s*=+\s*[^=\s]`)
	// bareText is a value that TOML cannot have, and that is no placeholder.
	bareText = lazy.Regexp(`^[^=]*=\s*([^-+\d\s"'\[{$tf]|t[^r]|f[^a]|\d+[A-Za-z]+$|$)`)
	envLine  = lazy.Regexp(`^(export +)?[A-Z_][A-Z\d_]*=`)
	// iniLine allows MySQL's keys without a value, and its !include lines.
	iniLine = lazy.Regexp(`^(\[.*\]$|[\pL\d_][-\pL\d_.]*(\s*=|$)|!include)`)
)

// hasSettings reports whether the text has a setting, and another one or a header.
func (s sample) hasSettings() bool {
	first := slices.IndexFunc(s.lines, setting().MatchString)
	return first >= 0 && (s.has(header) || slices.ContainsFunc(s.lines[first+1:], setting().MatchString))
}

func mayBeTOML(s sample) bool {
	return s.hasSettings() && (s.has(header) || s.has(doubleQuoted) && !s.hasOnly(envLine))
}

// isTyped reports whether the text is meant as TOML, even if it does not parse
// as such. A flat format would write its strings and arrays without their marks.
func (s sample) isTyped() bool {
	return s.has(arrayHeader) || s.has(doubleQuoted) && !s.has(bareText)
}

func isINI(s sample) bool {
	return s.hasSettings() && s.has(header) && s.hasOnly(iniLine) && !s.isTyped()
}

func isEnv(s sample) bool { return s.hasSettings() && s.hasOnly(envLine) }

func isProperties(s sample) bool { return s.hasSettings() && s.hasOnly(assignment) && !s.isTyped() }

var (
	confLine = lazy.Regexp(`^[A-Za-z][-\w.]*(\s+[^\s=:{].*[^;{}\\]|\s+[^\s=:{};])?$`)
	confWord = lazy.Regexp(`^(port \d+$|bind \S|dir \S|(maxmemory|appendonly|requirepass|masterauth|rename-command|` +
		`protected-mode|replicaof|slaveof|sentinel|listener|allow_anonymous|PermitRootLogin|PasswordAuthentication)\b)`)
)

func isConf(s sample) bool {
	isNamedSo := s.extension == ".conf" || s.extension == ".cfg"
	return s.hasOnly(confLine) && (isNamedSo && strings.ContainsAny(s.lines[0], " \t") || len(s.lines) > 1 && s.has(confWord))
}
