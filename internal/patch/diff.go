package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Diff is a unified diff of one text. It is safe for concurrent use.
type Diff struct{ hunks []hunk }

// Hunks counts the hunks.
func (d *Diff) Hunks() int { return len(d.hunks) }

// placedChange is a change whose lines count from the top of the text.
type placedChange struct {
	lineChange
	hunk int
}

// DiffResult is a text after a diff.
type DiffResult struct {
	Text string
	// Applied tells of each hunk that the text is proved to have already.
	Applied problem.List
	// Unproved tells of each hunk that the text may have already. Only a run in place has any.
	Unproved problem.List
}

// Apply returns text with the hunks that it does not have yet. All are placed
// in the text as it is given, so their order does not matter. Line ends and a
// byte order mark are the text's own, whatever the diff has.
//
// InPlace means that the text may be the result of an earlier run. A hunk that
// looks applied but cannot prove it is then passed over, and else it is an error.
func (d *Diff) Apply(text string, inPlace bool) (DiffResult, error) {
	result := DiffResult{Text: text}
	if len(d.hunks) == 0 {
		return result, nil
	}
	t := splitLines(text)
	index := indexLines(t.lines)
	var changes []placedChange
	drift := 0 // how far the text has moved from the diff's numbers
	for i, h := range d.hunks {
		at, err := index.place(h, i+1, h.start+drift, inPlace)
		if err != nil {
			return DiffResult{}, err
		}
		if h.numbered {
			drift = at.end - h.start - len(h.old)
		}
		if at.applied {
			result.note(index, h, i+1, at)
			continue
		}
		for _, c := range h.changes {
			changes = append(changes, placedChange{lineChange{at.start + c.start, at.start + c.end, c.lines}, i + 1})
		}
		if at.end == len(t.lines) && h.oldOpen != h.newOpen {
			t.open = h.newOpen
		}
	}
	slices.SortStableFunc(changes, func(a, b placedChange) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for i := 1; i < len(changes); i++ {
		if a, b := changes[i-1], changes[i]; b.start < a.end || b.end == a.start {
			return DiffResult{}, problem.New("hunks %d and %d of the diff both change line %d", min(a.hunk, b.hunk), max(a.hunk, b.hunk), b.start+1).
				Hint("make them one hunk")
		}
	}
	result.Text = t.with(changes)
	return result, nil
}

// note tells of a hunk that was passed over because its new side is at fit.
func (r *DiffResult) note(index lineIndex, h hunk, number int, fit hunkFit) {
	if len(h.changes) == 0 {
		return // A hunk of context alone only asks that those lines be there.
	}
	if index.proves(h, fit) {
		r.Applied = append(r.Applied, problem.New("hunk %d of the diff is already applied, at line %d", number, fit.start+1))
		return
	}
	r.Unproved = append(r.Unproved, problem.New("hunk %d of the diff does not fit, and has too little context to tell whether it is already applied", number).
		Hint("give it a line of context above and below each change"))
}

// lineText is a text divided into lines, which only a line feed ends, as in git.
type lineText struct {
	bom         string
	lines, ends []string
	// open means that the last line has no end.
	open bool
}

func splitLines(text string) lineText {
	rest := strings.TrimPrefix(text, byteOrderMark)
	t := lineText{bom: text[:len(text)-len(rest)]}
	end := "\n"
	for line := range strings.Lines(rest) {
		body, ended := strings.CutSuffix(line, "\n")
		t.open = !ended
		if ended {
			body = strings.TrimSuffix(body, "\r")
			end = line[len(body):]
		}
		t.lines = append(t.lines, body)
		t.ends = append(t.ends, end)
	}
	return t
}

// with returns the text after the changes, which are in order.
func (t lineText) with(changes []placedChange) string {
	var out strings.Builder
	out.WriteString(t.bom)
	done, spare := 0, 0 // spare counts the bytes of a last line end that can go
	write := func(line string, like int) {
		end := "\n"
		if len(t.ends) > 0 {
			end = t.ends[max(like, 0)]
		}
		out.WriteString(line)
		out.WriteString(end)
		spare = len(end)
		if line == "" {
			spare = 0 // An empty line is nothing but its end.
		}
	}
	keep := func(end int) {
		for ; done < end; done++ {
			write(t.lines[done], done)
		}
	}
	for _, c := range changes {
		keep(c.start)
		for i, line := range c.lines {
			write(line, min(c.start+i, c.end-1))
		}
		done = c.end
	}
	keep(len(t.lines))
	if t.open {
		return out.String()[:out.Len()-spare]
	}
	return out.String()
}
