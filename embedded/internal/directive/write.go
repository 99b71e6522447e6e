package directive

import (
	"cmp"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*Document
	rows.Editor
	text string
	// habits, sources and asWritten are shared with the writers of moved statements.
	habits  *habits
	sources *splice.Sources[*statement]
	// asWritten has each wanted block with its arrays spelled, and its items in the order that they got.
	asWritten map[*tree.Node]*tree.Node
}

// write works out the edits for want, whose scalars are all text.
func (d *Document) write(want *tree.Node) (*writer, error) {
	if err := lines.Require("the file", want, tree.Mapping); err != nil {
		return nil, err
	}
	if want.Get(argumentsKey) != nil {
		return nil, problem.UnderKey(problem.New("only a block has arguments, and this is the top of the file"), argumentsKey)
	}
	sources := &splice.Sources[*statement]{All: func(visit func(*tree.Node, *statement)) {
		d.root.walk(func(s *statement) { visit(s.node, s) })
	}}
	w := &writer{
		Document: d, Editor: rows.Editor{Text: d.layout}, text: d.layout.Text,
		habits: d.habits(), sources: sources, asWritten: map[*tree.Node]*tree.Node{},
	}
	return w, w.body(d.root, want, "", "")
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := splice.CheckValues(countStatements(want), maxStatements); err != nil {
		return nil, err
	}
	w, err := d.write(want.AsText())
	if err != nil {
		return nil, err
	}
	edits := w.Editor.Edits
	// An empty line that a backslash joins to the one above must not be taken for the last line break.
	keep := false
	if d.dialect.joinsLines {
		result, _ := splice.Apply(w.text, edits)
		keep = joinedEmptyLine().MatchString(result)
	}
	return d.layout.Restore(edits, keep), nil
}

// countStatements lets an edit past the limit fail before the time that writing it takes.
func countStatements(n *tree.Node) int {
	count := 0
	for _, child := range n.All() {
		if child.Key != argumentsKey && child.Value.Kind() != tree.List {
			count++
		}
		count += countStatements(child.Value)
	}
	return count
}

var joinedEmptyLine = lazy.Regexp(`\\\r?\n\r?\n$`)

// Normalize returns want as it reads back: every value is text, a name stands
// once, several times or not at all, and empty arguments are none. The writer
// decides what becomes an array and where a new item goes, so it is asked again.
func (d *Document) Normalize(want *tree.Node) *tree.Node {
	want = want.AsText()
	w, err := d.write(want)
	if err != nil {
		return want
	}
	return lines.CollapseAll(w.written(want))
}

func (w *writer) written(n *tree.Node) *tree.Node {
	n = cmp.Or(w.asWritten[n], n)
	var children []tree.Child
	for _, child := range n.All() {
		if child.Key != argumentsKey || child.Value.Text() != "" {
			children = append(children, child.With(w.written(child.Value)))
		}
	}
	return n.WithChildren(children)
}

// change is what happens at one old statement.
type change struct {
	// want has no value if the statement is removed.
	want          item
	before, after []item
	// above has what goes on lines of its own, somewhere between the statement and the one before it.
	above []insertion
}

// changesOf returns a change for each old statement among the slots, and a last one for what is below them all.
func changesOf(slots []*slot) []change {
	changes := make([]change, 1)
	for _, s := range slots {
		next := &changes[len(changes)-1]
		switch {
		case s.old != nil:
			next.want = s.item
			changes = append(changes, change{})
		case s.side == leads:
			next.before = append(next.before, s.item)
		case s.side == follows:
			previous := &changes[len(changes)-2]
			previous.after = append(previous.after, s.item)
		case len(next.above) > 0 && next.above[len(next.above)-1].position == s.position:
			last := &next.above[len(next.above)-1]
			last.items = append(last.items, s.item)
		default:
			next.above = append(next.above, insertion{s.position, []item{s.item}})
		}
	}
	return changes
}

// body makes the statements of a block hold want. Name is what the block is to
// be called, and outer is the indentation of the line on which it starts.
func (w *writer) body(block *statement, want *tree.Node, name, outer string) error {
	slots, err := w.plan(block, want)
	if err == nil && block == w.root {
		err = w.checkSections(slots)
	}
	if err != nil {
		return err
	}
	statements := block.body.statements
	changes := changesOf(slots)
	in := place{like: w.styleOf(block, outer), parent: name}
	if len(statements) == 0 {
		return w.fill(changes[0].before, in)
	}
	for i := 0; ; {
		for _, at := range changes[i].above {
			if err := w.insertLines(at, in); err != nil {
				return err
			}
		}
		if i == len(statements) {
			return nil
		}
		count := w.removedInLine(statements[i:], changes[i:len(statements)])
		if count > 0 {
			err = w.remove(statements[i:i+count], changes[i:i+count], in)
		} else {
			err = w.keep(statements[i], changes[i], in)
		}
		if err != nil {
			return err
		}
		i += max(count, 1)
	}
}

func (w *writer) keep(s *statement, c change, in place) error {
	if err := w.insertBefore(s, c.before, in); err != nil {
		return err
	}
	if err := w.update(s, c.want, in); err != nil {
		return c.want.locate(err)
	}
	return w.insertAfter(s, c.after, in)
}

