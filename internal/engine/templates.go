package engine

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// templates holds the parsed form of each text of an entry that has an action in it.
type templates map[string]*template.Template

func (t templates) add(text string) error {
	if !strings.Contains(text, "{{") || t[text] != nil {
		return nil
	}
	parsed, err := template.Parse(text)
	if err != nil {
		return err
	}
	for _, literal := range parsed.Selectors {
		if _, err := selector.Parse(literal); err != nil {
			return err
		}
	}
	t[text] = parsed
	return nil
}

func (t templates) addTree(node *tree.Node) error {
	for _, child := range node.All() {
		if err := t.add(child.Key); err != nil {
			return err
		}
		if err := t.addTree(child.Value); err != nil {
			return err
		}
	}
	return t.add(node.Text())
}

func (t templates) lookups() []template.Lookup {
	var all []template.Lookup
	for _, text := range slices.Sorted(maps.Keys(t)) {
		all = append(all, t[text].Lookups...)
	}
	return all
}

func (e *entry) compileTemplates() error {
	e.templates = templates{}
	for _, field := range kube.TargetFields {
		if err := e.templates.add(*e.Target.Field(field)); err != nil {
			return within("target."+field, err)
		}
	}
	if len(e.templates.lookups()) == 0 {
		var err error
		if e.matcher, _, err = e.renderTarget(nil); err != nil {
			return err
		}
	}
	err := cmp.Or(
		within("into", e.templates.add(e.Into)),
		within(e.Action.Field(), e.templates.addTree(e.Body)),
		within("expect", e.templates.addTree(e.Expect)),
	)
	e.lookups = e.templates.lookups()
	return err
}

func (t templates) render(r *template.Renderer, text string) (string, error) {
	if t[text] == nil {
		return text, nil
	}
	return r.Render(t[text])
}

// renderTree renders a string as one template, and plain YAML string by string.
func (t templates) renderTree(r *template.Renderer, node *tree.Node) (*tree.Node, error) {
	if parsed := t[node.Text()]; parsed != nil {
		return r.RenderScalar(parsed)
	}
	if node.Len() == 0 {
		return node, nil
	}
	children := node.Children()
	for i, child := range children {
		value, err := t.renderTree(r, child.Value)
		if err == nil {
			child.Key, err = t.render(r, child.Key)
		}
		if err != nil {
			return nil, err
		}
		children[i] = child.With(value)
	}
	return node.WithChildren(children), nil
}

func isNoLabelText(c rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./", c)
}

// renderTarget fills in the target, where a printed value is literal. It also
// returns the secrecy of what the templates have read.
func (e *entry) renderTarget(lookup template.LookupFunc) (*kube.Matcher, tree.Secrecy, error) {
	r := template.NewRenderer(e.Params, template.Sources{
		Lookup: lookup,
		Field: func(string) (*tree.Node, error) {
			return nil, problem.New("field reads the target, so the target itself cannot use it")
		},
	})
	target := *e.Target
	for _, field := range kube.TargetFields {
		var err error
		if *target.Field(field), err = e.renderField(r, field); err != nil {
			return nil, r.Secrecy(), within("target."+field, err)
		}
	}
	matcher, err := kube.Compile(target)
	return matcher, r.Secrecy(), err
}

func (e *entry) renderField(r *template.Renderer, field string) (string, error) {
	text, err := e.templates.render(r, *e.Target.Field(field))
	isLabels := strings.HasSuffix(field, "Selector")
	filled := r.EscapedKey(text, func(value, _ string) string {
		if !isLabels {
			return regexp.QuoteMeta(value)
		}
		if strings.ContainsFunc(value, isNoLabelText) {
			err = problem.New("the printed value %s cannot be part of a label", problem.Quoted(value))
		}
		return value
	})
	if err = cmp.Or(err, r.Err()); err == nil && filled == "" && text != "" {
		err = problem.New("the printed value is empty, and an empty field would match everything")
	}
	return filled, err
}

// render makes the entry's task for one target. It also returns the secrecy of what the templates have read.
func (e *entry) render(target *resource, lookup template.LookupFunc) (*task, tree.Secrecy, error) {
	r := template.NewRenderer(e.Params, template.Sources{
		Field:  func(text string) (*tree.Node, error) { return target.read(problem.Fixed("field"), text) },
		Lookup: lookup,
	})
	s := source{Entry: e.Entry, printed: r}
	var err error
	if s.Into, err = e.templates.render(r, e.Into); err != nil {
		return nil, r.Secrecy(), err
	}
	s.intoIsBlank = e.Into != "" && s.Into == ""
	if s.Body, err = e.templates.renderTree(r, e.Body); err != nil {
		return nil, r.Secrecy(), err
	}
	if s.Expect, err = e.templates.renderTree(r, e.Expect); err != nil {
		return nil, r.Secrecy(), err
	}
	t, err := newTask(s)
	return t, r.Secrecy(), err
}
