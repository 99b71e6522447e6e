package rows

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Editor collects the edits of a text. All new text has \n for a line break.
type Editor struct {
	*Text
	Edits []splice.Edit
}

// Entry is an entry to be written.
type Entry struct {
	// Text starts without indentation. Its later lines come indented.
	Text string
	// Before and After hold the comments that travel with a moved entry, from the
	// start of its first line to the end of its last. They are written only where
	// the entry gets lines of its own.
	Before, After string
	// Spaced asks for a blank line between the entry and its neighbour.
	Spaced bool
}

// Lines returns the entry as whole lines.
func (e Entry) Lines(indent string) string {
	if e.Before != "" {
		indent = e.Before
	}
	return indent + e.Text + e.After + "\n"
}

func (e Entry) gap() string {
	if e.Spaced {
		return "\n"
	}
	return ""
}

// Join returns entries as the lines of a body.
func Join(entries []Entry, indent string) string {
	var out strings.Builder
	for i, entry := range entries {
		if i > 0 {
			out.WriteString(entry.gap())
		}
		out.WriteString(entry.Lines(indent))
	}
	return out.String()
}

// Replace puts text in the place of a span.
func (e *Editor) Replace(span Span, text string) {
	e.Edits = append(e.Edits, splice.Edit{Start: span.Start, End: span.End, Text: e.WithLineEnds(text, span.Start)})
}

// Add puts text at an offset, after what was added there before.
func (e *Editor) Add(pos int, text string) { e.Replace(Span{pos, pos}, text) }

// AddAfter makes an entry the next neighbour of a row.
func (e *Editor) AddAfter(row Row, entry Entry) {
	switch {
	case row.Wraps && row.Ends:
		e.Add(row.Bottom, entry.gap()+entry.Lines(row.Indent))
	case row.Wraps:
		e.Add(row.End, "\n"+row.Indent+entry.Text)
	default:
		e.Add(row.End, row.Indent+entry.Text)
	}
}

func (e *Editor) addBefore(row Row, entry Entry) {
	switch {
	case row.Starts:
		e.Add(row.Top, entry.Lines(row.Indent)+entry.gap())
	case row.Wraps:
		e.Add(row.Start, entry.Text+"\n"+row.Indent)
	default:
		e.Add(row.Start-len(row.Indent), row.Indent+entry.Text)
	}
}

// Remove takes out an entry, with the lines that it owns or the blanks before it.
func (e *Editor) Remove(row Row) {
	switch {
	case row.OwnLines():
		e.Replace(Span{row.Top, row.Bottom}, "")
	case row.Wraps:
		e.Replace(row.Span, "")
	default:
		e.Replace(Span{row.Start - len(row.Indent), row.End}, "")
	}
}

// Repeated is a name that may stand several times in a body.
type Repeated struct {
	// Value is what the name holds, and Members are the indexes of its rows.
	Value   *tree.Node
	Members []int
	// Edit makes the entry in a row hold want.
	Edit func(row int, want *tree.Node) error
	// Render spells a new entry that will be a neighbour of a row.
	Render func(row int, want *tree.Node) (Entry, error)
}

// EditRepeated makes a name hold want, which is a list or one value. It returns
// the rows that are to go, and leaves their removal to the caller. It calls rows
// only if it adds an entry.
func (e *Editor) EditRepeated(name Repeated, want tree.Child, rows func() []Row) (gone []int, err error) {
	pairs, err := lines.AlignItems(name.Value, want)
	if err != nil {
		return nil, err
	}
	previous := -1
	for i, pair := range pairs {
		if pair.Old >= 0 {
			previous = name.Members[pair.Old]
			err = name.Edit(previous, pair.Child.Value)
		} else {
			err = e.addItem(name, previous, pair.Child.Value, rows())
		}
		if err != nil {
			return nil, UnderItem(err, want.Value, i)
		}
	}
	for i, kept := range splice.Kept(pairs, len(name.Members)) {
		if !kept {
			gone = append(gone, name.Members[i])
		}
	}
	return gone, nil
}

// addItem puts an entry after the row previous, or first among its name if that is -1.
func (e *Editor) addItem(name Repeated, previous int, want *tree.Node, rows []Row) error {
	neighbour := previous
	if previous < 0 {
		neighbour = name.Members[0]
	}
	entry, err := name.Render(neighbour, want)
	if err != nil {
		return err
	}
	// The last of a name shows best whether blank lines part its entries.
	entry.Spaced = rows[name.Members[len(name.Members)-1]].Spaced
	if previous < 0 {
		e.addBefore(rows[neighbour], entry)
	} else {
		e.AddAfter(rows[neighbour], entry)
	}
	return nil
}

// UnderItem puts an index in front of the path of err, if a name's value is a list.
func UnderItem(err error, value *tree.Node, index int) error {
	if value.Kind() == tree.List {
		return problem.UnderIndex(err, index)
	}
	return err
}

// Moved returns the entry in a row with the editor's edits made, which must all
// lie within it. It is indented anew if its text allows that, and a copy leaves
// the comments around it behind.
func (e *Editor) Moved(row Row, value *tree.Node, indent string, rigid bool) Entry {
	entry := Entry{Text: e.Edited(row.Span)}
	if !row.Starts {
		return entry
	}
	if !rigid {
		entry.Text = Reindent(entry.Text, row.Indent, indent)
	}
	if row.Ends && !value.IsCopy() {
		before := "\n" + WithLineFeeds(e.Source(Span{row.Top, row.Start}))
		after := strings.TrimSuffix(WithLineFeeds(e.Source(Span{row.End, row.Bottom})), "\n")
		entry.Before = reindentLines(before, row.Indent, indent, true)[1:]
		entry.After = Reindent(after, row.Indent, indent)
	}
	return entry
}

// Edited returns a span's text with the editor's edits made, which must all lie within it.
func (e *Editor) Edited(span Span) string {
	edits := make([]splice.Edit, len(e.Edits))
	for i, edit := range e.Edits {
		edits[i] = splice.Edit{Start: edit.Start - span.Start, End: edit.End - span.Start, Text: edit.Text}
	}
	text, _ := splice.Apply(e.Source(span), edits) // An overlap shows when the result is read again.
	return WithLineFeeds(text)
}

// WithLineFeeds returns text with \n for each line break.
func WithLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Reindent changes the indentation of all lines of text but the first.
func Reindent(text, from, to string) string { return reindentLines(text, from, to, false) }

// reindentLines leaves an empty line empty, unless it is the last and goesOn is set.
func reindentLines(text, from, to string, goesOn bool) string {
	parts := strings.Split(text, "\n")
	for i := 1; i < len(parts); i++ {
		rest, indented := strings.CutPrefix(parts[i], from)
		if indented && (parts[i] != "" || goesOn && i == len(parts)-1) {
			parts[i] = to + rest
		}
	}
	return strings.Join(parts, "\n")
}