// update makes a statement hold what is wanted, in its old place.
func (w *writer) update(s *statement, want item, in place) error {
	if want.value == s.node && want.name == s.name {
		return nil
	}
	if want.isBlock() != (s.body != nil) {
		return w.convert(s, want, in)
	}
	if err := w.updateHeader(s, want, in); err != nil || s.body == nil {
		return err
	}
	return w.body(s, want.value, want.name, in.like.indentOf(s))
}

// updateHeader changes the name and the value or arguments of a statement,
// which is to stand in the block of the place.
func (w *writer) updateHeader(s *statement, want item, in place) error {
	if w.dialect.key(want.name) == w.dialect.key(s.name) {
		want.name = s.name
	}
	value, err := valueOf(want)
	if err != nil || want.name == s.name && value == s.value && in.atRoot() == (s.parent == w.root) {
		return err
	}
	separator, raw := w.text[s.nameEnd:s.valueStart], w.text[s.valueStart:s.valueEnd]
	if value != s.value {
		wasEmpty := raw == ""
		if raw, err = w.spell(want, value, s, w.isQuoted(s)); err != nil {
			return underArguments(err, want)
		}
		raw = strings.ReplaceAll(raw, "\n", w.habits.newline)
		switch {
		case wasEmpty:
			separator = in.like.separatorFor(want)
		case raw == "" && !strings.Contains(separator, "#"):
			separator = ""
		case separator == "" && w.dialect.quoting == nil:
			separator = " "
		}
	}
	name := w.text[s.nameStart:s.nameEnd]
	if want.name != s.name {
		name = want.name
	}
	// What follows the value stays, and is checked with it: a comment may come to read as a value.
	end := s.end
	if endsLine(w.text, end) {
		end = splice.LineEnd(w.text, end)
	}
	head, tail := w.text[s.start:s.nameStart], w.text[s.valueEnd:end]
	changed := name + separator + raw
	l := line{parent: in.parent, name: want.name, value: value, isBlock: want.isBlock()}
	isNew := value != s.value
	// A # may start a comment directly after a quote, and not after a word.
	if strings.HasPrefix(tail, "#") && !w.readsAs(head+changed+tail, l, isNew) {
		changed += " "
	}
	if err := w.checkHeader(head+changed+tail, l, s); err != nil {
		return err
	}
	w.Editor.Edits = append(w.Editor.Edits, splice.Edit{Start: s.nameStart, End: s.valueEnd, Text: changed})
	if s.body != nil && w.dialect.blocks == tags && want.name != s.name {
		w.replace(s.body.closer.nameStart, s.body.closer.nameEnd, want.name)
	}
	return nil
}

// convert turns a directive into a block, or a block into a directive. The
// comments around it stay.
func (w *writer) convert(s *statement, want item, in place) error {
	if s.isPinned {
		return cannotRemove()
	}
	at := in.beside(s)
	at.inline = !s.row.OwnLines() && w.dialect.terminator != ""
	var out strings.Builder
	if err := w.renderAfresh(&out, want, at); err != nil {
		return err
	}
	if want.isBlock() && want.origin == s.node && !w.dialect.optionalBlocks && s.value != "" && want.value.Get(argumentsKey) == nil {
		return problem.New("this is a directive, and a block in its place would lose its value %s", problem.Quoted(s.value)).
			Hint(`give the block's arguments under "@", or "@": "" for none`)
	}
	text := strings.TrimPrefix(out.String(), at.indent)
	first, rest, _ := strings.Cut(text, "\n")
	switch {
	case s.row.OwnLines() && want.isBlock() && !strings.Contains(want.name+want.value.Get(argumentsKey).Text(), "\n"):
		w.replace(s.start, s.row.End, first)
		w.replace(s.row.Bottom, s.row.Bottom, rest)
	case s.row.Ends && w.dialect.blocks != braces:
		w.replace(s.start, splice.NextLine(w.text, s.row.End), text)
	default:
		w.replace(s.start, s.row.End, strings.TrimSpace(text))
	}
	return nil
}

// replace puts text, whose lines end with \n, between two offsets.
func (w *writer) replace(start, end int, text string) {
	w.Replace(rows.Span{Start: start, End: end}, text)
}

// removedInLine counts the first statements that are removed and follow one another on a line.
func (w *writer) removedInLine(statements []*statement, changes []change) int {
	count := 0
	for count < len(changes) && changes[count].want.value == nil {
		if count > 0 && splice.SkipBlanks(w.text, statements[count-1].row.End) != statements[count].start {
			break
		}
		count++
	}
	return count
}

// remove takes out statements that follow one another on a line, and puts the
// items that were to go after them in their place.
func (w *writer) remove(statements []*statement, changes []change, in place) error {
	first, last := statements[0], statements[len(statements)-1]
	if first.isPinned {
		return problem.UnderKey(cannotRemove(), first.name)
	}
	var items []item
	for _, c := range changes {
		items = append(items, c.after...)
	}
	switch {
	case first.row.Starts && last.row.Ends:
		text, err := w.renderAll(items, in.beside(first))
		w.replace(first.row.Top, last.row.Bottom, text)
		return err
	case len(items) > 0:
		text, err := w.renderInLine(items, first, in)
		w.replace(first.start, last.row.End, text)
		return err
	case first.row.Starts:
		w.replace(first.start, splice.SkipBlanks(w.text, last.row.End), "")
	default:
		w.replace(splice.BackOverBlanks(w.text, first.start), last.row.End, "")
	}
	return nil
}
