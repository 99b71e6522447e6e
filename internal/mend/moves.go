package mend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// scope is all that is gone from a value and all that is new in it, at any depth.
type scope struct {
	gone, came pool
	// replaced has the old and the new text of each single value that upstream has changed.
	replaced map[[2]string]bool
}

// pool is some values, with all that they hold.
type pool struct {
	// byName has the collections and texts, and byValue the single values.
	byName, byValue map[string][]*view.Node
	// ends has the facts of all, each with only its last key.
	ends delta.Content
}

func newScope() *scope {
	newPool := func() pool {
		return pool{byName: map[string][]*view.Node{}, byValue: map[string][]*view.Node{}, ends: delta.Content{}}
	}
	return &scope{gone: newPool(), came: newPool(), replaced: map[[2]string]bool{}}
}

// callOf returns the name under which a collection is looked for elsewhere. The only
// item of a list goes by the list's name if it has none, as clients.0 does for client.
func (s *search) callOf(node *view.Node) string {
	name := s.nameOf(node)
	if name == "" && node.IsItem() && node.Parent().Stored().Len() == 1 {
		name = node.Parent().Key()
	}
	return strings.Join(wordsOf(name), "")
}

func (s *search) add(to pool, top *view.Node) {
	if top == nil {
		return
	}
	for node := range top.All() {
		if node.IsDocumentRoot() {
			node = node.Parent()
		}
		if isSingle(node) {
			to.byValue[settingOf(node)] = append(to.byValue[settingOf(node)], node)
		} else if name := s.callOf(node); name != "" && !slices.Contains(lastOf(to.byName[name]), node) {
			to.byName[name] = append(to.byName[name], node)
		}
	}
	for one := range factsOf(top) {
		to.ends[endOf(one, top)] = true
	}
}

func lastOf(nodes []*view.Node) []*view.Node { return nodes[max(len(nodes)-1, 0):] }

// endOf returns a fact of a node with only its last key. The lines of a file have none.
func endOf(one delta.Fact, of *view.Node) delta.Fact {
	keys := one.Keys
	if keys == "" && isSingle(of) {
		keys = of.Key()
	}
	return delta.Fact{Keys: view.Folded(keys[strings.LastIndexByte(keys, 0)+1:]), Value: one.Value}
}

// scope returns what is gone and what is new between two versions of a value.
func (s *search) scope(old, now *view.Node) *scope {
	key := [2]*view.Node{old, now}
	if s.scopes[key] == nil {
		s.scopes[key] = newScope()
		s.collect(s.scopes[key], s.Compare(old, now))
	}
	return s.scopes[key]
}

func (s *search) collect(into *scope, change *delta.Change) {
	old, now := change.Old, change.New
	areSingle := old != nil && now != nil && isSingle(old) && isSingle(now)
	if areSingle && change.Kind == delta.Replaced {
		into.replaced[[2]string{old.Value().Text(), now.Value().Text()}] = true
	}
	isGuess := old != nil && now != nil && old.IsItem() && change.Parent != nil && s.Child(old, change.Parent.New, nil) == nil
	switch {
	case old == nil || now == nil || isGuess || change.Kind == delta.Replaced && old.Kind() != now.Kind():
		s.add(into.gone, old)
		s.add(into.came, now)
	default:
		for _, child := range change.Children {
			s.collect(into, child)
		}
	}
}

// files returns the files of ConfigMaps and Secrets that are gone and that are new, in
// the whole of the renders. One ConfigMap may have become two, and one file several.
func (s *search) files() *scope {
	key := [2]*view.Node{}
	if s.scopes[key] != nil {
		return s.scopes[key]
	}
	all := newScope()
	addFrom := func(render *upgrade.Render, to pool) {
		for _, r := range render.All {
			if familyOf(r.ID) != families["ConfigMap"] || r.IsUnchanged() {
				continue
			}
			s.resources[r.Root()] = r
			for store := range r.Root().Children() {
				for file := range store.Children() {
					if file.IsFile() && r.Other.Root().Get(store.Key()).Get(file.Key()) == nil {
						s.add(to, file)
					}
				}
			}
		}
	}
	addFrom(s.Old, all.gone)
	addFrom(s.New, all.came)
	s.scopes[key] = all
	return all
}

// moved looks elsewhere for the value at a depth of a trail's way. The trail ends above the
// first value that is gone. Without one clear successor it returns the candidates.
func (s *search) moved(t trail, anchor, depth int) (found *leap, candidates []leap) {
	lost, node := t.Way[len(t.versions)], t.Way[depth]
	// A file needs no resource to have a successor, and a resource that is gone leaves only its files.
	file := slices.IndexFunc(t.Way, (*view.Node).IsFile)
	var within *scope
	switch {
	case node.IsDocumentRoot():
		return nil, nil
	case file >= len(t.versions) && file <= depth:
		lost = t.Way[file]
		within = s.files()
	case anchor < 0:
		return nil, nil
	default:
		within = s.scope(t.Way[anchor], t.versions[anchor])
	}
	if node != lost && !survives(lost, within.came) {
		return nil, nil
	}
	for _, came := range s.alike(node, within.came) {
		if evidence := s.movedTo(t, node, came); evidence != "" {
			candidates = append(candidates, leap{gone: node, came: came, evidence: evidence, isMove: true})
		}
	}
	if len(candidates) != 1 {
		return nil, candidates
	}
	isRival := func(other *view.Node) bool { return other != node && s.likeMove(other, candidates[0].came) != "" }
	if slices.ContainsFunc(s.alike(candidates[0].came, within.gone), isRival) {
		return nil, candidates
	}
	return &candidates[0], nil
}

