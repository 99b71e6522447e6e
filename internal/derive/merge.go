package derive

import (
	"encoding/base64"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// merge returns an RFC 7396 patch. A store of base64 gets one of its own, in plain text.
func (p planner) merge(c *change) []entry {
	var entries []entry
	rest := *c
	rest.children = nil
	for _, child := range c.children {
		if child.at.encoded && child.at.isStore && child.kind == inMapping {
			entries = append(entries, under(child.step, p.merge(child))...)
		} else {
			rest.children = append(rest.children, child)
		}
	}
	if len(rest.children) == 0 {
		return entries
	}
	body, err := mergePatch(changedParts(&rest))
	if err != nil {
		return nil
	}
	e := entry{kind: "merge", field: "patch", body: spelled(body, c.at)}
	all := assignments(&rest, "", false)
	has := func(test func(assignment) bool) bool { return slices.ContainsFunc(all, test) }
	// A plain patch has no marks, so under strict an option must allow new mappings.
	if has(func(a assignment) bool { return a.new.Kind() == tree.Mapping }) {
		e.options = append(e.options, "create")
	}
	if c.at.key == resourceKey && has(func(a assignment) bool { return a.path == "apiVersion" }) {
		e.options = append(e.options, "allowKindChange")
	}
	if c.at.key == resourceKey && has(func(a assignment) bool { return a.path == "metadata.namespace" }) {
		e.options = append(e.options, "allowNameChange")
	}
	return append(entries, p.guarded(e, all))
}

// changedParts returns the two versions without all that is equal. The library
// compares numbers by their spelling, and would else find changes that are none.
func changedParts(c *change) (old, want *tree.Node) {
	if c.kind != inMapping {
		if c.at.encoded && c.at.isStore && c.new != nil {
			return c.old, inBase64(c.new)
		}
		return c.old, c.new
	}
	var olds, wants []tree.Child
	for _, child := range c.children {
		old, want := changedParts(child)
		// Of a value that is replaced, only that it was there matters.
		if old != nil && (old.Kind() != tree.Mapping || want.Kind() != tree.Mapping) {
			old = tree.NewNull()
		}
		if old != nil {
			olds = append(olds, tree.Child{Key: child.at.key, Value: old})
		}
		if i, _ := c.new.Find(child.at.key); want != nil {
			wants = append(wants, c.new.Child(i).With(want))
		}
	}
	return tree.NewMapping(olds...), tree.NewMapping(wants...)
}

func mergePatch(old, want *tree.Node) (*tree.Node, error) {
	oldJSON, err := embedded.Render(spelled(old, scope{}), embedded.JSON)
	if err != nil {
		return nil, err
	}
	wantJSON, err := embedded.Render(spelled(want, scope{}), embedded.JSON)
	if err != nil {
		return nil, err
	}
	text, err := jsonpatch.CreateMergePatch([]byte(oldJSON), []byte(wantJSON))
	if err != nil {
		return nil, err
	}
	doc, err := embedded.Open(string(text), embedded.Options{Format: embedded.JSON})
	if err != nil {
		return nil, err
	}
	return likeFork(doc.Root(), want), nil
}

// likeFork gives a merge patch the fork's order of keys and spelling of values, which JSON has lost.
func likeFork(changes, want *tree.Node) *tree.Node {
	if changes.Kind() != tree.Mapping || want.Kind() != tree.Mapping {
		return want
	}
	var fields []tree.Child
	for _, child := range want.All() {
		if value := changes.Get(child.Key); value != nil {
			fields = append(fields, child.With(likeFork(value, child.Value)))
		}
	}
	for _, child := range changes.All() {
		if want.Get(child.Key) == nil {
			fields = append(fields, child)
		}
	}
	return tree.NewMapping(fields...)
}

// inBase64 encodes a file, or each file of a store.
func inBase64(value *tree.Node) *tree.Node {
	if value.Kind() == tree.String {
		return tree.NewString(base64.StdEncoding.EncodeToString([]byte(value.Text())))
	}
	files := map[int]*tree.Node{}
	for i, child := range value.All() {
		files[i] = inBase64(child.Value)
	}
	return value.Edit(files, nil)
}
