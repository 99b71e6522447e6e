package engine

import (
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/patch"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// step applies one entry to one resource.
type step struct {
	*entry
	*task
	report
	inPlace bool
	// hasFound means that the resource has a place that the entry is about.
	hasFound bool
	resource *resource
	root     *selector.Place
	schemas  kube.Schemas
}

// step patches the resource, which stays as it was if that fails.
func (r *run) step(e *entry, target *resource, others reader) report {
	s := &step{entry: e, task: e.task, inPlace: r.options.InPlace, resource: target}
	s.failure = s.prepare(others)
	if s.failure == nil {
		s.failure = s.carryOut()
	}
	return s.report
}

// prepare gets what the step needs from other resources.
func (s *step) prepare(others reader) error {
	id := s.resource.ID
	s.root = s.resource.place()
	s.schemas = kube.Schemas{ID: id}
	var err error
	if s.infersKeys() {
		var definition *tree.Node
		if !id.IsBuiltIn() {
			definition, err = others.definition(s.entry, id)
		}
		s.schemas.Source = kube.Inferred(definition)
	}
	if s.Template && err == nil {
		s.task, s.secrecy, err = s.render(s.resource, others.lookupFor(s.entry))
	}
	return err
}

func (s *step) carryOut() error {
	places, err := s.action.find(s, s.into)
	if err != nil || len(places) == 0 {
		return err
	}
	if err := s.checkExpectations(places); err != nil {
		return err
	}
	s.hasFound = true
	if err := s.action.apply(s, places); err != nil {
		return err
	}
	result := s.root.Result()
	if s.secrecy == tree.SecretKeys {
		result = markNewKeys(s.resource.Root, result)
	}
	s.secrecy = max(s.secrecy, result.SecrecyWithin())
	if err := s.resource.become(result, s.Options); err != nil {
		return err
	}
	s.changed = s.root.Changed()
	if s.changed {
		s.resource.changedBy = append(s.resource.changedBy, s.entry)
	}
	// Whether the entry changed anything does not count, since in place it does so only once.
	s.resource.isWatched = s.resource.isWatched || s.Options.Restart && s.hasFound && s.task.reach().hasStore()
	return nil
}

// markNewKeys marks what an entry has changed whose template printed a secret
// value as a key: each mapping that has gained a key, and each string.
func markNewKeys(before, after *tree.Node) *tree.Node {
	if before == after || after == nil {
		return after
	}
	if before.Kind() != tree.Mapping || after.Kind() != tree.Mapping {
		return after.WithSecrecy(tree.SecretKeys)
	}
	values := map[int]*tree.Node{}
	for i, child := range after.ChangedSince(before) {
		if before.Get(child.Key) == nil {
			return after.WithSecrecy(tree.SecretKeys)
		}
		values[i] = markNewKeys(before.Get(child.Key), child.Value)
	}
	return after.Edit(values, nil)
}

func (s *step) reading() selector.Reading {
	return selector.Reading{Format: s.Format, Base64: s.Base64}
}

// creation returns which missing keys a selector may reach, if that is usual without options.create.
func (s *step) creation(usual selector.Creation) selector.Creation {
	if s.Options.Create {
		return selector.CreateAll
	}
	return usual
}

// selectInto walks into from the root, and notes what it found.
func (s *step) selectInto(into selector.Selector, options selector.Options) ([]*selector.Place, error) {
	options.Create = s.creation(selector.CreateImplicit)
	places, miss, err := s.root.Select(into, options)
	s.noteInto(into, len(places) > 0, miss)
	return places, err
}

func (s *step) noteInto(into selector.Selector, found bool, miss selector.Miss) {
	s.mustFind(searchOf("into", into, found, miss))
	s.passedOver(miss.Unparsed)
}

// mustFind notes something that the entry must find in at least one target.
func (s *step) mustFind(one search) {
	if !s.Options.AllowMissing {
		s.searches = append(s.searches, one)
	}
}

// passedOver notes strings that a selector names and that do not parse.
func (s *step) passedOver(unparsed problem.List) {
	for _, cause := range unparsed {
		err := *cause
		err.Cause = problem.Textf("the entry passes over this target: %s", cause.Cause)
		s.drifted(&err)
	}
}

// drifted notes a sign that upstream has moved.
func (s *step) drifted(err *problem.Error) {
	if !s.Options.AllowMissing {
		s.drift = append(s.drift, err)
	}
}

// asStored returns a value of the entry as the document around a place would hold
// it. In an INI file the number 8080 is the text "8080", and must match it.
func asStored(place *selector.Place, value *tree.Node) *tree.Node {
	if doc := place.Enclosing(); doc != nil && doc.HoldsOnlyText() {
		return patch.AsText(value)
	}
	return value
}

// checked returns a value that is to be written at a place, if the API server's
// types allow it. The resource's own check cannot see a manifest inside a string.
func (s *step) checked(place *selector.Place, old, value *tree.Node) (*tree.Node, error) {
	if !place.InString() || value == nil {
		return value, nil
	}
	return s.schemas.At(place).Check(old, value)
}
