package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Normalize returns want as it reads back: every value is text, a name stands
// once, several times or not at all, and empty arguments are none.
func (*Document) Normalize(want *tree.Node) *tree.Node {
	return withoutEmptyArguments(lines.CollapseAll(lines.AsText(want)))
}

func withoutEmptyArguments(n *tree.Node) *tree.Node {
	var children []tree.Child
	for _, child := range n.All() {
		if child.Key != argumentsKey || child.Value.Text() != "" {
			children = append(children, child.With(withoutEmptyArguments(child.Value)))
		}
	}
	return n.WithChildren(children)
}

type writer struct {
	*Document
	text string
	// habits is shared with the writers of moved statements.
	habits *habits
	edits  []splice.Edit
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	want = lines.AsText(want)
	if err := lines.Require("the file", want, tree.Mapping); err != nil {
		return nil, err
	}
	if want.Get(argumentsKey) != nil {
		return nil, problem.UnderKey(problem.New("only a block has arguments, and this is the top of the file"), argumentsKey)
	}
	w := writer{Document: d, text: d.normalized.Text, habits: d.habits()}
	if err := w.body(d.root, want, ""); err != nil {
		return nil, err
	}
	// An empty line that a backslash joins to the one above must not be taken for the last line break.
	keep := false
	if d.dialect == Apache {
		result, _ := splice.Apply(w.text, w.edits)
		keep = joinedEmptyLine().MatchString(result)
	}
	return d.normalized.Restore(w.edits, keep), nil
}

var joinedEmptyLine = lazy.Regexp(`\\\r?\n\r?\n$`)

// item is one statement that is wanted.
type item struct {
	name  string
	value *tree.Node
	// origin is the node that first stood in its place.
	origin *tree.Node
	// index is its place in the name's list, or -1 if the name holds no list.
	index int
}

// newItem returns item i of a name, for which child stands.
func newItem(name tree.Child, i int, child tree.Child) item {
	if name.Value.Kind() != tree.List {
		i = -1
	}
	return item{name: name.Key, value: child.Value, origin: child.Origin(), index: i}
}

// itemsOf returns the statements that a name of a mapping stands for.
func itemsOf(name tree.Child) []item {
	var items []item
	for i, value := range lines.Items(name.Value) {
		items = append(items, newItem(name, i, tree.Child{Value: value}))
	}
	return items
}

func (it item) isBlock() bool { return it.value.Kind() == tree.Mapping }

// locate puts the item's name and index in front of the path of err, which may be nil.
func (it item) locate(err error) error {
	if err == nil {
		return nil
	}
	if it.index >= 0 {
		err = problem.UnderIndex(err, it.index)
	}
	return problem.UnderKey(err, it.name)
}

// change is what happens at one old statement.
type change struct {
	// want has no value if the statement is removed.
	want          item
	before, after []item
	// endsName means that the items after it are the last of their name.
	endsName bool
}

// plan works out a change for each statement of a block, and the items of new names.
func (w *writer) plan(block *statement, want *tree.Node) (changes []change, added []item, err error) {
	changes = make([]change, len(block.body.statements))
	for i, s := range block.body.statements {
		if s.name == argumentsKey {
			changes[i].want = item{name: s.name, value: s.node}
		}
	}
	if err := checkKeys(want); err != nil {
		return nil, nil, err
	}
	for _, pair := range splice.Align(block.node, want) {
		name := pair.Child
		switch {
		case name.Key == argumentsKey:
		case pair.Old < 0:
			added = append(added, itemsOf(name)...)
		default:
			pairs, err := lines.AlignItems(block.node.Child(pair.Old).Value, name)
			if err != nil {
				return nil, nil, problem.UnderKey(err, name.Key)
			}
			planName(changes, block.body.members[name.Key], name, pairs)
		}
	}
	return changes, added, w.checkNewNames(block, want, added)
}

// planName places the items of one name. A new item takes the place of a
// removed one, or else goes directly after the item before it.
func planName(changes []change, members []int, name tree.Child, pairs []splice.Pair) {
	var waiting []item
	next := 0 // The first old item that is neither kept nor passed.
	for i, pair := range pairs {
		it := newItem(name, i, pair.Child)
		if pair.Old < 0 {
			waiting = append(waiting, it)
			continue
		}
		switch {
		case next < pair.Old:
			changes[members[next]].after = waiting
		case next > 0:
			changes[members[next-1]].after = waiting
		default:
			changes[members[0]].before = waiting
		}
		changes[members[pair.Old]].want = it
		waiting = nil
		next = pair.Old + 1
	}
	last := &changes[members[len(members)-1]]
	last.after = waiting
	last.endsName = next == len(members)
}

