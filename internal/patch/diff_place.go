package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
)

// lineIndex finds runs of lines in a text.
type lineIndex struct {
	lines []string
	at    map[string][]int
}

// hunkFit is a run of lines that equals a hunk's old side or, if applied, its new one.
type hunkFit struct {
	start, end int
	applied    bool
}

func indexLines(lines []string) lineIndex {
	x := lineIndex{lines, make(map[string][]int)}
	for i, line := range lines {
		x.at[line] = append(x.at[line], i)
	}
	return x
}

// fits tries only the places of the side's rarest line.
func (x lineIndex) fits(side []string, applied bool) []hunkFit {
	if len(side) == 0 {
		return nil
	}
	rarest := 0
	for i, line := range side {
		if len(x.at[line]) < len(x.at[side[rarest]]) {
			rarest = i
		}
	}
	var fits []hunkFit
	for _, at := range x.at[side[rarest]] {
		start := at - rarest
		if end := start + len(side); start >= 0 && end <= len(x.lines) && slices.Equal(x.lines[start:end], side) {
			fits = append(fits, hunkFit{start, end, applied})
		}
	}
	return fits
}

// outside drops the fits that lie within one of the longer ones.
func outside(fits, longer []hunkFit) []hunkFit {
	return slices.DeleteFunc(fits, func(f hunkFit) bool {
		for len(longer) > 0 && longer[0].end < f.end {
			longer = longer[1:]
		}
		return len(longer) > 0 && longer[0].start <= f.start
	})
}

// place finds the hunk with this number, whose header points at expected.
func (x lineIndex) place(h hunk, number, expected int, inPlace bool) (hunkFit, error) {
	if len(h.old) == 0 && (len(x.lines) == 0 || len(h.new) == 0) {
		return hunkFit{}, nil // An empty text has only one place.
	}
	pending, applied := x.fits(h.old, false), x.fits(h.new, true)
	isUnproved := func(f hunkFit) bool { return !x.proves(h, f) }
	looksApplied := len(applied) > 0 || len(h.new) == 0
	if !inPlace || len(pending) == 0 && x.provesAny(h, applied) {
		applied = slices.DeleteFunc(applied, isUnproved)
	}
	if len(h.new) > len(h.old) {
		pending = outside(pending, applied)
	} else {
		applied = outside(applied, pending)
	}
	inside := func(f hunkFit) bool { return f.end < len(x.lines) }
	if (h.oldOpen || h.newOpen) && slices.ContainsFunc(slices.Concat(pending, applied), func(f hunkFit) bool { return !inside(f) }) {
		pending, applied = slices.DeleteFunc(pending, inside), slices.DeleteFunc(applied, inside)
	}
	distance := func(start int) int { return max(start-expected, expected-start) }
	nearest := func(fits []hunkFit) hunkFit {
		return slices.MinFunc(fits, func(a, b hunkFit) int { return cmp.Compare(distance(a.start), distance(b.start)) })
	}
	switch {
	case len(pending) == 0 && len(applied) == 0 && inPlace && looksApplied:
		return hunkFit{start: expected, end: expected, applied: true}, nil // It only removes, and has no context.
	case len(pending) == 0 && len(applied) == 0 && looksApplied && len(h.old) > 0:
		return hunkFit{}, x.misfit(h, number).Hint("with a line of context above and below each change, a hunk can prove that it is already applied")
	case len(pending) == 0 && len(applied) == 0:
		return hunkFit{}, x.misfit(h, number)
	case len(pending) == 0:
		return nearest(applied), nil
	}
	best := nearest(pending)
	if h.numbered && len(applied) > 0 {
		// A second run must not move on to the next fit, which the first run's
		// removals have brought closer.
		done, rival := nearest(applied), best.start
		if rival > done.start {
			rival += max(0, len(h.old)-len(h.new))
		}
		if done.start == expected || !h.onlyTrims() && distance(done.start) <= distance(rival) {
			return done, nil
		}
	}
	if h.numbered {
		pending = slices.DeleteFunc(pending, func(f hunkFit) bool { return distance(f.start) > distance(best.start) })
	}
	if len(pending) > 1 {
		return hunkFit{}, ambiguousHunk(number, pending)
	}
	return best, nil
}

