package export

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/delta"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/selector"
	"github.com/inlay-krm/inlay/internal/view"
)

// guard is one thing that must hold in the unpatched resource.
type guard struct {
	pointer string
	// value is nil for a key that must be absent.
	value *view.Node
}

// guards are all that the operations on one resource rest on.
type guards []guard

// guardsOf tests each value that is replaced or removed, each key that is added,
// and the name of each item that an index stands for.
func guardsOf(operations []delta.Operation) guards {
	c := collector{tested: map[string]bool{}, named: map[*view.Node]bool{}}
	for _, operation := range operations {
		c.nameItems(operation.Holder)
		switch {
		case operation.Old != nil:
			c.nameItems(operation.Old)
			c.test(operation.Old)
		case operation.Next != nil:
			c.nameItems(operation.Next.Old)
		case operation.Holder.Kind() == tree.Mapping && operation.Holder.Get(operation.New.Key()) == nil:
			// An add would replace a key that upstream has gained.
			c.all = append(c.all, guard{pointer: operation.Path})
		}
	}
	return slices.DeleteFunc(c.all, func(g guard) bool { return c.isWithinTested(g.pointer) })
}

// collector gathers guards, each of them once.
type collector struct {
	all guards
	// tested holds the pointers of the values that are tested whole.
	tested map[string]bool
	named  map[*view.Node]bool
}

func (c *collector) test(value *view.Node) {
	if pointer := pointerTo(value); !c.tested[pointer] {
		c.tested[pointer] = true
		c.all = append(c.all, guard{pointer, value})
	}
}

func (c *collector) isWithinTested(pointer string) bool {
	for pointer != "" {
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
		if c.tested[pointer] {
			return true
		}
	}
	return false
}

// nameItems tests what tells each item apart, on the way from the root to a node.
func (c *collector) nameItems(node *view.Node) {
	if node == nil || c.named[node] {
		return
	}
	c.named[node] = true
	c.nameItems(node.Parent())
	if !node.IsItem() || c.tested[pointerTo(node.Parent())] {
		return
	}
	for _, value := range identity(node) {
		c.test(value)
	}
}

// identity returns the values that tell an item from the others: the fields that
// name it, or else all of it, or all of its list if it has an equal there. If
// the name is only one by chance, all of the item's short scalars count.
func identity(item *view.Node) []*view.Node {
	for name := range item.Names() {
		var fields []*view.Node
		for _, field := range name.Match {
			// A name that leads through a list is tested with that list.
			value, _ := item.Find(selector.KeyPath(field.Keys...))
			fields = append(fields, value)
		}
		if item.IsNamedByChance() {
			for field := range item.Children() {
				if view.NameIn(field.Stored(), nil) != "" {
					fields = append(fields, field)
				}
			}
		}
		return fields
	}
	for i, other := range item.Parent().Stored().All() {
		if i != item.Index() && tree.Equal(other.Value, item.Stored()) {
			return []*view.Node{item.Parent()}
		}
	}
	return []*view.Node{item}
}

func pointerTo(node *view.Node) string {
	switch {
	case node.Parent() == nil:
		return ""
	case node.IsItem():
		return pointerTo(node.Parent()) + "/" + strconv.Itoa(node.Index())
	}
	return pointerTo(node.Parent()) + "/" + patch.EscapeToken(node.Key())
}

func (all guards) tests() []step {
	tests := make([]step, len(all))
	for i, g := range all {
		// kustomize lets a test for null pass where the key is absent.
		tests[i] = step{op: "test", path: g.pointer, value: cmp.Or(g.value.Stored(), tree.NewNull())}
	}
	return tests
}

// steps returns the tests as a patch has them. All that kustomize says of a failed
// test is its path. So they run on a copy of their top-level field, whose key is the message.
func (all guards) steps(id kube.ID) []step {
	message := "/" + patch.EscapeToken(id.Kind+" "+id.Name+" has changed, run inlay export again: ")
	var fields []string
	var copies, removals []step
	tests := all.tests()
	for i, g := range all {
		field, _, isBelow := strings.Cut(g.pointer[1:], "/")
		if g.value == nil && !isBelow {
			continue // There is nothing to copy.
		}
		tests[i].path = message + g.pointer[1:]
		if !slices.Contains(fields, field) {
			fields = append(fields, field)
			copies = append(copies, step{op: "copy", from: "/" + field, path: message + field})
			removals = append(removals, step{op: "remove", path: message + field})
		}
	}
	return slices.Concat(copies, tests, removals)
}
