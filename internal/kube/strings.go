package kube

import (
	encoding "encoding/base64"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

func (s Schema) wantsString() bool { return s.field.trait == text || s.field.trait == base64 }

// Stringify turns numbers and booleans into strings wherever only strings may stand.
func (s Schema) Stringify(value *tree.Node) *tree.Node {
	if kind := value.Kind(); s.wantsString() && (kind == tree.Number || kind == tree.Bool) {
		return retyped(value)
	}
	if s.field == (field{}) && !s.inString || value.Len() == 0 {
		return value
	}
	children := value.Children()
	for i, child := range children {
		children[i] = child.With(s.below(child.Key, child.Value).Stringify(child.Value))
	}
	return value.WithChildren(children)
}

// retyped returns a scalar as a string that any reader takes for one.
func retyped(value *tree.Node) *tree.Node {
	text := tree.NewString(value.Text())
	if comments, ok := value.Comments(); ok {
		return text.WithComments(comments)
	}
	return text
}

// Check refuses the changes from old to patched that the API server would
// refuse for their type. In the result, a bare word such as yes has become a
// string that gets quotes, since the API server reads YAML 1.1.
func Check(id ID, old, patched *tree.Node) (*tree.Node, error) {
	return table{}.Schema(id).check(old, patched)
}

func (s Schema) check(old, value *tree.Node) (*tree.Node, error) {
	switch {
	case old == value || s.field == (field{}) && !s.inString:
		return value, nil
	case s.wantsString():
		return s.checkString(old, value)
	case (s.field.trait == texts || s.field.trait == bytes) && value.Kind() != tree.Mapping && value.Kind() != tree.Null:
		return nil, problem.New("the patch puts %s here, where the API server takes only a mapping of strings", value.Kind())
	case value.Len() == 0:
		return value, nil
	}
	// Old children go by their origin, which holds across insertions into a list.
	before := make(map[*tree.Node]*tree.Node, old.Len())
	for _, child := range old.All() {
		before[child.Origin()] = child.Value
	}
	children := value.Children()
	for i, child := range children {
		was := before[child.Origin()]
		if was == nil {
			was = old.Get(child.Key)
		}
		checked, err := s.below(child.Key, child.Value).check(was, child.Value)
		if err != nil {
			return nil, problem.UnderChild(err, value, i)
		}
		children[i] = child.With(checked)
	}
	return value.WithChildren(children), nil
}

func (s Schema) checkString(old, value *tree.Node) (*tree.Node, error) {
	kind := value.Kind()
	switch {
	case kind == tree.String && value.IsDeferred():
		return value, nil
	case kind == tree.String && s.field.trait == base64:
		if _, err := encoding.StdEncoding.DecodeString(value.Text()); err != nil && !tree.Equal(old, value) {
			return nil, problem.New("the patch puts a value here that is not base64").
				Hint("set, or a patch with into: data, takes plain text and encodes it")
		}
		return value, nil
	case kind == tree.String && value.Bare() && value.Tag() == "":
		return retyped(value), nil
	case kind == tree.String || tree.Equal(old, value):
		return value, nil
	}
	err := problem.New("the patch puts %s here, where the API server takes only a string", kind)
	switch {
	case kind == tree.Null:
		return nil, err.Hint("to remove the key, give it null in a strategic or merge patch")
	case kind.IsScalar():
		return nil, err.Hint("put quotes around the value")
	case old.Kind() == tree.String:
		return nil, err.Hint("to patch the document in the string, name the string in into")
	}
	return nil, err.Hint("a key with dots needs brackets in a selector, as in data.[app.yaml]; into with options.create makes a new document")
}
