package upgrade

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// Run is what a config has done to one render.
type Run struct {
	// Entries are in the order of the config.
	Entries  []*Outcome
	Warnings problem.List
}

// Outcome is what one entry has done.
type Outcome struct {
	engine.EntryReport
	// Places are what it writes or removes, and Checked what its expect and its tests look at.
	Places, Checked []*Place
	// Indexed are the items that it picks by their position.
	Indexed []*Place

	targets map[*Resource]bool
	// These have Places and Checked by their spots, and are nil until they are needed.
	bySpot, checkedBySpot map[Spot][]*Place
}

// Run applies the entries to a render. An entry that does not fit is no error here.
func (r *Renders) Run(render *Render, entries []config.Entry) (*Run, error) {
	e, err := engine.Compile(entries, nil)
	if err != nil {
		return nil, err
	}
	options := engine.Options{Steps: true, NoRestart: true, Parsed: render.documents}
	if render == r.New {
		options.Old = r.oldVersion
		options.WasThere = func(id kube.ID) bool { return r.oldResource(id) != nil }
	}
	report, err := e.PatchFiles(render.Files, options)
	if report == nil {
		return nil, err
	}
	run := &Run{Warnings: report.Warnings}
	positions := positions{}
	for _, entry := range report.Entries {
		outcome := &Outcome{EntryReport: entry, targets: map[*Resource]bool{}}
		for _, step := range entry.Steps {
			outcome.add(render.find(step.ID, step.Before), step, positions)
		}
		run.Entries = append(run.Entries, outcome)
	}
	return run, r.Err()
}

// oldVersion returns what the old render has for a resource of the new one, or nil. It is safe for concurrent use.
func (r *Renders) oldVersion(id kube.ID) *tree.Node {
	old := r.oldResource(id)
	if old == nil {
		return nil
	}
	root, _ := old.open() // Without it, a hint only says more.
	return root
}

func (r *Renders) oldResource(id kube.ID) *Resource {
	if now := r.New.byID[identity{ID: id}]; now != nil {
		return now.Other
	}
	return nil
}

func (o *Outcome) add(target *Resource, step engine.Step, known positions) {
	if target.Root() == nil {
		return
	}
	o.targets[target] = true
	locate := func(place engine.Place) *Place {
		located := &Place{Place: place, Resource: target}
		located.locate(known)
		return located
	}
	for _, place := range step.Places {
		o.Places = append(o.Places, locate(place))
	}
	for _, place := range step.Checked {
		o.Checked = append(o.Checked, locate(place))
	}
	for _, index := range step.Indexes {
		path := index.Path
		if len(path) == 0 || !path[len(path)-1].IsItem {
			path = path.Append(selector.ItemStep(0)) // It is a name that stands once.
		}
		way := append(make([]*tree.Node, len(path)-1), index.List)
		item := locate(engine.Place{Path: path, Way: way, Before: index.List})
		item.selector = index.Selector.Text().Words(tree.Public)
		o.Indexed = append(o.Indexed, item)
	}
}

// Targets reports whether the entry's target has matched a resource.
func (o *Outcome) Targets(resource *Resource) bool { return o.targets[resource] }

// At returns the entry's places at a spot of its render.
func (o *Outcome) At(spot Spot) []*Place {
	if o.bySpot == nil {
		o.bySpot = bySpot(o.Places)
	}
	return o.bySpot[spot]
}

// Repeats reports whether the entry does at a spot what it did at a place of the other render. That another
// of its selectors or operations gets there is not enough, since two of them may have swapped their items.
func (o *Outcome) Repeats(place *Place, spot Spot) bool {
	return slices.ContainsFunc(o.At(spot), func(own *Place) bool {
		// A template may print other parts for another render, and without an index it can swap nothing.
		return o.Entry.Template && len(o.Indexed) == 0 || isSamePart(own.Part, place.Part) || tree.Equal(own.After, place.After)
	})
}

func isSamePart(a, b engine.Part) bool {
	areOperations := len(a.Path) > 0 && len(b.Path) > 0 && a.Path[0].IsItem
	return a.Index == b.Index && (!areOperations || a.Path[0].Index == b.Path[0].Index)
}

// Checks reports whether the entry's expect or one of its tests looks at a spot.
func (o *Outcome) Checks(spot Spot) bool {
	if o.checkedBySpot == nil {
		o.checkedBySpot = bySpot(o.Checked)
	}
	return len(o.checkedBySpot[spot]) > 0
}

func bySpot(places []*Place) map[Spot][]*Place {
	index := map[Spot][]*Place{}
	for _, place := range places {
		for _, spot := range place.spots() {
			index[spot] = append(index[spot], place)
		}
	}
	return index
}

// Matches counts the matches or hunks that one part of the entry has at a spot.
func (o *Outcome) Matches(spot Spot, part engine.Part) int {
	count := 0
	for _, place := range o.At(spot) {
		if place.Part.Index == part.Index {
			count += place.Count.Total()
		}
	}
	return count
}

// TouchesSecret reports whether the entry has read a Secret, or has had a target or a place in one.
func (o *Outcome) TouchesSecret() bool {
	isSecret := func(step engine.Step) bool {
		return step.Secrecy > tree.Public || view.Of(step.Before).Secrecy() > tree.Public
	}
	isInSecret := func(place *Place) bool {
		return place.Way.End().Secrecy() > tree.Public || view.CarriesSecret(place.After)
	}
	return slices.ContainsFunc(o.Steps, isSecret) || slices.ContainsFunc(slices.Concat(o.Places, o.Checked), isInSecret)
}
