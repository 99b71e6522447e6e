package engine

import (
	"strconv"

	"github.com/inlay-krm/inlay/internal/config"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// rule is one sign that upstream has moved, or of a typo. Under strict each stops
// the build, in a string, a custom resource and a built-in kind alike.
type rule struct {
	// warns means that without strict the sign is a warning. Otherwise it is passed over in silence.
	warns bool
	// option, if there is one, waives the rule for a whole entry.
	option string
	// directive, if there is one, is the $patch that waives it at one place. The patcher heeds that itself.
	directive string
	// advice is the last line of the message. It never names a mark that would lose data unseen.
	advice string
}

// The rules of strict.
var (
	newItem     = &rule{directive: "add", advice: "if the item is new, put $patch: add in it"}
	newMapping  = &rule{directive: "add", option: "create", advice: "if the mapping is new, put $patch: add in it, or set options.create"}
	changedKind = &rule{directive: "add", option: "create", advice: "to write a mapping in its place, use set"}
	otherBlock  = &rule{directive: "add", advice: "to change the arguments of that block, use set; if the block is new, put $patch: add in it"}
	// A mapping that has a $patch of its own has no room for a second.
	newWithDirective = &rule{option: "create", advice: "if the mapping is new, set options.create"}
	unknownField     = &rule{option: "create", advice: "if your Kubernetes has that field, set options.create"}
	twinKey          = &rule{option: "create", advice: "if both keys are meant, set options.create"}
	droppedItems     = &rule{warns: true, directive: "replace", advice: "if they are to go, add the item {$patch: replace} or use type: merge"}
	droppedByScalar  = &rule{warns: true, directive: "replace", advice: "if they are to go, write the value with set"}
	lostTarget       = &rule{warns: true, option: "allowNoTarget", advice: "if that is as it should be, set options.allowNoTarget"}
	nothingFound     = &rule{warns: true, option: "allowMissing", advice: "if that is as it should be, set options.allowMissing"}
)

// applies reports whether an entry with these options is to hear of the sign.
func (r *rule) applies(options config.Options) bool {
	return (options.Strict || r.warns) && !options.Has(r.option)
}

// sign is one case of a rule, in one target.
type sign struct {
	rule *rule
	// name, if not empty, is the same for all targets, of which only the first is shown.
	name string
	// part is where the rule's directive would stand.
	part Part
	// explain says what is there, and what may have been meant.
	explain func() *problem.Error
}

// isAboutName reports whether the sign is that of a key or an item which may have a wrong name.
func (s sign) isAboutName() bool { return !s.rule.warns && s.rule != changedKind }

// mark returns what would say that the sign is meant.
func (s sign) mark() Mark {
	if s.rule.directive != "" {
		return Mark{Directive: s.rule.directive, Part: s.part, IsDoubtful: s.rule == otherBlock}
	}
	return Mark{Option: s.rule.option}
}

// notice notes a sign, and reports whether its rule applies.
func (s *step) notice(one sign) bool {
	if !one.rule.applies(s.Options) {
		return false
	}
	s.signs = append(s.signs, one)
	return true
}

// drifted notes that the entry has found nothing to do somewhere in this target.
func (s *step) drifted(err *problem.Error) {
	s.notice(sign{rule: nothingFound, explain: func() *problem.Error { return err }})
}

// noticeInPatch notes a sign that the patcher has met below a place, in a document of the patch.
func (s *step) noticeInPatch(place *selector.Place, document int, met patch.Sign) bool {
	r := ruleFor(met)
	path := append(place.Location(), met.Path...)
	if !r.applies(s.Options) || met.Kind == patch.NewMapping && s.isDefined(place, path) {
		return false
	}
	return s.notice(sign{
		rule:    r,
		name:    strconv.Itoa(document) + " " + met.InPatch.String(),
		part:    Part{document, met.InPatch},
		explain: func() *problem.Error { return met.Explain(s.former(path[:max(len(path)-1, 0)])).Under(place.Path()) },
	})
}

func ruleFor(met patch.Sign) *rule {
	switch {
	case met.Kind == patch.NewItem:
		return newItem
	case met.Kind == patch.OtherBlock:
		return otherBlock
	case met.Kind == patch.ChangedKind:
		return changedKind
	case met.Kind == patch.NewMapping && met.TakesMark:
		return newMapping
	case met.Kind == patch.NewMapping:
		return newWithDirective
	case met.TakesMark:
		return droppedItems
	}
	return droppedByScalar
}