// body makes the statements of a block hold want. Outer is the indentation of
// the line on which the block starts.
func (w *writer) body(block *statement, want *tree.Node, outer string) error {
	changes, added, err := w.plan(block, want)
	if err != nil {
		return err
	}
	statements := block.body.statements
	in := w.layoutOf(block, outer)
	// What is added for good must not land in a conditional, and goes below it.
	var below []insertion
	for i, s := range statements {
		if pos := w.belowConditional(s, block); changes[i].endsName && pos > 0 {
			below = append(below, insertion{pos, s, changes[i].after})
			changes[i].after = nil
		}
	}
	if pos := w.placeForNewNames(block); pos > 0 {
		below = append(below, insertion{pos, statements[len(statements)-1], added})
	} else if last := len(changes) - 1; last >= 0 {
		changes[last].after = append(changes[last].after, added...)
	} else {
		return w.fill(added, in)
	}
	for i := 0; i < len(statements); {
		count := w.removedInLine(statements[i:], changes[i:])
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
	for _, at := range below {
		if err := w.insertBelow(at, in); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) keep(s *statement, c change, in *layout) error {
	if err := w.insertBefore(s, c.before, in); err != nil {
		return err
	}
	if err := w.update(s, c.want, in); err != nil {
		return c.want.locate(err)
	}
	return w.insertAfter(s, c.after, in)
}

// update makes a statement hold what is wanted, in its old place.
func (w *writer) update(s *statement, want item, in *layout) error {
	if want.value == s.node {
		return nil
	}
	if want.isBlock() != (s.body != nil) {
		return w.convert(s, want, in)
	}
	if err := w.updateHeader(s, want, in, in.isRoot); err != nil || s.body == nil {
		return err
	}
	return w.body(s, want.value, in.indentOf(s))
}

// updateHeader changes the name and the value or arguments of a statement,
// which is to stand at the root or not.
func (w *writer) updateHeader(s *statement, want item, in *layout, atRoot bool) error {
	value, err := valueOf(want)
	if err != nil || want.name == s.name && value == s.value && atRoot == in.isRoot {
		return err
	}
	separator, raw := w.text[s.nameEnd:s.valueStart], w.text[s.valueStart:s.valueEnd]
	if value != s.value {
		wasEmpty := raw == ""
		if raw, err = w.spell(want, value, s, strings.HasPrefix(raw, "'")); err != nil {
			return underArguments(err, want)
		}
		raw = strings.ReplaceAll(raw, "\n", w.habits.newline)
		switch {
		case wasEmpty:
			separator = in.separatorFor(want)
		case raw == "" && !strings.Contains(separator, "#"):
			separator = ""
		case separator == "" && w.dialect != PostgreSQL:
			separator = " "
		}
	}
	name := w.text[s.nameStart:s.nameEnd]
	if want.name != s.name {
		name = want.name
	}
	changed := name + separator + raw
	// Fluentd takes a # for a comment directly after a quote, and not after a word.
	if w.dialect == Fluentd && value != s.value && w.text[s.valueEnd] == '#' {
		changed += " "
	}
	// What follows the value stays, and is checked with it: a comment may come to read as a value.
	end := s.end
	if endsLine(w.text, end) {
		end = splice.LineEnd(w.text, end)
	}
	spelled := w.text[s.start:s.nameStart] + changed + w.text[s.valueEnd:end]
	if !w.readsAs(spelled, want, value, atRoot, value != s.value) {
		return w.refusal(want, value, atRoot)
	}
	w.edits = append(w.edits, splice.Edit{Start: s.nameStart, End: s.valueEnd, Text: changed})
	if s.body != nil && w.dialect.blocks == tags && want.name != s.name {
		w.edits = append(w.edits, splice.Edit{Start: s.body.closer.nameStart, End: s.body.closer.nameEnd, Text: want.name})
	}
	return nil
}

// convert turns a directive into a block, or a block into a directive. The
// comments around it stay.
func (w *writer) convert(s *statement, want item, in *layout) error {
	if s.entangled {
		return entangled()
	}
	at := in.placeAt(s)
	at.inline = !s.ownsLines() && w.dialect.terminator != ""
	var out strings.Builder
	if err := w.renderAfresh(&out, want, at); err != nil {
		return err
	}
	if want.isBlock() && want.origin == s.node && w.dialect != Corefile && s.value != "" && want.value.Get(argumentsKey) == nil {
		return problem.New("this is a directive, and a block in its place would lose its value %s", problem.Quoted(s.value)).
			Hint(`give the block's arguments under "@", or "@": "" for none`)
	}
	text := strings.TrimPrefix(out.String(), at.indent)
	first, rest, _ := strings.Cut(text, "\n")
	switch {
	case s.ownsLines() && want.isBlock() && !strings.Contains(want.name+want.value.Get(argumentsKey).Text(), "\n"):
		w.replace(s.start, s.stop, first)
		w.replace(s.bottom, s.bottom, rest)
	case s.endsLine && w.dialect.blocks != braces:
		w.replace(s.start, splice.NextLine(w.text, s.stop), text)
	default:
		w.replace(s.start, s.stop, strings.TrimSpace(text))
	}
	return nil
}

// replace puts text, whose lines end with \n, between two offsets.
func (w *writer) replace(start, end int, text string) {
	newline := splice.BreakBefore(w.text, splice.BackOverBlanks(w.text, start))
	if newline == "" {
		newline = w.habits.newline
	}
	w.edits = append(w.edits, splice.Edit{Start: start, End: end, Text: strings.ReplaceAll(text, "\n", newline)})
}

// removedInLine counts the first statements that are removed and follow one another on a line.
func (w *writer) removedInLine(statements []*statement, changes []change) int {
	count := 0
	for count < len(changes) && changes[count].want.value == nil {
		if count > 0 && splice.SkipBlanks(w.text, statements[count-1].stop) != statements[count].start {
			break
		}
		count++
	}
	return count
}

// remove takes out statements that follow one another on a line, and puts the
// items that were to go after them in their place.
func (w *writer) remove(statements []*statement, changes []change, in *layout) error {
	first, last := statements[0], statements[len(statements)-1]
	if first.entangled {
		return problem.UnderKey(entangled(), first.name)
	}
	var items []item
	for _, c := range changes {
		items = append(items, c.after...)
	}
	switch {
	case first.startsLine && last.endsLine:
		text, err := w.renderAll(items, in.placeAt(first))
		w.replace(first.top, last.bottom, text)
		return err
	case len(items) > 0:
		text, err := w.renderInLine(items, first, in)
		w.replace(first.start, last.stop, text)
		return err
	case first.startsLine:
		w.replace(first.start, splice.SkipBlanks(w.text, last.stop), "")
	default:
		w.replace(splice.BackOverBlanks(w.text, first.start), last.stop, "")
	}
	return nil
}
