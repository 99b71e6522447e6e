package directive

import (
	"strings"

	"github.com/inlay-krm/inlay/embedded/internal/json"
	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// A parameter is a directive of which only the last line counts. A list cannot
// stand for several lines of it, so it is a JSON array or else an error.

func (d *Dialect) isArray(name, value string) bool {
	return d.arrays && d.countsOnce(name) && strings.HasPrefix(value, "[")
}

func readArray(text string) (splice.Source, error) { return json.Read(text, 0) }

// asParameter returns the value of a name, with a list spelled as an array if
// that is what it means. Members are the indexes of the name's old statements.
func (w *writer) asParameter(block *statement, members []int, name tree.Child) (*tree.Node, error) {
	list := name.Value
	if list.Kind() != tree.List || !w.dialect.countsOnce(name.Key) {
		return list, nil
	}
	var last *statement
	had, wanted := 0, 0
	for _, i := range members {
		if s := block.body.statements[i]; s.body == nil {
			last = s
			had++
		}
	}
	for _, item := range list.All() {
		if item.Value.Kind() != tree.Mapping {
			wanted++
		}
	}
	isArray := last != nil && w.dialect.isArray(last.name, last.value)
	// Only an index or a merge key makes a repeatable list, so that is about the lines.
	isAboutLines := list.Repeatable() || wanted < list.Len()
	switch {
	case isArray && len(members) == 1:
		return spellArray(last, list)
	case wanted == 0, tree.Equal(list, block.node.Get(name.Key)), isAboutLines && wanted <= max(had, 1):
		return list, nil
	case had == 0 && w.dialect.arrays && !isAboutLines:
		return spellArray(nil, list)
	case wanted == 1 && had != 1 && !isArray:
		return list, nil
	}
	err := problem.New("%s reads only the last line of a parameter, so it cannot take a list", problem.Fixed(w.dialect.name))
	if w.dialect.arrays {
		return list, err.Hint(`set the whole value as text, such as a,b or '["a", "b"]'`)
	}
	return list, err.Hint("set the whole value as text, such as a,b, or change it with replace")
}

// spellArray returns a list as the text of an array. It edits that of old, which may be nil.
func spellArray(old *statement, list *tree.Node) (*tree.Node, error) {
	if err := lines.Require("an array", list, tree.List); err != nil {
		return list, err
	}
	// The two items show the writer that new ones stay on the line, with a blank after each comma.
	text := "[null, null]"
	array, _ := readArray(text)
	if old != nil {
		text = old.value
		array = old.array
	}
	if array == nil {
		return list, problem.New("the array is not plain JSON, so it cannot be edited as a list").Hint("select an item by its index, or set the whole value as text")
	}
	text, err := splice.Rewrite(text, array, readArray, withTypes(list))
	return tree.NewString(text), err
}

// withTypes undoes [tree.Node.AsText], since JSON tells a number from a string.
func withTypes(n *tree.Node) *tree.Node {
	if origin := n.Origin(); n.Kind() == tree.String && origin.Kind().IsScalar() && origin.Text() == n.Text() {
		return origin
	}
	children := n.Children()
	for i, child := range children {
		children[i] = child.With(withTypes(child.Value))
	}
	return n.WithChildren(children)
}
