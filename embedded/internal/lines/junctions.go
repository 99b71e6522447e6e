package lines

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
)

// keepApart returns the sorted edits with the insertions that stop a character
// from changing its meaning in a new place. A U+FEFF that comes to start the text
// would be read as a byte order mark, so it gets a real one before it. An LF that
// comes to follow a lone CR would make one line break of two, so it becomes CRLF.
func (p NormalizedText) keepApart(edits []splice.Edit) []splice.Edit {
	all := make([]splice.Edit, 0, len(edits))
	previous := "" // the last piece of the result so far
	place := func(pos int, piece string) {
		switch {
		case piece == "":
			return
		case previous == "" && p.bom == 0 && strings.HasPrefix(piece, splice.BOM):
			all = append(all, splice.Edit{Start: pos, End: pos, Text: splice.BOM})
		case strings.HasSuffix(previous, "\r") && piece[0] == '\n':
			all = append(all, splice.Edit{Start: pos, End: pos, Text: "\r"})
		}
		previous = piece
	}
	done := 0
	for _, edit := range edits {
		place(done, p.Text[done:max(done, edit.Start)])
		place(edit.Start, edit.Text)
		all = append(all, edit)
		done = edit.End
	}
	place(done, p.Text[done:])
	return all
}
