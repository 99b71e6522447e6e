package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/preview"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/sequence"
	"github.com/inlay-krm/inlay/internal/view"
)

// The sorts of finding, as JSON and the summary name them.
const (
	misfit     = "misfit"
	lost       = "lost"
	shifted    = "shifted"
	overridden = "overridden"
	needless   = "needless"
)

// Input is one render, and the entries with the parameters that they have there.
type Input struct {
	Side    *delta.Side
	Entries []config.Entry
}

// Review runs a config on both renders. It tells of the entries that do not fit the new one, the
// places that they no longer reach, the values that they override and upstream has changed, and
// the entries that have become needless. The warnings are those of the run on the new render.
func Review(before, after Input, options preview.Options) (preview.Output, problem.List, error) {
	renders, err := Pair(before.Side, after.Side)
	if err != nil {
		return preview.Output{}, nil, err
	}
	r := review{Renders: renders, options: options, ignored: preview.Ignored{}}
	if len(options.Ignore) > 0 {
		for _, resource := range slices.Concat(r.Old.All, r.New.All) {
			maps.Copy(r.ignored, options.Ignored(resource.Root()))
		}
	}
	old, err := r.Run(r.Old, before.Entries)
	if err != nil {
		return preview.Output{}, nil, err
	}
	now, err := r.Run(r.New, after.Entries)
	if err != nil {
		return preview.Output{}, nil, err
	}
	for i := range now.Entries {
		r.entry(old.Entries[i], now.Entries[i])
	}
	return write(r.rows, options.Style), now.Warnings, r.Err()
}

type review struct {
	*Renders
	options preview.Options
	ignored preview.Ignored
	rows    []preview.Row

	// old and now are the entry under review.
	old, now *Outcome
	// told has what a finding about that entry has named already.
	told map[*view.Node]bool
}

func (r *review) entry(old, now *Outcome) {
	r.old = old
	r.now = now
	r.told = map[*view.Node]bool{}
	for _, failure := range now.Problems {
		message := failure.Error()
		if len(old.Problems) > 0 {
			message += "\n  the entry does not fit the old render either"
		}
		r.add(preview.Row{Finding: misfit, Resource: kube.ID(failure.Resource), Selector: failure.Words(failure.Path), Message: message})
	}
	isNeedless := len(now.Problems) == 0 && len(old.Problems) == 0 && old.Changed && !now.Changed
	if isNeedless {
		r.add(preview.Row{Finding: needless, Message: "the entry changes the old render, and nothing in the new one"})
	}
	r.indexes()
	for _, place := range old.Places {
		r.place(place, !isNeedless)
	}
	if len(old.Problems) == 0 {
		return
	}
	// The run on the old render has not got to all the places.
	for _, place := range now.Places {
		if versions := r.Follow(place); len(versions) == len(place.Way) && len(old.At(place.SpotIn(versions))) == 0 {
			r.override(place, place.Resource, valueAt(place, place.SpotIn(versions)), place.Value())
		}
	}
}

func (r *review) add(row preview.Row) {
	entry := r.now.Entry
	row.Entry = entry.Source
	row.EntryName = entry.Name
	if r.options.ShowSecrets {
		row.Path = row.Path.Revealed()
	}
	r.rows = append(r.rows, row)
}

// valueAt returns what the other render has at a place's spot there, or nil.
func valueAt(place *Place, spot Spot) *view.Node {
	if spot.Missing != "" || place.Inserts() && len(place.Rest) == 0 {
		return nil
	}
	return spot.Node
}

// indexes reports each index that picks another item than it did.
func (r *review) indexes() {
	type pick struct {
		list     *view.Node
		selector string
	}
	picks := map[pick]*Place{}
	for _, item := range r.now.Indexed {
		if len(item.Rest) == 0 {
			picks[pick{item.Way.End().Parent(), item.selector}] = item
		}
	}
	for _, item := range r.old.Indexed {
		versions := r.Follow(item)
		if len(item.Rest) > 0 || len(versions) < len(item.Way)-1 {
			continue
		}
		other := picks[pick{versions[len(item.Way)-2], item.selector}]
		if other == nil || len(versions) == len(item.Way) && versions.End() == plain(other.Way.End()) {
			continue
		}
		was, is := item.Way.End(), other.Way.End()
		if r.told[was] || r.ignored.Covers(was) || r.ignored.Covers(is) {
			continue
		}
		r.told[was] = true
		r.told[plain(was)] = true
		r.shift(other.Resource, was, is)
	}
}

// shift reports an index that picked one item, and picks another.
func (r *review) shift(in *Resource, was, is *view.Node) {
	row := preview.Row{
		Finding: shifted, Resource: in.ID, Path: is.Parent().Path().Append(selector.ItemStep(is.Index())),
		Message: "the index lands on another item",
	}
	areNamed := len(was.Step().Match) > 0 && len(is.Step().Match) > 0
	switch oldFlag, newFlag := FlagBefore(was), FlagBefore(is); {
	case areNamed && oldFlag != "" && newFlag != "":
		row.Message += fmt.Sprintf(": it was the value of %s, and is that of %s", oldFlag, newFlag)
	case areNamed:
		row.Message += fmt.Sprintf(": it was %s, and is %s", was.Step(), is.Step())
	}
	// For a reader the names say more than two whole items would.
	if !areNamed || r.options.Style == preview.JSON {
		row.Old = r.options.Value(was, is)
		row.New = r.options.Value(is, was)
	}
	r.add(row)
}

