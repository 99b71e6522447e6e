package selector

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Creation says which missing keys a selector may reach.
type Creation uint8

const (
	// CreateNothing finds only what is there.
	CreateNothing Creation = iota
	// CreateImplicit also reaches the layout's implicit mappings.
	CreateImplicit
	// CreateLast also reaches a missing last key, unless it comes after **.
	CreateLast
	// CreateAll reaches any missing key that does not directly follow **.
	CreateAll
)

// Options adjust a walk.
type Options struct {
	Create Creation
	// Last says how to read the last string that the selector opens, or ends at.
	Last Reading
	// ReadingOf, if set, takes the place of Last. It says how to read each string, and whether to open it at all.
	ReadingOf func(*Place) (reading Reading, opens bool)
	// OpenEnd opens a string that the selector ends at.
	OpenEnd bool
	// Closed opens no string at all.
	Closed bool
	// Overwrites means that the places are not going to be read, so their keys may be repeated.
	Overwrites bool
}

// Select returns the places that s finds below p, in the document's order. A
// branch that lacks the rest of the path is passed over, and the miss tells of
// the one that got furthest.
func (p *Place) Select(s Selector, options Options) ([]*Place, Miss, error) {
	w := walk{Options: options, steps: s.steps}
	err := w.from(p, 0, options.Last)
	return w.found, w.miss, err
}

// Look is Select for places that are only read. What it opens on the way does
// not bind a later selector to read those strings in the same format.
func (p *Place) Look(s Selector, options Options) ([]*Place, Miss, error) {
	return p.scratch().Select(s, options)
}

type walk struct {
	Options
	steps []step
	found []*Place
	miss  Miss
	// probing means that the walk only asks whether it would open a string, which opens then tells.
	probing, opens bool
	deep           map[visit]bool
}

type visit struct {
	place *Place
	step  int
}

// missed notes that step i found nothing at p.
func (w *walk) missed(p *Place, i int, why reason) {
	w.miss.Keep(Miss{why: why, place: p, steps: w.steps, taken: i, options: w.Options})
}

// missedAt is missed, except right after **. Most places miss there, and none is to blame.
func (w *walk) missedAt(p *Place, i int, why reason) {
	if !w.afterDeep(i) {
		w.missed(p, i, why)
	}
}

func (w *walk) afterDeep(i int) bool { return i > 0 && w.steps[i-1].kind == deepStep }

// enter is from for a place that a step has just led to.
func (w *walk) enter(p *Place, i int, last Reading) error {
	p.isOnlyItem = false
	return w.from(p, i, last)
}

// from takes the steps from i on at p. Last is the entry's reading, until it is used.
func (w *walk) from(p *Place, i int, last Reading) error {
	if i < len(w.steps) {
		if w.picksOnlyItem(p, i) {
			return w.onlyItem(p, i, last)
		}
		if w.entersText(p, i, last) {
			p.node = p.node.AsMapping()
		}
	}
	if w.wouldOpen(p, i, last) {
		w.opens = true
		if w.probing {
			return nil
		}
		inner, err := w.open(p, i, &last)
		if inner == nil {
			return err
		}
		p = inner
	}
	if i == len(w.steps) {
		w.arrive(p, last)
		if len(w.found) > problem.MaxNodes {
			return problem.New("the selector finds more than the limit of 1,000,000 values").WithClass(problem.Limit)
		}
		return nil
	}
	switch s := &w.steps[i]; {
	case s.kind == keyStep:
		return w.key(p, i, last)
	case s.kind == deepStep:
		found := len(w.found)
		err := w.descend(p, i, last)
		if len(w.found) == found && i+1 < len(w.steps) {
			w.missed(p, i+1, atNoDepth)
		}
		return err
	case s.isCondition():
		return w.test(p, i, last)
	case s.picksItems() && p.isLoneDocument():
		return w.onlyItem(p, i, last)
	case w.isUnclearStar(p, i):
		return p.unclearStar()
	default:
		return w.branch(p, i, last)
	}
}

func (w *walk) arrive(p *Place, last Reading) {
	// A condition that looked into a string still selects that string.
	if p.opened != nil && !w.OpenEnd && len(w.steps) > 0 && w.steps[len(w.steps)-1].isCondition() {
		p = p.parent
	}
	if p.foundBy != w {
		p.base64 = p.base64 || last.Base64 && !w.OpenEnd
		p.foundBy = w
		w.found = append(w.found, p)
	}
}

