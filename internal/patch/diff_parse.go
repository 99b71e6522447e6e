package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
)

const byteOrderMark = "\uFEFF"

// hunk is one @@ section. Its lines have no line ends.
type hunk struct {
	old, new []string
	changes  []lineChange
	// start is the index that the header gives the first old line, if numbered.
	start    int
	numbered bool
	// A side is open if "\ No newline at end of file" follows its last line.
	oldOpen, newOpen bool
}

// lineChange puts lines in place of the old ones from start up to end.
type lineChange struct {
	start, end int
	lines      []string
}

// ParseDiff reads a unified diff of one file, with or without its headers.
func ParseDiff(text string) (*Diff, error) {
	p := diffParser{lines: splitLines(text).lines}
	if err := p.preamble(); err != nil {
		return nil, err
	}
	d := &Diff{}
	for p.pos < len(p.lines) {
		if !strings.HasPrefix(p.lines[p.pos], "@@") {
			return nil, p.secondFile()
		}
		h, err := p.hunk()
		if err != nil {
			return nil, err
		}
		d.hunks = append(d.hunks, h)
	}
	isEmpty := func(h hunk) bool { return len(h.old) == 0 && len(h.new) == 0 }
	if len(d.hunks) == 0 && strings.TrimSpace(strings.Join(p.lines, "")) != "" || slices.ContainsFunc(d.hunks, isEmpty) {
		return nil, problem.New("the diff has text, and no hunk with lines in it").
			Hint("start each hunk with a line that reads @@, and end each line with a line feed")
	}
	return d, nil
}

type diffParser struct {
	lines []string
	pos   int
}

func (p *diffParser) fault(cause string) *problem.Error {
	return problem.AtLine("diff", p.pos+1, problem.Plain(cause))
}

func (p *diffParser) secondFile() error {
	return p.fault("a second file starts here").Hint("a diff patches one string, so give each file an entry of its own")
}

// preamble skips to the first hunk. Anything may stand above a file's header,
// as a commit message does, but no change may be lost for want of an @@.
func (p *diffParser) preamble() error {
	stray, files := -1, 0
	for ; p.pos < len(p.lines) && !strings.HasPrefix(p.lines[p.pos], "@@"); p.pos++ {
		switch line := p.lines[p.pos]; {
		case strings.HasPrefix(line, "diff --git "):
			files++
			if files > 1 {
				return p.secondFile()
			}
			stray = -1
		case p.atFileNames():
			p.pos++
			stray = -1
		case stray < 0 && !isDiffRemark(line):
			stray = p.pos
		}
	}
	if stray < 0 {
		return nil
	}
	p.pos = stray
	return p.fault("this line is outside any hunk").Hint("start each hunk with a line that reads @@")
}

func isDiffRemark(line string) bool {
	return strings.TrimSpace(line) == "" || slices.ContainsFunc(
		[]string{"#", "diff ", "index ", "old mode ", "new mode ", "--- ", "+++ "},
		func(start string) bool { return strings.HasPrefix(line, start) })
}

func (p *diffParser) atFileNames() bool {
	return p.pos+1 < len(p.lines) && strings.HasPrefix(p.lines[p.pos], "--- ") && strings.HasPrefix(p.lines[p.pos+1], "+++ ")
}

// hunk reads up to the next header. People edit hunks and leave the counts, so
// those only settle lines that can be read in two ways.
func (p *diffParser) hunk() (hunk, error) {
	if strings.HasPrefix(p.lines[p.pos], "@@@") {
		return hunk{}, p.fault("this is the combined diff of a merge").Hint("compare with one parent")
	}
	h, oldCount, newCount := parseHunkHeader(p.lines[p.pos])
	var mark byte
	blanks := 0 // empty lines at the end, which may only set the next hunk apart
	for p.pos++; p.pos < len(p.lines); p.pos++ {
		line := p.lines[p.pos]
		if line == "-- " && len(h.old) == oldCount && len(h.new) == newCount {
			p.skipSignature()
			break
		}
		if p.atHeader(len(h.old)+1 == oldCount && len(h.new)+1 == newCount) {
			break
		}
		blanks++
		if line != "" {
			blanks = 0
		} else {
			line = " "
		}
		switch line[0] {
		case ' ', '-', '+':
			mark = line[0]
			h.add(mark, strings.TrimPrefix(line[1:], byteOrderMark))
		case '\\':
			h.oldOpen, h.newOpen = h.oldOpen || mark != '+', h.newOpen || mark != '-'
		default:
			return h, p.fault("a line of a hunk must start with a space, - or +").
				Hint("%s", problem.Either("the line reads: "+problem.Shorten(line), ""))
		}
	}
	for ; blanks > 0 && (len(h.old) != oldCount || len(h.new) != newCount); blanks-- {
		h.old, h.new = h.old[:len(h.old)-1], h.new[:len(h.new)-1]
	}
	return h, nil
}

// atHeader reports whether a hunk or a file starts here. A hunk that ends by
// turning "-- a" into "++ b" looks like a file, and only its counts tell.
func (p *diffParser) atHeader(counted bool) bool {
	if line := p.lines[p.pos]; strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "diff ") {
		return true
	}
	return !counted && p.atFileNames() && p.pos+2 < len(p.lines) && strings.HasPrefix(p.lines[p.pos+2], "@@")
}

// skipSignature passes what git format-patch puts below the last hunk.
func (p *diffParser) skipSignature() {
	for p.pos < len(p.lines) && !p.atHeader(false) {
		p.pos++
	}
}

// parseHunkHeader returns counts of -1 for a header without numbers.
func parseHunkHeader(line string) (h hunk, oldCount, newCount int) {
	oldCount, newCount = -1, -1
	fields := append(strings.Fields(line[len("@@"):]), "", "")
	if first, count, ok := parseLineRange(fields[0], "-"); ok {
		h.start, h.numbered, oldCount = first, true, count
		if count > 0 {
			h.start--
		}
		if _, count, ok := parseLineRange(fields[1], "+"); ok {
			newCount = count
		}
	}
	return h, oldCount, newCount
}

func parseLineRange(field, sign string) (first, count int, ok bool) {
	field, signed := strings.CutPrefix(field, sign)
	firstText, countText, counted := strings.Cut(field, ",")
	if !counted {
		countText = "1"
	}
	a, errFirst := strconv.ParseUint(firstText, 10, 30)
	b, errCount := strconv.ParseUint(countText, 10, 30)
	return int(a), int(b), signed && errFirst == nil && errCount == nil
}

func (h *hunk) add(mark byte, line string) {
	if mark == ' ' {
		h.old, h.new = append(h.old, line), append(h.new, line)
		return
	}
	if last := len(h.changes) - 1; last < 0 || h.changes[last].end < len(h.old) {
		h.changes = append(h.changes, lineChange{start: len(h.old), end: len(h.old)})
	}
	change := &h.changes[len(h.changes)-1]
	if mark == '-' {
		h.old = append(h.old, line)
		change.end++
	} else {
		h.new = append(h.new, line)
		change.lines = append(change.lines, line)
	}
}
