package mend

import (
	"slices"

	"github.com/inlay-krm/inlay/internal/delta"
)

// A credible match may still be a lookalike that came just as the other thing went. This file has the signs of that.

// isDoubtful reports whether anything speaks against a credible match.
func (s *siblings) isDoubtful(m match) bool {
	switch {
	case m.isTwin:
		return false
	case m.names.isOpposed || s.isSplit(m.gone, m.came) || s.isSplit(m.came, m.gone):
		return true
	case m.isWitnessed:
		return false
	case s.areResources:
		return s.isOtherResource(m)
	case m.gone.facts == nil:
		return s.isEqualByChance(m)
	case m.likeness < leastLikeness:
		// The name has to carry the match, so a word of its own makes it another item.
		return m.names.share < 1 && !s.isPartOfSeries(m)
	}
	// Two items that refer to one thing, and differ in how they use it, are two items.
	return m.shared == 1 && !m.hasSamePort && m.names.share < 1 && haveConflict(m.gone.facts, m.came.facts)
}

// isSplit reports whether a good part of a member is found in others than its
// partner. Then upstream has split it or, if it is the one that came, has joined several.
func (s *siblings) isSplit(whole, partner *member) bool {
	var all, elsewhere float64
	for one := range whole.facts {
		all += s.weight(one)
		holders := s.byFact[one]
		if s.held[one] > 0 || partner.facts[one] || len(holders) < 2 {
			continue
		}
		// Those that are gone come first, so the neighbour tells whether any other of its side has the fact.
		neighbour := holders[1]
		if !s.isGone[whole] {
			neighbour = holders[len(holders)-2]
		}
		if s.isGone[neighbour] != s.isGone[whole] {
			elsewhere += s.weight(one)
		}
	}
	const goodPart = 0.25
	return elsewhere > goodPart*all
}

// isOtherResource reports whether two resources seem to belong to two parts of one application.
// Such parts come from one template, so their content says less than it does elsewhere.
func (s *siblings) isOtherResource(m match) bool {
	const withoutName = 0.75
	names := relate(m.gone.name, m.came.name, s.isReleaseWord)
	// A part whose name other resources still have was hardly renamed, and one whose name they had before is not new.
	livesOn, wasThere := s.search.newNames.has[m.gone.name], s.search.oldNames.has[m.came.name]
	switch {
	case names.share == 1:
		return false
	case m.likeness < fairLikeness || names.grade < enough && runOtherImages(m.gone.facts, m.came.facts):
		return true
	case !names.replacesWords():
		return livesOn && wasThere
	}
	return livesOn || wasThere || m.names.share == 0 && m.likeness < withoutName
}

// isEqualByChance reports whether the value that two settings share proves nothing.
func (s *siblings) isEqualByChance(m match) bool {
	value := settingOf(m.gone.node)
	switch {
	case emptyValue().MatchString(value):
		return true
	case rarity(value) == enough:
		return false
	case switchValue().MatchString(value):
		return !m.names.onlySaysOn() && !s.isPartOfSeries(m)
	}
	return m.names.replacesWords() && s.search.censusAround(m.gone.node).values[value] > 1 && !s.isPartOfSeries(m)
}

// isPartOfSeries reports whether another name near by has lost and gained the same words.
func (s *siblings) isPartOfSeries(m match) bool {
	near := func(members []*member, to *member) []*member {
		const reach = 8
		at := slices.Index(members, to)
		return members[max(at-reach, 0):min(at+reach, len(members))]
	}
	own := relate(m.gone.name, m.came.name, nil)
	for _, gone := range near(s.gone, m.gone) {
		for _, came := range near(s.came, m.came) {
			other := relate(gone.name, came.name, nil)
			if gone != m.gone && came != m.came && other.share > 0 && slices.Equal(other.dropped, own.dropped) && slices.Equal(other.added, own.added) {
				return true
			}
		}
	}
	return false
}

// haveConflict reports whether two contents have different values under the same keys.
func haveConflict(a, b delta.Content) bool {
	onlyFirst := map[string]bool{}
	for one := range a {
		onlyFirst[one.Keys] = onlyFirst[one.Keys] || !b[one]
	}
	for one := range b {
		if onlyFirst[one.Keys] && !a[one] {
			return true
		}
	}
	return false
}
