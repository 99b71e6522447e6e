package mend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/upgrade"
	"github.com/inlay-krm/inlay/internal/view"
)

// All names in these messages come from a view, which names no item of a Secret and masks its stray keys.

// spellID names a resource, with its API version if that is all that tells it from another.
func spellID(id, other kube.ID) string {
	if id.String() == other.String() {
		return id.APIVersion + " " + id.String()
	}
	return id.String()
}

// spellName names a key or an item among its siblings.
func spellName(node *view.Node) string {
	step := node.Step()
	switch {
	case !step.IsItem && !step.Masked:
		return step.Key
	case len(step.Match) == 0 && step.IsItem:
		return fmt.Sprintf("item %d", step.Index)
	case len(step.Match) != 1:
		return step.String()
	case len(step.Match[0].Keys) == 0:
		return step.Match[0].Value
	}
	return strings.Join(step.Match[0].Keys, ".") + "=" + step.Match[0].Value
}

// spellLeap names the two ends of a leap, with as much of their paths as tells them apart.
func (s *search) spellLeap(l leap) (gone, came string) {
	from, to := s.resources[upgrade.WayTo(l.gone)[0]], s.resources[upgrade.WayTo(l.came)[0]]
	switch {
	case l.gone.Parent() == nil:
		return from.ID.String(), to.ID.String()
	case !l.isMove:
		return spellName(l.gone), spellName(l.came)
	case from.Other == to:
		return l.gone.Path().String(), l.came.Path().String()
	}
	return from.ID.String() + ": " + l.gone.Path().String(), to.ID.String() + ": " + l.came.Path().String()
}

func wordChange(was, is, evidence string) string {
	if was == is { // An item of a Secret goes by its index.
		return fmt.Sprintf("%s has another name (%s)", was, evidence)
	}
	return fmt.Sprintf("%s is now %s (%s)", was, is, evidence)
}

func (r *rewriter) note(was, is, evidence string) {
	if line := wordChange(was, is, evidence); !slices.Contains(r.notes, line) {
		r.notes = append(r.notes, line)
	}
}

// noteChanges reports whether links change any token, and notes the changes that no leap explains.
func (r *rewriter) noteChanges(tokens []token, links []link, along stretch) bool {
	isChanged := false
	for _, l := range links {
		if l.token >= 0 && l.text == tokens[l.token].text {
			continue
		}
		isChanged = true
		if l.stop < 0 {
			continue
		}
		switch at := along.now[l.stop]; {
		case !at.isItem():
		case l.token >= 0 && tokens[l.token].isIndex:
			r.note("index "+tokens[l.token].text, l.text, "that is where "+spellItem(at.node)+" stands")
		case l.token >= 0 && at.node == tokens[l.token].successor && !along.isLeap(at.node):
			r.note(tokens[l.token].text, l.text, "the same item")
		case l.token < 0 && len(along.leaps) == 0:
			r.note("the only "+spellName(at.node.Parent()), l.text, "there are several now")
		}
	}
	return isChanged
}

func spellItem(item *view.Node) string {
	if len(item.Step().Match) == 0 {
		return "the same item"
	}
	if flag := upgrade.FlagBefore(item); flag != "" {
		return "the value of " + flag
	}
	return spellName(item)
}

// noteItem notes an item of a patch whose key has another value, although upstream has not renamed it.
func (r *rewriter) noteItem(t turn, along stretch) {
	if t.now == nil || along.isLeap(t.now) || t.now.Secrecy() > tree.Public {
		return
	}
	for _, field := range t.name {
		if is := view.NameIn(t.now.Value(), field.Keys); !field.IsFlag && is != field.Value {
			key := strings.Join(field.Keys, ".") + "="
			r.note(key+field.Value, key+is, "the same item")
		}
	}
}

// about returns a message about a value of the old render.
func (s *search) about(node *view.Node, cause string) *problem.Error {
	resource := s.resources[upgrade.WayTo(node)[0]]
	message := problem.New("%s", problem.Fixed(cause)).Under(node.Path().Text())
	return problem.About(message, problem.Resource(resource.ID), tree.Public)
}

// wordLosses tells once of each value that is gone.
func (s *search) wordLosses(all []*loss) problem.List {
	var messages problem.List
	isTold := map[*view.Node]bool{}
	for _, one := range all {
		if !isTold[one.gone] {
			messages = append(messages, s.wordLoss(one))
		}
		isTold[one.gone] = true
	}
	return messages
}

// wordLoss tells of a value that is gone, and lists the candidates.
func (s *search) wordLoss(l *loss) *problem.Error {
	const most = 5
	if len(l.candidates) == 0 {
		return s.about(l.gone, "upstream no longer has it, and nothing new is like it")
	}
	message := s.about(l.gone, "upstream no longer has it, and it has no clear successor")
	for _, candidate := range l.candidates[:min(len(l.candidates), most)] {
		gone, came := s.spellLeap(candidate)
		if candidate.gone != l.gone {
			came += ", for " + gone
		}
		message = message.Hint("candidate: %s (%s)", came, candidate.evidence)
	}
	if more := len(l.candidates) - most; more > 0 {
		message = message.Hint("%d more candidates are not shown", more)
	}
	return message
}
