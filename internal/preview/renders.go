package preview

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Renders shows the resources whose data differs between two renders, and last those that only one of them has.
func Renders(before, after *delta.Side, options Options) (out Output, warnings problem.List, err error) {
	pairs, err := delta.Resources(before, after)
	if err != nil {
		return out, nil, err
	}
	var both, onlyOne []delta.Pair
	for _, pair := range pairs {
		if pair.Old == nil || pair.New == nil {
			onlyOne = append(onlyOne, pair)
		} else if !pair.SameText() {
			both = append(both, pair)
		}
	}
	// A unified diff only names the resources that come or go.
	if options.Style != Unified {
		both = append(both, onlyOne...)
		onlyOne = nil
	}
	if out, warnings, err = showEach(len(both), func(i int) (Change, error) { return changeOf(both[i]) }, options); err != nil {
		return out, nil, err
	}
	lines := []string{out.Text}
	for _, pair := range onlyOne {
		line, err := lineOf(pair, options)
		if err != nil {
			return Output{}, nil, err
		}
		if line != "" {
			lines = append(lines, problem.Printable(line)+"\n")
		}
	}
	out = Output{Text: strings.Join(lines, ""), Differs: out.Differs || len(lines) > 1}
	return out, slices.Concat(warnings, notCompared(before), notCompared(after)), nil
}

// lineOf names a resource that only one render has. It is empty if that is ignored as a whole, as by [?kind=Secret].
func lineOf(pair delta.Pair, options Options) (string, error) {
	change, err := changeOf(pair)
	if err != nil {
		return "", err
	}
	d := newDifference(change, options)
	if d.ignored.hides(d.root) {
		return "", nil
	}
	return wordFor(d.root) + ": " + d.newID.String(), nil
}

func notCompared(side *delta.Side) problem.List {
	if len(side.Resources) == 0 && len(side.Files) == 1 { // A failed command in a pipe leaves that.
		return problem.List{problem.New("it holds no resources").In(side.Files[0].Name)}
	}
	if len(side.Others) == 0 {
		return nil
	}
	first := side.Others[0]
	warning := problem.New("the document at line %d is no resource, and is not compared", first.LinesBefore+1).In(first.File)
	if more := len(side.Others) - 1; more > 0 {
		warning = warning.Hint("%d more like this are not shown", more)
	}
	return problem.List{problem.About(warning, problem.Resource{}, tree.Public)}
}

// changeOf returns a pair as a change to the old document, so that the two
// renders may differ in layout and comments without that showing.
func changeOf(pair delta.Pair) (change Change, err error) {
	if pair.Old != nil {
		change.File = pair.Old.Part.File
	}
	if pair.New != nil {
		change.AfterFile = pair.New.Part.File
	}
	if pair.Old != nil && pair.New != nil && openMetadata(&change, pair) {
		return change, nil
	}
	if pair.New != nil {
		if change.After, err = pair.New.Open(); err != nil {
			return change, err
		}
	}
	switch {
	case pair.Old == nil:
	case pair.Old.InList():
		change.Before, err = pair.Old.Open()
	default:
		if change.Document, err = pair.Old.Part.Open(); err == nil {
			change.Before = change.Document.Root()
		}
	}
	change.Before = kube.Hide(change.Before)
	change.After = kube.Hide(change.After)
	return change, err
}

// openMetadata is a short cut for the many resources in which an upgrade
// changes only a label. It fills in the change from the metadata alone, and
// reports whether that turns the old text into the new, which proves that all else is equal.
func openMetadata(change *Change, pair delta.Pair) bool {
	if pair.Old.InList() || pair.New.InList() {
		return false
	}
	before, oldErr := pair.Old.Part.OpenOnly(nil)
	after, newErr := pair.New.Part.OpenOnly(nil)
	if oldErr != nil || newErr != nil || !before.IsPartial() || !after.IsPartial() || tree.Equal(before.Root(), after.Root()) {
		return false
	}
	if kube.Hide(before.Root()) != before.Root() || kube.Hide(after.Root()) != after.Root() {
		return false
	}
	if text, err := before.Rewrite(after.Root()); err != nil || text != after.Text {
		return false
	}
	change.Before = before.Root()
	change.After = after.Root()
	change.Document = before
	change.AfterText = after.Text
	return true
}
