package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// listDirective returns the $patch of an item that has nothing else, and so
// speaks for its whole list.
func listDirective(item *tree.Node) string {
	if item.Kind() == tree.Mapping && item.Len() == 1 {
		return item.Get(patchDirective).Text()
	}
	return ""
}

func (s Strategic) list(doc, patch *tree.Node, schema Schema, at *position) (*tree.Node, error) {
	old := doc.AsList()
	if s.IfAbsent && old.Kind() != tree.List && old.Kind() != tree.Null {
		return doc, nil
	}
	if old.Kind() != tree.List {
		old = patch.WithChildren(nil)
	}
	key, isGiven := s.Keys[patch.Origin()]
	keyed := isGiven
	if !keyed {
		key, keyed = s.knownKey(old, patch, schema)
	}
	// A list that is not there yet is new, and so are its items. But whoever names
	// it in mergeKeys expects it, and must hear if upstream has renamed it.
	at.isNew = at.isNew || doc.AsList().Kind() != tree.List && !isGiven
	replaces, err := checkListDirectives(old, patch, keyed)
	var result *tree.Node
	switch {
	case err != nil:
		return nil, err
	case keyed && !replaces:
		result, err = s.mergeItems(newItems(old, key), patch, schema, at)
	case s.IfAbsent && doc != nil:
		return doc, nil
	case replaces:
		result, err = literal(patch)
	default:
		result, err = s.replaceItems(old, patch, schema.Atomic(), at)
	}
	if err == nil && doc.Repeatable() && tree.Equal(result, old) {
		return doc, nil
	}
	return result, err
}

// knownKey returns the key that the schema gives a list, or that is inferred.
func (s Strategic) knownKey(old, patch *tree.Node, schema Schema) (Key, bool) {
	if key, ok := schema.ListKey(); ok {
		return key, true
	}
	infers := s.InferNames && !schema.Atomic() && patch.Len() > 0 && hasDistinctNames(patch) && hasDistinctNames(old)
	return Key{Fields: [][]string{{"name"}}}, infers
}

func hasDistinctNames(list *tree.Node) bool {
	seen := make(map[string]bool, list.Len())
	for _, item := range list.All() {
		name := item.Value.Get("name")
		if listDirective(item.Value) != "" {
			continue
		}
		if name.Kind() == tree.Null || !name.Kind().IsScalar() || seen[name.Text()] {
			return false
		}
		seen[name.Text()] = true
	}
	return true
}

// checkListDirectives checks the $patch of each item, and reports whether one replaces the list.
func checkListDirectives(old, patch *tree.Node, keyed bool) (replaces bool, err error) {
	needsKey := false
	for i, item := range patch.All() {
		how, err := directive(item.Value)
		switch alone := listDirective(item.Value); {
		case err != nil:
			return false, problem.UnderIndex(err, i)
		case alone == "add":
			return false, problem.New("an item of the patch is only $patch: add, and has nothing to add").
				Hint("put the mark into each new item, beside its fields")
		case alone == "delete" && keyed:
			return false, problem.New("an item of the patch is only $patch: delete, and does not say which item to delete").
				Hint("give it the list's key, or set the whole list to null")
		case alone == "replace":
			replaces = true
		case alone == "merge" || how == "delete":
			needsKey = true
		}
	}
	if needsKey && !keyed && !replaces {
		return false, noKeyForDirective(old, patch)
	}
	return replaces, nil
}

func noKeyForDirective(old, patch *tree.Node) error {
	return problem.New("the patch has a $patch directive for items of a list that has no key").Hint("%s", suggestKeys(old, patch))
}

