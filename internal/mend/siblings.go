package mend

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/view"
)

// member is a resource, a key or an item, as a candidate or as what was lost.
type member struct {
	node *view.Node
	name string
	// facts are nil for a single value.
	facts delta.Content
	// gap is equal for the items between the same two neighbours that stayed. All keys and resources have one gap.
	gap int
}

// siblings are the resources of a family, or the children of one collection, in both renders.
type siblings struct {
	search *search
	// gone are only in the old render, and came only in the new one.
	gone, came []*member
	// held counts, for each fact, the siblings that stayed and have it. A fact that many have proves little.
	held map[delta.Fact]int
	// names are those that the siblings had in the old render.
	names vocabulary
	// The siblings are resources, the keys of a mapping, or else the items of a list.
	areResources, areKeys bool

	// byFact and byName find the members that are worth comparing with one of the other side.
	byFact map[delta.Fact][]*member
	byName map[string][]*member
	inGap  map[int]int
	isGone map[*member]bool
}

func (s *search) newSiblings() *siblings { return &siblings{search: s, held: map[delta.Fact]int{}} }

// nearest returns the indexes of those siblings that stayed, out of count, which stand near one that is
// gone. Lookalikes mostly stand together, and what all have in common shows in any few of them.
func nearest(count int, isGone func(index int) bool) []int {
	const reach = 32
	var near []int
	next := 0
	for gone := range count {
		if !isGone(gone) {
			continue
		}
		for next = max(next, gone-reach); next < min(gone+reach, count); next++ {
			if !isGone(next) {
				near = append(near, next)
			}
		}
	}
	return near
}

// stays notes the two versions of a sibling that both renders have.
func (s *siblings) stays(old, now *member) {
	for one := range old.allFacts() {
		s.held[one]++
	}
	for one := range now.allFacts() {
		if !old.allFacts()[one] {
			s.held[one]++
		}
	}
	s.names.add(old.name)
}

// allFacts gives a single value as one fact.
func (m *member) allFacts() delta.Content {
	if m.facts == nil {
		return delta.Content{{Value: settingOf(m.node)}: true}
	}
	return m.facts
}

// index is called once all members are there.
func (s *siblings) index() {
	s.byFact = map[delta.Fact][]*member{}
	s.byName = map[string][]*member{}
	s.inGap = map[int]int{}
	s.isGone = map[*member]bool{}
	for _, one := range s.gone {
		s.isGone[one] = true
		s.names.add(one.name)
	}
	for _, one := range slices.Concat(s.gone, s.came) {
		for known := range one.allFacts() {
			s.byFact[known] = append(s.byFact[known], one)
		}
		s.byName[view.Folded(one.name)] = append(s.byName[view.Folded(one.name)], one)
		s.inGap[one.gap]++
	}
}

// isReleaseWord reports whether most resources of either render have a word in their names.
func (s *siblings) isReleaseWord(word string) bool {
	return s.search.oldNames.isCommon(word) || s.search.newNames.isCommon(word)
}

// match is the evidence that a member which came is one which is gone.
type match struct {
	gone, came *member
	// likeness is the share of their facts that they have in common, where a rare fact weighs more.
	likeness float64
	// shared counts those facts, and own those of them that no sibling has which stayed.
	shared, own int
	// telling adds up the rarity of the own facts.
	telling grade
	// isStranger means that what is gone had several rare values, and none of them is shared.
	isStranger bool
	// hasSamePort means that they are items with one port number, which none has that stayed.
	hasSamePort bool
	names       kinship
	// isTwin means that they are keys which differ only in case, - and _.
	isTwin bool
	// isAlone means that nothing else left or came between their neighbours.
	isAlone bool
	// isWitnessed means that upstream has put the one key in the place of the other where it is referred to.
	isWitnessed bool
	areKeys     bool
}

func (s *siblings) weight(one delta.Fact) float64 {
	const ofEveryday = 0.25
	weight := 1 / float64(1+s.held[one])
	if rarity(one.Value) == none {
		weight *= ofEveryday
	}
	return weight
}

func (s *siblings) compare(gone, came *member) match {
	m := match{gone: gone, came: came, names: relate(gone.name, came.name, s.names.isCommon), areKeys: s.areKeys}
	m.isTwin = s.areKeys && view.Folded(gone.name) == view.Folded(came.name) && hasTwins(gone.node)
	m.isAlone = gone.gap == came.gap && s.inGap[gone.gap] == 2
	if (gone.facts == nil) != (came.facts == nil) || gone.facts != nil && gone.node.Kind() != came.node.Kind() {
		return m
	}
	var shared, all float64
	others := came.allFacts()
	isCounted := map[string]bool{}
	var rareShared, rareLost int
	for one := range gone.allFacts() {
		all += s.weight(one)
		isRare := rarity(one.Value) == enough
		if !others[one] {
			if isRare {
				rareLost++
			}
			continue
		}
		if isRare {
			rareShared++
		}
		shared += s.weight(one)
		m.shared++
		if s.held[one] == 0 && !isCounted[one.Value] {
			isCounted[one.Value] = true
			m.own++
			m.hasSamePort = m.hasSamePort || isPort(one)
			m.telling += rarity(one.Value)
		}
	}
	for one := range others {
		all += s.weight(one)
	}
	m.isStranger = rareShared == 0 && rareLost > 1
	isEmpty := all == 0
	if isEmpty {
		m.isWitnessed = s.areKeys && s.search.isWitnessed(gone, came)
		return m
	}
	m.likeness = 2 * shared / all
	if m.likeness < clearLikeness && s.areResources {
		m.names = relate(gone.name, came.name, s.isReleaseWord)
	}
	m.isWitnessed = s.areKeys && m.likeness >= leastLikeness && s.search.isWitnessed(gone, came)
	return m
}

