package kube

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Matcher is a compiled Target.
type Matcher struct {
	Target
	// Alternatives has a matcher for each name, if the target lists several, as in a|b.
	Alternatives []*Matcher

	regex *types.SelectorRegex
	// regex judges group, version and kind at once. These tell which of them does not fit.
	kindOnly, groupOnly *types.SelectorRegex
	// literalName is the one name that regex fits, or "". It rules out most
	// resources at the cost of comparing two strings.
	literalName string
	// Each of these is nil if the target does not have it.
	labels, annotations labels.Selector
}

// Compile checks a target.
func Compile(t Target) (*Matcher, error) {
	if t == (Target{}) {
		return nil, problem.New("the target is empty").Hint("to patch every resource, write kind: .*")
	}
	fields, err := t.selector()
	if err != nil {
		return nil, err
	}
	m := &Matcher{Target: t}
	m.literalName, _ = Literal(t.Name)
	if m.regex, err = compileRegex(fields.ResId); err != nil {
		return nil, err
	}
	if m.kindOnly, err = compileRegex(resid.ResId{Gvk: resid.Gvk{Kind: fields.Kind}}); err != nil {
		return nil, err
	}
	if m.groupOnly, err = compileRegex(resid.ResId{Gvk: resid.Gvk{Group: fields.Group}}); err != nil {
		return nil, err
	}
	if m.labels, err = compileLabels("labelSelector", fields.LabelSelector); err != nil {
		return nil, err
	}
	if m.annotations, err = compileLabels("annotationSelector", fields.AnnotationSelector); err != nil {
		return nil, err
	}
	for _, name := range selector.Alternatives(t.Name) {
		t.Name = name
		alternative, err := Compile(t)
		if err != nil {
			return nil, err
		}
		m.Alternatives = append(m.Alternatives, alternative)
	}
	return m, nil
}

// compiled caches the latest selectors, since many entries share a target and
// each costs five regular expressions. It is emptied when it is full, because
// templates can make new targets for as long as a process runs.
var compiled struct {
	sync.Mutex
	byID map[resid.ResId]*types.SelectorRegex
}

const mostCompiled = 1024

func compileRegex(id resid.ResId) (*types.SelectorRegex, error) {
	compiled.Lock()
	defer compiled.Unlock()
	if regex, ok := compiled.byID[id]; ok {
		return regex, nil
	}
	regex, err := types.NewSelectorRegex(&types.Selector{ResId: id})
	if err != nil {
		return nil, notRegexp("a field of the target", err)
	}
	if compiled.byID == nil || len(compiled.byID) == mostCompiled {
		compiled.byID = map[resid.ResId]*types.SelectorRegex{}
	}
	compiled.byID[id] = regex
	return regex, nil
}

func compileLabels(field, expression string) (labels.Selector, error) {
	if expression == "" {
		return nil, nil
	}
	parsed, err := labels.Parse(expression)
	if err != nil {
		return nil, problem.New("target.%s is not a label selector: %s", field, err.Error())
	}
	return parsed, nil
}

// Candidate is a resource as a target sees it.
type Candidate struct {
	ID ID
	// Earlier are its identities before it was renamed.
	Earlier []ID
	Root    *tree.Node
}

// Matches reports whether the target selects the resource.
func (m *Matcher) Matches(c *Candidate) bool {
	return m.fitsName(c) && m.regex.MatchGvk(c.ID.gvk()) && m.fitsNamespace(c) && m.fitsLabels(c) && m.fitsAnnotations(c)
}

// Mismatch returns one of TargetFields that the resource does not fit, or "".
// The kind comes first, and then the name.
func (m *Matcher) Mismatch(c *Candidate) string {
	switch gvk := c.ID.gvk(); {
	case !m.kindOnly.MatchGvk(gvk):
		return "kind"
	case !m.fitsName(c):
		return "name"
	case !m.groupOnly.MatchGvk(gvk):
		return "group"
	case !m.regex.MatchGvk(gvk):
		return "version"
	case !m.fitsNamespace(c):
		return "namespace"
	case !m.fitsLabels(c):
		return "labelSelector"
	case !m.fitsAnnotations(c):
		return "annotationSelector"
	}
	return ""
}

func (m *Matcher) fitsName(c *Candidate) bool {
	return m.isName(c.ID.Name) || slices.ContainsFunc(c.Earlier, func(id ID) bool { return m.isName(id.Name) })
}

func (m *Matcher) isName(name string) bool {
	return (m.literalName == "" || m.literalName == name) && m.regex.MatchName(name)
}

func (m *Matcher) fitsNamespace(c *Candidate) bool {
	fits := func(id ID) bool { return m.regex.MatchNamespace(id.effectiveNamespace()) }
	return m.Namespace == "" || fits(c.ID) || slices.ContainsFunc(c.Earlier, fits)
}

// Namespaces returns each namespace in which a target may find the resource.
func (c *Candidate) Namespaces() []string {
	namespaces := []string{c.ID.effectiveNamespace()}
	for _, id := range c.Earlier {
		if namespace := id.effectiveNamespace(); !slices.Contains(namespaces, namespace) {
			namespaces = append(namespaces, namespace)
		}
	}
	return namespaces
}

func (m *Matcher) fitsLabels(c *Candidate) bool {
	return m.labels == nil || m.labels.Matches(labelSet(c.Root.Get("metadata", "labels")))
}

func (m *Matcher) fitsAnnotations(c *Candidate) bool {
	return m.annotations == nil || m.annotations.Matches(labelSet(annotations(c.Root)))
}

// MayBeSecret reports whether the target could select a Secret.
func (m *Matcher) MayBeSecret() bool { return m.kindOnly.MatchGvk(resid.Gvk{Kind: "Secret"}) }

// LiteralName returns the one name that the target fits, if there is just one.
// A resource fits if it has that name now or among its Earlier ones.
func (m *Matcher) LiteralName() (string, bool) { return m.literalName, m.literalName != "" }

// LiteralNamespace returns the one namespace that the target fits, if there is just one.
func (m *Matcher) LiteralNamespace() (string, bool) { return Literal(m.Namespace) }

// LiteralKind returns the one kind that the target fits, if there is just one.
func (m *Matcher) LiteralKind() (string, bool) { return Literal(m.Kind) }

// Needs returns a text that a resource's source must hold to be selected, or "".
func (m *Matcher) Needs() string {
	if name, ok := m.LiteralName(); ok {
		return name
	}
	kind, _ := m.LiteralKind()
	return kind
}

func (id ID) gvk() resid.Gvk {
	group, version := id.GroupVersion()
	return resid.Gvk{Group: group, Version: version, Kind: id.Kind}
}

// effectiveNamespace follows kustomize: no namespace means default, except for
// a kind that is known to have none.
func (id ID) effectiveNamespace() string {
	if id.Namespace != "" && id.Namespace != "default" {
		return id.Namespace
	}
	group, version := id.GroupVersion()
	return resid.NewResId(resid.NewGvk(group, version, id.Kind), id.Name).EffectiveNamespace()
}

func labelSet(mapping *tree.Node) labels.Set {
	set := make(labels.Set, mapping.Len())
	for _, child := range mapping.All() {
		set[child.Key] = child.Value.Text()
	}
	return set
}