// replaceItems replaces a list that has no key, unless that drops items which the patch's author has not seen.
func (s Strategic) replaceItems(old, patch *tree.Node, isAtomic bool, at *position) (*tree.Node, error) {
	result, err := literal(patch)
	if err != nil {
		return nil, err
	}
	mappings, all := countDropped(old, result)
	if all > 0 && slices.ContainsFunc(patch.Children(), func(item tree.Child) bool { return isMarked(item.Value) }) {
		return nil, noKeyForDirective(old, patch) // Whoever adds an item does not mean to drop the others.
	}
	drops := func(verb string, count int) *problem.Error {
		err := problem.New("this list has no key, so the patch %s %d of its %s", problem.Fixed(verb), count, problem.Count(old.Len(), "item")).
			Hint("%s", suggestKeys(old, patch))
		switch {
		case mappings == 0:
		case !s.InferNames:
			err = err.Hint("options.inferKeys finds the key from a CRD, in a pod template, or where the items have names")
		case isAtomic:
			err = err.Hint("inferKeys gives it none, because its CRD marks it as atomic")
		default:
			err = err.Hint("inferKeys finds none: no CRD gives one for this version, and not every item has a name of its own")
		}
		return err.Hint("to replace it on purpose, add the item {$patch: replace} or use type: merge")
	}
	switch {
	case all > 0 && s.needsMark(at):
		return nil, drops("would replace it and drop", all)
	case mappings > 0 && s.InString:
		return nil, drops("would replace it and drop", mappings)
	case mappings > 0 && s.Dropped != nil && !at.isOurs:
		s.Dropped(drops("replaces it and drops", mappings).Under(at.path()))
	}
	return result, nil
}

// countDropped counts the items of old that are not in result, and the mappings among those.
func countDropped(old, result *tree.Node) (mappings, all int) {
	kept := map[uint64]bool{}
	for _, item := range result.All() {
		kept[tree.Hash(item.Value)] = true
	}
	for _, item := range old.All() {
		if kept[tree.Hash(item.Value)] {
			continue
		}
		all++
		if item.Value.Kind() == tree.Mapping {
			mappings++
		}
	}
	return mappings, all
}

// suggestKeys names a field of the patch's items that tells the old items apart.
func suggestKeys(old, patch *tree.Node) string {
	const advice = "to merge it item by item, give its key in mergeKeys"
	if old.Len() > 0 && old.Depth() == 1 {
		return advice + `: . for the whole item, or "=" for flags`
	}
	for _, item := range patch.All() {
		for _, field := range item.Value.All() {
			seen := map[string]bool{}
			for _, other := range old.All() {
				if value := other.Value.Get(field.Key); value != nil && value.Kind().IsScalar() {
					seen[value.Text()] = true
				}
			}
			if len(seen) > 0 && len(seen) == old.Len() {
				return advice + "; " + problem.Key(field.Key) + " tells its items apart"
			}
		}
		if item.Value.Len() > 0 {
			break
		}
	}
	return advice
}

func (s Strategic) mergeItems(l *items, patch *tree.Node, schema Schema, at *position) (*tree.Node, error) {
	if l.key.Flag {
		return s.mergeFlags(l, patch)
	}
	if s.Lines {
		if err := checkLines(l, patch); err != nil {
			return nil, err
		}
	}
	for i, child := range patch.All() {
		item := child.Value
		if listDirective(item) != "" {
			continue
		}
		data, err := literal(item.Set(patchDirective, nil))
		if err != nil {
			return nil, err
		}
		id, fits := l.key.idOf(data), l.find(data)
		switch {
		case l.key.Required && l.key.lacking(id) != "":
			return nil, problem.New("item %d of the patch has no %s, which is the key of this list", i+1, l.key.lacking(id))
		case len(fits) > 1 && hasFields(id):
			return nil, problem.New("the patch's item with %s fits %d items of the list", describeID(id), len(fits)).
				Hint("give mergeKeys a list of fields that tells them apart, or pick one in into")
		case Deletes(item):
			s.removeItems(l, id, fits, at)
		case len(fits) == 0 && item.Kind() == tree.Mapping && !isMarked(item) && s.needsMark(at):
			err := problem.New("the patch has an item with %s, and the list has none", describeID(id))
			if !hasFields(id) {
				err = problem.New("item %d of the patch has no key, and the list has no item like it", i+1)
			}
			return nil, l.hintChoices(err, id).Hint("if the item is new, put $patch: add in it")
		case hasFields(id):
			if err := s.mergeItem(l, fits, item, schema, at.below("", id)); err != nil {
				return nil, problem.From(err).Under(problem.Textf("[%s]", describeID(id)))
			}
		case len(fits) == 0:
			l.add(data)
		}
	}
	return l.node(), nil
}

