package preview

import (
	"iter"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/sequence"
)

// pairKeys yields the indexes of each key in two mappings, with -1 where one lacks it.
func pairKeys(before, after *tree.Node) iter.Seq2[int, int] {
	return pairEqual(before.Keys(), after.Keys())
}

// pairEqual pairs equal names, wherever they stand. Those that only after has come last.
func pairEqual(before, after []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		left := make(map[string][]int, len(after))
		for j, name := range after {
			left[name] = append(left[name], j)
		}
		taken := make([]bool, len(after))
		for i, name := range before {
			j := -1
			if indexes := left[name]; len(indexes) > 0 {
				j = indexes[0]
				left[name] = indexes[1:]
				taken[j] = true
			}
			if !yield(i, j) {
				return
			}
		}
		for j := range taken {
			if !taken[j] && !yield(-1, j) {
				return
			}
		}
	}
}

// pairItems does the same for two lists. Items pair by name or by equal value,
// and those left between such pairs by position.
func pairItems(before, after *tree.Node) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		upTo := func(oldEnd, newEnd int) bool {
			for i < oldEnd || j < newEnd {
				first, second := -1, -1
				if i < oldEnd {
					first = i
					i++
				}
				if j < newEnd {
					second = j
					j++
				}
				if !yield(first, second) {
					return false
				}
			}
			return true
		}
		for _, d := range sequence.Diff(marks(before, ""), marks(after, "")) {
			if !upTo(d.OldStart, d.NewStart) || !upTo(d.OldEnd, d.NewEnd) {
				return
			}
		}
		upTo(before.Len(), after.Len())
	}
}

// pairByField pairs items by a field wherever they stand, and is pairItems if there is no field.
func pairByField(before, after *tree.Node, field string) iter.Seq2[int, int] {
	if field == "" {
		return pairItems(before, after)
	}
	return pairEqual(marks(before, field), marks(after, field))
}

// usualKeys are the fields that name an item by custom, the likeliest first.
var usualKeys = []string{"name", "job_name", "@", "alert", "record", "id", "key"}

func marks(list *tree.Node, field string) []string {
	all := make([]string, list.Len())
	for i, item := range list.All() {
		all[i] = markOf(item.Value, field)
	}
	return all
}

// markOf returns what tells an item from its neighbours: the field if there is one, else
// a usual key, the name of a flag such as --port=80, or the whole value.
func markOf(item *tree.Node, field string) string {
	if field != "" {
		return item.Get(field).Text()
	}
	for _, key := range usualKeys {
		if name := item.Get(key).Text(); name != "" {
			return key + " " + name
		}
	}
	if flag, _, hasValue := strings.Cut(item.Text(), "="); hasValue && isName(strings.TrimLeft(flag, "-")) {
		return "flag " + flag
	}
	return strconv.FormatUint(tree.Hash(item), 36)
}

// keyField returns the field that tells apart the items in each of two lists, or "".
// It is a usual key if one does, and else the field that pairs the most items.
func keyField(before, after *tree.Node) string {
	for _, field := range usualKeys {
		if distinctValues(before, field) != nil && distinctValues(after, field) != nil {
			return field
		}
	}
	// In a list of one every field is distinct, and none need be its name.
	if max(before.Len(), after.Len()) < 2 || before.Len() == 0 || before.Child(0).Value.Kind() != tree.Mapping {
		return ""
	}
	best, mostShared := "", 0
	for _, field := range before.Child(0).Value.Keys() {
		olds, news := distinctValues(before, field), distinctValues(after, field)
		shared := 0
		for value := range olds {
			if news[value] {
				shared++
			}
		}
		if shared > mostShared {
			best, mostShared = field, shared
		}
	}
	return best
}

// distinctValues returns the values of a field, or nil unless each item has one of its own.
func distinctValues(list *tree.Node, field string) map[string]bool {
	values := map[string]bool{}
	for _, item := range list.All() {
		value := item.Value.Get(field).Text()
		if value == "" || values[value] {
			return nil
		}
		values[value] = true
	}
	return values
}
