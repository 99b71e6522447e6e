// Package mend changes a config so that it does to a new render what it did to an old one.
//
// It takes three steps for each entry that has lost a place. The search follows the way to each
// of the entry's places into the new render, and looks among what is new for the successor of
// whatever is gone; its result is a trail. The rewriter changes the entry's names to lead along
// those trails. The trial runs the result, which must reach the end of each trail and nothing else
// that the old render had. An entry that fails any step is left as it is.
package mend

import (
	"fmt"
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/configfile"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

// Result is a config with its mends, which are not yet written.
type Result struct {
	*configfile.Files
	// Changes has a line for each change, with its evidence.
	Changes []string
	// Left tells why entries are left that do not do what they did.
	Left problem.List
	// Mended and Unmended count the entries.
	Mended, Unmended int

	isSecret map[config.Location]bool
}

// IsSecret reports whether an entry may hold a Secret's value.
func (r *Result) IsSecret(entry *config.Entry) bool { return r.isSecret[entry.At] }

// job is the work on one entry.
type job struct {
	*rewriter
	old *upgrade.Outcome
	// losses are the places that have no clear successor, and that the entry cannot do without.
	losses []*loss
	// spared are those that it can do without, unless its pin has counted them, and remade those that it must add.
	spared, remade []*loss
	// isBroken means that the entry as it is written does not do what it did.
	isBroken bool
	// objection is why a mend has failed its trial, if it has.
	objection *problem.Error
}

type mender struct {
	*search
	files *configfile.Files
	jobs  []*job
}

// Mend mends the entries of the new side. Both sides have the same ones, with their own parameters.
func Mend(before, after upgrade.Input) (*Result, error) {
	renders, err := upgrade.Pair(before.Side, after.Side)
	if err != nil {
		return nil, err
	}
	m := mender{search: newSearch(renders)}
	if m.files, err = configfile.Open(after.Entries); err != nil {
		return nil, err
	}
	old, err := m.Run(m.Old, before.Entries)
	if err != nil {
		return nil, err
	}
	now, err := m.Run(m.New, after.Entries)
	if err != nil {
		return nil, err
	}
	for i, outcome := range now.Entries {
		j := &job{old: old.Entries[i], rewriter: &rewriter{search: m.search, entry: outcome.Entry, edit: m.files.Entry(outcome.Entry.At), now: outcome}}
		j.plan()
		m.jobs = append(m.jobs, j)
	}
	final, err := m.try(now)
	if err != nil {
		return nil, err
	}
	return m.result(final), m.Err()
}

// plan follows the entry's places, and edits it if each that it needs has a successor.
func (j *job) plan() {
	if len(j.old.Problems) > 0 {
		return // What it did is not known.
	}
	j.isBroken = len(j.now.Problems) > 0 || j.losesMatches(j.now)
	places := slices.Concat(j.old.Places, j.old.Checked)
	isKept := func(place *upgrade.Place) bool {
		versions := j.Follow(place)
		return len(versions) == len(place.Way) && (j.now.Repeats(place, place.SpotIn(versions)) || j.now.Checks(place.SpotIn(versions)))
	}
	if !j.isBroken && !slices.ContainsFunc(places, func(place *upgrade.Place) bool { return !isKept(place) }) {
		return
	}
	for i, place := range places {
		t, lost := j.follow(place)
		switch isCheck := i >= len(j.old.Places); {
		case t != nil:
			t.isCheck = isCheck
			j.trails = append(j.trails, t)
			j.isBroken = j.isBroken || !t.isReachedBy(j.now)
		case j.canDoWithout(place, lost):
			j.spared = append(j.spared, lost)
		case !isCheck && place.Count.Found == 0 && lost.gone.Parent() != nil:
			// The entry adds this place, and may be able to add what is gone around it too.
			remade := lost.before
			remade.Place = place.CutAt(len(remade.versions))
			j.trails = append(j.trails, &remade)
			j.remade = append(j.remade, lost)
			j.isBroken = j.isBroken || !remade.isReachedBy(j.now)
		default:
			j.isBroken = true
			j.losses = append(j.losses, lost)
		}
	}
	if j.isBroken && len(j.losses) == 0 {
		j.rewrite()
	}
}

// losesMatches reports whether a replacement finds less than it did, in a string that it still reaches or as a whole.
func (j *job) losesMatches(now *upgrade.Outcome) bool {
	if j.entry.Action != config.Replace || j.entry.Options.AllowMissing || now.Count.Meets(j.old.Count) {
		return false
	}
	return slices.ContainsFunc(j.old.Places, func(place *upgrade.Place) bool {
		versions := j.Follow(place)
		return len(versions) == len(place.Way) && now.Matches(place.SpotIn(versions), place.Part) < place.Count.Total()
	})
}

// canDoWithout reports whether an entry still does what it says, although a place is gone. It
// does if it only came by that place through a wildcard, or says that the place may be missing.
func (j *job) canDoWithout(place *upgrade.Place, lost *loss) bool {
	if lost.gone.Parent() == nil {
		isNamed := j.entry.Target == nil || isListOfNames(j.entry.Target.Name) || j.hasAction(j.entry.Target.Name)
		return j.entry.Options.AllowNoTarget || !isNamed
	}
	return j.entry.Options.AllowMissing || !j.names(place, lost)
}

// names reports whether the entry names a value on the way to a place.
func (j *job) names(place *upgrade.Place, lost *loss) bool {
	t := &trail{Place: place, versions: make(upgrade.Way, len(place.Way))}
	text := j.entry.Into
	stops := stopsOf(upgrade.WayTo(t.base()), place.Rest[:t.restOfInto()])
	if !slices.Contains(upgrade.WayTo(t.base()), lost.gone) {
		docs, _ := j.edit.Documents("set") // A template counts as naming all.
		if j.entry.Action != config.Set || len(docs) == 0 || place.Part.Index >= docs[0].Len() {
			return true
		}
		text = docs[0].Child(place.Part.Index).Key
		stops = stopsOf(place.Way[slices.Index(place.Way, t.base()):], place.Rest[t.restOfInto():])
	}
	tokens, ok := j.selectorTokens(text)
	if !ok || !learn(tokens, stops, t) {
		return true
	}
	// What stands after a wildcard is passed over where it is missing.
	for _, one := range tokens {
		if !one.isName() && one.sort != actionToken && one.sort != conditionToken {
			return false
		}
		if one.old.node == lost.gone {
			break
		}
	}
	return true
}

// try runs the edited config on the new render, and takes back each mend that fails, until all that are left pass.
// It returns the last run. Unedited is the run of the config as it is written.
func (m *mender) try(unedited *upgrade.Run) (*upgrade.Run, error) {
	m.withdrawConflicts()
	for slices.ContainsFunc(m.jobs, func(j *job) bool { return j.edit.IsEdited() }) {
		entries, err := m.files.Entries()
		if err != nil {
			return nil, err
		}
		if m.withdraw(func(i int, _ *job) *problem.Error { return compileFault(entries[i]) }) {
			continue
		}
		run, err := m.Run(m.New, entries)
		if err != nil {
			return nil, err
		}
		if !m.withdraw(func(i int, _ *job) *problem.Error { return m.objectionTo(i, run) }) {
			return run, nil
		}
	}
	return unedited, nil
}

func compileFault(entry config.Entry) *problem.Error {
	if _, err := engine.Compile([]config.Entry{entry}, nil); err != nil {
		return problem.All(err)[0]
	}
	return nil
}

// withdraw takes back each mend that meets an objection, and reports whether there was one.
func (m *mender) withdraw(object func(index int, j *job) *problem.Error) bool {
	var withdrawn []*job
	for i, j := range m.jobs {
		if !j.edit.IsEdited() {
			continue
		}
		if j.objection = object(i, j); j.objection != nil {
			withdrawn = append(withdrawn, j)
		}
	}
	for _, j := range withdrawn {
		j.edit.Reset()
	}
	return len(withdrawn) > 0
}

// sharesPatch reports whether an entry has edited a patch file that another reads too.
func (j *job) sharesPatch(other *job) bool {
	isShared := j != other && j.editsPatch && j.entry.File != "" && other.entry.File != ""
	return isShared && manifest.RealPath(j.entry.File) == manifest.RealPath(other.entry.File)
}

// withdrawConflicts takes back the mends of entries that would give one patch file two texts.
func (m *mender) withdrawConflicts() {
	m.withdraw(func(_ int, j *job) *problem.Error {
		for _, other := range m.jobs {
			if !j.sharesPatch(other) {
				continue
			}
			own, _ := j.edit.Documents("patch") // Both have been read before.
			others, _ := other.edit.Documents("patch")
			if !slices.EqualFunc(own, others, tree.Equal) {
				return problem.New("the entry at %s reads the same patch file, and does not need the same change", other.entry.Source)
			}
		}
		return nil
	})
}

// objectionTo returns why the mend of an entry cannot stand, or nil.
func (m *mender) objectionTo(index int, run *upgrade.Run) *problem.Error {
	j := m.jobs[index]
	if objection := j.trial(run.Entries[index]); objection != nil {
		return objection
	}
	for i, other := range m.jobs {
		if j.sharesPatch(other) && !other.edit.IsEdited() {
			return problem.New("the entry at %s reads the same patch file, and cannot be mended", other.entry.Source)
		}
		// An entry that only checks guards the next one. Mended alone, it would let that do harm in silence.
		isGuarded := i > index && !slices.ContainsFunc(m.jobs[index:i], func(one *job) bool { return one.entry.Action != config.Expect })
		if isGuarded && other.entry.Action != config.Expect && !other.isSound(run.Entries[i]) {
			return problem.New("this entry guards the one at %s, which is left", other.entry.Source)
		}
	}
	return nil
}

// isSound reports whether the entry does what it did, in a run of the config as it is by now.
func (j *job) isSound(outcome *upgrade.Outcome) bool {
	if !j.isBroken {
		return len(outcome.Problems) == 0
	}
	return len(j.losses) == 0 && j.trial(outcome) == nil
}

func (m *mender) result(final *upgrade.Run) *Result {
	r := &Result{Files: m.files, isSecret: map[config.Location]bool{}}
	for i, j := range m.jobs {
		outcome := final.Entries[i]
		hasRun := len(j.old.Steps) > 0 && len(j.old.Problems) == 0
		r.isSecret[j.entry.At] = j.old.TouchesSecret() || outcome.TouchesSecret() || !hasRun && j.entry.MayTouchSecret()
		switch {
		case j.edit.IsEdited():
			r.Mended++
			for _, line := range j.changes() {
				r.Changes = append(r.Changes, problem.Printable(fmt.Sprintf("%s: %s", j.entry.Source, line)))
			}
			// A pin that was lowered for other builds stays as low.
			if pin := j.entry.Pin; pin != nil && *pin == j.old.Count && *pin != outcome.Count {
				j.edit.SetPin(outcome.Count)
			}
		case !j.isSound(outcome):
			r.Unmended++
			for _, reason := range j.reasons(outcome) {
				r.Left = append(r.Left, reason.In(j.entry.Source))
			}
		}
	}
	return r
}

// changes words what upstream has done to the places that the entry had lost.
func (j *job) changes() []string {
	var lines []string
	isTold := map[leap]bool{}
	for _, t := range j.trails {
		for _, l := range t.leaps {
			// A check that still finds its place may want a name that has changed.
			if !isTold[l] && (!t.isReachedBy(j.now) || t.isCheck && len(j.now.Problems) > 0) {
				isTold[l] = true
				gone, came := j.spellLeap(l)
				lines = append(lines, wordChange(gone, came, l.evidence))
			}
		}
	}
	return append(lines, j.notes...)
}

// reasons words why an entry is left.
func (j *job) reasons(outcome *upgrade.Outcome) problem.List {
	var reasons problem.List
	switch pin := j.entry.Pin; {
	case len(j.losses) > 0:
		return j.wordLosses(slices.Concat(j.losses, j.remade))
	case len(j.remade) > 0 && len(outcome.Problems) > 0 && len(j.changes()) == 0:
		return j.wordLosses(j.remade)
	case len(j.spared) > 0 && pin != nil && !outcome.Count.Meets(*pin):
		reasons = j.wordLosses(j.spared)
		last := len(reasons) - 1
		reasons[last] = reasons[last].Hint("if the entry can do without it, run inlay pin --update")
		return reasons
	case len(j.old.Problems) > 0:
		for _, failure := range outcome.Problems {
			reasons = append(reasons, failure.Hint("the entry does not fit the old render either, so what it did is not known"))
		}
		return reasons
	case j.objection != nil || len(j.changes()) > 0:
		reason := problem.New("the entry cannot be made to follow upstream, so change it by hand")
		for _, line := range j.changes() {
			reason = reason.Hint("%s", line)
		}
		if j.objection != nil {
			objection := *j.objection
			objection.Source = ""
			reason = reason.Hint("the mend fails: %s", objection.Error())
		}
		return problem.List{problem.About(reason, problem.Resource{}, tree.Public)}
	case len(outcome.Problems) > 0:
		return outcome.Problems
	}
	return problem.List{j.trial(outcome)}
}
