package engine

import (
	"slices"
	"strconv"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/kube"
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
}

type patchBody struct {
	kind config.Type
	ops  patch.Operations
	tree *tree.Node
}

func parsePatch(s source) (action, error) {
	docs, err := documents(s.Body)
	if err != nil {
		return nil, within("the patch", err)
	}
	a := &patchAction{}
	for _, doc := range docs {
		body, err := parseBody(s, doc)
		if err != nil {
			return nil, err
		}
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
	places, miss, err := s.root.Select(into, selector.Options{Create: s.creation(selector.CreateImplicit), Last: s.reading(), Overwrites: true})
	// In place, an earlier run may have removed it.
	s.noteInto(into, len(places) > 0 || s.inPlace && into.LacksOnlyEnd(miss) && len(miss.Unparsed) == 0, miss)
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
			err = place.Remove()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *patchAction) patchValue(s *step, place *selector.Place, old *tree.Node) (*tree.Node, error) {
	value, doc := old, place.Document()
	for i, body := range a.bodies {
		var err error
		if body.kind == config.JSON6902 {
			value, err = applyOperations(s, place, value, body.ops)
		} else {
			value, err = a.merge(s, place, value, i)
		}
		if err != nil {
			return nil, err
		}
	}
	if old.Kind() == tree.Null && isEmpty(value) && (old == nil || doc != nil) {
		return old, nil // The patch only removes what is not there.
	}
	return s.checked(place, old, value)
}

func applyOperations(s *step, place *selector.Place, value *tree.Node, ops patch.Operations) (*tree.Node, error) {
	doc := place.Document()
	value, err := ops.Apply(value, patch.OperationOptions{
		Create:       s.Options.Create,
		AllowMissing: s.Options.AllowMissing,
		Layout:       place,
		Empty:        doc != nil && doc.Documents() == 0,
		Twins:        place.SharedStores(),
		Secrecy:      kube.SecrecyOf,
	})
	if err == nil && value == nil && (place.IsRoot() || doc != nil) {
		return nil, problem.New("an operation removes the whole document").Hint("to delete it, use the strategic patch $patch: delete")
	}
	return value, err
}

// merge applies the strategic or merge patch with an index among the bodies.
func (a *patchAction) merge(s *step, place *selector.Place, value *tree.Node, index int) (*tree.Node, error) {
	body := a.bodies[index]
	if !fitsKind(place, value, body) {
		return nil, wrongKind(place, value, body.tree)
	}
	changes := asStored(place, body.tree)
	if place.IsRoot() {
		changes = withoutIdentity(changes, value, s.Options)
		changes = acrossStores(changes, value, place.SharedStores(), s.Options)
	}
	options := patch.Options{Strict: s.Options.Strict, Create: s.Options.Create, IfAbsent: s.Options.IfAbsent, Layout: place}
	if !s.inPlace && !s.Options.AllowMissing {
		options.Removed = func(removal patch.Removal) { s.mustFind(searchOfRemoval(place, index, removal)) }
	}
	if body.kind == config.Merge {
		return options.Merge(value, changes)
	}
	strategic := patch.Strategic{Options: options, Keys: a.keys, InferNames: s.Options.InferKeys, InString: place.InString()}
	strategic.Lines = place.InString() && place.Enclosing().Format() == embedded.Text
	if !s.resource.ID.IsBuiltIn() {
		strategic.Dropped = func(err *problem.Error) { s.warnings = append(s.warnings, err.Under(place.Path())) }
	}
	return strategic.Apply(value, changes, s.schemas.At(place))
}

func searchOfRemoval(place *selector.Place, body int, removal patch.Removal) search {
	one := search{name: "removal " + strconv.Itoa(body) + " " + removal.Path.Words(tree.Public), found: removal.Explain == nil}
	if !one.found {
		one.isDrift = true
		one.what = "the removal"
		one.explain = func() *problem.Error { return removal.Explain().Under(place.Path()) }
		one.brief = func() *problem.Error {
			return problem.New("the patch removes %s, which is not there", removal.Path).Under(place.Path())
		}
	}
	return one
}

// fitsKind reports whether a patch may be applied to a value of that kind.
func fitsKind(place *selector.Place, value *tree.Node, body patchBody) bool {
	have, given := value.Kind(), body.tree.Kind()
	isRoot := place.IsRoot() || place.Document() != nil
	switch {
	case given == have || given == value.AsList().Kind() || given == value.AsMapping().Kind():
		return true
	case have.IsScalar() && given.IsScalar() || have == tree.Null:
		return true
	}
	return !isRoot && body.kind == config.Merge
}

func wrongKind(place *selector.Place, value, changes *tree.Node) error {
	if doc := place.Document(); doc != nil && doc.Documents() > 1 {
		return problem.New("the string holds %d YAML documents, and the patch is %s", doc.Documents(), changes.Kind()).
			Hint("pick one document at the end of into, by its index or with a filter such as [kind=Service]")
	}
	failure := problem.New("this is %s, and the patch is %s", value.Kind(), changes.Kind())
	switch {
	case changes.Kind() == tree.String && looksLikeDiff(changes.Text()):
		return failure.Hint("for a unified diff, give type: diff")
	case changes.Kind() == tree.String:
		return failure.Hint("a key needs a colon and a space after it; a file's name belongs in path")
	case changes.Get("op") != nil:
		return failure.Hint("a json6902 patch is a list, so start the operation with a dash")
	case value.Kind() == tree.List:
		return failure.Hint("pick an item at the end of into, such as [name=web], or make the patch a list and give mergeKeys")
	}
	return failure.Hint("to replace it with something of another kind, use set")
}
