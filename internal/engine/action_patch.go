package engine

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/template"
)

// patchAction applies the documents of a strategic, merge or JSON 6902 patch in turn.
type patchAction struct {
	bodies []patchBody
	// keys holds what mergeKeys says, by the Origin of each list of the patch.
	keys map[*tree.Node]patch.Key
	// printed knows the values that a template has printed into the patch. It is nil without one.
	printed *template.Renderer
}

type patchBody struct {
	// document is its index among all the documents of the patch, empty ones too.
	document int
	kind     config.Type
	ops      patch.Operations
	tree     *tree.Node
}

func parsePatch(s source) (action, error) {
	docs, err := documents(s.Body)
	if err != nil {
		return nil, within("the patch", err)
	}
	a := &patchAction{printed: s.printed}
	for i, doc := range docs {
		body, err := parseBody(s, doc)
		if err != nil {
			return nil, err
		}
		body.document = i
		if !isEmpty(body.tree) {
			a.bodies = append(a.bodies, body)
		}
	}
	if s.MergeKeys != nil {
		return a, a.parseKeys(s.MergeKeys)
	}
	return a, nil
}

func parseBody(s source, doc *tree.Node) (patchBody, error) {
	body := patchBody{kind: s.Type}
	if body.kind == "" && patch.IsOperations(doc) {
		body.kind = config.JSON6902
	}
	switch body.kind {
	case config.JSON6902:
		body.tree = s.fill(fillPointers(s, doc), nil)
	case config.Merge:
		body.tree = s.fill(doc, patch.IsMark)
	default:
		body.kind = config.Strategic
		body.tree = s.fill(doc, func(child tree.Child) bool { return patch.IsDirective(child.Key) })
	}
	err := within("the patch", problem.NoRepeats(body.tree))
	switch {
	case err != nil || isEmpty(body.tree):
	case body.kind == config.JSON6902:
		if body.ops, err = patch.ParseOperations(body.tree); err == nil {
			err = s.refuseIfAbsent("a json6902 patch")
		}
	case body.deletes() && s.Into == ".":
		err = errDeletesRoot()
	case body.kind == config.Strategic:
		err = within("the patch", patch.CheckDirectives(body.tree))
	}
	return body, err
}

func errDeletesRoot() error {
	return problem.New("$patch: delete removes a whole resource only when the entry has no into")
}

// isEmpty reports whether a patch changes nothing, whatever it is applied to.
func isEmpty(patch *tree.Node) bool { return patch.Kind() == tree.Mapping && patch.Len() == 0 }

func (b patchBody) deletes() bool { return b.kind == config.Strategic && patch.Deletes(b.tree) }

// fillPointers fills the paths of operations, where a value after a slash is one key.
func fillPointers(s source, ops *tree.Node) *tree.Node {
	if s.printed == nil || ops.Kind() != tree.List {
		return ops
	}
	asOneKey := func(value, before string) string {
		if before == "" {
			return value
		}
		return patch.EscapeToken(value)
	}
	children := ops.Children()
	for i, child := range children {
		for _, field := range []string{"path", "from"} {
			if text := child.Value.Get(field).Text(); template.HasPlaceholder(text) {
				child = child.With(child.Value.Set(field, tree.NewString(s.printed.EscapedKey(text, asOneKey))))
			}
		}
		children[i] = child
	}
	return ops.WithChildren(children)
}

// split returns an action for each document.
func (a *patchAction) split() []*patchAction {
	parts := make([]*patchAction, len(a.bodies))
	for i := range parts {
		parts[i] = &patchAction{bodies: a.bodies[i : i+1], keys: a.keys}
	}
	return parts
}

func (a *patchAction) reach() reach {
	var sum reach
	for _, body := range a.bodies {
		keys, known := body.ops.TopKeys()
		if body.kind != config.JSON6902 {
			keys = body.tree.Keys()
			known = body.tree.Kind() == tree.Mapping && !slices.ContainsFunc(keys, patch.IsDirective)
		}
		sum = sum.with(reachOf(keys, known))
	}
	return sum
}

