package flat

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/looks"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// checkNewKeys refuses the new keys of an INI section that the file's real
// reader would refuse or overlook. Kept says which of the old keys stay.
func (w *writer) checkNewKeys(s *section, kept []bool, added []tree.Child) error {
	if !w.traits.sections {
		return nil
	}
	// A .cnf that has such keys already is not MySQL's, and mostly OpenSSL's.
	if w.traits.needsSection != "" && s.header.role != header && len(s.keys) == 0 {
		err := problem.New("%s refuses an option above the first section", problem.Fixed(w.traits.program)).
			Hint("name its section too, such as %s", problem.Fixed(w.traits.needsSection))
		return problem.UnderKey(err, added[0].Key)
	}
	foreign := foreignLines(s, kept)
	allForeign := len(foreign) == len(s.keys) && slices.ContainsFunc(s.keys, func(e entry) bool { return e.separator == "" })
	for _, child := range added {
		start := foldWords(child.Key) + " "
		i, _ := slices.BinarySearchFunc(foreign, start, func(line foreignLine, start string) int { return strings.Compare(line.words, start) })
		switch {
		case i < len(foreign) && strings.HasPrefix(foreign[i].words, start):
			return w.otherSyntax(s, child.Key, foreign[i].entry, "line %d starts with this key, but not in INI's syntax")
		case allForeign && child.Value.Text() != "":
			return w.otherSyntax(s, child.Key, &s.keys[0], "no line here is in INI's syntax, from line %d on")
		}
	}
	return nil
}

// checkOverrides refuses a change to a key if a later line that stays as it is
// sets the same thing under another spelling, since that line would win.
func (w *writer) checkOverrides(s *section, pairs []splice.Pair) error {
	if w.traits.sameName == nil {
		return nil
	}
	lastOf := func(p splice.Pair) *entry { return &s.keys[s.members[p.Old][len(s.members[p.Old])-1]] }
	isChanged := func(p splice.Pair) bool { return !tree.Equal(s.value.Child(p.Old).Value, p.Child.Value) }
	untouched := map[string]*entry{}
	for _, p := range pairs {
		if name := w.traits.sameName(p.Child.Key); p.Old >= 0 && !isChanged(p) && (untouched[name] == nil || untouched[name].start < lastOf(p).start) {
			untouched[name] = lastOf(p)
		}
	}
	for _, p := range pairs {
		if later := untouched[w.traits.sameName(p.Child.Key)]; later != nil && p.Old >= 0 && isChanged(p) && later.start > lastOf(p).start {
			err := problem.New("line %d sets this again as %s, and %s takes the last one", later.line, later.key, problem.Fixed(w.traits.program))
			return problem.UnderKey(err.Hint("set that key, or remove it"), p.Child.Key)
		}
	}
	return nil
}

// foreignLine is a line such as "Flush  5", which INI reads as a key of several words.
type foreignLine struct {
	*entry
	words string
}

// foreignLines returns those that stay in a section, sorted by their words.
// A key such as Samba's "log level = 2" is not among them.
func foreignLines(s *section, kept []bool) []foreignLine {
	var foreign []foreignLine
	for i := range s.keys {
		e := &s.keys[i]
		setApart := strings.Trim(e.separator, "=:") != ""
		if kept[i] && !setApart && strings.ContainsAny(e.key, " \t:") {
			foreign = append(foreign, foreignLine{e, foldWords(e.key)})
		}
	}
	slices.SortStableFunc(foreign, func(a, b foreignLine) int { return strings.Compare(a.words, b.words) })
	return foreign
}

// foldWords drops the differences of case and spacing, which Fluent Bit, Redis and Apache ignore.
// A colon, which only MySQL leaves in a key, counts as a blank.
func foldWords(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(text), ":", " ")), " ")
}

func (w *writer) otherSyntax(s *section, key string, e *entry, cause string) error {
	text := w.layout.Text
	line := strings.TrimSpace(text[e.start:splice.LineEnd(text, e.start)])
	err := problem.New(cause, e.line).
		Hint("%s", problem.Either("the text there reads: "+problem.Shorten(line), ""))
	if w.traits.needsSection != "" && s.header.role == header {
		return problem.UnderKey(err.Hint("%s needs = after an option's name; mend the line with type: diff", problem.Fixed(w.traits.program)), key)
	}
	return problem.UnderKey(err.Hint("give format: %s, or use type: diff", w.likelyFormat(s)), key)
}

// likelyFormat names the format of a text whose lines are a name and its arguments.
func (w *writer) likelyFormat(s *section) string {
	for _, format := range looks.Like("", w.layout.Text) {
		if !slices.Contains([]string{"ini", "toml", "env", "properties"}, format) {
			return format
		}
	}
	if s.header.role == header {
		return "fluentbit"
	}
	return "conf"
}
