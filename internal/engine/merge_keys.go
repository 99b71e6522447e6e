package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// parseKeys finds the lists of the patch that mergeKeys gives a key.
func (a *patchAction) parseKeys(mergeKeys *tree.Node) error {
	a.keys = map[*tree.Node]patch.Key{}
	for _, child := range mergeKeys.All() {
		lists, err := selector.Parse(child.Key)
		if err != nil {
			return within("mergeKeys", err)
		}
		key, err := parseKey(child.Value)
		if err != nil {
			return within("mergeKeys", err)
		}
		if err := a.giveKey(lists, key); err != nil {
			return err
		}
	}
	return nil
}

func (a *patchAction) giveKey(lists selector.Selector, key patch.Key) error {
	var furthest selector.Miss
	fitsList, fitsOther := len(a.bodies) == 0, false
	for _, body := range a.bodies {
		if body.kind != config.Strategic {
			return problem.New("mergeKeys is for a strategic patch, and this one is %s", body.kind)
		}
		places, miss, err := selector.Root(body.tree, selector.Layout{}, nil).Select(lists, selector.Options{Closed: true})
		if err != nil {
			return within("mergeKeys", err)
		}
		furthest.Keep(miss)
		for _, place := range places {
			if list := place.Node(); list.Kind() == tree.List {
				a.keys[list.Origin()] = key
				fitsList = true
			} else {
				fitsOther = true
			}
		}
	}
	if fitsList {
		return nil
	}
	failure := problem.New("mergeKeys has %s, which fits no list of the patch", lists.Text())
	if fitsOther {
		return failure.Hint("what the patch has there is not a list")
	}
	why := problem.From(within("the patch", furthest.Err()))
	failure.Hints = append([]problem.Text{why.Cause}, why.Hints...)
	return failure
}

func parseKey(spec *tree.Node) (patch.Key, error) {
	if spec.Text() == "=" {
		return patch.Key{Flag: true}, nil
	}
	fields := []tree.Child{{Value: spec}}
	if spec.Kind() == tree.List && spec.Len() > 0 {
		fields = spec.Children()
	}
	var key patch.Key
	for _, field := range fields {
		wrong := problem.New("a key is a field such as name or metadata.name, a list of fields, a dot for the item itself, or = for flags")
		if kind := field.Value.Kind(); kind == tree.Null || !kind.IsScalar() {
			return key, wrong
		}
		parsed, err := selector.Parse(field.Value.Text())
		if err != nil {
			return key, err
		}
		keys, ok := parsed.Keys()
		switch {
		case !ok || parsed.IsRoot() && len(fields) > 1:
			return key, wrong
		case !parsed.IsRoot():
			key.Fields = append(key.Fields, keys)
		}
	}
	return key, nil
}
