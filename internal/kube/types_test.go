package kube_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/testutil/treetest"
)

// A word is a bare scalar in a patch, and the JSON that it is meant as.
type word struct {
	text string
	want any
	// needsSet marks a number or a boolean where a string must stand. Other patches refuse it.
	needsSet bool
}

func words(needsSet bool, texts string) []word {
	var all []word
	for text := range strings.FieldsSeq(texts) {
		all = append(all, word{text, text, needsSet})
	}
	return all
}

var trickyStrings = slices.Concat(
	words(false, "y N yes No on OFF 22:22 190:20:30.15 2024-01-01 2001-12-14t21:59:43.10-05:00 = 1.2.3 100m plain"),
	words(true, "8080 -1 +1 1.10 1. .5 1e3 0x1F 0644 0o17 0b11 089 1_000 .inf .NaN 12345678901234567890123 true False TRUE"),
)

// samples returns a value that upstream might have in a scalar field, and words to put there.
func samples(typ reflect.Type) (old any, all []word) {
	switch {
	case typ.Name() == "IntOrString":
		return "http", append(words(false, "on y 25%"), word{text: "8080", want: 8080})
	case typ.Name() == "Quantity":
		return "1", append(words(false, "100m 1Gi"), word{text: "2", want: 2}, word{text: "0.5", want: 0.5})
	case typ.Name() == "Time" || typ.Name() == "MicroTime":
		return "2000-01-01T00:00:00.000000Z", words(false, "2024-01-01T10:00:00.000000Z")
	case typ.Kind() == reflect.Slice:
		return "b2xk", append(words(false, "bmV3"), words(true, "1234 true 0x1F")...)
	case typ.Kind() == reflect.String:
		return "old", trickyStrings
	case typ.Kind() == reflect.Bool:
		return true, []word{{text: "no", want: false}, {text: "Off", want: false}, {text: "y", want: true}, {text: "false", want: false}}
	default:
		return 1, []word{{text: "0644", want: 420}, {text: "0x1F", want: 31}, {text: "1_000", want: 1000}, {text: "7", want: 7}}
	}
}

func pick[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

// randomPath leads from a type to one of its scalars. A list's item is "0".
func randomPath(random *rand.Rand, typ reflect.Type) (path []string, scalar reflect.Type) {
	for !isScalar(typ) {
		switch typ.Kind() {
		case reflect.Slice:
			path = append(path, "0")
			typ = typ.Elem()
		case reflect.Map:
			path = append(path, pick(random, []string{"key", "on", "y", "0644", "1e3", "True", "null"}))
			typ = typ.Elem()
		default:
			fields := fieldsOf(typ)
			// Most of the API is below spec, and few people patch the rest.
			i := slices.IndexFunc(fields, func(f apiField) bool { return f.name == "spec" || f.name == "template" })
			if i < 0 || random.IntN(4) == 0 {
				i = random.IntN(len(fields))
			}
			path = append(path, fields[i].name)
			typ = fields[i].typ
		}
	}
	return path, typ
}

// nest returns the JSON that has the value at the path. A nil value leaves the last key out.
func nest(path []string, value any) any {
	for _, step := range slices.Backward(path) {
		switch {
		case step == "0":
			value = []any{value}
		case value == nil:
			value = object{}
		default:
			value = object{step: value}
		}
	}
	return value
}

// entries returns each way to write the bare text at the path. The first uses set.
func entries(path []string, text string) []string {
	into, last := strings.Join(path[:len(path)-1], "."), path[len(path)-1]
	body := last + ": " + text
	if last == "0" {
		body = "- " + text
	}
	intoLine := ""
	if into != "" {
		intoLine = "into: " + into + "\n"
	}
	all := []string{
		fmt.Sprintf("set: |\n  %q: %s", strings.Join(path, "."), text),
		intoLine + "type: merge\npatch: |\n  " + body,
	}
	operation := "replace"
	if last != "0" {
		operation = "add"
		all = append(all, intoLine+"patch: |\n  "+body)
	}
	return append(all, fmt.Sprintf("patch: |\n  - op: %s\n    path: /%s\n    value: %s", operation, strings.Join(path, "/"), text))
}

// styles returns a resource as JSON, as block YAML, and as flow YAML. There all
// strings have quotes, which the writer likes to follow.
func styles(resource string) []string {
	block, _ := yaml.JSONToYAML([]byte(resource))
	return []string{resource, string(block), strings.Replace(resource, `"apiVersion":`, "apiVersion: ", 1)}
}

func TestKubectlReadsWhatWasMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		kind := pick(random, apiKinds)
		path, scalar := randomPath(random, kind.typ)
		if path[0] == "binaryData" {
			continue // Selectors encode what they write there.
		}
		old, all := samples(scalar)
		w := pick(random, all)
		if path[len(path)-1] != "0" && random.IntN(2) == 0 {
			old = nil
		}
		want := toJSON(t, kind.resource(nest(path, w.want).(object)))
		input := pick(random, styles(toJSON(t, kind.resource(nest(path, old).(object)))))
		for i, entry := range entries(path, w.text) {
			output, err := patched(input, entry)
			if w.needsSet && i > 0 {
				if err == nil || !strings.HasSuffix(err.Error(), "where the API server takes only a string\n  put quotes around the value") {
					t.Fatalf("%s\n%s\nis not refused for its type: %v\n%s", input, entry, err, output)
				}
				continue
			}
			if err != nil {
				t.Fatalf("%s\n%s\n%v", input, entry, err)
			}
			// Like kubectl, this turns YAML into JSON without knowing any type.
			got, err := yaml.YAMLToJSON([]byte(output))
			if err == nil {
				err = json.Unmarshal(got, reflect.New(kind.typ).Interface())
			}
			if err != nil || string(got) != want {
				t.Fatalf("%s\n%s\ngives\n%s\nwhich kubectl reads as %s (%v)\nwant %s", input, entry, output, got, err, want)
			}
		}
	}
}

