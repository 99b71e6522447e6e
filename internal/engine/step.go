package engine

import (
	"cmp"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
	"github.com/inlay-krm/inlay/internal/selector"
)

// step applies one entry to one resource.
type step struct {
	*entry
	*task
	outcome
	run      *run
	reader   reader
	inPlace  bool
	resource *resource
	root     *selector.Place
	schemas  kube.Schemas
	// tracksPlaces means that the action is to tell of each place, which costs time.
	tracksPlaces bool
	// touches holds what it has told, by the place that into has selected. It is nil
	// unless an expectation is unmet.
	touches map[*selector.Place][]touch

	// lastText is the text that was last searched for SOPS, so that each of its lines does not search it again.
	lastText         *selector.Place
	lastTextIsSigned bool
}

// step patches the resource, which stays as it was if that fails.
func (r *run) step(e *entry, target *resource, others reader) outcome {
	s := &step{entry: e, task: e.task, run: r, reader: others, inPlace: r.options.InPlace, resource: target}
	s.tracksPlaces = r.options.Count || r.options.Steps || e.Pin != nil && r.options.checksPins()
	if r.options.Steps {
		s.trace = &Trace{}
	}
	err := s.prepare()
	if err == nil {
		err = s.carryOut()
	}
	s.failure = cmp.Or(s.failure, err)
	return s.outcome
}

// prepare gets what the step needs from other resources.
func (s *step) prepare() error {
	id := s.resource.ID
	s.root = s.resource.place()
	s.schemas = kube.Schemas{ID: id}
	var err error
	if s.infersKeys() {
		var definition *tree.Node
		if !id.IsBuiltIn() {
			definition, err = s.reader.definition(s.index, id)
		}
		s.schemas.Source = kube.Inferred(definition)
	}
	if s.Template && err == nil {
		s.task, s.secrecy, err = s.render(s.resource, s.reader.lookupFor(s.entry))
	}
	return err
}

func (s *step) carryOut() error {
	// In place, an earlier run may have deleted some of the resources that the target lists.
	if !s.inPlace || !s.deletesResource() {
		s.searchTargetNames(s.run.bindings[s.index].matcher)
	}
	s.resource.cache.OnlyRemoves = onlyRemoves(s.action)
	bases, err := s.action.find(s, s.into)
	if err != nil {
		return err
	}
	unmet := s.unmetExpectations(bases)
	if len(bases) == 0 {
		return nil
	}
	s.reached = true
	err = s.action.apply(s, bases)
	if unmetErr := s.judgeExpectations(unmet, err != nil); unmetErr != nil {
		s.signs = nil // They may follow from it.
		return unmetErr
	}
	if err = cmp.Or(s.failure, err); err != nil {
		return err
	}
	before, result := s.resource.Root, s.root.Result()
	if s.secrecy == tree.SecretKeys {
		result = markNewKeys(before, result)
	}
	s.secrecy = max(s.secrecy, result.SecrecyWithin())
	if err := s.resource.become(result, s.Options); err != nil {
		return err
	}
	s.changed = s.root.Changed()
	if s.changed {
		s.resource.changedBy = append(s.resource.changedBy, s.entry)
	}
	s.noteRestart(before, result)
	return nil
}

func (s *step) deletesResource() bool {
	action, isPatch := s.action.(*patchAction)
	return isPatch && action.deletes() && s.into.IsRoot()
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
	s.noteInto(into, options, len(places) > 0, miss)
	return places, err
}

// noteInto notes what into has found in a walk with the given options.
func (s *step) noteInto(into selector.Selector, options selector.Options, found bool, miss selector.Miss) {
	if into.IsRoot() {
		return
	}
	s.mustFind(s.searchOf("into", into, found, miss, false))
	s.passedOver(miss.Unparsed)
	s.noteIndexes(s.root, into, options.Last, true)
	if !s.inPlace || !options.Overwrites { // An earlier run may have removed what a filter lists.
		s.searchAlternatives("into", []*selector.Place{s.root}, into, func(*selector.Place) selector.Options { return options })
	}
	if !found && len(s.expect) > 0 {
		s.unchecked = func() *problem.Error { return unmetBecause(s.expect[0], miss) }
	}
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

// asStored returns a value of the entry as the document around a place would hold
// it. In an INI file the number 8080 is the text "8080", and must match it.
func asStored(place *selector.Place, value *tree.Node) *tree.Node {
	if doc := place.Enclosing(); doc != nil && doc.HoldsOnlyText() {
		return value.AsText()
	}
	return value
}

// vetted returns a value that is to be written at a place, if it may be. The resource's
// own check of the API server's types cannot see a manifest inside a string, so that is done here.
// The path of its error starts at the place.
func (s *step) vetted(place *selector.Place, old, value *tree.Node) (*tree.Node, error) {
	if err := s.inspect(place, old, value); err != nil || !place.InString() || value == nil {
		return value, err
	}
	return s.schemas.At(place).Check(old, value)
}
