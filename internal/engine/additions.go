package engine

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// inspect looks at what an entry of any kind is about to write at a place. A nil value
// removes it. It notices fields that the kind does not have and twins of keys, and it
// refuses a change that SOPS or Ignition would not accept.
func (s *step) inspect(place *selector.Place, old, value *tree.Node) error {
	if err := cmp.Or(s.checkSOPSAbove(place, old, value), checkHashAbove(place, old, value)); err != nil || value == nil {
		return err
	}
	// The commonest addition is a label or an annotation of the resource, which may have any key.
	if value.Kind().IsScalar() && !place.IsRoot() && place.Parent().IsImplicit(nil) {
		return nil
	}
	// A new place is a change of the mapping that gains its key.
	for old == nil && !place.IsRoot() {
		if place.Document() != nil {
			break
		}
		value = place.Parent().Node().AsMapping().Set(place.Key(), value)
		place = place.Parent()
		old = place.Node()
	}
	if place.Document() != nil && place.Parent().Node() == nil {
		if err := s.inspect(place.Parent(), nil, tree.NewString("")); err != nil {
			return err
		}
	}
	if value.Kind().IsScalar() {
		return nil
	}
	edit := s.editAt(place)
	edit.Old = old
	edit.New = value
	return s.inspectEdit(place, place.Enclosing(), edit)
}

// editAt returns a place as an edit that changes nothing, below those of the places above it in its document.
func (s *step) editAt(place *selector.Place) *kube.Edit {
	edit := &kube.Edit{Schema: s.schemas.At(place), Old: place.Node(), New: place.Node()}
	if !place.IsRoot() && place.Document() == nil {
		edit.Above = s.editAt(place.Parent())
		edit.Step = selector.Step{Key: place.Key(), IsItem: place.Parent().Node().Kind() == tree.List}
	}
	return edit
}

// inspectEdit inspects an edit at a place, in a document that is nil for the resource itself.
// Its error has a path that starts at the place.
func (s *step) inspectEdit(place *selector.Place, doc *embedded.Document, top *kube.Edit) error {
	var failure error
	top.EachMapping(func(mapping *kube.Edit, added []tree.Child) {
		below := func() selector.Path {
			var path selector.Path
			for at := mapping; at != top; at = at.Above {
				path = append(path, at.Step)
			}
			slices.Reverse(path)
			return path
		}
		if failure == nil && changesSOPS(mapping.Old, mapping.New) {
			failure = errSOPS().Under(below().Text())
		}
		if !twinKey.applies(s.Options) {
			return
		}
		for _, child := range added {
			r, explain := s.judgeKey(mapping, child, doc)
			isDeclared := r == unknownField && doc == nil && s.isDefined(place, slices.Concat(place.Location(), below(), selector.KeyPath(child.Key)))
			if r != nil && !isDeclared {
				where := func() *problem.Error { return explain().Under(below().Text()).Under(place.Path()) }
				s.notice(sign{rule: r, name: "key " + child.Key, explain: where})
			}
		}
	})
	return failure
}

// judgeKey returns the rule that a key which a mapping gains falls under, or nil.
func (s *step) judgeKey(mapping *kube.Edit, child tree.Child, doc *embedded.Document) (*rule, func() *problem.Error) {
	if mapping.Schema.Declares(child.Key) {
		return nil, nil
	}
	if name, fields := mapping.Schema.Struct(); fields != nil {
		return unknownField, func() *problem.Error {
			return problem.New("the type %s has no field %s", problem.Fixed(name), problem.Shorten(problem.Key(child.Key))).
				Hint("%s", problem.Choices(child.Key, fields, "its fields are", nil))
		}
	}
	// The keys of a new mapping have been compared where that was added.
	if mapping.Old == nil || !view.HasTwins(mapping.Step.Key, doc) {
		return nil, nil
	}
	added, twin := findTwin(mapping, child)
	if twin == nil {
		return nil, nil
	}
	return twinKey, func() *problem.Error {
		// In a Secret, a key that is there may be a piece of a value.
		there := problem.Either(twin.String(), "another spelling of it")
		return problem.New("the entry adds %s, and %s is there already", added.Text(), there).
			Hint("%s", problem.Either("they are two spellings of one name, and a program reads only one of them; did you mean "+twin.String()+"?", ""))
	}
}

// isDefined reports whether the resource's CustomResourceDefinition declares the field at a path.
func (s *step) isDefined(place *selector.Place, path selector.Path) bool {
	if place.InString() || s.resource.ID.IsBuiltIn() {
		return false
	}
	// The definition is read as the input has it, so that no earlier state of it need be kept.
	definition, err := s.reader.definition(0, s.resource.ID)
	if s.failure == nil {
		s.failure = err
	}
	return kube.DefinitionDeclares(definition, s.resource.ID, path)
}

// checkTextEdit inspects an edit of the text of the string at a place, and of the document in it.
func (s *step) checkTextEdit(place *selector.Place, edit selector.TextEdit, old, value *tree.Node) error {
	before := old.Text()
	if old.Kind() != tree.String {
		before = ""
	}
	if edit.Format.Traits().Pieces && isEncryptedText(place.Key(), before) {
		return errSOPS()
	}
	edit.Inspect = func(was, is *embedded.Document) error {
		return s.inspectEdit(place, is, &kube.Edit{Schema: s.schemas.InString(is.Root()), Old: was.Root(), New: is.Root()})
	}
	return cmp.Or(s.inspect(place, old, value), edit.Check(place.Key(), before, value.Text()))
}