func TestForJSONSpellsOutBooleans(t *testing.T) {
	pod := kube.ID{APIVersion: "v1", Kind: "Pod"}
	lamp := kube.ID{APIVersion: "example.com/v1", Kind: "Lamp"}
	for _, c := range []struct {
		id                 kube.ID
		old, patched, want string
	}{
		{pod, "{}", "spec: {hostPID: yes, hostIPC: Off, hostname: no}", "spec: {hostPID: true, hostIPC: false, hostname: 'no'}"},
		{pod, "{}", "spec: {containers: [{tty: y, stdin: 'y'}]}", "spec: {containers: [{tty: true, stdin: 'y'}]}"},
		{lamp, "spec: {lit: true, mode: dim}", "spec: {lit: no, mode: off}", "spec: {lit: false, mode: 'off'}"},
	} {
		if got := kube.ForJSON(c.id, read(t, c.old), read(t, c.patched)); !tree.Equal(got, read(t, c.want)) {
			t.Errorf("%s: got %s, want %s", c.patched, treetest.JSON(got), c.want)
		}
	}
}

func TestRetypedValuesStaySecret(t *testing.T) {
	old := read(t, "data: {}")
	value := read(t, "off").WithSecrecy(tree.SecretValues)
	got, err := kube.Check(kube.ID{APIVersion: "v1", Kind: "ConfigMap"}, old, old.Set("data", old.Get("data").Set("a", value)))
	if a := got.Get("data", "a"); err != nil || a.Bare() || a.Secrecy() != tree.SecretValues {
		t.Errorf("got bare %t and secrecy %d: %v", a.Bare(), a.Secrecy(), err)
	}
}

// Each item is upstream's fault, so Check must find it again wherever it has gone.
func TestCheckFollowsItemsThatMove(t *testing.T) {
	pod := kube.ID{APIVersion: "v1", Kind: "Pod"}
	random := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{2, 20, 1000} {
		var items []*tree.Node
		for i := range count {
			items = append(items, tree.New(tree.Spec{Kind: tree.Number, Text: fmt.Sprint(i)}))
		}
		list := tree.NewList(items...)
		inPod := func(list *tree.Node) *tree.Node {
			return tree.NewMapping().Set("metadata", tree.NewMapping().Set("finalizers", list))
		}
		children := list.Children()
		children[0] = tree.Child{Value: tree.NewString("new")}
		random.Shuffle(count, func(i, j int) { children[i], children[j] = children[j], children[i] })
		moved := inPod(list.WithChildren(children))
		if got, err := kube.Check(pod, inPod(list), moved); err != nil || got != moved {
			t.Errorf("%d items: the result is a copy or an error: %v", count, err)
		}
	}
}

func BenchmarkCheckOneOfMany(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			children := make([]tree.Child, count)
			for i := range children {
				children[i] = tree.Child{Key: fmt.Sprint("k", i), Value: tree.NewString("old")}
			}
			old := tree.NewMapping().Set("data", tree.NewMapping(children...))
			changed := old.Set("data", old.Get("data").Replace(count/2, tree.NewString("new")))
			for b.Loop() {
				if _, err := kube.Check(kube.ID{APIVersion: "v1", Kind: "ConfigMap"}, old, changed); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
