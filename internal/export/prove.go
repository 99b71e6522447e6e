package export

import (
	"encoding/json"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"github.com/inlay-krm/inlay/embedded/tree"
	"github.com/inlay-krm/inlay/internal/problem"
)

// prove reads the texts of JSON 6902 patches as kustomize does, applies them to
// before with the library that kustomize uses, and fails unless that gives after.
func prove(texts []string, before, after *tree.Node) error {
	// The libraries' messages are left out, since they may quote a Secret.
	failure := problem.New("stock kustomize would not get Inlay's result from a patch of this change")
	var operations jsonpatch.Patch
	for _, text := range texts {
		encoded, err := yaml.YAMLToJSON([]byte(strings.TrimSpace(text)))
		if err != nil {
			return failure
		}
		more, err := jsonpatch.DecodePatch(encoded)
		if err != nil {
			return failure
		}
		operations = append(operations, more...)
	}
	got, err := operations.Apply(jsonOf(before))
	if err != nil || !jsonpatch.Equal(got, jsonOf(after)) {
		return failure
	}
	return nil
}

// jsonOf encodes a tree whose scalars are spelled as in JSON.
func jsonOf(node *tree.Node) []byte {
	text, _ := json.Marshal(plain(node)) // Such a tree always encodes.
	return text
}

func plain(node *tree.Node) any {
	switch node.Kind() {
	case tree.Mapping:
		entries := make(map[string]any, node.Len())
		for _, child := range node.All() {
			entries[child.Key] = plain(child.Value)
		}
		return entries
	case tree.List:
		items := make([]any, node.Len())
		for i, child := range node.All() {
			items[i] = plain(child.Value)
		}
		return items
	case tree.String:
		return node.Text()
	case tree.Null:
		return nil
	}
	return json.RawMessage(node.Text())
}
