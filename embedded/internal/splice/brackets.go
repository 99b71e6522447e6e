package splice

import "strings"

// Brackets is a collection whose items stand between brackets with commas
// among them, as in JSON, YAML's flow style and TOML's arrays. Between the
// items there is nothing but those commas, white space and comments.
type Brackets struct {
	Text string
	// Open is the offset after the opening bracket, Close that of the closing one.
	Open, Close int
	Items       []Item
	// LineComment starts a comment that runs to the end of its line.
	LineComment string
	// Gap follows a comma where the items show no habit of their own.
	Gap string
}

// Item is the span of one child, with its key if it has one.
type Item struct {
	Start, End int
	// Comma is the offset of the comma after the item, or -1.
	Comma int
}

// Slot is one child of the wanted collection.
type Slot struct {
	// Old is the index of an item that stays, or -1 for a new one.
	Old int
	// Text spells a new item. Its later lines come indented.
	Text string
	// Above holds whole comment lines and Beside a comment with the blanks before
	// it. They are written only where the item gets a line of its own.
	Above, Beside string
}

// Indent returns the indentation of the items, and whether they stand on lines
// of their own.
func (b *Brackets) Indent() (string, bool) {
	if len(b.Items) == 0 {
		return "", false
	}
	last := b.Items[len(b.Items)-1].Start
	if !StartsLine(b.Text, last) {
		return "", false
	}
	return b.Text[BackOverBlanks(b.Text, last):last], true
}

// Comments returns the comments that go with item i, as a Slot holds them.
func (b *Brackets) Comments(i int) (above, beside string) {
	end, ends := b.lineEnd(i)
	if !ends || !StartsLine(b.Text, b.Items[i].Start) {
		return "", ""
	}
	beside = strings.TrimRight(b.Text[b.after(i):end], "\r\n")
	if strings.TrimSpace(beside) == "" {
		beside = ""
	}
	return b.Text[b.top(i):LineStart(b.Text, b.Items[i].Start)], beside
}

// Edits returns the removals, insertions and changes of commas that leave the
// slots. What changes inside an item that stays is the caller's to edit, and
// those edits must come first.
func (b *Brackets) Edits(slots []Slot) []Edit {
	lastKept := -1
	for _, slot := range slots {
		lastKept = max(lastKept, slot.Old)
	}
	if lastKept < 0 {
		return b.replaceAll(slots)
	}
	var edits []Edit
	previous, first := -1, 0
	for i := 0; i <= len(slots); i++ {
		next := len(b.Items)
		if i < len(slots) {
			next = slots[i].Old
			if next < 0 {
				continue
			}
		}
		if added := slots[first:i]; len(added) > 0 || next > previous+1 {
			edits = append(edits, b.between(previous, next, added)...)
		}
		previous, first = next, i+1
	}
	return edits
}

// between edits the stretch between two items that stay. Either may be out of
// range, at an end of the collection.
func (b *Brackets) between(previous, next int, added []Slot) []Edit {
	var edits []Edit
	if next > previous+1 {
		edits = b.remove(previous+1, next-1)
	}
	if previous < 0 {
		if len(added) == 0 {
			return edits
		}
		start := b.Items[next].Start
		if StartsLine(b.Text, b.Items[0].Start) && StartsLine(b.Text, start) {
			return append(edits, b.insertLines(b.top(0), next, added, true))
		}
		return append(edits, Edit{start, start, b.join(added) + b.separator()})
	}
	item := b.Items[previous]
	// The comma after the last child follows the old last item's example.
	comma := next < len(b.Items) || b.Items[len(b.Items)-1].Comma >= 0
	if end, ends := b.lineEnd(previous); len(added) > 0 && ends && StartsLine(b.Text, item.Start) && b.endsLine(next-1) {
		if item.Comma < 0 {
			edits = append(edits, Edit{item.End, item.End, ","})
		}
		return append(edits, b.insertLines(end, previous, added, comma))
	}
	if len(added) > 0 && b.endsInComment(previous) && next == previous+1 && next < len(b.Items) && item.Comma >= 0 {
		// The comment stays beside its item, so the new ones go below it.
		if end, _ := b.lineEnd(previous); StartsLine(b.Text, b.Items[next].Start) {
			return append(edits, b.insertLines(end, next, added, true))
		}
	}
	if len(added) > 0 {
		edits = append(edits, Edit{item.End, item.End, b.separator() + b.join(added)})
	}
	if !comma && item.Comma >= 0 {
		start := item.Comma
		if isSpace(b.Text[item.End:start]) {
			start = item.End
		}
		edits = append(edits, Edit{start, item.Comma + 1, ""})
	}
	return edits
}

