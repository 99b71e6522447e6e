package mend

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// In a strategic or a merge patch the way to a place is the patch's own shape. A key is renamed
// where it stands, a value that has moved takes its part of the patch along, and an item gets its new identity.

// turn says what becomes of one step of the way through a patch.
type turn struct {
	// step is the key or the index in the patch.
	step selector.Step
	// keys are those that take the place of a key. There may be none, or several.
	keys []string
	// For an item, old and now are its two versions, and name has the fields that identify it.
	old, now *view.Node
	name     []selector.Field
}

// listDirectives stand beside a list, and have its key after the slash.
var listDirectives = []string{"$deleteFromPrimitiveList/", orderDirective}

const orderDirective = "$setElementOrder/"

// cutDirective splits a key of a patch into a directive, which may be empty, and the key that is meant.
func cutDirective(key string) (directive, meant string) {
	for _, directive := range listDirectives {
		if meant, ok := strings.CutPrefix(key, directive); ok {
			return directive, meant
		}
	}
	return "", key
}

// merge rewrites one document of such a patch. One that cannot be is returned as it is.
func (r *rewriter) merge(doc *tree.Node, all []stretch) *tree.Node {
	var ways [][]turn
	for _, along := range all {
		if turns, ok := r.turns(along); ok {
			ways = append(ways, turns)
		}
	}
	if edited, ok := reshape(doc, ways); ok {
		return edited
	}
	return doc
}

// turns lays the steps of the patch that lead to a place along the new way.
func (r *rewriter) turns(along stretch) ([]turn, bool) {
	tokens := make([]token, len(along.Part.Path))
	for i, step := range along.Part.Path {
		_, key := cutDirective(step.Key)
		tokens[i] = token{text: "." + key, key: key}
		if step.IsItem {
			tokens[i] = token{text: "-", sort: itemToken}
		}
	}
	if !learn(tokens, along.old, along.trail) {
		return nil, false
	}
	// A dot before each key keeps an empty one from reading as a dropped token.
	spellKey := func(key string) string { return "." + key }
	s := speller{
		fit: func(t *token, at stop) (string, bool) {
			if t.sort == itemToken {
				return t.text, at.isItem() && (at.node == nil) == (t.old.node == nil)
			}
			return r.fit(t, at, along, spellKey)
		},
		insert: func(stops []stop, at int) (string, bool) {
			return spellKey(stops[at].step.Key), !stops[at].isItem() && !stops[at].step.Masked
		},
		endsWithToken: true,
	}
	links, ok := s.align(tokens, along.now)
	if !ok {
		return nil, false
	}
	var turns []turn
	var keys []string
	for _, l := range links {
		if strings.HasPrefix(l.text, ".") {
			keys = append(keys, l.text[1:])
		}
		if l.token < 0 {
			continue
		}
		one := turn{step: along.Part.Path[l.token], keys: keys}
		if one.step.IsItem {
			if l.stop < 0 || len(keys) > 0 {
				return nil, false // A list of the patch stays a list.
			}
			one.old = tokens[l.token].old.node
			one.now = along.now[l.stop].node
			one.name = along.NameOf(one.old)
			r.noteItem(one, along)
		}
		turns = append(turns, one)
		keys = nil
	}
	return turns, true
}

// reshape returns a part of a patch with the turns made. Each way starts at that part.
func reshape(part *tree.Node, ways [][]turn) (*tree.Node, bool) {
	ways = slices.DeleteFunc(slices.Clone(ways), func(way []turn) bool { return len(way) == 0 })
	switch {
	case len(ways) == 0:
		return part, true
	case part.Kind() == tree.List:
		return reshapeItems(part, ways)
	case part.Kind() == tree.Mapping:
		return reshapeKeys(part, ways)
	}
	return part, true // It is a template's action, which has printed the steps.
}

func tails(ways [][]turn) [][]turn {
	rest := make([][]turn, len(ways))
	for i, way := range ways {
		rest[i] = way[1:]
	}
	return rest
}

// groupBy sorts ways into groups, in the order in which each is first met.
func groupBy[K comparable](ways [][]turn, keyOf func(turn) K) [][][]turn {
	var groups [][][]turn
	indexes := map[K]int{}
	for _, way := range ways {
		key := keyOf(way[0])
		if _, isKnown := indexes[key]; !isKnown {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], way)
	}
	return groups
}

func reshapeItems(list *tree.Node, ways [][]turn) (*tree.Node, bool) {
	for _, group := range groupBy(ways, func(t turn) int { return t.step.Index }) {
		index := group[0][0].step.Index
		if index >= list.Len() {
			return nil, false
		}
		item, ok := reshape(list.Child(index).Value, tails(group))
		if !ok {
			return nil, false
		}
		for _, way := range group {
			item = way[0].identify(item)
		}
		list = list.Replace(index, item)
	}
	return list, true
}

// identify gives an item of the patch the identity that upstream's has now.
func (t turn) identify(item *tree.Node) *tree.Node {
	for _, field := range t.name {
		switch {
		case t.now.Secrecy() > tree.Public:
		case field.IsFlag:
			item = withFlag(item, t.old.Value().Text(), t.now.Value().Text())
		case len(field.Keys) > 0:
			item = withField(item, field.Keys, t.old, t.now)
		}
	}
	return item
}

// graft is a part of the patch that goes under other keys.
type graft struct {
	keys []string
	part *tree.Node
}

