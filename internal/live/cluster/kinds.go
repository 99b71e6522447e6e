package cluster

import (
	"cmp"
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// CoreGroup is the expression that fits only the core group, whose name is empty.
const CoreGroup = "^$"

// Kind is one version of a kind, and where the server keeps it.
type Kind struct {
	// Version is empty for a kind that is known without a cluster.
	Group, Version string
	Name, Resource string
	Namespaced     bool
}

// APIVersion joins the group and the version.
func (k Kind) APIVersion() string { return k.resource().GroupVersion().String() }

func (k Kind) resource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: k.Group, Version: k.Version, Resource: k.Resource}
}

// Definition returns where the kind's CustomResourceDefinition is, if it can have one.
func (k Kind) Definition() (Ref, bool) {
	isBuiltIn := slices.ContainsFunc(Builtin().All, func(known Kind) bool { return known.Group == k.Group && known.Name == k.Name })
	definitions := Kind{Group: "apiextensions.k8s.io", Version: "v1", Name: "CustomResourceDefinition", Resource: "customresourcedefinitions"}
	// The server takes a definition only under this name, and only for a group with a dot.
	return Ref{Kind: definitions, Name: k.Resource + "." + k.Group}, !isBuiltIn && strings.Contains(k.Group, ".")
}

// Kinds are the kinds that a cluster has.
type Kinds struct {
	// All has the versions of each kind in the order of the server's preference.
	All []Kind
	// silent are the API groups that did not answer.
	silent []string
}

// Kinds asks the server for its kinds. A group that does not answer, as that of
// a broken metrics server, is left out.
func (c *Client) Kinds(ctx context.Context) (Kinds, error) {
	groups, lists, err := c.discovery.ServerGroupsAndResourcesWithContext(ctx)
	failed, partly := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partly {
		return Kinds{}, c.refusal("request for its kinds", err)
	}
	var kinds Kinds
	for group := range failed {
		kinds.silent = append(kinds.silent, group.String())
	}
	slices.Sort(kinds.silent)
	// The lists come in no order, but each group has its versions by preference.
	var order []string
	for _, group := range groups {
		order = append(order, group.PreferredVersion.GroupVersion)
		for _, version := range group.Versions {
			order = append(order, version.GroupVersion)
		}
	}
	slices.SortFunc(lists, func(a, b *metav1.APIResourceList) int {
		return slices.Index(order, a.GroupVersion) - slices.Index(order, b.GroupVersion)
	})
	for _, list := range lists {
		group, version := kube.ID{APIVersion: list.GroupVersion}.GroupVersion()
		for _, r := range list.APIResources {
			if !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, "get") {
				kinds.All = append(kinds.All, Kind{group, version, r.Kind, r.Name, r.Namespaced})
			}
		}
	}
	return kinds, nil
}

// Find returns the preferred version of the named kind that fits the target's
// group and version. A kind that is not there is an error of class NoTarget.
func (k Kinds) Find(name string, target *kube.Matcher) (Kind, error) {
	var served, fitting []Kind
	for _, kind := range k.All {
		if kind.Name != name {
			continue
		}
		served = append(served, kind)
		switch target.Mismatch(&kube.Candidate{ID: Ref{Kind: kind}.ID()}) {
		case "":
			fitting = append(fitting, kind)
		case "version":
			if kind.Version == "" {
				fitting = append(fitting, kind)
			}
		}
	}
	switch groups := distinct(fitting, func(kind Kind) string { return cmp.Or(kind.Group, CoreGroup) }); {
	case len(served) == 0:
		return Kind{}, k.unknown(name)
	case len(fitting) == 0:
		return Kind{}, problem.New("the cluster has no kind %s of that group and version", name).WithClass(problem.NoTarget).
			Hint("it has that kind as: %s", strings.Join(distinct(served, Kind.APIVersion), ", "))
	case len(groups) > 1:
		failure := problem.New("the kind %s is in %d groups", name, len(groups)).Hint("give target.group as one of: %s", strings.Join(groups, ", "))
		if slices.Contains(groups, CoreGroup) {
			failure = failure.Hint("%s fits the core group, whose name is empty", CoreGroup)
		}
		return Kind{}, failure
	}
	return fitting[0], nil
}

// ForLookup returns the kind that lookup means. It cannot name a group, so a
// built-in kind goes before others of its name.
func (k Kinds) ForLookup(name string) (Kind, error) {
	found := slices.DeleteFunc(slices.Clone(k.All), func(kind Kind) bool { return kind.Name != name })
	if len(found) == 0 {
		return Kind{}, k.unknown(name)
	}
	for _, known := range Builtin().All {
		if i := slices.IndexFunc(found, func(kind Kind) bool { return known.Name == name && known.Group == kind.Group }); i >= 0 {
			return found[i], nil
		}
	}
	if groups := distinct(found, func(kind Kind) string { return kind.Group }); len(groups) > 1 {
		return Kind{}, problem.New("the kind %s is in the groups %s, and lookup cannot name one", name, strings.Join(groups, " and "))
	}
	return found[0], nil
}

func (k Kinds) unknown(name string) error {
	failure := problem.New("the cluster has no kind %s", name).WithClass(problem.NoTarget)
	if ranked, near := problem.Nearest(name, distinct(k.All, func(kind Kind) string { return kind.Name })); near {
		failure = failure.Hint("did you mean %s?", ranked[0])
	}
	if len(k.silent) > 0 {
		failure = failure.Hint("these of its APIs did not answer: %s", strings.Join(k.silent, ", "))
	}
	return failure
}

func distinct(kinds []Kind, text func(Kind) string) []string {
	texts := make([]string, len(kinds))
	for i, kind := range kinds {
		texts[i] = text(kind)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