// remove deletes the items first to last, with their commas and their comments.
func (b *Brackets) remove(first, last int) []Edit {
	start, end := b.Items[first].Start, b.after(last)
	lineEnd, ends := b.lineEnd(last)
	starts := StartsLine(b.Text, start)
	switch {
	case starts && ends:
		// Line by line, so that blank lines and loose comments among them stay.
		var edits []Edit
		top := b.top(first)
		for i := first; i < last; i++ {
			if end, ends := b.lineEnd(i); ends && StartsLine(b.Text, b.Items[i+1].Start) {
				edits = append(edits, Edit{top, end, ""})
				top = b.top(i + 1)
			}
		}
		return append(edits, Edit{top, lineEnd, ""})
	case first > 0 && (ends || last == len(b.Items)-1):
		if before := b.after(first - 1); isSpace(b.Text[before:start]) {
			start = before
		} else if !starts {
			start = BackOverBlanks(b.Text, start)
		}
	case last+1 < len(b.Items) && isSpace(b.Text[end:b.Items[last+1].Start]):
		end = b.Items[last+1].Start
	}
	return []Edit{{start, end, ""}}
}

func (b *Brackets) replaceAll(added []Slot) []Edit {
	last := len(b.Items) - 1
	if last < 0 {
		if isSpace(b.Text[b.Open:b.Close]) && len(added) > 0 {
			return []Edit{{b.Open, b.Close, b.join(added)}}
		}
		return []Edit{{b.Open, b.Open, b.join(added)}}
	}
	if len(added) > 0 {
		if StartsLine(b.Text, b.Items[0].Start) && b.endsLine(last) {
			return append(b.remove(0, last), b.insertLines(b.top(0), 0, added, b.Items[last].Comma >= 0))
		}
		return []Edit{{b.Items[0].Start, b.Items[last].End, b.join(added)}}
	}
	edits, done := b.remove(0, last), b.Open
	for _, edit := range append(edits, Edit{Start: b.Close}) {
		if !isSpace(b.Text[done:edit.Start]) {
			return edits
		}
		done = edit.End
	}
	return []Edit{{b.Open, b.Close, ""}}
}

// insertLines gives each slot a line at pos, indented like the item model.
func (b *Brackets) insertLines(pos, model int, added []Slot, lastComma bool) Edit {
	indent, newline := Indentation(b.Text, b.Items[model].Start), Newline(b.Text, pos)
	var out strings.Builder
	for i, slot := range added {
		for line := range strings.Lines(slot.Above) {
			out.WriteString(indent + strings.TrimSpace(line) + newline)
		}
		out.WriteString(indent + slot.Text)
		if lastComma || i < len(added)-1 {
			out.WriteByte(',')
		}
		out.WriteString(slot.Beside + newline)
	}
	return Edit{pos, pos, out.String()}
}

func (b *Brackets) join(added []Slot) string {
	texts := make([]string, len(added))
	for i, slot := range added {
		texts[i] = slot.Text
	}
	return strings.Join(texts, b.separator())
}

// separator returns a comma with the space that the last two items have around theirs.
func (b *Brackets) separator() string {
	last := len(b.Items) - 1
	if indent, lines := b.Indent(); lines {
		return "," + Newline(b.Text, b.Items[last].Start) + indent
	}
	if last > 0 {
		if gap := b.Text[b.Items[last-1].End:b.Items[last].Start]; strings.TrimSpace(gap) == "," {
			return gap
		}
	}
	return "," + b.Gap
}

// after returns the offset after item i and its comma.
func (b *Brackets) after(i int) int { return max(b.Items[i].End, b.Items[i].Comma+1) }

func (b *Brackets) endsLine(i int) bool {
	_, ends := b.lineEnd(i)
	return ends
}

// endsInComment reports whether a comment, and nothing else, follows item i on its line.
func (b *Brackets) endsInComment(i int) bool {
	end, ends := b.lineEnd(i)
	return ends && !isSpace(b.Text[b.after(i):end])
}

// lineEnd returns the start of the next line, if only comments follow item i on its own.
func (b *Brackets) lineEnd(i int) (int, bool) {
	pos := SkipBlanks(b.Text, b.after(i))
	for strings.HasPrefix(b.Text[pos:], "/*") {
		length := strings.Index(b.Text[pos+2:], "*/")
		if length < 0 {
			return 0, false
		}
		pos = SkipBlanks(b.Text, pos+length+4)
	}
	if AtLineEnd(b.Text, pos) || strings.HasPrefix(b.Text[pos:], b.LineComment) {
		return NextLine(b.Text, pos), true
	}
	return 0, false
}

// top returns the start of the comment lines directly above item i, which starts its line.
func (b *Brackets) top(i int) int {
	pos := b.Open
	if i > 0 {
		pos = b.after(i - 1)
	}
	line := LineStart(b.Text, b.Items[i].Start)
	// Forwards, since only that tells a block comment's lines from other text.
	top, blank := -1, false
	for pos < line {
		pos = SkipBlanks(b.Text, pos)
		switch {
		case AtLineEnd(b.Text, pos):
			pos = NextLine(b.Text, pos)
			if top < 0 || blank {
				top = pos
			}
			blank = true
		case strings.HasPrefix(b.Text[pos:], "/*"):
			pos += strings.Index(b.Text[pos+2:], "*/") + 4
			blank = false
		default:
			pos = LineEnd(b.Text, pos)
			blank = false
		}
	}
	if top < 0 {
		return line
	}
	return top
}

func isSpace(text string) bool { return strings.TrimLeft(text, " \t\r\n") == "" }
