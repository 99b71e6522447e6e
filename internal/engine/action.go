package engine

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// action is what one kind of entry does, parsed and checked. Each kind has a
// file of its own, and a row in actions.
type action interface {
	// find returns the places that the entry's into selects in a step's resource.
	find(s *step, into selector.Selector) ([]*selector.Place, error)
	// apply changes those places. It has each value vetted, and tells the step of each place that it touches.
	apply(s *step, places []*selector.Place) error
	// reach returns what the action touches if its place is the whole resource.
	reach() reach
}

var actions = map[config.Action]func(source) (action, error){
	config.Patch:   parsePatch,
	config.Set:     parseSet,
	config.Diff:    parseDiff,
	config.Replace: parseReplace,
	config.Expect:  parseExpect,
}

// task is all that an entry does to a target.
type task struct {
	into   selector.Selector
	action action
	expect []assignment
}

func newTask(s source) (*task, error) {
	t, err := s.parse()
	if s.printed != nil && s.printed.Err() != nil {
		return nil, s.printed.Err()
	}
	return t, err
}

func (s source) parse() (*task, error) {
	t := &task{}
	var err error
	if s.hasInto() {
		if t.into, err = s.selector(s.Into); err != nil {
			return nil, within("into", err)
		}
	}
	if t.action, err = actions[s.Action](s); err != nil {
		return nil, err
	}
	t.expect, err = s.assignments("expect", s.Expect)
	return t, err
}

func (t *task) reach() reach {
	if t.into.IsRoot() {
		return t.action.reach().with(reachOfAssignments(t.expect))
	}
	key, ok := t.into.FirstKey()
	return reachOf([]string{key}, ok)
}

// source is an entry with its templates rendered, if it has any.
type source struct {
	config.Entry
	// printed fills in the placeholders. It is nil without a template.
	printed *template.Renderer
	// intoIsBlank means that into is a template which has printed nothing.
	intoIsBlank bool
}

func (s source) hasInto() bool { return s.Into != "" || s.intoIsBlank }

func (s source) selector(text string) (selector.Selector, error) {
	parsed, err := selector.Parse(text)
	if err != nil || s.printed == nil {
		return parsed, err
	}
	return parsed.Fill(s.printed)
}

// fill puts the printed values into a tree. Reserved, if not nil, reports the
// entries of a mapping that would be instructions.
func (s source) fill(node *tree.Node, reserved func(tree.Child) bool) *tree.Node {
	if s.printed == nil {
		return node
	}
	return s.printed.Tree(node, reserved)
}

// fillText puts the printed values into a text, each as escape spells it if that is not nil.
func (s source) fillText(text string, escape func(value, before string) string) string {
	if s.printed == nil {
		return text
	}
	return s.printed.Escaped(text, escape)
}

// secrecyOf returns the mark for a string that a text is written into. Where in
// the string a printed value lands is not known, so it may become a key there.
func (s source) secrecyOf(text string) tree.Secrecy {
	if s.printed == nil || s.printed.SecrecyOf(text) == tree.Public {
		return tree.Public
	}
	return tree.SecretKeys
}

// within says which field of the entry an error is about.
func within(field string, err error) error { return withinText(problem.Fixed(field), err) }

func withinText(field problem.Text, err error) error {
	if err == nil {
		return nil
	}
	failure := *problem.From(err)
	if !failure.Path.IsZero() {
		failure.Cause = problem.Textf("at %s, %s", failure.Path, failure.Cause)
		failure.Path = problem.Text{}
	}
	failure.Cause = problem.Textf("in %s: %s", field, failure.Cause)
	return failure.Reword(template.Outline)
}

// documents returns what a field holds, which is plain YAML or a string of documents.
func documents(field *tree.Node) ([]*tree.Node, error) {
	switch field.Kind() {
	case tree.Null:
		return nil, nil
	case tree.String:
	default:
		return []*tree.Node{field}, nil
	}
	doc, err := embedded.Open(field.Text(), embedded.Options{Format: embedded.YAML, Patch: true})
	switch {
	case err != nil && looksLikeDiff(field.Text()):
		return nil, problem.From(err).Hint("for a unified diff, give type: diff")
	case err != nil || doc.Documents() == 0:
		return nil, err
	case doc.Documents() == 1:
		return []*tree.Node{doc.Root()}, nil
	}
	var all []*tree.Node
	for _, child := range doc.Root().All() {
		all = append(all, child.Value)
	}
	return all, nil
}

func looksLikeDiff(text string) bool {
	return strings.HasPrefix(text, "@@") || strings.Contains(text, "\n@@")
}

// refuseIfAbsent is for the kinds of entry that cannot honour ifAbsent. As a
// default for all entries it does not concern them.
func (s source) refuseIfAbsent(kind string) error {
	if s.OwnOptions.IfAbsent {
		return problem.New("options.ifAbsent is for set and for a strategic or merge patch, and this is %s", problem.Fixed(kind))
	}
	return nil
}
