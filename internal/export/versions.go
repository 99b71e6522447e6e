package export

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/engine"
	"github.com/inlay-krm/inlay/internal/kube"
	"github.com/inlay-krm/inlay/internal/problem"
)

// versions returns a resource before and after the config, as the JSON that kustomize
// patches. A test compares JSON text, so 0755 must be 493 in it, and 1.0 must be 1.
func versions(change engine.Change) (before, after *tree.Node, err error) {
	before, after, err = whole(change)
	if err != nil {
		return nil, nil, err
	}
	before = withAnnotations(kube.Hide(before), func(value *tree.Node) *tree.Node { return value })
	// kustomize prints an annotation as it was spelled, unless a patch has respelled it.
	after = withAnnotations(kube.Hide(after), func(value *tree.Node) *tree.Node {
		return tree.NewString(value.Text()).WithSecrecy(value.Secrecy())
	})

	lines := sync.OnceValue(func() []string { return strings.Split(change.Document.Text, "\n") })
	read := map[*tree.Node]*tree.Node{}
	before, err = mapScalars(before, func(scalar *tree.Node) (*tree.Node, error) {
		value, err := asRead(scalar)
		if scalar.Kind() == tree.Null && scalar.Text() == "" && isInFlow(lines(), scalar.Line()-change.Document.LinesBefore-1) {
			value = tree.NewString("")
		}
		if value != scalar {
			read[scalar] = value
		}
		return value, err
	})
	if err != nil {
		return nil, nil, err
	}
	after, err = mapScalars(after, func(scalar *tree.Node) (*tree.Node, error) {
		value, isOld := read[scalar]
		switch {
		case isOld:
		case scalar.Kind() == tree.String:
			value = scalar
		default:
			if value, err = asRead(scalar); err != nil {
				return nil, err
			}
		}
		return value, checkSurvives(value)
	})
	return before, after, err
}

// isInFlow reports whether a null without text, on the line with this index, stands
// in a flow mapping such as {a: }. kustomize reads that one as an empty string.
func isInFlow(lines []string, index int) bool {
	if index < 0 || index >= len(lines) {
		return false
	}
	line, _, _ := strings.Cut(lines[index], " #")
	return strings.ContainsAny(line, "{,}") && !strings.HasSuffix(strings.TrimSpace(line), ":")
}

// whole adds the top-level fields that the run has not needed to parse.
func whole(change engine.Change) (before, after *tree.Node, err error) {
	before, after = change.Before, change.After
	if !change.Document.IsPartial() {
		return before, after, nil
	}
	doc, err := change.Document.Open()
	if err != nil {
		return nil, nil, err
	}
	for _, field := range doc.Root().All() {
		if change.Before.Get(field.Key) == nil {
			before = before.Set(field.Key, field.Value)
			after = after.Set(field.Key, field.Value)
		}
	}
	return before, after, nil
}

// withAnnotations passes each annotation through convert, and makes the mapping if
// it is missing. A patch always finds one, since kustomize keeps its own notes there.
func withAnnotations(resource *tree.Node, convert func(*tree.Node) *tree.Node) *tree.Node {
	old := resource.Get("metadata", "annotations")
	children := old.Children()
	for i, child := range children {
		children[i] = child.With(convert(child.Value))
	}
	annotations := tree.NewMapping(children...).WithSecrecy(old.Secrecy())
	return resource.Set("metadata", resource.Get("metadata").Set("annotations", annotations))
}

func mapScalars(node *tree.Node, convert func(*tree.Node) (*tree.Node, error)) (*tree.Node, error) {
	if node.Kind().IsScalar() {
		return convert(node)
	}
	changed := map[int]*tree.Node{}
	for i, child := range node.All() {
		value, err := mapScalars(child.Value, convert)
		if err != nil {
			return nil, problem.UnderChild(err, node, i)
		}
		if value != child.Value {
			changed[i] = value
		}
	}
	return node.Edit(changed, nil), nil
}

// asRead returns a scalar as kustomize's YAML library reads it, spelled as in JSON.
func asRead(scalar *tree.Node) (*tree.Node, error) {
	bare := yaml.Node{Kind: yaml.ScalarNode, Value: scalar.Text()}
	if scalar.Kind() == tree.String && (!scalar.Bare() || bare.ShortTag() == yaml.NodeTagString) {
		return scalar, nil
	}
	var value any
	err := bare.Decode(&value)
	text, jsonErr := json.Marshal(value)
	if err != nil || jsonErr != nil {
		return nil, problem.New("stock kustomize cannot patch a resource that holds %s, which JSON lacks", problem.Value(scalar.Text()))
	}
	spec := tree.Spec{Kind: tree.String, Text: string(text)}
	switch value.(type) {
	case nil:
		spec.Kind = tree.Null
	case bool:
		spec.Kind = tree.Bool
	case int, int64, uint64, float64:
		spec.Kind = tree.Number
	default: // A date, for one.
		_ = json.Unmarshal(text, &spec.Text) // It has just been encoded.
	}
	if spec.Kind == scalar.Kind() && spec.Text == scalar.Text() {
		return scalar, nil
	}
	return tree.New(spec).WithSecrecy(scalar.Secrecy()), nil
}

// checkSurvives fails for a value that kustomize changes when it turns the patched JSON back into YAML.
func checkSurvives(scalar *tree.Node) error {
	text := scalar.Text()
	switch {
	case scalar.Kind() == tree.Number && !strings.ContainsAny(text, ".e"):
		if number, _ := strconv.ParseFloat(text, 64); strconv.FormatFloat(number, 'f', -1, 64) != text {
			return problem.New("stock kustomize would round %s when it patches the resource", problem.Value(text))
		}
	case scalar.Kind() == tree.String && strings.Contains(text, "\n") && strings.TrimSpace(text[:1]) == "":
		// Its YAML library has trouble with a block that starts with white space.
		sent, _ := json.Marshal(map[string]map[string][]string{"a": {"b": {text}}}) // Strings always encode.
		var node yaml.RNode
		if err := node.UnmarshalJSON(sent); err == nil {
			if back, err := node.MarshalJSON(); err == nil && string(back) == string(sent) {
				return nil
			}
		}
		return problem.New("stock kustomize would damage this string, which starts with white space, when it patches the resource")
	}
	return nil
}
