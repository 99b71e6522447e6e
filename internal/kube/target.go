package kube

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/inlay-krm/inlay/internal/problem"
)

// Target is kustomize's [types.Selector] as a config spells it, with all fields
// at one level. The first five are anchored regular expressions, and an empty
// field fits everything.
type Target struct {
	Group, Version, Kind, Name, Namespace string
	LabelSelector, AnnotationSelector     string
}

// TargetFields are the config's names for the fields of a Target.
var TargetFields = []string{"group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"}

// Field returns the field that has the name, or nil if that is not in TargetFields.
func (t *Target) Field(name string) *string {
	switch name {
	case "group":
		return &t.Group
	case "version":
		return &t.Version
	case "kind":
		return &t.Kind
	case "name":
		return &t.Name
	case "namespace":
		return &t.Namespace
	case "labelSelector":
		return &t.LabelSelector
	case "annotationSelector":
		return &t.AnnotationSelector
	}
	return nil
}

func (t Target) String() string {
	var fields []string
	for _, name := range TargetFields {
		if value := *t.Field(name); value != "" {
			fields = append(fields, name+": "+problem.Shorten(value))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// selector returns the target as kustomize's type, after checking its regular
// expressions. Kustomize wraps each in ^(?: and )$, where the stray brackets of
// a)(b would pair up, and its errors do not name the field.
func (t Target) selector() (types.Selector, error) {
	for _, name := range []string{"group", "version", "kind", "name", "namespace"} {
		expression := t.Field(name)
		if text, ok := Literal(*expression); ok {
			*expression = regexp.QuoteMeta(text) // An open \Q would swallow the closing bracket.
		} else if *expression != "" {
			if _, err := syntax.Parse(*expression, syntax.Perl); err != nil {
				return types.Selector{}, notRegexp("target."+name, err)
			}
			// A name such as web-${TENANT} fits itself, although as an expression it does not.
			*expression = regexp.QuoteMeta(*expression) + "|" + *expression
		}
	}
	gvk := resid.Gvk{Group: t.Group, Version: t.Version, Kind: t.Kind}
	return types.Selector{
		ResId:              resid.ResId{Gvk: gvk, Name: t.Name, Namespace: t.Namespace},
		LabelSelector:      t.LabelSelector,
		AnnotationSelector: t.AnnotationSelector,
	}, nil
}

func notRegexp(what string, err error) error {
	reason := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
	return problem.New("%s is not a regular expression: %s", what, reason).Hint("any text is .*, as in web-.*")
}

// Literal returns the one text that a field of a Target fits, if there is just one.
func Literal(expression string) (string, bool) {
	if regexp.QuoteMeta(expression) == expression {
		return expression, expression != ""
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpLiteral || parsed.Flags&syntax.FoldCase != 0 {
		return "", false
	}
	return string(parsed.Rune), true
}
