package splice

import "strings"

// BOM is the byte order mark that some editors put at the start of a file.
const BOM = "\uFEFF"

// LineStart returns the offset of the line that holds pos.
func LineStart(text string, pos int) int {
	for pos > 0 && text[pos-1] != '\n' && text[pos-1] != '\r' {
		pos--
	}
	return pos
}

// LineEnd returns the offset of the first line break at or after pos.
func LineEnd(text string, pos int) int {
	for pos < len(text) && text[pos] != '\n' && text[pos] != '\r' {
		pos++
	}
	return pos
}

// NextLine returns the offset of the line after the one that holds pos.
func NextLine(text string, pos int) int {
	pos = LineEnd(text, pos)
	if strings.HasPrefix(text[pos:], "\r\n") {
		return pos + 2
	}
	return min(pos+1, len(text))
}

// PreviousLine returns the offset of the line before the one that starts at
// start, which must not be the first.
func PreviousLine(text string, start int) int {
	return LineStart(text, start-len(BreakBefore(text, start)))
}

// BreakBefore returns the line break that ends at pos, if there is one.
func BreakBefore(text string, pos int) string {
	for _, lineBreak := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(text[:pos], lineBreak) {
			return lineBreak
		}
	}
	return ""
}

// Newline returns the line break for new lines at pos: the nearest before it,
// else the nearest after it.
func Newline(text string, pos int) string {
	if start := LineStart(text, pos); start > 0 {
		if text[start-1] == '\r' && strings.HasPrefix(text[start:], "\n") {
			return "\r\n"
		}
		return BreakBefore(text, start)
	}
	if end := LineEnd(text, pos); end < len(text) {
		return text[end:NextLine(text, end)]
	}
	return "\n"
}

// LineNumber returns the line that holds pos, counting from 1.
func LineNumber(text string, pos int) int { return 1 + strings.Count(text[:pos], "\n") }

// SkipBlanks returns the first offset from pos on that is no space or tab.
func SkipBlanks(text string, pos int) int {
	for pos < len(text) && (text[pos] == ' ' || text[pos] == '\t') {
		pos++
	}
	return pos
}

// BackOverBlanks returns the start of the spaces and tabs that end at pos.
func BackOverBlanks(text string, pos int) int {
	for pos > 0 && (text[pos-1] == ' ' || text[pos-1] == '\t') {
		pos--
	}
	return pos
}

// StartsLine reports whether only indentation comes before pos on its line.
func StartsLine(text string, pos int) bool {
	pos = BackOverBlanks(text, pos)
	return pos == 0 || text[pos-1] == '\n' || text[pos-1] == '\r'
}

// AtLineEnd reports whether pos is at a line break or the end of the text.
func AtLineEnd(text string, pos int) bool {
	return pos == len(text) || text[pos] == '\n' || text[pos] == '\r'
}

// Indentation returns the spaces and tabs that start the line that holds pos.
func Indentation(text string, pos int) string {
	start := LineStart(text, pos)
	return text[start:SkipBlanks(text, start)]
}

// Unterminate turns edits of text+newline into edits of text, which has no
// last line break, such that the result has none either. It lets a writer
// assume that every line ends. With keep, the result's last line break stays.
// The edits must be sorted.
func Unterminate(text, newline string, edits []Edit, keep bool) []Edit {
	whole := text + newline
	start, tail := len(whole), ""
	// The edits at the end become one, which reaches back to a line break.
	for {
		if last := len(edits) - 1; last >= 0 && edits[last].End >= start {
			start = edits[last].Start
			tail = edits[last].Text + tail
			edits = edits[:last]
		} else if start > 0 && (tail == "" || start > len(text)) {
			lineBreak := BreakBefore(whole, start)
			if lineBreak == "" {
				break
			}
			start, tail = start-len(lineBreak), lineBreak+tail
		} else {
			break
		}
	}
	if !keep {
		tail = strings.TrimSuffix(tail, BreakBefore(tail, len(tail)))
	}
	return append(edits, Edit{min(start, len(text)), len(text), tail})
}
