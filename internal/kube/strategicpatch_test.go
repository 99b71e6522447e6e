package kube_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"
)

func (f apiField) has(strategy string) bool {
	return slices.Contains(strings.Split(f.tag.Get("patchStrategy"), ","), strategy)
}

// merges reports whether the field is a list that a patch merges: by its key, or else as a set.
func (f apiField) merges() bool { return f.typ.Kind() == reflect.Slice && f.has("merge") }

func (f apiField) key() string { return f.tag.Get("patchMergeKey") }

// maker makes random objects of the API's types, and patches of them.
type maker struct{ *rand.Rand }

func (m maker) oneIn(n int) bool { return m.IntN(n) == 0 }

// scalar returns the nth value of a type. Different n give different values, but for booleans.
func scalar(typ reflect.Type, n int) any {
	switch typ.Kind() {
	case reflect.Bool:
		return n%2 == 0
	case reflect.Int32, reflect.Int64:
		return n
	default:
		return fmt.Sprintf("v%03d", n) // It is valid base64 too.
	}
}

// wanted favours the fields that merge and those that lead to most of them.
func (m maker) wanted(f apiField, among int) bool {
	if slices.Contains([]string{"spec", "template", "jobTemplate", "containers"}, f.name) {
		return true
	}
	return m.oneIn(1+among/2) || f.tag.Get("patchStrategy") != "" && m.oneIn(3)
}

func (m maker) value(f apiField) any {
	switch {
	case isScalar(f.typ):
		return scalar(f.typ, m.IntN(5))
	case f.typ.Kind() == reflect.Slice:
		var items []any
		for _, n := range m.Perm(5)[:1+m.IntN(3)] {
			items = append(items, m.item(f, n))
		}
		return items
	}
	value := object{}
	fields := childrenOf(f.typ)
	for _, child := range fields {
		if m.wanted(child, len(fields)) {
			value[child.name] = m.value(child)
		}
	}
	return value
}

// childrenOf returns a struct's fields, or a few keys of a map.
func childrenOf(typ reflect.Type) []apiField {
	if typ.Kind() == reflect.Map {
		return []apiField{{name: "a", typ: typ.Elem()}, {name: "b", typ: typ.Elem()}, {name: "c", typ: typ.Elem()}}
	}
	return slices.DeleteFunc(fieldsOf(typ), func(f apiField) bool {
		// Inlay tells items apart by the first two as well. Kubectl cannot patch a map of lists.
		return f.name == "protocol" || f.name == "whenUnsatisfiable" || f.typ.Kind() == reflect.Map && !isScalar(f.typ.Elem())
	})
}

// item returns an item of a list, with the nth key.
func (m maker) item(list apiField, n int) any {
	if isScalar(list.typ.Elem()) {
		return scalar(list.typ.Elem(), n)
	}
	item := m.value(apiField{typ: list.typ.Elem()}).(object)
	for _, f := range childrenOf(list.typ.Elem()) {
		if f.name == list.key() {
			item[f.name] = scalar(f.typ, n)
		}
	}
	return item
}

// patch returns a patch of a struct or a map, as a person might write it. It leaves the field key alone.
func (m maker) patch(typ reflect.Type, old object, key string) object {
	patch := object{}
	fields := childrenOf(typ)
	for _, f := range fields {
		value, isThere := old[f.name]
		mapping, isMapping := value.(object)
		mayGo := f.name != "metadata" // At the root it holds the name.
		switch {
		case f.name == key, !isThere && !m.oneIn(2*len(fields)), isThere && m.oneIn(4):
		case !isThere:
			patch[f.name] = m.value(f)
		case mayGo && m.oneIn(10):
			patch[f.name] = nil
		case isMapping && mayGo && m.oneIn(10):
			replacement := m.value(f).(object)
			if !f.has("replace") {
				replacement["$patch"] = "replace"
			}
			patch[f.name] = replacement
		case isMapping && !f.has("replace"):
			patch[f.name] = m.patch(f.typ, mapping, "")
		case f.merges():
			m.patchList(patch, f, value.([]any))
		default:
			patch[f.name] = m.value(f)
		}
	}
	return patch
}

