package patch

import (
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// mergeFlags merges a list whose key is =.
func (s Strategic) mergeFlags(l *items, at *position) (*tree.Node, error) {
	patch := at.patch
	given := map[string]bool{}
	for i, child := range patch.All() {
		item := child.Value
		flag, _, _ := strings.Cut(item.Text(), "=")
		fits := l.find(item)
		itemAt := at.atItem(l, l.indexFor(fits), tree.NewList(), item, selector.ItemStep(i))
		same := slices.IndexFunc(fits, func(at int) bool { return l.get(at).Text() == item.Text() })
		switch {
		case !item.Kind().IsScalar() || item.Kind() == tree.Null:
			return nil, problem.New("item %d of the patch is %s, and the key = is for text such as --flag=value", i+1, item.Kind())
		case isSplitAtComma(patch, i):
			return nil, problem.New("between [ and ] a comma ends an item, so %s is not a part of %s", problem.Quoted(patch.Child(i+1).Value.Text()), problem.Quoted(flag)).
				Hint("put quotes around the whole flag, or around each item if they are two")
		case given[flag]:
			return nil, problem.New("the patch has %s twice, and the key = would keep only the last", problem.Quoted(flag)).
				Hint("for a flag that may be repeated, use the key .")
		case takesNextWord(patch, i):
			return nil, problem.New("the patch gives the value of %s as an item of its own, which the key = would part from it", problem.Quoted(flag)).
				Hint("write the two as one item, with = between them")
		case len(fits) == 0:
			s.place(itemAt, nil, item)
			l.add(item)
		case s.IfAbsent || same >= 0:
			itemAt.step.Index = fits[max(same, 0)]
			s.place(itemAt, l.get(itemAt.step.Index), l.get(itemAt.step.Index))
		case len(fits) > 1:
			return nil, problem.New("the list has %s %d times, so it is unclear which one the patch replaces", problem.Quoted(flag), len(fits)).
				Hint("to add one more, use the key .; to change one, pick it with a filter in set")
		case takesNextWord(l.old, fits[0]):
			return nil, problem.New("the list has %s with its value as the next item, which would be left behind", problem.Quoted(flag)).
				Hint("change that value with set, and guard its index with expect")
		default:
			s.place(itemAt, l.get(fits[0]), item)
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

// isSplitAtComma reports whether item i is a flag with a value, and the next item looks
// like more of that value. Two items without quotes share a line only in a flow list.
func isSplitAtComma(list *tree.Node, i int) bool {
	if i+1 >= list.Len() {
		return false
	}
	flag, next := list.Child(i).Value, list.Child(i+1).Value
	isUnquoted := flag.Bare() && (next.Bare() || next.Kind() == tree.Number || next.Kind() == tree.Bool)
	hasValue := strings.HasPrefix(flag.Text(), "-") && strings.Contains(flag.Text(), "=")
	// A word with one dash, as in --controllers=*,-ttl, is a flag only beside flags of that style.
	isFlag := strings.HasPrefix(next.Text(), "--") || strings.HasPrefix(next.Text(), "-") && (!strings.HasPrefix(flag.Text(), "--") || len(next.Text()) == 2 || strings.Contains(next.Text(), "="))
	return isUnquoted && hasValue && !isFlag && flag.Line() == next.Line()
}
