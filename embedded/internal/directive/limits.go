package directive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/internal/problem"
)

// limit is a kind of line that a program refuses or misreads.
type limit struct {
	breaks test
	// cause follows the program's name in the error.
	cause, hint string
}

func needsValue(breaks test) limit {
	return limit{breaks, "refuses this directive without a value", `remove the directive, or write '""' for an empty string`}
}

func needsArguments(expression string) limit {
	return limit{like(expression), "refuses this block without arguments", `give them under "@"`}
}

func noComment(breaks test) limit {
	return limit{breaks, "has no comment beside a value, and would take it for more arguments", "leave the comment out, or put quotes around the argument"}
}

func (l limit) except(expression string) limit {
	l.breaks = l.breaks.except(expression)
	return l
}

// checkLimits returns an error if the program would refuse a new line. A limit
// that a line of the file breaks already does not hold, since the file is then
// meant for another program, or for one with more modules.
func (w *writer) checkLimits(l line) error {
	for i, limit := range w.dialect.limits {
		if !limit.breaks(l) {
			continue
		}
		w.habits.waived[i] = w.habits.waived[i] || w.hasLine(limit.breaks)
		if !w.habits.waived[i] {
			return problem.New("%s %s", w.dialect.programName(), problem.Fixed(limit.cause)).Hint("%s", problem.Fixed(limit.hint))
		}
	}
	return nil
}

// hasLine reports whether any line of the document passes a test.
func (d *Document) hasLine(passes test) bool {
	found := false
	d.root.walk(func(s *statement) { found = found || passes(s.asLine()) })
	return found
}

// checkSections returns an error for a directive that is new at the top of a
// file with sections. A file without any is a snippet, which another includes.
func (w *writer) checkSections(slots []*slot) error {
	needs := w.dialect.needsSection
	if needs == nil {
		return nil
	}
	var stray *slot
	hasSection := false
	for _, s := range slots {
		switch {
		case s.isRemoved():
		case !needs(s.asLine("")):
			hasSection = hasSection || s.isBlock()
		case s.old == nil || !needs(s.old.asLine()):
			stray = cmp.Or(stray, s)
		case !w.dialect.hasSections():
			return nil // The file is a snippet, in which the new line would not join a block.
		}
	}
	if stray == nil || !hasSection || slices.Contains(w.dialect.sections, stray.name) {
		return nil
	}
	return stray.locate(outsideSection())
}

func outsideSection() error {
	return problem.New("a directive cannot stand outside a section").Hint("put the section's name before it in the selector")
}
