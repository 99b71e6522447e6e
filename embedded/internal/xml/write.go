package xml

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

type writer struct {
	*survey
	rows.Editor
}

// parts are the three things that an element's value can hold.
type parts struct {
	attributes []tree.Child
	// text is nil if there is none, and plain is how it reads without elements beside it.
	text     *tree.Node
	plain    string
	elements []tree.Child
}

// partsOf checks an element's value and divides it. A name with an empty list is left out.
func (d *Document) partsOf(value *tree.Node) (parts, error) {
	var p parts
	if value.Kind() != tree.Mapping {
		if value.Text() != "" {
			p.text = value
			p.plain = value.Text()
		}
		return p, checkText("an XML element", value)
	}
	if err := lines.Require("an XML element", value, tree.Mapping); err != nil {
		return p, err
	}
	seen := make(map[string]bool, value.Len())
	for _, child := range value.All() {
		var err error
		switch {
		case seen[child.Key]:
			return p, problem.RepeatedKey(value, child.Key)
		case child.Key == textKey:
			err = checkText("the text of an XML element", child.Value)
			if child.Value.Text() != "" {
				p.text = child.Value
				p.plain = d.plainText(child.Value)
			}
		case !isElementKey(child.Key):
			err = checkText("an XML attribute", child.Value)
			p.attributes = append(p.attributes, child)
		case child.Value.Kind() != tree.List || child.Value.Len() > 0:
			p.elements = append(p.elements, child)
		}
		if err != nil {
			return p, problem.UnderKey(err, child.Key)
		}
		seen[child.Key] = true
	}
	return p, nil
}

func checkText(place string, value *tree.Node) error {
	if err := lines.Require(place, value, tree.String); err != nil {
		return err
	}
	return checkCharacters(value.Text())
}

func mixedText() error {
	return problem.New("text that is mixed with elements cannot be edited").Hint("use type: diff or replace")
}

// Edits returns what makes the document hold want.
func (d *Document) Edits(want *tree.Node) ([]splice.Edit, error) {
	if err := splice.CheckGain(d.Root(), want, maxValues); err != nil {
		return nil, err
	}
	want = want.AsText()
	if err := lines.Require("an XML document", want, tree.Mapping); err != nil {
		return nil, err
	}
	if want.Len() != 1 {
		return nil, rootCount(want.Len())
	}
	root := want.Child(0)
	items := lines.Items(root.Value)
	if len(items) != 1 {
		return nil, rootCount(len(items))
	}
	w := newSurvey(d).writer()
	if err := w.rootElement(root.Key, items[0]); err != nil {
		return nil, problem.UnderKey(err, root.Key)
	}
	return d.text.Restore(w.Edits, false), checkPrefixes(d.root, want)
}

func rootCount(count int) error {
	return problem.New("an XML document has one root element, and this would have %d", count).
		Hint("a selector starts with the root element's name")
}

func (w *writer) rootElement(name string, want *tree.Node) error {
	if len(w.top.children) == 0 {
		entry, err := w.render(name, want, w.habits)
		w.Add(len(w.text.Text), entry.Text+"\n")
		return err
	}
	old := w.top.children[0]
	if old.name == name {
		return w.element(old, want)
	}
	entry, err := w.render(name, want, w.styleBeside(old))
	w.Replace(old.span, entry.Text)
	return err
}

// element makes an element hold want.
func (w *writer) element(e *element, want *tree.Node) error {
	if tree.Equal(e.value, want) {
		return nil
	}
	p, err := w.partsOf(want)
	if err != nil {
		return err
	}
	if err := w.attributes(e, p.attributes); err != nil {
		return err
	}
	switch {
	case e.isMixed():
		if e.text.Text() != p.text.Text() || len(p.elements) == 0 && p.plain != w.textOf(e) {
			return mixedText()
		}
		return w.children(e, p.elements)
	case p.text != nil && len(p.elements) > 0:
		return newMixedText()
	case len(e.children) > 0 && len(p.elements) > 0:
		return w.children(e, p.elements)
	case len(e.children) > 0 && p.text == nil && w.staysLayout(e):
		return w.children(e, nil)
	case len(e.children) > 0:
		comments := w.looseComments(e)
		w.Replace(e.content, comments+w.encoderFor(0, p.text).content(p.plain, comments != ""))
	case len(p.elements) > 0:
		return w.firstChildren(e, p.elements)
	case e.text.Text() != p.plain:
		w.setText(e, p.plain, w.encoderFor(0, e.text, p.text))
	}
	return nil
}