// alike returns the values of a pool that have a node's value, or its name.
func (s *search) alike(node *view.Node, in pool) []*view.Node {
	if isSingle(node) {
		return in.byValue[settingOf(node)]
	}
	return in.byName[s.callOf(node)]
}

// survives reports whether most of what a node held is found among what is new. Then upstream
// has split it or moved its parts. Otherwise it has dropped it, and a part that looks the same is chance.
func survives(node *view.Node, came pool) bool {
	weights := map[grade]float64{none: 0.5, some: 1, enough: 3}
	var found, all float64
	for one := range factsOf(node) {
		weight := weights[rarity(one.Value)]
		all += weight
		if came.ends[endOf(one, node)] {
			found += weight
		}
	}
	return 2*found >= all && found >= weights[some]
}

// movedTo returns the evidence that a value on a trail's way has moved to a new one, or "".
//
// What one container loses and another gains is no move, and neither is it between two probes,
// or any two things of one sort. The exception is an item with a name that stands nowhere else,
// as when a rule joins another group. Even that does not hold for a container's variables and mounts.
func (s *search) movedTo(t trail, node, came *view.Node) string {
	from, to := t.parting(node, came)
	changesItem := slices.ContainsFunc(from, (*view.Node).IsItem) && slices.ContainsFunc(to, (*view.Node).IsItem)
	if node.IsItem() && !isSingle(node) && s.nameOf(node) != "" {
		if changesItem && (slices.ContainsFunc(from, isContainer) || s.censusAround(node).items[s.nameOf(node)] > 1) {
			return ""
		}
		evidence := s.likeMove(node, came)
		// Where most of a list has gone to others, the rest need no more than a name that is rare and the very same.
		isPartOfSplit := node != t.Way[len(t.versions)]
		if name := s.nameOf(node); evidence == "" && isPartOfSplit && came.IsItem() && name == s.nameOf(came) && rarity(name) == enough {
			return "new, of the same name, and most of what was around it has moved too"
		}
		return evidence
	}
	if changesItem || len(from) > 0 && len(to) > 0 && areOneSort(opened(from[0]), opened(to[0])) {
		return ""
	}
	return s.likeMove(node, came)
}

func isContainer(node *view.Node) bool {
	return node.IsItem() && strings.HasSuffix(strings.ToLower(node.Parent().Key()), "containers")
}

// parting returns the ways to an old value and to a new one from where they part, without
// those two. They are empty if the values are in resources that are no versions of each other.
func (t *trail) parting(node, came *view.Node) (from, to upgrade.Way) {
	way := upgrade.WayTo(came.Parent())
	for depth, version := range slices.Backward(t.versions) {
		if fork := slices.Index(way, version); fork >= 0 {
			return t.Way[depth+1 : slices.Index(t.Way, node)], way[fork+1:]
		}
	}
	return nil, nil
}

// areOneSort reports whether two mappings have more keys in common than the one that may have moved, and most of them.
func areOneSort(a, b *view.Node) bool {
	shared := 0
	for child := range a.Children() {
		if !child.IsItem() && b.Get(child.Key()) != nil {
			shared++
		}
	}
	return shared > 1 && 2*shared > max(a.Stored().Len(), b.Stored().Len())
}

// likeMove returns the evidence that two values in different places are one, or "".
func (s *search) likeMove(gone, came *view.Node) string {
	from, to := s.wordsTo(gone), s.wordsTo(came)
	if areOpposed(without(from, to), without(to, from)) {
		return ""
	}
	if !isSingle(gone) {
		old, now := s.memberOf(gone, nil, 0), s.memberOf(came, nil, 0)
		m := s.newSiblings().compare(old, now)
		if m.likeness < clearLikeness || m.isStranger || m.telling == none && m.shared < 2 {
			return ""
		}
		return fmt.Sprintf("new, of the same name, and %d of %d values are equal", m.shared, len(old.facts))
	}
	if gone.IsItem() != came.IsItem() && view.FlagOf(gone.Value().Text()+came.Value().Text()) == "" || s.isNameOfItem(gone) != s.isNameOfItem(came) {
		return ""
	}
	words := commonEnd(from, to)
	// The whole key must be there, or else so much of the path that it cannot be chance.
	const long = 3
	hasKey := words >= max(len(wordsOf(s.nameOf(gone))), 1) && words >= len(wordsOf(s.nameOf(came)))
	if !hasKey && words < long || words == 1 && rarity(settingOf(gone)) < enough && !s.isOnlyOne(gone) {
		return ""
	}
	return "new, with the same end of its path, and its value is equal"
}

// isOnlyOne reports whether a single value has a key that nothing else in its document has, and is no switch.
func (s *search) isOnlyOne(node *view.Node) bool {
	isSwitch := node.Kind() == tree.Bool || settingOf(node) == ""
	return !isSwitch && !node.IsItem() && s.censusAround(node).keys[node.Key()] == 1
}

func (s *search) isNameOfItem(node *view.Node) bool {
	return node.Parent().IsItem() && slices.Equal(s.NameField(node.Parent()), []string{node.Key()})
}

// wordsTo returns the words of the names on the way to a node, within its document.
func (s *search) wordsTo(node *view.Node) []string {
	var words []string
	for at := node; at.Parent() != nil && !at.IsDocumentRoot(); at = at.Parent() {
		words = append(wordsOf(s.nameOf(at)), words...)
	}
	return words
}
