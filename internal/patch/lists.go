package patch

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// listDirective returns the $patch of an item that has nothing else, and so
// speaks for its whole list.
func listDirective(item *tree.Node) string {
	if item.Kind() == tree.Mapping && item.Len() == 1 {
		return item.Get(patchDirective).Text()
	}
	return ""
}

func (s Strategic) list(doc *tree.Node, at *position, schema Schema) (*tree.Node, error) {
	old, patch := doc.AsList(), at.patch
	if s.IfAbsent && old.Kind() != tree.List && old.Kind() != tree.Null {
		return s.write(at, doc, doc), nil
	}
	if old.Kind() != tree.List {
		old = patch.WithChildren(nil)
	}
	key, keyed := s.Keys[patch.Origin()]
	if !keyed {
		key, keyed = s.knownKey(old, patch, schema)
	}
	replaces, err := checkListDirectives(old, patch, keyed)
	merges := keyed && !replaces
	var result *tree.Node
	switch {
	case err != nil:
		return nil, err
	case merges:
		l := newItems(old, key)
		l.standsOnce = doc.Repeatable() && doc.Kind() != tree.List
		result, err = s.mergeItems(l, at, schema)
	case s.IfAbsent && doc != nil:
		result = doc
	case replaces:
		result, err = literal(patch)
	default:
		result, err = s.replaceItems(old, at, schema.Atomic())
	}
	if err == nil && doc.Repeatable() && tree.Equal(result, old) {
		result = doc
	}
	if !merges {
		s.write(at, doc, result)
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

func (s Strategic) mergeItems(l *items, at *position, schema Schema) (*tree.Node, error) {
	if l.key.Flag {
		return s.mergeFlags(l, at)
	}
	if s.Lines {
		if err := checkLines(l, at.patch); err != nil {
			return nil, err
		}
	}
	change := func(old *tree.Node, at *position) (*tree.Node, error) { return s.apply(old, at, schema.Below("", old)) }
	for i, child := range at.patch.All() {
		item := child.Value
		if listDirective(item) != "" {
			continue
		}
		data, err := literal(item.Set(patchDirective, nil))
		if err != nil {
			return nil, err
		}
		id, fits := l.key.idOf(data), l.find(data)
		itemAt := at.atItem(l, l.indexFor(fits), id, item, selector.ItemStep(i))
		switch {
		case l.key.Required && l.key.lacking(id) != "":
			return nil, problem.New("item %d of the patch has no %s, which is the key of this list", i+1, l.key.lacking(id))
		case len(fits) > 1 && hasFields(id):
			return nil, problem.New("the patch's item with %s fits %d items of the list", describeID(id), len(fits)).
				Hint("give mergeKeys a list of fields that tells them apart, or pick one in into")
		case Deletes(item):
			s.removeItems(l, id, fits, at, item, selector.ItemStep(i))
		case hasFields(id):
			if err := s.mergeItem(l, fits, itemAt, change); err != nil {
				return nil, err
			}
		case len(fits) > 0:
			s.place(itemAt, l.get(fits[0]), l.get(fits[0]))
		default:
			if item.Kind() == tree.Mapping {
				s.drift(NewItem, itemAt, func(former *tree.Node) *problem.Error {
					return l.hintChoices(problem.New("item %d of the patch has no key, and the list has no item like it", i+1), id, former).Under(at.text())
				})
			}
			s.place(itemAt, nil, data)
			l.add(data)
		}
	}
	return schema.Arrange(l.node(), l.countAdded())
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

// mergeItem patches the item that fits the patch's at a position, or appends one if none does.
func (o Options) mergeItem(l *items, fits []int, at *position, change changer) error {
	var old *tree.Node
	if len(fits) > 0 {
		old = l.get(fits[0])
	} else {
		kind := NewItem
		if len(at.patchSteps) == 0 && l.standsOnce {
			kind = OtherBlock
		}
		o.drift(kind, at, func(former *tree.Node) *problem.Error {
			in := l.inFull(at.patch)
			id := in.key.idOf(at.patch)
			return in.hintChoices(problem.New("the patch has an item with %s, and the list has none", describeID(id)), id, former).Under(at.parent.text())
		})
	}
	value, err := change(old, at)
	switch {
	case err != nil:
		return problem.From(err).Under(selector.Path{at.step}.Text())
	case old != nil:
		l.set(fits[0], value)
	default:
		l.add(value)
	}
	return nil
}

// removeItems removes the items that fit an identity from the list at a position.
// Item is the part of the patch that asks for it, and the steps lead there.
func (o Options) removeItems(l *items, id *tree.Node, fits []int, list *position, item *tree.Node, patchSteps ...selector.Step) {
	if o.IfAbsent {
		return
	}
	for _, i := range fits {
		o.place(list.atItem(l, i, id, item, patchSteps...), l.get(i), nil)
		l.set(i, nil)
	}
	at := list.atItem(l, -1, id, item, patchSteps...)
	if len(fits) > 0 {
		o.removal(at, nil)
		return
	}
	o.place(at, nil, nil)
	o.removal(at, func(former *tree.Node) *problem.Error {
		if hasFields(id) {
			return l.hintChoices(problem.New("the patch removes the item with %s, and the list has none", describeID(id)), id, former)
		}
		return l.hintChoices(problem.New("the patch removes %s, and the list has no such item", problem.Describe(id.Child(0).Value)), id, former)
	})
}