func newMixedText() error {
	return problem.New("an XML element cannot get both text and elements").Hint("remove the one to add the other, or use type: diff")
}

// staysLayout reports whether what surrounds an element's children reads as no text without them.
func (w *writer) staysLayout(e *element) bool {
	breaksLine := func(r run) bool { return w.Multiline(r.span) }
	return w.onlyWhiteSpace(e) && (e.commented() || slices.ContainsFunc(e.runs, breaksLine))
}

// looseComments returns the comments in an element that none of its children owns.
func (w *writer) looseComments(e *element) string {
	var loose strings.Builder
	placed := w.rowsOf(e)
	for _, comment := range e.comments {
		for len(placed) > 0 && placed[0].Bottom <= comment.Start {
			placed = placed[1:]
		}
		if len(placed) == 0 || !placed[0].OwnLines() || comment.Start < placed[0].Top {
			loose.WriteString(w.Source(comment))
		}
	}
	return rows.WithLineFeeds(loose.String())
}

// setText changes the text of an element that has no children. Comments and
// CDATA divide it into runs. Those at either end stay if the new text has them
// there too, and the first with more than white space takes the rest.
func (w *writer) setText(e *element, text string, enc encoder) {
	target := slices.IndexFunc(e.runs, func(r run) bool { return !isBlank(w.Source(r.span)) })
	if target < 0 || isBlank(text) && !e.runs[target].cdata {
		w.removeRuns(e.runs)
		w.appendContent(e, enc.content(text, e.commented()))
		return
	}
	first := 0
	for ; first < target && strings.HasPrefix(text, w.valueOf(e.runs[first])); first++ {
		text = text[len(w.valueOf(e.runs[first])):]
	}
	last := len(e.runs) - 1
	for ; last > target && w.canEnd(text, e.runs[last]); last-- {
		text = strings.TrimSuffix(text, w.valueOf(e.runs[last]))
	}
	w.removeRuns(e.runs[first:target])
	w.removeRuns(e.runs[target+1 : last+1])
	if r := e.runs[target]; r.cdata {
		w.Replace(r.span, enc.cdata(text))
	} else {
		w.Replace(r.span, enc.respell(w.Source(r.span), text))
	}
}

// canEnd reports whether a run can stay as the end of text. One that starts
// like the end of CDATA cannot, since it might complete a ]]> in plain text.
func (w *writer) canEnd(text string, r run) bool {
	return strings.HasSuffix(text, w.valueOf(r)) && !strings.ContainsAny(w.Source(r.span)[:1], "]>")
}

func (w *writer) removeRuns(runs []run) {
	for _, r := range runs {
		w.Replace(r.span, "")
	}
}

// appendContent puts text before the end tag, which <a/> gets for it.
func (w *writer) appendContent(e *element, text string) {
	if e.selfClosing() {
		slash := e.End - len("/>")
		if !splice.StartsLine(w.text.Text, slash) {
			slash = splice.BackOverBlanks(w.text.Text, slash)
		}
		w.Replace(span{Start: slash, End: e.End}, ">"+text+"</"+e.name+">")
	} else {
		w.Add(e.content.End, text)
	}
}

// firstChildren gives children to an element that has none, in the place of its text.
func (w *writer) firstChildren(e *element, elements []tree.Child) error {
	outer := w.styleBeside(e)
	endIndent, endStartsLine := w.Indent(e.content.End)
	belowComments := e.text == nil && endStartsLine
	if belowComments {
		outer.indent = endIndent
		outer.inline = false
	}
	entries, err := w.renderElements(elements, outer.inside())
	if err != nil {
		return err
	}
	if belowComments {
		w.Add(e.content.End-len(endIndent), rows.Join(entries, outer.inside().indent))
		return nil
	}
	if e.text != nil {
		w.removeRuns(e.runs)
	}
	w.appendContent(e, outer.body(entries))
	return nil
}

