package export

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/manifest"
	"github.com/inlay-krm/inlay/internal/parallel"
	"github.com/inlay-krm/inlay/internal/problem"
)

// resource is all that one resource is called during a build.
type resource struct {
	// earlier are its identities in the kustomizations below, the first one first.
	earlier []kube.ID
	// before is its identity in the input, and after is the one that the config leaves it with.
	before, after kube.ID
	isDeleted     bool
}

func resourceOf(before, after *tree.Node) resource {
	r := resource{isDeleted: after == nil}
	r.before, _ = kube.Identify(before)
	r.after, _ = kube.Identify(cmp.Or(after, before))
	r.earlier = kube.Earlier(before, r.before)
	return r
}

func (r resource) checkNamed() error {
	if r.before.APIVersion == "" || r.before.Name == "" || r.after.APIVersion == "" || r.after.Name == "" {
		return problem.New("stock kustomize cannot patch a resource without an apiVersion and a metadata.name")
	}
	return nil
}

// all returns the identities by which a patch without a target finds the resource.
func (r resource) all() []kube.ID { return append(slices.Clip(r.earlier), r.before, r.after) }

// selectable returns the identities by which a target finds it: the first and the current ones.
func (r resource) selectable() []kube.ID { return []kube.ID{r.all()[0], r.before, r.after} }

// index holds the resources that a patch could hit by mistake, under each of their names.
type index map[key][]*resource

// key includes the namespace, since one name may stand in thousands of them.
type key struct{ namespace, name string }

func keyOf(id kube.ID) key { return key{namespaceOf(id), id.Name} }

// indexResources indexes the changed resources, and the others that may share a name with one.
func indexResources(files []manifest.Output, changes []engine.Change) (index, error) {
	var all []resource
	// unmet counts the changed resources that the search below will meet again.
	unmet := map[kube.ID]int{}
	isKnown := map[manifest.Part]bool{}
	for _, change := range changes {
		r := resourceOf(change.Before, change.After)
		all = append(all, r)
		if len(change.Document.Resources) == 1 {
			isKnown[change.Document.Part] = true
		} else {
			unmet[r.before]++
		}
	}
	var parts []manifest.Part
	for _, file := range files {
		parts = append(parts, file.Parts...)
	}
	names, kinds := searchWords(all, nameOf), searchWords(all, kindOf)
	found := make([][]resource, len(parts))
	errs := make([]error, len(parts))
	parallel.For(len(parts), func(i int) {
		isIn := func(word string) bool { return strings.Contains(parts[i].Text, word) }
		if slices.ContainsFunc(kinds, isIn) && slices.ContainsFunc(names, isIn) && !isKnown[parts[i]] {
			found[i], errs[i] = resourcesIn(parts[i])
		}
	})
	for _, r := range slices.Concat(found...) {
		if unmet[r.before] > 0 {
			unmet[r.before]--
		} else {
			all = append(all, r)
		}
	}
	x := index{}
	for i := range all {
		for _, id := range all[i].all() {
			if k := keyOf(id); !slices.Contains(x[k], &all[i]) {
				x[k] = append(x[k], &all[i])
			}
		}
	}
	return x, cmp.Or(errs...)
}

// searchWords returns the values of a field, of which a namesake's text must hold one.
// If there are too many to search for, it returns the empty word, which every text holds.
func searchWords(changed []resource, field func(kube.ID) string) []string {
	const most = 32
	words := map[string]bool{}
	for _, r := range changed {
		for _, id := range r.all() {
			words[field(id)] = true
		}
		if len(words) > most {
			return []string{""}
		}
	}
	return slices.Collect(maps.Keys(words))
}

func resourcesIn(part manifest.Part) ([]resource, error) {
	doc, err := part.OpenOnly(nil)
	if err != nil {
		return nil, err
	}
	var resources []resource
	for _, root := range doc.Resources {
		resources = append(resources, resourceOf(root, root))
	}
	return resources, nil
}

// others returns the resources but r that have ever had the namespace and name of one of the identities.
func (x index) others(r resource, ids ...kube.ID) []*resource {
	var others []*resource
	for _, id := range ids {
		hasMet := false
		for _, other := range x[keyOf(id)] {
			switch {
			case other.before == r.before && !hasMet:
				hasMet = true
			case other.isDeleted && !r.isDeleted: // It is gone by then.
			default:
				others = append(others, other)
			}
		}
	}
	return others
}

