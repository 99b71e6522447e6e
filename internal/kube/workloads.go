package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/inlay-krm/inlay/embedded"
	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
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

// PromisesRestart reports whether a pod template has a checksum from its chart. The chart
// works that out before Inlay runs, so it does not follow a patch.
func PromisesRestart(template *tree.Node) bool {
	return slices.ContainsFunc(annotations(template).Keys(), func(key string) bool { return strings.HasPrefix(key, "checksum") })
}

// Checksum returns the ChecksumAnnotation of a pod template, or "".
func Checksum(template *tree.Node) string {
	return annotations(template).Get(ChecksumAnnotation).Text()
}

// WithChecksum returns a workload whose pod template, to which the keys lead, has a ChecksumAnnotation.
func WithChecksum(workload *tree.Node, template []string, checksum string) (*tree.Node, error) {
	return setAt(workload, slices.Concat(template, checksumKeys), tree.NewString(checksum))
}

var checksumKeys = []string{"metadata", "annotations", ChecksumAnnotation}

// setAt sets the value that keys lead to, and makes the mappings on the way.
func setAt(node *tree.Node, keys []string, value *tree.Node) (*tree.Node, error) {
	if len(keys) == 0 {
		return value, nil
	}
	if kind := node.Kind(); kind != tree.Mapping && kind != tree.Null {
		return nil, problem.New("this is %s, and must be a mapping to take the checksum", kind)
	}
	child, err := setAt(node.Get(keys[0]), keys[1:], value)
	if err != nil {
		return nil, problem.UnderKey(err, keys[0])
	}
	return node.Set(keys[0], child), nil
}

// WithoutChecksum returns a resource without its ChecksumAnnotation, and without the mappings that held only that.
func WithoutChecksum(resource *tree.Node) *tree.Node {
	id, _ := Identify(resource)
	template := PodTemplate(id, resource)
	if template == nil || annotations(resource.Get(template...)).Get(ChecksumAnnotation) == nil {
		return resource
	}
	return removeAt(resource, slices.Concat(template, checksumKeys))
}

func removeAt(node *tree.Node, keys []string) *tree.Node {
	if len(keys) == 0 {
		return nil
	}
	if node = node.Set(keys[0], removeAt(node.Get(keys[0]), keys[1:])); node.Len() == 0 {
		return nil
	}
	return node
}

// Files returns the files that a pod gets from a ConfigMap or a Secret, by their names.
func Files(id ID, resource *tree.Node) map[string]string {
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
	return files
}

// Digest returns a hash of the Files of an object of some kind. Hosts reorder keys and
// respell values, so neither counts, nor does the object's name.
func Digest(kind string, files map[string]string) string {
	hash := sha256.New()
	fmt.Fprintln(hash, kind)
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