// checkLines refuses lines that are a block and no set. A set would leave out a
// second closing brace, or one that the text has already.
func checkLines(l *items, patch *tree.Node) error {
	const hint = "to add a block of lines, use type: diff"
	seen := map[string]bool{}
	var closer *tree.Node
	adds := false
	for _, child := range patch.All() {
		line := child.Value
		if !line.Kind().IsScalar() {
			continue
		}
		if seen[line.Text()] {
			return problem.New("the patch has the line %s twice, and a set would keep only one", problem.Quoted(line.Text())).Hint(hint)
		}
		seen[line.Text()] = true
		if len(l.find(line)) == 0 {
			adds = true
		} else if adds && closesBlock(line.Text()) {
			closer = line
		}
	}
	if closer != nil {
		return problem.New("the text has the line %s already, so a set would leave it out of the new block", problem.Quoted(closer.Text())).Hint(hint)
	}
	return nil
}

func closesBlock(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && strings.Trim(line, ")]};,") == "" || strings.HasPrefix(line, "</")
}

// mergeItem patches the item that fits, or appends one if none does.
func (s Strategic) mergeItem(l *items, fits []int, item *tree.Node, schema Schema, at *position) error {
	var old *tree.Node
	if len(fits) > 0 {
		old = l.get(fits[0])
	}
	value, err := s.apply(old, item, schema.Below("", old), at)
	switch {
	case err != nil:
		return err
	case old != nil:
		l.set(fits[0], value)
	default:
		l.add(value)
	}
	return nil
}

// removeItems removes the items that fit an identity, in the list at a position.
func (s Strategic) removeItems(l *items, id *tree.Node, fits []int, at *position) {
	if s.IfAbsent {
		return
	}
	for _, i := range fits {
		l.set(i, nil)
	}
	if len(fits) > 0 {
		s.removal(at.below("", id), nil)
		return
	}
	s.removal(at.below("", id), func() *problem.Error {
		if hasFields(id) {
			return l.hintChoices(problem.New("the patch removes the item with %s, and the list has none", describeID(id)), id)
		}
		return l.hintChoices(problem.New("the patch removes %s, and the list has no such item", problem.Describe(id.Child(0).Value)), id)
	})
}

// mergeFlags merges a list whose key is =.
func (s Strategic) mergeFlags(l *items, patch *tree.Node) (*tree.Node, error) {
	given := map[string]bool{}
	for i, child := range patch.All() {
		item := child.Value
		flag, _, _ := strings.Cut(item.Text(), "=")
		fits := l.find(item)
		switch {
		case !item.Kind().IsScalar() || item.Kind() == tree.Null:
			return nil, problem.New("item %d of the patch is %s, and the key = is for text such as --flag=value", i+1, item.Kind())
		case given[flag]:
			return nil, problem.New("the patch has %s twice, and the key = would keep only the last", problem.Quoted(flag)).
				Hint("for a flag that may be repeated, use the key .")
		case takesNextWord(patch, i):
			return nil, problem.New("the patch gives the value of %s as an item of its own, which the key = would part from it", problem.Quoted(flag)).
				Hint("write the two as one item, with = between them")
		case len(fits) == 0:
			l.add(item)
		case s.IfAbsent || slices.ContainsFunc(fits, func(at int) bool { return l.get(at).Text() == item.Text() }):
		case len(fits) > 1:
			return nil, problem.New("the list has %s %d times, so it is unclear which one the patch replaces", problem.Quoted(flag), len(fits)).
				Hint("to add one more, use the key .; to change one, pick it with a filter in set")
		case takesNextWord(l.old, fits[0]):
			return nil, problem.New("the list has %s with its value as the next item, which would be left behind", problem.Quoted(flag)).
				Hint("change that value with set, and guard its index with expect")
		default:
			l.set(fits[0], item)
		}
		given[flag] = true
	}
	return l.node(), nil
}

// takesNextWord reports whether item i is a flag without = that is followed by a word which is no flag.
func takesNextWord(list *tree.Node, i int) bool {
	if i+1 >= list.Len() {
		return false
	}
	flag, next := list.Child(i).Value.Text(), list.Child(i+1).Value.Text()
	isNegativeNumber := len(next) > 1 && next[0] == '-' && '0' <= next[1] && next[1] <= '9'
	return strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && (!strings.HasPrefix(next, "-") || next == "-" || isNegativeNumber)
}