// checkUnique fails if a patch without a target would find two resources by an identity.
func (x index) checkUnique(r resource, id kube.ID) error {
	for _, other := range x.others(r, id) {
		ids := other.all()
		if r.isDeleted { // Deletions run before any resource gets its new name.
			ids = ids[:len(ids)-1]
		}
		if slices.ContainsFunc(ids, func(one kube.ID) bool {
			return one.APIVersion == id.APIVersion && one.Kind == id.Kind && keyOf(one) == keyOf(id)
		}) {
			return ambiguous(other)
		}
	}
	return nil
}

func ambiguous(other *resource) error {
	return problem.New("stock kustomize cannot tell it from %s, which has the same name at some point of the build", other.before)
}

// targetOf returns a target that selects the resource and no other, before its patch and after.
//
// If it can, the target also takes the resource's first name. Should a base rename
// the resource once more, only that one would still match, while the patch of
// [presence] would go on passing.
func (x index) targetOf(r resource) (*tree.Node, error) {
	if err := x.checkUnique(r, r.after); err != nil {
		return nil, err
	}
	var rival *resource
	for _, t := range []target{{ids: r.selectable()}, {ids: []kube.ID{r.before, r.after}, namesCoreGroup: true}} {
		others := x.others(r, t.ids...)
		i := slices.IndexFunc(others, func(other *resource) bool { return t.selects(*other) })
		if i < 0 {
			return t.node(), nil
		}
		rival = others[i]
	}
	return nil, ambiguous(rival)
}

// target selects a resource whose every field is that of one of some identities.
type target struct {
	ids []kube.ID
	// namesCoreGroup spells the core group out. Otherwise it is left out, and any group fits.
	namesCoreGroup bool
}

func (t target) selects(r resource) bool {
	fits := func(field func(kube.ID) string) bool {
		return slices.ContainsFunc(r.selectable(), func(id kube.ID) bool { return slices.Contains(t.values(field), field(id)) })
	}
	return (t.takesAnyGroup() || fits(groupOf)) && fits(versionOf) && fits(kindOf) && fits(nameOf) && fits(namespaceOf)
}

func (t target) takesAnyGroup() bool {
	return !t.namesCoreGroup && slices.Equal(t.values(groupOf), []string{""})
}

func (t target) values(field func(kube.ID) string) []string {
	var values []string
	for _, id := range t.ids {
		if !slices.Contains(values, field(id)) {
			values = append(values, field(id))
		}
	}
	return values
}

func (t target) node() *tree.Node {
	group := pattern(t.values(groupOf))
	if t.takesAnyGroup() {
		group = ""
	}
	namespaces := t.values(namespaceOf)
	if _, isKnown := scopeOf(t.ids[0]); !isKnown {
		// A later kustomize may know that the kind has no namespaces.
		namespaces = append(namespaces, resid.TotallyNotANamespace)
	}
	if slices.Equal(namespaces, []string{resid.TotallyNotANamespace}) {
		namespaces = nil
	}
	return mappingOf("group", group, "version", pattern(t.values(versionOf)), "kind", pattern(t.values(kindOf)),
		"name", pattern(t.values(nameOf)), "namespace", pattern(namespaces))
}

// pattern returns the regex that matches exactly the texts. It has no $, which Flux could take for a variable.
func pattern(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = cmp.Or(strings.ReplaceAll(regexp.QuoteMeta(text), `\$`, `\x24`), "()")
	}
	return strings.Join(quoted, "|")
}

func groupOf(id kube.ID) string {
	group, _ := id.GroupVersion()
	return group
}

func versionOf(id kube.ID) string {
	_, version := id.GroupVersion()
	return version
}

func kindOf(id kube.ID) string { return id.Kind }

func nameOf(id kube.ID) string { return id.Name }

// namespaceOf returns the namespace that kustomize matches. It ignores one that a cluster-wide resource has.
func namespaceOf(id kube.ID) string {
	if isNamespaced, isKnown := scopeOf(id); isKnown && !isNamespaced {
		return resid.TotallyNotANamespace
	}
	return cmp.Or(id.Namespace, resid.DefaultNamespace)
}

func scopeOf(id kube.ID) (isNamespaced, isKnown bool) {
	return openapi.IsNamespaceScoped(yaml.TypeMeta{APIVersion: id.APIVersion, Kind: id.Kind})
}
