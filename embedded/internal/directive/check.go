package directive

import (
	"slices"
	"strings"
	"unicode"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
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
// value replaces or comes from, or nil. Quoted counts only in a dialect with quoting.
func (w *writer) spell(it item, value string, old *statement, quoted bool) (string, error) {
	raw := value
	if quoting := w.dialect.quoting; quoting != nil {
		raw = quoting.spell(value, quoted)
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

// isQuoted reports whether a statement's value has quotes that are no part of its data.
func (d *Document) isQuoted(s *statement) bool {
	return d.dialect.quoting != nil && d.layout.Text[s.valueStart] == d.dialect.quoting.mark
}

// checkHeader returns an error unless the program reads a spelled directive, or
// first line of a block, as the line l. Old is the statement that it is made
// from, or nil. What it keeps of that gets the benefit of the doubt.
func (w *writer) checkHeader(spelled string, l line, old *statement) error {
	isNewName := old == nil || old.name != l.name
	isNewValue := old == nil || old.value != l.value
	if isNewName && strings.ContainsFunc(l.name, unicode.IsControl) || !w.readsAs(spelled, l, isNewValue) {
		return w.refusal(l)
	}
	return w.checkLimits(l)
}

// readsAs reports whether a spelled line scans as l and as nothing more.
func (w *writer) readsAs(spelled string, l line, strict bool) bool {
	atRoot := l.parent == ""
	if !atRoot {
		spelled = " " + spelled
	}
	s := scanner{dialect: w.dialect, text: spelled + "\n", atRoot: atRoot, strict: strict, templates: w.habits.templates}
	// The reader takes a line of placeholders for no data, also in a file that had none.
	reader := scanner{text: s.text, templates: true}
	if _, isInert := reader.templateLine(splice.SkipBlanks(s.text, 0)); isInert {
		return false
	}
	t, err := s.next(0)
	if err != nil || t.name != l.name || t.value != l.value || s.skipComments(t.end) < len(s.text) {
		return false
	}
	if l.isBlock {
		return t.role == opener
	}
	return t.role == directive
}

// refusal says why a line does not read back as itself.
func (w *writer) refusal(l line) error {
	d := w.dialect
	name := problem.Fixed(d.name)
	// With a value that is harmless, only the name can be at fault.
	harmless := l
	switch {
	case l.isBlock:
		harmless.value = ""
	case d.holdsCode(l.name):
		harmless.value = "{}"
	default:
		harmless.value = "x"
	}
	spelled := d.header(l.name, strings.TrimRight(" "+harmless.value, " "), l.isBlock)
	isSection := slices.Contains(d.sections, l.name)
	var err *problem.Error
	switch {
	case isSection && !l.isBlock:
		return problem.New("the name starts a section, which is a mapping at the top of the file")
	case d.blocks == keywords && l.isBlock && !isSection:
		return problem.New("%s has no such section", name).Hint("%s", problem.Choices(l.name, d.sections, "the sections are", nil))
	case d.blocks == brackets && l.parent == "" && d.needsSection(l):
		return outsideSection()
	case d.holdsCode(l.name):
		return problem.New("the value must be text that ends with the Lua code in its braces")
	case strings.ContainsFunc(l.name, unicode.IsControl) || !w.readsAs(spelled, harmless, true) || l.value == "" && action().MatchString(l.name):
		return problem.New("%s cannot hold this name", name).Hint(`a name is one word, and the arguments of a block go under "@"`)
	case d.blocks == brackets && l.isBlock:
		err = problem.New("a %s section has no arguments", name)
	case l.value == "":
		err = problem.New("without a value, %s would take the comment on this line for one", name).Hint(`write '""' for an empty string`)
	case l.value != strings.TrimSpace(l.value):
		err = problem.New("the value cannot start or end with white space").Hint("put quotes into the value if it is meant")
	default:
		err = problem.New("the value %s would not stay in its place", problem.Quoted(l.value)).Hint("%s", problem.Fixed(d.advice))
	}
	if l.isBlock {
		return problem.UnderKey(err, argumentsKey)
	}
	return err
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

// checkKeys returns an error for a mapping that has a name twice, as one in a patch can.
func (w *writer) checkKeys(mapping *tree.Node) error {
	seen := make(map[string]string, mapping.Len())
	for _, child := range mapping.All() {
		key := w.dialect.key(child.Key)
		switch first, repeated := seen[key]; {
		case repeated && first == child.Key:
			return problem.RepeatedKey(mapping, child.Key)
		case repeated:
			return problem.New("%s and %s are the same name to %s", problem.Shorten(problem.Key(first)), problem.Shorten(problem.Key(child.Key)), w.dialect.programName())
		}
		seen[key] = child.Key
	}
	return nil
}

func cannotRemove() error {
	return problem.New("this cannot be removed without changing what a conditional or an @INCLUDE next to it applies to").Hint("use type: diff")
}