// patchList adds to a patch the changes of one list that merges.
func (m maker) patchList(patch object, list apiField, old []any) {
	if m.oneIn(10) && list.key() != "" {
		patch[list.name] = append(m.value(list).([]any), object{"$patch": "replace"})
		return
	}
	var items []any
	for _, value := range old {
		item, isKeyed := value.(object)
		switch {
		case m.oneIn(3):
		case !isKeyed && m.oneIn(2):
			patch["$deleteFromPrimitiveList/"+list.name] = []any{value}
		case !isKeyed:
			items = append(items, value)
		case m.oneIn(4):
			items = append(items, object{list.key(): item[list.key()], "$patch": "delete"})
		default:
			changes := m.patch(list.typ.Elem(), item, list.key())
			changes[list.key()] = item[list.key()]
			items = append(items, changes)
		}
	}
	for n := range m.IntN(3) {
		items = append(items, m.item(list, 5+n))
	}
	m.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	if len(items) > 0 {
		patch[list.name] = items
	}
}

// eachMergedList calls visit for each list that merges, inner lists first.
func eachMergedList(f apiField, value any, visit func(list apiField, items []any)) {
	switch value := value.(type) {
	case object:
		for _, child := range childrenOf(f.typ) {
			eachMergedList(child, value[child.name], visit)
		}
	case []any:
		for _, item := range value {
			eachMergedList(apiField{typ: f.typ.Elem()}, item, visit)
		}
		if f.merges() {
			visit(f, value)
		}
	}
}

func sortByKey(list apiField, items []any) {
	key := func(item any) string {
		if mapping, ok := item.(object); ok {
			item = mapping[list.key()]
		}
		return fmt.Sprint(item)
	}
	slices.SortFunc(items, func(a, b any) int { return cmp.Compare(key(a), key(b)) })
}

