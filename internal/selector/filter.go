package selector

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// filter is a condition in brackets, such as [name=web] or [?type!~=Node.*].
type filter struct {
	// self means that it tests the place itself, and not the items of the list there.
	self bool
	// field finds the texts to compare. With no steps, that is the tested value's own.
	field []step
	// value is the wanted text, or with isRegex an expression for it.
	value   string
	isRegex bool
	negated bool
	regex   *regexp.Regexp
}

func (f *filter) compile() error {
	if !f.isRegex {
		return nil
	}
	// Alone first, so that a stray bracket cannot pair up with ours.
	if _, err := CompileRegex(f.value); err != nil {
		return err
	}
	var err error
	f.regex, err = CompileRegex(`^(?s:` + f.value + `)$`)
	return err
}

// CompileRegex compiles an expression of a config. In the error, all that is
// quoted from the expression counts as a value.
func CompileRegex(expression string) (*regexp.Regexp, error) {
	regex, err := regexp.Compile(expression)
	if err == nil {
		return regex, nil
	}
	failure := problem.New("%s is not a regular expression", problem.Quoted(expression))
	if cause, ok := err.(*syntax.Error); ok { //nolint:errorlint // regexp returns it as it is.
		failure.Cause = problem.Textf("%s: %s in %s", failure.Cause, problem.Fixed(string(cause.Code)), problem.Quoted(cause.Expr))
	}
	return nil, failure
}

func (f *filter) operator() string {
	operator := "="
	if f.isRegex {
		operator = "~" + operator
	}
	if f.negated {
		operator = "!" + operator
	}
	return operator
}

// condition spells the filter without its brackets.
func (f *filter) condition() problem.Text {
	return problem.Textf("%s%s%s", f.spellField(), problem.Fixed(f.operator()), problem.Value(spellValue(f.value)))
}

func (f *filter) spell() problem.Text {
	if f.self {
		return problem.Textf("[?%s]", f.condition())
	}
	return problem.Textf("[%s]", f.condition())
}

func (f *filter) spellField() problem.Text {
	var field problem.Text
	for _, s := range f.field {
		text := s.spell()
		// At its ends, such a key would read as a part of the operator.
		if text.Words(tree.Public) == s.text && strings.Trim(s.text, "?!~") != s.text {
			text = problem.Plain(`"` + s.text + `"`)
		}
		field = problem.Join(field, text)
	}
	return field
}

func spellValue(value string) string {
	if strings.ContainsAny(value, "]\n") || strings.HasPrefix(value, `"`) {
		return problem.Key(value)
	}
	return value
}

// isWildcard reports whether the filter goes by something else than one exact text.
func (f *filter) isWildcard() bool { return !f.self && (f.isRegex || f.negated) }

// directKeys returns the field as keys, if reading it needs no walk. Such a
// field of an item never leads into a string.
func (f *filter) directKeys() ([]string, bool) {
	keys, ok := Selector{f.field}.Keys()
	return keys, ok && !f.self
}

// name returns the field by which the filter names an item. There is none if
// the filter is nil, or goes by more than the exact text of some keys.
func (f *filter) name() []Field {
	if f == nil || f.isWildcard() {
		return nil
	}
	keys, ok := f.directKeys()
	if !ok {
		return nil
	}
	return []Field{{Keys: keys, Value: f.value}}
}

// holds reports whether the value at a place meets the condition.
func (f *filter) holds(p *Place) (bool, error) {
	texts, err := f.textsAt(p)
	for _, text := range texts {
		if f.isRegex && f.regex.MatchString(text) || !f.isRegex && text == f.value {
			return !f.negated, nil
		}
	}
	return f.negated, err
}

// textsAt returns the scalars that the field finds at a place.
func (f *filter) textsAt(p *Place) ([]string, error) {
	var texts []string
	found := func(text string) { texts = append(texts, text) }
	if keys, ok := f.directKeys(); ok {
		eachText(p.node, keys, found)
		return texts, nil
	}
	places, _, err := p.Look(Selector{f.field}, Options{})
	if err != nil {
		return nil, err
	}
	for _, place := range places {
		value, err := place.Value()
		if err != nil {
			return nil, err
		}
		eachText(value, nil, found)
	}
	return texts, nil
}

// eachText calls found with the scalar that the keys lead to. On the way, a name
// that stands several times counts with each of its values.
func eachText(node *tree.Node, keys []string, found func(string)) {
	if len(keys) > 0 {
		if i, ok := index(keys[0]); ok && i >= 0 && node.AsList().Kind() == tree.List && i < node.AsList().Len() {
			eachText(node.AsList().Child(i).Value, keys[1:], found)
			return
		}
	}
	switch {
	case node == nil:
	case node.Kind() == tree.List && node.Repeatable():
		for _, item := range node.All() {
			eachText(item.Value, keys, found)
		}
	case len(keys) > 0:
		eachText(node.AsMapping().Get(keys[0]), keys[1:], found)
	case node.Kind().IsScalar():
		found(node.Text())
	}
}

// items returns the places of the items of the list at p that meet the condition.
func (f *filter) items(p *Place) ([]*Place, error) {
	var items []*Place
	if keys, ok := f.directKeys(); ok && !f.isRegex && !f.negated {
		byField := tree.Index{
			Name:  "filter " + f.spellField().Words(tree.Public),
			Texts: func(item tree.Child, found func(string)) { eachText(item.Value, keys, found) },
		}
		for _, i := range p.node.Search(byField, f.value) {
			items = append(items, p.child(i))
		}
		return items, nil
	}
	for _, item := range p.all() {
		holds, err := f.holds(item)
		if err != nil {
			return nil, err
		}
		if holds {
			items = append(items, item)
		}
	}
	return items, nil
}
