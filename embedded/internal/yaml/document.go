package yaml

import (
	"errors"
	"io"
	"strings"

	goyaml "go.yaml.in/yaml/v3"
)

// read gives the document its root, if it has content.
func (d *document) read() (err error) {
	if !hasContent(d.text) {
		if isPlainComments(d.text) {
			return nil
		}
		if _, err := parse(d.text); err != nil && !errors.Is(err, io.EOF) {
			return syntaxError(d.text, d.text, d.options.LinesBefore, err)
		}
		return nil
	}
	if d.options.placeholders() {
		found := skimTemplate(d.text)
		d.placeholders = found.placeholders
		if err := checkActions(d.text, found.templates, d.options.LinesBefore); err != nil {
			return err
		}
	}
	d.root, err = d.readSpan(span{0, len(d.text)}, d.options.LinesBefore)
	return err
}

// readSpan reads whole lines of the document as if they were all of it.
func (d *document) readSpan(s span, linesBefore int) (*node, error) {
	var fast builder
	if !d.options.Patch && len(d.placeholders) == 0 && takeFastPath(d.text[:s.end], s.start, linesBefore+1, &fast) {
		d.blocks = append(d.blocks, fast.blocks...)
		return fast.root, nil
	}
	return d.parseSpan(s, linesBefore)
}

// parseSpan is readSpan without the fast path.
func (d *document) parseSpan(s span, linesBefore int) (*node, error) {
	masked := d.text[:s.end]
	if len(d.placeholders) > 0 {
		masked = mask(masked, d.placeholders)
	}
	y, err := parse(masked[s.start:])
	if err != nil {
		if d.options.placeholders() {
			if err := blameActions(d.text, masked, linesBefore); err != nil {
				return nil, err
			}
		}
		return nil, syntaxError(d.text[s.start:s.end], masked[s.start:], linesBefore, err)
	}
	r := reader{doc: d, text: masked, pos: s.start + ContentStart(masked[s.start:]), linesBefore: linesBefore, anchors: map[*goyaml.Node]*node{}}
	root := r.node(y, nil, 0, 0)
	d.blocks = append(d.blocks, r.blocks...)
	return root, r.err
}

// isPlainComments reports whether a document with no content is sure to parse.
func isPlainComments(text string) bool {
	return !hasDirective(text) && !strings.ContainsFunc(text, func(r rune) bool { return r == '\t' || isRefused(r) })
}
