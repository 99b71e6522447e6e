package engine

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// diffAction applies a unified diff to strings.
type diffAction struct {
	diff    *patch.Diff
	secrecy tree.Secrecy
}

func parseDiff(s source) (action, error) {
	switch kind := s.Body.Kind(); {
	case !s.hasInto():
		return nil, problem.New("a diff needs into, which names the string that it changes")
	case kind != tree.String && kind != tree.Null:
		return nil, problem.New("a diff is a string, and this patch is %s", kind).Hint("write patch: | above its lines")
	}
	text := ""
	if s.Body.Kind() == tree.String {
		text = s.Body.Text()
	}
	// As written first, so that only the author's lines make its structure.
	diff, err := patch.ParseDiff(text)
	if err == nil && s.printed != nil {
		diff, err = patch.ParseDiff(s.fillText(text, markFurtherLines))
	}
	switch {
	case err != nil:
		return nil, within("the patch", err)
	case s.MergeKeys != nil:
		return nil, problem.New("mergeKeys is for a strategic patch, and this one is a diff")
	}
	return diffAction{diff, s.secrecyOf(text)}, s.refuseIfAbsent("a diff")
}

// markFurtherLines makes each further line of a printed value added, removed or kept as its first one is.
func markFurtherLines(value, before string) string {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if line == "" || strings.IndexByte("+- ", line[0]) < 0 {
		return ""
	}
	return strings.ReplaceAll(value, "\n", "\n"+line[:1])
}

func (diffAction) reach() reach { return everything }

func (diffAction) find(s *step, into selector.Selector) ([]*selector.Place, error) {
	return s.selectInto(into, selector.Options{Last: selector.Reading{Base64: s.Base64}})
}

func (a diffAction) apply(s *step, places []*selector.Place) error {
	for _, place := range places {
		if err := place.Update(func(old *tree.Node) (*tree.Node, error) { return a.edit(s, place, old) }); err != nil {
			return err
		}
	}
	return nil
}

func (a diffAction) edit(s *step, place *selector.Place, old *tree.Node) (*tree.Node, error) {
	before := ""
	switch old.Kind() {
	case tree.String:
		before = old.Text()
	case tree.Null:
	default:
		return nil, problem.New("a diff changes a string, and this is %s", old.Kind())
	}
	encode := func(text string) string { return text }
	if embedded.IsDataURL(before) {
		url, err := embedded.DecodeURL(before)
		if err != nil {
			return nil, err
		}
		before = url.Text()
		encode = url.Encode
	}
	if len(before) > problem.MaxString {
		return nil, problem.TooLarge("the string")
	}
	result, err := a.diff.Apply(before, s.inPlace)
	if err != nil {
		return nil, err
	}
	for _, unproved := range result.Unproved {
		s.warnings = append(s.warnings, unproved.Under(place.Path()))
	}
	for _, applied := range result.Applied {
		if !s.inPlace {
			s.drifted(applied.Under(place.Path()))
		}
	}
	value := old
	if result.Text != before {
		if hasHash(place) {
			return nil, errHash()
		}
		secrecy := max(old.Secrecy(), a.secrecy)
		value = tree.NewString(encode(result.Text)).WithSecrecy(secrecy)
		decoded := old
		if old.Kind() == tree.String {
			decoded = tree.NewString(before).WithSecrecy(old.Secrecy())
		}
		err = s.checkTextEdit(place, selector.TextEdit{What: "the diff", Format: s.Format}, decoded, tree.NewString(result.Text).WithSecrecy(secrecy))
	}
	if s.tracksPlaces && a.diff.Hunks() > 0 {
		s.touched(touch{base: place, at: place, before: old, after: value, matches: a.diff.Hunks()})
	}
	return value, err
}