// proves reports whether the new side, where it fits, shows that the hunk was
// applied. Without context the lines could be any others like them. And a line
// that was to go could have changed or moved, unless the context on both sides
// of it has closed up. The start and the end of the text count as context.
func (x lineIndex) proves(h hunk, fit hunkFit) bool {
	if len(h.changes) == 0 {
		return true
	}
	first, last := h.changes[0], h.changes[len(h.changes)-1]
	if len(h.changes) == 1 && first.start == 0 && first.end == len(h.old) {
		return false
	}
	// isGone looks at the line beside a change that has no context on that side.
	isGone := func(c lineChange, beside int) bool {
		if beside < 0 || beside >= len(x.lines) || len(c.lines) >= c.end-c.start {
			return true
		}
		return len(c.lines) > 0 && !slices.Contains(h.old[c.start:c.end], x.lines[beside])
	}
	return (first.start > 0 || isGone(first, fit.start-1)) && (last.end < len(h.old) || isGone(last, fit.end))
}

func (x lineIndex) provesAny(h hunk, fits []hunkFit) bool {
	return slices.ContainsFunc(fits, func(f hunkFit) bool { return x.proves(h, f) })
}

// onlyTrims reports whether the new side is just one end of the old. That it
// fits somewhere, as a lone } does, is then no sign that the hunk was applied.
func (h hunk) onlyTrims() bool {
	cut := len(h.old) - len(h.new)
	return cut > 0 && (slices.Equal(h.old[cut:], h.new) || slices.Equal(h.old[:len(h.new)], h.new))
}

func ambiguousHunk(number int, fits []hunkFit) error {
	const most = 5
	var lines []string
	for _, fit := range fits[:min(len(fits), most)] {
		lines = append(lines, strconv.Itoa(fit.start+1))
	}
	if len(fits) > most {
		lines = append(lines, "…")
	}
	return problem.New("hunk %d of the diff fits in %d places, at lines %s", number, len(fits), strings.Join(lines, ", ")).
		Hint("add lines of context, or choose one with a header such as @@ -%s +%s @@", lines[0], lines[0])
}

// misfit sets the lines that a hunk expects beside those most like them.
func (x lineIndex) misfit(h hunk, number int) *problem.Error {
	if len(h.old) == 0 {
		return problem.New("hunk %d of the diff has no context to place it by", number).
			Hint("add a line that is already there, with a space before it")
	}
	err := problem.New("hunk %d of the diff does not fit", number)
	start, found := x.likest(h.old)
	if !found {
		return err.Hint("%s", listLines("it expects:", h.old, 0)).Hint("no line of the text is like that")
	}
	there := x.lines[start:min(start+len(h.old), len(x.lines))]
	same := 0
	for same < len(there) && there[same] == h.old[same] {
		same++
	}
	err = err.Hint("%s", listLines("it expects:", h.old, same)).
		Hint("%s", listLines(fmt.Sprintf("the nearest is at line %d:", start+1), there, same))
	if slices.EqualFunc(there, h.old, func(a, b string) bool { return squeezeBlanks(a) == squeezeBlanks(b) }) {
		err = err.Hint("they differ only in white space, first at line %d", start+same+1)
	}
	return err
}

// likest returns where most of the side's lines agree with the text but for
// white space. If none does, it goes by the line most like the side's longest.
func (x lineIndex) likest(side []string) (start int, found bool) {
	const repeats = 16 // bounds the work for a side of many equal lines
	wanted, longest := map[string][]int{}, 0
	for i, line := range side {
		if key := squeezeBlanks(line); key != "" && len(wanted[key]) < repeats {
			wanted[key] = append(wanted[key], i)
		}
		if len(line) > len(side[longest]) {
			longest = i
		}
	}
	model := squeezeBlanks(side[longest])
	type score struct{ equal, shared int }
	scores := make([]score, len(x.lines))
	for at, line := range x.lines {
		line = squeezeBlanks(line)
		for _, i := range wanted[line] {
			scores[max(at-i, 0)].equal++
		}
		s := &scores[max(at-longest, 0)]
		s.shared = max(s.shared, sharedEnds(line, model))
	}
	var best score
	for at, s := range scores {
		if cmp.Or(s.equal-best.equal, s.shared-best.shared) > 0 {
			start, best = at, s
		}
	}
	return start, best != score{}
}

func squeezeBlanks(line string) string { return strings.Join(strings.Fields(line), " ") }

// sharedEnds counts the bytes that two lines share at their starts and ends.
func sharedEnds(a, b string) int {
	shortest, head, tail := min(len(a), len(b)), 0, 0
	for head < shortest && a[head] == b[head] {
		head++
	}
	for head+tail < shortest && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}

// listLines shows the lines around the one at index focus, below a title.
func listLines(title string, lines []string, focus int) problem.Text {
	const reach = 5
	shown := []string{title}
	for i, line := range lines {
		switch away := max(i-focus, focus-i); {
		case away <= reach:
			shown = append(shown, strings.TrimSuffix("  | "+problem.Shorten(line), " "))
		case away == reach+1:
			shown = append(shown, "  …")
		}
	}
	return problem.Either(strings.Join(shown, "\n"), title+" "+problem.Mask)
}
