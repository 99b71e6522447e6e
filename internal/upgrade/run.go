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
	// bySpot is nil until it is needed.
	bySpot map[Spot][]*Place
}

// Run applies the entries to a render. An entry that does not fit is no error here.
func (r *Renders) Run(render *Render, entries []config.Entry) (*Run, error) {
	e, err := engine.Compile(entries, nil)
	if err != nil {
		return nil, err
	}
	options := engine.Options{Steps: true, NoRestart: true}
	if render == r.New {
		options.Old = r.oldVersion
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
	now := r.New.byID[identity{ID: id}]
	if now == nil || now.Other == nil {
		return nil
	}
	root, _ := now.Other.open() // Without it, a hint only says more.
	return root
}

func (o *Outcome) add(target *Resource, step engine.Step, known positions) {
	if target.Root() == nil {
		return
	}
	o.targets[target] = true
	locate := func(place engine.Place) *Place {
		located := &Place{Place: place, Resource: target, Secrecy: step.Secrecy}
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
		o.bySpot = map[Spot][]*Place{}
		for _, place := range o.Places {
			for _, one := range place.spots() {
				o.bySpot[one] = append(o.bySpot[one], place)
			}
		}
	}
	return o.bySpot[spot]
}

// Checks reports whether the entry's expect or one of its tests looks at a spot.
func (o *Outcome) Checks(spot Spot) bool {
	return slices.ContainsFunc(o.Checked, func(place *Place) bool { return slices.Contains(place.spots(), spot) })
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

// IsPublic reports whether the entry has run, and has had nothing to do with a Secret.
func (o *Outcome) IsPublic() bool {
	isSecret := func(step engine.Step) bool {
		return step.Secrecy > tree.Public || view.IsSecret(step.Before) || step.ID.Kind == "Secret"
	}
	isInSecret := func(place *Place) bool {
		return place.Way.End().Secrecy() > tree.Public || view.CarriesSecret(place.After)
	}
	return len(o.Steps) > 0 && !slices.ContainsFunc(o.Steps, isSecret) && !slices.ContainsFunc(slices.Concat(o.Places, o.Checked), isInSecret)
}
