package hcl

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// A new string is a literal, and a ${ in it is escaped. But a reference that the
// old value had stays one:
//
//	url = "password=${DBPW} host=old"   set to   password=${DBPW} host=new
//
// The result is an expression, which reads as its source. So before anything is
// written or compared, such a string is replaced with that source.

// referenceKeeper makes those replacements.
type referenceKeeper struct {
	*Document
	// sources holds the strings that it has made.
	sources map[*tree.Node]bool
}

// keepReferences returns want with the source in place of each string that keeps
// a reference, and the set of those sources.
func (d *Document) keepReferences(want *tree.Node) (*tree.Node, map[*tree.Node]bool) {
	if len(d.templates) == 0 {
		return want, nil
	}
	k := referenceKeeper{d, map[*tree.Node]bool{}}
	return k.keep(d.Root(), want), k.sources
}

func (k referenceKeeper) keep(old, want *tree.Node) *tree.Node {
	switch {
	case old == want:
		return want
	case want.Kind() == tree.String:
		return k.keepInString(old, want)
	case want.Kind() == tree.List:
		old = old.AsList()
	}
	if old.Kind() != want.Kind() || old.Len() == 0 {
		return want
	}
	kept := map[*tree.Node]*tree.Node{}
	for _, pair := range splice.Align(old, want) {
		if pair.Old >= 0 {
			kept[pair.Child.Origin()] = old.Child(pair.Old).Value
		}
	}
	values := map[int]*tree.Node{}
	for i, child := range want.All() {
		if was := kept[child.Origin()]; was != nil {
			values[i] = k.keep(was, child.Value)
		}
	}
	return want.Edit(values, nil)
}

func (k referenceKeeper) keepInString(old, want *tree.Node) *tree.Node {
	template := k.templates[old]
	if template == nil || k.templates[want.Origin()] != nil || want.Tag() != "" || editsSource(old.Text(), want) {
		return want
	}
	references := k.referencesIn(template)
	var source strings.Builder
	text, done := want.Text(), 0
	for pos := 0; pos < len(text); pos++ {
		reference := references.at(text[pos:])
		if reference == "" {
			continue
		}
		literal := escape(text[done:pos], false)
		if mark := reference[:1]; strings.HasSuffix(literal, mark) {
			literal = strings.TrimSuffix(literal, mark) + escapeMark(mark) // Two marks would escape the reference.
		}
		source.WriteString(literal + reference)
		done = pos + len(reference)
		pos = done - 1
	}
	if done == 0 {
		return want
	}
	spelled := tree.New(tree.Spec{Kind: tree.String, Text: `"` + source.String() + escape(text[done:], false) + `"`, Bare: true})
	k.sources[spelled] = true
	return spelled
}

// references holds the ${…} and %{…} of a template, under their text up to the first brace that closes.
type references map[string][]string

func (k referenceKeeper) referencesIn(template *value) references {
	found := references{}
	l := lexer{Text: k.text}
	for pos := template.Start; pos < template.End; {
		end, _ := l.pastTemplate(pos, 0, false) // The text has been read without an error.
		if reference := k.text.Text[pos:end]; startsTemplate(reference) {
			head, _, _ := strings.Cut(reference, "}")
			found[head] = append(found[head], reference)
		}
		pos = max(end, pos+1)
	}
	return found
}

// at returns the reference that text starts with, or "".
func (r references) at(text string) string {
	const longest = 1000
	if !startsTemplate(text) {
		return ""
	}
	head, _, _ := strings.Cut(text[:min(len(text), longest)], "}")
	for _, reference := range r[head] {
		if strings.HasPrefix(text, reference) {
			return reference
		}
	}
	return ""
}
