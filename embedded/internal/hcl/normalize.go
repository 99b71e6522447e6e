package hcl

import (
	"github.com/inlay-krm/inlay/embedded/internal/lines"
	"github.com/inlay-krm/inlay/embedded/internal/splice"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// Normalize returns want as it reads back. A list of one block is that block,
// an empty list of blocks is gone, and labels are text. Lists in attributes stay
// as they are, so this follows the writer in what it takes for a block.
func (d *Document) Normalize(want *tree.Node) *tree.Node {
	if want.Kind() != tree.Mapping {
		return want
	}
	want, _ = d.keepReferences(want)
	return newSurvey(d, want).normalizeBody(d.root, want)
}

// normalizeBody normalizes the mapping that is to be written into b, which is nil for a new block.
func (s *survey) normalizeBody(b *body, want *tree.Node) *tree.Node {
	if b == nil {
		b = &body{names: tree.NewMapping()}
	}
	var children []tree.Child
	for _, pair := range splice.Align(b.names, want) {
		var old *entry
		if pair.Old >= 0 {
			old = b.entries[b.members[pair.Old][0]]
		}
		child := pair.Child
		if s.isBlock(old, child) {
			child.Value = lines.Collapse(s.normalizeBlocks(b, pair))
		}
		if child.Value != nil {
			children = append(children, child)
		}
	}
	return tree.NewMapping(children...)
}

// normalizeBlocks returns the blocks of one name as a list.
func (s *survey) normalizeBlocks(b *body, name splice.Pair) *tree.Node {
	items := lines.Items(name.Child.Value)
	olds := make([]*entry, len(items))
	if name.Old >= 0 {
		pairs, _ := lines.AlignItems(b.names.Child(name.Old).Value, name.Child) // The writer reports an error.
		for i, pair := range pairs {
			items[i] = pair.Child.Value
			if pair.Old >= 0 {
				olds[i] = b.entries[b.members[name.Old][pair.Old]]
			}
		}
	}
	for i, item := range items {
		if olds[i] == nil {
			olds[i] = s.sourceOf(item)
		}
		items[i] = s.normalizeBlock(olds[i], item)
	}
	return tree.NewList(items...)
}

func (s *survey) normalizeBlock(old *entry, want *tree.Node) *tree.Node {
	var b *body
	if old != nil && old.body != nil {
		if tree.Equal(old.data, want) {
			return want
		}
		b = old.body
	}
	block := s.normalizeBody(b, withoutLabels(want))
	if labels := want.Get(labelsKey).Text(); labels != "" {
		return block.Set(labelsKey, tree.NewString(labels))
	}
	return block
}