func reshapeKeys(mapping *tree.Node, ways [][]turn) (*tree.Node, bool) {
	var grafts []graft
	for _, group := range groupBy(ways, func(t turn) string { return t.step.Key }) {
		key := group[0][0].step.Key
		at, _ := mapping.Find(key)
		if at < 0 {
			continue // A template prints the key, or the engine has moved it to a Secret's other store.
		}
		parts, ok := divide(mapping.Child(at).Value, group)
		if !ok {
			return nil, false
		}
		directive, meant := cutDirective(key)
		mapping = withOrder(mapping, meant, group)
		// A part keeps the key's place if it can, and with it the key's comments.
		kept := slices.IndexFunc(parts, func(one graft) bool { return slices.Equal(one.keys, []string{meant}) })
		if kept < 0 {
			kept = slices.IndexFunc(parts, func(one graft) bool { return len(one.keys) == 1 && mapping.Get(directive+one.keys[0]) == nil })
		}
		if kept < 0 {
			mapping = mapping.Remove(at)
		} else {
			mapping = renamed(mapping.Replace(at, parts[kept].part), key, directive+parts[kept].keys[0])
			mapping = renamed(mapping, orderDirective+meant, orderDirective+parts[kept].keys[0])
			parts = slices.Delete(parts, kept, kept+1)
		}
		if directive != "" && len(parts) > 0 {
			return nil, false
		}
		grafts = append(grafts, parts...)
	}
	for _, one := range grafts {
		var ok bool
		if mapping, ok = one.onto(mapping); !ok {
			return nil, false
		}
	}
	return mapping, true
}

// divide reshapes the value of one key of the patch. If its places go different ways, it is cut between its own keys.
func divide(value *tree.Node, ways [][]turn) ([]graft, bool) {
	groups := groupBy(ways, func(t turn) string { return strings.Join(t.keys, "\x00") })
	var parts []graft
	given := 0
	for _, group := range groups {
		part := value
		if len(groups) > 1 {
			isElsewhere := func(child tree.Child) bool {
				return !slices.ContainsFunc(group, func(way []turn) bool { return len(way) > 1 && way[1].step.Key == child.Key })
			}
			part = value.WithChildren(slices.DeleteFunc(value.Children(), isElsewhere))
			given += part.Len()
		}
		part, ok := reshape(part, tails(group))
		if !ok {
			return nil, false
		}
		parts = append(parts, graft{group[0][0].keys, part})
	}
	return parts, len(groups) == 1 || value.Kind() == tree.Mapping && given == value.Len()
}

// renamed returns a mapping in which a key has another name, in its place.
func renamed(mapping *tree.Node, was, is string) *tree.Node {
	at, _ := mapping.Find(was)
	if at < 0 || was == is {
		return mapping
	}
	children := mapping.Children()
	children[at].Key = is
	return mapping.WithChildren(children)
}

// withOrder gives the items in the $setElementOrder of a list their new identities. The ways start at the list's key.
func withOrder(mapping *tree.Node, key string, ways [][]turn) *tree.Node {
	order := mapping.Get(orderDirective + key)
	if order == nil {
		return mapping
	}
	for _, way := range ways {
		for i := 0; i < order.Len() && len(way) > 1; i++ {
			order = order.Replace(i, way[1].identify(order.Child(i).Value))
		}
	}
	return mapping.Set(orderDirective+key, order)
}

// onto merges the part into a mapping of the patch. It reports false if something else stands there.
func (g graft) onto(mapping *tree.Node) (*tree.Node, bool) {
	switch {
	case len(g.keys) == 0 && mapping == nil:
		return g.part, true
	case mapping != nil && mapping.Kind() != tree.Mapping:
		return nil, false
	case len(g.keys) > 0:
		value, ok := graft{g.keys[1:], g.part}.onto(mapping.Get(g.keys[0]))
		return mapping.Set(g.keys[0], value), ok
	}
	ok := g.part.Kind() == tree.Mapping && !slices.ContainsFunc(g.part.Keys(), patch.IsDirective)
	for _, child := range g.part.All() {
		if ok {
			mapping, ok = graft{[]string{child.Key}, child.Value}.onto(mapping)
		}
	}
	return mapping, ok
}

// mergeKeys rewrites each selector of mergeKeys to lead to where its list is now.
func (r *rewriter) mergeKeys(all []stretch) {
	written := r.edit.Node().Get("mergeKeys")
	if written == nil || !r.editsPatch {
		return
	}
	children := written.Children()
	for _, along := range all {
		for _, list := range along.toLists() {
			for i, child := range written.All() {
				children[i].Key = r.again(children[i].Key, child.Key, list)
			}
		}
	}
	r.edit.SetNode(r.edit.Node().Set("mergeKeys", written.WithChildren(children)))
}

// toLists returns the start of a stretch up to each list on it. A patch passes as many lists in both renders.
func (s stretch) toLists() []stretch {
	starts := func(stops []stop) (all [][]stop) {
		for i, at := range stops {
			if at.isItem() && !at.isOptional {
				all = append(all, stops[:i])
			}
		}
		return all
	}
	old, now := starts(s.old), starts(s.now)
	var lists []stretch
	for i := range min(len(old), len(now)) {
		lists = append(lists, stretch{s.trail, old[i], now[i]})
	}
	return lists
}
