package engine

import (
	"strconv"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// merge applies a strategic or merge patch.
func (a *patchAction) merge(s *step, place *selector.Place, value *tree.Node, body patchBody) (*tree.Node, error) {
	if !fitsKind(place, value, body) {
		return nil, wrongKind(place, value, body.tree)
	}
	changes := asStored(place, body.tree)
	if place.IsRoot() {
		changes = withoutIdentity(changes, value, s.Options)
		changes = acrossStores(changes, value, place.SharedStores(), s.Options)
	}
	options := a.mergeOptions(s, place, body.document)
	options.PicksBlocks = body.kind == config.Strategic || s.Options.Strict
	if body.kind == config.Merge {
		return options.Merge(value, changes, s.schemas.At(place))
	}
	strategic := patch.Strategic{Options: options, Keys: a.keys, InferNames: s.Options.InferKeys}
	strategic.Lines = place.InString() && place.Enclosing().Format().Traits().Pieces
	return strategic.Apply(value, changes, s.schemas.At(place))
}

// mergeOptions has a patcher tell the step what a document of the patch does below a place.
func (a *patchAction) mergeOptions(s *step, place *selector.Place, document int) patch.Options {
	options := patch.Options{
		IfAbsent:      s.Options.IfAbsent,
		Layout:        place,
		HoldsDocument: holdsDocument,
		Drifted:       func(met patch.Sign) bool { return s.noticeInPatch(place, document, met) },
	}
	if !s.inPlace && nothingFound.applies(s.Options) {
		options.Removed = func(removal patch.Removal) {
			s.searches = append(s.searches, s.searchOfRemoval(place, document, removal))
		}
	}
	if s.tracksPlaces || a.printed != nil {
		options.Placed = func(one patch.Place) {
			t := touchOf(place, document, one)
			if one.Before != nil && one.After == nil && a.printed != nil && a.printed.HasPrinted(one.By) && s.failure == nil {
				s.failure = problem.New("the template prints null here, which would remove the key").
					Hint("give the parameter a value or a default; to remove the key, write null itself under an if").Under(t.text())
			}
			if !place.IsRoot() || !isIdentity(one) {
				s.touched(t)
			}
		}
	}
	return options
}

// documentIn returns the document in the string under a key, if ls would list it as one.
func documentIn(key, text string) (*tree.Node, bool) {
	root, isDocument := view.Of(tree.NewMapping().Set(key, tree.NewString(text))).Get(key).Document()
	return root.Stored(), isDocument
}

func holdsDocument(key, text string) bool {
	_, isDocument := documentIn(key, text)
	return isDocument
}

func (s *step) searchOfRemoval(place *selector.Place, document int, removal patch.Removal) search {
	one := search{name: "removal " + strconv.Itoa(document) + " " + removal.Path.Words(tree.Public), found: removal.Explain == nil}
	if !one.found {
		one.rule = nothingFound
		one.what = "the removal"
		one.explain = func() *problem.Error {
			return removal.Explain(s.former(append(place.Location(), removal.In...))).Under(place.Path())
		}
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