func decode(t *testing.T, text string) object {
	t.Helper()
	var value object
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// withKubectl and withInlay apply a strategic patch. All texts are JSON.
func (k apiKind) withKubectl(original, patch string) (string, error) {
	result, err := strategicpatch.StrategicMergePatch([]byte(original), []byte(patch), reflect.New(k.typ).Interface())
	return string(result), err
}

func withInlay(original, patch string) (string, error) {
	return patched(original, "type: strategic\npatch: |\n  "+patch)
}

func (k apiKind) both(t *testing.T, original, patch string) (theirs, ours object) {
	t.Helper()
	theirText, err := k.withKubectl(original, patch)
	if err != nil {
		t.Fatalf("kubectl: %v\n%s\n%s", err, original, patch)
	}
	ourText, err := withInlay(original, patch)
	if err != nil {
		t.Fatalf("Inlay: %v\n%s\n%s", err, original, patch)
	}
	return decode(t, theirText), decode(t, ourText)
}

// firstDifference returns the path to a place where two JSON values differ, with both values, or "".
func firstDifference(theirs, ours any) string {
	if reflect.DeepEqual(theirs, ours) {
		return ""
	}
	theirMapping, _ := theirs.(object)
	ourMapping, _ := ours.(object)
	for _, key := range slices.Sorted(maps.Keys(theirMapping)) {
		if below := firstDifference(theirMapping[key], ourMapping[key]); below != "" && ourMapping != nil {
			return "." + key + below
		}
	}
	theirText, _ := json.Marshal(theirs)
	ourText, _ := json.Marshal(ours)
	return fmt.Sprintf("\nkubectl: %s\nInlay:   %s", theirText, ourText)
}

const strategicRuns = 300

func TestWrittenPatchesAgreeWithKubectl(t *testing.T) {
	for seed := range uint64(strategicRuns) {
		m := maker{rand.New(rand.NewPCG(seed, 1))}
		kind := pick(m.Rand, apiKinds)
		root := apiField{typ: kind.typ}
		original := kind.resource(m.value(root).(object))
		patch := toJSON(t, m.patch(kind.typ, original, ""))
		theirs, ours := kind.both(t, toJSON(t, original), patch)
		// Without $setElementOrder the order differs, as the manual says.
		eachMergedList(root, theirs, sortByKey)
		eachMergedList(root, ours, sortByKey)
		if difference := firstDifference(theirs, ours); difference != "" {
			t.Fatalf("seed %d: %s\n%s\n%s", seed, difference, toJSON(t, original), patch)
		}
	}
}

// The patches that kubectl apply computes have $setElementOrder and $retainKeys.
func TestComputedPatchesAgreeWithKubectl(t *testing.T) {
	for seed := range uint64(strategicRuns) {
		m := maker{rand.New(rand.NewPCG(seed, 2))}
		kind := pick(m.Rand, apiKinds)
		root := apiField{typ: kind.typ}
		original := kind.resource(m.value(root).(object))
		modified, _ := kind.both(t, toJSON(t, original), toJSON(t, m.patch(kind.typ, original, "")))
		eachMergedList(root, modified, func(_ apiField, items []any) {
			m.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		})
		patch, err := strategicpatch.CreateTwoWayMergePatch([]byte(toJSON(t, original)), []byte(toJSON(t, modified)), reflect.New(kind.typ).Interface())
		if err != nil {
			t.Fatal(err)
		}
		theirs, ours := kind.both(t, toJSON(t, original), string(patch))
		if difference := firstDifference(theirs, ours); difference != "" {
			t.Fatalf("seed %d: %s\n%s\n%s", seed, difference, toJSON(t, original), patch)
		}
	}
}

// Each case is a row of the table "From kubectl patch" in docs/from-kustomize.md.
func TestDifferencesFromKubectl(t *testing.T) {
	pod := apiKind{"v1", reflect.TypeFor[corev1.Pod]()}
	const (
		volumes = "volumes: [{name: a}, {name: b}, {name: c}]"
		twice   = "volumes: [{name: a, nfs: {path: one}}, {name: a, nfs: {path: two}}]"
		user    = "securityContext: {runAsUser: 1}"
	)
	ports := func(list string) string { return "containers: [{name: a, ports: [" + list + "]}]" }
	for _, c := range []struct{ name, spec, patch, kubectl, inlay string }{
		{
			"a new item", volumes, "volumes: [{name: d}]",
			"volumes: [{name: d}, {name: a}, {name: b}, {name: c}]", "volumes: [{name: a}, {name: b}, {name: c}, {name: d}]",
		},
		{
			"items in another order", volumes, "volumes: [{name: c}, {name: b}]",
			"volumes: [{name: a}, {name: c}, {name: b}]", volumes,
		},
		{
			"$setElementOrder that names only some items", volumes, "$setElementOrder/volumes: [{name: c}, {name: a}]",
			"volumes: [{name: b}, {name: c}, {name: a}]", "volumes: [{name: c}, {name: b}, {name: a}]",
		},
		{
			"$setElementOrder that leaves out an item of the patch", volumes, "$setElementOrder/volumes: [{name: a}], volumes: [{name: b}]",
			"error", volumes,
		},
		{
			"an item that is patched and then deleted", volumes, "volumes: [{name: a, nfs: {}}, {name: a, $patch: delete}]",
			"volumes: [{name: a, nfs: {}}, {name: b}, {name: c}]", "volumes: [{name: b}, {name: c}]",
		},
		{
			"two items with one key", twice, "volumes: [{name: a, nfs: {path: new}}]",
			"volumes: [{name: a, nfs: {path: new}}, {name: a, nfs: {path: two}}]", "error",
		},
		{
			"two ports with one number", ports("{containerPort: 53, protocol: UDP}"), ports("{containerPort: 53, protocol: TCP}"),
			ports("{containerPort: 53, protocol: TCP}"), ports("{containerPort: 53, protocol: UDP}, {containerPort: 53, protocol: TCP}"),
		},
		{
			"$patch: delete on a mapping", user, "securityContext: {$patch: delete}",
			"securityContext: {}", "",
		},
		{
			"$patch: replace on an item", volumes, "volumes: [{name: b, nfs: {}, $patch: replace}]",
			"volumes: []", "volumes: [{name: a}, {name: b, nfs: {}}, {name: c}]",
		},
		{
			"$patch: merge", user, "securityContext: {runAsGroup: 2, $patch: merge}",
			"error", "securityContext: {runAsUser: 1, runAsGroup: 2}",
		},
		{
			"$patch: replace in a list with no key", "tolerations: [{key: a}]", "tolerations: [{key: b}, {$patch: replace}]",
			"tolerations: [{key: b}, {$patch: replace}]", "tolerations: [{key: b}]",
		},
		{
			"$patch: delete in a list with no key", "tolerations: [{key: a}]", "tolerations: [{key: a, $patch: delete}]",
			"tolerations: [{key: a, $patch: delete}]", "error",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			inSpec := func(fields string) object { return decode(t, "spec: {"+fields+"}") }
			compare := func(who, want string, apply func(original, patch string) (string, error)) {
				got, err := apply(toJSON(t, pod.resource(inSpec(c.spec))), toJSON(t, inSpec(c.patch)))
				if (err != nil) != (want == "error") || err == nil && !reflect.DeepEqual(decode(t, got), pod.resource(inSpec(want))) {
					t.Errorf("%s gives %s (%v), want %s", who, got, err, want)
				}
			}
			compare("kubectl", c.kubectl, pod.withKubectl)
			compare("Inlay", c.inlay, withInlay)
		})
	}
}
