package preview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// Versions are one value in two renders, each before and after an entry. Any may be nil.
type Versions struct{ Old, OldPatched, New, NewPatched *tree.Node }

func (v Versions) all() []*tree.Node { return []*tree.Node{v.Old, v.OldPatched, v.New, v.NewPatched} }

func (v Versions) each(change func(*tree.Node) *tree.Node) Versions {
	return Versions{change(v.Old), change(v.OldPatched), change(v.New), change(v.NewPatched)}
}

// mayClash reports whether both upstream and the entry change the value, or something in it.
func (v Versions) mayClash() bool {
	isUntouched := tree.Equal(v.Old, v.OldPatched) && tree.Equal(v.New, v.NewPatched)
	// A wildcard may reach one thing more or less, which is no change to a value.
	hasCome := v.Old == nil && v.OldPatched == nil && v.NewPatched != nil
	hasGone := v.New == nil && v.NewPatched == nil && v.OldPatched != nil
	return !isUntouched && !hasCome && !hasGone && !tree.Equal(v.Old, v.New)
}

// Override is a value that an entry overrides and upstream has changed, ready to print.
type Override struct {
	// Place names the resource, and the selector in it.
	Place             string
	Old, New, Patched string
}

// Overrides compares the versions of a resource, and of the documents in its strings.
func Overrides(resource Versions, options Options) []Override {
	s := overrideSearch{mask: !options.ShowSecrets, stores: storesOf(resource.Old, resource.New), in: &version{}}
	s.node(location{}, resource)
	id, _ := identities(resource.New, resource.NewPatched, options)
	for i := range s.found {
		s.found[i].Place = problem.Printable(header("", id, s.found[i].Place))
	}
	return s.found
}

// MayOverride reports whether any of several entries may have an override, given
// the versions of a resource before the first of them and after the last.
func MayOverride(resource Versions) bool {
	s := overrideSearch{stores: storesOf(resource.Old, resource.New), in: &version{}, ofSeveral: true}
	s.node(location{}, resource)
	return len(s.found) > 0
}

type overrideSearch struct {
	// ofSeveral means that the versions are patched by several entries.
	ofSeveral bool
	mask      bool
	stores    []selector.Store
	// in is the innermost open document.
	in    *version
	found []Override
}

func (s *overrideSearch) node(at location, v Versions) {
	if !v.mayClash() {
		return
	}
	var mark tree.Secrecy
	for _, node := range v.all() {
		mark = max(mark, node.Secrecy())
	}
	if s.mask {
		at.secret = at.secret || mark > tree.Public || slices.ContainsFunc(v.all(), at.isSecret)
		at.isCopy = at.isCopy || mark > tree.Public
	}
	if slices.ContainsFunc(v.all(), func(node *tree.Node) bool { return node.Kind() == tree.List }) {
		v = v.each((*tree.Node).AsList)
	}
	// Where upstream has added or removed what the entry adds, the entry's own is compared.
	old, now := cmp.Or(v.Old, v.OldPatched), cmp.Or(v.New, v.NewPatched)
	switch {
	case old.Kind() != now.Kind() || s.mask && mark == tree.SecretKeys:
		s.report(at, v)
	case now.Kind() == tree.Mapping:
		s.mapping(at, v)
	case now.Kind() == tree.List:
		s.list(at, v)
	case now.Kind() == tree.String:
		s.string(at, v)
	default:
		s.report(at, v)
	}
}

func (s *overrideSearch) mapping(at location, v Versions) {
	for i, j := range pairKeys(v.Old, v.New) {
		mapping, index := v.New, j
		if j < 0 {
			mapping, index = v.Old, i
		}
		key := mapping.Child(index).Key
		s.node(at.entry(mapping, index, s.in, s.stores), Versions{valueAt(v.Old, i), v.OldPatched.Get(key), valueAt(v.New, j), v.NewPatched.Get(key)})
	}
}

