package directive

import (
	"slices"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// valueOf returns a directive's value, or a block's arguments.
func valueOf(it item) (string, error) {
	if !it.isBlock() {
		return it.value.Text(), lines.Require("a directive's value", it.value, tree.String)
	}
	if err := lines.Require("a block", it.value, tree.Mapping); err != nil {
		return "", err
	}
	arguments := it.value.Get(argumentsKey)
	if arguments == nil {
		return "", nil
	}
	if err := lines.Require("a block's arguments", arguments, tree.String); err != nil {
		return "", problem.UnderKey(err, argumentsKey)
	}
	return arguments.Text(), nil
}

// underArguments makes an error about an item's value name the arguments, if the item is a block.
func underArguments(err error, it item) error {
	if it.isBlock() {
		return problem.UnderKey(err, argumentsKey)
	}
	return err
}

// spell returns a new value as it is written. Old is the statement that the
// value replaces or comes from, or nil. Only PostgreSQL heeds quoted.
func (w *writer) spell(it item, value string, old *statement, quoted bool) (string, error) {
	raw := value
	if w.dialect == PostgreSQL {
		raw = pgSpell(value, quoted)
	}
	mayHaveLines := w.dialect.holdsCode(it.name) || old != nil && strings.Contains(old.value, "\n")
	switch {
	case old != nil && old.value == value && !strings.Contains(raw, "\r"):
	case strings.Contains(raw, "\r") || strings.Contains(raw, "\n") && !mayHaveLines:
		return "", problem.New("the value cannot hold a line break").Hint("for a name that stands several times, give a list")
	case strings.ContainsFunc(raw, isControl):
		return "", problem.New("the value cannot hold a control character")
	}
	return raw, nil
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }

// readsAs reports whether a spelled directive, or first line of a block, reads
// back as the item with that value and as nothing more.
func (w *writer) readsAs(spelled string, it item, value string, atRoot, strict bool) bool {
	isNewName := strict && w.habits.sources[it.origin] == nil
	if isNewName && strings.ContainsFunc(it.name, unicode.IsControl) || strings.Contains(it.name, "\r") {
		return false
	}
	if !atRoot {
		spelled = " " + spelled
	}
	s := scanner{dialect: w.dialect, text: spelled + "\n", atRoot: atRoot, strict: strict, templates: w.habits.templates}
	t, err := s.next(0)
	if err != nil || t.name != it.name || t.value != value || s.skipComments(t.end) < len(s.text) {
		return false
	}
	if it.isBlock() {
		return t.role == opener
	}
	return t.role == directive
}

// refusal says why an item does not read back as itself.
func (w *writer) refusal(it item, value string, atRoot bool) error {
	d := w.dialect
	// With a value that is harmless, only the name can be at fault.
	harmless := "x"
	switch {
	case it.isBlock():
		harmless = ""
	case d.holdsCode(it.name):
		harmless = "{}"
	}
	isSection := d.blocks == keywords && slices.Contains(haproxySections, it.name)
	nameFits := w.readsAs(d.header(it.name, strings.TrimRight(" "+harmless, " "), it.isBlock()), it, harmless, atRoot, true)
	switch {
	case isSection && !it.isBlock():
		return problem.New("the name starts a section, which is a mapping at the top of the file")
	case d.blocks == keywords && it.isBlock() && !isSection:
		return problem.New("HAProxy has no such section").Hint("%s", problem.Choices(it.name, haproxySections, "the sections are", nil))
	case d.blocks == brackets && atRoot && !it.isBlock() && !strings.HasPrefix(it.name, "@"):
		return outsideSection()
	case d.holdsCode(it.name):
		return problem.New("the value must be text that ends with the Lua code in its braces")
	case !nameFits:
		return problem.New("%s cannot hold this name", problem.Fixed(d.name)).
			Hint(`a name is one word, and the arguments of a block go under "@"`)
	case d.blocks == brackets && it.isBlock():
		return underArguments(problem.New("a Fluent Bit section has no arguments"), it)
	case value == "" && d == Fluentd:
		return problem.New("without a value, Fluentd would take the comment on this line for one").Hint(`write '""' for an empty string`)
	case value != strings.TrimSpace(value):
		return underArguments(problem.New("the value cannot start or end with white space").Hint("put quotes into the value if it is meant"), it)
	}
	return underArguments(problem.New("the value %s would not stay in its place", problem.Quoted(value)).Hint("%s", problem.Fixed(d.advice)), it)
}

// checkBlockFits returns an error if the item is a block, and the dialect has none at that level.
func (w *writer) checkBlockFits(it item, atRoot bool) error {
	switch {
	case !it.isBlock():
		return nil
	case w.dialect.blocks == noBlocks:
		return problem.New("a value cannot be a mapping, since %s has no blocks", problem.Fixed(w.dialect.name)).
			Hint("a name with dots is written whole: .[auto_explain.log_analyze]")
	case w.dialect.hasSections() && !atRoot:
		return problem.New("a value cannot be a mapping, since sections do not nest").
			Hint("a name with dots is written whole: .[storage.path]")
	}
	return nil
}

// checkKeys returns an error for a mapping that repeats a key, as one in a patch can.
func checkKeys(mapping *tree.Node) error {
	seen := make(map[string]bool, mapping.Len())
	for _, child := range mapping.All() {
		if seen[child.Key] {
			return problem.RepeatedKey(mapping, child.Key)
		}
		seen[child.Key] = true
	}
	return nil
}

// checkNewNames returns an error for a new directive that the program would not
// take as meant, though it reads back well.
func (w *writer) checkNewNames(block *statement, want *tree.Node, added []item) error {
	if len(added) == 0 || !w.dialect.hasSections() {
		return nil
	}
	hasSection := false
	spellings := map[string]string{}
	for _, name := range want.All() {
		hasSection = hasSection || slices.ContainsFunc(itemsOf(name), item.isBlock)
		if block.body.members[name.Key] != nil && len(itemsOf(name)) > 0 {
			spellings[strings.ToLower(name.Key)] = name.Key
		}
	}
	for _, it := range added {
		old := spellings[strings.ToLower(it.name)]
		switch {
		case it.isBlock():
		case w.dialect == HAProxy && block == w.root && hasSection && !slices.Contains(haproxySections, it.name):
			return it.locate(outsideSection())
		case w.dialect == FluentBit && block != w.root && old != "":
			return it.locate(problem.New("the section has this key as %s, and Fluent Bit takes both for the same", problem.Shorten(old)))
		}
	}
	return nil
}

func outsideSection() error {
	return problem.New("a directive cannot stand outside a section").Hint("put the section's name before it in the selector")
}

func entangled() error {
	return problem.New("this cannot be removed without changing what a conditional or an @INCLUDE next to it applies to").Hint("use type: diff")
}