// The likeness that two members need. They come from real upgrades; see TestRealUpgrades.
const (
	// leastLikeness is needed for their content to count as a sign.
	leastLikeness = 0.2
	// fairLikeness is needed for a word that their names share to count too.
	fairLikeness = 0.35
	// clearLikeness needs no other sign, if some of the shared facts are telling.
	clearLikeness = 0.5
	// fullLikeness is that of two that hardly differ.
	fullLikeness = 0.9
	// rivalShare is how near to the best another candidate must come to make the choice unclear.
	rivalShare = 0.7
)

// isCredible reports whether the evidence would do if there were no other candidate.
func (m match) isCredible() bool {
	switch {
	case m.isTwin || m.isWitnessed:
		return true
	case m.gone.facts == nil:
		return m.shared > 0 && m.telling+m.names.grade >= enough
	case m.likeness < leastLikeness:
		// Little that is rare has stayed. Then it takes an item of almost the same name, in the same spot.
		isInSpot := m.gone.node.IsItem() && m.gone.gap == m.came.gap
		return isInSpot && m.names.grade == enough && m.shared > 1 && 3*m.shared >= len(m.gone.facts)
	}
	return m.byName()+m.byContent() >= enough
}

// byName grades what the names of two collections say. That is nothing unless some content backs it.
func (m match) byName() grade {
	switch {
	case m.own == 0 && m.likeness < fullLikeness:
		return none
	case m.names.grade == some && m.likeness < fairLikeness && (!m.isAlone || m.telling < enough):
		return none
	}
	return m.names.grade
}

// byContent grades what the contents of two collections say.
func (m match) byContent() grade {
	// A key says what its value means, so two keys in one spot need not be one thing, as two items there mostly are.
	tookItsSpot := m.isAlone && !m.areKeys
	isClear := m.likeness >= clearLikeness && !m.isStranger
	const many = 4
	switch {
	case isClear && m.telling > enough, tookItsSpot && m.hasSamePort:
		return enough
	case isClear && tookItsSpot && (m.telling == enough || m.telling == some && m.likeness >= fullLikeness):
		return enough
	case m.telling > none || m.own > 0 && m.shared >= many && m.likeness >= clearLikeness:
		return some
	}
	return none
}

// beats reports whether the match is clearly better than a rival for one of its members.
func (m match) beats(rival match) bool {
	const clearLead = 0.15
	switch {
	case m.isTwin || rival.isTwin:
		return !rival.isTwin
	case m.isWitnessed != rival.isWitnessed && m.likeness >= rivalShare*rival.likeness:
		return m.isWitnessed
	case rival.likeness < rivalShare*m.likeness:
		return rival.names.share <= m.names.share || !rival.isCredible()
	}
	// Between two that are about as alike, the name decides. It takes almost the same name to outweigh the content.
	isAsAlike := m.likeness >= rival.likeness || m.names.grade == enough && m.likeness >= rivalShare*rival.likeness
	return isAsAlike && m.names.grade > none && m.names.share >= rival.names.share+clearLead
}

// rank compares a member with those of the other side that have anything in common with it, the likest first.
func (s *siblings) rank(one *member) []match {
	// A fact that more members have than this cannot tell them apart, and would make the work grow as a square.
	const crowd = 64
	others := slices.Clone(s.byName[view.Folded(one.name)])
	if len(s.gone)+len(s.came) <= crowd {
		others = slices.Concat(s.gone, s.came)
	}
	for known := range one.allFacts() {
		if holders := s.byFact[known]; len(holders) <= crowd {
			others = append(others, holders...)
		}
	}
	var matches []match
	isDone := map[*member]bool{}
	for _, other := range others {
		switch {
		case isDone[other] || s.isGone[other] == s.isGone[one]:
		case s.isGone[one]:
			matches = append(matches, s.compare(one, other))
		default:
			matches = append(matches, s.compare(other, one))
		}
		isDone[other] = true
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.names.share, a.names.share),
			cmp.Compare(a.gone.name, b.gone.name), cmp.Compare(a.came.name, b.came.name))
	})
	return matches
}

// successor returns the one clear successor of a node that is gone. It must beat all other
// candidates, and all else that is gone and may have become it. Without one it returns the candidates.
func (s *siblings) successor(node *view.Node) (found *match, candidates []match) {
	at := slices.IndexFunc(s.gone, func(one *member) bool { return one.node == node })
	if at < 0 {
		return nil, nil
	}
	matches := s.rank(s.gone[at])
	for _, m := range matches {
		isRival := func(other match) bool { return (other.gone != m.gone || other.came != m.came) && !m.beats(other) }
		if m.isCredible() && !s.isDoubtful(m) && !slices.ContainsFunc(matches, isRival) && !slices.ContainsFunc(s.rank(m.came), isRival) {
			return &m, nil
		}
	}
	return nil, slices.DeleteFunc(matches, func(m match) bool {
		return m.likeness < leastLikeness && m.names.grade == none && !m.isCredible()
	})
}

// evidence words the match for the user. It holds no value.
func (m match) evidence() string {
	switch {
	case m.isTwin:
		return "new, and its name differs only in case, - or _"
	case m.isWitnessed && m.shared == 0:
		return "new, and it has replaced the old name where that was referred to"
	case m.gone.facts == nil && m.shared > 0:
		return "new, and its value is equal"
	case m.shared == 0:
		return "new, and only its name is alike"
	}
	return fmt.Sprintf("new, and %d of %d values are equal", m.shared, len(m.gone.facts))
}