func (s *overrideSearch) list(at location, v Versions) {
	field := keyField(v.Old, v.New)
	oldPatched, oldAdded := patchedItems(v.Old, v.OldPatched, field)
	newPatched, newAdded := patchedItems(v.New, v.NewPatched, field)
	for i, j := range pairByField(v.Old, v.New, field) {
		item := Versions{valueAt(v.Old, i), oldPatched[i], valueAt(v.New, j), newPatched[j]}
		// An entry that goes by index now changes an item that has moved into the place of its own.
		hasMoved := i >= 0 && j >= 0 && i != j && j < v.Old.Len()
		if hasMoved && (s.ofSeveral || tree.Equal(item.Old, item.OldPatched)) && !tree.Equal(item.New, item.NewPatched) {
			if own := valueAt(v.Old, j); !tree.Equal(own, oldPatched[j]) {
				s.report(at.below(strconv.Itoa(j)), Versions{own, oldPatched[j], item.New, item.NewPatched})
				continue
			}
		}
		index := j
		// Upstream may have come to hold an item that the entry adds, or ceased to.
		if i < 0 {
			item.OldPatched = oldAdded[markOf(item.New, field)]
		} else if j < 0 {
			item.NewPatched = newAdded[markOf(item.Old, field)]
			index = i
		}
		if !item.mayClash() {
			continue
		}
		item = item.withKey(field)
		step := strconv.Itoa(index)
		if named := cmp.Or(item.New, item.Old); field != "" && at.mayName(named, field) && !item.hasMarkedField(field) {
			step = "[" + field + "=" + named.Get(field).Text() + "]"
		}
		s.node(at.below(step), item)
	}
}

// withKey stands an item that holds only its key in for one that the entry adds
// to one render alone, so that the key itself does not count as overridden.
func (v Versions) withKey(field string) Versions {
	switch {
	case field == "":
	case v.Old == nil && v.OldPatched != nil:
		v.Old = tree.NewMapping(tree.Child{Key: field, Value: v.New.Get(field)})
	case v.New == nil && v.NewPatched != nil:
		v.New = tree.NewMapping(tree.Child{Key: field, Value: v.Old.Get(field)})
	}
	return v
}

func (v Versions) hasMarkedField(field string) bool {
	return slices.ContainsFunc(v.all(), func(item *tree.Node) bool { return max(item.Secrecy(), item.Get(field).Secrecy()) > tree.Public })
}

// patchedItems returns what an entry has made of each item by its index, and the items that it has added by their marks.
func patchedItems(list, patched *tree.Node, field string) (kept map[int]*tree.Node, added map[string]*tree.Node) {
	kept = map[int]*tree.Node{}
	added = map[string]*tree.Node{}
	if patched.Kind() != tree.List {
		return kept, added
	}
	for i, j := range pairByField(list, patched, keyField(list, patched)) {
		if i >= 0 {
			kept[i] = valueAt(patched, j)
		} else {
			added[markOf(valueAt(patched, j), field)] = valueAt(patched, j)
		}
	}
	return kept, added
}

// string looks into the documents that the versions hold, or else at their lines.
func (s *overrideSearch) string(at location, v Versions) {
	var sources []string
	var format embedded.Format
	areDocuments := true
	texts := map[*tree.Node]string{}
	roots := v.each(func(node *tree.Node) *tree.Node {
		if node.Kind() != tree.String {
			return nil
		}
		c := recognise(at, node.Text())
		texts[node] = c.text
		if c.doc == nil || s.mask && c.hidesSecret() {
			areDocuments = false
			return nil
		}
		format = c.doc.Format()
		sources = append(sources, c.text)
		return c.doc.Root()
	})
	if areDocuments {
		outer := s.in
		s.in = &version{text: strings.Join(sources, "\n"), format: format}
		s.node(at.inside(), roots)
		s.in = outer
		return
	}
	if s.isSecret(at, v) {
		s.report(at, v)
		return
	}
	if v.Old != nil && v.New != nil && hasLines(texts[v.Old]+texts[v.New]) && isPrintable(texts[v.Old]+texts[v.New]) {
		s.lines(at, texts[v.Old], texts[v.OldPatched], texts[v.New], texts[v.NewPatched])
		return
	}
	// Outside a store, a word that happens to decode is better shown as it is.
	s.report(at, v.each(func(node *tree.Node) *tree.Node {
		if text, isString := texts[node]; isString && at.base64 {
			return tree.NewString(text)
		}
		return node
	}))
}

