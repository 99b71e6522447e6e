package derive

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// planner turns changes into entries. For each document it has several forms, from
// the most readable to the plainest, and takes the first that is accepted.
type planner struct {
	Options
	// careful means that the entries for each string are tried on it alone. Else the first form is taken on trust.
	careful bool
	renamed map[string]string
}

// form returns the entries for the changes of one document, or none if it cannot express them.
type form func(*change) []entry

// document returns the entries for a resource or an opened string.
func (p planner) document(root *change, accept func([]entry) bool) ([]entry, bool) {
	// These go first, since their selectors lead through lists as upstream has them.
	inner := p.strings(root, "")
	own := root.own()
	if own == nil {
		return inner, accept(inner)
	}
	for _, form := range p.forms(own) {
		if entries := form(own); len(entries) > 0 && accept(slices.Concat(inner, entries)) {
			return slices.Concat(inner, entries), true
		}
	}
	return nil, false
}

func (p planner) forms(c *change) []form {
	switch {
	case p.Merge:
		return []form{p.merge}
	case prefersSet(c), isSettable(c) && len(p.strategic(c)) > 1:
		return []form{p.set, p.strategic, p.operations}
	}
	return []form{p.strategic, p.set, p.operations}
}

// strings returns the entries for the strings at and below a change. A string for
// which there are none becomes a value that is replaced.
func (p planner) strings(c *change, path string) []entry {
	if c == nil {
		return nil
	}
	if c.isString() {
		entries, ok := p.string(c)
		if !ok {
			c.kind = whole
			c.children = nil
		}
		return under(path, entries)
	}
	var entries []entry
	for _, child := range c.children {
		entries = append(entries, p.strings(child, join(path, child.step))...)
	}
	return entries
}

func (p planner) string(c *change) ([]entry, bool) {
	accept := func(entries []entry) bool { return !p.careful || p.fitsString(c, entries) }
	if c.kind == inDocument {
		reading := func(entries []entry) []entry {
			for i := range entries {
				// The entries for strings further in have a reading of their own, and then this string needs none.
				if c.children[0].at.closed {
					entries[i].reading = c.text.reading
				}
			}
			return entries
		}
		if entries, ok := p.document(c.children[0], func(entries []entry) bool { return accept(reading(entries)) }); ok {
			return reading(entries), true
		}
	}
	if p.Merge {
		return nil, false
	}
	for _, e := range textEntries(c) {
		if accept([]entry{e}) {
			return []entry{e}, true
		}
	}
	return nil, false
}

// assignment is a value that is replaced or added, with the selector to it.
type assignment struct {
	*change
	path string
	// byIndex means that an index is on the way.
	byIndex bool
}

// assignments returns the changes at and below c that are not divided further.
func assignments(c *change, path string, byIndex bool) []assignment {
	if c.kind == whole {
		return []assignment{{c, path, byIndex}}
	}
	var all []assignment
	for _, child := range c.children {
		all = append(all, assignments(child, join(path, child.step), byIndex || child.byIndex)...)
	}
	return all
}

// isSettable reports whether set can express a change, which it cannot if anything
// is removed, or a list gains or moves an item.
func isSettable(c *change) bool {
	if c.kind == whole {
		return c.new != nil && c.step != ""
	}
	isHard := func(child *change) bool { return !isSettable(child) }
	return (c.kind != inList || !c.items.isReordered()) && !slices.ContainsFunc(c.children, isHard)
}

// prefersSet reports whether set reads better than a patch: for a few values, or for
// scattered ones. But set would overwrite a new mapping that upstream adds too, where
// a patch merges, and the merge key = lets upstream change a flag's value.
func prefersSet(c *change) bool {
	const few = 4
	if !isSettable(c) {
		return false
	}
	all := assignments(c, "", false)
	needsPatch := func(a assignment) bool {
		return a.at.key == "" && isSameFlag(a.change) || a.old.Kind() == tree.Null && a.new.Kind() == tree.Mapping && a.new.Len() > 0
	}
	replacesList := func(a assignment) bool { return a.old.Kind() == tree.List }
	// A patch has a line for each mapping on the way, which pays once values share them.
	isShorter := len(all) <= few || branches(c) > len(all) || slices.ContainsFunc(all, replacesList)
	return isShorter && !slices.ContainsFunc(all, needsPatch)
}

func branches(c *change) int {
	count := min(len(c.children), 1)
	for _, child := range c.children {
		count += branches(child)
	}
	return count
}

func (p planner) set(c *change) []entry {
	if !isSettable(c) {
		return nil
	}
	// A long way that several selectors share goes into into.
	const long = 30
	shared, at := c, route{}
	for len(shared.children) == 1 && shared.children[0].kind != whole {
		shared = shared.children[0]
		at = at.to(shared)
	}
	if len(at.path) < long || len(shared.children) == 1 {
		return []entry{p.setEntry(assignments(c, "", false))}
	}
	return under(at.path, []entry{p.setEntry(assignments(shared, "", at.byIndex))})
}

func (p planner) setEntry(all []assignment) entry {
	values := make([]tree.Child, len(all))
	for i, a := range all {
		values[i] = tree.Child{Key: unbracketed(a.path), Value: spelled(a.new, a.at)}
	}
	return p.guarded(entry{field: "set", body: tree.NewMapping(values...)}, all)
}

// guarded adds the expectations for what an entry changes, and notes whether it holds a Secret's value.
// A scalar behind an index always gets one, since the index may come to mean another item.
func (p planner) guarded(e entry, all []assignment) entry {
	for _, a := range all {
		isOverridden := a.old != nil && a.step != "" && (a.new != nil || a.old.Kind().IsScalar())
		isNamedByValue := strings.HasPrefix(a.step, "[=")
		isWanted := p.Expect || a.byIndex && a.old.Kind().IsScalar() && !isNamedByValue
		isExpected := isWanted && isOverridden && !a.isRepeated && isText(a.old.Text())
		if isExpected {
			e.expect = append(e.expect, tree.Child{Key: unbracketed(a.path), Value: spelled(a.old, a.at)})
		}
		onlyNamesFile := a.new == nil && (a.at.isFile || a.at.isStore) && !isExpected
		e.isSecret = e.isSecret || a.at.secret && !onlyNamesFile
	}
	return e
}
