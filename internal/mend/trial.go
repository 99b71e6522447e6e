package mend

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// spot returns where the trail ends in the new render.
func (t *trail) spot() upgrade.Spot { return upgrade.SpotOf(t.end(), t.Rest) }

func (t *trail) isReachedBy(outcome *upgrade.Outcome) bool {
	if t.isCheck {
		return outcome.Checks(t.spot())
	}
	return outcome.Repeats(t.Place, t.spot())
}

// trial returns what keeps an outcome on the new render from being the one that the trails ask for, or nil.
func (j *job) trial(outcome *upgrade.Outcome) *problem.Error {
	if len(outcome.Problems) > 0 {
		return outcome.Problems[0]
	}
	if j.losesMatches(outcome) {
		return problem.About(problem.New("the matches of the replacement fall from %d to %d", j.old.Count.Total(), outcome.Count.Total()).
			Hint("inlay compare -c shows where"), problem.Resource{}, tree.Public)
	}
	isWanted := map[*upgrade.Place]bool{}
	for _, t := range j.trails {
		switch {
		case t.InText && !t.isReachedBy(outcome) && len(t.leaps) == 0 && outcome.Count.Meets(j.old.Count):
			// Upstream has only shifted a match to another of the entry's strings.
		case !t.isReachedBy(outcome):
			return j.about(t.Way.End(), "upstream still has it, and the entry does not reach it")
		case t.InText && len(t.leaps) > 0 && outcome.Matches(t.spot(), t.Part) < t.Count.Total():
			return j.about(t.Way.End(), "the replacement has fewer matches in its successor")
		case !t.isCheck && !slices.ContainsFunc(outcome.At(t.spot()), func(place *upgrade.Place) bool { return j.writesAlike(t, place) }):
			return j.about(t.Way.End(), "the entry does not write the same to its successor")
		}
		for _, place := range outcome.At(t.spot()) {
			isWanted[place] = isWanted[place] || !t.isCheck
		}
	}
	if !j.edit.IsEdited() {
		return nil
	}
	for _, place := range outcome.Places {
		if !isWanted[place] && j.isStray(place) {
			j.resources[place.Way[0]] = place.Resource
			return j.about(place.Way.End(), "the entry has never been about this, and would change it")
		}
	}
	return nil
}

// writesAlike reports whether an entry leaves at a new place what it left at the old one.
func (j *job) writesAlike(t *trail, place *upgrade.Place) bool {
	was, is := t.After, place.After
	old, now := t.Value(), place.Value()
	switch {
	case (was == nil) != (is == nil):
		return false
	case old != nil && old.IsItem() && view.FlagOf(was.Text()) != "":
		// To put the old flag in the place of the new one would undo upstream's rename.
		keptFlag := view.FlagOf(was.Text()) == view.FlagOf(old.Value().Text())
		return !keptFlag || view.FlagOf(is.Text()) == view.FlagOf(now.Value().Text())
	case old != nil && old.IsItem() && t.isLeap(now) && was.Kind() == tree.Mapping:
		field := j.NameField(old)
		keptName := field != nil && view.NameIn(was, field) == view.NameIn(old.Value(), field)
		return !keptName || view.NameIn(is, field) == view.NameIn(now.Value(), field)
	case len(t.leaps) == 0 || t.InText || j.entry.Template || !was.Kind().IsScalar() || t.Part.Path != nil && t.Part.Path[0].IsItem:
		return true // The value may depend on what is there.
	}
	return was.Text() == is.Text()
}

// isStray reports whether a mended entry has come to a place by mistake. A place at
// the end of no trail is right only if the entry has a wildcard that takes in what is new.
func (j *job) isStray(place *upgrade.Place) bool {
	isNew := len(j.Follow(place)) < len(place.Way)
	if isNew {
		// What is new may yet be the successor of something that was never the entry's.
		return !j.hasWildcard()
	}
	return len(j.now.At(place.Spot())) == 0
}

// hasWildcard reports whether the entry as it is written is about things that it does not name.
func (j *job) hasWildcard() bool {
	if j.entry.Target != nil && !isListOfNames(j.entry.Target.Name) {
		return true
	}
	selectors := []string{j.entry.Into}
	docs, _ := j.edit.Documents("set") // A template that does not parse has no wildcard to show.
	for _, doc := range docs {
		selectors = append(selectors, doc.Keys()...)
	}
	return slices.ContainsFunc(selectors, func(text string) bool {
		tokens, _ := j.selectorTokens(text)
		return slices.ContainsFunc(tokens, func(t token) bool { return !t.isName() && t.sort != actionToken && t.sort != conditionToken })
	})
}