// place reports what has become of one place that the entry had in the old render.
func (r *review) place(place *Place, mayOverride bool) {
	if slices.ContainsFunc(place.Way, func(node *view.Node) bool { return r.told[node] }) {
		return
	}
	versions := r.Follow(place)
	spot := place.SpotIn(versions)
	reached := r.now.At(spot)
	isThere := len(versions) == len(place.Way)
	hasFailed := len(r.now.Problems) > 0
	switch {
	case len(versions) == 0:
		r.lose(place, place.Way[0], nil, "the new render has no such resource")
	case !isThere && (len(reached) == 0 || place.Before != nil && (len(versions) < len(place.Way)-1 || place.Way.End().IsItem())):
		// Only a key that the entry makes again counts as a value that upstream has changed.
		r.lose(place, place.Way[len(versions)], versions.End(), "upstream has removed or renamed it")
	case !r.now.targets[place.Resource.Other]:
		r.lose(place, place.Way[0], nil, "the target no longer matches this resource")
	case place.InText:
		r.matches(place, spot)
	case len(reached) == 0 && !hasFailed:
		r.lose(place, place.Way.End(), nil, "it is still there, and the entry no longer selects it")
	case !mayOverride:
	case len(reached) > 0:
		r.override(reached[0], place.Resource.Other, place.Value(), valueAt(place, spot))
	default:
		r.override(place, place.Resource.Other, place.Value(), valueAt(place, spot))
	}
}

// lose reports a value on the way to a place that the entry no longer reaches.
// Holder is the collection of the new render that lacks it, if there is one.
func (r *review) lose(place *Place, node, holder *view.Node, message string) {
	isTold := func(failure *problem.Error) bool {
		isAbout := holder != nil && failure.Resource == problem.Resource(place.Resource.Other.ID)
		return failure.Class == problem.NoTarget && node.Parent() == nil || isAbout && failure.Path.Words(tree.Public) == holder.Path().Text().Words(tree.Public)
	}
	if r.ignored.Covers(place.Way.End()) || slices.ContainsFunc(r.now.Problems, isTold) {
		return
	}
	r.told[node] = true
	r.add(preview.Row{Finding: lost, Resource: place.Resource.ID, Path: node.Path(), Message: message})
}

// matches reports a string in which a replacement finds less than it did. One that still does its work overrides nothing.
func (r *review) matches(place *Place, spot Spot) {
	was, is := place.Count.Total(), r.now.Matches(spot, place.Part)
	old, now := place.Value(), valueAt(place, spot)
	if is >= was || r.now.Entry.Action != config.Replace || r.ignored.Covers(old) || r.ignored.Covers(now) {
		return
	}
	row := preview.Row{
		Finding: lost, Resource: place.Resource.Other.ID, Path: place.Way.End().Path(),
		Message: fmt.Sprintf("the matches of the replacement fall from %d to %d", was, is),
	}
	if old != nil && !view.HasLines(old.Value().Text()) {
		row.Old = r.options.Value(old, now)
		row.New = r.options.Value(now, old)
	}
	r.add(row)
}

// override reports each of upstream's changes between two versions of the value that an entry writes or removes at a place.
func (r *review) override(place *Place, in *Resource, old, now *view.Node) {
	if place.InText || len(place.Path) == 0 || old == nil && now == nil {
		return // To delete a resource is to override none of its values.
	}
	if place.After.Kind() == tree.Mapping && place.After == place.Before {
		return // The patch only names the mapping.
	}
	top := cmp.Or(now, old)
	var patched *view.Node
	if place.After != nil {
		// Under its key, a file opens in the same format as upstream's.
		patched = view.Of(tree.NewMapping(tree.Child{Key: top.Key(), Value: place.After})).Get(top.Key())
	}
	r.changes(delta.Compare(old, now), in, patched)
}

// changes goes down to the smallest changes. Patched is what the entry leaves in the place of the change.
func (r *review) changes(change *delta.Change, in *Resource, patched *view.Node) {
	if change.Kind == delta.Same || r.ignored.Covers(change.Old) || r.ignored.Covers(change.New) {
		return
	}
	if len(change.Children) == 0 {
		r.tell(change, in, patched)
	}
	for _, child := range change.Children {
		r.changes(child, in, r.patchedAt(cmp.Or(child.New, child.Old), patched))
	}
}

// patchedAt returns the entry's version of a value, given its version of the parent.
func (r *review) patchedAt(node, parent *view.Node) *view.Node {
	switch {
	case parent == nil:
		return nil
	case node.IsDocumentRoot() && parent.Kind() != tree.String:
		return nil
	}
	return r.Child(node, parent, nil)
}

func (r *review) tell(change *delta.Change, in *Resource, patched *view.Node) {
	old, now := change.Old, change.New
	row := preview.Row{
		Finding: overridden, Resource: in.ID, Path: cmp.Or(now, old).Path(),
		Old: r.options.Value(old, now, patched), New: r.options.Value(now, old, patched), Patched: r.options.Value(patched, old, now),
	}
	areTexts := row.Old.Kind() == tree.String && row.New.Kind() == tree.String
	if !areTexts || !view.HasLines(row.Old.Text()) || !view.HasLines(row.New.Text()) {
		r.add(row)
		return
	}
	oldLines, newLines := strings.Split(row.Old.Text(), "\n"), strings.Split(row.New.Text(), "\n")
	join := func(lines []string) *tree.Node {
		if len(lines) == 0 {
			return nil
		}
		return tree.NewString(strings.Join(lines, "\n"))
	}
	for _, hunk := range sequence.Diff(oldLines, newLines) {
		row.Message = fmt.Sprintf("at line %d", hunk.NewStart+1)
		row.Old = join(oldLines[hunk.OldStart:hunk.OldEnd])
		row.New = join(newLines[hunk.NewStart:hunk.NewEnd])
		r.add(row)
	}
}
