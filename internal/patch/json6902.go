// Package patch applies JSON 6902, merge and strategic patches to trees, and
// unified diffs to text. All are pure functions that know no format.
package patch

import (
	"slices"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// Operations is a JSON Patch (RFC 6902).
type Operations []operation

type operation struct {
	op         string
	path, from pointer
	value      *tree.Node
}

var verbs = []string{"add", "remove", "replace", "move", "copy", "test"}

// IsOperations reports whether a patch looks like a JSON Patch.
func IsOperations(patch *tree.Node) bool {
	return patch.Kind() == tree.List &&
		(patch.Len() == 0 || slices.ContainsFunc(patch.Children(), func(c tree.Child) bool { return c.Value.Get("op") != nil }))
}

// ParseOperations checks a JSON Patch.
func ParseOperations(patch *tree.Node) (Operations, error) {
	if patch.Kind() != tree.List {
		return nil, problem.New("a json6902 patch is a list of operations, and this is %s", patch.Kind())
	}
	ops := make(Operations, patch.Len())
	for i, item := range patch.All() {
		if err := ops[i].parse(item.Value); err != nil {
			failure := *problem.From(err)
			failure.Cause = problem.Textf("operation %d of the patch: %s", i+1, failure.Cause)
			return nil, &failure
		}
	}
	return ops, nil
}

func (o *operation) parse(item *tree.Node) error {
	if item.Kind() != tree.Mapping {
		return problem.New("it is %s, and not a mapping with op and path", item.Kind())
	}
	text := func(field string) (string, error) {
		value := item.Get(field)
		if value == nil {
			return "", problem.New("it has no %s", field).Hint("%s", problem.Choices(field, item.Keys(), "it has", nil))
		}
		if value.Kind() != tree.String {
			return "", problem.New("its %s is %s, and not a string", field, value.Kind())
		}
		return value.Text(), nil
	}
	place := func(field string) (pointer, error) {
		spelled, err := text(field)
		if err != nil {
			return nil, err
		}
		return parsePointer(spelled)
	}
	var err error
	if o.op, err = text("op"); err != nil {
		return err
	}
	if !slices.Contains(verbs, o.op) {
		return problem.New("there is no op %q", problem.Shorten(o.op)).Hint("%s", problem.Choices(o.op, verbs, "the ops are", nil))
	}
	if o.path, err = place("path"); err != nil {
		return err
	}
	switch o.op {
	case "move", "copy":
		o.from, err = place("from")
	case "add", "replace", "test":
		if o.value = item.Get("value"); o.value == nil {
			_, err = text("value")
		}
	}
	return err
}

// WithValues returns the operations with what change makes of each value that they give.
func (ops Operations) WithValues(change func(*tree.Node) *tree.Node) Operations {
	changed := slices.Clone(ops)
	for i, op := range ops {
		if op.value != nil {
			changed[i].value = change(op.value)
		}
	}
	return changed
}

// Transfers reports whether an operation moves or copies a value.
func (ops Operations) Transfers() bool { return slices.ContainsFunc(ops, operation.transfers) }

func (o operation) transfers() bool { return o.op == "move" || o.op == "copy" }

// TopKeys returns the keys at the root that the operations read or write. It
// reports false if one is about the root itself.
func (ops Operations) TopKeys() ([]string, bool) {
	var keys []string
	for _, op := range ops {
		pointers := []pointer{op.path}
		if op.transfers() {
			pointers = append(pointers, op.from)
		}
		for _, p := range pointers {
			if len(p) == 0 {
				return nil, false
			}
			keys = append(keys, p[0])
		}
	}
	return keys, true
}

// OperationOptions relax RFC 6902.
type OperationOptions struct {
	// Create makes the missing keys along the path of an add or a replace.
	Create bool
	// AllowMissing lets a remove find nothing.
	AllowMissing bool
	// Layout is nil if no mapping is special.
	Layout Layout
	// Empty means that the document holds nothing yet, and takes a mapping or a list.
	Empty bool
	// Twins are two keys of the root whose mappings count as one, as a Secret's data
	// and stringData do. A remove takes its key out of both.
	Twins []string
	// Secrecy, if not nil, tells how secret all that is in a node is. What is
	// copied or moved out of it gets that mark.
	Secrecy func(*tree.Node) tree.Secrecy
	// Placed, if not nil, is told of each value that an operation writes or removes.
	Placed func(Place)
	// Tested, if not nil beside Placed, is told of each value that a test has looked at.
	Tested func(Place)
	// Indexed, if not nil beside Placed, is told of each old item that an operation picks by its index.
	// The path leads to the item, in the document as it was before the first operation.
	Indexed func(path selector.Path, list *tree.Node)
}

// Apply returns the patched document, or nil if its root was removed.
func (ops Operations) Apply(doc *tree.Node, options OperationOptions) (*tree.Node, error) {
	a := applier{OperationOptions: options, start: doc}
	for i, op := range ops {
		before := doc
		var err error
		if doc, err = a.apply(op, doc); err != nil {
			failure := *problem.From(err)
			failure.Cause = problem.Textf("operation %d (%s %s): %s", i+1, problem.Fixed(op.op), problem.Shorten(op.path.String()), failure.Cause)
			return nil, &failure
		}
		a.report(i, op, before, doc)
	}
	return doc, nil
}

type applier struct {
	OperationOptions
	// start is the document before the first operation.
	start  *tree.Node
	copied int
}

func (a *applier) apply(op operation, doc *tree.Node) (*tree.Node, error) {
	switch op.op {
	case "test":
		return doc, test(op, doc)
	case "remove":
		return a.remove(op, doc)
	case "move", "copy":
		return a.transfer(op, doc)
	}
	return a.edit(doc, op, 0)
}

func (a *applier) remove(op operation, doc *tree.Node) (*tree.Node, error) {
	mayMiss := a.AllowMissing
	if len(op.path) == 2 && slices.Contains(a.Twins, op.path[0]) {
		for _, store := range a.Twins {
			// What an earlier operation has put there is meant to stay.
			if twin := doc.Get(store, op.path[1]); store != op.path[0] && twin != nil && twin == a.start.Get(store, op.path[1]) {
				doc = doc.Set(store, doc.Get(store).Set(op.path[1], nil))
				mayMiss = true
			}
		}
	}
	if mayMiss && op.path.leadsNowhere(doc) {
		return doc, nil
	}
	return a.edit(doc, op, 0)
}

func test(op operation, doc *tree.Node) error {
	value, err := op.path.get(doc, 0)
	if err != nil || tree.Equal(value, op.value) {
		return err
	}
	failure := problem.New("the value is %s, and the test wants %s", problem.Describe(value), problem.Describe(op.value))
	if value.Kind() == op.value.Kind() {
		failure.Cause = problem.Either(failure.Cause.Words(tree.Public), "the value is not the one that the test wants")
		if !value.Kind().IsScalar() {
			failure.Cause = problem.Textf("the value is %s that differs from the one that the test wants", value.Kind())
		}
	}
	for i := range slices.Backward(op.path) {
		failure = op.path.under(failure, i)
	}
	return failure
}

func (a *applier) transfer(op operation, doc *tree.Node) (*tree.Node, error) {
	value, err := op.from.get(doc, 0)
	secrecy := a.secrecyAlong(op.from, doc)
	switch {
	case err != nil:
		return nil, err
	case value == nil:
		return nil, problem.New("there is nothing to %s", op.op)
	case op.op == "copy":
		a.copied += value.Size()
		if a.copied > problem.MaxNodes {
			return nil, problem.TooManyNodes("copy")
		}
		value = value.AsCopy()
	case slices.Equal(op.from, op.path):
		return doc, nil
	case len(op.from) < len(op.path) && slices.Equal(op.from, op.path[:len(op.from)]):
		return nil, problem.New("%s cannot be moved into itself", op.from)
	default:
		if doc, err = a.edit(doc, operation{op: "remove", path: op.from}, 0); err != nil {
			return nil, err
		}
	}
	if len(op.path)+value.Depth() > problem.MaxDepth {
		return nil, problem.TooDeep()
	}
	return a.edit(doc, operation{op: "add", path: op.path, value: value.WithSecrecy(secrecy)}, 0)
}

// secrecyAlong returns the highest secrecy of the values that a path leads through.
func (a *applier) secrecyAlong(path pointer, doc *tree.Node) tree.Secrecy {
	secrecy := tree.Public
	for i := range path {
		if node, err := path[:i].get(doc, 0); err == nil && a.Secrecy != nil {
			secrecy = max(secrecy, a.Secrecy(node))
		}
	}
	return secrecy
}

// edit makes an add, a replace or a remove in node, which the first i tokens led to.
func (a *applier) edit(node *tree.Node, op operation, i int) (*tree.Node, error) {
	path := op.path
	if i == len(path) {
		return op.value, nil
	}
	last := i == len(path)-1
	creates := a.Create && op.op != "remove"
	node = path.view(node, i)
	if last && (op.op == "remove" || a.Layout != nil && a.Layout.HoldsLabels(path[:i])) {
		node = withOneCopy(node, path[i])
	}
	if node.Kind() == tree.Null && op.op != "remove" {
		switch open := creates || i == 0 && (a.Empty || node == nil); {
		case open && (path[i] == "-" || path[i] == "0"):
			node = tree.NewList()
		case open || a.isImplicit(path[:i]):
			node = tree.NewMapping()
		}
	}
	if node.Kind() == tree.Mapping && node.Get(path[i]) == nil && (creates || op.op == "add" && (last || a.isImplicit(path[:i+1]))) {
		value, err := a.edit(tree.NewNull(), op, i+1)
		if err != nil {
			return nil, path.under(err, i)
		}
		return node.Set(path[i], value), nil
	}
	at, failure := path.find(node, i, last && op.op == "add")
	switch {
	case failure == nil && last && op.op == "add" && node.Kind() == tree.List:
		return node.Insert(at, tree.Child{Value: op.value}), nil
	case failure == nil && last && op.op == "remove":
		return node.Remove(at), nil
	case failure == nil:
		value, err := a.edit(node.Child(at).Value, op, i+1)
		if err != nil {
			return nil, path.under(err, i)
		}
		return node.Replace(at, value), nil
	case op.op == "replace" && last && failure.Class == problem.Missing && node.Kind() == tree.Mapping:
		return nil, failure.Hint("replace needs the key to be there; add, or options.create, makes it")
	}
	return nil, failure
}

func (a *applier) isImplicit(path pointer) bool { return a.Layout != nil && a.Layout.IsImplicit(path) }

// withOneCopy returns a mapping with only the first copy of a repeated key.
func withOneCopy(mapping *tree.Node, key string) *tree.Node {
	copies := mapping.FindAll(key)
	if len(copies) < 2 {
		return mapping
	}
	removed := map[int]*tree.Node{}
	for _, i := range copies[1:] {
		removed[i] = nil
	}
	return mapping.Edit(removed, nil)
}
