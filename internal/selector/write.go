package selector

import "github.com/inlay-krm/inlay/embedded/tree"

// Set writes a value, with base64 encoded. If the place's key is repeated, only
// a label or an annotation can be set, and one copy of it is left.
func (p *Place) Set(value *tree.Node) error {
	if store, _ := p.store(); store.Base64 && value.Kind() == tree.Mapping {
		children := value.Children()
		for i, child := range children {
			children[i] = child.With(encode(child.Key, child.Value, p.node.Get(child.Key)))
		}
		value = value.WithChildren(children)
	}
	if p.base64 {
		value = encode(p.key, value, p.node)
	}
	switch {
	case !p.isRepeated():
		return p.put(value)
	case !p.parent.HoldsLabels(nil):
		return p.repeatedKey()
	}
	if err := p.parent.removeKey(p.key); err != nil {
		return err
	}
	return p.parent.own(p.key).put(value)
}

// Remove takes the place out of its parent. Every copy of a repeated key goes,
// and a key of a Secret goes from both data and stringData.
func (p *Place) Remove() error {
	if p.parent == nil || p.opened != nil || p.parent.node.Kind() != tree.Mapping {
		return p.put(nil)
	}
	for _, store := range p.parent.stores() {
		if err := store.removeKey(p.key); err != nil {
			return err
		}
	}
	return nil
}

func (p *Place) removeKey(key string) error {
	for _, i := range p.node.FindAll(key) {
		if err := p.child(i).put(nil); err != nil {
			return err
		}
	}
	return nil
}

// put records a write. One that changes not even a spelling is dropped, so that
// an entry with nothing to do leaves the very same tree.
func (p *Place) put(value *tree.Node) error {
	if !p.dirty && Identical(p.node, value) {
		return nil
	}
	p.changed = p.changed || !tree.Equal(p.node, value)
	p.dirty = true
	p.written = true
	p.write = value
	for above := p.parent; above != nil && !above.dirty; above = above.parent {
		if above.isRepeated() {
			return above.repeatedKey()
		}
		above.dirty = true
	}
	return nil
}

// Identical reports whether two values are equal and spelled alike. Where they
// are only equal, it is for the format to say whether that is a change.
func Identical(a, b *tree.Node) bool {
	return tree.EqualFunc(a, b, func(a, b *tree.Node) bool { return a.Text() == b.Text() && a.Bare() == b.Bare() })
}

// Update writes what change makes of the value, if that is anything else. Nil removes it.
func (p *Place) Update(change func(*tree.Node) (*tree.Node, error)) error {
	old, err := p.Value()
	if err != nil {
		return err
	}
	value, err := change(old)
	_, isStore := p.store()
	switch {
	case err != nil:
		return p.fail(err)
	case value == old:
		return nil
	case value == nil:
		return p.Remove()
	case isStore && value.Kind() == tree.Mapping && old.Kind() == tree.Mapping:
		return p.updateStore(old, value)
	}
	return p.Set(value)
}

// encode spells a string in base64, wrapped and compressed as the old value was.
func encode(key string, value, old *tree.Node) *tree.Node {
	if value.Kind() != tree.String {
		return value
	}
	// If the old value is not base64, the zero Encoded writes plain base64 on one line.
	like, _ := decode(key, old.Text())
	return tree.NewString(like.Encode(value.Text())).WithSecrecy(value.Secrecy())
}

// Changed reports whether any write in the whole tree has changed data.
func (p *Place) Changed() bool { return p.changed }

// Result returns the tree with all writes, or nil if it was removed.
func (p *Place) Result() *tree.Node { return p.stored() }

func (p *Place) stored() *tree.Node {
	switch {
	case !p.dirty:
		return p.node
	case p.written:
		return p.write
	case p.inner != nil && p.inner.dirty:
		return p.cache.close(p.inner)
	}
	values := map[int]*tree.Node{}
	for _, child := range p.children {
		if child.dirty {
			values[child.index] = child.stored()
		}
	}
	var added []tree.Child
	for _, child := range p.added {
		if value := child.stored(); value != nil {
			added = append(added, tree.Child{Key: child.key, Value: value})
		}
	}
	if p.node.Kind() == tree.Null {
		return tree.NewMapping(added...)
	}
	return p.node.Edit(values, added)
}
