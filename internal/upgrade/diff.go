// Package upgrade compares two renders of the same manifests. [Diff] shows what
// has changed between them, and [Review] what that means for a config.
package upgrade

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/pairing"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Report is what to print. Its text is empty if there is nothing to tell.
type Report struct {
	Text     string
	Warnings problem.List
}

// Diff shows the resources whose data differs, and lists those that only one side has.
func Diff(before, after *pairing.Side, options preview.Options) (*Report, error) {
	pairs, err := pairing.Match(before, after)
	if err != nil {
		return nil, err
	}
	var changed []pairing.Pair
	var list strings.Builder
	for _, pair := range pairs {
		switch {
		case pair.New == nil:
			list.WriteString(problem.Printable("removed: "+pair.Old.ID.String()) + "\n")
		case pair.Old == nil:
			list.WriteString(problem.Printable("added: "+pair.New.ID.String()) + "\n")
		case !pair.SameText():
			changed = append(changed, pair)
		}
	}
	text, err := preview.Diff(len(changed), func(i int) (preview.Change, error) { return changeOf(changed[i]) }, options)
	if err != nil {
		return nil, err
	}
	return &Report{Text: text + list.String(), Warnings: slices.Concat(notCompared(before), notCompared(after))}, nil
}

func notCompared(side *pairing.Side) problem.List {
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
func changeOf(pair pairing.Pair) (preview.Change, error) {
	change := preview.Change{File: pair.Old.Part.File, AfterFile: pair.New.Part.File}
	if openMetadata(&change, pair) {
		return change, nil
	}
	var err error
	if change.After, err = pair.New.Open(); err != nil {
		return change, err
	}
	if pair.Old.InList() {
		change.Before, err = pair.Old.Open()
		return change, err
	}
	if change.Document, err = pair.Old.Part.Open(); err != nil {
		return change, err
	}
	change.Before = change.Document.Root()
	return change, nil
}

// openMetadata is a short cut for the many resources in which an upgrade
// changes only a label. It fills in the change from the metadata alone, and
// reports whether that turns the old text into the new, which proves that all else is equal.
func openMetadata(change *preview.Change, pair pairing.Pair) bool {
	if pair.Old.InList() || pair.New.InList() {
		return false
	}
	before, oldErr := pair.Old.Part.OpenOnly(nil)
	after, newErr := pair.New.Part.OpenOnly(nil)
	if oldErr != nil || newErr != nil || !before.IsPartial() || !after.IsPartial() || tree.Equal(before.Root(), after.Root()) {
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
