package directive

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/embedded/internal/rows"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// statement is a directive, a block or the whole document.
type statement struct {
	// token is a directive, or the first line of a block.
	token
	// row spans the whole statement.
	row  rows.Row
	line int
	// depth is 0 for the root, and 1 for the statements in it.
	depth  int
	parent *statement
	// within is the innermost conditional around the statement, or nil.
	within *conditional
	// isPinned means that its lines cannot go without changing the meaning of others.
	isPinned bool
	node     *tree.Node
	// array is the value as JSON, if it is an array that can be read so.
	array splice.Source
	// body is nil for a directive.
	body *body
}

func (s *statement) asLine() line {
	return line{parent: s.parent.name, name: s.name, value: s.value, isBlock: s.body != nil}
}

// walk visits the statements in a block, at all depths and from the top down.
func (s *statement) walk(visit func(*statement)) {
	for _, inner := range s.body.statements {
		visit(inner)
		if inner.body != nil {
			inner.walk(visit)
		}
	}
}

// body is what a block holds, or the whole document.
type body struct {
	statements []*statement
	// members has the indexes of the statements of each name, by [Dialect.key].
	members map[string][]int
	// closer is the token that follows the last statement.
	closer token
}

// lastBefore returns the index of the last statement that starts before an offset, or -1.
func (b *body) lastBefore(offset int) int {
	next, _ := slices.BinarySearchFunc(b.statements, offset, func(s *statement, offset int) int { return cmp.Compare(s.start, offset) })
	return next - 1
}

// conditional is the lines from an .if up to its .endif, or the like in a template.
type conditional struct {
	// end is 0 as long as the conditional is not closed.
	start, end int
	outer      *conditional
	depth      int
}

// outermostIn returns the outermost conditional around s that lies wholly in a
// block. It returns nil if there is none, or if s is nil.
func (s *statement) outermostIn(block *statement) *conditional {
	if s == nil {
		return nil
	}
	var outermost *conditional
	for c := s.within; c != nil && c.start >= block.end && 0 < c.end && c.end <= block.body.closer.start; c = c.outer {
		outermost = c
	}
	return outermost
}
