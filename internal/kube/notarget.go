package kube

import (
	"cmp"
	"slices"

	"github.com/inlay-krm/inlay/internal/problem"
)

// NoMatch says that the target selects none of the resources, and what came closest.
func (m *Matcher) NoMatch(all []*Candidate) *problem.Error { return m.NoMatchSince(all, nil) }

// NoMatchSince is NoMatch for a caller that knows an older render. WasThere, if not nil,
// reports the resources that it had too, which are not offered as what was meant.
func (m *Matcher) NoMatchSince(all []*Candidate, wasThere func(ID) bool) *problem.Error {
	err := problem.New("no resource matches the target %s", m.Target).WithClass(problem.NoTarget)
	var kinds, names, oldKinds, oldNames []string
	var sameName, near []*Candidate
	for _, c := range all {
		kinds = append(kinds, c.ID.Kind)
		if wasThere != nil && wasThere(c.ID) {
			oldKinds = append(oldKinds, c.ID.Kind)
			if m.Mismatch(c) == "name" {
				oldNames = append(oldNames, c.ID.Name)
			}
		}
		switch m.Mismatch(c) {
		case "kind":
			if m.Name != "" && m.fitsName(c) {
				sameName = append(sameName, c)
			}
		case "name":
			names = append(names, c.ID.Name)
		default:
			near = append(near, c)
		}
	}
	const most = 5
	for _, c := range near[:min(most, len(near))] {
		err = err.Hint("%s %s", c.ID, m.difference(c))
	}
	switch {
	case len(all) == 0:
		return err.Hint("the input holds no resources")
	case len(near) > 0:
		return err
	case len(names) > 0:
		err = err.Hint("%s", problem.Choices(problem.Meant(m.Name, names, oldNames), names, "the names in the input are", nil))
	default:
		err = err.Hint("%s", problem.Choices(problem.Meant(m.Kind, kinds, oldKinds), kinds, "the kinds in the input are", nil))
	}
	for _, c := range sameName[:min(most, len(sameName))] {
		err = err.Hint("%s has that name", c.ID)
	}
	return err
}

// difference words why a resource of the right kind and name is not selected.
func (m *Matcher) difference(c *Candidate) string {
	switch m.Mismatch(c) {
	case "namespace":
		if c.ID.Namespace == "" {
			return "has no namespace"
		}
		return "is in another namespace"
	case "labelSelector":
		return "has the labels: " + problem.Shorten(cmp.Or(labelSet(c.Root.Get("metadata", "labels")).String(), "none"))
	case "annotationSelector":
		// Only the keys, since an annotation can hold a whole Secret.
		keys := slices.DeleteFunc(annotations(c.Root).Keys(), isHostAnnotation)
		return cmp.Or(problem.Choices("", keys, "does not fit with its annotations", nil), "has no annotations")
	}
	return "has the apiVersion " + c.ID.APIVersion
}
