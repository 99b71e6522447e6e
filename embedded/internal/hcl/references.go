package hcl

import (
	"slices"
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
	case want.Kind() == tree.String && (k.templates[old] == nil || editsSource(old.Text(), want)):
		return want
	case want.Kind() == tree.String:
		return k.keepInString(k.referencesIn(old), want)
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
	// A list or an object that is written anew may have a reference in another place.
	var anywhere references
	oldTexts := map[string]bool{}
	if !old.Repeatable() && want.Origin() != old.Origin() {
		anywhere = k.referencesIn(old)
		collectTexts(old, oldTexts)
	}
	for i, child := range want.All() {
		was := kept[child.Origin()]
		switch {
		case len(anywhere) > 0 && !editsSource(was.Text(), child.Value):
			values[i] = k.keepAnywhere(anywhere, oldTexts, child.Value)
		case was != nil:
			values[i] = k.keep(was, child.Value)
		}
	}
	return want.Edit(values, nil)
}

func collectTexts(n *tree.Node, texts map[string]bool) {
	texts[n.Text()] = true
	for _, child := range n.All() {
		collectTexts(child.Value, texts)
	}
}

// keepAnywhere keeps the references in all the strings of a value. One that the
// old value had is restated, and is a source already or else a literal.
func (k referenceKeeper) keepAnywhere(references references, oldTexts map[string]bool, want *tree.Node) *tree.Node {
	if want.Kind() == tree.String && !oldTexts[want.Text()] {
		return k.keepInString(references, want)
	}
	values := map[int]*tree.Node{}
	for i, child := range want.All() {
		values[i] = k.keepAnywhere(references, oldTexts, child.Value)
	}
	return want.Edit(values, nil)
}

func (k referenceKeeper) keepInString(references references, want *tree.Node) *tree.Node {
	if k.templates[want.Origin()] != nil || want.Tag() != "" {
		return want
	}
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

// referencesIn returns the references of all the strings in an old value.
func (k referenceKeeper) referencesIn(old *tree.Node) references {
	found := references{}
	k.collect(old, found)
	return found
}

func (k referenceKeeper) collect(old *tree.Node, found references) {
	for _, child := range old.All() {
		k.collect(child.Value, found)
	}
	template := k.templates[old]
	if template == nil {
		return
	}
	l := lexer{Text: k.text}
	for pos := template.Start; pos < template.End; {
		end, _ := l.pastTemplate(pos, 0, false) // The text has been read without an error.
		if reference := k.text.Text[pos:end]; startsTemplate(reference) {
			head, _, _ := strings.Cut(reference, "}")
			if !slices.Contains(found[head], reference) {
				found[head] = append(found[head], reference)
			}
		}
		pos = max(end, pos+1)
	}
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
