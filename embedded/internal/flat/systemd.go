package flat

import (
	"path"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Systemd is the INI of systemd's units, as systemd.syntax(7) describes it. A
// value is the rest of its line. Quotes, # and ; are text, which each setting
// then parses in a way of its own, so none is ever added or taken off.
type Systemd struct{}

// unitExtensions end the names of units. They also end keys that name no file, such as log.path.
var unitExtensions = []string{
	".service", ".socket", ".timer", ".mount", ".automount", ".slice", ".path", ".target", ".swap", ".scope", ".device",
	".network", ".netdev", ".link",
}

// unitSections are those that only a unit has. Fluent Bit's is [SERVICE], and Gitea's [service].
var unitSections = []string{"Unit", "Service", "Install"}

// unitHeader does not match a JSON array.
var unitHeader = lazy.Regexp(`^\[[A-Z][-\w ]*\]$`)

// IsUnit reports whether a file is a unit. It starts with a section, and either
// has the name of a unit or one of its sections. An empty file has only its name.
func IsUnit(name, text string) bool {
	isNamedSo := hasUnitExtension(name)
	isFirst, inUnitSection := true, isNamedSo
	for line := range strings.Lines(strings.TrimPrefix(text, splice.BOM)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.IndexByte(iniMarks, line[0]) >= 0 {
			continue
		}
		key, _, isSetting := strings.Cut(line, "=")
		switch {
		case unitHeader().MatchString(line):
			inUnitSection = isNamedSo || slices.Contains(unitSections, line[1:len(line)-1])
		case strings.HasPrefix(line, "{{"): // A template's line tells nothing.
			continue
		case isFirst:
			return false // It is a script or some YAML, which at most holds a unit.
		case inUnitSection:
			return isNamedSo || isSetting && !strings.ContainsAny(strings.TrimSpace(key), " \t")
		}
		isFirst = false
	}
	return inUnitSection
}

func hasUnitExtension(name string) bool { return slices.Contains(unitExtensions, extensionOf(name)) }

// extensionOf returns the ending of a file's name in lower case. A last .gz does not count.
func extensionOf(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

func (Systemd) traits() traits {
	return traits{name: "INI", a: "an INI", marks: iniMarks, separator: "=", sections: true, program: "systemd", needsSection: "Service"}
}

func (Systemd) scan(text string, pos int) (entry, error) {
	var e entry
	line := strings.TrimRight(text[pos:splice.LineEnd(text, pos)], " \t")
	name, _, separated := strings.Cut(line, "=")
	switch {
	case line[0] == '[' && line[len(line)-1] != ']':
		return e, problem.New("a section's header must end with ]")
	case line[0] == '[':
		return scanHeader(text, pos)
	case !separated || name == "":
		e.role = directive // systemd warns of such a line, and goes on.
		e.divide(text, pos, pos, pos, pos)
		return e, nil
	}
	e.key = strings.TrimRight(name, " \t")
	start := splice.SkipBlanks(text, pos+len(name)+len("="))
	value, dangling := joinUnitLines(text, start)
	e.value = strings.Trim(value.Value, " \t")
	e.dangling = dangling
	e.divide(text, pos, pos+len(e.key), start, start+len(value.Source))
	return e, nil
}

// joinUnitLines reads the value at start. A backslash at the end of a line reads
// as a blank, and joins the next line that is no comment, with its indentation.
// It dangles if that line is empty or missing.
func joinUnitLines(text string, start int) (joined splice.Quoted, dangling bool) {
	var value strings.Builder
	for pos := start; ; {
		end := splice.LineEnd(text, pos)
		line := text[pos:end]
		if !endsInLoneBackslash(line) {
			line = strings.TrimRight(line, " \t")
			joined.Source = text[start : pos+len(line)]
			joined.Value = value.String() + line
			return joined, false
		}
		value.WriteString(line[:len(line)-1] + " ")
		pos = splice.NextLine(text, end)
		for pos < len(text) && strings.IndexByte(iniMarks, text[splice.SkipBlanks(text, pos)]) >= 0 {
			pos = splice.NextLine(text, pos)
		}
		if splice.AtLineEnd(text, splice.SkipBlanks(text, pos)) {
			return splice.Quoted{Source: text[start:end], Value: value.String()}, true
		}
		joined.Escapes = append(joined.Escapes, splice.Escape{Start: end - 1 - start, End: pos - start, Len: 1})
	}
}

func (Systemd) spellKey(key string, _ habits) (string, error) { return spellINIKey(key, `=\`) }

// standsBare is never true, since "Key=" resets a setting and "Key" is a mistake.
func (Systemd) standsBare(string, bool) bool { return false }

func (Systemd) spellValue(value string, like entry, _ habits) (string, error) {
	switch {
	case strings.ContainsAny(value, "\r\n\x00"):
		return "", problem.New("a value in a systemd unit cannot hold a line break or a NUL").Hint("give a list to repeat the key")
	case strings.Trim(value, " \t") != value:
		return "", problem.New("a value in a systemd unit cannot start or end with a blank, which systemd drops")
	case endsInLoneBackslash(value):
		return "", problem.New("a value in a systemd unit cannot end with a backslash, which joins the next line")
	}
	// What a value of several lines shares with the new one keeps its lines, if that reads back.
	old, _ := joinUnitLines(unixLines(like.raw)+"\n", 0)
	source := old.Splice(value, func(part string) string { return part }, false)
	if again, _ := joinUnitLines(source+"\n", 0); again.Source == source && again.Value == value {
		return source, nil
	}
	return value, nil
}
