package xml

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// maxValues bounds the elements and attributes, and so the time and memory that an edit takes.
const maxValues = 250_000

type reader struct {
	*Document
	decoder *xml.Decoder
	// open is the innermost element whose end tag has not come, and depth counts those.
	open    *element
	depth   int
	values  int
	counter lines.Counter
}

// Read parses text. One without any element is an empty mapping.
func Read(text string) (*Document, error) {
	d := &Document{text: rows.NewText(text), top: &element{}, entities: map[*tree.Node][]string{}, mixed: map[*tree.Node]*element{}}
	// The decoder would refuse a declaration of version 1.1 or of another
	// encoding, so it is shown an unknown instruction of the same length.
	blanked := strings.ReplaceAll(d.text.Text, "<?xml", "<?xm_")
	r := reader{Document: d, decoder: xml.NewDecoder(strings.NewReader(blanked)), open: d.top}
	if err := r.tokens(); err != nil {
		return nil, err
	}
	d.root = tree.New(tree.Spec{Kind: tree.Mapping, Line: 1})
	for _, root := range d.top.children {
		r.build(root)
		r.noteEntities(root)
		d.root = tree.New(tree.Spec{Kind: tree.Mapping, Line: 1, Children: []tree.Child{{Key: root.name, Value: root.value}}})
	}
	if d.root.Depth() > problem.MaxDepth {
		return nil, problem.TooDeep()
	}
	return d, nil
}

func (r *reader) tokens() error {
	for {
		start := int(r.decoder.InputOffset())
		token, err := r.decoder.RawToken()
		at := span{Start: start, End: int(r.decoder.InputOffset())}
		switch {
		case errors.Is(err, io.EOF) && r.open != r.top:
			return r.fault(r.open.Start, problem.Textf("%s is never closed", tag("<", r.open.name)))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.decoderError(err, at)
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.startTag(token, at)
		case xml.EndElement:
			err = r.endTag(token, at)
		case xml.CharData:
			err = r.characters(at)
		case xml.Comment:
			r.open.comments = append(r.open.comments, at)
			r.text.Comments = append(r.text.Comments, at)
		case xml.ProcInst:
			r.open.comments = append(r.open.comments, at)
			r.instruction(at)
		case xml.Directive:
			err = r.doctype(at)
		}
		if err != nil {
			return err
		}
	}
}

func fullName(name xml.Name) string {
	if name.Space != "" {
		return name.Space + ":" + name.Local
	}
	return name.Local
}

func (r *reader) startTag(token xml.StartElement, at span) error {
	e := &element{span: at, name: fullName(token.Name), parent: r.open, index: len(r.open.children)}
	e.content.Start = at.End
	if r.open == r.top && e.index > 0 {
		return r.fault(at.Start, problem.Fixed("there is a second root element"))
	}
	r.depth++
	if r.depth > problem.MaxDepth {
		return problem.TooDeep()
	}
	r.values += 1 + len(token.Attr)
	if err := splice.CheckValues(r.values, maxValues); err != nil {
		return err
	}
	r.open.children = append(r.open.children, e)
	r.open = e

	// The decoder has checked the tag, but gives no offsets within it.
	text := r.text.Text
	seen := map[string]bool{}
	for _, attr := range token.Attr {
		a := attribute{name: fullName(attr.Name)}
		a.Start = len(text) - len(strings.TrimLeft(text[e.attributesEnd():], whiteSpace))
		a.quoted.Start = a.Start + strings.IndexAny(text[a.Start:], `"'`) + 1
		a.quoted.End = a.quoted.Start + strings.IndexByte(text[a.quoted.Start:], text[a.quoted.Start-1])
		a.End = a.quoted.End + 1
		switch {
		case a.Start == e.attributesEnd():
			return r.fault(a.Start, problem.Fixed("a blank must come between two attributes"))
		case seen[a.name]:
			return r.fault(a.Start, problem.Either("the attribute "+problem.Shorten(a.name)+" is there twice", "an attribute is there twice"))
		}
		seen[a.name] = true
		e.attributes = append(e.attributes, a)
	}
	return nil
}

// endTag closes the open element. For <a/> the span is empty.
func (r *reader) endTag(token xml.EndElement, at span) error {
	e := r.open
	name := fullName(token.Name)
	switch {
	case e == r.top:
		return r.fault(at.Start, problem.Textf("%s closes no element", tag("</", name)))
	case e.name != name:
		line := splice.LineNumber(r.text.Text, e.Start)
		return r.fault(at.Start, problem.Textf("%s does not close %s of line %d", tag("</", name), tag("<", e.name), line))
	}
	e.content.End = at.Start
	e.End = at.End
	r.open = e.parent
	r.depth--
	return nil
}

func (r *reader) characters(at span) error {
	source := r.text.Source(at)
	if r.open != r.top {
		r.open.runs = append(r.open.runs, run{span: at, cdata: strings.HasPrefix(source, cdataStart)})
		return nil
	}
	if rest := strings.TrimLeft(source, whiteSpace); rest != "" {
		return r.fault(at.End-len(rest), problem.Fixed("there is text outside the root element"))
	}
	return nil
}

