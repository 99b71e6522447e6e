package deploy

import (
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/inlay-krm/inlay/internal/live"
	"github.com/inlay-krm/inlay/internal/live/cluster"
)

// rules returns the rules for each namespace, and under "" those for the whole cluster.
func rules(access live.Access, enforce bool) map[string][]rbacv1.PolicyRule {
	byNamespace := map[string][]rbacv1.PolicyRule{}
	grant := func(ref cluster.Ref, verbs ...string) {
		byNamespace[ref.Namespace] = withRule(byNamespace[ref.Namespace], ref, verbs)
	}
	// RBAC lets a list or a watch through by name if its field selector has that name.
	for _, ref := range access.Targets {
		switch {
		case enforce:
			grant(ref, "get", "list", "watch", "patch")
		case cluster.Query{Ref: ref}.IsOne():
			grant(ref, "get", "patch")
		default:
			grant(ref, "get", "list", "patch")
		}
	}
	for _, ref := range access.Reads {
		if enforce {
			grant(ref, "get", "list", "watch")
		} else {
			grant(ref, "get")
		}
	}
	return byNamespace
}

// withRule adds to the rule that differs only in its names, if there is one.
func withRule(rules []rbacv1.PolicyRule, ref cluster.Ref, verbs []string) []rbacv1.PolicyRule {
	rule := rbacv1.PolicyRule{APIGroups: []string{ref.Kind.Group}, Resources: []string{ref.Kind.Resource}, Verbs: verbs}
	if ref.Name != "" {
		rule.ResourceNames = []string{ref.Name}
	}
	for i, old := range rules {
		switch {
		case old.APIGroups[0] != ref.Kind.Group || old.Resources[0] != ref.Kind.Resource || !slices.Equal(old.Verbs, verbs):
			continue
		case old.ResourceNames == nil || ref.Name == "":
			rules[i].ResourceNames = nil
		case !slices.Contains(old.ResourceNames, ref.Name):
			rules[i].ResourceNames = append(rules[i].ResourceNames, ref.Name)
		}
		return rules
	}
	return append(rules, rule)
}

// grants returns a role and its binding for each namespace that the pod works in.
func (o Options) grants() []object {
	var objects []object
	byNamespace := rules(o.Access, o.Enforce)
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		kind := "Role"
		if namespace == "" {
			kind = "ClusterRole"
		}
		// Pods of one name in two namespaces must not share a role.
		meta := o.meta()
		meta.Namespace = namespace
		if namespace != o.Namespace {
			meta.Name = o.Namespace + ":" + o.Name
		}
		version := rbacv1.SchemeGroupVersion.String()
		objects = append(objects,
			&rbacv1.Role{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind}, ObjectMeta: meta, Rules: byNamespace[namespace]},
			&rbacv1.RoleBinding{
				TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "Binding"}, ObjectMeta: meta,
				RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: meta.Name},
				Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: o.Namespace, Name: o.Name}},
			})
	}
	return objects
}
