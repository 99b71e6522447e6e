package mend

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// An entry spells the way to a place in tokens: the steps of a selector or of a JSON Pointer, or
// the keys and items of a patch. To mend it is to lay those tokens along the new way, with as few
// changes as will do. This file does that for all three.

// stop is one step of a way.
type stop struct {
	// node is nil where the render has no value, and then step tells the key or that it is an item.
	node *view.Node
	step selector.Step
	// isOptional means that a token need not name it. That is so for the only item of
	// a name that may stand several times, and for the only document of a string.
	isOptional bool
}

func (s stop) isItem() bool { return s.step.IsItem }

// stopsOf returns the steps of a way after its first node, and then those of rest.
func stopsOf(way upgrade.Way, rest selector.Path) []stop {
	var stops []stop
	for i, node := range way {
		switch {
		case i == 0 || node.IsItem() && standsOnce(node.Parent()):
		case node.IsDocumentRoot() && node.Kind() != tree.List:
			stops = append(stops, stop{node: node, step: selector.ItemStep(0), isOptional: true})
		case node.IsItem():
			stops = append(stops, stop{node: node, step: selector.ItemStep(node.Index())})
		case !node.IsDocumentRoot():
			stops = append(stops, stop{node: node, step: node.Step()})
		}
		if standsOnce(node) {
			stops = append(stops, stop{node: node.Item(0), step: selector.ItemStep(0), isOptional: true})
		}
	}
	for _, step := range rest {
		stops = append(stops, stop{step: step})
	}
	return stops
}

func standsOnce(node *view.Node) bool {
	return !node.IsItem() && node.Stored().Repeatable() && node.Stored().Kind() != tree.List
}

// token is one written step.
type token struct {
	text string
	sort tokenSort
	// key is what a key names, and index what it means in a list if isIndex is set.
	key     string
	index   int
	isIndex bool
	// written is the step of a selector.
	written selector.Written
	// old is the stop that it has taken in the old render, and successor what has become of that, if anything.
	old       stop
	successor *view.Node
}

type tokenSort uint8

const (
	keyToken tokenSort = iota
	// itemToken is a filter of items, or an item of a patch.
	itemToken
	wildcardToken
	// actionToken holds a template's action. It takes one step, and is never rewritten.
	actionToken
	deepToken
	conditionToken
)

// isName reports whether the token names one key or item. Only such a token may be dropped.
func (t *token) isName() bool {
	if !t.written.IsFilter() {
		return t.sort == keyToken || t.sort == itemToken
	}
	field, isRegex, ok := t.written.Field()
	return ok && (!isRegex || isListOfNames(field.Value))
}

// mayHaveTaken reports whether the token is of the right sort for a stop that the entry is known to have passed.
func (t *token) mayHaveTaken(at stop) bool {
	switch t.sort {
	case keyToken:
		return at.isItem() && (t.isIndex || t.key == "-") || t.namesKey(at)
	case itemToken:
		return at.isItem()
	case wildcardToken:
		return at.isItem() || t.written.PicksKey(at.step.Key)
	}
	return true
}

// namesKey asks the mapping, which may ignore case or have two keys for one store.
func (t *token) namesKey(at stop) bool {
	return !at.isItem() && (t.key == at.step.Key || at.node != nil && at.node.Parent().Get(t.key) == at.node)
}

// link lays one token on one stop. Either is -1 if a token is inserted or dropped.
type link struct {
	token, stop int
	// text is what is to be written.
	text string
}

// speller says how one kind of token may change.
type speller struct {
	// fit returns a token's text for a stop, and whether it can take that stop at all.
	fit func(t *token, at stop) (string, bool)
	// insert returns the text of a new token for the stop at an index. It is nil if none may be inserted or dropped.
	insert func(stops []stop, at int) (string, bool)
	// endsWithToken means that the last token stays the last: it is not dropped, and none is inserted after it.
	endsWithToken bool
}

// The cost of each change. To respell a token is less than to drop it and insert another.
const (
	respelling = 2
	insertion  = 3
	impossible = 1 << 30
)

// align returns the cheapest way to lay tokens along stops, and whether there is one.
func (s speller) align(tokens []token, stops []stop) ([]link, bool) {
	type choice struct {
		cost int
		// link is nil if the choice only passes a stop.
		link                *link
		nextToken, nextStop int
	}
	best := make([][]choice, len(tokens)+1)
	for i := len(tokens); i >= 0; i-- {
		best[i] = make([]choice, len(stops)+1)
		for j := len(stops); j >= 0; j-- {
			if i == len(tokens) && j == len(stops) {
				continue
			}
			best[i][j].cost = impossible
			s.offer(tokens, stops, i, j, func(cost int, l *link, nextToken, nextStop int) {
				if cost += best[nextToken][nextStop].cost; cost < best[i][j].cost {
					best[i][j] = choice{cost, l, nextToken, nextStop}
				}
			})
		}
	}
	if best[0][0].cost >= impossible {
		return nil, false
	}
	var links []link
	for i, j := 0, 0; i < len(tokens) || j < len(stops); {
		chosen := best[i][j]
		if chosen.link != nil {
			links = append(links, *chosen.link)
		}
		i, j = chosen.nextToken, chosen.nextStop
	}
	return links, true
}

// offer calls option with each way to go on from token i and stop j.
func (s speller) offer(tokens []token, stops []stop, i, j int, option func(cost int, l *link, nextToken, nextStop int)) {
	hasToken, hasStop := i < len(tokens), j < len(stops)
	if hasStop && (stops[j].isOptional || hasToken && tokens[i].sort == deepToken) {
		option(0, nil, i, j+1)
	}
	switch {
	case !hasToken:
	case tokens[i].sort == deepToken || tokens[i].sort == conditionToken:
		option(0, &link{i, -1, tokens[i].text}, i+1, j)
	case hasStop && (stops[j].node == tokens[i].successor || !stays(&tokens[i], stops)):
		if text, fits := s.fit(&tokens[i], stops[j]); fits && text == tokens[i].text {
			option(0, &link{i, j, text}, i+1, j+1)
		} else if fits {
			option(respelling, &link{i, j, text}, i+1, j+1)
		}
	}
	if s.insert == nil {
		return
	}
	if hasStop && stops[j].node != nil && !stops[j].isOptional && (hasToken || !s.endsWithToken) {
		if text, ok := s.insert(stops, j); ok {
			option(insertion, &link{-1, j, text}, i, j+1)
		}
	}
	mustEnd := s.endsWithToken && i == len(tokens)-1
	if hasToken && !mustEnd && tokens[i].isName() && !stays(&tokens[i], stops) {
		option(insertion, &link{i, -1, ""}, i+1, j)
	}
}

// stays reports whether the item that a token has named is still on the way. Then the
// token must take that very item, or what the entry asks of it would be lost.
func stays(t *token, stops []stop) bool {
	return t.old.isItem() && slices.ContainsFunc(stops, func(at stop) bool { return at.node != nil && at.node == t.successor })
}

// learn notes in each token the stop that it has taken on the old way, and reports whether they fit that way.
func learn(tokens []token, stops []stop, t *trail) bool {
	exact := speller{fit: func(one *token, at stop) (string, bool) { return one.text, one.mayHaveTaken(at) }}
	links, ok := exact.align(tokens, stops)
	for _, l := range links {
		if l.stop >= 0 {
			tokens[l.token].old = stops[l.stop]
			tokens[l.token].successor = t.versionOfStop(stops[l.stop])
		}
	}
	return ok
}