// entersText reports whether step i names a key of text that can gain keys, such
// as an attribute of an XML element, and not one in a document inside that text.
func (w *walk) entersText(p *Place, i int, last Reading) bool {
	s := &w.steps[i]
	if s.kind != keyStep || p.node.Kind() != tree.String || w.afterDeep(i) {
		return false
	}
	if p.node.TextKey() == "" {
		return false
	}
	text := p.node.Text()
	mayHoldKeys := last != (Reading{}) || strings.Contains(text, "{") || strings.Contains(text, ": ") || strings.Contains(text, ":\n")
	return !mayHoldKeys || strings.HasPrefix(s.text, "@") || p.node.AsMapping().Get(s.text) != nil
}

func (w *walk) wouldOpen(p *Place, i int, last Reading) bool {
	end := i == len(w.steps)
	switch {
	case w.Closed || w.afterDeep(i) || p.opened != nil || end && !w.OpenEnd:
		return false
	case !end && w.steps[i].isCondition() && len(w.steps[i].filter.field) == 0:
		return false // It tests the string's own text.
	case end && p.node.TextKey() != "" && p.node.Text() == "" && last.Format == "":
		return false // An empty XML element is filled with elements, and not with YAML.
	case p.node.Kind() != tree.Null:
		return p.node.Kind() == tree.String
	case end:
		return p.IsFile() || last.Format != ""
	}
	return p.IsFile() && (embedded.FormatOf(p.key) != "" || last.Format != "")
}

// open opens the string at p before step i. It returns nil if there is no
// document to go on in.
func (w *walk) open(p *Place, i int, last *Reading) (*Place, error) {
	var given Reading
	if w.ReadingOf != nil {
		var opens bool
		if given, opens = w.ReadingOf(p); !opens {
			return nil, nil
		}
	} else if *last != given && w.isLast(p, i, *last) {
		given = *last
		*last = Reading{}
	}
	inner, err := p.Open(given)
	if err == nil {
		return inner, nil
	}
	cause := problem.From(err)
	namesFormat := given.Format != "" || embedded.FormatOf(p.key) != ""
	if cause.Class != problem.NoDocument && (cause.Class != problem.Syntax || namesFormat) {
		return nil, err
	}
	if i == len(w.steps) && p.node.TextKey() != "" {
		p.node = p.node.AsMapping()
		return p, nil
	}
	w.miss.Keep(Miss{why: noDocument, place: p, steps: w.steps, taken: i, cause: cause})
	if !(Selector{w.steps[:i]}).HasWildcard() {
		w.miss.Unparsed = append(w.miss.Unparsed, cause)
	}
	return nil, nil
}

// isLast reports whether the string at p is the last that the walk opens. That
// takes a trial, on places that are thrown away.
func (w *walk) isLast(p *Place, i int, last Reading) bool {
	if i == len(w.steps) {
		return true
	}
	if w.endsInEdited(p, i, last) {
		return true
	}
	inner, err := p.scratch().Open(Reading{})
	if err != nil || p.node.Kind() == tree.Null {
		return true
	}
	probe := walk{Options: w.Options, steps: w.steps, probing: true}
	if !inner.Document().Format().Traits().AnyData {
		probe.Create = CreateNothing
	}
	if probe.from(inner, i, last) != nil || probe.opens {
		return false
	}
	if len(probe.found) > 0 {
		// A selector that writes a string in base64 need not open it.
		return !last.Base64 || w.OpenEnd
	}
	_, err = p.scratch().Open(last)
	return err == nil
}

// endsInEdited reports whether an earlier entry has edited the string at p with
// the same reading, and the walk finds something in it without opening another.
// A trial in another format would have to write and parse it for each entry.
func (w *walk) endsInEdited(p *Place, i int, last Reading) bool {
	if o := p.cache.opened[p.node]; o == nil || !p.node.IsDeferred() || !o.serves(p.reading(last)) {
		return false
	}
	inner, err := p.scratch().Open(last)
	probe := walk{Options: w.Options, steps: w.steps, probing: true}
	return err == nil && probe.from(inner, i, last) == nil && !probe.opens && len(probe.found) > 0 && !last.Base64
}

