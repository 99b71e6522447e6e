package splice

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay-krm/inlay/internal/sequence"
)

// Escape is a stretch of a string's source that differs from its value, such
// as a backslash escape or a folded line break.
type Escape struct {
	Start, End int
	// Len counts the bytes of the value that it stands for.
	Len int
	// Fragile means that the text next to it can change its meaning.
	Fragile bool
}

// Quoted is the source of a string, without its quotes, and its value.
type Quoted struct {
	Source, Value string
	// Escapes are in order. All other bytes stand for themselves.
	Escapes []Escape
}

// QuotedEnd returns the offset after the double quote that closes the string
// in which pos is, or one past the end of the text if there is none.
func QuotedEnd(text string, pos int) int {
	for ; ; pos++ {
		length := strings.IndexByte(text[pos:], '"')
		if length < 0 {
			return len(text) + 1
		}
		pos += length
		backslashes := 0
		for text[pos-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return pos + 1
		}
	}
}

// Splice returns the source for another value. What the two values share keeps
// its spelling, and encode spells the rest. With wide, a fragile escape next
// to a change is spelled anew too.
func (q Quoted) Splice(want string, encode func(string) string, wide bool) string {
	if len(q.Escapes) == 0 {
		return encode(want)
	}
	hunks := diffWords(q.Value, want)
	shared := len(q.Value)
	for _, hunk := range hunks {
		shared -= hunk.OldEnd - hunk.OldStart
	}
	if 2*shared < min(len(q.Value), len(want)) {
		return encode(want) // Another string altogether: what it shares is chance.
	}
	var out strings.Builder
	c := cursor{Quoted: q}
	done := 0
	for _, hunk := range append(hunks, sequence.Hunk{OldStart: len(q.Value), OldEnd: len(q.Value), NewStart: len(want), NewEnd: len(want)}) {
		// The stretch up to the hunk is shared, but for escapes that reach across its ends.
		last := hunk.OldStart == hunk.OldEnd && hunk.NewStart == hunk.NewEnd
		from, value := c.source, c.value
		if value <= hunk.OldStart {
			c.advance(hunk.OldStart, last || !wide, last)
			shift := hunk.NewStart - hunk.OldStart
			out.WriteString(encode(want[done : value+shift]))
			out.WriteString(q.Source[from:c.source])
			done = c.value + shift
		}
		c.pass(hunk.OldEnd, wide)
	}
	out.WriteString(encode(want[done:]))
	return out.String()
}

// cursor is one place, as an offset in both the source and the value.
type cursor struct {
	Quoted
	source, value, next int
}

// advance moves up to the value's offset end, and stops before an escape that
// reaches past it. A fragile escape that ends there is passed only if touch is
// set, and an empty one only at the end of the string.
func (c *cursor) advance(end int, touch, last bool) {
	for c.next < len(c.Escapes) {
		e := c.Escapes[c.next]
		start := c.value + e.Start - c.source
		if start > end || (start == end && !last) {
			break
		}
		if start+e.Len > end || (start+e.Len == end && e.Fragile && !touch) {
			end = start
			break
		}
		c.source, c.value = e.End, start+e.Len
		c.next++
	}
	c.source, c.value = c.source+end-c.value, end
}

// pass moves to the value's offset end, or past an escape that reaches across
// it. With wide, it also passes a fragile escape that starts there.
func (c *cursor) pass(end int, wide bool) {
	for c.next < len(c.Escapes) {
		e := c.Escapes[c.next]
		start := c.value + e.Start - c.source
		if start > end || (start == end && (!wide || !e.Fragile)) {
			break
		}
		c.source, c.value = e.End, start+e.Len
		c.next++
	}
	if end > c.value {
		c.source, c.value = c.source+end-c.value, end
	}
}

// diffWords returns the hunks between two texts in bytes: first by lines, then
// by words within the lines that differ.
func diffWords(old, want string) []sequence.Hunk {
	var hunks []sequence.Hunk
	for _, lines := range diffParts(strings.SplitAfter(old, "\n"), strings.SplitAfter(want, "\n"), sequence.Hunk{}) {
		lines = trimWords(old, want, lines)
		a, b := old[lines.OldStart:lines.OldEnd], want[lines.NewStart:lines.NewEnd]
		hunks = append(hunks, diffParts(words(a), words(b), lines)...)
	}
	return hunks
}

// trimWords narrows a hunk by the words that start and end both its sides, so
// that a small change to a very long line does not split all of it.
func trimWords(old, want string, h sequence.Hunk) sequence.Hunk {
	a, b := old[h.OldStart:h.OldEnd], want[h.NewStart:h.NewEnd]
	// An ASCII character that is no letter or digit is always a word of its own.
	standsAlone := func(c byte) bool { return c < utf8.RuneSelf && !isAlphanumeric(c) }
	same, head := 0, 0
	for ; same < min(len(a), len(b)) && a[same] == b[same]; same++ {
		if standsAlone(a[same]) {
			head = same + 1
		}
	}
	tail := 0
	for i := 1; i <= min(len(a), len(b))-same && a[len(a)-i] == b[len(b)-i]; i++ {
		if standsAlone(a[len(a)-i]) {
			tail = i
		}
	}
	return sequence.Hunk{OldStart: h.OldStart + head, OldEnd: h.OldEnd - tail, NewStart: h.NewStart + head, NewEnd: h.NewEnd - tail}
}

// diffParts is Diff with offsets in bytes, counted from the start of base.
func diffParts(old, want []string, base sequence.Hunk) []sequence.Hunk {
	hunks := sequence.Diff(old, want)
	a, b := offsets(old, base.OldStart), offsets(want, base.NewStart)
	for i, h := range hunks {
		hunks[i] = sequence.Hunk{OldStart: a[h.OldStart], OldEnd: a[h.OldEnd], NewStart: b[h.NewStart], NewEnd: b[h.NewEnd]}
	}
	return hunks
}

func offsets(parts []string, start int) []int {
	all := append(make([]int, 0, len(parts)+1), start)
	for _, part := range parts {
		start += len(part)
		all = append(all, start)
	}
	return all
}

// words splits text into runs of ASCII letters and digits, and single characters.
func words(text string) []string {
	var all []string
	for text != "" {
		size := 0
		for size < len(text) && isAlphanumeric(text[size]) {
			size++
		}
		if size == 0 {
			_, size = utf8.DecodeRuneInString(text)
		}
		all = append(all, text[:size])
		text = text[size:]
	}
	return all
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
