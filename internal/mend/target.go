package mend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/lazy"
	"github.com/inlay-krm/inlay/internal/upgrade"
)

// retarget is an old target of an entry, and the resource that has its places now.
type retarget struct{ old, now *upgrade.Resource }

func (r *rewriter) retargetOf(t *trail) retarget {
	return retarget{t.Resource, r.resources[upgrade.WayTo(t.end())[0]]}
}

// identityFields are the fields of a target that ask for a part of a resource's identity.
var identityFields = []string{"group", "version", "kind", "name", "namespace"}

func fieldOf(id kube.ID, field string) string {
	group, version := id.GroupVersion()
	target := kube.Target{Group: group, Version: version, Kind: id.Kind, Name: id.Name, Namespace: cmp.Or(id.Namespace, "default")}
	return *target.Field(field)
}

// target makes the entry's target match the resources that have its places now.
func (r *rewriter) target() {
	var all []retarget
	isKnown := map[retarget]bool{}
	for _, t := range r.trails {
		if one := r.retargetOf(t); !isKnown[one] {
			isKnown[one] = true
			all = append(all, one)
		}
	}
	target := r.edit.Node().Get("target")
	for _, one := range all {
		if r.now.Targets(one.now) {
			continue
		}
		before := target
		for _, field := range identityFields {
			target = r.withText(target, field, r.identityFor(target.Get(field).Text(), field, one, all))
		}
		target = r.withText(target, "labelSelector", r.labelsFor(target.Get("labelSelector").Text(), "labels", one))
		target = r.withText(target, "annotationSelector", r.labelsFor(target.Get("annotationSelector").Text(), "annotations", one))
		if target != before && one.old.Other == one.now && one.old.ID != one.now.ID {
			r.note(spellID(one.old.ID, one.now.ID), spellID(one.now.ID, one.old.ID), "the same resource")
		}
	}
	if target != r.edit.Node().Get("target") {
		r.edit.SetNode(r.edit.Node().Set("target", target))
	}
}

// withText returns a mapping with another text under a key, unless that is a template's.
func (r *rewriter) withText(mapping *tree.Node, key, text string) *tree.Node {
	if old := mapping.Get(key).Text(); old == text || r.hasAction(old) {
		return mapping
	}
	return mapping.Set(key, tree.NewString(text))
}

// identityFor returns the expression of a target's field for one resource. All are the entry's resources, with that one.
func (r *rewriter) identityFor(expression, field string, one retarget, all []retarget) string {
	was, is := fieldOf(one.old.ID, field), fieldOf(one.now.ID, field)
	if expression == "" || was == is || matches(expression, is) {
		return expression
	}
	if slices.ContainsFunc(all, func(other retarget) bool { return fieldOf(other.now.ID, field) == was }) {
		return expression + "|" + spelledLike(expression, is) // Another target still needs the old one.
	}
	if renamed, ok := renamedIn(expression, was, is); ok || field != "name" {
		return renamed
	}
	if renamed, ok := renamedIn(expression, one.old.Name, one.now.Name); ok {
		return renamed // The expression allows for a generator's hash.
	}
	// The target may have the name as it was before kustomize gave it a prefix or a suffix.
	for _, name := range strings.Split(expression, "|") {
		prefix, suffix, isPart := strings.Cut(was, name)
		middle := strings.TrimSuffix(strings.TrimPrefix(is, prefix), suffix)
		if isPart && prefix+middle+suffix == is {
			expression, _ = renamedIn(expression, name, middle)
		}
	}
	return expression
}

// equality matches a term such as app=web in a selector of labels.
var equality = lazy.Regexp(`(^|,)(\s*)([\w./-]+)(\s*==?\s*)([\w.-]+)`)

// labelsFor returns a selector of labels or annotations with each term of the form key=value made to fit a resource.
func (r *rewriter) labelsFor(terms, field string, one retarget) string {
	labels := one.now.Root().Get("metadata").Get(field)
	return equality().ReplaceAllStringFunc(terms, func(term string) string {
		parts := equality().FindStringSubmatch(term)
		key, value := parts[3], parts[5]
		old, now := one.old.Root().Get("metadata").Get(field).Get(key), labels.Get(key)
		if old == nil || now.Value().Text() == value {
			return term
		}
		evidence := "on the same resource"
		if now == nil {
			renamed, _ := r.children(old.Parent(), labels, nil).successor(old)
			if renamed == nil {
				return term
			}
			now = renamed.came.node
			evidence = renamed.evidence()
		}
		if now.Secrecy() > tree.Public {
			return term
		}
		r.note(key+"="+value, now.Key()+"="+now.Value().Text(), evidence)
		return parts[1] + parts[2] + now.Key() + parts[4] + now.Value().Text()
	})
}

// ownIdentity makes a patch without a target name the resource that has its places now.
func (r *rewriter) ownIdentity(doc *tree.Node, one retarget) *tree.Node {
	old, now := one.old.ID, one.now.ID
	follow := func(mapping *tree.Node, key, was, is string) *tree.Node {
		if mapping.Get(key) == nil || was == is {
			return mapping
		}
		return r.withText(mapping, key, is)
	}
	if r.now.Targets(one.now) {
		return doc
	}
	if one.old.Other == one.now {
		r.note(spellID(old, now), spellID(now, old), "the same resource")
	}
	metadata := follow(doc.Get("metadata"), "name", old.Name, now.Name)
	metadata = follow(metadata, "namespace", fieldOf(old, "namespace"), fieldOf(now, "namespace"))
	doc = follow(doc, "apiVersion", old.APIVersion, now.APIVersion)
	return follow(doc, "kind", old.Kind, now.Kind).Set("metadata", metadata)
}