// children makes an element that has children hold these.
func (w *writer) children(e *element, elements []tree.Child) error {
	rows := func() []rows.Row { return w.rowsOf(e) }
	pairs := splice.PairRenames(e.names, splice.Align(e.names, tree.NewMapping(elements...)), func(old int, child tree.Child) bool {
		was, first := e.names.Child(old).Value, e.children[e.members[old][0]]
		keepsTags := was.Kind() != tree.List && child.Value.Kind() != tree.List && !first.selfClosing()
		return (keepsTags || tree.Equal(was, child.Value)) && w.checkName(child.Key) == nil
	})
	var gone []int
	for _, pair := range pairs {
		var err error
		var removed []int
		if pair.Old >= 0 && pair.Child.Key != e.names.Child(pair.Old).Key {
			for _, i := range e.members[pair.Old] {
				w.rename(e.children[i], pair.Child.Key)
			}
		}
		switch {
		case pair.Old < 0:
			err = w.addLast(e, pair.Child)
		case !tree.Equal(e.names.Child(pair.Old).Value, pair.Child.Value):
			removed, err = w.EditRepeated(w.repeated(e, pair.Old), pair.Child, rows)
		}
		if err != nil {
			return problem.UnderKey(err, pair.Child.Key)
		}
		gone = append(gone, removed...)
	}
	for i, kept := range splice.Kept(pairs, e.names.Len()) {
		if !kept {
			gone = append(gone, e.members[i]...)
		}
	}
	if len(gone) > 0 && e.isMixed() && w.couldJoinCDATAEnd(e) {
		return mixedText()
	}
	for _, i := range gone {
		if row := rows()[i]; e.isMixed() && len(elements) == 0 {
			w.Replace(row.Span, "") // All white space is about to become a part of the text.
		} else {
			w.Remove(row)
		}
	}
	return nil
}

// rename changes the name in both of an element's tags.
func (w *writer) rename(e *element, name string) {
	w.Replace(span{Start: e.Start + len("<"), End: e.Start + len("<"+e.name)}, name)
	if !e.selfClosing() {
		w.Replace(span{Start: e.content.End + len("</"), End: e.content.End + len("</"+e.name)}, name)
	}
}

// couldJoinCDATAEnd reports whether only elements keep a text from having ]]>, which XML forbids.
func (w *writer) couldJoinCDATAEnd(e *element) bool {
	var joined strings.Builder
	for _, r := range e.runs {
		if !r.cdata {
			joined.WriteString(w.Source(r.span))
		}
	}
	return strings.Contains(joined.String(), cdataEnd)
}

func (w *writer) repeated(e *element, index int) rows.Repeated {
	name := e.names.Child(index)
	return rows.Repeated{
		Value:   name.Value,
		Members: e.members[index],
		Edit:    func(row int, want *tree.Node) error { return w.element(e.children[row], want) },
		Render: func(row int, want *tree.Node) (rows.Entry, error) {
			return w.render(name.Key, want, w.styleBeside(e.children[row]))
		},
	}
}

// addLast puts the elements of a new name after an element's last child.
func (w *writer) addLast(e *element, name tree.Child) error {
	last := e.children[len(e.children)-1]
	row := w.rowsOf(e)[last.index]
	for i, item := range lines.Items(name.Value) {
		entry, err := w.render(name.Key, item, w.styleBeside(last))
		if err != nil {
			return rows.UnderItem(err, name.Value, i)
		}
		// A blank line above a long element says nothing about a short one.
		entry.Spaced = row.Spaced && (strings.Contains(entry.Text, "\n") || !w.Multiline(last.span))
		w.AddAfter(row, entry)
	}
	return nil
}
