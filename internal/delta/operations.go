package delta

import (
	"strconv"

	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/sequence"
	"github.com/inlay-krm/inlay/internal/view"
)

// Operation is one step of a JSON 6902 patch, with what a caller needs to guard it.
type Operation struct {
	// Op is add, remove or replace.
	Op string
	// Path is a JSON Pointer that holds once the operations before this one have run.
	Path string
	// Old is the value that is removed or replaced, and New the one that is written.
	Old, New *view.Node
	// Holder is the old version of the list or mapping that is edited. It is nil if the whole value is replaced.
	Holder *view.Node
	// Next is the old item that a new one goes before. It is nil if the new one goes last.
	Next *Change
}

// Operations returns the patch that turns the old version into the new one. Its paths start
// at c, and never lead into a string. An item that has moved is removed and added. For a
// resource with a Secret's or a binary file, compare the two [view.Raw] versions.
//
// The Path of a removal or a replacement is also where Old is in the old version, so tests
// of old values can all go before the first operation.
func (c *Change) Operations() []Operation { return c.appendOperations(nil, "", nil) }

func (c *Change) appendOperations(all []Operation, pointer string, holder *view.Node) []Operation {
	add := Operation{Op: "add", Path: pointer, New: c.New, Holder: holder}
	remove := Operation{Op: "remove", Path: pointer, Old: c.Old, Holder: holder}
	switch {
	case c.Kind == Same:
		return all
	case c.Kind == Added:
		return append(all, add)
	case c.Kind == Removed:
		return append(all, remove)
	case c.Kind == InList:
		return c.appendItems(all, pointer)
	case c.Kind == InMapping:
		for _, child := range c.Children {
			all = child.appendOperations(all, pointer+"/"+patch.EscapeToken(child.Step().Key), c.Old)
		}
		return all
	case c.Old.IsRepeated(): // Only a removal takes every copy.
		return append(all, remove, add)
	}
	return append(all, Operation{Op: "replace", Path: pointer, Old: c.Old, New: c.New, Holder: holder})
}

// appendItems changes the items that stay, then removes from the end, and then adds from the start.
func (c *Change) appendItems(all []Operation, pointer string) []Operation {
	at := func(index int) string { return pointer + "/" + strconv.Itoa(index) }
	before := c.Old.Items()
	staying := sequence.Rising(c.Source)
	stays := make([]bool, len(before))
	for _, j := range staying {
		stays[c.Source[j]] = true
	}
	for _, child := range c.Children {
		if child.Old != nil && stays[child.Old.Index()] {
			all = child.appendOperations(all, at(child.Old.Index()), c.Old)
		}
	}
	for i := len(before) - 1; i >= 0; i-- {
		if !stays[i] {
			all = append(all, Operation{Op: "remove", Path: at(i), Old: before[i], Holder: c.Old})
		}
	}
	for j := range c.Source {
		switch {
		case len(staying) == 0:
			all = append(all, Operation{Op: "add", Path: pointer + "/-", New: c.New.Item(j), Holder: c.Old})
		case staying[0] == j:
			staying = staying[1:]
		default:
			all = append(all, Operation{Op: "add", Path: at(j), New: c.New.Item(j), Holder: c.Old, Next: c.child(before[c.Source[staying[0]]])})
		}
	}
	return all
}
