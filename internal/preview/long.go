package preview

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/internal/sequence"
)

const (
	// longLine is the most bytes of a line that are printed whole.
	longLine = 400
	// margin is how many bytes show on each side of a change in a long line.
	margin = 40
	// mostExcerpts is how many changes of one line are shown.
	mostExcerpts = 20
)

// indent lays out minified JSON, so that each change has a line of its own.
func indent(f *file) {
	isMinified := func(text string) bool { return len(text) > longLine*max(1, strings.Count(text, "\n")) }
	if !isMinified(f.before.text) && !isMinified(f.after.text) {
		return
	}
	texts := [2]string{f.before.text, f.after.text}
	for i, text := range texts {
		var out bytes.Buffer
		if text == "" {
			continue
		}
		if json.Indent(&out, []byte(strings.TrimSpace(text)), "", "  ") != nil {
			return
		}
		texts[i] = out.String() + "\n"
	}
	// If only the layout changed, the new one would hide it.
	if texts[0] != texts[1] {
		f.before.text = texts[0]
		f.after.text = texts[1]
		f.indented = true
	}
}

// excerpts cuts the long ones among the lines of one change down to what differs.
func excerpts(removed, added []string) (shownRemoved, shownAdded []string) {
	long := func(lines []string) (indexes []int) {
		for i, line := range lines {
			if len(line) > longLine {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	removed, added = slices.Clone(removed), slices.Clone(added)
	longRemoved, longAdded := long(removed), long(added)
	paired := min(len(longRemoved), len(longAdded))
	for n := range paired {
		i, j := longRemoved[n], longAdded[n]
		removed[i], added[j] = excerpt(removed[i], added[j])
	}
	for _, i := range longRemoved[paired:] {
		removed[i] = clip(removed[i], longLine)
	}
	for _, i := range longAdded[paired:] {
		added[i] = clip(added[i], longLine)
	}
	return removed, added
}

// Excerpts cuts two versions of a long line down to where they differ.
func Excerpts(before, after string) (shownBefore, shownAfter string) {
	removed, added := excerpts([]string{before}, []string{after})
	return removed[0], added[0]
}

// window is a stretch of a line, in bytes.
type window struct{ start, end int }

func excerpt(before, after string) (string, string) {
	oldWords, oldStarts := words(strings.TrimSuffix(before, "\n"))
	newWords, newStarts := words(strings.TrimSuffix(after, "\n"))
	var oldWindows, newWindows []window
	for _, d := range sequence.Diff(oldWords, newWords) {
		old := window{oldStarts[d.OldStart], oldStarts[d.OldEnd]}
		now := window{newStarts[d.NewStart], newStarts[d.NewEnd]}
		// A word can itself be long, as base64 is.
		for old.start < old.end && now.start < now.end && before[old.start] == after[now.start] {
			old.start++
			now.start++
		}
		for old.start < old.end && now.start < now.end && before[old.end-1] == after[now.end-1] {
			old.end--
			now.end--
		}
		// Changes whose margins would touch share a window, as long as that stays short.
		last := len(oldWindows) - 1
		if last >= 0 && old.start-oldWindows[last].end <= 2*margin && old.end-oldWindows[last].start <= longLine/2 {
			oldWindows[last].end = old.end
			newWindows[last].end = now.end
		} else {
			oldWindows = append(oldWindows, old)
			newWindows = append(newWindows, now)
		}
	}
	return cut(before, oldWindows), cut(after, newWindows)
}

// words cuts a line after each separator. Starts has the line's length last.
func words(line string) (words []string, starts []int) {
	starts = []int{0}
	for start := 0; start < len(line); {
		end := len(line)
		if i := strings.IndexAny(line[start:], " ,;\\"); i >= 0 {
			end = start + i + 1
		}
		words = append(words, line[start:end])
		starts = append(starts, end)
		start = end
	}
	return words, starts
}

// cut keeps the windows of a line and a margin around each.
func cut(line string, windows []window) string {
	text := strings.TrimSuffix(line, "\n")
	var out strings.Builder
	shown := 0
	for _, w := range windows[:min(len(windows), mostExcerpts)] {
		start := max(shown, runeStart(text, w.start-margin))
		end := runeStart(text, w.end+margin)
		if start > shown {
			out.WriteString("…")
		}
		out.WriteString(clip(text[start:end], longLine))
		shown = end
	}
	if shown < len(text) {
		out.WriteString("…")
	}
	if more := len(windows) - mostExcerpts; more > 0 {
		fmt.Fprintf(&out, " (changes not shown: %d)", more)
	}
	return out.String() + line[len(text):]
}

// clip keeps about most bytes from the two ends of a line.
func clip(line string, most int) string {
	if len(line) <= most+margin {
		return line
	}
	head, tail := runeStart(line, most/2), runeStart(line, len(line)-most/2)
	return fmt.Sprintf("%s…(%d bytes)…%s", line[:head], tail-head, line[tail:])
}

// runeStart returns the nearest place at or before i where text can be cut.
func runeStart(text string, i int) int {
	i = min(max(i, 0), len(text))
	for 0 < i && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
