package hcl

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/number"
	"github.com/inlay-krm/inlay/internal/problem"
)

type reader struct {
	*Document
	blanked []byte
	counter lines.Counter
}

// Read parses text. It is in Alloy's dialect if the file's name, which may be
// empty, ends in .alloy or .river, or if it has a dotted block name or a raw string.
func Read(text, name string) (*Document, error) {
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	d := &Document{text: rows.NewText(text), templates: map[*tree.Node]*value{}, guessed: extension != ".alloy" && extension != ".river"}
	b, err := blank(d.text, !d.guessed)
	if err != nil {
		return nil, err
	}
	d.alloy = b.alloy
	d.heredocAtEnd = b.heredocAtEnd
	d.text.Comments = b.comments
	r := reader{Document: d, blanked: b.blanked}
	file, diagnostics := hclsyntax.ParseConfig(b.blanked, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, r.parserError(diagnostics)
	}
	d.root = &body{span: span{End: len(d.text.Text)}}
	if err := r.body(d.root, file.Body.(*hclsyntax.Body)); err != nil {
		return nil, err
	}
	if d.Root().Depth() > problem.MaxDepth {
		return nil, problem.TooDeep()
	}
	return d, nil
}

// parserError words the first of the library's errors in the text. A summary names nothing from the text.
func (r *reader) parserError(diagnostics hcl.Diagnostics) error {
	start := func(d *hcl.Diagnostic) int {
		if d.Subject == nil {
			return len(r.text.Text)
		}
		return d.Subject.Start.Byte
	}
	first := slices.MinFunc(diagnostics, func(a, b *hcl.Diagnostic) int { return start(a) - start(b) })
	return r.fault(start(first), strings.ToLower(first.Summary))
}

func (r *reader) fault(pos int, cause string) error {
	return r.text.Fault("HCL", pos, problem.Fixed(cause))
}

func spanOf(at hcl.Range) span { return span{Start: at.Start.Byte, End: at.End.Byte} }

func (r *reader) line(pos int) int { return r.counter.Line(r.text.Text, pos) }

func (r *reader) body(b *body, parsed *hclsyntax.Body) error {
	line := r.line(b.Start)
	nodes := make([]hclsyntax.Node, 0, len(parsed.Attributes)+len(parsed.Blocks))
	for _, attribute := range parsed.Attributes {
		nodes = append(nodes, attribute)
	}
	for _, block := range parsed.Blocks {
		nodes = append(nodes, block)
	}
	slices.SortFunc(nodes, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	b.entries = make([]*entry, len(nodes))
	for i, node := range nodes {
		e := &entry{span: spanOf(node.Range()), comma: -1}
		var err error
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			err = r.attribute(e, node)
		case *hclsyntax.Block:
			err = r.block(e, node)
		}
		if err != nil {
			return err
		}
		b.entries[i] = e
	}
	b.group(line)
	return nil
}

// group gives a body its mapping, in which the blocks of one name are one child.
// An attribute stays a child of its own, even if blocks have its name too.
func (b *body) group(line int) {
	entries := make([]tree.Child, len(b.entries))
	for i, e := range b.entries {
		entries[i] = tree.Child{Key: e.name, Value: e.data}
		if e.body == nil {
			entries[i].Key += "="
		}
	}
	names, members := lines.Group(entries)
	seen := map[string]bool{}
	for i, indexes := range members {
		first := b.entries[indexes[0]]
		if seen[first.name] {
			b.doubled = append(b.doubled, first.name)
		}
		seen[first.name] = true
		switch {
		case first.body == nil:
			names[i] = tree.Child{Key: first.name, Value: first.data}
		case len(indexes) == 1:
			first.data = names[i].Value
		}
	}
	b.names = tree.New(tree.Spec{Kind: tree.Mapping, Line: line, Children: names})
	b.members = members
	slices.Sort(b.doubled)
}

func (r *reader) attribute(e *entry, parsed *hclsyntax.Attribute) error {
	e.key = spanOf(parsed.NameRange)
	e.name = r.text.Source(e.key)
	if strings.ContainsAny(e.name, ".:") {
		return r.fault(e.Start, "an attribute's name cannot have a dot or a colon")
	}
	var err error
	if e.value, err = r.value(parsed.Expr); err != nil {
		return err
	}
	e.data = e.value.data
	return nil
}