func (w *walk) key(p *Place, i int, last Reading) error {
	s := &w.steps[i]
	if p.node.Kind() == tree.List {
		n, ok := s.index()
		if n < 0 {
			n += p.node.Len()
		}
		if !ok || n < 0 || n >= p.node.Len() {
			w.missedAt(p, i, noItem)
			return nil
		}
		return w.from(p.child(n), i+1, last)
	}
	if kind := p.node.Kind(); kind != tree.Mapping && kind != tree.Null {
		w.missedAt(p, i, noChildren)
		return nil
	}
	if w.afterDeep(i) && p.node.Get(s.text) == nil {
		return nil
	}
	child := p.lookUp(s.text)
	child.isNamed = true
	overwritten := w.Overwrites && i == len(w.steps)-1
	if !overwritten && child.isRepeated() {
		return child.repeatedKey()
	}
	if child.node == nil {
		if err := w.dottedKey(p, i); err != nil {
			return err
		}
		if !w.reaches(child, i) {
			w.missed(p, i, noKey)
			return nil
		}
	}
	return w.enter(child, i+1, last)
}

// reaches reports whether the walk may go on at a missing place.
func (w *walk) reaches(p *Place, i int) bool {
	end := i == len(w.steps)-1
	if len(p.stores()) > 1 && (!end || w.OpenEnd) || w.Create >= CreateImplicit && p.IsImplicit(nil) {
		return true
	}
	if n, isIndex := w.steps[i].index(); isIndex && (n == 0 || n == -1) && p.parent.node.Kind() == tree.Null {
		return false // It means an item, and no list is there.
	}
	if w.Create == CreateLast && end {
		return !slices.ContainsFunc(w.steps, func(s step) bool { return s.kind == deepStep })
	}
	return w.Create == CreateAll
}

// test goes on at p itself if that meets the filter at step i.
func (w *walk) test(p *Place, i int, last Reading) error {
	holds, err := w.steps[i].filter.holds(p)
	switch {
	case err != nil:
		return err
	case holds:
		return w.from(p, i+1, last)
	}
	w.missedAt(p, i, failsFilter)
	return nil
}

// branch takes a wildcard, a pattern or a filter of items.
func (w *walk) branch(p *Place, i int, last Reading) error {
	s := &w.steps[i]
	children, err := s.pick(p)
	if err != nil {
		return err
	}
	if len(children) == 0 {
		w.missedAt(p, i, noMatch)
	}
	for _, child := range children {
		if s.kind == filterStep && !s.filter.isWildcard() {
			child.filter = s.filter
		}
		if err := w.enter(child, i+1, last); err != nil {
			return err
		}
	}
	return nil
}

// pick returns the children of p that a wildcard, a pattern or a filter selects.
func (s *step) pick(p *Place) ([]*Place, error) {
	isList := p.node.Kind() == tree.List
	switch {
	case s.kind == allStep || s.kind == itemsStep:
		return p.members(), nil
	case isList && s.kind == filterStep:
		return s.filter.items(p)
	case isList || s.kind == filterStep:
		return nil, nil
	}
	if p.node.IgnoresCase() {
		folded := step{pattern: make([]string, len(s.pattern))}
		for i, part := range s.pattern {
			folded.pattern[i] = tree.FoldKey(part)
		}
		return slices.DeleteFunc(slices.Clone(p.members()), func(child *Place) bool { return !folded.fits(tree.FoldKey(child.key)) }), nil
	}
	return slices.DeleteFunc(slices.Clone(p.members()), func(child *Place) bool { return !s.fits(child.key) }), nil
}

func (w *walk) descend(p *Place, i int, last Reading) error {
	if w.deep == nil {
		w.deep = map[visit]bool{}
	}
	if p.node.Len() > 0 {
		// With several ** a place is reached in many ways.
		if w.deep[visit{p, i}] {
			return nil
		}
		w.deep[visit{p, i}] = true
	}
	if err := w.from(p, i+1, last); err != nil {
		return err
	}
	for _, child := range p.all() {
		if err := w.descend(child, i, last); err != nil {
			return err
		}
	}
	return nil
}