// instruction notes the encoding, if the instruction is the declaration.
func (r *reader) instruction(at span) {
	words := strings.FieldsFunc(r.text.Source(at), func(c rune) bool { return strings.ContainsRune(whiteSpace+`="'`, c) })
	for i := 1; i < len(words)-1 && words[0] == "<?xml"; i++ {
		if words[i] == "encoding" {
			r.ascii = !strings.EqualFold(strings.ReplaceAll(words[i+1], "-", ""), "utf8")
		}
	}
}

// doctype lets the decoder pass all references to entities. The DTD may declare
// any of them, and it is not read.
func (r *reader) doctype(at span) error {
	if !strings.HasPrefix(r.text.Source(at), "<!DOCTYPE") || len(r.top.children) > 0 || r.decoder.Entity != nil {
		return r.fault(at.Start, problem.Fixed("<! must start a comment, CDATA, or the one DOCTYPE above the root element"))
	}
	r.decoder.Entity = map[string]string{}
	for _, reference := range entitiesIn(r.text.Text[at.End:]) {
		r.decoder.Entity[strings.Trim(reference, "&;")] = ""
	}
	return nil
}

// build gives an element and those below it their values.
func (r *reader) build(e *element) {
	line := r.counter.Line(r.text.Text, e.Start)
	var entries []tree.Child
	for i := range e.attributes {
		a := &e.attributes[i]
		text := decode(r.text.Source(a.quoted), true).Value
		a.value = tree.New(tree.Spec{Kind: tree.String, Text: text, Line: r.counter.Line(r.text.Text, a.Start)})
		entries = append(entries, tree.Child{Key: attributeMark + a.name, Value: a.value})
	}
	text := r.visibleText(e)
	if text != "" {
		e.text = tree.New(tree.Spec{Kind: tree.String, Text: text, Line: line})
		entries = append(entries, tree.Child{Key: textKey, Value: e.text})
	}
	if e.isMixed() {
		r.mixed[e.text] = e
	}
	if len(e.children) > 0 {
		entries = append(entries, r.buildChildren(e)...)
	}
	if len(e.attributes) == 0 && len(e.children) == 0 {
		e.value = tree.New(tree.Spec{Kind: tree.String, Text: text, Line: line, TextKey: textKey})
	} else {
		e.value = tree.New(tree.Spec{Kind: tree.Mapping, Line: line, Children: entries})
	}
}

func (r *reader) buildChildren(e *element) []tree.Child {
	entries := make([]tree.Child, len(e.children))
	for i, child := range e.children {
		r.build(child)
		entries[i] = tree.Child{Key: child.name, Value: child.value}
	}
	names, members := lines.Group(entries)
	for i, indexes := range members {
		if len(indexes) == 1 {
			e.children[indexes[0]].value = names[i].Value
		}
	}
	e.names = tree.New(tree.Spec{Kind: tree.Mapping, Children: names})
	e.members = members
	return names
}

// visibleText returns the text that an element's value shows. White space that
// only lays out the file is no text. Text among elements is reduced to its words,
// so that it stays the same when elements come and go with their lines.
func (r *reader) visibleText(e *element) string {
	switch {
	case r.onlyWhiteSpace(e) && (len(e.children) > 0 || e.commented() || r.text.Multiline(e.content)):
		return ""
	case len(e.children) > 0:
		words := strings.FieldsFunc(r.textOf(e), func(c rune) bool { return strings.ContainsRune(whiteSpace, c) })
		return strings.Join(words, " ")
	}
	return r.textOf(e)
}

// noteEntities records which values hold references to entities.
func (r *reader) noteEntities(root *element) {
	if len(r.decoder.Entity) == 0 {
		return
	}
	root.walk(func(e *element) bool {
		for _, a := range e.attributes {
			r.entities[a.value] = entitiesIn(r.text.Source(a.quoted))
		}
		for _, run := range e.runs {
			if !run.cdata && e.text != nil {
				r.entities[e.text] = append(r.entities[e.text], entitiesIn(r.text.Source(run.span))...)
			}
		}
		if e.text != nil {
			r.entities[e.value] = r.entities[e.text]
		}
		return true
	})
}

// tag words a tag for a message. In text that does not parse, what looks like a
// name may be a part of a password, so it is masked as a value is.
func tag(opening, name string) problem.Text {
	return problem.Textf(opening+"%s>", problem.Value(problem.Shorten(name)))
}

func (r *reader) decoderError(err error, at span) error {
	message := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	pos := max(at.Start, at.End-1)
	switch {
	case strings.HasPrefix(message, "unexpected EOF"):
		return r.fault(at.Start, problem.Fixed("the text ends within the tag, comment or CDATA that starts here"))
	case strings.HasPrefix(message, "invalid character entity"):
		return r.fault(pos, problem.Fixed("& starts no known reference; write &amp; for the character itself"))
	case strings.HasPrefix(message, "illegal character code"):
		if i := strings.IndexFunc(r.text.Source(at), isForbidden); i >= 0 {
			pos = at.Start + i
		}
		return r.fault(pos, problem.Either(message, "illegal character"))
	case strings.HasPrefix(message, "invalid XML name"), strings.HasPrefix(message, "invalid characters between"):
		return r.fault(pos, problem.Either(problem.Shorten(message), "invalid characters in a tag"))
	}
	return r.fault(pos, problem.Plain(message))
}

func (r *reader) fault(pos int, cause problem.Text) error { return r.text.Fault("XML", pos, cause) }
