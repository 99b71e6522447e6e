package preview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// file is one pair of texts in the diff.
type file struct {
	// path leads to the string, and is empty for the resource.
	path          selector.Path
	before, after side
	// note is printed in place of the texts.
	note string
	// indented means that the texts are laid out for reading, and stored otherwise.
	indented bool
}

type side struct {
	name, text string
	absent     bool
}

const contextLines = 3

// The terminal's codes for each kind of line.
const (
	plain = ""
	bold  = "\x1b[1m"
	red   = "\x1b[31m"
	green = "\x1b[32m"
	cyan  = "\x1b[36m"
	reset = "\x1b[0m"
)

type printer struct {
	strings.Builder
	color bool
}

// TextDiff returns the diff of two versions of a file. It masks nothing.
func TextDiff(name, before, after string, options Options) string {
	out := printer{color: options.Color}
	out.file(file{before: side{name: name, text: before}, after: side{name: name, text: after}})
	return out.String()
}

func (p *printer) line(style, text string) {
	text = problem.Printable(text)
	if p.color && style != plain {
		text = style + text + reset
	}
	p.WriteString(text + "\n")
}

func (p *printer) file(f file) {
	if f.note == "" && f.before.text == f.after.text && f.before.absent == f.after.absent {
		return
	}
	header := func(s side) string {
		switch {
		case s.absent:
			return "/dev/null"
		case f.indented:
			return s.name + " (indented)"
		}
		return s.name
	}
	p.line(bold, "--- "+header(f.before))
	p.line(bold, "+++ "+header(f.after))
	if f.note != "" {
		p.line(plain, f.note)
		return
	}
	p.hunks(changedPart(f.before.text, f.after.text))
}

// hunks prints the changes between two texts. Skipped counts the lines above both.
func (p *printer) hunks(oldText, newText string, skipped int) {
	before, after := slices.Collect(strings.Lines(oldText)), slices.Collect(strings.Lines(newText))
	for all := sequence.Diff(before, after); len(all) > 0; {
		n := 1
		for n < len(all) && all[n].OldStart-all[n-1].OldEnd <= 2*contextLines {
			n++
		}
		p.hunk(before, after, all[:n], skipped)
		all = all[n:]
	}
}

// changedPart cuts off the lines at both ends that are too far from any change
// to show, and counts those at the start. Most changes are small, and most texts long.
func changedPart(before, after string) (oldPart, newPart string, skipped int) {
	const stride = 64
	most := min(len(before), len(after))
	head := 0
	for head+stride <= most && before[head:head+stride] == after[head:head+stride] {
		head += stride
	}
	// A change may be placed as late as the texts agree, so the tail starts after that point.
	agreed := head
	for agreed < most && before[agreed] == after[agreed] {
		agreed++
	}
	tail := 0
	for agreed+tail+stride <= most && strings.HasSuffix(before[:len(before)-tail], after[len(after)-tail-stride:len(after)-tail]) {
		tail += stride
	}
	for range contextLines + 1 {
		head = max(0, strings.LastIndexByte(before[:head], '\n'))
		_, rest, _ := strings.Cut(before[len(before)-tail:], "\n")
		tail = len(rest)
	}
	if head > 0 {
		head++ // Past the line break.
	}
	return before[head : len(before)-tail], after[head : len(after)-tail], strings.Count(before[:head], "\n")
}

// hunk prints changes that are near each other.
func (p *printer) hunk(before, after []string, changes []sequence.Hunk, skipped int) {
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(contextLines, first.OldStart), min(contextLines, len(before)-last.OldEnd)
	oldSpan := span(skipped+first.OldStart-above, skipped+last.OldEnd+below)
	newSpan := span(skipped+first.NewStart-above, skipped+last.NewEnd+below)
	p.line(cyan, "@@ -"+oldSpan+" +"+newSpan+" @@")
	next := first.OldStart - above
	for _, d := range changes {
		p.lines(plain, " ", before[next:d.OldStart])
		removed, added := excerpts(before[d.OldStart:d.OldEnd], after[d.NewStart:d.NewEnd])
		p.lines(red, "-", removed)
		p.lines(green, "+", added)
		next = d.OldEnd
	}
	p.lines(plain, " ", before[next:next+below])
}

func (p *printer) lines(style, mark string, lines []string) {
	for _, line := range lines {
		text, ended := strings.CutSuffix(line, "\n")
		if style == plain && len(text) > longLine {
			text = clip(text, 2*margin)
		}
		p.line(style, mark+text)
		if !ended {
			p.line(plain, `\ No newline at end of file`)
		}
	}
}

func span(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}