// lines reports each of upstream's changes to a text that meets a line which the entry changes.
func (s *overrideSearch) lines(at location, old, oldPatched, now, newPatched string) {
	split := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	oldLines, newLines, patchedLines := split(old), split(now), split(newPatched)
	oldEdits, newEdits := sequence.Diff(oldLines, split(oldPatched)), sequence.Diff(newLines, patchedLines)
	join := func(lines []string) *tree.Node {
		if len(lines) == 0 {
			return nil
		}
		return tree.NewString(strings.TrimSuffix(strings.Join(lines, ""), "\n"))
	}
	for _, change := range sequence.Diff(oldLines, newLines) {
		edits := editsWithin(newEdits, change.NewStart, change.NewEnd)
		if len(edits) == 0 && len(editsWithin(oldEdits, change.OldStart, change.OldEnd)) == 0 {
			continue
		}
		v := Versions{Old: join(oldLines[change.OldStart:change.OldEnd]), New: join(newLines[change.NewStart:change.NewEnd])}
		v.NewPatched = v.New
		if len(edits) > 0 {
			v.NewPatched = join(patchedLines[edits[0].NewStart:edits[len(edits)-1].NewEnd])
		}
		s.report(location{path: fmt.Sprintf("%s, line %d", at.path, change.NewStart+1)}, v)
	}
}

// editsWithin returns the edits that replace or remove any of the lines from start up to end.
func editsWithin(edits []sequence.Hunk, start, end int) []sequence.Hunk {
	first, _ := slices.BinarySearchFunc(edits, start+1, func(edit sequence.Hunk, line int) int { return edit.OldEnd - line })
	var found []sequence.Hunk
	for _, edit := range edits[first:] {
		if edit.OldStart >= end {
			break
		}
		if edit.OldStart < edit.OldEnd && start < end {
			found = append(found, edit)
		}
	}
	return found
}

func (s *overrideSearch) isSecret(at location, v Versions) bool {
	holdsSecret := func(node *tree.Node) bool { return node.SecrecyWithin() > tree.Public || carriesSecret(at, node) }
	return s.mask && (at.secret || slices.ContainsFunc(v.all(), holdsSecret))
}

func (s *overrideSearch) report(at location, v Versions) {
	isSecret := s.isSecret(at, v)
	spell := func(value *tree.Node) string {
		switch {
		case value == nil:
			return "(absent)"
		case isSecret:
			return problem.Mask
		}
		return oneLine(value)
	}
	removed, added := excerpts([]string{spell(v.Old)}, []string{spell(v.New)})
	s.found = append(s.found, Override{at.path, problem.Printable(removed[0]), problem.Printable(added[0]), problem.Printable(clip(spell(v.NewPatched), longLine))})
}

// oneLine writes a value as JSON, so that "80" and 80 differ.
func oneLine(value *tree.Node) string {
	switch kind := value.Kind(); {
	case kind == tree.String:
		return strconv.Quote(value.Text())
	case kind == tree.Null:
		return "null"
	case kind.IsScalar():
		return value.Text()
	}
	var out bytes.Buffer
	if text, err := embedded.Render(value, embedded.JSON); err != nil || json.Compact(&out, []byte(text)) != nil {
		return value.Kind().String()
	}
	return out.String()
}
