package kube

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"

	"github.com/inlay-krm/inlay/embedded/tree"
)

// The annotations that kustomize has no public name for.
const (
	internalPrefix     = konfig.ConfigAnnoDomain + "/"
	previousNames      = internalPrefix + "previousNames"
	previousNamespaces = internalPrefix + "previousNamespaces"
	previousKinds      = internalPrefix + "previousKinds"
	kustomizeID        = "kustomize.config.k8s.io/id"
)

//nolint:staticcheck // The hosts still write the legacy names.
func isHostAnnotation(key string) bool {
	switch key {
	case kioutil.LegacyPathAnnotation, kioutil.LegacyIndexAnnotation, kioutil.LegacyIdAnnotation, kustomizeID:
		return true
	}
	return strings.HasPrefix(key, internalPrefix) || strings.HasPrefix(key, "postrenderer.helm.sh/")
}

func annotations(resource *tree.Node) *tree.Node { return resource.Get("metadata", "annotations") }

func withAnnotations(resource, all *tree.Node) *tree.Node {
	return resource.Set("metadata", resource.Get("metadata").Set("annotations", all))
}

// Hide returns the resource without the annotations that hosts keep on it,
// which a patch must neither see nor remove. It marks the values that NoteMarks has named.
func Hide(resource *tree.Node) *tree.Node {
	resource = WithMarks(resource, savedMarks(resource))
	all := annotations(resource)
	if all.Kind() != tree.Mapping {
		return resource
	}
	own := slices.DeleteFunc(all.Children(), func(c tree.Child) bool { return isHostAnnotation(c.Key) })
	switch len(own) {
	case all.Len():
		return resource
	case 0:
		return withAnnotations(resource, nil)
	}
	return withAnnotations(resource, all.WithChildren(own))
}

// Restore gives a patched resource the host's annotations of the original.
// Under kustomize it also notes the names it has had since, so that references follow.
func Restore(patched, original *tree.Node, renamedFrom []ID) *tree.Node {
	all := annotations(patched)
	for _, child := range annotations(original).All() {
		if isHostAnnotation(child.Key) {
			all = all.Set(child.Key, child.Value)
		}
	}
	if all.Get(kustomizeID) != nil {
		for _, id := range renamedFrom {
			for _, note := range [][2]string{
				{previousNames, id.Name}, {previousNamespaces, cmp.Or(id.Namespace, "default")}, {previousKinds, id.Kind},
			} {
				list := strings.TrimPrefix(all.Get(note[0]).Text()+","+note[1], ",")
				all = all.Set(note[0], tree.NewString(list))
			}
		}
	}
	if all == annotations(patched) {
		return patched
	}
	return withAnnotations(patched, all)
}

// Earlier returns the identities that a resource had before kustomize changed it.
func Earlier(resource *tree.Node, id ID) []ID {
	all := annotations(resource)
	if all.Get(previousNames) == nil {
		return nil
	}
	namespaces := strings.Split(all.Get(previousNamespaces).Text(), ",")
	var earlier []ID
	for i, name := range strings.Split(all.Get(previousNames).Text(), ",") {
		id.Name = name
		if i < len(namespaces) {
			id.Namespace = namespaces[i]
		}
		earlier = append(earlier, id)
	}
	return earlier
}

// File returns the path of the file that kpt read a resource from, or "".
//
//nolint:staticcheck // The hosts still write the legacy name.
func File(resource *tree.Node) string {
	all := annotations(resource)
	return cmp.Or(all.Get(kioutil.PathAnnotation).Text(), all.Get(kioutil.LegacyPathAnnotation).Text())
}

// FileIndex returns which document of its file a resource is, from 0. It is 0 if no host says.
//
//nolint:staticcheck // The hosts still write the legacy name.
func FileIndex(resource *tree.Node) int {
	all := annotations(resource)
	index, _ := strconv.Atoi(cmp.Or(all.Get(kioutil.IndexAnnotation).Text(), all.Get(kioutil.LegacyIndexAnnotation).Text()))
	return index
}

// FromKustomize reports whether a resource was handed over by kustomize.
func FromKustomize(resource *tree.Node) bool { return annotations(resource).Get(kustomizeID) != nil }
