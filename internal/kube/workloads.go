package kube

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
)

// ChecksumAnnotation is what options.restart puts on a pod template.
const ChecksumAnnotation = "inlay.fn/checksum"

// PodTemplate returns the keys that lead to a workload's pod template, or nil.
// Any kind that has one in the usual place counts, such as an Argo Rollout, but
// a Job does not, since its template cannot be changed.
func PodTemplate(id ID, resource *tree.Node) []string {
	if group, _ := id.GroupVersion(); id.Kind == "Job" && (group == "batch" || id.APIVersion == "") {
		return nil
	}
	for _, keys := range [][]string{{"spec", "template"}, {"spec", "jobTemplate", "spec", "template"}} {
		if resource.Get(keys...).Get("spec", "containers").Kind() == tree.List {
			return slices.Clip(keys)
		}
	}
	return nil
}

// Reference names a ConfigMap or a Secret in the namespace of the pod that uses it.
type Reference struct{ Kind, Name string }

// References returns what a pod template uses, by a volume, envFrom or valueFrom.
func References(template *tree.Node) []Reference {
	var all []Reference
	add := func(kind string, name *tree.Node) {
		if reference := (Reference{kind, name.Text()}); name.Kind() != tree.Null && !slices.Contains(all, reference) {
			all = append(all, reference)
		}
	}
	for _, volume := range template.Get("spec", "volumes").All() {
		add("ConfigMap", volume.Value.Get("configMap", "name"))
		add("Secret", volume.Value.Get("secret", "secretName"))
		for _, source := range volume.Value.Get("projected", "sources").All() {
			add("ConfigMap", source.Value.Get("configMap", "name"))
			add("Secret", source.Value.Get("secret", "name"))
		}
	}
	for _, container := range slices.Concat(template.Get("spec", "initContainers").Children(), template.Get("spec", "containers").Children()) {
		for _, source := range container.Value.Get("envFrom").All() {
			add("ConfigMap", source.Value.Get("configMapRef", "name"))
			add("Secret", source.Value.Get("secretRef", "name"))
		}
		for _, variable := range container.Value.Get("env").All() {
			add("ConfigMap", variable.Value.Get("valueFrom", "configMapKeyRef", "name"))
			add("Secret", variable.Value.Get("valueFrom", "secretKeyRef", "name"))
		}
	}
	return all
}

// SameNamespace reports whether two resources are in one namespace. None counts as default.
func SameNamespace(a, b ID) bool {
	return cmp.Or(a.Namespace, "default") == cmp.Or(b.Namespace, "default")
}

// ContentDigest returns a hash of the files that a pod gets from a ConfigMap or a
// Secret. Hosts reorder keys and respell values, so neither counts, nor does the name.
func ContentDigest(id ID, resource *tree.Node) string {
	files := map[string]string{}
	for _, store := range slices.Backward(id.Layout().Stores) { // The first store wins.
		for _, file := range resource.Get(store.Field).All() {
			text := file.Value.Text()
			if file.Value.Kind() == tree.Null {
				text = ""
			} else if store.Base64 {
				if decoded, err := embedded.Decode(text); err == nil {
					text = decoded.Text()
				}
			}
			files[file.Key] = text
		}
	}
	hash := sha256.New()
	fmt.Fprintln(hash, id.Kind)
	for _, key := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%d %d\n%s%s", len(key), len(files[key]), key, files[key])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// GetsHash reports whether kustomize will add a hash of the content to the resource's name.
func GetsHash(resource *tree.Node) bool {
	all := annotations(resource)
	return all.Get(internalPrefix+"needsHashSuffix").Text() == "enabled" || strings.EqualFold(all.Get("kustomize.config.k8s.io/needs-hash").Text(), "true")
}
