package lines

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// Require returns an error unless n is of the one kind that a place can hold,
// and has no tag. The place reads like "an INI value".
func Require(place string, n *tree.Node, kind tree.Kind) error {
	switch {
	case n.Kind() == tree.Null && kind == tree.String:
		return problem.New("%s cannot be null", place).Hint(`write "" for an empty one, or remove it`)
	case n.Kind() != kind:
		return problem.New("%s cannot be %s", place, n.Kind())
	case n.Tag() != "":
		return problem.New("%s cannot have the tag %s", place, problem.Value(n.Tag()))
	}
	return nil
}