// deletes reports whether the action removes the places that into selects.
func (a *patchAction) deletes() bool { return len(a.bodies) == 1 && a.bodies[0].deletes() }

func (a *patchAction) find(s *step, into selector.Selector) ([]*selector.Place, error) {
	if slices.ContainsFunc(a.bodies, func(body patchBody) bool { return body.ops.Transfers() }) {
		s.resource.cache.Reread()
	}
	if !a.deletes() {
		return s.selectInto(into, selector.Options{Last: s.reading(), OpenEnd: true})
	}
	options := selector.Options{Create: s.creation(selector.CreateImplicit), Last: s.reading(), Overwrites: true}
	places, miss, err := s.root.Select(into, options)
	mayBeDone := len(places) == 0 && into.LacksOnlyEnd(miss) && len(miss.Unparsed) == 0
	// In place, an earlier run may have removed it.
	s.noteInto(into, options, len(places) > 0 || s.inPlace && mayBeDone, miss)
	if mayBeDone {
		s.unchecked = nil // All that expect could look at is what the entry removes.
	}
	return places, err
}

func (a *patchAction) apply(s *step, places []*selector.Place) error {
	// Inner places first, so that a place around them is patched with their results in it.
	for _, place := range slices.Backward(places) {
		var err error
		switch {
		case !a.deletes():
			err = place.Update(func(value *tree.Node) (*tree.Node, error) { return a.patchValue(s, place, value) })
		case place.IsRoot() && s.Into != "":
			err = errDeletesRoot()
		case !s.Options.IfAbsent:
			err = a.remove(s, place)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *patchAction) remove(s *step, place *selector.Place) error {
	if err := s.inspect(place, place.Node(), nil); err != nil {
		return problem.From(err).Under(place.Path())
	}
	s.touchedWhole(place, place, nil, a.bodies[0].document)
	return place.Remove()
}

func (a *patchAction) patchValue(s *step, place *selector.Place, old *tree.Node) (*tree.Node, error) {
	value, doc := old, place.Document()
	for _, body := range a.bodies {
		var err error
		if body.kind == config.JSON6902 {
			value, err = applyOperations(s, place, value, body)
		} else {
			value, err = a.merge(s, place, value, body)
		}
		if err != nil {
			return nil, err
		}
	}
	if old.Kind() == tree.Null && isEmpty(value) && (old == nil || doc != nil) {
		return old, nil // The patch only removes what is not there.
	}
	value, err := s.vetted(place, old, value)
	return value, cmp.Or(err, checkHidden(old, value))
}

func applyOperations(s *step, place *selector.Place, value *tree.Node, body patchBody) (*tree.Node, error) {
	doc := place.Document()
	options := patch.OperationOptions{
		Create:       s.Options.Create,
		AllowMissing: s.Options.AllowMissing,
		Layout:       place,
		Empty:        doc != nil && doc.Documents() == 0,
		Twins:        place.SharedStores(),
		Secrecy:      secrecyOf,
	}
	if s.tracksPlaces {
		options.Placed = func(one patch.Place) { s.touched(touchOf(place, body.document, one)) }
	}
	if s.trace != nil {
		options.Tested = func(one patch.Place) {
			seen := touchOf(place, body.document, one)
			s.trace.Checked = append(s.trace.Checked, seen.place())
		}
		options.Indexed = func(path selector.Path, list *tree.Node) {
			item := path[len(path)-1].Index
			s.trace.Indexes = append(s.trace.Indexes, Index{Selector: path.Selector(), Path: append(place.Location(), path...), List: list, Item: item})
		}
	}
	ops := body.ops.WithValues(func(value *tree.Node) *tree.Node { return asStored(place, value) })
	value, err := ops.Apply(value, options)
	if err == nil && value == nil && (place.IsRoot() || doc != nil) {
		return nil, problem.New("an operation removes the whole document").Hint("to delete it, use the strategic patch $patch: delete")
	}
	return value, err
}