func (r *reader) block(e *entry, parsed *hclsyntax.Block) error {
	line := r.line(e.Start)
	e.key = spanOf(parsed.TypeRange)
	e.name = r.text.Source(e.key)
	if strings.Contains(e.name, ":") {
		return r.fault(e.Start, "a block's name cannot have a colon")
	}
	for _, at := range parsed.LabelRanges {
		l := label{span: spanOf(at), text: r.text.Source(spanOf(at))}
		if !isLetter(l.text[0]) {
			text, f := r.stringValue(l.text)
			if f != quoted {
				return r.fault(l.Start, "a label must be a plain string in double quotes")
			}
			l.text = text
		}
		e.labels = append(e.labels, l)
	}
	e.body = &body{span: span{Start: parsed.OpenBraceRange.End.Byte, End: parsed.CloseBraceRange.Start.Byte}, block: e}
	if err := r.body(e.body, parsed.Body); err != nil {
		return err
	}
	children := e.body.names.Children()
	if labels := e.joinedLabels(); labels != "" {
		children = slices.Insert(children, 0, tree.Child{Key: labelsKey, Value: tree.New(tree.Spec{Kind: tree.String, Text: labels, Line: line})})
	}
	e.data = tree.New(tree.Spec{Kind: tree.Mapping, Line: line, Children: children})
	return nil
}

func (e *entry) joinedLabels() string {
	texts := make([]string, len(e.labels))
	for i, l := range e.labels {
		texts[i] = l.text
	}
	return strings.Join(texts, " ")
}

func (r *reader) value(parsed hclsyntax.Expression) (*value, error) {
	v := &value{span: spanOf(parsed.Range())}
	source := r.text.Source(v.span)
	spec := tree.Spec{Kind: tree.String, Line: r.line(v.Start)}
	switch parsed := parsed.(type) {
	case *hclsyntax.TupleConsExpr:
		items := make([]hclsyntax.ObjectConsItem, len(parsed.Exprs))
		for i, item := range parsed.Exprs {
			items[i].ValueExpr = item
		}
		v.form = list
		return v, r.items(v, items, tree.Spec{Kind: tree.List, Line: spec.Line})
	case *hclsyntax.ObjectConsExpr:
		v.form = object
		return v, r.items(v, parsed.Items, tree.Spec{Kind: tree.Mapping, Line: spec.Line})
	case *hclsyntax.TemplateExpr:
		spec.Text, v.form = r.stringValue(source)
	case *hclsyntax.LiteralValueExpr:
		v.form = word
		spec.Kind, spec.Text = wordValue(source)
		if spec.Kind == tree.String {
			return nil, r.fault(v.Start, "this is no number, and a string needs quotes")
		}
	case *hclsyntax.UnaryOpExpr:
		if kind, text := wordValue(source); kind == tree.Number {
			v.form = word
			spec.Kind = kind
			spec.Text = text
		}
	}
	if v.form == expression {
		spec.Text = strings.ReplaceAll(source, "\r\n", "\n")
		spec.Bare = true
	}
	v.data = tree.New(spec)
	switch parsed.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		if v.form == expression && !r.alloy {
			r.templates[v.data] = v
		}
	}
	return v, nil
}

// wordValue returns the kind and spelling of a number, a boolean or null. Anything else is a string.
func wordValue(source string) (tree.Kind, string) {
	switch source {
	case "true", "false":
		return tree.Bool, source
	case "null":
		return tree.Null, source
	}
	// In HCL 0644 is decimal, and in a tree that spelling would be octal.
	digits := strings.TrimPrefix(source, "-")
	sign := source[:len(source)-len(digits)]
	for len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) {
		digits = digits[1:]
	}
	if _, ok := number.Decimal(sign + digits); !ok || strings.Contains(digits, "_") {
		return tree.String, source
	}
	return tree.Number, sign + digits
}

// stringValue returns the text and the form of a string. One with a template is an expression.
func (r *reader) stringValue(source string) (string, form) {
	inside := source[1 : len(source)-1]
	switch source[0] {
	case '`':
		return strings.ReplaceAll(inside, "\r", ""), raw
	case '"':
		if q, literal := decode(inside, quoted, r.alloy); literal {
			return q.Value, quoted
		}
	default:
		if text, literal := heredocValue(source); literal {
			return text, heredoc
		}
	}
	return strings.ReplaceAll(source, "\r\n", "\n"), expression
}

// items reads the items of a list, which have no keys, or of an object.
func (r *reader) items(v *value, parsed []hclsyntax.ObjectConsItem, spec tree.Spec) error {
	v.items = make([]*entry, len(parsed))
	spec.Children = make([]tree.Child, len(parsed))
	for i, item := range parsed {
		value, err := r.value(item.ValueExpr)
		if err != nil {
			return err
		}
		e := &entry{span: value.span, value: value, data: value.data, comma: r.commaAfter(value.End)}
		if key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok {
			e.key = spanOf(key.Range())
			e.Start = e.key.Start
			e.name = r.text.Source(e.key)
			if _, isString := key.Wrapped.(*hclsyntax.TemplateExpr); isString {
				e.name, _ = r.stringValue(e.name)
			}
		}
		v.items[i] = e
		spec.Children[i] = tree.Child{Key: e.name, Value: e.data}
	}
	v.data = tree.New(spec)
	return nil
}

func (r *reader) commaAfter(pos int) int {
	for r.blanked[pos] == ' ' || r.blanked[pos] == '\n' {
		pos++
	}
	if r.blanked[pos] != ',' {
		return -1
	}
	return pos
}
